// Linearly Transformed Cosines, written by ltcfit.
// BRDF: ggx visibility=correlated
// Command: ltcfit fit -o DIR

// Area lights with Linearly Transformed Cosines (Heitz, Dupuy, Hill and Neubelt 2016).
// Written by ltcfit for one table layout. You may use and change it without any condition.
//
// Work in any one space, such as world space. Give lights relative to the shaded point; `normal`
// and `view` are unit vectors that leave it. Each light returns what is reflected at radiance 1.
//
//     LtcSurface glossy = ltc_surface(table_1, table_2,
//         normal, view, roughness, f0, f90);
//     LtcSurface matte = ltc_lambert(normal, albedo);
//     vec3 center = light_center - position;
//     color += radiance * ltc_rect(glossy, center, half_width, half_height, false);
//     color += radiance * ltc_rect(matte, center, half_width, half_height, false);
//
// Lights:  ltc_rect, ltc_textured_rect, ltc_polygon, ltc_disk, ltc_sphere, ltc_tube
// Options: ltc_multiscatter, ltc_with_horizon

#ifdef GL_ES
precision highp float;
precision highp int;
precision highp sampler2D;
precision highp sampler2DArray;
precision highp sampler3D;
#endif

const int LTC_LOBES = 1;
const int LTC_MAX_VERTICES = 16; // of ltc_polygon; raise it if you need more
const float LTC_PI = 3.14159265;

// What is done about the part of a light that lies under the cosine's horizon.
const int LTC_CLIP = 0;   // cut it off, which is exact
const int LTC_SPHERE = 1; // take the sphere that has the same vector form factor
const int LTC_RATIO = 2;  // approximate that sphere by a ratio

// One lobe as the table gives it: the rows of W, which maps the table's frame to cosine space.
struct LtcLobe {
    vec3 x;
    vec3 y;
    vec3 z;
    float magnitude;
    float fresnel;
};

// The rows of the map from the caller's space to cosine space, and how lights are cut there.
struct LtcSpace {
    vec3 x;
    vec3 y;
    vec3 z;
    vec3 up; // the side of the surface from which light counts; zero for both
    int horizon;
};

// A material seen from one direction. Make it once and use it for every light.
struct LtcSurface {
    LtcSpace space[LTC_LOBES];
    vec3 color[LTC_LOBES];
    float magnitude[LTC_LOBES];
    int lobes;
};

// Zero stays zero.
vec3 ltc_unit(vec3 a) {
    return a * inversesqrt(max(dot(a, a), 1e-36));
}

// Some unit vector at right angles to a unit vector.
vec3 ltc_perpendicular(vec3 a) {
    return ltc_unit(abs(a.z) < 0.7 ? vec3(-a.y, a.x, 0.0) : vec3(0.0, -a.z, a.y));
}

// Unlike sign(), never 0.
float ltc_sign(float x) {
    return x < 0.0 ? -1.0 : 1.0;
}

// atan(sqrt(x)) / sqrt(x) for x > -0.04 (Abramowitz and Stegun 4.4.49). The built-in inverse
// functions are too coarse for edge integrals, which nearly cancel.
float ltc_atan_ratio(float x) {
    float y = x > 1.0 ? 1.0 / x : x;
    float series = 1.0 + y * (-0.3333314528 + y * (0.1999355085 + y * (-0.1420889944
        + y * (0.1065626393 + y * (-0.07528964 + y * (0.0429096138
        + y * (-0.0161657367 + y * 0.0028662257)))))));
    return x > 1.0 ? 0.5 * LTC_PI * sqrt(abs(y)) - series * y : series;
}

// The angle of (x, y) from -pi to pi, and 0 for the origin.
float ltc_angle(float x, float y) {
    float slope = min(abs(x), abs(y)) / max(max(abs(x), abs(y)), 1e-36);
    float octant = slope * ltc_atan_ratio(slope * slope);
    float quadrant = abs(y) > abs(x) ? 0.5 * LTC_PI - octant : octant;
    return ltc_sign(y) * (x < 0.0 ? LTC_PI - quadrant : quadrant);
}

