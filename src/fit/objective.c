/* With w = W L, an LTC's density is g(L) = max(0, w.z) |det W| / (pi |w|^4). */
#include "fit/fitting.h"

#include "base/vmath.h"

typedef struct lobe_terms {
    float w[9], gain; /* the gain makes the lobe's integral its share */
} lobe_terms;

typedef struct vector {
    float x, y, z;
} vector;

LTC_INLINE void load_terms(ltc_family family, const ltc_lobes *mixture, lobe_terms *lobes) {
    LTC_UNROLLED(k, family.lobes) {
        const double share = k ? 1 - mixture->share : mixture->share;
        ltc_mat3_store(mixture->w[k], lobes[k].w);
        lobes[k].gain = (float)(share * fabs(ltc_mat3_determinant(mixture->w[k])) * (1 / LTC_PI));
    }
}

LTC_INLINE vector to_cosine_space(ltc_family family, const float *w, const ltcfit_batch *batch,
                                  size_t i) {
    const float x = batch->x[i], y = batch->y[i], z = batch->z[i];
    if (family.anisotropic)
        return (vector){w[0] * x + w[1] * y + w[2] * z, w[3] * x + w[4] * y + w[5] * z,
                        w[6] * x + w[7] * y + w[8] * z};
    return (vector){w[0] * x + w[2] * z, w[4] * y, w[6] * x + w[8] * z};
}

LTC_INLINE float density_at(ltc_family family, const lobe_terms *lobes, const ltcfit_batch *batch,
                            size_t i) {
    float g = 0;
    LTC_UNROLLED(k, family.lobes) {
        const vector w = to_cosine_space(family, lobes[k].w, batch, i);
        const float part =
            lobes[k].gain * ltc_maxf(w.z, 0) / ltc_squaref(w.x * w.x + w.y * w.y + w.z * w.z);
        g = k ? g + part : part;
    }
    return g;
}

/* Each direction is shared out by the squares of the lobes' densities there. */
LTC_KERNEL(schlick_means, samples->isa,
           (const ltc_samples *samples, const ltc_lobes *pair, double *means),
           (samples, pair, means)) {
    const float f0 = (float)samples->f0;
    lobe_terms lobes[2];
    load_terms((ltc_family){2, true}, pair, lobes);
    float sums[4][LTC_LANES] = {{0}};
    LTC_EACH_SAMPLE(samples, batch, at)
        LTC_EACH(lane, LTC_LANES) {
            const size_t i = at + lane;
            float claims[2];
            LTC_UNROLLED(k, 2) {
                claims[k] = ltc_squaref(density_at((ltc_family){1, true}, &lobes[k], batch, i) *
                                            batch->density[i] +
                                        1e-12f);
            }
            const float f = batch->value[i] / (f0 + (1 - f0) * batch->schlick[i]);
            LTC_UNROLLED(k, 2) {
                const float part = f * (claims[k] / (claims[0] + claims[1]));
                sums[k][lane] += part;
                sums[2 + k][lane] += part * batch->schlick[i];
            }
        }
    for (int k = 0; k < 2; k++)
        means[k] = ltc_sum_lanes(sums[2 + k]) / (ltc_sum_lanes(sums[k]) + 1e-300);
}

void ltc_schlick_means(const ltc_samples *samples, const ltc_lobes *pair, double means[2]) {
    schlick_means(samples, pair, means);
}

/* The L1 distance, the integral of |f - g|, is 2 - 2 integral of min(f, g). That integrand is
 * bounded by f, so samples of f alone estimate it, and they stay fixed while g moves. */
LTC_INLINE float overlap_of(ltc_family family, const ltc_samples *samples,
                            const ltc_lobes *mixture) {
    const float normalise = (float)(1 / samples->total);
    lobe_terms lobes[LTCFIT_MAX_LOBES];
    load_terms(family, mixture, lobes);
    float sum[LTC_LANES] = {0};
    LTC_EACH_SAMPLE(samples, batch, at)
        LTC_EACH(lane, LTC_LANES) {
            const size_t i = at + lane;
            sum[lane] += ltc_minf(density_at(family, lobes, batch, i) * batch->density[i],
                                  normalise * batch->value[i]);
        }
    return ltc_sum_lanes(sum);
}

LTC_KERNEL(overlap, samples->isa,
           (const ltc_samples *samples, const ltc_lobes *mixture, float *result),
           (samples, mixture, result)) {
    *result = LTC_SPECIALISED(overlap_of, mixture->family, samples, mixture);
}

