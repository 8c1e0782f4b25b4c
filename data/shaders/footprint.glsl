
// ---- Pictures on rectangles ---------------------------------------------------------------------
//
// In cosine space a lobe weighs the point p of a light by p.z / |p|^4. Round the point where F meets
// the light, that footprint is an ellipse with long tails, which the light's edges confine. A mip
// level blurs alike in all directions, so taps as wide as the ellipse are laid along its long axis.
//
// Summed across that axis, the footprint falls as (1 + t^2)^(-3/2), times the linear factor p.z, and
// its width grows as sqrt(1 + t^2). With t = sinh s, equal steps in s therefore space the taps in
// proportion to their blur. They always overlap, so nothing in a picture is seen twice. Each tap has
// the exact weight of its step, and new ones enter at the ends with a weight of 0.

// These were fitted to ground truth, on seeded rooms whose screens show dots, lines and noise.
const float LTC_PER_DISTANCE = 3.75; // the ellipse's inverse variance, times |p|^2
const float LTC_PER_MARGIN = 2.18;   // what the edges at +-1 add to it at a, times (1 - a^2)^2
const float LTC_ALONG_MARGIN = 0.39; // the share of that which shortens the long axis
const float LTC_UPWARD_SHIFT = 1.27;
const float LTC_INWARD_SHIFT = 2.6;
const float LTC_LEVEL_BIAS = 0.45; // log2 of a texel's size over the deviation that it stands for
const float LTC_HALO_WEIGHT = 0.1; // of one wide tap, which stands for the tails across the axis
const float LTC_HALO_LEVELS = 2.4; // how much coarser that is
const float LTC_TAP_SPACING = 1.6; // in the taps' deviations; more leaves ripples
const float LTC_LONGEST_STEP = 1.4;
const float LTC_MOST_STEPS = 13.0; // a footprint that needs more is blurred more widely

// A light that is small in cosine space takes three taps instead. The limits are as for LTC_POINT_SIZE.
const vec2 LTC_FEW_TAPS_SIZE = vec2(0.07, 0.12);

// Where one lobe reads a picture. Use `color` and `count`, and leave the rest to ltc_tap.
struct LtcTaps {
    vec3 color; // what the lobe reflects of a white picture
    int count;
    vec4 mean;    // the three taps of a small light,
    vec4 left;
    vec4 right;
    int few;      // and whether it has them: 3 or 0
    vec4 halo;
    vec4 axis;    // the texture coordinates at t = 0, and their change with t
    vec2 ends;    // in s
    vec2 steps;   // s where step 0 ends, and the length of a step
    vec2 weights; // of the changes in tanh s and in sech s
    float level;  // at t = 0
};

// Across a small light the lobe is nearly linear, 1 + 3 g.q for q from -1 to 1, where 3 g is the
// gradient of ln p.z - 4 ln |p|. Such a weight sees only the picture's mean and its slope. The last
// level has the mean, and two taps of a level with 2 x 2 or 4 x 2 texels add the slope.
LtcTaps ltc_few_taps(LtcSpace space, LtcBox box, vec2 size, float share) {
    vec3 c = ltc_map(space, box.center);
    vec3 x = ltc_map(space, box.u);
    vec3 y = ltc_map(space, box.v);
    vec3 heights = space.matte ? box.heights : vec3(c.z, x.z, y.z);
    float nearness = 1.0 / ltc_square(c, 1e-24);
    float least = space.matte ? 0.5 * box.depth + 1e-30 : 0.15 * inversesqrt(nearness);
    vec2 g = (heights.yz / max(heights.x, least) - vec2(dot(c, x), dot(c, y)) * (4.0 * nearness)) * vec2(1.0, -1.0) / 3.0;

    // From here on x is the picture's longer side. Of a slope, the level with two texels a side keeps
    // 0.27 between its middle and a texel, and the one with four keeps 0.45 over the same way.
    bool tall = size.y > size.x;
    vec2 last = floor(log2((tall ? size.yx : size) + 0.5));
    float oblong = min(last.x - last.y, 1.0);
    vec2 slope = (tall ? g.yx : g) * vec2(3.7 - 1.5 * oblong, 3.7);
    float steepest = max(max(abs(slope.x), abs(slope.y)), 1e-6);
    float pair = share * min(steepest, 1.0);
    slope /= steepest;
    float level = last.x - 1.0 - oblong;
    vec3 places = vec3(0.25, 0.75, 0.5 + 0.25 * slope.y);

    LtcTaps taps;
    taps.color = vec3(0.0);
    taps.few = share > 0.0 ? 3 : 0;
    taps.count = box.shows ? taps.few : 0;
    taps.mean = vec4(0.5, 0.5, last.x, share - pair);
    taps.left = vec4(tall ? places.zx : places.xz, level, pair * (0.5 - 0.5 * slope.x));
    taps.right = vec4(tall ? places.zy : places.yz, level, pair * (0.5 + 0.5 * slope.x));
    taps.halo = vec4(0.0);
    taps.axis = vec4(0.0);
    taps.ends = vec2(0.0);
    taps.steps = vec2(0.0);
    taps.weights = vec2(0.0);
    taps.level = 0.0;
    return taps;
}

