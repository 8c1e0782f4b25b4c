/* The integral over each shape, against closed forms, ground truth and each other. */
#include "light/light.h"
#include "light/shapes.h"
#include "lights.h"

static ltcfit_light rect(ltcfit_vec3 center, ltcfit_vec3 u, ltcfit_vec3 v) {
    return (ltcfit_light){.shape = LTCFIT_SHAPE_RECT, .center = center, .u = u, .v = v};
}

static ltcfit_light polygon(const ltcfit_vec3 *vertices, size_t count) {
    return (ltcfit_light){
        .shape = LTCFIT_SHAPE_POLYGON, .vertices = vertices, .vertex_count = count};
}

TEST(rectangles_match_quadrature) {
    static const struct {
        ltcfit_vec3 center, u, v;
        double lambert;
    } cases[] = {{{0, 0, 1}, {1, 0, 0}, {0, 1, 0}, 0.554126},
                 {{-4, 0, 2.5}, {0, 1, 0}, {0, 0, 1}, 0.023983},
                 {{-10, 0, 2}, {0, 2, 0}, {0, 0, 1.8}, 0.007814},
                 {{-3, 0, 0.5}, {0, 1, 0}, {0, 0, 1.5}, 0.030761}};
    for (size_t i = 0; i < LTC_COUNT(cases); i++) {
        const ltcfit_light light = rect(cases[i].center, cases[i].u, cases[i].v);
        assert_near(ltc_form_factor(identity, &light, NULL), cases[i].lambert, 1e-6);
        assert_near(ltcfit_shade_lambert(&light).value[1], cases[i].lambert, 1e-6);
    }
}

/* A disk on the axis gives r^2 / (r^2 + h^2), and a sphere (r / d)^2 cos theta. */
TEST(disks_and_spheres_match_closed_forms) {
    for (int power = -6; power <= 6; power++) {
        const double r = pow(10, power), expected = r * r / (r * r + 1);
        const ltcfit_light disk = {LTCFIT_SHAPE_DISK, {0, 0, 1}, {r, 0, 0}, .v = {0, r, 0}};
        assert_near(ltc_form_factor(identity, &disk, NULL), expected, 1e-6 * expected);
    }
    const ltcfit_light sphere = {LTCFIT_SHAPE_SPHERE, {3, 0, 4}, .radius = 2};
    const ltcfit_vec3 vector = ltc_vector_form_factor(NULL, &sphere, NULL);
    assert_near(vector.x, 0.16 * 0.6, 1e-9);
    assert_near(vector.y, 0, 1e-9);
    assert_near(vector.z, 0.16 * 0.8, 2e-8);
}

/* Above the horizon and across it. */
TEST(every_shape_matches_lambert_ground_truth) {
    uint64_t seed = 1;
    for (int shape = 0; shape < LTCFIT_SHAPES; shape++) {
        double worst = 0, missed = 0, total = 0;
        for (int i = 0; i < 500; i++) {
            ltcfit_vec3 vertices[STAR_VERTICES];
            const ltcfit_light light = any_light(&seed, shape, vertices);
            const double truth = lambert_truth(&light);
            const double found = ltc_form_factor(identity, &light, NULL);
            /* A tube's rims are chains of straight edges. */
            assert_near(found, truth, shape == LTCFIT_SHAPE_TUBE ? 5e-3 : 2e-4);
            assert_near(ltcfit_shade_lambert(&light).value[0], found, 3e-7);
            worst = fmax(worst, fabs(found - truth));
            missed += fabs(found - truth);
            total += truth;
        }
        print_message("# %s: worst error %.2g, mean %.2g\n", ltc_shape_name((size_t)shape), worst,
                      missed / total);
        assert_between(missed / total, 0, 1e-3);
    }
}

enum { FINE = 512 };