static double l1_distance(ltc_samples *samples, const ltc_lobes *mixture) {
    float shared;
    overlap(samples, mixture, &shared);
    return 2 - 2.0 * shared + ltc_skew_cost(samples, mixture, NULL);
}

/* Returns a lobe's mass in sample i, and writes its derivative by each entry D_ab:
 * g ([a = b] - 4 w_a w_b / |w|^2 + [a = z] w_b / w_z). */
LTC_INLINE float lobe_derivatives(ltc_family family, const lobe_terms *lobe,
                                  const ltcfit_batch *batch, size_t i, float *by) {
    const vector w = to_cosine_space(family, lobe->w, batch, i);
    const float inverse = 1 / (w.x * w.x + w.y * w.y + w.z * w.z);
    const float per_z = w.z > 0 ? (lobe->gain * inverse) * (batch->density[i] * inverse) : 0;
    const float g = per_z * w.z, pull = -4 * g * inverse, pull_x = pull * w.x, pull_y = pull * w.y;
    by[LTC_XX] = g + pull_x * w.x;
    by[LTC_YY] = g + pull_y * w.y;
    by[LTC_XZ] = pull_x * w.z;
    by[LTC_ZX] = by[LTC_XZ] + per_z * w.x;
    if (family.anisotropic) {
        by[LTC_YX] = pull_x * w.y;
        by[LTC_YZ] = pull_y * w.z;
        by[LTC_ZY] = by[LTC_YZ] + per_z * w.y;
    }
    return g;
}

/* With d = f - g, the distance is the sum of d + |d|. Rounding |d| off within a band e f (Huber)
 * gives it the slope 1 + d / m, where m = max(|d|, e f). The Gauss-Newton curvature is e f / m^2:
 * exact inside the band, and with tails that keep it useful far from the minimum. */
LTC_INLINE float expand_l1(ltc_family family, const ltc_samples *samples, const ltc_lobes *mixture,
                           float band, ltc_quadratic *quadratic) {
    const int n = ltc_parameters(family);
    const float normalise = (float)(1 / samples->total), share = (float)mixture->share;
    lobe_terms lobes[LTCFIT_MAX_LOBES];
    load_terms(family, mixture, lobes);
    float sums[LTC_TERMS_OF(LTC_MAX_PARAMETERS)][LTC_LANES], excess[LTC_LANES] = {0};
    memset(sums, 0, (size_t)LTC_TERMS_OF(n) * sizeof sums[0]);
    LTC_EACH_SAMPLE(samples, batch, at)
        LTC_EACH(lane, LTC_LANES) {
            const size_t i = at + lane;
            float by[LTC_MAX_PARAMETERS], g = lobe_derivatives(family, &lobes[0], batch, i, by);
            if (family.lobes == 2) {
                const float second = lobe_derivatives(family, &lobes[1], batch, i, by + n / 2);
                by[n - 1] = g * (1 / share) - second * (1 / (1 - share));
                g += second;
            }
            const float f = normalise * batch->value[i], d = f - g, width = band * f;
            const float per_m = 1 / ltc_maxf(fabsf(d), width + 1e-12f);
            const float slope = 1 + d * per_m, curvature = width * per_m * per_m;
            excess[lane] += ltc_maxf(d, 0);
            LTC_UNROLLED(a, n) {
                sums[a][lane] -= slope * by[a];
                LTC_UNROLLED(b, a + 1) {
                    sums[n + ltc_triangle(a, b)][lane] += curvature * by[a] * by[b];
                }
            }
        }
    for (int i = 0; i < LTC_TERMS_OF(n); i++)
        quadratic->terms[i] = ltc_sum_lanes(sums[i]);
    return 2 * ltc_sum_lanes(excess);
}

LTC_KERNEL(expand, samples->isa,
           (const ltc_samples *samples, const ltc_lobes *mixture, float band,
            ltc_quadratic *quadratic, float *distance),
           (samples, mixture, band, quadratic, distance)) {
    *distance = LTC_SPECIALISED(expand_l1, mixture->family, samples, mixture, band, quadratic);
}

static double l1_differentiate(const ltc_samples *samples, const ltc_lobes *mixture, float band,
                               ltc_quadratic *quadratic) {
    if (ltc_samples_black(samples)) {
        *quadratic = (ltc_quadratic){0};
        return 0;
    }
    float distance;
    expand(samples, mixture, band, quadratic, &distance);
    return distance + ltc_skew_cost(samples, mixture, quadratic);
}

