library_sources += files('axis.c', 'closed_form.c', 'form.c', 'lookup.c', 'table.c')
