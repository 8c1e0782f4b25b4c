/* Taking the noise out of a two-axis table in the reference's form. */
#ifndef LTC_FIT_SMOOTH_H
#define LTC_FIT_SMOOTH_H

#include "fit/fitting.h"
#include "fit/symmetry.h"

/* `stiffness` weighs squared fourth differences against the distance, for 64 texels a side. */
ltcfit_status ltc_smoother_create(const ltc_fitting *fitting, double stiffness,
                                  ltc_smoother **smoother, ltcfit_error *error);
void ltc_smoother_free(ltc_smoother *smoother);

/* Records the distance's curvature at the cell's present lobes. Threads may set different cells. */
void ltc_smoother_set(ltc_smoother *smoother, size_t cell, const ltc_freedom *freedom,
                      const ltc_quadratic *slope);

/* Once every cell is set, moves them all towards the least distance plus roughness. */
void ltc_smoother_apply(ltc_smoother *smoother, ltcfit_isa isa);

/* Smooths on from the table as it is now, with the curvatures last set, until it is quiet. */
void ltc_smoother_settle(ltc_smoother *smoother, ltcfit_isa isa);

#endif
