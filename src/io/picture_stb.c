/* JPEG, Radiance HDR and BMP through stb_image. */
#include "io/formats.h"
#include "io/picture.h"

#pragma GCC diagnostic ignored "-Wunused-function"
#define STBI_ONLY_JPEG
#define STBI_ONLY_HDR
#define STBI_ONLY_BMP
#define STBI_NO_STDIO
#define STBI_NO_FAILURE_STRINGS
#define STBI_ASSERT(condition) ((void)0)  /* the library never aborts */
#define STBI_MALLOC(size) calloc(1, size) /* a JPEG may lack the scans that fill its planes */
#define STBI_REALLOC realloc
#define STBI_FREE free
#define STB_IMAGE_STATIC
#ifndef __clang_analyzer__
#define STB_IMAGE_IMPLEMENTATION
#endif
/* A damaged JPEG's coefficients overflow, which only spoils its colours. */
#ifdef __clang__
#pragma clang attribute push(__attribute__((no_sanitize("shift", "signed-integer-overflow"))), \
                             apply_to = function)
#endif
#include <stb_image.h>
#ifdef __clang__
#pragma clang attribute pop
#endif

/* stb takes what a truncated file lacks as zeroes, so it reads through us. */
typedef struct stream {
    const ltc_source *source;
    size_t offset;
    bool truncated;
} stream;

static int at_end(void *user) {
    const stream *from = user;
    return from->offset >= from->source->size;
}

static int get_bytes(void *user, char *bytes, int size) {
    stream *from = user;
    if (at_end(from)) {
        from->truncated = true;
        *bytes = '\n'; /* on zeroes, the HDR reader would never end */
        return 1;
    }
    const size_t left = from->source->size - from->offset;
    const size_t count = (size_t)size < left ? (size_t)size : left;
    memcpy(bytes, from->source->data + from->offset, count);
    from->offset += count;
    return (int)count;
}

static void skip_bytes(void *user, int size) { ((stream *)user)->offset += (size_t)size; }

/* Each table has a byte for its name, 16 counts of codes, and a byte for each code. */
static bool huffman_tables_fit(const uint8_t *tables, size_t size) {
    size_t at = 0;
    for (size_t codes = 0; at + 17 <= size; at += 17 + codes) {
        codes = 0;
        for (size_t i = 1; i <= 16; i++)
            codes += tables[at + i];
        if (codes > 256)
            return false;
    }
    return at == size;
}

/* stb passes over the segments that hold a JPEG's orientation and its profile, and before version
 * 2.28 it overruns its Huffman tables if they are damaged. */
static ltcfit_status read_segments(const ltc_source *source, ltc_picture *picture,
                                   ltc_colour_space *space, int *orientation, ltcfit_error *error) {
    enum { FIRST = 0xffc0, HUFFMAN = 0xffc4, RESTART = 0xffd0, END = 0xffd9, FILL = 0xffff };
    enum { EXIF = 0xffe1, PROFILE = 0xffe2 };
    const uint8_t *file = (const uint8_t *)source->data;
    for (size_t at = 0; at + 4 <= source->size && ltc_big_endian(file + at, 2) != END; at++) {
        const uint32_t marker = ltc_big_endian(file + at, 2);
        if (marker < FIRST || (marker >= RESTART && marker < END) || marker == FILL)
            continue; /* no segment starts here */
        const size_t size = ltc_big_endian(file + at + 2, 2);
        const uint8_t *body = file + at + 4;
        LTC_TRY(ltc_need_bytes(source, at + 2, size, error));
        if (size < 2 || (marker == HUFFMAN && !huffman_tables_fit(body, size - 2)))
            return LTC_FAIL(error, LTCFIT_BAD_FILE, "the JPEG is damaged at byte %zu", at);
        if (marker == EXIF && size >= 8 && !memcmp(body, "Exif\0", 6))
            *orientation = ltc_exif_orientation(body + 6, size - 8);
        if (marker == PROFILE && size >= 16 && !memcmp(body, "ICC_PROFILE\0\1", 13))
            LTC_TRY(ltc_set_profile(space, body + 14, size - 16, picture, error));
        at += size + 1;
    }
    return LTCFIT_OK;
}

ltcfit_status ltc_stb_read_picture(const ltc_source *source, ltc_picture *picture,
                                   ltc_colour_space *space, ltcfit_error *error) {
    const bool hdr = source->data[0] == '#', bmp = source->data[0] == 'B';
    const stbi_io_callbacks callbacks = {get_bytes, skip_bytes, at_end};
    stream header = {.source = source}, whole = header;
    ltc_samples samples = {.channels = 4, .bytes = 1};
    int width, height;
    void *data = NULL;
    if (!hdr && !bmp)
        LTC_TRY(read_segments(source, picture, space, &samples.orientation, error));
    if (stbi_info_from_callbacks(&callbacks, &header, &width, &height, NULL)) {
        /* A BMP whose top row comes first has a negative height. */
        LTC_TRY(ltc_picture_create(picture, width, bmp ? llabs(height) : height, error));
        data = hdr ? (void *)stbi_loadf_from_callbacks(&callbacks, &whole, &width, &height, NULL, 3)
                   : stbi_load_from_callbacks(&callbacks, &whole, &width, &height, NULL, 4);
    }
    ltcfit_status status = LTCFIT_OK;
    samples.data = data;
    if (!data || whole.truncated || width != picture->width || height != picture->height)
        status = LTC_FAIL(error, LTCFIT_BAD_FILE, "the %s is %s; save it again, or as a PNG or EXR",
                          hdr   ? "Radiance HDR"
                          : bmp ? "BMP"
                                : "JPEG",
                          whole.truncated ? "truncated" : "damaged, or of a rare kind");
    else if (hdr)
        memcpy(picture->rgb, data, 3 * sizeof(float) * (size_t)width * (size_t)height);
    else
        status = ltc_picture_decode(picture, samples, space, error);
    free(data);
    return status;
}
