/* W L and W (-L) differ only in sign, so an LTC has a second peak opposite its first, which the
 * cosine's horizon cuts off. With A the unit axis, W's last row is A + kx (row 0) + ky (row 1), and
 * k is the skew. It tilts that horizon, and uncovers a peak of about 0.105 |k|^4 times the first.
 *
 * The distance likes skew, which follows the way that a grazing lobe ends at the surface. But there
 * the second peak is above the surface too, and reflects a light behind the viewer. So skew has a
 * cost, which sets in where that peak would outshine the BRDF. */
#include "base/vmath.h"
#include "fit/fitting.h"

/* The blends of a coarse table have more skew than its texels. */
ltc_skew_rule ltc_skew_rule_for(const ltcfit_fit_options *options, bool anisotropic) {
    ltc_skew_rule rule = anisotropic ? (ltc_skew_rule){LTC_SKEW_FOR_ANISOTROPY, false}
                                     : (ltc_skew_rule){LTC_SKEW_FOR_ISOTROPY, false};
    if (!anisotropic && !options->closed_form &&
        (double)ltcfit_grid_cells(&options->grid) < LTC_TUNED_SIDE * LTC_TUNED_SIDE)
        rule.room = LTC_COARSE_SKEW_ROOM;
    rule.leaks =
        options->horizon == LTCFIT_HORIZON_RATIO || options->horizon == LTCFIT_HORIZON_SPHERE;
    return rule;
}

/* The BRDF's highest value within 30 degrees of the horizon in the view's plane, on the side where
 * it is darker. */
static float value_behind(ltc_closure *closure) {
    enum { EACH = LTC_LANES / 2 };
    const float *view = closure->surface.view;
    const float per_sine = 1 / sqrtf(view[0] * view[0] + view[1] * view[1]);
    const float x = per_sine * view[0], y = per_sine * view[1], side = closure->side;
    ltcfit_batch probes;
    probes.count = LTC_LANES;
    LTC_UNROLLED(i, LTC_LANES) {
        const float z = 0.5f * ltc_squaref((float)(i % EACH + 1) / EACH);
        const float along = (i < EACH ? 1.0f : -1.0f) * sqrtf(1 - z * z);
        probes.x[i] = along * x;
        probes.y[i] = along * y;
        probes.z[i] = side * z;
    }
    ltc_closure_evaluate(closure, &probes);
    float most[2] = {0};
    LTC_UNROLLED(i, LTC_LANES) {
        most[i / EACH] = ltc_maxf(most[i / EACH], probes.value[i]);
    }
    return ltc_minf(most[0], most[1]);
}

/* A leak shows as streaks where a smooth surface is seen edge on, since the truth is dark there and
 * the leak changes fast. So the limit fades in that corner of the table. */
static double share_under_leak(const ltcfit_surface *surface) {
    const double alpha = ltc_minf(surface->alpha_x, surface->alpha_y), cosine = surface->view[2];
    const double far2 = (alpha * alpha + cosine * cosine) / (LTC_LEAK_CORNER * LTC_LEAK_CORNER);
    return (LTC_LEAK_LEAST_SHARE + far2 * far2) / (1 + far2 * far2);
}

/* An LTC's peak is about three times its mean density. Fresnel is F0 behind the viewer. */
double ltc_skew_limit(ltc_samples *samples) {
    if (ltc_samples_black(samples) || samples->closure.surface.view[2] == 1)
        return INFINITY;
    const double behind = samples->f0 * value_behind(&samples->closure) / samples->total;
    const ltc_skew_rule *rule = samples->skew_rule;
    const double contrast = (behind + rule->unseen_density) / (3 * samples->mean_density);
    const double limit = rule->least + rule->room * sqrt(sqrt(contrast / 0.105));
    return rule->leaks ? limit * share_under_leak(&samples->closure.surface) : limit;
}

/* G = M'M / |M z|^2, which holds the skew as k = -(G_xz, G_yz). */
LTC_INLINE ltc_mat3 gram_of(ltc_family family, ltc_mat3 w) {
    if (family.anisotropic) {
        const ltc_mat3 m = ltc_mat3_adjugate(w), g = ltc_mat3_product(ltc_mat3_transpose(m), m);
        return ltc_mat3_scale(g, 1 / g.m[8]);
    }
    const double xx = w.m[0], xz = w.m[2], zx = w.m[6], zz = w.m[8];
    const double scale = 1 / (xx * xx + xz * xz), across = (xx * zz - xz * zx) / w.m[4];
    const double mixed = -scale * (xx * zx + xz * zz);
    return (ltc_mat3){
        {scale * (zx * zx + zz * zz), 0, mixed, 0, scale * across * across, 0, mixed, 0, 1}};
}

/* With K the limit and r = (K^4 + |k|^4)^(1/4), the cost is s (r - K): next to nothing under K, and
 * of slope s past it. A step changes M by -M D. The curvature is about the true one near K. It
 * keeps a step from far overshooting K, and is small under it, where the smoother must be free. */
LTC_INLINE double cost_of(ltc_family family, double least_limit, const ltc_lobes *mixture,
                          ltc_quadratic *quadratic) {
    const int each = ltc_lobe_parameters(family), n = ltc_parameters(family);
    const double weight = LTC_SKEW_SLOPE / family.lobes;
    double cost = 0;
    LTC_UNROLLED(lobe, family.lobes) {
        const ltc_mat3 g = gram_of(family, mixture->w[lobe]);
        const double x = -g.m[2], y = -g.m[5], skew2 = x * x + y * y;
        /* A lobe that is wider than the cosine has no peak on its axis, and so no second one. */
        const double area2 = (g.m[0] - x * x) * (g.m[4] - y * y),
                     limit = least_limit * (1 + area2 * area2);
        if (!(limit < 1e3))
            continue;
        const double r = sqrt(sqrt(limit * limit * (limit * limit) + skew2 * skew2));
        cost += weight * (r - limit);
        if (!quadratic)
            continue;
        const double per_r = 1 / r, mixed = g.m[1] - 2 * x * y, onset = skew2 * per_r * per_r;
        const double x_by[] = {-x, 0, g.m[0] - 2 * x * x, 1, -y, mixed, 0};
        const double y_by[] = {0, -y, mixed, 0, 0, g.m[4] - 2 * y * y, 1};
        const double pull = weight * per_r * onset,
                     curvature = weight * per_r * (0.03 + 1.5 * onset);
        double *terms = quadratic->terms;
        LTC_UNROLLED(a, each) {
            terms[lobe * each + a] += pull * (x * x_by[a] + (family.anisotropic ? y * y_by[a] : 0));
            LTC_UNROLLED(b, a + 1) {
                terms[n + ltc_triangle(lobe * each + a, lobe * each + b)] +=
                    curvature * (x_by[a] * x_by[b] + (family.anisotropic ? y_by[a] * y_by[b] : 0));
            }
        }
    }
    return cost;
}

double ltc_skew_cost(const ltc_samples *samples, const ltc_lobes *mixture,
                     ltc_quadratic *quadratic) {
    return LTC_SPECIALISED(cost_of, mixture->family, samples->skew_limit, mixture, quadratic);
}
