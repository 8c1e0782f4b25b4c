/* From the errors at many points to a table's scores, or to its difference from another. */
#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>

#include "check/check.h"
#include "table/table.h"

const char *ltcfit_metric_name(size_t metric) {
    static const char *const names[LTCFIT_METRICS] = {
        "lobe",    "lobe_p99", "light",       "dielectric",     "clipless", "leak", "albedo",
        "fresnel", "noise",    "lobe_mirror", "representative", "grazing",  "strip"};
    return metric < LTCFIT_METRICS ? names[metric] : NULL;
}

/* The errors at some points. */
typedef struct sample {
    size_t count;

    ltcfit_point *points;
    ltcfit_errors *errors;
    double *scratch;
} sample;

/* Which fifth of [0, 1] holds x. */
static int band_of(double x) { return x < 1 ? (int)(x * LTCFIT_BANDS) : LTCFIT_BANDS - 1; }

/* Writes the metrics of one band of roughness, or of all if `band` is -1. */
static void summarise(const sample *all, int band, double *metrics) {
    ltcfit_errors sum = {0};
    for (size_t metric = 0; metric < LTCFIT_METRICS; metric++)
        metrics[metric] = NAN;
    size_t count = 0;
    for (size_t i = 0; i < all->count; i++) {
        const ltcfit_errors *at = &all->errors[i];
        if (band >= 0 && band_of(all->points[i].roughness) != band)
            continue;
        all->scratch[count++] = at->lobe;
        sum.lobe += at->lobe;
        sum.leak += at->leak;
        sum.albedo += at->albedo;
        sum.fresnel += at->fresnel;
        sum.truth += at->truth;
        sum.light += at->light;
        sum.dielectric_truth += at->dielectric_truth;
        sum.dielectric += at->dielectric;
        sum.clipless += at->clipless;
        sum.representative += at->representative;
    }
    const double points = count > 0 ? (double)count : NAN, truth = sum.truth > 0 ? sum.truth : NAN;
    metrics[LTCFIT_METRIC_LOBE] = sum.lobe / points;
    metrics[LTCFIT_METRIC_LOBE_P99] =
        count ? gsl_stats_select(all->scratch, 1, count, (size_t)(0.99 * (points - 1) + 0.5)) : NAN;
    metrics[LTCFIT_METRIC_LIGHT] = sum.light / truth;
    metrics[LTCFIT_METRIC_DIELECTRIC] =
        sum.dielectric_truth > 0 ? sum.dielectric / sum.dielectric_truth : NAN;
    metrics[LTCFIT_METRIC_CLIPLESS] = sum.clipless / truth;
    metrics[LTCFIT_METRIC_LEAK] = sum.leak / points;
    metrics[LTCFIT_METRIC_ALBEDO] = sum.albedo / points;
    metrics[LTCFIT_METRIC_FRESNEL] = sum.fresnel / points;
    metrics[LTCFIT_METRIC_REPRESENTATIVE] = sum.representative / truth;
}

static void summarise_bands(const sample *all, double least_roughness, ltcfit_band *bands) {
    double sums[LTCFIT_BANDS][LTCFIT_BANDS] = {{0}}, counts[LTCFIT_BANDS][LTCFIT_BANDS] = {{0}};
    for (size_t i = 0; i < all->count; i++) {
        const int band = band_of(all->points[i].roughness),
                  view = band_of(all->points[i].cos_theta);
        sums[band][view] += all->errors[i].lobe;
        counts[band][view]++;
    }
    for (int band = 0; band < LTCFIT_BANDS; band++) {
        bands[band].from = fmax((double)band / LTCFIT_BANDS, least_roughness);
        bands[band].to = (double)(band + 1) / LTCFIT_BANDS;
        summarise(all, band, bands[band].metrics);
        for (int view = 0; view < LTCFIT_BANDS; view++)
            bands[band].lobe_by_view[view] =
                counts[band][view] > 0 ? sums[band][view] / counts[band][view] : NAN;
    }
}

/* The worst points, with at most one for each texel. */
static void find_worst(const sample *all, const ltcfit_grid *grid, ltcfit_scores *scores) {
    enum { CANDIDATES = 256 };
    size_t order[CANDIDATES];
    const size_t count = all->count < CANDIDATES ? all->count : CANDIDATES;
    for (size_t i = 0; i < all->count; i++)
        all->scratch[i] = all->errors[i].lobe;
    gsl_sort_largest_index(order, count, all->scratch, 1, all->count);
    for (size_t k = 0; k < count && scores->worst_count < LTCFIT_WORST_CELLS; k++) {
        ltcfit_worst_cell cell = {.point = all->points[order[k]], .lobe = all->scratch[order[k]]};
        double position[LTCFIT_MAX_AXES];
        ltc_position_of(grid, cell.point, position);
        for (int axis = 0; axis < grid->axis_count; axis++)
            cell.texel[axis] = (int)lround(position[axis]);
        bool listed = false;
        for (int j = 0; j < scores->worst_count; j++)
            listed |= memcmp(scores->worst[j].texel, cell.texel, sizeof cell.texel) == 0;
        if (!listed)
            scores->worst[scores->worst_count++] = cell;
    }
}

