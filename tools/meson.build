tool_sources = files(
  'main.c', 'arguments.c', 'help.c', 'running.c', 'completion.c',
  'brdf_glsl.c', 'brdf_options.c', 'brdf_values.c', 'opengl.c', 'own_shader.c', 'set_input.c', 'set_options.c',
  'pyramid.c', 'layout_options.c', 'light_options.c', 'scores.c', 'scores_json.c',
  'gate.c', 'table_input.c', 'table_output.c',
  'cases.c', 'check.c', 'convert.c', 'fit.c', 'render.c', 'report.c',
  'report_seal.c', 'shade.c')
if host_machine.system() == 'windows'
  tool_sources += import('windows').compile_resources('windows.rc', depend_files: 'windows.manifest')
endif

# Only libepoxy's headers are needed here. The command loads the library when it has GLSL to run.
epoxy = dependency('epoxy', include_type: 'system', required: get_option('glsl').require(
  host_machine.system() == 'linux', error_message: 'running GLSL needs EGL on Linux'))

# The static library makes the command start sooner, and run from any prefix.
ltcfit = executable('ltcfit', tool_sources,
  link_language: 'c',
  c_args: epoxy.found() ? '-DLTC_HAVE_EPOXY' : [],
  dependencies: [ltcfit_dep, epoxy.partial_dependency(compile_args: true, includes: true)],
  override_options: target_options,
  install: standalone)
meson.override_find_program('ltcfit', ltcfit)

# The command writes these itself, so a cross build that cannot run it goes without.
if standalone and meson.can_run_host_binaries()
  foreach topic, path : {
    'man': get_option('mandir') / 'man1/ltcfit.1',
    'bash': get_option('datadir') / 'bash-completion/completions/ltcfit.bash',
    'zsh': get_option('datadir') / 'zsh/site-functions/_ltcfit',
    'fish': get_option('datadir') / 'fish/vendor_completions.d/ltcfit.fish',
  }
    custom_target(topic, command: [ltcfit, 'describe', topic], capture: true,
      output: import('fs').name(path), install: true, install_dir: import('fs').parent(path))
  endforeach
endif
