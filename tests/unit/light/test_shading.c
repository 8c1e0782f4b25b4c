/* Horizon methods, tables, textures and the representative point. */
#include "light/light.h"
#include "lights.h"

static ltcfit_light cap(double z, double length) {
    return (ltcfit_light){LTCFIT_SHAPE_SPHERE, {sqrt(1 - z * z), 0, z}, .radius = sqrt(length)};
}

/* A table whose every lobe is W. */
static ltcfit_table *constant_table(const float w[9], int lobe_count) {
    const ltcfit_grid grid = {
        2,
        {{.kind = LTCFIT_AXIS_ROUGHNESS, .size = 2}, {.kind = LTCFIT_AXIS_COS_THETA, .size = 2}}};
    ltcfit_table *table;
    assert_ok(ltcfit_table_create(&grid, (ltcfit_form){0}, lobe_count, &table, NULL));
    for (int i = 0; i < 4 * lobe_count; i++) {
        table->lobes[i] = (ltcfit_lobe){.magnitude = 0.25f, .fresnel = 0.125f};
        memcpy(table->lobes[i].matrix, w, sizeof identity);
    }
    return table;
}

/* The clipped ellipse and the closed form are separate derivations. */
TEST(the_sphere_method_is_exact_for_spheres) {
    uint64_t seed = 1;
    for (int i = 0; i < 2000; i++) {
        const double z = between(&seed, -1, 1), length = next_random(&seed);
        const ltcfit_light light = cap(z, length);
        const double exact = ltc_form_factor(identity, &light, NULL);
        ltcfit_integrator integrator = {LTCFIT_HORIZON_SPHERE, .ignore_surface = true};
        assert_near(length * ltc_sphere_channel(z, length), exact, 5e-7);
        assert_near(ltc_form_factor(identity, &light, &integrator), exact, 2e-6);
        integrator.horizon = LTCFIT_HORIZON_RATIO;
        assert_near(ltc_form_factor(identity, &light, &integrator),
                    fmax(0, length * (length + z) / (length + 1)), 2e-6);
    }
    assert_near(ltc_sphere_channel(0.3, 0), 0.3, 0);
    assert_near(ltc_sphere_channel(-0.3, 0), 0, 0);
    assert_near(ltc_sphere_channel(0.2, 1), 0.6, 1e-12);
}

TEST(a_tables_own_sphere_channel_is_read) {
    ltcfit_table *table = constant_table(identity, 1);
    table->sphere = calloc(4, sizeof(float));
    assert_non_null(table->sphere);
    table->sphere[1] = 1; /* at z = 1 and length 0 */
    const ltcfit_light light = cap(0.6, 0.25);
    const ltcfit_integrator integrator = {LTCFIT_HORIZON_SPHERE, .table = table, .stock = true};
    assert_near(ltc_form_factor(identity, &light, &integrator), 0.25 * 0.8 * 0.75, 1e-7);
    ltcfit_table_free(table);
}

TEST(lobes_are_summed_on_the_lit_side_of_the_surface) {
    static const float sideways[9] = {0, 0, -1, 0, 1, 0, 1, 0, 0};
    ltcfit_table *table = constant_table(sideways, 2);
    const ltcfit_point point = {.roughness = 0.5, .cos_theta = 0.5};
    const ltcfit_light above = cap(0.6, 0.25), below = cap(-0.6, 0.25);
    const ltcfit_response lit =
        ltcfit_shade(table, point, &above, &(ltcfit_integrator){.stock = true});
    assert_near(lit.value[2], 0.5 * 0.25 * 0.8, 1e-7);
    assert_near(lit.fresnel[2], 0.25 * 0.25 * 0.8, 1e-7);
    assert_near(ltcfit_shade(table, point, &below, NULL).value[0], 0, 0);
    const ltcfit_integrator leaky = {.ignore_surface = true, .stock = true};
    assert_near(ltcfit_shade(table, point, &below, &leaky).value[0], lit.value[0], 1e-7);
    table->brdf.transmits = true;
    assert_near(ltcfit_shade(table, point, &below, NULL).value[0], lit.value[0], 1e-7);
    assert_near(ltcfit_shade(table, point, &above, NULL).value[0], 0, 0);
    ltcfit_table_free(table);
}

