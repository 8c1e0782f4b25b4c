/* Scores the tables, runs the report's other sections, and pours their data into the page. */

#include "codegen/template.h"
#include "import/explain.h"
#include "io/image.h"
#include "pack/layout.h"
#include "report/study.h"
#include "table/table.h"

extern const char ltc_data_report_html[], ltc_data_report_css[], ltc_data_plots_js[],
    ltc_data_heat_js[], ltc_data_sections_js[], ltc_data_live_js[], ltc_data_live_frag[];

const ltcfit_test_light ltc_study_lights[] = {LTCFIT_TEST_RECT, LTCFIT_TEST_DISK,
                                              LTCFIT_TEST_SPHERE, LTCFIT_TEST_TUBE};

static json_t *ramp_json(const ltc_ramp *ramp) {
    json_t *stops = json_array();
    for (int i = 0; i < LTC_RAMP_STOPS; i++)
        stops = ltc_json_push(stops, json_integer(ramp->stops[i]));
    return stops;
}

static json_t *brdf_json(const ltcfit_brdf *brdf) {
    const ltcfit_brdf_label label = ltcfit_brdf_label_of(brdf);
    json_t *params = json_array();
    for (int i = 0; i < label.param_count; i++)
        params = ltc_json_push(params, json_pack("[oo]", ltc_json_text(label.params[i].name),
                                                 ltc_json_text(label.params[i].value)));
    return json_pack("{so so so sb sb sb}", "name", ltc_json_text(label.name), "summary",
                     ltc_json_text(brdf->model->summary ? brdf->model->summary : ""), "params",
                     params, "transmits", label.transmits, "anisotropic", ltc_is_anisotropic(brdf),
                     "fresnel", ltc_has_fresnel(brdf));
}

static json_t *metrics_json(const double *metrics) {
    json_t *object = json_object();
    for (size_t i = 0; i < LTCFIT_METRICS; i++)
        object = ltc_json_put(object, ltcfit_metric_name(i), ltc_json_number(metrics[i]));
    return object;
}

/* These are also the names of colours in the style sheet. */
static const char *grade_name(const ltcfit_verdict *verdict) {
    return verdict->failure_count > 0                       ? "broken"
           : verdict->grade == LTCFIT_GRADE_GOOD            ? "good"
           : verdict->grade == LTCFIT_GRADE_UNREPRESENTABLE ? "unrepresentable"
                                                            : "improvable";
}

static json_t *verdict_json(const ltcfit_verdict *verdict, bool judged) {
    json_t *failures = json_array();
    for (int i = 0; i < verdict->failure_count; i++)
        failures = ltc_json_push(failures, ltc_json_text(verdict->failures[i]));
    return json_pack("{ss so so so}", "grade", judged ? grade_name(verdict) : "unjudged",
                     "headline", ltc_json_text(verdict->headline), "detail",
                     ltc_json_text(verdict->detail), "failures", failures);
}

static json_t *table_json(const ltcfit_subject *subject, const ltcfit_scores *scores,
                          json_t *verdict, const char *notice) {
    const ltcfit_table *table = subject->table;
    const ltcfit_faults *faults = &scores->faults;
    json_t *sizes = json_array(), *bands = json_array();
    for (int i = 0; i < table->grid.axis_count; i++)
        sizes = ltc_json_push(sizes, json_integer(table->grid.axes[i].size));
    for (const ltcfit_band *band = scores->bands; band < scores->bands + LTCFIT_BANDS; band++)
        bands = ltc_json_push(bands, json_pack("{sf sf so}", "from", band->from, "to", band->to,
                                               "metrics", metrics_json(band->metrics)));
    return json_pack(
        "{so so so si si sf ss s{sb ss} so so so s{si si}}", "name", ltc_json_text(subject->name),
        "notice", ltc_json_text(notice), "sizes", sizes, "lobes", table->lobe_count, "coefficients",
        table->closed_form ? LTCFIT_COEFFICIENTS : 0, "f0", table->f0, "encoding",
        ltc_encoding_name(subject->layout ? subject->layout->encoding : LTCFIT_ENCODING_FLOAT),
        "shader", "stock", scores->integrator.stock, "horizon",
        ltc_horizon_name(scores->integrator.horizon), "verdict", verdict, "metrics",
        metrics_json(scores->metrics), "bands", bands, "faults", "singular_blends",
        (int)faults->singular_blends, "flushed", (int)faults->flushed);
}

/* Says how the BRDF that a table was fitted to differs from the one it is scored against, or
 * writes nothing. */
