
// ---- Shapes -------------------------------------------------------------------------------------
//
// Each gives a light's vector form factor in one lobe's space.

// -1 in front of a flat light, 1 behind it, and 0 where it shows nothing.
float ltc_winding(vec3 normal, vec3 position, bool two_sided) {
    float away = dot(normal, position);
    float behind = away > 0.0 && two_sided ? 1.0 : 0.0;
    return away < 0.0 ? -1.0 : behind;
}

vec3 ltc_rect_vector(LtcSpace space, vec3 center, vec3 u, vec3 v, bool two_sided) {
    float winding = ltc_winding(cross(u, v), center, two_sided);
    if (winding == 0.0) {
        return vec3(0.0);
    }
    LtcOutline outline = ltc_outline_start(space);
    outline = ltc_outline_add(outline, center - u - v);
    outline = ltc_outline_add(outline, center + u - v);
    outline = ltc_outline_add(outline, center + u + v);
    outline = ltc_outline_add(outline, center - u + v);
    return ltc_outline_close(outline) * winding;
}

vec3 ltc_polygon_vector(LtcSpace space, vec3 corners[LTC_MAX_VERTICES], int count, bool two_sided) {
    LtcOutline outline = ltc_outline_start(space);
    vec3 normal = vec3(0.0);
    for (int i = 0; i < min(count, LTC_MAX_VERTICES); i++) {
        outline = ltc_outline_add(outline, corners[i]);
        normal += cross(corners[max(i - 1, 0)] - corners[0], corners[i] - corners[0]);
    }
    return ltc_outline_close(outline) * ltc_winding(normal, corners[0], two_sided);
}

vec3 ltc_disk_vector(LtcSpace space, vec3 center, vec3 u, vec3 v, bool two_sided) {
    float winding = ltc_winding(cross(u, v), center, two_sided);
    if (winding == 0.0) {
        return vec3(0.0);
    }
    return ltc_ellipse(space, center, u, v * winding);
}

// A sphere fills the same cone as a disk that faces the shaded point.
vec3 ltc_sphere_vector(LtcSpace space, vec3 center, float radius) {
    float reach = dot(center, center) - radius * radius;
    if (reach <= 0.0 || radius <= 0.0) {
        return vec3(0.0);
    }
    vec3 axis = ltc_unit(center);
    vec3 u = ltc_perpendicular(axis) * radius;
    return ltc_ellipse(space, axis * sqrt(reach), u, cross(axis, u));
}

// Adds the arc center + x cos t + y sin t, for |t| <= spread, as a chain of corners. They stand off
// the rim by just enough to keep the arc's area.
LtcOutline ltc_outline_arc(LtcOutline outline, vec3 center, vec3 x, vec3 y, float spread,
        int corners) {
    float turn = spread / float(corners);
    float sine = sin(turn);
    float root = sqrt(sine * sine + 2.0 * spread * float(corners - 1) * abs(sin(2.0 * turn)));
    float bulge = spread > 1e-3 ? 2.0 * spread / (sine + root) : 1.0;
    LtcOutline next = outline;
    for (int i = -1; i <= corners; i++) {
        float t = clamp(float(2 * i + 1) * turn - spread, -spread, spread);
        float radius = i < 0 || i == corners ? 1.0 : bulge;
        next = ltc_outline_add(next, center + (x * cos(t) + y * sin(t)) * radius);
    }
    return next;
}

// A tube's silhouette is its two tangent lines, joined at each end by the rim's near arc, or by the
// far arc where the cap shows.
vec3 ltc_tube_vector(LtcSpace space, vec3 center, vec3 half_axis, float radius, bool caps) {
    vec3 axis = ltc_unit(half_axis);
    vec3 outward = ltc_tangent(axis, -center);
    float away = -dot(center, outward);
    float along = -dot(center, axis);
    float reach = length(half_axis);
    if (reach <= 0.0 || radius <= 0.0 || (away <= radius && (!caps || abs(along) <= reach))) {
        return vec3(0.0);
    }
    float spread = ltc_angle(radius, sqrt(max((away - radius) * (away + radius), 0.0)));
    LtcOutline outline = ltc_outline_start(space);
    for (int i = -1; i <= 1; i += 2) {
        float end = float(i);
        bool cap = caps && end * along > reach;
        outline = ltc_outline_arc(outline, center + half_axis * end,
            outward * (cap ? -radius : radius), cross(axis, outward) * (end * radius),
            cap ? LTC_PI - spread : spread, cap ? 11 : 4);
    }
    return ltc_outline_close(outline);
}

