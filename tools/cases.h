/* The files of `cases`, as `check` reads them back. */
#pragma once

#include "arguments.h"
#include "check/cases.h"
#include "io/image.h"

extern const option_spec cases_option, results_option;

/* Scores --results on --cases, and adds their faults to the verdict. `scored` is how the table was
 * checked, with the shader that the call names or implies. */
ltc_shader_scores judge_results(const arguments *call, const ltcfit_loaded *loaded,
                                const ltcfit_brdf *brdf, const ltcfit_check_options *scored,
                                ltcfit_verdict *verdict);

/* Writes what the GLSL in this file returns for each row of the cases. */
void run_own_shader(const char *path, const ltcfit_loaded *loaded, const ltc_image *cases,
                    float *results);
