/* A canvas as PNG, JPEG or Radiance HDR, through stb_image_write. */
#include "report/canvas.h"

#include <stdlib.h>
#include <zlib.h>

/* zlib's deflate is faster than stb's, and its files are a third smaller. */
static unsigned char *deflated(unsigned char *bytes, int size, int *packed_size, int quality) {
    (void)quality;
    uLongf room = compressBound((uLong)size);
    unsigned char *packed = malloc(room);
    if (packed && compress2(packed, &room, bytes, (uLong)size, 5) == Z_OK) {
        *packed_size = (int)room;
        return packed;
    }
    free(packed);
    return NULL;
}

#pragma GCC diagnostic ignored "-Wunused-function"
#define STBIW_ZLIB_COMPRESS deflated
#define STBIW_CRC32(bytes, size) (unsigned)crc32(0, bytes, (uInt)(size))
#define STBIW_ASSERT(condition) ((void)0) /* the library never aborts */
#define STB_IMAGE_WRITE_STATIC
#ifndef __clang_analyzer__
#define STB_IMAGE_WRITE_IMPLEMENTATION
/* stb's JPEG writer shifts spent bits off the top of an int, which UBSan would stop at. */
__attribute__((no_sanitize("shift"))) static void stbiw__jpg_writeBits();
#endif
#include <stb_image_write.h>

static void append(void *file, void *bytes, int size) {
    ltc_text_append(file, bytes, (size_t)size);
}

/* stb_image_write's PNG and JPEG writers; the last argument is a stride or a quality. */
typedef int (*byte_writer)(stbi_write_func *, void *, int, int, int, const void *, int);

static ltcfit_status write_srgb(const ltc_canvas *canvas, byte_writer writer, int setting,
                                ltc_text *file, ltcfit_error *error) {
    const size_t count = 3 * (size_t)canvas->width * (size_t)canvas->height;
    uint8_t *bytes = malloc(count);
    if (!bytes)
        return LTC_OUT_OF_MEMORY(error);
    ltc_srgb_encode((const float *)canvas->pixels, count, bytes);
    const int done = writer(append, file, canvas->width, canvas->height, 3, bytes, setting);
    free(bytes);
    return done && !file->failed ? LTCFIT_OK : LTC_OUT_OF_MEMORY(error);
}

ltcfit_status ltc_canvas_png(const ltc_canvas *canvas, ltc_text *file, ltcfit_error *error) {
    return write_srgb(canvas, stbi_write_png_to_func, 0, file, error);
}

ltcfit_status ltc_canvas_jpeg(const ltc_canvas *canvas, ltc_text *file, ltcfit_error *error) {
    return write_srgb(canvas, stbi_write_jpg_to_func, 92, file, error);
}

ltcfit_status ltc_canvas_hdr(const ltc_canvas *canvas, ltc_text *file, ltcfit_error *error) {
    const int done = stbi_write_hdr_to_func(append, file, canvas->width, canvas->height, 3,
                                            (const float *)canvas->pixels);
    return done && !file->failed ? LTCFIT_OK : LTC_OUT_OF_MEMORY(error);
}
