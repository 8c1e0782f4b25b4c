#include "room.h"

#include "light/vec3.h"

enum { AHEAD, BEHIND, STRIP, WIDE, KINDS };

static const double pi = 3.14159265358979, ball_radius = 0.8, floor_radius = 14, clearance = 0.05;
static const ltcfit_vec3 ball = {0, 0, 0.8}, zenith = {0, 0, 1};

/* SplitMix64. */
static double between(uint64_t *state, double low, double high) {
    uint64_t z = *state += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return low + (high - low) * (double)((z ^ z >> 31) >> 11) * 0x1p-53;
}

static ltcfit_vec3 heading(double azimuth, double z) {
    const double radius = sqrt(1 - z * z);
    return (ltcfit_vec3){radius * cos(azimuth), radius * sin(azimuth), z};
}

/* The camera looks along +y. */
static ltcfit_light draw_rectangle(uint64_t *state, int kind) {
    const double turn = between(state, -1, 1), away = between(state, 2, 6),
                 lift = between(state, 0.05, 0.7), spin = between(state, 0, 2 * pi),
                 facing = between(state, 0, 2 * pi), tilt = between(state, -1, 1),
                 length = between(state, 0, 1), width = between(state, 0, 1);
    const double azimuth = kind == AHEAD    ? pi / 2 + turn
                           : kind == BEHIND ? -pi / 2 + turn
                                            : pi / 2 + pi * turn;
    ltcfit_light light = {.center = ltc_combine(ball, 1, heading(azimuth, lift), away)};
    ltcfit_vec3 along = heading(facing, tilt);
    double half_length = 0.15 * pow(8, length), half_width = 0.15 * pow(6, width);
    if (kind == STRIP) {
        light.center.z = 0.1 + (lift - 0.05) / 0.65 * 0.7;
        along = heading(facing, 0);
        half_length = 1.5 + 2 * length;
        half_width = 0.015 * pow(6, width);
    } else if (kind == WIDE) {
        half_length = 1.5 + 2 * length;
        half_width = 0.75 + 1.75 * width;
    }
    const ltcfit_vec3 side = ltc_perpendicular(along);
    light.u = ltc_scale(along, fmax(half_length, half_width));
    light.v = ltc_scale(ltc_combine(side, cos(spin), ltc_cross(along, side), sin(spin)),
                        fmin(half_length, half_width));
    return light;
}

/* Gives a rectangle another shape of a like size. Polygons take turns to be an L, a triangle and a
 * hexagon. */
static void reshape(room *scene, ltcfit_shape shape, int turn) {
    static const double outlines[3][ROOM_CORNERS][2] = {
        {{0, 0}, {0, 1}, {-1, 1}, {-1, -1}, {1, -1}, {1, 0}},
        {{-1, -1}, {1, -1}, {0, 1}},
        {{1, 0}, {0.5, 1}, {-0.5, 1}, {-1, 0}, {-0.5, -1}, {0.5, -1}}};
    ltcfit_light *light = &scene->light;
    const double length = ltc_length(light->u), width = ltc_length(light->v);
    light->shape = shape;
    light->radius = shape == LTCFIT_SHAPE_TUBE ? fmin(width, 0.25 * sqrt(width))
                                               : fmin(0.8 * sqrt(length * width), 3 * width);
    light->vertex_count = turn % 3 == 1 ? 3 : ROOM_CORNERS;
    for (size_t i = 0; i < light->vertex_count; i++)
        scene->corners[i] = ltc_add(light->center, ltc_combine(light->u, outlines[turn % 3][i][0],
                                                               light->v, outlines[turn % 3][i][1]));
}

/* Whether the light touches neither the floor nor the ball. */
static bool is_clear(const ltcfit_light *light) {
    const bool sphere = light->shape == LTCFIT_SHAPE_SPHERE,
               solid = sphere || light->shape == LTCFIT_SHAPE_TUBE;
    const double radius = solid ? light->radius : 0;
    const ltcfit_vec3 axes[2] = {ltc_scale(light->u, !sphere), ltc_scale(light->v, !solid)};
    ltcfit_vec3 gap = ltc_sub(ball, light->center);
    for (int i = 0; i < 2; i++) {
        const double along = ltc_dot(gap, axes[i]) / (ltc_dot(axes[i], axes[i]) + 1e-30);
        gap = ltc_combine(gap, 1, axes[i], -fmax(-1, fmin(along, 1)));
    }
    return light->center.z - fabs(axes[0].z) - fabs(axes[1].z) - radius > clearance &&
           ltc_length(gap) - radius - ball_radius > clearance;
}

