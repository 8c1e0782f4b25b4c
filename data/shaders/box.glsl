
// ---- Small lights -------------------------------------------------------------------------------

// A flat stand-in for a light of any shape, with its centroid and its second moments: the
// parallelogram center +- u +- v, or the ellipse inside that.
struct LtcBox {
    vec3 center;
    vec3 u;
    vec3 v;
    bool is_round;
    float bound;       // how far the light reaches, in units of u and v
    float least_size;  // of a vector form factor whose direction rounding does not spoil
    bool shows;        // false if it faces away, or lies under the surface
    float solid_angle; // as if all of it were at `center`; not over 0 if it faces away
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
    box.least_size = is_round ? 1e-6 : 1e-5;
    box.heights = vec3(dot(space.up, center) + space.lift, dot(space.up, u), dot(space.up, v));
    box.depth = is_round ? length(box.heights.yz) : abs(box.heights.y) + abs(box.heights.z);
    box.shows = box.heights.x > -box.depth;
    box.nearness = inversesqrt(ltc_square(center, 1e-24));
    float squared = box.nearness * box.nearness;
    box.size = ltc_square(u, dot(v, v)) * squared;
    box.slant = vec2(dot(center, u), dot(center, v)) * squared;
    box.solid_angle = 0.0;
    return box;
}

// A spot is a box with no shape, for a light that is tiny. Each shape has one that costs little.
LtcBox ltc_spot(LtcSpace space, vec3 center, float squares, float depth) {
    LtcBox spot = ltc_box(space, center, vec3(0.0), vec3(0.0), false);
    spot.size = squares * (spot.nearness * spot.nearness);
    spot.depth = depth;
    return spot;
}

// A rectangle or an ellipse is its own box.
LtcBox ltc_flat_box(LtcSpace space, vec3 center, vec3 u, vec3 v, bool two_sided, bool is_round) {
    LtcBox box = ltc_box(space, center, u, v, is_round);
    float away = dot(cross(u, v), center);
    box.shows = box.shows && (two_sided ? away != 0.0 : away < 0.0);
    box.solid_angle = (two_sided ? abs(away) : -away) * box.nearness * (box.nearness * box.nearness)
        * (is_round ? LTC_PI : 4.0);
    return box;
}

// Its spot has the factor of ltc_second_order for a light that faces the point.
LtcBox ltc_flat_spot(LtcBox box) {
    LtcBox spot = box;
    spot.solid_angle /= 1.0 + (box.is_round ? 0.5 : 2.0 / 3.0) * box.size;
    return spot;
}

// A box as a point light: its direction in the table's frame, and its solid angle.
vec4 ltc_as_point(LtcSurface surface, LtcBox box) {
    return vec4(vec3(dot(surface.at.x, box.center), dot(surface.at.y, box.center), box.heights.x) * box.nearness,
        box.solid_angle);
}

// A point light takes a reflection whose BRDF can be read, and a surface that cuts its lights.
bool ltc_takes_points(LtcSurface surface) {
@if exact
    return false;
@else
    LtcSpace space = surface.space[0];
    return (space.matte || (surface.correction == LTC_BRDF && surface.side > 0.0)) && space.lift == 0.0;
@end
}

