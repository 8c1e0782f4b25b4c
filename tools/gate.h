/* What keeps fit and convert from writing a table that check would fail. */
#pragma once

#include "arguments.h"

extern const option_spec unchecked_option;

typedef struct gate {
    const arguments *call;
    const ltcfit_store_options *options; /* how the tables will be stored */
    /* Judges only simulated BRDFs, whose noise lets a change in a last bit move whole lobes. */
    bool trusts_formulas;
} gate;

/* Judges tables of one layer each as check will find them in the folder, mends any flaws, and exits
 * unless they then pass or the call has --unchecked. `sources` is what they were converted from, or
 * NULL for a new fit, which is also judged between its layers. */
void pass_gate(const gate *rules, ltcfit_table *const *tables, const ltcfit_loaded *sources,
               size_t count);
