
${shape_comment}
vec3 ltc_${shape_name}(LtcSurface surface, ${shape_parameters}) {
    LtcBox box = ltc_${shape_name}_box(surface.space[0], ${shape_arguments});
    vec3 color = vec3(0.0);
    if (box.shows) {
        float extent = ltc_extent(surface, box);
        if (extent < 1.0) {
            color = ltc_small_light(surface, box) * (1.0 - extent);
        }
        if (extent > 0.0) {
            vec4 cover = ltc_${shape_name}_cover(surface.space[0], ${shape_arguments});
            color += ltc_reflected(surface, 0, cover, box) * extent;
@if second_lobe
            if (surface.lobes > 1) {
                cover = ltc_${shape_name}_cover(surface.space[1], ${shape_arguments});
                color += ltc_reflected(surface, 1, cover, box) * extent;
            }
@end
        }
    }
    return color;
}
