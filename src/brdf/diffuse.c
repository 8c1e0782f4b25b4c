/* Diffuse models, and their sampler: a blend of the cosine and, by `flatness`, the uniform
 * hemisphere. The density is (2 (1 - flatness) z + flatness) / (2 pi), and u is the share above z.
 */
#include "brdf/microfacet.h"

LTC_INLINE void blend_density(float flatness, ltcfit_batch *batch) {
    LTC_EACH(i, batch->count) {
        const float z = batch->z[i];
        batch->density[i] = z > 0 ? (2 * (1 - flatness) * z + flatness) * (0.5f / LTC_PI_F) : 0;
    }
}

/* Writes directions and their density. */
LTC_INLINE void blend_sample(float flatness, const float *u, const float *v, ltcfit_batch *batch) {
    LTC_EACH(i, batch->count) {
        const float below = ltc_maxf(1 - u[i], 1e-12f);
        const float root = sqrtf(flatness * flatness + 4 * (1 - flatness) * below);
        ltc_put_light(batch, i, ltc_direction_at(2 * below / (flatness + root), v[i]));
    }
    blend_density(flatness, batch);
}

/* Burley 2012: BRDF = (1 + (F - 1) (1 - L.z)^5) (1 + (F - 1) (1 - V.z)^5) / pi, with
 * F = 1/2 + 2 roughness (V.H)^2. Lagarde and de Rousiers 2014 rein in its gain of energy: the 1/2
 * is multiplied by the roughness, and the whole by a factor that falls from 1 to 1 / 1.51. */
enum { BURLEY, FROSTBITE };

LTC_BATCH_KERNEL(evaluate_disney_diffuse) {
    const ltc_direction view = ltc_view_of(surface);
    const bool renormalised = (int)surface->params[0] == FROSTBITE;
    const float roughness = surface->roughness, bias = renormalised ? 0.5f * roughness : 0.5f;
    const float scale = (renormalised ? 1 + roughness * (1 / 1.51f - 1) : 1) / LTC_PI_F;
    const float view_weight = ltc_schlick_weight(view.z);
    LTC_EACH(i, batch->count) {
        const ltc_direction light = ltc_light_at(batch, i);
        const float gain = bias + roughness * (1 + ltc_inner(view, light)) - 1;
        const float brdf =
            scale * (1 + gain * ltc_schlick_weight(light.z)) * (1 + gain * view_weight);
        batch->value[i] = light.z > 0 ? brdf * light.z : 0;
    }
}

LTC_SAMPLE_KERNEL(sample_disney_diffuse) {
    blend_sample(0, u, v, batch);
    evaluate_disney_diffuse(surface, batch);
}

LTC_BATCH_KERNEL(density_disney_diffuse) {
    (void)surface;
    blend_density(0, batch);
}

const ltc_built_in ltc_model_disney_diffuse = {
    .model.flags = LTCFIT_MODEL_RECIPROCAL | LTCFIT_MODEL_NO_FRESNEL,
    .model.name = "disney-diffuse",
    .model.summary = "Disney's diffuse, with retro-reflection at grazing angles",
    .model.citation = "Burley 2012",
    LTC_CHOICE("form", "As published, or renormalised", "burley", "frostbite"),
    LTC_MODEL(disney_diffuse, density_disney_diffuse),
    .function = LTC_BRDF_disney_burley,
};

/* Rough diffuse reflection from a white surface. With s = V.L - V.z L.z, both forms are
 *
 *     pi BRDF = a + (s > 0 ? b s / max(V.z, L.z) : c s) + d loss(L.z).
 *
 * EON (Portsmouth, Kutz and Hill 2025), with r = roughness, has a = 1 / (1 + C1 r) and b = c = a r.
 * Single scattering then loses a r loss(z) at the angle z and a r (C1 - C2) on average, which the
 * last term gives back. The qualitative model of Oren and Nayar 1994 has c = d = 0. */
#define C1 (0.5f - 2 / (3 * LTC_PI_F))
#define C2 (2.0f / 3 - 28 / (15 * LTC_PI_F))

enum { EON, CLASSIC };

typedef struct terms {
    float a, b, c, d;
} terms;

/* By the paper's quartic fit of the albedo. */
LTC_INLINE float loss(float z) {
    const float t = 1 - z;
    return ltc_maxf(
        C1 - t * (0.0571085289f + t * (0.491881867f + t * (-0.332181442f + t * 0.0714429953f))), 0);
}

LTC_INLINE terms terms_of(const ltcfit_surface *surface) {
    if ((int)surface->params[0] == CLASSIC) {
        const float sigma2 = ltc_squaref(0.5f * LTC_PI_F * surface->alpha_x);
        return (terms){1 - 0.5f * sigma2 / (sigma2 + 0.33f), 0.45f * sigma2 / (sigma2 + 0.09f), 0,
                       0};
    }
    const float a = 1 / (1 + C1 * surface->roughness), b = a * surface->roughness;
    return (terms){a, b, b, b * loss(surface->view[2]) / (C1 - C2)};
}

LTC_BATCH_KERNEL(evaluate_oren_nayar) {
    const terms t = terms_of(surface);
    const ltc_direction view = ltc_view_of(surface);
    LTC_EACH(i, batch->count) {
        const float z = batch->z[i], s = view.x * batch->x[i];
        const float backward = t.b / ltc_maxf(view.z, z);
        const float brdf = t.a + s * (s > 0 ? backward : t.c) + t.d * loss(z);
        batch->value[i] = z > 0 ? ltc_maxf(brdf, 0) * z * (1 / LTC_PI_F) : 0;
    }
}

/* At grazing views the b term no longer falls with L.z. */
LTC_INLINE float flatness(const ltcfit_surface *surface) {
    return 0.6f * terms_of(surface).b * (1 - surface->view[2]);
}

LTC_SAMPLE_KERNEL(sample_oren_nayar) {
    blend_sample(flatness(surface), u, v, batch);
    evaluate_oren_nayar(surface, batch);
}

LTC_BATCH_KERNEL(density_oren_nayar) { blend_density(flatness(surface), batch); }

const ltc_built_in ltc_model_oren_nayar = {
    .model.flags = LTCFIT_MODEL_RECIPROCAL | LTCFIT_MODEL_NO_FRESNEL,
    .model.name = "oren-nayar",
    .model.summary = "Rough diffuse that preserves energy (EON)",
    .model.citation = "Portsmouth, Kutz and Hill 2025; Oren and Nayar 1994",
    LTC_CHOICE("form", "Energy-preserving, or as in 1994", "eon", "classic"),
    LTC_MODEL(oren_nayar, density_oren_nayar),
    .function = LTC_BRDF_oren_nayar_eon,
};
