#include "report/picture.h"

#include "brdf/brdf.h"
#include "light/light.h"
#include "light/vec3.h"

#define TILE_SIDE 0.8
#define BRUSHED_RATIO 0.5 /* of an anisotropic material's roughnesses */

enum { BACKDROP, LAMP, FLOOR, FIRST_BALL = FLOOR + 2 };

typedef struct ball {
    ltcfit_vec3 center;
    double radius, roughness;
    ltc_colour colour;
} ball;

/* A light of any shape fills the rectangle center +- u +- v. */
typedef struct lamp {
    ltcfit_vec3 center, u, v;
    ltc_colour radiance;
} lamp;

/* z is up. The camera and the floor see the first lamp only. */
struct ltc_stage {
    const char *name;
    ltcfit_vec3 eye, gaze;
    double least_width, least_height; /* of the picture, at distance 1 from the eye */
    double floor_roughness[2];        /* of alternate tiles; 0 if there is no floor */
    double floor_reach;               /* where the floor has faded into the backdrop */
    int lamp_count, ball_count;
    lamp lamps[LTC_MAX_LAMPS];
    ball balls[LTC_MAX_BALLS];
};

// clang-format off
static const ltc_stage stages[LTCFIT_SCENES] = {
    {"studio", {0, -6.4, 2}, {0, -0.55, 0.45}, 0.52, 0.64, {0.25, 0.45}, 7.5, 2, 3,
     {{{-0.1, 1.7, 1.15}, {1.1, 0.15, 0}, {0, 0, 0.85}, {1, 0.86f, 0.68f}},
      {{-2.6, -3.2, 3.6}, {1.5, -0.9, 0}, {0.54, 0.9, 1}, {0.33f, 0.36f, 0.42f}}},
     {{{-0.98, -0.55, 0.42}, 0.42, 0.15, {0.95f, 0.95f, 0.97f}},
      {{0.92, -0.2, 0.52}, 0.52, 0.4, {1, 0.62f, 0.2f}},
      {{0.62, -2.15, 0.34}, 0.34, 0.7, {0.2f, 0.5f, 1}}}},
    {"grazing", {0, -6, 0.7}, {0, 0, -0.2}, 0.7, 0.6, {0.3, 0.3}, INFINITY, 1, 0,
     .lamps = {{{0, 2, 0.9}, {1.2, 0.2, 0}, {0, 0, 0.7}, {1, 1, 1}}}},
    {"sphere", {0, -6, 1}, {0, 0, 1}, 0.36, 0.36, {0, 0}, 1, 2, 1,
     {{{2.4, 2.4, 1.8}, {0.7, -0.7, 0}, {0, 0, 1}, {1, 1, 1}},
      {{-2.2, -2, 2.8}, {0.7, -0.77, 0}, {0.35, 0.318, 0.7}, {1, 1, 1}}},
     {{{0, 0, 1}, 1, 0.3, {1, 1, 1}}}},
    {"strip", {0, -5, 2.6}, {0, -0.4, 0}, 0.9, 0.9, {0.3, 0.3}, INFINITY, 1, 0,
     .lamps = {{{0, 1.2, 1}, {2.2, 1.1, 0}, {0, 0, 0.025}, {1, 1, 1}}}},
    {"sky", {0, -6, 3}, {0, 0, 0.8}, 0.5, 0.5, {0.3, 0.3}, INFINITY, 1, 1,
     {{{-2.5, 1, 60}, {22.3, 55.7, 0}, {0, 0, 60}, {1, 1, 1}}},
     {{{0, 0, 1}, 1, 0.3, {1, 1, 1}}}}};
// clang-format on

static const ltc_colour white = {1, 1, 1}, floor_colour = {0.75f, 0.75f, 0.75f},
                        sky = {0.011f, 0.014f, 0.022f};

const char *ltc_scene_name(size_t scene) {
    return scene < LTCFIT_SCENES ? stages[scene].name : NULL;
}

static const double star[LTC_STAR_VERTICES][2] = {
    {0, 1},     {-0.3, 0.36},  {-1, 0.27},    {-0.48, -0.24}, {-0.62, -0.95},
    {0, -0.61}, {0.62, -0.95}, {0.48, -0.24}, {1, 0.27},      {0.3, 0.36}};

