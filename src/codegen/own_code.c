#include "codegen/own_code.h"

#include "brdf/brdf.h"
#include "codegen/translate.h"

/* A walk through a text's tokens. */
typedef struct cursor {
    const char *at, *previous; /* this token, and the last that was no space or comment */
    size_t length;
    int depth;      /* in brackets of any kind */
    bool in_struct; /* from the word to the closing brace */
    bool directive; /* on a line of the preprocessor, whose brackets need not match */
} cursor;

static bool is_word(const char *at, const char *word) {
    return ltc_word_length(at) == strlen(word) && ltc_starts_with(at, word);
}

static bool advance(cursor *c) {
    const char *at = c->at;
    const bool blank =
        strchr(" \t\r\n", *at) || ltc_starts_with(at, "//") || ltc_starts_with(at, "/*");
    if (c->length > 0 && !blank) {
        c->previous = at;
        c->depth += c->directive ? 0 : (strchr("([{", *at) != NULL) - (strchr(")]}", *at) != NULL);
        c->in_struct = (c->in_struct && *at != '}') || is_word(at, "struct");
    }
    c->directive = *at == '#' || (c->directive && (*at != '\n' || at[-1] == '\\'));
    at = c->at += c->length;
    const char *close = ltc_starts_with(at, "/*") ? strstr(at + 2, "*/") : NULL;
    c->length = close                       ? (size_t)(close + 2 - at)
                : ltc_starts_with(at, "//") ? strcspn(at, "\n")
                                            : ltc_token_length(at);
    return *at;
}

/* A name that is being declared follows its type, or a comma. */
static bool names_something(const cursor *c) {
    const char next = c->at[c->length + strspn(c->at + c->length, " \t\r\n")];
    return ltc_is_word_character(*c->at) && !ltc_is_digit(*c->at) && next &&
           strchr("([{=,;", next) &&
           (ltc_is_word_character(*c->previous) || strchr(",]}", *c->previous));
}

/* Lists the global names, each between spaces. */
static void list_names(const char *code, ltc_text *names) {
    ltc_text_puts(names, " ");
    bool precision = false;
    for (cursor c = {.at = code, .previous = ";"}; advance(&c);) {
        precision =
            (precision && *c.at != ';') || is_word(c.at, "precision") || is_word(c.at, "layout");
        if (c.directive ? is_word(c.previous, "define") && ltc_is_word_character(*c.at)
                        : c.depth == 0 && !precision && names_something(&c))
            ltc_text_printf(names, "%.*s ", (int)c.length, c.at);
    }
}

static bool lists(const ltc_text *names, const char *word, size_t length) {
    for (const char *at = names->failed ? "" : names->data + 1; *at; at += ltc_word_length(at) + 1)
        if (ltc_word_length(at) == length && strncmp(at, word, length) == 0)
            return true;
    return false;
}

bool ltc_code_declares(const char *code, const char *name) {
    LTC_LOCAL(ltc_text) names = {0};
    list_names(code, &names);
    return lists(&names, name, strlen(name));
}

static void write_prefix(int table, ltc_text *out) {
    ltc_text_printf(out, table ? "ltc_own%d_" : "ltc_own_", table);
}

/* Members keep their names. `filtering` never does, as the translator takes it for a sampler. A
 * default precision would become the host's, so it is left out. */
static void write_prefixed(const char *code, int table, ltc_text *out) {
    LTC_LOCAL(ltc_text) names = {0};
    list_names(code, &names);
    ltc_text_puts(&names, "filtering ");
    bool precision = false;
    for (cursor c = {.at = code, .previous = ";"}; advance(&c);) {
        const bool member = *c.previous == '.' || (c.in_struct && *c.previous != '[' &&
                                                   c.depth > 0 && names_something(&c));
        if (!member && lists(&names, c.at, c.length)) {
            write_prefix(table, out);
            ltc_text_puts(out, *c.at == '_' ? "0" : ""); /* GLSL reserves doubled underscores */
        }
        precision = is_word(c.at, "precision") || (precision && c.at[-1] != ';');
        ltc_text_append(out, c.at, precision ? 0 : c.length);
    }
    ltc_text_puts(out, "\n");
    out->failed |= names.failed;
}

