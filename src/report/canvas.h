/* A picture in linear RGB, with labels, and its files. */
#ifndef LTC_REPORT_CANVAS_H
#define LTC_REPORT_CANVAS_H

#include "base/text.h"
#include "report/colour.h"

#define LTC_LINE_HEIGHT 12 /* of a label at scale 1 */

typedef struct ltc_canvas {
    int width, height;
    ltc_colour *pixels; /* by rows, from the top */
} ltc_canvas;

typedef struct ltc_box {
    int x, y, width, height;
} ltc_box;

/* Starts as the background colour. Release it with free(canvas->pixels). */
ltcfit_status ltc_canvas_create(ltc_canvas *canvas, int width, int height, ltcfit_error *error);

/* Drawing is clipped to the canvas. */
void ltc_canvas_fill(ltc_canvas *canvas, ltc_box box, ltc_colour colour);
void ltc_canvas_colour_bar(ltc_canvas *canvas, ltc_box box, const ltc_ramp *ramp);

/* Writes one line with its top at y. `anchor` puts its start (0), middle (0.5) or end (1) at x.
 * Characters outside ASCII show as '?'. */
void ltc_canvas_label(ltc_canvas *canvas, int x, int y, float anchor, int scale, ltc_colour colour,
                      const char *format, ...) LTC_PRINTF(7);

/* These append a whole file. PNG and JPEG are sRGB, clipped at 1. */
ltcfit_status ltc_canvas_png(const ltc_canvas *canvas, ltc_text *file, ltcfit_error *error);
ltcfit_status ltc_canvas_jpeg(const ltc_canvas *canvas, ltc_text *file, ltcfit_error *error);
ltcfit_status ltc_canvas_hdr(const ltc_canvas *canvas, ltc_text *file, ltcfit_error *error);

#endif
