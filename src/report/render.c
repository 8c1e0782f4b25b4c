/* The labelled picture of ltcfit_render. */
#include "pack/layout.h"
#include "report/study.h"
#include "table/table.h"

enum { TABLE_VIEW, TRUTH_VIEW, DIFFERENCE_VIEW, VIEWS };

/* Sizes in pixels. Labels grow with the picture. */
typedef struct margins {
    int scale, small, gap, above, below, view_width, view_height, left;
} margins;

static margins margins_of(int width, int height) {
    const int across = width / 400, down = height / 200, fits = across < down ? across : down;
    margins s = {.scale = fits > 1 ? fits : 1};
    s.small = (s.scale + 1) / 2;
    s.gap = 3 * s.scale;
    s.above = (LTC_LINE_HEIGHT + 5) * s.scale;
    s.below = (2 * LTC_LINE_HEIGHT + 8) * s.small;
    s.view_width = (width - (VIEWS + 1) * s.gap) / VIEWS;
    s.view_height = height - s.above - s.below;
    s.left = (width - VIEWS * s.view_width - (VIEWS - 1) * s.gap) / 2;
    return s;
}

static int left_of(const margins *s, int view) { return s->left + view * (s->view_width + s->gap); }

static void draw_labels(ltc_canvas *canvas, const margins *s, const ltc_frame *frame) {
    const char *const titles[VIEWS] = {frame->options.shadow_rays ? "LTC, shadowed" : "LTC",
                                       "Ground truth", "LTC - truth"};
    for (int view = 0; view < VIEWS; view++)
        ltc_canvas_label(canvas, left_of(s, view) + s->view_width / 2, 5 * s->scale, 0.5f, s->scale,
                         ltc_ink, "%s", titles[view]);
    const int top = s->above + s->view_height + 5 * s->small, line = LTC_LINE_HEIGHT * s->small;
    const ltc_box bar = {left_of(s, DIFFERENCE_VIEW), top + s->small, s->view_width, 6 * s->small};
    ltc_canvas_colour_bar(canvas, bar, &ltc_signed_ramp);
    ltc_canvas_label(canvas, bar.x, top + line, 0, s->small, ltc_ink, "-%g", LTC_DIFFERENCE_RANGE);
    ltc_canvas_label(canvas, bar.x + bar.width, top + line, 1, s->small, ltc_ink, "+%g",
                     LTC_DIFFERENCE_RANGE);
    ltc_canvas_label(canvas, s->left, top, 0, s->small, ltc_ink, "mean difference %.1f%%",
                     100 * ltc_frame_error(frame, 1));
    ltc_canvas_label(canvas, s->left, top + line, 0, s->small, ltc_faint_ink,
                     "%.32s, %s, %s shader", frame->brdf->model->name,
                     ltc_test_light_name(frame->options.light),
                     frame->options.integrator.stock ? "stock" : "ltcfit");
    if (s->view_width > 200 * s->small)
        ltc_canvas_label(canvas, bar.x + bar.width / 2, top + line, 0.5f, s->small, ltc_faint_ink,
                         "luminance, where white is 1");
}

/* The mark goes after a PNG's header chunk, as a chunk with its length and CRC, or after an HDR's
 * first line. */
static void insert_mark(ltc_text *file, bool png) {
    static const char chunk[] = "\0\0\0\x17tEXtSoftware\0" LTC_PICTURE_MARK "\xcb\x60\xdf\xce",
                      line[] = "SOFTWARE=" LTC_PICTURE_MARK "\n";
    const size_t at = png ? 33 : strlen("#?RADIANCE\n"), rest = file->size - at;
    const size_t size = (png ? sizeof chunk : sizeof line) - 1;
    ltc_text_append(file, png ? chunk : line, size);
    if (file->failed)
        return;
    memmove(file->data + at + size, file->data + at, rest);
    memcpy(file->data + at, png ? chunk : line, size);
}

static ltcfit_status write_picture(const ltc_frame *frame, const margins *s, int width, int height,
                                   const char *path, ltcfit_error *error) {
    ltc_canvas canvas;
    LTC_TRY(ltc_canvas_create(&canvas, width, height, error));
    for (int view = 0; view < VIEWS; view++)
        ltc_frame_draw(frame, view != TRUTH_VIEW, view == DIFFERENCE_VIEW, &canvas,
                       left_of(s, view), s->above);
    draw_labels(&canvas, s, frame);
    ltc_text file = {0};
    const ltcfit_status status =
        ltc_canvas_finish(&canvas, frame->options.hdr ? LTC_HDR : LTC_PNG, &file, error);
    if (status == LTCFIT_OK)
        insert_mark(&file, !frame->options.hdr);
    return ltc_save_text(&file, path, status, error);
}

