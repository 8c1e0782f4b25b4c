/* Puts a shader together from the sources in data/shaders. */
#include "codegen/shader.h"

#include "codegen/brdf.h"
#include "codegen/lights.h"
#include "codegen/lookup.h"
#include "codegen/own_code.h"
#include "codegen/translate.h"
#include "embedded.h"
#include "io/text.h"
#include "light/correction.h"
#include "pack/layout.h"
#include "table/table.h"

/* Adds the statement with which a function answers for one table, and empties the expression. */
static void add_return(int table, bool last, ltc_text *expression, ltc_text *out) {
    if (last)
        ltc_text_printf(out, "    return %s;\n", ltc_string_of(expression));
    else
        ltc_text_printf(out, "    if (table == %d) {\n        return %s;\n    }\n", table,
                        ltc_string_of(expression));
    out->failed |= expression->failed;
    ltc_text_free(expression);
}

/* LTC_TABLE_ and the letters and digits of the table's title, then its index if that repeats. */
static void write_table_name(const ltcfit_brdf_label *brdfs, int table, ltc_text *out) {
    LTC_LOCAL(ltc_text) name = {0};
    ltc_text_puts(&name, "const int LTC_TABLE");
    bool parted = true;
    for (const char *at = ltc_label_title(&brdfs[table]); *at; at++) {
        const bool kept = *at != '_' && ltc_word_length(at) > 0;
        if (kept)
            ltc_text_printf(&name, "%s%c", parted ? "_" : "", *at >= 'a' ? *at - 'a' + 'A' : *at);
        parted = !kept;
    }
    const size_t stem = name.size;
    ltc_text_puts(&name, " =");
    while (!name.failed && out->data && strstr(out->data, name.data)) {
        name.size = name.size > stem ? name.size - 2 : stem;
        ltc_text_printf(&name, "_%d =", table);
    }
    ltc_text_printf(out, "%s%s %d;\n", table ? "" : "\n", name.failed ? "" : name.data, table);
    out->failed |= name.failed;
}

/* Adds a table's BRDF, and what the correction must know of it. */
static void add_table(const ltcfit_layout *layout, const ltcfit_shader_options *options, int table,
                      ltc_variables *variables) {
    static const ltcfit_brdf_label unknown = {0};
    const ltcfit_brdf_label *label = options->brdfs ? &options->brdfs[table] : &unknown;
    const bool last = table + ltc_label_layers(label) == layout->table_count;
    ltc_text value = {0};
    const ltcfit_model *model = ltc_write_brdf_call(label, table, &value);
    add_return(table, last, &value, ltc_variable(variables, "brdf_calls"));
    ltc_add_own_fresnel(label, table, variables);

    float numbers[4];
    ltc_traits_of(
        (ltc_table_facts){model, options->f0s ? options->f0s[table] : 1,
                          options->closed_forms ||
                              ltc_layout_holds(layout, LTCFIT_CHANNEL_MAGNITUDE),
                          options->closed_forms || ltc_layout_holds(layout, LTCFIT_CHANNEL_FRESNEL),
                          label->transmits},
        numbers);
    ltc_write_vector(numbers, 4, 4, &value);
    add_return(table, last, &value, ltc_variable(variables, "traits"));
    ltc_variable_flag(variables, "transmits", label->transmits);
    const ltcfit_span span = label->layer_count > 0 ? label->span : (ltcfit_span){"", 0, 0.5, 1};
    ltc_write_vector((const float[]){(float)span.low, (float)span.middle, (float)span.high,
                                     (float)ltc_label_layers(label)},
                     4, 4, &value);
    add_return(table, last, &value, ltc_variable(variables, "spans"));
    if ((table > 0 || !last) && options->brdfs)
        write_table_name(options->brdfs, table, ltc_variable(variables, "table_names"));
}

static int layers_at(const ltcfit_shader_options *options, int table) {
    return options->brdfs ? ltc_label_layers(&options->brdfs[table]) : 1;
}

