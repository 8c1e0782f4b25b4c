library_sources += files('addon.c', 'conventions.c', 'folder.c', 'formats.c', 'overwrite.c',
  'request.c', 'set.c', 'store.c')
