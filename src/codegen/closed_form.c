/* The variables of data/shaders/closed_form.glsl for a set of closed forms. */
#include "codegen/lookup.h"
#include "embedded.h"
#include "table/table.h"

static void close_brackets(int count, ltc_text *out) {
    ltc_text_printf(out, "%.*s", count, "))))))");
}

/* Some neighbouring fields in Horner's form, which costs each a multiply-add a term. */
static void write_polynomial(const float *coefficients, int count, ltc_text *out) {
    for (int k = 0; k < LTC_POWERS; k++) {
        for (int j = 0; j <= ltc_degrees[k]; j++) {
            for (int i = 0; i + j <= ltc_degrees[k]; i++) {
                if (i + j + k > 0)
                    ltc_text_printf(out, " + %c * (\n        ", i ? 'x' : (j ? 'y' : 'z'));
                ltc_write_vector(coefficients, count, count, out);
                coefficients += LTC_FIELDS;
            }
            close_brackets(ltc_degrees[k] - j, out);
        }
        close_brackets(ltc_degrees[k], out);
    }
    close_brackets(LTC_POWERS - 1, out);
}

static void write_shape(const ltcfit_closed_form *form, ltc_text *out) {
    write_polynomial(form->coefficients, LTC_ROOT, out);
}

static void write_weights(const ltcfit_closed_form *form, ltc_text *out) {
    write_polynomial(form->coefficients + LTC_ROOT, LTC_FIELDS - LTC_ROOT, out);
}

static void write_constants(const ltcfit_closed_form *form, ltc_text *out) {
    const float *logs = form->coefficients + ltc_log_coefficient(0);
    ltc_write_vector((const float[]){logs[0], logs[1], logs[2], form->transmits ? -1 : 1}, 4, 4,
                     out);
}

/* A function's body, which returns the expression of the table that is asked for. */
static void write_body(const ltcfit_closed_form *forms, int count,
                       void (*write)(const ltcfit_closed_form *, ltc_text *), ltc_text *out) {
    for (int table = 0; table < count - 1; table++) {
        ltc_text_printf(out, "    if (table == %d) {\n        return ", table);
        write(&forms[table], out);
        ltc_text_puts(out, ";\n    }\n");
    }
    ltc_text_puts(out, "    return ");
    write(&forms[count - 1], out);
    ltc_text_puts(out, ";\n");
}

const char *ltc_closed_form_lookup(const ltcfit_closed_form *forms, int count,
                                   ltc_variables *variables) {
    static const char *const table_choice[][2] = {{"surface_parameters", "int table,"},
                                                  {"surface_arguments", "table,"},
                                                  {"lobe_0", "table,"},
                                                  {"constants_parameter", "int table"},
                                                  {"constants_argument", "table"}};
    for (size_t i = 0; count > 1 && i < LTC_COUNT(table_choice); i++)
        ltc_text_puts(ltc_variable(variables, table_choice[i][0]), table_choice[i][1]);
    write_body(forms, count, write_shape, ltc_variable(variables, "shape"));
    write_body(forms, count, write_weights, ltc_variable(variables, "weights"));
    write_body(forms, count, write_constants, ltc_variable(variables, "constants"));
    return ltc_data_closed_form_glsl;
}
