
// ---- Tubes --------------------------------------------------------------------------------------

// A tube as the shaded point sees it. Its side shows between two tangent lines, and so fills the
// same directions as a rectangle between them, at the depth that keeps the area of the rims' arcs.
struct LtcTube {
    vec3 axis;   // unit vectors: along it and away from the point,
    vec3 inward; // from the point to its axis,
    vec3 across; // and across both
    float along; // its centre is at axis along + inward away
    float away;
    float reach;   // half of its length
    float tangent; // the length of a tangent from the point, which is 0 inside
    float depth;   // of that rectangle
    float width;   // half of the rectangle's width
    float beyond;  // how far the point is in front of the nearer cap, or 0
};

LtcTube ltc_view_tube(vec3 center, vec3 half_axis, float radius, bool caps) {
    LtcTube tube;
    float squared = ltc_square(half_axis, 1e-36);
    float per_reach = inversesqrt(squared);
    float along = dot(center, half_axis) * per_reach;
    tube.axis = half_axis * (per_reach * ltc_sign(along));
    tube.along = abs(along);
    tube.reach = squared * per_reach;
    vec3 normal = cross(center, tube.axis);
    float away2 = ltc_square(normal, 1e-36);
    float per_away = inversesqrt(away2);
    tube.away = away2 * per_away;
    tube.across = normal * per_away;
    if (tube.away < 1e-6 * tube.along) {
        tube.across = ltc_perpendicular(tube.axis);
    }
    tube.inward = cross(tube.axis, tube.across);
    float gap = max(tube.away - radius, 0.0);
    float sine = ltc_saturate(radius * per_away);
    float tangent2 = gap * (tube.away + radius);
    float per_tangent = inversesqrt(tangent2 + 1e-36);
    tube.tangent = tangent2 * per_tangent;
    tube.depth = gap * (1.0 + sine * (0.215 - 0.06 * sine));
    tube.width = radius * tube.depth * per_tangent;
    tube.beyond = caps ? max(tube.along - tube.reach, 0.0) : 0.0;
    return tube;
}

// From afar, a tube shows 4 r reach sin + pi r^2 cos, by the angle from its axis. That is off by about
// r over the distance, so r counts for more in its size.
LtcBox ltc_tube_spot(LtcSpace space, vec3 center, vec3 half_axis, float radius, bool caps) {
    float squared = ltc_square(half_axis, 1e-36);
    LtcBox spot = ltc_spot(space, center, squared + 12.0 * radius * radius, abs(dot(space.up, half_axis)) + radius);
    float along = dot(center, half_axis) * spot.nearness;
    float side = sqrt(max(squared - along * along, 1e-7 * squared));
    float cap = caps ? abs(along) * inversesqrt(squared) * (0.25 * LTC_PI * abs(radius)) : 0.0;
    spot.solid_angle = (side + cap) * (squared > 4e-36 ? 4.0 * radius : 0.0) * (spot.nearness * spot.nearness);
    return spot;
}

// A mix of the side's rectangle and of a square for the cap, by their shares of the solid angle.
LtcBox ltc_tube_box(LtcSpace space, vec3 center, vec3 half_axis, float radius, bool caps) {
    LtcTube tube = ltc_view_tube(center, half_axis, radius, caps);
    vec2 side = vec2(tube.along, tube.depth);
    vec2 cap = vec2(tube.beyond, tube.away);
    vec2 nearness = inversesqrt(vec2(dot(side, side), dot(cap, cap)) + 1e-20);
    vec2 angles = vec2(4.0 * tube.reach * tube.width * tube.depth, LTC_PI * radius * radius * tube.beyond) * nearness;
    vec2 squares = nearness * nearness;
    float share = angles.y / (angles.x + angles.y + 1e-30);
    float half_side = 0.8660254 * radius;
    vec2 middle = mix(side, cap, share);
    LtcBox box = ltc_box(space, tube.axis * middle.x + tube.inward * middle.y,
        tube.axis * (tube.reach * (1.0 - share)) - tube.inward * (half_side * share),
        tube.across * mix(tube.width, half_side, share), false);
    box.solid_angle = dot(angles, squares);
    return box;
}

// How far the corners of a chain must stand off an arc of this half-angle, to keep its area.
float ltc_bulge(float spread, float corners) {
    float turn = spread / corners;
    float sine = sin(turn);
    float root = sqrt(sine * sine + 2.0 * spread * (corners - 1.0) * abs(sin(2.0 * turn)));
    return spread > 1e-3 ? 2.0 * spread / (sine + root) : 1.0;
}

