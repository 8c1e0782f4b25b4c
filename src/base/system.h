/* Every call that differs between operating systems. */
#ifndef LTC_BASE_SYSTEM_H
#define LTC_BASE_SYSTEM_H

#include "ltcfit.h"

/* strtod with a decimal point in every locale. */
double ltc_parse_number(const char *text, char **end);

/* Loads a shared library, or returns NULL with the system's reason in `error`. */
void *ltc_library_open(const char *path, ltcfit_error *error);
void *ltc_library_symbol(void *library, const char *name);
void ltc_library_close(void *library);

#endif
