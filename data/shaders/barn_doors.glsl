
// ---- Barn doors ---------------------------------------------------------------------------------

// The doors make a convex hood, so the light shows where it overlaps the shadow of the hood's mouth,
// cast from the shaded point. That is again a rectangle. Returns its middle and its half-sizes, in
// units of u and v, in which the point is at `at`. From behind, the half-sizes are 0.
vec4 ltc_barn_window(vec3 center, vec3 u, vec3 v, float angle, float reach) {
    vec3 area = cross(u, v);
    float per_area = inversesqrt(ltc_square(area, 1e-36));
    vec3 normal = area * per_area;
    vec3 dual_u = cross(v, normal) * per_area;
    vec3 dual_v = cross(normal, u) * per_area;
    vec2 at = -vec2(dot(center, dual_u), dot(center, dual_v));
    float height = -dot(center, normal);
    // A point that is level with the doors sees all of the light or none.
    float mouth = min(reach * cos(angle), height);
    float flare = min(reach, height / max(cos(angle), 1e-12)) * sin(angle);
    vec2 rim = 1.0 + flare * vec2(length(dual_u), length(dual_v));
    float cast_by = height / max(height - mouth, 1e-7 * abs(height) + 1e-30);
    vec2 low = max(at - (rim + at) * cast_by, vec2(-1.0, -1.0));
    vec2 high = min(at + (rim - at) * cast_by, vec2(1.0, 1.0));
    return 0.5 * vec4(high + low, max(high - low, vec2(0.0, 0.0)) * (height > 0.0 ? 1.0 : 0.0));
}

LtcBox ltc_barn_rect_box(LtcSpace space, vec3 center, vec3 u, vec3 v, float angle, float reach) {
    vec4 window = ltc_barn_window(center, u, v, angle, reach);
    return ltc_rect_box(space, center + u * window.x + v * window.y, u * window.z, v * window.w, false);
}

LtcBox ltc_barn_rect_spot(LtcSpace space, vec3 center, vec3 u, vec3 v, float angle, float reach) {
    return ltc_flat_spot(ltc_barn_rect_box(space, center, u, v, angle, reach));
}

vec4 ltc_barn_rect_cover(LtcSpace space, vec3 center, vec3 u, vec3 v, float angle, float reach) {
    vec4 window = ltc_barn_window(center, u, v, angle, reach);
    vec4 cover = vec4(0.0);
    if (min(window.z, window.w) > 0.0) {
        cover = ltc_rect_cover(space, center + u * window.x + v * window.y, u * window.z, v * window.w,
            false);
    }
    return cover;
}
