#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for strtod_l */
#include "base/system.h"

#include <dlfcn.h>
#include <locale.h>
#include <stdlib.h>

#include "base/error.h"

double ltc_parse_number(const char *text, char **end) {
    const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    const double value = strtod_l(text, end, plain);
    freelocale(plain);
    return value;
}

void *ltc_library_open(const char *path, ltcfit_error *error) {
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        ltc_set_message(error, "%s", dlerror());
    return library;
}

void *ltc_library_symbol(void *library, const char *name) { return dlsym(library, name); }

void ltc_library_close(void *library) { dlclose(library); }
