#include "codegen/brdf.h"

#include "brdf/brdf.h"
#include "brdf/ggx_loss.h"
#include "codegen/own_code.h"
#include "codegen/template.h"
#include "codegen/translate.h"

extern const char ltc_data_microfacet_glsl[], ltc_data_specular_glsl[], ltc_data_transmit_glsl[],
    ltc_data_diffuse_glsl[], ltc_data_sheen_glsl[];

#define NAME(name) [LTC_BRDF_##name] = "ltc_brdf_" #name,
static const char *const names[] = {LTC_BRDF_FUNCTIONS(NAME)};

const ltcfit_model *ltc_write_brdf_call(const ltcfit_brdf_label *label, int table, ltc_text *out) {
    ltcfit_brdf brdf;
    if (label->model && ltc_brdf_of_label(label, &brdf)) {
        ltc_write_own_call(&brdf, label, table, out);
        return brdf.model;
    }
    const ltc_brdf_function function =
        ltc_brdf_of_label(label, &brdf) ? ltc_function_of(&brdf) : LTC_BRDF_NONE;
    if (function == LTC_BRDF_NONE)
        ltc_text_puts(out, "vec3(0.0, ltc_schlick(view, light), 2.0)");
    else if (function != LTC_BTDF_GGX)
        ltc_text_printf(out, "vec3(%s(view, light, alpha), ltc_schlick(view, light), 2.0)",
                        names[function]);
    else if (label->layer_count > 0)
        ltc_text_puts(out, "ltc_btdf_ggx(view, light, alpha, surface.parameter)");
    else
        ltc_text_printf(out, "ltc_btdf_ggx(view, light, alpha, %.8f)", brdf.params[0]);
    return function == LTC_BRDF_NONE ? NULL : brdf.model;
}

/* The sum of series[j][k] x^j r^k, in Horner's form. */
static void write_series(const float series[][LTC_LOSS_TERMS], int rows, ltc_text *out) {
    static const char brackets[] = ")))))))))))))))";
    for (int j = 0; j < rows; j++) {
        ltc_text_puts(out, j ? " + x * (\n        " : "\n        ");
        for (int k = 0; k < LTC_LOSS_TERMS; k++)
            ltc_text_printf(out, "%s%.7f", k ? " + r * (" : "", series[j][k]);
        ltc_text_append(out, brackets, LTC_LOSS_TERMS - 1);
    }
    ltc_text_append(out, brackets, (size_t)rows - 1);
}

/* Whether the code uses the function or the constant that a paragraph declares under its comment.
 */
static bool uses(const char *code, const char *paragraph) {
    while (ltc_starts_with(paragraph, "//"))
        paragraph += strcspn(paragraph, "\n") + 1;
    paragraph += ltc_starts_with(paragraph, "const ") ? strlen("const ") : 0;
    const char *word = paragraph + ltc_word_length(paragraph) + 1;
    char name[64];
    ltc_format(name, sizeof name, "%.*s", (int)ltc_word_length(word), word);
    const char *found = strstr(code, name);
    while (found && ltc_word_length(found) != strlen(name))
        found = strstr(found + 1, name);
    return found;
}

/* Each paragraph uses only earlier ones, so the last is decided first. */
void ltc_write_brdf_terms(const char *calls, ltc_text *out) {
    ltc_text all = {0}, needed = {0};
    ltc_text_printf(&all, "\n%s\n%s\n%s\n%s\n%s", ltc_data_microfacet_glsl, ltc_data_specular_glsl,
                    ltc_data_transmit_glsl, ltc_data_diffuse_glsl, ltc_data_sheen_glsl);
    ltc_text_puts(&needed, "");
    for (size_t end = all.size, start = end; !all.failed && !needed.failed && start-- > 0;) {
        const char *blank = all.data + start;
        if (*blank != '\n' || (start > 0 && blank[-1] != '\n'))
            continue;
        if (uses(calls, blank + 1) || uses(needed.data, blank + 1)) {
            ltc_text more = {0};
            ltc_text_printf(&more, "%.*s%s", (int)(end - start), blank, needed.data);
            ltc_text_free(&needed);
            needed = more;
        }
        end = start;
    }
    out->failed |= all.failed || needed.failed;
    LTC_LOCAL(ltc_variables) variables = {0};
    write_series(ltc_loss_series, LTC_LOSS_TERMS, ltc_variable(&variables, "loss"));
    write_series(ltc_mean_loss_series, 2, ltc_variable(&variables, "mean_loss"));
    ltc_template_expand(needed.failed ? "" : needed.data, &variables, out);
    ltc_text_free(&all);
    ltc_text_free(&needed);
}
