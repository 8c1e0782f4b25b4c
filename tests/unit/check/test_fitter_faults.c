/* The verdict owes nothing to the fitter. This program's ltcfit_fit stands in for the library's, so
 * any fit that the verdict makes has the same fault as the table that it judges. */
#include "testing.h"

#define ltcfit_fit sound_fit
ltcfit_status sound_fit(const ltcfit_brdf *brdf, const ltcfit_fit_options *given,
                        const ltcfit_runtime *runtime, ltcfit_table **table, ltcfit_error *error);
#include "fit/fit.c" /* NOLINT(bugprone-suspicious-include) */
#undef ltcfit_fit

typedef enum fault { NONE, BLACK_ROW, IDENTITY_ROWS, DIM, BRIGHT, WIDE, TURNED } fault;

static fault planted;
static int fits;

ltcfit_status ltcfit_fit(const ltcfit_brdf *brdf, const ltcfit_fit_options *options,
                         const ltcfit_runtime *runtime, ltcfit_table **table, ltcfit_error *error) {
    fits++;
    LTC_TRY(sound_fit(brdf, options, runtime, table, error));
    const ltcfit_grid *grid = &(*table)->grid;
    for (size_t i = 0; i < ltcfit_grid_cells(grid) * (size_t)(*table)->lobe_count; i++) {
        ltcfit_lobe *lobe = &(*table)->lobes[i];
        const int row =
            ltc_cell_index(grid, i / (size_t)(*table)->lobe_count, 1) - grid->axes[1].size / 2;
        const float gain = planted == BLACK_ROW && row == 0 ? 0
                           : planted == DIM                 ? 0.9f
                           : planted == BRIGHT              ? 1.1f
                                                            : 1;
        lobe->magnitude *= gain;
        lobe->fresnel *= gain;
        const double turn = 0.035; /* two degrees */
        ltc_mat3 w = ltc_mat3_load(lobe->matrix);
        if (planted == IDENTITY_ROWS && abs(row) <= 1)
            w = ltc_mat3_diagonal(1, 1, 1);
        if (planted == WIDE)
            w = ltc_mat3_product(ltc_mat3_diagonal(1, 1, 1.25), w);
        if (planted == TURNED)
            w = ltc_mat3_product(
                w, (ltc_mat3){{cos(turn), 0, sin(turn), 0, 1, 0, -sin(turn), 0, cos(turn)}});
        ltc_mat3_store(w, lobe->matrix);
    }
    return LTCFIT_OK;
}

static ltcfit_verdict judged(fault one) {
    const ltcfit_brdf ggx = builtin_brdf("ggx");
    ltcfit_table *table;
    ltcfit_scores scores;
    ltcfit_verdict verdict;
    planted = one;
    fits = 0;
    assert_ok(ltcfit_fit(&ggx, NULL, NULL, &table, NULL));
    assert_ok(
        ltcfit_check(table, &ggx, &(ltcfit_check_options){.points = 16}, NULL, &scores, NULL));
    assert_ok(ltcfit_judge(table, &ggx, &scores, NULL, &verdict, NULL));
    ltcfit_table_free(table);
    return verdict;
}

TEST(a_sound_fitter_passes_and_gives_the_advice) {
    assert_int_equal(judged(NONE).grade, LTCFIT_GRADE_GOOD);
    assert_int_equal(fits, 2);
}

TEST(each_fault_of_the_fitter_fails) {
    for (fault one = BLACK_ROW; one <= TURNED; one++) {
        const ltcfit_verdict verdict = judged(one);
        const bool of_totals = one == BLACK_ROW || one == DIM || one == BRIGHT;
        assert_int_equal(verdict.grade, LTCFIT_GRADE_BROKEN);
        assert_non_null(strstr(verdict.failures[0], of_totals ? "the magnitudes" : "the matrices"));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sound_fitter_passes_and_gives_the_advice),
        cmocka_unit_test(each_fault_of_the_fitter_fails),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
