library_sources += files('ellipse.c', 'polygon.c', 'pyramid.c', 'representative.c', 'shade.c',
  'shapes.c', 'verify.c')
