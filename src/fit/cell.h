/* A table's cell as the fitter sees it: a mixture, and a vector of the entries that get filtered.
 */
#ifndef LTC_FIT_CELL_H
#define LTC_FIT_CELL_H

#include "fit/objective.h"
#include "table/axis.h"

/* Two symmetric lobes of five entries and a share, or one lobe of nine. */
#define LTC_MAX_ENTRIES 11

/* The cells along one axis. */
typedef struct ltc_line {
    size_t first, stride;
    int length;
} ltc_line;

size_t ltc_line_count(const ltcfit_grid *grid, int axis);
ltc_line ltc_line_at(const ltcfit_grid *grid, int axis, size_t index);
int ltc_cell_index(const ltcfit_grid *grid, size_t cell, int axis);

static inline ltcfit_lobe *ltc_cell_lobes(const ltcfit_table *table, size_t cell) {
    return table->lobes + cell * (size_t)table->lobe_count;
}

/* Where a cell is fitted: its own point, held a little off the edges where a lobe has no width. */
ltcfit_point ltc_cell_point(const ltcfit_grid *grid, size_t cell);

/* W in the tangent frame from a stored matrix, and the reverse. */
ltc_mat3 ltc_tangent_w(ltcfit_form form, double azimuth, const float stored[9]);
bool ltc_store_tangent_w(ltcfit_form form, double azimuth, ltc_mat3 w, float stored[9]);

ltc_mixture ltc_mixture_load(ltc_kind kind, ltcfit_form form, double azimuth,
                             const ltcfit_lobe *lobes);

/* Writes the matrices, and shares out the magnitude and Fresnel term that the lobes hold. */
void ltc_mixture_store(const ltc_mixture *mixture, ltcfit_form form, double azimuth,
                       ltcfit_lobe *lobes);

/* A symmetric matrix has entries only at even indices. */
static inline int ltc_entry_step(ltc_kind kind) { return kind == LTC_FULL ? 1 : 2; }
static inline int ltc_lobe_entries(ltc_kind kind) { return kind == LTC_FULL ? 9 : 5; }

int ltc_entry_count(ltc_kind kind);
void ltc_entries_get(ltc_kind kind, const ltcfit_lobe *lobes, double *entries);
void ltc_entries_set(ltc_kind kind, const double *entries, ltcfit_lobe *lobes);

#endif
