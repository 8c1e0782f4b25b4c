#include "base/error.h"

#include "base/text.h"

void ltc_set_message(ltcfit_error *error, const char *format, ...) {
    if (!error)
        return;
    ltcfit_error next; /* an argument may be the present message */
    va_list arguments;
    va_start(arguments, format);
    ltc_format_list(next.message, sizeof next.message, format, arguments);
    va_end(arguments);
    *error = next;
}
