#include <float.h>

#include "arguments.h"
#include "base/system.h"
#include "brdf_options.h"
#include "import/explain.h"
#include "io/files.h"
#include "layout_options.h"
#include "light_options.h"
#include "report/study.h"
#include "report_seal.h"
#include "set_input.h"
#include "table_input.h"

enum { MOST_PATHS = 16, NAME_SIZE = 4096 };

static const option_spec output_option = {
    .name = "output", .letter = 'o', .value = "FILE", .help = "The HTML page to write"};
static const option_spec against_option = {
    .name = "against",
    .value = "PATH",
    .help = "A second table to compare with; repeat it for a table in several files"};
static const option_spec csv_option = {
    .name = "csv", .value = "FILE", .help = "Also write each cell's errors as CSV"};
static const option_spec json_option = {
    .name = "json", .value = "FILE", .help = "Also write each cell's errors as JSON"};

static void join(const char *const *paths, size_t count, char name[NAME_SIZE]) {
    for (size_t i = 0; i < count; i++)
        ltc_list_add(name, NAME_SIZE, paths[i]);
}

static size_t other_paths(const arguments *call, const char *paths[MOST_PATHS + 1]) {
    size_t count = 0;
    while ((paths[count] = arg_nth(call, &against_option, count)))
        if (++count > MOST_PATHS)
            die(EXIT_WRONG_CALL, "--against takes at most %d files", MOST_PATHS);
    return count;
}

/* Whether two paths name one file, which need not exist yet. */
static bool same(const char *a, const char *b) {
    if (!a || !b)
        return false;
    char folders[2][NAME_SIZE];
    ltc_format(folders[0], NAME_SIZE, "%.*s.", (int)(ltc_path_name(a) - a), a);
    ltc_format(folders[1], NAME_SIZE, "%.*s.", (int)(ltc_path_name(b) - b), b);
    return strcmp(a, b) == 0 || (strcmp(ltc_path_name(a), ltc_path_name(b)) == 0 &&
                                 ltc_same_file(folders[0], folders[1]));
}

/* Prints a verdict, and returns whether it fails the table. */
static bool print_verdict(const char *name, const ltcfit_integrator *shader,
                          const ltcfit_verdict *verdict) {
    printf("%s, under %s shader: %s\n", name, shader->stock ? "a stock" : "ltcfit's",
           verdict->headline);
    for (int i = 0; i < verdict->failure_count; i++)
        printf("  FAIL: %s\n", verdict->failures[i]);
    if (verdict->failure_count > 0)
        printf("  %s\n", verdict->detail);
    return verdict->failure_count > 0;
}

/* The page is on one table of a set. The others still count towards the exit status, as in check.
 */
static bool others_fail(const arguments *given, size_t table_count, const ltcfit_runtime *runtime) {
    command_spec by_layers = *given->command;
    by_layers.reads_sets = true;
    arguments whole_set = *given;
    whole_set.command = &by_layers;
    const arguments *call = &whole_set;
    bool failed = false;
    for (size_t index = 1; index < table_count; index++) {
        diagnosed_table other = load_diagnosed(call, NULL, 0, index);
        char name[NAME_SIZE];
        ltc_format(name, sizeof name, "%s, which is not on the page",
                   table_title(other.loaded.table));
        const ltc_candidate candidate = {other.loaded.table,
                                         integrator_of(call, &other.loaded, &other.brdf)};
        ltcfit_verdict verdict;
        ltcfit_error error;
        require(ltc_find_failures(&candidate, &other.brdf, runtime, &verdict, &error), &error);
        ltc_explain(&other.loaded, &other.diagnosis, &verdict);
        judge_halfway(call, &other, &verdict);
        end_progress();
        failed |= print_verdict(name, &candidate.integrator, &verdict);
        ltcfit_loaded_free(&other.loaded);
    }
    return failed;
}

static int run(const arguments *call) {
    const char *page = arg_required(call, &output_option), *others[MOST_PATHS + 1];
    const char *csv = arg_text(call, &csv_option), *json = arg_text(call, &json_option);
    if (same(page, csv) || same(page, json) || same(csv, json))
        die(EXIT_WRONG_CALL, "--output, --csv and --json each need a file of their own");
    const size_t other_count = other_paths(call, others), count = other_count ? 2 : 1;
    const ltcfit_runtime runtime = runtime_of(call);
    diagnosed_table tables[2];
    for (size_t i = 0; i < count; i++)
        tables[i] = load_diagnosed(call, i ? others : NULL, other_count, 0);
    const ltcfit_brdf *brdf = &tables[0].brdf;

    char names[2][NAME_SIZE] = {"", ""};
    join(call->operands, call->operand_count, names[0]);
    join(others, other_count, names[1]);
    const double f0 = arg_given(call, &material_option) ? fmax(f0_of(call, brdf), DBL_MIN) : 0;
    report_files outputs = {.paths = {page, csv, json}};
    ltcfit_subject subjects[2];
    ltcfit_integrator shaders[2];
    ltcfit_error error;
    for (size_t i = 0; i < count; i++) {
        ltcfit_loaded *loaded = &tables[i].loaded;
        require_report_outputs(call, &outputs, &loaded->files);
        const ltcfit_brdf_label fitted_to = loaded->table->brdf;
        shaders[i] = integrator_of(call, loaded, brdf);
        if (fitted_to.name[0]) /* the page says if that is another */
            loaded->table->brdf = fitted_to;
        subjects[i] = (ltcfit_subject){names[i], loaded->table, &loaded->layout,     &shaders[i],
                                       f0,       loaded,        &tables[i].diagnosis};
    }

    ltcfit_verdict verdicts[2];
    require(ltcfit_report(subjects, count, brdf, &runtime, page, verdicts, &error), &error);
    seal_report(&outputs, false);
    require(ltc_report_cells(subjects, count, brdf, &runtime, csv, json, &error), &error);
    if (csv || json)
        seal_report(&outputs, true);
    end_progress();
    judge_halfway(call, &tables[0], &verdicts[0]);
    bool failed = print_verdict(names[0], &shaders[0], &verdicts[0]);
    failed |= others_fail(call, tables_asked_for(call, &tables[0].loaded), &runtime);
    if (other_count)
        print_verdict(names[1], &shaders[1], &verdicts[1]);
    printf("Wrote %s\n", page);
    for (size_t i = 0; i < count; i++)
        ltcfit_loaded_free(&tables[i].loaded);
    return failed ? EXIT_FAILED_CHECK : 0;
}

static const option_spec *const options[] = {&output_option,
                                             &against_option,
                                             &csv_option,
                                             &json_option,
                                             INPUT_OPTIONS,
                                             INTEGRATOR_OPTIONS,
                                             &material_option,
                                             BRDF_OPTIONS,
                                             RUNNING_OPTIONS,
                                             &force_option,
                                             NULL};

const command_spec report_command = {.name = "report",
                                     .operands = "PATH...",
                                     .summary = "Write an offline HTML page on a table's errors",
                                     .example =
                                         "ltcfit report table --against old-table -o report.html",
                                     .options = options,
                                     .run = run};
