/* The one part of a shader that knows where a table's numbers come from.
 *
 * A lookup is a source that defines ltc_lookup, and the variables through which ltc_surface calls
 * it. Each is a list that ends on a comma, or is empty:
 *   surface_parameters, surface_arguments   what the user passes to ltc_surface
 *   lobe_0, lobe_1                          what ltc_surface passes to ltc_lookup for each lobe */
#pragma once

#include "codegen/template.h"

/* Sets those variables and its own for reading textures, and returns its source. */
const char *ltc_texture_lookup(const ltcfit_layout *layout, ltcfit_language language,
                               ltc_variables *variables);

/* The GLSL type of the layout's textures. */
const char *ltc_sampler_of(const ltcfit_layout *layout);

/* The same for closed forms. */
const char *ltc_closed_form_lookup(const ltcfit_closed_form *forms, int count,
                                   ltc_variables *variables);

/* A constant of `size` components, of which those past `count` are 0. */
void ltc_write_vector(const float *values, int count, int size, ltc_text *out);
