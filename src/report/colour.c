#include "report/colour.h"

#include "base/vmath.h"

const ltc_ramp ltc_rising_ramp = {
    {0x0d1021, 0x25205a, 0x53278a, 0x873093, 0xb93f84, 0xe25a67, 0xf88a4e, 0xfdc162, 0xfcf6bd}};
const ltc_ramp ltc_signed_ramp = {
    {0xcdf0ff, 0x62b8f6, 0x2f7bd0, 0x21467c, 0x15171c, 0x6e3320, 0xc65a24, 0xf59a45, 0xffe9b8}};
const ltc_colour ltc_background = {0.004f, 0.005f, 0.007f};
const ltc_colour ltc_ink = {0.85f, 0.86f, 0.88f};
const ltc_colour ltc_faint_ink = {0.33f, 0.36f, 0.41f};

LTC_INLINE float power(float x, float exponent) { return ltc_expf(exponent * ltc_logf(x)); }

static float blend_channel(uint32_t from, uint32_t to, int shift, float share) {
    const float low = (float)(from >> shift & 255), high = (float)(to >> shift & 255);
    const float encoded = (low + share * (high - low)) / 255;
    return encoded <= 0.04045f ? encoded / 12.92f : power((encoded + 0.055f) / 1.055f, 2.4f);
}

ltc_colour ltc_ramp_at(const ltc_ramp *ramp, float t) {
    if (isnan(t))
        return (ltc_colour){0, 1, 0};
    const float at = ltc_clampf(t, 0, 1) * (LTC_RAMP_STOPS - 1);
    const int below = (int)ltc_minf(at, LTC_RAMP_STOPS - 2);
    const uint32_t from = ramp->stops[below], to = ramp->stops[below + 1];
    const float share = at - (float)below;
    return (ltc_colour){blend_channel(from, to, 16, share), blend_channel(from, to, 8, share),
                        blend_channel(from, to, 0, share)};
}

void ltc_srgb_encode(const float *linear, size_t count, uint8_t *bytes) {
    LTC_EACH(i, count) {
        const float x = ltc_clampf(linear[i], 1e-9f, 1);
        const float encoded = x <= 0.0031308f ? 12.92f * x : 1.055f * power(x, 1 / 2.4f) - 0.055f;
        bytes[i] = (uint8_t)(255 * encoded + 0.5f);
    }
}
