/* Reporting a failure to the caller. */
#pragma once

#include "ltcfit.h"

#ifdef __clang__
#define LTC_PRINTF(position) __attribute__((format(printf, position, (position) + 1)))
#else /* MinGW's plain `printf` is Microsoft's, which has no %zu */
#define LTC_PRINTF(position) __attribute__((format(gnu_printf, position, (position) + 1)))
#endif
#define LTC_COUNT(array) (sizeof(array) / sizeof((array)[0]))

void ltc_set_message(ltcfit_error *error, const char *format, ...) LTC_PRINTF(2);

/* Writes the message and yields the status: `return LTC_FAIL(error, LTCFIT_BAD_CALL, "...")`. */
#define LTC_FAIL(error, status, ...) (ltc_set_message(error, __VA_ARGS__), (ltcfit_status)(status))
#define LTC_OUT_OF_MEMORY(error) LTC_FAIL(error, LTCFIT_NO_MEMORY, "out of memory")

/* Returns from the calling function if the call fails. */
#define LTC_TRY(call)                       \
    do {                                    \
        const ltcfit_status tried = (call); \
        if (tried != LTCFIT_OK)             \
            return tried;                   \
    } while (0)

/* Starts a public call: returns LTCFIT_BAD_CALL, naming the argument, if one of these is NULL. */
#define LTC_NEED(error, ...)                                                \
    do {                                                                    \
        const void *const needed[] = {__VA_ARGS__};                         \
        for (size_t nth = 0; nth < LTC_COUNT(needed); nth++)                \
            if (!needed[nth])                                               \
                return ltc_refuse_null(error, __func__, #__VA_ARGS__, nth); \
    } while (0)
ltcfit_status ltc_refuse_null(ltcfit_error *error, const char *call, const char *names, size_t nth);