/* Makes `count` test points, with a roughness in this range, and room for each table's errors.
 * Release it with free(all->errors). */
static ltcfit_status make_sample(size_t count, size_t tables, uint64_t seed, bool anisotropic,
                                 double from, double to, sample *all, ltcfit_error *error) {
    ltc_sobol_point *numbers = ltc_sobol_points(count, seed);
    *all = (sample){count, .errors = numbers ? calloc(count, tables * sizeof *all->errors +
                                                                 sizeof *all->points +
                                                                 sizeof *all->scratch)
                                             : NULL};
    if (all->errors) {
        all->points = (ltcfit_point *)(all->errors + tables * count);
        all->scratch = (double *)(all->points + count);
        for (size_t i = 0; i < count; i++)
            all->points[i] = ltc_test_point(&numbers[i], anisotropic, from, to);
    }
    free(numbers);
    return all->errors ? LTCFIT_OK : LTC_OUT_OF_MEMORY(error);
}

/* A set of test points. Each but the main one gives a metric of its own, which is one of the main
 * metrics on those points. */
typedef struct point_set {
    ltcfit_metric metric, as;
    unsigned skipped;
    bool mirrors, grazing;
} point_set;

static ltcfit_status score(const ltc_candidate *candidates, size_t count, const ltcfit_brdf *brdf,
                           const ltcfit_check_options *options, point_set set, ltc_runner runner,
                           ltcfit_scores *scores, ltcfit_error *error) {
    ltcfit_check_options settled;
    LTC_TRY(ltc_check_settle(options, &settled, error));
    LTC_NEED(error, brdf->model);
    options = &settled;
    const bool anisotropic = ltc_is_anisotropic(brdf);
    const double least = set.mirrors ? 0 : ltc_least_roughness(anisotropic);
    sample all;
    LTC_TRY(make_sample((size_t)options->points, count, options->seed, anisotropic, least,
                        set.mirrors ? LTC_MIRROR_ROUGHNESS : 1, &all, error));
    /* A fifth of these normals face away from the eye, and so are seen edge on. */
    for (size_t i = 0; set.grazing && i < all.count; i++)
        all.points[i].cos_theta = (all.points[i].cos_theta - 0.2) / 8;
    const ltcfit_status status = ltc_errors_at(candidates, count, brdf, all.points, all.count,
                                               options, set.skipped, &runner, all.errors, error);
    sample own = all;
    for (size_t k = 0; k < count && status == LTCFIT_OK; k++, own.errors += own.count) {
        for (int band = -1; set.metric && band < (set.mirrors ? 0 : LTCFIT_BANDS); band++) {
            double metrics[LTCFIT_METRICS];
            summarise(&own, band, metrics);
            (band < 0 ? scores[k].metrics : scores[k].bands[band].metrics)[set.metric] =
                metrics[set.as];
        }
        if (set.metric)
            continue;
        scores[k] = (ltcfit_scores){.options = *options, .integrator = candidates[k].integrator};
        for (size_t i = 0; i < own.count; i++)
            scores[k].magnitude += own.errors[i].magnitude / (double)own.count;
        summarise(&own, -1, scores[k].metrics);
        summarise_bands(&own, least, scores[k].bands);
        find_worst(&own, &candidates[k].table->grid, &scores[k]);
    }
    free(all.errors);
    return status;
}

ltcfit_status ltc_score_all(const ltc_candidate *candidates, size_t count, const ltcfit_brdf *brdf,
                            const ltcfit_check_options *options, const ltc_runner *runner,
                            ltcfit_scores *scores, ltcfit_error *error) {
    return score(candidates, count, brdf, options, (point_set){.skipped = LTC_RIVAL_ERRORS},
                 *runner, scores, error);
}

ltcfit_status ltc_check_all(const ltc_candidate *candidates, size_t count, const ltcfit_brdf *brdf,
                            const ltcfit_check_options *options, const ltc_runner *runner,
                            ltcfit_scores *scores, ltcfit_error *error) {
    static const point_set sets[] = {
        {LTCFIT_METRIC_LOBE_MIRROR, LTCFIT_METRIC_LOBE, LTC_LIGHTING_ERRORS | LTC_RIVAL_ERRORS,
         .mirrors = true},
        {LTCFIT_METRIC_GRAZING, LTCFIT_METRIC_LIGHT, LTC_SHAPE_ERRORS | LTC_RIVAL_ERRORS,
         .grazing = true},
        {LTCFIT_METRIC_STRIP, LTCFIT_METRIC_LIGHT, .skipped = LTC_SHAPE_ERRORS | LTC_RIVAL_ERRORS}};
    ltc_runner stage = ltc_runner_stage(runner, 0, 0.85);
    LTC_TRY(score(candidates, count, brdf, options, (point_set){0}, stage, scores, error));
    for (int i = 0; i < (int)LTC_COUNT(sets); i++) {
        ltcfit_check_options cheap = scores->options;
        cheap.points = (cheap.points + 3) / 4;
        cheap.lights = sets[i].mirrors ? 1 : (cheap.lights + 1) / 2;
        cheap.samples /= 4;
        cheap.light = sets[i].metric == LTCFIT_METRIC_STRIP ? LTCFIT_TEST_STRIP : cheap.light;
        stage = ltc_runner_stage(runner, 0.85 + 0.05 * i, 0.9 + 0.05 * i);
        LTC_TRY(score(candidates, count, brdf, &cheap, sets[i], stage, scores, error));
    }
    stage = ltc_runner_stage(runner, 1, 1);
    for (size_t k = 0; k < count; k++) {
        scores[k].metrics[LTCFIT_METRIC_NOISE] = ltc_table_noise(candidates[k].table);
        LTC_TRY(ltc_find_faults(candidates[k].table, true, &stage, &scores[k].faults, error));
        scores[k].sound = scores[k].faults.not_finite + scores[k].faults.singular == 0;
    }
    return LTCFIT_OK;
}

