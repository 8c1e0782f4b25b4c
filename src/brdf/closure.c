
#include "base/runtime.h"
#include "brdf/microfacet.h"

#define SMOOTH_ALPHA 0.002f /* under which alpha^2 is within a few roundings of 0, beside 1 */

ltcfit_surface ltc_surface_at(const ltcfit_brdf *brdf, ltcfit_point point) {
    const bool anisotropic = ltc_is_anisotropic(brdf);
    const double alpha_x = fmax(point.roughness * point.roughness, LTC_MIN_ALPHA);
    const double alpha_y = fmax(point.roughness_y * point.roughness_y, LTC_MIN_ALPHA);
    const double z = fmin(fmax(point.cos_theta, LTC_MIN_COS_THETA), 1), sine = sqrt(1 - z * z);
    const double x = anisotropic ? sine * cos(point.azimuth) : sine;
    const double y = anisotropic ? sine * sin(point.azimuth) : 0;
    return (ltcfit_surface){
        .view = {(float)x, (float)y, (float)z},
        .roughness = (float)sqrt(alpha_x),
        .alpha_x = (float)alpha_x,
        .alpha_y = (float)(anisotropic ? alpha_y : alpha_x),
        .params = brdf->params,
        .isa = LTCFIT_ISA_BASELINE,
        .model = brdf->model,
    };
}

static float side_of(const ltcfit_model *model) {
    return model->flags & LTCFIT_MODEL_TRANSMITS ? -1 : 1;
}

void ltc_closure_init(ltc_closure *closure, const ltcfit_brdf *brdf, ltcfit_point point,
                      ltcfit_isa isa) {
    closure->model = brdf->model;
    closure->side = side_of(brdf->model);
    closure->trusted = ltc_model_is_built_in(brdf->model);
    closure->fault.function = NULL;
    closure->proposal.columns = 0;
    closure->surface = ltc_surface_at(brdf, point);
    closure->surface.isa = ltc_isa_in_use(isa);
}

void ltc_closure_move(ltc_closure *closure, const ltcfit_brdf *brdf, ltcfit_point point) {
    const int columns = closure->proposal.columns;
    ltc_closure_init(closure, brdf, point, closure->surface.isa);
    if (columns > 0 && ltc_proposal_suits(&closure->proposal, closure))
        closure->proposal.columns = columns;
}

static void note_fault(ltc_closure *closure, const char *function, const char *output, float value,
                       ltc_direction light) {
    if (!closure->fault.function)
        closure->fault =
            (ltc_fault){function, output, value, {light.x, light.y, light.z}, closure->surface};
}

static bool is_allowed(float value) { return value >= 0 && value <= FLT_MAX; }

/* Zeroes what a user's model wrote for the far side of the surface, and notes and zeroes any other
 * number that is negative or not finite. */
static void screen(ltc_closure *closure, const char *function, const char *output,
                   const ltcfit_batch *batch, float *values) {
    if (closure->trusted)
        return;
    const float side = closure->side;
    int faults = 0;
    LTC_EACH(i, batch->count) {
        const float value = values[i];
        values[i] = side * batch->z[i] > 0 ? value : 0;
        faults += !is_allowed(values[i]);
    }
    for (size_t i = 0; faults > 0 && i < batch->count; i++)
        if (!is_allowed(values[i])) {
            note_fault(closure, function, output, values[i], ltc_light_at(batch, i));
            values[i] = 0;
        }
}

/* A rejected sample may leave any direction behind; it becomes one on the far side. */
static void screen_samples(ltc_closure *closure, ltcfit_batch *batch) {
    if (closure->trusted)
        return;
    for (size_t i = 0; i < batch->count; i++) {
        const ltc_direction light = ltc_light_at(batch, i);
        if (fabsf(ltc_length2(light) - 1) < 0.01f)
            continue;
        if (batch->value[i] != 0)
            note_fault(closure, "sample", "a direction of length", sqrtf(ltc_length2(light)),
                       light);
        ltc_put_light(batch, i, (ltc_direction){0, 0, -closure->side});
    }
    screen(closure, "sample", "the value", batch, batch->value);
    screen(closure, "sample", "the density", batch, batch->density);
    for (size_t i = 0; i < batch->count; i++)
        batch->value[i] = batch->density[i] > 0 ? batch->value[i] : 0;
}

