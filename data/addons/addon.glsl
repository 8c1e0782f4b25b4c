// What the add-ons call besides the functions of data/shaders, in the same dialect. A rectangle
// shines along cross(u, v). t1 and t2 are the texels of the engines' isotropic GGX table.

vec2 ltc_glossy_uv(vec3 normal, vec3 view, float roughness) {
    vec2 coordinates = vec2(roughness, sqrt(1.0 - clamp(dot(normal, view), 0.0, 1.0)));
    return coordinates * (63.0 / 64.0) + 0.5 / 64.0;
}

// The texels' lobe for a view whose azimuth is along `ahead`, with `across` for its second row.
LtcLobe ltc_turned_lobe(vec4 t1, vec4 t2, vec2 ahead, vec3 across) {
    LtcLobe lobe;
    lobe.x = vec3(t1.x * ahead, t1.z);
    lobe.y = across;
    lobe.z = vec3(t1.y * ahead, t1.w);
    lobe.magnitude = t2.x;
    lobe.fresnel = t2.y;
    return lobe;
}

LtcSurface ltc_glossy(vec4 t1, vec4 t2, vec3 normal, vec3 view, float roughness, vec3 f0, vec3 f90) {
    LtcLobe lobes[1];
    lobes[0] = ltc_turned_lobe(t1, t2, vec2(1.0, 0.0), vec3(0.0, 1.0, 0.0));
    return ltc_surface_from_lobes(LTC_TABLE_GGX, ltc_point(normal, view, roughness), lobes, f0, f90);
}

// The view's azimuth as a unit vector, and then alpha in the plane of incidence, which alone decides
// how much is masked.
vec3 ltc_incidence(LtcPoint at, vec2 alpha) {
    vec2 ahead = normalize(at.view.xy + vec2(1e-6, 0.0));
    return vec3(ahead, length(alpha * ahead));
}

vec2 ltc_sorted_alpha(vec2 roughness) {
    vec2 sorted = vec2(max(roughness.x, roughness.y), min(roughness.x, roughness.y));
    return max(sorted * sorted, vec2(1e-4, 1e-4));
}

vec2 ltc_brushed_uv(vec3 normal, vec3 tangent, vec3 view, vec2 roughness) {
    LtcPoint at = ltc_anisotropic_point(normal, tangent, view, roughness);
    return ltc_glossy_uv(normal, view, sqrt(ltc_incidence(at, ltc_sorted_alpha(roughness)).z));
}

// Anisotropic GGX, from the isotropic lobe that has its alpha in the plane of incidence. Given a
// facet's slope in that plane, its slope across the plane has the width alpha_x alpha_y / alpha and
// a mean in proportion to the first, so the lobe's second row is scaled and sheared to match.
LtcSurface ltc_brushed(vec4 t1, vec4 t2, vec3 normal, vec3 tangent, vec3 view, vec2 roughness,
        vec3 f0, vec3 f90) {
    LtcPoint at = ltc_anisotropic_point(normal, tangent, view, roughness);
    vec2 alpha = ltc_sorted_alpha(roughness);
    vec3 incidence = ltc_incidence(at, alpha);
    vec2 ahead = incidence.xy;
    float variance = incidence.z * incidence.z;
    float shear = (alpha.y * alpha.y - alpha.x * alpha.x) * ahead.x * ahead.y / variance;
    vec3 tipping = vec3(at.view.z * ahead, length(at.view.xy));
    vec3 across = vec3(-ahead.y, ahead.x, 0.0) - tipping * (shear * at.view.z);
    LtcLobe lobes[1];
    lobes[0] = ltc_turned_lobe(t1, t2, ahead, across * (variance / (alpha.x * alpha.y)));
    return ltc_surface_from_lobes(LTC_TABLE_GGX_ANISO, at, lobes, f0, f90);
}

// Charlie sheen with Ashikhmin's visibility. Smoother sheen than the fit's is a spike on the horizon.
LtcSurface ltc_sheen(vec3 normal, vec3 view, float roughness, vec3 color) {
    float held = clamp(roughness, 0.07, 1.0);
    float cosine = clamp(dot(normal, view), 0.0, 1.0);
    vec4 fit = ltc_sheen_fit(held, cosine / (cosine + held));
    LtcLobe lobes[1];
    lobes[0].x = vec3(exp(fit.x), 0.0, fit.z);
    lobes[0].y = vec3(0.0, exp(fit.y), 0.0);
    lobes[0].z = vec3(0.0, 0.0, 1.0);
    lobes[0].magnitude = pow(max(fit.w, 0.01), 4.0);
    lobes[0].fresnel = 0.0;
    return ltc_surface_from_lobes(LTC_TABLE_CHARLIE, ltc_point(normal, view, held), lobes, color, color);
}

vec3 ltc_map_first(LtcSurface surface, vec3 p) {
    return ltc_map(surface.space[0], p);
}

// A light as three factors, for an engine that reflects z (F0 x + (F90 - F0) y). x stays the table's
// magnitude, and y tends to its Fresnel term where no light arrives; `totals` holds those two. The
// surface has F0 = (1, 0, 0) and F90 = (1, 1, 0), which keeps the two terms apart.
vec3 ltc_rect_factors(LtcSurface surface, vec2 totals, vec3 center, vec3 u, vec3 v) {
    vec3 sums = ltc_rect(surface, center, u, v, false);
    float share = sums.x / totals.x;
    return vec3(totals.x, (sums.y + 1e-12 * totals.y) / (share + 1e-12), share);
}

vec3 ltc_matte_vector(vec3 normal, vec3 center, vec3 u, vec3 v) {
    return ltc_rect_vector(ltc_lambert_space(normal), center, u, v, false);
}

float ltc_matte_rect(vec3 normal, vec3 center, vec3 u, vec3 v, bool two_sided) {
    return max(dot(normal, ltc_rect_vector(ltc_lambert_space(normal), center, u, v, two_sided)), 0.0);
}

float ltc_matte_disk(vec3 normal, vec3 center, vec3 u, vec3 v, bool two_sided) {
    return max(dot(normal, ltc_disk_vector(ltc_lambert_space(normal), center, u, v, two_sided)), 0.0);
}

// A light's mean direction and its irradiance, from its vector form factor. The direction is held
// just above the horizon, so that its cosine can be divided by.
vec4 ltc_matte_point(vec3 normal, vec3 f) {
    float share = dot(normal, f);
    vec3 lifted = f + normal * (max(-share, 0.0) + 2e-3 * length(f) + 1e-15);
    return vec4(normalize(lifted), LTC_PI * max(share, 0.0));
}
