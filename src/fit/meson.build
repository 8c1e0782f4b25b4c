library_sources += files('cell.c', 'fit.c', 'mixture.c', 'newton.c', 'objective.c', 'refine.c',
  'samples.c', 'search.c', 'simplex.c', 'smooth.c', 'sweep.c', 'symmetry.c')
