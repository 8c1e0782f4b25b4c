unit_tests += ['check/test_truth.c', 'check/test_scores.c', 'check/test_faults.c',
  'check/test_verdict.c', 'check/test_fitter_faults.c']
