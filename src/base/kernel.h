/* One kernel source for every instruction set.
 *
 * A kernel is plain C whose loops the compiler vectorises. LTC_KERNEL compiles its body once for
 * each instruction set and picks one at run time:
 *
 *     LTC_ISA_KERNEL(scale, (float *x, size_t n), (x, n)) {
 *         LTC_EACH(i, n) { x[i] *= 2; }
 *     }
 *
 * Results have the same bits everywhere as long as a kernel uses only + - * / sqrt and the
 * functions of vmath.h, and sums through LTC_LANES partial sums. */
#pragma once

#include "base/common.h"

#define LTC_LANES 16
#define LTC_INLINE static inline __attribute__((always_inline))

/* A loop whose iterations are independent. */
#ifdef __clang__
#define LTC_INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#define LTC_UNROLL _Pragma("clang loop unroll(full)")
#else
#define LTC_INDEPENDENT _Pragma("GCC ivdep") _Pragma("GCC unroll 1")
#define LTC_UNROLL _Pragma("GCC unroll 16")
#endif
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and parameter lists */
#define LTC_EACH(i, count) LTC_INDEPENDENT for (size_t i = 0, i##_end = (count); i < i##_end; i++)
/* A short loop inside such a loop; its count must be known once the function is inlined. */
#define LTC_UNROLLED(i, count) LTC_UNROLL for (int i = 0; i < (count); i++)

#ifdef __x86_64__
#ifdef __clang__
#define LTC_AVX512 target("avx512f,avx512dq,avx512vl,avx512bw"), min_vector_width(512)
#else
#define LTC_AVX512 target("avx512f,avx512dq,avx512vl,avx512bw,prefer-vector-width=512")
#endif
#define LTC_AVX2 target("avx2")
#else
#define LTC_AVX512 cold
#define LTC_AVX2 cold
#endif

/* Defines `static void name parameters`; `isa` is an expression over those parameters. */
#define LTC_KERNEL(name, isa, parameters, arguments)                                            \
    LTC_INLINE void name##_body parameters;                                                     \
    __attribute__((LTC_AVX512)) static void name##_avx512 parameters { name##_body arguments; } \
    __attribute__((LTC_AVX2)) static void name##_avx2 parameters { name##_body arguments; }     \
    __attribute__((noinline)) static void name##_baseline parameters { name##_body arguments; } \
    static void name parameters {                                                               \
        if ((isa) == LTCFIT_ISA_AVX512)                                                         \
            name##_avx512 arguments;                                                            \
        else if ((isa) == LTCFIT_ISA_AVX2)                                                      \
            name##_avx2 arguments;                                                              \
        else                                                                                    \
            name##_baseline arguments;                                                          \
    }                                                                                           \
    LTC_INLINE void name##_body parameters

/* The same with `ltcfit_isa isa` put before the parameters. */
#define LTC_ISA_KERNEL(name, parameters, arguments)                                      \
    LTC_KERNEL(name, isa, (__attribute__((unused)) ltcfit_isa isa, LTC_LIST parameters), \
               (isa, LTC_LIST arguments))
#define LTC_LIST(...) __VA_ARGS__
/* NOLINTEND(bugprone-macro-parentheses) */

#define LTC_CACHE_LINE 64

/* The first cache line in a block, which needs LTC_CACHE_LINE bytes to spare. Wide loads that
 * straddle two lines cost double. */
static inline void *ltc_on_cache_line(void *block) {
    return (char *)block + -(uintptr_t)block % LTC_CACHE_LINE;
}

/* Adds up partial sums in a fixed order. */
LTC_INLINE float ltc_sum_lanes(const float lanes[LTC_LANES]) {
    float eight[8], four[4];
    LTC_EACH(i, 8) {
        eight[i] = lanes[i] + lanes[i + 8];
    }
    LTC_EACH(i, 4) {
        four[i] = eight[i] + eight[i + 4];
    }
    return (four[0] + four[2]) + (four[1] + four[3]);
}
