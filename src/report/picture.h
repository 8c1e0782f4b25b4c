/* Pictures: colours and a canvas, the scenes of a floor and balls, and frames of those scenes. */
#pragma once

#include "check/check.h"

#define LTC_RAMP_STOPS 9

/* Linear RGB. */
typedef struct ltc_colour {
    float r, g, b;
} ltc_colour;

static inline ltc_colour ltc_colour_of(const double rgb[3]) {
    return (ltc_colour){(float)rgb[0], (float)rgb[1], (float)rgb[2]};
}

static inline ltc_colour ltc_colour_scale(ltc_colour a, float factor) {
    return (ltc_colour){a.r * factor, a.g * factor, a.b * factor};
}

/* a + b weight */
static inline ltc_colour ltc_colour_add(ltc_colour a, ltc_colour b, float weight) {
    return (ltc_colour){a.r + b.r * weight, a.g + b.g * weight, a.b + b.b * weight};
}

static inline ltc_colour ltc_colour_product(ltc_colour a, ltc_colour b) {
    return (ltc_colour){a.r * b.r, a.g * b.g, a.b * b.b};
}

static inline float ltc_luminance(ltc_colour a) {
    return 0.2126f * a.r + 0.7152f * a.g + 0.0722f * a.b;
}

/* Evenly spaced sRGB colours, as 0xRRGGBB. */
typedef struct ltc_ramp {
    uint32_t stops[LTC_RAMP_STOPS];
} ltc_ramp;

/* The first grows steadily lighter. The second is dark in the middle, for a signed value. */
extern const ltc_ramp ltc_rising_ramp, ltc_signed_ramp;
extern const ltc_colour ltc_background, ltc_ink, ltc_faint_ink;

/* The colour at t in [0, 1]; NaN is green, which neither ramp holds. */
ltc_colour ltc_ramp_at(const ltc_ramp *ramp, float t);

void ltc_srgb_encode(const float *linear, size_t count, uint8_t *bytes);

#define LTC_LINE_HEIGHT 12 /* of a label at scale 1 */

typedef struct ltc_canvas {
    int width, height;
    ltc_colour *pixels; /* by rows, from the top */
} ltc_canvas;

typedef struct ltc_box {
    int x, y, width, height;
} ltc_box;

/* Starts as the background colour. ltc_canvas_finish releases it. */
ltcfit_status ltc_canvas_create(ltc_canvas *canvas, int width, int height, ltcfit_error *error);

/* Drawing is clipped to the canvas. */
void ltc_canvas_fill(ltc_canvas *canvas, ltc_box box, ltc_colour colour);
void ltc_canvas_colour_bar(ltc_canvas *canvas, ltc_box box, const ltc_ramp *ramp);

/* Writes one line with its top at y. `anchor` puts its start (0), middle (0.5) or end (1) at x.
 * Characters outside ASCII show as '?'. */
void ltc_canvas_label(ltc_canvas *canvas, int x, int y, float anchor, int scale, ltc_colour colour,
                      const char *format, ...) LTC_PRINTF(7);

/* PNG and HDR files name their software, so that a rerun knows them from the user's. */
#define LTC_PICTURE_MARK "ltcfit picture"

typedef enum ltc_picture_format { LTC_PNG, LTC_JPEG, LTC_HDR } ltc_picture_format;

/* Appends a whole file, and releases the canvas. PNG and JPEG are sRGB, clipped at 1. */
ltcfit_status ltc_canvas_finish(ltc_canvas *canvas, ltc_picture_format format, ltc_text *file,
                                ltcfit_error *error);

/* Appends a PNG file with one labelled tile for each stored channel that varies. */
ltcfit_status ltc_preview_png(const ltcfit_table *table, ltc_text *png, ltcfit_error *error);

#define LTC_MAX_LAMPS 2
#define LTC_MAX_BALLS 3
#define LTC_STAR_VERTICES 10

typedef struct ltc_stage ltc_stage;

typedef struct ltc_scene {
    const ltc_stage *stage;
    const ltcfit_render_options *options; /* with the size of one view */
    const ltcfit_brdf *brdf;
    ltcfit_vec3 corner, right, down; /* the ray through the top left corner, and a pixel's steps */
    int light_count;
    ltcfit_light lights[LTC_MAX_LAMPS]; /* in world space */
    ltc_colour radiances[LTC_MAX_LAMPS];
    ltcfit_pyramid *texture;
} ltc_scene;

