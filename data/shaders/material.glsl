
// ---- Materials ----------------------------------------------------------------------------------

// `roughness` is the square root of alpha. A normal that faces away is taken as seen edge on.
LtcPoint ltc_point(vec3 normal, vec3 view, float roughness) {
    LtcPoint at;
    at.x = ltc_tangent(normal, view);
    at.y = cross(normal, at.x);
    at.z = normal;
    at.handedness = 1.0;
    at.symmetric = true;
    float cosine = ltc_saturate(dot(normal, view));
    at.view = vec3(cosine > 0.0 ? dot(view, at.x) : 1.0, 0.0, cosine);
    at.roughness = clamp(roughness, 0.0, 1.0);
    at.ratio = 1.0;
    at.azimuth = 0.0;
    return at;
}

@if anisotropic_point
// A table holds one quadrant, with x as the rougher direction. Swapping and mirroring the axes
// brings any view there.
LtcPoint ltc_anisotropic_point(vec3 normal, vec3 tangent, vec3 view, vec2 roughness) {
    vec3 first = ltc_tangent(normal, tangent);
    vec3 second = cross(normal, first);
    bool swapped = roughness.y > roughness.x;
    vec3 x = swapped ? second : first;
    vec3 y = swapped ? first : second;
    vec2 mirror = vec2(ltc_sign(dot(view, x)), ltc_sign(dot(view, y)));
    float larger = max(roughness.x, roughness.y);
    LtcPoint at;
    at.x = x * mirror.x;
    at.y = y * mirror.y;
    at.z = normal;
    at.handedness = mirror.x * mirror.y * (swapped ? -1.0 : 1.0);
    at.symmetric = false;
    at.view = normalize(vec3(abs(dot(view, x)) + 1e-12, abs(dot(view, y)), max(dot(normal, view), 0.0)));
    at.roughness = clamp(larger, 0.0, 1.0);
    at.ratio = larger > 0.0 ? clamp(min(roughness.x, roughness.y) / larger, 0.0, 1.0) : 1.0;
    at.azimuth = ltc_angle(at.view.x, at.view.y);
    return at;
}

@end
// F0 x + (F90 - F0) y, where x is an integral of the BRDF and y is that with (1 - V.H)^5 in it.
vec3 ltc_schlick_color(LtcSurface surface, vec2 integrals) {
    return (surface.head_on * surface.gain) * integrals.x
        + ((surface.grazing - surface.head_on) * surface.gain) * integrals.y;
}

// Sets lobe k, whose W acts in the frame of surface.at. Call ltc_with_horizon after the last.
LtcSurface ltc_with_lobe(LtcSurface surface, int k, LtcLobe lobe) {
    LtcPoint at = surface.at;
    LtcLobe w = lobe;
    LtcSpace space = surface.space[k];
    LtcInverse back;
    // A mirroring map reverses every outline. The cosine is symmetric, so W's second row is
    // mirrored back.
    if (at.symmetric) {
        float scale = inversesqrt(max(dot(w.x.xz, w.x.xz) + w.y.y * w.y.y, 1e-36));
        vec4 m = vec4(w.x.xz, w.z.xz) * scale;
        float minor = m.x * m.w - m.y * m.z;
        float across = abs(w.y.y) * scale * ltc_sign(minor);
        w.x = vec3(m.x, 0.0, m.y);
        w.y = vec3(0.0, across, 0.0);
        w.z = vec3(m.z, 0.0, m.w);
        space.x = m.x * at.x + m.y * at.z;
        space.y = across * at.y;
        space.z = m.z * at.x + m.w * at.z;
        back.x = vec3(across * m.w, 0.0, -across * m.z);
        back.y = vec3(0.0, minor, 0.0);
        back.z = vec3(-across * m.y, 0.0, across * m.x);
        space.determinant = minor * across;
    } else {
        float scale = inversesqrt(max(dot(w.x, w.x) + dot(w.y, w.y), 1e-36));
        w.y *= scale * ltc_sign(dot(w.x, cross(w.y, w.z))) * at.handedness;
        w.x *= scale;
        w.z *= scale;
        space.x = w.x.x * at.x + w.x.y * at.y + w.x.z * at.z;
        space.y = w.y.x * at.x + w.y.y * at.y + w.y.z * at.z;
        space.z = w.z.x * at.x + w.z.y * at.y + w.z.z * at.z;
        back.x = cross(w.y, w.z) * at.handedness;
        back.y = cross(w.z, w.x) * at.handedness;
        back.z = cross(w.x, w.y) * at.handedness;
        space.determinant = dot(w.x, back.x);
    }
    // The adjugate has the determinant (det W)^2.
    float shrink = pow(sqrt(LTC_PI) * max(space.determinant, 1e-30), -2.0 / 3.0);
    back.x *= shrink;
    back.y *= shrink;
    back.z *= shrink;
    space.matte = false;
    w.magnitude = max(lobe.magnitude, 0.0);
    w.fresnel = clamp(lobe.fresnel, 0.0, w.magnitude);
    LtcSurface next = surface;
    next.lobe[k] = w;
    next.space[k] = space;
    next.back[k] = back;
    next.color[k] = ltc_schlick_color(surface, vec2(w.magnitude, w.fresnel));
    // A rough lobe's Fresnel part lies nearer to the far horizon than the rest of it.
    vec3 backwards = at.symmetric ? vec3(w.x.x, 0.0, w.z.x) * at.view.x
        : vec3(dot(w.x.xy, at.view.xy), dot(w.y.xy, at.view.xy), dot(w.z.xy, at.view.xy));
    float sine = at.symmetric ? at.view.x : length(at.view.xy);
    float steepness = ltc_tuned(surface, LTC_SLOPE_BY_ROUGHNESS) * at.roughness
        + ltc_tuned(surface, LTC_SLOPE_BY_FRESNEL) * w.fresnel / max(w.magnitude, 1e-30);
    next.fresnel_slope[k] = ltc_unit(backwards) * (sine * at.roughness * steepness);
    next.lobes = k + 1;
    return next;
}

