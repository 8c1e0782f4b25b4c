/* From the one shader source to each language.
 *
 * The source is GLSL, in which each texture is followed by `sampler filtering`. For HLSL and WGSL
 * it keeps to a subset, and anything else is refused with its line:
 * - bool, int, float, vec2 to vec4, samplers, and structs and arrays without constructors;
 * - constants, also as a #define of a number or a bracket;
 * - functions that return a value and are not overloaded, with no `out` parameters;
 * - if, for, while, break, continue, return, and assignments, in WGSL not to a swizzle;
 * - arithmetic, comparisons, logic, ?:, and the built-in functions that rewrite.c lists.
 * Those two drop precisions, and GLSL gets `highp` wherever it has none. A comment that is indented
 * by five spaces is an example, and is rewritten as code. */
#pragma once

#include "io/text.h"

/* Rewrites the text in place, with `prefix` for "ltc" in its identifiers. A text that is refused
 * is left as `failed`. */
ltcfit_status ltc_translate(ltc_text *text, ltcfit_language language, const char *prefix,
                            ltcfit_error *error);

/* Appends the text with only that renaming. Names that the code `shared` uses stay as they are; it
 * may be NULL. */
void ltc_write_renamed(const ltc_text *text, const char *prefix, const char *shared, ltc_text *out);

/* A text that is empty or has failed reads as "". */
static inline const char *ltc_string_of(const ltc_text *text) {
    return text->data && !text->failed ? text->data : "";
}

/* FXC cannot turn this back on after our code, as it reads the pragma's last state. */
#define LTC_HLSL_OPENING                                                                \
    "\n// FXC takes the result of a function with an early return for uninitialised.\n" \
    "#pragma warning(disable: 4000)\n"

/* The step to WGSL or HLSL. `out` starts empty. */
ltcfit_status ltc_rewrite(const char *source, bool wgsl, ltc_text *out, ltcfit_error *error);

static inline bool ltc_starts_with(const char *at, const char *start) {
    return (*at == *start || !*start) && strncmp(at, start, strlen(start)) == 0;
}

/* The length of the comment, word or other character that comes next. */
static inline size_t ltc_token_length(const char *at) {
    if (at[0] == '/' && at[1] == '/')
        return ltc_starts_with(at, "//     ") ? 2 : strcspn(at, "\n");
    const size_t word = ltc_word_length(at);
    return word ? word : 1;
}
