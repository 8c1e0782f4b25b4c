
// ---- Shadows in three.js ------------------------------------------------------------------------

// A depth buffer's value as a texel for ltc_shadow_texel. The nearness is decoding.x + decoding.y t, where
// t is that value, or for a logarithmic buffer 1 / (2^(decoding.z value) - decoding.w). The far plane's is 1 / 64.
vec4 ltc_caster_texel(float depth, vec4 decoding) {
    float nearness = decoding.x + decoding.y * (decoding.z > 0.0 ? 1.0 / (exp2(decoding.z * depth) - decoding.w) : depth);
    return nearness > 0.016 ? vec4(nearness, 0.0, 1.0, 0.0) : vec4(0.0);
}

// `map` holds the layer, its size, its zoom and the depth whose nearness is 1. `look` holds the shadow's
// intensity, 1 or -1 for the way that the map's rows run, and the shape: 0 for a rectangle, 1 for a disk, 2 for a
// sphere and 3 for a tube. Each is shadowed as the rectangle that has the second moments of its outline.
LtcShadow ltc_light_shadow(sampler2DArray maps, sampler filtering, vec4 map, vec3 look, vec3 normal,
        vec3 center, vec3 u, vec3 v) {
    vec3 right = -ltc_unit(u);
    vec3 up = ltc_unit(v);
    vec3 x = u;
    vec3 y = v;
    if (look.z == 2.0) {
        x = ltc_unit(cross(v, center)) * length(v);
    }
    if (look.z >= 2.0) {
        y = ltc_unit(cross(center, x)) * length(v);
    }
    float scale = look.z == 1.0 || look.z == 2.0 ? 0.8660254 : 1.0;
    float zoom = map.z / map.w;
    LtcShadow shadow = ltc_shadow(maps, filtering, int(map.x), map.y, right * zoom, up * (zoom * look.y),
        cross(up, right) / map.w, normal, center, x * scale, y * scale);
    shadow.strength *= look.x;
    return shadow;
}