ltcfit_light ltc_lamp_of(ltcfit_test_light kind, ltcfit_vec3 center, ltcfit_vec3 u, ltcfit_vec3 v) {
    const double side = fmin(ltc_length(u), ltc_length(v));
    if (kind == LTCFIT_TEST_SPHERE)
        return (ltcfit_light){LTCFIT_SHAPE_SPHERE, center, .radius = 0.8 * side};
    if (kind == LTCFIT_TEST_TUBE)
        return (ltcfit_light){LTCFIT_SHAPE_TUBE, center, ltc_combine(u, 1, v, 0.45),
                              .radius = 0.13 * side};
    if (kind == LTCFIT_TEST_BARN_DOORS)
        return (ltcfit_light){LTCFIT_SHAPE_RECT,        center, u, v, .barn_angle = 0.2,
                              .barn_length = 1.2 * side};
    const bool is_star = kind == LTCFIT_TEST_POLYGON,
               is_round = kind == LTCFIT_TEST_DISK || kind == LTCFIT_TEST_ELLIPSE;
    if (is_star || kind == LTCFIT_TEST_DISK) {
        u = ltc_scale(ltc_unit(u), side);
        v = ltc_scale(ltc_unit(v), side);
    }
    return (ltcfit_light){is_star    ? LTCFIT_SHAPE_POLYGON
                          : is_round ? LTCFIT_SHAPE_DISK
                                     : LTCFIT_SHAPE_RECT,
                          center, .u = u, .v = v};
}

/* A polygon is a star in its rectangle. */
static void lamp_outline(ltcfit_light *light, ltcfit_vec3 vertices[LTC_STAR_VERTICES]) {
    for (int i = 0; i < LTC_STAR_VERTICES; i++)
        vertices[i] =
            ltc_add(light->center, ltc_combine(light->u, star[i][0], light->v, star[i][1]));
    light->vertices = vertices;
    light->vertex_count = LTC_STAR_VERTICES;
}

/* Panes of coloured glass. */
static ltcfit_status lamp_texture(ltcfit_pyramid **texture, ltcfit_error *error) {
    enum { SIDE = 120, PANE = 24, GAP = 2 };
    static const ltc_colour panes[] = {{0.05f, 0.6f, 0.9f},
                                       {0.25f, 0.2f, 1},
                                       {1, 0.1f, 0.45f},
                                       {1, 0.3f, 0.06f},
                                       {1, 0.75f, 0.15f}};
    LTC_OWNED ltc_colour *texels = ltc_allocate((size_t)SIDE * SIDE, sizeof *texels);
    if (!texels)
        return LTC_OUT_OF_MEMORY(error);
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            if (x % PANE >= GAP / 2 && x % PANE < PANE - GAP / 2)
                texels[y * SIDE + x] = panes[x / PANE];
    return ltcfit_pyramid_create((const float *)texels, SIDE, SIDE, texture, error);
}

/* The nearer root of a t^2 - 2 b t + c = 0 if `side` is -1, the farther if 1; or INFINITY. */
static double root(double a, double b, double c, double side) {
    const double discriminant = b * b - a * c;
    const double t = discriminant > 0 ? (b + side * sqrt(discriminant)) / a : 0;
    return t > 0 ? t : INFINITY;
}

static double sphere_distance(ltcfit_vec3 center, double radius, ltcfit_vec3 origin,
                              ltcfit_vec3 ray) {
    const ltcfit_vec3 to = ltc_sub(center, origin);
    return root(1, ltc_dot(to, ray), ltc_dot(to, to) - radius * radius, -1);
}

static double share_of(ltcfit_vec3 axis, ltcfit_vec3 offset) {
    return ltc_dot(offset, axis) / ltc_dot(axis, axis);
}