static void compare_labels(const ltcfit_brdf_label *own, const ltcfit_brdf_label *scored,
                           char *notice, size_t size) {
    char was[256] = "", is[256] = "", item[128];
    if (own->name[0] && strcmp(own->name, scored->name) != 0) {
        ltc_format(notice, size, "It was fitted to %s, and is scored here against %s.", own->name,
                   scored->name);
        return;
    }
    for (int i = 0; i < own->param_count; i++) {
        for (int k = 0; k < scored->param_count; k++) {
            if (strcmp(own->params[i].name, scored->params[k].name) != 0 ||
                strcmp(own->params[i].value, scored->params[k].value) == 0)
                continue;
            ltc_format(item, sizeof item, "%s = %s", own->params[i].name, own->params[i].value);
            ltc_list_add(was, sizeof was, item);
            ltc_format(item, sizeof item, "%s = %s", own->params[i].name, scored->params[k].value);
            ltc_list_add(is, sizeof is, item);
        }
    }
    if (was[0])
        ltc_format(notice, size, "It was fitted with %s, and is scored here with %s.", was, is);
}

static ltcfit_status add_table(ltc_study *study, size_t index, ltcfit_error *error) {
    const ltcfit_subject *subject = &study->subjects[index];
    const ltc_candidate *candidate = &study->candidates[index];
    const ltcfit_scores *scores = &study->scores[index];
    const ltcfit_runtime *runtime = &study->runner.runtime;
    ltcfit_verdict *verdict = &study->verdicts[index];
    char notice[640] = "";
    compare_labels(&subject->table->brdf, &candidate->table->brdf, notice, sizeof notice);
    LTC_TRY(ltc_fresh_fit(candidate, study->brdf, runtime, &study->fresh[index], error));
    const bool judged = index == 0 || !notice[0] || !scores->sound;
    if (judged) {
        LTC_TRY(ltcfit_judge(candidate->table, study->brdf, scores, runtime, verdict, error));
        if (subject->loaded)
            ltc_explain(subject->loaded, subject->diagnosis, verdict);
    } else {
        ltc_format(verdict->headline, sizeof verdict->headline,
                   "This table is of another BRDF, so it is not judged.");
        ltc_format(
            verdict->detail, sizeof verdict->detail,
            "Its errors here come from that difference, and do not mean that it is a poor fit.");
    }
    return ltc_json_append(study->data, "tables",
                           table_json(subject, scores, verdict_json(verdict, judged), notice),
                           error);
}

static ltcfit_status study_scores(ltc_study *study, ltcfit_error *error) {
    LTC_TRY(ltc_check_all(study->candidates, study->count, study->brdf,
                          &(ltcfit_check_options){.f0 = study->subjects->f0}, &study->runner,
                          study->scores, error));
    for (size_t i = 0; i < study->count; i++)
        LTC_TRY(add_table(study, i, error));
    return LTCFIT_OK;
}

/* The metrics for each shape of light, where there is a representative point to compare with.
 * Rectangles have been scored in full; the other shapes get a shorter check. */
static ltcfit_status study_shapes(ltc_study *study, ltcfit_error *error) {
    if (isnan(study->scores[0].metrics[LTCFIT_METRIC_REPRESENTATIVE]))
        return LTCFIT_OK;
    ltcfit_scores scores[LTC_MAX_SUBJECTS] = {study->scores[0], study->scores[1]};
    for (size_t k = 0; k < LTC_COUNT(ltc_study_lights); k++) {
        const ltcfit_check_options options = {
            .points = 512, .light = ltc_study_lights[k], .f0 = study->subjects->f0};
        if (k > 0)
            LTC_TRY(ltc_check_all(study->candidates, study->count, study->brdf, &options,
                                  &study->runner, scores, error));
        json_t *metrics = json_array();
        for (size_t i = 0; i < study->count; i++)
            metrics = ltc_json_push(metrics, metrics_json(scores[i].metrics));
        LTC_TRY(ltc_json_append(
            study->data, "shapes",
            json_pack("{ss so}", "light", ltc_test_light_name(options.light), "metrics", metrics),
            error));
    }
    return LTCFIT_OK;
}