// Adds the taps along the footprint, whose weights sum to `share`. f is the light's vector form factor.
LtcTaps ltc_with_footprint(LtcTaps few, LtcSpace space, LtcBox box, vec2 size, vec3 f, float share) {
    LtcTaps taps = few;

    // F meets the light at p = c + x hit.x + y hit.y.
    vec3 c = ltc_map(space, box.center);
    vec3 x = ltc_map(space, box.u);
    vec3 y = -ltc_map(space, box.v);
    vec3 side = cross(c, f);
    float facing = dot(f, cross(x, y));
    vec2 hit = vec2(dot(y, side), -dot(x, side)) * (ltc_sign(facing) / max(abs(facing), 1e-36));
    hit = clamp(hit, vec2(-0.999, -0.999), vec2(0.999, 0.999));
    vec3 p = c + x * hit.x + y * hit.y;
    vec2 squares = vec2(dot(x, x), dot(y, y));
    float nearness = inversesqrt(ltc_square(p, 1e-14 * (squares.x + squares.y) + 1e-30));

    // From here on lengths are in texels, in which mip levels are round. The ellipse's inverse
    // covariance is [own.x, skew; skew, own.y], and `across` is its larger eigenvalue.
    vec2 texel = 2.0 / size;
    vec2 scale = texel * nearness;
    vec2 per_margin = texel / (1.0 - hit * hit);
    vec2 confined = LTC_PER_MARGIN * per_margin * per_margin;
    vec2 own = LTC_PER_DISTANCE * squares * scale * scale + confined;
    float skew = LTC_PER_DISTANCE * dot(x, y) * scale.x * scale.y;
    float det = max(own.x * own.y - skew * skew, confined.x * own.y);
    float gap = 0.5 * (own.y - own.x);
    float radius = sqrt(gap * gap + skew * skew);
    float across = own.x + gap + radius;
    float width = inversesqrt(across);

    // The hit is a centroid, and the middle is nearer the peak: up the gradient of ln p.z, and down
    // that of ln |p|.
    vec3 pole = space.matte ? space.z : vec3(0.0, 0.0, 1.0);
    vec2 upward = vec2(dot(x, pole), dot(y, pole)) * scale / max(dot(p, pole) * nearness, 0.15);
    vec2 outward = vec2(dot(x, p), dot(y, p)) * scale * nearness;
    vec2 slope = (LTC_UPWARD_SHIFT * upward - LTC_INWARD_SHIFT * outward) / det;
    vec2 middle = clamp(hit + texel * (own.yx * slope - skew * slope.yx), vec2(-0.999, -0.999),
        vec2(0.999, 0.999));

    // The long axis points up p.z. Its length is what the taps' own blur leaves to cover, which is 0
    // for a round footprint, so the taps do not jump where the axis turns.
    float longer = radius + abs(gap) + 1e-9 * across;
    vec2 axis = normalize(gap > 0.0 ? vec2(longer, -skew) : vec2(-skew, longer));
    float along = mix(max(det / across - dot(axis * axis, confined), 0.0), det / across,
        LTC_ALONG_MARGIN);
    float reach = sqrt(2.0 * LTC_PER_DISTANCE * radius / (across * along)) + 1e-6 * width;
    axis *= reach * ltc_sign(dot(upward, axis));
    vec2 stride = axis * texel;

    // At m axes from the middle, |p|^2 is as 1 + 2 past m + m^2, so t = (m + past) / miss. The taps
    // end at the picture's edges, where p.z = 0, and at |t| = 10.
    float past = clamp(dot(outward, axis), -0.95, 0.95);
    float miss = sqrt(1.0 - past * past);
    float climb = abs(dot(upward, axis)) + 1e-12;
    vec2 ahead = middle * sign(stride);
    vec2 per_stride = 1.0 / (abs(stride) + 1e-12);
    vec2 back = (1.0 + ahead) * per_stride;
    vec2 forth = (1.0 - ahead) * per_stride;
    vec2 t = vec2(min(min(back.x, back.y), 1.0 / climb) - past, min(forth.x, forth.y) + past) / miss;
    t = min(t, vec2(10.0, 10.0));
    vec2 secant = sqrt(1.0 + t * t);
    taps.ends = vec2(-1.0, 1.0) * log(t + secant);
    float range = taps.ends.y - taps.ends.x;
    float pace = max(min(LTC_TAP_SPACING * width / reach, LTC_LONGEST_STEP), range / LTC_MOST_STEPS);
    float pairs = clamp(ceil(0.5 * range / pace - 0.501), 0.0, 0.5 * LTC_MOST_STEPS);
    taps.steps = vec2(taps.ends.x + 0.5 * range - (pairs + 0.5) * pace, pace);
    taps.axis = 0.5 * vec4(1.0 + middle - stride * past, stride * miss);
    taps.level = LTC_LEVEL_BIAS + log2(miss * max(width, reach * min(pace, range) / LTC_TAP_SPACING));
    taps.halo = vec4(0.5 + 0.5 * hit, LTC_LEVEL_BIAS + LTC_HALO_LEVELS + log2(width), LTC_HALO_WEIGHT * share);
    vec2 cosine = 1.0 / secant;
    vec2 weights = vec2(1.0 - climb * past, -climb * miss);
    float total = dot(weights, vec2(dot(t, cosine), cosine.y - cosine.x));
    taps.weights = weights * ((share - taps.halo.w) / max(total, 1e-6));
    taps.count = facing != 0.0 ? taps.few + 2 + 2 * int(pairs) : 0;
    return taps;
}

