/* The ways in which picture files state their colours. */
#include "io/picture.h"

#define D65 0.3127, 0.3290
#define REFERENCE_WHITE 203.0 /* the cd/m^2 that a radiance of 1 stands for in an HDR picture */

static const struct {
    int code;
    double xy[8];
} primaries[] = {{1, {0.64, 0.33, 0.30, 0.60, 0.15, 0.06, D65}},         /* BT.709 and sRGB */
                 {9, {0.708, 0.292, 0.170, 0.797, 0.131, 0.046, D65}},   /* BT.2020 */
                 {12, {0.680, 0.320, 0.265, 0.690, 0.150, 0.060, D65}}}; /* Display P3 */

ltc_colour_space ltc_srgb(void) {
    ltc_colour_space space = {.curve = {2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045}};
    ltc_set_primaries(&space, primaries[0].xy);
    return space;
}

void ltc_set_gamma(ltc_colour_space *space, double gamma) {
    memcpy(space->curve, (double[5]){gamma, 1}, sizeof space->curve);
}

/* The diagonal matrix of the responses to the white of chromaticity (x, y) and luminance 1. */
static ltc_mat3 response_to_white(ltc_mat3 response, double x, double y) {
    const ltc_mat3 column = {{x / y, 0, 0, 1, 0, 0, (1 - x - y) / y}};
    const ltc_mat3 to = ltc_mat3_product(response, column);
    return ltc_mat3_diagonal(to.m[0], to.m[3], to.m[6]);
}

/* The primaries are scaled to add up to the white, which Bradford's cone responses move to D50. */
void ltc_set_primaries(ltc_colour_space *space, const double xy[8]) {
    const ltc_mat3 cones = {
        {0.8951, 0.2664, -0.1614, -0.7502, 1.7135, 0.0367, 0.0389, -0.0685, 1.0296}};
    const ltc_mat3 unscaled = {{xy[0], xy[2], xy[4], xy[1], xy[3], xy[5], 1 - xy[0] - xy[1],
                                1 - xy[2] - xy[3], 1 - xy[4] - xy[5]}};
    const ltc_mat3 steps[] = {unscaled, cones,
                              ltc_mat3_inverse(response_to_white(cones, xy[6], xy[7])),
                              response_to_white(cones, 0.3457, 0.3585), ltc_mat3_inverse(cones)};
    space->to_xyz = response_to_white(ltc_mat3_inverse(unscaled), xy[6], xy[7]);
    for (size_t i = 0; i < LTC_COUNT(steps); i++)
        space->to_xyz = ltc_mat3_product(steps[i], space->to_xyz);
}

ltcfit_status ltc_set_code_points(ltc_colour_space *space, const uint8_t codes[4],
                                  ltcfit_error *error) {
    enum { SRGB = 13, PQ = 16 };
    /* Video's transfers are shown as BT.1886 has it, with a gamma of 2.4. */
    static const double gammas[PQ] = {
        [1] = 2.4, [4] = 2.2, [5] = 2.8, [6] = 2.4, [8] = 1, [14] = 2.4, [15] = 2.4};
    const double gamma = codes[1] < PQ ? gammas[codes[1]] : 0;
    size_t i = 0;
    while (i < LTC_COUNT(primaries) && primaries[i].code != codes[0])
        i++;
    if (i == LTC_COUNT(primaries) || !(gamma > 0 || codes[1] == SRGB || codes[1] == PQ) ||
        codes[2] != 0 || codes[3] != 1)
        return LTC_FAIL(error, LTCFIT_BAD_FILE,
                        "its colours, cICP %d/%d/%d/%d, are not read; save it as full-range sRGB "
                        "or as an EXR",
                        codes[0], codes[1], codes[2], codes[3]);
    ltc_set_primaries(space, primaries[i].xy);
    if (gamma > 0)
        ltc_set_gamma(space, gamma);
    space->perceptual_quantizer = codes[1] == PQ;
    return LTCFIT_OK;
}

