
// ---- Surfaces -----------------------------------------------------------------------------------

// The unit tangent towards a direction; any tangent if that direction is along the normal.
vec3 ltc_tangent(vec3 normal, vec3 direction) {
    vec3 across = cross(normal, direction);
    bool along_normal = dot(across, across) <= 1e-13 * dot(direction, direction);
    return along_normal ? ltc_perpendicular(normal) : ltc_unit(cross(across, normal));
}

// Joins W to the frame whose axes are x, y and z.
LtcSpace ltc_space(LtcLobe lobe, vec3 x, vec3 y, vec3 z, vec3 up) {
    float scale = inversesqrt(max(dot(lobe.x, lobe.x) + dot(lobe.y, lobe.y), 1e-36));
    LtcSpace space;
    space.x = (lobe.x.x * x + lobe.x.y * y + lobe.x.z * z) * scale;
    space.y = (lobe.y.x * x + lobe.y.y * y + lobe.y.z * z) * scale;
    space.z = (lobe.z.x * x + lobe.z.y * y + lobe.z.z * z) * scale;
    // A mirrored frame reverses every outline. The cosine is symmetric, so mirror it back.
    space.y *= ltc_sign(dot(space.x, cross(space.y, space.z)));
    space.up = up;
    space.horizon = LTC_CLIP;
    return space;
}

// The table's material. `roughness` is the square root of alpha. `f0` and `f90` are the
// reflectances head on and at a grazing angle; for a diffuse or sheen table, give its colour twice.
@if transmits
// A transmitting table is lit from under the surface; give it 1 - F0 and 1 - F90.
@end
@if several
// `table` chooses the BRDF, counting from 0.
@end
@if four_axes
// roughness.x lies along `tangent`, and either roughness may be the larger.
LtcSurface ltc_surface(${surface_parameters}
        vec3 normal, vec3 tangent, vec3 view, vec2 roughness, vec3 f0, vec3 f90) {
    // The table holds one quadrant, with x as the rougher direction. Swapping and mirroring the
    // axes brings any view there.
    vec3 first = ltc_tangent(normal, tangent);
    vec3 second = cross(normal, first);
    vec3 x = roughness.y > roughness.x ? second : first;
    vec3 y = roughness.y > roughness.x ? first : second;
    x *= ltc_sign(dot(view, x));
    y *= ltc_sign(dot(view, y));
    float azimuth = ltc_angle(abs(dot(view, x)), abs(dot(view, y)));
    float larger = max(roughness.x, roughness.y);
    float ratio = larger > 0.0 ? clamp(min(roughness.x, roughness.y) / larger, 0.0, 1.0) : 1.0;
    float held = clamp(larger, 0.0, 1.0);
@if view_frame
    // Its matrices act in the frame whose x points to the view.
    vec3 turned = x * cos(azimuth) + y * sin(azimuth);
    y = y * cos(azimuth) - x * sin(azimuth);
    x = turned;
@end
@else
LtcSurface ltc_surface(${surface_parameters}
        vec3 normal, vec3 view, float roughness, vec3 f0, vec3 f90) {
    vec3 x = ltc_tangent(normal, view);
    vec3 y = cross(normal, x);
    float held = clamp(roughness, 0.0, 1.0);
@end
    float cos_theta = clamp(dot(normal, view), 0.0, 1.0);
    vec3 up = ${up};
    LtcLobe lobes[LTC_LOBES];
    lobes[0] = ltc_lookup(${lobe_0} ${point});
@if lobe_1
    lobes[1] = ltc_lookup(${lobe_1} ${point});
@end
    LtcSurface surface;
    surface.lobes = LTC_LOBES;
    for (int k = 0; k < LTC_LOBES; k++) {
        surface.space[k] = ltc_space(lobes[k], x, y, normal, up);
        surface.color[k] = max(f0 * lobes[k].magnitude + (f90 - f0) * lobes[k].fresnel, vec3(0.0));
        surface.magnitude[k] = lobes[k].magnitude;
    }
    return surface;
}

// An exact Lambertian surface. It needs no table.
LtcSurface ltc_lambert(vec3 normal, vec3 albedo) {
    LtcSpace space;
    space.x = ltc_perpendicular(normal);
    space.y = cross(normal, space.x);
    space.z = normal;
    space.up = vec3(0.0); // the horizon is the surface
    space.horizon = LTC_CLIP;
    LtcSurface surface;
    surface.lobes = 1;
    for (int k = 0; k < LTC_LOBES; k++) {
        surface.space[k] = space;
        surface.color[k] = albedo;
        surface.magnitude[k] = 1.0;
    }
    return surface;
}

// Give this to ltc_rect_vector and its kin to get the vector form factor in your own space. Its dot
// product with the normal is the Lambert integral, and it points to where the light comes from.
LtcSpace ltc_lambert_space(vec3 normal) {
    LtcSpace space;
    space.x = vec3(1.0, 0.0, 0.0);
    space.y = vec3(0.0, 1.0, 0.0);
    space.z = vec3(0.0, 0.0, 1.0);
    space.up = normal;
    space.horizon = LTC_RATIO;
    return space;
}

// Trades accuracy for speed on the result of ltc_surface. By default lights are clipped exactly,
// both to the cosine's horizon and to the surface. three.js uses LTC_RATIO with no clipping.
LtcSurface ltc_with_horizon(LtcSurface surface, int horizon, bool clip_to_surface) {
    LtcSurface changed = surface;
    for (int k = 0; k < LTC_LOBES; k++) {
        changed.space[k].horizon = horizon;
        changed.space[k].up *= clip_to_surface ? 1.0 : 0.0;
    }
    return changed;
}

// Gives a single-scattering specular table back the light that bounces more than once, by the
// factor 1 + F0 (1 / E - 1) (Turquin 2019). E is what the lobes reflect after clipping, so a white
// metal in a white furnace reflects exactly 1.
LtcSurface ltc_multiscatter(LtcSurface surface, vec3 f0) {
    float albedo = 0.0;
    for (int k = 0; k < surface.lobes; k++) {
        // The surface's normal in cosine space. A plane tilted by t keeps (1 + cos t) / 2.
        LtcSpace space = surface.space[k];
        vec3 up = vec3(dot(space.up, cross(space.y, space.z)),
            dot(space.up, cross(space.z, space.x)), dot(space.up, cross(space.x, space.y)));
        albedo += surface.magnitude[k] * (dot(up, up) > 0.0 ? 0.5 + 0.5 * ltc_unit(up).z : 1.0);
    }
    LtcSurface changed = surface;
    for (int k = 0; k < LTC_LOBES; k++) {
        changed.color[k] *= 1.0 + f0 * (1.0 / max(albedo, 1e-3) - 1.0);
    }
    return changed;
}
