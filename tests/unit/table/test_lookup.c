#include "testing.h"

#include "base/half.h"
#include "table/table.h"

TEST(every_axis_maps_there_and_back) {
    for (size_t kind = 0; ltc_axis_name(kind); kind++) {
        const ltc_axis_info *info = ltc_axis_info_of((ltcfit_axis_kind)kind);
        for (int i = 1; i <= 20; i++)
            assert_near(info->coordinate(info->quantity_at(i / 20.0)), i / 20.0, 1e-9);
    }
}

TEST(a_bilinear_function_is_read_exactly_and_clamped) {
    const ltcfit_grid grid = {
        2,
        {{.kind = LTCFIT_AXIS_COS_THETA, .size = 3}, {.kind = LTCFIT_AXIS_ROUGHNESS, .size = 5}}};
    ltcfit_table *table;
    assert_ok(ltcfit_table_create(&grid, (ltcfit_form){.stores_m = true}, 1, &table, NULL));
    for (size_t cell = 0; cell < ltcfit_grid_cells(&grid); cell++) {
        const ltcfit_point point = ltcfit_grid_point(&grid, cell);
        table->lobes[cell] = (ltcfit_lobe){{(float)(1 + point.roughness), 0, 0, 0, 1, 0, 0, 0, 1},
                                           (float)(point.roughness * point.cos_theta),
                                           0};
    }
    ltcfit_lobe lobe;
    ltcfit_table_lookup(table, (ltcfit_point){.roughness = 0.3, .cos_theta = 0.9}, &lobe);
    assert_near(lobe.magnitude, 0.27, 1e-6);
    assert_near(lobe.matrix[0], 1 / 1.3, 1e-6); /* M is filtered, then inverted */
    ltcfit_table_lookup(table, (ltcfit_point){.roughness = 7, .cos_theta = 2}, &lobe);
    assert_near(lobe.magnitude, 1, 0);
    ltcfit_table_lookup(table, (ltcfit_point){.roughness = NAN, .cos_theta = -1}, &lobe);
    assert_near(lobe.matrix[0], 1, 0);
    ltcfit_table_free(table);
}

TEST(holding_a_matrix_in_halves_keeps_its_aim) {
    const ltcfit_form form = {.unit = LTCFIT_UNIT_ZZ};
    float stored[9] = {3e5f, 0, 4e5f, 0, 9e5f, 0, -2, 0, 1};
    assert_true(ltc_form_hold_in_halves(form, false, stored));
    assert_near(stored[0] / stored[2], 0.75, 1e-6);
    assert_near(stored[2], LTC_HALF_MAX, 0);
    assert_near(stored[8], 1, 0);
    assert_false(ltc_form_hold_in_halves(form, false, stored));
}

/* The magnitude of layer k is k, and the span spaces 1, 1.2, 1.5, 2 and 3 evenly in 1 / x. */
TEST(a_parameter_is_read_by_its_span_and_a_slice_agrees) {
    const ltcfit_grid grid = {3,
                              {{.kind = LTCFIT_AXIS_COS_THETA, .size = 2},
                               {.kind = LTCFIT_AXIS_ROUGHNESS, .size = 3},
                               {LTCFIT_AXIS_PARAMETER, 5, .span = {"ior", 1, 1.5, 3}}}};
    ltcfit_table *table, *slice;
    assert_ok(ltcfit_table_create(&grid, (ltcfit_form){0}, 1, &table, NULL));
    for (size_t cell = 0; cell < ltcfit_grid_cells(&grid); cell++) {
        const size_t layer = cell / 6;
        table->lobes[cell] =
            (ltcfit_lobe){{(float)(1 + cell), 0, 0, 0, 1, 0, 0, 0, 1}, (float)layer, 0};
    }
    const ltcfit_point point = {.roughness = 0.3, .cos_theta = 0.9};
    const double values[] = {-5, 1, 1.1, 1.2, 1.7, 3, INFINITY};
    for (size_t i = 0; i < LTC_COUNT(values); i++) {
        const double held = fmin(fmax(values[i], 1), 3);
        ltcfit_lobe whole, sliced;
        assert_ok(ltcfit_table_lookup_at(table, point, values[i], &whole));
        assert_near(whole.magnitude, 6 * (1 - 1 / held), 1e-5);
        assert_ok(ltcfit_table_slice(table, held, &slice, NULL));
        assert_ok(ltcfit_table_lookup(slice, point, &sliced));
        assert_near(sliced.matrix[0], whole.matrix[0], 1e-5);
        ltcfit_table_free(slice);
    }
    assert_int_equal(ltcfit_table_slice(table, 3.1, &slice, NULL), LTCFIT_BAD_CALL);
    ltcfit_table_free(table);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_parameter_is_read_by_its_span_and_a_slice_agrees),
        cmocka_unit_test(every_axis_maps_there_and_back),
        cmocka_unit_test(a_bilinear_function_is_read_exactly_and_clamped),
        cmocka_unit_test(holding_a_matrix_in_halves_keeps_its_aim),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