static bool holds_several(const ltcfit_layout *layout, const ltcfit_shader_options *options) {
    return layers_at(options, 0) < layout->table_count;
}

/* `second` is the layout of a further lookup that shares these lights, or NULL. */
static void set_variables(const ltcfit_layout *layout, const ltcfit_layout *second,
                          const ltcfit_shader_options *options, ltc_variables *variables) {
    static const char *const horizons[] = {"LTC_CLIP", "LTC_SPHERE", "LTC_RATIO", "LTC_SMOOTH"};
    const bool anisotropic = ltcfit_grid_symmetry(&layout->grid) == LTCFIT_ANISOTROPIC,
               whole = options->part == LTCFIT_SHADER_WHOLE,
               shared = options->part == LTCFIT_SHADER_LIGHTS;
    const int lobes =
        whole && !(second && second->lobe_count > 1) ? layout->lobe_count : LTCFIT_MAX_LOBES;
    ltc_variable_flag(variables, "shared_part", shared);
    ltc_variable_flag(variables, "table_part", options->part == LTCFIT_SHADER_TABLE);
    ltc_variable_flag(variables, "anisotropic", anisotropic);
    ltc_variable_flag(variables, "anisotropic_point", anisotropic || second || !whole);
    ltc_variable_flag(variables, "view_frame", anisotropic && !layout->form.tangent_frame);
    ltc_variable_flag(variables, "two_lobes", lobes > 1);
    ltc_variable_flag(variables, "second_lobe", layout->lobe_count > 1);
    ltc_text_printf(ltc_variable(variables, "lobes"), "%d", lobes);
    ltc_text_printf(ltc_variable(variables, "own_lobes"), "%d", layout->lobe_count);
    ltc_text_printf(ltc_variable(variables, "samples"), "%d",
                    ltc_brdf_samples(options->brdf_samples));
    ltc_text_puts(ltc_variable(variables, "horizon"), horizons[layout->horizon]);
    if (options->language != LTCFIT_LANGUAGE_WGSL)
        ltc_text_puts(ltc_variable(variables, "guard"),
                      shared ? "LTC_LIGHTS_INCLUDED" : "LTC_INCLUDED");
    const bool several = holds_several(layout, options),
               varies = ltc_set_varies(options->brdfs, layout->table_count);
    ltc_variable_flag(variables, "several", several);
    ltc_variable_flag(variables, "varies", varies);
    ltc_text_puts(ltc_variable(variables, "which_table"), several ? "table" : "0");
    ltc_text_printf(ltc_variable(variables, "table_parameter"), "%s%s",
                    several ? "int table, " : "", varies ? "float parameter, " : "");
    ltc_text_printf(ltc_variable(variables, "table"), "%s%s", several ? "table, " : "",
                    varies ? "parameter, " : "");
    ltc_choose_shapes(options->shapes, layout->horizon, variables);
    for (int table = 0; table < layout->table_count; table += layers_at(options, table))
        add_table(layout, options, table, variables);
    ltc_write_brdf_terms(ltc_string_of(ltc_variable(variables, "brdf_calls")),
                         ltc_variable(variables, "brdf_sources"));
}

