// GGX with height-correlated masking, as engines usually write it.
const float PI = 3.14159265;

float distribution(float n_dot_h, float alpha2) {
    float d = (n_dot_h * alpha2 - n_dot_h) * n_dot_h + 1.0;
    return alpha2 / (PI * d * d);
}

float visibility(float n_dot_v, float n_dot_l, float alpha2) {
    float of_view = n_dot_l * sqrt(n_dot_v * n_dot_v * (1.0 - alpha2) + alpha2);
    float of_light = n_dot_v * sqrt(n_dot_l * n_dot_l * (1.0 - alpha2) + alpha2);
    return 0.5 / (of_view + of_light);
}

float brdf(vec3 view, vec3 light, float roughness) {
    float alpha2 = pow(roughness, 4.0);
    vec3 h = normalize(view + light);
    return distribution(h.z, alpha2) * visibility(view.z, light.z, alpha2) * light.z;
}
