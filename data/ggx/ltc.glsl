// Linearly Transformed Cosines, written by ltcfit.
// BRDF: ggx visibility=correlated; lobes shaped for F0 = 0.2
// Command: ltcfit fit -o DIR

// Area lights with Linearly Transformed Cosines (Heitz, Dupuy, Hill and Neubelt 2016).
// Written by ltcfit. You may use and change it without any condition.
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
// The lights are at the end of this file. To change a surface, see ltc_multiscatter,
// ltc_with_correction and ltc_with_horizon; to bring your own BRDF, see ltc_correct.

#ifndef LTC_INCLUDED
#define LTC_INCLUDED

const highp int LTC_LOBES = 1;
const highp float LTC_PI = 3.14159265;

// What is done about the part of a light that lies under the cosine's horizon.
const highp int LTC_CLIP = 0;   // cut it off
const highp int LTC_SPHERE = 1; // take the sphere that has the same vector form factor
const highp int LTC_RATIO = 2;  // approximate that sphere by a ratio
const highp int LTC_SMOOTH = 3; // let the cosine go on below 0; the surface has cut off nearly all of it

// What is read on each light, to correct the lobe there.
const highp int LTC_STOCK = 0; // nothing, as in engines' own shaders
const highp int LTC_FRESNEL = 1;
const highp int LTC_BRDF = 2; // and Fresnel

// One lobe as the table gives it: the rows of W, which maps the table's frame to cosine space.
struct LtcLobe {
    highp vec3 x;
    highp vec3 y;
    highp vec3 z;
    highp float magnitude;
    highp float fresnel;
};

// Where a table is read, and the table's frame there.
struct LtcPoint {
    highp vec3 x; // the frame's axes in the caller's space; x is the rougher direction
    highp vec3 y;
    highp vec3 z;
    highp float handedness;
    bool symmetric; // in y, so W is [a 0 b; 0 c 0; d 0 e]
    highp vec3 view; // in that frame
    highp float roughness;
    highp float ratio;   // the smaller roughness over the larger
    highp float azimuth; // of the view, up to pi / 2
};

// The rows of the map from the caller's space to cosine space, and how lights are cut there.
struct LtcSpace {
    highp vec3 x;
    highp vec3 y;
    highp vec3 z;
    bool matte; // lights stay in the caller's space, and the cosine is about z
    highp vec3 up;    // light counts where dot(up, position) + lift > 0
    highp float lift;
    highp vec3 tilt; // `up` in cosine space
    highp int horizon;
    highp float determinant;
};

// The way back from cosine space to the table's frame: the columns of M, scaled so that pi det M = 1.
struct LtcInverse {
    highp vec3 x;
    highp vec3 y;
    highp vec3 z;
};

// A material seen from one direction. Make it once and use it for every light.
struct LtcSurface {
    LtcSpace space[LTC_LOBES];
    LtcLobe lobe[LTC_LOBES];
    LtcInverse back[LTC_LOBES];
    highp vec3 color[LTC_LOBES];         // what each lobe reflects in all, by Schlick's term
    highp float sky_gain[LTC_LOBES];     // the factor, less 1, that gives the whole sky a share of 1
    highp vec3 fresnel_slope[LTC_LOBES]; // how the share of each one's Fresnel part falls with F
    highp int lobes;
    LtcPoint at;
    highp vec3 head_on; // F0
    highp vec3 grazing; // F90
    highp vec3 gain;    // on all that it reflects
    bool schlick; // false if its Fresnel term is your own, or has one of the next two parts as well
    highp vec3 edge_dip; // see ltc_with_f82
    highp vec3 dielectric; // the weight of the exact term's excess over Schlick's, at the next index
    highp float index;
    highp vec3 view; // in the table's frame, and with `alpha` held off 0 for the BRDF
    highp vec2 alpha;
    highp int table;
    highp float parameter; // of the BRDF, where its table varies one
    highp int correction;
    highp int samples;           // how often the BRDF is read on a light: 1, 3 or 5
    highp float side;            // -1 if it is lit from underneath
    highp float fit_reflectance; // the F0 that the lobes are shaped for
    highp vec4 family;           // which part of each tuned constant applies: one 1, and three 0s
    highp float tail_spread;     // how much broader than its lobe the BRDF is, far from the mirror direction
};

// |a|^2 + least. The abs() is free, and stops compilers from breaking up the multiply-adds.
highp float ltc_square(highp vec3 a, highp float least) {
    return abs(a.x * a.x + least) + a.y * a.y + a.z * a.z;
}

// Zero stays zero.
highp vec3 ltc_unit(highp vec3 a) {
    return a * inversesqrt(ltc_square(a, 1e-36));
}

// Some unit vector at right angles to a unit vector.
highp vec3 ltc_perpendicular(highp vec3 a) {
    return ltc_unit(abs(a.z) < 0.7 ? vec3(-a.y, a.x, 0.0) : vec3(0.0, -a.z, a.y));
}

highp float ltc_saturate(highp float x) {
    return clamp(x, 0.0, 1.0);
}

// Unlike sign(), never 0.
highp float ltc_sign(highp float x) {
    return x < 0.0 ? -1.0 : 1.0;
}

// atan(sqrt(x)) / sqrt(x) for x > -0.04 (Abramowitz and Stegun 4.4.49). The built-in inverse
// functions are too coarse for edge integrals, which nearly cancel.
highp float ltc_atan_ratio(highp float x) {
    highp float y = x > 1.0 ? 1.0 / x : x;
    highp float series = 1.0 + y * (-0.3333314528 + y * (0.1999355085 + y * (-0.1420889944
        + y * (0.1065626393 + y * (-0.07528964 + y * (0.0429096138
        + y * (-0.0161657367 + y * 0.0028662257)))))));
    return x > 1.0 ? 0.5 * LTC_PI * sqrt(abs(y)) - series * y : series;
}

// The angle of (x, y) from -pi to pi, and 0 for the origin.
highp float ltc_angle(highp float x, highp float y) {
    highp float slope = min(abs(x), abs(y)) / max(max(abs(x), abs(y)), 1e-36);
    highp float octant = slope * ltc_atan_ratio(slope * slope);
    highp float quadrant = abs(y) > abs(x) ? 0.5 * LTC_PI - octant : octant;
    return ltc_sign(y) * (x < 0.0 ? LTC_PI - quadrant : quadrant);
}

// For the positive matrix [m.x m.y; m.y m.z]: the eigenvector of its larger eigenvalue, of no set
// length, and then the difference of the eigenvalues over their sum.
highp vec3 ltc_major_axis(highp vec3 m) {
    highp vec2 skew = vec2(m.x - m.z, 2.0 * m.y) / max(m.x + m.z, 1e-30);
    highp float elongation = sqrt(dot(skew, skew) + 1e-12);
    return vec3(skew.x > 0.0 ? vec2(elongation + skew.x, skew.y) : vec2(skew.y, elongation - skew.x), elongation);
}

// The unit tangent towards a direction; any tangent if that direction is along the normal.
highp vec3 ltc_tangent(highp vec3 normal, highp vec3 direction) {
    highp vec3 across = cross(normal, direction);
    bool along_normal = dot(across, across) <= 1e-13 * dot(direction, direction);
    return along_normal ? ltc_perpendicular(normal) : ltc_unit(cross(across, normal));
}

highp vec3 ltc_map(LtcSpace space, highp vec3 p) {
    return space.matte ? p : vec3(dot(space.x, p), dot(space.y, p), dot(space.z, p));
}

// -1 in front of a flat light, 1 behind it, and 0 where it shows nothing.
highp float ltc_winding(highp vec3 normal, highp vec3 position, bool two_sided) {
    highp float away = dot(normal, position);
    highp float behind = away > 0.0 && two_sided ? 1.0 : 0.0;
    return away < 0.0 ? -1.0 : behind;
}

// ---- Tuned constants ----------------------------------------------------------------------------

// A light's `size` is the sum of its squared half-angles, and its dip is how far it reaches down, as a
// share of its height over the surface. Under these it is a plain point, and from twice either one its
// shape counts in full.
const highp float LTC_TINY_SIZE = 0.035; // in cosine space
const highp float LTC_TINY_MATTE_SIZE = 0.005;
const highp float LTC_TINY_DIP = 0.45;
// A light is one read of the BRDF under the first value, and is integrated from the second up.
// Between them the two results are mixed, so no seam shows.
const highp vec2 LTC_POINT_SIZE = vec2(0.09, 0.14);      // in cosine space
const highp vec2 LTC_POINT_REAL_SIZE = vec2(0.04, 0.07); // as the shaded point sees it
const highp vec2 LTC_POINT_DIP = vec2(0.75, 0.95);
// The same for the end of a tube, which is round from the second value up.
const highp vec2 LTC_ROUND_END_SIZE = vec2(0.06, 0.12);
// Glass's step is blurred by these shares of a light's depth, of its width, and of its nodes' range.
const highp vec3 LTC_STEP_BLUR = vec3(0.3, 0.15, 0.5);
// Glass's lobe fits large lights well, so its reads are doubted by this much more times |F|^2.
const highp float LTC_GLASS_DOUBT = 1.5;
// A chord keeps off a side of its box by the first value over that side's size, and at most by the second.
const highp vec2 LTC_MEETING_MARGIN = vec2(3e-4, 0.1);
// Under this size, a series takes the place of a rectangle's edges.
const highp float LTC_SERIES_SIZE = 0.018;
// The table's estimate of a light counts as at most this multiple of what the BRDF's reads give.
const highp float LTC_MOST_OVER_READS = 4.0;
// A Fresnel term other than Schlick's is read to either side of a chord, by x times the light's area over
// its length in cosine space, and by at most y.
const highp vec2 LTC_ACROSS = vec2(1.1, 0.65);
// Under twice this roughness, a lobe is aimed at the mirror direction.
const highp float LTC_MIRROR_ROUGHNESS = 0.025;

// Each constant below has a part for each family of BRDFs: those like GGX, those with Gaussian tails,
// anisotropic ones, and the rest. The first scales the sizes in cosine space under which a light is a point.
const highp vec4 LTC_TOLERANCE = vec4(1.0, 0.3, 0.6, 0.3);
// The others minimise the error of ordinary lights and of rooms.
const highp vec4 LTC_SLANT_FACTOR = vec4(8.06, 15.0, 6.12, 12.2);
const highp vec4 LTC_HEIGHT_FACTOR = vec4(2.22, 4.6, 1.41, 2.36);
const highp vec4 LTC_SIZE_FACTOR = vec4(1.38, 2.29, 0.614, 2.34);
const highp vec4 LTC_WIDTH_DISCOUNT = vec4(0.0, 0.461, 0.0, 0.25);
const highp vec4 LTC_CHORD_BALANCE = vec4(1.12, 1.26, 1.22, 1.05);
const highp vec4 LTC_WIDTH_SCALE = vec4(4.43, 4.15, 6.12, 4.12);
const highp vec4 LTC_DOUBT_BY_SIZE = vec4(0.65, 0.874, 0.76, 0.9);
const highp vec4 LTC_DOUBT_BY_WIDTH = vec4(0.323, 0.273, 0.222, 0.25);
const highp vec4 LTC_DOUBT_BY_ROUNDNESS = vec4(1.01, 0.289, -0.0529, 0.78);
const highp vec4 LTC_DOUBT_BY_ALPHA = vec4(5.26, 0.0, 0.385, 0.0);
const highp vec4 LTC_DOUBT_BY_FRESNEL = vec4(4.9, 0.474, 2.42, 0.0);
const highp vec4 LTC_AXIS_GAIN = vec4(0.0, 1.24, 0.0, 0.0);
const highp vec4 LTC_RIM_LOSS = vec4(0.0, 0.375, 0.0, 0.0);
const highp vec4 LTC_CHORD_EXCESS = vec4(0.0, 2.07, 0.0, 0.0);
const highp vec4 LTC_FINE_CHORD_EXCESS = vec4(0.0, 1.58, 0.0, 0.0);
const highp vec4 LTC_SLOPE_BY_ROUGHNESS = vec4(0.97, 1.67, -0.808, 0.0);
const highp vec4 LTC_SLOPE_BY_FRESNEL = vec4(-0.242, 2.48, 2.1, 0.0);
const highp vec4 LTC_TOTALS_BY_ALPHA = vec4(1.2, 1.81, 0.0, 0.0);
const highp vec4 LTC_ARC_SHORTFALL = vec4(0.0865, 0.0936, 0.087, 0.0865);
const highp vec4 LTC_FINE_ARC_SHORTFALL = vec4(0.092, 0.0983, 0.092, 0.0865);
const highp vec4 LTC_TAIL_SPREAD = vec4(0.153, 0.726, 0.105, 0.0158);
const highp vec4 LTC_PEAK_NARROWING = vec4(0.26, 0.0, 0.25, 0.0);
const highp vec4 LTC_GRAZING_NARROWING = vec4(0.406, 0.0, 0.0, 0.0);
const highp vec4 LTC_ONE_READ_DOUBT = vec4(2.1, 0.204, 0.696, 2.48);

highp float ltc_tuned(LtcSurface surface, highp vec4 parts) {
    return dot(surface.family, parts);
}

// 0 at limits.x and 1 at limits.y.
highp float ltc_ramp(highp vec2 limits, highp float x) {
    return x * (1.0 / (limits.y - limits.x)) - limits.x / (limits.y - limits.x);
}

// ---- Materials ----------------------------------------------------------------------------------

// `roughness` is the square root of alpha. A normal that faces away is taken as seen edge on.
LtcPoint ltc_point(highp vec3 normal, highp vec3 view, highp float roughness) {
    LtcPoint at;
    at.x = ltc_tangent(normal, view);
    at.y = cross(normal, at.x);
    at.z = normal;
    at.handedness = 1.0;
    at.symmetric = true;
    highp float cosine = ltc_saturate(dot(normal, view));
    at.view = vec3(cosine > 0.0 ? dot(view, at.x) : 1.0, 0.0, cosine);
    at.roughness = clamp(roughness, 0.0, 1.0);
    at.ratio = 1.0;
    at.azimuth = 0.0;
    return at;
}

// F0 x + (F90 - F0) y, where x is an integral of the BRDF and y is that with (1 - V.H)^5 in it.
highp vec3 ltc_schlick_color(LtcSurface surface, highp vec2 integrals) {
    return (surface.head_on * surface.gain) * integrals.x
        + ((surface.grazing - surface.head_on) * surface.gain) * integrals.y;
}

// Sets lobe k, whose W acts in the frame of surface.at. Call ltc_with_horizon after the last.
LtcSurface ltc_with_lobe(LtcSurface surface, highp int k, LtcLobe lobe) {
    LtcPoint at = surface.at;
    LtcLobe w = lobe;
    LtcSpace space = surface.space[k];
    LtcInverse back;
    // A mirroring map reverses every outline. The cosine is symmetric, so W's second row is
    // mirrored back.
    if (at.symmetric) {
        highp float scale = inversesqrt(max(dot(w.x.xz, w.x.xz) + w.y.y * w.y.y, 1e-36));
        highp vec4 m = vec4(w.x.xz, w.z.xz) * scale;
        highp float minor = m.x * m.w - m.y * m.z;
        highp float across = abs(w.y.y) * scale * ltc_sign(minor);
        w.x = vec3(m.x, 0.0, m.y);
        w.y = vec3(0.0, across, 0.0);
        w.z = vec3(m.z, 0.0, m.w);
        space.x = m.x * at.x + m.y * at.z;
        space.y = across * at.y;
        space.z = m.z * at.x + m.w * at.z;
        back.x = vec3(across * m.w, 0.0, -across * m.z);
        back.y = vec3(0.0, minor, 0.0);
        back.z = vec3(-across * m.y, 0.0, across * m.x);
        space.determinant = minor * across;
    } else {
        highp float scale = inversesqrt(max(dot(w.x, w.x) + dot(w.y, w.y), 1e-36));
        w.y *= scale * ltc_sign(dot(w.x, cross(w.y, w.z))) * at.handedness;
        w.x *= scale;
        w.z *= scale;
        space.x = w.x.x * at.x + w.x.y * at.y + w.x.z * at.z;
        space.y = w.y.x * at.x + w.y.y * at.y + w.y.z * at.z;
        space.z = w.z.x * at.x + w.z.y * at.y + w.z.z * at.z;
        back.x = cross(w.y, w.z) * at.handedness;
        back.y = cross(w.z, w.x) * at.handedness;
        back.z = cross(w.x, w.y) * at.handedness;
        space.determinant = dot(w.x, back.x);
    }
    // The adjugate has the determinant (det W)^2.
    highp float shrink = pow(sqrt(LTC_PI) * max(space.determinant, 1e-30), -2.0 / 3.0);
    back.x *= shrink;
    back.y *= shrink;
    back.z *= shrink;
    space.matte = false;
    w.magnitude = max(lobe.magnitude, 0.0);
    w.fresnel = clamp(lobe.fresnel, 0.0, w.magnitude);
    LtcSurface next = surface;
    next.lobe[k] = w;
    next.space[k] = space;
    next.back[k] = back;
    next.color[k] = ltc_schlick_color(surface, vec2(w.magnitude, w.fresnel));
    // A rough lobe's Fresnel part lies nearer to the far horizon than the rest of it.
    highp vec3 backwards = at.symmetric ? vec3(w.x.x, 0.0, w.z.x) * at.view.x
        : vec3(dot(w.x.xy, at.view.xy), dot(w.y.xy, at.view.xy), dot(w.z.xy, at.view.xy));
    highp float sine = at.symmetric ? at.view.x : length(at.view.xy);
    highp float steepness = ltc_tuned(surface, LTC_SLOPE_BY_ROUGHNESS) * at.roughness
        + ltc_tuned(surface, LTC_SLOPE_BY_FRESNEL) * w.fresnel / max(w.magnitude, 1e-30);
    next.fresnel_slope[k] = ltc_unit(backwards) * (sine * at.roughness * steepness);
    next.lobes = k + 1;
    return next;
}

// Chooses how lights are cut. three.js uses LTC_RATIO, and the published shader LTC_CLIP; neither
// clips to the surface.
// This file cuts by one plane. Asked for both, it takes LTC_SPHERE for the second.
LtcSurface ltc_with_horizon(LtcSurface surface, highp int method, bool clip_to_surface) {
    // Only the BRDF fills in the tails that LTC_SMOOTH loses, and only for one lobe that is not Gaussian.
    // One read does so for a round one.
    bool plain = surface.at.symmetric && surface.side > 0.0;
    bool filled = surface.correction == LTC_BRDF && surface.lobes == 1 && surface.family.y == 0.0
        && (surface.samples > 1 || plain);
    highp int horizon = method == LTC_SMOOTH && !filled ? LTC_SPHERE : method;
    LtcSurface next = surface;
    for (highp int k = 0; k < LTC_LOBES; k++) {
        LtcSpace space = surface.space[k];
        LtcInverse back = surface.back[k];
        bool cuts = clip_to_surface || (space.matte && horizon == LTC_CLIP);
        highp vec3 tilt = ltc_unit(vec3(back.x.z, back.y.z, back.z.z)) * surface.side;
        space.up = cuts ? surface.at.z * surface.side : vec3(0.0);
        space.lift = cuts ? 0.0 : 1.0;
        space.tilt = space.matte ? space.up : tilt;
        space.horizon = space.matte && (cuts || method == LTC_SMOOTH) ? LTC_SMOOTH : horizon;
        if (space.horizon == LTC_CLIP && !cuts) {
            space.up = space.z;
            space.lift = 0.0;
            space.tilt = vec3(0.0, 0.0, 1.0);
        } else if (space.horizon == LTC_CLIP) {
            space.horizon = LTC_SPHERE;
        }
        next.space[k] = space;
        // The sky is a hemisphere about `tilt`, whose vector form factor is `tilt` itself.
        highp float sky = horizon == LTC_SMOOTH ? tilt.z : 0.5 + 0.5 * tilt.z;
        next.sky_gain[k] = space.matte ? 0.0 : 1.0 / max(sky, 0.5) - 1.0;
    }
    return next;
}

