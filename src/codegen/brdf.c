#include "codegen/brdf.h"

#include "brdf/brdf.h"
#include "brdf/ggx_loss.h"
#include "codegen/excerpt.h"
#include "codegen/own_code.h"
#include "codegen/translate.h"
#include "embedded.h"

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

void ltc_write_brdf_terms(const char *calls, ltc_text *out) {
    static const char *const sources[] = {ltc_data_microfacet_glsl, ltc_data_specular_glsl,
                                          ltc_data_transmit_glsl, ltc_data_diffuse_glsl,
                                          ltc_data_sheen_glsl};
    LTC_LOCAL(ltc_variables) variables = {0};
    write_series(ltc_loss_series, LTC_LOSS_TERMS, ltc_variable(&variables, "loss"));
    write_series(ltc_mean_loss_series, 2, ltc_variable(&variables, "mean_loss"));
    LTC_LOCAL(ltc_text) all = {0};
    for (size_t i = 0; i < LTC_COUNT(sources); i++)
        ltc_template_expand(sources[i], &variables, &all);
    out->failed |= all.failed;
    ltc_write_needed(ltc_string_of(&all), calls, false, out);
}
