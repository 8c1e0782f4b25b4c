/* A damped Newton step for one cell. */
#ifndef LTC_FIT_NEWTON_H
#define LTC_FIT_NEWTON_H

#include "fit/symmetry.h"

/* The Cholesky factor of a cell's curvature, within its freedom. */
typedef struct ltc_newton {
    ltc_freedom freedom;
    double lower[LTC_MAX_MOVES][LTC_MAX_MOVES]; /* the diagonal holds reciprocals */
} ltc_newton;

/* Adds enough damping to keep the step for this slope within `reach`. */
void ltc_newton_factor(ltc_newton *newton, ltc_kind kind, const ltc_freedom *freedom,
                       const ltc_quadratic *slope, double reach);

/* move = -H^-1 gradient. */
void ltc_newton_solve(const ltc_newton *newton, const double *gradient, double *move);

/* Takes one step for a mixture, and writes the slope that it was taken on. */
void ltc_polish(const ltc_samples *samples, const ltc_freedom *freedom, float band,
                ltc_mixture *mixture, ltc_quadratic *slope);

#endif
