#include "codegen/excerpt.h"

#include "codegen/translate.h"

/* Keeps the lines of code, without their comments. */
static void write_bare_code(const char *at, bool compact, ltc_text *out) {
    for (const char *end; *at; at = end + (*end != '\0')) {
        const char *line = at;
        at += strspn(at, " ");
        end = at + strcspn(at, "\n");
        const char *last = at;
        while (last < end && !ltc_starts_with(last, "//") && !ltc_starts_with(last, " //"))
            last++;
        while (last > at && last[-1] == ' ')
            last--;
        if (last > at && *at != '#')
            ltc_text_printf(out, "%.*s\n", (int)(last - (compact ? at : line)),
                            compact ? at : line);
    }
}

/* The start of the line after the constant, struct or function that starts here. */
static const char *declaration_end(const char *at) {
    for (int depth = 0; *at; at += ltc_token_length(at)) {
        depth += (*at == '{') - (*at == '}');
        if (depth == 0 && (*at == ';' || *at == '}') && at[1] == '\n')
            return at + 2;
    }
    return at;
}

/* The name that is declared here, which is the last word before a bracket, a colon or an equals
 * sign. */
static const char *name_of(const char *declaration) {
    while (*declaration == '\n' || ltc_starts_with(declaration, "//"))
        declaration += strcspn(declaration, "\n") + 1;
    const char *name = declaration + strcspn(declaration, "({[=:;");
    name -= name[-1] == ' ';
    while (name > declaration && ltc_is_word_character(name[-1]))
        name--;
    return name;
}

static bool mentions(const char *text, const char *end, const char *name) {
    const size_t length = ltc_word_length(name);
    char word[128];
    ltc_format(word, sizeof word, "%.*s", (int)length, name);
    const char *first = strstr(text, word); /* far quicker than the walk over tokens */
    if (!first || first >= end)
        return false;
    for (; text < end; text += ltc_token_length(text))
        if (*text == *name && ltc_word_length(text) == length && strncmp(text, name, length) == 0)
            return true;
    return false;
}

/* Writes declaration i on one line, with spaces only between two words or two operators. */
static void write_export(const char *const starts[], size_t i, ltc_text *out) {
    const char *name = name_of(starts[i]);
    ltc_text_printf(out, "export const %.*s = [\"", (int)ltc_word_length(name), name);
    for (const char *at = starts[i]; at + 1 < starts[i + 1]; at++)
        if (*at != ' ' && *at != '\n')
            ltc_text_append(out, at, 1);
        else if ((ltc_is_word_character(at[-1]) && ltc_is_word_character(at[1])) ||
                 (strchr("+-*/<>=", at[-1]) && strchr("+-*/<>=", at[1])))
            ltc_text_puts(out, " ");
    ltc_text_puts(out, "\"");
    for (size_t used = 0; used < i; used++) {
        name = name_of(starts[used]);
        if (mentions(starts[i], starts[i + 1], name))
            ltc_text_printf(out, ", %.*s", (int)ltc_word_length(name), name);
    }
    ltc_text_puts(out, "];\n");
}

/* Each declaration uses only earlier ones, so the last is decided first. */
void ltc_write_needed(const char *code, const char *caller, bool as_module, ltc_text *out) {
    const char *starts[512] = {code};
    size_t count = 0;
    for (; *starts[count] && count + 1 < LTC_COUNT(starts); count++)
        starts[count + 1] = declaration_end(starts[count]);
    bool needed[LTC_COUNT(starts)];
    LTC_LOCAL(ltc_text) users = {.failed = *starts[count] != '\0'};
    ltc_text_puts(&users, caller);
    for (size_t i = count; i-- > 0;) {
        needed[i] =
            !users.failed && mentions(users.data, users.data + users.size, name_of(starts[i]));
        if (needed[i])
            ltc_text_append(&users, starts[i], (size_t)(starts[i + 1] - starts[i]));
    }
    for (size_t i = 0; i < count; i++)
        if (needed[i] && as_module)
            write_export(starts, i, out);
        else if (needed[i])
            ltc_text_printf(out, "%s%.*s", *starts[i] == '\n' ? "" : "\n",
                            (int)(starts[i + 1] - starts[i]), starts[i]);
    out->failed |= users.failed;
}

void ltc_write_excerpt(const char *code, const char *caller, bool as_module, ltc_text *out) {
    LTC_LOCAL(ltc_text) bare = {0};
    write_bare_code(code, as_module, &bare);
    ltc_write_needed(ltc_string_of(&bare), caller, as_module, out);
    out->failed |= bare.failed;
}
