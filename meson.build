project('ltcfit', 'c', 'cpp',
  version: '0.3.0',
  license: 'MIT',
  meson_version: '>=0.61',
  default_options: ['buildtype=release', 'b_ndebug=if-release', 'c_std=c11', 'cpp_std=c++17',
    'warning_level=2'])

cc = meson.get_compiler('c')

# No fused multiply-add and no reordering, so every instruction set gives the same bits.
# The other two flags change no result; they let loops with sqrt and selects vectorise.
add_project_arguments('-ffp-contract=off', '-fno-math-errno', '-fno-trapping-math',
  '-Wconversion', '-Wshadow', '-DLTCFIT_VERSION="@0@"'.format(meson.project_version()),
  language: ['c', 'cpp'])

# The one C++ file compiles the shader, and uses nothing of the C++ library. A shader's functions
# may leave unused what another variant needs.
add_project_arguments('-fno-exceptions', '-fno-rtti', '-nostdinc++', '-Wno-unused-parameter',
  '-Wno-unused-variable', language: 'cpp')

if host_machine.system() == 'windows'
  # MinGW's isfinite() narrows a double in a branch that it does not take.
  add_project_arguments('-Wno-float-conversion', language: ['c', 'cpp'])
  if cc.get_id() == 'gcc' and host_machine.cpu_family() == 'x86_64'
    # GCC spills AVX registers to a stack that it does not align on Windows.
    add_project_arguments('-Wa,-muse-unaligned-vector-move', language: 'c')
  endif
endif

# A subproject installs and tests nothing, and stays fast in its parent's debug build.
standalone = not meson.is_subproject()
target_options = standalone ? [] : ['optimization=3', 'c_std=c11', 'cpp_std=c++17', 'unity=off']

subdir('src')
subdir('tools')
if standalone
  subdir('tests')
endif
