#include "fit/search.h"

#include "base/error.h"

static double cost(const double *free_numbers, void *context) {
    const ltc_cell_search *search = context;
    double move[LTC_MAX_MOVES];
    ltc_freedom_expand(&search->freedom, free_numbers, move);
    const ltc_mixture mixture = ltc_mixture_moved(&search->origin, move);
    return search->distance_of(search->samples, &mixture);
}

ltcfit_status ltc_search_cell(ltc_simplex *simplex, ltc_cell_search *search, ltcfit_error *error) {
    if (ltc_samples_black(search->samples))
        return LTCFIT_OK;
    double x[LTC_MAX_MOVES];
    for (int i = 0; i < LTC_MAX_MOVES; i++)
        if (search->freedom.source[i] >= 0)
            x[search->freedom.source[i]] = search->move[i];
    const size_t size = (size_t)search->freedom.count;
    const ltc_search plan = {
        cost, search, size, search->step, search->tolerance, (int)(10 * size * size)};
    LTC_TRY(ltc_simplex_minimise(simplex, &plan, x, &search->distance, error));
    ltc_freedom_expand(&search->freedom, x, search->move);
    return LTCFIT_OK;
}

ltcfit_status ltc_search_cell_widely(ltc_simplex *simplex, ltc_cell_search *search, int starts,
                                     ltcfit_error *error) {
    LTC_TRY(ltc_search_cell(simplex, search, error));
    uint32_t seed = 1;
    for (int start = 0; start < starts; start++) {
        ltc_cell_search other = *search;
        for (int i = 0; i < LTC_MAX_MOVES; i++) {
            seed = seed * 1664525 + 1013904223;
            other.move[i] = (seed * 0x1p-31 - 1) * (i == LTC_SHARE ? 0.3 : 1);
        }
        LTC_TRY(ltc_search_cell(simplex, &other, error));
        if (other.distance < search->distance)
            *search = other;
    }
    return LTCFIT_OK;
}
