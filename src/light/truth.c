/* Ground truth by multiple importance sampling (Veach and Guibas 1995).
 *
 * With N directions from the BRDF's sampler, of density p, and K from a patch of the light, of
 * density 1 / spread, let r = trust N p spread / K. The power heuristic gives a draw from the BRDF
 * the weight r^2 / (1 + r^2) and a draw from the light 1 / (1 + r^2), so the integral of f is
 *
 *     sum over BRDF draws that hit of  f / (N p)    r^2 / (1 + r^2)
 *   + sum over light draws of          f spread / K   1 / (1 + r^2).
 *
 * Any `trust` is unbiased. It is well under 1 because a lattice integrates the light's smooth
 * integrand far better than the BRDF's, which jumps at the light's edge. */
#include "light/truth.h"

#include "base/vmath.h"
#include "light/shapes.h"
#include "light/truth_patch.h"

#define TRUST 0.25f

enum { DEFAULT_SAMPLES = 1 << 20, BATCHES_AT_ONCE = 4 };

/* Directions from the BRDF, whose `value` is f / (N p). */
typedef struct lobe_draws {
    ltcfit_batch batches[BATCHES_AT_ONCE];
    size_t count;
} lobe_draws;

LTC_ISA_KERNEL(divide_by_density, (ltcfit_batch * batch, float count), (batch, count)) {
    LTC_EACH(i, batch->count) {
        const float ratio = batch->value[i] / (count * batch->density[i]);
        batch->value[i] = batch->density[i] > 1e-30f ? ratio : 0;
    }
}

LTC_ISA_KERNEL(add_spreads, (const float *spread, size_t count, float *sum), (spread, count, sum)) {
    float lanes[LTC_LANES] = {0};
    for (size_t first = 0; first < count; first += LTC_LANES)
        LTC_EACH(i, LTC_LANES) {
            lanes[i] += spread[first + i];
        }
    *sum = ltc_sum_lanes(lanes);
}

/* These two write each draw's term of the sums above; `balance` is trust N / K. */
LTC_ISA_KERNEL(weigh_lobe_draws,
               (const ltcfit_batch *batch, const float *spread, float balance, float *terms),
               (batch, spread, balance, terms)) {
    LTC_EACH(i, batch->count) {
        const float r2 = ltc_squaref(ltc_minf(balance * batch->density[i] * spread[i], 1e9f));
        terms[i] = batch->value[i] * r2 / (1 + r2);
    }
}

LTC_ISA_KERNEL(weigh_light_draws,
               (const ltcfit_batch *batch, const float *spread, float balance, float *terms),
               (batch, spread, balance, terms)) {
    LTC_EACH(i, batch->count) {
        const float r2 = ltc_squaref(ltc_minf(balance * batch->density[i] * spread[i], 1e15f));
        terms[i] = batch->value[i] * (spread[i] / (1 + r2));
    }
}

/* Adds `scale` times the sum of the terms, and of each times its Schlick factor. */
LTC_ISA_KERNEL(add_terms,
               (const float *terms, const ltcfit_batch *batch, double scale,
                ltcfit_response *response),
               (terms, batch, scale, response)) {
    float value[LTC_LANES] = {0}, fresnel[LTC_LANES] = {0};
    for (size_t first = 0; first < batch->count; first += LTC_LANES)
        LTC_EACH(i, LTC_LANES) {
            value[i] += terms[first + i];
            fresnel[i] += terms[first + i] * batch->schlick[first + i];
        }
    for (int c = 0; c < 3; c++) {
        response->value[c] += scale * ltc_sum_lanes(value);
        response->fresnel[c] += scale * ltc_sum_lanes(fresnel);
    }
}

/* Changes the values and Schlick's weights so that they give the model's own Fresnel term. */
static void weigh_by_own_fresnel(const ltcfit_model *model, ltcfit_batch *batch) {
    const float f0 = (float)LTCFIT_DIELECTRIC_F0;
    for (size_t i = 0; ltc_has_own_fresnel(model) && i < batch->count; i++) {
        const float cosine = 1 - powf(batch->schlick[i], 0.2f),
                    metal = fmaxf(model->fresnel(model, cosine, 1), 1e-6f);
        batch->value[i] *= metal;
        batch->schlick[i] = (model->fresnel(model, cosine, f0) / metal - f0) / (1 - f0);
    }
}

typedef struct estimator {
    ltc_closure *closure;
    ltcfit_isa isa;
    const ltc_truth_plan *plan;
    ltc_shifted_lattice lobe;
} estimator;

