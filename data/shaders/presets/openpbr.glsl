
// OpenPBR Surface 1.1.1, as its specification reduces it to a mixture of lobes. Transmitted light
// refracts once, as into a volume. Left out:
// - subsurface, thin film and thin walls;
// - transmission's depth, scattering and dispersion;
// - anisotropy in transmitted light, and its bending by an index outside 1.1 to 2.5;
// - the coat's anisotropy, and its stronger absorption at grazing angles.
// Emission and opacity are not part of a light.
struct LtcMaterial {
    float base_weight;
    vec3 base_color;
    float base_metalness;
    float base_diffuse_roughness;
    float specular_weight;
    vec3 specular_color;
    float specular_roughness;
    float specular_roughness_anisotropy;
    float specular_ior;
    float transmission_weight;
    vec3 transmission_color;
    float coat_weight;
    vec3 coat_color;
    float coat_roughness;
    float coat_ior;
    float coat_darkening;
    float fuzz_weight;
    vec3 fuzz_color;
    float fuzz_roughness;
    vec3 geometry_coat_normal; // a unit vector, or zero for the base's normal
};

LtcMaterial ltc_openpbr_defaults() {
    LtcMaterial material;
    material.base_weight = 1.0;
    material.base_color = vec3(0.8);
    material.base_metalness = 0.0;
    material.base_diffuse_roughness = 0.0;
    material.specular_weight = 1.0;
    material.specular_color = vec3(1.0);
    material.specular_roughness = 0.3;
    material.specular_roughness_anisotropy = 0.0;
    material.specular_ior = 1.5;
    material.transmission_weight = 0.0;
    material.transmission_color = vec3(1.0);
    material.coat_weight = 0.0;
    material.coat_color = vec3(1.0);
    material.coat_roughness = 0.0;
    material.coat_ior = 1.6;
    material.coat_darkening = 1.0;
    material.fuzz_weight = 0.0;
    material.fuzz_color = vec3(1.0);
    material.fuzz_roughness = 0.5;
    material.geometry_coat_normal = vec3(0.0);
    return material;
}

// The index that reflects `weight` times as much head on.
float ltc_weighted_index(float index, float weight) {
    float amplitude = clamp((index - 1.0) / (index + 1.0) * sqrt(weight), -0.999, 0.999);
    return (1.0 + amplitude) / (1.0 - amplitude);
}

// A dielectric's interface, with the light that bounces more than once between its facets.
LtcSurface ltc_interface(LtcSurface surface, float index) {
    return ltc_multiscatter(ltc_with_ior(surface, index), vec3(ltc_f0_of(index)));
}

// The metal and the dielectric have one lobe, so one surface holds the sum of their Fresnel terms.
// `surface` has the metal's F0 and F90.
LtcSurface ltc_base_specular(LtcSurface surface, LtcMaterial material, float index) {
    float weight = material.specular_weight;
    LtcSurface metal = ltc_multiscatter(ltc_with_f82(surface, material.specular_color),
        min(surface.head_on * weight, vec3(1.0)));
    LtcSurface sum = ltc_interface(surface, index);
    vec3 of_metal = metal.gain * (weight * material.base_metalness);
    vec3 of_dielectric = sum.gain * material.specular_color * (1.0 - material.base_metalness);
    sum.head_on = sum.head_on * of_dielectric + metal.head_on * of_metal;
    sum.grazing = sum.grazing * of_dielectric + metal.grazing * of_metal;
    sum.dielectric *= of_dielectric;
    sum.edge_dip = metal.edge_dip * of_metal;
    sum.gain = vec3(1.0);
    return sum;
}

// The share K of the base's light comes back from inside the coat, so a base of albedo E keeps
// (1 - K) / (1 - E K). K is the coat's Fresnel term for a smooth base, and for a rough one it follows
// from that term's mean, by the specification's formula.
vec3 ltc_darkening(LtcMaterial material, LtcSurface coat, float index) {
    float f0 = ltc_f0_of(index);
    vec3 base = material.base_weight * material.base_color;
    vec3 under = mix(base, material.transmission_color, material.transmission_weight);
    vec3 albedo = mix(mix(under, material.specular_color, f0), base * material.specular_weight,
        material.base_metalness);
    float n = max(material.coat_ior, 1.0);
    float mean = log((10893.0 * n - 1438.2) / ((10212.0 - 774.4 * min(n, 3.0)) * n + 1.0));
    float rough = mix(mix(1.0, material.specular_roughness, f0), material.specular_roughness,
        material.base_metalness);
    float returned = mix(ltc_fresnel(coat, coat.view.z).x, 1.0 - (1.0 - mean) / (n * n), rough);
    vec3 kept = (1.0 - returned) / max(1.0 - min(albedo, 1.0) * returned, 1e-6);
    return mix(vec3(1.0), kept, material.coat_weight * material.coat_darkening);
}

