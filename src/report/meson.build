library_dependencies += dependency('zlib')
library_sources += files('canvas.c', 'preview.c', 'scene.c', 'frame.c', 'render.c',
  'json.c', 'cells.c', 'errors.c', 'lobes.c', 'views.c', 'report.c')
foreach part : ['report.html', 'report.css', 'plots.js', 'heat.js', 'sections.js', 'live.js',
  'live.frag']
  embedded += files('../../data/report' / part)
endforeach
