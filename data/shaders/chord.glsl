
// ---- Where the BRDF is read -----------------------------------------------------------------------
//
// In cosine space, a thin strip's vector form factor is in proportion to the integral of its unit
// direction w over s, the sine of the angle from the strip's nearest point. So the BRDF is read at
// Gauss-Legendre nodes in s, on the light's longest chord through its mean direction.

struct LtcChord {
    vec3 foot; // in the table's frame, a node lies along foot sqrt(1 - s^2) + along s
    vec3 along;
    vec3 across;  // foot +- across are the feet of two more chords, which span the light's width
    float middle; // s runs over middle +- reach
    float reach;
    float weight; // of the mean over the nodes
    float doubt;  // from 0 where they stand for the whole light, to 1 where the table must
};

// M w. A solid angle at a unit w grows by det M / |M w|^3 on the way.
vec3 ltc_unwarp(LtcSurface surface, int k, vec3 w) {
    LtcInverse back = surface.back[k];
    vec2 in_plane = back.x.xz * w.x + back.z.xz * w.z;
    return surface.at.symmetric ? vec3(in_plane.x, back.y.y * w.y, in_plane.y) : back.x * w.x + back.y * w.y + back.z * w.z;
}

// Where F meets the plane of a box, whose center, u and v are c, x and y in cosine space. It is in
// units of u and v, and inside the box: by little on a side that is long beside the lobe, and by more on a
// short one, across which F is too coarse to place it.
vec2 ltc_meeting(LtcBox box, vec3 c, vec3 x, vec3 y, vec3 f) {
    vec3 across = cross(c, f);
    float facing = dot(f, cross(x, y));
    vec2 at = vec2(dot(across, y), -dot(across, x)) * ltc_sign(facing);
    vec2 squares = vec2(dot(x, x), dot(y, y)) + 1e-30;
    vec2 limit = box.bound - min((LTC_MEETING_MARGIN.x * dot(c, c)) / squares, LTC_MEETING_MARGIN.yy);
    float least = abs(facing) + 1e-36;
    return box.is_round ? at / max(least, length(at / limit)) : clamp(at / least, -limit, limit);
}

// How far back and forth the line at + t way runs inside the box and above the surface.
vec2 ltc_chord_ends(LtcBox box, vec2 at, vec2 way) {
    vec2 per_way = 1.0 / (abs(way) + 1e-12);
    vec2 passed = at * way * per_way * per_way;
    vec2 back = box.bound * per_way + passed;
    vec2 forth = box.bound * per_way - passed;
    vec2 ends = vec2(min(back.x, back.y), min(forth.x, forth.y));
    if (box.is_round) {
        float along = dot(at, way);
        ends = sqrt(max(box.bound * box.bound - dot(at, at) + along * along, 0.0)) + vec2(along, -along);
    }
    float slope = dot(box.heights.yz, way);
    float to_surface = max(box.heights.x + dot(box.heights.yz, at), 0.0) / (abs(slope) + 1e-18);
    return slope > 0.0 ? vec2(min(ends.x, to_surface), ends.y) : vec2(ends.x, min(ends.y, to_surface));
}

// One chord cannot stand for a light that is wide across it, near the lobe's axis, nor for one that takes
// in a rough lobe's rim. `breadth` is the light's area over the chord's length.
float ltc_chord_doubt(LtcSurface surface, vec3 mean, float size, float breadth, float elongation) {
    float width = ltc_saturate(ltc_tuned(surface, LTC_WIDTH_SCALE) * breadth);
    float doubt = ltc_tuned(surface, LTC_DOUBT_BY_WIDTH) * width * width * max(mean.z, 0.0)
        + size * (ltc_tuned(surface, LTC_DOUBT_BY_SIZE) * size + ltc_tuned(surface, LTC_DOUBT_BY_ROUNDNESS) * (1.0 - elongation));
    return doubt + ltc_tuned(surface, LTC_DOUBT_BY_ALPHA) * surface.alpha.x * (size * size) * (size * size);
}

