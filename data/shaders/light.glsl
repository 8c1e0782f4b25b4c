
${shape_comment}
vec3 ltc_${shape_name}(LtcSurface surface, ${shape_parameters}) {
    LtcBox spot = ltc_${shape_name}_spot(surface.space[0], ${shape_arguments});
    vec4 point = ltc_as_point(surface, spot);
    vec4 bulk = ltc_bulk(surface, spot);
    vec3 color = vec3(0.0);
    if (min(max(bulk.x - bulk.z, bulk.y - bulk.w), point.w) > 0.0) {
        float extent = ltc_extent(surface, spot);
        if (extent < 1.0) {
            LtcBox box = ltc_${shape_name}_box(surface.space[0], ${shape_arguments});
            extent = max(extent, ltc_mapped_extent(surface, box));
            vec4 shaped = ltc_as_point(surface, box);
            shaped.w *= ltc_second_order(surface, box);
            point = mix(point, shaped, ltc_saturate(max(bulk.x / bulk.z, bulk.y / bulk.w) - 1.0));
        }
        point.w *= 1.0 - extent;
        if (extent > 0.0 && spot.heights.x > -spot.depth) {
            vec4 cover = ltc_${shape_name}_cover(surface.space[0], ${shape_arguments});
            // A box that is made this late holds no registers while the cover is found.
            LtcBox box = ltc_${shape_name}_box(surface.space[0], ${shape_arguments});
            color = ltc_reflected(surface, 0, cover, box) * extent;
@if second_lobe
            if (surface.lobes > 1) {
                cover = ltc_${shape_name}_cover(surface.space[1], ${shape_arguments});
                color += ltc_reflected(surface, 1, cover, box) * extent;
            }
@end
        }
    }
    if (surface.space[0].matte || point.w > 0.0) {
        color += ltc_point_light(surface, point);
    }
    return color;
}