static ltcfit_status write_code(const ltcfit_layout *layout, const ltcfit_layout *second,
                                const ltcfit_shader_options *options, bool with_own, ltc_text *out,
                                ltcfit_error *error) {
    LTC_LOCAL(ltc_variables) variables = {0};
    set_variables(layout, second, options, &variables);
    ltc_variable_flag(&variables, "second_part", second == layout);
    const char *lookup =
        options->closed_forms
            ? ltc_closed_form_lookup(options->closed_forms, layout->table_count, &variables)
            : ltc_texture_lookup(layout, options->language, &variables);
    LTC_LOCAL(ltc_text) head = {0}, shared = {0}, code = {0};
    ltc_template_expand(ltc_data_heading_glsl, &variables, &head);
    ltc_text_puts(&head, options->language == LTCFIT_LANGUAGE_HLSL ? LTC_HLSL_OPENING : "");
    ltc_write_shared_part(&variables, options->part == LTCFIT_SHADER_TABLE ? &shared : &code);
    if (options->part != LTCFIT_SHADER_LIGHTS) {
        ltc_template_expand(lookup, &variables, &code);
        ltc_template_expand(ltc_data_surface_glsl, &variables, &code);
        ltc_write_lights(&variables, &code);
    }
    ltc_template_expand("@if guard\n\n#endif\n@end\n", &variables, &code);
    LTC_TRY(ltc_translate(&head, options->language, NULL, error));
    LTC_TRY(ltc_translate(&code, options->language, NULL, error));
    with_own &= options->brdfs && options->part != LTCFIT_SHADER_LIGHTS;
    for (int table = 0; with_own && table < layout->table_count; table += layers_at(options, table))
        ltc_write_own_code(&options->brdfs[table], table, options->language, false, &head);
    ltc_text_puts(&head, code.data);
    ltc_write_renamed(&head, options->part == LTCFIT_SHADER_LIGHTS ? NULL : options->prefix,
                      shared.data, out);
    out->failed |= shared.failed;
    return LTCFIT_OK;
}

ltcfit_status ltc_write_our_code(const ltcfit_layout *layout, const ltcfit_shader_options *options,
                                 ltc_text *out, ltcfit_error *error) {
    return write_code(layout, NULL, options, false, out, error);
}

/* The caller's words go in after translation, so they stay as they are. */
static void write_notes(const ltcfit_layout *layout, const ltcfit_shader_options *options,
                        ltc_text *out) {
    if (options->note)
        ltc_write_comment(out, "// ", options->note);
    for (int table = 0; options->brdfs && layout->table_count > 1 && table < layout->table_count;
         table += layers_at(options, table)) {
        const ltcfit_brdf_label *label = &options->brdfs[table];
        char line[2 * sizeof label->name + 64];
        ltc_format(line, sizeof line,
                   label->layer_count > 0
                       ? "Table %d is %s, and its parameter is %s, from %g to %g."
                       : "Table %d is %s.",
                   table, label->name, label->span.name, label->span.low, label->span.high);
        ltc_write_comment(out, "// ", line);
    }
    if (out->size)
        ltc_text_puts(out, "\n");
}

ltcfit_status ltcfit_shader(const ltcfit_layout *layout, const ltcfit_shader_options *options,
                            char **text, ltcfit_error *error) {
    LTC_NEED(error, text);
    *text = NULL;
    LTC_NEED(error, layout);
    static const ltcfit_shader_options standard = {0};
    options = options ? options : &standard;
    LTC_TRY(ltc_layout_verify(layout, error));
    if (options->brdfs)
        LTC_TRY(ltc_set_verify(options->brdfs, layout->table_count, error));
    if (options->closed_forms && ltc_set_varies(options->brdfs, layout->table_count))
        return LTC_FAIL(error, LTCFIT_BAD_CALL, "closed forms cannot vary a parameter");
    if (options->closed_forms)
        LTC_TRY(ltc_closed_forms_verify(options->closed_forms, layout, error));
    if ((unsigned)options->language >= LTCFIT_LANGUAGES)
        return LTC_FAIL(error, LTCFIT_BAD_CALL, "the shader's language is of no known kind");
    if ((unsigned)options->part > LTCFIT_SHADER_LIGHTS || options->shapes >> (LTCFIT_SHAPES + 2))
        return LTC_FAIL(error, LTCFIT_BAD_CALL, "the shader's part or a shape is of no known kind");
    if (!ltc_brdf_samples(options->brdf_samples))
        return LTC_FAIL(error, LTCFIT_BAD_CALL, "a shader reads the BRDF 1, 3 or 5 times, not %d",
                        options->brdf_samples);
    for (int table = 0; options->f0s && table < layout->table_count; table++)
        if (!(options->f0s[table] >= 1e-4 && options->f0s[table] <= 1))
            return LTC_FAIL(error, LTCFIT_BAD_CALL, "a table's F0 is from 0.0001 to 1, not %g",
                            options->f0s[table]);
    const char *prefix = options->prefix;
    if (prefix && (!ltc_is_identifier(prefix) || strstr(prefix, "__") || strcmp(prefix, "_") == 0 ||
                   strcmp(prefix, "gl") == 0 || ltc_starts_with(prefix, "gl_")))
        return LTC_FAIL(error, LTCFIT_BAD_CALL,
                        "the prefix '%s' cannot start a shader's names: use letters, digits and "
                        "single underscores, and not gl_",
                        prefix);
    LTC_LOCAL(ltc_text) whole = {0};
    if (options->part != LTCFIT_SHADER_LIGHTS)
        write_notes(layout, options, &whole);
    LTC_TRY(write_code(layout, NULL, options, true, &whole, error));
    if (whole.failed)
        return LTC_OUT_OF_MEMORY(error);
    *text = whole.data;
    whole.data = NULL;
    return LTCFIT_OK;
}

