/* A lobe's tilt is how far its cosine's horizon is from square to its axis.
 *
 * With A the axis, W's last row is A / |A|^2 plus a part across A, the tilt. The distance barely
 * sees the tilt of a sharp lobe, but the filter does: neighbours that differ in both aim and tilt
 * can blend to a singular matrix. */
#ifndef LTC_FIT_TILT_H
#define LTC_FIT_TILT_H

#include "base/mat3.h"

/* The same aim, with the tilt and the width multiplied. */
ltc_mat3 ltc_reshaped(ltc_mat3 w, double tilt, double width);

/* Adds a share of the nearest round lobe, which widens a thin lobe mostly where it is thin. */
ltc_mat3 ltc_thickened(ltc_mat3 w, double share);

/* The factor for the tilt that keeps the cosine's horizon no nearer than a quarter of the way from
 * the axis to the surface. */
double ltc_tilt_limit(ltc_mat3 w);

#endif
