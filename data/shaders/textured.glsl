
// The rectangle shows a picture of `size` texels, whose top left corner is at center - u + v. So it
// reads the right way round from the side that cross(u, v) points to.
LtcTaps ltc_rect_taps(LtcSurface surface, int k, vec2 size, vec3 center, vec3 u, vec3 v,
        bool two_sided) {
    vec3 color = ltc_rect(surface, center, u, v, two_sided); // first, while the taps hold no registers
    LtcTaps taps = ltc_lobe_taps(surface.space[k], size, center, u, v, two_sided);
    taps.color = color;
@if second_lobe
    if (surface.lobes > 1) {
        // Two lobes share that as the table would have them.
        float own = ltc_form_factor(surface.space[k], ltc_rect_cover(surface.space[k], center, u, v, two_sided).xyz);
        float other = ltc_form_factor(surface.space[1 - k], ltc_rect_cover(surface.space[1 - k], center, u, v, two_sided).xyz);
        vec2 parts = abs(vec2(own * surface.lobe[k].magnitude, other * surface.lobe[1 - k].magnitude)) + 1e-30;
        taps.color *= parts.x / (parts.x + parts.y);
    }
@end
    return taps;
}

// A rectangle that shows a picture, laid as for ltc_rect_taps. Give it every mip level, as
// `ltcfit pyramid` writes them, trilinear filtering and clamping to the edge.
vec3 ltc_textured_rect(LtcSurface surface, sampler2D picture, sampler filtering, vec2 size,
        vec3 center, vec3 u, vec3 v, bool two_sided) {
    vec3 sum = vec3(0.0);
    for (int k = 0; k < LTC_LOBES; k++) {
        if (k == 0 || k < surface.lobes) {
            LtcTaps taps = ltc_rect_taps(surface, k, size, center, u, v, two_sided);
            vec3 mean = vec3(0.0);
            for (int i = 0; i < taps.count; i++) {
                vec4 tap = ltc_tap(taps, i);
                mean += tap.w * textureLod(picture, filtering, tap.xy, tap.z).rgb;
            }
            sum += taps.color * mean;
        }
    }
    return sum;
}
