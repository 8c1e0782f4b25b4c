unit_tests += ['report/test_pictures.c', 'report/test_report_text.c']
