#include "fit/simplex.h"

#include <math.h>

#include "base/error.h"

/* GSL's last bits depend on its build: Arm's and OpenBLAS fuse multiply-adds. Rounding its points
 * to multiples of 2^-24 keeps that out of the table. */
static void snap(const gsl_vector *x, double *snapped) {
    for (size_t i = 0; i < x->size; i++)
        snapped[i] = (x->data[i] + 0x1.8p28) - 0x1.8p28;
}

/* GSL takes a cost that is not finite as an error. */
static double finite_cost(const gsl_vector *x, void *context) {
    const ltc_search *search = context;
    double point[LTC_MAX_MOVES];
    snap(x, point);
    const double cost = search->cost(point, search->context);
    return isfinite(cost) ? cost : 1e300;
}

ltcfit_status ltc_simplex_minimise(ltc_simplex *simplex, const ltc_search *search, double *x,
                                   double *cost, ltcfit_error *error) {
    gsl_multimin_fminimizer **slot = &simplex->by_size[search->size];
    if (!*slot)
        *slot = gsl_multimin_fminimizer_alloc(gsl_multimin_fminimizer_nmsimplex2, search->size);
    gsl_multimin_fminimizer *minimiser = *slot;
    if (!minimiser)
        return LTC_OUT_OF_MEMORY(error);
    double steps[LTC_MAX_MOVES];
    for (size_t i = 0; i < search->size; i++)
        steps[i] = search->step;
    const gsl_vector start = {.size = search->size, .stride = 1, .data = x};
    const gsl_vector step = {.size = search->size, .stride = 1, .data = steps};
    gsl_multimin_function function = {finite_cost, search->size, (void *)search};
    int status = gsl_multimin_fminimizer_set(minimiser, &function, &start, &step);
    for (int taken = 0; status == GSL_SUCCESS && taken < search->max_steps; taken++) {
        status = gsl_multimin_fminimizer_iterate(minimiser);
        if (minimiser->size < search->tolerance)
            break;
    }
    if (status != GSL_SUCCESS)
        return LTC_FAIL(error, LTCFIT_BAD_MODEL, "the simplex search failed: %s",
                        gsl_strerror(status));
    snap(minimiser->x, x);
    *cost = minimiser->fval;
    return LTCFIT_OK;
}

void ltc_simplex_free(ltc_simplex *simplex) {
    for (size_t size = 0; size < LTC_COUNT(simplex->by_size); size++)
        if (simplex->by_size[size])
            gsl_multimin_fminimizer_free(simplex->by_size[size]);
}
