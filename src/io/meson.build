library_sources += files('container.c', 'dds.c', 'encoding.c', 'files.c', 'image.c', 'load.c',
  'notes.c', 'numbers.c', 'raw.c', 'source.c')