// Chooses how lights are cut. three.js uses LTC_RATIO, and the published shader LTC_CLIP; neither
// clips to the surface.
@if exact
@else
// This file cuts by one plane. Asked for both, it takes LTC_SPHERE for the second.
@end
LtcSurface ltc_with_horizon(LtcSurface surface, int method, bool clip_to_surface) {
    // Only the BRDF fills in the tails that LTC_SMOOTH loses, and only for one lobe that is not Gaussian.
    // One read does so for a round one.
    bool plain = surface.at.symmetric && surface.side > 0.0;
    bool filled = surface.correction == LTC_BRDF && surface.lobes == 1 && surface.family.y == 0.0
        && (surface.samples > 1 || plain);
    int horizon = method == LTC_SMOOTH && !filled ? LTC_SPHERE : method;
    LtcSurface next = surface;
    for (int k = 0; k < LTC_LOBES; k++) {
        LtcSpace space = surface.space[k];
        LtcInverse back = surface.back[k];
        bool cuts = clip_to_surface || (space.matte && horizon == LTC_CLIP);
        vec3 tilt = ltc_unit(vec3(back.x.z, back.y.z, back.z.z)) * surface.side;
        space.up = cuts ? surface.at.z * surface.side : vec3(0.0);
        space.lift = cuts ? 0.0 : 1.0;
        space.tilt = space.matte ? space.up : tilt;
        space.horizon = space.matte && (cuts || method == LTC_SMOOTH) ? LTC_SMOOTH : horizon;
@if exact
@else
        if (space.horizon == LTC_CLIP && !cuts) {
            space.up = space.z;
            space.lift = 0.0;
            space.tilt = vec3(0.0, 0.0, 1.0);
        } else if (space.horizon == LTC_CLIP) {
            space.horizon = LTC_SPHERE;
        }
@end
        next.space[k] = space;
        // The sky is a hemisphere about `tilt`, whose vector form factor is `tilt` itself.
        float sky = horizon == LTC_SMOOTH ? tilt.z : 0.5 + 0.5 * tilt.z;
        next.sky_gain[k] = space.matte ? 0.0 : 1.0 / max(sky, 0.5) - 1.0;
    }
    return next;
}

// Leaves out the BRDF with LTC_FRESNEL, or the whole correction with LTC_STOCK.
LtcSurface ltc_with_correction(LtcSurface surface, int correction) {
    LtcSurface next = surface;
    next.correction = min(surface.correction, correction);
    next.samples = next.correction == LTC_BRDF ? surface.samples : 1;
    if (surface.space[0].horizon == LTC_SMOOTH) {
        next = ltc_with_horizon(next, LTC_SMOOTH, surface.space[0].lift == 0.0);
    }
    return next;
}

