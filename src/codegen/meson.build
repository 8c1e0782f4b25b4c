library_sources += files('addon.c', 'brdf.c', 'closed_form.c', 'engine.c', 'excerpt.c', 'header.c', 'lights.c',
  'lookup.c', 'own_code.c', 'preset.c', 'rewrite.c', 'shader.c', 'template.c', 'translate.c')
embedded += shading_sources
foreach part : ['heading', 'vector', 'lookup', 'closed_form', 'engine', 'shadow']
  embedded += files('../../data/shaders' / part + '.glsl')
endforeach
foreach part : ['addons/addon.glsl', 'addons/lights.glsl', 'addons/pieces.glsl', 'addons/shadows.glsl',
  'addons/sheen_lobe.glsl']
  embedded += files('../../data' / part)
endforeach
foreach part : ['patch.js', 'table.js', 'three.js', 'three-webgpu.js', 'three-table.js', 'babylon.js',
  'playcanvas.js', 'install.d.ts', 'playcanvas.d.ts',
  'three-shapes.js', 'three-webgpu-shapes.js', 'shapes.d.ts', 'three-pictures.js', 'three-webgpu-pictures.js',
  'pictures.d.ts', 'lights.js', 'prefilter.js', 'levels.js', 'three-frame.js', 'three-shadows.js',
  'three-webgpu-shadows.js', 'shadows.d.ts', 'shadow-maps.js']
  embedded += files('../../data/web/lib' / part)
endforeach

foreach part : ['layers', 'openpbr', 'gltf', 'layered_light']
  embedded += files('../../data/shaders/presets' / part + '.glsl')
endforeach
