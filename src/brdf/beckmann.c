/* Gaussian slopes of RMS alpha (Beckmann and Spizzichino 1963) with height-correlated Smith masking
 * (Heitz 2014): D = e^(-tan^2 theta_H / alpha^2) / (pi alpha^2 H.z^4). */
#include "brdf/slopes.h"

static const ltc_slope_model model = {.visibility = LTC_VISIBILITY_BECKMANN, .facing_power = 1};

LTC_SLOPE_FUNCTIONS(model)

const ltcfit_model ltc_model_beckmann = {
    .version = LTCFIT_MODEL_VERSION,
    .flags = LTCFIT_MODEL_RECIPROCAL,
    .name = "beckmann",
    .summary = "Beckmann with height-correlated Smith masking",
    .citation = "Beckmann and Spizzichino 1963; Heitz 2014",
    .evaluate = evaluate,
    .sample = sample,
    .density = density,
};
