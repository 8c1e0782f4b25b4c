#include "testing.h"

#include "base/half.h"
#include "pack/pack.h"
#include "table/table.h"

static ltcfit_layout layout_of(const char *name) {
    const ltcfit_target *target;
    assert_ok(ltcfit_target_find(name, &target, NULL));
    return target->layout;
}

static ltcfit_layout plane(int width, int height, int lobes) {
    ltcfit_layout layout = layout_of("reference");
    layout.grid.axes[0].size = width;
    layout.grid.axes[1].size = height;
    layout.lobe_count = lobes;
    return layout;
}

/* At random points, crowded towards sharp, thin and grazing lobes. */
static void assert_blends_regular(const ltcfit_table *table) {
    uint64_t seed = 1;
    for (int i = 0; i < 20000; i++) {
        const double roughness = pow(next_random(&seed), 3), cosine = pow(next_random(&seed), 2);
        const double roughness_y = roughness * next_random(&seed);
        ltcfit_lobe lobes[LTCFIT_MAX_LOBES];
        ltcfit_table_lookup(
            table, (ltcfit_point){roughness, cosine, roughness_y, 7 * next_random(&seed)}, lobes);
        for (int k = 0; k < table->lobe_count; k++)
            assert_between(ltc_mat3_determinant(ltc_mat3_load(lobes[k].matrix)), 1e-30, 1e30);
    }
}

static void assert_safe(const char *name, ltcfit_layout layout) {
    const ltcfit_brdf brdf = builtin_brdf(name);
    const ltcfit_fit_options options = {
        .grid = layout.grid, .form = layout.form, .lobe_count = layout.lobe_count};
    ltcfit_table *fitted, *rounded;
    assert_ok(ltcfit_fit(&brdf, &options, NULL, &fitted, NULL));
    assert_ok(ltc_table_round(fitted, &layout, &rounded, NULL));
    assert_blends_regular(fitted);
    assert_blends_regular(rounded);
    const size_t lobes = ltcfit_grid_cells(&layout.grid) * (size_t)layout.lobe_count;
    for (size_t i = 0; layout.encoding == LTCFIT_ENCODING_HALF && i < 9 * lobes; i++) {
        const float entry = rounded->lobes[i / 9].matrix[i % 9];
        assert_true(entry == 0 ||
                    (fabsf(entry) >= LTC_HALF_MIN_NORMAL && entry == ltc_round_to_half(entry)));
    }
    ltcfit_table_free(fitted);
    ltcfit_table_free(rounded);
}

TEST(no_blend_is_singular_and_no_half_subnormal) {
    static const int sizes[][2] = {{2, 2}, {3, 5}, {64, 64}, {300, 7}, {5, 200}};
    for (size_t i = 0; i < LTC_COUNT(sizes); i++)
        assert_safe("ggx", plane(sizes[i][0], sizes[i][1], 1));
    assert_safe("ggx", plane(32, 32, 2));
    assert_safe("ggx-transmit", plane(24, 24, 2));
    assert_safe("ggx-aniso", layout_of("aniso"));
    assert_safe("ggx", layout_of("unity-hdrp"));
    assert_safe("ggx", layout_of("o3de"));
    ltcfit_layout codes = plane(64, 64, 1);
    codes.encoding = LTCFIT_ENCODING_UNORM16;
    assert_safe("ggx", codes);
}

TEST(a_difference_in_scale_alone_is_safe) {
    const ltc_mat3 w = {{0.6, 0, 0.8, 0, 1, 0, -0.008, 0, 0.006}};
    const ltc_mat3 corners[] = {w, ltc_mat3_scale(w, 1e-3), ltc_mat3_scale(w, 50), w};
    assert_false(ltc_find_singular_blend(corners, 2, NULL));
}

/* [1 b; c 1] is regular where b c < 1. From (b, c) = (3, 0) to (0, 3) that fails in the middle. */
static ltcfit_table *crossed_table(void) {
    const ltcfit_layout layout = plane(2, 2, 1);
    ltcfit_table *table;
    assert_ok(ltcfit_table_create(&layout.grid, layout.form, 1, &table, NULL));
    for (int cell = 0; cell < 4; cell++)
        table->lobes[cell] =
            (ltcfit_lobe){{1, 0, cell % 2 ? 0 : 3, 0, 1, 0, cell % 2 ? 3 : 0, 0, 1}, 1, 0};
    return table;
}

TEST(a_singular_blend_is_found_and_mended) {
    ltcfit_table *table = crossed_table();
    ltc_mat3 corners[4];
    double position[2];
    for (int k = 0; k < 4; k++)
        corners[k] = ltc_mat3_load(table->lobes[k].matrix);
    assert_true(ltc_find_singular_blend(corners, 2, position));
    assert_true(9 * position[0] * (1 - position[0]) >= 1);
    const ltc_runner runner = ltc_runner_of(NULL);
    assert_ok(ltc_table_make_filterable(table, true, &runner, NULL));
    assert_blends_regular(table);
    ltcfit_table_free(table);
}

/* Round, upright lobes that face away from each other blend to nothing, whatever is done. */
TEST(what_cannot_be_mended_is_an_error) {
    ltcfit_table *table = crossed_table();
    for (int cell = 0; cell < 4; cell++) {
        const float side = cell % 2 ? -1.0f : 1.0f;
        table->lobes[cell] = (ltcfit_lobe){{side, 0, 0, 0, 1, 0, 0, 0, side}, 1, 0};
    }
    const ltc_runner runner = ltc_runner_of(NULL);
    ltcfit_error error;
    assert_int_equal(ltc_table_make_filterable(table, true, &runner, &error), LTCFIT_BAD_CALL);
    assert_non_null(strstr(error.message, "singular"));
    ltcfit_table_free(table);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(no_blend_is_singular_and_no_half_subnormal),
                                       cmocka_unit_test(a_difference_in_scale_alone_is_safe),
                                       cmocka_unit_test(a_singular_blend_is_found_and_mended),
                                       cmocka_unit_test(what_cannot_be_mended_is_an_error)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
