/* Test cases for anyone's shader, and what its results say about it. */
#pragma once

#include "check/check.h"

/* A case is a row of floats, in groups of four for a shader to fetch. A polygon's vertices stand
 * before the last group. */
enum {
    LTC_CASE_COLUMNS = 20,
    LTC_POLYGON_CASE_COLUMNS = LTC_CASE_COLUMNS + 4 * LTC_POLYGON_VERTICES
};
enum { LTC_MIN_CASES = 256, LTC_MAX_CASES = 1 << 16 };

/* Kind 0 is an ordinary light, and each other is one that often breaks shaders. */
enum { LTC_CASE_KINDS = 15 };
const char *ltc_case_kind_name(int kind);

/* The columns' titles, parted by commas. */
const char *ltc_case_titles(size_t columns);

typedef struct ltc_case_options {
    size_t count;
    uint64_t seed;
    ltcfit_test_light light; /* any but the textured one */
    bool two_sided;
} ltc_case_options;

/* Writes a row for each case. */
ltcfit_status ltc_write_cases(const ltcfit_brdf *brdf, const ltc_case_options *options,
                              const ltc_runner *runner, float *rows, ltcfit_error *error);

/* A row as the library takes it. The light refers to `vertices`, so a case must not move. */
typedef struct ltc_case {
    ltcfit_point point;
    ltcfit_light light;
    ltcfit_vec3 vertices[LTC_POLYGON_VERTICES];
    double f0, truth;
    double turn; /* the view's azimuth, by which an isotropic case was turned back */
    int kind;
    bool ambiguous;        /* any amount of light, from none to all, is right for it */
    ltcfit_response whole; /* the BRDF's integrals at the point */
} ltc_case;

/* Turns a case's light about the normal, and points it at the case's own vertices. */
void ltc_turn_light(ltc_case *own, double angle);

/* Refuses a row that is not a case, and cases whose truth is not this BRDF's. */
ltcfit_status ltc_read_cases(const ltcfit_brdf *brdf, const float *rows, size_t count,
                             size_t columns, const ltc_runner *runner, ltc_case *cases,
                             ltcfit_error *error);

enum { LTC_MAX_SLIPS = 3, LTC_MAX_SHADERS = 8 };

typedef struct ltc_shader_scores {
    size_t count;
    ltcfit_integrator closest; /* the correct shader that the results are most like */
    /* `light` and `dielectric` on the ordinary cases, or NaN where there are none. */
    double yours[2], correct[2];
    const char *slips[LTC_MAX_SLIPS + 1]; /* the names of those found */
    int slip_count;
} ltc_shader_scores;

/* Scores a shader's results beside the nearest of some correct shaders, and fails the verdict for
 * each fault. */
void ltc_judge_results(const ltcfit_table *table, const ltcfit_brdf *brdf,
                       const ltcfit_integrator *shaders, size_t shader_count, const ltc_case *cases,
                       const float *results, size_t count, ltc_shader_scores *scores,
                       ltcfit_verdict *verdict);