room room_of(uint64_t seed, int index, ltcfit_shape shape) {
    uint64_t state = (seed * 0xd1342543de82ef95 + (uint64_t)index) * 0xaf251af3b0f025b5;
    room scene = {.bumpy = index % 3 == 0};
    scene.eye.y = -between(&state, 3.5, 7);
    scene.eye.z = between(&state, 0.8, 3.5);
    scene.ahead = ltc_unit(ltc_sub(ltc_scale(ball, 0.25), scene.eye));
    scene.right = (ltcfit_vec3){1, 0, 0};
    scene.up = ltc_cross(scene.right, scene.ahead);
    scene.grain = heading(between(&state, 0, pi), 0.3);
    scene.seam_row = between(&state, 0.45, 0.95);
    do {
        scene.light = draw_rectangle(&state, index % KINDS);
        reshape(&scene, shape, index / (3 * KINDS));
    } while (!is_clear(&scene.light));
    return scene;
}

/* Slopes reach 0.25. */
static ltcfit_vec3 bumped(ltcfit_vec3 at) {
    return ltc_unit((ltcfit_vec3){0.177 * sin(3.1 * at.x + 1.3 * at.y),
                                  0.177 * sin(2.7 * at.y - 0.9 * at.x), 1});
}

static ltcfit_vec3 in_frame(const ltcfit_vec3 frame[3], ltcfit_vec3 a) {
    return (ltcfit_vec3){ltc_dot(frame[0], a), ltc_dot(frame[1], a), ltc_dot(frame[2], a)};
}

bool room_trace(const room *scene, double x, double y, bool anisotropic, room_pixel *pixel) {
    const ltcfit_vec3 ray = ltc_unit(ltc_add(
        scene->ahead, ltc_combine(scene->right, 1.2 * (x - 0.5), scene->up, 0.8 * (0.5 - y))));
    const ltcfit_vec3 to_ball = ltc_sub(ball, scene->eye);
    const double along = ltc_dot(to_ball, ray),
                 inside = ball_radius * ball_radius + along * along - ltc_dot(to_ball, to_ball);
    pixel->floor = inside <= 0;
    if (pixel->floor && ray.z >= 0)
        return false;
    const ltcfit_vec3 at = ltc_combine(scene->eye, 1, ray,
                                       pixel->floor ? -scene->eye.z / ray.z : along - sqrt(inside));
    if (ltc_length(at) > floor_radius)
        return false;
    const ltcfit_vec3 normal = !pixel->floor  ? ltc_unit(ltc_sub(at, ball))
                               : scene->bumpy ? bumped(at)
                                              : zenith;
    const ltcfit_vec3 view = ltc_scale(ray, -1),
                      across = ltc_unit(ltc_cross(normal, anisotropic ? scene->grain : view)),
                      frame[3] = {ltc_cross(across, normal), across, normal};
    /* A normal that faces away from the eye is taken as seen edge on. */
    pixel->point = (ltcfit_point){
        .cos_theta = fmax(ltc_dot(normal, view), 1e-4),
        .azimuth = anisotropic ? atan2(ltc_dot(view, across), ltc_dot(view, frame[0])) : 0};
    const ltcfit_light *light = &scene->light;
    pixel->light = *light;
    pixel->light.center = in_frame(frame, ltc_sub(light->center, at));
    pixel->light.u = in_frame(frame, light->u);
    pixel->light.v = in_frame(frame, light->v);
    pixel->light.vertices = pixel->corners;
    for (size_t i = 0; light->shape == LTCFIT_SHAPE_POLYGON && i < light->vertex_count; i++)
        pixel->corners[i] = in_frame(frame, ltc_sub(scene->corners[i], at));
    pixel->in_front = ltc_dot(ltc_cross(light->u, light->v), ltc_sub(at, light->center)) > 0;
    return true;
}
