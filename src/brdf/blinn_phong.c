/* D = (n + 2) / (2 pi) H.z^n with n = 2 / alpha^2 - 2 (Walter et al. 2007). The implicit term gives
 * the (n + 2) / (8 pi) H.z^n of engines; Blinn 1977 has V-cavities. */
#include "brdf/slopes.h"

static const char *const visibility_names[] = {"implicit", "v-cavity", NULL};
static const ltc_slope_model forms[] = {
    {.blinn = true, .visibility = LTC_VISIBILITY_IMPLICIT, .facing_power = 2},
    {.blinn = true, .visibility = LTC_VISIBILITY_V_CAVITY, .facing_power = 0.6f}};
static const ltcfit_param visibility = {
    .name = "visibility", .summary = "The masking term", .choices = visibility_names};

LTC_SLOPE_FUNCTIONS(forms[(int)surface->params[0]])

const ltcfit_model ltc_model_blinn_phong = {
    .version = LTCFIT_MODEL_VERSION,
    .flags = LTCFIT_MODEL_RECIPROCAL,
    .name = "blinn-phong",
    .summary = "Normalised Blinn-Phong with the exponent 2 / alpha^2 - 2",
    .citation = "Blinn 1977; Walter et al. 2007",
    .params = &visibility,
    .param_count = 1,
    .evaluate = evaluate,
    .sample = sample,
    .density = density,
};
