/* Scores the tables, runs the report's other sections, and pours their data into the page. */
#include "codegen/template.h"
#include "embedded.h"
#include "import/explain.h"
#include "io/image.h"
#include "light/correction.h"
#include "pack/layout.h"
#include "report/study.h"
#include "table/table.h"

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

ltcfit_status ltc_report_verdict(json_t *study, size_t index, const ltcfit_verdict *verdict,
                                 ltcfit_error *error) {
    /* These are also the names of colours in the style sheet. */
    static const char *const grades[] = {[LTCFIT_GRADE_GOOD] = "good",
                                         [LTCFIT_GRADE_IMPROVABLE] = "improvable",
                                         [LTCFIT_GRADE_UNREPRESENTABLE] = "unrepresentable",
                                         [LTCFIT_GRADE_COARSE] = "improvable",
                                         [LTCFIT_GRADE_BROKEN] = "broken"};
    json_t *failures = json_array();
    for (int i = 0; i < verdict->failure_count; i++)
        failures = ltc_json_push(failures, ltc_json_text(verdict->failures[i]));
    return ltc_json_set(ltc_study_table(study, index), "verdict",
                        json_pack("{ss so so so}", "grade", grades[verdict->grade], "headline",
                                  ltc_json_text(verdict->headline), "detail",
                                  ltc_json_text(verdict->detail), "failures", failures),
                        error);
}

static json_t *shader_json(const ltcfit_scores *scores) {
    const ltcfit_integrator *shader = &scores->integrator;
    return json_pack("{sb ss si so}", "stock", shader->stock, "horizon",
                     ltc_horizon_name(shader->horizon), "method", (int)shader->horizon, "metrics",
                     metrics_json(scores->metrics));
}

static json_t *table_json(const ltc_study *study, size_t index, const char *notice, bool judged) {
    const ltcfit_subject *subject = &study->subjects[index];
    const ltcfit_scores *scores = &study->scores[index];
    const ltcfit_table *table = subject->table;
    json_t *sizes = json_array(), *bands = json_array();
    for (int i = 0; i < table->grid.axis_count; i++)
        sizes = ltc_json_push(sizes, json_integer(table->grid.axes[i].size));
    for (const ltcfit_band *band = scores->bands; band < scores->bands + LTCFIT_BANDS; band++)
        bands = ltc_json_push(bands, json_pack("{sf sf so}", "from", band->from, "to", band->to,
                                               "metrics", metrics_json(band->metrics)));
    return json_pack(
        "{so so sb so si si sf ss so so so so s{si si}}", "name", ltc_json_text(subject->name),
        "notice", ltc_json_text(notice), "judged", judged, "sizes", sizes, "lobes",
        table->lobe_count, "coefficients", table->closed_form ? LTCFIT_COEFFICIENTS : 0, "f0",
        table->f0, "encoding",
        ltc_encoding_name(subject->layout ? subject->layout->encoding : LTCFIT_ENCODING_FLOAT),
        "shader", shader_json(scores), "otherShader", shader_json(scores + study->count), "metrics",
        metrics_json(scores->metrics), "bands", bands, "faults", "singular_blends",
        (int)scores->faults.singular_blends, "flushed", (int)scores->faults.flushed);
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
    const ltcfit_table *table = &study->labelled[index];
    ltcfit_verdict *verdict = &study->verdicts[index];
    char notice[640] = "";
    compare_labels(&subject->table->brdf, &table->brdf, notice, sizeof notice);
    const bool judged = index == 0 || !notice[0] || !study->scores[index].sound;
    *verdict = (ltcfit_verdict){
        .headline = "This table is of another BRDF, so it is not judged.",
        .detail =
            "Its errors here come from that difference, and do not mean that it is a poor fit."};
    if (judged)
        LTC_TRY(ltcfit_judge(table, study->brdf, &study->scores[index], &study->runner.runtime,
                             verdict, error));
    if (judged && subject->loaded)
        ltc_explain(subject->loaded, subject->diagnosis, verdict);
    LTC_TRY(
        ltc_json_append(study->data, "tables", table_json(study, index, notice, judged), error));
    return ltc_report_verdict(study->data, index, verdict, error);
}

