#include "brdf/brdf.h"

#include "base/error.h"
#include "base/vmath.h"

void ltc_reflector_init(ltc_reflector *reflector, const ltcfit_brdf *brdf, ltcfit_point point,
                        ltcfit_isa isa) {
    const bool anisotropic = brdf->model->flags & LTCFIT_MODEL_ANISOTROPIC;
    const double alpha_x = fmax(point.roughness * point.roughness, LTC_MIN_ALPHA);
    const double alpha_y = fmax(point.roughness_y * point.roughness_y, LTC_MIN_ALPHA);
    const double z = fmin(fmax(point.cos_theta, LTC_MIN_COS_THETA), 1), sine = sqrt(1 - z * z);
    const double x = anisotropic ? sine * cos(point.azimuth) : sine;
    const double y = anisotropic ? sine * sin(point.azimuth) : 0;
    reflector->model = brdf->model;
    reflector->surface = (ltcfit_surface){
        .view = {(float)x, (float)y, (float)z},
        .roughness = (float)sqrt(alpha_x),
        .alpha_x = (float)alpha_x,
        .alpha_y = (float)(anisotropic ? alpha_y : alpha_x),
        .params = brdf->params,
        .isa = ltcfit_isa_in_use(isa),
    };
}

void ltc_reflector_evaluate(ltc_reflector *reflector, ltcfit_batch *batch) {
    reflector->model->evaluate(&reflector->surface, batch);
}

void ltc_reflector_sample(ltc_reflector *reflector, const float *u, const float *v,
                          ltcfit_batch *batch) {
    reflector->model->sample(&reflector->surface, u, v, batch);
}

void ltc_reflector_density(ltc_reflector *reflector, ltcfit_batch *batch) {
    reflector->model->density(&reflector->surface, batch);
}

/* With H halfway between V and L, V.H = |V + L| / 2. */
LTC_KERNEL(halfway_schlick, surface->isa, (const ltcfit_surface *surface, ltcfit_batch *batch),
           (surface, batch)) {
    const float x = surface->view[0], y = surface->view[1], z = surface->view[2];
    LTC_EACH(i, batch->count) {
        const float sum = sqrtf(ltc_squaref(x + batch->x[i]) + ltc_squaref(y + batch->y[i]) +
                                ltc_squaref(z + batch->z[i]));
        const float rest = ltc_maxf(1 - 0.5f * sum, 0);
        batch->schlick[i] = rest * ltc_squaref(rest * rest);
    }
}

void ltc_reflector_schlick(ltc_reflector *reflector, ltcfit_batch *batch) {
    const ltcfit_model *model = reflector->model;
    (model->schlick ? model->schlick : halfway_schlick)(&reflector->surface, batch);
}

ltcfit_status ltc_reflector_status(const ltc_reflector *reflector, ltcfit_error *error) {
    (void)reflector, (void)error;
    return LTCFIT_OK;
}

ltcfit_status ltc_brdf_verify(const ltcfit_brdf *brdf, ltcfit_error *error) {
    if (!brdf->model->evaluate || !brdf->model->sample || !brdf->model->density)
        return LTC_FAIL(error, LTCFIT_BAD_MODEL, "the BRDF %s lacks a function", brdf->model->name);
    return LTCFIT_OK;
}
