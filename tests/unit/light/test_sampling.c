/* The light sampler against its density, and against ground truth. */
#include "testing.h"

#include <gsl/gsl_cdf.h>

#include "brdf/brdf.h"
#include "light/shapes.h"
#include "light/vec3.h"

#define TURN 6.283185307179586

enum { BINS = 12, STEPS = 16, DRAWS = 30000 };

/* The first leans away from the view, and the second is wide and mirrored. */
static const ltcfit_lobe lobes[] = {{{2.5f, 0, 1.9f, 0, 4, 0, -0.6f, 0, 0.8f}, 0.6f, 0},
                                    {{1, 0.2f, 0.3f, 0, -1.2f, 0, -0.2f, 0, 1}, 0.3f, 0}};

/* The tiny one is overhead, where floats can tell its points apart. */
static const ltcfit_light *const lights[] = {
    &(ltcfit_light){LTCFIT_SHAPE_RECT, {-1, 0.3, 1}, {0.9, 0, 0.7}, .v = {0.2, 0.8, 0}},
    &(ltcfit_light){LTCFIT_SHAPE_RECT, {2, 1, 0.2}, {0, 0, 0.6}, .v = {-1.5, 0.4, 0}},
    &(ltcfit_light){LTCFIT_SHAPE_RECT, {0, 0, 1}, {1e-5, 0, 0}, .v = {0, 1e-5, 1e-5}},
    &(ltcfit_light){LTCFIT_SHAPE_DISK, {-1, 0.5, 1}, {0.7, 0, 0.6}, .v = {0, -1.1, 0.1}},
    &(ltcfit_light){LTCFIT_SHAPE_SPHERE, {-1, -0.4, 1.2}, .radius = 0.9}};

/* Some samples miss these: tubes seen from the side, with a cap and without, and a concave polygon.
 */
static const ltcfit_light *const missed[] = {
    &(ltcfit_light){LTCFIT_SHAPE_TUBE, {-1, 0.2, 1}, {0.1, 1, 0.1}, .radius = 0.15},
    &(ltcfit_light){LTCFIT_SHAPE_TUBE, {-1.5, 0.4, 1.4}, {-0.6, 0, 0.5}, .radius = 0.2},
    &(ltcfit_light){
        LTCFIT_SHAPE_TUBE, {-1.5, 0.5, 1.2}, {-0.6, 0, 0.5}, .radius = 0.2, .capless = true},
    &(ltcfit_light){LTCFIT_SHAPE_POLYGON, .vertex_count = 5,
                    .vertices = (const ltcfit_vec3[]){
                        {-2, -1, 1}, {0, -1, 1}, {0, 1, 1}, {-1, 0.3, 1}, {-2, 1, 1}}}};

/* A sphere's bins lie on the disk through its centre that hides just as much. */
static ltcfit_light flattened(ltcfit_light light) {
    if (light.shape == LTCFIT_SHAPE_SPHERE) {
        const double distance = ltc_length(light.center);
        const ltcfit_vec3 axis = ltc_unit(light.center);
        light.u = ltc_scale(ltc_perpendicular(axis), distance * tan(asin(light.radius / distance)));
        light.v = ltc_cross(axis, light.u);
    }
    return light;
}

/* The share of samples that the density puts in each bin. Round lights are binned by r^2 and angle.
 */
static void integrate_density(const ltcfit_light *light, int lobe_count, double *shares) {
    const ltcfit_light flat = flattened(*light);
    const bool round = light->shape != LTCFIT_SHAPE_RECT;
    const int side = BINS * STEPS;
    const double area = (round ? TURN / 2 : 4) / (side * side);
    for (int i = 0; i < side * side; i++) {
        const int column = i % side, row = i / side;
        const double s = (column + 0.5) / side, t = (row + 0.5) / side;
        const ltcfit_vec3 p =
            ltc_add(flat.center, round ? ltc_combine(flat.u, sqrt(s) * cos(TURN * t), flat.v,
                                                     sqrt(s) * sin(TURN * t))
                                       : ltc_combine(flat.u, 2 * s - 1, flat.v, 2 * t - 1));
        double density;
        assert_ok(ltcfit_light_density(lobes, lobe_count, light, p, &density, NULL));
        shares[row / STEPS * BINS + column / STEPS] +=
            density * area * fabs(ltc_dot(p, ltc_cross(flat.u, flat.v))) / pow(ltc_length(p), 3);
    }
}

static int bin_of(const ltcfit_light *light, ltcfit_vec3 position) {
    const ltcfit_light flat = flattened(*light);
    const ltcfit_vec3 hit = ltc_plane_coordinates(position, flat.center, flat.u, flat.v);
    const double a = hit.x / hit.z, b = hit.y / hit.z;
    const bool round = light->shape != LTCFIT_SHAPE_RECT;
    const double s = round ? a * a + b * b : (a + 1) / 2,
                 t = round ? fmod(atan2(b, a) / TURN + 1, 1) : (b + 1) / 2;
    assert_between(s, 0, 1 - 1e-12);
    assert_between(t, 0, 1 - 1e-12);
    return (int)(t * BINS) * BINS + (int)(s * BINS);
}

