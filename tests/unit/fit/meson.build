unit_tests += ['fit/test_fit.c', 'fit/test_objective.c', 'fit/test_optimum.c']
