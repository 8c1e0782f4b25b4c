unit_tests += ['table/test_lookup.c']
