unit_tests += [
  'io/test_containers.c',
  'io/test_damaged_files.c',
  'io/test_files.c',
  'io/test_numbers.c',
  'io/test_text_readers.c',
]
