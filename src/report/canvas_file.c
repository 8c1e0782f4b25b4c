/* A canvas as PNG or Radiance HDR, through stb_image_write. */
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
#define STB_IMAGE_WRITE_STATIC
#ifndef __clang_analyzer__
#define STB_IMAGE_WRITE_IMPLEMENTATION
#endif
#include <stb_image_write.h>

static void append(void *file, void *bytes, int size) {
    ltc_text_append(file, bytes, (size_t)size);
}

ltcfit_status ltc_canvas_png(const ltc_canvas *canvas, ltc_text *file, ltcfit_error *error) {
    const size_t count = (size_t)canvas->width * (size_t)canvas->height;
    uint8_t *bytes = malloc(3 * count);
    if (!bytes)
        return LTC_OUT_OF_MEMORY(error);
    for (size_t i = 0; i < count; i++) {
        bytes[3 * i] = ltc_srgb_byte(canvas->pixels[i].r);
        bytes[3 * i + 1] = ltc_srgb_byte(canvas->pixels[i].g);
        bytes[3 * i + 2] = ltc_srgb_byte(canvas->pixels[i].b);
    }
    const int done =
        stbi_write_png_to_func(append, file, canvas->width, canvas->height, 3, bytes, 0);
    free(bytes);
    return done && !file->failed ? LTCFIT_OK : LTC_OUT_OF_MEMORY(error);
}

ltcfit_status ltc_canvas_hdr(const ltc_canvas *canvas, ltc_text *file, ltcfit_error *error) {
    const int done = stbi_write_hdr_to_func(append, file, canvas->width, canvas->height, 3,
                                            (const float *)canvas->pixels);
    return done && !file->failed ? LTCFIT_OK : LTC_OUT_OF_MEMORY(error);
}
