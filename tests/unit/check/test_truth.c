/* Ground truth against quadrature, closed forms and plain ray tracing. */
#include "ggx_albedo.h"
#include "testing.h"

#include "base/vmath.h"
#include "light/truth.h"
#include "light/vec3.h"

static ltcfit_response truth_of(const ltcfit_brdf *brdf, ltcfit_point point, ltcfit_light light) {
    const ltcfit_truth_options options = {.samples = 1 << 17};
    ltcfit_response truth;
    assert_ok(ltcfit_ground_truth(brdf, point, &light, &options, &truth, NULL));
    return truth;
}

static double lambert_of(ltcfit_light light) {
    return truth_of(NULL, (ltcfit_point){0}, light).value[0];
}

static ltcfit_light shaped(ltcfit_shape shape, ltcfit_vec3 center, ltcfit_vec3 u, ltcfit_vec3 v) {
    return (ltcfit_light){.shape = shape, .center = center, .u = u, .v = v};
}

/* The figures here and in the next test come from Gauss-Legendre quadrature. */
TEST(rectangles_match_quadrature) {
    static const struct {
        double roughness, cos_theta;
        ltcfit_vec3 center, u, v;
        double ggx, lambert;
    } cases[] = {{0.5, 1, {0, 0, 1}, {1, 0, 0}, {0, 1, 0}, 0.756757, 0.554126},
                 {0.3, 0.5, {-4, 0, 2.5}, {0, 1, 0}, {0, 0, 1}, 0.676240, 0.023983},
                 {0.5, 0.15, {-10, 0, 2}, {0, 2, 0}, {0, 0, 1.8}, 0.197218, 0.007814},
                 {0.7, 0.3, {-3, 0, 0.5}, {0, 1, 0}, {0, 0, 1.5}, 0.124214, 0.030761},
                 {0.5, 0.2, {-3, 0, -1.1}, {0, 1, 0}, {0, 0, 1}, 0, 0}};
    const ltcfit_brdf ggx = builtin_brdf("ggx");
    for (size_t i = 0; i < LTC_COUNT(cases); i++) {
        const ltcfit_light light =
            shaped(LTCFIT_SHAPE_RECT, cases[i].center, cases[i].u, cases[i].v);
        const ltcfit_point point = {.roughness = cases[i].roughness,
                                    .cos_theta = cases[i].cos_theta};
        const double tolerance = cases[i].ggx > 0 ? 1e-5 : 0;
        ltcfit_response truth;
        assert_ok(ltcfit_ground_truth(&ggx, point, &light, NULL, &truth, NULL));
        assert_near(truth.value[0], cases[i].ggx, tolerance);
        assert_near(lambert_of(light), cases[i].lambert, tolerance);
    }
}

TEST(albedo_matches_quadrature_at_the_checks_own_sample_count) {
    const ltcfit_brdf ggx = builtin_brdf("ggx");
    for (size_t i = 0; i < LTC_COUNT(ggx_albedo); i++) {
        ltc_closure closure;
        ltc_closure_init(&closure, &ggx, (ltcfit_point){ggx_albedo[i][0], ggx_albedo[i][1], 0, 0},
                         LTCFIT_ISA_BEST);
        ltcfit_response whole;
        ltc_integrate_lights(&closure, NULL, 0, &(ltc_truth_plan){.lobe_samples = 4096, .seed = i},
                             NULL, &whole);
        assert_near(whole.value[0], ggx_albedo[i][2], 2e-4);
        assert_near(whole.fresnel[0], ggx_albedo[i][3], 1e-4);
    }
}

TEST(a_light_that_fills_the_sky_gives_the_albedo_and_the_fresnel_term) {
    const ltcfit_brdf ggx = builtin_brdf("ggx");
    const ltcfit_response truth =
        truth_of(&ggx, (ltcfit_point){0.5, 0.25, 0, 0},
                 shaped(LTCFIT_SHAPE_DISK, (ltcfit_vec3){0, 0, 1}, (ltcfit_vec3){1e4, 0, 0},
                        (ltcfit_vec3){0, 1e4, 0}));
    assert_near(truth.value[0], 0.840082, 1e-4);
    assert_near(truth.fresnel[0], 0.080828, 1e-4);
}

