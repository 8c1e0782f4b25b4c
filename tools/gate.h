/* What keeps fit and convert from writing a table that check would fail. */
#ifndef TOOLS_GATE_H
#define TOOLS_GATE_H

#include "arguments.h"

extern const option_spec unchecked_option;

/* Judges tables of one layer each as check will find them in the folder, and if `halfway` the
 * blends between layers too. Returns the first failure, or NULL. The next call overwrites it. */
const char *first_failure(const arguments *call, const ltcfit_table *const *tables, size_t count,
                          const ltcfit_store_options *options, bool halfway);

/* Mends what can be mended without a fit, and returns how many texels changed. */
size_t mend_table(const arguments *call, ltcfit_table *table);

#endif
