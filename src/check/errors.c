/* Tables' errors at a list of points. */
#include "check/check.h"
#include "light/light.h"
#include "light/truth.h"
#include "pack/layout.h"
#include "table/table.h"

enum { POINTS_A_JOB = 32 };
enum { SEED_OF_LIGHTS, SEED_OF_TRUTH, SEED_OF_LOBE };

typedef struct scoring {
    const ltc_candidate *candidates;
    size_t candidate_count;
    const ltcfit_brdf *brdf;
    const ltcfit_point *points;
    size_t point_count;
    ltc_sobol_point *numbers;
    const ltcfit_check_options *options;
    ltcfit_isa isa;
    double brightness;
    ltcfit_pyramid *texture;
    ltcfit_errors *errors;
    unsigned skipped;
} scoring;

/* The ground truth at one point, which every candidate meets. */
typedef struct truth {
    ltcfit_point point;
    uint64_t seed;
    ltc_closure closure;
    ltc_test_lights placed;
    ltcfit_response lit[LTCFIT_MAX_CHECK_LIGHTS], whole;
} truth;

void ltc_look_up_filled(const ltcfit_table *table, ltcfit_point point, const ltcfit_response *whole,
                        ltcfit_lobe *lobes) {
    ltcfit_table_lookup(table, point, lobes);
    ltc_lobes_fill(lobes, table->lobe_count, whole, !table->has_magnitude, !table->has_fresnel);
}

/* The mean absolute difference of the channels at a reflectance. A NaN is no light. */
static double distance(const scoring *job, double f0, const ltcfit_response *found,
                       const ltcfit_response *expected) {
    double sum = 0;
    for (int c = 0; c < 3; c++) {
        const double lit = ltc_weigh(job->brdf, f0, found, c);
        sum += fabs((isfinite(lit) ? lit : 0) - ltc_weigh(job->brdf, f0, expected, c));
    }
    return sum / 3;
}

/* The sums over the lights that no table changes. */
static ltcfit_errors shared_sums(const scoring *job, const truth *at) {
    const bool is_ggx =
        !(job->skipped & LTC_RIVAL_ERRORS) && job->brdf->model == &ltc_model_ggx.model;
    const ltcfit_response dark = {0};
    ltcfit_errors sums = {.magnitude = at->whole.value[0],
                          .dielectric = ltc_has_fresnel(job->brdf) ? 0 : NAN,
                          .representative = is_ggx ? 0 : NAN};
    for (int k = 0; k < job->options->lights; k++) {
        sums.truth += distance(job, job->options->f0, &dark, &at->lit[k]);
        sums.dielectric_truth += distance(job, LTCFIT_DIELECTRIC_F0, &dark, &at->lit[k]);
        if (is_ggx) {
            const ltcfit_response lit = ltc_shade_representative(at->point, &at->placed.lights[k]);
            sums.representative += distance(job, job->options->f0, &lit, &at->lit[k]);
        }
    }
    return sums;
}

static void add_lighting(const scoring *job, ltc_candidate candidate, const ltcfit_lobe *lobes,
                         const truth *at, double *light, double *dielectric) {
    ltc_material material;
    ltc_material_init(&material, candidate.table, lobes, at->point, &candidate.integrator);
    for (int k = 0; k < job->options->lights; k++) {
        const ltcfit_response lit = ltc_shade(&material, &at->placed.lights[k]);
        *light += distance(job, job->options->f0, &lit, &at->lit[k]);
        if (dielectric)
            *dielectric += distance(job, LTCFIT_DIELECTRIC_F0, &lit, &at->lit[k]);
    }
}

static void add_errors(const scoring *job, const ltc_candidate *candidate, truth *at,
                       ltcfit_errors *errors) {
    const ltcfit_table *table = candidate->table;
    ltcfit_lobe lobes[LTCFIT_MAX_LOBES];
    ltc_look_up_filled(table, at->point, &at->whole, lobes);
    if (!(job->skipped & LTC_LIGHTING_ERRORS))
        add_lighting(job, *candidate, lobes, at, &errors->light, &errors->dielectric);
    if (!(job->skipped & LTC_RIVAL_ERRORS))
        add_lighting(job, (ltc_candidate){table, ltc_clipless}, lobes, at, &errors->clipless, NULL);
    const ltcfit_lobe total = ltc_lobes_total(lobes, table->lobe_count);
    errors->albedo = table->has_magnitude ? fabs(total.magnitude - errors->magnitude) : NAN;
    errors->fresnel = table->has_fresnel ? fabs(total.fresnel - at->whole.fresnel[0]) : NAN;
    if (job->skipped & LTC_SHAPE_ERRORS)
        return;

    /* Anisotropic `lobe` takes n as exact, since published tables have none. */
    if (ltc_is_anisotropic(job->brdf))
        ltc_lobes_set_magnitude(lobes, table->lobe_count, errors->magnitude);
    ltc_mixture shape = {0};
    ltc_mixture_add(&shape, lobes, table->lobe_count, 1);
    const double apart = ltc_mixture_distance(&shape, &at->closure, job->options->samples / 8,
                                              ltc_seed_for(at->seed, SEED_OF_LOBE), job->isa);
    errors->lobe = ltc_relative_error(apart, errors->magnitude, job->brightness);
    errors->leak = ltc_mixture_leak(&shape, job->brdf->model->flags & LTCFIT_MODEL_TRANSMITS);
}

