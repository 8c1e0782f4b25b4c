/* What scoring shares with comparing. */
#ifndef LTC_CHECK_CHECK_H
#define LTC_CHECK_CHECK_H

#include <stddef.h>

/* Reorders the values. NaN if there are none. */
double ltc_percentile_99(double *values, size_t count);

#endif
