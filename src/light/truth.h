/* Ground truth for many lights at one point. */
#pragma once

#include "brdf/brdf.h"

/* A rank-1 lattice with a random shift. Each point alone is uniform, so sums are unbiased. */
typedef struct ltc_shifted_lattice {
    uint32_t count;  /* a power of two, and a multiple of LTC_LANES */
    uint32_t step_v; /* in 2^-32 of the square's side, as is shift_v */
    uint32_t shift_v;
    float shift_u; /* within a column */
} ltc_shifted_lattice;

typedef struct ltc_square_points {
    float u[LTCFIT_BATCH], v[LTCFIT_BATCH];
    size_t count;
} ltc_square_points;

/* Derives an unrelated seed for each `stream`. */
uint64_t ltc_seed_for(uint64_t seed, uint64_t stream);

/* The smallest lattice of at least `count` points, up to LTCFIT_MAX_SAMPLES. */
ltc_shifted_lattice ltc_shifted_lattice_of(int count, uint64_t seed);

/* The batch that starts at point `first`, which is a multiple of LTCFIT_BATCH. */
void ltc_shifted_lattice_points(const ltc_shifted_lattice *lattice, uint32_t first, ltcfit_isa isa,
                                ltc_square_points *points);

typedef struct ltc_truth_plan {
    int lobe_samples;  /* drawn once, for all the lights */
    int light_samples; /* drawn from each */
    uint64_t seed;
    /* If not NULL, whether something hides the light along a unit ray that meets it. */
    bool (*is_hidden)(const void *scene, const ltcfit_light *light, ltcfit_vec3 ray);
    const void *scene;
} ltc_truth_plan;

/* Writes the integrals of f over each light and, unless `whole` is NULL, over the whole sphere.
 * Only the former have a model's own Fresnel term, since tables hold Schlick's. */
void ltc_integrate_lights(ltc_closure *closure, const ltcfit_light *lights, size_t count,
                          const ltc_truth_plan *plan, ltcfit_response *responses,
                          ltcfit_response *whole);

/* The integrals of f over the whole sphere alone. */
ltcfit_response ltc_integrate_whole(ltc_closure *closure, int samples);

/* cosine / pi as a model. */
extern const ltcfit_model ltc_model_cosine;