// The true silhouette: the two tangent lines, joined at each end by the rim's near arc, or by the
// far arc where the cap shows. Each arc is a chain of corners between its ends. One loop walks it all
// and comes back to the start, since more state would spill a GPU's registers.
vec3 ltc_round_tube(LtcSpace space, LtcTube tube, vec3 center, float radius) {
    float spread = ltc_angle(radius, tube.tangent);
    float first = tube.beyond > 0.0 ? 11.0 : 4.0; // corners at the nearer end
    vec2 bulges = vec2(ltc_bulge(spread, 4.0), ltc_bulge(LTC_PI - spread, 11.0));
    LtcOutline outline = ltc_outline_start(space);
    for (int walked = -1; float(walked) < first + 7.5; walked++) {
        float i = float(walked);
        bool far = i > first && i < first + 6.5;
        bool cap = !far && first > 4.0;
        float corner = far ? i - first - 2.0 : (i > first ? -1.0 : i);
        float corners = cap ? 11.0 : 4.0;
        float share = (2.0 * corner + 1.0) / corners - 1.0;
        float t = clamp(share, -1.0, 1.0) * (cap ? LTC_PI - spread : spread);
        float away = radius * (abs(share) > 1.0 ? 1.0 : (cap ? bulges.y : bulges.x));
        float end = far ? 1.0 : -1.0;
        outline = ltc_outline_add(outline, center + tube.axis * (tube.reach * end)
            + tube.inward * (cos(t) * (cap ? away : -away)) + tube.across * (sin(t) * end * away));
    }
    return outline.sum / (2.0 * LTC_PI);
}

// F of a small cap is det W r^2 beyond c / |c|^4, for its centre c in cosine space. Where the surface
// cuts it, it is taken as a square.
vec3 ltc_small_cap(LtcSpace space, LtcTube tube, vec3 center, float radius) {
    vec3 upward = space.up - tube.axis * dot(space.up, tube.axis);
    float per_slope = inversesqrt(ltc_square(upward, 1e-12));
    float half_side = 0.8660254 * radius;
    float share = ltc_saturate(0.5 + (dot(space.up, center) + space.lift) * per_slope * (0.5 / half_side));
    vec3 c = ltc_map(space, center + upward * (per_slope * half_side * (1.0 - share)));
    float nearness = 1.0 / ltc_square(c, 1e-30);
    return (c * nearness) * (space.determinant * tube.beyond * (radius * radius * nearness) * share);
}

// While both ends are small in cosine space, a tube is its side's rectangle and a small cap.
vec4 ltc_tube_cover(LtcSpace space, vec3 center, vec3 half_axis, float radius, bool caps) {
    LtcTube tube = ltc_view_tube(center, half_axis, radius, caps);
    vec4 cover = vec4(0.0);
    if (tube.reach > 2e-18 && radius > 0.0 && tube.tangent + tube.beyond > 0.0) {
        vec3 c = ltc_map(space, center);
        vec3 axis = ltc_map(space, tube.axis);
        float norm = space.matte ? 3.0 : dot(space.x, space.x) + dot(space.y, space.y) + dot(space.z, space.z);
        vec3 nearer = c - axis * (tube.reach * ltc_sign(dot(c, axis)));
        float size = radius * radius * max(norm - dot(axis, axis), 0.0) / ltc_square(nearer, 1e-30);
@if exact
        float roundness = 1.0;
@else
        float roundness = ltc_saturate(ltc_ramp(LTC_ROUND_END_SIZE, size));
@end
        vec3 f = vec3(0.0);
        if (roundness > 0.0) {
            f = ltc_round_tube(space, tube, center, radius) * roundness;
        }
        cover = ltc_parallelogram(space, tube.inward * tube.depth + tube.axis * tube.along,
            tube.axis * tube.reach, tube.across * tube.width, 1.0, tube.tangent > 0.0);
        f += cover.xyz * (1.0 - roundness);
        if (tube.beyond > 0.0 && roundness < 1.0) {
            f += ltc_small_cap(space, tube, center - tube.axis * tube.reach, radius) * (1.0 - roundness);
        }
        cover = vec4(f, max(cover.w, 1.0 - 1.0 / (1.0 + 0.75 * size)));
    }
    return cover;
}
