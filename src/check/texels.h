/* Testing each texel against the BRDF, since a mean hides a black row. */
#pragma once

#include "check/check.h"

/* The BRDF's lobe at one point, roughly. */
typedef struct ltc_outline {
    ltcfit_response whole;
    float frame[9];   /* rows: along the plane of incidence, across it, and its mean direction */
    double spread[2]; /* the mean of |L.row| for the first two */
} ltc_outline;

ltc_outline ltc_outline_of(ltc_closure *closure);

/* The LTC with this outline, and the share of the light that it misplaces. No light's share of that
 * lobe can be further from the truth. */
ltcfit_lobe ltc_crude_lobe(const ltc_outline *outline);
double ltc_crude_error(ltc_closure *closure, const ltc_outline *outline);

/* Five lights follow the outline: a strip and a half of the sky each way, and a spot. Three more
 * lie in the mirror direction, and are 14, 30 and 90 degrees across. */
enum { LTC_STRIPS = 0, LTC_HALVES = 2, LTC_SPOT = 4, LTC_HIGHLIGHTS, LTC_PROBES = 8 };

/* The share of all reflected light that each gives: in the table, and truly on a metal and at the
 * least F0 that a lobe may be shaped for. `exact` has an isotropic table's highlights without
 * noise. */
typedef struct ltc_shares {
    float table[LTC_PROBES], metal[LTC_PROBES], dielectric[LTC_PROBES], exact[LTC_PROBES];
} ltc_shares;

/* The lobes' magnitudes add up to 1. */
ltc_shares ltc_probe(ltc_closure *closure, const ltcfit_brdf *brdf, const ltc_outline *outline,
                     const ltcfit_lobe *lobes, int count);

/* Adds a failure for each limit that some texel is over. A blend of layers is not tested for steps,
 * which show damage to `stored` texels. */
ltcfit_status ltc_test_texels(const ltcfit_table *table, bool stored, const ltcfit_brdf *brdf,
                              const ltc_runner *runner, ltcfit_verdict *verdict,
                              ltcfit_error *error);