// `mean` is the direction of F, and `size` its length.
LtcChord ltc_chord(LtcSurface surface, int k, LtcBox box, vec3 mean, float size) {
    vec3 c = ltc_map(surface.space[k], box.center);
    vec3 x = ltc_map(surface.space[k], box.u);
    vec3 y = ltc_map(surface.space[k], box.v);
    // Far out in a sharp lobe's tails, rounding leaves F no direction within the light, and the middle of
    // the part above the surface stands for it.
    float resolved = ltc_saturate(ltc_ramp(vec2(1.0, 8.0) * box.least_size, size));
    vec2 slope = box.heights.yz;
    float sunk = ltc_saturate(0.5 - 0.5 * box.heights.x / (box.depth + 1e-30));
    vec2 middle = slope * (sunk * inversesqrt(dot(slope, slope) + 1e-30));
    vec2 at = mix(middle, ltc_meeting(box, c, x, y, mean), resolved);

    // The longest chord follows the first eigenvector of the Gram matrix of x and y. At a slanting
    // view the lobe errs most in the plane of incidence, so the other direction counts for less.
    vec3 weights = vec3(1.0, 1.0 - ltc_tuned(surface, LTC_WIDTH_DISCOUNT) * surface.view.x * surface.view.x, 1.0);
    vec3 major = ltc_major_axis(vec3(dot(x * weights, x), dot(x * weights, y), dot(y * weights, y)));
    float elongation = major.z;
    vec2 way = box.is_round ? normalize(major.xy) : major.xy;
    vec2 ends = ltc_chord_ends(box, at, way);

    vec3 p = c + x * at.x + y * at.y;
    vec3 line = x * way.x + y * way.y;
    float per_length = inversesqrt(ltc_square(line, 1e-36));
    vec3 along = line * per_length;
    float passed = dot(p, along);
    vec3 foot = p - along * passed;
    float squared = ltc_square(foot, 1e-30);
    foot *= inversesqrt(squared);
    vec2 t = passed + vec2(-ends.x, ends.y) * dot(line, along);
    vec2 nearness = inversesqrt(t * t + squared);
    vec2 sines = t * nearness;

    // A thin light's edges nearly cancel, which leaves F with an error out of the chord's plane.
    vec2 in_plane = vec2(dot(mean, foot), dot(mean, along));
    float per_part = inversesqrt(dot(in_plane, in_plane) + 1e-12);
    float mean_sine = mix(0.5 * (sines.x + sines.y), clamp(in_plane.y * per_part, sines.x, sines.y), resolved);

    // Far from the mirror direction a BRDF is broader than its lobe. There the nodes are spread as if
    // the chord were farther off: its squared distance grows by `tail` times itself. Near that direction
    // the BRDF is the narrower, and `tail` is negative.
    LtcChord chord;
    chord.foot = ltc_unwarp(surface, k, foot);
    chord.along = ltc_unwarp(surface, k, along);
    float aside = length(chord.foot) + dot(chord.foot.xy, surface.view.xy) - chord.foot.z * surface.view.z;
    float tail = surface.tail_spread * aside * aside / ltc_square(chord.along, 1e-30);
    float grazing = surface.at.roughness * (1.0 - surface.view.z * surface.view.z);
    tail -= ltc_tuned(surface, LTC_PEAK_NARROWING) + ltc_tuned(surface, LTC_GRAZING_NARROWING) * grazing;
    float farther = sqrt(1.0 + tail);
    chord.along *= farther;

    // A strip reaches equally far both ways from its mean. A chord that does not has left the bulk of
    // the light, and is trimmed. Where no chord is the longest, the nodes close up, so no seam shows.
    vec2 sides = vec2(mean_sine - sines.x, sines.y - mean_sine);
    vec2 kept = min(sides, sides.yx * ltc_tuned(surface, LTC_CHORD_BALANCE));
    vec2 trim = (sides - kept * sqrt(ltc_saturate(12.0 * elongation))) * vec2(1.0, -1.0);
    vec2 span = sines + trim;
    float span_length = span.y - span.x;

    // The same ends in the sine from that farther distance, and its mean slope against the first sine.
    vec2 cosines2 = max(squared * nearness * nearness - trim * (span + sines), vec2(0.0));
    vec2 shrink = inversesqrt(1.0 + tail * cosines2);
    vec2 spread = span * shrink;
    chord.middle = 0.5 * (spread.x + spread.y);
    chord.reach = 0.5 * (spread.y - spread.x);
    float both = farther * shrink.x * shrink.y;
    vec2 rate = span.x * span.y > 0.0 ? vec2(both * both * (span.x + span.y), spread.x + spread.y)
        : vec2(spread.y - spread.x + 1e-20 * shrink.x, span_length + 1e-20);

    // |F| over the length of the chord's mean w is the light's area, in s and across the chord.
    float shortfall = ltc_tuned(surface, surface.samples > 3 ? LTC_FINE_ARC_SHORTFALL : LTC_ARC_SHORTFALL);
    float area = size * (dot(in_plane, in_plane) * per_part) * inversesqrt(1.0 - shortfall * span_length * span_length);
    chord.weight = area * farther * rate.x / rate.y;
    // Gaussian tails fall faster than the lobe does, across the chord and between the nodes.
    float excess = ltc_tuned(surface, surface.samples > 3 ? LTC_FINE_CHORD_EXCESS : LTC_CHORD_EXCESS);
    chord.weight *= 1.0 - excess * (1.0 - size) * (size * mean.z) * (size * mean.z);
    float breadth = size / (sides.x + sides.y + 1e-12);
    chord.across = ltc_unwarp(surface, k, cross(foot, along)) * min(LTC_ACROSS.x * breadth, LTC_ACROSS.y);
    chord.doubt = ltc_chord_doubt(surface, mean, size, breadth, elongation);
    return chord;
}

