library_sources += files('closed_form.c', 'header.c', 'lights.c', 'lookup.c', 'own_code.c', 'preset.c', 'rewrite.c', 'shader.c', 'template.c', 'translate.c')
library_sources += [files('brdf.c'), embed.process(shading_sources)]
foreach part : ['heading', 'vector', 'lookup', 'closed_form']
  library_sources += embed.process('../../data/shaders' / part + '.glsl')
endforeach

library_sources += [files('engine.c', 'excerpt.c'), embed.process('../../data/shaders/engine.glsl')]
library_sources += files('addon.c')
foreach part : ['addons/addon.glsl', 'addons/pieces.glsl', 'addons/sheen_lobe.glsl']
  library_sources += embed.process('../../data' / part)
endforeach
foreach part : ['patch.js', 'table.js', 'three.js', 'three-webgpu.js', 'three-table.js', 'babylon.js',
  'playcanvas.js', 'install.d.ts', 'playcanvas.d.ts']
  library_sources += embed.process('../../data/web/lib' / part)
endforeach

foreach part : ['layers', 'openpbr', 'gltf', 'layered_light']
  library_sources += embed.process('../../data/shaders/presets' / part + '.glsl')
endforeach
