/* Shaders for a set that has isotropic and anisotropic tables, and so two layouts. */
#pragma once

#include "codegen/preset.h"

#define LTC_SECOND_SUFFIX \
    "_aniso" /* ends the prefix of the second part's names, and its files' stem */

/* The first part's options count, but for the BRDFs and their F0s. Both must be verified, as
 * ltcfit_shader would. */
typedef struct ltc_shader_set {
    ltcfit_layout layouts[2];
    ltcfit_shader_options options[2];
} ltc_shader_set;

/* What ltcfit_shader writes for verified options, but for its notes and a user's own code. */
ltcfit_status ltc_write_our_code(const ltcfit_layout *layout, const ltcfit_shader_options *options,
                                 ltc_text *out, ltcfit_error *error);

/* Appends one copy of the lights, unless only tables are asked for, and then both lookups. */
ltcfit_status ltc_write_set_shader(const ltc_shader_set *set, ltc_text *out, ltcfit_error *error);

/* Appends a preset's example, which follows that shader. */
ltcfit_status ltc_write_example(const ltc_shader_set *set, const ltc_preset *preset, ltc_text *out,
                                ltcfit_error *error);
