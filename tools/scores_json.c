/* What `check` found, as JSON. */
#include "check/check.h"
#include "import/explain.h"
#include "light_options.h"
#include "pack/layout.h"
#include "pack/targets.h"
#include "report/study.h"
#include "scores.h"
#include "table/table.h"

void print_json(json_t *value, int digits) {
    if (!value)
        die(EXIT_WRONG_CALL,
            "JSON cannot hold the result: a name is not UTF-8, or a number not finite");
    json_dumpf(value, stdout, JSON_INDENT(2) | (size_t)JSON_REAL_PRECISION(digits));
    putchar('\n');
    json_decref(value);
}

static json_t *metrics_of(const double *metrics, bool of_band) {
    json_t *object = json_object();
    for (size_t metric = 0; metric < LTCFIT_METRICS; metric++)
        if (!of_band || (metric != LTCFIT_METRIC_NOISE && metric != LTCFIT_METRIC_LOBE_MIRROR))
            json_object_set_new(object, ltcfit_metric_name(metric),
                                ltc_json_number(metrics[metric]));
    return object;
}

static json_t *bands_of(const ltcfit_scores *scores) {
    json_t *bands = json_array();
    for (const ltcfit_band *band = scores->bands; band < scores->bands + LTCFIT_BANDS; band++) {
        json_t *by_view = json_array();
        for (int view = 0; view < LTCFIT_BANDS; view++)
            json_array_append_new(by_view, ltc_json_number(band->lobe_by_view[view]));
        json_array_append_new(bands, json_pack("{s[ff] so so}", "roughness", band->from, band->to,
                                               "metrics", metrics_of(band->metrics, true),
                                               "lobe_by_view", by_view));
    }
    return bands;
}

static json_t *worst_of(const ltcfit_scores *scores, int axis_count) {
    json_t *worst = json_array();
    for (int k = 0; k < scores->worst_count; k++) {
        const ltcfit_worst_cell *cell = &scores->worst[k];
        json_t *texel = json_array();
        for (int axis = 0; axis < axis_count; axis++)
            json_array_append_new(texel, json_integer(cell->texel[axis]));
        json_array_append_new(worst,
                              json_pack("{so so sf sf sf sf}", "lobe", ltc_json_number(cell->lobe),
                                        "texel", texel, "roughness", cell->point.roughness,
                                        "cos_theta", cell->point.cos_theta, "roughness_y",
                                        cell->point.roughness_y, "azimuth", cell->point.azimuth));
    }
    return worst;
}

static json_t *faults_of(const ltcfit_faults *faults) {
    return json_pack("{sI sI sI sI sI}", "not_finite", (json_int_t)faults->not_finite, "singular",
                     (json_int_t)faults->singular, "singular_blends",
                     (json_int_t)faults->singular_blends, "flushed", (json_int_t)faults->flushed,
                     "flushed_blends", (json_int_t)faults->flushed_blends);
}

static json_t *table_of(const findings *found) {
    const ltcfit_loaded *loaded = &found->subject.loaded;
    const ltcfit_table *table = loaded->table;
    json_t *axes = json_array();
    for (int axis = 0; axis < table->grid.axis_count; axis++)
        json_array_append_new(axes, json_pack("{ss si}", "kind",
                                              ltc_axis_name(table->grid.axes[axis].kind), "size",
                                              table->grid.axes[axis].size));
    const char *target = ltc_layout_name(&loaded->layout, loaded->target);
    return json_pack("{ss? sb so si}", "layout", table->closed_form ? "analytic" : target,
                     "detected", !loaded->described, "axes", axes, "lobes", table->lobe_count);
}

static json_t *brdf_of(const findings *found) {
    const ltcfit_brdf_label *brdf = &found->subject.loaded.table->brdf;
    const ltcfit_model *other =
        found->subject.brdf_detected ? NULL : found->subject.diagnosis.other_model;
    json_t *params = json_object();
    for (int i = 0; i < brdf->param_count; i++)
        json_object_set_new(params, brdf->params[i].name, json_string(brdf->params[i].value));
    return json_pack("{ss so sb ss?}", "name", brdf->name, "params", params, "detected",
                     found->subject.brdf_detected, "closer", other ? other->name : NULL);
}

static json_t *mistakes_of(const ltcfit_diagnosis *diagnosis) {
    json_t *mistakes = json_array();
    for (int i = 0; i < diagnosis->mistake_count; i++)
        json_array_append_new(mistakes, json_string(ltc_mistake_name(diagnosis->mistakes[i].kind)));
    return mistakes;
}

static json_t *verdict_of(const ltcfit_verdict *verdict) {
    static const char *const grades[] = {[LTCFIT_GRADE_GOOD] = "good",
                                         [LTCFIT_GRADE_IMPROVABLE] = "improvable",
                                         [LTCFIT_GRADE_UNREPRESENTABLE] = "unrepresentable",
                                         [LTCFIT_GRADE_COARSE] = "coarse",
                                         [LTCFIT_GRADE_BROKEN] = "broken"};
    return json_pack("{ss ss ss}", "grade", grades[verdict->grade], "headline", verdict->headline,
                     "detail", verdict->detail);
}

static json_t *sampling_of(const ltcfit_check_options *options) {
    return json_pack("{sf sI si si si ss}", "f0", options->f0, "seed", (json_int_t)options->seed,
                     "points", options->points, "lights", options->lights, "samples",
                     options->samples, "light", ltc_test_light_name(options->light));
}

static json_t *results_of(const ltc_shader_scores *results) {
    if (results->count == 0)
        return json_null();
    json_t *slips = json_array();
    for (int i = 0; i < results->slip_count; i++)
        json_array_append_new(slips, json_string(results->slips[i]));
    return json_pack(
        "{sI so so so s{ss ss so so}}", "cases", (json_int_t)results->count, "light",
        ltc_json_number(results->yours[0]), "dielectric", ltc_json_number(results->yours[1]),
        "slips", slips, "correct", "shader", shader_option.choices[results->closest.stock],
        "horizon", ltc_horizon_name(results->closest.horizon), "light",
        ltc_json_number(results->correct[0]), "dielectric", ltc_json_number(results->correct[1]));
}

static json_t *corrected_of(const findings *found) {
    if (!found->subject.loaded.corrected)
        return json_null();
    char options[LTC_OPTIONS_SIZE];
    return json_pack("{ss so}", "options",
                     ltc_reading_options(&found->subject.diagnosis.reading, options), "metrics",
                     metrics_of(found->corrected.metrics, false));
}

json_t *findings_as_json(const findings *found) {
    const ltcfit_scores *scores = &found->scores;
    return json_pack("{ss ss si so so so so so so so so so so so}", "shader",
                     shader_option.choices[scores->integrator.stock], "horizon",
                     ltc_horizon_name(scores->integrator.horizon), "brdf_samples",
                     scores->integrator.brdf_samples, "metrics", metrics_of(scores->metrics, false),
                     "verdict", verdict_of(&found->verdict), "results", results_of(&found->results),
                     "corrected", corrected_of(found), "mistakes",
                     mistakes_of(&found->subject.diagnosis), "faults", faults_of(&scores->faults),
                     "table", table_of(found), "brdf", brdf_of(found), "sampling",
                     sampling_of(&scores->options), "bands", bands_of(scores), "worst",
                     worst_of(scores, found->subject.loaded.table->grid.axis_count));
}
