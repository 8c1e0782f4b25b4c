library_sources += files('axis.c', 'blends.c', 'cells.c', 'closed_form.c', 'form.c', 'layers.c', 'lookup.c', 'mend.c',
  'steps.c', 'table.c')
embedded += files('closed_form_code.h', 'lookup_code.h')
