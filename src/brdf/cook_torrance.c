/* Beckmann's distribution with V-cavity masking (Cook and Torrance 1982). As in engines, D is
 * normalised and the denominator is 4 V.z L.z, so that a smooth surface reflects everything. */
#include "brdf/slopes.h"

static const ltc_slope_model model = {.visibility = LTC_VISIBILITY_V_CAVITY, .facing_power = 0.6f};

LTC_SLOPE_FUNCTIONS(model)

const ltcfit_model ltc_model_cook_torrance = {
    .version = LTCFIT_MODEL_VERSION,
    .flags = LTCFIT_MODEL_RECIPROCAL,
    .name = "cook-torrance",
    .summary = "Beckmann with V-cavity masking",
    .citation = "Cook and Torrance 1982",
    .evaluate = evaluate,
    .sample = sample,
    .density = density,
};
