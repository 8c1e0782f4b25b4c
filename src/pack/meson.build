library_sources += files('convert.c', 'layout.c', 'pack.c', 'round.c', 'syntaxes.c', 'targets.c')
foreach engine : ['bevy', 'blender', 'godot', 'learnopengl', 'o3de', 'ogre', 'unity_area', 'unity_rect',
  'unreal']
  embedded += files('../../data/engines' / engine + '.txt')
endforeach
