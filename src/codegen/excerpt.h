/* The part of a shader that some other code needs. */
#pragma once

#include "base/common.h"

/* Appends the constants, structs and functions of `code` that `caller` names, and those that they
 * need, with no comment or directive. `as_module` writes each as a JavaScript export: an array of
 * its code and then the exports that it uses. A bundler then keeps only those that an app needs. */
void ltc_write_excerpt(const char *code, const char *caller, bool as_module, ltc_text *out);

/* The same for code that has no directives. Each declaration keeps the comment above it. */
void ltc_write_needed(const char *code, const char *caller, bool as_module, ltc_text *out);
