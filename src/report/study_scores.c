/* Each table's verdict and metrics. */
#include "report/study.h"

static json_t *metrics_json(const double *metrics) {
    json_t *object = json_object();
    for (size_t i = 0; object && i < LTCFIT_METRICS; i++)
        if (ltc_json_set(object, ltcfit_metric_name(i), ltc_json_number(metrics[i]), NULL) !=
            LTCFIT_OK) {
            json_decref(object);
            object = NULL;
        }
    return object;
}

/* These are also the names of colours in the style sheet. */
static const char *grade_name(ltcfit_grade grade) {
    return grade == LTCFIT_GRADE_GOOD              ? "good"
           : grade == LTCFIT_GRADE_BROKEN          ? "broken"
           : grade == LTCFIT_GRADE_UNREPRESENTABLE ? "unrepresentable"
                                                   : "improvable";
}

static json_t *table_json(const ltcfit_subject *subject, const ltcfit_scores *scores,
                          const ltcfit_verdict *verdict) {
    const ltcfit_grid *grid = &subject->table->grid;
    const ltcfit_faults *faults = &scores->faults;
    json_t *axes = json_array(), *bands = json_array();
    for (int i = 0; i < grid->axis_count; i++)
        axes =
            ltc_json_push(axes, json_pack("{ss si}", "name", ltcfit_axis_name(grid->axes[i].kind),
                                          "size", grid->axes[i].size));
    for (const ltcfit_band *band = scores->bands; band < scores->bands + LTCFIT_BANDS; band++)
        bands = ltc_json_push(bands,
                              json_pack("{sf sf so}", "from", band->from, "to", band->to, "light",
                                        ltc_json_number(band->metrics[LTCFIT_METRIC_LIGHT])));
    return json_pack(
        "{so so so si si ss s{ss so so} so so s{si si si si}}", "name",
        ltc_json_text(subject->name), "brdf", ltc_json_text(subject->table->brdf.name), "axes",
        axes, "lobes", subject->table->lobe_count, "coefficients",
        subject->table->closed_form ? LTCFIT_COEFFICIENTS : 0, "encoding",
        ltcfit_encoding_name(subject->layout ? subject->layout->encoding : LTCFIT_ENCODING_FLOAT),
        "verdict", "grade", grade_name(verdict->grade), "headline",
        ltc_json_text(verdict->headline), "detail", ltc_json_text(verdict->detail), "metrics",
        metrics_json(scores->metrics), "bands", bands, "faults", "not_finite",
        (int)faults->not_finite, "singular", (int)faults->singular, "singular_blends",
        (int)faults->singular_blends, "flushed", (int)faults->flushed);
}

ltcfit_status ltc_study_scores(ltc_study *study, ltcfit_error *error) {
    for (size_t i = 0; i < study->count; i++) {
        const ltcfit_subject *subject = &study->subjects[i];
        ltcfit_scores *scores = &study->scores[i];
        LTC_TRY(ltcfit_check(subject->table, study->brdf, NULL, &study->runtime, scores, error));
        LTC_TRY(ltcfit_judge(subject->table, study->brdf, scores, &study->runtime,
                             &study->verdicts[i], error));
        LTC_TRY(ltc_json_append(study->data, "tables",
                                table_json(subject, scores, &study->verdicts[i]), error));
    }
    return LTCFIT_OK;
}
