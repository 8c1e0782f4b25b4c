// Reflection takes a light under the surface as one on the horizon, where it gives 0.
vec3 ltc_above(vec3 light) {
    return vec3(light.xy, max(light.z, 0.0));
}

// BRDF x cosine = D G / (4 V.z), from a distribution D and a visibility G / (4 V.z). Each is kept
// as a numerator and a denominator, so that their product takes one division.
float ltc_facets(vec2 distribution, vec2 visibility) {
    return (distribution.x * visibility.x) / (distribution.y * visibility.y);
}

// GGX (Walter et al. 2007), for a half vector of any length.
vec2 ltc_d_ggx(vec3 h, float alpha) {
    float across = dot(h.xy, h.xy);
    float whole = across + h.z * h.z;
    float root_pi = sqrt(LTC_PI);
    float stretched = whole * (root_pi * alpha) + across * (root_pi / alpha - root_pi * alpha);
    return vec2(whole * whole, stretched * stretched);
}

// Anisotropic GGX (Burley 2012).
vec2 ltc_d_ggx_anisotropic(vec3 h, vec2 alpha) {
    vec3 squares = h * h;
    float whole = squares.x + squares.y + squares.z;
    float stretched = dot(squares, sqrt(LTC_PI * alpha.x * alpha.y) * vec3(1.0 / (alpha * alpha), 1.0));
    return vec2(whole * whole, stretched * stretched);
}

// Gaussian slopes (Beckmann and Spizzichino 1963).
vec2 ltc_d_beckmann(vec3 h, float alpha) {
    float tan2 = dot(h.xy, h.xy) / (h.z * h.z);
    float gaussian = exp(tan2 * (-1.0 / (alpha * alpha)));
    return vec2(gaussian * (1.0 + tan2) * (1.0 + tan2), LTC_PI * alpha * alpha);
}

// Beckmann's distribution without its 1 / H.z^4 (Ward 1992).
vec2 ltc_d_ward(vec3 h, float alpha) {
    float tan2 = dot(h.xy, h.xy) / (h.z * h.z);
    return vec2(exp(tan2 * (-1.0 / (alpha * alpha))), LTC_PI * alpha * alpha);
}

// H.z^n (Blinn 1977), normalised, with n = 2 / alpha^2 - 2 (Walter et al. 2007).
vec2 ltc_d_blinn(vec3 h, float alpha) {
    float tan2 = dot(h.xy, h.xy) / (h.z * h.z);
    // ln(1 + tan2), by its series where the sum would round.
    float series = tan2 * (1.0 - tan2 * (0.5 - tan2 * 0.3333333));
    float exponent = tan2 < 0.03 ? series : log(1.0 + tan2);
    return vec2(exp(exponent * (-1.0 / (alpha * alpha))) * (1.0 + tan2), LTC_PI * alpha * alpha);
}

// z (1 + 2 Lambda(z)), with Smith's Lambda for GGX (Walter et al. 2007).
float ltc_smith_ggx(float z, float alpha) {
    return sqrt(z * z * (1.0 - alpha * alpha) + alpha * alpha);
}

// Height-correlated Smith masking for GGX (Heitz 2014).
vec2 ltc_v_correlated(vec3 view, vec3 light, float alpha) {
    float of_view = 2.0 * ltc_smith_ggx(view.z, alpha);
    return vec2(light.z, (2.0 * view.z) * ltc_smith_ggx(light.z, alpha) + of_view * light.z);
}

// Height-correlated Smith masking for anisotropic GGX (Heitz 2014).
vec2 ltc_v_anisotropic(vec3 view, vec3 light, vec2 alpha) {
    float of_view = 2.0 * length(vec3(alpha * view.xy, view.z));
    // Nothing is left of a light straight under the surface.
    float of_light = max(length(vec3(alpha * light.xy, light.z)), 1e-5);
    return vec2(light.z, (2.0 * view.z) * of_light + of_view * light.z);
}

// Separable Smith masking for GGX (Walter et al. 2007).
vec2 ltc_v_separable(vec3 view, vec3 light, float alpha) {
    float of_view = view.z + ltc_smith_ggx(view.z, alpha);
    return vec2(light.z, of_view * (light.z + ltc_smith_ggx(light.z, alpha)));
}

// Height-correlated Smith masking with a line for each square root (Hammon 2017).
vec2 ltc_v_linear(vec3 view, vec3 light, float alpha) {
    float of_view = 2.0 * (2.0 * view.z * (1.0 - alpha) + alpha);
    return vec2(light.z, of_view * light.z + 2.0 * view.z * alpha);
}

// G1 = z / (z (1 - k) + k) (Schlick 1994).
vec2 ltc_v_schlick(vec3 view, vec3 light, float k) {
    float of_view = 4.0 * (view.z * (1.0 - k) + k);
    return vec2(light.z, (of_view * (1.0 - k)) * light.z + of_view * k);
}

// G = V.z L.z / (V.H)^2 (Kelemen and Szirmay-Kalos 2001).
vec2 ltc_v_kelemen(vec3 view, vec3 light) {
    vec3 h = view + light;
    return vec2(light.z, dot(h.xy, h.xy) + h.z * h.z);
}

// G = V.z L.z.
vec2 ltc_v_implicit(vec3 light) {
    return vec2(light.z, 4.0);
}

// V-cavities: G = min(1, 2 H.z min(V.z, L.z) / V.H) (Torrance and Sparrow 1967).
vec2 ltc_v_cavity(vec3 view, vec3 light) {
    vec3 h = view + light;
    float whole = dot(h.xy, h.xy) + h.z * h.z;
    return vec2(min(4.0 * h.z * min(view.z, light.z), whole), (4.0 * view.z) * whole);
}

// G = sqrt(V.z L.z) (Ward 1992).
vec2 ltc_v_ward(vec3 view, vec3 light) {
    return vec2(sqrt(light.z), 4.0 * sqrt(view.z));
}

// z Lambda(z) for Gaussian slopes (Smith 1967), with erfc as in Abramowitz and Stegun 7.1.26.
float ltc_smith_beckmann(float z, float alpha) {
    float spread = alpha * sqrt(max(1.0 - z * z, 1e-12));
    float a = z / spread;
    float t = 1.0 / (1.0 + 0.3275911 * a);
    float erfcx = t * (0.254829592 + t * (-0.284496736 + t * (1.421413741 + t * (-1.453152027 + t * 1.061405429))));
    return 0.5 * spread * exp(-a * a) * (0.564189584 - a * erfcx);
}

// Height-correlated Smith masking for Gaussian slopes (Heitz 2014).
vec2 ltc_v_beckmann(vec3 view, vec3 light, float alpha) {
    float of_view = 4.0 * (view.z + ltc_smith_beckmann(view.z, alpha));
    return vec2(light.z, of_view * light.z + (4.0 * view.z) * ltc_smith_beckmann(light.z, alpha));
}

// (1 - cosine)^5, the weight in Fresnel's term (Schlick 1994).
float ltc_fifth_power(float cosine) {
    float rest = 1.0 - cosine;
    return rest * (rest * rest) * (rest * rest);
}
