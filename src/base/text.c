#include "base/common.h"

#define STB_SPRINTF_IMPLEMENTATION
#define STB_SPRINTF_NOUNALIGNED
#define STB_SPRINTF_DECORATE(name) ltc_stb_##name
#include <stb_sprintf.h>

void *ltc_allocate(size_t count, size_t size) { return calloc(count, size); }

char *ltc_text_reserve(ltc_text *text, size_t size) {
    if (!text->failed && size >= text->capacity - text->size) {
        const size_t capacity = 2 * text->capacity + size + 1;
        char *data = realloc(text->data, capacity);
        text->failed = !data;
        if (data) {
            text->data = data;
            text->capacity = capacity;
        }
    }
    return text->failed ? NULL : text->data + text->size;
}

void ltc_text_append(ltc_text *text, const void *bytes, size_t size) {
    char *end = ltc_text_reserve(text, size);
    if (!end)
        return;
    if (size > 0)
        memcpy(end, bytes, size);
    end[size] = '\0';
    text->size += size;
}

void ltc_text_puts(ltc_text *text, const char *string) {
    ltc_text_append(text, string, strlen(string));
}

static char *append_piece(const char *piece, void *text, int size) {
    ltc_text_append(text, piece, (size_t)size);
    return (char *)piece;
}

void ltc_text_printf(ltc_text *text, const char *format, ...) {
    char piece[STB_SPRINTF_MIN];
    va_list arguments;
    va_start(arguments, format);
    ltc_stb_vsprintfcb(append_piece, text, piece, format, arguments);
    va_end(arguments);
}

void ltc_text_flush(ltc_text *text, size_t least) {
    if (!text->file || text->failed || text->size == 0 || text->size < least)
        return;
    text->failed = fwrite(text->data, text->size, 1, text->file) != 1;
    text->write_error = text->failed ? errno : 0;
    text->flushed += text->size;
    text->size = 0;
}

void ltc_text_free(ltc_text *text) {
    free(text->data);
    *text = (ltc_text){0};
}

void ltc_format_list(char *buffer, size_t size, const char *format, va_list arguments) {
    ltc_stb_vsnprintf(buffer, (int)size, format, arguments);
}

void ltc_format(char *buffer, size_t size, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    ltc_format_list(buffer, size, format, arguments);
    va_end(arguments);
}

void ltc_list_add(char *buffer, size_t size, const char *item) {
    const size_t used = strlen(buffer);
    ltc_format(buffer + used, size - used, "%s%s", used ? ", " : "", item);
}

static int lower_case(char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; }

bool ltc_same_name(const char *a, const char *b) {
    while (*a && lower_case(*a) == lower_case(*b))
        a++, b++;
    return *a == *b;
}

bool ltc_name_contains(const char *name, const char *part) {
    size_t same = 0;
    for (; *name && part[same]; name++)
        for (same = 0; part[same] && lower_case(name[same]) == lower_case(part[same]);)
            same++;
    return !part[same];
}

ltcfit_status ltc_names_add(ltcfit_names *names, ltcfit_error *error, const char *format, ...) {
    char **items = realloc(names->items, (names->count + 1) * sizeof *items);
    if (!items)
        return LTC_OUT_OF_MEMORY(error);
    names->items = items;
    char piece[STB_SPRINTF_MIN];
    ltc_text text = {0};
    va_list arguments;
    va_start(arguments, format);
    ltc_stb_vsprintfcb(append_piece, &text, piece, format, arguments);
    va_end(arguments);
    ltc_text_puts(&text, "");
    items[names->count++] = text.data;
    return text.failed ? LTC_OUT_OF_MEMORY(error) : LTCFIT_OK;
}

void ltc_names_free(ltcfit_names *names) {
    for (size_t i = 0; i < names->count; i++)
        free(names->items[i]);
    free(names->items);
    *names = (ltcfit_names){0};
}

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

ltcfit_status ltc_refuse_null(ltcfit_error *error, const char *call, const char *names,
                              size_t nth) {
    while (nth-- > 0)
        names += strcspn(names, ",") + 2;
    return LTC_FAIL(error, LTCFIT_BAD_CALL, "%s was given NULL for %.*s", call,
                    (int)strcspn(names, ","), names);
}
