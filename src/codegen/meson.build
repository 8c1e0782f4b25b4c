library_sources += files('closed_form.c', 'header.c', 'lights.c', 'lookup.c', 'preset.c', 'rewrite.c', 'shader.c', 'template.c', 'translate.c')
foreach part : ['heading', 'types', 'material', 'correction', 'outline', 'exact_ellipse', 'rect', 'barn_doors',
  'ellipse', 'tube', 'polygon', 'sampling',
  'vector', 'lookup', 'closed_form', 'surface', 'light', 'textured']
  library_sources += embed.process('../../data/shaders' / part + '.glsl')
endforeach

library_sources += files('brdf.c')
foreach model : ['microfacet', 'transmit', 'charlie', 'disney_diffuse', 'oren_nayar']
  library_sources += embed.process('../../data/shaders/brdf' / model + '.glsl')
endforeach

library_sources += [files('engine.c', 'excerpt.c'), embed.process('../../data/shaders/engine.glsl')]
library_sources += files('addon.c')
foreach part : ['addon.glsl', 'patch.js', 'table.js', 'threejs.js', 'threejs_webgpu.js',
  'threejs_shared.js', 'threejs_table.js',
  'babylon.js', 'playcanvas.js', 'install.d.ts', 'playcanvas.d.ts']
  library_sources += embed.process('../../data/addons' / part)
endforeach

foreach part : ['layers', 'openpbr', 'gltf', 'layered_light']
  library_sources += embed.process('../../data/shaders/presets' / part + '.glsl')
endforeach
