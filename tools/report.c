
#include "arguments.h"
#include "base/system.h"
#include "brdf_options.h"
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

/* A or B: the call's operands or those of --against, and the table of theirs that is in hand. */
typedef struct side {
    const char *const *paths;
    size_t path_count, table_count;
    diagnosed_table found;
    char name[NAME_SIZE];
    ltcfit_integrator shader;
} side;

static void load_side(const arguments *call, side *of, size_t index) {
    of->found =
        load_diagnosed(call, of->paths == call->operands ? NULL : of->paths, of->path_count, index);
    of->table_count = tables_asked_for(call, &of->found.loaded);
    char paths[NAME_SIZE] = "";
    for (size_t i = 0; i < of->path_count; i++)
        ltc_list_add(paths, sizeof paths, of->paths[i]);
    ltc_format(of->name, NAME_SIZE, of->table_count > 1 ? "%s: %s" : "%s", paths,
               table_title(&of->found.label));
}

static ltcfit_subject subject_of(const arguments *call, side *of, const ltcfit_brdf *brdf) {
    ltcfit_loaded *loaded = &of->found.loaded;
    of->shader = integrator_of(call, loaded, brdf);
    if (of->found.label.name[0]) /* the page says if that is another BRDF */
        loaded->table->brdf = of->found.label;
    const bool chosen = arg_given(call, &material_option);
    return (ltcfit_subject){of->name,
                            loaded->table,
                            &loaded->layout,
                            &of->shader,
                            chosen ? fmax(f0_of(call, brdf), DBL_MIN) : 0,
                            loaded,
                            &of->found.diagnosis};
}

static void print_verdict(const side *of, const ltcfit_verdict *verdict) {
    printf("%s, under %s shader: %s\n", of->name, of->shader.stock ? "a stock" : "ltcfit's",
           verdict->headline);
    for (int i = 0; i < verdict->failure_count; i++)
        printf("  FAIL: %s\n", verdict->failures[i]);
    if (verdict->failure_count > 0)
        printf("  %s\n", verdict->detail);
}

/* Adds one of A's tables to the report, and returns whether it passes. B's table at the same place
 * stands beside it, past the first only if it is of the same model. */
static bool add_table(const arguments *call, side sides[2], size_t index, report_files *outputs,
                      json_t *studies, json_t *cells) {
    const size_t loaded = index < sides[1].table_count ? 2 : 1;
    const ltcfit_brdf *brdf = &sides->found.brdf;
    ltcfit_subject subjects[2];
    for (size_t i = 0; i < loaded; i++) {
        load_side(call, &sides[i], index);
        require_report_outputs(call, outputs, &sides[i].found.loaded.files);
        subjects[i] = subject_of(call, &sides[i], brdf);
    }
    const size_t count = index == 0 || sides[1].found.brdf.model == brdf->model ? loaded : 1;
    static ltcfit_verdict verdicts[2];
    must(ltc_report_study(subjects, count, brdf, &runner.runtime, studies, verdicts, &fault));
    judge_halfway(call, &sides->found, verdicts);
    must(ltc_report_verdict(json_array_get(studies, index), 0, verdicts, &fault));
    ltc_text *csv = outputs->paths[REPORT_CSV] ? &outputs->texts[REPORT_CSV] : NULL;
    for (size_t i = 0; i < count; i++) {
        if (csv || cells)
            must(ltc_report_cells(&subjects[i], brdf, &runner.runtime, csv, cells, &fault));
        print_verdict(&sides[i], &verdicts[i]);
    }
    for (size_t i = 0; i < loaded; i++)
        ltcfit_loaded_free(&sides[i].found.loaded);
    return verdicts->failure_count == 0;
}

static int run(const arguments *call) {
    const char *page = arg_required(call, &output_option), *others[MOST_PATHS + 1];
    const char *csv = arg_text(call, &csv_option), *json = arg_text(call, &json_option);
    if (same(page, csv) || same(page, json) || same(csv, json))
        die(EXIT_WRONG_CALL, "--output, --csv and --json each need a file of their own");
    const size_t other_count = other_paths(call, others);
    side sides[2] = {{call->operands, call->operand_count, .table_count = 1},
                     {others, other_count, .table_count = other_count > 0}};
    report_files outputs = {.paths = {page, csv, json}};
    json_t *studies = json_array(), *cells = json_pack("{s[]}", "tables");
    bool passed = true;
    for (size_t index = 0; index < sides->table_count; index++)
        passed &= add_table(call, sides, index, &outputs, studies, json ? cells : NULL);
    ltc_report_page(studies, &outputs.texts[REPORT_PAGE]);
    ltc_json_inline(cells, &outputs.texts[REPORT_JSON]);
    ltc_text_puts(&outputs.texts[REPORT_JSON], "\n");
    json_decref(studies);
    json_decref(cells);
    write_report(&outputs);
    printf("Wrote %s\n", page);
    return passed ? EXIT_SUCCESS : EXIT_FAILED_CHECK;
}

const command_spec report_command = {
    .name = "report",
    .operands = "PATH...",
    .summary = "Write an offline HTML page on a table's errors",
    .example = "ltcfit report table --against old-table -o report.html",
    OPTIONS(&output_option, &against_option, &csv_option, &json_option, INPUT_OPTIONS,
            INTEGRATOR_OPTIONS, &material_option, BRDF_OPTIONS, RUNNING_OPTIONS, &force_option),
    .reads_sets = true,
    .run = run};
