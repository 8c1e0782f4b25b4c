#include "io/notes.h"

#include <string.h>

/* Reads one UTF-8 character and returns its length. An invalid byte is read alone, as 0. */
static size_t read_character(const unsigned char *at, uint32_t *code) {
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    const size_t length = *at < 0xc0 ? 1 : *at < 0xe0 ? 2 : *at < 0xf0 ? 3 : 4;
    *code = length == 1 ? *at : *at & (0xffU >> length);
    bool valid = length > 1 || *at < 0x80;
    for (size_t i = 1; i < length && valid; i++) {
        valid = (at[i] & 0xc0) == 0x80;
        *code = *code << 6 | (at[i] & 0x3fU);
    }
    if (valid && *code >= least[length] && *code <= 0x10ffff && *code >> 11 != 0x1b)
        return length;
    *code = 0;
    return 1;
}

/* Controls, the other line ends of JavaScript and C#, and the direction marks that rustc refuses.
 */
static bool is_control(uint32_t code) {
    return (code < ' ' && code != '\n') || (code >= 0x7f && code <= 0x9f) ||
           (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
}

void ltc_write_note(ltc_text *out, const char *note) {
    ltc_text_puts(out, "");
    for (size_t length; note && *note; note += length) {
        uint32_t code;
        length = read_character((const unsigned char *)note, &code);
        if (is_control(code))
            ltc_text_puts(out, code ? " " : "_");
        else
            ltc_text_append(out, note, length);
    }
}

/* Pairs that open or close a comment, begin a trigraph, or end a script element. */
static bool must_be_parted(const char *at) {
    static const char *const pairs[] = {"*/", "/*", "??", "</", "<!"};
    for (size_t i = 0; i < LTC_COUNT(pairs); i++)
        if (strncmp(at, pairs[i], 2) == 0)
            return true;
    return false;
}

static void write_comment_line(ltc_text *out, const char *marker, const char *line, size_t length) {
    while (length > 0 && line[length - 1] == ' ')
        length--;
    size_t marker_length = strlen(marker);
    while (length == 0 && marker_length > 0 && marker[marker_length - 1] == ' ')
        marker_length--;
    ltc_text_append(out, marker, marker_length);
    for (size_t i = 0; i < length; i++) {
        ltc_text_append(out, line + i, 1);
        if (must_be_parted(line + i))
            ltc_text_puts(out, " ");
    }
    /* A last backslash would join the next line to this one. */
    ltc_text_puts(out, length > 0 && line[length - 1] == '\\' ? ".\n" : "\n");
}

void ltc_write_comment(ltc_text *out, const char *marker, const char *note) {
    ltc_text clean = {0};
    ltc_write_note(&clean, note);
    for (size_t at = 0; at < clean.size;) {
        const size_t length = strcspn(clean.data + at, "\n");
        write_comment_line(out, marker, clean.data + at, length);
        at += length + 1;
    }
    out->failed |= clean.failed;
    ltc_text_free(&clean);
}