/* What a camera ray meets. */
typedef struct ltc_hit {
    int object; /* differs across every edge in the picture */
    bool reflects;
    ltcfit_vec3 position, view;
} ltc_hit;

/* A hit as the BRDF sees it. The lights are in its tangent frame and refer to `vertices`. */
typedef struct ltc_spot {
    ltcfit_point point;
    ltc_colour f0, f90;
    int light_count;
    ltcfit_light lights[LTC_MAX_LAMPS];
    ltcfit_vec3 vertices[LTC_MAX_LAMPS][LTC_STAR_VERTICES];
    ltc_colour radiances[LTC_MAX_LAMPS];
    int blocker_count; /* the other balls, if they cast shadows */
    ltcfit_light blockers[LTC_MAX_BALLS];
} ltc_spot;

/* For a BRDF that transmits, a light goes under the floor. Release `scene->texture` with
 * ltcfit_pyramid_free. */
ltcfit_status ltc_scene_create(ltc_scene *scene, const ltcfit_render_options *options,
                               const ltcfit_brdf *brdf, ltcfit_error *error);

/* Follows the ray through (x, y), measured from the picture's top left corner in pixels. */
ltc_hit ltc_scene_trace(const ltc_scene *scene, double x, double y);

/* The light that no BRDF is asked about: a lamp's own, the backdrop, and a dim fill. */
ltc_colour ltc_scene_glow(const ltc_scene *scene, const ltc_hit *hit);

/* An anisotropic BRDF gets a material that is brushed. */
void ltc_scene_spot(const ltc_scene *scene, const ltc_hit *hit, ltc_spot *spot);

/* How far a unit ray from the spot gets before it meets a blocker, or INFINITY. */
double ltc_spot_clearance(const ltc_spot *spot, ltcfit_vec3 ray);

/* The texture at a point on the light, or white. */
ltc_colour ltc_lamp_colour(const ltcfit_light *light, ltcfit_vec3 position);

/* A light of this kind that fills the rectangle center +- u +- v. */
ltcfit_light ltc_lamp_of(ltcfit_test_light kind, ltcfit_vec3 center, ltcfit_vec3 u, ltcfit_vec3 v);

/* How far along a unit ray the light is, or INFINITY. */
double ltc_lamp_distance(const ltcfit_light *light, ltcfit_vec3 origin, ltcfit_vec3 ray);

/* The name of a scene, or NULL past the last. */
const char *ltc_scene_name(size_t scene);

#define LTC_MAX_METHODS 4
#define LTC_DIFFERENCE_RANGE 0.1f /* of white, at each end of ltc_signed_ramp */

/* Method 0 is ground truth. The candidates follow it, and then the representative point. */
typedef struct ltc_frame {
    const ltcfit_brdf *brdf;
    const ltc_candidate *candidates;
    int candidate_count; /* at most 2 */
    bool representative;
    bool hurried; /* a rough lobe gets a quarter of the samples; the light's own cover it well */
    ltcfit_render_options options; /* with the size of one view, and the samples filled in */

    /* Results. The exposure follows the truth alone, so it is the same for every method. */
    ltc_colour *glow, *lit[LTC_MAX_METHODS]; /* free(glow) releases them all */
    float exposure;
} ltc_frame;

/* A sample costs several times as much when the model has no sampler, so it gets fewer. */
static inline int ltc_frame_samples(const ltcfit_brdf *brdf, int usual) {
    return brdf->model->sample ? usual : usual / 2;
}

ltcfit_status ltc_frame_shade(ltc_frame *frame, const ltc_runner *runner, ltcfit_error *error);

/* The sum over pixels of |method - truth| over that of the truth, in luminance. */
double ltc_frame_error(const ltc_frame *frame, int method);

/* Draws a method's view, or its difference from the truth, with its corner at (left, top). */
void ltc_frame_draw(const ltc_frame *frame, int method, bool difference, ltc_canvas *canvas,
                    int left, int top);
