library_sources += files('bend.c', 'cell.c', 'chart.c', 'closed_form.c', 'fit.c', 'frame.c', 'mixture.c',
  'newton.c', 'objective.c', 'paper.c', 'refine.c', 'round.c', 'samples.c', 'search.c', 'secure.c',
  'simplex.c', 'smooth.c', 'split.c', 'sweep.c', 'symmetry.c', 'tilt.c')
