/* GSL's Nelder-Mead. */
#ifndef LTC_FIT_SIMPLEX_H
#define LTC_FIT_SIMPLEX_H

#include <gsl/gsl_multimin.h>

#include "fit/mixture.h"

/* Keeps GSL's workspaces from cell to cell. Start from zeroes. */
typedef struct ltc_simplex {
    gsl_multimin_fminimizer *by_size[LTC_MAX_MOVES + 1];
} ltc_simplex;

typedef struct ltc_search {
    double (*cost)(const double *x, void *context);
    void *context;
    size_t size;
    double step, tolerance; /* the simplex's size at the start and at the end */
    int max_steps;
} ltc_search;

/* Moves `x` downhill, and writes the cost there. */
ltcfit_status ltc_simplex_minimise(ltc_simplex *simplex, const ltc_search *search, double *x,
                                   double *cost, ltcfit_error *error);
void ltc_simplex_free(ltc_simplex *simplex);

#endif
