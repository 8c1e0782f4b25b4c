/* Checks on descriptors and parameters, for use inside src/brdf. */
#ifndef LTC_BRDF_MODELS_H
#define LTC_BRDF_MODELS_H

#include "ltcfit.h"

bool ltc_model_is_built_in(const ltcfit_model *model);

/* Is the descriptor of this version, and whole? */
ltcfit_status ltc_model_verify(const ltcfit_model *model, ltcfit_error *error);

/* Is every parameter within its range? */
ltcfit_status ltc_params_verify(const ltcfit_brdf *brdf, ltcfit_error *error);

/* Names a model's input, for a message. */
void ltc_describe_input(const ltcfit_surface *surface, const float light[3], char *text,
                        size_t size);

#endif
