library_sources += files('correction.c', 'pyramid.c', 'representative.c', 'sampling.c', 'shade.c', 'shader.cpp',
  'shapes.c', 'verify.c')

# The sources of data/shaders that the library runs, in their order.
shading_sources = []
foreach part : ['types', 'tuning', 'material', 'box', 'chord', 'correction', 'outline', 'exact_ellipse', 'rect',
  'barn_doors', 'ellipse', 'tube', 'polygon', 'footprint', 'sampling', 'brdf/microfacet', 'brdf/specular', 'brdf/transmit',
  'brdf/diffuse', 'brdf/sheen', 'surface', 'estimator', 'light', 'textured']
  shading_sources += files('../../data/shaders' / part + '.glsl')
endforeach
library_sources += custom_target(input: shading_sources, output: 'shader_classes.hpp',
  command: [find_program('../../scripts/shader_to_cpp.py'), '@OUTPUT@', '@INPUT@'])
