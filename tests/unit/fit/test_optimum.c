/* The table's lobes against a search that knows nothing of sweeps or smoothing. */
#include "testing.h"

#include "base/runtime.h"
#include "fit/fitting.h"

enum { CELLS = 100, STARTS = 8, DENSE_BATCHES = 8, SIDE = 64 };

/* A random cell of the `lobe` metric's range, stratified by roughness. */
static size_t random_cell(int stratum, uint64_t *seed) {
    const int first = (int)ceil(0.05 * (SIDE - 1));
    const int column = first + (int)((stratum + next_random(seed)) / CELLS * (SIDE - first));
    const double cosine = 0.02 + 0.98 * next_random(seed);
    return (size_t)(column + SIDE * lround(sqrt(1 - cosine) * (SIDE - 1)));
}

/* The share of the table's mean distance that searching each cell from many starts takes off. */
static double gain_of_search(const ltcfit_brdf *brdf, const ltcfit_table *table) {
    ltc_samples samples;
    ltc_samples_init(&samples, brdf, table->f0, DENSE_BATCHES, ltc_isa_in_use(LTCFIT_ISA_BEST));
    ltc_search search = {ltc_objective_at(LTCFIT_OBJECTIVE_L1), &samples, .size = 0.2,
                         .tolerance = 0.002};
    double fitted = 0, best = 0;
    uint64_t seed = 5;
    for (int done = 0; done < CELLS; done++) {
        const size_t cell = random_cell(done, &seed);
        assert_ok(ltc_samples_draw(&samples, ltcfit_grid_point(&table->grid, cell), NULL));
        ltc_lobes mixture = ltc_lobes_load(table, 0, &table->lobes[cell]);
        double step[LTC_MAX_PARAMETERS], distance;
        fitted += ltc_samples_black(&samples) ? 0 : search.objective->distance(&samples, &mixture);
        double least = INFINITY;
        for (search.start = 0; search.start <= STARTS; search.start++) {
            ltc_lobes moved = mixture;
            assert_ok(ltc_search_from(&search, &moved, step, &distance, NULL));
            least = distance < least ? distance : least;
        }
        best += least;
    }
    return 1 - best / fitted;
}

TEST(many_starts_gain_under_three_percent_for_every_model) {
    for (size_t i = 0; ltcfit_model_at(i); i++) {
        const ltcfit_brdf brdf = ltcfit_brdf_of(ltcfit_model_at(i));
        if (brdf.model->flags & LTCFIT_MODEL_ANISOTROPIC)
            continue;
        ltcfit_table *table;
        /* Refining moves texels off their own optimum on purpose, for the points between them. */
        assert_ok(ltcfit_fit(&brdf, &(ltcfit_fit_options){.unrefined = true}, NULL, &table, NULL));
        const double gain = gain_of_search(&brdf, table);
        print_message("# %s: %.2f%%\n", brdf.model->name, 100 * gain);
        assert_between(gain, 0, 0.03);
        ltcfit_table_free(table);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(many_starts_gain_under_three_percent_for_every_model)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
