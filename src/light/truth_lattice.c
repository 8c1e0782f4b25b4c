/* Seeded, evenly spread points of the unit square. Point i of N is ((i + s) / N, i g / N + t)
 * modulo 1.
 *
 * The points are evenly spread when N / g has a continued fraction of small terms; each g below has
 * none above 4. Odd points use 1 - s for s, which cancels the error of order 1 / N that a shift
 * causes where the integrand is not periodic in u. */
#include "light/truth.h"

#include "base/vmath.h"

/* For N = 16, 32, ... LTCFIT_MAX_SAMPLES. */
static const uint32_t generators[] = {7,     9,      19,     47,     75,     149,   283,
                                      567,   1557,   2265,   6229,   12031,  19463, 38399,
                                      96407, 189159, 387275, 768165, 1592529};

/* The output function of SplitMix64 (Steele, Lea and Flood 2014). */
uint64_t ltc_seed_for(uint64_t seed, uint64_t stream) {
    uint64_t bits = seed + (stream + 1) * 0x9e3779b97f4a7c15ULL;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9ULL;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebULL;
    return bits ^ bits >> 31;
}

ltc_shifted_lattice ltc_shifted_lattice_of(int count, uint64_t seed) {
    unsigned level = 0;
    while (level + 1 < LTC_COUNT(generators) && LTC_LANES << level < count)
        level++;
    return (ltc_shifted_lattice){.count = (uint32_t)LTC_LANES << level,
                                 .step_v = generators[level] << (28 - level),
                                 .shift_v = (uint32_t)seed,
                                 .shift_u = ((float)(seed >> 48) + 0.5f) * 0x1p-16f};
}

LTC_ISA_KERNEL(fill, (ltc_shifted_lattice lattice, uint32_t first, ltc_square_points *points),
               (lattice, first, points)) {
    const float width = 1 / (float)lattice.count, under_one = 1 - 0x1p-24f;
    const int32_t count = (int32_t)points->count;
    for (int32_t k = 0; k < count; k++) {
        const int32_t i = (int32_t)first + k;
        const uint32_t v = (uint32_t)i * lattice.step_v + lattice.shift_v;
        const float shift = i & 1 ? 1 - lattice.shift_u : lattice.shift_u;
        points->u[k] = ltc_minf(((float)i + shift) * width, under_one);
        points->v[k] = (float)(int32_t)(v >> 8) * 0x1p-24f;
    }
}

void ltc_shifted_lattice_points(const ltc_shifted_lattice *lattice, uint32_t first, ltcfit_isa isa,
                                ltc_square_points *points) {
    assert(first % LTCFIT_BATCH == 0 && first < lattice->count);
    points->count = lattice->count < LTCFIT_BATCH ? lattice->count : LTCFIT_BATCH;
    fill(isa, *lattice, first, points);
}
