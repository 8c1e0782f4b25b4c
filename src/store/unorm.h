/* Rounding a table to UNORM codes. */
#ifndef LTC_STORE_UNORM_H
#define LTC_STORE_UNORM_H

#include "store/pack.h"

/* Gives the layout the mapping that just spans the stream, and moves each value to a code. Refuses
 * if that turns a texel singular or distorts much of the table. */
ltcfit_status ltc_round_to_unorm(ltc_packed *packed, ltcfit_error *error);

#endif
