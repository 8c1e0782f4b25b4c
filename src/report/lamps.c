#include "report/lamps.h"

#include <stdlib.h>

#include "base/error.h"
#include "light/vec3.h"

static const double star[LTC_STAR_VERTICES][2] = {
    {0, 1},     {-0.3, 0.36},  {-1, 0.27},    {-0.48, -0.24}, {-0.62, -0.95},
    {0, -0.61}, {0.62, -0.95}, {0.48, -0.24}, {1, 0.27},      {0.3, 0.36}};

ltcfit_light ltc_lamp_of(ltcfit_test_light kind, ltcfit_vec3 center, ltcfit_vec3 u, ltcfit_vec3 v) {
    const double side = fmin(ltc_length(u), ltc_length(v));
    const ltcfit_vec3 square_u = ltc_scale(ltc_unit(u), side),
                      square_v = ltc_scale(ltc_unit(v), side);
    switch (kind) {
    case LTCFIT_TEST_POLYGON:
        return (ltcfit_light){LTCFIT_SHAPE_POLYGON, center, .u = square_u, .v = square_v};
    case LTCFIT_TEST_DISK:
        return (ltcfit_light){LTCFIT_SHAPE_DISK, center, .u = square_u, .v = square_v};
    case LTCFIT_TEST_ELLIPSE:
        return (ltcfit_light){LTCFIT_SHAPE_DISK, center, .u = u, .v = v};
    case LTCFIT_TEST_SPHERE:
        return (ltcfit_light){LTCFIT_SHAPE_SPHERE, center, .radius = 0.8 * side};
    case LTCFIT_TEST_TUBE:
        return (ltcfit_light){LTCFIT_SHAPE_TUBE, center, ltc_combine(u, 1, v, 0.45),
                              .radius = 0.13 * side};
    default:
        return (ltcfit_light){LTCFIT_SHAPE_RECT, center, .u = u, .v = v};
    }
}

void ltc_lamp_outline(ltcfit_light *light, ltcfit_vec3 vertices[LTC_STAR_VERTICES]) {
    for (int i = 0; i < LTC_STAR_VERTICES; i++)
        vertices[i] =
            ltc_add(light->center, ltc_combine(light->u, star[i][0], light->v, star[i][1]));
    light->vertices = vertices;
    light->vertex_count = LTC_STAR_VERTICES;
}

ltcfit_status ltc_lamp_texture(ltcfit_pyramid **texture, ltcfit_error *error) {
    enum { SIDE = 120, PANE = 24, GAP = 2 };
    static const ltc_colour panes[] = {{0.05f, 0.6f, 0.9f},
                                       {0.25f, 0.2f, 1},
                                       {1, 0.1f, 0.45f},
                                       {1, 0.3f, 0.06f},
                                       {1, 0.75f, 0.15f}};
    ltc_colour *texels = calloc((size_t)SIDE * SIDE, sizeof *texels);
    if (!texels)
        return LTC_OUT_OF_MEMORY(error);
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            if (x % PANE >= GAP / 2 && x % PANE < PANE - GAP / 2)
                texels[y * SIDE + x] = panes[x / PANE];
    const ltcfit_status status =
        ltcfit_pyramid_create((const float *)texels, SIDE, SIDE, texture, error);
    free(texels);
    return status;
}

/* The nearer root of a t^2 - 2 b t + c = 0 if `side` is -1, the farther if 1; or INFINITY. */
static double root(double a, double b, double c, double side) {
    const double discriminant = b * b - a * c;
    const double t = discriminant > 0 ? (b + side * sqrt(discriminant)) / a : 0;
    return t > 0 ? t : INFINITY;
}

double ltc_sphere_distance(ltcfit_vec3 center, double radius, ltcfit_vec3 origin, ltcfit_vec3 ray) {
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
        return ltc_sphere_distance(light->center, light->radius, origin, ray);
    const ltcfit_vec3 to = ltc_sub(light->center, origin);
    if (light->shape == LTCFIT_SHAPE_TUBE)
        return tube_distance(light, to, ray);
    const ltcfit_vec3 normal = ltc_cross(light->u, light->v);
    const double t = ltc_dot(to, normal) / ltc_dot(ray, normal);
    const ltcfit_vec3 offset = ltc_combine(ray, t, to, -1);
    const double a = share_of(light->u, offset), b = share_of(light->v, offset);
    const bool inside = t > 0 && fabs(a) <= 1 && fabs(b) <= 1 &&
                        (light->shape != LTCFIT_SHAPE_DISK || a * a + b * b <= 1) &&
                        (light->shape != LTCFIT_SHAPE_POLYGON || in_star(a, b));
    return inside ? t : INFINITY;
}

ltc_colour ltc_lamp_colour(const ltcfit_light *light, ltcfit_vec3 position) {
    double rgb[3] = {1, 1, 1};
    const ltcfit_vec3 offset = ltc_sub(position, light->center);
    if (light->texture)
        ltcfit_pyramid_read(light->texture, (share_of(light->u, offset) + 1) / 2,
                            (share_of(light->v, offset) + 1) / 2, 0, rgb);
    return ltc_colour_of(rgb);
}
