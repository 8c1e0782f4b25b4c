/* Sheen (Conty Estevez and Kulla 2017) as in glTF's KHR_materials_sheen:
 * D = (2 + 1 / alpha) sin^(1 / alpha) theta_H / (2 pi) and G = 1 / (1 + Lambda(V) + Lambda(L)).
 *
 * The lobe hugs the horizon, and is strongest on the view's side. The sampler draws L.z from an
 * exponential and the azimuth from a wrapped Cauchy distribution, whose widths come from the
 * derivatives of ln D at that point of the horizon. */
#include "brdf/microfacet.h"

/* Under a roughness of 0.07 the lobe at normal incidence is too dark for a float. */
#define MIN_ALPHA (0.07f * 0.07f)

enum { CHARLIE, ASHIKHMIN, CLAMPED };

LTC_INLINE float alpha_of(const ltcfit_surface *surface) {
    return ltc_maxf(surface->alpha_x, MIN_ALPHA);
}

/* The paper's fit of ln Lambda under z = 1/2. Its constants are blended by (1 - alpha)^2. */
LTC_INLINE float lambda_fit(float z, float blend) {
    const float a = 21.5473f + blend * (25.3245f - 21.5473f);
    const float b = 3.82987f + blend * (3.32435f - 3.82987f);
    const float c = 0.19823f + blend * (0.16801f - 0.19823f);
    const float d = -1.97760f + blend * (-1.27393f + 1.97760f);
    const float e = -4.32054f + blend * (-4.85967f + 4.32054f);
    return a / (1 + b * ltc_expf(c * ltc_logf(ltc_maxf(z, 1e-30f)))) + d * z + e;
}

LTC_INLINE float lambda(float z, float blend, float middle) {
    const float fit = lambda_fit(ltc_minf(z, 1 - z), blend);
    return ltc_expf(z < 0.5f ? fit : 2 * middle - fit);
}

LTC_BATCH_KERNEL(distribute) {
    const ltc_direction view = ltc_view_of(surface);
    const float power = 0.5f / alpha_of(surface), scale = (1 + power) / LTC_PI_F;
    LTC_EACH(i, batch->count) {
        const ltc_direction half = ltc_halfway(view, ltc_light_at(batch, i));
        const float sine2 = (half.x * half.x + half.y * half.y) / ltc_length2(half);
        batch->value[i] = scale * ltc_expf(power * ltc_logf(ltc_maxf(sine2, 1e-30f)));
    }
}

LTC_BATCH_KERNEL(apply_masking) {
    const float blend = ltc_squaref(1 - alpha_of(surface)), middle = lambda_fit(0.5f, blend);
    const float z = surface->view[2], of_view = 1 + lambda(z, blend, middle);
    LTC_EACH(i, batch->count) {
        const float hidden = 4 * z * (of_view + lambda(batch->z[i], blend, middle));
        const float value = batch->value[i] / hidden;
        batch->value[i] = batch->z[i] > 0 ? value : 0;
    }
}

static void evaluate_charlie(const ltcfit_surface *surface, ltcfit_batch *batch) {
    distribute(surface, batch);
    if ((int)surface->params[0] == ASHIKHMIN)
        ltc_apply_ashikhmin(surface, batch);
    else if ((int)surface->params[0] == CLAMPED)
        ltc_apply_clamped(surface, batch);
    else
        apply_masking(surface, batch);
}

typedef struct proposal {
    float rate, at_pole; /* the density of z falls as e^(-rate z), to at_pole */
    float lean;          /* that of the azimuth goes as 1 / (1 - lean cos phi) */
    float narrowing;     /* sqrt(1 - lean^2) */
} proposal;

LTC_INLINE proposal proposal_of(const ltcfit_surface *surface) {
    const float sine = surface->view[0], power = 0.5f / alpha_of(surface);
    const float rate =
        0.55f * power * surface->view[2] / (1 + sine) + 0.6f * sqrtf(power / (1 + sine));
    const float curvature = power * sine * (1 - sine) / ltc_squaref(1 + sine) + 0.3f * sine;
    const float lean = 2 * curvature / (1 + 2 * curvature);
    return (proposal){rate, ltc_expf(-rate), lean, sqrtf(1 - lean * lean)};
}

LTC_INLINE float density_of(proposal p, float falloff, float cos_phi) {
    return p.rate * p.narrowing / (2 * LTC_PI_F * (1 - p.at_pole)) * falloff /
           (1 - p.lean * cos_phi);
}

LTC_SAMPLE_KERNEL(sample_charlie) {
    const proposal p = proposal_of(surface);
    LTC_EACH(i, batch->count) {
        const float falloff = p.at_pole + u[i] * (1 - p.at_pole);
        const float z = ltc_minf(ltc_logf(falloff) * (-1 / p.rate), 1), radius = sqrtf(1 - z * z);
        const float cosine = ltc_cos_turns(v[i]), scale = 1 / (1 + p.lean * cosine);
        const float cos_phi = (cosine + p.lean) * scale;
        const float sin_phi = p.narrowing * ltc_sin_turns(v[i]) * scale;
        ltc_put_light(batch, i, (ltc_direction){radius * cos_phi, radius * sin_phi, z});
        batch->density[i] = density_of(p, falloff, cos_phi);
    }
    evaluate_charlie(surface, batch);
}

LTC_BATCH_KERNEL(density) {
    const proposal p = proposal_of(surface);
    LTC_EACH(i, batch->count) {
        const ltc_direction light = ltc_light_at(batch, i);
        const float cos_phi = light.x / sqrtf(light.x * light.x + light.y * light.y + 1e-30f);
        const float value = density_of(p, ltc_expf(-p.rate * light.z), cos_phi);
        batch->density[i] = light.z > 0 ? value : 0;
    }
}

const ltc_built_in ltc_model_charlie = {
    .model.flags = LTCFIT_MODEL_RECIPROCAL | LTCFIT_MODEL_NO_FRESNEL,
    .model.name = "charlie",
    .model.summary = "Sheen, as in glTF",
    .model.citation = "Conty Estevez and Kulla 2017",
    LTC_CHOICE("visibility", "The masking term", "charlie", "ashikhmin", "clamped"),
    LTC_MODEL(charlie, density),
    .function = LTC_BRDF_charlie,
};
