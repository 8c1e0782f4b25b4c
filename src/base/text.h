/* Formatting that ignores the locale, and a buffer that grows. */
#pragma once

#include <stdarg.h>
#include <stdio.h>

#include "base/error.h"

/* Text or bytes, kept NUL-terminated. Start from zeroes. After a failed allocation `failed` is set
 * and further writes do nothing, so one check at the end is enough. */
typedef struct ltc_text {
    char *data;
    size_t size, capacity;
    bool failed;
    FILE *file;      /* where ltc_text_flush sends it, or NULL */
    size_t flushed;  /* bytes that have gone there */
    int write_error; /* the errno of a flush that failed */
} ltc_text;

/* Makes room for `size` more bytes and returns where they go, or NULL. The caller adds what it
 * wrote to `text->size`. */
char *ltc_text_reserve(ltc_text *text, size_t size);
void ltc_text_append(ltc_text *text, const void *bytes, size_t size);
void ltc_text_puts(ltc_text *text, const char *string);
void ltc_text_printf(ltc_text *text, const char *format, ...) LTC_PRINTF(2);
void ltc_text_free(ltc_text *text);

/* Empties a text into its file, if it has one and holds at least this many bytes. */
#define LTC_FLUSH_BYTES ((size_t)1 << 16)
void ltc_text_flush(ltc_text *text, size_t least);

/* snprintf with a decimal point in every locale. */
void ltc_format(char *buffer, size_t size, const char *format, ...) LTC_PRINTF(3);
void ltc_format_list(char *buffer, size_t size, const char *format, va_list arguments);

/* Adds `item` to a comma-separated list in `buffer`, as far as it fits. */
void ltc_list_add(char *buffer, size_t size, const char *item);

/* Equal but for the case of ASCII letters. */
bool ltc_same_name(const char *a, const char *b);
bool ltc_name_contains(const char *name, const char *part); /* likewise */

ltcfit_status ltc_names_add(ltcfit_names *names, ltcfit_error *error, const char *format, ...)
    LTC_PRINTF(3);
void ltc_names_free(ltcfit_names *names);