/* The published objective (Heitz et al. 2016) is the integral of |f - g|^3. That is unbounded where
 * g is sharp, so it takes samples of both lobes. With the balance heuristic, each sample of either
 * kind adds |f - g|^3 / (N (p + g)). */
LTC_KERNEL(sample_ltc, samples->isa,
           (const ltc_samples *samples, const float *m, size_t first, ltcfit_batch *batch),
           (samples, m, first, batch)) {
    const float *u = samples->u + first, *v = samples->v + first;
    batch->count = LTCFIT_BATCH;
    LTC_EACH(i, LTCFIT_BATCH) {
        const float radius = sqrtf(u[i]), up = sqrtf(1 - u[i]),
                    along = radius * ltc_cos_turns(v[i]);
        const float x = m[0] * along + m[2] * up, y = m[4] * radius * ltc_sin_turns(v[i]),
                    z = m[6] * along + m[8] * up;
        const float scale = 1 / sqrtf(x * x + y * y + z * z);
        batch->x[i] = x * scale;
        batch->y[i] = y * scale;
        batch->z[i] = z * scale;
    }
}

/* `unit` brings a sharp lobe's densities to order one before they are cubed. A `weighed` batch is
 * one of ltc_samples. Where f is 0, p counts as 0 for both kinds. */
LTC_KERNEL(add_cubes, samples->isa,
           (const ltc_samples *samples, const lobe_terms *lobe, float unit,
            const ltcfit_batch *batch, bool weighed, double *sum),
           (samples, lobe, unit, batch, weighed, sum)) {
    const float normalise = (float)(1 / samples->total), f0 = (float)samples->f0;
    const float share = 1 / (float)(samples->batch_count * LTCFIT_BATCH), mode = weighed;
    float lanes[LTC_LANES] = {0};
    for (size_t at = 0; at < LTCFIT_BATCH; at += LTC_LANES) {
        LTC_EACH(lane, LTC_LANES) {
            const size_t i = at + lane;
            const float g = unit * density_at((ltc_family){1, false}, lobe, batch, i);
            const float value = batch->value[i], density = batch->density[i];
            const float per_angle = 1 / ltc_maxf(density, 1e-30f),
                        fresnel = f0 + (1 - f0) * batch->schlick[i];
            const float f = unit * normalise * value * (mode > 0 ? per_angle : fresnel);
            const float p = unit * (mode > 0 ? share * per_angle : density), gap = fabsf(f - g);
            const float error = gap * gap * gap / ((value > 0 ? p : 0) + g + 1e-20f);
            lanes[lane] += value >= mode * 1e-37f ? error : 0;
        }
    }
    *sum += ltc_sum_lanes(lanes);
}

/* Up to a factor that is the same for any mixture. */
static double cubed_distance(ltc_samples *samples, const ltc_lobes *mixture) {
    float unit = 1e-20f, m[9];
    for (size_t i = 0; i < LTCFIT_BATCH && unit == 1e-20f; i++)
        unit += 1024 * samples->batches->density[i];
    lobe_terms lobe;
    load_terms((ltc_family){1, false}, mixture, &lobe);
    ltc_mat3_store(ltc_mat3_inverse(mixture->w[0]), m);
    double sum = 0;
    for (size_t i = 0; i < samples->batch_count; i++) {
        ltcfit_batch batch;
        sample_ltc(samples, m, i * LTCFIT_BATCH, &batch);
        ltc_closure_evaluate(&samples->closure, &batch);
        ltc_closure_density(&samples->closure, &batch);
        ltc_closure_schlick(&samples->closure, &batch);
        add_cubes(samples, &lobe, unit, &batch, false, &sum);
        add_cubes(samples, &lobe, unit, &samples->batches[i], true, &sum);
    }
    return sum;
}

static const ltc_objective objectives[] = {
    [LTCFIT_OBJECTIVE_L1] = {"l1", l1_distance, l1_differentiate, LTC_BATCHES, LTC_L1_TOLERANCE, 0},
    /* It takes 32 x 32 samples, and keeps the mean direction as the lobe's axis. */
    [LTCFIT_OBJECTIVE_PAPER] = {"paper", cubed_distance, NULL, 32 * 32 / LTCFIT_BATCH,
                                LTC_PAPER_TOLERANCE, 1U << LTC_ZX}};

const ltc_objective *ltc_objective_at(size_t index) {
    return index < LTC_COUNT(objectives) ? &objectives[index] : NULL;
}

const char *ltc_objective_name(size_t index) {
    return index < LTC_COUNT(objectives) ? objectives[index].name : NULL;
}
