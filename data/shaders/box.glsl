
// ---- Small lights -------------------------------------------------------------------------------

// A flat stand-in for a light of any shape, with its centroid and its second moments: the
// parallelogram center +- u +- v, or the ellipse inside that.
struct LtcBox {
    vec3 center;
    vec3 u;
    vec3 v;
    bool is_round;
    float bound;       // how far the light reaches, in units of u and v
    bool shows;        // false if it faces away, or lies under the surface
    float solid_angle; // as if all of it were at `center`
    vec3 heights;      // of center, u and v over the surface
    float depth;       // how far it reaches below `center`
    float nearness;    // 1 / |center|
    float size;        // (|u|^2 + |v|^2) / |center|^2
    vec2 slant;        // (center.u, center.v) / |center|^2
};

// Nothing here depends on the lobe, so compilers share it between a pixel's surfaces. The caller
// sets the solid angle.
LtcBox ltc_box(LtcSpace space, vec3 center, vec3 u, vec3 v, bool is_round) {
    LtcBox box;
    box.center = center;
    box.u = u;
    box.v = v;
    box.is_round = is_round;
    box.bound = 1.0;
    box.heights = vec3(dot(space.up, center) + space.lift, dot(space.up, u), dot(space.up, v));
    box.depth = is_round ? length(box.heights.yz) : abs(box.heights.y) + abs(box.heights.z);
    box.shows = box.heights.x > -box.depth;
    box.nearness = inversesqrt(ltc_square(center, 1e-24));
    float squared = box.nearness * box.nearness;
    box.size = (dot(u, u) + dot(v, v)) * squared;
    box.slant = vec2(dot(center, u), dot(center, v)) * squared;
    box.solid_angle = 0.0;
    return box;
}

// A rectangle or an ellipse is its own box.
LtcBox ltc_flat_box(LtcSpace space, vec3 center, vec3 u, vec3 v, bool two_sided, bool is_round) {
    LtcBox box = ltc_box(space, center, u, v, is_round);
    float away = dot(cross(u, v), center);
    box.shows = box.shows && (two_sided ? away != 0.0 : away < 0.0);
    box.solid_angle = abs(away) * box.nearness * (box.nearness * box.nearness) * (is_round ? LTC_PI : 4.0);
    return box;
}

// A box's `size` in cosine space, and the square of its `slant` there.
vec2 ltc_mapped_size(LtcSpace space, LtcBox box) {
    vec3 c = ltc_map(space, box.center);
    vec3 x = ltc_map(space, box.u);
    vec3 y = ltc_map(space, box.v);
    float nearness = 1.0 / ltc_square(c, 1e-24);
    vec2 slant = vec2(dot(c, x), dot(c, y)) * nearness;
    return vec2((dot(x, x) + dot(y, y)) * nearness, dot(slant, slant));
}

// How much of a light is integrated, from 0 if it is small enough to be a point light, to 1. That
// takes a reflection whose BRDF can be read, and a light that is well above the surface.
float ltc_extent(LtcSurface surface, LtcBox box) {
@if exact
    return 1.0;
@else
    LtcSpace space = surface.space[0];
    float dip = box.bound * box.depth / max(box.heights.x, 1e-30);
    float extent = max(ltc_ramp(LTC_POINT_REAL_SIZE, box.size), ltc_ramp(LTC_POINT_DIP, dip));
    for (int k = 0; k < LTC_LOBES; k++) {
        if (!space.matte && (k == 0 || k < surface.lobes)) {
            extent = max(extent, ltc_ramp(LTC_POINT_SIZE, ltc_mapped_size(surface.space[k], box).x));
        }
    }
    bool known = space.matte || (surface.correction == LTC_BRDF && surface.side > 0.0);
    return known && space.lift == 0.0 ? ltc_saturate(extent) : 1.0;
@end
}

// The form factor is the integral of p.z / |p|^4 over a flat light, times its distance over pi. To
// second order, that integrand's mean over a box whose points have the variance m along u and v is
//
//     (c.z (1 + 12 m |slant|^2) - 4 m slant.(u.z, v.z)) / (|c|^4 (1 + 2 m size)),
//
// which is exact for a sphere.
float ltc_variance(LtcBox box) {
    return box.is_round ? 0.25 : 1.0 / 3.0;
}

float ltc_small_form_factor(LtcBox box) {
    float m = ltc_variance(box);
    float z = box.heights.x * (1.0 + (12.0 * m) * dot(box.slant, box.slant)) - (4.0 * m) * dot(box.slant, box.heights.yz);
    return z * (box.solid_angle * box.nearness) / (LTC_PI + (2.0 * m * LTC_PI) * box.size);
}
