jansson = dependency('jansson')
library_dependencies = [
  cc.find_library('m', required: false),
  dependency('gsl'),
  dependency('libpng'),
  dependency('libzstd'),
  dependency('threads'),
  dependency('stb', include_type: 'system').partial_dependency(compile_args: true, includes: true),
  jansson,
]
library_arguments = ['-DLTCFIT_BUILDING']
library_sources = []
embedded = []

foreach part : ['base', 'brdf', 'table', 'light', 'fit', 'io', 'pack', 'codegen', 'check', 'import',
  'report', 'bundle']
  subdir(part)
endforeach

# embedded.h declares data/x/name.ext as the string ltc_data_name_ext.
library_sources += custom_target(input: embedded, output: ['embedded.c', 'embedded.h'],
  command: [find_program('../scripts/embed.py'), '@OUTPUT@', '@INPUT@'])

library_includes = include_directories('.')
libltcfit = static_library('ltcfit', library_sources,
  c_args: library_arguments,
  cpp_args: library_arguments,
  dependencies: library_dependencies,
  gnu_symbol_visibility: 'hidden',
  override_options: target_options,
  pic: true,
  install: standalone)

# A parent project uses the public header alone; the command and the unit tests reach further in.
ltcfit_public_dep = declare_dependency(link_with: libltcfit, include_directories: library_includes)
ltcfit_dep = declare_dependency(dependencies: [ltcfit_public_dep, library_dependencies])
meson.override_dependency('ltcfit', ltcfit_public_dep)

if standalone
  exports = meson.current_source_dir() / 'exports.map'
  shared = shared_library('ltcfit',
    objects: libltcfit.extract_all_objects(recursive: false),
    dependencies: library_dependencies,
    link_args: cc.get_supported_link_arguments('-Wl,--version-script=' + exports),
    link_depends: exports,
    link_language: 'c',
    version: meson.project_version(),
    install: true)
  install_headers('ltcfit.h')
  install_subdir('ltcfit', install_dir: get_option('includedir'))
  linked = []
  foreach dependency : library_dependencies
    only_headers = dependency.type_name() == 'pkgconfig' and dependency.name() in ['stb', 'OpenEXR']
    linked += only_headers ? [] : dependency
  endforeach
  import('pkgconfig').generate(shared, libraries_private: linked,
    description: 'Fits, stores and checks Linearly Transformed Cosine tables')
endif