typedef struct icc_tag {
    const uint8_t *data;
    size_t size; /* at least 12, or 0 if the profile lacks the tag */
} icc_tag;

static icc_tag find_tag(const uint8_t *profile, size_t size, const char *name) {
    for (size_t i = 0, at = 132; at + 12 <= size && i < ltc_big_endian(profile + 128, 4);
         i++, at += 12) {
        const size_t offset = ltc_big_endian(profile + at + 4, 4);
        const size_t length = ltc_big_endian(profile + at + 8, 4);
        if (!memcmp(profile + at, name, 4) && length >= 12 && offset < size &&
            length <= size - offset)
            return (icc_tag){profile + offset, length};
    }
    return (icc_tag){0};
}

static double fixed_point(const uint8_t *bytes) {
    return (int32_t)ltc_big_endian(bytes, 4) / 65536.0;
}

static bool take_curve(ltc_colour_space *space, icc_tag tag) {
    if (tag.size && !memcmp(tag.data, "curv", 4)) {
        space->table_size = ltc_big_endian(tag.data + 8, 4);
        if (space->table_size > (tag.size - 12) / 2)
            return false;
        ltc_set_gamma(space, space->table_size ? ltc_big_endian(tag.data + 12, 2) / 256.0 : 1);
        space->table = space->table_size > 1 ? tag.data + 12 : NULL;
        return true;
    }
    const uint32_t type = tag.size && !memcmp(tag.data, "para", 4) ? tag.data[9] : UINT32_MAX;
    const size_t count = type == 0 ? 1 : type == 3 ? 5 : 0;
    if (!count || tag.size < 12 + 4 * count)
        return false;
    ltc_set_gamma(space, 1);
    for (size_t i = 0; i < count; i++)
        space->curve[i] = fixed_point(tag.data + 12 + 4 * i);
    return true;
}

ltcfit_status ltc_set_profile(ltc_colour_space *space, const uint8_t *profile, size_t size,
                              ltc_picture *picture, ltcfit_error *error) {
    static const char *const names[3][2] = {{"rXYZ", "rTRC"}, {"gXYZ", "gTRC"}, {"bXYZ", "bTRC"}};
    ltc_colour_space found = *space;
    const icc_tag grey = find_tag(profile, size, "kTRC");
    const icc_tag curve = grey.size ? grey : find_tag(profile, size, "rTRC");
    bool taken = take_curve(&found, curve);
    for (size_t i = 0; taken && !grey.size && i < 3; i++) {
        const icc_tag column = find_tag(profile, size, names[i][0]);
        const icc_tag own = find_tag(profile, size, names[i][1]);
        taken = column.size >= 20 && own.data && curve.data && own.size == curve.size &&
                !memcmp(own.data, curve.data, own.size);
        for (size_t row = 0; taken && row < 3; row++)
            found.to_xyz.m[3 * row + i] = fixed_point(column.data + 8 + 4 * row);
    }
    if (!taken)
        return ltc_names_add(&picture->caveats, error,
                             "its ICC profile is not a matrix and one curve, so it is taken as "
                             "sRGB; convert it to sRGB for true colours");
    *space = found;
    return LTCFIT_OK;
}

double ltc_linear_value(const ltc_colour_space *space, double sample) {
    if (space->perceptual_quantizer) {
        const double root = pow(sample, 32 / 2523.0);
        const double ratio = fmax(root - 107 / 128.0, 0) / (2413 / 128.0 - 2392 / 128.0 * root);
        return pow(ratio, 8192 / 1305.0) * 10000 / REFERENCE_WHITE;
    }
    if (space->table) {
        const double at = sample * (double)(space->table_size - 1);
        const double below = fmin(floor(at), (double)space->table_size - 2);
        const uint8_t *pair = space->table + 2 * (size_t)below;
        const double low = ltc_big_endian(pair, 2), high = ltc_big_endian(pair + 2, 2);
        return (low + (at - below) * (high - low)) / 65535;
    }
    const double *curve = space->curve;
    return sample < curve[4] ? curve[3] * sample : pow(curve[1] * sample + curve[2], curve[0]);
}
