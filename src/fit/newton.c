#include "fit/newton.h"

#include <math.h>
#include <string.h>

/* Holds still the directions that the distance hardly sees. */
#define LEAST_DAMPING 0.03

static void reduce(const ltc_freedom *freedom, const double *gradient, double *reduced) {
    memset(reduced, 0, LTC_MAX_MOVES * sizeof *reduced);
    for (int i = 0; i < LTC_MAX_MOVES; i++)
        if (freedom->source[i] >= 0)
            reduced[freedom->source[i]] += gradient[i];
}

void ltc_newton_factor(ltc_newton *newton, ltc_kind kind, const ltc_freedom *freedom,
                       const ltc_quadratic *slope, double reach) {
    const int *source = freedom->source;
    double(*lower)[LTC_MAX_MOVES] = newton->lower, gradient[LTC_MAX_MOVES], steepness = 0;
    newton->freedom = *freedom;
    reduce(freedom, slope->gradient, gradient);
    for (int i = 0; i < freedom->count; i++) {
        steepness += gradient[i] * gradient[i];
        memset(lower[i], 0, sizeof lower[i]);
    }
    for (int i = 0; i < (int)kind; i++)
        for (int j = 0; j < (int)kind; j++)
            if (source[i] >= 0 && source[j] >= 0)
                lower[source[i]][source[j]] += slope->hessian[i][j];
    const double damping = LEAST_DAMPING + sqrt(steepness) / reach;
    for (int i = 0; i < freedom->count; i++) {
        for (int j = 0; j <= i; j++) {
            double rest = lower[i][j];
            for (int k = 0; k < j; k++)
                rest -= lower[i][k] * lower[j][k];
            lower[i][j] = j < i ? rest * lower[j][j] : 1 / sqrt((rest > 0 ? rest : 0) + damping);
        }
    }
}

void ltc_newton_solve(const ltc_newton *newton, const double *gradient, double *move) {
    const int count = newton->freedom.count;
    double x[LTC_MAX_MOVES];
    reduce(&newton->freedom, gradient, x);
    for (int i = 0; i < count; i++) {
        for (int k = 0; k < i; k++)
            x[i] += newton->lower[i][k] * x[k];
        x[i] *= -newton->lower[i][i];
    }
    for (int i = count - 1; i >= 0; i--) {
        for (int k = i + 1; k < count; k++)
            x[i] -= newton->lower[k][i] * x[k];
        x[i] *= newton->lower[i][i];
    }
    ltc_freedom_expand(&newton->freedom, x, move);
}

void ltc_polish(const ltc_samples *samples, const ltc_freedom *freedom, float band,
                ltc_mixture *mixture, ltc_quadratic *slope) {
    ltc_newton newton;
    double move[LTC_MAX_MOVES];
    ltc_distance_slope(samples, mixture, band, slope);
    ltc_newton_factor(&newton, mixture->kind, freedom, slope, 0.3);
    ltc_newton_solve(&newton, slope->gradient, move);
    *mixture = ltc_mixture_moved(mixture, move);
}
