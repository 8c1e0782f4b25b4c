/* The fitter finds its own start and scale. These models can only be evaluated. */
#include "testing.h"

#include "base/vmath.h"
#include "check/check.h"

static float cosine_to(const ltcfit_batch *batch, size_t i, float x, float z) {
    return batch->x[i] * x + batch->z[i] * z;
}

/* An exact LTC of width alpha about the direction (x, 0, z), cut off by the surface. */
static float spot(const ltcfit_batch *batch, size_t i, float x, float z, float alpha) {
    const float along = cosine_to(batch, i, x, z), across = cosine_to(batch, i, z, -x);
    const float length2 =
        (across * across + batch->y[i] * batch->y[i]) / (alpha * alpha) + along * along;
    return batch->z[i] > 0 ? fmaxf(along, 0) / (LTC_PI_F * alpha * alpha * length2 * length2) : 0;
}

static void retro(const ltcfit_surface *s, ltcfit_batch *batch) {
    for (size_t i = 0; i < batch->count; i++)
        batch->value[i] = spot(batch, i, s->view[0], s->view[2], s->alpha_x);
}

static void ring(const ltcfit_surface *s, ltcfit_batch *batch) {
    for (size_t i = 0; i < batch->count; i++) {
        const float off =
            (cosine_to(batch, i, -s->view[0], s->view[2]) - 0.8f) / (0.05f + 0.3f * s->roughness);
        batch->value[i] = fmaxf(batch->z[i], 0) * expf(-off * off);
    }
}

/* Black under a roughness of 0.3, and with a jump in width at 0.6. */
static void jumpy(const ltcfit_surface *s, ltcfit_batch *batch) {
    for (size_t i = 0; i < batch->count; i++)
        batch->value[i] =
            s->roughness < 0.3f ? 0 : 1e-9f * spot(batch, i, 0, 1, s->roughness < 0.6f ? 0.05f : 2);
}

static ltcfit_scores scores_of(const ltcfit_brdf *brdf, ltcfit_objective objective, int side) {
    const ltcfit_fit_options options = {
        .grid = {2,
                 {{.kind = LTCFIT_AXIS_ROUGHNESS, .size = side},
                  {.kind = LTCFIT_AXIS_SQRT_ONE_MINUS_COS, .size = side}}},
        .objective = objective,
    };
    ltcfit_table *table;
    ltcfit_scores scores;
    assert_ok(ltcfit_fit(brdf, &options, NULL, &table, NULL));
    assert_ok(ltcfit_check(table, brdf, &(ltcfit_check_options){.points = 512, .lights = 2}, NULL,
                           &scores, NULL));
    ltcfit_table_free(table);
    print_message("# %s: lobe %.4f, light %.4f\n", brdf->model->name,
                  scores.metrics[LTCFIT_METRIC_LOBE], scores.metrics[LTCFIT_METRIC_LIGHT]);
    return scores;
}

static void assert_beats_the_paper(const ltcfit_brdf *brdf) {
    const ltcfit_scores ours = scores_of(brdf, LTCFIT_OBJECTIVE_L1, 40),
                        paper = scores_of(brdf, LTCFIT_OBJECTIVE_PAPER, 40);
    assert_true(ours.sound);
    assert_int_equal(ours.faults.singular_blends, 0);
    assert_at_most(ours.metrics[LTCFIT_METRIC_LOBE], paper.metrics[LTCFIT_METRIC_LOBE]);
}

