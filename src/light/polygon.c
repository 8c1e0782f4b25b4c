/* The outline integral of a polygon.
 *
 * A plane cuts a polygon along one line, and integrals along a line add up. So it does not matter
 * which exit is joined to which entry: every crossing is joined to the first one, the anchor. The
 * same holds for concave polygons, where the stretches outside the polygon cancel. */
#include "base/vmath.h"
#include "light/outline.h"

/* Abramowitz and Stegun 4.4.49, good to 2e-8 on [0, 1]. */
static inline double atan_series(double x) {
    const double x2 = x * x, x4 = x2 * x2;
    return (1 - 0.3333314528 * x) + x2 * (0.1999355085 - 0.1420889944 * x) +
           x4 * ((0.1065626393 - 0.0752896400 * x) + x2 * (0.0429096138 - 0.0161657367 * x) +
                 0.0028662257 * x4);
}

double ltc_atan_ratio(double x) {
    if (x <= 1)
        return atan_series(x);
    const double inverse = 1 / x;
    return LTC_PI / 2 * sqrt(inverse) - atan_series(inverse) * inverse;
}

/* angle(a, b) unit(a x b). With s = b + a and d = b - a, tan(angle / 2) = |d| / |s| and
 * a x b = s x d / 2, which stay accurate for tiny edges and for nearly opposite ends. */
ltcfit_vec3 ltc_edge_integral(ltcfit_vec3 a, ltcfit_vec3 b) {
    const ltcfit_vec3 s = ltc_add(b, a), d = ltc_sub(b, a);
    const double inverse = 1 / (ltc_dot(s, s) + 1e-60);
    return ltc_scale(ltc_cross(s, d), 2 * inverse * ltc_atan_ratio(ltc_dot(d, d) * inverse));
}

typedef struct walk {
    bool clip, cut_by_surface, cut_by_horizon;
    ltcfit_vec3 surface_anchor, horizon_anchor, sum;
} walk;

/* The direction in which an edge meets a plane, given its ends' heights on opposite sides. */
static ltcfit_vec3 crossing(ltcfit_vec3 a, double height_a, ltcfit_vec3 b, double height_b) {
    return ltc_unit(ltc_combine(a, fabs(height_b), b, fabs(height_a)));
}

static void add(walk *state, ltcfit_vec3 a, ltcfit_vec3 b) {
    state->sum = ltc_add(state->sum, ltc_edge_integral(a, b));
}

static inline void add_above_horizon(walk *state, ltcfit_vec3 a, ltcfit_vec3 b) {
    const bool keep_a = !state->clip || a.z > 0, keep_b = !state->clip || b.z > 0;
    if (keep_a == keep_b) {
        if (keep_a)
            add(state, a, b);
        return;
    }
    const ltcfit_vec3 cut = crossing(a, a.z, b, b.z);
    add(state, keep_a ? a : cut, keep_a ? cut : b);
    if (state->cut_by_horizon)
        add(state, keep_a ? cut : state->horizon_anchor, keep_a ? state->horizon_anchor : cut);
    else
        state->horizon_anchor = cut;
    state->cut_by_horizon = true;
}

static inline void add_above_surface(walk *state, ltc_vertex a, ltc_vertex b) {
    const bool keep_a = a.height > 0, keep_b = b.height > 0;
    if (keep_a == keep_b) {
        if (keep_a)
            add_above_horizon(state, a.p, b.p);
        return;
    }
    const ltcfit_vec3 cut = crossing(a.p, a.height, b.p, b.height);
    add_above_horizon(state, keep_a ? a.p : cut, keep_a ? cut : b.p);
    if (state->cut_by_surface)
        add_above_horizon(state, keep_a ? cut : state->surface_anchor,
                          keep_a ? state->surface_anchor : cut);
    else
        state->surface_anchor = cut;
    state->cut_by_surface = true;
}

static inline ltc_vertex unit_vertex(const ltc_space *space, ltcfit_vec3 point) {
    const ltc_vertex vertex = ltc_vertex_of_point(space, point);
    const double inverse = 1 / (ltc_length(vertex.p) + 1e-150);
    return (ltc_vertex){ltc_scale(vertex.p, inverse), vertex.height * inverse};
}

ltcfit_vec3 ltc_polygon_integral(const ltc_space *space, const ltcfit_vec3 *vertices,
                                 size_t count) {
    walk state = {.clip = space->clip};
    const ltc_vertex first = unit_vertex(space, vertices[0]);
    ltc_vertex from = first;
    for (size_t i = 1; i <= count; i++) {
        const ltc_vertex to = i < count ? unit_vertex(space, vertices[i]) : first;
        add_above_surface(&state, from, to);
        from = to;
    }
    return state.sum;
}
