/* Options that say which shader reads a table, and on which material. */
#pragma once

#include "layout_options.h"

extern const option_spec shader_option, horizon_option, ignore_surface_option, material_option;
#define INTEGRATOR_OPTIONS \
    &shader_option, &horizon_option, &ignore_surface_option, &brdf_samples_option

/* The shader that the call asks for, or else the one that will read these files. It corrects each
 * light by `brdf` if a shader can hold that, and then refers to it. Labels the table with `brdf`.
 */
ltcfit_integrator integrator_of(const arguments *call, ltcfit_loaded *loaded,
                                const ltcfit_brdf *brdf);

/* Ends the command if it was given --brdf-samples, and would run only a stock shader. */
void refuse_unread_samples(const arguments *call, const ltcfit_integrator *integrator);

/* Prints a line such as "Shader  stock, with the clip horizon; ...". */
void print_shader(const ltcfit_integrator *integrator);

/* The value of --f0, or 1. */
double f0_of(const arguments *call, const ltcfit_brdf *brdf);

/* --picture, and the file that it names, with its top row first. NULL gives NULL. */
extern const option_spec picture_option;
ltcfit_pyramid *load_picture(const char *path);
