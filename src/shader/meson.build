library_sources += files('lookup.c', 'shader.c', 'template.c', 'translate.c', 'wgsl.c')
foreach part : ['opening', 'lookup', 'surface', 'outline', 'ellipse', 'lights']
  library_sources += embed.process('../../data/shaders' / part + '.glsl')
endforeach