/* The midpoint rule over a level rectangle, which needs no sampler and no density. */
static double midpoint_rule(const ltcfit_brdf *brdf, ltcfit_point point,
                            const ltcfit_light *light) {
    ltc_closure closure;
    ltc_closure_init(&closure, brdf, point, LTCFIT_ISA_BEST);
    ltcfit_batch batch = {.count = LTCFIT_BATCH};
    double sum = 0;
    for (int row = 0; row < LTCFIT_BATCH; row++) {
        const ltcfit_vec3 middle =
            ltc_combine(light->center, 1, light->v, (2.0 * row + 1) / LTCFIT_BATCH - 1);
        for (int i = 0; i < LTCFIT_BATCH; i++) {
            const ltcfit_vec3 at =
                ltc_unit(ltc_combine(middle, 1, light->u, (2.0 * i + 1) / LTCFIT_BATCH - 1));
            batch.x[i] = (float)at.x;
            batch.y[i] = (float)at.y;
            batch.z[i] = (float)at.z;
        }
        ltc_closure_evaluate(&closure, &batch);
        for (int i = 0; i < LTCFIT_BATCH; i++)
            sum += batch.value[i] * pow(fabsf(batch.z[i]), 3) / (middle.z * middle.z);
    }
    return sum * 4 * ltc_length(ltc_cross(light->u, light->v)) / (LTCFIT_BATCH * LTCFIT_BATCH);
}

TEST(every_model_matches_the_midpoint_rule_with_and_without_its_sampler) {
    const ltcfit_point point = {0.6, 0.6, 0.4, 0.5};
    for (size_t i = 0; ltcfit_model_at(i); i++) {
        ltcfit_model model = *ltcfit_model_at(i);
        ltcfit_brdf brdf = ltcfit_brdf_of(ltcfit_model_at(i));
        const ltcfit_vec3 center = {-1, 0, model.flags & LTCFIT_MODEL_TRANSMITS ? -1 : 1};
        const ltcfit_light light =
            shaped(LTCFIT_SHAPE_RECT, center, (ltcfit_vec3){1.5, 0, 0}, (ltcfit_vec3){0, 1, 0});
        const double expected = midpoint_rule(&brdf, point, &light);
        assert_near(truth_of(&brdf, point, light).value[0] / expected, 1, 2e-4);
        model.sample = NULL;
        model.density = NULL;
        brdf.model = &model;
        assert_near(truth_of(&brdf, point, light).value[0] / expected, 1, 1e-3);
    }
}

TEST(disks_and_spheres_match_their_closed_forms) {
    const ltcfit_light disk = shaped(LTCFIT_SHAPE_DISK, (ltcfit_vec3){0, 0, 2},
                                     (ltcfit_vec3){3, 0, 0}, (ltcfit_vec3){0, 3, 0});
    assert_near(lambert_of(disk), 9.0 / (9 + 4), 2e-5);
    ltcfit_light sphere = {.shape = LTCFIT_SHAPE_SPHERE, .center = {3, 0, 4}, .radius = 2};
    assert_near(lambert_of(sphere), 0.4 * 0.4 * 0.8, 2e-5);
    sphere.radius = 5e-4;
    assert_near(lambert_of(sphere) / (1e-8 * 0.8), 1, 1e-4);
    sphere.radius = 6;
    assert_near(lambert_of(sphere), 0, 0);
}

/* An endless cylinder parallel to the surface has the form factor radius x height / distance^2. */
TEST(tubes_match_their_closed_forms) {
    ltcfit_light tube = {
        .shape = LTCFIT_SHAPE_TUBE, .center = {0, 3, 4}, .u = {200, 0, 0}, .radius = 1};
    assert_near(lambert_of(tube), 4.0 / 25, 1e-4);
    tube = (ltcfit_light){
        .shape = LTCFIT_SHAPE_TUBE, .center = {0, 0, 5}, .u = {0, 0, 3}, .radius = 1};
    assert_near(lambert_of(tube), 1.0 / (1 + 4), 2e-5); /* only its cap shows */
    tube.capless = true;
    assert_near(lambert_of(tube), 0, 0);
}