// A light is tiny, and its shape does not matter, while xy is at most zw. The first pair bounds its
// `size` in cosine space by that of its worst orientation, and the second is its dip.
vec4 ltc_bulk(LtcSurface surface, LtcBox spot) {
    vec3 light = ltc_as_point(surface, spot).xyz;
    float room = LTC_TINY_MATTE_SIZE;
    for (int k = 0; k < LTC_LOBES; k++) {
        LtcLobe lobe = surface.lobe[k];
        vec2 in_plane = vec2(dot(lobe.x.xz, light.xz), dot(lobe.z.xz, light.xz));
        vec3 w = surface.at.symmetric ? vec3(in_plane.x, lobe.y.y * light.y, in_plane.y)
            : vec3(dot(lobe.x, light), dot(lobe.y, light), dot(lobe.z, light));
        float most = max(dot(lobe.x, lobe.x), max(dot(lobe.y, lobe.y), dot(lobe.z, lobe.z)));
        float own = ltc_square(w, 1e-24) * (LTC_TINY_SIZE * ltc_tuned(surface, LTC_TOLERANCE) / most);
        if (!surface.space[0].matte && (k == 0 || k < surface.lobes)) {
            room = k == 0 ? own : min(room, own);
        }
    }
    return ltc_takes_points(surface) ? vec4(spot.size, spot.depth, room, spot.heights.x * LTC_TINY_DIP)
        : vec4(1.0, 1.0, 0.0, 0.0);
}

// A box's `slant` and `size` in cosine space.
vec3 ltc_mapped_shape(LtcSpace space, LtcBox box) {
    vec3 c = ltc_map(space, box.center);
    vec3 x = ltc_map(space, box.u);
    vec3 y = ltc_map(space, box.v);
    return vec3(dot(c, x), dot(c, y), ltc_square(x, dot(y, y))) * (1.0 / ltc_square(c, 1e-24));
}

// A light's extent is how much of it is integrated, from 0 if a point light can stand for it, to 1. This
// is the extent as the shaded point sees it,
float ltc_extent(LtcSurface surface, LtcBox spot) {
    float dip = (spot.depth + 1e-24) / max(spot.heights.x, 1e-30);
    float extent = max(ltc_ramp(LTC_POINT_REAL_SIZE, spot.size), ltc_ramp(LTC_POINT_DIP, dip));
    return ltc_takes_points(surface) ? ltc_saturate(extent) : 1.0;
}

// and this is the extent beside the lobes.
float ltc_mapped_extent(LtcSurface surface, LtcBox box) {
    float size = 0.0;
    for (int k = 0; k < LTC_LOBES; k++) {
        if (!surface.space[0].matte && (k == 0 || k < surface.lobes)) {
            size = max(size, ltc_mapped_shape(surface.space[k], box).z);
        }
    }
    return ltc_saturate(ltc_ramp(LTC_POINT_SIZE * ltc_tuned(surface, LTC_TOLERANCE), size));
}

// What a small light's shape adds to a point light, as a factor. Lambert's form factor is the integral
// of p.z / |p|^4 over a flat light. Let the points of a box have the variance m along u and v. Then the
// integrand's mean over its value at the centre c is, with 0.7 for the terms of fourth order,
//
//     (1 + x + 0.7 x^2) / (1 + 2 m size),   x = m (12 |slant|^2 - 4 slant.(u.z, v.z) / c.z).
//
// A lobe has the same in cosine space. There p.z tends to 0 in tails where the BRDF does not, so heights
// are taken over the surface, and the three factors are tuned.
float ltc_second_order(LtcSurface surface, LtcBox box) {
    vec3 shape = vec3(box.slant, box.size);
    vec3 factors = vec3(12.0, 4.0, 2.0);
    if (!surface.space[0].matte) {
        shape = ltc_mapped_shape(surface.space[0], box);
@if second_lobe
        if (surface.lobes > 1) {
            shape = 0.5 * (shape + ltc_mapped_shape(surface.space[1], box));
        }
@end
        factors = vec3(ltc_tuned(surface, LTC_SLANT_FACTOR), ltc_tuned(surface, LTC_HEIGHT_FACTOR),
            ltc_tuned(surface, LTC_SIZE_FACTOR));
    }
    factors *= box.is_round ? 0.25 : 1.0 / 3.0;
    vec2 climb = box.heights.yz * (factors.y / max(box.heights.x, 1e-30));
    float x = dot(shape.xy, shape.xy * factors.x - climb);
    return (1.0 + x * (1.0 + 0.7 * x)) / (1.0 + factors.z * shape.z);
}