// Leaves out the BRDF with LTC_FRESNEL, or the whole correction with LTC_STOCK.
LtcSurface ltc_with_correction(LtcSurface surface, highp int correction) {
    LtcSurface next = surface;
    next.correction = min(surface.correction, correction);
    next.samples = next.correction == LTC_BRDF ? surface.samples : 1;
    if (surface.space[0].horizon == LTC_SMOOTH) {
        next = ltc_with_horizon(next, LTC_SMOOTH, surface.space[0].lift == 0.0);
    }
    return next;
}

// A surface whose one lobe is the plain cosine. It needs no table.
LtcSurface ltc_cosine(LtcPoint at, highp vec3 f0, highp vec3 f90) {
    LtcLobe lobe;
    lobe.x = vec3(1.0, 0.0, 0.0);
    lobe.y = vec3(0.0, 1.0, 0.0);
    lobe.z = vec3(0.0, 0.0, 1.0);
    lobe.magnitude = 1.0;
    lobe.fresnel = 0.0;
    LtcSurface surface;
    for (highp int k = 0; k < LTC_LOBES; k++) {
        surface.space[k].x = lobe.x;
        surface.space[k].y = lobe.y;
        surface.space[k].z = at.z;
        surface.space[k].matte = true;
        surface.space[k].up = at.z;
        surface.space[k].lift = 0.0;
        surface.space[k].tilt = at.z;
        surface.space[k].horizon = LTC_SMOOTH;
        surface.space[k].determinant = 1.0;
        surface.lobe[k] = lobe;
        surface.back[k].x = lobe.x * pow(LTC_PI, -1.0 / 3.0);
        surface.back[k].y = lobe.y * pow(LTC_PI, -1.0 / 3.0);
        surface.back[k].z = lobe.z * pow(LTC_PI, -1.0 / 3.0);
        surface.color[k] = f0;
        surface.sky_gain[k] = 0.0;
        surface.fresnel_slope[k] = vec3(0.0);
    }
    surface.lobes = 1;
    surface.at = at;
    surface.head_on = f0;
    surface.grazing = f90;
    surface.gain = vec3(1.0);
    surface.schlick = true;
    surface.edge_dip = vec3(0.0);
    surface.dielectric = vec3(0.0);
    surface.index = 0.0;
    surface.view = vec3(at.view.xy, max(at.view.z, 1e-4));
    highp vec2 roughness = at.roughness * vec2(1.0, at.ratio);
    surface.alpha = max(roughness * roughness, vec2(3e-5, 3e-5));
    surface.table = 0;
    surface.parameter = 0.0;
    surface.correction = LTC_STOCK;
    surface.samples = 1;
    surface.side = 1.0;
    surface.fit_reflectance = 1.0;
    surface.family = vec4(0.0, 0.0, 0.0, 1.0);
    surface.tail_spread = 0.0;
    return surface;
}

LtcSurface ltc_lambert(highp vec3 normal, highp vec3 albedo) {
    return ltc_cosine(ltc_point(normal, normal, 1.0), albedo, albedo);
}

// Give this to ltc_rect_vector and its kin to get the vector form factor in your own space. Its dot
// product with the normal is the Lambert integral, and it points to where the light comes from.
LtcSpace ltc_lambert_space(highp vec3 normal) {
    return ltc_lambert(normal, vec3(0.0)).space[0];
}

// Scales all that a surface reflects, as the layers above it do.
LtcSurface ltc_weighted(LtcSurface surface, highp vec3 weight) {
    LtcSurface next = surface;
    next.gain *= weight;
    for (highp int k = 0; k < LTC_LOBES; k++) {
        next.color[k] *= weight;
    }
    return next;
}

// Gives a metal the F82 tint of Kutz, Hasan and Edmondson 2021, which scales Schlick's term where
// V.H is 1 / 7.
LtcSurface ltc_with_f82(LtcSurface surface, highp vec3 tint) {
    LtcSurface next = surface;
    next.schlick = false;
    // There (1 - V.H)^5 is 0.46266, and the dip's shape V.H (1 - V.H)^6 is 1 / 17.651.
    next.edge_dip = mix(surface.head_on, surface.grazing, 0.46266) * (1.0 - tint) * 17.651;
    return next;
}

// Puts the exact Fresnel term of a dielectric in place of F0 and F90. `index` is its index of
// refraction over that of the medium on the view's side.
LtcSurface ltc_with_ior(LtcSurface surface, highp float index) {
    highp float amplitude = (index - 1.0) / (index + 1.0);
    highp float reflects = max(surface.side, 0.0);
    LtcSurface next = surface;
    next.head_on = vec3(mix(1.0 - amplitude * amplitude, amplitude * amplitude, reflects));
    next.grazing = vec3(reflects);
    next.schlick = false;
    next.dielectric = vec3(surface.side);
    next.index = surface.side > 0.0 ? index : max(index, 1.0 / index);
    for (highp int k = 0; k < LTC_LOBES; k++) {
        next.color[k] = ltc_schlick_color(next, vec2(surface.lobe[k].magnitude, surface.lobe[k].fresnel));
    }
    return next;
}

// Gives a single-scattering specular table back the light that bounces more than once, by the
// factor 1 + F0 (1 / E - 1) (Turquin 2019). E is what the surface reflects of the whole sky, so a
// white metal in a white furnace reflects exactly 1. Call it after the other changes.
LtcSurface ltc_multiscatter(LtcSurface surface, highp vec3 f0) {
    highp float albedo = 0.0;
    for (highp int k = 0; k < LTC_LOBES; k++) {
        highp float share = surface.correction == LTC_STOCK ? 1.0 / (1.0 + surface.sky_gain[k]) : 1.0;
        albedo += k < surface.lobes ? surface.lobe[k].magnitude * share : 0.0;
    }
    return ltc_weighted(surface, 1.0 + f0 * (1.0 / max(albedo, 1e-3) - 1.0));
}

// ---- Small lights -------------------------------------------------------------------------------

// A flat stand-in for a light of any shape, with its centroid and its second moments: the
// parallelogram center +- u +- v, or the ellipse inside that.
struct LtcBox {
    highp vec3 center;
    highp vec3 u;
    highp vec3 v;
    bool is_round;
    highp float bound;       // how far the light reaches, in units of u and v
    highp float least_size;  // of a vector form factor whose direction rounding does not spoil
    bool shows;        // false if it faces away, or lies under the surface
    highp float solid_angle; // as if all of it were at `center`; not over 0 if it faces away
    highp vec3 heights;      // of center, u and v over the surface
    highp float depth;       // how far it reaches below `center`
    highp float nearness;    // 1 / |center|
    highp float size;        // (|u|^2 + |v|^2) / |center|^2
    highp vec2 slant;        // (center.u, center.v) / |center|^2
};

// Nothing here depends on the lobe, so compilers share it between a pixel's surfaces. The caller
// sets the solid angle.
LtcBox ltc_box(LtcSpace space, highp vec3 center, highp vec3 u, highp vec3 v, bool is_round) {
    LtcBox box;
    box.center = center;
    box.u = u;
    box.v = v;
    box.is_round = is_round;
    box.bound = 1.0;
    box.least_size = is_round ? 1e-6 : 1e-5;
    box.heights = vec3(dot(space.up, center) + space.lift, dot(space.up, u), dot(space.up, v));
    box.depth = is_round ? length(box.heights.yz) : abs(box.heights.y) + abs(box.heights.z);
    box.shows = box.heights.x > -box.depth;
    box.nearness = inversesqrt(ltc_square(center, 1e-24));
    highp float squared = box.nearness * box.nearness;
    box.size = ltc_square(u, dot(v, v)) * squared;
    box.slant = vec2(dot(center, u), dot(center, v)) * squared;
    box.solid_angle = 0.0;
    return box;
}

// A spot is a box with no shape, for a light that is tiny. Each shape has one that costs little.
LtcBox ltc_spot(LtcSpace space, highp vec3 center, highp float squares, highp float depth) {
    LtcBox spot = ltc_box(space, center, vec3(0.0), vec3(0.0), false);
    spot.size = squares * (spot.nearness * spot.nearness);
    spot.depth = depth;
    return spot;
}

// A rectangle or an ellipse is its own box.
LtcBox ltc_flat_box(LtcSpace space, highp vec3 center, highp vec3 u, highp vec3 v, bool two_sided, bool is_round) {
    LtcBox box = ltc_box(space, center, u, v, is_round);
    highp float away = dot(cross(u, v), center);
    box.shows = box.shows && (two_sided ? away != 0.0 : away < 0.0);
    box.solid_angle = (two_sided ? abs(away) : -away) * box.nearness * (box.nearness * box.nearness)
        * (is_round ? LTC_PI : 4.0);
    return box;
}

// Its spot has the factor of ltc_second_order for a light that faces the point.
LtcBox ltc_flat_spot(LtcBox box) {
    LtcBox spot = box;
    spot.solid_angle /= 1.0 + (box.is_round ? 0.5 : 2.0 / 3.0) * box.size;
    return spot;
}

// A box as a point light: its direction in the table's frame, and its solid angle.
highp vec4 ltc_as_point(LtcSurface surface, LtcBox box) {
    return vec4(vec3(dot(surface.at.x, box.center), dot(surface.at.y, box.center), box.heights.x) * box.nearness,
        box.solid_angle);
}

// A point light takes a reflection whose BRDF can be read, and a surface that cuts its lights.
bool ltc_takes_points(LtcSurface surface) {
    LtcSpace space = surface.space[0];
    return (space.matte || (surface.correction == LTC_BRDF && surface.side > 0.0)) && space.lift == 0.0;
}

// A light is tiny, and its shape does not matter, while xy is at most zw. The first pair bounds its
// `size` in cosine space by that of its worst orientation, and the second is its dip.
highp vec4 ltc_bulk(LtcSurface surface, LtcBox spot) {
    highp vec3 light = ltc_as_point(surface, spot).xyz;
    highp float room = LTC_TINY_MATTE_SIZE;
    for (highp int k = 0; k < LTC_LOBES; k++) {
        LtcLobe lobe = surface.lobe[k];
        highp vec2 in_plane = vec2(dot(lobe.x.xz, light.xz), dot(lobe.z.xz, light.xz));
        highp vec3 w = surface.at.symmetric ? vec3(in_plane.x, lobe.y.y * light.y, in_plane.y)
            : vec3(dot(lobe.x, light), dot(lobe.y, light), dot(lobe.z, light));
        highp float most = max(dot(lobe.x, lobe.x), max(dot(lobe.y, lobe.y), dot(lobe.z, lobe.z)));
        highp float own = ltc_square(w, 1e-24) * (LTC_TINY_SIZE * ltc_tuned(surface, LTC_TOLERANCE) / most);
        if (!surface.space[0].matte && (k == 0 || k < surface.lobes)) {
            room = k == 0 ? own : min(room, own);
        }
    }
    return ltc_takes_points(surface) ? vec4(spot.size, spot.depth, room, spot.heights.x * LTC_TINY_DIP)
        : vec4(1.0, 1.0, 0.0, 0.0);
}

// A box's `slant` and `size` in cosine space.
highp vec3 ltc_mapped_shape(LtcSpace space, LtcBox box) {
    highp vec3 c = ltc_map(space, box.center);
    highp vec3 x = ltc_map(space, box.u);
    highp vec3 y = ltc_map(space, box.v);
    return vec3(dot(c, x), dot(c, y), ltc_square(x, dot(y, y))) * (1.0 / ltc_square(c, 1e-24));
}

// A light's extent is how much of it is integrated, from 0 if a point light can stand for it, to 1. This
// is the extent as the shaded point sees it,
highp float ltc_extent(LtcSurface surface, LtcBox spot) {
    highp float dip = (spot.depth + 1e-24) / max(spot.heights.x, 1e-30);
    highp float extent = max(ltc_ramp(LTC_POINT_REAL_SIZE, spot.size), ltc_ramp(LTC_POINT_DIP, dip));
    return ltc_takes_points(surface) ? ltc_saturate(extent) : 1.0;
}

// and this is the extent beside the lobes.
highp float ltc_mapped_extent(LtcSurface surface, LtcBox box) {
    highp float size = 0.0;
    for (highp int k = 0; k < LTC_LOBES; k++) {
        if (!surface.space[0].matte && (k == 0 || k < surface.lobes)) {
            size = max(size, ltc_mapped_shape(surface.space[k], box).z);
        }
    }
    return ltc_saturate(ltc_ramp(LTC_POINT_SIZE * ltc_tuned(surface, LTC_TOLERANCE), size));
}

// What a small light's shape adds to a point light, as a factor. Lambert's form factor is the integral
// of p.z / |p|^4 over a flat light. Let the points of a box have the variance m along u and v. Then the
// integrand's mean over its value at the centre c is, with 0.7 for the terms of fourth order,
//
//     (1 + x + 0.7 x^2) / (1 + 2 m size),   x = m (12 |slant|^2 - 4 slant.(u.z, v.z) / c.z).
//
// A lobe has the same in cosine space. There p.z tends to 0 in tails where the BRDF does not, so heights
// are taken over the surface, and the three factors are tuned.
highp float ltc_second_order(LtcSurface surface, LtcBox box) {
    highp vec3 shape = vec3(box.slant, box.size);
    highp vec3 factors = vec3(12.0, 4.0, 2.0);
    if (!surface.space[0].matte) {
        shape = ltc_mapped_shape(surface.space[0], box);
        factors = vec3(ltc_tuned(surface, LTC_SLANT_FACTOR), ltc_tuned(surface, LTC_HEIGHT_FACTOR),
            ltc_tuned(surface, LTC_SIZE_FACTOR));
    }
    factors *= box.is_round ? 0.25 : 1.0 / 3.0;
    highp vec2 climb = box.heights.yz * (factors.y / max(box.heights.x, 1e-30));
    highp float x = dot(shape.xy, shape.xy * factors.x - climb);
    return (1.0 + x * (1.0 + 0.7 * x)) / (1.0 + factors.z * shape.z);
}

// ---- Where the BRDF is read -----------------------------------------------------------------------
//
// In cosine space, a thin strip's vector form factor is in proportion to the integral of its unit
// direction w over s, the sine of the angle from the strip's nearest point. So the BRDF is read at
// Gauss-Legendre nodes in s, on the light's longest chord through its mean direction.

struct LtcChord {
    highp vec3 foot; // in the table's frame, a node lies along foot sqrt(1 - s^2) + along s
    highp vec3 along;
    highp vec3 across;  // foot +- across are the feet of two more chords, which span the light's width
    highp float middle; // s runs over middle +- reach
    highp float reach;
    highp float weight; // of the mean over the nodes
    highp float doubt;  // from 0 where they stand for the whole light, to 1 where the table must
};

// M w. A solid angle at a unit w grows by det M / |M w|^3 on the way.
highp vec3 ltc_unwarp(LtcSurface surface, highp int k, highp vec3 w) {
    LtcInverse back = surface.back[k];
    highp vec2 in_plane = back.x.xz * w.x + back.z.xz * w.z;
    return surface.at.symmetric ? vec3(in_plane.x, back.y.y * w.y, in_plane.y) : back.x * w.x + back.y * w.y + back.z * w.z;
}

// Where F meets the plane of a box, whose center, u and v are c, x and y in cosine space. It is in
// units of u and v, and inside the box: by little on a side that is long beside the lobe, and by more on a
// short one, across which F is too coarse to place it.
highp vec2 ltc_meeting(LtcBox box, highp vec3 c, highp vec3 x, highp vec3 y, highp vec3 f) {
    highp vec3 across = cross(c, f);
    highp float facing = dot(f, cross(x, y));
    highp vec2 at = vec2(dot(across, y), -dot(across, x)) * ltc_sign(facing);
    highp vec2 squares = vec2(dot(x, x), dot(y, y)) + 1e-30;
    highp vec2 limit = box.bound - min((LTC_MEETING_MARGIN.x * dot(c, c)) / squares, LTC_MEETING_MARGIN.yy);
    highp float least = abs(facing) + 1e-36;
    return box.is_round ? at / max(least, length(at / limit)) : clamp(at / least, -limit, limit);
}

// How far back and forth the line at + t way runs inside the box and above the surface.
highp vec2 ltc_chord_ends(LtcBox box, highp vec2 at, highp vec2 way) {
    highp vec2 per_way = 1.0 / (abs(way) + 1e-12);
    highp vec2 passed = at * way * per_way * per_way;
    highp vec2 back = box.bound * per_way + passed;
    highp vec2 forth = box.bound * per_way - passed;
    highp vec2 ends = vec2(min(back.x, back.y), min(forth.x, forth.y));
    if (box.is_round) {
        highp float along = dot(at, way);
        ends = sqrt(max(box.bound * box.bound - dot(at, at) + along * along, 0.0)) + vec2(along, -along);
    }
    highp float slope = dot(box.heights.yz, way);
    highp float to_surface = max(box.heights.x + dot(box.heights.yz, at), 0.0) / (abs(slope) + 1e-18);
    return slope > 0.0 ? vec2(min(ends.x, to_surface), ends.y) : vec2(ends.x, min(ends.y, to_surface));
}

// One chord cannot stand for a light that is wide across it, near the lobe's axis, nor for one that takes
// in a rough lobe's rim. `breadth` is the light's area over the chord's length.
highp float ltc_chord_doubt(LtcSurface surface, highp vec3 mean, highp float size, highp float breadth, highp float elongation) {
    highp float width = ltc_saturate(ltc_tuned(surface, LTC_WIDTH_SCALE) * breadth);
    highp float doubt = ltc_tuned(surface, LTC_DOUBT_BY_WIDTH) * width * width * max(mean.z, 0.0)
        + size * (ltc_tuned(surface, LTC_DOUBT_BY_SIZE) * size + ltc_tuned(surface, LTC_DOUBT_BY_ROUNDNESS) * (1.0 - elongation));
    return doubt + ltc_tuned(surface, LTC_DOUBT_BY_ALPHA) * surface.alpha.x * (size * size) * (size * size);
}