enum { WIDTH = 60, HEIGHT = 22 };

/* Red is s, green is t and blue is constant. */
static ltcfit_pyramid *ramps(void) {
    static float rgb[HEIGHT][WIDTH][3];
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            memcpy(rgb[y][x], (float[]){((float)x + 0.5f) / WIDTH, ((float)y + 0.5f) / HEIGHT, 2},
                   sizeof rgb[y][x]);
    ltcfit_pyramid *pyramid;
    assert_ok(ltcfit_pyramid_create(&rgb[0][0][0], WIDTH, HEIGHT, &pyramid, NULL));
    return pyramid;
}

TEST(a_pyramid_has_mip_sizes_and_keeps_the_mean) {
    ltcfit_pyramid *pyramid = ramps();
    static const int sizes[][2] = {{60, 22}, {30, 11}, {15, 5}, {7, 2}, {3, 1}, {1, 1}};
    int width, height;
    for (int level = 0; level < 6; level++) {
        double rgb[3];
        assert_non_null(ltcfit_pyramid_level(pyramid, level, &width, &height));
        assert_true(width == sizes[level][0] && height == sizes[level][1]);
        ltc_pyramid_read(pyramid, 0.5, 0.5, level, rgb);
        assert_near(rgb[0], 0.5, 1e-6);
        assert_near(rgb[1], 0.5, 1e-6);
        assert_near(rgb[2], 2, 1e-5);
    }
    assert_null(ltcfit_pyramid_level(pyramid, 6, &width, &height));
    ltcfit_pyramid_free(pyramid);
    assert_int_equal(ltcfit_pyramid_create((float[]){1, NAN, 1}, 1, 1, &pyramid, NULL),
                     LTCFIT_BAD_CALL);
    assert_int_equal(ltcfit_pyramid_create(NULL, LTCFIT_MAX_PICTURE_SIDE + 1, 1, &pyramid, NULL),
                     LTCFIT_BAD_CALL);
}

/* The origin is under (s, t) = (0.25, 0.4). */
TEST(a_texture_is_sharp_up_close_and_its_mean_from_afar) {
    ltcfit_pyramid *pyramid = ramps();
    ltcfit_light light = {
        LTCFIT_SHAPE_RECT, {0.5, -0.2, 1e-3}, {1, 0, 0}, {0, 1, 0}, .texture = pyramid};
    const ltcfit_response close = ltcfit_shade_lambert(&light);
    assert_near(close.value[0], 0.25, 1e-3);
    assert_near(close.value[1], 0.4, 1e-3);
    assert_near(close.value[0], lambert_truth(&light), 1e-3);
    light.center.z = 20;
    const ltcfit_response distant = ltcfit_shade_lambert(&light);
    assert_near(distant.value[0] / distant.value[2], 0.25, 5e-4);
    ltcfit_pyramid_free(pyramid);
}

/* Its levels have odd sides, so any but the last would favour the bright middle. */
TEST(a_distant_oblong_picture_has_its_mean) {
    enum { WIDE = 96, HIGH = 24 };
    static float rgb[HIGH][WIDE][3];
    for (int i = 0; i < 8 * 16; i++)
        rgb[8 + i / 16][40 + i % 16][0] = 1;
    ltcfit_pyramid *pyramid;
    assert_ok(ltcfit_pyramid_create(&rgb[0][0][0], WIDE, HIGH, &pyramid, NULL));
    ltcfit_light light = {LTCFIT_SHAPE_RECT, {10, 0, 60}, {2, 0, 0}, {0, 0.5, 0}, .texture = NULL};
    const double white = ltcfit_shade_lambert(&light).value[0];
    light.texture = pyramid;
    assert_near(ltcfit_shade_lambert(&light).value[0] / white * 18, 1, 0.01);
    ltcfit_pyramid_free(pyramid);
}

