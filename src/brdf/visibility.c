/* Visibility terms of isotropic microfacet models. Each function gives G / (4 V.z L.z) x L.z. */
#include "brdf/microfacet.h"

typedef struct geometry {
    float alpha, roughness;
    float view, light; /* V.z and L.z */
    float sum2;        /* |V + L|^2 = 4 (V.H)^2 */
    float view_sine, light_sine;
    float beckmann_view; /* V.z (1 + Lambda(V)) */
} geometry;

/* Smith's G1 for GGX is 2 z / (z + |(alpha sine, z)|) (Walter et al. 2007). */
LTC_INLINE float ggx_separable(geometry g) {
    const float view = sqrtf(ltc_squaref(g.alpha * g.view_sine) + g.view * g.view);
    const float light = sqrtf(ltc_squaref(g.alpha * g.light_sine) + g.light * g.light);
    return g.light / ((g.view + view) * (g.light + light));
}

/* Height-correlated Smith with each square root replaced by a line (Hammon 2017). */
LTC_INLINE float ggx_linear(geometry g) {
    return 0.5f * g.light / (2 * g.view * g.light * (1 - g.alpha) + (g.view + g.light) * g.alpha);
}

/* G1 = z / (z (1 - k) + k) (Schlick 1994), with the two choices of k in Karis 2013. */
LTC_INLINE float schlick_with(geometry g, float k) {
    return 0.25f * g.light / ((g.view * (1 - k) + k) * (g.light * (1 - k) + k));
}
LTC_INLINE float schlick(geometry g) { return schlick_with(g, 0.5f * g.alpha); }
LTC_INLINE float karis(geometry g) { return schlick_with(g, ltc_squaref(g.roughness + 1) / 8); }

/* G = V.z L.z / (V.H)^2 (Kelemen and Szirmay-Kalos 2001). */
LTC_INLINE float kelemen(geometry g) { return g.light / g.sum2; }

/* G = V.z L.z. */
LTC_INLINE float implicit(geometry g) { return 0.25f * g.light; }

/* G = min(1, 2 H.z min(V.z, L.z) / V.H) (Torrance and Sparrow 1967). */
LTC_INLINE float v_cavity(geometry g) {
    const float lit = 4 * (g.view + g.light) * ltc_minf(g.view, g.light) / g.sum2;
    return ltc_minf(lit, 1) * (0.25f / g.view);
}

/* z Lambda(z) = alpha sine (e^(-a^2) / sqrt(pi) - a erfc a) / 2 with a = z / (alpha sine).
 * erfc is formula 7.1.26 of Abramowitz and Stegun. */
LTC_INLINE float beckmann_hidden(float z, float spread) {
    const float a = z / ltc_maxf(spread, 0.2f * z), t = 1 / (1 + 0.3275911f * a);
    const float scaled_erfc =
        t * (0.254829592f +
             t * (-0.284496736f + t * (1.421413741f + t * (-1.453152027f + t * 1.061405429f))));
    return 0.5f * spread * ltc_expf(-a * a) * (0.564189584f - a * scaled_erfc);
}

/* G = 1 / (1 + Lambda(V) + Lambda(L)) (Heitz 2014). */
LTC_INLINE float beckmann(geometry g) {
    const float light = beckmann_hidden(g.light, g.alpha * g.light_sine);
    return 0.25f * g.light / (g.light * g.beckmann_view + g.view * light);
}

/* Beckmann's D times this is Ward's 1992 lobe: G = H.z^4 sqrt(V.z L.z). */
LTC_INLINE float ward(geometry g) {
    return 0.25f * ltc_squaref(ltc_squaref(g.view + g.light) / g.sum2) * sqrtf(g.light / g.view);
}

/* Ashikhmin and Premoze 2007. */
LTC_INLINE float ashikhmin(geometry g) {
    return 0.25f * g.light / (g.view + g.light - g.view * g.light);
}

/* The same, with G / (4 V.z L.z) held to 1, as in three.js. */
LTC_INLINE float clamped(geometry g) { return ltc_minf(ashikhmin(g), g.light); }

LTC_INLINE geometry geometry_of(const ltcfit_surface *surface) {
    const float alpha = surface->alpha_x, z = surface->view[2], sine = fabsf(surface->view[0]);
    return (geometry){alpha, surface->roughness, z, .view_sine = sine,
                      .beckmann_view = z + beckmann_hidden(z, alpha * sine)};
}

LTC_INLINE geometry lit_from(geometry g, ltc_direction view, ltc_direction light) {
    g.light = light.z;
    g.light_sine = sqrtf(light.x * light.x + light.y * light.y);
    g.sum2 = ltc_length2(ltc_combine(1, view, 1, light));
    return g;
}

#define TERM(term)                                                                                 \
    LTC_BATCH_KERNEL(apply_##term) {                                                               \
        const geometry g = geometry_of(surface);                                                   \
        const ltc_direction view = ltc_view_of(surface);                                           \
        LTC_EACH(i, batch->count) {                                                                \
            const float value = batch->value[i] * term(lit_from(g, view, ltc_light_at(batch, i))); \
            batch->value[i] = batch->z[i] > 0 ? value : 0;                                         \
        }                                                                                          \
    }                                                                                              \
    void ltc_apply_##term(const ltcfit_surface *surface, ltcfit_batch *batch) {                    \
        apply_##term(surface, batch);                                                              \
    }

TERM(ggx_separable)
TERM(ggx_linear)
TERM(schlick)
TERM(karis)
TERM(kelemen)
TERM(implicit)
TERM(v_cavity)
TERM(beckmann)
TERM(ward)
TERM(ashikhmin)
TERM(clamped)
