#include "io/formats.h"

ltc_scanner ltc_scanner_of(const ltc_source *source, ltc_images *images, ltcfit_error *error) {
    const char *start = source->data + (strncmp(source->data, "\xef\xbb\xbf", 3) ? 0 : 3);
    return (ltc_scanner){.start = start,
                         .at = start,
                         .end = source->data + source->size,
                         .images = images,
                         .error = error};
}

const char *ltc_line_end(const ltc_scanner *scanner, const char *at) {
    while (at < scanner->end && *at != '\n' && *at != '\r')
        at++;
    return at;
}

const char *ltc_next_line(const ltc_scanner *scanner, const char *at) {
    at = ltc_line_end(scanner, at);
    return at + (at < scanner->end) + (at[0] == '\r' && at[1] == '\n');
}

ltcfit_status ltc_scanner_fail(const ltc_scanner *scanner, const char *format, ...) {
    size_t line = 1;
    for (const char *at = scanner->start; at < scanner->at; at++)
        line += *at == '\n' || (*at == '\r' && at[1] != '\n');
    ltcfit_error cause;
    va_list arguments;
    va_start(arguments, format);
    ltc_format_list(cause.message, sizeof cause.message, format, arguments);
    va_end(arguments);
    return LTC_FAIL(scanner->error, LTCFIT_BAD_FILE, "line %zu: %s", line, cause.message);
}

ltcfit_status ltc_scanner_fail_on_word(ltc_scanner *scanner) {
    char word[32] = "";
    scanner->at = ltc_skip_space(scanner->at);
    for (size_t i = 0; i + 1 < sizeof word && !strchr("\r\n", scanner->at[i]); i++) {
        word[i] = scanner->at[i];
        if (word[i] < ' ' || word[i] > '~')
            word[i] = '?';
    }
    return ltc_scanner_fail(
        scanner, "expected a number at '%s'%s", word,
        (unsigned char)*scanner->at > 0x7f ? ", which begins with a character outside ASCII" : "");
}

ltcfit_status ltc_scanner_push(ltc_scanner *scanner, double value) {
    if (scanner->count == scanner->capacity) {
        LTC_TRY(ltc_images_admit(scanner->images, scanner->count + 1, scanner->error));
        const size_t capacity = scanner->capacity ? 2 * scanner->capacity : 1024;
        float *values = realloc(scanner->values, capacity * sizeof *values);
        if (!values)
            return LTC_OUT_OF_MEMORY(scanner->error);
        scanner->values = values;
        scanner->capacity = capacity;
    }
    scanner->values[scanner->count++] = (float)value;
    return LTCFIT_OK;
}

ltcfit_status ltc_scanner_add(ltc_scanner *scanner, ltc_image *image) {
    scanner->total += scanner->count;
    if (++scanner->arrays > LTC_MAX_IMAGES || scanner->total > LTC_MAX_FILE_VALUES)
        return ltc_scanner_fail(scanner, "the file is past the limit of %d arrays or %zu values",
                                LTC_MAX_IMAGES, LTC_MAX_FILE_VALUES);
    ltc_image_set_length(image, scanner->count);
    image->texels = scanner->values;
    scanner->values = NULL;
    scanner->count = scanner->capacity = 0;
    return ltc_images_add(scanner->images, image, scanner->error);
}
