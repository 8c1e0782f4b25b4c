/* brdf_cases CASES VALUES GLSL HLSL WGSL: the C side of test_brdf_source.py.
 *
 * For each built-in model and each choice of its parameter, it prints a line and writes the
 * function brdf_N to the three sources. A case is the floats view, alpha_x, light and alpha_y;
 * each gets its value and Schlick's weight. */
#include <math.h>
#include <stdio.h>

#include "brdf/brdf.h"
#include "codegen/brdf.h"
#include "codegen/translate.h"

static bool write_call(const ltcfit_brdf *brdf, int index, ltc_text *calls) {
    const ltcfit_brdf_label label = ltcfit_brdf_label_of(brdf);
    if (ltc_function_of(brdf) == LTC_BRDF_NONE)
        return false;
    ltc_text_printf(calls, "\nvec3 brdf_%d(vec3 view, vec3 light, vec2 alpha) {\n    return ",
                    index);
    ltc_write_brdf_call(&label, 0, calls);
    ltc_text_puts(calls, ";\n}\n");
    printf("%s %s\n", label.name, label.params[0].value);
    return true;
}

static void write_source(const char *calls, ltcfit_language language, FILE *file) {
    ltc_text text = {0};
    ltc_text_puts(&text, "const float LTC_PI = 3.14159265;\n\n"
                         "float ltc_schlick(vec3 view, vec3 light) {\n    return 0.0;\n}\n");
    ltc_write_brdf_terms(calls, &text);
    ltc_text_puts(&text, calls);
    ltc_translate(&text, language, NULL, NULL);
    fputs(text.data, file);
    ltc_text_free(&text);
}

static void write_values(const ltcfit_brdf *brdf, FILE *cases, FILE *values) {
    fseek(cases, 0, SEEK_SET);
    for (float c[8]; fread(c, sizeof c, 1, cases) == 1;) {
        const ltcfit_surface surface = {{c[0], c[1], c[2]}, sqrtf(c[3]),         c[3],       c[7],
                                        brdf->params,       LTCFIT_ISA_BASELINE, brdf->model};
        const ltc_brdf_value found = ltc_brdf_evaluate(brdf, &surface, c[4], c[5], c[6]);
        fwrite(&found, sizeof found, 1, values);
    }
}

int main(int argc, char **argv) {
    static const double indices[] = {0.25, 0.75, 1, 1.5, 4};
    FILE *files[2 + LTCFIT_LANGUAGES];
    for (int i = 0; i < 2 + LTCFIT_LANGUAGES; i++)
        if (i + 1 >= argc || !(files[i] = fopen(argv[i + 1], i ? "wb" : "rb")))
            return 1;
    int count = 0;
    ltc_text calls = {0};
    for (size_t m = 0; ltcfit_model_at(m); m++) {
        ltcfit_brdf brdf = ltcfit_brdf_of(ltcfit_model_at(m));
        const ltcfit_param *param = brdf.model->params;
        const bool chosen = param && param->choices;
        for (size_t k = 0;
             chosen ? param->choices[k] != NULL : k < (param ? LTC_COUNT(indices) : 1); k++) {
            brdf.params[0] = chosen ? (double)k : indices[k];
            if (!write_call(&brdf, count, &calls))
                break;
            write_values(&brdf, files[0], files[1]);
            count++;
        }
    }
    for (int language = 0; language < LTCFIT_LANGUAGES; language++)
        write_source(calls.data, (ltcfit_language)language, files[2 + language]);
    ltc_text_free(&calls);
    return 0;
}