/* A ray through a cap goes on to the far wall, which shines alike. */
static double tube_distance(const ltcfit_light *light, ltcfit_vec3 to, ltcfit_vec3 ray) {
    const double to_along = share_of(light->u, to), ray_along = share_of(light->u, ray);
    const ltcfit_vec3 p = ltc_combine(to, 1, light->u, -to_along);
    const ltcfit_vec3 d = ltc_combine(ray, 1, light->u, -ray_along);
    for (int side = -1; side <= 1; side += 2) {
        const double t =
            root(ltc_dot(d, d), ltc_dot(p, d), ltc_dot(p, p) - light->radius * light->radius, side);
        if (fabs(t * ray_along - to_along) <= 1)
            return t;
    }
    return INFINITY;
}

static bool in_star(double a, double b) {
    bool inside = false;
    for (int i = 0; i < LTC_STAR_VERTICES; i++) {
        const double *p = star[i], *q = star[(i + 1) % LTC_STAR_VERTICES];
        if ((p[1] > b) != (q[1] > b) && a < p[0] + (b - p[1]) / (q[1] - p[1]) * (q[0] - p[0]))
            inside = !inside;
    }
    return inside;
}

double ltc_lamp_distance(const ltcfit_light *light, ltcfit_vec3 origin, ltcfit_vec3 ray) {
    if (light->shape == LTCFIT_SHAPE_SPHERE)
        return sphere_distance(light->center, light->radius, origin, ray);
    const ltcfit_vec3 to = ltc_sub(light->center, origin);
    if (light->shape == LTCFIT_SHAPE_TUBE)
        return tube_distance(light, to, ray);
    const ltcfit_vec3 normal = ltc_cross(light->u, light->v);
    const double t = ltc_dot(to, normal) / ltc_dot(ray, normal);
    const ltcfit_vec3 offset = ltc_combine(ray, t, to, -1);
    const double a = share_of(light->u, offset), b = share_of(light->v, offset);
    ltcfit_light moved = *light;
    moved.center = to;
    const bool inside = t > 0 && !(light->barn_length > 0 && ltc_meets_barn_door(&moved, ray)) &&
                        fabs(a) <= 1 && fabs(b) <= 1 &&
                        (light->shape != LTCFIT_SHAPE_DISK || a * a + b * b <= 1) &&
                        (light->shape != LTCFIT_SHAPE_POLYGON || in_star(a, b));
    return inside ? t : INFINITY;
}

ltc_colour ltc_lamp_colour(const ltcfit_light *light, ltcfit_vec3 position) {
    double rgb[3] = {1, 1, 1};
    const ltcfit_vec3 offset = ltc_sub(position, light->center);
    if (light->texture)
        ltc_pyramid_read(light->texture, (share_of(light->u, offset) + 1) / 2,
                         (1 - share_of(light->v, offset)) / 2, 0, rgb);
    return ltc_colour_of(rgb);
}

/* The lens widens as far as is needed to hold the whole scene in a picture of any shape. */
static void aim_camera(ltc_scene *scene) {
    const ltc_stage *stage = scene->stage;
    const double width = scene->options->width, height = scene->options->height;
    const double pixel = fmax(stage->least_width / width, stage->least_height / height);
    const ltcfit_vec3 forward = ltc_unit(ltc_sub(stage->gaze, stage->eye));
    scene->right = (ltcfit_vec3){pixel, 0, 0};
    scene->down = ltc_cross(forward, scene->right);
    scene->corner = ltc_sub(forward, ltc_combine(scene->right, width / 2, scene->down, height / 2));
}

ltcfit_status ltc_scene_create(ltc_scene *scene, const ltcfit_render_options *options,
                               const ltcfit_brdf *brdf, ltcfit_error *error) {
    const ltc_stage *stage = &stages[options->scene];
    *scene = (ltc_scene){stage, options, brdf, .light_count = stage->lamp_count};
    aim_camera(scene);
    for (int i = 0; i < stage->lamp_count; i++) {
        const lamp *at = &stage->lamps[i];
        scene->lights[i] = ltc_lamp_of(options->light, at->center, at->u, at->v);
        scene->radiances[i] = at->radiance;
    }
    if (brdf->model->flags & LTCFIT_MODEL_TRANSMITS && stage->floor_roughness[0] > 0) {
        scene->lights[1] = ltc_lamp_of(options->light, (ltcfit_vec3){0, 0.2, -1.7},
                                       stages->lamps[1].u, stages->lamps[1].v);
        scene->radiances[1] = white;
        scene->light_count = 2;
    }
    if (options->light != LTCFIT_TEST_TEXTURED)
        return LTCFIT_OK;
    if (!options->picture)
        LTC_TRY(lamp_texture(&scene->texture, error));
    scene->lights[0].texture = options->picture ? options->picture : scene->texture;
    scene->radiances[0] = white;
    return LTCFIT_OK;
}

