#include "check/check.h"

#include <gsl/gsl_qrng.h>

#include "base/runtime.h"
#include "base/vmath.h"
#include "light/truth.h"
#include "light/vec3.h"
#include "table/table.h"

enum { ROUGHNESS, VIEW, RATIO, AZIMUTH };
enum { WIDTH, HEIGHT, AIM_U, AIM_V, TURN, STRATEGY = LTC_LIGHT_STRATEGY, TILT };

const char *ltc_test_light_name(size_t light) {
    static const char *const names[LTCFIT_TEST_LIGHTS] = {
        "rect", "polygon", "disk", "ellipse", "sphere", "tube", "textured", "barn-doors", "strip"};
    return light < LTCFIT_TEST_LIGHTS ? names[light] : NULL;
}

static float fraction_of(uint64_t bits) { return (float)(bits & 0xffffff) * 0x1p-24f; }

/* Sobol's sequence, whose digits are flipped at random. Its first dimensions are spread best, so
 * they go to what matters most. */
ltc_sobol_point *ltc_sobol_points(size_t count, uint64_t seed) {
    enum { DIMENSIONS = LTC_POINT_DIMENSIONS + LTC_LIGHT_DIMENSIONS };
    static const int point_dimensions[] = {0, 1, 8, 9}, light_dimensions[] = {2, 3, 4, 5, 6, 7, 10};
    ltc_gsl_return_errors();
    gsl_qrng *sobol = gsl_qrng_alloc(gsl_qrng_sobol, DIMENSIONS);
    ltc_sobol_point *numbers = sobol ? calloc(count + 1, sizeof *numbers) : NULL;
    double next[DIMENSIONS] = {0}; /* GSL leaves out this first point */
    for (size_t i = 0; numbers && i < count; i++) {
        float x[DIMENSIONS];
        for (size_t d = 0; d < DIMENSIONS; d++)
            x[d] = fraction_of((uint32_t)(next[d] * 0x1p24) ^ ltc_seed_for(~seed, d));
        for (int d = 0; d < LTC_POINT_DIMENSIONS; d++)
            numbers[i].point[d] = x[point_dimensions[d]];
        for (int d = 0; d < LTC_LIGHT_DIMENSIONS; d++)
            numbers[i].light[d] = x[light_dimensions[d]];
        gsl_qrng_get(sobol, next);
    }
    gsl_qrng_free(sobol);
    return numbers;
}

static double between(double from, double to, double share) { return from + share * (to - from); }

double ltc_least_roughness(bool anisotropic) { return anisotropic ? 0.1 : LTC_MIRROR_ROUGHNESS; }

ltcfit_point ltc_test_point(const ltc_sobol_point *numbers, bool anisotropic, double from,
                            double to) {
    const float *x = numbers->point;
    const double roughness = between(from, to, x[ROUGHNESS]);
    return (ltcfit_point){.roughness = roughness,
                          .cos_theta = between(0.02, 1, x[VIEW]),
                          .roughness_y =
                              roughness * (anisotropic ? sqrt(between(0.1, 1, x[RATIO])) : 1),
                          .azimuth = anisotropic ? x[AZIMUTH] * (LTC_PI / 2) : 0};
}

void ltc_position_of(const ltcfit_grid *grid, ltcfit_point point, double *position) {
    const double quantities[] = {[LTC_ROUGHNESS] = point.roughness,
                                 [LTC_VIEW] = point.cos_theta,
                                 [LTC_RATIO] =
                                     point.roughness > 0 ? point.roughness_y / point.roughness : 1,
                                 [LTC_AZIMUTH] = point.azimuth};
    for (int axis = 0; axis < grid->axis_count; axis++) {
        const ltc_axis_info *info = ltc_axis_info_of(grid->axes[axis].kind);
        position[axis] =
            ltc_axis_position(&grid->axes[axis], info->coordinate(quantities[info->quantity]));
    }
}