// `mean` is the direction of F, and `size` its length.
LtcChord ltc_chord(LtcSurface surface, highp int k, LtcBox box, highp vec3 mean, highp float size) {
    highp vec3 c = ltc_map(surface.space[k], box.center);
    highp vec3 x = ltc_map(surface.space[k], box.u);
    highp vec3 y = ltc_map(surface.space[k], box.v);
    // Far out in a sharp lobe's tails, rounding leaves F no direction within the light, and the middle of
    // the part above the surface stands for it.
    highp float resolved = ltc_saturate(ltc_ramp(vec2(1.0, 8.0) * box.least_size, size));
    highp vec2 slope = box.heights.yz;
    highp float sunk = ltc_saturate(0.5 - 0.5 * box.heights.x / (box.depth + 1e-30));
    highp vec2 middle = slope * (sunk * inversesqrt(dot(slope, slope) + 1e-30));
    highp vec2 at = mix(middle, ltc_meeting(box, c, x, y, mean), resolved);

    // The longest chord follows the first eigenvector of the Gram matrix of x and y. At a slanting
    // view the lobe errs most in the plane of incidence, so the other direction counts for less.
    highp vec3 weights = vec3(1.0, 1.0 - ltc_tuned(surface, LTC_WIDTH_DISCOUNT) * surface.view.x * surface.view.x, 1.0);
    highp vec3 major = ltc_major_axis(vec3(dot(x * weights, x), dot(x * weights, y), dot(y * weights, y)));
    highp float elongation = major.z;
    highp vec2 way = box.is_round ? normalize(major.xy) : major.xy;
    highp vec2 ends = ltc_chord_ends(box, at, way);

    highp vec3 p = c + x * at.x + y * at.y;
    highp vec3 line = x * way.x + y * way.y;
    highp float per_length = inversesqrt(ltc_square(line, 1e-36));
    highp vec3 along = line * per_length;
    highp float passed = dot(p, along);
    highp vec3 foot = p - along * passed;
    highp float squared = ltc_square(foot, 1e-30);
    foot *= inversesqrt(squared);
    highp vec2 t = passed + vec2(-ends.x, ends.y) * dot(line, along);
    highp vec2 nearness = inversesqrt(t * t + squared);
    highp vec2 sines = t * nearness;

    // A thin light's edges nearly cancel, which leaves F with an error out of the chord's plane.
    highp vec2 in_plane = vec2(dot(mean, foot), dot(mean, along));
    highp float per_part = inversesqrt(dot(in_plane, in_plane) + 1e-12);
    highp float mean_sine = mix(0.5 * (sines.x + sines.y), clamp(in_plane.y * per_part, sines.x, sines.y), resolved);

    // Far from the mirror direction a BRDF is broader than its lobe. There the nodes are spread as if
    // the chord were farther off: its squared distance grows by `tail` times itself. Near that direction
    // the BRDF is the narrower, and `tail` is negative.
    LtcChord chord;
    chord.foot = ltc_unwarp(surface, k, foot);
    chord.along = ltc_unwarp(surface, k, along);
    highp float aside = length(chord.foot) + dot(chord.foot.xy, surface.view.xy) - chord.foot.z * surface.view.z;
    highp float tail = surface.tail_spread * aside * aside / ltc_square(chord.along, 1e-30);
    highp float grazing = surface.at.roughness * (1.0 - surface.view.z * surface.view.z);
    tail -= ltc_tuned(surface, LTC_PEAK_NARROWING) + ltc_tuned(surface, LTC_GRAZING_NARROWING) * grazing;
    highp float farther = sqrt(1.0 + tail);
    chord.along *= farther;

    // A strip reaches equally far both ways from its mean. A chord that does not has left the bulk of
    // the light, and is trimmed. Where no chord is the longest, the nodes close up, so no seam shows.
    highp vec2 sides = vec2(mean_sine - sines.x, sines.y - mean_sine);
    highp vec2 kept = min(sides, sides.yx * ltc_tuned(surface, LTC_CHORD_BALANCE));
    highp vec2 trim = (sides - kept * sqrt(ltc_saturate(12.0 * elongation))) * vec2(1.0, -1.0);
    highp vec2 span = sines + trim;
    highp float span_length = span.y - span.x;

    // The same ends in the sine from that farther distance, and its mean slope against the first sine.
    highp vec2 cosines2 = max(squared * nearness * nearness - trim * (span + sines), vec2(0.0));
    highp vec2 shrink = inversesqrt(1.0 + tail * cosines2);
    highp vec2 spread = span * shrink;
    chord.middle = 0.5 * (spread.x + spread.y);
    chord.reach = 0.5 * (spread.y - spread.x);
    highp float both = farther * shrink.x * shrink.y;
    highp vec2 rate = span.x * span.y > 0.0 ? vec2(both * both * (span.x + span.y), spread.x + spread.y)
        : vec2(spread.y - spread.x + 1e-20 * shrink.x, span_length + 1e-20);

    // |F| over the length of the chord's mean w is the light's area, in s and across the chord.
    highp float shortfall = ltc_tuned(surface, surface.samples > 3 ? LTC_FINE_ARC_SHORTFALL : LTC_ARC_SHORTFALL);
    highp float area = size * (dot(in_plane, in_plane) * per_part) * inversesqrt(1.0 - shortfall * span_length * span_length);
    chord.weight = area * farther * rate.x / rate.y;
    // Gaussian tails fall faster than the lobe does, across the chord and between the nodes.
    highp float excess = ltc_tuned(surface, surface.samples > 3 ? LTC_FINE_CHORD_EXCESS : LTC_CHORD_EXCESS);
    chord.weight *= 1.0 - excess * (1.0 - size) * (size * mean.z) * (size * mean.z);
    highp float breadth = size / (sides.x + sides.y + 1e-12);
    chord.across = ltc_unwarp(surface, k, cross(foot, along)) * min(LTC_ACROSS.x * breadth, LTC_ACROSS.y);
    chord.doubt = ltc_chord_doubt(surface, mean, size, breadth, elongation);
    return chord;
}

