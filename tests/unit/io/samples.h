/* Images and files for the tests of containers. */
#ifndef TESTS_IO_SAMPLES_H
#define TESTS_IO_SAMPLES_H

#include "io/container.h"
#include "testing.h"

#define assert_mentions(message, words)                         \
    do {                                                        \
        if (!strstr(message, words))                            \
            fail_msg("'%s' does not say '%s'", message, words); \
    } while (0)

/* Seeded values of many sizes. Release the texels with free. */
static inline ltc_image sample_image(int width, int height, int depth, int layers, int channels,
                                     ltcfit_encoding encoding) {
    ltc_image image = {"ltc_1", NULL, width, height, depth, layers, channels, .encoding = encoding};
    assert_ok(ltc_image_allocate(&image, NULL));
    uint64_t seed = 7;
    for (size_t i = 0; i < ltc_image_values(&image); i++)
        image.texels[i] = (float)((next_random(&seed) - 0.4) * exp(12 * next_random(&seed) - 10));
    image.mapped = ltc_encoding_is_unorm(encoding);
    for (int i = 0; i < LTC_TEXTURE_CHANNELS; i++) {
        image.bias[i] = -3 - (float)i;
        image.scale[i] = 8 + 1.1f * (float)i;
    }
    return image;
}

static inline ltc_text file_of(ltcfit_format format, const ltc_image *image, bool zstd) {
    ltc_text file = {0};
    assert_ok(ltc_container_write(
        format, &(ltc_document){image, 1, "A note.\nIts [2nd] line: 1, 2", .zstd = zstd}, &file,
        NULL));
    return file;
}

static inline ltc_image *image_at(const ltc_images *images, size_t index) {
    assert_true(index < images->count);
    if (!images->items)
        abort(); /* not reached; the static analyser does not know that a failed assertion jumps */
    return &images->items[index];
}

static inline bool is_built(ltcfit_format format) { return ltc_container_of(format)->read; }

/* Recognises and reads a copy that ends where the bytes do, so that a sanitizer sees an overrun. */
static inline ltcfit_status read_bytes(const char *name, const char *bytes, size_t size,
                                       ltcfit_encoding raw_encoding, ltc_images *images,
                                       ltcfit_error *error) {
    char *copy = calloc(size + 1, 1);
    memcpy(copy, bytes, size);
    ltcfit_format format;
    ltcfit_status status = ltc_container_recognise(name, copy, size, &format, error);
    if (status == LTCFIT_OK)
        status = ltc_container_read(format, &(ltc_source){copy, size, raw_encoding}, images, error);
    free(copy);
    return status;
}

static inline ltcfit_status read_as(ltcfit_format format, const ltc_text *file, size_t size,
                                    ltcfit_encoding raw_encoding, ltc_images *images,
                                    ltcfit_error *error) {
    char name[32];
    snprintf(name, sizeof name, "table.%s", ltc_container_of(format)->extension);
    return read_bytes(name, file->data, size, raw_encoding, images, error);
}

static inline void assert_refused(const char *name, const char *bytes, size_t size,
                                  const char *cause) {
    ltc_images images = {0};
    ltcfit_error error;
    assert_int_equal(read_bytes(name, bytes, size, LTCFIT_ENCODING_HALF, &images, &error),
                     LTCFIT_BAD_FILE);
    assert_mentions(error.message, cause);
    assert_null(strchr(error.message, '\n'));
    ltc_images_free(&images);
}

#endif
