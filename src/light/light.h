/* The steps of shading a light, for the rest of the library. */
#pragma once

#include "light/pyramid.h"
#include "light/shader.h"
#include "light/shapes.h"

/* The stock shader that cuts nothing off a light, as in three.js. */
extern const ltcfit_integrator ltc_clipless;

/* The table's lobes as ltcfit_table_lookup gave them at this point. The material refers to the
 * table. A NULL integrator is the default one, here and below. */
void ltc_material_init(ltc_material *material, const ltcfit_table *table, const ltcfit_lobe *lobes,
                       ltcfit_point point, const ltcfit_integrator *integrator);

/* Any lobes, which nothing corrects. With a `count` of 0 it is Lambert's cosine. */
void ltc_material_of_lobes(ltc_material *material, const ltcfit_lobe *lobes, int count,
                           const ltcfit_integrator *integrator);

ltcfit_response ltc_shade(const ltc_material *material, const ltcfit_light *light);

/* Both steps, for one light. */
ltcfit_response ltc_shade_lobes(const ltcfit_table *table, const ltcfit_lobe *lobes,
                                ltcfit_point point, const ltcfit_light *light,
                                const ltcfit_integrator *integrator);

/* What a white Lambertian surface reflects in a shader that was written for this horizon. */
ltcfit_response ltc_shade_lambert(const ltcfit_light *light, ltcfit_horizon horizon);

/* The share of the lobe W that the light covers, from 0 to 1. The texture is not read. */
double ltc_form_factor(const float w[9], const ltcfit_light *light,
                       const ltcfit_integrator *integrator);

/* The vector form factor of the light in the cosine space of W. A NULL W is Lambert's. */
ltcfit_vec3 ltc_vector_form_factor(const float w[9], const ltcfit_light *light,
                                   const ltcfit_integrator *integrator);

/* For comparison, what engines do without a table: isotropic GGX at one point of the light, with a
 * widened lobe and a cosine that wraps round the horizon. The view's azimuth is taken as 0. */
ltcfit_response ltc_shade_representative(ltcfit_point point, const ltcfit_light *light);

/* The sphere channel: a cap's cosine integral above the horizon over pi `length`, where z is the
 * cosine of its axis and `length` = |F| is the squared sine of its half-angle. Texel (i, j) of an
 * S x T table holds z = 2 i / (S - 1) - 1 and length = j / (T - 1). */
double ltc_sphere_channel(double z, double length);
