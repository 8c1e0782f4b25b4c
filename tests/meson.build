executable('bench_library', 'bench/library.c', dependencies: ltcfit_dep, build_by_default: false)

cmocka = dependency('cmocka', required: get_option('tests'))
if not cmocka.found()
  subdir_done()
endif

# Each folder of unit/ adds its files to unit_tests; each file is one program.
unit_tests = []
foreach part : ['base', 'brdf', 'table', 'light', 'fit', 'io', 'pack', 'codegen', 'check', 'import',
  'report', 'bundle']
  subdir('unit' / part)
endforeach

fs = import('fs')
tap = find_program('unit/tap')
foreach source : unit_tests
  name = fs.stem(source)
  program = executable(name, 'unit' / source,
    include_directories: include_directories('unit'),
    dependencies: [ltcfit_dep, cmocka],
    build_by_default: false)
  test(name, tap, args: program, suite: 'unit', protocol: 'tap', timeout: 600,
    env: {'LTCFIT_SOURCE': meson.project_source_root()})
endforeach

executable('rooms', 'rooms/rooms.c', 'rooms/room.c', 'rooms/study.c', dependencies: ltcfit_dep)
