library_sources += files('closed_form.c', 'fit.c', 'lobes.c', 'objective.c', 'refine.c',
  'samples.c', 'skew.c', 'smooth.c', 'solver.c', 'split.c', 'sweep.c', 'vary.c')
