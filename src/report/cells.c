/* Each cell's errors as CSV and as JSON. */
#include <stdlib.h>
#include <string.h>

#include "report/inputs.h"
#include "report/own_cells.h"
#include "report/study.h"

static const char *const columns[] = {"cell",     "roughness", "cos_theta", "roughness_y",
                                      "azimuth",  "magnitude", "lobe",      "light",
                                      "clipless", "leak",      "albedo",    "fresnel"};
enum { COLUMNS = LTC_COUNT(columns), LIGHTS = 32 };

/* A file that nobody asked for has no path, and stays empty. */
typedef struct output {
    const char *path;
    ltc_text text;
} output;

/* A spreadsheet runs a cell that starts like a formula, even in quotes; an apostrophe stops that.
 */
static void append_csv_text(ltc_text *csv, const char *text) {
    const char first = text[strspn(text, " \t\r\n")];
    ltc_text_puts(csv, first && strchr("=+-@", first) ? "\"'" : "\"");
    for (const char *c = text; *c; c++)
        ltc_text_append(csv, *c == '"' ? "\"\"" : c, *c == '"' ? 2 : 1);
    ltc_text_puts(csv, "\",");
}

static void append_json_text(ltc_text *json, const char *key, const char *text) {
    json_t *value = ltc_json_text(text);
    ltc_text_printf(json, "\"%s\": ", key);
    ltc_json_inline(value, json);
    ltc_text_puts(json, ", ");
    json_decref(value);
}

static void append_row(ltc_text *text, bool is_json, const double *values) {
    for (size_t k = 0; k < COLUMNS; k++) {
        if (is_json)
            ltc_text_printf(text, "%s\"%s\": ", k ? ", " : "", columns[k]);
        else if (k)
            ltc_text_puts(text, ",");
        if (isfinite(values[k]))
            ltc_text_printf(text, "%.7g", values[k]);
        else if (is_json)
            ltc_text_puts(text, "null");
    }
}

static void append_table(output *csv, output *json, const ltcfit_subject *subject, const char *brdf,
                         const ltcfit_errors *errors) {
    const ltcfit_grid *grid = &subject->table->grid;
    ltc_text_puts(&json->text, "{");
    append_json_text(&json->text, "table", subject->name);
    append_json_text(&json->text, "brdf", brdf);
    ltc_text_puts(&json->text, "\"cells\": [");
    for (size_t cell = 0; cell < ltcfit_grid_cells(grid); cell++) {
        const ltcfit_point point = ltcfit_grid_point(grid, cell);
        const ltcfit_errors *at = &errors[cell];
        const double values[COLUMNS] = {(double)cell,
                                        point.roughness,
                                        point.cos_theta,
                                        point.roughness_y,
                                        point.azimuth,
                                        at->magnitude,
                                        at->lobe,
                                        at->light / at->truth,
                                        at->clipless / at->truth,
                                        at->leak,
                                        at->albedo,
                                        at->fresnel};
        if (csv->path) {
            append_csv_text(&csv->text, subject->name);
            append_csv_text(&csv->text, brdf);
            append_row(&csv->text, false, values);
            ltc_text_puts(&csv->text, "\n");
        }
        if (json->path) {
            ltc_text_puts(&json->text, cell ? ",\n{" : "\n{");
            append_row(&json->text, true, values);
            ltc_text_puts(&json->text, "}");
        }
    }
    ltc_text_puts(&json->text, "\n]}");
}

static ltcfit_status finish(output *file, ltcfit_status status, ltcfit_error *error) {
    if (status == LTCFIT_OK && file->path)
        status = file->text.failed
                     ? LTC_OUT_OF_MEMORY(error)
                     : ltcfit_write_file(file->path, file->text.data, file->text.size, error);
    ltc_text_free(&file->text);
    return status;
}

ltcfit_status ltcfit_report_cells(const ltcfit_subject *subjects, size_t count,
                                  const ltcfit_brdf *brdf, const ltcfit_runtime *runtime,
                                  const char *csv_path, const char *json_path,
                                  ltcfit_error *error) {
    for (size_t i = 0; i < count; i++) {
        LTC_TRY(ltc_spare_inputs(csv_path, subjects[i].files, error));
        LTC_TRY(ltc_spare_inputs(json_path, subjects[i].files, error));
    }
    output csv = {.path = csv_path}, json = {.path = json_path};
    ltc_text_puts(&csv.text, "table,brdf");
    for (size_t k = 0; k < COLUMNS; k++)
        ltc_text_printf(&csv.text, ",%s", columns[k]);
    ltc_text_puts(&csv.text, "\n");
    ltc_text_puts(&json.text, "{\"tables\": [");
    ltcfit_status status = LTCFIT_OK;
    for (size_t i = 0; status == LTCFIT_OK && i < count; i++) {
        ltcfit_errors *errors;
        status =
            ltc_cell_errors(subjects[i].table, &subjects[i].table->grid, brdf,
                            &(ltcfit_check_options){.lights = LIGHTS}, runtime, &errors, error);
        ltc_text_puts(&json.text, i ? ",\n" : "\n");
        if (status == LTCFIT_OK)
            append_table(&csv, &json, &subjects[i], brdf->model->name, errors);
        free(errors);
    }
    ltc_text_puts(&json.text, "\n]}\n");
    return finish(&json, finish(&csv, status, error), error);
}
