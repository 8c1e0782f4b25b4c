/* Scoring tables against ground truth. */
#pragma once

#include "base/runtime.h"
#include "light/truth.h"

/* ---- Test points and lights: points.c ---- */

/* Below this roughness, points count towards `lobe_mirror` only. */
#define LTC_MIRROR_ROUGHNESS 0.05

enum { LTC_POINT_DIMENSIONS = 4, LTC_LIGHT_DIMENSIONS = 7, LTC_POLYGON_VERTICES = 6 };

enum { LTC_LIGHT_STRATEGY = 5 }; /* the number that puts a light in the lobe if it is over 1/2 */

/* The numbers in [0, 1) that one point and its lights are made from. */
typedef struct ltc_sobol_point {
    float point[LTC_POINT_DIMENSIONS], light[LTC_LIGHT_DIMENSIONS];
} ltc_sobol_point;

/* Evenly spread numbers for `count` points, to be released with free; NULL if memory runs out. */
ltc_sobol_point *ltc_sobol_points(size_t count, uint64_t seed);

/* The least roughness that the metrics cover. */
double ltc_least_roughness(bool anisotropic);

/* The test point of these numbers, with a roughness between these two. */
ltcfit_point ltc_test_point(const ltc_sobol_point *numbers, bool anisotropic, double from,
                            double to);

/* An isotropic BRDF has one roughness and no azimuth, whatever table is read for it. */
static inline ltcfit_point ltc_point_for(const ltcfit_brdf *brdf, ltcfit_point point) {
    return ltc_is_anisotropic(brdf)
               ? point
               : (ltcfit_point){point.roughness, point.cos_theta, point.roughness, 0};
}

/* Where a test point lies in a grid, in texels along each axis. */
void ltc_position_of(const ltcfit_grid *grid, ltcfit_point point, double *position);

typedef struct ltc_test_lights {
    ltcfit_light lights[LTCFIT_MAX_CHECK_LIGHTS];
    ltcfit_vec3 vertices[LTCFIT_MAX_CHECK_LIGHTS][LTC_POLYGON_VERTICES];
} ltc_test_lights;

/* Places the lights that `options` ask for. `texture` may be NULL. */
void ltc_place_lights(const ltc_sobol_point *numbers, ltc_closure *closure,
                      const ltcfit_check_options *options, const ltcfit_pyramid *texture,
                      uint64_t seed, ltc_test_lights *placed);

/* Gives a rectangle 1 away another shape. `tilt`, from 0 to 1, leans a tube or lifts a strip. */
void ltc_shape_light(ltcfit_light *light, ltcfit_test_light kind, float tilt,
                     ltcfit_vec3 *vertices);

/* The picture on LTCFIT_TEST_TEXTURED. */
ltcfit_status ltc_test_texture(ltcfit_pyramid **texture, ltcfit_error *error);

/* The name of a test light, or NULL past the last. */
const char *ltc_test_light_name(size_t light);

/* ---- Weighted sums of LTCs: mixture.c ---- */

typedef struct ltc_term {
    float w[9], m[9]; /* each of determinant 1 */
    float weight;
} ltc_term;

/* Start from zeroes. It has room for the lobes of two tables. */
typedef struct ltc_mixture {
    int count;
    ltc_term terms[2 * LTCFIT_MAX_LOBES];
} ltc_mixture;

/* Adds lobes from ltcfit_table_lookup, each weighted by `scale` times its magnitude. A lobe that is
 * singular or not finite gives no light, and is left out. */
void ltc_mixture_add(ltc_mixture *mixture, const ltcfit_lobe *lobes, int count, float scale);

/* The sum of the lobes' magnitudes and of their Fresnel terms, with 0 for any that is not finite.
 */
ltcfit_lobe ltc_lobes_total(const ltcfit_lobe *lobes, int count);

/* Scales the magnitudes to add up to `magnitude`, in equal shares if they have no sum. */
void ltc_lobes_set_magnitude(ltcfit_lobe *lobes, int count, double magnitude);

/* Gives the lobes either or both of the true integrals, in proportion to their magnitudes. */
void ltc_lobes_fill(ltcfit_lobe *lobes, int count, const ltcfit_response *whole, bool magnitude,
                    bool fresnel);

/* An error as a share of a magnitude. A black point has no shape, so the magnitude counts as at
 * least 1e-4 of `brightness`, the largest anywhere. */
double ltc_relative_error(double error, double magnitude, double brightness);

/* The share of the mixture with z < 0, or with z > 0 if it `transmits`. */
double ltc_mixture_leak(const ltc_mixture *mixture, bool transmits);

/* Directions, with f as their `value`, and the sum of the densities of f's sampler and of every
 * term as their `density`. */
typedef struct ltc_draws {
    ltcfit_batch batch;
    float mixture[LTCFIT_BATCH];
} ltc_draws;

/* Draws from one term, or from f if `source` is -1. With a NULL `closure`, f is 0. */
void ltc_mixture_draw(const ltc_mixture *mixture, ltc_closure *closure, int source,
                      const ltc_square_points *points, ltcfit_isa isa, ltc_draws *draws);

/* The integral of |f - mixture| over the sphere, from `samples` directions of each term and of f.
 * With a NULL `closure`, f is 0. */
