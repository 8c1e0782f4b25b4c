// ---- Lobes that no cosine follows -----------------------------------------------------------------
//
// Brushed metal's highlight is a curved band, and sheen's is a ring on the horizon. So a rectangle is
// cut into parts over which they are nearly straight, and ltc_rect takes each part.

// A band is followed in pieces from where it bends by the first share of its width, and wholly so from
// the second. Below that the table's lobe does as well.
const vec2 LTC_BAND_BEND = vec2(0.25, 0.5);
// Pieces for each unit of an LtcSpan's length. Where |V + L| is small, the half vector turns faster, so
// there are more: by the second factor in the plane of V and L, and by the third across it.
const vec3 LTC_PIECE_DENSITY = vec3(3.0, 1.2, 4.2);
const float LTC_MOST_PIECES = 4.0; // along each side
const float LTC_LOWEST_AIM = 0.1; // the least height of the direction that a lobe is made for
// A band is blurred to this share of how far it bends within a piece, which would otherwise leave streaks.
const float LTC_BAND_BLUR = 0.28;
const int LTC_STRIPS = 7;
// Sheen takes strips from the first of these values, and nothing else from the second. They are of a
// light's `size`, plus a share of the square of how far it dips towards the surface.
const vec2 LTC_STRIP_SIZE = vec2(0.02, 0.04);
const float LTC_STRIP_DIP = 0.3;

// The segment p + t axis, for t from -1 to 1, by the tangent of half the angle from its line's nearest point.
struct LtcSpan {
    vec2 ends;
    float nearest; // its t
    float away;    // its distance, in lengths of the axis
};

// The least rectangle that holds all that a light has above the surface.
LtcBox ltc_risen_box(LtcSpace space, vec3 center, vec3 u, vec3 v) {
    LtcBox box = ltc_rect_box(space, center, u, v, false);
    vec2 kept = min(0.5 * (box.heights.x + box.depth) / (abs(box.heights.yz) + 1e-30), vec2(1.0, 1.0));
    vec2 shift = (1.0 - kept) * vec2(ltc_sign(box.heights.y), ltc_sign(box.heights.z));
    box.center += u * shift.x + v * shift.y;
    box.u *= kept.x;
    box.v *= kept.y;
    return box;
}

// The span along `axis` that passes nearest to the shaded point.
LtcSpan ltc_span_along(vec3 center, vec3 axis, vec3 other) {
    vec3 p = center - other * clamp(dot(center, other) / ltc_square(other, 1e-30), -1.0, 1.0);
    float per_square = 1.0 / ltc_square(axis, 1e-30);
    LtcSpan span;
    span.nearest = -dot(p, axis) * per_square;
    span.away = sqrt(ltc_square(p + axis * span.nearest, 1e-20) * per_square);
    vec2 t = vec2(-1.0, 1.0) - span.nearest;
    span.ends = t / (span.away + sqrt(t * t + span.away * span.away));
    return span;
}

// The t at a share of the way along a span, and its derivative by that share.
vec2 ltc_on_span(LtcSpan span, float share) {
    float s = mix(span.ends.x, span.ends.y, share);
    float stretch = 1.0 / max(1.0 - s * s, 1e-6);
    float t = span.nearest + 2.0 * span.away * s * stretch;
    return vec2(share <= 0.0 ? -1.0 : (share >= 1.0 ? 1.0 : clamp(t, -1.0, 1.0)),
        2.0 * span.away * (span.ends.y - span.ends.x) * (1.0 + s * s) * stretch * stretch);
}

