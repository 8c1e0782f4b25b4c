
// ---- Tuned constants ----------------------------------------------------------------------------

// A light is a plain point under this `size` in cosine space, and this dip. Its shape counts in full from twice either.
const float LTC_TINY_SIZE = 0.025;
const float LTC_TINY_MATTE_SIZE = 0.008;
const float LTC_TINY_DIP = 0.45;
// A light is a point while its `size`, the sum of its squared half-angles, is under the first value,
// and is integrated from the second up. Between them the two results are mixed, so no seam shows.
const vec2 LTC_POINT_SIZE = vec2(0.09, 0.14);      // in cosine space
const vec2 LTC_POINT_REAL_SIZE = vec2(0.04, 0.07); // as the shaded point sees it
// The same for how far it reaches down, as a share of its height over the surface.
const vec2 LTC_POINT_DIP = vec2(0.75, 0.95);
// The same for the end of a tube, which is round from the second value up.
const vec2 LTC_ROUND_END_SIZE = vec2(0.06, 0.12);
// Under this size, a series takes the place of a rectangle's edges.
const float LTC_SERIES_SIZE = 0.018;
// The table's estimate of a light counts as at most this multiple of what the BRDF's reads give.
const float LTC_MOST_OVER_READS = 4.0;
// Under twice this roughness, a lobe is aimed at the mirror direction.
const float LTC_MIRROR_ROUGHNESS = 0.025;

// Each constant below has a part for each family of BRDFs: those like GGX, those with Gaussian tails,
// anisotropic ones, and the rest. The first scales the sizes in cosine space under which a light is a point.
const vec4 LTC_TOLERANCE = vec4(1.0, 0.3, 0.6, 0.3);
// The others minimise the error of ordinary lights and of rooms.
const vec4 LTC_SLANT_FACTOR = vec4(8.2, 14.0, 7.0, 10.5);
const vec4 LTC_HEIGHT_FACTOR = vec4(2.59, 2.2, 1.4, 2.2);
const vec4 LTC_SIZE_FACTOR = vec4(1.52, 2.5, 1.0, 2.0);
const vec4 LTC_WIDTH_DISCOUNT = vec4(0.231, 0.25, 0.0, 0.25);
const vec4 LTC_CHORD_BALANCE = vec4(1.11, 1.29, 1.17, 1.05);
const vec4 LTC_WIDTH_SCALE = vec4(4.56, 3.64, 4.5, 3.5);
const vec4 LTC_DOUBT_BY_SIZE = vec4(0.414, 0.741, 0.781, 0.5);
const vec4 LTC_DOUBT_BY_WIDTH = vec4(0.421, 0.228, 0.4, 0.118);
const vec4 LTC_DOUBT_BY_ROUNDNESS = vec4(0.407, 0.309, 0.614, 1.16);
const vec4 LTC_DOUBT_BY_SPREAD = vec4(1.07, 0.4, 2.5, 1.07);
const vec4 LTC_AXIS_GAIN = vec4(0.0, 1.52, 0.0, 0.0);
const vec4 LTC_RIM_LOSS = vec4(0.0, 0.553, 0.0, 0.0);
const vec4 LTC_CHORD_EXCESS = vec4(0.0, 1.83, 0.0, 0.0);
const vec4 LTC_SLOPE_BY_ROUGHNESS = vec4(0.214, 1.86, 0.3, 0.0);
const vec4 LTC_SLOPE_BY_FRESNEL = vec4(0.472, 1.46, 1.72, 0.0);
const vec4 LTC_ARC_SHORTFALL = vec4(0.0905, 0.0919, 0.0905, 0.0865);
const vec4 LTC_TAIL_SPREAD = vec4(0.148, 0.569, 0.1, 0.0158);

float ltc_tuned(LtcSurface surface, vec4 parts) {
    return dot(surface.family, parts);
}

// 0 at limits.x and 1 at limits.y.
float ltc_ramp(vec2 limits, float x) {
    return x * (1.0 / (limits.y - limits.x)) - limits.x / (limits.y - limits.x);
}