// The taps of one lobe, without their colour.
LtcTaps ltc_lobe_taps(LtcSpace space, vec2 size, vec3 center, vec3 u, vec3 v, bool two_sided) {
    LtcBox box = ltc_rect_box(space, center, u, v, two_sided);
    float resolved = ltc_saturate(ltc_ramp(LTC_FEW_TAPS_SIZE, ltc_mapped_shape(space, box).z));
    LtcTaps taps = ltc_few_taps(space, box, size, 1.0 - resolved);
    if (box.shows && resolved > 0.0) {
        taps = ltc_with_footprint(taps, space, box, size, ltc_rect_cover(space, center, u, v, two_sided).xyz, resolved);
    }
    return taps;
}

// Tap i of taps.count: its texture coordinates in xy, its mip level in z and its weight in w. The
// weights add up to 1.
vec4 ltc_tap(LtcTaps taps, int i) {
    int stage = i - taps.few;
    vec4 tap = stage == 0 ? taps.halo : (i == 0 ? taps.mean : (i == 1 ? taps.left : taps.right));
    if (stage > 0) {
        vec2 s = taps.steps.x + taps.steps.y * vec2(float(stage - 1), float(stage));
        vec2 grown = exp(clamp(s, taps.ends.xx, taps.ends.yy));
        vec2 cosine = 2.0 * grown / (1.0 + grown * grown); // sech s
        vec2 sine = grown * cosine - 1.0;                  // tanh s
        float t = (sine.x + sine.y) / (cosine.x + cosine.y); // the step's centroid
        tap = vec4(taps.axis.xy + taps.axis.zw * t, taps.level + 0.5 * log2(1.0 + t * t),
            dot(taps.weights, vec2(sine.y - sine.x, cosine.y - cosine.x)));
    }
    return tap;
}