// Sheen, as a sum over thin strips across the light's longer side. They lie at Chebyshev's nodes, which
// crowd towards the light's edges, and each takes five reads. Strip -1 is the whole light.
vec3 ltc_sheen_rect(LtcSurface surface, vec3 center, vec3 u, vec3 v) {
    bool turned = dot(v, v) > 1.001 * dot(u, u);
    LtcBox box = ltc_risen_box(surface.space[0], center, turned ? v : u, turned ? -u : v);
    vec3 color = vec3(0.0);
    if (box.shows) {
        LtcSpan span = ltc_span_along(box.center, box.u, box.v);
        LtcSurface fine = surface;
        fine.samples = 5;
        float width = min(0.01 * span.away, 0.04);
        float dip = box.depth / max(box.heights.x, 1e-6 * box.depth + 1e-30);
        float share = ltc_saturate(ltc_ramp(LTC_STRIP_SIZE, box.size + LTC_STRIP_DIP * dip * dip));
        float turn = 0.5 * LTC_PI / float(LTC_STRIPS);
        for (int i = share < 1.0 ? -1 : 0; i < (share > 0.0 ? LTC_STRIPS : 0); i++) {
            float angle = turn * float(2 * i + 1);
            vec2 t = ltc_on_span(span, 0.5 - 0.5 * cos(angle));
            vec3 strip = i < 0 ? vec3(0.0, 1.0, 1.0 - share) : vec3(t.x, width, share * sin(angle) * sin(turn) * t.y * 0.5 / width);
            color += ltc_rect(fine, box.center + box.u * strip.x, box.u * strip.y, box.v, false) * strip.z;
        }
    }
    return color;
}

// Over half vectors H, D(H) H.z is exactly a cosine that diag(1 / alpha, 1) transforms. Near a unit
// direction m, H = L + V |L| is close to (I + V m') L. So their product is the lobe there.
LtcLobe ltc_tangent_lobe(LtcSurface surface, vec3 m) {
    LtcLobe lobe;
    lobe.x = (vec3(1.0, 0.0, 0.0) + m * surface.view.x) / surface.alpha.x;
    lobe.y = (vec3(0.0, 1.0, 0.0) + m * surface.view.y) / surface.alpha.y;
    lobe.z = vec3(0.0, 0.0, 1.0) + m * surface.view.z;
    lobe.magnitude = 1.0;
    lobe.fresnel = 0.0;
    return lobe;
}

vec3 ltc_aim_at(vec3 p) {
    vec3 m = ltc_unit(p);
    return normalize(vec3(m.xy, max(m.z, LTC_LOWEST_AIM)));
}

// A step from m towards where a piece reflects most. It minimises the squared slope in cosine space at
// c + q.x u + q.y v, plus a multiple of |q|^2 that keeps a wide lobe's aim near the middle.
vec3 ltc_better_aim(LtcSurface surface, vec3 m, vec3 c, vec3 u, vec3 v) {
    LtcLobe lobe = ltc_tangent_lobe(surface, m);
    vec2 middle = vec2(dot(lobe.x, c), dot(lobe.y, c));
    vec2 x = vec2(dot(lobe.x, u), dot(lobe.y, u));
    vec2 y = vec2(dot(lobe.x, v), dot(lobe.y, v));
    vec2 squares = vec2(dot(x, x), dot(y, y)) * 1.0001 + 1.5 * dot(lobe.z, m) * dot(lobe.z, m) * dot(c, c) + 1e-12;
    float product = dot(x, y);
    vec2 pull = -vec2(dot(middle, x), dot(middle, y));
    float t = clamp((squares.x * pull.y - product * pull.x) / (squares.x * squares.y - product * product), -1.0, 1.0);
    float s = clamp((pull.x - product * t) / squares.x, -1.0, 1.0);
    return ltc_aim_at(c + u * s + v * clamp((pull.y - product * s) / squares.y, -1.0, 1.0));
}