static void add_light(const estimator *job, const ltc_patch *patch, const ltcfit_batch *batch,
                      const ltc_sightings *seen, const float *terms, double scale,
                      ltcfit_response *response) {
    scale *= patch->subtracts ? -1 : 1;
    if (patch->texture)
        ltc_add_textured(patch->texture, seen, terms, batch, scale, job->isa, response);
    else
        add_terms(job->isa, terms, batch, scale, response);
}

static void cast_shadows(const ltc_truth_plan *plan, const ltcfit_light *light,
                         const ltcfit_batch *batch, float *terms) {
    const bool doors = light->barn_length > 0;
    for (size_t i = 0; (plan->is_hidden || doors) && i < batch->count; i++) {
        const ltcfit_vec3 ray = {batch->x[i], batch->y[i], batch->z[i]};
        if (terms[i] > 0 && ((doors && ltc_meets_barn_door(light, ray)) ||
                             (plan->is_hidden && plan->is_hidden(plan->scene, light, ray))))
            terms[i] = 0;
    }
}

/* The triangles of a polygon share its samples. */
static ltc_shifted_lattice patch_lattice(const estimator *job, const ltc_patches *patches,
                                         uint64_t seed) {
    const int sharers = patches->count > 2 ? (int)patches->count / 2 : 1;
    return ltc_shifted_lattice_of(job->plan->light_samples / sharers, seed);
}

static float balance_of(const estimator *job, const ltc_shifted_lattice *light) {
    return TRUST * (float)job->lobe.count / (float)light->count;
}

static void add_lobe_draws(const estimator *job, const lobe_draws *draws, const ltcfit_light *light,
                           ltcfit_response *response) {
    const ltc_patches patches = ltc_patches_of(light);
    const ltc_shifted_lattice lattice = patch_lattice(job, &patches, 0);
    for (size_t index = 0; index < patches.count; index++) {
        ltc_patch patch;
        if (!ltc_patch_at(&patches, index, &patch))
            continue;
        for (size_t k = 0; k < draws->count; k++) {
            const ltcfit_batch *batch = &draws->batches[k];
            ltc_sightings seen;
            float terms[LTCFIT_BATCH], hits;
            ltc_patch_trace(&patch, batch, job->isa, &seen);
            add_spreads(job->isa, seen.spread, batch->count, &hits);
            if (hits == 0) /* as for most batches and a small light */
                continue;
            weigh_lobe_draws(job->isa, batch, seen.spread, balance_of(job, &lattice), terms);
            cast_shadows(job->plan, light, batch, terms);
            add_light(job, &patch, batch, &seen, terms, 1, response);
        }
    }
}

static void add_light_draws(const estimator *job, const ltcfit_light *light, uint64_t seed,
                            ltcfit_response *response) {
    const ltc_patches patches = ltc_patches_of(light);
    for (size_t index = 0; index < patches.count; index++) {
        ltc_patch patch;
        if (!ltc_patch_at(&patches, index, &patch))
            continue;
        const ltc_shifted_lattice lattice = patch_lattice(job, &patches, ltc_seed_for(seed, index));
        for (uint32_t first = 0; first < lattice.count; first += LTCFIT_BATCH) {
            ltc_square_points points;
            ltcfit_batch batch;
            ltc_sightings seen;
            float terms[LTCFIT_BATCH];
            ltc_shifted_lattice_points(&lattice, first, job->isa, &points);
            ltc_patch_draw(&patch, &points, job->isa, &batch, &seen);
            ltc_closure_evaluate(job->closure, &batch);
            ltc_closure_density(job->closure, &batch);
            ltc_closure_schlick(job->closure, &batch);
            weigh_by_own_fresnel(job->closure->model, &batch);
            weigh_light_draws(job->isa, &batch, seen.spread, balance_of(job, &lattice), terms);
            cast_shadows(job->plan, light, &batch, terms);
            add_light(job, &patch, &batch, &seen, terms, 1.0 / lattice.count, response);
        }
    }
}

static void draw_lobe(const estimator *job, uint32_t first, lobe_draws *draws,
                      ltcfit_response *whole) {
    for (draws->count = 0; draws->count < BATCHES_AT_ONCE && first < job->lobe.count;
         first += LTCFIT_BATCH) {
        ltcfit_batch *batch = &draws->batches[draws->count++];
        ltc_square_points points;
        ltc_shifted_lattice_points(&job->lobe, first, job->isa, &points);
        batch->count = points.count;
        ltc_closure_sample(job->closure, points.u, points.v, batch);
        divide_by_density(job->isa, batch, (float)job->lobe.count);
        ltc_closure_schlick(job->closure, batch);
        if (whole)
            add_terms(job->isa, batch->value, batch, 1, whole);
        weigh_by_own_fresnel(job->closure->model, batch);
    }
}

