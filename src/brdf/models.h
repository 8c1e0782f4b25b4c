/* Checks on descriptors and parameters, for use inside src/brdf. */
#ifndef LTC_BRDF_MODELS_H
#define LTC_BRDF_MODELS_H

#include "ltcfit.h"

bool ltc_model_is_built_in(const ltcfit_model *model);

/* Is the descriptor of this version, and whole? */
ltcfit_status ltc_model_verify(const ltcfit_model *model, ltcfit_error *error);

/* Is every parameter within its range? */
ltcfit_status ltc_params_verify(const ltcfit_brdf *brdf, ltcfit_error *error);

/* Equal but for the case of ASCII letters. */
bool ltc_same_name(const char *a, const char *b);

#endif
