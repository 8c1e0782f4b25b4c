/* The simplex search for one cell's mixture. */
#ifndef LTC_FIT_SEARCH_H
#define LTC_FIT_SEARCH_H

#include "fit/simplex.h"
#include "fit/symmetry.h"

/* Searches over moves from `origin`. */
typedef struct ltc_cell_search {
    double (*distance_of)(ltc_samples *samples, const ltc_mixture *mixture);
    ltc_samples *samples;
    ltc_mixture origin;
    ltc_freedom freedom;
    double step, tolerance;
    double move[LTC_MAX_MOVES]; /* the start, then the result */
    double distance;            /* at the result */
} ltc_cell_search;

ltcfit_status ltc_search_cell(ltc_simplex *simplex, ltc_cell_search *search, ltcfit_error *error);

/* Searches from this many seeded random starts as well, and keeps the best. */
ltcfit_status ltc_search_cell_widely(ltc_simplex *simplex, ltc_cell_search *search, int starts,
                                     ltcfit_error *error);

#endif
