/* A user's GLSL, made fit to stand among ours. */
#pragma once

#include "codegen/template.h"

/* Whether the text declares this name outside its functions and structs. */
bool ltc_code_declares(const char *code, const char *name);

/* Appends the shader text of the label's model, if it has one. Its global names start with
 * "ltc_own_", or "ltc_own2_" for table 2. If the translator refuses it, or `bare` is set, its
 * functions are only declared, and the result is false. */
bool ltc_write_own_code(const ltcfit_brdf_label *label, int table, ltcfit_language language,
                        bool bare, ltc_text *out);

/* Appends the expression that ltc_brdf returns for it. */
void ltc_write_own_call(const ltcfit_brdf *brdf, const ltcfit_brdf_label *label, int table,
                        ltc_text *out);

/* If the label's model has a Fresnel term of its own, makes this table's surfaces use it. */
void ltc_add_own_fresnel(const ltcfit_brdf_label *label, int table, ltc_variables *variables);
