/* Lights as patches of surface that can be sampled, and hit by rays from the origin. */
#pragma once

#include "light/truth.h"

typedef enum ltc_patch_kind {
    LTC_PATCH_RECT,     /* (a, b, 1) with |a|, |b| <= 1 */
    LTC_PATCH_DISK,     /* with a^2 + b^2 <= 1 */
    LTC_PATCH_TRIANGLE, /* with a, b >= 0 and a + b <= 1 */
    LTC_PATCH_CONE,     /* the directions within an angle of the third axis */
    LTC_PATCH_CYLINDER  /* the near side of one along the third axis, 1 away along the first */
} ltc_patch_kind;

typedef struct ltc_patch {
    ltc_patch_kind kind;
    float to_world[9], to_local[9];
    /* A flat patch's area times its plane's distance; a cone's solid angle; a cylinder's area. */
    float size;
    float radius, arc;         /* a cylinder's, with half its visible arc in turns */
    float middle, half_length; /* along its axis */
    bool subtracts;            /* a triangle of a fan that covers a notch of a concave polygon */
    const ltcfit_pyramid *texture; /* a rectangle's, or NULL */
} ltc_patch;

/* What a patch says about each direction of a batch. */
typedef struct ltc_sightings {
    float spread[LTCFIT_BATCH]; /* 1 / the density of its sampler; 0 where the direction misses */
    float a[LTCFIT_BATCH], b[LTCFIT_BATCH]; /* where on a textured rectangle */
} ltc_sightings;

/* Patches never hide each other, so a light's integral is the sum of theirs. */
typedef struct ltc_patches {
    const ltcfit_light *light;
    size_t count;
    ltcfit_vec3 normal; /* a polygon's */
} ltc_patches;

ltc_patches ltc_patches_of(const ltcfit_light *light);

/* Returns false if the origin cannot see this patch. */
bool ltc_patch_at(const ltc_patches *patches, size_t index, ltc_patch *patch);

/* Writes the batch's directions, towards points spread evenly over the patch. */
void ltc_patch_draw(const ltc_patch *patch, const ltc_square_points *points, ltcfit_isa isa,
                    ltcfit_batch *batch, ltc_sightings *seen);

/* Reads the batch's directions. */
void ltc_patch_trace(const ltc_patch *patch, const ltcfit_batch *batch, ltcfit_isa isa,
                     ltc_sightings *seen);

/* Adds `scale` times each term times the picture where it was seen.  */
void ltc_add_textured(const ltcfit_pyramid *texture, const ltc_sightings *seen, const float *terms,
                      const ltcfit_batch *batch, double scale, ltcfit_isa isa,
                      ltcfit_response *response);
