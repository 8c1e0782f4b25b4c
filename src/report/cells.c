/* Each cell's errors as CSV and as JSON. */
#include "report/study.h"

enum { LIGHTS = 32 };

ltcfit_status ltc_study_errors(const ltc_study *study, const ltc_candidate *candidates,
                               size_t count, const ltcfit_grid *grid, int lights,
                               ltcfit_errors **errors, ltcfit_error *error) {
    const ltcfit_check_options options = {.lights = lights, .f0 = study->subjects->f0};
    const size_t cells = ltcfit_grid_cells(grid);
    LTC_OWNED ltcfit_point *points = ltc_allocate(cells, sizeof *points);
    *errors = ltc_allocate(count * cells, sizeof **errors);
    if (!points || !*errors)
        return LTC_OUT_OF_MEMORY(error);
    for (size_t i = 0; i < cells; i++)
        points[i] = ltcfit_grid_point(grid, i);
    return ltc_errors_at(candidates, count, study->brdf, points, cells, &options, 0, &study->runner,
                         *errors, error);
}

static json_t *row_json(const ltcfit_grid *grid, size_t cell, const ltcfit_errors *at) {
    const ltcfit_point point = ltcfit_grid_point(grid, cell);
    json_t *(*const number)(double) = ltc_json_number;
    return json_pack(
        "{si sf sf sf sf so so so so so so so so}", "cell", (int)cell, "roughness", point.roughness,
        "cos_theta", point.cos_theta, "roughness_y", point.roughness_y, "azimuth", point.azimuth,
        "magnitude", number(at->magnitude), "lobe", number(at->lobe), "light",
        number(at->light / at->truth), "clipless", number(at->clipless / at->truth), "leak",
        number(at->leak), "albedo", number(at->albedo), "fresnel", number(at->fresnel),
        "dielectric", number(at->dielectric / at->dielectric_truth));
}

/* A spreadsheet runs what starts like a formula, even in quotes; an apostrophe stops that. */
static void append_csv_text(ltc_text *csv, const char *text) {
    const char first = text[strspn(text, " \t\r\n")];
    ltc_text_puts(csv, first && strchr("=+-@", first) ? "\"'" : "\"");
    for (const char *c = text; *c; c++)
        ltc_text_append(csv, *c == '"' ? "\"\"" : c, *c == '"' ? 2 : 1);
    ltc_text_puts(csv, "\"");
}

/* The first row also gives the titles. */
static void append_csv_row(ltc_text *csv, const char *table, const char *brdf, json_t *row) {
    const char *title;
    json_t *value;
    if (csv->size == 0) {
        ltc_text_puts(csv, "table,brdf");
        json_object_foreach(row, title, value) { ltc_text_printf(csv, ",%s", title); }
        ltc_text_puts(csv, "\n");
    }
    append_csv_text(csv, table);
    ltc_text_puts(csv, ",");
    append_csv_text(csv, brdf);
    json_object_foreach(row, title, value) {
        ltc_text_puts(csv, ",");
        if (json_is_number(value))
            ltc_text_printf(csv, "%.7g", json_number_value(value));
    }
    ltc_text_puts(csv, "\n");
}

ltcfit_status ltc_report_cells(const ltcfit_subject *subject, const ltcfit_brdf *brdf,
                               const ltcfit_runtime *runtime, ltc_text *csv, json_t *json,
                               ltcfit_error *error) {
    const ltc_study study = {subject, 1, brdf, .runner = ltc_runner_of(runtime)};
    ltcfit_table labelled;
    const ltc_candidate candidate = ltc_candidate_of(subject, brdf, &labelled);
    const ltcfit_grid *grid = &subject->table->grid;
    LTC_OWNED ltcfit_errors *errors = NULL;
    LTC_TRY(ltc_study_errors(&study, &candidate, 1, grid, LIGHTS, &errors, error));
    json_t *rows = json_array();
    for (size_t cell = 0; rows && cell < ltcfit_grid_cells(grid); cell++) {
        rows = ltc_json_push(rows, row_json(grid, cell, &errors[cell]));
        if (rows && csv)
            append_csv_row(csv, subject->name, brdf->model->name,
                           json_array_get(rows, json_array_size(rows) - 1));
        if (!json)
            json_array_clear(rows);
    }
    if (json)
        return ltc_json_append(json, "tables",
                               json_pack("{so so so}", "table", ltc_json_text(subject->name),
                                         "brdf", ltc_json_text(brdf->model->name), "cells", rows),
                               error);
    json_decref(rows);
    return rows ? LTCFIT_OK : LTC_OUT_OF_MEMORY(error);
}
