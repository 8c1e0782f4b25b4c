/* An isotropic BRDF that is given by its values on a grid of roughnesses, views and lights. */
#pragma once

#include "base/common.h"

/* The grid's axes, slowest first: roughness, view, and the light along and across the plane of
 * incidence. Their sizes alone fix every node. */
enum { LTC_TABULATED_AXES = 4, LTC_TABULATED_MIN_SIZE = 4 };
extern const size_t ltc_tabulated_default_sizes[LTC_TABULATED_AXES];

/* Writes each node as the roughness, the view's x, y and z, and the light's. */
enum { LTC_NODE_FLOATS = 7 };
void ltc_tabulated_nodes(const size_t sizes[LTC_TABULATED_AXES], float *nodes);

/* The points at which the values change too quickly for the grid. */
typedef struct ltc_unresolved {
    double share;                      /* of all points; the rest is set only if this is above 0 */
    double roughness[2], cos_theta[2]; /* their least and greatest */
    double error;                      /* the largest estimate, as a share of the lobe */
} ltc_unresolved;

/* Makes a model, to be released by free, from BRDF x cosine at each node. */
ltcfit_status ltc_tabulated_create(const char *name, const size_t sizes[LTC_TABULATED_AXES],
                                   const float *values, ltcfit_model **model,
                                   ltc_unresolved *unresolved, ltcfit_error *error);

/* The largest albedo of such a model at a few rough points. */
double ltc_tabulated_albedo(const ltcfit_model *model);
