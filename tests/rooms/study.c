#include "study.h"

#include <stdio.h>
#include <string.h>

#include "brdf/brdf.h"
#include "light/correction.h"
#include "light/light.h"

const double roughnesses[LEVELS] = {0.1, 0.2, 0.35, 0.55, 0.8};
static const ltcfit_truth_options truth_options = {.samples = 1024};

bool study_open(study *s, const char *folder, const char *shape, int brdf_samples) {
    ltcfit_error error = {.message = "the shape or the table's BRDF is of no known kind"};
    s->shape = 0;
    while (s->shape < LTCFIT_SHAPES && strcmp(shape, ltc_shape_name(s->shape)) != 0)
        s->shape++;
    if (s->shape == LTCFIT_SHAPES || ltcfit_load(&folder, 1, NULL, &s->loaded, &error) ||
        !ltc_brdf_of_label(&s->loaded.table->brdf, &s->brdf)) {
        fprintf(stderr, "rooms: %s\n", error.message);
        return false;
    }
    s->anisotropic = s->loaded.table->symmetry == LTCFIT_ANISOTROPIC;
    for (int source = OURS; source <= STOCK; source++)
        s->integrators[source] = ltcfit_integrator_for(&s->loaded.layout, NULL, source == STOCK);
    ltcfit_integrator *ours = &s->integrators[OURS];
    ours->horizon = ltc_horizon_to_suit(s->loaded.table, ours->horizon);
    ours->brdf = &s->brdf;
    ours->brdf_samples = brdf_samples;
    return true;
}

ltcfit_response study_reflect(const study *s, int source, ltcfit_point point,
                              const ltcfit_light *light) {
    ltcfit_response lit;
    if (source == TRUTH)
        ltcfit_ground_truth(&s->brdf, point, light, &truth_options, &lit, NULL);
    else
        lit = ltcfit_shade(s->loaded.table, point, light, &s->integrators[source]);
    lit.fresnel[0] = ltc_has_fresnel(&s->brdf) ? lit.fresnel[0] : 0;
    return lit;
}

double study_diffuse(const study *s, int source, const room_pixel *pixel) {
    ltcfit_response lit;
    if (source == TRUTH)
        ltcfit_ground_truth(NULL, pixel->point, &pixel->light, &truth_options, &lit, NULL);
    else
        lit = ltc_shade_lambert(&pixel->light, s->integrators[source].horizon);
    return lit.value[0];
}

void study_shade(const study *s, int source, const room_pixel *pixel, int level, double diffuse,
                 float radiance[MATERIALS]) {
    ltcfit_point point = pixel->point;
    point.roughness = roughnesses[level];
    point.roughness_y = point.roughness * (s->anisotropic ? 0.55 : 1);
    ltcfit_light light = pixel->light;
    ltcfit_vec3 corners[ROOM_CORNERS];
    if (s->loaded.table->brdf.transmits) { /* glass is lit by the room's mirror image */
        light.center.z *= -1, light.u.z *= -1, light.v.z *= -1;
        for (size_t i = 0; light.shape == LTCFIT_SHAPE_POLYGON && i < light.vertex_count; i++)
            corners[i] = pixel->corners[i], corners[i].z *= -1;
        light.vertices = corners;
    }
    const ltcfit_response lit = study_reflect(s, source, point, &light);
    radiance[METAL] = (float)(0.9 * lit.value[0] + 0.1 * lit.fresnel[0]);
    radiance[DIELECTRIC] = (float)(0.04 * lit.value[0] + 0.96 * lit.fresnel[0] + 0.1 * diffuse);
}
