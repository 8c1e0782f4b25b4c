/* A light behind the viewer meets a lobe's second peak, if that is above the surface. */
#include "testing.h"

/* What a stock shader gives for a wall behind the viewer, less `factor` times the truth. */
static double excess(const ltcfit_table *table, const ltcfit_brdf *brdf, ltcfit_horizon horizon,
                     ltcfit_point point, double factor) {
    const double cosine = cos(point.azimuth), sine = sin(point.azimuth);
    const ltcfit_light wall = {.center = {6 * cosine, 6 * sine, table->brdf.transmits ? -1.5 : 1.5},
                               .u = {-3 * sine, 3 * cosine, 0},
                               .v = {0, 0, -1.5}};
    ltcfit_integrator stock = ltcfit_integrator_for(NULL, NULL, true);
    stock.horizon = horizon;
    ltcfit_response truth;
    assert_ok(ltcfit_ground_truth(brdf, point, &wall, &(ltcfit_truth_options){.samples = 256},
                                  &truth, NULL));
    return ltcfit_shade(table, point, &wall, &stock).value[0] - factor * truth.value[0];
}

static void assert_no_glow(const char *name, ltcfit_fit_options options) {
    const ltcfit_brdf brdf = builtin_brdf(name);
    ltcfit_table *table;
    assert_ok(ltcfit_fit(&brdf, &options, NULL, &table, NULL));
    const bool anisotropic = table->symmetry == LTCFIT_ANISOTROPIC;
    uint64_t seed = 7;
    for (int i = 0; i < 400; i++) {
        const double roughness = 0.7 * next_random(&seed), root = next_random(&seed);
        const ltcfit_point point = {roughness, 0.4 * root * root,
                                    roughness * (anisotropic ? 0.4 + 0.6 * next_random(&seed) : 1),
                                    anisotropic ? 7 * next_random(&seed) : 0};
        assert_at_most(excess(table, &brdf, options.horizon, point, 1.5), 0.005);
    }
    ltcfit_table_free(table);
}

static ltcfit_fit_options square(int side) {
    return (ltcfit_fit_options){.grid = {2,
                                         {{.kind = LTCFIT_AXIS_ROUGHNESS, .size = side},
                                          {.kind = LTCFIT_AXIS_SQRT_ONE_MINUS_COS, .size = side}}}};
}

TEST(ggx_is_close_to_the_truth_there) {
    const ltcfit_brdf brdf = builtin_brdf("ggx");
    for (int kind = 0; kind < 4; kind++) {
        const ltcfit_fit_options options = {.closed_form = kind % 2,
                                            .horizon = kind < 2 ? LTCFIT_HORIZON_CLIP
                                                                : LTCFIT_HORIZON_RATIO};
        ltcfit_table *table;
        assert_ok(ltcfit_fit(&brdf, &options, NULL, &table, NULL));
        assert_near(excess(table, &brdf, options.horizon, (ltcfit_point){0.1, 0.001, 0.1, 0}, 1), 0,
                    0.005);
        assert_near(excess(table, &brdf, options.horizon, (ltcfit_point){0.2, 0.02, 0.2, 0}, 1), 0,
                    0.005);
        ltcfit_table_free(table);
    }
}

TEST(no_model_glows) {
    static const char *const names[] = {"ggx",  "ggx-separable", "ggx-multiscatter", "ggx-transmit",
                                        "ward", "beckmann",      "cook-torrance",    "blinn-phong"};
    for (size_t i = 0; i < LTC_COUNT(names); i++)
        assert_no_glow(names[i], square(24));
}

TEST(no_kind_of_table_glows) {
    ltcfit_fit_options pair = square(24), by_m = square(32), plastic = square(64);
    pair.lobe_count = 2;
    by_m.form = (ltcfit_form){.stores_m = true, .unit = LTCFIT_UNIT_NONE};
    plastic.f0 = LTCFIT_DIELECTRIC_F0;
    assert_no_glow("ggx", square(8));
    assert_no_glow("ggx", pair);
    assert_no_glow("ggx", by_m);
    assert_no_glow("ggx", plastic);
    assert_no_glow("ggx", (ltcfit_fit_options){.closed_form = true});
    assert_no_glow("ggx-aniso",
                   (ltcfit_fit_options){.grid = {4,
                                                 {{.kind = LTCFIT_AXIS_ROUGHNESS, .size = 6},
                                                  {.kind = LTCFIT_AXIS_ALPHA_RATIO, .size = 6},
                                                  {.kind = LTCFIT_AXIS_THETA, .size = 6},
                                                  {.kind = LTCFIT_AXIS_AZIMUTH, .size = 6}}},
                                        .form = by_m.form});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ggx_is_close_to_the_truth_there),
        cmocka_unit_test(no_model_glows),
        cmocka_unit_test(no_kind_of_table_glows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
