/* The verdict on good tables that are damaged at random. For a long run, give the program a seed
 * and the number of damages for each of its three tables. */
#include "testing.h"

#include "check/check.h"
#include "light/vec3.h"

enum { SIDE = 64, MAGNITUDE = 4, FRESNEL, CHANNELS };

typedef struct damage {
    int channel, left, top, width, height;
    double factor, offset;
} damage;

static float *channel_of(ltcfit_lobe *lobe, int channel) {
    static const int entries[] = {0, 2, 6, 8};
    return channel == MAGNITUDE ? &lobe->magnitude
           : channel == FRESNEL ? &lobe->fresnel
                                : &lobe->matrix[entries[channel]];
}

static int below(int count, uint64_t *seed) { return (int)(count * next_random(seed)); }

/* One texel, a row, a column, a block or the whole table; a third of them touch an edge. */
static damage random_damage(uint64_t *seed) {
    static const int lengths[] = {1, 1, 3, 12, SIDE};
    damage harm = {.channel = below(CHANNELS, seed), .factor = 1};
    harm.width = lengths[below(5, seed)];
    harm.height = lengths[below(5, seed)];
    harm.left = below(3, seed) ? below(SIDE + 1 - harm.width, seed) : 0;
    harm.top = below(3, seed) ? below(SIDE + 1 - harm.height, seed) : 0;
    const double amount = pow(30, next_random(seed) - 1) * (below(2, seed) ? 1 : -1);
    switch (below(5, seed)) {
    case 0:
        harm.factor = -below(2, seed);
        break;
    case 1:
        harm.offset = amount / 2;
        break;
    default:
        harm.factor = exp(1.5 * amount);
    }
    return harm;
}

/* The largest change in the light from a sphere in the mirror direction, 7 to 45 degrees in radius,
 * on either material. Views within about a degree of the horizon are left out, as in the metrics.
 */
static double change_at(const ltcfit_table *good, const ltcfit_table *bad, ltcfit_point point) {
    const ltcfit_integrator stock = ltcfit_integrator_for(NULL, NULL, true);
    const double sines[] = {0.12, 0.26, 0.71}, reflectances[] = {1, 0.04};
    double change = 0;
    point.cos_theta = fmax(point.cos_theta, 0.02);
    for (size_t size = 0; size < LTC_COUNT(sines); size++) {
        const ltcfit_light light = {
            .shape = LTCFIT_SHAPE_SPHERE,
            .radius = sines[size],
            .center = {-sqrt(1 - point.cos_theta * point.cos_theta), 0, point.cos_theta}};
        const ltcfit_response was = ltcfit_shade(good, point, &light, &stock),
                              is = ltcfit_shade(bad, point, &light, &stock);
        for (size_t m = 0; m < LTC_COUNT(reflectances); m++) {
            const double f0 = reflectances[m],
                         ratio = (f0 * is.value[0] + (1 - f0) * is.fresnel[0]) /
                                 (f0 * was.value[0] + (1 - f0) * was.fresnel[0]);
            change = isnan(ratio) ? INFINITY : fmax(change, fabs(ratio - 1));
        }
    }
    return change;
}

/* Makes `bad` the good table with this damage, and returns the most that a highlight changes. */
static double inflict(const ltcfit_table *good, damage harm, ltcfit_table *bad) {
    memcpy(bad->lobes, good->lobes, SIDE * SIDE * sizeof *bad->lobes);
    double change = 0;
    for (int pass = 0; pass < 2; pass++) {
        for (int i = 0; i < harm.width * harm.height; i++) {
            const size_t cell =
                (size_t)(harm.top + i / harm.width) * SIDE + (size_t)(harm.left + i % harm.width);
            float *value = channel_of(&bad->lobes[cell], harm.channel);
            if (pass == 0)
                *value = (float)(*value * harm.factor + harm.offset);
            else
                change = fmax(change, change_at(good, bad, ltcfit_grid_point(&good->grid, cell)));
        }
    }
    return change;
}