static ltcfit_status score_point(const scoring *job, size_t index, ltcfit_error *error) {
    const ltcfit_check_options *options = job->options;
    truth at;
    at.seed = ltc_seed_for(options->seed, index);
    at.point = ltc_point_for(job->brdf, job->points[index]);
    ltc_closure_init(&at.closure, job->brdf, at.point, job->isa);
    ltc_place_lights(&job->numbers[index], &at.closure, options, job->texture,
                     ltc_seed_for(at.seed, SEED_OF_LIGHTS), &at.placed);
    const ltc_truth_plan plan = {.lobe_samples = options->samples,
                                 .light_samples = options->samples / 8,
                                 .seed = ltc_seed_for(at.seed, SEED_OF_TRUTH)};
    ltc_integrate_lights(&at.closure, at.placed.lights, (size_t)options->lights, &plan, at.lit,
                         &at.whole);
    const ltcfit_errors shared = shared_sums(job, &at);
    for (size_t k = 0; k < job->candidate_count; k++) {
        ltcfit_errors *errors = &job->errors[k * job->point_count + index];
        *errors = shared;
        add_errors(job, &job->candidates[k], &at, errors);
    }
    return ltc_closure_status(&at.closure, error);
}

static ltcfit_status score_points(void *context, size_t part, ltcfit_error *error) {
    const scoring *job = context;
    for (size_t i = part * POINTS_A_JOB; i < job->point_count && i < (part + 1) * POINTS_A_JOB; i++)
        LTC_TRY(score_point(job, i, error));
    return LTCFIT_OK;
}

double ltc_brightness(const ltcfit_brdf *brdf, ltcfit_isa isa) {
    double brightness = 0;
    for (int i = 0; i < 9; i++) {
        static const double steps[] = {0.1, 0.5, 0.9};
        ltc_closure closure;
        ltc_closure_init(&closure, brdf,
                         (ltcfit_point){steps[i / 3], steps[i % 3], steps[i / 3], 0}, isa);
        brightness = fmax(brightness, ltc_integrate_whole(&closure, LTCFIT_BATCH).value[0]);
    }
    return brightness;
}

ltcfit_status ltc_brdf_suits(const ltcfit_table *table, const ltcfit_brdf *brdf,
                             ltcfit_error *error) {
    LTC_TRY(ltc_layer_verify(table, error));
    LTC_TRY(ltcfit_brdf_verify(brdf, error));
    if (ltc_is_anisotropic(brdf) && table->symmetry != LTCFIT_ANISOTROPIC)
        return LTC_FAIL(error, LTCFIT_BAD_CALL, "%s is anisotropic, and this table is isotropic",
                        brdf->model->name);
    return LTCFIT_OK;
}

ltcfit_status ltc_check_settle(const ltcfit_check_options *given, ltcfit_check_options *options,
                               ltcfit_error *error) {
    *options = given ? *given : (ltcfit_check_options){0};
    const struct {
        int *count, standard, most;
        const char *name;
    } counts[] = {{&options->points, 4096, LTCFIT_MAX_CHECK_POINTS, "points"},
                  {&options->lights, 8, LTCFIT_MAX_CHECK_LIGHTS, "lights"},
                  {&options->samples, 4096, LTCFIT_MAX_SAMPLES, "samples"}};
    for (size_t i = 0; i < LTC_COUNT(counts); i++) {
        if (*counts[i].count < 0 || *counts[i].count > counts[i].most)
            return LTC_FAIL(error, LTCFIT_BAD_CALL, "a check takes 1 to %d %s, not %d",
                            counts[i].most, counts[i].name, *counts[i].count);
        *counts[i].count = *counts[i].count ? *counts[i].count : counts[i].standard;
    }
    options->samples = (int)ltc_shifted_lattice_of(options->samples, 0).count;
    options->integrator = NULL;
    options->f0 = options->f0 == 0 ? 1 : options->f0;
    if (!(options->f0 > 0 && options->f0 <= 1))
        return LTC_FAIL(error, LTCFIT_BAD_CALL, "F0 is from 0 to 1, not %g", options->f0);
    if (!ltc_test_light_name((size_t)options->light))
        return LTC_FAIL(error, LTCFIT_BAD_CALL, "the test light is of no known kind");
    return LTCFIT_OK;
}

ltcfit_status ltc_errors_at(const ltc_candidate *candidates, size_t count, const ltcfit_brdf *brdf,
                            const ltcfit_point *points, size_t point_count,
                            const ltcfit_check_options *options, unsigned skipped,
                            const ltc_runner *runner, ltcfit_errors *errors, ltcfit_error *error) {
    ltcfit_check_options settled;
    LTC_TRY(ltc_check_settle(options, &settled, error));
    for (size_t k = 0; k < count; k++) {
        LTC_TRY(ltc_brdf_suits(candidates[k].table, brdf, error));
        if (!ltc_horizon_name((size_t)candidates[k].integrator.horizon))
            return LTC_FAIL(error, LTCFIT_BAD_CALL, "the horizon is of no known kind");
    }
    const ltcfit_isa isa = runner->runtime.isa;
    scoring job = {candidates, count,       brdf,
                   points,     point_count, ltc_sobol_points(point_count, settled.seed),
                   &settled,   isa,         ltc_brightness(brdf, isa),
                   NULL,       errors,      skipped};
    ltcfit_status status = job.numbers ? LTCFIT_OK : LTC_OUT_OF_MEMORY(error);
    if (status == LTCFIT_OK && settled.light == LTCFIT_TEST_TEXTURED)
        status = ltc_test_texture(&job.texture, error);
    if (status == LTCFIT_OK)
        status = ltc_run(runner, (point_count + POINTS_A_JOB - 1) / POINTS_A_JOB, score_points,
                         &job, error);
    ltcfit_pyramid_free(job.texture);
    free(job.numbers);
    return status;
}
