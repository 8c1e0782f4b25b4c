// GGX for a metal that darkens and changes colour near its edge, by the F82-tint Fresnel term.
const vec3 EDGE_TINT = vec3(0.75, 0.7, 0.55); // its reflectance at 82 degrees, over Schlick's

float brdf(vec3 view, vec3 light, float roughness) {
    float alpha2 = pow(roughness, 4.0);
    vec3 h = normalize(view + light);
    float d = dot(h.xy, h.xy) + alpha2 * h.z * h.z;
    float of_view = light.z * sqrt(mix(view.z * view.z, 1.0, alpha2));
    float of_light = view.z * sqrt(mix(light.z * light.z, 1.0, alpha2));
    return alpha2 / (3.14159265 * d * d) * 0.5 * light.z / (of_view + of_light);
}

vec3 schlick(float v_dot_h, vec3 f0, vec3 f90) {
    return mix(f0, f90, pow(1.0 - v_dot_h, 5.0));
}

vec3 fresnel(float v_dot_h, vec3 f0, vec3 f90) {
    const float edge = 1.0 / 7.0; // the cosine of 82 degrees
    float dip = v_dot_h / edge * pow((1.0 - v_dot_h) / (1.0 - edge), 6.0);
    return max(schlick(v_dot_h, f0, f90) - dip * (1.0 - EDGE_TINT) * schlick(edge, f0, f90), 0.0);
}