// The surface with the engine's gain where this piece of a light reflects most. If it `follows`, its lobe
// matches its BRDF there too.
LtcSurface ltc_aimed(LtcSurface whole, LtcBrushing brushing, vec3 center, vec3 u, vec3 v, bool follows) {
    LtcSurface surface = whole;
    vec3 c = ltc_in_frame(surface.at, center);
    vec3 m = ltc_aim_at(c);
    vec3 light = ltc_unit(center);
    float size = (ltc_square(cross(light, u), 0.0) + ltc_square(cross(light, v), 0.0)) / ltc_square(c, 1e-24);
    float blur = LTC_BAND_BLUR * min(size, 1.0) * surface.view.y / (surface.view.z + m.z);
    surface.alpha.y = clamp(follows ? blur : 0.0, whole.alpha.y, whole.alpha.x);
    surface.family = vec4(1.0, 0.0, 0.0, 0.0); // where it counts, either lobe is close to GGX's
    for (int i = 0; i < 2; i++) {
        m = ltc_better_aim(surface, m, c, ltc_in_frame(surface.at, u), ltc_in_frame(surface.at, v));
    }
    surface.gain = vec3(ltc_brushing_gain(brushing, whole, m));
    if (follows) {
        LtcLobe lobe = ltc_tangent_lobe(surface, m);
        vec3 w = vec3(dot(lobe.x, m), dot(lobe.y, m), dot(lobe.z, m));
        vec3 brdf = ltc_brdf(surface, m);
        lobe.magnitude = (brdf.x * dot(w, w)) * dot(w, w) * LTC_PI / (w.z * dot(lobe.x, cross(lobe.y, lobe.z)));
        lobe.fresnel = lobe.magnitude * brdf.y;
        surface = ltc_with_horizon(ltc_with_lobe(surface, 0, lobe), LTC_SMOOTH, true);
        surface.fresnel_slope[0] = vec3(0.0);
        surface.sky_gain[0] = 0.0;
        surface.tail_spread = 0.0;
    }
    return surface;
}

// Anisotropic GGX. The numbers of pieces are fractions, so a new piece grows from nothing and no seam
// shows. Piece -1 is the whole light under the table's lobe.
vec3 ltc_brushed_rect(LtcSurface surface, LtcBrushing brushing, vec3 center, vec3 u, vec3 v) {
    LtcBox box = ltc_risen_box(surface.space[0], center, u, v);
    vec3 color = vec3(0.0);
    if (box.shows) {
        vec2 alpha = surface.alpha;
        float bend = ltc_saturate(ltc_ramp(LTC_BAND_BEND, alpha.x * alpha.x / alpha.y - alpha.y));
        LtcSpan along_u = ltc_span_along(box.center, box.u, box.v);
        LtcSpan along_v = ltc_span_along(box.center, box.v, box.u);
        vec3 light = ltc_unit(box.center);
        vec3 view = surface.at.x * surface.view.x + surface.at.y * surface.view.y + surface.at.z * surface.view.z;
        vec3 side = ltc_unit(cross(view, light));
        vec2 across = vec2(dot(side, ltc_unit(box.u - light * dot(light, box.u))),
            dot(side, ltc_unit(box.v - light * dot(light, box.v))));
        vec2 crowding = (LTC_PIECE_DENSITY.y + (LTC_PIECE_DENSITY.z - LTC_PIECE_DENSITY.y) * across * across)
            * (2.0 * inversesqrt(ltc_square(view + light, 1e-6)) - 1.0);
        vec2 lengths = vec2(along_u.ends.y - along_u.ends.x, along_v.ends.y - along_v.ends.x);
        vec2 counts = clamp(lengths * (1.0 + crowding) * LTC_PIECE_DENSITY.x, vec2(1.0, 1.0),
            vec2(LTC_MOST_PIECES, LTC_MOST_PIECES));
        int columns = int(ceil(counts.x));
        int pieces = bend > 0.0 ? columns * int(ceil(counts.y)) : 0;
        for (int i = bend < 1.0 ? -1 : 0; i < pieces; i++) {
            int row = max(i, 0) / columns;
            vec4 shares = vec4(0.0, 0.0, 1.0, 1.0);
            if (i >= 0) {
                shares = (shares + vec2(float(i - row * columns), float(row)).xyxy) / counts.xyxy;
            }
            vec2 low = vec2(ltc_on_span(along_u, shares.x).x, ltc_on_span(along_v, shares.y).x);
            vec2 high = vec2(ltc_on_span(along_u, shares.z).x, ltc_on_span(along_v, shares.w).x);
            vec3 x = box.u * (0.5 * (high.x - low.x));
            vec3 y = box.v * (0.5 * (high.y - low.y));
            vec3 c = box.center + box.u * low.x + box.v * low.y + x + y;
            LtcSurface piece = ltc_aimed(surface, brushing, c, x, y, i >= 0);
            color += ltc_rect(piece, c, x, y, false) * (i < 0 ? 1.0 - bend : bend);
        }
    }
    return min(color, max(surface.head_on, surface.grazing) * max(surface.gain, vec3(1.0)));
}
