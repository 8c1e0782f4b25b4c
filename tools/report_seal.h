/* A report's page ends in a comment with the checksums of the page, the CSV and the JSON, which
 * tells them from files that the user has edited and leaves the two data formats plain. */
#pragma once

#include "arguments.h"

enum { REPORT_PAGE, REPORT_CSV, REPORT_JSON, REPORT_FILES };

typedef struct report_files {
    const char *paths[REPORT_FILES]; /* NULL for one that is not written */
    uint64_t checksums[REPORT_FILES];
    ltc_text texts[REPORT_FILES];
} report_files;

/* Reads the checksums of the earlier report, and dies unless each file may be written. */
void require_report_outputs(const arguments *call, report_files *files, const ltcfit_names *inputs);

/* Seals the page, and writes and releases the texts. */
void write_report(report_files *files);
