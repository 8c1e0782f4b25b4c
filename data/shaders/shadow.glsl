
// ---- Shadow maps --------------------------------------------------------------------------------
//
// A map is a perspective view from the light's centre, and holds the nearness w = 1 / depth. In those
// coordinates rays are straight and planes are flat. Where the ray from a point to the spot s of the
// light is nearer than that point by a gap g, it passes through the point's own texel plus s g.
//
// Each ray stands for a part of the light, so it is a cone, and reads the mip level that is as wide.
// That level says what share of the cone is blocked, which leaves no noise to filter. The constants
// were tuned against ray-traced rooms of random balls and boxes.

const float LTC_SHEET_SPLIT = 0.45;    // where a texel's sheets part, from its farthest caster to its nearest
const float LTC_SHEET_SLOPE = 13.0;    // but no lower than this many texels' widths, so the ground stays whole
const float LTC_SHEET_BLEND = 0.6;     // the range that both sheets share, over the height of the split
const float LTC_TEXEL_DEVIATION = 0.6; // of what a trilinear read covers, in texels of its level
const float LTC_SLOPE_MARGIN = 0.9;    // in a read's deviations; the ground may stray this far up its slope
const float LTC_FOOT_MARGIN = 0.17;    // over the height at which a sheet blocks a cone wholly
const float LTC_FAINT_SHADOW = 0.03;   // a shadow fades out where the march finds a smaller share
const float LTC_CONE_TAIL = 0.01;      // cones reach past the light's edge by this share,
const float LTC_TEXEL_TAIL = 0.13;     // and by this much more where a texel is wider than they are
const float LTC_LEAST_SOFTNESS = 2.0;  // at which rays are sent
const float LTC_AIMED_SIZE = 0.15;     // the light's squared size in cosine space at which they start to be aimed

// Gaps, over the point's nearness.
const float LTC_LEAST_GAP = 0.002; // halves round by a quarter of it
const float LTC_OWN_GAP = 0.06;    // a lower caster may be the point's own body
const float LTC_CONTACT_GAP = 0.1; // a higher one has a smaller vote
const float LTC_MARCH_START = 0.025;
const float LTC_MARCH_END = 3.0;
const float LTC_MARCH_GROWTH = 3.0; // from each step to the next

const float LTC_RIM_GAP = 0.8;                // of a caster's outline, over that of its faces in the map
const vec2 LTC_RAY_HEIGHTS = vec2(0.16, 0.8); // the range of those that block a ray wholly, over that gap

// The deviations of cones, over the reach of the light or of their part of it.
const float LTC_MARCH_WIDTH = 0.25;
const float LTC_WHOLE_WIDTH = 0.45; // of the cone that tells umbra from penumbra
const float LTC_RAY_WIDTH = 0.82;
const float LTC_RAY_LENGTH = 1.4; // along a narrow light
const float LTC_RAY_SPREAD = 0.9; // how much of the light the rays' axes span

// The nearness of a texel's two sheets.
vec2 ltc_sheets(vec4 texel) {
    return texel.xy / (texel.zw + 1e-9);
}

// A texel sorts the casters under it into a farther and a nearer sheet. zw is the share of the texel that
// each covers, and xy is that times its nearness. So texels can be filtered, and yet a surface does not
// blend with what shadows it. A single caster is (w, 0, 1, 0), and none is 0.
//
// This makes the texel at `uv` from a level twice as fine, whose texels are `pitch` apart, under the
// kernel [1 3 3 1] / 8. Four far corners have a say in where the sheets part, so that neighbours agree.
// `zoom` is 0.5 / tan(half of the map's field of view).
vec4 ltc_shadow_texel(sampler2D finer, sampler filtering, vec2 uv, float pitch, float zoom) {
    vec2 range = vec2(1e9, 0.0);
    for (int i = 0; i < 20; i++) {
        vec2 offset = vec2(float(i % 4), float(i / 4)) - 1.5;
        if (i >= 16) {
            offset = vec2(float(i % 2), float(i / 2 - 8)) * 5.0 - 2.5;
        }
        vec4 texel = textureLod(finer, filtering, uv + offset * pitch, 0.0);
        vec2 sheets = ltc_sheets(texel);
        sheets = vec2(texel.z > 1e-3 ? sheets.x : sheets.y, texel.w > 1e-3 ? sheets.y : sheets.x);
        if (max(texel.z, texel.w) > 1e-3) {
            range = vec2(min(range.x, sheets.x), max(range.y, sheets.y));
        }
    }
    float split = max(LTC_SHEET_SPLIT * (range.y - range.x), LTC_SHEET_SLOPE * pitch / zoom * range.x);
    float sharpness = 1.0 / (LTC_SHEET_BLEND * split + 1e-20);
    vec4 sum = vec4(0.0);
    for (int j = 0; j < 16; j++) {
        vec2 offset = vec2(float(j % 4), float(j / 4)) - 1.5;
        vec2 weights = 0.5 - 0.25 * abs(offset);
        vec4 texel = textureLod(finer, filtering, uv + offset * pitch, 0.0);
        vec2 nearer = clamp((ltc_sheets(texel) - (range.x + split)) * sharpness + 0.5, vec2(0.0), vec2(1.0));
        vec2 farther = 1.0 - nearer;
        sum += vec4(dot(texel.xy, farther), dot(texel.xy, nearer), dot(texel.zw, farther), dot(texel.zw, nearer))
            * (weights.x * weights.y);
    }
    return sum;
}

