
// glTF's metallic-roughness material, with the extensions KHR_materials_ior, _specular, _anisotropy,
// _transmission, _sheen and _clearcoat. Transmitted light refracts once, as into a volume. Left out:
// - thin-walled transmission, a volume's attenuation, dispersion, diffuse transmission and iridescence;
// - anisotropy in transmitted light, and its bending by an index outside 1.1 to 2.5;
// - the light's direction in what the sheen and the specular layer take from the layers under them.
// Emission and occlusion are not part of a light. Turn `tangent` by the anisotropy's rotation yourself.
struct LtcMaterial {
    vec3 base_color;
    float metallic;
    float roughness;
    float ior;
    float specular;
    vec3 specular_color;
    float anisotropy_strength;
    float transmission;
    vec3 sheen_color;
    float sheen_roughness;
    float clearcoat;
    float clearcoat_roughness;
    vec3 clearcoat_normal; // a unit vector, or zero for the base's normal
};

LtcMaterial ltc_gltf_defaults() {
    LtcMaterial material;
    material.base_color = vec3(1.0);
    material.metallic = 1.0;
    material.roughness = 1.0;
    material.ior = 1.5;
    material.specular = 1.0;
    material.specular_color = vec3(1.0);
    material.anisotropy_strength = 0.0;
    material.transmission = 0.0;
    material.sheen_color = vec3(0.0);
    material.sheen_roughness = 0.0;
    material.clearcoat = 0.0;
    material.clearcoat_roughness = 0.0;
    material.clearcoat_normal = vec3(0.0);
    return material;
}

float ltc_largest(vec3 color) {
    return max(color.x, max(color.y, color.z));
}

LtcLayers ltc_gltf(${sampler} tiles, ${aniso_sampler} aniso_tiles, sampler filtering,
        LtcMaterial material, vec3 normal, vec3 tangent, vec3 view) {
    vec3 white = vec3(1.0);
    LtcLayers layers;

    // The clearcoat's Fresnel term is taken at its normal, and not at the half vector.
    vec3 coat_normal = ltc_coat_normal(material.clearcoat_normal, normal);
    float rest = ltc_saturate(1.0 - abs(dot(coat_normal, view)));
    float coat = material.clearcoat * (0.04 + 0.96 * (rest * rest) * (rest * rest) * rest);
    layers.coat = ltc_surface(tiles, filtering, LTC_TABLE_SPECULAR, 0.0, coat_normal, view,
        material.clearcoat_roughness, white * coat, white * coat);
    vec3 left = white * (1.0 - coat);

    LtcSurface sheen = ltc_surface(tiles, filtering, LTC_TABLE_SHEEN, 0.0, normal, view,
        material.sheen_roughness, material.sheen_color, material.sheen_color);
    layers.sheen = ltc_weighted(sheen, left);
    left *= max(1.0 - ltc_largest(ltc_albedo(sheen)), 0.0);

    // The metal and the dielectric have one lobe, so one surface stands for their mix.
    vec3 f0 = min(ltc_f0_of(material.ior) * material.specular_color, 1.0) * material.specular;
    vec3 f90 = white * material.specular;
    float across = material.roughness;
    float stretch = material.anisotropy_strength * material.anisotropy_strength;
    vec2 roughness = vec2(sqrt(mix(across * across, 1.0, stretch)), across);
    float share = ltc_brushed_share(roughness);
    LtcSurface specular = ltc_surface(tiles, filtering, LTC_TABLE_SPECULAR, 0.0, normal, view,
        sqrt(roughness.x * roughness.y), mix(f0, material.base_color, material.metallic),
        mix(f90, white, material.metallic));
    LtcSurface brushed = ltc_brushed(aniso_tiles, filtering, normal, tangent, view, roughness, specular);
    layers.specular = ltc_weighted(specular, left * (1.0 - share));
    layers.brushed = ltc_weighted(brushed, left * share);
    left *= material.base_color * (1.0 - material.metallic);

    LtcSurface glass = ltc_surface(tiles, filtering, LTC_TABLE_GLASS, material.ior, normal, view,
        material.roughness, white - ltc_largest(f0), white - f90);
    layers.glass = ltc_weighted(glass, left * material.transmission);

    // The dielectric's albedo stands for the Fresnel term that the diffuse lobe lies under.
    specular.head_on = f0;
    specular.grazing = f90;
    brushed.head_on = f0;
    brushed.grazing = f90;
    float reflected = ltc_largest(mix(ltc_albedo(specular), ltc_albedo(brushed), share));
    layers.diffuse = ltc_lambert(normal, left * (1.0 - material.transmission) * (1.0 - reflected));
    return layers;
}
