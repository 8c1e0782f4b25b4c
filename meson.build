project('ltcfit', 'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>=0.61',
  default_options: ['buildtype=release', 'c_std=c11', 'warning_level=2'])

cc = meson.get_compiler('c')

# No fused multiply-add and no reordering, so every instruction set gives the same bits.
# The other two flags change no result; they let loops with sqrt and selects vectorise.
add_project_arguments('-ffp-contract=off', '-fno-math-errno', '-fno-trapping-math',
  '-Wconversion', '-Wshadow', '-DLTCFIT_VERSION="@0@"'.format(meson.project_version()),
  language: 'c')

subdir('src')
subdir('tools')
subdir('tests')
