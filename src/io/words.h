/* Words and identifiers in ASCII, whatever the locale. */
#ifndef LTC_IO_WORDS_H
#define LTC_IO_WORDS_H

#include <stdbool.h>
#include <stddef.h>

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

#endif
