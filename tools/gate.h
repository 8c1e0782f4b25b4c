/* What keeps fit and convert from writing a table that check would fail. */
#pragma once

#include "arguments.h"

extern const option_spec unchecked_option;

typedef enum gate_mode {
    GATE_FOREIGN, /* another program's table, which is never changed */
    GATE_OURS,    /* it may have a flaw from resampling or an earlier release, which is mended */
    GATE_NEW_FIT  /* likewise, and the blends between its layers are judged too */
} gate_mode;

/* Judges tables of one layer each as check will find them in the folder, and exits unless they
 * pass or the call has --unchecked. */
void pass_gate(const arguments *call, ltcfit_table *const *tables, size_t count,
               const ltcfit_store_options *options, gate_mode mode);