/* Keeps the part of a convex polygon that has z > 0, and returns how many corners that has. */
static int clip(ltcfit_vec3 *corners, int count) {
    ltcfit_vec3 kept[FINE + 2];
    int left = 0;
    for (int k = 0; k < count; k++) {
        const ltcfit_vec3 a = corners[k], b = corners[(k + 1) % count];
        if (a.z > 0)
            kept[left++] = a;
        if ((a.z > 0) != (b.z > 0))
            kept[left++] = ltc_combine(a, b.z / (b.z - a.z), b, a.z / (a.z - b.z));
    }
    memcpy(corners, kept, (size_t)left * sizeof *kept);
    return left;
}

/* Lambert's formula for a polygon with an ellipse's area, in doubles. */
static ltcfit_vec3 fine_polygon(const float w[9], const ltcfit_light *disk,
                                const ltcfit_integrator *integrator) {
    const double step = 2 * LTC_PI / FINE, reach = sqrt(step / sin(step));
    ltcfit_vec3 corners[FINE + 2], sum = {0};
    for (int k = 0; k < FINE; k++)
        corners[k] = ltc_add(disk->center, ltc_combine(disk->u, reach * cos(k * step), disk->v,
                                                       reach * sin(k * step)));
    int count = integrator->ignore_surface ? FINE : clip(corners, FINE);
    for (int k = 0; k < count; k++)
        corners[k] = ltc_unit(ltc_transform(w, corners[k]));
    count = integrator->horizon == LTCFIT_HORIZON_CLIP ? clip(corners, count) : count;
    for (int k = 0; k < count; k++) {
        const ltcfit_vec3 a = corners[k], b = corners[(k + 1) % count], normal = ltc_cross(a, b);
        sum = ltc_combine(sum, 1, ltc_unit(normal), atan2(ltc_length(normal), ltc_dot(a, b)));
    }
    const bool behind = ltc_dot(ltc_cross(disk->u, disk->v), disk->center) > 0;
    return ltc_scale(sum, (behind ? !disk->one_sided : -1) / (2 * LTC_PI));
}

/* Under any lobe, with none, one or both planes cutting it. */
TEST(an_ellipse_matches_a_fine_polygon) {
    uint64_t seed = 2;
    for (int i = 0; i < 3000; i++) {
        ltcfit_vec3 unused[STAR_VERTICES];
        const ltcfit_light disk = any_light(&seed, LTCFIT_SHAPE_DISK, unused);
        float w[9];
        any_lobe(&seed, 1e-4, w);
        const ltcfit_integrator integrator = {(ltcfit_horizon)(i % 4 % 3), .stock = true,
                                              .ignore_surface = i % 5 == 0};
        const ltcfit_vec3 expected = fine_polygon(w, &disk, &integrator);
        const ltcfit_vec3 found = ltc_vector_form_factor(w, &disk, &integrator);
        assert_at_most(ltc_length(ltc_sub(found, expected)), 1e-6 + 1e-3 * ltc_length(expected));
    }
}

/* A star is the sum of the triangles about its centre, however the two planes cut it. */
TEST(a_concave_polygon_is_the_sum_of_its_triangles) {
    uint64_t seed = 3;
    for (int i = 0; i < 3000; i++) {
        ltcfit_vec3 star[STAR_VERTICES];
        ltcfit_light light = any_light(&seed, LTCFIT_SHAPE_POLYGON, star);
        light.one_sided = false;
        float w[9];
        any_lobe(&seed, 0.01, w);
        double sum = 0;
        for (int k = 0; k < STAR_VERTICES; k++) {
            const ltcfit_vec3 corners[] = {light.center, star[k], star[(k + 1) % STAR_VERTICES]};
            const ltcfit_light triangle = polygon(corners, 3);
            sum += ltc_form_factor(w, &triangle, NULL);
        }
        assert_near(ltc_form_factor(w, &light, NULL), sum, 2e-7);
    }
}

