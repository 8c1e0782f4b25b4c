/* What every file may use without naming it: the usual C headers, errors and text. */
#pragma once

#include <assert.h>
#include <errno.h>
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/text.h"

/* The type of a variable that TYPE_free releases as it leaves its scope. */
#define LTC_LOCAL(type) __attribute__((cleanup(type##_free))) type

/* The same for a pointer to what malloc gave, or to NULL. clang-tidy 14 takes that for a leak if it
 * sees the allocation, so use ltc_allocate, which is calloc. */
void *ltc_allocate(size_t count, size_t size);
#define LTC_OWNED __attribute__((cleanup(ltc_free_owned)))
static inline void ltc_free_owned(const void *pointer) { free(*(void *const *)pointer); }