// The chord of no length, for one read at the mean direction. In a reflection's tails the lobe is the
// worse guess, however far the light spreads.
LtcChord ltc_one_read(LtcSurface surface, int k, vec3 mean, float size, float spread) {
    float height = surface.side > 0.0 && surface.at.symmetric ? ltc_saturate(mean.z) : 1.0;
    float doubt = ltc_saturate(ltc_tuned(surface, LTC_ONE_READ_DOUBT) * height * spread);
    LtcChord chord;
    chord.foot = ltc_unwarp(surface, k, mean);
    chord.along = vec3(0.0);
    chord.across = vec3(0.0);
    chord.middle = 0.0;
    chord.reach = 0.0;
    chord.weight = size;
    chord.doubt = mix(doubt, 1.0, size);
    return chord;
}

@if two_lobes
// Lobe k's magnitude times its density, up to a factor, and held off 0 under its horizon.
float ltc_lobe_value(LtcSurface surface, int k, vec3 light) {
    LtcLobe lobe = surface.lobe[k];
    vec3 w = vec3(dot(lobe.x, light), dot(lobe.y, light), dot(lobe.z, light));
    float nearness = inversesqrt(ltc_square(w, 1e-24));
    return (lobe.magnitude + 1e-12) * max(w.z * nearness, 1e-3) * (surface.space[k].determinant * nearness) * nearness * nearness;
}

@end
// Node i of Gauss's rule: its direction L in the table's frame, and its weight times pi det M / |M w|^3.
vec4 ltc_node(LtcSurface surface, int k, LtcChord chord, int i, int count) {
    float rank = float(i) - 0.5 * float(count - 1);
    vec2 rule = count == 1 ? vec2(0.0, 1.0) : vec2(0.7745967, rank == 0.0 ? 0.4444444 : 0.2777778);
    if (count == 5) {
        rule = abs(rank) == 2.0 ? vec2(0.4530899, 0.1184634) : vec2(0.5384693, rank == 0.0 ? 0.2844444 : 0.2393143);
    }
    float sine = chord.middle + chord.reach * (rule.x * rank);
    vec3 ray = chord.foot * sqrt(ltc_saturate(1.0 - sine * sine)) + chord.along * sine;
    float nearness = inversesqrt(ltc_square(ray, 1e-20));
    vec4 node = vec4(ray * nearness, (rule.y * nearness) * (nearness * nearness));
@if two_lobes
    if (surface.lobes > 1) {
        // Each lobe answers for its part of their joint density.
        float own = ltc_lobe_value(surface, k, node.xyz);
        node.w *= own / (own + ltc_lobe_value(surface, 1 - k, node.xyz));
    }
@end
    return node;
}
