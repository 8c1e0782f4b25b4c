#include "import/explain.h"

#include "check/check.h"
#include "import/read.h"

void ltc_advise(const ltcfit_loaded *loaded, const ltcfit_diagnosis *diagnosis, char *line,
                size_t size) {
    const bool restated = ltc_restates(&loaded->input->reading);
    char options[LTC_OPTIONS_SIZE];
    if (!loaded->corrected)
        ltc_format(line, size, "%s", "");
    else if (!*ltc_reading_options(&diagnosis->reading, options))
        ltc_format(line, size, "the table is sound without the options that describe its layout");
    else
        ltc_format(line, size, "if its shader reads it that way, %s: %s",
                   restated ? "describe its layout with just these" : "say so", options);
}

static void add_mistakes(const ltcfit_loaded *loaded, const ltcfit_diagnosis *diagnosis,
                         ltcfit_verdict *verdict) {
    const ltcfit_verdict effects = *verdict;
    *verdict = (ltcfit_verdict){.grade = LTCFIT_GRADE_BROKEN,
                                .headline = "The table is stored wrongly for its layout."};
    char advice[LTC_OPTIONS_SIZE + 100];
    ltc_advise(loaded, diagnosis, advice, sizeof advice);
    ltc_format(verdict->detail, sizeof verdict->detail,
               "The scores are for the table as its layout's shader would read it%s%s.",
               *advice ? "; " : "", advice);
    for (int i = 0; i < diagnosis->mistake_count; i++)
        ltc_verdict_fail(verdict, "%s", diagnosis->mistakes[i].text);
    for (int i = 0; i < effects.failure_count; i++)
        ltc_verdict_fail(verdict, "%s", effects.failures[i]);
}

void ltc_explain(const ltcfit_loaded *loaded, const ltcfit_diagnosis *diagnosis,
                 ltcfit_verdict *verdict) {
    if (diagnosis && diagnosis->mistake_count > 0)
        add_mistakes(loaded, diagnosis, verdict);
    if (diagnosis && !diagnosis->recognised && verdict->grade != LTCFIT_GRADE_UNREPRESENTABLE &&
        verdict->grade != LTCFIT_GRADE_COARSE)
        ltc_verdict_fail(verdict,
                         "the numbers do not resemble %s, or another built-in BRDF, in any layout "
                         "that ltcfit tried",
                         loaded->table->brdf.name);
    for (size_t i = 0; i < loaded->faults.count; i++)
        ltc_verdict_fail(verdict, "%s", loaded->faults.items[i]);
    if (verdict->failure_count > 0)
        ltc_verdict_break(verdict, loaded->faults.count > 0
                                       ? "The table's files are not as they were written."
                                       : "The table is of no BRDF that ltcfit knows.");
}
