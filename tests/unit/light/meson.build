unit_tests += ['light/test_shapes.c', 'light/test_shading.c']