/* The lean shapes, first as in `check`, facing the point and at most 45 degrees in half-angle, and
 * then tilted anyhow and up to three times as wide as they are far. */
TEST(every_lean_shape_is_near_lambert_ground_truth) {
    static const double limits[2][LTCFIT_SHAPES] = {{2e-4, 5e-3, 2e-4, 5e-3, 2e-4},
                                                    {2e-4, 3e-2, 2e-4, 3e-2, 2e-4}};
    uint64_t seed = 7;
    for (int run = 0; run < 2 * LTCFIT_SHAPES; run++) {
        const int shape = run % LTCFIT_SHAPES, wild = run / LTCFIT_SHAPES;
        double missed = 0, total = 0;
        for (int i = 0; i < 300; i++) {
            ltcfit_vec3 vertices[STAR_VERTICES];
            ltcfit_light light = any_light(&seed, shape, vertices);
            if (!wild) {
                light.u = ltc_unit(ltc_cross(light.center, light.u));
                light.v = ltc_scale(ltc_cross(light.u, light.center), log_between(&seed, 0.035, 1));
                light.u = ltc_scale(light.u, log_between(&seed, 0.035, 1));
                light.radius = ltc_length(light.v) / 4;
            }
            const double truth = lambert_truth(&light);
            missed += fabs(ltc_shade_lambert(&light, LTCFIT_HORIZON_SMOOTH).value[0] - truth);
            total += truth;
        }
        print_message("# lean %s: mean error %.2g\n", ltc_shape_name((size_t)shape),
                      missed / total);
        assert_between(missed / total, 0, limits[wild][shape]);
    }
}

/* Ground truth meets its rays with the doors themselves. Points lie inside the hood too. */
TEST(barn_doors_match_lambert_ground_truth) {
    uint64_t seed = 8;
    int partly_hidden = 0;
    for (int i = 0; i < 300; i++) {
        ltcfit_vec3 unused[STAR_VERTICES];
        ltcfit_light light = any_light(&seed, LTCFIT_SHAPE_RECT, unused);
        const double open = ltcfit_shade_lambert(&light).value[0];
        light.barn_angle = i % 10 ? between(&seed, 0, 1) : i % 20 * LTC_PI / 20;
        light.barn_length = log_between(&seed, 0.05, 2);
        const double found = ltcfit_shade_lambert(&light).value[0];
        assert_near(found, lambert_truth(&light), 3e-4);
        partly_hidden += found > 1e-3 && found < 0.9 * open;
    }
    assert_true(partly_hidden > 10);
}

TEST(a_one_sided_light_shines_along_its_normal) {
    for (int shape = LTCFIT_SHAPE_RECT; shape <= LTCFIT_SHAPE_DISK; shape++) {
        ltcfit_light light = {
            (ltcfit_shape)shape, {0, 0, 1}, {0, 1, 0}, {1, 0, 0}, .one_sided = true};
        assert_between(ltc_form_factor(identity, &light, NULL), 0.49, 0.56);
        light.v.x = -1;
        assert_near(ltc_form_factor(identity, &light, NULL), 0, 0);
    }
}

TEST(scale_and_mirroring_change_nothing) {
    uint64_t seed = 4;
    for (int i = 0; i < 2000; i++) {
        ltcfit_vec3 vertices[STAR_VERTICES];
        ltcfit_light light = any_light(&seed, i % LTCFIT_SHAPES, vertices);
        float w[9];
        any_lobe(&seed, 1e-3, w);
        const double expected = ltc_form_factor(w, &light, NULL), factor = i % 2 ? 1e-3 : 1e4;
        for (int k = 0; k < STAR_VERTICES; k++)
            vertices[k] = ltc_scale(vertices[k], factor);
        light.center = ltc_scale(light.center, factor);
        light.u = ltc_scale(light.u, factor);
        light.v = ltc_scale(light.v, factor);
        light.radius *= factor;
        for (int entry = 0; entry < 9; entry++)
            w[entry] *= entry < 3 ? -1024.0f : 1024.0f;
        assert_near(ltc_form_factor(w, &light, NULL), expected, 2e-6);
    }
}

