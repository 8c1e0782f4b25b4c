library_dependencies += dependency('zlib')
library_sources += files('canvas.c', 'canvas_file.c', 'colour.c', 'preview.c')
