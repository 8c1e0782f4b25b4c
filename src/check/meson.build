library_sources += files('cases.c', 'check.c', 'errors.c', 'faults.c', 'mixture.c',
  'points.c', 'probes.c', 'slips.c', 'texels.c', 'verdict.c',
  '../light/truth.c', '../light/truth_lattice.c', '../light/truth_patch.c',
  '../light/truth_rays.c', '../light/truth_texture.c')