/* A floor shows a standing screen. Walking towards it, the reflection of a level line must rise
 * once and fall once, however much longer than wide the lobe is. An even channel must stay even. */
TEST(a_line_in_a_picture_is_reflected_once) {
    enum { SIDE = 128, STEPS = 400 };
    static float rgb[SIDE][SIDE][3];
    for (int i = 0; i < SIDE * SIDE; i++)
        memcpy(rgb[i / SIDE][i % SIDE], (float[]){(float)(i / SIDE == 53), 1, 0}, sizeof rgb[0][0]);
    ltcfit_pyramid *pyramid;
    assert_ok(ltcfit_pyramid_create(&rgb[0][0][0], SIDE, SIDE, &pyramid, NULL));
    for (int stretch = 1; stretch <= 16; stretch *= 2) {
        /* The lobe points along -x, 0.1 rad up, and is 0.02 rad high. */
        const float w[9] = {5, 0, 50, 0, 50 * (float)stretch, 0, -1, 0, 0.1f};
        ltcfit_table *table = constant_table(w, 1);
        double peak = 0, last = 0, travel = 0;
        for (int i = 0; i <= STEPS; i++) {
            ltcfit_light light = {LTCFIT_SHAPE_RECT,
                                  {-6 - 12.0 * i / STEPS, 0.1, 1.1},
                                  {0, 1, 0},
                                  {0, 0, 1},
                                  .texture = NULL};
            const ltcfit_point point = {0.2, 0.1, 0, 0};
            const double white = ltcfit_shade(table, point, &light, NULL).value[0];
            light.texture = pyramid;
            const ltcfit_response shown = ltcfit_shade(table, point, &light, NULL);
            assert_near(shown.value[1] / white, 1, 1e-3);
            travel += fabs(shown.value[0] / white - last);
            last = shown.value[0] / white;
            peak = fmax(peak, last);
        }
        assert_near((travel + last) / (2 * peak), 1, 0.08); /* each further band would add 1 */
        ltcfit_table_free(table);
    }
    ltcfit_pyramid_free(pyramid);
}

/* A small light is a point light, and a mirror shows a large one at its own radiance. */
TEST(the_representative_point_has_the_right_limits) {
    const ltcfit_brdf ggx = builtin_brdf("ggx");
    const ltcfit_point rough = {.roughness = 0.6, .cos_theta = 0.6}, mirror = {0.01, 0.6, 0, 0};
    for (int shape = 0; shape < LTCFIT_SHAPE_POLYGON; shape++) {
        const ltcfit_light small = {
            (ltcfit_shape)shape, {-1, 0.5, 1}, {2e-3, 0, 0}, {0, 2e-3, 0}, .radius = 1e-3};
        ltcfit_response truth;
        assert_ok(ltcfit_ground_truth(&ggx, rough, &small, &(ltcfit_truth_options){.samples = 4096},
                                      &truth, NULL));
        const ltcfit_response found = ltc_shade_representative(rough, &small);
        assert_near(found.value[0] / truth.value[0], 1, 0.01);
        assert_near(found.fresnel[0] / truth.fresnel[0], 1, 0.02);
        const ltcfit_light large = {
            (ltcfit_shape)shape, {-0.8, 0, 0.6}, {0, 0.2, 0}, {0, 0, 0.2}, .radius = 0.1};
        assert_near(ltc_shade_representative(mirror, &large).value[0], 1, 0.05);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_sphere_method_is_exact_for_spheres),
        cmocka_unit_test(a_tables_own_sphere_channel_is_read),
        cmocka_unit_test(lobes_are_summed_on_the_lit_side_of_the_surface),
        cmocka_unit_test(a_distant_oblong_picture_has_its_mean),
        cmocka_unit_test(a_line_in_a_picture_is_reflected_once),
        cmocka_unit_test(a_pyramid_has_mip_sizes_and_keeps_the_mean),
        cmocka_unit_test(a_texture_is_sharp_up_close_and_its_mean_from_afar),
        cmocka_unit_test(the_representative_point_has_the_right_limits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
