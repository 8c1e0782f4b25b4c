#include "report/scene.h"

#include "base/error.h"
#include "light/vec3.h"
#include "report/lamps.h"

#define TILE_SIDE 0.8
#define BRUSHED_RATIO 0.5 /* of an anisotropic material's roughnesses */

enum { BACKDROP, LAMP, FLOOR, FIRST_SPHERE = FLOOR + 2 };

static const struct ball {
    ltcfit_vec3 center;
    double radius, roughness;
    ltc_colour tint;
} balls[] = {{{-0.98, -0.55, 0.42}, 0.42, 0.15, {0.95f, 0.95f, 0.97f}},
             {{0.92, -0.2, 0.52}, 0.52, 0.4, {1, 0.62f, 0.2f}},
             {{0.5, -2.15, 0.38}, 0.38, 0.7, {0.2f, 0.5f, 1}}};

static const ltcfit_vec3 eye = {0, -6.4, 2.5}, gaze = {0, -0.55, 0.4};
static const ltc_colour floor_tint = {0.75f, 0.75f, 0.75f}, sky = {0.011f, 0.014f, 0.022f};

ltcfit_status ltc_scene_create(ltc_scene *scene, const ltcfit_render_options *options,
                               bool transmits, ltcfit_error *error) {
    const ltcfit_test_light kind = options->light;
    const double roughness = options->roughness;
    *scene = (ltc_scene){
        .lights = {ltc_lamp_of(kind, (ltcfit_vec3){-0.1, 1.7, 1.15}, (ltcfit_vec3){1.1, 0.15, 0},
                               (ltcfit_vec3){0, 0, 0.85}),
                   ltc_lamp_of(kind,
                               transmits ? (ltcfit_vec3){0, 0.2, -1.7}
                                         : (ltcfit_vec3){-2.6, -3.2, 3.6},
                               (ltcfit_vec3){1.5, -0.9, 0}, (ltcfit_vec3){0.54, 0.9, 1})},
        .radiances = {{1, 0.86f, 0.68f}, {1.1f, 1.2f, 1.4f}},
        .floor_roughness = {options->plain_floor ? roughness : 0.25,
                            options->plain_floor ? roughness : 0.45}};
    if (kind != LTCFIT_TEST_TEXTURED)
        return LTCFIT_OK;
    LTC_TRY(ltc_lamp_texture(&scene->texture, error));
    scene->lights[0].texture = scene->texture;
    scene->radiances[0] = (ltc_colour){1, 1, 1};
    return LTCFIT_OK;
}

/* The lens widens as far as is needed to hold the whole scene in a picture of any shape. */
static ltcfit_vec3 camera_ray(int width, int height, double x, double y) {
    const double pixel = fmax(0.52 / width, 0.64 / height);
    const ltcfit_vec3 forward = ltc_unit(ltc_sub(gaze, eye)), right = {1, 0, 0};
    return ltc_unit(
        ltc_add(forward, ltc_combine(right, pixel * (x - width / 2.0), ltc_cross(right, forward),
                                     pixel * (height / 2.0 - y))));
}

ltc_hit ltc_scene_trace(const ltc_scene *scene, int width, int height, double x, double y) {
    const ltcfit_vec3 ray = camera_ray(width, height, x, y);
    ltc_hit hit = {.object = ray.z < 0 ? FLOOR : BACKDROP, .view = ltc_scale(ray, -1)};
    double nearest = ray.z < 0 ? -eye.z / ray.z : 1e9;
    for (int i = -1; i < (int)LTC_COUNT(balls); i++) {
        const double t = i < 0 ? ltc_lamp_distance(&scene->lights[0], eye, ray)
                               : ltc_sphere_distance(balls[i].center, balls[i].radius, eye, ray);
        if (t < nearest) {
            nearest = t;
            hit.object = i < 0 ? LAMP : FIRST_SPHERE + i;
        }
    }
    hit.position = ltc_combine(eye, 1, ray, nearest);
    hit.reflects = hit.object >= FLOOR;
    if (hit.object == FLOOR) {
        const double across = (hit.position.x + hit.position.y) * (0.7071 / TILE_SIDE);
        const double along = (hit.position.x - hit.position.y) * (0.7071 / TILE_SIDE);
        const int odd = fmod(floor(across) + floor(along), 2) != 0;
        hit.object += odd;
        hit.normal.z = 1;
        hit.roughness = scene->floor_roughness[odd];
    } else if (hit.reflects) {
        const struct ball *ball = &balls[hit.object - FIRST_SPHERE];
        hit.normal = ltc_unit(ltc_sub(hit.position, ball->center));
        hit.roughness = ball->roughness;
    }
    return hit;
}