// A shaded point as a light's map sees it. Make it once for a light, and use it for every surface.
struct LtcShadow {
    int layer;
    vec2 uv;
    float nearness;
    vec2 slope;   // of the nearness of its tangent plane
    float texel;  // the deviation of a read of level 0
    float merging; // the height under which casters start to join the ground's sheet, over a read's deviation
    vec3 center;  // the light, as center +- u +- v
    vec3 u;
    vec3 v;
    vec4 extents;   // how far u and v move a ray in the map, for a gap of 1
    float gap;      // to the casters that shadow the point
    float strength; // 0 if there are none
    float blocked;  // their share of one cone round the whole light
    float softness; // how far their penumbra reaches, over `texel`
};

// Reads a cone where it is `offset` from the point in the map, and the point's own surface is nearer by
// `ground`. A sheet that is `height` over that blocks the cone, and a much lower one lies beside it.
// Returns the share that each sheet blocks, and then their heights.
vec4 ltc_cone_step(LtcShadow shadow, sampler2DArray maps, sampler filtering, vec2 offset, float deviation,
        float ground, float height) {
    float held = max(deviation, shadow.texel);
    vec3 at = vec3(shadow.uv + offset, float(shadow.layer));
    vec4 texel = textureLod(maps, filtering, at, log2(held / shadow.texel));
    vec2 heights = ltc_sheets(texel) - (shadow.nearness + ground);
    float margin = LTC_LEAST_GAP * shadow.nearness + min(LTC_SLOPE_MARGIN * length(shadow.slope) * held, height);
    return vec4(texel.zw * clamp((heights - margin) / height - LTC_FOOT_MARGIN, vec2(0.0), vec2(1.0)), heights);
}

// The share of a cone that is blocked at the casters' gap. A level that is coarse for that gap holds them in one
// sheet with the ground, and then that sheet's height tells their share.
float ltc_blocked_cone(LtcShadow shadow, sampler2DArray maps, sampler filtering, vec2 offset, float deviation, float ground) {
    float height = clamp(shadow.merging * deviation, LTC_RAY_HEIGHTS.x * shadow.gap, LTC_RAY_HEIGHTS.y * shadow.gap);
    vec4 found = ltc_cone_step(shadow, maps, filtering, offset, deviation, ground, height);
    return found.x + found.y;
}