static ltcfit_status fill_in(ltcfit_render_options *options, const ltcfit_brdf *brdf,
                             ltcfit_error *error) {
    options->width = options->width ? options->width : 960;
    options->height = options->height ? options->height : 540;
    options->samples = options->samples ? options->samples : ltc_frame_samples(brdf, 512);
    if (options->width < LTCFIT_MIN_RENDER_SIDE || options->width > LTCFIT_MAX_RENDER_SIDE ||
        options->height < LTCFIT_MIN_RENDER_SIDE || options->height > LTCFIT_MAX_RENDER_SIDE)
        return LTC_FAIL(error, LTCFIT_BAD_CALL, "a render has %d to %d pixels a side, not %d x %d",
                        LTCFIT_MIN_RENDER_SIDE, LTCFIT_MAX_RENDER_SIDE, options->width,
                        options->height);
    if (options->samples < 1 || options->samples > LTCFIT_MAX_SAMPLES)
        return LTC_FAIL(error, LTCFIT_BAD_CALL, "a render takes 1 to %d samples, not %d",
                        LTCFIT_MAX_SAMPLES, options->samples);
    if (!ltc_test_light_name(options->light) || !ltc_scene_name(options->scene) ||
        !ltc_horizon_name(options->integrator.horizon))
        return LTC_FAIL(error, LTCFIT_BAD_CALL, "the light, scene or horizon is of no known kind");
    if (options->shadow_rays < 0 || options->shadow_rays > LTCFIT_MAX_SHADOW_RAYS)
        return LTC_FAIL(error, LTCFIT_BAD_CALL, "shadows take 1 to %d rays, not %d",
                        LTCFIT_MAX_SHADOW_RAYS, options->shadow_rays);
    if (options->shadow_rays > 0 && options->scene != LTCFIT_SCENE_STUDIO &&
        options->scene != LTCFIT_SCENE_SKY)
        return LTC_FAIL(error, LTCFIT_BAD_CALL, "nothing casts a shadow in the scene '%s'",
                        ltc_scene_name(options->scene));
    if (options->picture && options->light != LTCFIT_TEST_TEXTURED)
        return LTC_FAIL(error, LTCFIT_BAD_CALL, "only the light 'textured' can show a picture");
    if (!(options->f0 >= 0 && options->f0 <= 1))
        return LTC_FAIL(error, LTCFIT_BAD_CALL, "F0 must be from 0 to 1");
    if (!(options->roughness >= 0 && options->roughness <= 1))
        return LTC_FAIL(error, LTCFIT_BAD_CALL, "the roughness must be from 0 to 1");
    return LTCFIT_OK;
}

ltcfit_status ltcfit_render(const ltcfit_table *table, const ltcfit_brdf *brdf,
                            const ltcfit_render_options *options, const ltcfit_runtime *runtime,
                            const char *path, double *difference, ltcfit_error *error) {
    LTC_NEED(error, table, brdf, path);
    LTC_TRY(ltc_table_verify(table, error));
    LTC_TRY(ltc_brdf_suits(table, brdf, error));
    ltc_frame frame = {.brdf = brdf, .options = options ? *options : (ltcfit_render_options){0}};
    LTC_TRY(fill_in(&frame.options, brdf, error));
    ltcfit_table labelled;
    const ltc_candidate candidate =
        ltc_candidate_of(&(ltcfit_subject){.table = table, .integrator = &frame.options.integrator},
                         brdf, &labelled);
    frame.candidates = &candidate;
    frame.candidate_count = 1;
    const int width = frame.options.width, height = frame.options.height;
    const margins s = margins_of(width, height);
    frame.options.width = s.view_width;
    frame.options.height = s.view_height;
    const ltc_runner runner = ltc_runner_of(runtime);
    ltcfit_status status = ltc_frame_shade(&frame, &runner, error);
    if (status == LTCFIT_OK)
        status = write_picture(&frame, &s, width, height, path, error);
    if (status == LTCFIT_OK && difference)
        *difference = ltc_frame_error(&frame, 1);
    free(frame.glow);
    return status;
}
