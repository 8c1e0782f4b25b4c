
vec3 ltc_layers_${shape_name}(LtcLayers layers, ${shape_parameters}) {
    vec3 sum = vec3(0.0);
    if (ltc_shows(layers.diffuse)) {
        sum = ltc_${shape_name}(layers.diffuse, ${shape_arguments});
    }
@if openpbr
    if (dot(layers.absorbed, layers.diffuse.gain) > 0.0) {
        vec3 normal = layers.diffuse.at.z;
        vec3 f = ltc_${shape_name}_vector(ltc_lambert_space(normal), ${shape_arguments});
        sum = max(sum - layers.absorbed * ltc_bounced(normal, f), 0.0);
    }
@end
    if (ltc_shows(layers.specular)) {
        sum += ltc_${shape_name}(layers.specular, ${shape_arguments});
    }
    if (ltc_shows(layers.brushed)) {
        sum += ltc_aniso_${shape_name}(layers.brushed, ${shape_arguments});
    }
    if (ltc_shows(layers.sheen)) {
        sum += ltc_${shape_name}(layers.sheen, ${shape_arguments});
    }
    if (ltc_shows(layers.coat)) {
        sum += ltc_${shape_name}(layers.coat, ${shape_arguments});
    }
    if (ltc_shows(layers.glass)) {
        sum += ltc_${shape_name}(layers.glass, ${shape_arguments});
    }
    return sum;
}
