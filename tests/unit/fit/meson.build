unit_tests += ['fit/test_closed_form.c', 'fit/test_fit.c', 'fit/test_objective.c', 'fit/test_odd_lobes.c',
  'fit/test_optimum.c', 'fit/test_second_peak.c']
