#include "codegen/template.h"

static int find(const ltc_variables *variables, const char *name, size_t length) {
    for (int i = 0; i < variables->count; i++)
        if (strncmp(variables->names[i], name, length) == 0 && !variables->names[i][length])
            return i;
    return -1;
}

ltc_text *ltc_variable(ltc_variables *variables, const char *name) {
    int index = find(variables, name, strlen(name));
    if (index < 0) {
        const bool full = variables->count == LTC_MAX_VARIABLES;
        index = full ? 0 : variables->count++;
        variables->names[index] = name;
        variables->values[index].failed |= full;
    }
    return &variables->values[index];
}

bool ltc_variable_is_set(ltc_variables *variables, const char *name) {
    return ltc_variable(variables, name)->size > 0;
}

void ltc_variable_flag(ltc_variables *variables, const char *name, bool set) {
    if (set)
        ltc_text_puts(ltc_variable(variables, name), "yes");
}

void ltc_variables_free(ltc_variables *variables) {
    for (int i = 0; i < variables->count; i++)
        ltc_text_free(&variables->values[i]);
}

static void expand_line(const char *at, const char *end, const ltc_variables *variables,
                        ltc_text *out) {
    for (const char *mark; (mark = memchr(at, '$', (size_t)(end - at)));) {
        ltc_text_append(out, at, (size_t)(mark - at));
        const size_t length = strcspn(mark + 2, "}");
        const int index = find(variables, mark + 2, length);
        if (index >= 0)
            ltc_text_append(out, variables->values[index].data, variables->values[index].size);
        at = mark + length + 3;
    }
    ltc_text_append(out, at, (size_t)(end - at));
    ltc_text_puts(out, "\n");
}

void ltc_template_expand(const char *source, const ltc_variables *variables, ltc_text *out) {
    for (int i = 0; i < variables->count; i++)
        out->failed |= variables->values[i].failed;
    unsigned skipping = 0; /* a bit for each open @if, the innermost lowest */
    for (const char *at = source; *at;) {
        const char *end = at + strcspn(at, "\r\n");
        if (strncmp(at, "@if ", 4) == 0) {
            const int index = find(variables, at + 4, (size_t)(end - at) - 4);
            skipping = skipping << 1 | (index < 0 || variables->values[index].size == 0);
        } else if (strncmp(at, "@else", 5) == 0) {
            skipping ^= 1;
        } else if (strncmp(at, "@end", 4) == 0) {
            skipping >>= 1;
        } else if (!skipping) {
            expand_line(at, end, variables, out);
        }
        end += *end == '\r';
        at = end + (*end == '\n');
    }
}
