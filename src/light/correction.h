/* What the correction of data/shaders must know of a table. */
#pragma once

#include "base/common.h"

typedef struct ltc_table_facts {
    const ltcfit_model *model; /* the BRDF that the shader can read, or NULL */
    double f0;
    bool has_magnitude, has_fresnel, transmits;
} ltc_table_facts;

/* The four numbers that the shader's ltc_traits returns. */
void ltc_traits_of(ltc_table_facts facts, float traits[4]);

/* How often the BRDF is read on a light, if the caller asks for that: 3 for 0, and 0 if it cannot
 * be. */
static inline int ltc_brdf_samples(int asked) {
    return !asked ? 3 : asked == 1 || asked == 3 || asked == 5 ? asked : 0;
}

/* `horizon`, but the sphere formula in place of the smooth one for a table like the published GGX,
 * whose lobes reach far under the surface. */
ltcfit_horizon ltc_horizon_to_suit(const ltcfit_table *table, ltcfit_horizon horizon);
