/* The scene in the report: as pictures under each shape of light, and live. */
#include "base/half.h"
#include "light/truth.h"
#include "report/study.h"
#include "table/table.h"

enum { WIDTH = 256, HEIGHT = 256, SAMPLES = 256 };

/* Picture 2 m is method m's view, and 2 m + 1 its difference from the truth. */
typedef struct gallery {
    const ltc_frame *frame;
    json_t *pictures[2 * LTC_MAX_METHODS];
} gallery;

static ltcfit_status encode_picture(void *context, size_t index, ltcfit_error *error) {
    gallery *all = context;
    if (index == 1)
        return LTCFIT_OK;
    ltc_canvas canvas;
    LTC_TRY(ltc_canvas_create(&canvas, WIDTH, HEIGHT, error));
    ltc_frame_draw(all->frame, (int)index / 2, index % 2, &canvas, 0, 0);
    LTC_LOCAL(ltc_text) file = {0};
    const ltcfit_status status = ltc_canvas_finish(&canvas, LTC_JPEG, &file, error);
    all->pictures[index] = status == LTCFIT_OK ? ltc_json_base64(file.data, file.size) : NULL;
    return status;
}

static ltcfit_status add_frame(ltc_study *study, ltc_frame *frame, ltcfit_error *error) {
    LTC_TRY(ltc_frame_shade(frame, &study->runner, error));
    const size_t count = 1 + study->count + frame->representative;
    gallery all = {.frame = frame};
    const ltcfit_status status = ltc_run(&study->runner, 2 * count, encode_picture, &all, error);
    json_t *methods = json_array();
    for (size_t method = 1; method < count; method++)
        methods =
            ltc_json_push(methods, json_pack("{so so so}", "image", all.pictures[2 * method],
                                             "difference", all.pictures[2 * method + 1], "error",
                                             ltc_json_number(ltc_frame_error(frame, (int)method))));
    json_t *described =
        json_pack("{ss so so so}", "light", ltc_test_light_name(frame->options.light), "exposure",
                  ltc_json_number(frame->exposure), "truth", all.pictures[0], "methods", methods);
    if (status == LTCFIT_OK)
        return ltc_json_append(study->data, "renders", described, error);
    json_decref(described);
    return status;
}

ltcfit_status ltc_study_renders(ltc_study *study, ltcfit_error *error) {
    ltcfit_status status = LTCFIT_OK;
    for (size_t i = 0; status == LTCFIT_OK && i < LTC_COUNT(ltc_study_lights); i++) {
        ltc_frame frame = {
            .brdf = study->brdf,
            .candidates = study->candidates,
            .candidate_count = (int)study->count,
            .representative = !isnan(study->scores[0].metrics[LTCFIT_METRIC_REPRESENTATIVE]),
            .hurried = study->brdf->model->sample && !study->labelled->brdf.transmits,
            .options = {.width = WIDTH,
                        .height = HEIGHT,
                        .light = ltc_study_lights[i],
                        .has_f0 = study->subjects->f0 > 0,
                        .f0 = study->subjects->f0,
                        .samples = ltc_frame_samples(study->brdf, SAMPLES)}};
        status = add_frame(study, &frame, error);
        free(frame.glow);
    }
    return status;
}

/* Of texels, which keeps the page under 3 MB: 16^4 cells just fit, and a second table's pictures
 * leave less room. */
enum { MOST_BYTES_ALONE = 1600000, MOST_BYTES_COMPARED = 550000 };
enum { LIVE_SHAPES = (1 << (LTCFIT_SHAPE_TUBE + 1)) - 1 };

static ltcfit_layout layout_of(const ltcfit_table *table) {
    ltcfit_layout layout = ltcfit_layout_for(&table->grid, table->form);
    layout.lobe_count = table->lobe_count;
    layout.horizon = LTCFIT_HORIZON_SMOOTH;
    return layout;
}