// ---- The table ----------------------------------------------------------------------------------
//
// Bind it with linear filtering, clamping to the edge, no mip levels, no sRGB decoding and no
// vertical flip: the first row of the data is at coordinate 0.
// table_1 holds (xx, zx, xz, zz), as half.
// table_2 holds (magnitude, fresnel, zero, sphere), as half.

// Reads a texture at a position that runs from 0 to 1 between the centres of its outer texels.
vec4 ltc_read(sampler2D texels, vec2 position) {
    vec2 size = vec2(64.0, 64.0);
    vec2 texel = position * (size - 1.0) + 0.5;
    return textureLod(texels, texel / size, 0.0);
}

// The lobe in the frame where the normal is z and the view is (sin theta, 0, cos theta).
LtcLobe ltc_lookup(sampler2D table_1, sampler2D table_2,
        float roughness, float cos_theta) {
    vec2 position = vec2(roughness, sqrt(1.0 - cos_theta));
    vec4 t1 = ltc_read(table_1, position);
    vec4 t2 = ltc_read(table_2, position);
    LtcLobe lobe;
    lobe.x = vec3(t1.x, 0.0, t1.z);
    lobe.y = vec3(0.0, 1.0, 0.0);
    lobe.z = vec3(t1.y, 0.0, t1.w);
    lobe.magnitude = t2.x;
    lobe.fresnel = t2.y;
    return lobe;
}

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
LtcSurface ltc_surface(sampler2D table_1, sampler2D table_2,
        vec3 normal, vec3 view, float roughness, vec3 f0, vec3 f90) {
    vec3 x = ltc_tangent(normal, view);
    vec3 y = cross(normal, x);
    float held = clamp(roughness, 0.0, 1.0);
    float cos_theta = clamp(dot(normal, view), 0.0, 1.0);
    vec3 up = normal;
    LtcLobe lobes[LTC_LOBES];
    lobes[0] = ltc_lookup(table_1, table_2, held, cos_theta);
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

// ---- Outlines -----------------------------------------------------------------------------------
//
// The vector form factor of a region is the integral of p x dp / |p|^2 round its outline, over
// 2 pi. An outline is clipped as it is walked, so it may have any number of vertices and may be
// concave: start it, add each vertex in turn, and close it.

// An offset in cosine space, with its height over the surface in w.
vec4 ltc_offset(LtcSpace space, vec3 p) {
    return vec4(dot(space.x, p), dot(space.y, p), dot(space.z, p), dot(space.up, p));
}

// The same for a point. Where no surface clips, every point is above it.
vec4 ltc_point(LtcSpace space, vec3 p) {
    vec4 mapped = ltc_offset(space, p);
    return vec4(mapped.xyz, dot(space.up, space.up) > 0.0 ? mapped.w : 1.0);
}

// The integral between two unit vectors, angle(a, b) unit(a x b). Written with their sum and
// difference, it stays accurate for tiny edges and for nearly opposite ends.
vec3 ltc_edge(vec3 a, vec3 b) {
    vec3 sum = b + a;
    vec3 difference = b - a;
    float scale = 1.0 / max(dot(sum, sum), 1e-30);
    float ratio = ltc_atan_ratio(dot(difference, difference) * scale);
    return cross(sum, difference) * (2.0 * scale * ratio);
}

// The direction in which an edge meets a plane, given its ends' heights on opposite sides.
vec3 ltc_crossing(vec3 a, float height_a, vec3 b, float height_b) {
    float span = max(abs(height_a) + abs(height_b), 1e-36);
    return ltc_unit(a * (abs(height_b) / span) + b * (abs(height_a) / span));
}

// A plane cuts a polygon along one line, and integrals along a line add up. So every crossing is
// simply joined to the first, the plane's anchor.
struct LtcOutline {
    LtcSpace space;
    int count;
    vec4 first;
    vec4 last;
    vec3 surface_anchor; // zero until there is one
    vec3 horizon_anchor;
    vec3 sum;
};

LtcOutline ltc_outline_start(LtcSpace space) {
    LtcOutline outline;
    outline.space = space;
    outline.count = 0;
    outline.first = vec4(0.0, 0.0, 0.0, 0.0);
    outline.last = outline.first;
    outline.surface_anchor = vec3(0.0);
    outline.horizon_anchor = vec3(0.0);
    outline.sum = vec3(0.0);
    return outline;
}

LtcOutline ltc_add_above_horizon(LtcOutline outline, vec3 a, vec3 b) {
    LtcOutline next = outline;
    bool keep_a = outline.space.horizon != LTC_CLIP || a.z > 0.0;
    bool keep_b = outline.space.horizon != LTC_CLIP || b.z > 0.0;
    vec3 cut = a;
    if (keep_a != keep_b) {
        cut = ltc_crossing(a, a.z, b, b.z);
        if (dot(next.horizon_anchor, next.horizon_anchor) > 0.0) {
            next.sum += ltc_edge(cut, next.horizon_anchor) * (keep_a ? 1.0 : -1.0);
        } else {
            next.horizon_anchor = cut;
        }
    }
    if (keep_a || keep_b) {
        next.sum += ltc_edge(keep_a ? a : cut, keep_b ? b : cut);
    }
    return next;
}

LtcOutline ltc_add_above_surface(LtcOutline outline, vec4 a, vec4 b) {
    LtcOutline next = outline;
    bool keep_a = a.w > 0.0;
    bool keep_b = b.w > 0.0;
    vec3 cut = a.xyz;
    if (keep_a != keep_b) {
        cut = ltc_crossing(a.xyz, a.w, b.xyz, b.w);
        vec3 anchor = next.surface_anchor;
        if (dot(anchor, anchor) > 0.0) {
            next = ltc_add_above_horizon(next, keep_a ? cut : anchor, keep_a ? anchor : cut);
        } else {
            next.surface_anchor = cut;
        }
    }
    if (keep_a || keep_b) {
        next = ltc_add_above_horizon(next, keep_a ? a.xyz : cut, keep_b ? b.xyz : cut);
    }
    return next;
}

LtcOutline ltc_outline_add(LtcOutline outline, vec3 position) {
    vec4 mapped = ltc_point(outline.space, position);
    vec4 unit = mapped * inversesqrt(max(dot(mapped.xyz, mapped.xyz), 1e-36));
    LtcOutline next = outline;
    if (outline.count == 0) {
        next.first = unit;
    } else {
        next = ltc_add_above_surface(next, outline.last, unit);
    }
    next.last = unit;
    next.count++;
    return next;
}

// The vector form factor of an outline that runs clockwise, as the shaded point sees it.
vec3 ltc_outline_close(LtcOutline outline) {
    return ltc_add_above_surface(outline, outline.last, outline.first).sum / (2.0 * LTC_PI);
}

// The share of a lobe that a light covers, from its vector form factor.
float ltc_form_factor(LtcSpace space, vec3 f) {
    float size = length(f);
    float share = f.z;
    if (space.horizon == LTC_RATIO) {
        share = (size * size + f.z) / (size + 1.0);
    } else if (space.horizon == LTC_SPHERE) {
        // The closed form that a table's sphere channel holds (Snyder 1996).
        float z = ltc_unit(f).z;
        if (z * z < size) {
            float root = sqrt(size - z * z);
            float cosine = sqrt(max(1.0 - size, 0.0));
            float rim = ltc_angle(cosine, root) - cosine * root;
            share = (f.z * ltc_angle(-z * cosine, root) + rim) / LTC_PI;
        }
    }
    return share > 0.0 ? min(share, 1.0) : 0.0;
}

// ---- Ellipses -----------------------------------------------------------------------------------
//
// Many ellipses c + u cos t + v sin t fill the same cone of directions. In the one whose c, u and v
// are at right angles, the integral along any arc is elementary. Jacobi steps find it; unlike the
// roots of a cubic, they stay accurate for huge, thin and on-axis ellipses.

struct LtcEllipse {
    vec4 c;
    vec4 u;
    vec4 v;
};

// The cosine and sine of the turn that makes u and v the principal axes.
vec2 ltc_turn(vec3 u, vec3 v) {
    float twice = 2.0 * dot(u, v);
    float gap = dot(u, u) - dot(v, v);
    float reach = max(abs(gap) + length(vec2(gap, twice)), max(abs(twice), 1e-36));
    return normalize(vec2(1.0, ltc_sign(gap) * twice / reach));
}

// The cosh and sinh that slide c + axis and c - axis along their rays to the same distance.
vec2 ltc_level(vec3 c, vec3 axis) {
    float plus = length(c + axis);
    float minus = length(c - axis);
    float sum = max(plus + minus, 1e-18);
    return vec2(sum, -4.0 * dot(c, axis) / sum) * (0.5 / max(sqrt(plus * minus), 1e-4 * sum));
}

bool ltc_at_right_angles(vec3 a, vec3 b) {
    return abs(dot(a, b)) <= 1e-5 * length(a) * length(b);
}

// Scales an ellipse so that `size` becomes 1, or as near as keeps its axes in range.
LtcEllipse ltc_rescale(LtcEllipse e, float size) {
    float scale = 1.0 / max(size, max(1e-8 * (length(e.u.xyz) + length(e.v.xyz)), 1e-18));
    LtcEllipse scaled;
    scaled.c = e.c * scale;
    scaled.u = e.u * scale;
    scaled.v = e.v * scale;
    return scaled;
}

// The same cone, with axes at right angles and |c| = 1.
LtcEllipse ltc_face_origin(LtcEllipse ellipse) {
    LtcEllipse e = ltc_rescale(ellipse, length(ellipse.c.xyz));
    for (int sweep = 0; sweep < 8; sweep++) {
        vec2 k = ltc_turn(e.u.xyz, e.v.xyz);
        vec4 u = e.u * k.x + e.v * k.y;
        vec4 v = e.v * k.x - e.u * k.y;
        k = ltc_level(e.c.xyz, u.xyz);
        vec4 c = e.c * k.x + u * k.y;
        e.u = u * k.x + e.c * k.y;
        k = ltc_level(c.xyz, v.xyz);
        e.c = c * k.x + v * k.y;
        e.v = v * k.x + c * k.y;
        if (ltc_at_right_angles(e.u.xyz, e.v.xyz) && ltc_at_right_angles(e.c.xyz, e.u.xyz)) {
            break;
        }
    }
    return ltc_rescale(e, length(e.c.xyz));
}

vec3 ltc_rim(LtcEllipse e, float t) {
    return ltc_unit(e.c.xyz + e.u.xyz * cos(t) + e.v.xyz * sin(t));
}

// The integral of ds / (a + (b - a) s^2) from 0, where rest^2 = 1 - s^2.
float ltc_rational(float s, float rest, float a, float b) {
    float x = (b - a) / a * s * s;
    if (x > -0.04) {
        return s / a * ltc_atan_ratio(x);
    }
    float root = sqrt(-x);
    return s / a * log((1.0 + root) * inversesqrt(rest * rest + b / a * s * s)) / root;
}

// With a = 1 + |u|^2 and b = 1 + |v|^2, the antiderivative of
// (u x v + c x v cos t - c x u sin t) / (a cos^2 t + b sin^2 t).
vec3 ltc_rim_integral(LtcEllipse e, float t) {
    vec3 u = e.u.xyz;
    vec3 v = e.v.xyz;
    float a = 1.0 + dot(u, u);
    float b = 1.0 + dot(v, v);
    float x = cos(t);
    float y = sin(t);
    float lead = ltc_angle(sqrt(a) * x * x + sqrt(b) * y * y, (sqrt(b) - sqrt(a)) * x * y);
    vec3 across = v * ltc_rational(y, x, a, b) + u * ltc_rational(x, y, b, a);
    return cross(u, v) * ((t + lead) * inversesqrt(a * b)) + cross(e.c.xyz, across);
}

// The middle and half the length of the arc on which h.x + h.y cos t + h.z sin t > 0.
vec2 ltc_arc_above(vec3 h) {
    vec3 scaled = h / max(max(abs(h.x), abs(h.y) + abs(h.z)), 1e-36);
    float chord = sqrt(max(dot(scaled.yz, scaled.yz) - scaled.x * scaled.x, 0.0));
    return vec2(ltc_angle(h.y, h.z), ltc_angle(-scaled.x, chord));
}

// The integral round what two planes leave: a segment, a wedge, or a strip between two arcs.
vec3 ltc_cut_integral(LtcEllipse e, vec2 first, vec2 second) {
    vec2 whole = first.x + vec2(-first.y, first.y);
    float apart = second.x - first.x - 2.0 * LTC_PI * round((second.x - first.x) / (2.0 * LTC_PI));
    vec2 near = first.x + apart + vec2(-second.y, second.y);
    vec2 far = near - 2.0 * LTC_PI * ltc_sign(apart);
    vec2 arc = vec2(max(whole.x, near.x), min(whole.y, near.y));
    vec2 other = vec2(max(whole.x, far.x), min(whole.y, far.y));
    if (arc.x >= arc.y) {
        return vec3(0.0);
    }
    vec3 start = ltc_rim(e, arc.x);
    vec3 stop = ltc_rim(e, arc.y);
    // One call in a loop: four inlined copies take minutes to compile in SwiftShader.
    vec4 ends = vec4(arc.x, arc.y, other.x, other.y);
    int count = other.x < other.y ? 4 : 2;
    vec3 sum = vec3(0.0);
    for (int i = 0; i < count; i++) {
        sum += ltc_rim_integral(e, ends[i]) * (i == 0 || i == 2 ? -1.0 : 1.0);
    }
    if (other.x < other.y) {
        return sum + ltc_edge(stop, ltc_rim(e, other.x)) + ltc_edge(ltc_rim(e, other.y), start);
    }
    if ((near.x > whole.x) == (near.y < whole.y)) {
        return sum + ltc_edge(stop, start);
    }
    vec3 a = ltc_rim(e, whole.x);
    vec3 b = ltc_rim(e, whole.y);
    vec3 corner = ltc_crossing(a, abs(a.z) + 1e-30, b, abs(b.z) + 1e-30);
    return sum + ltc_edge(stop, corner) + ltc_edge(corner, start);
}

// The vector form factor of an ellipse whose u x v points away from the shaded point.
vec3 ltc_ellipse(LtcSpace space, vec3 center, vec3 u, vec3 v) {
    LtcEllipse e;
    e.c = ltc_point(space, center);
    e.u = ltc_offset(space, u);
    e.v = ltc_offset(space, v);
    // How far the rim rises and falls about the centre, over the horizon and over the surface.
    vec2 reach = sqrt(e.u.zw * e.u.zw + e.v.zw * e.v.zw);
    bool clipped = space.horizon == LTC_CLIP;
    if (e.c.w <= -reach.y || (clipped && e.c.z <= -reach.x)) {
        return vec3(0.0);
    }
    bool by_surface = e.c.w < reach.y;
    bool by_horizon = clipped && e.c.z < reach.x;
    e = ltc_face_origin(e);
    if (!by_surface && !by_horizon) {
        float lengths = (1.0 + dot(e.u.xyz, e.u.xyz)) * (1.0 + dot(e.v.xyz, e.v.xyz));
        return cross(e.u.xyz, e.v.xyz) * inversesqrt(lengths);
    }
    vec2 surface = ltc_arc_above(vec3(e.c.w, e.u.w, e.v.w));
    vec2 horizon = ltc_arc_above(vec3(e.c.z, e.u.z, e.v.z));
    vec3 sum = ltc_cut_integral(e, by_surface ? surface : horizon, by_horizon ? horizon : surface);
    return sum / (2.0 * LTC_PI);
}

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
vec3 ltc_textured_rect(LtcSurface surface, sampler2D picture, vec2 size,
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
        float blur = 1.25 * abs(dot(c, normal)) / area * sqrt(size.x * size.y / (4.0 * area));
        vec3 tint = textureLod(picture, uv, log2(max(blur, 1.0))).rgb;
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
