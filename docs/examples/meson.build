project('ltcfit-examples', 'c')

# Both come from an installed ltcfit, or else from subprojects/ltcfit.wrap.
ltcfit_dep = dependency('ltcfit')
ltcfit = find_program('ltcfit')

executable('fit_table', 'fit_table.c', dependencies: ltcfit_dep)

# The command as a build step. A folder holds one table, so give a second one a subdir() of its own.
table = custom_target('table',
  output: ['ltc.h', 'ltc.glsl', 'ltc.json', 'ltc_1.dds', 'ltc_2.dds'],
  command: [ltcfit, 'fit', '--force', '-o', '@OUTDIR@'])
executable('use_table', 'use_table.c', table,
  dependencies: meson.get_compiler('c').find_library('m', required: false))