/* What is put in the page's template is never scanned again. */
static void write_page(const json_t *data, ltc_text *page) {
    ltc_variables parts = {0};
    ltc_text_puts(ltc_variable(&parts, "style"), ltc_data_report_css);
    ltc_json_inline(data, ltc_variable(&parts, "data"));
    ltc_text_puts(ltc_variable(&parts, "scene"), ltc_data_live_frag);
    ltc_text_printf(ltc_variable(&parts, "scripts"), "%s%s%s%s", ltc_data_plots_js,
                    ltc_data_heat_js, ltc_data_live_js, ltc_data_sections_js);
    ltc_template_expand(ltc_data_report_html, &parts, page);
    ltc_variables_free(&parts);
}

typedef struct progress {
    ltcfit_runtime caller;
    double done;
} progress;

/* A section makes many short calls, so the caller hears only which section is running. */
static bool tell_caller(void *user, double within_call) {
    (void)within_call;
    const progress *so_far = user;
    return !so_far->caller.progress || so_far->caller.progress(so_far->caller.user, so_far->done);
}

ltc_candidate ltc_candidate_of(const ltcfit_subject *subject, const ltcfit_brdf *brdf,
                               ltcfit_table *labelled) {
    *labelled = *subject->table;
    labelled->brdf = ltcfit_brdf_label_of(brdf);
    return (ltc_candidate){labelled, subject->integrator
                                         ? *subject->integrator
                                         : ltcfit_integrator_for(subject->layout, NULL, false)};
}

static ltcfit_status verify_subjects(const ltcfit_subject *subjects, size_t count,
                                     const ltcfit_brdf *brdf, ltcfit_error *error) {
    LTC_NEED(error, subjects, brdf);
    LTC_TRY(ltcfit_brdf_verify(brdf, error));
    for (const ltcfit_subject *subject = subjects; subject < subjects + count; subject++) {
        LTC_NEED(error, subject->name, subject->table);
        LTC_TRY(ltc_table_verify(subject->table, error));
        if (subject->layout)
            LTC_TRY(ltc_layout_verify(subject->layout, error));
        const bool anisotropic = subject->table->symmetry == LTCFIT_ANISOTROPIC;
        if (anisotropic != ltc_is_anisotropic(brdf))
            return LTC_FAIL(error, LTCFIT_BAD_CALL, "%s is %s, and %s is not", subject->name,
                            anisotropic ? "anisotropic" : "isotropic", brdf->model->name);
    }
    return LTCFIT_OK;
}

ltcfit_status ltcfit_report(const ltcfit_subject *subjects, size_t count, const ltcfit_brdf *brdf,
                            const ltcfit_runtime *runtime, const char *path,
                            ltcfit_verdict *verdicts, ltcfit_error *error) {
    static ltcfit_status (*const sections[])(ltc_study *, ltcfit_error *) = {
        study_scores,    ltc_study_maps, ltc_study_lobes, ltc_study_renders,
        ltc_study_split, study_shapes,   ltc_study_live};
    LTC_NEED(error, path);
    if (count < 1 || count > LTC_MAX_SUBJECTS)
        return LTC_FAIL(error, LTCFIT_BAD_CALL, "a report is on one table or two, not %zu", count);
    LTC_TRY(verify_subjects(subjects, count, brdf, error));
    ltc_study study = {subjects, count, brdf, .runner = ltc_runner_of(runtime)};
    progress so_far = {.caller = study.runner.runtime};
    study.runner.runtime.progress = tell_caller;
    study.runner.runtime.user = &so_far;
    for (size_t i = 0; i < count; i++)
        study.candidates[i] = ltc_candidate_of(&subjects[i], brdf, &study.labelled[i]);
    study.data = json_pack("{sf ss so s{soso} sf s[] s[] s[] s[] s[]}", "f0", subjects->f0,
                           "version", ltcfit_version(), "brdf", brdf_json(brdf), "ramps", "rising",
                           ramp_json(&ltc_rising_ramp), "signed", ramp_json(&ltc_signed_ramp),
                           "differenceRange", LTC_DIFFERENCE_RANGE, "tables", "slices", "lobes",
                           "renders", "shapes");
    ltcfit_status status = study.data ? LTCFIT_OK : LTC_OUT_OF_MEMORY(error);
    const size_t section_count = LTC_COUNT(sections);
    for (size_t i = 0; status == LTCFIT_OK && i < section_count; i++) {
        so_far.done = (double)i / (double)section_count;
        status = sections[i](&study, error);
    }
    ltc_text page = {0};
    if (status == LTCFIT_OK)
        write_page(study.data, &page);
    json_decref(study.data);
    for (size_t i = 0; i < count; i++) {
        ltcfit_table_free(study.fresh[i]);
        if (verdicts)
            verdicts[i] = study.verdicts[i];
    }
    return ltc_save_text(&page, path, status, error);
}