#define MODEL(function) \
    { .version = LTCFIT_MODEL_VERSION, .name = #function, .evaluate = (function) }

TEST(retro_reflective_and_ring_shaped_lobes_fit) {
    static const ltcfit_model models[] = {MODEL(retro), MODEL(ring)};
    for (size_t i = 0; i < LTC_COUNT(models); i++)
        assert_beats_the_paper(&(ltcfit_brdf){.model = &models[i]});
}

TEST(glass_fits_past_the_critical_angle) {
    ltcfit_brdf brdf = builtin_brdf("ggx-transmit");
    assert_ok(ltcfit_brdf_set(&brdf, "ior", "0.667", NULL));
    assert_beats_the_paper(&brdf);
}

static void count_jumps(void *count, const char *message) {
    *(int *)count += strstr(message, "jumpy jump between neighbouring texels") != NULL;
}

/* Each side of the jump is exactly one LTC, so only the texels next to it may be off. */
TEST(a_jump_stays_where_it_is_and_is_reported) {
    enum { SIDE = 64, FIRST_LIT = 19, FIRST_BROAD = 38, POINTS = SIDE - 1 };
    static const ltcfit_model model = MODEL(jumpy);
    const ltcfit_brdf brdf = {.model = &model};
    ltcfit_table *table;
    int warnings = 0;
    const ltcfit_runtime runtime = {.warn = count_jumps, .user = &warnings};
    assert_ok(ltcfit_fit(&brdf, NULL, &runtime, &table, NULL));
    assert_int_equal(warnings, 1);
    ltcfit_scores scores;
    assert_ok(ltcfit_check(table, &brdf, &(ltcfit_check_options){.points = 512, .lights = 2}, NULL,
                           &scores, NULL));
    assert_true(scores.sound);
    assert_at_most(scores.bands[LTCFIT_BANDS - 1].metrics[LTCFIT_METRIC_LOBE], 0.01);
    ltcfit_point points[POINTS];
    ltcfit_errors errors[POINTS];
    for (int i = 0; i < POINTS; i++)
        points[i] = (ltcfit_point){.roughness = (i + 0.5) / POINTS, .cos_theta = 0.6};
    const ltc_runner runner = ltc_runner_of(NULL);
    assert_ok(ltc_errors_at(&(ltc_candidate){table, .integrator.stock = true}, 1, &brdf, points,
                            POINTS, NULL, 0, &runner, errors, NULL));
    double mean = 0;
    for (int i = FIRST_LIT; i < POINTS; i++) { /* a black point's relative error has no bound */
        mean += errors[i].lobe / (POINTS - FIRST_LIT);
        if (i > FIRST_LIT && abs(i - FIRST_BROAD) > 2)
            assert_at_most(errors[i].lobe, 0.02);
    }
    assert_at_most(mean, 0.06);
    ltcfit_table_free(table);
}

/* Two spots that one lobe cannot follow, the same at every roughness. */
static void glazed(const ltcfit_surface *s, ltcfit_batch *batch) {
    for (size_t i = 0; i < batch->count; i++)
        batch->value[i] =
            (spot(batch, i, 0, 1, 1) + spot(batch, i, -s->view[0], s->view[2], 0.2f)) / 2;
}

TEST(an_axis_that_the_brdf_ignores_does_not_matter) {
    static const ltcfit_model model = MODEL(glazed);
    static const int columns[] = {2, 8, 32};
    const ltcfit_brdf brdf = {.model = &model};
    double errors[LTC_COUNT(columns)];
    for (size_t i = 0; i < LTC_COUNT(columns); i++) {
        const ltcfit_fit_options options = {
            .grid = {2,
                     {{.kind = LTCFIT_AXIS_ROUGHNESS, .size = columns[i]},
                      {.kind = LTCFIT_AXIS_SQRT_ONE_MINUS_COS, .size = 32}}},
            .lobe_count = 2};
        ltcfit_table *table;
        ltcfit_scores scores;
        assert_ok(ltcfit_fit(&brdf, &options, NULL, &table, NULL));
        assert_ok(ltcfit_check(table, &brdf, &(ltcfit_check_options){.points = 128, .lights = 1},
                               NULL, &scores, NULL));
        ltcfit_table_free(table);
        errors[i] = scores.metrics[LTCFIT_METRIC_LOBE];
        print_message("# %d columns: lobe %.4f\n", columns[i], errors[i]);
        assert_near(errors[i] / errors[0], 1, 0.05);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(retro_reflective_and_ring_shaped_lobes_fit),
        cmocka_unit_test(an_axis_that_the_brdf_ignores_does_not_matter),
        cmocka_unit_test(glass_fits_past_the_critical_angle),
        cmocka_unit_test(a_jump_stays_where_it_is_and_is_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
