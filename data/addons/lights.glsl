
// ---- Further shapes -----------------------------------------------------------------------------
//
// The engine holds each as the rectangle center +- u +- v that bounds it.

// The ellipse inside that, or the disk that a sphere of radius |v| shows. So one call of ltc_disk
// serves both.
LtcBox ltc_round_box(LtcSpace space, vec3 center, vec3 u, vec3 v, bool sphere) {
    LtcBox box = ltc_disk_box(space, center, u, v, false);
    if (sphere) {
        box = ltc_sphere_box(space, center, length(v));
    }
    return box;
}

vec3 ltc_round(LtcSurface surface, vec3 center, vec3 u, vec3 v, bool sphere) {
    LtcBox box = ltc_round_box(surface.space[0], center, u, v, sphere);
    return ltc_disk(surface, box.center, box.u, box.v, sphere);
}

vec3 ltc_round_vector(vec3 normal, vec3 center, vec3 u, vec3 v, bool sphere) {
    LtcSpace space = ltc_lambert_space(normal);
    LtcBox box = ltc_round_box(space, center, u, v, sphere);
    return ltc_disk_vector(space, box.center, box.u, box.v, sphere);
}

// A tube along u, of radius |v|.
vec3 ltc_capped_tube(LtcSurface surface, vec3 center, vec3 u, vec3 v) {
    return ltc_tube(surface, center, u, length(v), true);
}

vec3 ltc_capped_tube_vector(vec3 normal, vec3 center, vec3 u, vec3 v) {
    return ltc_tube_vector(ltc_lambert_space(normal), center, u, length(v), true);
}

// ---- Pictures -----------------------------------------------------------------------------------

// ltc_rect_taps without the colour, which the add-on has already.
LtcTaps ltc_picture_taps(LtcSurface surface, vec2 size, vec3 center, vec3 u, vec3 v) {
    return ltc_lobe_taps(surface.space[0], size, center, u, v, false);
}

int ltc_tap_count(LtcTaps taps) {
    return taps.count;
}

// Read i of a grid round uv, as its place and its weight. The grid has grid.xy reads, grid.zw apart,
// and its middle row and column count `middle` times. The picture is mirrored at its edges.
vec3 ltc_prefilter_read(vec2 uv, int i, vec4 grid, float middle) {
    int row = i / int(grid.x);
    vec2 offset = vec2(float(i - row * int(grid.x)), float(row)) - 0.5 * (grid.xy - 1.0);
    vec2 weights = (1.0 + (middle - 1.0) * max(1.0 - abs(offset), vec2(0.0))) / (grid.xy + (middle - 1.0));
    vec2 place = uv + offset * grid.zw;
    return vec3(abs(place - 2.0 * floor(0.5 * place + 0.5)), weights.x * weights.y);
}

// A texel's radiance, within what a half float holds. One infinity or NaN would spread to every level.
vec3 ltc_emission(vec4 texel) {
    return min(vec3(texel.x > 0.0 ? texel.x : 0.0, texel.y > 0.0 ? texel.y : 0.0, texel.z > 0.0 ? texel.z : 0.0),
        vec3(6.5e4));
}
