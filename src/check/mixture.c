#include "check/check.h"

#include "base/mat3.h"
#include "base/vmath.h"
#include "light/truth.h"

static bool within_floats(ltc_mat3 a) {
    for (int i = 0; i < 9; i++)
        if (!(fabs(a.m[i]) < 1e9)) /* densities hold the fourth power */
            return false;
    return true;
}

void ltc_mixture_add(ltc_mixture *mixture, const ltcfit_lobe *lobes, int count, float scale) {
    for (int k = 0; k < count; k++) {
        ltc_mat3 w = ltc_mat3_load(lobes[k].matrix);
        const double determinant = ltc_mat3_determinant(w), unit = 1 / cbrt(fabs(determinant));
        /* Mirroring cosine space changes the determinant's sign and nothing of the lobe. */
        w = ltc_mat3_product(ltc_mat3_diagonal(unit, copysign(unit, determinant), unit), w);
        const ltc_mat3 m = ltc_mat3_adjugate(w);
        if (!within_floats(w) || !within_floats(m) || !isfinite(lobes[k].magnitude))
            continue;
        ltc_term *term = &mixture->terms[mixture->count++];
        ltc_mat3_store(w, term->w);
        ltc_mat3_store(m, term->m);
        term->weight = scale * lobes[k].magnitude;
    }
}

ltcfit_lobe ltc_lobes_total(const ltcfit_lobe *lobes, int count) {
    ltcfit_lobe total = {0};
    for (int k = 0; k < count; k++) {
        total.magnitude += isfinite(lobes[k].magnitude) ? lobes[k].magnitude : 0;
        total.fresnel += isfinite(lobes[k].fresnel) ? lobes[k].fresnel : 0;
    }
    return total;
}

void ltc_lobes_set_magnitude(ltcfit_lobe *lobes, int count, double magnitude) {
    const double total = ltc_lobes_total(lobes, count).magnitude;
    for (int k = 0; k < count; k++)
        lobes[k].magnitude =
            (float)(magnitude * (total > 0 ? lobes[k].magnitude / total : 1.0 / count));
}

void ltc_lobes_fill(ltcfit_lobe *lobes, int count, const ltcfit_response *whole, bool magnitude,
                    bool fresnel) {
    if (magnitude)
        ltc_lobes_set_magnitude(lobes, count, whole->value[0]);
    for (int k = 0; k < count && fresnel && whole->value[0] > 0; k++)
        lobes[k].fresnel = (float)(lobes[k].magnitude * whole->fresnel[0] / whole->value[0]);
}

double ltc_relative_error(double error, double magnitude, double brightness) {
    return error / fmax(fmax(magnitude, 1e-4 * brightness), FLT_MIN);
}

/* In cosine space the surface is a plane whose normal is M's last row. A cosine has the share
 * (1 + cos a) / 2 on the side of a plane whose normal is an angle a from its axis. */
double ltc_mixture_leak(const ltc_mixture *mixture, bool transmits) {
    double leak = 0, total = 0;
    for (int k = 0; k < mixture->count; k++) {
        const ltc_term *term = &mixture->terms[k];
        const double x = term->m[6], y = term->m[7], z = term->m[8];
        const double cosine = z / sqrt(x * x + y * y + z * z), weight = fabsf(term->weight);
        leak += weight * (1 + (transmits ? cosine : -cosine)) / 2;
        total += weight;
    }
    return total > 0 ? leak / total : 0;
}

/* A direction is M c, normalised, for c drawn from the cosine; its density is c.z |M c|^3 / pi.
 * Taking the density from c keeps it exact for a lobe too sharp for a float direction. */
LTC_ISA_KERNEL(draw_term,
               (ltc_term term, const ltc_square_points *points, ltcfit_batch *batch, float *own),
               (term, points, batch, own)) {
    const float *m = term.m;
    LTC_EACH(i, points->count) {
        const float radius = sqrtf(points->u[i]), cz = sqrtf(1 - points->u[i]);
        const float cx = radius * ltc_cos_turns(points->v[i]);
        const float cy = radius * ltc_sin_turns(points->v[i]);
        const float x = m[0] * cx + m[1] * cy + m[2] * cz, y = m[3] * cx + m[4] * cy + m[5] * cz,
                    z = m[6] * cx + m[7] * cy + m[8] * cz;
        const float length2 = ltc_maxf(x * x + y * y + z * z, 1e-24f), inverse = 1 / sqrtf(length2);
        batch->x[i] = x * inverse;
        batch->y[i] = y * inverse;
        batch->z[i] = z * inverse;
        own[i] = cz * length2 * (length2 * inverse) * (1 / LTC_PI_F);
    }
}