ltcfit_status ltcfit_check(const ltcfit_table *table, const ltcfit_brdf *brdf,
                           const ltcfit_check_options *options, const ltcfit_runtime *runtime,
                           ltcfit_scores *scores, ltcfit_error *error) {
    LTC_NEED(error, table, brdf, scores);
    const ltc_candidate candidate = {table, options && options->integrator
                                                ? *options->integrator
                                                : ltcfit_integrator_for(NULL, NULL, true)};
    const ltc_runner runner = ltc_runner_of(runtime);
    return ltc_check_all(&candidate, 1, brdf, options, &runner, scores, error);
}

enum { COMPARED_POINTS = 2048, POINTS_A_JOB = 64, COMPARING_SAMPLES = 128 };

typedef struct comparison {
    const ltcfit_table *original, *changed;
    ltcfit_isa isa;
    sample all; /* the errors have the original's lobes for the truth, and `lobe` is absolute */
} comparison;

static ltcfit_status compare_points(void *context, size_t part, ltcfit_error *error) {
    (void)error;
    const comparison *job = context;
    const ltcfit_table *tables[] = {job->original, job->changed};
    const bool magnitudes = tables[0]->has_magnitude && tables[1]->has_magnitude;
    for (size_t i = part * POINTS_A_JOB; i < (part + 1) * POINTS_A_JOB; i++) {
        ltc_mixture difference = {0};
        ltcfit_lobe lobes[LTCFIT_MAX_LOBES], totals[2];
        for (int k = 0; k < 2; k++) {
            ltcfit_table_lookup(tables[k], job->all.points[i], lobes);
            if (!magnitudes)
                ltc_lobes_set_magnitude(lobes, tables[k]->lobe_count, 1);
            totals[k] = ltc_lobes_total(lobes, tables[k]->lobe_count);
            ltc_mixture_add(&difference, lobes, tables[k]->lobe_count, k ? -1 : 1);
        }
        job->all.errors[i] = (ltcfit_errors){
            .lobe = ltc_mixture_distance(&difference, NULL, COMPARING_SAMPLES, ltc_seed_for(0, i),
                                         job->isa),
            .albedo = magnitudes ? fabsf(totals[1].magnitude - totals[0].magnitude) : NAN,
            .fresnel = tables[0]->has_fresnel && tables[1]->has_fresnel
                           ? fabsf(totals[1].fresnel - totals[0].fresnel)
                           : NAN};
        job->all.scratch[i] = totals[0].magnitude;
    }
    return LTCFIT_OK;
}

ltcfit_status ltcfit_compare(const ltcfit_table *original, const ltcfit_table *changed,
                             const ltcfit_runtime *runtime, ltcfit_difference *difference,
                             ltcfit_error *error) {
    LTC_NEED(error, difference);
    LTC_TRY(ltc_layer_verify(original, error));
    LTC_TRY(ltc_layer_verify(changed, error));
    const ltc_runner runner = ltc_runner_of(runtime);
    const bool anisotropic =
        original->symmetry == LTCFIT_ANISOTROPIC && changed->symmetry == LTCFIT_ANISOTROPIC;
    comparison job = {original, changed, .isa = runner.runtime.isa};
    LTC_TRY(make_sample(COMPARED_POINTS, 1, 0, anisotropic, ltc_least_roughness(anisotropic), 1,
                        &job.all, error));
    const ltcfit_status status =
        ltc_run(&runner, COMPARED_POINTS / POINTS_A_JOB, compare_points, &job, error);
    double metrics[LTCFIT_METRICS], brightness = gsl_stats_max(job.all.scratch, 1, COMPARED_POINTS);
    for (size_t i = 0; i < COMPARED_POINTS; i++)
        job.all.errors[i].lobe =
            ltc_relative_error(job.all.errors[i].lobe, job.all.scratch[i], brightness);
    summarise(&job.all, -1, metrics);
    *difference =
        (ltcfit_difference){metrics[LTCFIT_METRIC_LOBE], metrics[LTCFIT_METRIC_LOBE_P99],
                            metrics[LTCFIT_METRIC_ALBEDO], metrics[LTCFIT_METRIC_FRESNEL]};
    free(job.all.errors);
    return status;
}
