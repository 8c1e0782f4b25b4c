// Skin's specular reflection: a sharp GGX lobe for its oil, and a broad one for what lies under it.
const float BROAD_SHARE = 0.15;
const float SHARP = 0.75, BROAD = 1.3; // each lobe's roughness, as a multiple of the material's

float ggx(vec3 view, vec3 light, float roughness) {
    float alpha2 = pow(min(roughness, 1.0), 4.0);
    vec3 h = normalize(view + light);
    float d = dot(h.xy, h.xy) + alpha2 * h.z * h.z; // unlike 1 - h.z * h.z, this does not cancel
    float of_view = light.z * sqrt(mix(view.z * view.z, 1.0, alpha2));
    float of_light = view.z * sqrt(mix(light.z * light.z, 1.0, alpha2));
    return alpha2 / (3.14159265 * d * d) * 0.5 * light.z / (of_view + of_light);
}

float brdf(vec3 view, vec3 light, float roughness) {
    float sharp = ggx(view, light, SHARP * roughness);
    float broad = ggx(view, light, BROAD * roughness);
    return mix(sharp, broad, BROAD_SHARE);
}