/* Moves the code to `out`, under the set's prefix. Lights in a file of their own keep "ltc". */
static void put_renamed(const ltc_shader_set *set, ltc_text *code, ltc_text *out) {
    const ltcfit_shader_options *options = set->options;
    LTC_LOCAL(ltc_variables) variables = {0};
    LTC_LOCAL(ltc_text) shared = {0};
    if (options->part == LTCFIT_SHADER_TABLE) {
        set_variables(set->layouts, NULL, options, &variables);
        ltc_write_shared_part(&variables, &shared);
    }
    ltc_write_renamed(code, options->prefix, shared.data, out);
    out->failed |= shared.failed;
    ltc_text_free(code);
}

ltcfit_status ltc_write_set_shader(const ltc_shader_set *set, ltc_text *out, ltcfit_error *error) {
    ltcfit_shader_options options = set->options[0];
    LTC_LOCAL(ltc_text) code = {0};
    options.prefix = NULL;
    write_notes(&set->layouts[0], &options, out);
    LTC_TRY(write_code(&set->layouts[0], &set->layouts[1], &options, true, &code, error));
    put_renamed(set, &code, out);
    options.note = set->options[1].note;
    options.brdfs = set->options[1].brdfs;
    options.f0s = set->options[1].f0s;
    options.part = LTCFIT_SHADER_TABLE;
    options.prefix = "ltc" LTC_SECOND_SUFFIX;
    ltc_text_puts(out, "\n");
    write_notes(&set->layouts[1], &options, out);
    LTC_TRY(write_code(&set->layouts[1], &set->layouts[1], &options, true, &code, error));
    put_renamed(set, &code, out);
    return LTCFIT_OK;
}

ltcfit_status ltc_write_example(const ltc_shader_set *set, const ltc_preset *preset, ltc_text *out,
                                ltcfit_error *error) {
    const ltcfit_layout *second = &set->layouts[1];
    LTC_LOCAL(ltc_variables) variables = {0};
    LTC_LOCAL(ltc_text) code = {0};
    ltc_choose_shapes(set->options->shapes, second->horizon, &variables);
    ltc_text_puts(ltc_variable(&variables, "preset"), preset->name);
    ltc_variable_flag(&variables, preset->name, true);
    ltc_text_puts(ltc_variable(&variables, "sampler"), ltc_sampler_of(set->layouts));
    ltc_text_puts(ltc_variable(&variables, "aniso_sampler"), ltc_sampler_of(second));
    ltc_text_printf(ltc_variable(&variables, "aniso_table"), "%s%s",
                    holds_several(second, &set->options[1]) ? "LTC_ANISO_TABLE_ANISOTROPIC, " : "",
                    ltc_set_varies(set->options[1].brdfs, second->table_count) ? "0.0, " : "");
    ltc_template_expand(ltc_data_layers_glsl, &variables, &code);
    ltc_template_expand(preset->example, &variables, &code);
    ltc_write_for_each_shape(ltc_data_layered_light_glsl, &variables, &code);
    LTC_TRY(ltc_translate(&code, set->options->language, NULL, error));
    put_renamed(set, &code, out);
    return LTCFIT_OK;
}