/* The floor fades into the backdrop. */
static double presence(const ltc_hit *hit) {
    const double far = ltc_dot(hit->position, hit->position) / 30;
    return 1 / (1 + far * far);
}

/* A sphere above the floor hides (r / d)^2 cos of its sky; squaring what is left darkens the
 * contact. LTCs cast no shadows, so every method is multiplied by this. */
static ltc_colour tint_at(const ltc_hit *hit) {
    if (hit->object >= FIRST_SPHERE)
        return balls[hit->object - FIRST_SPHERE].tint;
    double open = 1;
    for (size_t i = 0; i < LTC_COUNT(balls); i++) {
        const double sine = balls[i].radius / ltc_length(ltc_sub(balls[i].center, hit->position));
        open *= 1 - sine * sine * sine;
    }
    return ltc_colour_scale(floor_tint, (float)(open * open * presence(hit)));
}

ltc_colour ltc_scene_glow(const ltc_scene *scene, const ltc_hit *hit) {
    if (hit->object == LAMP)
        return ltc_colour_scale(
            ltc_colour_product(scene->radiances[0],
                               ltc_lamp_colour(&scene->lights[0], hit->position)),
            2);
    const ltc_colour haze = ltc_colour_scale(sky, (float)(0.6 * (1 - presence(hit))));
    if (!hit->reflects)
        return haze;
    if (hit->object >= FIRST_SPHERE)
        return ltc_colour_scale(tint_at(hit), (float)(0.022 + 0.018 * hit->normal.z));
    return ltc_colour_add(haze, ltc_colour_product(sky, tint_at(hit)), 1);
}

static ltcfit_vec3 in_frame(const ltcfit_vec3 frame[3], ltcfit_vec3 a) {
    return (ltcfit_vec3){ltc_dot(a, frame[0]), ltc_dot(a, frame[1]), ltc_dot(a, frame[2])};
}

void ltc_scene_spot(const ltc_scene *scene, const ltc_hit *hit, bool anisotropic, ltc_spot *spot) {
    const ltcfit_vec3 normal = hit->normal, grain = {0.6, 0.3, 2};
    const ltcfit_vec3 toward = anisotropic ? grain : hit->view;
    const ltcfit_vec3 side = ltc_unit(ltc_cross(normal, toward));
    const ltcfit_vec3 y = ltc_dot(side, side) > 0 ? side : ltc_perpendicular(normal);
    const ltcfit_vec3 frame[3] = {ltc_cross(y, normal), y, normal},
                      view = in_frame(frame, hit->view);
    spot->point = (ltcfit_point){hit->roughness, view.z,
                                 anisotropic ? BRUSHED_RATIO * hit->roughness : hit->roughness,
                                 anisotropic ? atan2(view.y, view.x) : 0};
    const ltc_colour tint = tint_at(hit);
    for (int i = 0; i < LTC_SCENE_LIGHTS; i++) {
        ltcfit_light *light = &spot->lights[i];
        *light = scene->lights[i];
        light->center = in_frame(frame, ltc_sub(light->center, hit->position));
        light->u = in_frame(frame, light->u);
        light->v = in_frame(frame, light->v);
        if (light->shape == LTCFIT_SHAPE_POLYGON)
            ltc_lamp_outline(light, spot->vertices[i]);
        spot->weights[i] = ltc_colour_product(scene->radiances[i], tint);
    }
}
