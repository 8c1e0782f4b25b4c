/* To first order, the parameters of a mixture and the entries of its cell are linear in each other.
 */
#ifndef LTC_FIT_CHART_H
#define LTC_FIT_CHART_H

#include "fit/cell.h"

/* A linear map between parameters (rows) and entries (columns). */
typedef struct ltc_chart {
    double m[LTC_MAX_MOVES][LTC_MAX_ENTRIES];
} ltc_chart;

/* How each parameter changes the entries, within the form. */
void ltc_chart_entries_by_move(ltc_kind kind, ltcfit_form form, const ltcfit_lobe *lobes,
                               ltc_chart *chart);

/* How each entry changes the parameters. */
void ltc_chart_moves_by_entry(ltc_kind kind, ltcfit_form form, const ltcfit_lobe *lobes,
                              ltc_chart *chart);

/* A slope in entry space is packed as the gradient, then the Hessian's lower triangle. The first of
 * these takes a chart of moves by entry, and the second one of entries by move. */
void ltc_slope_to_entries(ltc_kind kind, const ltc_chart *chart, const ltc_quadratic *slope,
                          double *sums);
void ltc_slope_to_moves(ltc_kind kind, const ltc_chart *chart, const double *sums, double scale,
                        ltc_quadratic *slope);

#endif