static void write_declarations(const ltcfit_model *model, int table, ltc_text *out) {
    ltc_text_puts(out, "float ");
    write_prefix(table, out);
    ltc_text_printf(out, "brdf(vec3 view, vec3 light, %s roughness",
                    model->flags & LTCFIT_MODEL_ANISOTROPIC ? "vec2" : "float");
    for (size_t i = 0; i < model->param_count; i++)
        ltc_text_printf(out, ", float parameter_%zu", i);
    ltc_text_puts(out, ");\n");
    if (ltc_code_declares(model->shader, "fresnel")) {
        ltc_text_puts(out, "vec3 ");
        write_prefix(table, out);
        ltc_text_puts(out, "fresnel(float v_dot_h, vec3 f0, vec3 f90);\n");
    }
}

bool ltc_write_own_code(const ltcfit_brdf_label *label, int table, ltcfit_language language,
                        bool bare, ltc_text *out) {
    if (!label->model)
        return true;
    LTC_LOCAL(ltc_text) code = {0};
    ltcfit_error why = {"it is not written in this dialect"};
    write_prefixed(label->model->shader, table, &code);
    const bool whole = !bare && ltc_translate(&code, language, NULL, &why) == LTCFIT_OK;
    char title[sizeof label->name + sizeof why.message + 64];
    ltc_format(title, sizeof title,
               whole ? "Your BRDF, %s." : "Define what follows as %s does, since %s", label->name,
               why.message);
    ltc_text_puts(out, "\n");
    ltc_write_comment(out, "// ", title);
    if (!whole) {
        ltc_text_free(&code);
        write_declarations(label->model, table, &code);
        ltc_translate(&code, language, NULL, NULL);
    }
    ltc_write_renamed(&code, NULL, NULL, out);
    return whole;
}

/* The function may give anything for a light under the surface. */
void ltc_write_own_call(const ltcfit_brdf *brdf, const ltcfit_brdf_label *label, int table,
                        ltc_text *out) {
    const ltcfit_model *model = brdf->model;
    const char *roughness = ltc_is_anisotropic(brdf) ? "sqrt(alpha)" : "sqrt(alpha.x)";
    ltc_text_puts(out, "vec3(light.z > 0.0 ? max(");
    write_prefix(table, out);
    ltc_text_printf(out,
                    model->flags & LTCFIT_MODEL_HELD ? "brdf(view, light, max(%s, %g)"
                                                     : "brdf(view, light, %s",
                    roughness, LTCFIT_HELD_ROUGHNESS);
    for (size_t i = 0; i < model->param_count; i++) {
        const bool varies =
            label->layer_count > 0 && ltc_same_name(label->span.name, model->params[i].name);
        ltc_text_printf(out, varies ? ", surface.parameter" : ", %#.9g", brdf->params[i]);
    }
    ltc_text_puts(out, "), 0.0) : 0.0,\n        ltc_schlick(view, light), 2.0)");
}

void ltc_add_own_fresnel(const ltcfit_brdf_label *label, int table, ltc_variables *variables) {
    if (!label->model || !ltc_code_declares(label->model->shader, "fresnel"))
        return;
    ltc_text *test = ltc_variable(variables, "is_schlick"),
             *calls = ltc_variable(variables, "own_fresnels");
    ltc_text_printf(test, "%ssurface.table != %d", test->size ? " && " : "", table);
    ltc_text_printf(calls,
                    "    if (surface.table == %d && index == 0.0) {\n        fresnel = ", table);
    write_prefix(table, calls);
    ltc_text_puts(calls, "fresnel(v_dot_h, surface.head_on, surface.grazing);\n    }\n");
}