// Finds what stands between a point and the light center +- u +- v. `normal` is the geometry's, with no
// normal map. The light's map is a layer of `maps`, which are `size` texels square. In it, a point p away
// from the light's centre has the nearness w = 1 / forward.p and the coordinates 0.5 + (right.p, up.p) w.
//
// One cone round the whole light marches towards it in growing steps. The casters that each step meets
// vote for their gap, and those near contact count most.
LtcShadow ltc_shadow(sampler2DArray maps, sampler filtering, int layer, float size, vec3 right, vec3 up,
        vec3 forward, vec3 normal, vec3 center, vec3 u, vec3 v) {
    LtcShadow shadow;
    shadow.layer = layer;
    shadow.nearness = 1.0 / max(-dot(forward, center), 1e-12);
    vec2 place = vec2(dot(right, center), dot(up, center)) * -shadow.nearness;
    shadow.uv = 0.5 + place;
    float height = dot(normal, center);
    shadow.slope = vec2(dot(normal, right), dot(normal, up))
        * (-ltc_sign(height) / (max(abs(height), 0.05 * length(center)) * dot(right, right) + 1e-30));
    shadow.texel = LTC_TEXEL_DEVIATION / size;
    shadow.merging = 0.7 * LTC_SHEET_SLOPE * shadow.nearness * sqrt(dot(forward, forward) / (dot(right, right) + 1e-30));
    shadow.center = center;
    shadow.u = u;
    shadow.v = v;
    shadow.extents = vec4(vec2(dot(right, u), dot(up, u)) - place * dot(forward, u),
        vec2(dot(right, v), dot(up, v)) - place * dot(forward, v));
    float reach = length(shadow.extents);
    float inside = dot(forward, center) < 0.0 ? 0.5 - max(abs(place.x), abs(place.y)) : 0.0;
    vec3 sums = vec3(0.0);
    if (inside > 0.0) {
        // The first step goes as far as the cone is no wider than a texel.
        float width = LTC_MARCH_WIDTH * reach * shadow.nearness;
        float least = LTC_MARCH_START;
        for (float gap = clamp(shadow.texel / (width + 1e-30), least, 0.5 * LTC_MARCH_END); gap < LTC_MARCH_END; gap *= LTC_MARCH_GROWTH) {
            vec4 found = ltc_cone_step(shadow, maps, filtering, vec2(0.0), width * gap, 0.0, least * shadow.nearness);
            vec2 shares = found.xy * ltc_saturate(2.0 - gap * (2.0 / LTC_MARCH_END));
            vec2 votes = shares / (abs(found.zw) + LTC_CONTACT_GAP * shadow.nearness);
            sums += vec3(dot(votes, found.zw), votes.x + votes.y, shares.x + shares.y);
            least = gap * LTC_MARCH_GROWTH;
        }
    }
    shadow.gap = LTC_RIM_GAP * sums.x / (sums.y + 1e-30);
    shadow.strength = ltc_saturate(min(sums.z / LTC_FAINT_SHADOW - 0.03, 20.0 * inside));
    shadow.blocked = 0.0;
    shadow.softness = reach * shadow.gap / shadow.texel;
    if (shadow.strength > 0.0) {
        shadow.blocked = ltc_blocked_cone(shadow, maps, filtering, vec2(0.0), LTC_WHOLE_WIDTH * reach * shadow.gap, 0.0);
    }
    return shadow;
}

// Along a line, a lobe falls off as (1 + t^2)^(-3/2), with t = (a - peak) / width, so t / sqrt(1 + t^2)
// is even. Returns the a from -1 to 1 that has `share` of it on one side, and half of da / dshare.
vec2 ltc_quantile(float peak, float squared_width, float share) {
    float width = sqrt(clamp(squared_width, 1e-8, 1e4));
    float held = clamp(peak, -1.0 - 3.0 * width, 1.0 + 3.0 * width);
    vec2 ends = (vec2(-1.0, 1.0) - held) / width;
    ends *= inversesqrt(1.0 + ends * ends);
    float sine = mix(ends.x, ends.y, share);
    float secant = inversesqrt(max(1.0 - sine * sine, 1e-6));
    return vec2(held + width * sine * secant, 0.5 * (ends.y - ends.x) * width * secant * secant * secant);
}

// Where a lobe lies on the light c + a x + b y of its cosine space. It peaks where that is shortest. Returns
// the peak's a and its squared width along a, and then the ridge b = z + w a that a narrow lobe follows.
vec4 ltc_ridge(vec3 c, vec3 x, vec3 y) {
    float per_y = 1.0 / ltc_square(y, 1e-24);
    vec2 ridge = vec2(dot(c, y), dot(x, y)) * -per_y;
    vec3 along = x + y * ridge.y;
    float a = clamp(-dot(c, along) / ltc_square(along, 1e-24), -1.0, 1.0);
    vec3 nearest = c + x * a + y * clamp(ridge.x + ridge.y * a, -1.0, 1.0);
    along = x + y * (ridge.y / (1.0 + dot(nearest, nearest) * per_y));
    float per_x = 1.0 / ltc_square(along, 1e-24);
    float past = dot(nearest, along) * per_x;
    return vec4(a - past, dot(nearest, nearest) * per_x - past * past, ridge);
}

