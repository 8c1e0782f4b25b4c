library_sources += files('axis.c', 'form.c', 'lookup.c', 'table.c')
