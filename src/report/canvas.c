#include "report/canvas.h"

#pragma GCC diagnostic ignored "-Wunused-function"
#include <stb_easy_font.h>

#define LABEL_SIZE 160
#define MOST_STROKES 32 /* in one character of the font */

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
