#include "fit/fitting.h"

#include <gsl/gsl_multimin.h>

#include "base/vmath.h"

ltc_constraints ltc_constraints_at(ltcfit_point point) {
    const unsigned odd_in_x = 1U << LTC_XZ | 1U << LTC_ZX | 1U << LTC_YX,
                   odd_in_y = 1U << LTC_YZ | 1U << LTC_ZY | 1U << LTC_YX;
    const bool overhead = point.cos_theta >= 1;
    return (ltc_constraints){(overhead || point.azimuth >= LTC_PI / 2 ? odd_in_x : 0) |
                                 (overhead || point.azimuth == 0 ? odd_in_y : 0),
                             overhead && point.roughness_y == point.roughness};
}

/* The nearest vector that obeys the constraints. Its elements are `stride` apart. */
LTC_INLINE void project(ltc_family family, ltc_constraints constraints, double *x, int stride) {
    if (!constraints.round && (constraints.locked & ((1U << ltc_lobe_parameters(family)) - 1)) == 0)
        return;
    for (int lobe = 0; lobe < family.lobes; lobe++, x += ltc_lobe_parameters(family) * stride) {
        if (constraints.round)
            x[0] = x[stride] = (x[0] + x[stride]) / 2;
        for (int i = 0; i < ltc_lobe_parameters(family); i++)
            if (constraints.locked >> i & 1)
                x[i * stride] = 0;
    }
}

/* By the factors L D L' of the projected Hessian. */
LTC_INLINE void solve(ltc_family family, ltc_constraints constraints,
                      const ltc_quadratic *quadratic, double damping, int count,
                      double (*vectors)[LTC_MAX_PARAMETERS]) {
    const int n = ltc_parameters(family);
    double a[LTC_MAX_PARAMETERS * LTC_MAX_PARAMETERS], per_pivot[LTC_MAX_PARAMETERS];
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            a[i * n + j] = quadratic->terms[n + ltc_triangle(i, j)];
    for (int i = 0; i < 2 * n; i++) /* the rows, then the columns */
        project(family, constraints, i < n ? a + i * n : a + i - n, i < n ? 1 : n);
    for (int j = 0; j < n; j++) { /* leaves L under the diagonal, and D L' over it */
        per_pivot[j] = 1 / ((a[j * n + j] > 0 ? a[j * n + j] : 0) + damping);
        for (int i = j + 1; i < n; i++) {
            a[i * n + j] = a[j * n + i] * per_pivot[j];
            for (int k = i; k < n; k++)
                a[i * n + k] -= a[i * n + j] * a[j * n + k];
        }
    }
    for (int vector = 0; vector < count; vector++) {
        double *x = vectors[vector];
        project(family, constraints, x, 1);
        for (int i = 0; i < n; i++)
            for (int k = 0; k < i; k++)
                x[i] -= a[i * n + k] * x[k];
        for (int i = n - 1; i >= 0; i--) {
            x[i] *= per_pivot[i];
            for (int k = i + 1; k < n; k++)
                x[i] -= a[k * n + i] * x[k];
        }
        project(family, constraints, x, 1); /* against rounding */
    }
}

void ltc_solve(ltc_family family, ltc_constraints constraints, const ltc_quadratic *quadratic,
               double damping, int count, double (*vectors)[LTC_MAX_PARAMETERS]) {
    assert(damping > 0);
    LTC_SPECIALISED(solve, family, constraints, quadratic, damping, count, vectors);
}

/* |(H + d I)^-1 g| <= |g| / d, so a damping d of |g| / radius bounds the step. */
void ltc_newton_step(ltc_lobes *mixture, ltc_constraints constraints,
                     const ltc_quadratic *quadratic, double radius, double *step) {
    const int n = ltc_parameters(mixture->family);
    double downhill[1][LTC_MAX_PARAMETERS] = {{0}}, length2 = 0;
    for (int i = 0; i < n; i++)
        downhill[0][i] = -quadratic->terms[i];
    project(mixture->family, constraints, *downhill, 1);
    for (int i = 0; i < n; i++)
        length2 += downhill[0][i] * downhill[0][i];
    if (isfinite(length2))
        ltc_solve(mixture->family, constraints, quadratic,
                  LTC_LEAST_DAMPING + sqrt(length2) / radius, 1, downhill);
    else /* a blend of texels was singular */
        memset(downhill, 0, sizeof downhill);
    memcpy(step, downhill, sizeof downhill);
    ltc_lobes_step(mixture, step, mixture);
}

/* The simplex's coordinates are the parameters that the constraints leave free. */
typedef struct simplex {
    const ltc_search *search;
    const ltc_lobes *origin;
    int coordinate_of[LTC_MAX_PARAMETERS]; /* or -1 */
    size_t dimensions;
} simplex;

