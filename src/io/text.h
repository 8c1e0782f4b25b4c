/* Words, notes and numbers in text files, the same in any locale. */
#pragma once

#include "io/image.h"

static inline bool ltc_is_digit(char c) { return c >= '0' && c <= '9'; }

static inline bool ltc_is_word_character(char c) {
    return ltc_is_digit(c) || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c == '_';
}

static inline size_t ltc_word_length(const char *at) {
    size_t length = 0;
    while (ltc_is_word_character(at[length]))
        length++;
    return length;
}

static inline bool ltc_is_identifier(const char *name) {
    return *name && !name[ltc_word_length(name)] && !ltc_is_digit(*name);
}

/* Whether this lower-case word comes next, whole and in either case. */
static inline bool ltc_starts_with_word(const char *at, const char *word) {
    for (; *word; at++, word++)
        if ((*at | 0x20) != *word)
            return false;
    return !ltc_is_word_character(*at);
}

/* Appends `note` as valid UTF-8 whose only control character is the line feed. */
void ltc_write_note(ltc_text *out, const char *note);

/* Appends each line of `note`, which may be NULL, behind `marker`, such as "// " or "# ". Nothing
 * in the note can end the comment or extend it, even inside a block comment or a script element. */
void ltc_write_comment(ltc_text *out, const char *marker, const char *note);

typedef enum ltc_literal {
    LTC_LITERAL_PLAIN,  /* 1 and 2.5e-5: JSON, JavaScript, CSV, Octave */
    LTC_LITERAL_POINT,  /* 1.0: Rust, GLSL */
    LTC_LITERAL_SUFFIX, /* 1.0f: C, C# */
    LTC_LITERAL_CODE,   /* 15360: a half's bit pattern or a UNORM code */
    LTC_LITERAL_HEX     /* 0x3c00: the same */
} ltc_literal;

/* Each string is shorter than LTC_NUMBER_SIZE. */
typedef struct ltc_list_style {
    ltc_literal literal;
    size_t per_line;                   /* 0 is one texel */
    const char *line_start, *line_end; /* such as "    " and ",\n", or "{" and "},\n" */
    const char *separator;             /* within a line, such as ", " */
    const char *last_line_end;         /* NULL is line_end */
    const struct ltc_runner *runner;   /* whose threads share the work, or NULL */
} ltc_list_style;

/* Appends an image's values, rounded to its encoding. They must be finite and within its range:
 * see ltc_image_check_range. */
void ltc_write_numbers(ltc_text *out, const ltc_image *image, const ltc_list_style *style);

/* Appends one line of that list. */
void ltc_write_number_line(ltc_text *out, const ltc_image *image, size_t first, size_t count,
                           const ltc_list_style *style);

#define LTC_FLOAT_DIGITS 9 /* tell any two floats apart */

/* Writes a decimal that reads back as this finite float, with no NUL, and returns its end. */
#define LTC_NUMBER_SIZE 32
char *ltc_put_float(char *at, float value, ltc_literal literal);
