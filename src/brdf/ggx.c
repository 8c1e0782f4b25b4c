/* GGX reflection (Walter et al. 2007), by default with height-correlated Smith masking (Heitz
 * 2014).
 *
 * In the terms of ggx.h, BRDF x cosine = D L.z / (2 (V.z A(L) + L.z A(V))), and mirroring the view
 * in its visible normals gives L the density D / (2 (k V.z + A(V))). */
#include "brdf/ggx.h"

LTC_INLINE float correlated_value(const ltc_ggx *ggx, float d, ltc_direction light) {
    const float masking = ggx->view.z * ltc_ggx_length(ggx, light) + light.z * ggx->view_length;
    return light.z > 0 ? 0.5f * d * light.z / masking : 0;
}

LTC_INLINE float density_of(const ltc_ggx *ggx, float d) {
    return d * (0.5f / (ggx->bound * ggx->view.z + ggx->view_length));
}

/* The default term is applied in the same pass. With `masked` false, values are D alone. */
LTC_INLINE void evaluate_all(const ltcfit_surface *surface, ltcfit_batch *batch, bool masked) {
    const ltc_ggx ggx = ltc_ggx_of(surface);
    LTC_EACH(i, batch->count) {
        const ltc_direction light = ltc_light_at(batch, i);
        const float d = ltc_ggx_d(&ggx, ltc_halfway(ggx.view, light));
        batch->value[i] = masked ? correlated_value(&ggx, d, light) : d;
    }
}

LTC_INLINE void sample_all(const ltcfit_surface *surface, const float *u, const float *v,
                           ltcfit_batch *batch, bool masked) {
    const ltc_ggx ggx = ltc_ggx_of(surface);
    LTC_EACH(i, batch->count) {
        const ltc_direction stretched = ltc_ggx_visible(&ggx, u[i], v[i]);
        const ltc_direction normal = ltc_ggx_stretch(&ggx, stretched);
        const ltc_direction light = ltc_reflect(ggx.view, normal);
        const float d = ltc_ggx_d_of_stretched(&ggx, normal, stretched);
        ltc_put_light(batch, i, light);
        batch->value[i] = masked ? correlated_value(&ggx, d, light) : d;
        batch->density[i] = density_of(&ggx, d);
    }
}

LTC_BATCH_KERNEL(evaluate_correlated) { evaluate_all(surface, batch, true); }
LTC_BATCH_KERNEL(evaluate_unmasked) { evaluate_all(surface, batch, false); }
LTC_SAMPLE_KERNEL(sample_correlated) { sample_all(surface, u, v, batch, true); }
LTC_SAMPLE_KERNEL(sample_unmasked) { sample_all(surface, u, v, batch, false); }

LTC_BATCH_KERNEL(density) {
    const ltc_ggx ggx = ltc_ggx_of(surface);
    LTC_EACH(i, batch->count) {
        const float d = ltc_ggx_d(&ggx, ltc_halfway(ggx.view, ltc_light_at(batch, i)));
        batch->density[i] = batch->z[i] > 0 ? density_of(&ggx, d) : 0;
    }
}

static void evaluate_separable(const ltcfit_surface *surface, ltcfit_batch *batch) {
    evaluate_unmasked(surface, batch);
    ltc_apply_visibility(LTC_VISIBILITY_GGX_SEPARABLE, surface, batch);
}

static void sample_separable(const ltcfit_surface *surface, const float *u, const float *v,
                             ltcfit_batch *batch) {
    sample_unmasked(surface, u, v, batch);
    ltc_apply_visibility(LTC_VISIBILITY_GGX_SEPARABLE, surface, batch);
}

static const char *const visibility_names[] = {"correlated", "linear",   "schlick", "karis",
                                               "kelemen",    "implicit", NULL};
static const ltc_visibility approximations[] = {LTC_VISIBILITY_GGX_LINEAR, LTC_VISIBILITY_SCHLICK,
                                                LTC_VISIBILITY_KARIS, LTC_VISIBILITY_KELEMEN,
                                                LTC_VISIBILITY_IMPLICIT};
static const ltcfit_param visibility = {
    .name = "visibility", .summary = "The masking term", .choices = visibility_names};

static void approximate_masking(const ltcfit_surface *surface, ltcfit_batch *batch) {
    if (surface->params[0] > 0)
        ltc_apply_visibility(approximations[(int)surface->params[0] - 1], surface, batch);
}

static void evaluate(const ltcfit_surface *surface, ltcfit_batch *batch) {
    (surface->params[0] > 0 ? evaluate_unmasked : evaluate_correlated)(surface, batch);
    approximate_masking(surface, batch);
}

static void sample(const ltcfit_surface *surface, const float *u, const float *v,
                   ltcfit_batch *batch) {
    (surface->params[0] > 0 ? sample_unmasked : sample_correlated)(surface, u, v, batch);
    approximate_masking(surface, batch);
}

const ltcfit_model ltc_model_ggx = {
    .version = LTCFIT_MODEL_VERSION,
    .flags = LTCFIT_MODEL_RECIPROCAL,
    .name = "ggx",
    .summary = "GGX with height-correlated Smith masking",
    .citation = "Walter et al. 2007; Heitz 2014",
    .params = &visibility,
    .param_count = 1,
    .evaluate = evaluate,
    .sample = sample,
    .density = density,
};

const ltcfit_model ltc_model_ggx_separable = {
    .version = LTCFIT_MODEL_VERSION,
    .flags = LTCFIT_MODEL_RECIPROCAL,
    .name = "ggx-separable",
    .summary = "GGX with separable Smith masking",
    .citation = "Walter et al. 2007",
    .evaluate = evaluate_separable,
    .sample = sample_separable,
    .density = density,
};

const ltcfit_model ltc_model_ggx_aniso = {
    .version = LTCFIT_MODEL_VERSION,
    .flags = LTCFIT_MODEL_RECIPROCAL | LTCFIT_MODEL_ANISOTROPIC,
    .name = "ggx-aniso",
    .summary = "Anisotropic GGX with height-correlated Smith masking",
    .citation = "Heitz 2014",
    .evaluate = evaluate_correlated,
    .sample = sample_correlated,
    .density = density,
};
