library_sources += files('checksum.c', 'closed_form.c', 'commit.c', 'conventions.c', 'convert.c', 'copies.c',
  'header.c', 'layout.c', 'listing.c', 'load.c', 'manifest_read.c', 'manifest_write.c',
  'names.c', 'pack.c', 'read_bare.c', 'read_described.c', 'request.c', 'sheets.c', 'store.c',
  'syntaxes.c', 'targets.c', 'texels.c', 'unorm.c', 'whole_matrices.c')
