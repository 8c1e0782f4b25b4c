/* What keeps fit and convert from writing a table that check would fail. */
#pragma once

#include "arguments.h"

extern const option_spec unchecked_option;

/* Judges tables of one layer each as check will find them in the folder, mends any flaws, and exits
 * unless they then pass or the call has --unchecked. `sources` is what they were converted from, or
 * NULL for a new fit, which is also judged between its layers. */
void pass_gate(const arguments *call, ltcfit_table *const *tables, const ltcfit_loaded *sources,
               size_t count, const ltcfit_store_options *options);
