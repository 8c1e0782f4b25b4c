/* A table's folder, with the shaders and the ground truth that rooms are drawn by. */
#ifndef ROOMS_STUDY_H
#define ROOMS_STUDY_H

#include "room.h"

enum { LEVELS = 5 };
enum { METAL, DIELECTRIC, MATERIALS };
enum { OURS, STOCK, TRUTH, SOURCES };

extern const double roughnesses[LEVELS];

typedef struct study {
    ltcfit_loaded loaded;
    ltcfit_brdf brdf;
    ltcfit_integrator integrators[TRUTH];
    ltcfit_shape shape;
    bool anisotropic;
} study;

/* Fails with a message on stderr. The study must stay where it is. */
bool study_open(study *s, const char *folder, const char *shape, int brdf_samples);

/* What the table's BRDF reflects of a light. */
ltcfit_response study_reflect(const study *s, int source, ltcfit_point point,
                              const ltcfit_light *light);

/* What a white diffuse surface reflects at a pixel. */
double study_diffuse(const study *s, int source, const room_pixel *pixel);

/* A pixel's radiance as each material, at one of the roughnesses. */
void study_shade(const study *s, int source, const room_pixel *pixel, int level, double diffuse,
                 float radiance[MATERIALS]);

#endif
