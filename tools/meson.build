ltcfit = executable('ltcfit',
  'main.c', 'arguments.c', 'help.c', 'running.c',
  'brdf_options.c', 'layout_options.c', 'light_options.c', 'scores.c', 'scores_json.c', 'table_input.c',
  'check.c', 'convert.c', 'fit.c', 'list.c', 'render.c', 'report.c', 'shade.c',
  dependencies: ltcfit_dep,
  install: true)
