/* ltcfit check: score a table, and say what is wrong with it. */
#include "check/check.h"
#include "arguments.h"
#include "brdf_options.h"
#include "cases.h"
#include "import/explain.h"
#include "light_options.h"
#include "scores.h"
#include "set_input.h"
#include "table_input.h"

enum { POINTS_A_LAYER = 1024 };

// clang-format off
static const option_spec
    max_option = {"max", .value = "METRIC=VALUE",
        .help = "Fail if a metric is over this value, as in light=0.02; may be repeated"},
    json_option = {"json", .help = "Print the result as JSON"},
    test_light_option = {"light", .value = "SHAPE", .choice_at = ltc_test_light_name,
        .help = "The lights to score on (default: rect)"},
    seed_option = {"seed", .value = "N", .help = "Picks the points and the lights (default: 0)"},
    points_option = {"points", .value = "N",
        .help = "Points to try the table at (default: 4096, or 1024 for each layer)"},
    lights_option = {"lights", .value = "N", .help = "Lights at each point (default: 8)"},
    samples_option = {"samples", .value = "N",
        .help = "Ground-truth samples a point (default: 4096)"};
// clang-format on

static size_t metric_of(const char *limit) {
    char name[32], names[256] = "";
    ltc_format(name, sizeof name, "%.*s", (int)strcspn(limit, "="), limit);
    for (size_t metric = 0; metric < LTCFIT_METRICS; metric++) {
        if (ltc_same_name(name, ltcfit_metric_name(metric)) && strchr(limit, '='))
            return metric;
        ltc_list_add(names, sizeof names, ltcfit_metric_name(metric));
    }
    die(EXIT_WRONG_CALL, "--max takes METRIC=VALUE, not '%s'; the metrics are %s", limit, names);
}

/* Writes each metric's lowest limit, or NaN. */
static void read_limits(const arguments *call, double *limits) {
    for (size_t metric = 0; metric < LTCFIT_METRICS; metric++)
        limits[metric] = NAN;
    const char *text;
    for (size_t nth = 0; (text = arg_nth(call, &max_option, nth)); nth++) {
        const size_t metric = metric_of(text);
        const char *number = strchr(text, '=') + 1;
        char *end;
        const double limit = strtod(number, &end);
        if (end == number || *end || !isfinite(limit) || limit < 0)
            die(EXIT_WRONG_CALL, "--max %s takes a number of at least 0, such as 0.02, not '%s'",
                ltcfit_metric_name(metric), number);
        limits[metric] = fmin(limits[metric], limit);
    }
}

static ltcfit_check_options options_of(const arguments *call) {
    return (ltcfit_check_options){
        .seed = (uint64_t)arg_integer(call, &seed_option, 0, INT_MAX, 0),
        .points = arg_integer(call, &points_option, 1, LTCFIT_MAX_CHECK_POINTS, 0),
        .lights = arg_integer(call, &lights_option, 1, LTCFIT_MAX_CHECK_LIGHTS, 0),
        .samples = arg_integer(call, &samples_option, 1, LTCFIT_MAX_SAMPLES, 0),
        .light = (ltcfit_test_light)arg_choice(call, &test_light_option, LTCFIT_TEST_RECT)};
}

static void apply_limit(const char *whose, size_t metric, double value, double limit,
                        ltcfit_verdict *verdict) {
    const char *name = ltcfit_metric_name(metric);
    if (!isnan(limit) && isnan(value))
        ltc_verdict_fail(verdict, "%s%s has a limit, but cannot be measured on this table", whose,
                         name);
    else if (value > limit)
        ltc_verdict_fail(verdict, "%s%s is %g, over the limit of %g", whose, name, value, limit);
}

/* An engine with files of its own may keep floats in them, and upload halves. */
static bool ends_up_in_halves(const ltcfit_loaded *loaded) {
    const ltcfit_target *engine = loaded->target && loaded->target->advice ? loaded->target : NULL;
    return !loaded->table->closed_form &&
           (loaded->layout.encoding == LTCFIT_ENCODING_HALF ||
            (engine && engine->layout.encoding == LTCFIT_ENCODING_HALF));
}