// The share of a lobe's light that is blocked, by the ratio estimator: the sum of weight x blocked share over
// the sum of the weights, where a ray's weight is the lobe over its density. The rays are a Fibonacci lattice,
// warped to follow the lobe unless that is much wider than the light, and each reads the map at the casters'
// gap. `heights` are those of the light's center, u and v over the surface.
float ltc_blocked_rays(LtcShadow shadow, sampler2DArray maps, sampler filtering, LtcSpace space, vec3 heights, int rays) {
    vec3 c = ltc_map(space, shadow.center);
    vec3 x = ltc_map(space, shadow.u);
    vec3 y = ltc_map(space, shadow.v);
    float aim = space.matte ? 0.0 : ltc_saturate((dot(x, x) + dot(y, y)) / (LTC_AIMED_SIZE * ltc_square(c, 1e-24)) - 1.0);
    vec4 ridge = vec4(0.0);
    if (aim > 0.0) {
        ridge = ltc_ridge(c, x, y);
    }
    vec4 extents = shadow.extents * shadow.gap;
    vec2 reach = vec2(length(extents.xy), length(extents.zw));
    float count = float(rays);
    float per_depth = 1.0 / (abs(heights.y) + abs(heights.z) + 1e-12);
    // As the light sets, the tangent plane turns edge on in the map, and would rise over every caster.
    float highest = LTC_OWN_GAP * shadow.nearness + max(heights.x, 0.0) * per_depth * shadow.gap;
    vec2 sums = vec2(0.0);
    for (int i = 0; i < rays; i++) {
        vec2 lattice = vec2(1.0, floor(0.382 * count + 0.5)) * ((float(i) + 0.5) / count - 0.5);
        lattice = 0.5 + (lattice - floor(lattice + 0.5)) * LTC_RAY_SPREAD;
        vec2 a = vec2(2.0 * lattice.x - 1.0, 1.0);
        vec2 b = vec2(2.0 * lattice.y - 1.0, 1.0);
        if (aim > 0.0) {
            a = mix(a, ltc_quantile(ridge.x, ridge.y, lattice.x), aim);
            float peak = ridge.z + ridge.w * a.x;
            b = mix(b, ltc_quantile(peak, ltc_square(c + x * a.x + y * peak, 0.0) / ltc_square(y, 1e-24), lattice.y), aim);
        }
        vec3 p = c + x * a.x + y * b.x;
        float height = heights.x + heights.y * a.x + heights.z * b.x;
        float falloff = dot(c, c) / ltc_square(p, 1e-24);
        float weight = clamp(0.5 + height * (0.5 * count * per_depth), 1e-4, 1.0) * a.y * b.y * falloff * falloff
            * max(space.matte ? height : p.z, 0.02 * length(c));

        vec2 cell = reach * vec2(a.y, b.y);
        float deviation = max(min(cell.x, cell.y) * (LTC_RAY_WIDTH * inversesqrt(count)), max(cell.x, cell.y) * (LTC_RAY_LENGTH / count));
        vec2 offset = extents.xy * a.x + extents.zw * b.x;
        float ground = clamp(dot(shadow.slope, offset), 0.0, highest);
        sums += vec2(ltc_blocked_cone(shadow, maps, filtering, offset, deviation, ground), 1.0) * weight;
    }
    return sums.x / (sums.y + 1e-30);
}

// The share that is not in shadow of what a surface reflects of the light. `rays` is 5, 8, 13 or 21. They are
// sent only in a penumbra that is wider than a texel, or where the light sets.
float ltc_unshadowed(LtcShadow shadow, sampler2DArray maps, sampler filtering, LtcSurface surface, int rays) {
    float share = 1.0;
    if (shadow.strength > 0.0) {
        LtcSpace space = surface.space[0];
        vec3 heights = vec3(dot(space.up, shadow.center) + space.lift, dot(space.up, shadow.u), dot(space.up, shadow.v));
        float elevation = heights.x / (abs(heights.y) + abs(heights.z) + 1e-12);
        float penumbra = min(min(shadow.blocked, 1.0 - shadow.blocked) / LTC_CONE_TAIL - 0.5, shadow.softness - LTC_LEAST_SOFTNESS);
        float detail = ltc_saturate(max(penumbra, 1.5 - 2.0 * elevation));
        float blocked = shadow.blocked;
        if (detail > 0.0 && elevation > -1.2) {
            blocked = mix(blocked, ltc_blocked_rays(shadow, maps, filtering, space, heights, rays), detail);
        }
        // Cut off the cones' tails, and at the dark end do so smoothly, where the eye would see a crease.
        float tail = LTC_CONE_TAIL + LTC_TEXEL_TAIL / (1.0 + 0.5 * shadow.softness * shadow.softness);
        float clear = ltc_saturate((1.0 - blocked - tail) / (1.0 - 2.0 * tail));
        share = mix(1.0, clear * clear * 1.05 / (clear + 0.05), shadow.strength);
    }
    return share;
}
