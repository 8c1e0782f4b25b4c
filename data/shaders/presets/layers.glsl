// An example that lights every layer of a material, to change as you need. It follows the shader of
// the same folder, and takes its two textures: the isotropic `tiles` and the anisotropic `aniso_tiles`.
// Written by ltcfit. You may use and change it without any condition.
//
//     LtcMaterial material = ltc_${preset}_defaults();
//     material.base_color = albedo;
//     LtcLayers layers = ltc_${preset}(tiles, aniso_tiles, filtering, material, normal, tangent, view);
@if rect
//     color += radiance * ltc_layers_rect(layers, center, half_width, half_height, false);
@end

// A material seen from one direction. Each layer's weight includes what those above it let through.
struct LtcLayers {
    LtcSurface sheen;
    LtcSurface coat;
    LtcSurface specular;
    LtcSurface brushed; // the part of the specular layer that comes from the anisotropic table
    LtcSurface diffuse;
    LtcSurface glass; // lit from under the surface
@if openpbr
    vec3 absorbed;    // see ltc_bounced
@end
};

// What a surface reflects of the whole sky. Fresnel is read where Schlick's weight has its mean, which
// is exact for Schlick's term and for a mirror.
vec3 ltc_albedo(LtcSurface surface) {
    vec2 sums = vec2(1e-20, 0.0);
    for (int k = 0; k < LTC_LOBES; k++) {
        sums += k < surface.lobes ? vec2(surface.lobe[k].magnitude, surface.lobe[k].fresnel) : vec2(0.0);
    }
    return surface.gain * sums.x * ltc_fresnel_at(surface, sums.y / sums.x);
}

bool ltc_shows(LtcSurface surface) {
    return dot(surface.head_on + surface.grazing, surface.gain) > 0.0;
}

float ltc_f0_of(float ior) {
    float ratio = (ior - 1.0) / (ior + 1.0);
    return ratio * ratio;
}

// A coat with no normal of its own has the base's.
vec3 ltc_coat_normal(vec3 own, vec3 normal) {
    return dot(own, own) > 0.0 ? own : normal;
}

// The isotropic table is the more accurate, so the anisotropic one takes over by degrees: wholly once
// the smaller alpha is a tenth under the larger.
float ltc_brushed_share(vec2 roughness) {
    vec2 alpha = roughness * roughness;
    return ltc_saturate((alpha.x - alpha.y) / (0.1 * alpha.x + 1e-4));
}

// The anisotropic table's surface, which is looked up only if it has a share. The table cannot hold a
// lobe of no width, so the smaller roughness stays at 2 / 15 of the larger or more.
LtcSurface ltc_brushed(${aniso_sampler} aniso_tiles, sampler filtering, vec3 normal, vec3 tangent,
        vec3 view, vec2 roughness, LtcSurface specular) {
    if (ltc_brushed_share(roughness) > 0.0) {
        return ltc_aniso_surface(aniso_tiles, filtering, ${aniso_table}normal, tangent, view,
            max(roughness, roughness.x / 7.5), specular.head_on, specular.grazing);
    }
    return specular;
}