#ifdef __SANITIZE_ADDRESS__
static long damages = 3;
#else
static long damages = 40;
#endif
static uint64_t first_seed;

static void damage_many_times(const char *name, double f0, uint64_t stream) {
    const ltcfit_brdf brdf = builtin_brdf(name);
    ltcfit_table *good, *bad;
    assert_ok(ltcfit_fit(&brdf, &(ltcfit_fit_options){.f0 = f0}, NULL, &good, NULL));
    assert_ok(ltcfit_table_convert(good, &good->grid, good->form, &bad, NULL));
    const ltc_candidate candidate = {bad, ltcfit_integrator_for(NULL, NULL, true)};
    ltcfit_verdict verdict;
    assert_ok(ltc_find_failures(&candidate, &brdf, NULL, &verdict, NULL));
    assert_int_equal(verdict.failure_count, 0);
    uint64_t seed = ltc_seed_for(first_seed, stream);
    int passed = 0;
    for (int visible = 0; visible < damages;) {
        const damage harm = random_damage(&seed);
        const double change = inflict(good, harm, bad);
        if (change < 0.25)
            continue;
        visible++;
        assert_ok(ltc_find_failures(&candidate, &brdf, NULL, &verdict, NULL));
        passed += verdict.failure_count == 0;
        if (verdict.failure_count == 0)
            print_message("passed, though changed by %.2f: channel %d times %g plus %g, in %d x %d "
                          "texels from (%d, %d)\n",
                          change, harm.channel, harm.factor, harm.offset, harm.width, harm.height,
                          harm.left, harm.top);
    }
    assert_int_equal(passed, 0);
    ltcfit_table_free(good);
    ltcfit_table_free(bad);
}

TEST(visible_damage_fails_the_default_table) { damage_many_times("ggx", 0, 0); }
TEST(visible_damage_fails_a_table_that_is_shaped_for_metals) { damage_many_times("ggx", 1, 1); }
TEST(visible_damage_fails_a_table_of_a_brdf_that_one_lobe_fits_poorly) {
    damage_many_times("beckmann", 0, 2);
}

/* Both lie between the last two rows, where a texel alone has the widest limits. */
TEST(damage_beside_the_horizon_fails) {
    const struct {
        damage harm;
        const char *reason;
    } cases[] = {{{2, 27, SIDE - 1, 12, 1, .factor = 2.3}, "jumps"},
                 {{3, 0, 0, 1, SIDE, .factor = 0.53}, "filtering"}};
    const ltcfit_brdf brdf = builtin_brdf("ggx");
    ltcfit_table *good, *bad;
    assert_ok(ltcfit_fit(&brdf, &(ltcfit_fit_options){.f0 = 1}, NULL, &good, NULL));
    assert_ok(ltcfit_table_convert(good, &good->grid, good->form, &bad, NULL));
    for (size_t i = 0; i < LTC_COUNT(cases); i++) {
        ltcfit_verdict verdict;
        inflict(good, cases[i].harm, bad);
        const ltc_candidate candidate = {bad, ltcfit_integrator_for(NULL, NULL, true)};
        assert_ok(ltc_find_failures(&candidate, &brdf, NULL, &verdict, NULL));
        assert_non_null(strstr(verdict.failures[0], cases[i].reason));
    }
    ltcfit_table_free(good);
    ltcfit_table_free(bad);
}

int main(int count, char **words) {
    if (count == 3) {
        first_seed = strtoull(words[1], NULL, 10);
        damages = strtol(words[2], NULL, 10);
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(visible_damage_fails_the_default_table),
        cmocka_unit_test(visible_damage_fails_a_table_that_is_shaped_for_metals),
        cmocka_unit_test(visible_damage_fails_a_table_of_a_brdf_that_one_lobe_fits_poorly),
        cmocka_unit_test(damage_beside_the_horizon_fails),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