/* RGBA halves. A broken table goes in as it is, so that its faults can be seen. */
static json_t *texture_json(const ltcfit_table *table, int lobe, const ltcfit_texture *texture) {
    const size_t cells = ltcfit_grid_cells(&table->grid);
    LTC_OWNED uint16_t(*bytes)[4] = ltc_allocate(cells, sizeof *bytes);
    if (!bytes)
        return NULL;
    for (size_t cell = 0; cell < cells; cell++) {
        ltcfit_lobe held = table->lobes[cell * (size_t)table->lobe_count + (size_t)lobe];
        ltc_form_hold_in_halves(table->form, false, held.matrix);
        float values[LTCFIT_CHANNEL_KINDS] = {
            [LTCFIT_CHANNEL_MAGNITUDE] = held.magnitude, [LTCFIT_CHANNEL_FRESNEL] = held.fresnel};
        memcpy(values, held.matrix, sizeof held.matrix);
        for (int c = 0; c < 4; c++)
            bytes[cell][c] = ltc_half_from_float(values[texture->channels[c]]);
    }
    return ltc_json_base64(bytes, cells * sizeof *bytes);
}

static ltcfit_status add_live(json_t *described, const ltcfit_table *table, int brdf_samples,
                              bool resampled, ltcfit_error *error) {
    const ltcfit_layout layout = layout_of(table);
    const ltcfit_shader_options options = {.brdfs = &table->brdf,
                                           .closed_forms = table->closed_form,
                                           .f0s = &table->f0,
                                           .shapes = LIVE_SHAPES,
                                           .brdf_samples = brdf_samples};
    LTC_OWNED char *glsl = NULL;
    LTC_TRY(ltcfit_shader(&layout, &options, &glsl, error));
    json_t *textures = json_array();
    for (int lobe = 0; !table->closed_form && lobe < table->lobe_count; lobe++)
        for (int t = 0; t < layout.texture_count; t++)
            textures = ltc_json_push(textures, texture_json(table, lobe, &layout.textures[t]));
    json_t *live =
        json_pack("{so si si si so sb}", "glsl", ltc_json_text(glsl), "width",
                  table->grid.axes[0].size, "height", table->grid.axes[1].size, "depth",
                  ltc_grid_slices(&table->grid), "textures", textures, "resampled", resampled);
    return ltc_json_set(described, "live", live, error);
}

static ltcfit_grid grid_within(const ltcfit_table *table, size_t bytes) {
    const size_t cell_bytes = 8 * (size_t)(table->lobe_count * layout_of(table).texture_count);
    ltcfit_grid grid = table->grid;
    while (ltcfit_grid_cells(&grid) * cell_bytes > bytes) {
        ltcfit_axis *longest = grid.axes;
        for (ltcfit_axis *axis = grid.axes; axis < grid.axes + grid.axis_count; axis++)
            longest = axis->size > longest->size ? axis : longest;
        longest->size--;
    }
    return grid;
}

/* As in a check, the BRDF gives any channel that the table's files lacked. */
static void fill_channels(ltcfit_table *table, const ltcfit_brdf *brdf, ltcfit_isa isa) {
    for (size_t cell = 0; cell < ltcfit_grid_cells(&table->grid); cell++) {
        const ltcfit_point point = ltcfit_grid_point(&table->grid, cell);
        ltc_closure closure;
        ltc_closure_init(&closure, brdf, point, isa);
        const ltcfit_response whole = ltc_integrate_whole(&closure, 1024);
        ltcfit_lobe filled[LTCFIT_MAX_LOBES],
            *lobes = table->lobes + cell * (size_t)table->lobe_count;
        ltc_look_up_filled(table, point, &whole, filled);
        for (int k = 0; k < table->lobe_count; k++) {
            lobes[k].magnitude = filled[k].magnitude;
            lobes[k].fresnel = filled[k].fresnel;
        }
    }
}

ltcfit_status ltc_study_live(ltc_study *study, ltcfit_error *error) {
    ltcfit_status status = LTCFIT_OK;
    for (size_t i = 0; status == LTCFIT_OK && i < study->count; i++) {
        const ltcfit_table *whole = &study->labelled[i];
        const ltcfit_grid grid =
            grid_within(whole, study->count == 1 ? MOST_BYTES_ALONE : MOST_BYTES_COMPARED);
        ltcfit_table *table;
        LTC_TRY(ltcfit_table_convert(whole, &grid, whole->form, &table, error));
        if (!table->has_magnitude || !table->has_fresnel)
            fill_channels(table, study->brdf, study->runner.runtime.isa);
        status = add_live(ltc_study_table(study->data, i), table,
                          study->candidates[i].integrator.brdf_samples,
                          ltcfit_grid_cells(&grid) < ltcfit_grid_cells(&whole->grid), error);
        ltcfit_table_free(table);
    }
    return status;
}
