/* Puts an add-on together: the shader that ltcfit_shader writes, cut down to what the engine's code
 * calls, then the table's coefficients, and then that code. */
#include "codegen/addon.h"

#include <stdlib.h>

#include "codegen/excerpt.h"
#include "codegen/translate.h"
#include "io/text.h"
#include "pack/layout.h"
#include "table/table.h"

#define PREFIX "ltcfit" /* three.js has names that start with ltc_ */

_Static_assert(LTC_CLOSED_FORM_VERSION == 1, "data/addons/table.js has this version's formula");

extern const char ltc_data_addon_glsl[], ltc_data_patch_js[], ltc_data_table_js[],
    ltc_data_threejs_js[], ltc_data_threejs_webgpu_js[], ltc_data_threejs_shared_js[],
    ltc_data_threejs_table_js[], ltc_data_babylon_js[], ltc_data_playcanvas_js[],
    ltc_data_install_d_ts[], ltc_data_playcanvas_d_ts[];

static const ltc_addon_module modules[] = {
    {"threejs", "area-lights", ltc_data_threejs_js, ltc_data_install_d_ts, false, false},
    {"threejs", "area-lights-webgpu", ltc_data_threejs_webgpu_js, ltc_data_install_d_ts, false,
     false},
    {"threejs", "area-lights-shared", ltc_data_threejs_shared_js, NULL, true, false},
    {"babylon", "area-lights", ltc_data_babylon_js, ltc_data_install_d_ts, true, true},
    {"playcanvas", "area-lights", ltc_data_playcanvas_js, ltc_data_playcanvas_d_ts, true, true}};

const ltc_addon_module *ltc_addon_module_of(const ltcfit_target *target, size_t index) {
    for (size_t i = 0; target && i < LTC_COUNT(modules); i++)
        if (strcmp(modules[i].target, target->name) == 0 && index-- == 0)
            return &modules[i];
    return NULL;
}

bool ltc_addon_takes(const ltcfit_target *target, const ltcfit_layout *layout, const char *brdf) {
    return ltc_addon_module_of(target, 0) && strcmp(brdf, "ggx") == 0 && layout->table_count == 1 &&
           ltc_grids_equal(&layout->grid, &target->layout.grid);
}

/* Leaves out the spaces that part neither two words nor two operators. */
static void write_compactly(const char *code, ltc_text *out) {
    for (const char *at = code; *at; at++)
        if (*at != ' ' || (ltc_is_word_character(at[-1]) && ltc_is_word_character(at[1])) ||
            (strchr("+-*/<>=", at[-1]) && strchr("+-*/<>=", at[1])))
            ltc_text_append(out, at, 1);
}

static ltcfit_status write_shader(const ltc_addon_module *module, const ltcfit_target *target,
                                  const ltcfit_table *table, ltcfit_language language,
                                  ltc_text *out, ltcfit_error *error) {
    const char *name = language == LTCFIT_LANGUAGE_GLSL ? "GLSL" : "WGSL";
    ltcfit_layout layout = target->layout;
    layout.horizon = LTCFIT_HORIZON_SMOOTH;
    const ltcfit_shader_options options = {
        .language = language, .prefix = PREFIX, .brdfs = &table->brdf, .f0s = &table->f0};
    char *library;
    LTC_TRY(ltcfit_shader(&layout, &options, &library, error));
    ltc_text own = {0}, code = {0}, needed = {0};
    ltc_text_puts(&own, ltc_data_addon_glsl);
    const ltcfit_status status = ltc_translate(&own, language, PREFIX, error);
    ltc_text_printf(&code, "%s%s", library, own.failed ? "" : own.data);
    ltc_write_excerpt(code.failed ? "" : code.data, module->code, true, &needed);
    ltc_text_printf(out, "\nexport const %s = `\n", name);
    write_compactly(needed.data ? needed.data : "", out);
    ltc_text_puts(out, "`;\n");
    out->failed |= own.failed || code.failed || needed.failed;
    free(library);
    ltc_text_free(&own);
    ltc_text_free(&code);
    ltc_text_free(&needed);
    return status;
}

/* Appends a part of data/addons, less the comments that fill whole lines. */
static void write_part(const char *at, ltc_text *out) {
    ltc_text_puts(out, "\n");
    for (const char *end; *at; at = end + 1) {
        const char *first = at + strspn(at, " ");
        end = ltc_starts_with(first, "/*") ? strstr(first, "*/") + 2 : first;
        const bool comment = ltc_starts_with(first, "//") || (end > first && strspn(end, "\r\n"));
        end = strchr(end, '\n');
        if (!comment)
            ltc_text_append(out, at, (size_t)(end + 1 - at));
    }
}

static void write_table(const ltcfit_closed_form *closed_form, ltc_text *out) {
    ltc_text_puts(out, "\nconst " LTC_COEFFICIENTS_ARRAY " = [");
    for (int i = 0; i < LTCFIT_COEFFICIENTS; i++) {
        char number[LTC_NUMBER_SIZE];
        const char *end = ltc_put_float(number, closed_form->coefficients[i], LTC_LITERAL_PLAIN);
        ltc_text_printf(out, "%s%.*s,", i % LTC_FIELDS ? " " : "\n  ", (int)(end - number), number);
    }
    ltc_text_puts(out, "\n];\n");
    write_part(ltc_data_table_js, out);
}

ltcfit_status ltc_write_addon(const ltc_addon_module *module, const ltcfit_target *target,
                              const ltcfit_table *table, ltc_text *out, ltcfit_error *error) {
    if (module->holds_shaders) {
        LTC_TRY(write_shader(module, target, table, LTCFIT_LANGUAGE_GLSL, out, error));
        LTC_TRY(write_shader(module, target, table, LTCFIT_LANGUAGE_WGSL, out, error));
        write_part(ltc_data_patch_js, out);
    }
    if (module->holds_table)
        write_table(table->closed_form, out);
    write_part(module->code, out);
    return out->failed ? LTC_OUT_OF_MEMORY(error) : LTCFIT_OK;
}

void ltc_write_threejs_table(const ltcfit_closed_form *closed_form, ltc_text *out) {
    write_table(closed_form, out);
    write_part(ltc_data_threejs_table_js, out);
}
