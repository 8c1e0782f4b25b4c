/* The sampler of diffuse models: a blend of the cosine and, by `flatness`, the uniform hemisphere.
 * The density is (2 (1 - flatness) z + flatness) / (2 pi), and u is the share above z. */
#ifndef LTC_BRDF_DIFFUSE_H
#define LTC_BRDF_DIFFUSE_H

#include "brdf/microfacet.h"

LTC_INLINE void ltc_diffuse_density(float flatness, ltcfit_batch *batch) {
    LTC_EACH(i, batch->count) {
        const float z = batch->z[i];
        batch->density[i] = z > 0 ? (2 * (1 - flatness) * z + flatness) * (0.5f / LTC_PI_F) : 0;
    }
}

/* Writes directions and their density. */
LTC_INLINE void ltc_diffuse_sample(float flatness, const float *u, const float *v,
                                   ltcfit_batch *batch) {
    LTC_EACH(i, batch->count) {
        const float below = ltc_maxf(1 - u[i], 1e-12f);
        const float root = sqrtf(flatness * flatness + 4 * (1 - flatness) * below);
        ltc_put_light(batch, i, ltc_direction_at(2 * below / (flatness + root), v[i]));
    }
    ltc_diffuse_density(flatness, batch);
}

#endif
