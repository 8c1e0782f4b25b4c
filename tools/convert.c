/* ltcfit convert: the same table for another target, layout or format. */
#include "arguments.h"
#include "brdf/brdf.h"
#include "brdf_options.h"
#include "bundle/bundle.h"
#include "codegen/preset.h"
#include "gate.h"
#include "layout_options.h"
#include "pack/layout.h"
#include "set_input.h"
#include "table_input.h"

/* Some files hold only matrices. What the new layout needs besides is integrated from the BRDF. */
static void complete(const arguments *call, const ltcfit_layout *layout, ltcfit_table *table) {
    const bool magnitude =
        !table->has_magnitude && ltc_layout_holds(layout, LTCFIT_CHANNEL_MAGNITUDE);
    const bool fresnel = !table->has_fresnel && ltc_layout_holds(layout, LTCFIT_CHANNEL_FRESNEL);
    if (!magnitude && !fresnel)
        return;
    const ltcfit_brdf brdf = brdf_for_table(call, table);
    const ltcfit_fit_options options = {
        .grid = table->grid, .form = table->form, .unrefined = true};
    ltcfit_table *fitted;
    must(ltcfit_fit(&brdf, &options, &runner.runtime, &fitted, &fault));
    const size_t lobes = ltc_table_lobes(table);
    for (size_t i = 0; i < lobes; i++) {
        const ltcfit_lobe *whole = &fitted->lobes[i / (size_t)table->lobe_count];
        ltcfit_lobe *lobe = &table->lobes[i];
        if (!table->has_magnitude)
            lobe->magnitude = whole->magnitude;
        if (!table->has_fresnel && whole->magnitude > 0)
            lobe->fresnel = whole->fresnel / whole->magnitude * lobe->magnitude;
    }
    printf("The files hold no %s; what is missing was integrated from %s.\n",
           magnitude ? fresnel ? "magnitude or Fresnel term" : "magnitude" : "Fresnel term",
           brdf.model->name);
    table->has_magnitude = table->has_fresnel = true;
    ltcfit_table_free(fitted);
}

/* Files whose shader has no use for a sphere channel often keep its place with a constant. */
static void drop_blank_sphere(ltcfit_table *table) {
    const size_t size = (ltcfit_grid_cells(&table->grid) - 1) * sizeof *table->sphere;
    if (table->sphere && memcmp(table->sphere, table->sphere + 1, size) == 0) {
        free(table->sphere);
        table->sphere = NULL;
    }
}

/* A table that says what it was fitted to keeps that BRDF; any other takes the call's. */
static void label(const arguments *call, bool from_manifest, ltcfit_table *table) {
    const ltcfit_brdf_label own = table->brdf;
    const char *name = brdf_asked_for(call);
    const bool stated = from_manifest && *own.name;
    if (stated && name && !ltc_same_name(name, own.name) && !ltc_same_name(name, own.role))
        die(EXIT_WRONG_CALL, "--brdf: the table was fitted to %s; use fit for another", own.name);
    if (!arg_given(call, &param_option) && !arg_given(call, &plugin_option) && (stated || !name))
        return;
    const ltcfit_brdf brdf = brdf_for_table(call, table);
    const ltcfit_brdf_label asked = ltcfit_brdf_label_of(&brdf);
    table->brdf = stated ? own : asked;
    table->brdf.model = asked.model;
    for (int i = 0; stated && i < own.param_count; i++)
        if (strcmp(own.params[i].value, asked.params[i].value) != 0)
            die(EXIT_WRONG_CALL, "--param: the table was fitted with %s=%s; use fit for another",
                own.params[i].name, own.params[i].value);
}

/* A preset's tables keep their two bindings and their example, unless the call parts them. */
static void keep_preset(const arguments *call, const ltcfit_layout *read,
                        const ltcfit_table *const *tables, size_t count,
                        ltcfit_store_options *options) {
    bool varies = false;
    for (size_t i = 0; i < count; i++)
        varies |= tables[i]->brdf.layer_count > 0;
    const ltc_preset *preset;
    for (size_t i = 0; varies && (preset = ltc_preset_at(i)); i++) {
        if (!ltc_preset_is_held(preset, tables, count))
            continue;
        if (!arg_given(call, &binding_option))
            ltc_layout_bind(&options->layout, read->binding);
        if (options->layout.binding != LTCFIT_BINDING_SEPARATE)
            options->preset = preset->name;
        return;
    }
}

static int run(const arguments *call) {
    arg_required(call, &output_folder_option);
    static ltcfit_loaded loaded[LTCFIT_MAX_TABLES];
    loaded[0] = load_nth_table(call, 0);
    if (!loaded[0].described && loaded[0].target)
        printf("Read as %s, for %s; --from names another layout, and --brdf another BRDF.\n",
               loaded[0].target->name,
               brdf_asked_for(call) ? brdf_asked_for(call) : loaded[0].table->brdf.name);
    const size_t count = tables_asked_for(call, &loaded[0]);
    ltcfit_store_options options = store_options_to_convert(call, &loaded[0], count);
    const ltcfit_table *originals[LTCFIT_MAX_TABLES];
    ltcfit_table *tables[LTCFIT_MAX_TABLES];
    for (size_t i = 0; i < count; i++) {
        if (i > 0)
            loaded[i] = load_nth_table(call, i);
        originals[i] = loaded[i].table;
    }
    keep_preset(call, &loaded[0].layout, originals, count, &options);
    for (size_t i = 0; i < count; i++) {
        ltcfit_store_options own = options;
        if (originals[i]->symmetry != originals[0]->symmetry)
            own.layout = ltc_second_layout(&options.layout, originals[i]);
        must(ltcfit_table_convert(originals[i], &own.layout.grid, own.layout.form, &tables[i],
                                  &fault));
        label(call, loaded[i].from_manifest, tables[i]);
        drop_blank_sphere(tables[i]);
        complete(call, &own.layout, tables[i]);
    }
    pass_gate(&(gate){call, &options, .trusts_formulas = false}, tables, loaded, count);
    store_tables(call, (const ltcfit_table *const *)tables, originals, count, &options);
    for (size_t i = 0; i < count; i++) {
        ltcfit_table_free(tables[i]);
        ltcfit_loaded_free(&loaded[i]);
    }
    return EXIT_SUCCESS;
}

const command_spec convert_command = {
    .name = "convert",
    .operands = "PATH...",
    .summary = "Write a table for another target, layout or format, and print the error that adds",
    .example = "ltcfit convert ltc_1.dds ltc_2.dds --target babylon -o out",
    OPTIONS(INPUT_OPTIONS, LAYOUT_OPTIONS, BRDF_OPTIONS, &unchecked_option, RUNNING_OPTIONS),
    .reads_sets = true,
    .run = run};
