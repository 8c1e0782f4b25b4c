/* Models as shader functions. */
#pragma once

#include "base/common.h"

/* Appends the expression that the shader's ltc_brdf returns for this table. Returns the model that
 * it reads, or NULL if the label names none that has shader text.
 *
 * Directions are unit vectors in the table's frame, with alpha >= LTC_MIN_ALPHA and view.z >=
 * LTC_MIN_COS_THETA. The result is always finite. Rounding in view + light shows only for a lobe
 * under 1e-5 radians wide, which is alpha view.z across the plane of incidence. */
const ltcfit_model *ltc_write_brdf_call(const ltcfit_brdf_label *label, int table, ltc_text *out);

/* Appends, untranslated, those terms of data/shaders/brdf that the calls need. */
void ltc_write_brdf_terms(const char *calls, ltc_text *out);
