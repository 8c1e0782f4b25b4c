/* A picture's levels, each half the size of the last, as a GPU's mip levels are. */
#ifndef LTC_LIGHT_PYRAMID_H
#define LTC_LIGHT_PYRAMID_H

#include "ltcfit.h"

/* The size of the texels to read on a textured rectangle, over its distance in cosine space. */
#define LTC_BLUR_PER_DISTANCE 1.25

enum { LTC_MAX_LEVELS = 14 };
_Static_assert(LTCFIT_MAX_PICTURE_SIDE >> LTC_MAX_LEVELS == 0, "too few levels");

typedef struct ltc_level {
    int width, height;
    float *rgb;
} ltc_level;

struct ltcfit_pyramid {
    int level_count;
    ltc_level levels[LTC_MAX_LEVELS];
};

#endif
