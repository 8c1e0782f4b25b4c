#include "codegen/translate.h"

/* Whether a type that has a precision starts here, and is not a constructor. */
static bool declares_numbers(const char *at) {
    static const char *const stems[] = {"float", "int", "uint", "vec", "ivec", "uvec", "mat"};
    const size_t length = ltc_word_length(at);
    bool numbers = ltc_starts_with(at, "sampler") && ltc_is_digit(at[strlen("sampler")]);
    for (size_t i = 0; i < LTC_COUNT(stems); i++)
        if (ltc_starts_with(at, stems[i])) {
            const char *size = at + strlen(stems[i]);
            numbers |= strspn(size, ltc_is_digit(*size) ? "234x" : "") + strlen(stems[i]) == length;
        }
    at += length + (at[length] == '[' ? strcspn(at + length, "]") : 0);
    return numbers && ltc_is_word_character(at[strspn(at, "] \t\n")]);
}

/* GLSL's samplers hold their own filtering. Each declaration names its precision, since a host's
 * default may be mediump, and could not be restored if we changed it. */
static void write_glsl(const char *at, ltc_text *out) {
    bool qualified = false, aside = false;
    for (size_t length; *at; at += length) {
        const char *word = at + 1 + (*at == ',' ? strspn(at + 1, " \n") : 0);
        word += *at == ',' && ltc_starts_with(word, "sampler ") ? strlen("sampler ") : 0;
        const bool dropped = *at == ',' && ltc_starts_with_word(word, "filtering");
        length = dropped ? (size_t)(word - at) + strlen("filtering") : ltc_token_length(at);
        aside = ltc_starts_with(at, "//") || *at == '#' || (aside && *at != '\n');
        if (!qualified && !aside && strchr("fiuvms", *at) && declares_numbers(at))
            ltc_text_puts(out, "highp ");
        qualified = ltc_starts_with_word(at, "highp") || ltc_starts_with_word(at, "mediump") ||
                    ltc_starts_with_word(at, "lowp") || (qualified && strchr(" \t\n", *at));
        if (!dropped && (aside || *at == ' ')) /* nothing changes before these ends */
            length += aside ? strcspn(at + length, ",\n") : strspn(at + length, " ");
        ltc_text_append(out, at, dropped ? 0 : length);
    }
}

/* Whether the word is in the code, outside its comments. */
static bool occurs(const char *word, size_t length, const char *code) {
    for (const char *at = code; at && *at;) {
        const size_t token =
            at[0] == '/' && at[1] == '/' ? strcspn(at, "\n") : ltc_token_length(at);
        if (token == length && strncmp(at, word, length) == 0)
            return true;
        at += token;
    }
    return false;
}

/* ltc_name, LtcName and LTC_NAME each keep their case. GLSL reserves doubled underscores. */
void ltc_write_renamed(const ltc_text *text, const char *prefix, const char *shared,
                       ltc_text *out) {
    const char *at = ltc_string_of(text);
    out->failed |= text->failed;
    if (!prefix || strcmp(prefix, "ltc") == 0) {
        ltc_text_puts(out, at);
        return;
    }
    size_t length = strlen(prefix);
    while (length > 1 && prefix[length - 1] == '_')
        length--;
    while (*at) {
        const size_t capitals = ltc_starts_with(at, "LTC_") ? length : ltc_starts_with(at, "Ltc");
        if ((capitals || ltc_starts_with(at, "ltc_")) && !ltc_starts_with(at, "ltc_lights") &&
            !occurs(at, ltc_word_length(at), shared)) {
            for (size_t i = 0; i < length; i++) {
                const bool raise = i < capitals && prefix[i] >= 'a' && prefix[i] <= 'z';
                ltc_text_printf(out, "%c", raise ? prefix[i] - 'a' + 'A' : prefix[i]);
            }
            at += 3;
        }
        const size_t word = ltc_word_length(at), taken = word ? word : 1;
        ltc_text_append(out, at, taken);
        at += taken;
    }
}

ltcfit_status ltc_translate(ltc_text *text, ltcfit_language language, const char *prefix,
                            ltcfit_error *error) {
    LTC_LOCAL(ltc_text) next = {0};
    ltcfit_status status = LTCFIT_OK;
    if (language == LTCFIT_LANGUAGE_GLSL)
        write_glsl(ltc_string_of(text), &next);
    else
        status = ltc_rewrite(ltc_string_of(text), language == LTCFIT_LANGUAGE_WGSL, &next, error);
    text->size = 0;
    text->failed |= status != LTCFIT_OK;
    ltc_write_renamed(&next, prefix, NULL, text);
    return status == LTCFIT_OK && text->failed ? LTC_OUT_OF_MEMORY(error) : status;
}