LTC_ISA_KERNEL(term_density, (ltc_term term, const ltcfit_batch *batch, float *density),
               (term, batch, density)) {
    const float *w = term.w;
    LTC_EACH(i, batch->count) {
        const float x = batch->x[i], y = batch->y[i], z = batch->z[i];
        const float cx = w[0] * x + w[1] * y + w[2] * z, cy = w[3] * x + w[4] * y + w[5] * z,
                    cz = w[6] * x + w[7] * y + w[8] * z;
        const float length4 = ltc_squaref(cx * cx + cy * cy + cz * cz);
        density[i] = ltc_maxf(cz, 0) / ltc_maxf(LTC_PI_F * length4, 1e-37f);
    }
}

/* Where f is 0 its sampler may have rejected the draw, so it is no strategy there: its density is
 * 0, and its own draws get an infinite one, which gives them no weight. */
LTC_ISA_KERNEL(drop_black, (ltcfit_batch * batch, float black_density), (batch, black_density)) {
    LTC_EACH(i, batch->count) {
        const float density = batch->density[i];
        batch->density[i] = batch->value[i] > 0 ? density : black_density;
    }
}

LTC_ISA_KERNEL(add_term, (ltc_draws * draws, float weight, const float *density),
               (draws, weight, density)) {
    LTC_EACH(i, draws->batch.count) {
        /* NOLINTNEXTLINE(clang-analyzer-core.Undefined*): `density` has the batch's count */
        draws->mixture[i] += weight * density[i];
        draws->batch.density[i] += density[i];
    }
}

LTC_ISA_KERNEL(add_distances, (const ltc_draws *draws, double *sum), (draws, sum)) {
    const ltcfit_batch *batch = &draws->batch;
    float lanes[LTC_LANES] = {0};
    for (size_t first = 0; first < batch->count; first += LTC_LANES)
        LTC_EACH(i, LTC_LANES) {
            lanes[i] += fabsf(batch->value[first + i] - draws->mixture[first + i]) /
                        ltc_maxf(batch->density[first + i], 1e-30f);
        }
    *sum += ltc_sum_lanes(lanes);
}

void ltc_mixture_draw(const ltc_mixture *mixture, ltc_closure *closure, int source,
                      const ltc_square_points *points, ltcfit_isa isa, ltc_draws *draws) {
    ltcfit_batch *batch = &draws->batch;
    float density[LTCFIT_BATCH];
    batch->count = points->count;
    memset(draws->mixture, 0, batch->count * sizeof *draws->mixture);
    if (source < 0) {
        ltc_closure_sample(closure, points->u, points->v, batch);
        drop_black(isa, batch, INFINITY);
    } else {
        draw_term(isa, mixture->terms[source], points, batch, density);
        if (closure) {
            ltc_closure_evaluate(closure, batch);
            ltc_closure_density(closure, batch);
        } else {
            memset(batch->value, 0, sizeof batch->value);
            memset(batch->density, 0, sizeof batch->density);
        }
        drop_black(isa, batch, 0);
        add_term(isa, draws, mixture->terms[source].weight, density);
    }
    for (int k = 0; k < mixture->count; k++) {
        if (k == source)
            continue;
        term_density(isa, mixture->terms[k], batch, density);
        add_term(isa, draws, mixture->terms[k].weight, density);
    }
}

/* The balance heuristic (Veach and Guibas 1995) with N draws from f's sampler p and from each g:
 * the sum of |f - sum n g| / (p + sum g) over all draws, over N. Every summand is bounded, however
 * far apart or unlike the lobes are. */
double ltc_mixture_distance(const ltc_mixture *mixture, ltc_closure *closure, int samples,
                            uint64_t seed, ltcfit_isa isa) {
    const ltc_shifted_lattice lattice = ltc_shifted_lattice_of(samples, seed);
    double sum = 0;
    for (uint32_t first = 0; first < lattice.count; first += LTCFIT_BATCH) {
        ltc_square_points points;
        ltc_shifted_lattice_points(&lattice, first, isa, &points);
        for (int source = closure ? -1 : 0; source < mixture->count; source++) {
            ltc_draws draws;
            ltc_mixture_draw(mixture, closure, source, &points, isa, &draws);
            add_distances(isa, &draws, &sum);
        }
    }
    return sum / lattice.count;
}
