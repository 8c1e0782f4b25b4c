/* The geometry of lights. */
#pragma once

#include "light/vec3.h"

/* The name of a shape, or NULL past the last. */
const char *ltc_shape_name(size_t shape);

/* Whether a door hides the rectangle along a ray that meets it. */
bool ltc_meets_barn_door(const ltcfit_light *light, ltcfit_vec3 ray);

/* Twice a polygon's area, along the normal about which its vertices run counter-clockwise. */
ltcfit_vec3 ltc_polygon_normal(const ltcfit_vec3 *vertices, size_t count);

/* The (a, b, k) for which `direction` is a positive multiple of a u + b v + k center. */
ltcfit_vec3 ltc_plane_coordinates(ltcfit_vec3 direction, ltcfit_vec3 center, ltcfit_vec3 u,
                                  ltcfit_vec3 v);

/* The part of ltcfit_light_verify that keeps reads in bounds, and is cheap enough for every call.
 */
static inline bool ltc_light_in_range(const ltcfit_light *light) {
    return light && (unsigned)light->shape < LTCFIT_SHAPES &&
           (light->shape != LTCFIT_SHAPE_POLYGON ||
            (light->vertices && light->vertex_count <= LTCFIT_MAX_VERTICES));
}