/* The chance of a chi-square this large, if `drawn_lobes` draw as `stated_lobes` say. */
static double chance(const ltcfit_light *light, int drawn_lobes, int stated_lobes) {
    double shares[BINS * BINS] = {0}, counts[BINS * BINS] = {0}, total = 0, chi_square = 0;
    integrate_density(light, stated_lobes, shares);
    uint64_t seed = 7;
    for (int i = 0; i < DRAWS; i++) {
        const double s = next_random(&seed), t = next_random(&seed);
        ltcfit_vec3 position;
        double density, again;
        assert_ok(ltcfit_light_sample(lobes, drawn_lobes, light, s, t, &position, &density, NULL));
        assert_ok(ltcfit_light_density(lobes, drawn_lobes, light, position, &again, NULL));
        assert_near(again / density, 1, 1e-4);
        if (light->shape == LTCFIT_SHAPE_SPHERE)
            assert_near(ltc_length(ltc_sub(position, light->center)), light->radius, 1e-6);
        counts[bin_of(light, position)]++;
    }
    for (int bin = 0; bin < BINS * BINS; bin++) {
        assert_between(DRAWS * shares[bin], 5, DRAWS);
        total += shares[bin];
        chi_square += pow(counts[bin] - DRAWS * shares[bin], 2) / (DRAWS * shares[bin]);
    }
    assert_near(total, 1, 0.002);
    return gsl_cdf_chisq_Q(chi_square, BINS * BINS - 1);
}

TEST(samples_pass_a_chi_square_test_against_their_density) {
    for (size_t i = 0; i < LTC_COUNT(lights); i++)
        for (int count = 1; count <= 2; count++)
            assert_between(chance(lights[i], count, count), 0.001, 1);
    assert_at_most(chance(lights[0], 1, 2), 1e-9);
}

/* Drawing evenly over the light's area would give this glossy lobe weights that vary many times as
 * much. */
TEST(weights_add_up_to_the_truth_and_vary_little) {
    enum { SIDE = 64 };
    const ltcfit_brdf ggx = builtin_brdf("ggx");
    const ltcfit_fit_options small = {.grid = {2,
                                               {{.kind = LTCFIT_AXIS_ROUGHNESS, .size = 11},
                                                {.kind = LTCFIT_AXIS_COS_THETA, .size = 11}}}};
    const ltcfit_point point = {.roughness = 0.2, .cos_theta = 0.7};
    const ltcfit_surface surface = ltc_surface_at(&ggx, point);
    ltcfit_table *table;
    ltcfit_lobe lobe[LTCFIT_MAX_LOBES];
    assert_ok(ltcfit_fit(&ggx, &small, NULL, &table, NULL));
    assert_ok(ltcfit_table_lookup(table, point, lobe));
    for (size_t k = 0; k < LTC_COUNT(lights) + LTC_COUNT(missed); k++) {
        const bool misses = k >= LTC_COUNT(lights);
        const ltcfit_light *light = misses ? missed[k - LTC_COUNT(lights)] : lights[k];
        ltcfit_response truth;
        assert_ok(ltcfit_ground_truth(&ggx, point, light,
                                      &(ltcfit_truth_options){.samples = 1 << 16}, &truth, NULL));
        double sum = 0, squares = 0;
        for (int i = 0; i < SIDE * SIDE; i++) {
            const int row = i / SIDE;
            ltcfit_vec3 p;
            double density;
            assert_ok(ltcfit_light_sample(lobe, 1, light, (i % SIDE + 0.5) / SIDE,
                                          (row + 0.5) / SIDE, &p, &density, NULL));
            if (density == 0)
                continue;
            p = ltc_unit(p);
            const double weight =
                ltc_brdf_evaluate(&ggx, &surface, (float)p.x, (float)p.y, (float)p.z).value /
                density / truth.value[0];
            sum += weight / (SIDE * SIDE);
            squares += weight * weight / (SIDE * SIDE);
        }
        assert_near(sum, 1, 0.01);
        /* The second light crosses the horizon. */
        assert_at_most(squares - sum * sum, k == 1 ? 2 : misses ? 1 : 0.3);
    }
    ltcfit_table_free(table);
}

TEST(what_cannot_be_seen_has_no_density) {
    const ltcfit_light *const unseen[] = {
        &(ltcfit_light){LTCFIT_SHAPE_RECT, {0, 0, 1}, {0, 0, 0.5}, .v = {1, 0, 0}},
        &(ltcfit_light){LTCFIT_SHAPE_DISK, {0, 0, 1}, .u = {1, 0, 0}},
        &(ltcfit_light){LTCFIT_SHAPE_SPHERE, {0, 0, 1}, .radius = 2},
        &(ltcfit_light){.shape = LTCFIT_SHAPE_SPHERE},
        &(ltcfit_light){LTCFIT_SHAPE_TUBE, {0, 0, 0.1}, {1, 0, 0}, .radius = 0.2},
        &(ltcfit_light){LTCFIT_SHAPE_TUBE, {0, 0, 2}, {0, 0, 1}, .radius = 0.2, .capless = true},
        &(ltcfit_light){LTCFIT_SHAPE_TUBE, .u = {1, 0, 0}},
        &(ltcfit_light){LTCFIT_SHAPE_POLYGON, .vertex_count = 3,
                        .vertices = (const ltcfit_vec3[]){{1, 0, 1}, {0, 0, 2}, {-1, 0, 1}}}};
    ltcfit_vec3 position;
    double density;
    for (size_t i = 0; i < LTC_COUNT(unseen); i++) {
        assert_ok(ltcfit_light_sample(lobes, 2, unseen[i], 0.3, 0.6, &position, &density, NULL));
        assert_near(density + 0 * ltc_length(position), 0, 0);
    }
    assert_ok(ltcfit_light_density(lobes, 1, lights[0], ltc_scale(lights[0]->center, -1), &density,
                                   NULL));
    assert_near(density, 0, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(samples_pass_a_chi_square_test_against_their_density),
        cmocka_unit_test(weights_add_up_to_the_truth_and_vary_little),
        cmocka_unit_test(what_cannot_be_seen_has_no_density)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
