/* ltcfit convert: the same table for another target, layout or format. */
#include <stdio.h>
#include <stdlib.h>

#include "brdf_options.h"
#include "layout_options.h"
#include "running.h"
#include "table_input.h"
#include "table_output.h"

/* Some files hold only matrices. What the new layout needs besides is integrated from the BRDF. */
static void complete(const arguments *call, const ltcfit_layout *layout, ltcfit_table *table) {
    const bool magnitude =
        !table->has_magnitude && ltcfit_layout_find(layout, LTCFIT_CHANNEL_MAGNITUDE, NULL, NULL);
    const bool fresnel =
        !table->has_fresnel && ltcfit_layout_find(layout, LTCFIT_CHANNEL_FRESNEL, NULL, NULL);
    if (!magnitude && !fresnel)
        return;
    const ltcfit_brdf brdf = brdf_for_table(call, table);
    const ltcfit_fit_options options = {
        .grid = table->grid, .form = table->form, .unrefined = true};
    const ltcfit_runtime runtime = runtime_of(call);
    ltcfit_table *fitted;
    ltcfit_error error;
    require(ltcfit_fit(&brdf, &options, &runtime, &fitted, &error), &error);
    end_progress();
    const size_t lobes = ltcfit_grid_cells(&table->grid) * (size_t)table->lobe_count;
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

static int run(const arguments *call) {
    arg_required(call, &output_folder_option);
    static ltcfit_loaded loaded[LTCFIT_MAX_TABLES];
    loaded[0] = load_table(call);
    if (!loaded[0].described && loaded[0].target)
        printf("Read as %s, for %s; --from names another layout, and --brdf another BRDF.\n",
               loaded[0].target->name,
               brdf_asked_for(call) ? brdf_asked_for(call) : loaded[0].table->brdf.name);
    const size_t count = brdf_asked_for(call) || !loaded[0].brdfs.count ? 1 : loaded[0].brdfs.count;
    const ltcfit_store_options options = store_options_to_convert(call, &loaded[0], count);
    const ltcfit_table *originals[LTCFIT_MAX_TABLES];
    ltcfit_table *tables[LTCFIT_MAX_TABLES];
    for (size_t i = 0; i < count; i++) {
        if (i > 0)
            loaded[i] = load_nth_table(call, i);
        originals[i] = loaded[i].table;
        ltcfit_error error;
        require(ltcfit_table_convert(originals[i], &options.layout.grid, options.layout.form,
                                     &tables[i], &error),
                &error);
        if (!*tables[i]->brdf.name && brdf_asked_for(call)) {
            const ltcfit_brdf brdf = brdf_for_table(call, tables[i]);
            tables[i]->brdf = ltcfit_brdf_label_of(&brdf);
        }
        complete(call, &options.layout, tables[i]);
    }
    store_converted(call, (const ltcfit_table *const *)tables, originals, count, &options);
    for (size_t i = 0; i < count; i++) {
        ltcfit_table_free(tables[i]);
        ltcfit_loaded_free(&loaded[i]);
    }
    return EXIT_SUCCESS;
}

static const option_spec *const options[] = {&from_option, LAYOUT_OPTIONS, BRDF_OPTIONS,
                                             RUNNING_OPTIONS, NULL};

const command_spec convert_command = {
    .name = "convert",
    .operands = "PATH...",
    .summary = "Write a table for another target, layout or format, and print the error that adds",
    .example = "ltcfit convert ltc_1.dds ltc_2.dds --target babylon -o out",
    .options = options,
    .run = run};
