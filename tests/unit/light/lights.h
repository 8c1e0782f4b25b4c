/* Seeded lights and lobes. */
#ifndef TESTS_LIGHTS_H
#define TESTS_LIGHTS_H

#include "base/vmath.h"
#include "light/vec3.h"
#include "testing.h"

enum { STAR_VERTICES = 9 };

static const float identity[9] = {1, 0, 0, 0, 1, 0, 0, 0, 1};

static inline double between(uint64_t *seed, double low, double high) {
    return low + (high - low) * next_random(seed);
}

static inline double log_between(uint64_t *seed, double low, double high) {
    return exp(between(seed, log(low), log(high)));
}

static inline ltcfit_vec3 any_direction(uint64_t *seed) {
    const double z = between(seed, -1, 1), angle = between(seed, 0, 2 * LTC_PI);
    return (ltcfit_vec3){sqrt(1 - z * z) * cos(angle), sqrt(1 - z * z) * sin(angle), z};
}

/* Tilted anyhow, about a unit distance away. A polygon is a concave star in `vertices`. */
static inline ltcfit_light any_light(uint64_t *seed, int shape, ltcfit_vec3 *vertices) {
    ltcfit_light light = {
        .shape = (ltcfit_shape)shape, .vertices = vertices, .vertex_count = STAR_VERTICES};
    light.center = any_direction(seed);
    light.u = any_direction(seed);
    light.u = ltc_scale(light.u, log_between(seed, 0.05, 3));
    light.v = any_direction(seed);
    light.v = ltc_scale(light.v, log_between(seed, 0.05, 3));
    light.radius = log_between(seed, 0.03, 0.99);
    light.one_sided = light.capless = next_random(seed) < 0.25;
    for (int i = 0; i < STAR_VERTICES; i++) {
        const double angle = 2 * LTC_PI * (i + next_random(seed)) / STAR_VERTICES;
        const ltcfit_vec3 offset = ltc_combine(light.u, cos(angle), light.v, sin(angle));
        vertices[i] = ltc_add(light.center, ltc_scale(offset, between(seed, 0.1, 1)));
    }
    return light;
}

/* A tilted lobe, as narrow as `narrowest` radians on either axis. */
static inline void any_lobe(uint64_t *seed, double narrowest, float w[9]) {
    const ltcfit_vec3 z = any_direction(seed), x = ltc_perpendicular(z);
    const double width = log_between(seed, narrowest, 1);
    const ltcfit_vec3 rows[] = {ltc_scale(x, log_between(seed, 0.1, 1)), ltc_cross(z, x),
                                ltc_scale(z, width)};
    for (int i = 0; i < 3; i++) {
        w[3 * i] = (float)rows[i].x;
        w[3 * i + 1] = (float)rows[i].y;
        w[3 * i + 2] = (float)rows[i].z;
    }
}

static inline double lambert_truth(const ltcfit_light *light) {
    ltcfit_response truth;
    assert_ok(ltcfit_ground_truth(NULL, (ltcfit_point){0}, light,
                                  &(ltcfit_truth_options){.samples = 1 << 16}, &truth, NULL));
    return truth.value[0];
}

#endif
