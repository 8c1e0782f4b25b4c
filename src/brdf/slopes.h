/* Isotropic models whose facet slopes have light tails: Beckmann's and Blinn's distributions. */
#ifndef LTC_BRDF_SLOPES_H
#define LTC_BRDF_SLOPES_H

#include "brdf/microfacet.h"

typedef struct ltc_slope_model {
    bool blinn; /* D = H.z^n / (pi alpha^2) with n = 2 / alpha^2 - 2, and not Beckmann's */
    ltc_visibility visibility;
    /* A facet's weight grows about as its area seen from V to this power. Only sampling uses it. */
    float facing_power;
} ltc_slope_model;

void ltc_slopes_evaluate(ltc_slope_model model, const ltcfit_surface *surface, ltcfit_batch *batch);
void ltc_slopes_sample(ltc_slope_model model, const ltcfit_surface *surface, const float *u,
                       const float *v, ltcfit_batch *batch);
void ltc_slopes_density(ltc_slope_model model, const ltcfit_surface *surface, ltcfit_batch *batch);

/* Defines evaluate, sample and density for an ltc_slope_model, an expression over `surface`. */
#define LTC_SLOPE_FUNCTIONS(model)                                                    \
    static void evaluate(const ltcfit_surface *surface, ltcfit_batch *batch) {        \
        ltc_slopes_evaluate(model, surface, batch);                                   \
    }                                                                                 \
    static void sample(const ltcfit_surface *surface, const float *u, const float *v, \
                       ltcfit_batch *batch) {                                         \
        ltc_slopes_sample(model, surface, u, v, batch);                               \
    }                                                                                 \
    static void density(const ltcfit_surface *surface, ltcfit_batch *batch) {         \
        ltc_slopes_density(model, surface, batch);                                    \
    }

#endif
