/* What the texels show by themselves, with no BRDF. */
#ifndef LTC_CHECK_TEXELS_H
#define LTC_CHECK_TEXELS_H

#include "base/runtime.h"

ltcfit_status ltc_find_faults(const ltcfit_table *table, const ltc_runner *runner,
                              ltcfit_faults *faults, ltcfit_error *error);

/* The `noise` metric, or NaN if an axis has under five texels. */
double ltc_table_noise(const ltcfit_table *table);

#endif
