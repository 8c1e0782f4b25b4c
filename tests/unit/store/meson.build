unit_tests += ['store/test_store.c']
