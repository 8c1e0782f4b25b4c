/* Pieces that microfacet models share. A model is a distribution D, which writes D to a batch's
 * values, and a visibility term, which multiplies them by G / (4 V.z L.z) x L.z. */
#pragma once

#include "base/vmath.h"
#include "brdf/brdf.h"

/* Kernels with the signatures of a model's functions. */
#define LTC_BATCH_KERNEL(name)                                                           \
    LTC_KERNEL(name, surface->isa, (const ltcfit_surface *surface, ltcfit_batch *batch), \
               (surface, batch))
#define LTC_SAMPLE_KERNEL(name)                                                               \
    LTC_KERNEL(                                                                               \
        name, surface->isa,                                                                   \
        (const ltcfit_surface *surface, const float *u, const float *v, ltcfit_batch *batch), \
        (surface, u, v, batch))

/* Fields of a descriptor: its functions, of which two are evaluate_NAME and sample_NAME; and one
 * parameter, which is a choice of words. */
#define LTC_MODEL(name, its_density)                                          \
    .model.version = LTCFIT_MODEL_VERSION, .model.evaluate = evaluate_##name, \
    .model.sample = sample_##name, .model.density = (its_density)
#define LTC_CHOICE(word, meaning, ...)                                           \
    .model.param_count = 1, .model.params = &(const ltcfit_param) {              \
        .name = (word), .summary = (meaning), .choices = (const char *const[]) { \
            __VA_ARGS__, NULL                                                    \
        }                                                                        \
    }

typedef struct ltc_direction {
    float x, y, z;
} ltc_direction;

LTC_INLINE float ltc_inner(ltc_direction a, ltc_direction b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

LTC_INLINE float ltc_length2(ltc_direction a) { return ltc_inner(a, a); }

/* s a + t b. */
LTC_INLINE ltc_direction ltc_combine(float s, ltc_direction a, float t, ltc_direction b) {
    return (ltc_direction){s * a.x + t * b.x, s * a.y + t * b.y, s * a.z + t * b.z};
}

LTC_INLINE ltc_direction ltc_view_of(const ltcfit_surface *surface) {
    return (ltc_direction){surface->view[0], surface->view[1], surface->view[2]};
}

LTC_INLINE ltc_direction ltc_light_at(const ltcfit_batch *batch, size_t i) {
    return (ltc_direction){batch->x[i], batch->y[i], batch->z[i]};
}

LTC_INLINE void ltc_put_light(ltcfit_batch *batch, size_t i, ltc_direction light) {
    batch->x[i] = light.x;
    batch->y[i] = light.y;
    batch->z[i] = light.z;
}

LTC_INLINE void ltc_replace_light(ltcfit_batch *batch, size_t i, bool replace,
                                  ltc_direction light) {
    const ltc_direction old = ltc_light_at(batch, i);
    ltc_put_light(batch, i,
                  (ltc_direction){replace ? light.x : old.x, replace ? light.y : old.y,
                                  replace ? light.z : old.z});
}

/* The direction at height z, this many turns from +x. */
LTC_INLINE ltc_direction ltc_direction_at(float z, float turns) {
    const float radius = sqrtf(ltc_maxf((1 - z) * (1 + z), 0));
    return (ltc_direction){radius * ltc_cos_turns(turns), radius * ltc_sin_turns(turns), z};
}

/* V + L, whose length is 2 V.H. At grazing views the sum cancels and keeps little but rounding.
 * The exact sum is at right angles to V - L, whose length is then 2, so that part is taken out. */
LTC_INLINE ltc_direction ltc_halfway(ltc_direction view, ltc_direction light) {
    const ltc_direction sum = ltc_combine(1, view, 1, light);
    const ltc_direction chord = ltc_combine(1, view, -1, light);
    return ltc_combine(1, sum, -0.25f * ltc_inner(sum, chord), chord);
}

/* The view mirrored in a facet whose normal has any length. */
LTC_INLINE ltc_direction ltc_reflect(ltc_direction view, ltc_direction normal) {
    return ltc_combine(2 * ltc_inner(view, normal) / ltc_length2(normal), normal, -1, view);
}

/* (1 - cosine)^5. */
LTC_INLINE float ltc_schlick_weight(float cosine) {
    const float rest = ltc_maxf(1 - cosine, 0);
    return rest * ltc_squaref(rest * rest);
}

/* For a sampler that gives the last `share` of u to a second lobe: the u of each lobe. Both reach 1
 * where they meet, so a sample passes from one to the other at the horizon, where it weighs 0. */
LTC_INLINE float ltc_first_u(float u, float share) { return ltc_minf(u / (1 - share), 1); }
LTC_INLINE float ltc_second_u(float u, float share) { return ltc_minf((1 - u) / share, 1); }

/* A visibility term turns values from D into BRDF x cosine, and to 0 under the surface. */
typedef void ltc_visibility(const ltcfit_surface *surface, ltcfit_batch *batch);
ltc_visibility ltc_apply_ggx_separable, ltc_apply_ggx_linear, ltc_apply_schlick, ltc_apply_karis,
    ltc_apply_kelemen, ltc_apply_implicit, ltc_apply_v_cavity, ltc_apply_beckmann, ltc_apply_ward,
    ltc_apply_ashikhmin, ltc_apply_clamped;