void ltc_integrate_lights(ltc_closure *closure, const ltcfit_light *lights, size_t count,
                          const ltc_truth_plan *plan, ltcfit_response *responses,
                          ltcfit_response *whole) {
    const estimator job = {closure, closure->surface.isa, plan,
                           ltc_shifted_lattice_of(plan->lobe_samples, ltc_seed_for(plan->seed, 0))};
    if (whole)
        *whole = (ltcfit_response){0};
    for (size_t k = 0; k < count; k++) {
        responses[k] = (ltcfit_response){0};
        add_light_draws(&job, &lights[k], ltc_seed_for(plan->seed, k + 1), &responses[k]);
    }
    for (uint32_t first = 0; first < job.lobe.count; first += BATCHES_AT_ONCE * LTCFIT_BATCH) {
        lobe_draws draws;
        draw_lobe(&job, first, &draws, whole);
        for (size_t k = 0; k < count; k++)
            add_lobe_draws(&job, &draws, &lights[k], &responses[k]);
    }
}

ltcfit_response ltc_integrate_whole(ltc_closure *closure, int samples) {
    ltcfit_response whole;
    ltc_integrate_lights(closure, NULL, 0, &(ltc_truth_plan){.lobe_samples = samples, .seed = 1},
                         NULL, &whole);
    return whole;
}

/* Lambert's cosine as a model, so that its ground truth comes from the same estimator. */
LTC_KERNEL(evaluate, surface->isa, (const ltcfit_surface *surface, ltcfit_batch *batch),
           (surface, batch)) {
    (void)surface;
    LTC_EACH(i, batch->count) {
        batch->value[i] = batch->density[i] = ltc_maxf(batch->z[i], 0) * (1 / LTC_PI_F);
    }
}

/* A uniform point of the disk, lifted to the hemisphere. */
LTC_KERNEL(sample, surface->isa,
           (const ltcfit_surface *surface, const float *u, const float *v, ltcfit_batch *batch),
           (surface, u, v, batch)) {
    LTC_EACH(i, batch->count) {
        batch->x[i] = sqrtf(u[i]) * ltc_cos_turns(v[i]);
        batch->y[i] = sqrtf(u[i]) * ltc_sin_turns(v[i]);
        batch->z[i] = sqrtf(1 - u[i]);
    }
    evaluate_body(surface, batch);
}

const ltcfit_model ltc_model_cosine = {.version = LTCFIT_MODEL_VERSION,
                                       .name = "cosine",
                                       .evaluate = evaluate,
                                       .sample = sample,
                                       .density = evaluate};

ltcfit_status ltcfit_ground_truth(const ltcfit_brdf *brdf, ltcfit_point point,
                                  const ltcfit_light *light, const ltcfit_truth_options *options,
                                  ltcfit_response *truth, ltcfit_error *error) {
    LTC_NEED(error, truth);
    if (!ltc_light_in_range(light))
        return ltcfit_light_verify(light, error);
    if (brdf) {
        LTC_NEED(error, brdf->model);
        LTC_TRY(ltc_model_verify(brdf->model, error));
        LTC_TRY(ltc_params_verify(brdf, error));
    }
    const ltcfit_truth_options given = options ? *options : (ltcfit_truth_options){0};
    if (given.samples < 0 || given.samples > LTCFIT_MAX_SAMPLES)
        return LTC_FAIL(error, LTCFIT_BAD_CALL, "ground truth takes 1 to %d samples, not %d",
                        LTCFIT_MAX_SAMPLES, given.samples);
    const int samples = given.samples ? given.samples : DEFAULT_SAMPLES;
    const ltc_truth_plan plan = {samples, samples, .seed = given.seed};
    const ltcfit_brdf lambert = {.model = &ltc_model_cosine};
    ltc_closure closure;
    ltc_closure_init(&closure, brdf ? brdf : &lambert, brdf ? point : (ltcfit_point){1, 1, 1, 0},
                     given.isa);
    closure.trusted |= !brdf;
    ltc_integrate_lights(&closure, light, 1, &plan, truth, NULL);
    for (int c = 0; c < 3; c++) { /* noise can take a notched polygon's sum under 0 */
        truth->value[c] = fmax(truth->value[c], 0);
        truth->fresnel[c] = brdf ? fmax(truth->fresnel[c], 0) : 0;
    }
    return ltc_closure_status(&closure, error);
}
