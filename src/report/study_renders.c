/* The scene under each shape of light, as small JPEG pictures. */
#include <stdlib.h>

#include "report/frame.h"
#include "report/study.h"

enum { WIDTH = 320, HEIGHT = 256, SAMPLES = 256 };

typedef void (*drawing)(const ltc_frame *frame, int method, ltc_canvas *canvas, int left, int top);

static json_t *picture_json(const ltc_frame *frame, int method, drawing draw) {
    ltc_canvas canvas;
    if (ltc_canvas_create(&canvas, WIDTH, HEIGHT, NULL) != LTCFIT_OK)
        return NULL;
    draw(frame, method, &canvas, 0, 0);
    ltc_text file = {0};
    json_t *picture = ltc_canvas_jpeg(&canvas, &file, NULL) == LTCFIT_OK
                          ? ltc_json_base64(file.data, file.size)
                          : NULL;
    ltc_text_free(&file);
    free(canvas.pixels);
    return picture;
}

static json_t *frame_json(const ltc_frame *frame) {
    json_t *methods = json_array();
    for (int method = 1; method <= frame->table_count + frame->representative; method++)
        methods = ltc_json_push(
            methods, json_pack("{so so so}", "image", picture_json(frame, method, ltc_frame_draw),
                               "difference", picture_json(frame, method, ltc_frame_draw_difference),
                               "error", ltc_json_number(ltc_frame_error(frame, method))));
    return json_pack("{ss so so so}", "light", ltcfit_test_light_name(frame->options.light),
                     "exposure", ltc_json_number(frame->exposure), "truth",
                     picture_json(frame, 0, ltc_frame_draw), "methods", methods);
}

ltcfit_status ltc_study_renders(ltc_study *study, ltcfit_error *error) {
    static const ltcfit_test_light lights[] = {LTCFIT_TEST_RECT, LTCFIT_TEST_DISK,
                                               LTCFIT_TEST_SPHERE, LTCFIT_TEST_TUBE};
    const ltc_runner runner = ltc_runner_of(&study->runtime);
    ltcfit_status status = LTCFIT_OK;
    for (size_t i = 0; status == LTCFIT_OK && i < LTC_COUNT(lights); i++) {
        ltc_frame frame = {.brdf = study->brdf,
                           .tables = {study->shaded[0], study->shaded[1]},
                           .table_count = (int)study->count,
                           .representative =
                               !isnan(study->scores[0].metrics[LTCFIT_METRIC_REPRESENTATIVE]),
                           .options = {.width = WIDTH,
                                       .height = HEIGHT,
                                       .light = lights[i],
                                       .samples = ltc_frame_samples(study->brdf, SAMPLES)}};
        status = ltc_frame_shade(&frame, &runner, error);
        if (status == LTCFIT_OK)
            status = ltc_json_append(study->data, "renders", frame_json(&frame), error);
        free(frame.glow);
    }
    return status;
}
