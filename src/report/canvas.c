#include "report/picture.h"

#include <zlib.h>

#include "base/vmath.h"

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
#include <stb_easy_font.h>
#include <stb_image_write.h>

#define LABEL_SIZE 160
#define MOST_STROKES 32 /* in one character of the font */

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

ltcfit_status ltc_canvas_create(ltc_canvas *canvas, int width, int height, ltcfit_error *error) {
    *canvas =
        (ltc_canvas){width, height, malloc((size_t)width * (size_t)height * sizeof(ltc_colour))};
    if (!canvas->pixels)
        return LTC_OUT_OF_MEMORY(error);
    ltc_canvas_fill(canvas, (ltc_box){0, 0, width, height}, ltc_background);
    return LTCFIT_OK;
}

void ltc_canvas_fill(ltc_canvas *canvas, ltc_box box, ltc_colour colour) {
    for (int y = box.y < 0 ? 0 : box.y; y < box.y + box.height && y < canvas->height; y++)
        for (int x = box.x < 0 ? 0 : box.x; x < box.x + box.width && x < canvas->width; x++)
            canvas->pixels[y * canvas->width + x] = colour;
}

void ltc_canvas_colour_bar(ltc_canvas *canvas, ltc_box box, const ltc_ramp *ramp) {
    for (int x = 0; x < box.width; x++)
        ltc_canvas_fill(canvas, (ltc_box){box.x + x, box.y, 1, box.height},
                        ltc_ramp_at(ramp, ((float)x + 0.5f) / (float)box.width));
}

/* The font gives each stroke as a quad of four vertices. Returns the character's width. */
static int draw_character(ltc_canvas *canvas, int x, int y, int scale, ltc_colour colour,
                          char character) {
    struct {
        float x, y, unused[2];
    } quads[MOST_STROKES][4];
    char text[] = {character, '\0'};
    const int count = stb_easy_font_print(0, 0, text, NULL, quads, sizeof quads);
    for (int i = 0; i < count; i++) {
        const int left = (int)quads[i][0].x, top = (int)quads[i][0].y;
        ltc_canvas_fill(canvas,
                        (ltc_box){x + scale * left, y + scale * top,
                                  scale * ((int)quads[i][2].x - left),
                                  scale * ((int)quads[i][2].y - top)},
                        colour);
    }
    return scale * stb_easy_font_width(text);
}

void ltc_canvas_label(ltc_canvas *canvas, int x, int y, float anchor, int scale, ltc_colour colour,
                      const char *format, ...) {
    char text[LABEL_SIZE];
    va_list arguments;
    va_start(arguments, format);
    ltc_format_list(text, sizeof text, format, arguments);
    va_end(arguments);
    for (char *c = text; *c; c++)
        if (*c < ' ' || *c > '~')
            *c = '?';
    x -= (int)(anchor * (float)(scale * stb_easy_font_width(text)));
    for (const char *c = text; *c; c++)
        x += draw_character(canvas, x, y, scale, colour, *c);
}

static void append(void *file, void *bytes, int size) {
    ltc_text_append(file, bytes, (size_t)size);
}

ltcfit_status ltc_canvas_finish(ltc_canvas *canvas, ltc_picture_format format, ltc_text *file,
                                ltcfit_error *error) {
    const int width = canvas->width, height = canvas->height;
    const size_t count = 3 * (size_t)width * (size_t)height;
    const float *linear = (const float *)canvas->pixels;
    uint8_t *bytes = format == LTC_HDR ? NULL : malloc(count);
    int done = format == LTC_HDR && stbi_write_hdr_to_func(append, file, width, height, 3, linear);
    if (bytes) {
        ltc_srgb_encode(linear, count, bytes);
        done = format == LTC_PNG
                   ? stbi_write_png_to_func(append, file, width, height, 3, bytes, 0)
                   : stbi_write_jpg_to_func(append, file, width, height, 3, bytes, 92);
    }
    free(bytes);
    free(canvas->pixels);
    return done && !file->failed ? LTCFIT_OK : LTC_OUT_OF_MEMORY(error);
}