// In proportion to what the diffuse lobe's first bounce loses at the cosine z. Its mean is 0.215.
float ltc_first_loss(float z) {
    return z * (0.404 - 0.116 * z);
}

// The diffuse table is white, and a colour absorbs more of the light that bounces again. That light's
// lobe is the cosine times ltc_first_loss, and this is its integral over a light with the vector form
// factor f. A light's mean cosine is taken as that of a cap.
float ltc_bounced(vec3 normal, vec3 f) {
    float size = length(f);
    float share = max(dot(f, normal), 0.0);
    return share * ltc_first_loss(share / max(size, 1e-30) * (1.0 - size * (3.0 + size) / 12.0));
}

// Each layer passes on the light that it does not reflect, as in the specification's albedo scaling.
LtcLayers ltc_openpbr(${sampler} tiles, ${aniso_sampler} aniso_tiles, sampler filtering,
        LtcMaterial material, vec3 normal, vec3 tangent, vec3 view) {
    vec3 white = vec3(1.0);
    vec3 coat_normal = ltc_coat_normal(material.geometry_coat_normal, normal);
    float coated = material.coat_weight;
    LtcLayers layers;

    LtcSurface fuzz = ltc_surface(tiles, filtering, LTC_TABLE_FUZZ, 0.0,
        ltc_unit(mix(normal, coat_normal, coated)), view, material.fuzz_roughness, white, white);
    layers.sheen = ltc_weighted(fuzz, material.fuzz_weight * material.fuzz_color);
    vec3 left = 1.0 - material.fuzz_weight * ltc_albedo(fuzz);

    // Under the coat, the base's index is relative to the coat's. A ratio under 1 is inverted, since
    // light that has refracted into the coat is not totally reflected.
    float ratio = material.specular_ior / material.coat_ior;
    float index = ltc_weighted_index(mix(material.specular_ior, max(ratio, 1.0 / ratio), coated),
        material.specular_weight);
    LtcSurface coat = ltc_interface(ltc_surface(tiles, filtering, LTC_TABLE_SPECULAR, 0.0, coat_normal,
        view, material.coat_roughness, white, white), material.coat_ior);
    layers.coat = ltc_weighted(coat, left * coated);
    left *= mix(white, material.coat_color * (1.0 - ltc_albedo(coat)), coated)
        * ltc_darkening(material, coat, index);

    // The light crosses the coat twice, which roughens the base.
    vec2 squares = vec2(material.specular_roughness, material.coat_roughness);
    squares *= squares;
    float mean = mix(material.specular_roughness,
        sqrt(sqrt(min(squares.x * squares.x + 2.0 * squares.y * squares.y, 1.0))), coated);
    float narrowing = 1.0 - material.specular_roughness_anisotropy;
    vec2 roughness = mean * sqrt(vec2(1.0, narrowing) * sqrt(2.0 / (1.0 + narrowing * narrowing)));
    float share = ltc_brushed_share(roughness);
    LtcSurface specular = ltc_surface(tiles, filtering, LTC_TABLE_SPECULAR, 0.0, normal, view, mean,
        material.base_weight * material.base_color, white);
    LtcSurface brushed = ltc_brushed(aniso_tiles, filtering, normal, tangent, view, roughness, specular);
    layers.specular = ltc_weighted(ltc_base_specular(specular, material, index), left * (1.0 - share));
    layers.brushed = ltc_weighted(ltc_base_specular(brushed, material, index), left * share);
    left *= (1.0 - material.base_metalness) * max(1.0 - mix(ltc_albedo(ltc_interface(specular, index)),
        ltc_albedo(ltc_interface(brushed, index)), share), 0.0);

    // All that is left passes into the glass.
    LtcSurface glass = ltc_surface(tiles, filtering, LTC_TABLE_GLASS,
        ltc_weighted_index(material.specular_ior, material.specular_weight), normal, view, mean, white, white);
    layers.glass = ltc_weighted(ltc_multiscatter(glass, white),
        left * material.transmission_weight * material.transmission_color);
    left *= (1.0 - material.transmission_weight) * material.base_weight;

    // With the colour C and the first bounce's mean albedo E, later bounces give C^2 E / (1 - C (1 - E)).
    vec3 color = material.base_color;
    float rough = material.base_diffuse_roughness;
    float scale = rough / (1.0 + 0.2878 * rough);
    vec3 later = color * color * (1.0 - 0.215 * scale) / (1.0 - 0.215 * scale * color);
    layers.diffuse = ltc_surface(tiles, filtering, LTC_TABLE_DIFFUSE, 0.0, normal, view, rough,
        left * color, left * color);
    layers.absorbed = left * (color - later) * (scale * ltc_first_loss(layers.diffuse.view.z) / 0.215);
    return layers;
}
