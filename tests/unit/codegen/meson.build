unit_tests += ['codegen/test_shader.c']

# The C side of tests/gpu.
executable('shade_cases', '../../gpu/shade_cases.c', dependencies: ltcfit_dep)
executable('brdf_cases', '../../gpu/brdf_cases.c', dependencies: ltcfit_dep)
