/* Refusing lights that have no meaning. */
#include "light/light.h"
#include "light/shapes.h"

/* How far a vertex may be from its polygon's plane, over the polygon's size. It admits coordinates
 * that were rounded to three digits. */
#define FLATNESS 0.01
#define MAX_COORDINATE 1e15

static bool in_range(ltcfit_vec3 a) { return ltc_length(a) <= MAX_COORDINATE; }

/* Whether c and d lie clearly on opposite sides of the line through a and b. */
static bool separates(ltcfit_vec3 normal, ltcfit_vec3 a, ltcfit_vec3 b, ltcfit_vec3 c,
                      ltcfit_vec3 d) {
    const ltcfit_vec3 across = ltc_cross(normal, ltc_sub(b, a));
    const double slack = 1e-9 * ltc_dot(across, across);
    return ltc_dot(across, ltc_sub(c, a)) * ltc_dot(across, ltc_sub(d, a)) < -slack * slack;
}

static ltcfit_vec3 farthest(const ltcfit_vec3 *vertices, size_t count, const ltcfit_vec3 *line) {
    ltcfit_vec3 best = {0, 0, 0};
    for (size_t i = 1; i < count; i++) {
        const ltcfit_vec3 offset = ltc_sub(vertices[i], vertices[0]),
                          measure = line ? ltc_cross(*line, offset) : offset;
        if (ltc_dot(measure, measure) > ltc_dot(best, best))
            best = measure;
    }
    return best;
}

/* How many times the outline goes round a point, counter-clockwise about x cross y. */
static int winding_number(const ltcfit_vec3 *p, int count, ltcfit_vec3 x, ltcfit_vec3 y,
                          ltcfit_vec3 point) {
    int winding = 0;
    ltcfit_vec3 a = ltc_sub(p[count - 1], point);
    for (int i = 0; i < count; i++) {
        const ltcfit_vec3 b = ltc_sub(p[i], point);
        const double from = ltc_dot(a, y), to = ltc_dot(b, y);
        if ((from > 0) != (to > 0) && (ltc_dot(a, x) * to > ltc_dot(b, x) * from) == (to > 0))
            winding += to > 0 ? 1 : -1;
        a = b;
    }
    return winding;
}

/* An outline may touch itself, as round a hole, but must go once round all that it encloses, and
 * one way. With no edges that cross, each region has a corner beside the end of some edge. */
static ltcfit_status verify_winding(const ltcfit_vec3 *p, int count, ltcfit_vec3 x,
                                    ltcfit_vec3 normal, ltcfit_error *error) {
    int inside = 0;
    for (int i = 0; i < 4 * count; i++) {
        const int end = i / 4, other = (end + (i & 1 ? 1 : count - 1)) % count;
        const ltcfit_vec3 edge = ltc_sub(p[other], p[end]);
        if (ltc_dot(edge, edge) == 0)
            continue;
        const ltcfit_vec3 beside =
            ltc_add(p[end], ltc_combine(edge, 1e-3, ltc_cross(normal, edge), i & 2 ? 1e-6 : -1e-6));
        const int winding = winding_number(p, count, x, ltc_cross(normal, x), beside);
        if (winding * winding > 1 || winding * inside < 0)
            return LTC_FAIL(error, LTCFIT_BAD_CALL,
                            "the polygon crosses or covers itself at a vertex; list its vertices "
                            "in order, once round its outline");
        inside = winding ? winding : inside;
    }
    return LTCFIT_OK;
}

static ltcfit_status verify_polygon(const ltcfit_vec3 *p, size_t count, ltcfit_error *error) {
    if (count < 3 || count > LTCFIT_MAX_VERTICES)
        return LTC_FAIL(error, LTCFIT_BAD_CALL, "a polygon has 3 to %d vertices, not %lu",
                        LTCFIT_MAX_VERTICES, (unsigned long)count);
    if (!p)
        return LTC_FAIL(error, LTCFIT_BAD_CALL, "the polygon's vertices are NULL");
    const int n = (int)count;
    for (int i = 0; i < n; i++)
        if (!in_range(p[i]))
            return LTC_FAIL(error, LTCFIT_BAD_CALL,
                            "vertex %d of the polygon is not finite or is farther than %g", i + 1,
                            MAX_COORDINATE);
    /* The plane of the widest triangle; a crossed polygon's own area may add up to nothing. */
    const ltcfit_vec3 span = farthest(p, count, NULL), normal = ltc_unit(farthest(p, count, &span));
    for (int i = 1; i < n; i++)
        if (fabs(ltc_dot(normal, ltc_sub(p[i], p[0]))) > FLATNESS * ltc_length(span))
            return LTC_FAIL(error, LTCFIT_BAD_CALL,
                            "the polygon is not flat: vertex %d is off the plane of the others",
                            i + 1);
    for (int i = 0; i < n; i++)
        for (int j = i + 2; j < n; j++) {
            const ltcfit_vec3 end = p[j + 1 < n ? j + 1 : 0];
            if (separates(normal, p[i], p[i + 1], p[j], end) &&
                separates(normal, p[j], end, p[i], p[i + 1]))
                return LTC_FAIL(error, LTCFIT_BAD_CALL,
                                "edges %d and %d of the polygon cross; list its vertices in order "
                                "round its outline",
                                i + 1, j + 1);
        }
    return verify_winding(p, n, span, normal, error);
}

ltcfit_status ltcfit_light_verify(const ltcfit_light *light, ltcfit_error *error) {
    LTC_NEED(error, light);
    if (!ltc_shape_name((size_t)light->shape))
        return LTC_FAIL(error, LTCFIT_BAD_CALL, "the light is of no known shape");
    if (light->texture && light->shape != LTCFIT_SHAPE_RECT)
        return LTC_FAIL(error, LTCFIT_BAD_CALL, "only a rectangle can carry a texture");
    if (!(light->barn_length >= 0 && light->barn_length <= MAX_COORDINATE &&
          light->barn_angle >= 0 && light->barn_angle <= 1.5707964))
        return LTC_FAIL(error, LTCFIT_BAD_CALL,
                        "barn doors open by 0 to 90 degrees, and are 0 to %g long", MAX_COORDINATE);
    if (light->barn_length > 0 && (light->shape != LTCFIT_SHAPE_RECT || light->texture))
        return LTC_FAIL(error, LTCFIT_BAD_CALL, "only a plain rectangle can have barn doors");
    if (light->shape == LTCFIT_SHAPE_POLYGON)
        return verify_polygon(light->vertices, light->vertex_count, error);
    if (!in_range(light->center) || !in_range(light->u) || !in_range(light->v))
        return LTC_FAIL(error, LTCFIT_BAD_CALL,
                        "the light's centre or an axis is not finite or is longer than %g",
                        MAX_COORDINATE);
    if (!(light->radius >= 0 && light->radius <= MAX_COORDINATE))
        return LTC_FAIL(error, LTCFIT_BAD_CALL, "a light's radius is from 0 to %g, not %g",
                        MAX_COORDINATE, light->radius);
    return LTCFIT_OK;
}
