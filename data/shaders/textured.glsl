
// The rectangle shows a picture of `size` texels, whose top left corner is at center - u + v. So it
// reads the right way round from the side that cross(u, v) points to. As in ltc_rect, a small light
// is a point, and lobe 0 has all of its colour.
LtcTaps ltc_rect_taps(LtcSurface surface, int k, vec2 size, vec3 center, vec3 u, vec3 v,
        bool two_sided) {
    LtcSpace space = surface.space[k];
    LtcBox box = ltc_rect_box(space, center, u, v, two_sided);
    float resolved = ltc_resolved(space, box);
    LtcTaps taps = ltc_few_taps(space, box, size, 1.0 - resolved);
    if (box.shows) {
        float extent = ltc_extent(surface, box);
        if (extent < 1.0 && k == 0) {
            taps.color = ltc_small_light(surface, box) * (1.0 - extent);
        }
        if (extent > 0.0) {
            vec4 cover = ltc_rect_cover(space, center, u, v, two_sided);
            taps.color += ltc_reflected(surface, k, cover, box) * extent;
            if (resolved > 0.0) {
                taps = ltc_with_footprint(taps, space, box, size, cover.xyz, resolved);
            }
        }
    }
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
