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

vec3 ltc_in_frame(LtcPoint at, vec3 p) {
    return vec3(dot(at.x, p), dot(at.y, p), dot(at.z, p));
}

// Anisotropic GGX as the engines have it. Their three axes need not be of unit length or at right
// angles: a normal map tilts the normal alone, and tangents may come from stretched texture coordinates.
struct LtcBrushing {
    vec3 x;
    vec3 y;
    vec3 z;
    vec2 alpha;
    float most_visibility; // lower it for an engine that clamps that term
    LtcPoint at; // the true frame and roughness in which its facets are distributed alike
};

// Its D falls with the squared length of (x.H / alpha.x, y.H / alpha.y, z.H), and so peaks at the normal
// of x and y. The first two make a quadratic form in their plane, whose eigenvalues are 1 / alpha^2.
LtcBrushing ltc_brushing(vec3 normal, vec3 tangent, vec3 bitangent, vec3 view, vec2 roughness) {
    LtcBrushing brushing;
    brushing.x = tangent;
    brushing.y = bitangent;
    brushing.z = normal;
    brushing.alpha = max(roughness * roughness, vec2(1e-4, 1e-4));
    brushing.most_visibility = 1e9;
    vec3 up = cross(tangent, bitangent);
    up = normalize(up * ltc_sign(dot(up, normal)) + normal * 1e-6);
    vec3 first = ltc_tangent(up, tangent);
    vec3 second = cross(up, first);
    vec2 a = vec2(dot(tangent, first), dot(bitangent, first)) / brushing.alpha;
    vec2 b = vec2(dot(tangent, second), dot(bitangent, second)) / brushing.alpha;
    vec2 skew = vec2(dot(b, b) - dot(a, a), -2.0 * dot(a, b));
    float gap = length(skew);
    float larger = sqrt(0.5 * (dot(a, a) + dot(b, b) + gap)) + 1e-6;
    vec2 way = skew.x > 0.0 ? vec2(gap + skew.x, skew.y) : vec2(skew.y, gap - skew.x);
    vec2 alpha = max(dot(up, normal), 0.1) * vec2(larger / (abs(a.x * b.y - a.y * b.x) + 1e-12), 1.0 / larger);
    brushing.at = ltc_anisotropic_point(up, first * way.x + second * way.y, view, sqrt(min(alpha, vec2(1.0, 1.0))));
    return brushing;
}

// The engine's BRDF over the surface's, for a direction in the surface's frame. It is 1 for true axes.
float ltc_brushing_gain(LtcBrushing brushing, LtcSurface surface, vec3 direction) {
    LtcPoint at = surface.at;
    vec3 x = ltc_in_frame(at, brushing.x);
    vec3 y = ltc_in_frame(at, brushing.y);
    vec3 z = ltc_in_frame(at, brushing.z);
    vec3 view = vec3(dot(x, surface.view), dot(y, surface.view), max(dot(z, surface.view), 1e-4));
    vec3 light = ltc_above(vec3(dot(x, direction), dot(y, direction), dot(z, direction)));
    vec3 h = normalize(surface.view + direction);
    float stretched = ltc_square(vec3(vec2(dot(x, h), dot(y, h)) / brushing.alpha, dot(z, h)), 1e-6);
    vec2 facets = vec2(1.0 / stretched, LTC_PI * brushing.alpha.x * brushing.alpha.y * stretched);
    vec2 visibility = ltc_v_anisotropic(view, light, brushing.alpha);
    float engine = ltc_facets(facets, vec2(visibility.x, max(visibility.y, 1.0 / brushing.most_visibility)));
    return min(engine / (ltc_brdf(surface, direction).x + 1e-20), 8.0);
}

vec2 ltc_alpha_of(LtcPoint at) {
    vec2 roughness = at.roughness * vec2(1.0, at.ratio);
    return max(roughness * roughness, vec2(1e-4, 1e-4));
}

