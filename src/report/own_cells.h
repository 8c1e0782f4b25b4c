/* What the BRDF says at the cells of a grid. */
#ifndef LTC_REPORT_OWN_CELLS_H
#define LTC_REPORT_OWN_CELLS_H

#include "ltcfit.h"

/* A table's errors at the point of each cell of `grid`. Release them with free, even after a
 * failure. */
ltcfit_status ltc_cell_errors(const ltcfit_table *table, const ltcfit_grid *grid,
                              const ltcfit_brdf *brdf, const ltcfit_check_options *options,
                              const ltcfit_runtime *runtime, ltcfit_errors **errors,
                              ltcfit_error *error);

/* A copy of the table to shade with. Where its files gave no magnitude, or did not say that it
 * transmits, the BRDF does, as in a check. Release it with ltcfit_table_free, even after a failure.
 */
ltcfit_status ltc_table_for_shading(const ltcfit_table *table, const ltcfit_brdf *brdf,
                                    const ltcfit_runtime *runtime, ltcfit_table **copy,
                                    ltcfit_error *error);

#endif