// ---- Lights -------------------------------------------------------------------------------------

vec3 ltc_reflected(LtcSurface surface, int k, vec3 f) {
    return surface.color[k] * ltc_form_factor(surface.space[k], f);
}

// The rectangle center +- u +- v. Unless it is two-sided, it shines along cross(u, v).
vec3 ltc_rect(LtcSurface surface, vec3 center, vec3 u, vec3 v, bool two_sided) {
    vec3 sum = vec3(0.0);
    for (int k = 0; k < surface.lobes; k++) {
        vec3 f = ltc_rect_vector(surface.space[k], center, u, v, two_sided);
        sum += ltc_reflected(surface, k, f);
    }
    return sum;
}

// A rectangle that shows a picture of `size` texels, with (0, 0) at center - u - v. Give it every
// mip level, best made with a Gaussian, trilinear filtering and clamping to the edge.
vec3 ltc_textured_rect(LtcSurface surface, sampler2D picture, sampler filtering, vec2 size,
        vec3 center, vec3 u, vec3 v, bool two_sided) {
    vec3 sum = vec3(0.0);
    for (int k = 0; k < surface.lobes; k++) {
        LtcSpace space = surface.space[k];
        vec3 f = ltc_rect_vector(space, center, u, v, two_sided);
        // Read where the vector form factor meets the rectangle in cosine space, with a blur as
        // wide as the rectangle's plane is far.
        vec3 mapped = ltc_offset(space, center).xyz;
        float scale = inversesqrt(max(dot(mapped, mapped), 1e-30));
        vec3 c = mapped * scale;
        vec3 x = ltc_offset(space, u).xyz * scale;
        vec3 y = ltc_offset(space, v).xyz * scale;
        vec3 normal = cross(x, y);
        float along = dot(f, normal);
        vec2 hit = vec2(dot(f, cross(y, c)), dot(f, cross(c, x))) * ltc_sign(along);
        vec2 uv = 0.5 + 0.5 * clamp(hit / max(abs(along), 1e-30), vec2(-1.0, -1.0), vec2(1.0, 1.0));
        float area = max(length(normal), 1e-18);
        float blur = ${blur} * abs(dot(c, normal)) / area * sqrt(size.x * size.y / (4.0 * area));
        vec3 tint = textureLod(picture, filtering, uv, log2(max(blur, 1.0))).rgb;
        sum += ltc_reflected(surface, k, f) * tint;
    }
    return sum;
}

// A flat polygon, convex or not. Unless it is two-sided, it shines to the side from which its
// corners run counter-clockwise (clockwise in a left-handed space).
vec3 ltc_polygon(LtcSurface surface, vec3 corners[LTC_MAX_VERTICES], int count, bool two_sided) {
    vec3 sum = vec3(0.0);
    for (int k = 0; k < surface.lobes; k++) {
        vec3 f = ltc_polygon_vector(surface.space[k], corners, count, two_sided);
        sum += ltc_reflected(surface, k, f);
    }
    return sum;
}

// The disk or ellipse center + u cos t + v sin t. Unless it is two-sided, it shines along
// cross(u, v).
vec3 ltc_disk(LtcSurface surface, vec3 center, vec3 u, vec3 v, bool two_sided) {
    vec3 sum = vec3(0.0);
    for (int k = 0; k < surface.lobes; k++) {
        vec3 f = ltc_disk_vector(surface.space[k], center, u, v, two_sided);
        sum += ltc_reflected(surface, k, f);
    }
    return sum;
}

// A point inside a sphere or a tube gets no light from it.
vec3 ltc_sphere(LtcSurface surface, vec3 center, float radius) {
    vec3 sum = vec3(0.0);
    for (int k = 0; k < surface.lobes; k++) {
        vec3 f = ltc_sphere_vector(surface.space[k], center, radius);
        sum += ltc_reflected(surface, k, f);
    }
    return sum;
}

// A cylinder from center - half_axis to center + half_axis. With `caps` its flat ends shine too.
vec3 ltc_tube(LtcSurface surface, vec3 center, vec3 half_axis, float radius, bool caps) {
    vec3 sum = vec3(0.0);
    for (int k = 0; k < surface.lobes; k++) {
        vec3 f = ltc_tube_vector(surface.space[k], center, half_axis, radius, caps);
        sum += ltc_reflected(surface, k, f);
    }
    return sum;
}