ltc_hit ltc_scene_trace(const ltc_scene *scene, double x, double y) {
    const ltc_stage *stage = scene->stage;
    const ltcfit_vec3 eye = stage->eye,
                      ray = ltc_unit(
                          ltc_add(scene->corner, ltc_combine(scene->right, x, scene->down, y)));
    const ltcfit_vec3 ground = ltc_combine(eye, 1, ray, -eye.z / ray.z);
    const bool meets_floor = ray.z < 0 && stage->floor_roughness[0] > 0 &&
                             ltc_dot(ground, ground) < stage->floor_reach * stage->floor_reach;
    ltc_hit hit = {.object = meets_floor ? FLOOR : BACKDROP, .view = ltc_scale(ray, -1)};
    double nearest = meets_floor ? -eye.z / ray.z : 1e9;
    for (int i = -1; i < stage->ball_count; i++) {
        const double t =
            i < 0 ? ltc_lamp_distance(&scene->lights[0], eye, ray)
                  : sphere_distance(stage->balls[i].center, stage->balls[i].radius, eye, ray);
        if (t < nearest) {
            nearest = t;
            hit.object = i < 0 ? LAMP : FIRST_BALL + i;
        }
    }
    hit.position = ltc_combine(eye, 1, ray, nearest);
    hit.reflects = hit.object >= FLOOR;
    if (hit.object == FLOOR && stage == stages) {
        const double across = (hit.position.x + hit.position.y) * (0.7071 / TILE_SIDE);
        const double along = (hit.position.x - hit.position.y) * (0.7071 / TILE_SIDE);
        hit.object += ((long long)floor(across) + (long long)floor(along)) % 2 != 0;
    }
    return hit;
}

static const ball *ball_at(const ltc_scene *scene, const ltc_hit *hit) {
    return hit->object >= FIRST_BALL
               ? &stages[scene->options->scene].balls[hit->object - FIRST_BALL]
               : NULL;
}

/* The floor fades into the backdrop. */
static double presence(const ltc_stage *stage, const ltc_hit *hit) {
    const double far =
        ltc_dot(hit->position, hit->position) / (stage->floor_reach * stage->floor_reach);
    return hit->reflects ? (1 - far * far) * (1 - far * far) : 0;
}

/* A ball above the floor hides (r / d)^2 cos of its sky; squaring what is left darkens the contact.
 * Every method is multiplied by this, unless there are real shadows. */
static float floor_shade(const ltc_stage *stage, const ltc_hit *hit) {
    double open = 1;
    for (const ball *b = stage->balls; b < stage->balls + stage->ball_count; b++) {
        const double sine = b->radius / ltc_length(ltc_sub(b->center, hit->position));
        open *= 1 - sine * sine * sine;
    }
    return (float)(open * open * presence(stage, hit));
}

ltc_colour ltc_scene_glow(const ltc_scene *scene, const ltc_hit *hit) {
    const ball *b = ball_at(scene, hit);
    if (b)
        return ltc_colour_scale(
            b->colour, (float)(0.022 + 0.018 * (hit->position.z - b->center.z) / b->radius));
    if (hit->object == LAMP)
        return ltc_colour_scale(
            ltc_colour_product(scene->radiances[0],
                               ltc_lamp_colour(&scene->lights[0], hit->position)),
            2);
    const float haze = (float)(0.6 * (1 - presence(scene->stage, hit)));
    return ltc_colour_scale(
        sky, haze + (hit->reflects ? floor_colour.g * floor_shade(scene->stage, hit) : 0));
}

/* Balls are metal and the floor is a dielectric, unless one F0 is asked for. What passes through a
 * surface is 1 - Fresnel. Glass, and a model with no Fresnel term, are otherwise only tinted. */