/* Marches along the ray, so it shares nothing with the intersection under test. */
static bool meets_tube(const ltcfit_light *tube, ltcfit_vec3 direction) {
    for (int step = 0; step < 400; step++) {
        const ltcfit_vec3 offset = ltc_sub(ltc_scale(direction, step * 0.01), tube->center);
        const double along = ltc_dot(offset, tube->u) / ltc_dot(tube->u, tube->u);
        if (fabs(along) <= 1 && ltc_length(ltc_combine(offset, 1, tube->u, -along)) <= tube->radius)
            return true;
    }
    return false;
}

TEST(a_leaning_tube_matches_ray_marching) {
    const ltcfit_light tube = {
        .shape = LTCFIT_SHAPE_TUBE, .center = {1, 0.5, 1.5}, .u = {0.2, 0.6, 0.7}, .radius = 0.6};
    enum { RAYS = 20000 };
    double hits = 0;
    for (int i = 0; i < RAYS; i++) {
        const double radius = sqrt((i + 0.5) / RAYS), angle = i * LTC_PI * (sqrt(5) - 1);
        hits += meets_tube(&tube, (ltcfit_vec3){radius * cos(angle), radius * sin(angle),
                                                sqrt(1 - radius * radius)});
    }
    assert_near(lambert_of(tube), hits / RAYS, 1e-3);
}

TEST(a_concave_polygon_is_a_square_less_its_notch) {
    const ltcfit_brdf ggx = builtin_brdf("ggx");
    const ltcfit_point point = {0.4, 0.9, 0, 0};
    const ltcfit_vec3 x = {1, 0, 0}, y = {0, 1, 0};
    const double square = truth_of(&ggx, point,
                                   shaped(LTCFIT_SHAPE_RECT, (ltcfit_vec3){0, 0, 2},
                                          ltc_scale(x, 2), ltc_scale(y, 2)))
                              .value[0];
    const double notch =
        truth_of(&ggx, point, shaped(LTCFIT_SHAPE_RECT, (ltcfit_vec3){-1, 1, 2}, x, y)).value[0];
    const ltcfit_vec3 corners[] = {{0, 2, 2},   {0, 0, 2},  {-2, 0, 2},
                                   {-2, -2, 2}, {2, -2, 2}, {2, 2, 2}};
    ltcfit_light polygon = {.shape = LTCFIT_SHAPE_POLYGON, .vertices = corners, .vertex_count = 6};
    assert_near(truth_of(&ggx, point, polygon).value[0], square - notch, 2e-4);
    polygon.one_sided = true; /* it shines upwards */
    assert_near(truth_of(&ggx, point, polygon).value[0], 0, 0);
}

TEST(a_one_sided_rectangle_shines_along_u_cross_v) {
    const ltcfit_vec3 x = {1, 0, 0}, y = {0, 1, 0}, z = {0, 0, 1};
    ltcfit_light down = shaped(LTCFIT_SHAPE_RECT, z, y, x), up = shaped(LTCFIT_SHAPE_RECT, z, x, y);
    down.one_sided = up.one_sided = true;
    assert_near(lambert_of(down), 0.554126, 2e-5);
    assert_near(lambert_of(up), 0, 0);
}

