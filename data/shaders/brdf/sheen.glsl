// Under a roughness of 0.07, the sheen at normal incidence is too dark for a float.
const float LTC_LEAST_SHEEN_ALPHA = 0.0049;

// The distribution of fibres (Conty Estevez and Kulla 2017).
vec2 ltc_d_charlie(vec3 h, float alpha) {
    float power = 0.5 / alpha;
    float across = dot(h.xy, h.xy);
    return vec2(pow(max(across / (across + h.z * h.z), 1e-30), power), LTC_PI / (1.0 + power));
}

// That paper's fit of ln Lambda, for z up to 1/2.
float ltc_charlie_fit(float z, float alpha) {
    float t = (1.0 - alpha) * (1.0 - alpha);
    float power = pow(max(z, 1e-30), mix(0.19823, 0.16801, t));
    float fraction = mix(21.5473, 25.3245, t) / (1.0 + mix(3.82987, 3.32435, t) * power);
    return fraction + mix(-1.9776, -1.27393, t) * z + mix(-4.32054, -4.85967, t);
}

float ltc_charlie_lambda(float z, float alpha) {
    float fit = ltc_charlie_fit(min(z, 1.0 - z), alpha);
    return exp(z < 0.5 ? fit : 2.0 * ltc_charlie_fit(0.5, alpha) - fit);
}

// G = 1 / (1 + Lambda(V) + Lambda(L)) (Conty Estevez and Kulla 2017).
vec2 ltc_v_charlie(vec3 view, vec3 light, float alpha) {
    float masking = 1.0 + ltc_charlie_lambda(view.z, alpha) + ltc_charlie_lambda(light.z, alpha);
    return vec2(light.z > 0.0 ? 1.0 : 0.0, (4.0 * view.z) * masking);
}

// G = V.z L.z / (V.z + L.z - V.z L.z) (Ashikhmin and Premoze 2007).
vec2 ltc_v_ashikhmin(vec3 view, vec3 light) {
    return vec2(light.z, 4.0 * view.z + light.z * (4.0 - 4.0 * view.z));
}

// Sheen with its own masking.
float ltc_brdf_charlie(vec3 view, vec3 light, vec2 alpha) {
    vec3 above = ltc_above(light);
    float held = max(alpha.x, LTC_LEAST_SHEEN_ALPHA);
    return ltc_facets(ltc_d_charlie(view + above, held), ltc_v_charlie(view, above, held));
}

// Sheen with Ashikhmin's masking.
float ltc_brdf_charlie_ashikhmin(vec3 view, vec3 light, vec2 alpha) {
    vec3 above = ltc_above(light);
    float held = max(alpha.x, LTC_LEAST_SHEEN_ALPHA);
    return ltc_facets(ltc_d_charlie(view + above, held), ltc_v_ashikhmin(view, above));
}

// The same, with G / (4 V.z L.z) held to 1, as in three.js.
float ltc_brdf_charlie_clamped(vec3 view, vec3 light, vec2 alpha) {
    vec3 above = ltc_above(light);
    vec2 visibility = ltc_v_ashikhmin(view, above);
    float held = max(alpha.x, LTC_LEAST_SHEEN_ALPHA);
    return ltc_facets(ltc_d_charlie(view + above, held), vec2(visibility.x, max(visibility.y, 1.0)));
}
