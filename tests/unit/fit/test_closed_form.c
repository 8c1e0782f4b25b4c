/* The closed form: its fit, and what its formula promises for any coefficients. */
#include "testing.h"

#include "brdf/brdf.h"

#include "base/mat3.h"
#include "check/check.h"
#include "table/table.h"

static const ltcfit_check_options quick = {.points = 512, .samples = 1024};

static ltcfit_table *fitted(const ltcfit_brdf *brdf, const ltcfit_runtime *runtime) {
    ltcfit_table *table;
    assert_ok(ltcfit_fit_closed_form(brdf, runtime, &table, NULL));
    return table;
}

static ltcfit_scores scores_of(ltcfit_table *table, const ltcfit_brdf *brdf) {
    ltcfit_scores scores;
    assert_ok(ltcfit_check(table, brdf, &quick, NULL, &scores, NULL));
    ltcfit_table_free(table);
    return scores;
}

static ltcfit_lobe lobe_at(const ltcfit_table *table, double roughness, double cos_theta) {
    ltcfit_lobe lobe;
    ltcfit_table_lookup(table, (ltcfit_point){.roughness = roughness, .cos_theta = cos_theta},
                        &lobe);
    return lobe;
}

TEST(ggx_meets_its_limits) {
    const ltcfit_brdf brdf = builtin_brdf("ggx");
    ltcfit_table *table;
    assert_ok(
        ltcfit_fit(&brdf, &(ltcfit_fit_options){.closed_form = true, .f0 = 1}, NULL, &table, NULL));
    const ltcfit_scores scores = scores_of(table, &brdf);
    assert_at_most(scores.metrics[LTCFIT_METRIC_LIGHT], 0.02);
    assert_at_most(scores.metrics[LTCFIT_METRIC_LOBE], 0.108);
    assert_at_most(scores.metrics[LTCFIT_METRIC_ALBEDO], 0.001);
    assert_at_most(scores.metrics[LTCFIT_METRIC_FRESNEL], 0.001);
    assert_at_most(scores.metrics[LTCFIT_METRIC_LOBE_MIRROR], 0.05);
}

TEST(every_model_lights_as_well_as_its_table) {
    for (size_t i = 0; ltcfit_model_at(i); i++) {
        const ltcfit_brdf brdf = ltcfit_brdf_of(ltcfit_model_at(i));
        if (brdf.model->flags & LTCFIT_MODEL_ANISOTROPIC)
            continue;
        ltcfit_table *texels;
        assert_ok(ltcfit_fit(&brdf, NULL, NULL, &texels, NULL));
        const ltcfit_scores usual = scores_of(texels, &brdf);
        const ltcfit_scores closed = scores_of(fitted(&brdf, NULL), &brdf);
        assert_true(closed.sound);
        /* No polynomial follows the albedo of volumetric sheen over its ten orders of magnitude. */
        assert_at_most(closed.metrics[LTCFIT_METRIC_LIGHT],
                       (ltc_is_simulated(&brdf) ? 2.4 : 1.15) * usual.metrics[LTCFIT_METRIC_LIGHT]);
    }
}

/* M's last column is the lobe's axis, and the others, across it, give the widths. */
TEST(roughness_0_is_a_sharp_mirror) {
    static const char *const names[] = {"ggx", "ggx-multiscatter", "beckmann", "ward"};
    for (size_t i = 0; i < LTC_COUNT(names); i++) {
        const ltcfit_brdf brdf = builtin_brdf(names[i]);
        ltcfit_table *table = fitted(&brdf, NULL);
        for (int degrees = 0; degrees < 90; degrees++) {
            const double theta = degrees * acos(-1) / 180;
            const ltcfit_lobe lobe = lobe_at(table, 0, cos(theta));
            const ltc_mat3 m = ltc_mat3_inverse(ltc_mat3_load(lobe.matrix));
            const double axis = hypot(m.m[2], m.m[8]);
            assert_near(atan2(-m.m[2], m.m[8]), theta, 3e-5);
            assert_at_most(fabs(m.m[0] * m.m[8] - m.m[6] * m.m[2]) / (axis * axis), 1e-4);
            assert_at_most(m.m[4] / axis, 1e-4);
        }
        ltcfit_table_free(table);
    }
}

