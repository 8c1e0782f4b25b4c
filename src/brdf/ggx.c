/* GGX with height-correlated Smith masking.
 *
 * With A(w) = |(alpha_x w.x, alpha_y w.y, w.z)|, BRDF x cosine = D L.z / (2 (V.z A(L) + L.z A(V))).
 * Stretching by the alphas makes the visible normals V' + a uniform point of a spherical cap (Dupuy
 * and Benyoub 2023). Raising the cap's edge to -k V'.z drops normals that reflect under the surface
 * (Eto and Tokuyoshi 2023), and the density of L is then D / (2 (k V.z + A(V))). */
#include "base/vmath.h"

typedef struct ggx_view {
    float x, y, z, alpha_x, alpha_y, stretched_length, bound;
} ggx_view;

LTC_INLINE float stretched_length(const ggx_view *view, float x, float y, float z) {
    return sqrtf(ltc_squaref(view->alpha_x * x) + ltc_squaref(view->alpha_y * y) + z * z);
}

LTC_INLINE ggx_view view_of(const ltcfit_surface *surface) {
    ggx_view view = {surface->view[0],
                     surface->view[1],
                     surface->view[2],
                     surface->alpha_x,
                     surface->alpha_y,
                     0,
                     0};
    const float a2 = ltc_squaref(ltc_minf(ltc_minf(view.alpha_x, view.alpha_y), 1));
    const float s2 = ltc_squaref(1 + sqrtf(view.x * view.x + view.y * view.y));
    view.stretched_length = stretched_length(&view, view.x, view.y, view.z);
    view.bound = (1 - a2) * s2 / (s2 + a2 * view.z * view.z);
    return view;
}

/* D of the half vector between the view and a light. */
LTC_INLINE float distribution(const ggx_view *view, float x, float y, float z) {
    const float hx = view->x + x, hy = view->y + y, hz = view->z + z;
    const float ratio = (hx * hx + hy * hy + hz * hz) / (ltc_squaref(hx / view->alpha_x) +
                                                         ltc_squaref(hy / view->alpha_y) + hz * hz);
    return hz > 0 ? ratio * ratio / (LTC_PI_F * view->alpha_x * view->alpha_y) : 0;
}

LTC_INLINE float value_of(const ggx_view *view, float d, float x, float y, float z) {
    const float masking = view->z * stretched_length(view, x, y, z) + z * view->stretched_length;
    return z > 0 ? 0.5f * d * z / masking : 0;
}

LTC_INLINE float density_of(const ggx_view *view, float d) {
    return d * (0.5f / (view->bound * view->z + view->stretched_length));
}

LTC_KERNEL(evaluate, surface->isa, (const ltcfit_surface *surface, ltcfit_batch *batch),
           (surface, batch)) {
    const ggx_view view = view_of(surface);
    LTC_EACH(i, batch->count) {
        const float x = batch->x[i], y = batch->y[i], z = batch->z[i];
        batch->value[i] = value_of(&view, distribution(&view, x, y, z), x, y, z);
    }
}

LTC_KERNEL(density, surface->isa, (const ltcfit_surface *surface, ltcfit_batch *batch),
           (surface, batch)) {
    const ggx_view view = view_of(surface);
    LTC_EACH(i, batch->count) {
        const float d = distribution(&view, batch->x[i], batch->y[i], batch->z[i]);
        batch->density[i] = batch->z[i] > 0 ? density_of(&view, d) : 0;
    }
}

LTC_KERNEL(sample, surface->isa,
           (const ltcfit_surface *surface, const float *u, const float *v, ltcfit_batch *batch),
           (surface, u, v, batch)) {
    const ggx_view view = view_of(surface);
    const float sx = view.alpha_x * view.x / view.stretched_length;
    const float sy = view.alpha_y * view.y / view.stretched_length;
    const float sz = view.z / view.stretched_length;
    LTC_EACH(i, batch->count) {
        const float drop = u[i] * (1 + view.bound * sz),
                    radius = sqrtf(ltc_maxf(drop * (2 - drop), 0));
        const float nx = sx + radius * ltc_cos_turns(v[i]), ny = sy + radius * ltc_sin_turns(v[i]);
        const float hx = view.alpha_x * nx, hy = view.alpha_y * ny, hz = sz + (1 - drop);
        const float length2 = hx * hx + hy * hy + hz * hz;
        const float twice = 2 * (view.x * hx + view.y * hy + view.z * hz) / length2;
        const float x = twice * hx - view.x, y = twice * hy - view.y, z = twice * hz - view.z;
        const float d = ltc_squaref(length2 / (nx * nx + ny * ny + hz * hz)) *
                        (1 / (LTC_PI_F * view.alpha_x * view.alpha_y));
        batch->x[i] = x;
        batch->y[i] = y;
        batch->z[i] = z;
        batch->value[i] = value_of(&view, d, x, y, z);
        batch->density[i] = density_of(&view, d);
    }
}

const ltcfit_model ltc_model_ggx = {
    .version = LTCFIT_MODEL_VERSION,
    .flags = LTCFIT_MODEL_RECIPROCAL,
    .name = "ggx",
    .summary = "GGX with height-correlated Smith masking",
    .citation = "Walter et al. 2007; Heitz 2014",
    .evaluate = evaluate,
    .sample = sample,
    .density = density,
};

const ltcfit_model ltc_model_ggx_aniso = {
    .version = LTCFIT_MODEL_VERSION,
    .flags = LTCFIT_MODEL_RECIPROCAL | LTCFIT_MODEL_ANISOTROPIC,
    .name = "ggx-aniso",
    .summary = "Anisotropic GGX with height-correlated Smith masking",
    .citation = "Heitz 2014",
    .evaluate = evaluate,
    .sample = sample,
    .density = density,
};
