/* A named block of texels: what every container writes and reads. */
#pragma once

#include "base/common.h"

/* The limits of docs/limits.md. Writing obeys them too, so whatever is written can be read. */
#define LTC_MAX_FILE_BYTES ((size_t)512 << 20)
#define LTC_MAX_IMAGE_VALUES ((size_t)1 << 25)
#define LTC_MAX_FILE_VALUES ((size_t)1 << 26)
#define LTC_MAX_TEXTURE_SIDE 16384 /* also of depth and layers */
#define LTC_MAX_IMAGES 256         /* in one file */
#define LTC_MAX_RANK 8
#define LTC_MAX_NESTING 64

#define LTC_NAME_SIZE 128
#define LTC_TITLES_SIZE 1024
#define LTC_TEXTURE_CHANNELS 4 /* the most that a texture, or any UNORM image, has */

typedef struct ltc_image {
    char name[LTC_NAME_SIZE];                   /* empty if the file gave none */
    const char *path;                           /* that ltc_images_load was given, or NULL */
    int width, height, depth, layers, channels; /* each at least 1 */
    ltcfit_encoding encoding;
    /* [layer][slice][row][column][channel], row 0 first in every file. Always the values that the
     * texels stand for, never bit patterns or codes; writers do the rounding. */
    float *texels;

    /* UNORM only: value = sample * scale + bias, for a sample in [0, 1]. Without `mapped` the value
     * is the sample. Every container but raw and npy records the mapping. */
    bool mapped;
    bool is_product; /* source code declared `shape` as factors, which may be in any order */
    float scale[LTC_TEXTURE_CHANNELS], bias[LTC_TEXTURE_CHANNELS];

    /* Dimensions in the containers that are not textures, slowest first.
     * Writing: rank 0 means [layers][depth][height][width][channels] less unit layers and depth.
     * Reading: rank is 0 for a texture. Otherwise this is what the file declares or nests, perhaps
     * just one length, while `width` counts all the values and the other four sizes are 1. */
    int rank;
    size_t shape[LTC_MAX_RANK];
    const char *titles; /* of the channels, to write CSV rows that have no positions; or NULL */
} ltc_image;

/* The images of one file. Start from zeroes. */
typedef struct ltc_images {
    ltc_image *items;
    size_t count;
    size_t most_values; /* that a reader may put in one image; 0 leaves only the limits above */
    char titles[LTC_TITLES_SIZE]; /* a CSV file's, in lower case and parted by commas */
} ltc_images;

size_t ltc_image_values(const ltc_image *image);

/* The dimensions to write, as described at `shape`. Returns their number. */
int ltc_image_shape(const ltc_image *image, size_t shape[LTC_MAX_RANK]);

/* The product of `shape`, as a double so that it cannot overflow. */
double ltc_shape_values(const ltc_image *image);

/* Appends the dimensions to write, such as "[64][64][4]". */
void ltc_write_shape(ltc_text *out, const ltc_image *image);

/* Refuses an array that is empty or past the limit. */
ltcfit_status ltc_check_value_count(double values, ltcfit_error *error);

/* Refuses an array that is past `most_values`. Readers ask before they decode it. */
ltcfit_status ltc_images_admit(const ltc_images *images, size_t values, ltcfit_error *error);

/* Sets a texture's size, if it is within the limits. Set `channels` first. */
ltcfit_status ltc_image_set_size(ltc_image *image, uint32_t width, uint32_t height, uint32_t depth,
                                 uint32_t layers, ltcfit_error *error);

/* Sets the sizes of an array that is no texture, and its shape if it has none. */
void ltc_image_set_length(ltc_image *image, size_t values);

/* Checks the number of values against the limit and allocates zeroed texels, to be released by
 * free. */
ltcfit_status ltc_image_allocate(ltc_image *image, ltcfit_error *error);

/* Moves an allocated image into the list. On failure its texels are released. */
ltcfit_status ltc_images_add(ltc_images *images, ltc_image *image, ltcfit_error *error);
void ltc_images_free(ltc_images *images);

/* The image of this name, or NULL. */
const ltc_image *ltc_images_find(const ltc_images *images, const char *name);

#define LTC_ENCODING_BIT(encoding) (1U << (encoding))

/* Bytes a value. */
size_t ltc_encoding_size(ltcfit_encoding encoding);
bool ltc_encoding_is_unorm(ltcfit_encoding encoding);

/* Turns the samples of a UNORM image that was read without a mapping into values. Set `channels`
 * first. */
void ltc_image_apply_mapping(ltc_image *image, const float *scale, const float *bias);

/* Replaces each value by exactly what a reader will get back. */
void ltc_image_round(ltc_image *image);

/* Fails on the first value that is not finite or that the encoding cannot reach. */
ltcfit_status ltc_image_check_range(const ltc_image *image, ltcfit_error *error);

/* A value's UNORM code, or else its bit pattern as a half. */
uint16_t ltc_image_code(const ltc_image *image, size_t index);

/* What a reader will get back for a value. */
float ltc_image_rounded(const ltc_image *image, size_t index);

/* The value that a half's bit pattern or a UNORM code stands for. */
float ltc_code_value(const ltc_image *image, size_t channel, uint16_t code);

/* Appends every value in the image's encoding. */
void ltc_image_encode(const ltc_image *image, ltc_text *out);

/* Fills the allocated texels from values in the image's encoding. */
void ltc_image_decode(ltc_image *image, const void *bytes);

/* The mapping as one line of text, the same in every container that holds text. */
#define LTC_MAPPING_SIZE 256
void ltc_mapping_format(const ltc_image *image, char line[LTC_MAPPING_SIZE]);

/* If the text begins with such a line, sets the image's encoding, channels and mapping from it. */
bool ltc_mapping_parse(const char *text, size_t size, ltc_image *image);

/* The name that users type, or NULL past the last. */
const char *ltc_encoding_name(size_t encoding);
