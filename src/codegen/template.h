/* Filling in the shader sources of data/shaders.
 *
 * ${name} stands for a variable's value. The lines between `@if name` and `@else` or `@end` are
 * kept if that variable is not empty. */
#pragma once

#include "base/common.h"

enum { LTC_MAX_VARIABLES = 96 };

/* Start from zeroes. A variable that was never named is empty. */
typedef struct ltc_variables {
    int count;
    const char *names[LTC_MAX_VARIABLES];
    ltc_text values[LTC_MAX_VARIABLES];
} ltc_variables;

/* A variable's value, to append to. */
ltc_text *ltc_variable(ltc_variables *variables, const char *name);
bool ltc_variable_is_set(ltc_variables *variables, const char *name);
void ltc_variable_flag(ltc_variables *variables, const char *name, bool set);
void ltc_variables_free(ltc_variables *variables);

void ltc_template_expand(const char *source, const ltc_variables *variables, ltc_text *out);
