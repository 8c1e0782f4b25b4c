/* What every unit test includes. */
#ifndef TESTS_TESTING_H
#define TESTS_TESTING_H

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "base/error.h"
#include "ltcfit.h"

#define TEST(name) static void name(void **state __attribute__((unused)))

/* cmocka's own float assertion accepts NaN; these do not. */
#define assert_near(actual, expected, tolerance)                                               \
    check_range(actual, (expected) - (tolerance), (expected) + (tolerance), #actual, __FILE__, \
                __LINE__)
#define assert_between(actual, low, high) \
    check_range(actual, low, high, #actual, __FILE__, __LINE__)
#define assert_at_most(actual, limit) assert_between(actual, -INFINITY, limit)
#define assert_ok(call) assert_int_equal(call, LTCFIT_OK)

static inline void check_range(double actual, double low, double high, const char *text,
                               const char *file, int line) {
    if (actual >= low && actual <= high)
        return;
    print_error("%s is %.9g, outside [%.9g, %.9g]\n", text, actual, low, high);
    _fail(file, line);
}

/* A seeded number in [0, 1). */
static inline double next_random(uint64_t *seed) {
    *seed = *seed * 6364136223846793005ULL + 1442695040888963407ULL;
    return (double)(*seed >> 11) * 0x1p-53;
}

static inline ltcfit_brdf builtin_brdf(const char *name) {
    const ltcfit_model *model = NULL;
    assert_ok(ltcfit_model_find(name, &model, NULL));
    return ltcfit_brdf_of(model);
}

/* The path of another project's table, such as "reference/ltc_1.dds". Skips the test without it. */
static inline void peer_path(const char *name, char *path, size_t size) {
    const char *source = getenv("LTCFIT_SOURCE");
    snprintf(path, size, "%s/../shared/peers/%s", source ? source : ".", name);
    FILE *file = fopen(path, "rb");
    if (file)
        fclose(file);
    else
        skip();
}

#endif
