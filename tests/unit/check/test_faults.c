/* Finding broken texels and blends. */
#include "tables.h"

#include "base/mat3.h"
#include "check/check.h"

static ltcfit_faults faults_of(const ltcfit_table *table) {
    const ltc_runner runner = ltc_runner_of(&(ltcfit_runtime){.threads = 1});
    ltcfit_faults faults;
    assert_ok(ltc_find_faults(table, true, &runner, &faults, NULL));
    return faults;
}

TEST(broken_texels_are_counted_and_the_table_is_still_scored) {
    ltcfit_table *table = uniform_table(40, &cosine_lobe, 1);
    table->lobes[1100].matrix[0] = NAN;
    table->lobes[1200].magnitude = INFINITY;
    table->lobes[1300].matrix[8] = 0;
    table->lobes[1400].matrix[0] = -1;
    table->lobes[1500].matrix[8] = 0x1p-15f;
    const ltcfit_brdf ggx = builtin_brdf("ggx");
    ltcfit_scores scores;
    assert_ok(
        ltcfit_check(table, &ggx, &(ltcfit_check_options){.samples = 64}, NULL, &scores, NULL));
    assert_false(scores.sound);
    assert_int_equal(scores.faults.not_finite, 2);
    assert_int_equal(scores.faults.singular, 2);
    assert_int_equal(scores.faults.flushed, 1);
    assert_int_equal(scores.faults.first_cell, 1100);
    for (int metric = 0; metric < LTCFIT_METRICS; metric++)
        assert_between(scores.metrics[metric], 0, 3);
    ltcfit_verdict verdict;
    assert_ok(ltcfit_judge(table, &ggx, &scores, NULL, &verdict, NULL));
    assert_int_equal(verdict.grade, LTCFIT_GRADE_BROKEN);
    ltcfit_table_free(table);
}

TEST(two_equal_rows_are_singular_however_the_determinant_rounds) {
    ltcfit_table *table = uniform_table(16, &cosine_lobe, 1);
    uint64_t seed = 3;
    for (int cell = 0; cell < 256; cell++) {
        float *matrix = table->lobes[cell].matrix;
        for (int entry = 0; entry < 9; entry++)
            matrix[entry] = entry / 3 == 1 ? matrix[entry - 3] : (float)next_random(&seed);
    }
    assert_int_equal(faults_of(table).singular, 256);
    ltcfit_table_free(table);
}

/* From the identity to diag(-1, 1, -1.1), the determinant is negative only for t in (0.476, 0.5).
 */
TEST(a_narrow_singular_blend_is_found) {
    ltcfit_table *table = uniform_table(2, &cosine_lobe, 1);
    table->lobes[1].matrix[0] = -1;
    table->lobes[1].matrix[8] = -1.1f;
    const ltcfit_faults faults = faults_of(table);
    assert_int_equal(faults.singular, 0);
    assert_int_equal(faults.singular_blends, 1);
    ltcfit_table_free(table);
}

static double least_determinant(const ltcfit_table *table) {
    enum { STEPS = 64 };
    double least = INFINITY;
    for (int i = 0; i <= STEPS; i++) {
        for (int j = 0; j <= STEPS; j++) {
            const double view = (double)j / STEPS;
            ltcfit_lobe lobe;
            ltcfit_table_lookup(table, (ltcfit_point){(double)i / STEPS, 1 - view * view, 0, 0},
                                &lobe);
            least = fmin(least, ltc_mat3_determinant(ltc_mat3_load(lobe.matrix)));
        }
    }
    return least;
}

TEST(singular_blends_agree_with_a_fine_scan) {
    ltcfit_table *table = uniform_table(2, &cosine_lobe, 1);
    uint64_t seed = 7;
    int seen[2] = {0};
    for (int trial = 0; trial < 600; trial++) {
        for (int cell = 0; cell < 4; cell++)
            for (int entry = 0; entry < 9; entry++)
                table->lobes[cell].matrix[entry] =
                    cosine_lobe.matrix[entry] + (float)(3 * next_random(&seed) - 1.5);
        const ltcfit_faults faults = faults_of(table);
        const double least = faults.singular ? 0 : least_determinant(table);
        if (fabs(least) < 0.002)
            continue;
        assert_int_equal(faults.singular_blends, least < 0);
        seen[least < 0]++;
    }
    assert_true(seen[0] >= 10 && seen[1] >= 10);
    ltcfit_table_free(table);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(broken_texels_are_counted_and_the_table_is_still_scored),
        cmocka_unit_test(two_equal_rows_are_singular_however_the_determinant_rounds),
        cmocka_unit_test(a_narrow_singular_blend_is_found),
        cmocka_unit_test(singular_blends_agree_with_a_fine_scan),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
