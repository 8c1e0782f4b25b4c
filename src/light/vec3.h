/* Arithmetic on ltcfit_vec3. */
#pragma once

#include "base/common.h"

/* A NaN becomes 0. */
static inline double ltc_saturate(double x) { return x > 0 ? (x < 1 ? x : 1) : 0; }

static inline ltcfit_vec3 ltc_load(const float xyz[3]) {
    return (ltcfit_vec3){xyz[0], xyz[1], xyz[2]};
}

static inline void ltc_store(ltcfit_vec3 a, float xyz[3]) {
    xyz[0] = (float)a.x;
    xyz[1] = (float)a.y;
    xyz[2] = (float)a.z;
}

static inline ltcfit_vec3 ltc_add(ltcfit_vec3 a, ltcfit_vec3 b) {
    return (ltcfit_vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline ltcfit_vec3 ltc_sub(ltcfit_vec3 a, ltcfit_vec3 b) {
    return (ltcfit_vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline ltcfit_vec3 ltc_scale(ltcfit_vec3 a, double factor) {
    return (ltcfit_vec3){a.x * factor, a.y * factor, a.z * factor};
}

/* a s + b t */
static inline ltcfit_vec3 ltc_combine(ltcfit_vec3 a, double s, ltcfit_vec3 b, double t) {
    return ltc_add(ltc_scale(a, s), ltc_scale(b, t));
}

static inline double ltc_dot(ltcfit_vec3 a, ltcfit_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline ltcfit_vec3 ltc_cross(ltcfit_vec3 a, ltcfit_vec3 b) {
    return (ltcfit_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double ltc_length(ltcfit_vec3 a) { return sqrt(ltc_dot(a, a)); }

/* Zero stays zero. */
static inline ltcfit_vec3 ltc_unit(ltcfit_vec3 a) {
    const double length = ltc_length(a);
    return length > 0 ? ltc_scale(a, 1 / length) : a;
}

/* Some unit vector at right angles to a unit vector. */
static inline ltcfit_vec3 ltc_perpendicular(ltcfit_vec3 a) {
    return ltc_unit(fabs(a.z) < 0.7 ? (ltcfit_vec3){-a.y, a.x, 0} : (ltcfit_vec3){0, -a.z, a.y});
}

static inline ltcfit_vec3 ltc_transform(const float m[9], ltcfit_vec3 a) {
    return (ltcfit_vec3){m[0] * a.x + m[1] * a.y + m[2] * a.z, m[3] * a.x + m[4] * a.y + m[5] * a.z,
                         m[6] * a.x + m[7] * a.y + m[8] * a.z};
}
