library_sources += files('layout.c')