/* A draw from the BRDF's sampler that is not black; the first try is at (u, v). */
static bool aim_at_lobe(ltc_closure *closure, float u, float v, uint64_t seed,
                        ltcfit_vec3 *direction) {
    float us[LTC_LANES] = {u}, vs[LTC_LANES] = {v};
    for (size_t i = 1; i < LTC_LANES; i++) {
        us[i] = fraction_of(ltc_seed_for(seed, i));
        vs[i] = fraction_of(ltc_seed_for(seed, i) >> 32);
    }
    ltcfit_batch batch;
    batch.count = LTC_LANES;
    ltc_closure_sample(closure, us, vs, &batch);
    for (size_t i = 0; i < LTC_LANES; i++) {
        if (batch.value[i] > 0) {
            *direction = ltc_unit((ltcfit_vec3){batch.x[i], batch.y[i], batch.z[i]});
            return true;
        }
    }
    return false;
}

static ltcfit_vec3 aim_anywhere(const ltc_closure *closure, float u, float v) {
    const float radius = sqrtf(1 - u * u);
    return (ltcfit_vec3){radius * ltc_cos_turns(v), radius * ltc_sin_turns(v),
                         closure->model->flags & LTCFIT_MODEL_TRANSMITS ? -u : u};
}

/* The tangent of a half-angle that is log-uniform from 2 to 45 degrees. */
static double half_side(float share) {
    const float turns = 2.0f / 360 * ltc_expf(share * ltc_logf(45.0f / 2));
    return ltc_sin_turns(turns) / ltc_cos_turns(turns);
}

/* A rectangle 1 away that faces the origin. */
static ltcfit_light facing_rectangle(ltcfit_vec3 center, const float *x) {
    const ltcfit_vec3 side = ltc_perpendicular(center), up = ltc_cross(side, center);
    const double cosine = ltc_cos_turns(x[TURN] / 2), sine = ltc_sin_turns(x[TURN] / 2);
    return (ltcfit_light){
        .shape = LTCFIT_SHAPE_RECT,
        .center = center,
        .u = ltc_scale(ltc_combine(side, cosine, up, sine), half_side(x[WIDTH])),
        .v = ltc_scale(ltc_combine(side, -sine, up, cosine), half_side(x[HEIGHT]))};
}

/* The rectangle without one of its quarters. */
static void make_polygon(ltcfit_light *light, ltcfit_vec3 *vertices) {
    static const double corners[LTC_POLYGON_VERTICES][2] = {{0, 0},   {0, 1},  {-1, 1},
                                                            {-1, -1}, {1, -1}, {1, 0}};
    for (int i = 0; i < LTC_POLYGON_VERTICES; i++)
        vertices[i] =
            ltc_add(light->center, ltc_combine(light->u, corners[i][0], light->v, corners[i][1]));
    light->shape = LTCFIT_SHAPE_POLYGON;
    light->vertices = vertices;
    light->vertex_count = LTC_POLYGON_VERTICES;
}

/* As long as the rectangle and a quarter as wide, leaning up to 45 degrees so that a cap shows. */
static void make_tube(ltcfit_light *light, float tilt) {
    const double width = ltc_length(light->u), height = ltc_length(light->v);
    light->shape = LTCFIT_SHAPE_TUBE;
    light->radius = fmin(width, height) / 4;
    light->u = ltc_combine(width > height ? light->u : light->v, ltc_cos_turns(tilt / 8),
                           light->center, fmax(width, height) * ltc_sin_turns(tilt / 8));
}

/* Upright and level, 55 to 120 degrees long, and up to 15 degrees clear of the surface. */
static void make_strip(ltcfit_light *light, float tilt) {
    const ltcfit_vec3 out = ltc_unit((ltcfit_vec3){light->center.x + 1e-9, light->center.y, 0});
    const double height = 0.01 + 0.04 * ltc_length(light->v);
    light->u = ltc_scale((ltcfit_vec3){-out.y, out.x, 0}, 0.5 + 1.25 * ltc_length(light->u));
    light->v = (ltcfit_vec3){0, 0, -height};
    light->center = (ltcfit_vec3){out.x, out.y, copysign(height + tilt / 4, light->center.z)};
}

