/* Pictures for lights, read as linear RGB with the primaries of sRGB. */
#pragma once

#include "base/mat3.h"
#include "io/container.h"

#define LTC_PICTURE_KINDS "PNG, JPEG, EXR, Radiance HDR or BMP"
#define LTC_MAX_PICTURE_TEXELS ((size_t)1 << 25)

typedef struct ltc_picture {
    const char *path;
    size_t most_texels; /* 0 means LTC_MAX_PICTURE_TEXELS */
    int width, height;
    float *rgb;           /* top row first, and multiplied by any alpha */
    ltcfit_names caveats; /* sentences on what was not taken as it stood */
} ltc_picture;

/* Reads the file at `picture->path`, whose bytes are `source`. Free the picture even on failure. */
ltcfit_status ltc_picture_read(const ltc_source *source, ltc_picture *picture, ltcfit_error *error);
void ltc_picture_free(ltc_picture *picture);

/* The rest is for the reader of each kind. */

/* How stored samples become light. */
typedef struct ltc_colour_space {
    double curve[5];      /* ICC's g, a, b, c, d: x < d ? c x : (a x + b)^g */
    const uint8_t *table; /* or else this many big-endian 16-bit values, evenly spaced */
    size_t table_size;
    bool perceptual_quantizer; /* or else SMPTE ST 2084 */
    ltc_mat3 to_xyz;           /* adapted to D50, as in ICC profiles */
} ltc_colour_space;

ltc_colour_space ltc_srgb(void);
void ltc_set_gamma(ltc_colour_space *space, double gamma);

/* `xy` holds the chromaticities of red, green, blue and white. */
void ltc_set_primaries(ltc_colour_space *space, const double xy[8]);

/* Takes the code points of ITU-T H.273: primaries, transfer, matrix and full range. */
ltcfit_status ltc_set_code_points(ltc_colour_space *space, const uint8_t codes[4],
                                  ltcfit_error *error);

/* Takes an ICC profile of a matrix and one curve, to which `space` then refers. Any other leaves
 * the space as it was, and gives the picture a caveat. */
ltcfit_status ltc_set_profile(ltc_colour_space *space, const uint8_t *profile, size_t size,
                              ltc_picture *picture, ltcfit_error *error);

/* The linear value of a sample from 0 to 1. */
double ltc_linear_value(const ltc_colour_space *space, double sample);

/* Sets the size if it is within the limits, and allocates a black picture. */
ltcfit_status ltc_picture_create(ltc_picture *picture, int64_t width, int64_t height,
                                 ltcfit_error *error);

/* Decoded grey or RGB, perhaps with alpha, of 1 or 2 bytes a sample. */
typedef struct ltc_samples {
    const void *data;
    int channels, bytes;
    int orientation; /* Exif's, from 1 to 8; 0 means 1 */
} ltc_samples;

/* Fills a picture that was created with the stored size, and turns it upright. */
ltcfit_status ltc_picture_decode(ltc_picture *picture, ltc_samples samples,
                                 const ltc_colour_space *space, ltcfit_error *error);

/* The orientation that a block of Exif data states, or 0. */
int ltc_exif_orientation(const uint8_t *exif, size_t size);

static inline uint32_t ltc_big_endian(const uint8_t *bytes, int count) {
    uint32_t value = 0;
    for (int i = 0; i < count; i++)
        value = value << 8 | bytes[i];
    return value;
}

/* Each leaves linear values, in the primaries that it gives `space`. */
typedef ltcfit_status ltc_picture_reader(const ltc_source *source, ltc_picture *picture,
                                         ltc_colour_space *space, ltcfit_error *error);
ltc_picture_reader ltc_png_read_picture, ltc_exr_read_picture, ltc_stb_read_picture;
