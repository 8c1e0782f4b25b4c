/* Seeded, evenly spread points of the unit square, a batch at a time. */
#ifndef LTC_LIGHT_TRUTH_LATTICE_H
#define LTC_LIGHT_TRUTH_LATTICE_H

#include "ltcfit.h"

/* A rank-1 lattice with a random shift. Each point alone is uniform, so sums are unbiased. */
typedef struct ltc_shifted_lattice {
    uint32_t count;  /* a power of two, and a multiple of LTC_LANES */
    uint32_t step_v; /* in 2^-32 of the square's side, as is shift_v */
    uint32_t shift_v;
    float shift_u; /* within a column */
} ltc_shifted_lattice;

typedef struct ltc_square_points {
    float u[LTCFIT_BATCH], v[LTCFIT_BATCH];
    size_t count;
} ltc_square_points;

/* Derives an unrelated seed for each `stream`. */
uint64_t ltc_seed_for(uint64_t seed, uint64_t stream);

/* The smallest lattice of at least `count` points, up to LTCFIT_MAX_SAMPLES. */
ltc_shifted_lattice ltc_shifted_lattice_of(int count, uint64_t seed);

/* The batch that starts at point `first`, which is a multiple of LTCFIT_BATCH. */
void ltc_shifted_lattice_points(const ltc_shifted_lattice *lattice, uint32_t first, ltcfit_isa isa,
                                ltc_square_points *points);

#endif
