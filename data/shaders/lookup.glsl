
// ---- The table ----------------------------------------------------------------------------------
//
// Bind it with linear filtering, clamping to the edge, no mip levels, no sRGB decoding and no
// vertical flip: the first row of the data is at coordinate 0.
${description}
// Reads a texture at a position that runs from 0 to 1 between the centres of its outer texels.
vec4 ltc_read(${sampler} texels, sampler filtering, ${tile_parameter}${position} position) {
    ${position} size = ${position}(${sizes});
    ${position} texel = position * (size - 1.0) + 0.5;
@if four_axes
    // The last two axes share the depth. The sampler filters the first of them, and we the second.
    float slab = min(floor(texel.w - 0.5), size.w - 2.0);
    float margin = 0.5 + 3e-7 * size.z * size.w;
    float slice = clamp(texel.z, margin, size.z - margin) + slab * size.z;
    vec3 lower = vec3(texel.xy / size.xy, slice / (size.z * size.w));
    vec3 upper = vec3(lower.xy, lower.z + 1.0 / size.w);
    return mix(textureLod(texels, filtering, lower, 0.0),
        textureLod(texels, filtering, upper, 0.0), texel.w - 0.5 - slab);
@end
@if atlas_tiles
    // Stay just inside the tile, so that rounding lets nothing bleed in from the next.
    float margin = 0.5 + 3e-7 * size.y * ${atlas_tiles};
    float row = clamp(texel.y, margin, size.y - margin) + float(tile) * size.y;
    return textureLod(texels, filtering, vec2(texel.x, row / ${atlas_tiles}) / size, 0.0);
@end
@if layer_coordinates
    return textureLod(texels, filtering, ${layer_coordinates}, 0.0);
@end
@if plain
    return textureLod(texels, filtering, texel / size, 0.0);
@end
}

@if acos
// Some drivers' acos is off by more than a narrow lobe's width.
float ltc_acos(float x) {
    return ltc_angle(x, sqrt((1.0 - x) * (1.0 + x)));
}

@end
@if four_axes
// `roughness` is the larger of the two, `ratio` the smaller over it, and `azimuth` the view's angle
// from the rougher direction, up to pi / 2.
LtcLobe ltc_lookup(${lookup_parameters}
        float roughness, float cos_theta, float ratio, float azimuth) {
@else
// The lobe in the frame where the normal is z and the view is (sin theta, 0, cos theta).
LtcLobe ltc_lookup(${lookup_parameters}
        float roughness, float cos_theta) {
@end
    ${position} position = ${position}(${coordinates});
${reads}    LtcLobe lobe;
@if stores_m
    // The table holds M; these are its columns. W is its inverse, up to a positive factor.
    vec3 x = ${x};
    vec3 y = ${y};
    vec3 z = ${z};
    float handedness = ltc_sign(dot(x, cross(y, z)));
    lobe.x = cross(y, z) * handedness;
    lobe.y = cross(z, x) * handedness;
    lobe.z = cross(x, y) * handedness;
@else
    lobe.x = ${x};
    lobe.y = ${y};
    lobe.z = ${z};
@end
@if has_magnitude
@else
    // This table has no magnitude: multiply the result by your own preintegrated BRDF.
@end
    lobe.magnitude = ${magnitude};
    lobe.fresnel = ${fresnel};
    return lobe;
}
