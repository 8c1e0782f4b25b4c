
// ---- Outlines -----------------------------------------------------------------------------------
//
// The vector form factor of a region is the integral of p x dp / |p|^2 round its outline, over
// 2 pi. An outline is clipped as it is walked, so it may have any number of vertices and may be
// concave: start it, add each vertex in turn, and close it.

// An offset in cosine space, with its height over the surface in w.
vec4 ltc_offset(LtcSpace space, vec3 p) {
    return vec4(ltc_map(space, p), dot(space.up, p));
}

// The same for a point.
vec4 ltc_vertex(LtcSpace space, vec3 p) {
    return vec4(ltc_map(space, p), dot(space.up, p) + space.lift);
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

// For elliptic arcs: the integral of ds / (a + (b - a) s^2) from 0, where rest^2 = 1 - s^2.
float ltc_rational(float s, float rest, float a, float b) {
    float x = (b - a) / a * s * s;
    if (x > -0.04) {
        return s / a * ltc_atan_ratio(x);
    }
    float root = sqrt(-x);
    return s / a * log((1.0 + root) * inversesqrt(rest * rest + b / a * s * s)) / root;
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
    vec3 corners; // the sum of their directions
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
    outline.corners = vec3(0.0);
    return outline;
}

LtcOutline ltc_add_above_horizon(LtcOutline outline, vec3 a, vec3 b) {
    LtcOutline next = outline;
@if exact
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
@else
    next.sum += ltc_edge(a, b);
@end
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
    vec4 mapped = ltc_vertex(outline.space, position);
    vec4 unit = mapped * inversesqrt(max(dot(mapped.xyz, mapped.xyz), 1e-36));
    LtcOutline next = outline;
    if (outline.count == 0) {
        next.first = unit;
    } else {
        next = ltc_add_above_surface(next, outline.last, unit);
    }
    next.last = unit;
    next.corners += unit.xyz;
    next.count++;
    return next;
}

// The vector form factor of an outline that runs clockwise, as the shaded point sees it.
vec3 ltc_outline_close(LtcOutline outline) {
    return ltc_add_above_surface(outline, outline.last, outline.first).sum / (2.0 * LTC_PI);
}

float ltc_outline_spread(LtcOutline outline) {
    vec3 mean = outline.corners / float(max(outline.count, 1));
    return 1.0 - dot(mean, mean);
}
