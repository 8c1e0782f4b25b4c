/* The report's sections. Each measures one thing and adds it to the JSON that the page draws. */
#pragma once

#include "base/vmath.h"
#include "io/json.h"
#include "report/picture.h"

#define LTC_MAX_SUBJECTS 2
#define LTC_DEGREE (LTC_PI / 180)
#define LTC_DEGREE_SIGN "\xc2\xb0"

/* What is not finite becomes null. */
json_t *ltc_json_number(double value);

/* Bytes that are not UTF-8, as a file's name may hold, become '?'. */
json_t *ltc_json_text(const char *text);

json_t *ltc_json_base64(const void *bytes, size_t size);

/* An axis of a plot, with `count` cells between its ends. */
typedef struct ltc_plot_axis {
    const char *name, *unit;
    double from, to;
    int count;
} ltc_plot_axis;

double ltc_plot_axis_at(const ltc_plot_axis *axis, int cell);
json_t *ltc_json_axis(const ltc_plot_axis *axis);

/* These take over the item. */
ltcfit_status ltc_json_set(json_t *object, const char *key, json_t *item, ltcfit_error *error);
ltcfit_status ltc_json_append(json_t *object, const char *key, json_t *item, ltcfit_error *error);

/* Appends compact JSON with no '<' in it, so that it cannot end the script element that holds it.
 */
void ltc_json_inline(const json_t *value, ltc_text *text);

/* Writes the text to `path` if that is not NULL and `status` is LTCFIT_OK, and releases it. */
ltcfit_status ltc_save_text(ltc_text *text, const char *path, ltcfit_status status,
                            ltcfit_error *error);

typedef struct ltc_study {
    const ltcfit_subject *subjects;
    size_t count;
    const ltcfit_brdf *brdf;
    ltc_runner runner;
    ltcfit_table labelled[LTC_MAX_SUBJECTS];
    /* Each table under its own shader, and then each under the other kind, stock or ltcfit's. */
    ltc_candidate candidates[2 * LTC_MAX_SUBJECTS];
    ltcfit_scores scores[2 * LTC_MAX_SUBJECTS];
    ltcfit_verdict *verdicts;
    json_t *data;
} ltc_study;

/* The shapes that the report draws and scores. */
extern const ltcfit_test_light ltc_study_lights[4];

/* A subject's table and the shader that reads it. The table is `labelled`, a shallow copy that
 * names `brdf`, since its files may not have said whether it transmits. */
ltc_candidate ltc_candidate_of(const ltcfit_subject *subject, const ltcfit_brdf *brdf,
                               ltcfit_table *labelled);

/* The candidates' errors at a grid's cells, one candidate after another. Release them with free,
 * even after a failure. */
ltcfit_status ltc_study_errors(const ltc_study *study, const ltc_candidate *candidates,
                               size_t count, const ltcfit_grid *grid, int lights,
                               ltcfit_errors **errors, ltcfit_error *error);

/* The object in a study's `data` that describes one table. */
static inline json_t *ltc_study_table(const json_t *study, size_t index) {
    return json_array_get(json_object_get(study, "tables"), index);
}

/* These run once the scores are in. */
ltcfit_status ltc_study_maps(ltc_study *study, ltcfit_error *error);
ltcfit_status ltc_study_split(ltc_study *study, ltcfit_error *error);
ltcfit_status ltc_study_lobes(ltc_study *study, ltcfit_error *error);
ltcfit_status ltc_study_renders(ltc_study *study, ltcfit_error *error);
ltcfit_status ltc_study_live(ltc_study *study, ltcfit_error *error);

/* ltcfit_report in steps, for a page on a whole set. The first appends all that is shown of one
 * table, or of a pair, to the array `studies`. The second replaces a verdict in such a study. */
ltcfit_status ltc_report_study(const ltcfit_subject *subjects, size_t count,
                               const ltcfit_brdf *brdf, const ltcfit_runtime *runtime,
                               json_t *studies, ltcfit_verdict *verdicts, ltcfit_error *error);
ltcfit_status ltc_report_verdict(json_t *study, size_t index, const ltcfit_verdict *verdict,
                                 ltcfit_error *error);
void ltc_report_page(const json_t *studies, ltc_text *page);

/* Adds each cell's errors, at its own point, to `csv` and to the "tables" of `json`. One may be
 * NULL. The subject is one that ltc_report_study has taken. */
ltcfit_status ltc_report_cells(const ltcfit_subject *subject, const ltcfit_brdf *brdf,
                               const ltcfit_runtime *runtime, ltc_text *csv, json_t *json,
                               ltcfit_error *error);
