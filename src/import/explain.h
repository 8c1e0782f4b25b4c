/* What a table's files add to the verdict on its numbers. */
#pragma once

#include "base/common.h"

/* The names that the command gives a Fresnel form and a side of the files; NULL past the last. */
const char *ltc_fresnel_form_name(size_t form);
const char *ltc_side_name(size_t axis);

/* Writes the command's options that state a reading, and returns them. */
#define LTC_OPTIONS_SIZE 512
const char *ltc_reading_options(const ltcfit_reading *reading, char options[LTC_OPTIONS_SIZE]);

/* Writes one line on how to read the files as they are, or "" if no options can say that. */
void ltc_advise(const ltcfit_loaded *loaded, const ltcfit_diagnosis *diagnosis, char *line,
                size_t size);

/* Fails the table for each diagnosed mistake, ahead of the failures that it causes, and for each
 * fault of its files. `diagnosis` may be NULL. */
void ltc_explain(const ltcfit_loaded *loaded, const ltcfit_diagnosis *diagnosis,
                 ltcfit_verdict *verdict);

/* The name of a mistake, or NULL past the last. */
const char *ltc_mistake_name(size_t mistake);
