/* The published fitter's objective (Heitz et al. 2016). */
#ifndef LTC_FIT_PAPER_H
#define LTC_FIT_PAPER_H

#include "fit/mixture.h"
#include "fit/samples.h"

#define LTC_PAPER_BATCHES (32 * 32 / LTCFIT_BATCH)

/* The integral of |f / n - g|^3, up to a factor that is the same for any mixture. */
double ltc_cubed_distance(ltc_samples *samples, const ltc_mixture *mixture);

#endif
