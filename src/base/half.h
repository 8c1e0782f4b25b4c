/* IEEE 754 binary16, with subnormals and rounding to nearest even. */
#pragma once

#include "base/vmath.h"

#define LTC_HALF_MAX 65504.0f
#define LTC_HALF_MIN_NORMAL 0x1p-14f

static inline uint16_t ltc_half_from_float(float value) {
    const uint32_t sign = (ltc_float_bits(value) >> 16) & 0x8000;
    const float size = fabsf(value);
    const uint32_t bits = ltc_float_bits(size);
    if (!(size < 65520.0f))
        return (uint16_t)(sign | (isnan(size) ? 0x7e00 : 0x7c00));
    if (size < LTC_HALF_MIN_NORMAL)
        return (uint16_t)(sign | (uint32_t)ltc_roundf(size * 0x1p24f));
    const uint32_t rounded = bits + 0xfff + ((bits >> 13) & 1);
    return (uint16_t)(sign | ((rounded >> 13) - (112 << 10)));
}

static inline float ltc_half_to_float(uint16_t half) {
    const uint32_t bits = half & 0x7fffU;
    const float size = bits < 0x400    ? (float)bits * 0x1p-24f
                       : bits < 0x7c00 ? ltc_bits_float((bits + (112 << 10)) << 13)
                                       : ltc_bits_float(0x7f800000 | bits << 13);
    return half & 0x8000 ? -size : size;
}

static inline float ltc_round_to_half(float value) {
    return ltc_half_to_float(ltc_half_from_float(value));
}