static simplex simplex_for(const ltc_search *search, const ltc_lobes *origin) {
    simplex s = {.search = search, .origin = origin};
    for (int i = 0; i < ltc_parameters(origin->family); i++) {
        const int own = i % ltc_lobe_parameters(origin->family); /* the share counts as an xx */
        s.coordinate_of[i] = search->constraints.locked >> own & 1        ? -1
                             : search->constraints.round && own == LTC_YY ? s.coordinate_of[i - 1]
                                                                          : (int)s.dimensions++;
    }
    return s;
}

/* GSL's last bits depend on its build: Arm's and OpenBLAS fuse multiply-adds. Rounding its points
 * to multiples of 2^-24 keeps that out of the table. */
static void step_at(const simplex *s, const gsl_vector *x, double *step) {
    for (int i = 0; i < ltc_parameters(s->origin->family); i++)
        step[i] =
            s->coordinate_of[i] < 0 ? 0 : (x->data[s->coordinate_of[i]] + 0x1.8p28) - 0x1.8p28;
}

/* GSL takes a cost that is not finite as an error. */
static double cost_at(const gsl_vector *x, void *context) {
    const simplex *s = context;
    double step[LTC_MAX_PARAMETERS];
    ltc_lobes mixture;
    step_at(s, x, step);
    ltc_lobes_step(s->origin, step, &mixture);
    const double cost = s->search->objective->distance(s->search->samples, &mixture);
    return isfinite(cost) ? cost : 1e300;
}

/* Returns GSL's status. The result is never worse than the start, however the search ends. */
static int descend(gsl_multimin_fminimizer *minimiser, simplex *s, double *start) {
    double sizes[LTC_MAX_PARAMETERS];
    for (size_t i = 0; i < s->dimensions; i++)
        sizes[i] = s->search->size;
    const gsl_vector x = {.size = s->dimensions, .stride = 1, .data = start};
    const gsl_vector size = {.size = s->dimensions, .stride = 1, .data = sizes};
    gsl_multimin_function function = {cost_at, s->dimensions, s};
    int status = gsl_multimin_fminimizer_set(minimiser, &function, &x, &size);
    for (size_t left = 10 * s->dimensions * s->dimensions; !status && left > 0; left--) {
        status = gsl_multimin_fminimizer_iterate(minimiser);
        if (minimiser->size < s->search->tolerance)
            break;
    }
    return status;
}

ltcfit_status ltc_search_from(const ltc_search *search, ltc_lobes *mixture, double *step,
                              double *distance, ltcfit_error *error) {
    memset(step, 0, LTC_MAX_PARAMETERS * sizeof *step);
    *distance = 0;
    if (ltc_samples_black(search->samples))
        return LTCFIT_OK;
    simplex s = simplex_for(search, mixture);
    assert(s.dimensions > 0);
    gsl_multimin_fminimizer *minimiser =
        gsl_multimin_fminimizer_alloc(gsl_multimin_fminimizer_nmsimplex2, s.dimensions);
    if (!minimiser)
        return LTC_OUT_OF_MEMORY(error);
    double start[LTC_MAX_PARAMETERS] = {0};
    uint32_t seed = 1;
    for (size_t draw = 0; draw < search->start * s.dimensions; draw++) {
        const size_t i = draw % s.dimensions;
        const bool share = mixture->family.lobes == 2 && i == s.dimensions - 1;
        seed = seed * 1664525 + 1013904223;
        start[i] = (seed * 0x1p-31 - 1) * (share ? 0.3 : 1);
    }
    const int status = descend(minimiser, &s, start);
    *distance = minimiser->fval;
    step_at(&s, minimiser->x, step);
    gsl_multimin_fminimizer_free(minimiser);
    if (status)
        return LTC_FAIL(error, LTCFIT_BAD_MODEL, "the simplex failed: %s", gsl_strerror(status));
    ltc_lobes_step(mixture, step, mixture);
    return ltc_closure_status(&search->samples->closure, error);
}

typedef struct trials {
    ltc_search search;
    ltc_lobes mixture;
    double steps[LTC_STARTS][LTC_MAX_PARAMETERS], distances[LTC_STARTS];
} trials;

static ltcfit_status try_start(void *context, size_t start, ltcfit_error *error) {
    trials *all = context;
    ltc_search search = all->search;
    ltc_lobes mixture = all->mixture;
    search.start = start;
    return ltc_search_from(&search, &mixture, all->steps[start], &all->distances[start], error);
}

ltcfit_status ltc_search_widely(const ltc_search *search, const ltc_lobes *mixture,
                                const ltc_runner *runner, double *step, double *distance,
                                ltcfit_error *error) {
    trials all = {.search = *search, .mixture = *mixture};
    LTC_TRY(ltc_run(runner, LTC_STARTS, try_start, &all, error));
    size_t best = 0;
    for (size_t start = 1; start < LTC_STARTS; start++)
        best = all.distances[start] < all.distances[best] ? start : best;
    memcpy(step, all.steps[best], sizeof all.steps[best]);
    *distance = all.distances[best];
    return LTCFIT_OK;
}
