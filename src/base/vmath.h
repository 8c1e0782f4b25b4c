/* Branch-free float functions that vectorise and give the same bits on every processor. */
#pragma once

#include "base/kernel.h"

#define LTC_PI 3.14159265358979323846
#define LTC_PI_F 3.14159265f

/* These return `b` if either argument is NaN. */
LTC_INLINE float ltc_minf(float a, float b) { return a < b ? a : b; }
LTC_INLINE float ltc_maxf(float a, float b) { return a > b ? a : b; }
LTC_INLINE float ltc_clampf(float x, float low, float high) {
    return ltc_minf(ltc_maxf(x, low), high);
}
LTC_INLINE float ltc_squaref(float x) { return x * x; }

LTC_INLINE uint32_t ltc_float_bits(float x) {
    uint32_t bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

LTC_INLINE float ltc_bits_float(uint32_t bits) {
    float x;
    memcpy(&x, &bits, sizeof x);
    return x;
}

/* The nearest whole number, for |x| < 2^22. */
LTC_INLINE float ltc_roundf(float x) { return (x + 12582912.0f) - 12582912.0f; }

/* sin(2 pi t) for |t| <= 1/4, by its Taylor series; the error is under 2e-7. */
LTC_INLINE float ltc_sin_quarter(float t) {
    const float x = 2 * LTC_PI_F * t, s = x * x;
    return x +
           x * s *
               (-1.0f / 6 + s * (1.0f / 120 + s * (-1.0f / 5040 +
                                                   s * (1.0f / 362880 + s * (-1 / 39916800.0f)))));
}

/* sin(2 pi t) and cos(2 pi t). */
LTC_INLINE float ltc_sin_turns(float t) {
    const float turn = t - ltc_roundf(t), size = fabsf(turn);
    return copysignf(ltc_sin_quarter(ltc_minf(size, 0.5f - size)), turn);
}

LTC_INLINE float ltc_cos_turns(float t) {
    return ltc_sin_quarter(0.25f - fabsf(t - ltc_roundf(t)));
}

/* e^x = 2^k e^r with |r| <= ln 2 / 2. Returns 0 under e^-87. */
LTC_INLINE float ltc_expf(float x) {
    const float held = ltc_clampf(x, -87, 88), k = ltc_roundf(held * 1.44269504f);
    const float r = (held - k * 0.693359375f) + k * 2.12194440e-4f;
    const float series =
        1 + r * (1 + r * (0.5f +
                          r * (1.0f / 6 + r * (1.0f / 24 + r * (1.0f / 120 + r * (1.0f / 720))))));
    return x < -87 ? 0 : series * ltc_bits_float((uint32_t)((int32_t)k + 127) << 23);
}

/* ln x = k ln 2 + 2 atanh((m - 1) / (m + 1)) with x = 2^k m and m near 1, for normal x > 0. */
LTC_INLINE float ltc_logf(float x) {
    const uint32_t root_half = 0x3f3504f3, shifted = ltc_float_bits(x) + (0x3f800000 - root_half);
    const float k = (float)((int32_t)(shifted >> 23) - 127);
    const float m = ltc_bits_float((shifted & 0x7fffff) + root_half);
    const float t = (m - 1) / (m + 1), s = t * t;
    return k * 0.693147181f +
           t * (2 + s * (2.0f / 3 + s * (0.4f + s * (2.0f / 7 + s * (2.0f / 9)))));
}