/* Check's points stop at cos theta 0.02. Below, one lobe at its best is off by up to 0.7. */
TEST(the_grazing_corner_is_near_its_best) {
    const ltcfit_brdf brdf = builtin_brdf("ggx-multiscatter");
    ltcfit_table *table = fitted(&brdf, NULL);
    for (int step = 1; step <= 20; step++) {
        const ltcfit_point point = {.roughness = 0.02 * step, .cos_theta = 0.007};
        ltcfit_errors errors;
        const ltc_runner runner = ltc_runner_of(NULL);
        assert_ok(ltc_errors_at(&(ltc_candidate){table, .integrator.stock = true}, 1, &brdf, &point,
                                1, NULL, 0, &runner, &errors, NULL));
        assert_at_most(errors.lobe, 0.75);
    }
    ltcfit_table_free(table);
}

static ltcfit_closed_form random_form(uint64_t *seed, double size) {
    ltcfit_closed_form form = {.transmits = next_random(seed) < 0.5};
    for (int i = 0; i < LTCFIT_COEFFICIENTS; i++)
        form.coefficients[i] = (float)(size * (2 * next_random(seed) - 1));
    return form;
}

TEST(any_coefficients_are_finite_and_regular_everywhere) {
    static const double edges[] = {NAN, -INFINITY, -1, 0, 1e-30, 1e-4, 0.3, 1 - 1e-9, 1, 7};
    uint64_t seed = 1;
    for (int trial = 0; trial < 500; trial++) {
        const ltcfit_closed_form form = random_form(&seed, pow(10, trial % 8 - 1));
        for (size_t i = 0; i < LTC_COUNT(edges) * LTC_COUNT(edges); i++) {
            const ltcfit_point point = {.roughness = edges[i % LTC_COUNT(edges)],
                                        .cos_theta = edges[i / LTC_COUNT(edges)]};
            const ltcfit_lobe lobe = ltc_closed_form_lobe(&form, point);
            assert_between(ltc_mat3_determinant(ltc_mat3_load(lobe.matrix)), 1e-19, 1e11);
            assert_between(lobe.magnitude, 0, 1e25);
            assert_between(lobe.fresnel, 0, lobe.magnitude);
        }
    }
}

TEST(any_coefficients_are_isotropic_at_normal_incidence) {
    uint64_t seed = 2;
    for (int trial = 0; trial < 100; trial++) {
        const ltcfit_closed_form form = random_form(&seed, 0.3);
        const ltcfit_point point = {.roughness = next_random(&seed), .cos_theta = 1};
        const ltcfit_lobe lobe = ltc_closed_form_lobe(&form, point);
        assert_near(lobe.matrix[0], form.transmits ? -1 : 1, 0);
        assert_near(lobe.matrix[2], 0, 0);
        assert_near(lobe.matrix[6], 0, 0);
    }
}

TEST(the_bits_are_the_same_on_any_threads_and_instruction_set) {
    const ltcfit_brdf brdf = builtin_brdf("ggx");
    ltcfit_table *one = fitted(&brdf, &(ltcfit_runtime){.threads = 1, .isa = LTCFIT_ISA_BASELINE});
    ltcfit_table *many = fitted(&brdf, &(ltcfit_runtime){.threads = 5});
    assert_memory_equal(one->closed_form->coefficients, many->closed_form->coefficients,
                        sizeof one->closed_form->coefficients);
    ltcfit_table_free(one);
    ltcfit_table_free(many);
}

TEST(an_anisotropic_brdf_is_refused) {
    const ltcfit_brdf brdf = builtin_brdf("ggx-aniso");
    ltcfit_table *table;
    ltcfit_error error;
    assert_int_equal(ltcfit_fit_closed_form(&brdf, NULL, &table, &error), LTCFIT_BAD_CALL);
    assert_non_null(strstr(error.message, "ggx-aniso is anisotropic"));
    assert_null(table);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ggx_meets_its_limits),
        cmocka_unit_test(every_model_lights_as_well_as_its_table),
        cmocka_unit_test(roughness_0_is_a_sharp_mirror),
        cmocka_unit_test(the_grazing_corner_is_near_its_best),
        cmocka_unit_test(any_coefficients_are_finite_and_regular_everywhere),
        cmocka_unit_test(any_coefficients_are_isotropic_at_normal_incidence),
        cmocka_unit_test(the_bits_are_the_same_on_any_threads_and_instruction_set),
        cmocka_unit_test(an_anisotropic_brdf_is_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
