// Area lights with Linearly Transformed Cosines (Heitz, Dupuy, Hill and Neubelt 2016).
// Written by ltcfit for one table layout. You may use and change it without any condition.
//
// Work in any one space, such as world space. Give lights relative to the shaded point; `normal`
// and `view` are unit vectors that leave it. Each light returns what is reflected at radiance 1.
//
@if four_axes
//     LtcSurface glossy = ltc_surface(${surface_arguments}
//         normal, tangent, view, vec2(roughness_x, roughness_y), f0, f90);
@else
//     LtcSurface glossy = ltc_surface(${surface_arguments}
//         normal, view, roughness, f0, f90);
@end
//     LtcSurface matte = ltc_lambert(normal, albedo);
//     vec3 center = light_center - position;
//     color += radiance * ltc_rect(glossy, center, half_width, half_height, false);
//     color += radiance * ltc_rect(matte, center, half_width, half_height, false);
//
// Lights:  ltc_rect, ltc_textured_rect, ltc_polygon, ltc_disk, ltc_sphere, ltc_tube
// Options: ltc_multiscatter, ltc_with_horizon
@if glsl

#ifdef GL_ES
precision highp float;
precision highp int;
precision highp sampler2D;
precision highp sampler2DArray;
precision highp sampler3D;
#endif
@end

const int LTC_LOBES = ${lobes};
const int LTC_MAX_VERTICES = 16; // of ltc_polygon; raise it if you need more
const float LTC_PI = 3.14159265;

// What is done about the part of a light that lies under the cosine's horizon.
const int LTC_CLIP = 0;   // cut it off, which is exact
const int LTC_SPHERE = 1; // take the sphere that has the same vector form factor
const int LTC_RATIO = 2;  // approximate that sphere by a ratio

// One lobe as the table gives it: the rows of W, which maps the table's frame to cosine space.
struct LtcLobe {
    vec3 x;
    vec3 y;
    vec3 z;
    float magnitude;
    float fresnel;
};

// The rows of the map from the caller's space to cosine space, and how lights are cut there.
struct LtcSpace {
    vec3 x;
    vec3 y;
    vec3 z;
    vec3 up; // the side of the surface from which light counts; zero for both
    int horizon;
};

// A material seen from one direction. Make it once and use it for every light.
struct LtcSurface {
    LtcSpace space[LTC_LOBES];
    vec3 color[LTC_LOBES];
    float magnitude[LTC_LOBES];
    int lobes;
};

// Zero stays zero.
vec3 ltc_unit(vec3 a) {
    return a * inversesqrt(max(dot(a, a), 1e-36));
}

// Some unit vector at right angles to a unit vector.
vec3 ltc_perpendicular(vec3 a) {
    return ltc_unit(abs(a.z) < 0.7 ? vec3(-a.y, a.x, 0.0) : vec3(0.0, -a.z, a.y));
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
