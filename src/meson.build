jansson = dependency('jansson')
library_dependencies = [
  cc.find_library('m', required: false),
  dependency('gsl'),
  dependency('libpng'),
  dependency('libzstd'),
  dependency('openmp'),
  dependency('stb', include_type: 'system').partial_dependency(compile_args: true, includes: true),
  jansson,
]
library_arguments = []
library_sources = []

# Turns data/x/name.ext into the NUL-terminated array ltc_data_name_ext.
embed = generator(find_program('../scripts/embed.py'),
  output: '@PLAINNAME@.c', arguments: ['@INPUT@', '@OUTPUT@'])

foreach part : ['base', 'brdf', 'table', 'fit', 'io', 'store', 'light', 'shader', 'check', 'report']
  subdir(part)
endforeach

library_includes = include_directories('.')
libltcfit = static_library('ltcfit', library_sources,
  c_args: library_arguments,
  dependencies: library_dependencies,
  gnu_symbol_visibility: 'hidden')
ltcfit_dep = declare_dependency(link_with: libltcfit, include_directories: library_includes,
  dependencies: library_dependencies)
