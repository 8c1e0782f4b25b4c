/* The scene of every render: a tiled floor and three spheres under two lights of one shape. */
#ifndef LTC_REPORT_SCENE_H
#define LTC_REPORT_SCENE_H

#include "report/colour.h"

#define LTC_SCENE_LIGHTS 2
#define LTC_STAR_VERTICES 10

typedef struct ltc_scene {
    ltcfit_light lights[LTC_SCENE_LIGHTS]; /* in world space; z is up */
    ltc_colour radiances[LTC_SCENE_LIGHTS];
    ltcfit_pyramid *texture;
    double floor_roughness[2]; /* of alternate tiles */
} ltc_scene;

/* What a camera ray meets. */
typedef struct ltc_hit {
    int object; /* differs across every edge in the picture */
    bool reflects;
    ltcfit_vec3 position, normal, view;
    double roughness;
} ltc_hit;

/* A hit as the BRDF sees it. The lights are in its tangent frame and refer to `vertices`. */
typedef struct ltc_spot {
    ltcfit_point point;
    ltcfit_light lights[LTC_SCENE_LIGHTS];
    ltcfit_vec3 vertices[LTC_SCENE_LIGHTS][LTC_STAR_VERTICES];
    ltc_colour weights[LTC_SCENE_LIGHTS]; /* radiance x the material's tint x contact shadow */
} ltc_spot;

/* For a BRDF that transmits, one light goes under the floor. Release `scene->texture` with
 * ltcfit_pyramid_free. */
ltcfit_status ltc_scene_create(ltc_scene *scene, const ltcfit_render_options *options,
                               bool transmits, ltcfit_error *error);

/* Follows the ray through (x, y), measured from the picture's top left corner in pixels. */
ltc_hit ltc_scene_trace(const ltc_scene *scene, int width, int height, double x, double y);

/* The light that no BRDF is asked about: a lamp's own, the backdrop, and a dim fill. */
ltc_colour ltc_scene_glow(const ltc_scene *scene, const ltc_hit *hit);

/* An anisotropic BRDF gets a material that is brushed. */
void ltc_scene_spot(const ltc_scene *scene, const ltc_hit *hit, bool anisotropic, ltc_spot *spot);

#endif
