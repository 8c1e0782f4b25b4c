
const int LTC_LOBES = ${lobes};
const float LTC_PI = 3.14159265;

// What is done about the part of a light that lies under the cosine's horizon.
const int LTC_CLIP = 0;   // cut it off
const int LTC_SPHERE = 1; // take the sphere that has the same vector form factor
const int LTC_RATIO = 2;  // approximate that sphere by a ratio
const int LTC_SMOOTH = 3; // let the cosine go on below 0; the surface has cut off nearly all of it

// What is read on each light, to correct the lobe there.
const int LTC_STOCK = 0; // nothing, as in engines' own shaders
const int LTC_FRESNEL = 1;
const int LTC_BRDF = 2; // and Fresnel

// One lobe as the table gives it: the rows of W, which maps the table's frame to cosine space.
struct LtcLobe {
    vec3 x;
    vec3 y;
    vec3 z;
    float magnitude;
    float fresnel;
};

// Where a table is read, and the table's frame there.
struct LtcPoint {
    vec3 x; // the frame's axes in the caller's space; x is the rougher direction
    vec3 y;
    vec3 z;
    float handedness;
    bool symmetric; // in y, so W is [a 0 b; 0 c 0; d 0 e]
    vec3 view; // in that frame
    float roughness;
    float ratio;   // the smaller roughness over the larger
    float azimuth; // of the view, up to pi / 2
};

// The rows of the map from the caller's space to cosine space, and how lights are cut there.
struct LtcSpace {
    vec3 x;
    vec3 y;
    vec3 z;
    bool matte; // lights stay in the caller's space, and the cosine is about z
    vec3 up;    // light counts where dot(up, position) + lift > 0
    float lift;
    vec3 tilt; // `up` in cosine space
    int horizon;
    float determinant;
};

// The way back from cosine space to the table's frame: the columns of M, scaled so that pi det M = 1.
struct LtcInverse {
    vec3 x;
    vec3 y;
    vec3 z;
};

// A material seen from one direction. Make it once and use it for every light.
struct LtcSurface {
    LtcSpace space[LTC_LOBES];
    LtcLobe lobe[LTC_LOBES];
    LtcInverse back[LTC_LOBES];
    vec3 color[LTC_LOBES];         // what each lobe reflects in all, by Schlick's term
    float sky_gain[LTC_LOBES];     // the factor, less 1, that gives the whole sky a share of 1
    vec3 fresnel_slope[LTC_LOBES]; // how the share of each one's Fresnel part falls with F
    int lobes;
    LtcPoint at;
    vec3 head_on; // F0
    vec3 grazing; // F90
    vec3 gain;    // on all that it reflects
    bool schlick; // false if its Fresnel term is your own, or has one of the next two parts as well
    vec3 edge_dip; // see ltc_with_f82
    vec3 dielectric; // the weight of the exact term's excess over Schlick's, at the next index
    float index;
    vec3 view; // in the table's frame, and with `alpha` held off 0 for the BRDF
    vec2 alpha;
    int table;
    float parameter; // of the BRDF, where its table varies one
    int correction;
    int samples;           // how often the BRDF is read on a light: 1, 3 or 5
    float side;            // -1 if it is lit from underneath
    float fit_reflectance; // the F0 that the lobes are shaped for
    vec4 family;           // which part of each tuned constant applies: one 1, and three 0s
    float tail_spread;     // how much broader than its lobe the BRDF is, far from the mirror direction
};

// |a|^2 + least. The abs() is free, and stops compilers from breaking up the multiply-adds.
float ltc_square(vec3 a, float least) {
    return abs(a.x * a.x + least) + a.y * a.y + a.z * a.z;
}

// Zero stays zero.
vec3 ltc_unit(vec3 a) {
    return a * inversesqrt(ltc_square(a, 1e-36));
}

// Some unit vector at right angles to a unit vector.
vec3 ltc_perpendicular(vec3 a) {
    return ltc_unit(abs(a.z) < 0.7 ? vec3(-a.y, a.x, 0.0) : vec3(0.0, -a.z, a.y));
}

float ltc_saturate(float x) {
    return clamp(x, 0.0, 1.0);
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

// For the positive matrix [m.x m.y; m.y m.z]: the eigenvector of its larger eigenvalue, of no set
// length, and then the difference of the eigenvalues over their sum.
vec3 ltc_major_axis(vec3 m) {
    vec2 skew = vec2(m.x - m.z, 2.0 * m.y) / max(m.x + m.z, 1e-30);
    float elongation = sqrt(dot(skew, skew) + 1e-12);
    return vec3(skew.x > 0.0 ? vec2(elongation + skew.x, skew.y) : vec2(skew.y, elongation - skew.x), elongation);
}

// The unit tangent towards a direction; any tangent if that direction is along the normal.
vec3 ltc_tangent(vec3 normal, vec3 direction) {
    vec3 across = cross(normal, direction);
    bool along_normal = dot(across, across) <= 1e-13 * dot(direction, direction);
    return along_normal ? ltc_perpendicular(normal) : ltc_unit(cross(across, normal));
}

vec3 ltc_map(LtcSpace space, vec3 p) {
    return space.matte ? p : vec3(dot(space.x, p), dot(space.y, p), dot(space.z, p));
}

// -1 in front of a flat light, 1 behind it, and 0 where it shows nothing.
float ltc_winding(vec3 normal, vec3 position, bool two_sided) {
    float away = dot(normal, position);
    float behind = away > 0.0 && two_sided ? 1.0 : 0.0;
    return away < 0.0 ? -1.0 : behind;
}
