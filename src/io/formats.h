/* The writers and readers that container.c lists, and what they share. */
#pragma once

#include "base/system.h"
#include "io/container.h"
#include "io/text.h"

ltc_writer ltc_dds_write, ltc_dds10_write, ltc_ktx2_write, ltc_exr_write, ltc_png_write,
    ltc_raw_write, ltc_npy_write, ltc_csv_write, ltc_json_write, ltc_octave_write;
ltcfit_status ltc_source_write(ltcfit_format format, const ltc_document *document, ltc_text *out,
                               ltcfit_error *error);
ltc_reader ltc_dds_read, ltc_ktx2_read, ltc_exr_read, ltc_png_read, ltc_raw_read, ltc_npy_read,
    ltc_csv_read, ltc_octave_read, ltc_source_read;

/* The keys under which KTX2, PNG and EXR keep a note and a UNORM mapping. */
#define LTC_NOTE_KEY "ltcfit.conventions"
#define LTC_MAPPING_KEY "ltcfit.mapping"

#define LTC_IS_SRGB \
    "its texels are sRGB, which a GPU would decode as colours; save a table as linear data"

/* In source code, what precedes the dimensions in the comment above a flat array. */
#define LTC_SHAPE_LABEL "shape "

/* In JSON, what follows an array's name in the key of its dimensions. */
#define LTC_SHAPE_SUFFIX "_shape"

/* Fails unless the file has `size` bytes from `offset` on. */
static inline ltcfit_status ltc_need_bytes(const ltc_source *source, uint64_t offset, uint64_t size,
                                           ltcfit_error *error) {
    if (offset <= source->size && size <= source->size - offset)
        return LTCFIT_OK;
    return LTC_FAIL(error, LTCFIT_BAD_FILE,
                    "the file is truncated: it has %zu bytes of at least %.0f", source->size,
                    (double)offset + (double)size);
}

static inline size_t ltc_image_bytes(const ltc_image *image) {
    return ltc_image_values(image) * ltc_encoding_size(image->encoding);
}

/* Adds an image whose sizes are set, and whose values lie at `offset`. */
static inline ltcfit_status ltc_add_encoded(const ltc_source *source, uint64_t offset,
                                            ltc_image *image, ltc_images *images,
                                            ltcfit_error *error) {
    LTC_TRY(ltc_need_bytes(source, offset, ltc_image_bytes(image), error));
    LTC_TRY(ltc_image_allocate(image, error));
    ltc_image_decode(image, source->data + offset);
    return ltc_images_add(images, image, error);
}

/* Takes the mapping that a file records, which must suit the texels that it holds. */
static inline ltcfit_status ltc_take_mapping(const char *text, size_t size, ltc_image *image,
                                             ltcfit_error *error) {
    ltc_image mapped = *image;
    if (!ltc_mapping_parse(text, size, &mapped) || mapped.channels != image->channels ||
        !ltc_encoding_is_unorm(image->encoding))
        return LTC_FAIL(error, LTCFIT_BAD_FILE, "its value mapping does not suit its texels");
    mapped.encoding = image->encoding;
    *image = mapped;
    return LTCFIT_OK;
}

/* What the readers of text share: a position, and the array that is being collected. */
typedef struct ltc_scanner {
    const char *start, *at, *end; /* `end` is a NUL */
    ltc_images *images;
    ltcfit_error *error;
    float *values; /* of the present array */
    size_t count, capacity;
    size_t arrays, total; /* that this file has added */
} ltc_scanner;

/* Starts past any byte order mark. Release `values` when done. */
ltc_scanner ltc_scanner_of(const ltc_source *source, ltc_images *images, ltcfit_error *error);

/* Fails with a message about the line of `at`. */
ltcfit_status ltc_scanner_fail(const ltc_scanner *scanner, const char *format, ...) LTC_PRINTF(2);

/* Fails because what stands at `at` is not a number. */
ltcfit_status ltc_scanner_fail_on_word(ltc_scanner *scanner);

/* Collects a value, or fails at the limit. */
ltcfit_status ltc_scanner_push(ltc_scanner *scanner, double value);

/* Adds the collected values as an array with the name, encoding and shape of `image`. */
ltcfit_status ltc_scanner_add(ltc_scanner *scanner, ltc_image *image);

/* The end of the line that holds `at`, and the start of the next. Lines end in LF, CRLF or CR. */
const char *ltc_line_end(const ltc_scanner *scanner, const char *at);
const char *ltc_next_line(const ltc_scanner *scanner, const char *at);

/* Code copied from a web page has no-break spaces too. */
static inline const char *ltc_skip_space(const char *at) {
    while (*at == ' ' || (*at >= '\t' && *at <= '\r') || (at[0] == '\xc2' && at[1] == '\xa0'))
        at += *at == '\xc2' ? 2 : 1;
    return at;
}

/* Reads the number that starts here, as strtod does in the C locale. Returns its end, or NULL. */
static inline const char *ltc_scan_number(const char *at, double *value) {
    char *end = NULL;
    *value = (unsigned char)*at > ' ' ? ltc_parse_number(at, &end) : 0;
    return end == at ? NULL : end;
}