static const ltc_proposal *proposal_of(ltc_closure *closure) {
    if (closure->proposal.columns == 0)
        ltc_proposal_build(&closure->proposal, closure);
    return &closure->proposal;
}

void ltc_closure_evaluate(ltc_closure *closure, ltcfit_batch *batch) {
    assert(batch->count <= LTCFIT_BATCH);
    if (!closure->trusted)
        memset(batch->value, 0, batch->count * sizeof *batch->value);
    closure->model->evaluate(&closure->surface, batch);
    screen(closure, "evaluate", "the value", batch, batch->value);
}

void ltc_closure_sample(ltc_closure *closure, const float *u, const float *v, ltcfit_batch *batch) {
    if (ltc_closure_is_adaptive(closure)) {
        ltc_proposal_sample(proposal_of(closure), closure->surface.isa, u, v, batch);
        ltc_closure_evaluate(closure, batch);
    } else {
        closure->model->sample(&closure->surface, u, v, batch);
        screen_samples(closure, batch);
    }
}

void ltc_closure_density(ltc_closure *closure, ltcfit_batch *batch) {
    if (ltc_closure_is_adaptive(closure)) {
        ltc_proposal_density(proposal_of(closure), closure->surface.isa, batch);
    } else {
        closure->model->density(&closure->surface, batch);
        screen(closure, "density", "the density", batch, batch->density);
    }
}

/* With H halfway between V and L, V.H = |V + L| / 2. */
LTC_BATCH_KERNEL(halfway_schlick) {
    const ltc_direction view = ltc_view_of(surface);
    LTC_EACH(i, batch->count) {
        const ltc_direction sum = ltc_combine(1, view, 1, ltc_light_at(batch, i));
        batch->schlick[i] = ltc_schlick_weight(0.5f * sqrtf(ltc_length2(sum)));
    }
}

void ltc_closure_schlick(ltc_closure *closure, ltcfit_batch *batch) {
    if (closure->model->schlick) {
        closure->model->schlick(&closure->surface, batch);
        screen(closure, "schlick", "the weight", batch, batch->schlick);
    } else {
        halfway_schlick(&closure->surface, batch);
    }
}

ltc_brdf_value ltc_brdf_evaluate(const ltcfit_brdf *brdf, const ltcfit_surface *surface, float x,
                                 float y, float z) {
    const ltcfit_model *model = brdf->model;
    ltcfit_batch batch;
    batch.count = 1;
    batch.value[0] = batch.schlick[0] = 0;
    ltc_put_light(&batch, 0, (ltc_direction){x, y, z});
    model->evaluate(surface, &batch);
    (model->schlick ? model->schlick : halfway_schlick)(surface, &batch);
    return (ltc_brdf_value){side_of(model) * z > 0 && is_allowed(batch.value[0]) ? batch.value[0]
                                                                                 : 0,
                            is_allowed(batch.schlick[0]) ? batch.schlick[0] : 0};
}

void ltc_describe_input(const ltcfit_surface *surface, const float light[3], char *text,
                        size_t size) {
    char across[48] = "";
    if (surface->alpha_y != surface->alpha_x)
        ltc_format(across, sizeof across, " by %.6g", sqrtf(surface->alpha_y));
    ltc_format(text, size, "roughness %.6g%s, view (%.9g, %.9g, %.9g), light (%.9g, %.9g, %.9g)",
               surface->roughness, across, surface->view[0], surface->view[1], surface->view[2],
               light[0], light[1], light[2]);
}

ltcfit_status ltc_closure_status(const ltc_closure *closure, ltcfit_error *error) {
    const ltc_fault *fault = &closure->fault;
    if (!fault->function)
        return LTCFIT_OK;
    char input[256], value[48];
    ltc_describe_input(&fault->surface, fault->light, input, sizeof input);
    ltc_format(value, sizeof value, "%g%s", fault->value,
               fault->value < 0 ? ", which is negative," : "");
    const bool may_cancel = !isfinite(fault->value) && fault->surface.alpha_y < SMOOTH_ALPHA;
    return LTC_FAIL(error, LTCFIT_BAD_MODEL, "the BRDF %s: %s() gave %s %s at %s%s",
                    closure->model->name, fault->function, fault->output,
                    isnan(fault->value) ? "NaN" : value, input,
                    may_cancel ? "; floats cancel on so smooth a surface, so write 1 - H.z^2 as "
                                 "H.x^2 + H.y^2, or hold alpha to a minimum"
                               : "");
}
