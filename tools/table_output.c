/* Writing tables where a call asks, and saying what was written. */
#include "arguments.h"
#include "io/image.h"
#include "layout_options.h"
#include "set_input.h"

/* Reads back what was written, so that rounding is part of the error. */
static void print_added_error(const arguments *call, const ltcfit_table *original, size_t index,
                              bool one_of_several) {
    const char *folder = arg_text(call, &output_folder_option);
    LTC_LOCAL(ltcfit_loaded) written = {0};
    ltcfit_difference added;
    must(ltcfit_load(&folder, 1, &(ltcfit_load_options){.index = index}, &written, &fault));
    must(ltcfit_compare(original, written.table, &runner.runtime, &added, &fault));
    printf("Added error%s%s in %s: lobe %.5f, lobe_p99 %.5f", one_of_several ? " for " : "",
           one_of_several ? table_title(&original->brdf) : "",
           ltc_encoding_name(written.layout.encoding), added.lobe, added.lobe_p99);
    if (original->has_magnitude && written.table->has_magnitude)
        printf(", albedo %.5f", added.albedo);
    if (original->has_fresnel && written.table->has_fresnel)
        printf(", fresnel %.5f", added.fresnel);
    putchar('\n');
}

void store_tables(const arguments *call, const ltcfit_table *const *tables,
                  const ltcfit_table *const *originals, size_t count,
                  const ltcfit_store_options *options) {
    const char *folder = arg_required(call, &output_folder_option);
    LTC_LOCAL(ltcfit_stored) stored = {0};
    hold_interrupts();
    const ltcfit_status status = ltcfit_store(tables, count, options, folder, &stored, &fault);
    release_interrupts();
    must(status);
    printf("Wrote to %s:", folder);
    for (size_t i = 0; i < stored.files.count; i++)
        printf(" %s", stored.files.items[i]);
    putchar('\n');
    for (size_t i = 0; i < stored.notes.count; i++)
        printf("Note: %s.\n", stored.notes.items[i]);
    const bool coarse = ltc_encoding_is_unorm(stored.layout.encoding);
    for (size_t i = 0; (originals || coarse) && !options->closed_form && i < count; i++)
        print_added_error(call, originals ? originals[i] : tables[i], i, count > 1);
    if (stored.advice)
        puts(stored.advice);
}
