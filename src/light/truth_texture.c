/* The radiance of a textured rectangle, read with no prefiltering. */
#include "base/vmath.h"
#include "light/truth_patch.h"

/* A bilinear read, clamped at the picture's edges: its first texel, the steps to the next along
 * each axis, and the shares of those. Steps and texels count floats. */
typedef struct taps {
    int32_t first[LTCFIT_BATCH], right[LTCFIT_BATCH], up[LTCFIT_BATCH];
    float s[LTCFIT_BATCH], t[LTCFIT_BATCH];
} taps;

LTC_ISA_KERNEL(find_taps,
               (const ltc_sightings *seen, size_t count, int width, int height, taps *at),
               (seen, count, width, height, at)) {
    const float last_x = (float)(width - 1), last_y = (float)(height - 1);
    LTC_EACH(i, count) {
        const float x = ltc_clampf((seen->a[i] * (float)width + last_x) / 2, 0, last_x);
        const float y = ltc_clampf((last_y - seen->b[i] * (float)height) / 2, 0, last_y);
        const int32_t column = (int32_t)x, row = (int32_t)y;
        at->first[i] = 3 * (row * width + column);
        at->right[i] = x < last_x ? 3 : 0;
        at->up[i] = y < last_y ? 3 * width : 0;
        at->s[i] = x - (float)column;
        at->t[i] = y - (float)row;
    }
}

/* Red, green, blue and a spare, so that one instruction filters all three. */
typedef float colour __attribute__((vector_size(16)));

static colour colour_at(const float *rgb) { return (colour){rgb[0], rgb[1], rgb[2], 0}; }

static colour mix(colour a, colour b, float share) { return a + share * (b - a); }

void ltc_add_textured(const ltcfit_pyramid *texture, const ltc_sightings *seen, const float *terms,
                      const ltcfit_batch *batch, double scale, ltcfit_isa isa,
                      ltcfit_response *response) {
    size_t hits[LTCFIT_BATCH], hit_count = 0;
    for (size_t i = 0; i < batch->count; i++) {
        hits[hit_count] = i;
        hit_count += ltc_float_bits(terms[i]) != 0;
    }
    if (hit_count == 0)
        return;
    int width, height;
    const float *rgb = ltcfit_pyramid_level(texture, 0, &width, &height);
    taps at;
    find_taps(isa, seen, batch->count, width, height, &at);
    colour value = {0}, fresnel = {0};
    for (size_t k = 0; k < hit_count; k++) {
        const size_t i = hits[k];
        const float *low = rgb + at.first[i], *high = low + at.up[i];
        const colour lit =
            terms[i] * mix(mix(colour_at(low), colour_at(low + at.right[i]), at.s[i]),
                           mix(colour_at(high), colour_at(high + at.right[i]), at.s[i]), at.t[i]);
        value += lit;
        fresnel += batch->schlick[i] * lit;
    }
    for (int c = 0; c < 3; c++) {
        response->value[c] += scale * value[c];
        response->fresnel[c] += scale * fresnel[c];
    }
}
