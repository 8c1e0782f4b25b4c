library_sources += files('error.c', 'runtime.c', 'system.c', 'text.c')
library_dependencies += cc.find_library('dl', required: false)
