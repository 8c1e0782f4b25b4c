// Disney's diffuse lobe, whose two Fresnel factors reach `bias` + 2 roughness (V.H)^2 at grazing
// angles (Burley 2012).
float ltc_burley(vec3 view, vec3 light, float roughness, float bias) {
    float z = max(light.z, 0.0);
    float gain = (bias + roughness - 1.0) + roughness * dot(view, light);
    return (1.0 / LTC_PI + gain * (ltc_fifth_power(view.z) / LTC_PI)) * (1.0 + gain * ltc_fifth_power(z)) * z;
}

// Disney's diffuse as published.
float ltc_brdf_disney_burley(vec3 view, vec3 light, vec2 alpha) {
    return ltc_burley(view, light, sqrt(alpha.x), 0.5);
}

// Disney's diffuse, renormalised (Lagarde and de Rousiers 2014).
float ltc_brdf_disney_frostbite(vec3 view, vec3 light, vec2 alpha) {
    float roughness = sqrt(alpha.x);
    return ltc_burley(view, light, roughness, 0.5 * roughness) * mix(1.0, 1.0 / 1.51, roughness);
}

// In proportion to the energy that single scattering loses at the cosine z, by the fit of
// Portsmouth, Kutz and Hill 2025.
float ltc_eon_loss(float z) {
    float t = 1.0 - z;
    return max(0.287793409 - t * (0.0571085289 + t * (0.491881867 + t * (-0.332181442 + t * 0.0714429953))), 0.0);
}

// Rough diffuse reflection that preserves energy (Portsmouth, Kutz and Hill 2025).
float ltc_brdf_oren_nayar_eon(vec3 view, vec3 light, vec2 alpha) {
    float z = max(light.z, 0.0);
    float s = dot(view.xy, light.xy);
    float roughness = sqrt(alpha.x);
    float a = 1.0 / (LTC_PI * (1.0 + 0.287793409 * roughness));
    float b = a * roughness;
    float single = a + b * max(s, s / max(view.z, z));
    return max(single + (b * ltc_eon_loss(view.z) * 4.64456973) * ltc_eon_loss(z), 0.0) * z;
}

// The qualitative model of Oren and Nayar 1994, with sigma = alpha pi / 2.
float ltc_brdf_oren_nayar_classic(vec3 view, vec3 light, vec2 alpha) {
    float z = max(light.z, 0.0);
    float sigma2 = (0.25 * LTC_PI * LTC_PI) * alpha.x * alpha.x;
    float a = (1.0 - 0.5 * sigma2 / (sigma2 + 0.33)) / LTC_PI;
    float b = (0.45 / LTC_PI) * sigma2 / (sigma2 + 0.09);
    return (a + b * max(dot(view.xy, light.xy), 0.0) / max(view.z, z)) * z;
}
