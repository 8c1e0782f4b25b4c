/* Users' text, made safe for the files that carry it. */
#include <jansson.h>

#include "io/text.h"

/* The length of a control that starts here, or 0. They include the other line ends of JavaScript
 * and C#, and the direction marks that rustc refuses. */
static size_t control_length(const unsigned char *at) {
    if (at[0] == 0xe2)
        return (at[1] == 0x80 && at[2] >= 0xa8 && at[2] <= 0xae) ||
                       (at[1] == 0x81 && at[2] >= 0xa6 && at[2] <= 0xa9)
                   ? 3
                   : 0;
    return at[0] == 0xc2 && at[1] <= 0x9f ? 2 : (at[0] < ' ' && at[0] != '\n') || at[0] == 0x7f;
}

void ltc_write_note(ltc_text *out, const char *note) {
    json_t *valid = json_string(note); /* NULL unless it is UTF-8 */
    ltc_text_puts(out, "");
    for (const unsigned char *at = (const unsigned char *)note; at && *at;) {
        const bool invalid = !valid && *at > 0x7f;
        const size_t control = invalid ? 0 : control_length(at);
        ltc_text_append(out, invalid ? "_" : control ? " " : (const char *)at, 1);
        at += control ? control : 1;
    }
    json_decref(valid);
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
    LTC_LOCAL(ltc_text) clean = {0};
    ltc_write_note(&clean, note);
    for (size_t at = 0; at < clean.size;) {
        const size_t length = strcspn(clean.data + at, "\n");
        write_comment_line(out, marker, clean.data + at, length);
        at += length + 1;
    }
    out->failed |= clean.failed;
}
