/* Drawing directions towards a patch, and tracing directions against it.
 *
 * A point drawn evenly from an area A has, as a direction, the density r^2 / (A cos), where r is
 * its distance and cos the slant of the surface there. Both routines give the reciprocal, `spread`.
 * On a plane at distance h, cos = h / r, so spread = A h / r^3. */
#include "base/vmath.h"
#include "light/truth_patch.h"

typedef struct point3 {
    float x, y, z;
} point3;

LTC_INLINE point3 transformed(const float m[9], point3 p) {
    return (point3){m[0] * p.x + m[1] * p.y + m[2] * p.z, m[3] * p.x + m[4] * p.y + m[5] * p.z,
                    m[6] * p.x + m[7] * p.y + m[8] * p.z};
}

LTC_INLINE point3 on_circle(float radius, float turns, float z) {
    return (point3){radius * ltc_cos_turns(turns), radius * ltc_sin_turns(turns), z};
}

/* A map of the unit square onto the patch, in its own frame, that keeps areas in proportion. Going
 * there and back along v makes the integrand periodic, which a lattice rewards. */
LTC_INLINE point3 local_point(const ltc_patch *patch, ltc_patch_kind kind, float u, float v) {
    const float folded = fabsf(2 * v - 1);
    if (kind == LTC_PATCH_RECT)
        return (point3){2 * u - 1, 2 * folded - 1, 1};
    if (kind == LTC_PATCH_DISK)
        return on_circle(sqrtf(u), v, 1);
    if (kind == LTC_PATCH_TRIANGLE)
        return (point3){sqrtf(u) * (1 - folded), sqrtf(u) * folded, 1};
    if (kind == LTC_PATCH_CONE) {
        const float drop = u * patch->size * (0.5f / LTC_PI_F);
        return on_circle(sqrtf(drop * (2 - drop)), v, 1 - drop);
    }
    const point3 rim = on_circle(patch->radius, (2 * folded - 1) * patch->arc, 0);
    return (point3){1 - rim.x, rim.y, patch->middle + (2 * u - 1) * patch->half_length};
}

LTC_INLINE void draw_kind(ltc_patch patch, ltc_patch_kind kind, const ltc_square_points *points,
                          ltcfit_batch *batch, ltc_sightings *seen) {
    const float inverse_radius = kind == LTC_PATCH_CYLINDER ? 1 / patch.radius : 0;
    LTC_EACH(i, points->count) {
        const point3 local = local_point(&patch, kind, points->u[i], points->v[i]);
        const point3 p = transformed(patch.to_world, local);
        const float inverse = 1 / sqrtf(ltc_maxf(p.x * p.x + p.y * p.y + p.z * p.z, 1e-24f));
        /* How far the tangent plane at this point of a cylinder is from the origin. */
        const float height =
            kind == LTC_PATCH_CYLINDER
                ? ltc_maxf(((1 - local.x) * local.x - local.y * local.y) * inverse_radius, 0)
                : 1;
        batch->x[i] = p.x * inverse;
        batch->y[i] = p.y * inverse;
        batch->z[i] = p.z * inverse;
        seen->spread[i] = patch.size * height * inverse * (inverse * inverse);
        if (kind == LTC_PATCH_RECT) {
            seen->a[i] = local.x;
            seen->b[i] = local.y;
        }
    }
}

/* The ray t d meets the cylinder (x - 1)^2 + y^2 = radius^2 first at t = (1 - radius^2) / (d.x +
 * root), where root^2 = radius^2 (d.x^2 + d.y^2) - d.y^2. The slant there is root / radius. */
LTC_INLINE float cylinder_spread(const ltc_patch *patch, point3 d) {
    const float radius2 = patch->radius * patch->radius;
    const float root2 = radius2 * (d.x * d.x + d.y * d.y) - d.y * d.y;
    const float root = sqrtf(ltc_maxf(root2, 0)), nearness = (d.x + root) * (1 / (1 - radius2));
    const bool hits =
        (d.x > 0) & (fabsf(d.z - patch->middle * nearness) <= patch->half_length * nearness);
    return hits ? patch->size / patch->radius * root * nearness * nearness : 0;
}

