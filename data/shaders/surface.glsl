
// ---- Surfaces -----------------------------------------------------------------------------------
${table_names}
// The side that is lit, the F0 of the fit, the kind of peak, and the correction. The peak is 1 if it
// tends to the mirror direction, and 2 if it has Gaussian tails as well.
vec4 ltc_traits(int table) {
${traits}}

@if varies
// The least, the middle and the greatest value of a table's parameter, and its number of layers.
vec4 ltc_span(int table) {
${spans}}

// The layer just below a value of the parameter, and the share of the next. To fetch texels yourself,
// read both and mix them by that share.
vec2 ltc_layer(int table, float parameter) {
    vec4 span = ltc_span(table);
    float value = clamp(parameter, span.x, span.z);
    float a = (value - span.x) * (span.z - span.y);
    float at = a / (a + (span.z - value) * (span.y - span.x)) * (span.w - 1.0);
    float below = max(min(floor(at), span.w - 2.0), 0.0);
    return vec2(float(table) + below, at - below);
}

@end
@if view_frame
// The table's matrices act in the frame whose x points to the view. This turns a row back.
vec3 ltc_unturn(vec3 row, float azimuth) {
    return vec3(row.xy * cos(azimuth) + vec2(-row.y, row.x) * sin(azimuth), row.z);
}

@end
LtcSurface ltc_surface_from_lobes(${table_parameter}LtcPoint at, LtcLobe lobes[${own_lobes}], vec3 f0,
        vec3 f90) {
    LtcSurface surface = ltc_cosine(at, f0, f90);
@if several
    surface.table = table;
@end
@if varies
    vec4 span = ltc_span(surface.table);
    surface.parameter = clamp(parameter, span.x, span.z);
@end
    vec4 traits = ltc_traits(surface.table);
@if is_schlick
    surface.schlick = ${is_schlick};
@end
    surface.side = traits.x;
    surface.fit_reflectance = traits.y;
    surface.correction = int(traits.w);
    surface.samples = surface.correction == LTC_BRDF ? ${samples} : 1;
    float mirrored = min(traits.z, 1.0);
    float gaussian = traits.z - mirrored;
    surface.family = at.symmetric ? vec4(mirrored - gaussian, gaussian, 0.0, 1.0 - mirrored) : vec4(0.0, 0.0, 1.0, 0.0);
    surface.tail_spread = ltc_tuned(surface, LTC_TAIL_SPREAD);
    // Filtering moves a lobe by more than a near-mirror's width, so such a lobe is aimed anew.
    vec3 mirror = vec3(-at.view.xy, surface.view.z);
    float aim = mirrored * ltc_saturate(2.0 - at.roughness / LTC_MIRROR_ROUGHNESS);
    for (int k = 0; k < ${own_lobes}; k++) {
        LtcLobe lobe = lobes[k];
@if view_frame
        lobe.x = ltc_unturn(lobe.x, at.azimuth);
        lobe.y = ltc_unturn(lobe.y, at.azimuth);
        lobe.z = ltc_unturn(lobe.z, at.azimuth);
@end
        lobe.x -= mirror * (aim * dot(lobe.x, mirror));
        lobe.y -= mirror * (aim * dot(lobe.y, mirror));
        surface = ltc_with_lobe(surface, k, lobe);
        surface.fresnel_slope[k] *= mirrored;
    }
    return ltc_with_horizon(surface, ${horizon}, true);
}

@if texel_parameters
// For texels that you have fetched yourself, at ltc_coordinates.
LtcSurface ltc_surface_from_texels(${table_parameter}LtcPoint at,
        ${texel_parameters} vec3 f0, vec3 f90) {
    LtcLobe lobes[${own_lobes}];
    lobes[0] = ltc_decode(${texels_0});
@if second_lobe
    lobes[1] = ltc_decode(${texels_1});
@end
    return ltc_surface_from_lobes(${table}at, lobes, f0, f90);
}

@end
// The table's material. `roughness` is the square root of alpha. `f0` and `f90` are the
// reflectances head on and at a grazing angle; for a diffuse or sheen table, give its colour twice.
@if transmits
// A transmitting table is lit from under the surface; give it 1 - F0 and 1 - F90.
@end
@if several
// `table` is one of the constants LTC_TABLE_.
@end
@if varies
// `parameter` is the value of what the table varies; a table that varies nothing ignores it.
@end
@if anisotropic
// roughness.x lies along `tangent`, and either roughness may be the larger.
LtcSurface ltc_surface(${surface_parameters}
        vec3 normal, vec3 tangent, vec3 view, vec2 roughness, vec3 f0, vec3 f90) {
    LtcPoint at = ltc_anisotropic_point(normal, tangent, view, roughness);
@else
LtcSurface ltc_surface(${surface_parameters}
        vec3 normal, vec3 view, float roughness, vec3 f0, vec3 f90) {
    LtcPoint at = ltc_point(normal, view, roughness);
@end
@if varies
    vec2 layer = ltc_layer(${which_table}, parameter);
@end
    LtcLobe lobes[${own_lobes}];
    lobes[0] = ltc_lookup(${lobe_0} at);
@if second_lobe
    lobes[1] = ltc_lookup(${lobe_1} at);
@end
    return ltc_surface_from_lobes(${table}at, lobes, f0, f90);
}
