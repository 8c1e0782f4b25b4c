/* The shader of data/shaders, as the library runs it. */
#pragma once

#include "base/common.h"

/* A table at one point. Make it once with ltc_material_init, and use it for every light. */
typedef struct ltc_material {
    ltcfit_lobe lobes[LTCFIT_MAX_LOBES];
    int lobe_count; /* 0 for Lambert's cosine */
    bool anisotropic;
    float view[3], roughness[2];
    float traits[4]; /* as ltc_traits_of writes them */
    int horizon;     /* an ltcfit_horizon */
    int samples;     /* of the BRDF on each light */
    bool ignore_surface;
    bool exact;       /* whether it takes the shader that is written for LTCFIT_HORIZON_CLIP */
    ltcfit_brdf brdf; /* with no model, only Fresnel is corrected */
    int function;     /* the BRDF's ltc_brdf_function */
    const ltcfit_table *sphere_table; /* if its sphere channel is read */
    uint64_t surface[128];            /* the shader's LtcSurface */
} ltc_material;

/* Makes `surface` from the other fields. */
void ltc_shader_prepare(ltc_material *material);

ltcfit_response ltc_shader_reflect(const ltc_material *material, const ltcfit_light *light);

/* The light's vector form factor under one lobe. Unless it is NULL, `share` gets the share of that
 * lobe which the light covers. */
ltcfit_vec3 ltc_shader_cover(const ltc_material *material, int lobe, const ltcfit_light *light,
                             double *share);

/* ltcfit_light_sample and ltcfit_light_density, which return the density and check nothing. */
double ltc_shader_sample(const ltc_material *material, const ltcfit_light *light, double s,
                         double t, ltcfit_vec3 *position);
double ltc_shader_density(const ltc_material *material, const ltcfit_light *light,
                          ltcfit_vec3 direction);