double ltc_mixture_distance(const ltc_mixture *mixture, ltc_closure *closure, int samples,
                            uint64_t seed, ltcfit_isa isa);

/* ---- Scores: errors.c, faults.c and check.c ---- */

/* A table, and the shader that reads it. */
typedef struct ltc_candidate {
    const ltcfit_table *table;
    ltcfit_integrator integrator;
} ltc_candidate;

/* ltcfit_check for `count` candidates. The options' integrator is not read. */
ltcfit_status ltc_check_all(const ltc_candidate *candidates, size_t count, const ltcfit_brdf *brdf,
                            const ltcfit_check_options *options, const ltc_runner *runner,
                            ltcfit_scores *scores, ltcfit_error *error);

/* Only the scores of the main set of points, less `clipless` and `representative`. */
ltcfit_status ltc_score_all(const ltc_candidate *candidates, size_t count, const ltcfit_brdf *brdf,
                            const ltcfit_check_options *options, const ltc_runner *runner,
                            ltcfit_scores *scores, ltcfit_error *error);

/* Their errors at the caller's points, whose indices choose the lights. Candidate k's start at
 * errors[k * point_count]. Those of the parts in `skipped` are left out: `lobe` and `leak`, the
 * lighting errors, and of those just `clipless` and `representative`. */
enum { LTC_SHAPE_ERRORS = 1, LTC_LIGHTING_ERRORS = 2, LTC_RIVAL_ERRORS = 4 };
ltcfit_status ltc_errors_at(const ltc_candidate *candidates, size_t count, const ltcfit_brdf *brdf,
                            const ltcfit_point *points, size_t point_count,
                            const ltcfit_check_options *options, unsigned skipped,
                            const ltc_runner *runner, ltcfit_errors *errors, ltcfit_error *error);

/* Refuses a BRDF that is faulty, or that the table cannot be of. */
ltcfit_status ltc_brdf_suits(const ltcfit_table *table, const ltcfit_brdf *brdf,
                             ltcfit_error *error);

/* Fills in the defaults, and refuses what is out of range. */
ltcfit_status ltc_check_settle(const ltcfit_check_options *given, ltcfit_check_options *options,
                               ltcfit_error *error);

/* The largest integral of f at a few fixed points, roughly. */
double ltc_brightness(const ltcfit_brdf *brdf, ltcfit_isa isa);

/* The table's lobes at a point. A channel that it lacks is taken from `whole`, the true integrals.
 */
void ltc_look_up_filled(const ltcfit_table *table, ltcfit_point point, const ltcfit_response *whole,
                        ltcfit_lobe *lobes);

/* What a surface of reflectance `f0` makes of one channel of a response, with F90 = 1. An `f0` of 1
 * leaves Fresnel out; under that, glass passes what it does not reflect. */
static inline double ltc_weigh(const ltcfit_brdf *brdf, double f0, const ltcfit_response *response,
                               int channel) {
    const double value = response->value[channel], fresnel = response->fresnel[channel];
    if (f0 == 1 || !ltc_has_fresnel(brdf))
        return value;
    const double reflected = f0 * value + (1 - f0) * fresnel;
    return brdf->model->flags & LTCFIT_MODEL_TRANSMITS ? value - reflected : reflected;
}

/* `blends` also counts the faults between texels. */
ltcfit_status ltc_find_faults(const ltcfit_table *table, bool blends, const ltc_runner *runner,
                              ltcfit_faults *faults, ltcfit_error *error);

/* The `noise` metric, or NaN if an axis has under five texels. */
double ltc_table_noise(const ltcfit_table *table);

/* ---- The verdict: verdict.c and texels.c ---- */

/* The gate of `check`, `convert` and `fit`: the table passes if this leaves `verdict` with no
 * failures. Give it the table as it is stored, rounded and of one layer. */
ltcfit_status ltc_find_failures(const ltc_candidate *candidate, const ltcfit_brdf *brdf,
                                const ltcfit_runtime *runtime, ltcfit_verdict *verdict,
                                ltcfit_error *error);

/* The same for a blend of two layers, without the test for steps, which each layer has had. */
ltcfit_status ltc_judge_blend(const ltc_candidate *candidate, const ltcfit_brdf *brdf,
                              const ltcfit_runtime *runtime, ltcfit_verdict *verdict,
                              ltcfit_error *error);

/* The default fit with the table's axes, form and lobes, and no more texels than it has. */
ltcfit_status ltc_fresh_fit(const ltc_candidate *candidate, const ltcfit_brdf *brdf,
                            const ltcfit_runtime *runtime, ltcfit_table **fresh,
                            ltcfit_error *error);

/* Levels the steps between texels, and makes wrong magnitudes and Fresnel terms exact. */
ltcfit_status ltc_mend_texels(ltcfit_table *table, const ltcfit_brdf *brdf,
                              const ltc_runner *runner, ltcfit_error *error);

/* Grades the table as broken under this headline, unless it is that already. */
void ltc_verdict_break(ltcfit_verdict *verdict, const char *headline);

/* Adds a reason why the table fails. */
void ltc_verdict_fail(ltcfit_verdict *verdict, const char *format, ...) LTC_PRINTF(2);
