/* The radiance of a textured rectangle, read with no prefiltering. */
#ifndef LTC_LIGHT_TRUTH_TEXTURE_H
#define LTC_LIGHT_TRUTH_TEXTURE_H

#include "light/truth_patch.h"

/* Adds `scale` times each term times the picture where it was seen. `schlick` may be NULL. */
void ltc_add_textured(const ltcfit_pyramid *texture, const ltc_sightings *seen, const float *terms,
                      const float *schlick, size_t count, double scale, ltcfit_isa isa,
                      ltcfit_response *response);

#endif
