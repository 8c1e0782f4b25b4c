/* The part of a shader that is the same for every table: its types, materials and shapes. */
#pragma once

#include "codegen/template.h"

/* The name of a shape, "textured" for LTCFIT_SHAPES, and then NULL. */
const char *ltc_shader_shape_name(size_t shape);

/* Sets the variables that say which shapes there are, and whether they are clipped exactly. */
void ltc_choose_shapes(uint32_t chosen, ltcfit_horizon horizon, ltc_variables *variables);

/* Expands a source once for each of those shapes, with its name, parameters and arguments. */
void ltc_write_for_each_shape(const char *source, ltc_variables *variables, ltc_text *out);

void ltc_write_shared_part(ltc_variables *variables, ltc_text *out);

/* The functions that light one table's surfaces with each of those shapes. */
void ltc_write_lights(ltc_variables *variables, ltc_text *out);
