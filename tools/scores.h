/* What `check` found, as text and as JSON. */
#pragma once

#include <jansson.h>

#include "check/cases.h"
#include "table_input.h"

typedef struct findings {
    diagnosed_table subject;
    bool in_halves; /* on the GPU, whatever the files hold */
    ltcfit_scores scores;
    ltcfit_scores corrected;   /* of `subject.loaded.corrected`, if there is one */
    ltc_shader_scores results; /* its count is 0 without --results */
    ltcfit_verdict verdict;
} findings;

/* Prints and releases a value, with this many significant digits. Dies if it is NULL. */
void print_json(json_t *value, int digits);

/* The text leaves out the failures. */
void print_findings(const findings *found);
json_t *findings_as_json(const findings *found);
