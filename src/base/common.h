/* What every file may use without naming it: the usual C headers, errors and text. */
#pragma once

#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/text.h"

/* The type of a variable that TYPE_free releases as it leaves its scope. */
#define LTC_LOCAL(type) __attribute__((cleanup(type##_free))) type
