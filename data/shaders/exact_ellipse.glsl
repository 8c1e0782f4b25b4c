
// ---- Ellipses that two planes cut ---------------------------------------------------------------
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
vec3 ltc_exact_ellipse(LtcSpace space, vec3 center, vec3 u, vec3 v) {
    LtcEllipse e;
    e.c = ltc_vertex(space, center);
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
