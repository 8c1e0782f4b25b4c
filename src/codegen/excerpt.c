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

enum { MOST_DECLARATIONS = 512 };

typedef struct declarations {
    const char *starts[MOST_DECLARATIONS + 1], *names[MOST_DECLARATIONS];
    size_t lengths[MOST_DECLARATIONS]; /* of the names */
} declarations;

/* Sets `used` for each of the first `count` declarations that the text names. */
static void mark_used(const declarations *all, size_t count, const char *text, const char *end,
                      bool *used) {
    for (; text < end; text += ltc_token_length(text)) {
        const size_t length = ltc_word_length(text);
        for (size_t i = 0; length > 0 && i < count; i++)
            used[i] |= all->lengths[i] == length && memcmp(text, all->names[i], length) == 0;
    }
}

/* Writes declaration i on one line, with spaces only between two words or two operators. */
static void write_export(const declarations *all, size_t i, ltc_text *out) {
    const char *const *starts = all->starts;
    ltc_text_printf(out, "export const %.*s = [\"", (int)all->lengths[i], all->names[i]);
    for (const char *at = starts[i]; at + 1 < starts[i + 1]; at++)
        if (*at != ' ' && *at != '\n')
            ltc_text_append(out, at, 1);
        else if ((ltc_is_word_character(at[-1]) && ltc_is_word_character(at[1])) ||
                 (strchr("+-*/<>=", at[-1]) && strchr("+-*/<>=", at[1])))
            ltc_text_puts(out, " ");
    ltc_text_puts(out, "\"");
    bool used[MOST_DECLARATIONS] = {0};
    mark_used(all, i, starts[i], starts[i + 1], used);
    for (size_t k = 0; k < i; k++)
        if (used[k])
            ltc_text_printf(out, ", %.*s", (int)all->lengths[k], all->names[k]);
    ltc_text_puts(out, "];\n");
}

/* Each declaration uses only earlier ones, so the last is decided first. */
void ltc_write_needed(const char *code, const char *caller, bool as_module, ltc_text *out) {
    declarations all = {.starts = {code}};
    const char **starts = all.starts;
    size_t count = 0;
    for (; *starts[count] && count < MOST_DECLARATIONS; count++) {
        starts[count + 1] = declaration_end(starts[count]);
        all.names[count] = name_of(starts[count]);
        all.lengths[count] = ltc_word_length(all.names[count]);
    }
    bool needed[MOST_DECLARATIONS] = {0};
    mark_used(&all, count, caller, caller + strlen(caller), needed);
    for (size_t i = count; i-- > 0;)
        if (needed[i])
            mark_used(&all, i, starts[i], starts[i + 1], needed);
    for (size_t i = 0; i < count; i++)
        if (needed[i] && as_module)
            write_export(&all, i, out);
        else if (needed[i])
            ltc_text_printf(out, "%s%.*s", *starts[i] == '\n' ? "" : "\n",
                            (int)(starts[i + 1] - starts[i]), starts[i]);
    out->failed |= *starts[count] != '\0';
}

void ltc_write_excerpt(const char *code, const char *caller, bool as_module, ltc_text *out) {
    LTC_LOCAL(ltc_text) bare = {0};
    write_bare_code(code, as_module, &bare);
    ltc_write_needed(ltc_string_of(&bare), caller, as_module, out);
    out->failed |= bare.failed;
}
