/* The L1 distance between a BRDF and a mixture of LTCs. */
#ifndef LTC_FIT_OBJECTIVE_H
#define LTC_FIT_OBJECTIVE_H

#include "fit/mixture.h"
#include "fit/samples.h"

/* The distance to second order in a mixture's parameters. */
typedef struct ltc_quadratic {
    double gradient[LTC_MAX_MOVES];
    double hessian[LTC_MAX_MOVES][LTC_MAX_MOVES];
} ltc_quadratic;

/* The integral of |f / n - g|: 0 is exact and 2 is disjoint. */
double ltc_distance(ltc_samples *samples, const ltc_mixture *mixture);

#define LTC_WIDE_BAND 0.08f

/* |f - g| is rounded off where it is under `band` f. A wide band converges from afar, and a narrow
 * one finds the exact minimum. */
void ltc_distance_slope(const ltc_samples *samples, const ltc_mixture *mixture, float band,
                        ltc_quadratic *slope);

#endif