/* Loads, scores and judges one of the call's tables. */
static void examine(const arguments *call, size_t index, const double *limits, findings *found) {
    ltcfit_check_options options = options_of(call);
    *found = (findings){.subject = load_diagnosed(call, NULL, 0, index)};
    ltcfit_loaded *loaded = &found->subject.loaded;
    const ltcfit_brdf *brdf = &found->subject.brdf;
    const ltcfit_integrator integrator = integrator_of(call, loaded, brdf);
    if (!arg_given(call, &results_option)) /* which are held against each kind of shader */
        refuse_unread_samples(call, &integrator);
    options.integrator = &integrator;
    if (options.points == 0 && found->subject.label.layer_count > 0)
        options.points = POINTS_A_LAYER;
    options.f0 = fmax(f0_of(call, brdf), DBL_MIN);
    must(ltcfit_check(loaded->table, brdf, &options, &runner.runtime, &found->scores, &fault));
    if (loaded->corrected) {
        const ltcfit_brdf *best = &found->subject.diagnosis.best_brdf;
        ltcfit_loaded reread = *loaded;
        reread.table = loaded->corrected;
        const ltcfit_integrator shader = integrator_of(call, &reread, best);
        options.integrator = &shader;
        must(
            ltcfit_check(reread.table, best, &options, &runner.runtime, &found->corrected, &fault));
    }
    found->in_halves = ends_up_in_halves(loaded);
    if (!found->in_halves)
        found->scores.faults.flushed = found->scores.faults.flushed_blends = 0;
    must(ltcfit_judge(loaded->table, brdf, &found->scores, &runner.runtime, &found->verdict,
                      &fault));
    ltc_explain(loaded, &found->subject.diagnosis, &found->verdict);
    judge_halfway(call, &found->subject, &found->verdict);
    for (size_t metric = 0; metric < LTCFIT_METRICS; metric++)
        apply_limit("", metric, found->scores.metrics[metric], limits[metric], &found->verdict);
    if (!arg_given(call, &cases_option) && !arg_given(call, &results_option))
        return;
    if (tables_asked_for(call, loaded) > 1)
        die(EXIT_WRONG_CALL,
            "the files hold several tables; name the one that --results are of with --brdf");
    options.integrator = &integrator;
    found->results = judge_results(call, loaded, brdf, &options, &found->verdict);
    for (size_t i = 0; i < 2; i++)
        apply_limit("your shader's ", LTCFIT_METRIC_LIGHT + i, found->results.yours[i],
                    limits[LTCFIT_METRIC_LIGHT + i], &found->verdict);
}

/* In JSON the first table's findings stand at the top, and those of any others under "others". */
static int run(const arguments *call) {
    double limits[LTCFIT_METRICS];
    read_limits(call, limits);
    const bool as_json = arg_given(call, &json_option);
    json_t *first = NULL, *others = json_array(), *failures = json_array();
    bool passed = true;
    for (size_t index = 0, count = 1; index < count; index++) {
        static findings found;
        examine(call, index, limits, &found);
        count = tables_asked_for(call, &found.subject.loaded);
        if (!as_json) {
            printf("%s", index > 0 ? "\n" : "");
            print_findings(&found);
        } else if (index == 0) {
            first = findings_as_json(&found);
        } else {
            json_array_append_new(others, findings_as_json(&found));
        }
        for (int i = 0; i < found.verdict.failure_count; i++) {
            char text[sizeof *found.verdict.failures + 160];
            ltc_format(text, sizeof text, "%s%s%s",
                       count > 1 ? table_title(&found.subject.label) : "", count > 1 ? ": " : "",
                       found.verdict.failures[i]);
            fprintf(as_json ? stderr : stdout, as_json ? "ltcfit: %s\n" : "FAIL: %s\n", text);
            json_array_append_new(failures, json_string(text));
            passed = false;
        }
        if (!as_json && index + 1 == count && (passed || found.verdict.failure_count == 0))
            puts(passed ? "PASS" : "FAIL: this table passes, and an earlier one does not");
        ltcfit_loaded_free(&found.subject.loaded);
    }
    json_t *all = json_pack("{sb so so}", "passed", passed, "failures", failures, "others", others);
    if (as_json)
        print_json(json_object_update(first, all) == 0 ? first : NULL, 6);
    json_decref(all);
    return passed ? EXIT_SUCCESS : EXIT_FAILED_CHECK;
}

const command_spec check_command = {
    .name = "check",
    .operands = "PATH...",
    .summary = "Score a table against ground truth, and diagnose it",
    .example = "ltcfit check tables --max light=0.02",
    OPTIONS(INPUT_OPTIONS, BRDF_OPTIONS, &max_option, &json_option, &cases_option, &results_option,
            &test_light_option, INTEGRATOR_OPTIONS, &material_option, &seed_option, &points_option,
            &lights_option, &samples_option, RUNNING_OPTIONS),
    .reads_sets = true,
    .run = run};
