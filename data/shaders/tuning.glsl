
// ---- Tuned constants ----------------------------------------------------------------------------

// A light's `size` is the sum of its squared half-angles, and its dip is how far it reaches down, as a
// share of its height over the surface. Under these it is a plain point, and from twice either one its
// shape counts in full.
const float LTC_TINY_SIZE = 0.035; // in cosine space
const float LTC_TINY_MATTE_SIZE = 0.005;
const float LTC_TINY_DIP = 0.45;
// A light is one read of the BRDF under the first value, and is integrated from the second up.
// Between them the two results are mixed, so no seam shows.
const vec2 LTC_POINT_SIZE = vec2(0.09, 0.14);      // in cosine space
const vec2 LTC_POINT_REAL_SIZE = vec2(0.04, 0.07); // as the shaded point sees it
const vec2 LTC_POINT_DIP = vec2(0.75, 0.95);
// The same for the end of a tube, which is round from the second value up.
const vec2 LTC_ROUND_END_SIZE = vec2(0.06, 0.12);
// Glass's step is blurred by these shares of a light's depth, of its width, and of its nodes' range.
const vec3 LTC_STEP_BLUR = vec3(0.3, 0.15, 0.5);
// Glass's lobe fits large lights well, so its reads are doubted by this much more times |F|^2.
const float LTC_GLASS_DOUBT = 1.5;
// A chord keeps off a side of its box by the first value over that side's size, and at most by the second.
const vec2 LTC_MEETING_MARGIN = vec2(3e-4, 0.1);
// Under this size, a series takes the place of a rectangle's edges.
const float LTC_SERIES_SIZE = 0.018;
// The table's estimate of a light counts as at most this multiple of what the BRDF's reads give.
const float LTC_MOST_OVER_READS = 4.0;
// A Fresnel term other than Schlick's is read to either side of a chord, by x times the light's area over
// its length in cosine space, and by at most y.
const vec2 LTC_ACROSS = vec2(1.1, 0.65);
// Under twice this roughness, a lobe is aimed at the mirror direction.
const float LTC_MIRROR_ROUGHNESS = 0.025;

// Each constant below has a part for each family of BRDFs: those like GGX, those with Gaussian tails,
// anisotropic ones, and the rest. The first scales the sizes in cosine space under which a light is a point.
const vec4 LTC_TOLERANCE = vec4(1.0, 0.3, 0.6, 0.3);
// The others minimise the error of ordinary lights and of rooms.
const vec4 LTC_SLANT_FACTOR = vec4(8.06, 15.0, 6.12, 12.2);
const vec4 LTC_HEIGHT_FACTOR = vec4(2.22, 4.6, 1.41, 2.36);
const vec4 LTC_SIZE_FACTOR = vec4(1.38, 2.29, 0.614, 2.34);
const vec4 LTC_WIDTH_DISCOUNT = vec4(0.0, 0.461, 0.0, 0.25);
const vec4 LTC_CHORD_BALANCE = vec4(1.12, 1.26, 1.22, 1.05);
const vec4 LTC_WIDTH_SCALE = vec4(4.43, 4.15, 6.12, 4.12);
const vec4 LTC_DOUBT_BY_SIZE = vec4(0.65, 0.874, 0.76, 0.9);
const vec4 LTC_DOUBT_BY_WIDTH = vec4(0.323, 0.273, 0.222, 0.25);
const vec4 LTC_DOUBT_BY_ROUNDNESS = vec4(1.01, 0.289, -0.0529, 0.78);
const vec4 LTC_DOUBT_BY_ALPHA = vec4(5.26, 0.0, 0.385, 0.0);
const vec4 LTC_DOUBT_BY_FRESNEL = vec4(4.9, 0.474, 2.42, 0.0);
const vec4 LTC_AXIS_GAIN = vec4(0.0, 1.24, 0.0, 0.0);
const vec4 LTC_RIM_LOSS = vec4(0.0, 0.375, 0.0, 0.0);
const vec4 LTC_CHORD_EXCESS = vec4(0.0, 2.07, 0.0, 0.0);
const vec4 LTC_FINE_CHORD_EXCESS = vec4(0.0, 1.58, 0.0, 0.0);
const vec4 LTC_SLOPE_BY_ROUGHNESS = vec4(0.97, 1.67, -0.808, 0.0);
const vec4 LTC_SLOPE_BY_FRESNEL = vec4(-0.242, 2.48, 2.1, 0.0);
const vec4 LTC_TOTALS_BY_ALPHA = vec4(1.2, 1.81, 0.0, 0.0);
const vec4 LTC_ARC_SHORTFALL = vec4(0.0865, 0.0936, 0.087, 0.0865);
const vec4 LTC_FINE_ARC_SHORTFALL = vec4(0.092, 0.0983, 0.092, 0.0865);
const vec4 LTC_TAIL_SPREAD = vec4(0.153, 0.726, 0.105, 0.0158);
const vec4 LTC_PEAK_NARROWING = vec4(0.26, 0.0, 0.25, 0.0);
const vec4 LTC_GRAZING_NARROWING = vec4(0.406, 0.0, 0.0, 0.0);
const vec4 LTC_ONE_READ_DOUBT = vec4(2.1, 0.204, 0.696, 2.48);

float ltc_tuned(LtcSurface surface, vec4 parts) {
    return dot(surface.family, parts);
}

// 0 at limits.x and 1 at limits.y.
float ltc_ramp(vec2 limits, float x) {
    return x * (1.0 / (limits.y - limits.x)) - limits.x / (limits.y - limits.x);
}