TEST(a_texture_shows_each_colour_where_it_lies) {
    enum { SIDE = 128 };
    static float rgb[SIDE][SIDE][3];
    for (int row = 0; row < SIDE; row++) {
        for (int column = 0; column < SIDE; column++) {
            rgb[row][column][0] = column >= SIDE / 2 ? 1 : 0;
            rgb[row][column][1] = row < SIDE / 2 ? 1 : 0;
            rgb[row][column][2] = 0.5f;
        }
    }
    ltcfit_pyramid *texture;
    assert_ok(ltcfit_pyramid_create(&rgb[0][0][0], SIDE, SIDE, &texture, NULL));
    const ltcfit_brdf ggx = builtin_brdf("ggx");
    const ltcfit_point point = {0.5, 0.8, 0, 0};
    const ltcfit_vec3 center = {-0.5, 0.3, 1}, u = {1, 0, 0}, v = {0, 1, 0};
    const ltcfit_light parts[3] = {
        shaped(LTCFIT_SHAPE_RECT, ltc_combine(center, 1, u, 0.5), ltc_scale(u, 0.5), v),
        shaped(LTCFIT_SHAPE_RECT, ltc_combine(center, 1, v, 0.5), u, ltc_scale(v, 0.5)),
        shaped(LTCFIT_SHAPE_RECT, center, u, v)};
    ltcfit_light light = parts[2];
    light.texture = texture;
    const ltcfit_response truth = truth_of(&ggx, point, light);
    ltcfit_pyramid_free(texture);
    for (int c = 0; c < 3; c++) {
        const ltcfit_response part = truth_of(&ggx, point, parts[c]);
        assert_near(truth.value[c], part.value[0] * (c == 2 ? 0.5 : 1), 2e-4);
        assert_near(truth.fresnel[c], part.fresnel[0] * (c == 2 ? 0.5 : 1), 2e-5);
    }
}

static ltcfit_vec3 random_vector(uint64_t *seed, double scale) {
    double parts[3];
    for (int i = 0; i < 3;
         i++) /* often 0, to make lights that are flat, empty or touch the origin */
        parts[i] = next_random(seed) < 0.3 ? 0 : scale * (2 * next_random(seed) - 1);
    return (ltcfit_vec3){parts[0], parts[1], parts[2]};
}

static double random_light_truth(uint64_t seed, double scale, ltcfit_isa isa) {
    const ltcfit_brdf ggx = builtin_brdf("ggx");
    ltcfit_vec3 vectors[3];
    for (int i = 0; i < 3; i++)
        vectors[i] = random_vector(&seed, scale);
    ltcfit_light light = shaped((ltcfit_shape)(next_random(&seed) * LTCFIT_SHAPES), vectors[0],
                                vectors[1], vectors[2]);
    light.radius = scale * next_random(&seed) / 2;
    light.vertices = vectors;
    light.vertex_count = 3;
    const double roughness = fmax(1.2 * next_random(&seed) - 0.2, 0);
    const ltcfit_point point = {roughness, fmax(1.1 * next_random(&seed) - 0.1, 0), 0, 0};
    ltcfit_response truth;
    assert_ok(ltcfit_ground_truth(&ggx, point, &light, &(ltcfit_truth_options){256, seed, isa},
                                  &truth, NULL));
    return truth.value[0];
}

TEST(any_light_gives_a_bounded_truth_at_any_scale_on_any_instruction_set) {
    for (uint64_t seed = 0; seed < 3000; seed++) {
        const double truth = random_light_truth(seed, 1, LTCFIT_ISA_BEST);
        assert_between(truth, 0, 1.1);
        assert_near(random_light_truth(seed, 1, LTCFIT_ISA_BASELINE), truth, 0);
        assert_near(random_light_truth(seed, 0x1p-20, LTCFIT_ISA_AVX2), truth, 0);
        assert_near(random_light_truth(seed, 0x1p20, LTCFIT_ISA_BEST), truth, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rectangles_match_quadrature),
        cmocka_unit_test(albedo_matches_quadrature_at_the_checks_own_sample_count),
        cmocka_unit_test(a_light_that_fills_the_sky_gives_the_albedo_and_the_fresnel_term),
        cmocka_unit_test(every_model_matches_the_midpoint_rule_with_and_without_its_sampler),
        cmocka_unit_test(disks_and_spheres_match_their_closed_forms),
        cmocka_unit_test(tubes_match_their_closed_forms),
        cmocka_unit_test(a_leaning_tube_matches_ray_marching),
        cmocka_unit_test(a_concave_polygon_is_a_square_less_its_notch),
        cmocka_unit_test(a_one_sided_rectangle_shines_along_u_cross_v),
        cmocka_unit_test(a_texture_shows_each_colour_where_it_lies),
        cmocka_unit_test(any_light_gives_a_bounded_truth_at_any_scale_on_any_instruction_set),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