// The chord of no length, for one read at the mean direction. In a reflection's tails the lobe is the
// worse guess, however far the light spreads.
LtcChord ltc_one_read(LtcSurface surface, highp int k, highp vec3 mean, highp float size, highp float spread) {
    highp float height = surface.side > 0.0 && surface.at.symmetric ? ltc_saturate(mean.z) : 1.0;
    highp float doubt = ltc_saturate(ltc_tuned(surface, LTC_ONE_READ_DOUBT) * height * spread);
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

// Node i of Gauss's rule: its direction L in the table's frame, and its weight times pi det M / |M w|^3.
highp vec4 ltc_node(LtcSurface surface, highp int k, LtcChord chord, highp int i, highp int count) {
    highp float rank = float(i) - 0.5 * float(count - 1);
    highp vec2 rule = count == 1 ? vec2(0.0, 1.0) : vec2(0.7745967, rank == 0.0 ? 0.4444444 : 0.2777778);
    if (count == 5) {
        rule = abs(rank) == 2.0 ? vec2(0.4530899, 0.1184634) : vec2(0.5384693, rank == 0.0 ? 0.2844444 : 0.2393143);
    }
    highp float sine = chord.middle + chord.reach * (rule.x * rank);
    highp vec3 ray = chord.foot * sqrt(ltc_saturate(1.0 - sine * sine)) + chord.along * sine;
    highp float nearness = inversesqrt(ltc_square(ray, 1e-20));
    highp vec4 node = vec4(ray * nearness, (rule.y * nearness) * (nearness * nearness));
    return node;
}

// ---- From a light's cover to its colour -----------------------------------------------------------
//
// A cover is what a light fills of cosine space. Its xyz is the vector form factor F. Its w is the
// light's spread, from 0 for a point to 1 for one that reaches across the lobe.

// The share of a lobe that a light covers, from its vector form factor.
highp float ltc_form_factor(LtcSpace space, highp vec3 f) {
    highp float z = space.matte ? dot(f, space.z) : f.z;
    highp float size = sqrt(clamp(dot(f, f), 1e-36, 1.0));
    highp float share = z;
    if (space.horizon == LTC_RATIO) {
        share = (size * size + z) / (size + 1.0);
    } else if (space.horizon == LTC_SPHERE && z * z < size * size * size) {
        // The closed form that a table's sphere channel holds (Snyder 1996).
        highp float axis = z / size;
        highp float root = sqrt(max(size - axis * axis, 0.0));
        highp float cosine = sqrt(1.0 - size);
        highp float rim = ltc_angle(cosine, root) - cosine * root;
        share = (z * ltc_angle(-axis * cosine, root) + rim) / LTC_PI;
    }
    return clamp(share, 0.0, 1.0);
}

// The direction of F, and then its length. Where nothing has cut the light, its share of the lobe
// tells how high the part that counts lies.
highp vec4 ltc_mean(LtcSpace space, highp vec4 cover) {
    highp vec3 f = vec3(cover.xy, space.lift > 0.0 ? ltc_form_factor(space, cover.xyz) : cover.z);
    highp float squared = ltc_square(f, 1e-36);
    highp float per_length = inversesqrt(squared);
    return vec4(f * per_length, ltc_saturate(squared * per_length));
}

// (1 - V.H)^5, from |V + L| = 2 V.H.
highp float ltc_schlick(highp vec3 view, highp vec3 light) {
    highp vec3 h = view + light;
    highp float x = clamp(1.0 - 0.5 * sqrt(dot(h.xy, h.xy) + h.z * h.z), 0.0, 1.0);
    return (x * x) * (x * x) * x;
}

// The table's estimate of a light's two integrals, without and with (1 - V.H)^5. The lobe has the shape
// of f R, with R = F0 + (1 - F0) (1 - V.H)^5 at the fit's F0, so R is divided out. `schlick` is the mean
// of (1 - V.H)^5 over the reads. The more of the lobe a light covers, the more the table's
// own totals take over, so that the whole sky gets exactly those.
highp vec2 ltc_table_integrals(LtcSurface surface, highp int k, highp vec4 cover, highp float schlick) {
    LtcLobe lobe = surface.lobe[k];
    highp vec4 mean = ltc_mean(surface.space[k], cover);
    highp float size = mean.w;
    highp float share = ltc_saturate(ltc_form_factor(surface.space[k], cover.xyz) * (1.0 + size * surface.sky_gain[k]));
    highp float fresnel_share = share;
    if (surface.correction == LTC_BRDF) {
        highp vec3 slope = surface.fresnel_slope[k];
        fresnel_share = ltc_saturate(share - (surface.at.symmetric ? dot(cover.xz, slope.xz) : dot(cover.xyz, slope)));
        // Gaussian tails leave more near the lobe's axis than the cosine has, and less far from it.
        highp float excess = ltc_tuned(surface, LTC_AXIS_GAIN) * mean.z * mean.z - ltc_tuned(surface, LTC_RIM_LOSS);
        share *= 1.0 + (1.0 - surface.alpha.x) * (1.0 - size) * excess;
    }
    // A rough lobe's Fresnel part lies at its rim, which a few reads miss, so its totals count sooner.
    highp float sooner = ltc_saturate(ltc_tuned(surface, LTC_TOTALS_BY_ALPHA) * surface.alpha.x);
    highp float whole = mix((size * size) * (size * size), size, sooner);
    highp float fit = surface.fit_reflectance;
    highp float at_mean = min(share * mix(lobe.fresnel, lobe.magnitude, fit) / (fit + (1.0 - fit) * schlick), lobe.magnitude);
    return mix(vec2(at_mean, at_mean * schlick), vec2(share * lobe.magnitude, fresnel_share * lobe.fresnel),
        whole);
}

// The most that reads of the BRDF may give for a light with this |F|. It acts where a near-mirror is
// much sharper than its filtered lobe.
highp float ltc_most_read(highp float magnitude, highp float size) {
    return magnitude * ltc_saturate(4.0 * size) + 1e-3;
}

// The direction, in your space, at which to read your own BRDF for ltc_correct.
highp vec3 ltc_mean_direction(LtcSurface surface, highp int k, highp vec4 cover) {
    highp vec3 light = ltc_unit(ltc_unwarp(surface, k, ltc_mean(surface.space[k], cover).xyz));
    return surface.at.x * light.x + surface.at.y * light.y + surface.at.z * light.z;
}

// What lobe k reflects, corrected by one read of your own BRDF. `own` is that BRDF, with its Fresnel
// term, times the cosine. A small light then gives just what your point lights do.
//
//     vec4 cover = ltc_rect_cover(glossy.space[0], center, half_width, half_height, false);
//     vec3 own = my_brdf_times_cosine(ltc_mean_direction(glossy, 0, cover));
//     color += radiance * ltc_correct(glossy, 0, cover, own);
highp vec3 ltc_correct(LtcSurface surface, highp int k, highp vec4 cover, highp vec3 own) {
    highp vec4 mean = ltc_mean(surface.space[k], cover);
    LtcChord chord = ltc_one_read(surface, k, mean.xyz, mean.w, cover.w);
    highp vec4 light = ltc_node(surface, k, chord, 0, 1);
    highp float schlick = surface.side > 0.0 ? ltc_schlick(surface.view, light.xyz) : 0.0;
    highp vec3 most = max(surface.head_on, surface.grazing) * ltc_most_read(surface.lobe[k].magnitude, mean.w);
    highp vec3 color = mix(min(own * (light.w * chord.weight), most) * surface.gain,
        ltc_schlick_color(surface, ltc_table_integrals(surface, k, cover, schlick)), chord.doubt);
    return dot(cover.xyz, cover.xyz) > 0.0 ? color : vec3(0.0);
}

// ---- Outlines -----------------------------------------------------------------------------------
//
// The vector form factor of a region is the integral of p x dp / |p|^2 round its outline, over
// 2 pi. An outline is clipped as it is walked, so it may have any number of vertices and may be
// concave: start it, add each vertex in turn, and close it.

// An offset in cosine space, with its height over the surface in w.
highp vec4 ltc_offset(LtcSpace space, highp vec3 p) {
    return vec4(ltc_map(space, p), dot(space.up, p));
}

// The same for a point.
highp vec4 ltc_vertex(LtcSpace space, highp vec3 p) {
    return vec4(ltc_map(space, p), dot(space.up, p) + space.lift);
}

// The integral between two unit vectors, angle(a, b) unit(a x b). Written with their sum and
// difference, it stays accurate for tiny edges and for nearly opposite ends.
highp vec3 ltc_edge(highp vec3 a, highp vec3 b) {
    highp vec3 sum = b + a;
    highp vec3 difference = b - a;
    highp float scale = 1.0 / max(dot(sum, sum), 1e-30);
    highp float ratio = ltc_atan_ratio(dot(difference, difference) * scale);
    return cross(sum, difference) * (2.0 * scale * ratio);
}

// For elliptic arcs: the integral of ds / (a + (b - a) s^2) from 0, where rest^2 = 1 - s^2.
highp float ltc_rational(highp float s, highp float rest, highp float a, highp float b) {
    highp float x = (b - a) / a * s * s;
    if (x > -0.04) {
        return s / a * ltc_atan_ratio(x);
    }
    highp float root = sqrt(-x);
    return s / a * log((1.0 + root) * inversesqrt(rest * rest + b / a * s * s)) / root;
}

// The direction in which an edge meets a plane, given its ends' heights on opposite sides.
highp vec3 ltc_crossing(highp vec3 a, highp float height_a, highp vec3 b, highp float height_b) {
    highp float span = max(abs(height_a) + abs(height_b), 1e-36);
    return ltc_unit(a * (abs(height_b) / span) + b * (abs(height_a) / span));
}

// A plane cuts a polygon along one line, and integrals along a line add up. So every crossing is
// simply joined to the first, the plane's anchor.
struct LtcOutline {
    LtcSpace space;
    highp int count;
    highp vec4 first;
    highp vec4 last;
    highp vec3 surface_anchor; // zero until there is one
    highp vec3 horizon_anchor;
    highp vec3 sum;
    highp vec3 corners; // the sum of their directions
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

LtcOutline ltc_add_above_horizon(LtcOutline outline, highp vec3 a, highp vec3 b) {
    LtcOutline next = outline;
    next.sum += ltc_edge(a, b);
    return next;
}

LtcOutline ltc_add_above_surface(LtcOutline outline, highp vec4 a, highp vec4 b) {
    LtcOutline next = outline;
    bool keep_a = a.w > 0.0;
    bool keep_b = b.w > 0.0;
    highp vec3 cut = a.xyz;
    if (keep_a != keep_b) {
        cut = ltc_crossing(a.xyz, a.w, b.xyz, b.w);
        highp vec3 anchor = next.surface_anchor;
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

LtcOutline ltc_outline_add(LtcOutline outline, highp vec3 position) {
    highp vec4 mapped = ltc_vertex(outline.space, position);
    highp vec4 unit = mapped * inversesqrt(max(dot(mapped.xyz, mapped.xyz), 1e-36));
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
highp vec3 ltc_outline_close(LtcOutline outline) {
    return ltc_add_above_surface(outline, outline.last, outline.first).sum / (2.0 * LTC_PI);
}

highp float ltc_outline_spread(LtcOutline outline) {
    highp vec3 mean = outline.corners / float(max(outline.count, 1));
    return 1.0 - dot(mean, mean);
}

// ---- Rectangles ---------------------------------------------------------------------------------

// angle / (2 pi sin angle) between two unit vectors, from t, the squared length of their sum. That
// stays accurate when they are nearly opposite. It is a polynomial in sqrt(t), over sqrt(t). A sharp
// lobe's tails need it good to 2e-6, and Lambert's cosine only to 1e-4. For abs(), see ltc_square.
highp float ltc_edge_weight(highp float t, bool coarse) {
    highp float even = 0.49999815 + t * (0.061803409 + t * (0.008127557 + t * 0.0001926881));
    highp float odd = 0.15906791 + t * (0.024323619 + t * 0.0018296899);
    if (coarse) {
        even = 0.499925938 + t * (0.055335610 + t * 0.001952329);
        odd = 0.157408569 + t * 0.014922328;
    }
    return even * inversesqrt(t) - abs(odd);
}

// Lambert's formula, F = sum of angle(p, q) unit(p x q) / 2 pi over the edges, for the pentagon
// (0, 0), (a, 0), (a, c), (d, b), (0, b) in steps of x and y from p0. Unless it is `cut`, its third
// and fourth corners are one. Each p x q is a sum of the same three cross products.
highp vec4 ltc_pentagon(highp vec3 p0, highp vec3 x, highp vec3 y, highp vec4 steps, bool cut, bool coarse) {
    highp float a = steps.x;
    highp float b = steps.y;
    highp float c = steps.z;
    highp float d = steps.w;
    highp vec3 p1 = p0 + x * a;
    highp vec3 p2 = p1 + y * c;
    highp vec3 p4 = p0 + y * b;
    highp vec4 r = inversesqrt(vec4(ltc_square(p0, 1e-20), ltc_square(p1, 1e-20), ltc_square(p2, 1e-20),
        ltc_square(p4, 1e-20)));
    highp vec3 unit0 = p0 * r.x;
    highp vec3 unit3 = p2 * r.z;
    highp vec3 t = vec3(ltc_square(unit0 + p1 * r.y, 1e-20), ltc_square(unit3 + p1 * r.y, 1e-20),
        ltc_square(unit0 + p4 * r.w, 1e-20));
    highp float side = ltc_edge_weight(t.y, coarse) * (r.z * r.y) * c;
    // The factors of p0 x x, p0 x y and x x y.
    highp vec3 sums = vec3(ltc_edge_weight(t.x, coarse) * (r.x * r.y) * a,
        side - ltc_edge_weight(t.z, coarse) * (r.x * r.w) * b, side * a);
    // The spread is the sum of the edges' squared chords, 4 - t, over 8.
    highp float chords = 16.0 - t.x - t.y - t.z;
    highp float r3 = r.z;
    if (cut) {
        highp vec3 p3 = p4 + x * d;
        r3 = inversesqrt(ltc_square(p3, 1e-20));
        highp float t23 = ltc_square(unit3 + p3 * r3, 1e-20);
        unit3 = p3 * r3;
        sums += vec3(d - a, b - c, a * b - c * d) * (ltc_edge_weight(t23, coarse) * r.z * r3);
        chords += 4.0 - t23;
    }
    highp float t34 = ltc_square(unit3 + p4 * r.w, 1e-20);
    highp float last = ltc_edge_weight(t34, coarse) * (r3 * r.w) * d;
    highp vec3 f = cross(p0, x * (sums.x - last) + y * sums.y) + cross(x, y) * (sums.z + last * b);
    return vec4(f, 0.125 * (chords - t34));
}

// F of the small parallelogram c +- x +- y is 4 det / pi times the mean of p / |p|^4 over it, here to
// second order. That is cheaper than its edges, and unlike them does not cancel for a tiny light.
highp vec4 ltc_small_parallelogram(highp vec3 c, highp vec3 x, highp vec3 y, highp float squares) {
    highp float nearness = 1.0 / dot(c, c);
    highp vec2 along = vec2(dot(c, x), dot(c, y)) * nearness;
    highp float size = squares * nearness;
    highp float radial = dot(along, along);
    highp float scale = abs(dot(cross(x, y), c)) * nearness * nearness * (-16.0 / (3.0 * LTC_PI));
    return vec4((c * (0.5 * size - 3.0 * radial - 0.75) + x * along.x + y * along.y) * scale,
        size - radial);
}

// Walked from its highest corner, a parallelogram that a plane cuts is always such a pentagon, so
// clipping needs no cases. What other code needs too comes before the first branch, and there is one
// way out, so that compilers share it.
highp vec4 ltc_parallelogram(LtcSpace space, highp vec3 center, highp vec3 u, highp vec3 v, highp float winding, bool shines) {
    highp vec2 slope = vec2(dot(space.up, u), dot(space.up, v));
    highp float height = dot(space.up, center) + space.lift;
    highp vec2 fall = abs(slope) + 1e-30;
    highp float top = 0.5 * (height + fall.x + fall.y);
    highp vec2 turn = vec2(ltc_sign(slope.x), ltc_sign(slope.y));
    highp vec4 kept = vec4(top, top, top - fall.x, top - fall.y) * (1.0 / fall).xyyx;
    highp vec4 steps = -2.0 * turn.xyyx * clamp(kept, vec4(0.0), vec4(1.0, 1.0, 1.0, 1.0));
    highp float sense = winding * turn.x * turn.y;
    bool cut = top <= fall.x + fall.y;
    highp vec3 x = ltc_map(space, u);
    highp vec3 y = ltc_map(space, v);
    highp vec3 c = ltc_map(space, center);
    highp vec4 cover = vec4(0.0);
    if (top > 1e-30 && shines) {
        highp float squares = dot(x, x) + dot(y, y);
        if (squares < LTC_SERIES_SIZE * dot(c, c) && !cut) {
            cover = ltc_small_parallelogram(c, x, y, squares);
        } else {
            cover = ltc_pentagon(c + x * turn.x + y * turn.y, x, y, steps, cut, space.matte);
            cover = vec4(cover.xyz * sense, cover.w);
        }
    }
    return cover;
}

LtcBox ltc_rect_box(LtcSpace space, highp vec3 center, highp vec3 u, highp vec3 v, bool two_sided) {
    return ltc_flat_box(space, center, u, v, two_sided, false);
}

LtcBox ltc_rect_spot(LtcSpace space, highp vec3 center, highp vec3 u, highp vec3 v, bool two_sided) {
    return ltc_flat_spot(ltc_rect_box(space, center, u, v, two_sided));
}

highp vec4 ltc_rect_cover(LtcSpace space, highp vec3 center, highp vec3 u, highp vec3 v, bool two_sided) {
    highp float away = dot(cross(u, v), center);
    highp vec4 cover = ltc_parallelogram(space, center, u, v, two_sided ? ltc_sign(away) : -1.0,
        two_sided ? away != 0.0 : away < 0.0);
    return cover;
}

// ---- Barn doors ---------------------------------------------------------------------------------

// The doors make a convex hood, so the light shows where it overlaps the shadow of the hood's mouth,
// cast from the shaded point. That is again a rectangle. Returns its middle and its half-sizes, in
// units of u and v, in which the point is at `at`. From behind, the half-sizes are 0.
highp vec4 ltc_barn_window(highp vec3 center, highp vec3 u, highp vec3 v, highp float angle, highp float reach) {
    highp vec3 area = cross(u, v);
    highp float per_area = inversesqrt(ltc_square(area, 1e-36));
    highp vec3 normal = area * per_area;
    highp vec3 dual_u = cross(v, normal) * per_area;
    highp vec3 dual_v = cross(normal, u) * per_area;
    highp vec2 at = -vec2(dot(center, dual_u), dot(center, dual_v));
    highp float height = -dot(center, normal);
    // A point that is level with the doors sees all of the light or none.
    highp float mouth = min(reach * cos(angle), height);
    highp float flare = min(reach, height / max(cos(angle), 1e-12)) * sin(angle);
    highp vec2 rim = 1.0 + flare * vec2(length(dual_u), length(dual_v));
    highp float cast_by = height / max(height - mouth, 1e-7 * abs(height) + 1e-30);
    highp vec2 low = max(at - (rim + at) * cast_by, vec2(-1.0, -1.0));
    highp vec2 high = min(at + (rim - at) * cast_by, vec2(1.0, 1.0));
    return 0.5 * vec4(high + low, max(high - low, vec2(0.0, 0.0)) * (height > 0.0 ? 1.0 : 0.0));
}

LtcBox ltc_barn_rect_box(LtcSpace space, highp vec3 center, highp vec3 u, highp vec3 v, highp float angle, highp float reach) {
    highp vec4 window = ltc_barn_window(center, u, v, angle, reach);
    return ltc_rect_box(space, center + u * window.x + v * window.y, u * window.z, v * window.w, false);
}

LtcBox ltc_barn_rect_spot(LtcSpace space, highp vec3 center, highp vec3 u, highp vec3 v, highp float angle, highp float reach) {
    return ltc_flat_spot(ltc_barn_rect_box(space, center, u, v, angle, reach));
}

highp vec4 ltc_barn_rect_cover(LtcSpace space, highp vec3 center, highp vec3 u, highp vec3 v, highp float angle, highp float reach) {
    highp vec4 window = ltc_barn_window(center, u, v, angle, reach);
    highp vec4 cover = vec4(0.0);
    if (min(window.z, window.w) > 0.0) {
        cover = ltc_rect_cover(space, center + u * window.x + v * window.y, u * window.z, v * window.w,
            false);
    }
    return cover;
}

// ---- Ellipses -----------------------------------------------------------------------------------

// The largest root of x^3 + t x^2 + s x - d, whose roots are real. A quartic stands for the cosine
// in Viete's formula. That is too coarse for a root much smaller than the others, so there it only
// turns the cubic into the quadratic (t + x) x^2 + s x - d.
highp float ltc_largest_root(highp float t, highp float s, highp float d) {
    highp float third = t / 3.0;
    highp float variance = max(third * third - s / 3.0, 1e-24);
    highp float per_width = inversesqrt(variance);
    highp float skew = d + third * (s - 2.0 * third * third);
    highp float w = sqrt(clamp(1.0 + 0.5 * skew * per_width * per_width * per_width, 0.0, 2.0));
    highp float x = variance * per_width
        * (1.0 + w * (0.81597138 + w * (-0.10710292 + w * (0.02766658 - w * 0.00450121)))) - third;
    highp float lead = t + max(x, 0.0);
    highp float sum = abs(s) + sqrt(max(s * s + 4.0 * lead * d, 1e-36));
    highp float small = (s > 0.0 ? 2.0 * d : sum) / (s > 0.0 ? sum : max(2.0 * lead, 1e-24));
    return max(t > 0.0 ? small : x, 1e-24);
}

// F of the cone p = (a cos t, b sin t, 1), with `axes` = (a, b), where dot(up, p) > 0. Along the arc
// p x dp = (-b cos t, -a sin t, a b) dt, and |p|^2 = (1 + a^2) cos^2 t + (1 + b^2) sin^2 t, so each
// part's integral is elementary. A straight edge closes the outline.
highp vec3 ltc_cut_cone(highp vec2 axes, highp vec3 up) {
    highp vec2 slope = up.xy * axes;
    highp float per_slope = inversesqrt(dot(slope, slope) + 1e-36);
    highp vec2 highest = slope * per_slope;
    highp float cosine = clamp(-up.z * per_slope, -1.0, 1.0); // of half of the arc
    highp float sine = sqrt((1.0 - cosine) * (1.0 + cosine) + 1e-18);
    highp vec2 start = highest * cosine + vec2(highest.y, -highest.x) * sine;
    highp vec2 stop = highest * cosine - vec2(highest.y, -highest.x) * sine;
    highp vec2 squares = 1.0 + axes * axes;
    highp float product = sqrt(squares.x) * sqrt(squares.y);
    highp float turn = LTC_PI + ltc_angle(-dot(start * squares, stop), -2.0 * product * sine * cosine);
    highp vec3 arc = vec3(
        ltc_rational(start.y, start.x, squares.x, squares.y) - ltc_rational(stop.y, stop.x, squares.x, squares.y),
        ltc_rational(stop.x, stop.y, squares.y, squares.x) - ltc_rational(start.x, start.y, squares.y, squares.x),
        turn / product);
    return (arc * vec3(axes.y, axes.x, axes.x * axes.y)
        + ltc_edge(ltc_unit(vec3(stop * axes, 1.0)), ltc_unit(vec3(start * axes, 1.0)))) / (2.0 * LTC_PI);
}

// The cone through c + x cos t + y sin t has the matrix x x' + y y' - c c', whose eigenvalues are
// its squared semi-axes and -L, at the distance sqrt(L) along its axis. L is the largest root of the
// characteristic cubic p. The axis is L's eigenvector, and |F|^2 = det^2 / (L p'(L)). Written with
// cross products, none of these cancels for a huge, thin or tiny ellipse.
highp vec4 ltc_ellipse(LtcSpace space, highp vec3 center, highp vec3 u, highp vec3 v, bool shines) {
    highp vec3 heights = vec3(dot(space.up, center) + space.lift, dot(space.up, u), dot(space.up, v));
    bool cut = dot(heights.yz, heights.yz) > heights.x * heights.x;
    highp vec4 cover = vec4(0.0);
    if (shines && (heights.x > 0.0 || cut)) {
        highp vec3 c = ltc_map(space, center);
        highp vec3 x = ltc_map(space, u);
        highp vec3 y = ltc_map(space, v);
        highp vec2 squares = vec2(dot(x, x) + dot(y, y), dot(c, c));
        highp float scale = inversesqrt(squares.x + squares.y + 1e-30);
        c *= scale;
        x *= scale;
        y *= scale;
        highp vec3 normal = cross(x, y);
        highp vec3 across_x = cross(c, x);
        highp vec3 across_y = cross(c, y);
        highp float volume = dot(normal, c);
        highp float t = (squares.x - squares.y) * scale * scale;
        highp float s = dot(normal, normal) - dot(across_x, across_x) - dot(across_y, across_y);
        highp float depth = ltc_largest_root(t, s, volume * volume);
        highp float derivative = (3.0 * depth + 2.0 * t) * depth + s;
        highp vec3 axis = ltc_unit(c * depth + cross(x, across_x) + cross(y, across_y)
            + normal * (volume / depth));
        highp float size = min(abs(volume) * inversesqrt(max(depth * derivative, 1e-36)), 1.0);
        highp vec3 f = axis * size;
        if (cut) {
            // Across the axis, the cone's matrix has the eigenvectors `major` and `minor`.
            highp vec3 first = ltc_perpendicular(axis);
            highp vec3 second = cross(axis, first);
            highp vec3 one = vec3(dot(x, first), dot(y, first), dot(c, first));
            highp vec3 two = vec3(dot(x, second), dot(y, second), dot(c, second));
            highp vec3 signs = vec3(1.0, 1.0, -1.0);
            highp vec3 form = vec3(dot(one * signs, one), dot(one * signs, two), dot(two * signs, two));
            highp vec3 way = ltc_major_axis(form);
            highp vec3 major = ltc_unit(first * way.x + second * way.y);
            highp vec3 minor = cross(axis, major);
            highp float a = sqrt(clamp(0.5 * (1.0 + way.z) * (form.x + form.z) / depth, 1e-18, 1e14));
            highp float b = min(abs(volume) * inversesqrt(depth) / (depth * a), a);
            f = ltc_cut_cone(vec2(a, b), vec3(dot(space.tilt, major), dot(space.tilt, minor), dot(space.tilt, axis)));
            f = major * f.x + minor * f.y + axis * f.z;
        }
        highp float width = 0.75 * max(t + depth, 0.0);
        cover = vec4(f, width / (width + depth));
    }
    return cover;
}

LtcBox ltc_disk_box(LtcSpace space, highp vec3 center, highp vec3 u, highp vec3 v, bool two_sided) {
    return ltc_flat_box(space, center, u, v, two_sided, true);
}

LtcBox ltc_disk_spot(LtcSpace space, highp vec3 center, highp vec3 u, highp vec3 v, bool two_sided) {
    return ltc_flat_spot(ltc_disk_box(space, center, u, v, two_sided));
}

highp vec4 ltc_disk_cover(LtcSpace space, highp vec3 center, highp vec3 u, highp vec3 v, bool two_sided) {
    return ltc_ellipse(space, center, u, v, ltc_winding(cross(u, v), center, two_sided) != 0.0);
}

LtcBox ltc_sphere_spot(LtcSpace space, highp vec3 center, highp float radius) {
    LtcBox spot = ltc_spot(space, center, 2.0 * radius * radius, radius);
    spot.solid_angle = spot.size < 2.0 && radius > 0.0 ? 0.5 * LTC_PI * spot.size : 0.0;
    return spot;
}

// A sphere fills the same cone as a disk of its radius that faces the shaded point.
LtcBox ltc_sphere_box(LtcSpace space, highp vec3 center, highp float radius) {
    highp float squared = dot(center, center) - radius * radius;
    highp vec3 axis = ltc_unit(center);
    highp vec3 u = ltc_perpendicular(axis) * radius;
    LtcBox box = ltc_box(space, axis * sqrt(max(squared, 0.0)), u, cross(axis, u), true);
    box.solid_angle = LTC_PI * radius * radius * box.nearness * box.nearness;
    box.size = 2.0 * radius * radius * box.nearness * box.nearness;
    box.slant = vec2(0.0);
    box.shows = box.shows && squared > 0.0 && radius > 0.0;
    return box;
}

highp vec4 ltc_sphere_cover(LtcSpace space, highp vec3 center, highp float radius) {
    LtcBox disk = ltc_sphere_box(space, center, radius);
    return ltc_ellipse(space, disk.center, disk.u, disk.v, disk.shows);
}

// ---- Tubes --------------------------------------------------------------------------------------

// A tube as the shaded point sees it. Its side shows between two tangent lines, and so fills the
// same directions as a rectangle between them, at the depth that keeps the area of the rims' arcs.
struct LtcTube {
    highp vec3 axis;   // unit vectors: along it and away from the point,
    highp vec3 inward; // from the point to its axis,
    highp vec3 across; // and across both
    highp float along; // its centre is at axis along + inward away
    highp float away;
    highp float reach;   // half of its length
    highp float tangent; // the length of a tangent from the point, which is 0 inside
    highp float depth;   // of that rectangle
    highp float width;   // half of the rectangle's width
    highp float beyond;  // how far the point is in front of the nearer cap, or 0
};

LtcTube ltc_view_tube(highp vec3 center, highp vec3 half_axis, highp float radius, bool caps) {
    LtcTube tube;
    highp float squared = ltc_square(half_axis, 1e-36);
    highp float per_reach = inversesqrt(squared);
    highp float along = dot(center, half_axis) * per_reach;
    tube.axis = half_axis * (per_reach * ltc_sign(along));
    tube.along = abs(along);
    tube.reach = squared * per_reach;
    highp vec3 normal = cross(center, tube.axis);
    highp float away2 = ltc_square(normal, 1e-36);
    highp float per_away = inversesqrt(away2);
    tube.away = away2 * per_away;
    tube.across = normal * per_away;
    if (tube.away < 1e-6 * tube.along) {
        tube.across = ltc_perpendicular(tube.axis);
    }
    tube.inward = cross(tube.axis, tube.across);
    highp float gap = max(tube.away - radius, 0.0);
    highp float sine = ltc_saturate(radius * per_away);
    highp float tangent2 = gap * (tube.away + radius);
    highp float per_tangent = inversesqrt(tangent2 + 1e-36);
    tube.tangent = tangent2 * per_tangent;
    tube.depth = gap * (1.0 + sine * (0.215 - 0.06 * sine));
    tube.width = radius * tube.depth * per_tangent;
    tube.beyond = caps ? max(tube.along - tube.reach, 0.0) : 0.0;
    return tube;
}

// From afar, a tube shows 4 r reach sin + pi r^2 cos, by the angle from its axis. That is off by about
// r over the distance, so r counts for more in its size.
LtcBox ltc_tube_spot(LtcSpace space, highp vec3 center, highp vec3 half_axis, highp float radius, bool caps) {
    highp float squared = ltc_square(half_axis, 1e-36);
    LtcBox spot = ltc_spot(space, center, squared + 12.0 * radius * radius, abs(dot(space.up, half_axis)) + radius);
    highp float along = dot(center, half_axis) * spot.nearness;
    highp float side = sqrt(max(squared - along * along, 1e-7 * squared));
    highp float cap = caps ? abs(along) * inversesqrt(squared) * (0.25 * LTC_PI * abs(radius)) : 0.0;
    spot.solid_angle = (side + cap) * (squared > 4e-36 ? 4.0 * radius : 0.0) * (spot.nearness * spot.nearness);
    return spot;
}

// A mix of the side's rectangle and of a square for the cap, by their shares of the solid angle.
LtcBox ltc_tube_box(LtcSpace space, highp vec3 center, highp vec3 half_axis, highp float radius, bool caps) {
    LtcTube tube = ltc_view_tube(center, half_axis, radius, caps);
    highp vec2 side = vec2(tube.along, tube.depth);
    highp vec2 cap = vec2(tube.beyond, tube.away);
    highp vec2 nearness = inversesqrt(vec2(dot(side, side), dot(cap, cap)) + 1e-20);
    highp vec2 angles = vec2(4.0 * tube.reach * tube.width * tube.depth, LTC_PI * radius * radius * tube.beyond) * nearness;
    highp vec2 squares = nearness * nearness;
    highp float share = angles.y / (angles.x + angles.y + 1e-30);
    highp float half_side = 0.8660254 * radius;
    highp vec2 middle = mix(side, cap, share);
    LtcBox box = ltc_box(space, tube.axis * middle.x + tube.inward * middle.y,
        tube.axis * (tube.reach * (1.0 - share)) - tube.inward * (half_side * share),
        tube.across * mix(tube.width, half_side, share), false);
    box.solid_angle = dot(angles, squares);
    return box;
}

// How far the corners of a chain must stand off an arc of this half-angle, to keep its area.
highp float ltc_bulge(highp float spread, highp float corners) {
    highp float turn = spread / corners;
    highp float sine = sin(turn);
    highp float root = sqrt(sine * sine + 2.0 * spread * (corners - 1.0) * abs(sin(2.0 * turn)));
    return spread > 1e-3 ? 2.0 * spread / (sine + root) : 1.0;
}

// The true silhouette: the two tangent lines, joined at each end by the rim's near arc, or by the
// far arc where the cap shows. Each arc is a chain of corners between its ends. One loop walks it all
// and comes back to the start, since more state would spill a GPU's registers.
highp vec3 ltc_round_tube(LtcSpace space, LtcTube tube, highp vec3 center, highp float radius) {
    highp float spread = ltc_angle(radius, tube.tangent);
    highp float first = tube.beyond > 0.0 ? 11.0 : 4.0; // corners at the nearer end
    highp vec2 bulges = vec2(ltc_bulge(spread, 4.0), ltc_bulge(LTC_PI - spread, 11.0));
    LtcOutline outline = ltc_outline_start(space);
    for (highp int walked = -1; float(walked) < first + 7.5; walked++) {
        highp float i = float(walked);
        bool far = i > first && i < first + 6.5;
        bool cap = !far && first > 4.0;
        highp float corner = far ? i - first - 2.0 : (i > first ? -1.0 : i);
        highp float corners = cap ? 11.0 : 4.0;
        highp float share = (2.0 * corner + 1.0) / corners - 1.0;
        highp float t = clamp(share, -1.0, 1.0) * (cap ? LTC_PI - spread : spread);
        highp float away = radius * (abs(share) > 1.0 ? 1.0 : (cap ? bulges.y : bulges.x));
        highp float end = far ? 1.0 : -1.0;
        outline = ltc_outline_add(outline, center + tube.axis * (tube.reach * end)
            + tube.inward * (cos(t) * (cap ? away : -away)) + tube.across * (sin(t) * end * away));
    }
    return outline.sum / (2.0 * LTC_PI);
}

// F of a small cap is det W r^2 beyond c / |c|^4, for its centre c in cosine space. Where the surface
// cuts it, it is taken as a square.
highp vec3 ltc_small_cap(LtcSpace space, LtcTube tube, highp vec3 center, highp float radius) {
    highp vec3 upward = space.up - tube.axis * dot(space.up, tube.axis);
    highp float per_slope = inversesqrt(ltc_square(upward, 1e-12));
    highp float half_side = 0.8660254 * radius;
    highp float share = ltc_saturate(0.5 + (dot(space.up, center) + space.lift) * per_slope * (0.5 / half_side));
    highp vec3 c = ltc_map(space, center + upward * (per_slope * half_side * (1.0 - share)));
    highp float nearness = 1.0 / ltc_square(c, 1e-30);
    return (c * nearness) * (space.determinant * tube.beyond * (radius * radius * nearness) * share);
}

// While both ends are small in cosine space, a tube is its side's rectangle and a small cap.
highp vec4 ltc_tube_cover(LtcSpace space, highp vec3 center, highp vec3 half_axis, highp float radius, bool caps) {
    LtcTube tube = ltc_view_tube(center, half_axis, radius, caps);
    highp vec4 cover = vec4(0.0);
    if (tube.reach > 2e-18 && radius > 0.0 && tube.tangent + tube.beyond > 0.0) {
        highp vec3 c = ltc_map(space, center);
        highp vec3 axis = ltc_map(space, tube.axis);
        highp float norm = space.matte ? 3.0 : dot(space.x, space.x) + dot(space.y, space.y) + dot(space.z, space.z);
        highp vec3 nearer = c - axis * (tube.reach * ltc_sign(dot(c, axis)));
        highp float size = radius * radius * max(norm - dot(axis, axis), 0.0) / ltc_square(nearer, 1e-30);
        highp float roundness = ltc_saturate(ltc_ramp(LTC_ROUND_END_SIZE, size));
        highp vec3 f = vec3(0.0);
        if (roundness > 0.0) {
            f = ltc_round_tube(space, tube, center, radius) * roundness;
        }
        cover = ltc_parallelogram(space, tube.inward * tube.depth + tube.axis * tube.along,
            tube.axis * tube.reach, tube.across * tube.width, 1.0, tube.tangent > 0.0);
        f += cover.xyz * (1.0 - roundness);
        if (tube.beyond > 0.0 && roundness < 1.0) {
            f += ltc_small_cap(space, tube, center - tube.axis * tube.reach, radius) * (1.0 - roundness);
        }
        cover = vec4(f, max(cover.w, 1.0 - 1.0 / (1.0 + 0.75 * size)));
    }
    return cover;
}

// ---- Polygons -----------------------------------------------------------------------------------

const highp int LTC_MAX_VERTICES = 16; // of ltc_polygon; raise it if you need more
const highp float LTC_POLYGON_BOUND = 1.35; // how far its corners are taken to reach, in units of its box

// The centroid of a fan of triangles about the first corner, and how far the corners are from it.
LtcBox ltc_polygon_spot(LtcSpace space, highp vec3 corners[LTC_MAX_VERTICES], highp int count, bool two_sided) {
    highp vec3 origin = corners[0];
    highp vec3 a = corners[1] - origin;
    highp vec3 first = vec3(0.0);
    highp float away = 0.0;
    for (highp int i = 2; i < min(count, LTC_MAX_VERTICES); i++) {
        highp vec3 b = corners[i] - origin;
        highp float weight = dot(cross(a, b), origin);
        away += weight;
        first += (a + b) * weight;
        a = b;
    }
    highp vec3 center = origin + first * (ltc_sign(away) / (3.0 * abs(away) + 1e-30));
    highp float squares = 0.0;
    highp float depth = 0.0;
    for (highp int j = 0; j < min(count, LTC_MAX_VERTICES); j++) {
        highp vec3 offset = corners[j] - center;
        squares = max(squares, dot(offset, offset));
        depth = max(depth, abs(dot(space.up, offset)));
    }
    LtcBox spot = ltc_spot(space, center, squares, depth);
    spot.solid_angle = (two_sided ? abs(away) : -away) * spot.nearness * (0.5 * spot.nearness * spot.nearness);
    return spot;
}

// A fan of triangles (0, a, b) about the first corner gives the moments: each has the centroid s / 3
// and the second moment (a a' + b b' + s s') / 12, with s = a + b. The box has the same covariance C,
// and its u lies along the first edge: for n across that edge, v = sqrt(3 / n'Cn) C n.
LtcBox ltc_polygon_box(LtcSpace space, highp vec3 corners[LTC_MAX_VERTICES], highp int count, bool two_sided) {
    highp vec3 origin = corners[0];
    highp vec3 edge = corners[1] - origin;
    highp vec3 normal = vec3(0.0);
    highp vec3 first = vec3(0.0);
    highp vec3 squares = vec3(0.0);  // xx, yy and zz
    highp vec3 products = vec3(0.0); // xy, yz and zx
    highp float weights = 1e-30; // without their signs, which cancel where the polygon is seen edge on
    highp vec3 a = edge;
    for (highp int i = 2; i < min(count, LTC_MAX_VERTICES); i++) {
        highp vec3 b = corners[i] - origin;
        highp vec3 s = a + b;
        highp vec3 area = cross(a, b);
        highp float weight = dot(area, origin);
        normal += area;
        weights += abs(weight);
        first += s * weight;
        squares += (a * s + b * b) * weight;
        products += (a * a.yzx + b * b.yzx + s * s.yzx) * weight;
        a = b;
    }
    highp float away = dot(normal, origin);
    highp float per_weight = ltc_sign(away) / max(abs(away), 1e-3 * weights);
    highp vec3 middle = first * (per_weight / 3.0);
    squares = squares * (0.5 * per_weight) - 3.0 * middle * middle;
    products = products * (0.25 * per_weight) - 3.0 * middle * middle.yzx;
    highp vec3 along = ltc_unit(edge + 1e-3 * middle);
    highp vec3 across = cross(ltc_unit(normal), along);
    highp vec3 spread = squares * across + products * across.yzx + products.zxy * across.zxy;
    highp float trace = max(squares.x + squares.y + squares.z, 1e-24);
    highp vec3 v = spread * inversesqrt(max(dot(spread, across), ltc_square(spread, 1e-6 * trace * trace) / trace) + 1e-30);
    LtcBox box = ltc_box(space, origin + middle, along * sqrt(max(trace - dot(v, v), 1e-6 * trace)), v, false);
    box.bound = LTC_POLYGON_BOUND;
    box.least_size = 1e-7;
    box.solid_angle = 0.5 * abs(away) * box.nearness * (box.nearness * box.nearness);
    return box;
}

highp vec4 ltc_polygon_cover(LtcSpace space, highp vec3 corners[LTC_MAX_VERTICES], highp int count, bool two_sided) {
    LtcOutline outline = ltc_outline_start(space);
    highp vec3 normal = vec3(0.0);
    for (highp int i = 0; i < min(count, LTC_MAX_VERTICES); i++) {
        outline = ltc_outline_add(outline, corners[i]);
        normal += cross(corners[max(i - 1, 0)] - corners[0], corners[i] - corners[0]);
    }
    return vec4(ltc_outline_close(outline) * ltc_winding(normal, corners[0], two_sided), ltc_outline_spread(outline));
}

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
const highp float LTC_PER_DISTANCE = 3.75; // the ellipse's inverse variance, times |p|^2
const highp float LTC_PER_MARGIN = 2.18;   // what the edges at +-1 add to it at a, times (1 - a^2)^2
const highp float LTC_ALONG_MARGIN = 0.39; // the share of that which shortens the long axis
const highp float LTC_UPWARD_SHIFT = 1.27;
const highp float LTC_INWARD_SHIFT = 2.6;
const highp float LTC_LEVEL_BIAS = 0.45; // log2 of a texel's size over the deviation that it stands for
const highp float LTC_HALO_WEIGHT = 0.1; // of one wide tap, which stands for the tails across the axis
const highp float LTC_HALO_LEVELS = 2.4; // how much coarser that is
const highp float LTC_TAP_SPACING = 1.6; // in the taps' deviations; more leaves ripples
const highp float LTC_LONGEST_STEP = 1.4;
const highp float LTC_MOST_STEPS = 13.0; // a footprint that needs more is blurred more widely

// A light that is small in cosine space takes three taps instead. The limits are as for LTC_POINT_SIZE.
const highp vec2 LTC_FEW_TAPS_SIZE = vec2(0.07, 0.12);

// Where one lobe reads a picture. Use `color` and `count`, and leave the rest to ltc_tap.
struct LtcTaps {
    highp vec3 color; // what the lobe reflects of a white picture
    highp int count;
    highp vec4 mean;    // the three taps of a small light,
    highp vec4 left;
    highp vec4 right;
    highp int few;      // and whether it has them: 3 or 0
    highp vec4 halo;
    highp vec4 axis;    // the texture coordinates at t = 0, and their change with t
    highp vec2 ends;    // in s
    highp vec2 steps;   // s where step 0 ends, and the length of a step
    highp vec2 weights; // of the changes in tanh s and in sech s
    highp float level;  // at t = 0
};

// Across a small light the lobe is nearly linear, 1 + 3 g.q for q from -1 to 1, where 3 g is the
// gradient of ln p.z - 4 ln |p|. Such a weight sees only the picture's mean and its slope. The last
// level has the mean, and two taps of a level with 2 x 2 or 4 x 2 texels add the slope.
LtcTaps ltc_few_taps(LtcSpace space, LtcBox box, highp vec2 size, highp float share) {
    highp vec3 c = ltc_map(space, box.center);
    highp vec3 x = ltc_map(space, box.u);
    highp vec3 y = ltc_map(space, box.v);
    highp vec3 heights = space.matte ? box.heights : vec3(c.z, x.z, y.z);
    highp float nearness = 1.0 / ltc_square(c, 1e-24);
    highp float least = space.matte ? 0.5 * box.depth + 1e-30 : 0.15 * inversesqrt(nearness);
    highp vec2 g = (heights.yz / max(heights.x, least) - vec2(dot(c, x), dot(c, y)) * (4.0 * nearness)) * vec2(1.0, -1.0) / 3.0;

    // From here on x is the picture's longer side. Of a slope, the level with two texels a side keeps
    // 0.27 between its middle and a texel, and the one with four keeps 0.45 over the same way.
    bool tall = size.y > size.x;
    highp vec2 last = floor(log2((tall ? size.yx : size) + 0.5));
    highp float oblong = min(last.x - last.y, 1.0);
    highp vec2 slope = (tall ? g.yx : g) * vec2(3.7 - 1.5 * oblong, 3.7);
    highp float steepest = max(max(abs(slope.x), abs(slope.y)), 1e-6);
    highp float pair = share * min(steepest, 1.0);
    slope /= steepest;
    highp float level = last.x - 1.0 - oblong;
    highp vec3 places = vec3(0.25, 0.75, 0.5 + 0.25 * slope.y);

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
LtcTaps ltc_with_footprint(LtcTaps few, LtcSpace space, LtcBox box, highp vec2 size, highp vec3 f, highp float share) {
    LtcTaps taps = few;

    // F meets the light at p = c + x hit.x + y hit.y.
    highp vec3 c = ltc_map(space, box.center);
    highp vec3 x = ltc_map(space, box.u);
    highp vec3 y = -ltc_map(space, box.v);
    highp vec3 side = cross(c, f);
    highp float facing = dot(f, cross(x, y));
    highp vec2 hit = vec2(dot(y, side), -dot(x, side)) * (ltc_sign(facing) / max(abs(facing), 1e-36));
    hit = clamp(hit, vec2(-0.999, -0.999), vec2(0.999, 0.999));
    highp vec3 p = c + x * hit.x + y * hit.y;
    highp vec2 squares = vec2(dot(x, x), dot(y, y));
    highp float nearness = inversesqrt(ltc_square(p, 1e-14 * (squares.x + squares.y) + 1e-30));

    // From here on lengths are in texels, in which mip levels are round. The ellipse's inverse
    // covariance is [own.x, skew; skew, own.y], and `across` is its larger eigenvalue.
    highp vec2 texel = 2.0 / size;
    highp vec2 scale = texel * nearness;
    highp vec2 per_margin = texel / (1.0 - hit * hit);
    highp vec2 confined = LTC_PER_MARGIN * per_margin * per_margin;
    highp vec2 own = LTC_PER_DISTANCE * squares * scale * scale + confined;
    highp float skew = LTC_PER_DISTANCE * dot(x, y) * scale.x * scale.y;
    highp float det = max(own.x * own.y - skew * skew, confined.x * own.y);
    highp float gap = 0.5 * (own.y - own.x);
    highp float radius = sqrt(gap * gap + skew * skew);
    highp float across = own.x + gap + radius;
    highp float width = inversesqrt(across);

    // The hit is a centroid, and the middle is nearer the peak: up the gradient of ln p.z, and down
    // that of ln |p|.
    highp vec3 pole = space.matte ? space.z : vec3(0.0, 0.0, 1.0);
    highp vec2 upward = vec2(dot(x, pole), dot(y, pole)) * scale / max(dot(p, pole) * nearness, 0.15);
    highp vec2 outward = vec2(dot(x, p), dot(y, p)) * scale * nearness;
    highp vec2 slope = (LTC_UPWARD_SHIFT * upward - LTC_INWARD_SHIFT * outward) / det;
    highp vec2 middle = clamp(hit + texel * (own.yx * slope - skew * slope.yx), vec2(-0.999, -0.999),
        vec2(0.999, 0.999));

    // The long axis points up p.z. Its length is what the taps' own blur leaves to cover, which is 0
    // for a round footprint, so the taps do not jump where the axis turns.
    highp float longer = radius + abs(gap) + 1e-9 * across;
    highp vec2 axis = normalize(gap > 0.0 ? vec2(longer, -skew) : vec2(-skew, longer));
    highp float along = mix(max(det / across - dot(axis * axis, confined), 0.0), det / across,
        LTC_ALONG_MARGIN);
    highp float reach = sqrt(2.0 * LTC_PER_DISTANCE * radius / (across * along)) + 1e-6 * width;
    axis *= reach * ltc_sign(dot(upward, axis));
    highp vec2 stride = axis * texel;

    // At m axes from the middle, |p|^2 is as 1 + 2 past m + m^2, so t = (m + past) / miss. The taps
    // end at the picture's edges, where p.z = 0, and at |t| = 10.
    highp float past = clamp(dot(outward, axis), -0.95, 0.95);
    highp float miss = sqrt(1.0 - past * past);
    highp float climb = abs(dot(upward, axis)) + 1e-12;
    highp vec2 ahead = middle * sign(stride);
    highp vec2 per_stride = 1.0 / (abs(stride) + 1e-12);
    highp vec2 back = (1.0 + ahead) * per_stride;
    highp vec2 forth = (1.0 - ahead) * per_stride;
    highp vec2 t = vec2(min(min(back.x, back.y), 1.0 / climb) - past, min(forth.x, forth.y) + past) / miss;
    t = min(t, vec2(10.0, 10.0));
    highp vec2 secant = sqrt(1.0 + t * t);
    taps.ends = vec2(-1.0, 1.0) * log(t + secant);
    highp float range = taps.ends.y - taps.ends.x;
    highp float pace = max(min(LTC_TAP_SPACING * width / reach, LTC_LONGEST_STEP), range / LTC_MOST_STEPS);
    highp float pairs = clamp(ceil(0.5 * range / pace - 0.501), 0.0, 0.5 * LTC_MOST_STEPS);
    taps.steps = vec2(taps.ends.x + 0.5 * range - (pairs + 0.5) * pace, pace);
    taps.axis = 0.5 * vec4(1.0 + middle - stride * past, stride * miss);
    taps.level = LTC_LEVEL_BIAS + log2(miss * max(width, reach * min(pace, range) / LTC_TAP_SPACING));
    taps.halo = vec4(0.5 + 0.5 * hit, LTC_LEVEL_BIAS + LTC_HALO_LEVELS + log2(width), LTC_HALO_WEIGHT * share);
    highp vec2 cosine = 1.0 / secant;
    highp vec2 weights = vec2(1.0 - climb * past, -climb * miss);
    highp float total = dot(weights, vec2(dot(t, cosine), cosine.y - cosine.x));
    taps.weights = weights * ((share - taps.halo.w) / max(total, 1e-6));
    taps.count = facing != 0.0 ? taps.few + 2 + 2 * int(pairs) : 0;
    return taps;
}

// The taps of one lobe, without their colour.
LtcTaps ltc_lobe_taps(LtcSpace space, highp vec2 size, highp vec3 center, highp vec3 u, highp vec3 v, bool two_sided) {
    LtcBox box = ltc_rect_box(space, center, u, v, two_sided);
    highp float resolved = ltc_saturate(ltc_ramp(LTC_FEW_TAPS_SIZE, ltc_mapped_shape(space, box).z));
    LtcTaps taps = ltc_few_taps(space, box, size, 1.0 - resolved);
    if (box.shows && resolved > 0.0) {
        taps = ltc_with_footprint(taps, space, box, size, ltc_rect_cover(space, center, u, v, two_sided).xyz, resolved);
    }
    return taps;
}

// Tap i of taps.count: its texture coordinates in xy, its mip level in z and its weight in w. The
// weights add up to 1.
highp vec4 ltc_tap(LtcTaps taps, highp int i) {
    highp int stage = i - taps.few;
    highp vec4 tap = stage == 0 ? taps.halo : (i == 0 ? taps.mean : (i == 1 ? taps.left : taps.right));
    if (stage > 0) {
        highp vec2 s = taps.steps.x + taps.steps.y * vec2(float(stage - 1), float(stage));
        highp vec2 grown = exp(clamp(s, taps.ends.xx, taps.ends.yy));
        highp vec2 cosine = 2.0 * grown / (1.0 + grown * grown); // sech s
        highp vec2 sine = grown * cosine - 1.0;                  // tanh s
        highp float t = (sine.x + sine.y) / (cosine.x + cosine.y); // the step's centroid
        tap = vec4(taps.axis.xy + taps.axis.zw * t, taps.level + 0.5 * log2(1.0 + t * t),
            dot(taps.weights, vec2(sine.y - sine.x, cosine.y - cosine.x)));
    }
    return tap;
}

// ---- Sampling lights ----------------------------------------------------------------------------
//
// Directions are drawn evenly over a light's solid angle in cosine space. Their density is then the
// lobe but for its cosine, and it reaches all of the light. An ellipse is drawn as the parallelogram
// round it, which is then squeezed onto it along its radii.

// A light in one lobe's cosine space, as two triangles that share the corner center - u - v.
struct LtcFan {
    highp vec3 center;
    highp vec3 u;
    highp vec3 v;
    highp vec2 turn;    // the cosine and sine by which an ellipse's axes are turned
    highp float volume; // |det(center, u, v)|
    highp vec2 half_angles;
};

// With unit corners a, b and c, tan(solid angle / 2) = det(a, b, c) / (1 + a.b + b.c + c.a).
// Returns the denominator, the numerator, and 1 + a.b.
highp vec3 ltc_fan_terms(LtcFan fan, highp vec3 first, highp vec3 last) {
    highp vec3 apex = fan.center - fan.u - fan.v;
    highp vec3 r = inversesqrt(vec3(dot(first, first), dot(apex, apex), dot(last, last)) + 1e-24);
    highp vec3 sum = first * r.x + apex * r.y;
    highp float near = 0.5 * dot(sum, sum);
    return vec3(near + dot(sum, last) * r.z, 4.0 * fan.volume * r.x * r.y * r.z, near);
}

// The squeeze moves nothing on the axes, so an ellipse's u is turned towards the lobe.
LtcFan ltc_fan(LtcSpace space, highp vec3 center, highp vec3 u, highp vec3 v, bool is_round) {
    highp vec3 x = ltc_map(space, u);
    highp vec3 y = ltc_map(space, v);
    LtcFan fan;
    fan.center = ltc_map(space, center);
    highp vec2 aim = vec2(cross(y, fan.center).z, cross(fan.center, x).z);
    highp float size = max(abs(aim.x), abs(aim.y));
    fan.turn = vec2(1.0, 0.0);
    if (is_round && size > 1e-30) {
        fan.turn = normalize(aim / size);
    }
    fan.u = x * fan.turn.x + y * fan.turn.y;
    fan.v = y * fan.turn.x - x * fan.turn.y;
    fan.volume = abs(dot(fan.center, cross(x, y)));
    highp vec3 corner = fan.center + fan.u + fan.v;
    highp vec3 first = ltc_fan_terms(fan, fan.center + fan.u - fan.v, corner);
    highp vec3 second = ltc_fan_terms(fan, corner, fan.center - fan.u + fan.v);
    fan.half_angles = vec2(ltc_angle(first.x, first.y), ltc_angle(second.x, second.y));
    return fan;
}

// sin(x) / x. The built-in sine is too coarse near 0.
highp float ltc_sinc(highp float x) {
    return x < 0.3 ? 1.0 - x * x / 6.0 * (1.0 - x * x / 20.0) : max(sin(x), 0.0) / x;
}

// Arvo's two steps (1995): cut a triangle where it has a share of the solid angle, and go along the
// cut, where 1 - cos is even. Returns the point's multiples of the light's own u and v.
highp vec2 ltc_fan_draw(LtcFan fan, bool is_round, highp vec2 random) {
    highp float angle = random.x * (fan.half_angles.x + fan.half_angles.y);
    bool second = angle > fan.half_angles.x;
    highp float whole = second ? fan.half_angles.y : fan.half_angles.x;
    highp float before = second ? fan.half_angles.x : 0.0;
    highp float share = clamp((angle - before) / max(whole, 1e-36), 0.0, 1.0);
    highp vec2 start = second ? vec2(1.0, 1.0) : vec2(1.0, -1.0);
    highp vec2 run = second ? vec2(-2.0, 0.0) : vec2(0.0, 2.0);
    highp vec3 first = fan.center + fan.u * start.x + fan.v * start.y;
    highp vec3 last = first + fan.u * run.x + fan.v * run.y;
    highp vec3 terms = ltc_fan_terms(fan, first, last);

    // The bisector of the arc from the first corner a to the cut is (m + y) a + y c.
    highp float m = length(terms.xy) * (1.0 - share) * ltc_sinc((1.0 - share) * whole);
    highp float y = terms.z * share * ltc_sinc(share * whole);
    highp vec3 across = ltc_unit(first) + ltc_unit(last);
    highp float behind = m * (m + 2.0 * y) * length(last);
    highp float ahead = y * (2.0 * m + y * dot(across, across)) * length(first);
    highp vec2 edge = start + run * (ahead / max(behind + ahead, 1e-36));

    highp vec3 apex = fan.center - fan.u - fan.v;
    highp vec3 end = fan.center + fan.u * edge.x + fan.v * edge.y;
    highp vec3 sum = ltc_unit(apex) + ltc_unit(end);
    highp float rest = max(0.5 * dot(sum, sum), 1e-14); // 1 + cos at the edge
    highp float sine = 2.0 * (1.0 - random.y) + random.y * rest;
    highp float outer = sqrt(random.y * sine / rest);
    highp float inner = max(sine - 1.0 + outer * (1.0 - rest), 0.0) * length(end);
    highp vec2 at = (edge + 1.0) * (outer * length(apex) / max(outer * length(apex) + inner, 1e-36)) - 1.0;
    if (is_round) {
        at *= max(abs(at.x), abs(at.y)) / max(length(at), 1e-18);
    }
    return at.x * fan.turn + at.y * vec2(-fan.turn.y, fan.turn.x);
}

// The density of ltc_fan_draw. The squeeze shrinks areas by its square.
highp float ltc_fan_density(LtcFan fan, bool is_round, highp vec2 at) {
    highp vec2 turned = vec2(dot(at, fan.turn), at.y * fan.turn.x - at.x * fan.turn.y);
    highp float reach = max(abs(turned.x), abs(turned.y));
    highp float stretch = is_round && reach > 1e-18 ? length(turned) / reach : 1.0;
    highp vec3 p = fan.center + (fan.u * turned.x + fan.v * turned.y) * stretch;
    highp float near = inversesqrt(dot(p, p) + 1e-24);
    return stretch * stretch * (fan.volume * near * near * near)
        / max(2.0 * (fan.half_angles.x + fan.half_angles.y), 1e-36);
}

// Each lobe is drawn from by its share of the light.
highp float ltc_first_lobe_share(LtcSurface surface) {
    highp float total = surface.lobe[0].magnitude + surface.lobe[LTC_LOBES - 1].magnitude;
    return surface.lobes > 1 && total > 0.0 ? surface.lobe[0].magnitude / total : 1.0;
}

// The lobe that a random number picks, and what is left of that number.
struct LtcDraw {
    LtcSpace space;
    highp float random;
};

LtcDraw ltc_draw_lobe(LtcSurface surface, highp float random) {
    highp float share = ltc_first_lobe_share(surface);
    LtcDraw lobe;
    lobe.space = surface.space[0];
    lobe.random = random / max(share, 1e-36);
    if (random >= share && share < 1.0) {
        lobe.space = surface.space[LTC_LOBES - 1];
        lobe.random = (random - share) / (1.0 - share);
    }
    return lobe;
}

// Over solid angle, at center + at.x u + at.y v.
highp float ltc_flat_density_at(LtcSurface surface, highp vec3 center, highp vec3 u, highp vec3 v, bool is_round, highp vec2 at) {
    highp float share = ltc_first_lobe_share(surface);
    highp float density = share * ltc_fan_density(ltc_fan(surface.space[0], center, u, v, is_round), is_round, at);
    if (share < 1.0) {
        LtcFan second = ltc_fan(surface.space[LTC_LOBES - 1], center, u, v, is_round);
        density += (1.0 - share) * ltc_fan_density(second, is_round, at);
    }
    highp float reach = length(center + u * at.x + v * at.y);
    highp float volume = abs(dot(center, cross(u, v)));
    highp float cube = reach * reach * reach;
    return volume > 1e-20 * cube ? density * cube / volume : 0.0;
}

highp vec4 ltc_flat_sample(LtcSurface surface, highp vec3 center, highp vec3 u, highp vec3 v, bool is_round, highp vec2 random) {
    LtcDraw lobe = ltc_draw_lobe(surface, random.x);
    highp vec2 at = ltc_fan_draw(ltc_fan(lobe.space, center, u, v, is_round), is_round, vec2(lobe.random, random.y));
    return vec4(center + u * at.x + v * at.y, ltc_flat_density_at(surface, center, u, v, is_round, at));
}

highp float ltc_flat_density(LtcSurface surface, highp vec3 center, highp vec3 u, highp vec3 v, bool is_round, highp vec3 direction) {
    highp vec3 normal = cross(u, v);
    highp vec3 hit = vec3(dot(direction, cross(v, center)), dot(direction, cross(center, u)), dot(direction, normal))
        * ltc_sign(dot(center, normal));
    highp float reach = is_round ? length(hit.xy) : max(abs(hit.x), abs(hit.y));
    if (hit.z <= 0.0 || reach > hit.z) {
        return 0.0;
    }
    return ltc_flat_density_at(surface, center, u, v, is_round, hit.xy / hit.z);
}

// Each _sample takes two numbers from 0 to 1. It returns a point of the light, relative to the shaded
// one, and in w the density of its direction over solid angle; skip the sample if that is 0. Each
// _density gives the same for any direction, and 0 for one that misses the light.
highp vec4 ltc_rect_sample(LtcSurface surface, highp vec3 center, highp vec3 u, highp vec3 v, highp vec2 random) {
    return ltc_flat_sample(surface, center, u, v, false, random);
}

highp float ltc_rect_density(LtcSurface surface, highp vec3 center, highp vec3 u, highp vec3 v, highp vec3 direction) {
    return ltc_flat_density(surface, center, u, v, false, direction);
}

highp vec4 ltc_disk_sample(LtcSurface surface, highp vec3 center, highp vec3 u, highp vec3 v, highp vec2 random) {
    return ltc_flat_sample(surface, center, u, v, true, random);
}

highp float ltc_disk_density(LtcSurface surface, highp vec3 center, highp vec3 u, highp vec3 v, highp vec3 direction) {
    return ltc_flat_density(surface, center, u, v, true, direction);
}

// A sphere is seen as the disk inside its silhouette, and from within as nothing. Returns one of
// that disk's radii, and in w how far out its centre is.
highp vec4 ltc_silhouette(highp vec3 center, highp float radius) {
    highp float left = max(1.0 - radius * radius / max(dot(center, center), 1e-36), 0.0);
    return vec4(ltc_perpendicular(ltc_unit(center)) * (radius * sqrt(left)), left);
}

highp vec4 ltc_sphere_sample(LtcSurface surface, highp vec3 center, highp float radius, highp vec2 random) {
    highp vec4 disk = ltc_silhouette(center, radius);
    highp vec4 drawn = ltc_disk_sample(surface, center * disk.w, disk.xyz, cross(ltc_unit(center), disk.xyz), random);
    highp vec3 ray = ltc_unit(drawn.xyz);
    highp vec3 miss = cross(ray, center);
    return vec4(ray * (dot(ray, center) - sqrt(max(radius * radius - dot(miss, miss), 0.0))), drawn.w);
}

highp float ltc_sphere_density(LtcSurface surface, highp vec3 center, highp float radius, highp vec3 direction) {
    highp vec4 disk = ltc_silhouette(center, radius);
    return ltc_disk_density(surface, center * disk.w, disk.xyz, cross(ltc_unit(center), disk.xyz), direction);
}

// A tube's side is drawn as the rectangle center +- u +- v that just hides it, and its nearer cap as a disk.
struct LtcTubeParts {
    LtcTube tube;
    highp vec3 center;
    highp vec3 u;
    highp vec3 v;
    highp vec3 cap;
    highp float share; // of the side, by the solid angles in the first lobe's cosine space
};

LtcTubeParts ltc_tube_parts(LtcSurface surface, highp vec3 center, highp vec3 half_axis, highp float radius, bool caps) {
    LtcTube tube = ltc_view_tube(center, half_axis, radius, caps);
    highp float gap = max(tube.away - radius, 0.0);
    highp float end = tube.along - tube.reach;
    highp float hidden = 0.5 * max(end, 0.0) * radius / (tube.away + radius);
    LtcTubeParts parts;
    parts.tube = tube;
    parts.center = tube.inward * gap + tube.axis * (tube.along - hidden);
    parts.u = tube.axis * (tube.reach + hidden);
    parts.v = tube.across * (radius * sqrt(gap / (tube.away + radius)));
    parts.cap = center - tube.axis * tube.reach;
    highp vec2 side = ltc_fan(surface.space[0], parts.center, parts.u, parts.v, false).half_angles;
    highp vec2 cap = ltc_fan(surface.space[0], parts.cap, tube.inward * radius, tube.across * radius, false).half_angles;
    parts.share = tube.beyond > 0.0 ? (side.x + side.y) / max(side.x + side.y + cap.x + cap.y, 1e-36) : 1.0;
    return parts;
}

// The multiple of a direction through that rectangle which lies on the side, or 0 if it passes an end.
highp float ltc_tube_hit(LtcTube tube, highp float radius, highp vec3 direction) {
    highp vec2 ray = vec2(dot(direction, tube.inward), dot(direction, tube.across));
    highp float root = sqrt(max(radius * radius * dot(ray, ray) - tube.away * tube.away * ray.y * ray.y, 0.0));
    highp float hit = tube.tangent * tube.tangent / max(ray.x * tube.away + root, 1e-30);
    return abs(hit * dot(direction, tube.axis) - tube.along) <= tube.reach ? hit : 0.0;
}

// A few samples of a tube pass its ends, and so have no density. Count them as samples that bring no light.
highp vec4 ltc_tube_sample(LtcSurface surface, highp vec3 center, highp vec3 half_axis, highp float radius, bool caps, highp vec2 random) {
    LtcTubeParts parts = ltc_tube_parts(surface, center, half_axis, radius, caps);
    if (random.x >= parts.share && parts.share < 1.0) {
        highp vec4 on_cap = ltc_disk_sample(surface, parts.cap, parts.tube.inward * radius, parts.tube.across * radius,
            vec2((random.x - parts.share) / (1.0 - parts.share), random.y));
        return vec4(on_cap.xyz, on_cap.w * (1.0 - parts.share));
    }
    highp vec4 drawn = ltc_rect_sample(surface, parts.center, parts.u, parts.v, vec2(random.x / parts.share, random.y));
    highp float hit = ltc_tube_hit(parts.tube, radius, drawn.xyz);
    return vec4(drawn.xyz * hit, hit > 0.0 ? drawn.w * parts.share : 0.0);
}

highp float ltc_tube_density(LtcSurface surface, highp vec3 center, highp vec3 half_axis, highp float radius, bool caps, highp vec3 direction) {
    LtcTubeParts parts = ltc_tube_parts(surface, center, half_axis, radius, caps);
    highp float side = ltc_tube_hit(parts.tube, radius, direction) > 0.0 ? parts.share : 0.0;
    return side * ltc_rect_density(surface, parts.center, parts.u, parts.v, direction) + (1.0 - parts.share)
        * ltc_disk_density(surface, parts.cap, parts.tube.inward * radius, parts.tube.across * radius, direction);
}

// A polygon is drawn as the triangles from its first corner, each by its share of the solid angle.
LtcFan ltc_triangle_fan(LtcSpace space, highp vec3 a, highp vec3 b, highp vec3 c) {
    LtcFan fan = ltc_fan(space, 0.5 * (a + c), 0.5 * (b - a), 0.5 * (c - b), false);
    fan.half_angles.y = 0.0;
    return fan;
}

highp float ltc_triangles_half_angle(LtcSpace space, highp vec3 corners[LTC_MAX_VERTICES], highp int count) {
    highp float sum = 0.0;
    for (highp int i = 2; i < min(count, LTC_MAX_VERTICES); i++) {
        sum += ltc_triangle_fan(space, corners[0], corners[i - 1], corners[i]).half_angles.x;
    }
    return sum;
}

// The density where one triangle lies. W stretches solid angles by det W / |W direction|^3.
highp float ltc_triangles_density(LtcSpace space, highp vec3 corners[LTC_MAX_VERTICES], highp int count, highp vec3 direction) {
    highp float near = inversesqrt(ltc_square(ltc_map(space, ltc_unit(direction)), 1e-24));
    highp float stretch = (space.matte ? 1.0 : abs(dot(space.x, cross(space.y, space.z)))) * near * near * near;
    highp float half_angle = ltc_triangles_half_angle(space, corners, count);
    return half_angle > 1e-20 ? stretch / (2.0 * half_angle) : 0.0;
}

// Unless the first corner sees the whole polygon, triangles overlap. Outside it their windings cancel.
highp float ltc_polygon_density(LtcSurface surface, highp vec3 corners[LTC_MAX_VERTICES], highp int count, highp vec3 direction) {
    highp vec3 across = cross(direction, corners[0]);
    highp vec2 covers = vec2(0.0); // how many triangles it meets, and the sum of their windings
    for (highp int i = 2; i < min(count, LTC_MAX_VERTICES); i++) {
        highp vec3 first = corners[i - 1] - corners[0];
        highp vec3 last = corners[i] - corners[0];
        highp float winding = sign(dot(cross(first, last), corners[0]));
        highp float outer = dot(cross(direction, corners[i]), last - first);
        if (ltc_sign(dot(across, first)) == winding && ltc_sign(dot(across, last)) == -winding && outer * winding >= 0.0) {
            covers += vec2(1.0, winding);
        }
    }
    highp float share = ltc_first_lobe_share(surface);
    highp float density = share * ltc_triangles_density(surface.space[0], corners, count, direction);
    if (share < 1.0) {
        density += (1.0 - share) * ltc_triangles_density(surface.space[LTC_LOBES - 1], corners, count, direction);
    }
    return covers.y != 0.0 ? covers.x * density : 0.0;
}

// Samples that fall outside a concave polygon have no density. Count them as samples that bring no light.
highp vec4 ltc_polygon_sample(LtcSurface surface, highp vec3 corners[LTC_MAX_VERTICES], highp int count, highp vec2 random) {
    LtcDraw lobe = ltc_draw_lobe(surface, random.x);
    highp float left = lobe.random * ltc_triangles_half_angle(lobe.space, corners, count);
    highp int last = 2;
    LtcFan fan = ltc_triangle_fan(lobe.space, corners[0], corners[1], corners[2]);
    for (highp int i = 3; i < min(count, LTC_MAX_VERTICES); i++) {
        if (left >= fan.half_angles.x) {
            left -= fan.half_angles.x;
            last = i;
            fan = ltc_triangle_fan(lobe.space, corners[0], corners[i - 1], corners[i]);
        }
    }
    highp vec2 at = 0.5 + 0.5 * ltc_fan_draw(fan, false, vec2(ltc_saturate(left / max(fan.half_angles.x, 1e-36)), random.y));
    highp vec3 point = mix(corners[0], corners[last - 1], at.x) + (corners[last] - corners[last - 1]) * at.y;
    return vec4(point, ltc_polygon_density(surface, corners, count, point));
}

// ---- Shadow maps --------------------------------------------------------------------------------
//
// A map is a perspective view from the light's centre, and holds the nearness w = 1 / depth. In those
// coordinates rays are straight and planes are flat. Where the ray from a point to the spot s of the
// light is nearer than that point by a gap g, it passes through the point's own texel plus s g.
//
// Each ray stands for a part of the light, so it is a cone, and reads the mip level that is as wide.
// That level says what share of the cone is blocked, which leaves no noise to filter. The constants
// were tuned against ray-traced rooms of random balls and boxes.

const highp float LTC_SHEET_SPLIT = 0.45;    // where a texel's sheets part, from its farthest caster to its nearest
const highp float LTC_SHEET_SLOPE = 13.0;    // but no lower than this many texels' widths, so the ground stays whole
const highp float LTC_SHEET_BLEND = 0.6;     // the range that both sheets share, over the height of the split
const highp float LTC_TEXEL_DEVIATION = 0.6; // of what a trilinear read covers, in texels of its level
const highp float LTC_SLOPE_MARGIN = 0.9;    // in a read's deviations; the ground may stray this far up its slope
const highp float LTC_FOOT_MARGIN = 0.17;    // over the height at which a sheet blocks a cone wholly
const highp float LTC_FAINT_SHADOW = 0.03;   // a shadow fades out where the march finds a smaller share
const highp float LTC_CONE_TAIL = 0.01;      // cones reach past the light's edge by this share,
const highp float LTC_TEXEL_TAIL = 0.13;     // and by this much more where a texel is wider than they are
const highp float LTC_LEAST_SOFTNESS = 2.0;  // at which rays are sent
const highp float LTC_AIMED_SIZE = 0.15;     // the light's squared size in cosine space at which they start to be aimed

// Gaps, over the point's nearness.
const highp float LTC_LEAST_GAP = 0.002; // halves round by a quarter of it
const highp float LTC_OWN_GAP = 0.06;    // a lower caster may be the point's own body
const highp float LTC_CONTACT_GAP = 0.1; // a higher one has a smaller vote
const highp float LTC_MARCH_START = 0.025;
const highp float LTC_MARCH_END = 3.0;
const highp float LTC_MARCH_GROWTH = 3.0; // from each step to the next

const highp float LTC_RIM_GAP = 0.8;                // of a caster's outline, over that of its faces in the map
const highp vec2 LTC_RAY_HEIGHTS = vec2(0.16, 0.8); // the range of those that block a ray wholly, over that gap

// The deviations of cones, over the reach of the light or of their part of it.
const highp float LTC_MARCH_WIDTH = 0.25;
const highp float LTC_WHOLE_WIDTH = 0.45; // of the cone that tells umbra from penumbra
const highp float LTC_RAY_WIDTH = 0.82;
const highp float LTC_RAY_LENGTH = 1.4; // along a narrow light
const highp float LTC_RAY_SPREAD = 0.9; // how much of the light the rays' axes span

// The nearness of a texel's two sheets.
highp vec2 ltc_sheets(highp vec4 texel) {
    return texel.xy / (texel.zw + 1e-9);
}

// A texel sorts the casters under it into a farther and a nearer sheet. zw is the share of the texel that
// each covers, and xy is that times its nearness. So texels can be filtered, and yet a surface does not
// blend with what shadows it. A single caster is (w, 0, 1, 0), and none is 0.
//
// This makes the texel at `uv` from a level twice as fine, whose texels are `pitch` apart, under the
// kernel [1 3 3 1] / 8. Four far corners have a say in where the sheets part, so that neighbours agree.
// `zoom` is 0.5 / tan(half of the map's field of view).
highp vec4 ltc_shadow_texel(highp sampler2D finer, highp vec2 uv, highp float pitch, highp float zoom) {
    highp vec2 range = vec2(1e9, 0.0);
    for (highp int i = 0; i < 20; i++) {
        highp vec2 offset = vec2(float(i % 4), float(i / 4)) - 1.5;
        if (i >= 16) {
            offset = vec2(float(i % 2), float(i / 2 - 8)) * 5.0 - 2.5;
        }
        highp vec4 texel = textureLod(finer, uv + offset * pitch, 0.0);
        highp vec2 sheets = ltc_sheets(texel);
        sheets = vec2(texel.z > 1e-3 ? sheets.x : sheets.y, texel.w > 1e-3 ? sheets.y : sheets.x);
        if (max(texel.z, texel.w) > 1e-3) {
            range = vec2(min(range.x, sheets.x), max(range.y, sheets.y));
        }
    }
    highp float split = max(LTC_SHEET_SPLIT * (range.y - range.x), LTC_SHEET_SLOPE * pitch / zoom * range.x);
    highp float sharpness = 1.0 / (LTC_SHEET_BLEND * split + 1e-20);
    highp vec4 sum = vec4(0.0);
    for (highp int j = 0; j < 16; j++) {
        highp vec2 offset = vec2(float(j % 4), float(j / 4)) - 1.5;
        highp vec2 weights = 0.5 - 0.25 * abs(offset);
        highp vec4 texel = textureLod(finer, uv + offset * pitch, 0.0);
        highp vec2 nearer = clamp((ltc_sheets(texel) - (range.x + split)) * sharpness + 0.5, vec2(0.0), vec2(1.0));
        highp vec2 farther = 1.0 - nearer;
        sum += vec4(dot(texel.xy, farther), dot(texel.xy, nearer), dot(texel.zw, farther), dot(texel.zw, nearer))
            * (weights.x * weights.y);
    }
    return sum;
}

// A shaded point as a light's map sees it. Make it once for a light, and use it for every surface.
struct LtcShadow {
    highp int layer;
    highp vec2 uv;
    highp float nearness;
    highp vec2 slope;   // of the nearness of its tangent plane
    highp float texel;  // the deviation of a read of level 0
    highp float merging; // the height under which casters start to join the ground's sheet, over a read's deviation
    highp vec3 center;  // the light, as center +- u +- v
    highp vec3 u;
    highp vec3 v;
    highp vec4 extents;   // how far u and v move a ray in the map, for a gap of 1
    highp float gap;      // to the casters that shadow the point
    highp float strength; // 0 if there are none
    highp float blocked;  // their share of one cone round the whole light
    highp float softness; // how far their penumbra reaches, over `texel`
};

// Reads a cone where it is `offset` from the point in the map, and the point's own surface is nearer by
// `ground`. A sheet that is `height` over that blocks the cone, and a much lower one lies beside it.
// Returns the share that each sheet blocks, and then their heights.
highp vec4 ltc_cone_step(LtcShadow shadow, highp sampler2DArray maps, highp vec2 offset, highp float deviation,
        highp float ground, highp float height) {
    highp float held = max(deviation, shadow.texel);
    highp vec3 at = vec3(shadow.uv + offset, float(shadow.layer));
    highp vec4 texel = textureLod(maps, at, log2(held / shadow.texel));
    highp vec2 heights = ltc_sheets(texel) - (shadow.nearness + ground);
    highp float margin = LTC_LEAST_GAP * shadow.nearness + min(LTC_SLOPE_MARGIN * length(shadow.slope) * held, height);
    return vec4(texel.zw * clamp((heights - margin) / height - LTC_FOOT_MARGIN, vec2(0.0), vec2(1.0)), heights);
}

// The share of a cone that is blocked at the casters' gap. A level that is coarse for that gap holds them in one
// sheet with the ground, and then that sheet's height tells their share.
highp float ltc_blocked_cone(LtcShadow shadow, highp sampler2DArray maps, highp vec2 offset, highp float deviation, highp float ground) {
    highp float height = clamp(shadow.merging * deviation, LTC_RAY_HEIGHTS.x * shadow.gap, LTC_RAY_HEIGHTS.y * shadow.gap);
    highp vec4 found = ltc_cone_step(shadow, maps, offset, deviation, ground, height);
    return found.x + found.y;
}

// Finds what stands between a point and the light center +- u +- v. `normal` is the geometry's, with no
// normal map. The light's map is a layer of `maps`, which are `size` texels square. In it, a point p away
// from the light's centre has the nearness w = 1 / forward.p and the coordinates 0.5 + (right.p, up.p) w.
//
// One cone round the whole light marches towards it in growing steps. The casters that each step meets
// vote for their gap, and those near contact count most.
LtcShadow ltc_shadow(highp sampler2DArray maps, highp int layer, highp float size, highp vec3 right, highp vec3 up,
        highp vec3 forward, highp vec3 normal, highp vec3 center, highp vec3 u, highp vec3 v) {
    LtcShadow shadow;
    shadow.layer = layer;
    shadow.nearness = 1.0 / max(-dot(forward, center), 1e-12);
    highp vec2 place = vec2(dot(right, center), dot(up, center)) * -shadow.nearness;
    shadow.uv = 0.5 + place;
    highp float height = dot(normal, center);
    shadow.slope = vec2(dot(normal, right), dot(normal, up))
        * (-ltc_sign(height) / (max(abs(height), 0.05 * length(center)) * dot(right, right) + 1e-30));
    shadow.texel = LTC_TEXEL_DEVIATION / size;
    shadow.merging = 0.7 * LTC_SHEET_SLOPE * shadow.nearness * sqrt(dot(forward, forward) / (dot(right, right) + 1e-30));
    shadow.center = center;
    shadow.u = u;
    shadow.v = v;
    shadow.extents = vec4(vec2(dot(right, u), dot(up, u)) - place * dot(forward, u),
        vec2(dot(right, v), dot(up, v)) - place * dot(forward, v));
    highp float reach = length(shadow.extents);
    highp float inside = dot(forward, center) < 0.0 ? 0.5 - max(abs(place.x), abs(place.y)) : 0.0;
    highp vec3 sums = vec3(0.0);
    if (inside > 0.0) {
        // The first step goes as far as the cone is no wider than a texel.
        highp float width = LTC_MARCH_WIDTH * reach * shadow.nearness;
        highp float least = LTC_MARCH_START;
        for (highp float gap = clamp(shadow.texel / (width + 1e-30), least, 0.5 * LTC_MARCH_END); gap < LTC_MARCH_END; gap *= LTC_MARCH_GROWTH) {
            highp vec4 found = ltc_cone_step(shadow, maps, vec2(0.0), width * gap, 0.0, least * shadow.nearness);
            highp vec2 shares = found.xy * ltc_saturate(2.0 - gap * (2.0 / LTC_MARCH_END));
            highp vec2 votes = shares / (abs(found.zw) + LTC_CONTACT_GAP * shadow.nearness);
            sums += vec3(dot(votes, found.zw), votes.x + votes.y, shares.x + shares.y);
            least = gap * LTC_MARCH_GROWTH;
        }
    }
    shadow.gap = LTC_RIM_GAP * sums.x / (sums.y + 1e-30);
    shadow.strength = ltc_saturate(min(sums.z / LTC_FAINT_SHADOW - 0.03, 20.0 * inside));
    shadow.blocked = 0.0;
    shadow.softness = reach * shadow.gap / shadow.texel;
    if (shadow.strength > 0.0) {
        shadow.blocked = ltc_blocked_cone(shadow, maps, vec2(0.0), LTC_WHOLE_WIDTH * reach * shadow.gap, 0.0);
    }
    return shadow;
}

// Along a line, a lobe falls off as (1 + t^2)^(-3/2), with t = (a - peak) / width, so t / sqrt(1 + t^2)
// is even. Returns the a from -1 to 1 that has `share` of it on one side, and half of da / dshare.
highp vec2 ltc_quantile(highp float peak, highp float squared_width, highp float share) {
    highp float width = sqrt(clamp(squared_width, 1e-8, 1e4));
    highp float held = clamp(peak, -1.0 - 3.0 * width, 1.0 + 3.0 * width);
    highp vec2 ends = (vec2(-1.0, 1.0) - held) / width;
    ends *= inversesqrt(1.0 + ends * ends);
    highp float sine = mix(ends.x, ends.y, share);
    highp float secant = inversesqrt(max(1.0 - sine * sine, 1e-6));
    return vec2(held + width * sine * secant, 0.5 * (ends.y - ends.x) * width * secant * secant * secant);
}

// Where a lobe lies on the light c + a x + b y of its cosine space. It peaks where that is shortest. Returns
// the peak's a and its squared width along a, and then the ridge b = z + w a that a narrow lobe follows.
highp vec4 ltc_ridge(highp vec3 c, highp vec3 x, highp vec3 y) {
    highp float per_y = 1.0 / ltc_square(y, 1e-24);
    highp vec2 ridge = vec2(dot(c, y), dot(x, y)) * -per_y;
    highp vec3 along = x + y * ridge.y;
    highp float a = clamp(-dot(c, along) / ltc_square(along, 1e-24), -1.0, 1.0);
    highp vec3 nearest = c + x * a + y * clamp(ridge.x + ridge.y * a, -1.0, 1.0);
    along = x + y * (ridge.y / (1.0 + dot(nearest, nearest) * per_y));
    highp float per_x = 1.0 / ltc_square(along, 1e-24);
    highp float past = dot(nearest, along) * per_x;
    return vec4(a - past, dot(nearest, nearest) * per_x - past * past, ridge);
}

// The share of a lobe's light that is blocked, by the ratio estimator: the sum of weight x blocked share over
// the sum of the weights, where a ray's weight is the lobe over its density. The rays are a Fibonacci lattice,
// warped to follow the lobe unless that is much wider than the light, and each reads the map at the casters'
// gap. `heights` are those of the light's center, u and v over the surface.
highp float ltc_blocked_rays(LtcShadow shadow, highp sampler2DArray maps, LtcSpace space, highp vec3 heights, highp int rays) {
    highp vec3 c = ltc_map(space, shadow.center);
    highp vec3 x = ltc_map(space, shadow.u);
    highp vec3 y = ltc_map(space, shadow.v);
    highp float aim = space.matte ? 0.0 : ltc_saturate((dot(x, x) + dot(y, y)) / (LTC_AIMED_SIZE * ltc_square(c, 1e-24)) - 1.0);
    highp vec4 ridge = vec4(0.0);
    if (aim > 0.0) {
        ridge = ltc_ridge(c, x, y);
    }
    highp vec4 extents = shadow.extents * shadow.gap;
    highp vec2 reach = vec2(length(extents.xy), length(extents.zw));
    highp float count = float(rays);
    highp float per_depth = 1.0 / (abs(heights.y) + abs(heights.z) + 1e-12);
    // As the light sets, the tangent plane turns edge on in the map, and would rise over every caster.
    highp float highest = LTC_OWN_GAP * shadow.nearness + max(heights.x, 0.0) * per_depth * shadow.gap;
    highp vec2 sums = vec2(0.0);
    for (highp int i = 0; i < rays; i++) {
        highp vec2 lattice = vec2(1.0, floor(0.382 * count + 0.5)) * ((float(i) + 0.5) / count - 0.5);
        lattice = 0.5 + (lattice - floor(lattice + 0.5)) * LTC_RAY_SPREAD;
        highp vec2 a = vec2(2.0 * lattice.x - 1.0, 1.0);
        highp vec2 b = vec2(2.0 * lattice.y - 1.0, 1.0);
        if (aim > 0.0) {
            a = mix(a, ltc_quantile(ridge.x, ridge.y, lattice.x), aim);
            highp float peak = ridge.z + ridge.w * a.x;
            b = mix(b, ltc_quantile(peak, ltc_square(c + x * a.x + y * peak, 0.0) / ltc_square(y, 1e-24), lattice.y), aim);
        }
        highp vec3 p = c + x * a.x + y * b.x;
        highp float height = heights.x + heights.y * a.x + heights.z * b.x;
        highp float falloff = dot(c, c) / ltc_square(p, 1e-24);
        highp float weight = clamp(0.5 + height * (0.5 * count * per_depth), 1e-4, 1.0) * a.y * b.y * falloff * falloff
            * max(space.matte ? height : p.z, 0.02 * length(c));

        highp vec2 cell = reach * vec2(a.y, b.y);
        highp float deviation = max(min(cell.x, cell.y) * (LTC_RAY_WIDTH * inversesqrt(count)), max(cell.x, cell.y) * (LTC_RAY_LENGTH / count));
        highp vec2 offset = extents.xy * a.x + extents.zw * b.x;
        highp float ground = clamp(dot(shadow.slope, offset), 0.0, highest);
        sums += vec2(ltc_blocked_cone(shadow, maps, offset, deviation, ground), 1.0) * weight;
    }
    return sums.x / (sums.y + 1e-30);
}

// The share that is not in shadow of what a surface reflects of the light. `rays` is 5, 8, 13 or 21. They are
// sent only in a penumbra that is wider than a texel, or where the light sets.
highp float ltc_unshadowed(LtcShadow shadow, highp sampler2DArray maps, LtcSurface surface, highp int rays) {
    highp float share = 1.0;
    if (shadow.strength > 0.0) {
        LtcSpace space = surface.space[0];
        highp vec3 heights = vec3(dot(space.up, shadow.center) + space.lift, dot(space.up, shadow.u), dot(space.up, shadow.v));
        highp float elevation = heights.x / (abs(heights.y) + abs(heights.z) + 1e-12);
        highp float penumbra = min(min(shadow.blocked, 1.0 - shadow.blocked) / LTC_CONE_TAIL - 0.5, shadow.softness - LTC_LEAST_SOFTNESS);
        highp float detail = ltc_saturate(max(penumbra, 1.5 - 2.0 * elevation));
        highp float blocked = shadow.blocked;
        if (detail > 0.0 && elevation > -1.2) {
            blocked = mix(blocked, ltc_blocked_rays(shadow, maps, space, heights, rays), detail);
        }
        // Cut off the cones' tails, and at the dark end do so smoothly, where the eye would see a crease.
        highp float tail = LTC_CONE_TAIL + LTC_TEXEL_TAIL / (1.0 + 0.5 * shadow.softness * shadow.softness);
        highp float clear = ltc_saturate((1.0 - blocked - tail) / (1.0 - 2.0 * tail));
        share = mix(1.0, clear * clear * 1.05 / (clear + 0.05), shadow.strength);
    }
    return share;
}

// Each shape's vector form factor alone.
highp vec3 ltc_rect_vector(LtcSpace space, highp vec3 center, highp vec3 u, highp vec3 v, bool two_sided) {
    return ltc_rect_cover(space, center, u, v, two_sided).xyz;
}

highp vec3 ltc_disk_vector(LtcSpace space, highp vec3 center, highp vec3 u, highp vec3 v, bool two_sided) {
    return ltc_disk_cover(space, center, u, v, two_sided).xyz;
}

highp vec3 ltc_sphere_vector(LtcSpace space, highp vec3 center, highp float radius) {
    return ltc_sphere_cover(space, center, radius).xyz;
}

highp vec3 ltc_tube_vector(LtcSpace space, highp vec3 center, highp vec3 half_axis, highp float radius, bool caps) {
    return ltc_tube_cover(space, center, half_axis, radius, caps).xyz;
}

highp vec3 ltc_polygon_vector(LtcSpace space, highp vec3 corners[LTC_MAX_VERTICES], highp int count, bool two_sided) {
    return ltc_polygon_cover(space, corners, count, two_sided).xyz;
}

highp vec3 ltc_barn_rect_vector(LtcSpace space, highp vec3 center, highp vec3 u, highp vec3 v, highp float angle, highp float reach) {
    return ltc_barn_rect_cover(space, center, u, v, angle, reach).xyz;
}

// ---- The table ----------------------------------------------------------------------------------
//
// Bind it with linear filtering, clamping to the edge, no mip levels, no sRGB decoding and no
// vertical flip: the first row of the data is at coordinate 0.
// table_1 holds (xx, zx, xz, zz), as half.
// table_2 holds (magnitude, fresnel, zero, sphere), as half.

// Where to read the textures.
highp vec2 ltc_coordinates(LtcPoint at) {
    highp float roughness = at.roughness;
    highp float cos_theta = at.view.z;
    highp vec2 size = vec2(64.0, 64.0);
    highp vec2 texel = vec2(roughness, sqrt(1.0 - cos_theta)) * (size - 1.0) + 0.5;
    return texel / size;
}

highp vec4 ltc_read(highp sampler2D texels, LtcPoint at) {
    highp vec2 uv = ltc_coordinates(at);
    return textureLod(texels, uv, 0.0);
}

// The lobe that filtered texels stand for.
LtcLobe ltc_decode(highp vec4 texel_1, highp vec4 texel_2) {
    highp vec4 t1 = texel_1;
    highp vec4 t2 = texel_2;
    LtcLobe lobe;
    lobe.x = vec3(t1.x, 0.0, t1.z);
    lobe.y = vec3(0.0, 1.0, 0.0);
    lobe.z = vec3(t1.y, 0.0, t1.w);
    lobe.magnitude = t2.x;
    lobe.fresnel = t2.y;
    return lobe;
}

LtcLobe ltc_lookup(highp sampler2D table_1, highp sampler2D table_2, LtcPoint at) {
    return ltc_decode(ltc_read(table_1, at),
        ltc_read(table_2, at));
}

// ---- Surfaces -----------------------------------------------------------------------------------

// The side that is lit, the F0 of the fit, the kind of peak, and the correction. The peak is 1 if it
// tends to the mirror direction, and 2 if it has Gaussian tails as well.
highp vec4 ltc_traits(highp int table) {
    return vec4(1.0, 0.200000003, 1.0, 2.0);
}

LtcSurface ltc_surface_from_lobes(LtcPoint at, LtcLobe lobes[1], highp vec3 f0,
        highp vec3 f90) {
    LtcSurface surface = ltc_cosine(at, f0, f90);
    highp vec4 traits = ltc_traits(surface.table);
    surface.side = traits.x;
    surface.fit_reflectance = traits.y;
    surface.correction = int(traits.w);
    surface.samples = surface.correction == LTC_BRDF ? 3 : 1;
    highp float mirrored = min(traits.z, 1.0);
    highp float gaussian = traits.z - mirrored;
    surface.family = at.symmetric ? vec4(mirrored - gaussian, gaussian, 0.0, 1.0 - mirrored) : vec4(0.0, 0.0, 1.0, 0.0);
    surface.tail_spread = ltc_tuned(surface, LTC_TAIL_SPREAD);
    // Filtering moves a lobe by more than a near-mirror's width, so such a lobe is aimed anew.
    highp vec3 mirror = vec3(-at.view.xy, surface.view.z);
    highp float aim = mirrored * ltc_saturate(2.0 - at.roughness / LTC_MIRROR_ROUGHNESS);
    for (highp int k = 0; k < 1; k++) {
        LtcLobe lobe = lobes[k];
        lobe.x -= mirror * (aim * dot(lobe.x, mirror));
        lobe.y -= mirror * (aim * dot(lobe.y, mirror));
        surface = ltc_with_lobe(surface, k, lobe);
        surface.fresnel_slope[k] *= mirrored;
    }
    return ltc_with_horizon(surface, LTC_SMOOTH, true);
}

// For texels that you have fetched yourself, at ltc_coordinates.
LtcSurface ltc_surface_from_texels(LtcPoint at,
        highp vec4 texel_1, highp vec4 texel_2, highp vec3 f0, highp vec3 f90) {
    LtcLobe lobes[1];
    lobes[0] = ltc_decode(texel_1, texel_2);
    return ltc_surface_from_lobes(at, lobes, f0, f90);
}

// The table's material. `roughness` is the square root of alpha. `f0` and `f90` are the
// reflectances head on and at a grazing angle; for a diffuse or sheen table, give its colour twice.
LtcSurface ltc_surface(highp sampler2D table_1, highp sampler2D table_2,
        highp vec3 normal, highp vec3 view, highp float roughness, highp vec3 f0, highp vec3 f90) {
    LtcPoint at = ltc_point(normal, view, roughness);
    LtcLobe lobes[1];
    lobes[0] = ltc_lookup(table_1, table_2, at);
    return ltc_surface_from_lobes(at, lobes, f0, f90);
}

// ---- Lights -------------------------------------------------------------------------------------

// Reflection takes a light under the surface as one on the horizon, where it gives 0.
highp vec3 ltc_above(highp vec3 light) {
    return vec3(light.xy, max(light.z, 0.0));
}

// BRDF x cosine = D G / (4 V.z), from a distribution D and a visibility G / (4 V.z). Each is kept
// as a numerator and a denominator, so that their product takes one division.
highp float ltc_facets(highp vec2 distribution, highp vec2 visibility) {
    return (distribution.x * visibility.x) / (distribution.y * visibility.y);
}

// GGX (Walter et al. 2007), for a half vector of any length.
highp vec2 ltc_d_ggx(highp vec3 h, highp float alpha) {
    highp float across = dot(h.xy, h.xy);
    highp float whole = across + h.z * h.z;
    highp float root_pi = sqrt(LTC_PI);
    highp float stretched = whole * (root_pi * alpha) + across * (root_pi / alpha - root_pi * alpha);
    return vec2(whole * whole, stretched * stretched);
}

// z (1 + 2 Lambda(z)), with Smith's Lambda for GGX (Walter et al. 2007).
highp float ltc_smith_ggx(highp float z, highp float alpha) {
    return sqrt(z * z * (1.0 - alpha * alpha) + alpha * alpha);
}

// Height-correlated Smith masking for GGX (Heitz 2014).
highp vec2 ltc_v_correlated(highp vec3 view, highp vec3 light, highp float alpha) {
    highp float of_view = 2.0 * ltc_smith_ggx(view.z, alpha);
    return vec2(light.z, (2.0 * view.z) * ltc_smith_ggx(light.z, alpha) + of_view * light.z);
}

// GGX with height-correlated masking.
highp float ltc_brdf_ggx_correlated(highp vec3 view, highp vec3 light, highp vec2 alpha) {
    highp vec3 above = ltc_above(light);
    return ltc_facets(ltc_d_ggx(view + above, alpha.x), ltc_v_correlated(view, above, alpha.x));
}

// For a direction in the table's frame: BRDF x cosine with Fresnel 1, (1 - V.H)^5, and a number that is
// negative past a step in the BRDF. There the first value does not count.
highp vec3 ltc_brdf(LtcSurface surface, highp vec3 light) {
    highp vec3 view = surface.view;
    highp vec2 alpha = surface.alpha;
    highp int table = surface.table;
    return vec3(ltc_brdf_ggx_correlated(view, light, alpha), ltc_schlick(view, light), 2.0);
}

// The surface's Fresnel term. For glass it is the share that passes, and V.H is taken in the thinner
// medium.
highp vec3 ltc_fresnel(LtcSurface surface, highp float v_dot_h) {
    highp float rest = 1.0 - v_dot_h;
    highp float weight = (rest * rest) * (rest * rest) * rest;
    highp vec3 fresnel = mix(surface.head_on, surface.grazing, weight);
    highp float index = surface.index;
    fresnel -= surface.edge_dip * (v_dot_h * rest * weight);
    if (index > 0.0) {
        highp float refracted = sqrt(max(index * index - 1.0 + v_dot_h * v_dot_h, 0.0)); // index x cosine
        highp vec3 incident = vec3(v_dot_h, v_dot_h * index * index, 1.0);
        highp vec3 passed = vec3(refracted, refracted, index);
        highp vec3 amplitudes = (incident - passed) / (incident + passed + 1e-12); // s, p and head on
        highp vec3 squares = amplitudes * amplitudes;
        fresnel += surface.dielectric * (0.5 * (squares.x + squares.y) - mix(squares.z, 1.0, weight));
    }
    return max(fresnel, vec3(0.0));
}

// That, from (1 - V.H)^5.
highp vec3 ltc_fresnel_at(LtcSurface surface, highp float schlick) {
    return ltc_fresnel(surface, 1.0 - pow(max(schlick, 1e-30), 0.2));
}

// The BRDF in a point light's direction, times its solid angle. No light gives more than the whole sky.
highp vec3 ltc_point_light(LtcSurface surface, highp vec4 point) {
    highp vec3 color = (surface.color[0] * (1.0 / LTC_PI)) * (point.z * max(point.w, 0.0));
    if (!surface.space[0].matte) {
        highp float most = surface.lobe[0].magnitude;
        highp vec3 brdf = ltc_brdf(surface, point.xyz);
        highp float value = min(brdf.x * point.w, most + 1e-3);
        color = surface.schlick ? ltc_schlick_color(surface, vec2(1.0, brdf.y)) * value
            : ltc_fresnel_at(surface, brdf.y) * surface.gain * value;
    }
    return color;
}

// The range of heights that each node stands for. Glass's step is blurred by as much.
highp float ltc_step_blur(LtcSurface surface, highp int k, LtcChord chord, LtcBox box) {
    highp float along = ltc_node(surface, k, chord, 0, 3).z - ltc_node(surface, k, chord, 2, 3).z;
    highp float across = LTC_STEP_BLUR.x * box.depth * box.nearness + LTC_STEP_BLUR.y * sqrt(abs(box.solid_angle));
    return surface.samples > 1 ? across + LTC_STEP_BLUR.z * abs(along) + 1e-9 : 2.0 * sqrt(box.size) + 1e-9;
}

// The surface's Fresnel term, and then (1 - V.H)^5, as the means of two reads to either side of node i. The
// BRDF's own (1 - V.H)^5 at the node is `schlick`; glass has no other.
highp vec4 ltc_fresnel_across(LtcSurface surface, highp int k, LtcChord chord, highp int i, highp float schlick) {
    highp vec4 sum = vec4(0.0);
    for (highp int side = -1; side < 2; side += 2) {
        LtcChord beside = chord;
        beside.foot += chord.across * float(side);
        highp vec3 light = ltc_node(surface, k, beside, i, surface.samples).xyz;
        highp float weight = surface.side > 0.0 ? ltc_schlick(surface.view, light) : schlick;
        sum += vec4(ltc_fresnel_at(surface, weight), weight);
    }
    return 0.5 * sum;
}

// What lobe k reflects of a light with this cover, by a ratio estimator. With the nodes w_i, their
// weights a_i, and J_i = det M / |M w_i|^3, the integral of the BRDF f over the light is about
//
//     sum of a_i f(L_i) J_i  x  |F| / |sum of a_i w_i|.
//
// That is exact wherever f is a multiple of the lobe and the nodes' mean points along F. For any f on a
// thin light it is Gauss's rule. The chord's `doubt` mixes in the table's estimate. Another Fresnel term
// than Schlick's scales the result by the ratio of the two, read on both sides of each node.
highp vec3 ltc_reflected(LtcSurface surface, highp int k, highp vec4 cover, LtcBox box) {
    highp vec3 color = vec3(0.0);
    if (surface.correction == LTC_STOCK) {
        LtcLobe lobe = surface.lobe[k];
        color = surface.color[k];
        if (!surface.schlick) {
            color = surface.gain * lobe.magnitude * ltc_fresnel_at(surface, lobe.fresnel / (lobe.magnitude + 1e-20));
        }
        color *= ltc_form_factor(surface.space[k], cover.xyz);
    } else if (ltc_square(cover.xyz, 1e-36) > 2e-36) {
        highp vec4 mean = ltc_mean(surface.space[k], cover);
        highp float size = mean.w;
        LtcChord chord = ltc_one_read(surface, k, mean.xyz, size, cover.w);
        if (surface.samples > 1) {
            chord = ltc_chord(surface, k, box, mean.xyz, size);
        }
        highp vec2 sums = vec2(0.0);
        highp vec4 fresnel = vec4(0.0);
        highp float lit = 0.0;
        highp float blur = ltc_step_blur(surface, k, chord, box);
        for (highp int i = 0; i < surface.samples; i++) {
            highp vec4 node = ltc_node(surface, k, chord, i, surface.samples);
            highp vec3 brdf = ltc_brdf(surface, node.xyz);
            highp float inside = surface.side < 0.0 ? ltc_saturate(0.5 + brdf.z / blur) : 1.0;
            lit += inside / float(surface.samples);
            highp float value = brdf.x * inside * node.w;
            highp float weight = value + 1e-20; // so that Fresnel's term has a mean where the BRDF is 0
            sums += vec2(value, weight * brdf.y);
            if (!surface.schlick) {
                fresnel += ltc_fresnel_across(surface, k, chord, i, brdf.y) * weight;
            }
        }
        highp float weights = sums.x + 1e-20 * float(surface.samples);
        highp float schlick = sums.y / weights;
        highp float reads = min(chord.weight * sums.x, ltc_most_read(surface.lobe[k].magnitude, size));
        highp vec2 table = ltc_table_integrals(surface, k, cover, schlick);
        // Seen edge on, a light can hold all of a mirror's lobe while |F| is well under 1.
        highp float share = table.x / (surface.lobe[k].magnitude + 1e-20);
        highp float held = max(size, ltc_saturate(4.0 * share - (2.3 + 200.0 * surface.view.z)));
        highp float whole = (held * held) * (held * held);
        highp float trust = ltc_saturate(1.0 - max(chord.doubt, whole));
        if (surface.correction != LTC_BRDF) {
            trust = 0.0;
        } else if (surface.side < 0.0) {
            // The table knows nothing of glass's step, so it fades past that.
            trust = ltc_saturate(trust - LTC_GLASS_DOUBT * size * size);
            table *= ltc_saturate(2.0 * lit + whole);
        } else {
            // Reads that exceed the table where Fresnel's term is high have missed how fast it falls.
            highp float excess = (reads - table.x) / (reads + table.x + 1e-30);
            highp float doubt = ltc_tuned(surface, LTC_DOUBT_BY_FRESNEL) * schlick * excess;
            trust = ltc_saturate(trust - doubt * ltc_saturate(4.0 * size) * (1.0 - whole));
            // A lobe's long tails and its second peak show nothing where the BRDF is dark.
            table *= ltc_saturate(LTC_MOST_OVER_READS * reads / (table.x + 1e-30) + whole * whole);
        }
        color = ltc_schlick_color(surface, table * (1.0 - trust) + vec2(1.0, schlick) * (reads * trust));
        if (!surface.schlick) {
            color *= fresnel.xyz / (mix(surface.head_on, surface.grazing, fresnel.w / weights) * weights + 1e-30);
        }
    }
    return color;
}

// The rectangle center +- u +- v. Unless it is two-sided, it shines along cross(u, v).
highp vec3 ltc_rect(LtcSurface surface, highp vec3 center, highp vec3 u, highp vec3 v, bool two_sided) {
    LtcBox spot = ltc_rect_spot(surface.space[0], center, u, v, two_sided);
    highp vec4 point = ltc_as_point(surface, spot);
    highp vec4 bulk = ltc_bulk(surface, spot);
    highp vec3 color = vec3(0.0);
    if (min(max(bulk.x - bulk.z, bulk.y - bulk.w), point.w) > 0.0) {
        highp float extent = ltc_extent(surface, spot);
        if (extent < 1.0) {
            LtcBox box = ltc_rect_box(surface.space[0], center, u, v, two_sided);
            extent = max(extent, ltc_mapped_extent(surface, box));
            highp vec4 shaped = ltc_as_point(surface, box);
            shaped.w *= ltc_second_order(surface, box);
            point = mix(point, shaped, ltc_saturate(max(bulk.x / bulk.z, bulk.y / bulk.w) - 1.0));
        }
        point.w *= 1.0 - extent;
        if (extent > 0.0 && spot.heights.x > -spot.depth) {
            highp vec4 cover = ltc_rect_cover(surface.space[0], center, u, v, two_sided);
            // A box that is made this late holds no registers while the cover is found.
            LtcBox box = ltc_rect_box(surface.space[0], center, u, v, two_sided);
            color = ltc_reflected(surface, 0, cover, box) * extent;
        }
    }
    if (surface.space[0].matte || point.w > 0.0) {
        color += ltc_point_light(surface, point);
    }
    return color;
}

// The disk or ellipse center + u cos t + v sin t. Unless it is two-sided, it shines along
// cross(u, v).
highp vec3 ltc_disk(LtcSurface surface, highp vec3 center, highp vec3 u, highp vec3 v, bool two_sided) {
    LtcBox spot = ltc_disk_spot(surface.space[0], center, u, v, two_sided);
    highp vec4 point = ltc_as_point(surface, spot);
    highp vec4 bulk = ltc_bulk(surface, spot);
    highp vec3 color = vec3(0.0);
    if (min(max(bulk.x - bulk.z, bulk.y - bulk.w), point.w) > 0.0) {
        highp float extent = ltc_extent(surface, spot);
        if (extent < 1.0) {
            LtcBox box = ltc_disk_box(surface.space[0], center, u, v, two_sided);
            extent = max(extent, ltc_mapped_extent(surface, box));
            highp vec4 shaped = ltc_as_point(surface, box);
            shaped.w *= ltc_second_order(surface, box);
            point = mix(point, shaped, ltc_saturate(max(bulk.x / bulk.z, bulk.y / bulk.w) - 1.0));
        }
        point.w *= 1.0 - extent;
        if (extent > 0.0 && spot.heights.x > -spot.depth) {
            highp vec4 cover = ltc_disk_cover(surface.space[0], center, u, v, two_sided);
            // A box that is made this late holds no registers while the cover is found.
            LtcBox box = ltc_disk_box(surface.space[0], center, u, v, two_sided);
            color = ltc_reflected(surface, 0, cover, box) * extent;
        }
    }
    if (surface.space[0].matte || point.w > 0.0) {
        color += ltc_point_light(surface, point);
    }
    return color;
}

// A point inside the sphere gets no light from it.
highp vec3 ltc_sphere(LtcSurface surface, highp vec3 center, highp float radius) {
    LtcBox spot = ltc_sphere_spot(surface.space[0], center, radius);
    highp vec4 point = ltc_as_point(surface, spot);
    highp vec4 bulk = ltc_bulk(surface, spot);
    highp vec3 color = vec3(0.0);
    if (min(max(bulk.x - bulk.z, bulk.y - bulk.w), point.w) > 0.0) {
        highp float extent = ltc_extent(surface, spot);
        if (extent < 1.0) {
            LtcBox box = ltc_sphere_box(surface.space[0], center, radius);
            extent = max(extent, ltc_mapped_extent(surface, box));
            highp vec4 shaped = ltc_as_point(surface, box);
            shaped.w *= ltc_second_order(surface, box);
            point = mix(point, shaped, ltc_saturate(max(bulk.x / bulk.z, bulk.y / bulk.w) - 1.0));
        }
        point.w *= 1.0 - extent;
        if (extent > 0.0 && spot.heights.x > -spot.depth) {
            highp vec4 cover = ltc_sphere_cover(surface.space[0], center, radius);
            // A box that is made this late holds no registers while the cover is found.
            LtcBox box = ltc_sphere_box(surface.space[0], center, radius);
            color = ltc_reflected(surface, 0, cover, box) * extent;
        }
    }
    if (surface.space[0].matte || point.w > 0.0) {
        color += ltc_point_light(surface, point);
    }
    return color;
}

// A cylinder from center - half_axis to center + half_axis. With `caps` its flat ends shine too.
highp vec3 ltc_tube(LtcSurface surface, highp vec3 center, highp vec3 half_axis, highp float radius, bool caps) {
    LtcBox spot = ltc_tube_spot(surface.space[0], center, half_axis, radius, caps);
    highp vec4 point = ltc_as_point(surface, spot);
    highp vec4 bulk = ltc_bulk(surface, spot);
    highp vec3 color = vec3(0.0);
    if (min(max(bulk.x - bulk.z, bulk.y - bulk.w), point.w) > 0.0) {
        highp float extent = ltc_extent(surface, spot);
        if (extent < 1.0) {
            LtcBox box = ltc_tube_box(surface.space[0], center, half_axis, radius, caps);
            extent = max(extent, ltc_mapped_extent(surface, box));
            highp vec4 shaped = ltc_as_point(surface, box);
            shaped.w *= ltc_second_order(surface, box);
            point = mix(point, shaped, ltc_saturate(max(bulk.x / bulk.z, bulk.y / bulk.w) - 1.0));
        }
        point.w *= 1.0 - extent;
        if (extent > 0.0 && spot.heights.x > -spot.depth) {
            highp vec4 cover = ltc_tube_cover(surface.space[0], center, half_axis, radius, caps);
            // A box that is made this late holds no registers while the cover is found.
            LtcBox box = ltc_tube_box(surface.space[0], center, half_axis, radius, caps);
            color = ltc_reflected(surface, 0, cover, box) * extent;
        }
    }
    if (surface.space[0].matte || point.w > 0.0) {
        color += ltc_point_light(surface, point);
    }
    return color;
}

// A flat polygon, convex or not. Unless it is two-sided, it shines to the side from which its
// corners run counter-clockwise (clockwise in a left-handed space).
highp vec3 ltc_polygon(LtcSurface surface, highp vec3 corners[LTC_MAX_VERTICES], highp int count, bool two_sided) {
    LtcBox spot = ltc_polygon_spot(surface.space[0], corners, count, two_sided);
    highp vec4 point = ltc_as_point(surface, spot);
    highp vec4 bulk = ltc_bulk(surface, spot);
    highp vec3 color = vec3(0.0);
    if (min(max(bulk.x - bulk.z, bulk.y - bulk.w), point.w) > 0.0) {
        highp float extent = ltc_extent(surface, spot);
        if (extent < 1.0) {
            LtcBox box = ltc_polygon_box(surface.space[0], corners, count, two_sided);
            extent = max(extent, ltc_mapped_extent(surface, box));
            highp vec4 shaped = ltc_as_point(surface, box);
            shaped.w *= ltc_second_order(surface, box);
            point = mix(point, shaped, ltc_saturate(max(bulk.x / bulk.z, bulk.y / bulk.w) - 1.0));
        }
        point.w *= 1.0 - extent;
        if (extent > 0.0 && spot.heights.x > -spot.depth) {
            highp vec4 cover = ltc_polygon_cover(surface.space[0], corners, count, two_sided);
            // A box that is made this late holds no registers while the cover is found.
            LtcBox box = ltc_polygon_box(surface.space[0], corners, count, two_sided);
            color = ltc_reflected(surface, 0, cover, box) * extent;
        }
    }
    if (surface.space[0].matte || point.w > 0.0) {
        color += ltc_point_light(surface, point);
    }
    return color;
}

// A one-sided rectangle with a black door on each edge, `reach` long. At the angle 0 the doors
// stand straight out, and at pi / 2 they lie flat.
highp vec3 ltc_barn_rect(LtcSurface surface, highp vec3 center, highp vec3 u, highp vec3 v, highp float angle, highp float reach) {
    LtcBox spot = ltc_barn_rect_spot(surface.space[0], center, u, v, angle, reach);
    highp vec4 point = ltc_as_point(surface, spot);
    highp vec4 bulk = ltc_bulk(surface, spot);
    highp vec3 color = vec3(0.0);
    if (min(max(bulk.x - bulk.z, bulk.y - bulk.w), point.w) > 0.0) {
        highp float extent = ltc_extent(surface, spot);
        if (extent < 1.0) {
            LtcBox box = ltc_barn_rect_box(surface.space[0], center, u, v, angle, reach);
            extent = max(extent, ltc_mapped_extent(surface, box));
            highp vec4 shaped = ltc_as_point(surface, box);
            shaped.w *= ltc_second_order(surface, box);
            point = mix(point, shaped, ltc_saturate(max(bulk.x / bulk.z, bulk.y / bulk.w) - 1.0));
        }
        point.w *= 1.0 - extent;
        if (extent > 0.0 && spot.heights.x > -spot.depth) {
            highp vec4 cover = ltc_barn_rect_cover(surface.space[0], center, u, v, angle, reach);
            // A box that is made this late holds no registers while the cover is found.
            LtcBox box = ltc_barn_rect_box(surface.space[0], center, u, v, angle, reach);
            color = ltc_reflected(surface, 0, cover, box) * extent;
        }
    }
    if (surface.space[0].matte || point.w > 0.0) {
        color += ltc_point_light(surface, point);
    }
    return color;
}

// The rectangle shows a picture of `size` texels, whose top left corner is at center - u + v. So it
// reads the right way round from the side that cross(u, v) points to.
LtcTaps ltc_rect_taps(LtcSurface surface, highp int k, highp vec2 size, highp vec3 center, highp vec3 u, highp vec3 v,
        bool two_sided) {
    highp vec3 color = ltc_rect(surface, center, u, v, two_sided); // first, while the taps hold no registers
    LtcTaps taps = ltc_lobe_taps(surface.space[k], size, center, u, v, two_sided);
    taps.color = color;
    return taps;
}

// A rectangle that shows a picture, laid as for ltc_rect_taps. Give it every mip level, as
// `ltcfit pyramid` writes them, trilinear filtering and clamping to the edge.
highp vec3 ltc_textured_rect(LtcSurface surface, highp sampler2D picture, highp vec2 size,
        highp vec3 center, highp vec3 u, highp vec3 v, bool two_sided) {
    highp vec3 sum = vec3(0.0);
    for (highp int k = 0; k < LTC_LOBES; k++) {
        if (k == 0 || k < surface.lobes) {
            LtcTaps taps = ltc_rect_taps(surface, k, size, center, u, v, two_sided);
            highp vec3 mean = vec3(0.0);
            for (highp int i = 0; i < taps.count; i++) {
                highp vec4 tap = ltc_tap(taps, i);
                mean += tap.w * textureLod(picture, tap.xy, tap.z).rgb;
            }
            sum += taps.color * mean;
        }
    }
    return sum;
}

#endif