static ltcfit_vec3 any_lattice_point(uint64_t *seed) {
    const int code = (int)(27 * next_random(seed)), row = code / 3 % 3, layer = code / 9;
    return (ltcfit_vec3){code % 3 - 1, row - 1, layer - 1};
}

/* Small whole numbers give every coincidence: no area, the origin on a rim or a vertex, and edges
 * along the horizon. The vector is checked too, because the form factor is clamped. */
TEST(degenerate_lights_stay_in_range) {
    uint64_t seed = 5;
    for (int i = 0; i < 100000; i++) {
        ltcfit_vec3 p[3];
        for (int k = 0; k < 3; k++)
            p[k] = any_lattice_point(&seed);
        const ltcfit_light light = {(ltcfit_shape)(i % LTCFIT_SHAPES),
                                    p[0],
                                    p[1],
                                    p[2],
                                    floor(3 * next_random(&seed)) / 2,
                                    p,
                                    .vertex_count = 3};
        float w[9];
        any_lobe(&seed, 1e-5, w);
        assert_between(ltc_length(ltc_vector_form_factor(NULL, &light, NULL)), 0, 1 + 1e-6);
        assert_between(ltc_form_factor(w, &light, NULL), 0, 1);
        assert_between(
            ltc_shade_representative((ltcfit_point){i % 3 / 2.0, i % 2, 0, 0}, &light).value[0], 0,
            1e6);
    }
}

static void assert_refused(ltcfit_light light, const char *words) {
    ltcfit_error error;
    assert_int_equal(ltcfit_light_verify(&light, &error), LTCFIT_BAD_CALL);
    assert_non_null(strstr(error.message, words));
}

TEST(lights_without_meaning_are_refused) {
    const ltcfit_vec3 crossed[] = {{0, 0, 1}, {1, 0, 1}, {0, 1, 1}, {1, 1, 1}},
                      bent[] = {{0, 0, 1}, {1, 0, 1}, {1, 1, 2}, {0, 1, 1}};
    assert_refused(polygon(crossed, 4), "edges 2 and 4");
    assert_refused(polygon(bent, 4), "not flat");
    assert_refused(polygon(bent, 2), "3 to 4096 vertices");
    assert_refused(polygon(bent, LTCFIT_MAX_VERTICES + 1), "3 to 4096 vertices");
    assert_refused(rect((ltcfit_vec3){NAN, 0, 0}, bent[0], bent[1]), "not finite");
    assert_refused((ltcfit_light){LTCFIT_SHAPE_SPHERE, .radius = -1}, "radius");
    uint64_t seed = 6;
    for (int i = 0; i < 1000; i++) {
        ltcfit_vec3 vertices[STAR_VERTICES];
        const ltcfit_light light = any_light(&seed, i % LTCFIT_SHAPES, vertices);
        assert_ok(ltcfit_light_verify(&light, NULL));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rectangles_match_quadrature),
        cmocka_unit_test(disks_and_spheres_match_closed_forms),
        cmocka_unit_test(every_shape_matches_lambert_ground_truth),
        cmocka_unit_test(an_ellipse_matches_a_fine_polygon),
        cmocka_unit_test(a_concave_polygon_is_the_sum_of_its_triangles),
        cmocka_unit_test(every_lean_shape_is_near_lambert_ground_truth),
        cmocka_unit_test(barn_doors_match_lambert_ground_truth),
        cmocka_unit_test(a_one_sided_light_shines_along_its_normal),
        cmocka_unit_test(scale_and_mirroring_change_nothing),
        cmocka_unit_test(degenerate_lights_stay_in_range),
        cmocka_unit_test(lights_without_meaning_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