void ltc_shape_light(ltcfit_light *light, ltcfit_test_light kind, float tilt,
                     ltcfit_vec3 *vertices) {
    const double width = ltc_length(light->u);
    if (kind == LTCFIT_TEST_DISK)
        light->v = ltc_scale(ltc_unit(light->v), width);
    if (kind == LTCFIT_TEST_DISK || kind == LTCFIT_TEST_ELLIPSE)
        light->shape = LTCFIT_SHAPE_DISK;
    if (kind == LTCFIT_TEST_SPHERE) {
        light->shape = LTCFIT_SHAPE_SPHERE;
        light->radius = width / sqrt(1 + width * width);
    }
    if (kind == LTCFIT_TEST_POLYGON)
        make_polygon(light, vertices);
    if (kind == LTCFIT_TEST_BARN_DOORS) {
        /* Turned up to 60 degrees away, so that the point goes from full light into the shade. */
        light->u = ltc_combine(light->u, ltc_cos_turns(tilt / 6), light->center,
                               width * ltc_sin_turns(tilt / 6));
        light->barn_angle = LTC_PI / 9;
        light->barn_length = width;
    }
    if (kind == LTCFIT_TEST_TUBE)
        make_tube(light, tilt);
    if (kind == LTCFIT_TEST_STRIP)
        make_strip(light, tilt);
}

/* Light k takes the point's numbers plus k irrational steps. So a point's lights differ widely, and
 * the kth lights of all points are as evenly spread as the points. Every other light is in the
 * lobe.
 */
void ltc_place_lights(const ltc_sobol_point *numbers, ltc_closure *closure,
                      const ltcfit_check_options *options, const ltcfit_pyramid *texture,
                      uint64_t seed, ltc_test_lights *placed) {
    static const double steps[LTC_LIGHT_DIMENSIONS] = {0.3090170, 0.2071068, 0.3660254, 0.1513878,
                                                       0.3228757, 0.5,       0.1583124};
    for (int k = 0; k < options->lights; k++) {
        float x[LTC_LIGHT_DIMENSIONS];
        for (int d = 0; d < LTC_LIGHT_DIMENSIONS; d++)
            x[d] = fraction_of((uint64_t)((numbers->light[d] + k * steps[d]) * 0x1p24));
        ltcfit_vec3 center;
        if (x[STRATEGY] < 0.5f ||
            !aim_at_lobe(closure, x[AIM_U], x[AIM_V], ltc_seed_for(seed, (uint64_t)k), &center))
            center = aim_anywhere(closure, x[AIM_U], x[AIM_V]);
        placed->lights[k] = facing_rectangle(center, x);
        placed->lights[k].texture = texture;
        ltc_shape_light(&placed->lights[k], options->light, x[TILT], placed->vertices[k]);
    }
}

/* A red ramp, a green chequerboard and blue stripes: detail at three scales. */
ltcfit_status ltc_test_texture(ltcfit_pyramid **texture, ltcfit_error *error) {
    enum { SIDE = 32 };
    float rgb[SIDE][SIDE][3];
    for (int row = 0; row < SIDE; row++) {
        for (int column = 0; column < SIDE; column++) {
            rgb[row][column][0] = (float)column / (SIDE - 1);
            rgb[row][column][1] = (row / 16 + column / 16) % 2 ? 1 : 0.1f;
            rgb[row][column][2] = row / 4 % 2 ? 1 : 0.1f;
        }
    }
    return ltcfit_pyramid_create(&rgb[0][0][0], SIDE, SIDE, texture, error);
}
