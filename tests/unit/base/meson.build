unit_tests += ['base/test_base.c']
