// An example that lights every layer of a material, to change as you need. It follows the shader of
// the same folder, and takes its two textures: the isotropic `tiles` and the anisotropic `aniso_tiles`.
// Written by ltcfit. You may use and change it without any condition.
//
//     LtcLayers layers = ltc_${preset}(tiles, aniso_tiles, filtering, material, normal, tangent, view);
@if rect
//     color += radiance * ltc_layers_rect(layers, center, half_width, half_height, false);
@end

// A material seen from one direction. Each layer's colours include what those above it let through.
struct LtcLayers {
    LtcSurface sheen;
    LtcSurface coat;
    LtcSurface specular;
    LtcSurface diffuse;
    LtcSurface glass; // lit from under the surface
    bool anisotropic; // the specular layer comes from the anisotropic table
};

// What a surface's lobes reflect in all, for a reflectance of f0 head on and 1 at a grazing angle.
float ltc_albedo(LtcSurface surface, float f0) {
    float sum = 0.0;
    for (int k = 0; k < LTC_LOBES; k++) {
        float own = mix(surface.lobe[k].fresnel, surface.lobe[k].magnitude, f0);
        sum += k < surface.lobes ? own : 0.0;
    }
    return sum;
}

bool ltc_shows(LtcSurface surface) {
    return dot(surface.head_on + surface.grazing, surface.gain) > 0.0;
}

float ltc_f0_of(float ior) {
    float ratio = (ior - 1.0) / (ior + 1.0);
    return ratio * ratio;
}

// The isotropic table is the more accurate, so it serves wherever the two roughnesses are equal.
LtcSurface ltc_specular(${sampler} tiles, ${aniso_sampler} aniso_tiles, sampler filtering,
        vec3 normal, vec3 tangent, vec3 view, vec2 roughness, vec3 f0, vec3 f90) {
    if (roughness.x != roughness.y) {
        return ltc_aniso_surface(aniso_tiles, filtering, ${aniso_table}normal, tangent, view, roughness, f0, f90);
    }
    return ltc_surface(tiles, filtering, LTC_TABLE_SPECULAR, 0.0, normal, view, roughness.x, f0, f90);
}

// What is not reflected passes through, into a medium with this index of refraction.
LtcSurface ltc_glass(${sampler} tiles, sampler filtering, vec3 normal, vec3 view, float roughness,
        float ior, vec3 tint) {
    return ltc_surface(tiles, filtering, LTC_TABLE_GLASS, ior, normal, view, roughness,
        tint * (1.0 - ltc_f0_of(ior)), vec3(0.0));
}
