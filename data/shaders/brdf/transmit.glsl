// Refraction through GGX facets with separable masking (Walter et al. 2007). Returns BTDF x |cosine|
// without the factor 1 - F; Schlick's weight on the side of the thinner medium; and how far the
// light's height is from where facets would face down. Where that is negative the BTDF is 0, but the
// first value goes on smoothly, so that the caller can blur the step.
vec3 ltc_btdf_ggx(vec3 view, vec3 light, vec2 alpha, float index) {
    // An index of 1 bends nothing, and floats cannot resolve the lobe near it.
    float ior = index < 1.0 ? min(index, 0.99) : max(index, 1.01);
    float held = max(alpha.x, 1e-5 / abs(ior - 1.0));
    vec3 h = sign(1.0 - ior) * (view + ior * light);
    float entering = dot(h, view);
    float leaving = -dot(h, light);
    // The Jacobian's |h|^4 cancels the numerator of D.
    vec2 bent = vec2((4.0 * ior * ior) * entering * leaving, ltc_d_ggx(h, held).y);
    float value = ltc_facets(bent, ltc_v_separable(view, ltc_above(-light), held));
    float cosine = clamp(min(entering, leaving) * inversesqrt(dot(h, h)), 0.0, 1.0);
    return vec3(min(entering, leaving) > 0.0 ? value : 0.0, ltc_fifth_power(cosine),
        sign(1.0 - ior) * (view.z / ior + light.z));
}
