library_sources += files(
  'container.c', 'encoding.c', 'files.c', 'image.c', 'notes.c', 'numbers.c', 'scanner.c',
  'csv.c', 'dds.c', 'json.c', 'ktx2.c', 'npy.c', 'octave.c', 'png.c', 'raw.c',
  'source_read.c', 'source_write.c',
  'colour.c', 'picture.c', 'picture_stb.c')

# Only OpenEXR's C library is linked. Its C++ libraries would slow the start of every command.
openexr = dependency('OpenEXR', version: '>=3.1', method: 'pkg-config', include_type: 'system',
  required: get_option('exr'))
if openexr.found()
  openexr_version = openexr.version().split('.')
  library_dependencies += [
    openexr.partial_dependency(compile_args: true, includes: true),
    cc.find_library('OpenEXRCore-@0@_@1@'.format(openexr_version[0], openexr_version[1]),
      dirs: openexr.get_variable(pkgconfig: 'libdir')),
  ]
  library_arguments += '-DLTC_HAVE_EXR'
  library_sources += files('exr.c')
endif
