/* The scene's lights: where each shape stands, and how it looks to the camera. */
#ifndef LTC_REPORT_LAMPS_H
#define LTC_REPORT_LAMPS_H

#include "report/scene.h"

/* A light of this kind that fills the rectangle center +- u +- v. A polygon is a star in that
 * rectangle; it has no vertices until ltc_lamp_outline writes them. */
ltcfit_light ltc_lamp_of(ltcfit_test_light kind, ltcfit_vec3 center, ltcfit_vec3 u, ltcfit_vec3 v);
void ltc_lamp_outline(ltcfit_light *light, ltcfit_vec3 vertices[LTC_STAR_VERTICES]);

/* Panes of coloured glass, for the textured rectangle. */
ltcfit_status ltc_lamp_texture(ltcfit_pyramid **texture, ltcfit_error *error);

/* How far along a unit ray the thing is, or INFINITY. */
double ltc_sphere_distance(ltcfit_vec3 center, double radius, ltcfit_vec3 origin, ltcfit_vec3 ray);
double ltc_lamp_distance(const ltcfit_light *light, ltcfit_vec3 origin, ltcfit_vec3 ray);

/* The texture at a point on the light, or white. */
ltc_colour ltc_lamp_colour(const ltcfit_light *light, ltcfit_vec3 position);

#endif
