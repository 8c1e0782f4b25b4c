/* A picture's levels, each half the size of the last, as a GPU's mip levels are. */
#pragma once

#include "base/common.h"

enum { LTC_MAX_LEVELS = 14 };

typedef struct ltc_level {
    int width, height;
    float *rgb;
} ltc_level;

struct ltcfit_pyramid {
    int level_count;
    ltc_level levels[LTC_MAX_LEVELS];
};

/* Reads (s, t) in the unit square as a trilinear sampler does. Level 0 is the picture itself. */
void ltc_pyramid_read(const ltcfit_pyramid *pyramid, double s, double t, double level,
                      double rgb[3]);