/* In a flat patch's frame, a unit direction that meets (a, b, 1) at distance r is (a, b, 1) / r. */
LTC_INLINE float spread_along(const ltc_patch *patch, ltc_patch_kind kind, point3 d) {
    if (kind == LTC_PATCH_CYLINDER)
        return cylinder_spread(patch, d);
    if (kind == LTC_PATCH_CONE) /* 1 - cos is half the squared chord, which does not cancel */
        return LTC_PI_F * (d.x * d.x + d.y * d.y + ltc_squaref(1 - d.z)) <= patch->size
                   ? patch->size
                   : 0;
    const float reach = kind == LTC_PATCH_RECT   ? ltc_maxf(fabsf(d.x), fabsf(d.y))
                        : kind == LTC_PATCH_DISK ? sqrtf(d.x * d.x + d.y * d.y)
                        : ltc_minf(d.x, d.y) < 0 ? INFINITY
                                                 : d.x + d.y;
    return reach <= d.z ? patch->size * d.z * (d.z * d.z) : 0;
}

LTC_INLINE void trace_kind(ltc_patch patch, ltc_patch_kind kind, const ltcfit_batch *batch,
                           ltc_sightings *seen) {
    LTC_EACH(i, batch->count) {
        const point3 direction = {batch->x[i], batch->y[i], batch->z[i]};
        seen->spread[i] = spread_along(&patch, kind, transformed(patch.to_local, direction));
    }
}

/* Calls `function` with a constant kind, so that each kind gets a loop of its own. */
#define FOR_ITS_KIND(function, patch, ...)                                                       \
    ((patch)->kind == LTC_PATCH_RECT       ? function(*(patch), LTC_PATCH_RECT, __VA_ARGS__)     \
     : (patch)->kind == LTC_PATCH_DISK     ? function(*(patch), LTC_PATCH_DISK, __VA_ARGS__)     \
     : (patch)->kind == LTC_PATCH_TRIANGLE ? function(*(patch), LTC_PATCH_TRIANGLE, __VA_ARGS__) \
     : (patch)->kind == LTC_PATCH_CONE     ? function(*(patch), LTC_PATCH_CONE, __VA_ARGS__)     \
                                           : function(*(patch), LTC_PATCH_CYLINDER, __VA_ARGS__))

LTC_ISA_KERNEL(draw,
               (const ltc_patch *patch, const ltc_square_points *points, ltcfit_batch *batch,
                ltc_sightings *seen),
               (patch, points, batch, seen)) {
    FOR_ITS_KIND(draw_kind, patch, points, batch, seen);
}

LTC_ISA_KERNEL(trace, (const ltc_patch *patch, const ltcfit_batch *batch, ltc_sightings *seen),
               (patch, batch, seen)) {
    FOR_ITS_KIND(trace_kind, patch, batch, seen);
    if (!patch->texture)
        return;
    const ltc_patch rect = *patch;
    LTC_EACH(i, batch->count) {
        const point3 d =
            transformed(rect.to_local, (point3){batch->x[i], batch->y[i], batch->z[i]});
        seen->a[i] = d.x * (1 / d.z);
        seen->b[i] = d.y * (1 / d.z);
    }
}

void ltc_patch_draw(const ltc_patch *patch, const ltc_square_points *points, ltcfit_isa isa,
                    ltcfit_batch *batch, ltc_sightings *seen) {
    assert(points->count <= LTCFIT_BATCH && points->count % LTC_LANES == 0);
    batch->count = points->count;
    draw(isa, patch, points, batch, seen);
}

void ltc_patch_trace(const ltc_patch *patch, const ltcfit_batch *batch, ltcfit_isa isa,
                     ltc_sightings *seen) {
    trace(isa, patch, batch, seen);
}