// The view's azimuth as a unit vector, and then alpha in the plane of incidence, which alone decides
// how much is masked.
vec3 ltc_incidence(LtcPoint at) {
    vec2 ahead = normalize(at.view.xy + vec2(1e-6, 0.0));
    return vec3(ahead, length(ltc_alpha_of(at) * ahead));
}

vec2 ltc_brushed_uv(LtcBrushing brushing) {
    return ltc_glossy_uv(vec3(0.0, 0.0, 1.0), brushing.at.view, sqrt(ltc_incidence(brushing.at).z));
}

// Anisotropic GGX, from the isotropic lobe that has its alpha in the plane of incidence. Given a
// facet's slope in that plane, its slope across the plane has the width alpha_x alpha_y / alpha and
// a mean in proportion to the first, so the lobe's second row is scaled and sheared to match.
LtcSurface ltc_brushed(vec4 t1, vec4 t2, LtcBrushing brushing, vec3 f0, vec3 f90) {
    LtcPoint at = brushing.at;
    vec2 alpha = ltc_alpha_of(at);
    vec3 incidence = ltc_incidence(at);
    vec2 ahead = incidence.xy;
    float variance = incidence.z * incidence.z;
    float shear = (alpha.y * alpha.y - alpha.x * alpha.x) * ahead.x * ahead.y / variance;
    vec3 tipping = vec3(at.view.z * ahead, length(at.view.xy));
    vec3 across = vec3(-ahead.y, ahead.x, 0.0) - tipping * (shear * at.view.z);
    LtcLobe lobes[1];
    lobes[0] = ltc_turned_lobe(t1, t2, ahead, across * (variance / (alpha.x * alpha.y)));
    LtcSurface surface = ltc_surface_from_lobes(LTC_TABLE_GGX_ANISO, at, lobes, f0, f90);
    return ltc_weighted(surface, vec3(ltc_brushing_gain(brushing, surface, vec3(-surface.view.xy, surface.view.z))));
}

// Charlie sheen with Ashikhmin's visibility, which three.js clamps. Smoother sheen than the fit's is a
// spike on the horizon.
LtcSurface ltc_sheen(vec3 normal, vec3 view, float roughness, vec3 color, bool clamped) {
    float held = clamp(roughness, 0.07, 1.0);
    float cosine = clamp(dot(normal, view), 0.0, 1.0);
    vec4 fit = ltc_sheen_fit(held, cosine / (cosine + held));
    LtcLobe lobes[1];
    lobes[0].x = vec3(exp(fit.x), 0.0, fit.z);
    lobes[0].y = vec3(0.0, exp(fit.y), 0.0);
    lobes[0].z = vec3(0.0, 0.0, 1.0);
    lobes[0].magnitude = pow(max(fit.w, 0.01), 4.0);
    lobes[0].fresnel = 0.0;
    int table = clamped ? LTC_TABLE_CHARLIE_3 : LTC_TABLE_CHARLIE;
    return ltc_surface_from_lobes(table, ltc_point(normal, view, held), lobes, color, color);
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

// Lambert's vector form factor, with the shapes' short cut for a small light.
vec3 ltc_matte_vector(vec3 normal, vec3 center, vec3 u, vec3 v, bool two_sided) {
    LtcSurface matte = ltc_lambert(normal, vec3(1.0));
    LtcBox box = ltc_rect_box(matte.space[0], center, u, v, two_sided);
    vec3 f = vec3(0.0);
    if (box.shows) {
        float extent = ltc_extent(matte, box);
        if (extent < 1.0) {
            f = center * (ltc_second_order(matte, box) * box.solid_angle * box.nearness * (1.0 - extent) / LTC_PI);
        }
        if (extent > 0.0) {
            f += ltc_rect_vector(matte.space[0], center, u, v, two_sided) * extent;
        }
    }
    return f;
}

float ltc_matte_rect(vec3 normal, vec3 center, vec3 u, vec3 v, bool two_sided) {
    return max(dot(normal, ltc_matte_vector(normal, center, u, v, two_sided)), 0.0);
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