/* The kind of shader that does not read a table: its rival's, if that is of this kind. */
static ltc_candidate under_other_shader(const ltc_study *study, size_t index) {
    const ltcfit_subject *subject = &study->subjects[index];
    const ltc_candidate *own = &study->candidates[index];
    ltcfit_integrator shader = study->candidates[study->count - 1 - index].integrator;
    if (shader.stock == own->integrator.stock) {
        shader = ltcfit_integrator_for(
            subject->layout, subject->loaded ? subject->loaded->target : NULL, !shader.stock);
        shader.brdf_samples = own->integrator.brdf_samples;
    }
    shader.horizon = ltc_horizon_to_suit(own->table, shader.horizon);
    shader.brdf = own->integrator.brdf;
    return (ltc_candidate){own->table, shader};
}

static ltcfit_status study_scores(ltc_study *study, ltcfit_error *error) {
    for (size_t i = 0; i < study->count; i++)
        study->candidates[study->count + i] = under_other_shader(study, i);
    LTC_TRY(ltc_check_all(study->candidates, 2 * study->count, study->brdf,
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
void ltc_report_page(const json_t *studies, ltc_text *page) {
    LTC_LOCAL(ltc_variables) parts = {0};
    ltc_text_puts(ltc_variable(&parts, "style"), ltc_data_report_css);
    ltc_json_inline(studies, ltc_variable(&parts, "data"));
    ltc_text_puts(ltc_variable(&parts, "scene"), ltc_data_live_frag);
    ltc_text_printf(ltc_variable(&parts, "scripts"), "%s%s%s%s", ltc_data_plots_js,
                    ltc_data_heat_js, ltc_data_live_js, ltc_data_sections_js);
    ltc_template_expand(ltc_data_report_html, &parts, page);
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

static void warn_caller(void *user, const char *message) {
    const ltcfit_runtime *caller = &((const progress *)user)->caller;
    if (caller->warn)
        caller->warn(caller->user, message);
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

ltcfit_status ltc_report_study(const ltcfit_subject *subjects, size_t count,
                               const ltcfit_brdf *brdf, const ltcfit_runtime *runtime,
                               json_t *studies, ltcfit_verdict *verdicts, ltcfit_error *error) {
    static ltcfit_status (*const sections[])(ltc_study *, ltcfit_error *) = {
        study_scores,    ltc_study_maps, ltc_study_lobes, ltc_study_renders,
        ltc_study_split, study_shapes,   ltc_study_live};
    if (count < 1 || count > LTC_MAX_SUBJECTS)
        return LTC_FAIL(error, LTCFIT_BAD_CALL, "a report is on one table or two, not %zu", count);
    LTC_TRY(verify_subjects(subjects, count, brdf, error));
    ltc_study study = {subjects, count, brdf, .runner = ltc_runner_of(runtime),
                       .verdicts = verdicts};
    progress so_far = {.caller = study.runner.runtime};
    study.runner.runtime.progress = tell_caller;
    study.runner.runtime.warn = warn_caller;
    study.runner.runtime.user = &so_far;
    for (size_t i = 0; i < count; i++)
        study.candidates[i] = ltc_candidate_of(&subjects[i], brdf, &study.labelled[i]);
    study.data = json_pack("{sf ss so s{soso} sf s[] s[] s[] s[] s[]}", "f0", subjects->f0,
                           "version", ltcfit_version(), "brdf", brdf_json(brdf), "ramps", "rising",
                           ramp_json(&ltc_rising_ramp), "signed", ramp_json(&ltc_signed_ramp),
                           "differenceRange", LTC_DIFFERENCE_RANGE, "tables", "slices", "lobes",
                           "renders", "shapes");
    if (json_array_append_new(studies, study.data) != 0)
        return LTC_OUT_OF_MEMORY(error);
    for (size_t i = 0, steps = LTC_COUNT(sections); i < steps; i++) {
        so_far.done = (double)i / (double)steps;
        LTC_TRY(sections[i](&study, error));
    }
    return LTCFIT_OK;
}

ltcfit_status ltcfit_report(const ltcfit_subject *subjects, size_t count, const ltcfit_brdf *brdf,
                            const ltcfit_runtime *runtime, const char *path,
                            ltcfit_verdict *verdicts, ltcfit_error *error) {
    LTC_NEED(error, path);
    ltcfit_verdict unwanted[LTC_MAX_SUBJECTS];
    json_t *studies = json_array();
    const ltcfit_status status = ltc_report_study(subjects, count, brdf, runtime, studies,
                                                  verdicts ? verdicts : unwanted, error);
    ltc_text page = {0};
    ltc_report_page(studies, &page);
    json_decref(studies);
    return ltc_save_text(&page, path, status, error);
}