// A surface whose one lobe is the plain cosine. It needs no table.
LtcSurface ltc_cosine(LtcPoint at, vec3 f0, vec3 f90) {
    LtcLobe lobe;
    lobe.x = vec3(1.0, 0.0, 0.0);
    lobe.y = vec3(0.0, 1.0, 0.0);
    lobe.z = vec3(0.0, 0.0, 1.0);
    lobe.magnitude = 1.0;
    lobe.fresnel = 0.0;
    LtcSurface surface;
    for (int k = 0; k < LTC_LOBES; k++) {
        surface.space[k].x = lobe.x;
        surface.space[k].y = lobe.y;
        surface.space[k].z = at.z;
        surface.space[k].matte = true;
        surface.space[k].up = at.z;
        surface.space[k].lift = 0.0;
        surface.space[k].tilt = at.z;
        surface.space[k].horizon = LTC_SMOOTH;
        surface.space[k].determinant = 1.0;
        surface.lobe[k] = lobe;
        surface.back[k].x = lobe.x * pow(LTC_PI, -1.0 / 3.0);
        surface.back[k].y = lobe.y * pow(LTC_PI, -1.0 / 3.0);
        surface.back[k].z = lobe.z * pow(LTC_PI, -1.0 / 3.0);
        surface.color[k] = f0;
        surface.sky_gain[k] = 0.0;
        surface.fresnel_slope[k] = vec3(0.0);
    }
    surface.lobes = 1;
    surface.at = at;
    surface.head_on = f0;
    surface.grazing = f90;
    surface.gain = vec3(1.0);
    surface.schlick = true;
    surface.edge_dip = vec3(0.0);
    surface.dielectric = vec3(0.0);
    surface.index = 0.0;
    surface.view = vec3(at.view.xy, max(at.view.z, 1e-4));
    vec2 roughness = at.roughness * vec2(1.0, at.ratio);
    surface.alpha = max(roughness * roughness, vec2(3e-5, 3e-5));
    surface.table = 0;
    surface.parameter = 0.0;
    surface.correction = LTC_STOCK;
    surface.samples = 1;
    surface.side = 1.0;
    surface.fit_reflectance = 1.0;
    surface.family = vec4(0.0, 0.0, 0.0, 1.0);
    surface.tail_spread = 0.0;
    return surface;
}

LtcSurface ltc_lambert(vec3 normal, vec3 albedo) {
    return ltc_cosine(ltc_point(normal, normal, 1.0), albedo, albedo);
}

// Give this to ltc_rect_vector and its kin to get the vector form factor in your own space. Its dot
// product with the normal is the Lambert integral, and it points to where the light comes from.
LtcSpace ltc_lambert_space(vec3 normal) {
    return ltc_lambert(normal, vec3(0.0)).space[0];
}

// Scales all that a surface reflects, as the layers above it do.
LtcSurface ltc_weighted(LtcSurface surface, vec3 weight) {
    LtcSurface next = surface;
    next.gain *= weight;
    for (int k = 0; k < LTC_LOBES; k++) {
        next.color[k] *= weight;
    }
    return next;
}

// Gives a metal the F82 tint of Kutz, Hasan and Edmondson 2021, which scales Schlick's term where
// V.H is 1 / 7.
LtcSurface ltc_with_f82(LtcSurface surface, vec3 tint) {
    LtcSurface next = surface;
    next.schlick = false;
    // There (1 - V.H)^5 is 0.46266, and the dip's shape V.H (1 - V.H)^6 is 1 / 17.651.
    next.edge_dip = mix(surface.head_on, surface.grazing, 0.46266) * (1.0 - tint) * 17.651;
    return next;
}

// Puts the exact Fresnel term of a dielectric in place of F0 and F90. `index` is its index of
// refraction over that of the medium on the view's side.
LtcSurface ltc_with_ior(LtcSurface surface, float index) {
    float amplitude = (index - 1.0) / (index + 1.0);
    float reflects = max(surface.side, 0.0);
    LtcSurface next = surface;
    next.head_on = vec3(mix(1.0 - amplitude * amplitude, amplitude * amplitude, reflects));
    next.grazing = vec3(reflects);
    next.schlick = false;
    next.dielectric = vec3(surface.side);
    next.index = surface.side > 0.0 ? index : max(index, 1.0 / index);
    for (int k = 0; k < LTC_LOBES; k++) {
        next.color[k] = ltc_schlick_color(next, vec2(surface.lobe[k].magnitude, surface.lobe[k].fresnel));
    }
    return next;
}

// Gives a single-scattering specular table back the light that bounces more than once, by the
// factor 1 + F0 (1 / E - 1) (Turquin 2019). E is what the surface reflects of the whole sky, so a
// white metal in a white furnace reflects exactly 1. Call it after the other changes.
LtcSurface ltc_multiscatter(LtcSurface surface, vec3 f0) {
    float albedo = 0.0;
    for (int k = 0; k < LTC_LOBES; k++) {
        float share = surface.correction == LTC_STOCK ? 1.0 / (1.0 + surface.sky_gain[k]) : 1.0;
        albedo += k < surface.lobes ? surface.lobe[k].magnitude * share : 0.0;
    }
    return ltc_weighted(surface, 1.0 + f0 * (1.0 / max(albedo, 1e-3) - 1.0));
}