static void set_material(const ltc_scene *scene, const ball *b, ltc_spot *spot) {
    const ltcfit_render_options *options = scene->options;
    const bool transmits = scene->brdf->model->flags & LTCFIT_MODEL_TRANSMITS;
    const float f0 = (float)(options->has_f0 ? options->f0 : LTCFIT_DIELECTRIC_F0);
    spot->f0 = spot->f90 = b ? b->colour : floor_colour;
    if (!options->has_f0 && (transmits || !ltc_has_fresnel(scene->brdf)))
        return;
    const bool passes = transmits && f0 < 1; /* as in a check, an F0 of 1 leaves Fresnel out */
    spot->f90 = ltc_colour_scale(white, passes ? 0 : 1);
    if (options->has_f0 || !b)
        spot->f0 = ltc_colour_scale(white, passes ? 1 - f0 : f0);
}

static ltcfit_vec3 in_frame(const ltcfit_vec3 frame[3], ltcfit_vec3 a) {
    return (ltcfit_vec3){ltc_dot(a, frame[0]), ltc_dot(a, frame[1]), ltc_dot(a, frame[2])};
}

void ltc_scene_spot(const ltc_scene *scene, const ltc_hit *hit, ltc_spot *spot) {
    const ball *b = ball_at(scene, hit);
    const bool anisotropic = ltc_is_anisotropic(scene->brdf);
    const ltcfit_vec3 normal =
        b ? ltc_unit(ltc_sub(hit->position, b->center)) : (ltcfit_vec3){0, 0, 1};
    const ltcfit_vec3 grain = {0.6, 0.3, 2};
    const ltcfit_vec3 side = ltc_unit(ltc_cross(normal, anisotropic ? grain : hit->view));
    const ltcfit_vec3 y = ltc_dot(side, side) > 0 ? side : ltc_perpendicular(normal);
    const ltcfit_vec3 frame[3] = {ltc_cross(y, normal), y, normal},
                      view = in_frame(frame, hit->view);
    double roughness = b ? b->roughness : scene->stage->floor_roughness[hit->object - FLOOR];
    if (scene->options->plain_floor && (!b || scene->stage != stages))
        roughness = scene->options->roughness;
    spot->point = (ltcfit_point){.roughness = roughness,
                                 .cos_theta = view.z,
                                 .roughness_y = anisotropic ? BRUSHED_RATIO * roughness : roughness,
                                 .azimuth = anisotropic ? atan2(view.y, view.x) : 0};
    set_material(scene, b, spot);
    const ltc_stage *stage = scene->stage;
    const bool shadows = scene->options->shadow_rays > 0;
    const float shade = b ? 1 : shadows ? (float)presence(stage, hit) : floor_shade(stage, hit);
    spot->blocker_count = 0;
    for (const ball *other = stage->balls; shadows && other < stage->balls + stage->ball_count;
         other++)
        if (other != b)
            spot->blockers[spot->blocker_count++] = (ltcfit_light){
                LTCFIT_SHAPE_SPHERE, in_frame(frame, ltc_sub(other->center, hit->position)),
                .radius = other->radius};
    spot->light_count =
        b || scene->brdf->model->flags & LTCFIT_MODEL_TRANSMITS ? scene->light_count : 1;
    for (int i = 0; i < spot->light_count; i++) {
        ltcfit_light *light = &spot->lights[i];
        *light = scene->lights[i];
        light->center = in_frame(frame, ltc_sub(light->center, hit->position));
        light->u = in_frame(frame, light->u);
        light->v = in_frame(frame, light->v);
        if (light->shape == LTCFIT_SHAPE_POLYGON)
            lamp_outline(light, spot->vertices[i]);
        spot->radiances[i] = ltc_colour_scale(scene->radiances[i], shade);
    }
}

double ltc_spot_clearance(const ltc_spot *spot, ltcfit_vec3 ray) {
    double nearest = INFINITY;
    for (int i = 0; i < spot->blocker_count; i++) {
        const double distance = ltc_lamp_distance(&spot->blockers[i], (ltcfit_vec3){0}, ray);
        nearest = distance < nearest ? distance : nearest;
    }
    return nearest;
}
