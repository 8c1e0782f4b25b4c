/* Colours and colour maps. */
#ifndef LTC_REPORT_COLOUR_H
#define LTC_REPORT_COLOUR_H

#include "ltcfit.h"

#define LTC_RAMP_STOPS 9

/* Linear RGB. */
typedef struct ltc_colour {
    float r, g, b;
} ltc_colour;

/* Evenly spaced sRGB colours, as 0xRRGGBB. */
typedef struct ltc_ramp {
    uint32_t stops[LTC_RAMP_STOPS];
} ltc_ramp;

/* The first grows steadily lighter. The second is dark in the middle, for a signed value. */
extern const ltc_ramp ltc_rising_ramp, ltc_signed_ramp;
extern const ltc_colour ltc_background, ltc_ink, ltc_faint_ink;

/* The colour at t in [0, 1]; NaN is green, which neither ramp holds. */
ltc_colour ltc_ramp_at(const ltc_ramp *ramp, float t);

uint8_t ltc_srgb_byte(float linear);

#endif
