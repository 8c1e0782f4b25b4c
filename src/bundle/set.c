/* From the caller's tables to those of the files: a table for each layer, the isotropic ones first.
 * Anisotropic tables beside isotropic ones have a layout of their own, and so a second bundle. */
#include "bundle/bundle.h"
#include "pack/layout.h"
#include "table/table.h"

/* Appends the layers of the tables with this symmetry. */
static ltcfit_status gather(const ltcfit_table *const *tables, size_t count,
                            ltcfit_symmetry symmetry, size_t *gathered, ltc_bundle *bundle,
                            ltcfit_error *error) {
    for (size_t i = 0; i < count; i++) {
        for (int layer = 0;
             tables[i]->symmetry == symmetry && layer < ltc_grid_layers(&tables[i]->grid);
             layer++) {
            if (*gathered == LTCFIT_MAX_TABLES)
                return LTC_FAIL(error, LTCFIT_BAD_CALL,
                                "one set of files holds up to %d tables, counting each layer",
                                LTCFIT_MAX_TABLES);
            bundle->layers[*gathered] = ltc_table_layer(tables[i], layer);
            bundle->tables[*gathered] = &bundle->layers[*gathered];
            bundle->manifest.brdfs[*gathered] = bundle->layers[*gathered].brdf;
            bundle->manifest.f0[(*gathered)++] = tables[i]->f0;
        }
    }
    return ltc_set_verify(bundle->manifest.brdfs, (int)*gathered, error);
}

ltcfit_layout ltc_second_layout(const ltcfit_layout *first, const ltcfit_table *table) {
    ltcfit_layout layout = ltcfit_layout_for(&table->grid, table->form);
    layout.encoding = first->encoding;
    layout.horizon = first->horizon;
    ltc_layout_bind(&layout, first->binding);
    return layout;
}

static ltcfit_status open_second(const ltcfit_table *const *tables, size_t count, ltc_bundle *first,
                                 ltcfit_error *error) {
    ltc_bundle *second = first->second = calloc(1, sizeof *second);
    if (!second)
        return LTC_OUT_OF_MEMORY(error);
    second->first = first;
    second->runner = first->runner;
    first->manifest.anisotropic = &second->manifest;
    second->manifest.brdf_samples = first->manifest.brdf_samples;
    size_t gathered = 0;
    LTC_TRY(gather(tables, count, LTCFIT_ANISOTROPIC, &gathered, second, error));
    ltcfit_store_options options = first->request.options;
    if (options.target || options.closed_form || options.layout.horizon == LTCFIT_HORIZON_SPHERE)
        return LTC_FAIL(error, LTCFIT_BAD_CALL,
                        "isotropic and anisotropic tables cannot share a set that has %s",
                        options.target        ? "a target"
                        : options.closed_form ? "closed forms"
                                              : "the horizon sphere");
    options.layout = ltc_second_layout(&options.layout, second->layers);
    LTC_TRY(ltc_request_of(&options, second->tables, gathered, &second->request, error));
    second->request.stem = "ltc" LTC_SECOND_SUFFIX;
    ltc_format(second->request.prefix, sizeof second->request.prefix, "%s" LTC_SECOND_SUFFIX,
               first->request.prefix);
    return LTCFIT_OK;
}

ltcfit_status ltc_bundle_open(const ltcfit_table *const *tables, size_t count,
                              const ltcfit_store_options *options, ltc_bundle *bundle,
                              ltcfit_error *error) {
    size_t isotropic = 0, gathered = 0;
    for (size_t i = 0; i < count; i++)
        isotropic += tables[i]->symmetry == LTCFIT_ISOTROPIC;
    bundle->runner = ltc_runner_of(&(ltcfit_runtime){.threads = options ? options->threads : 0});
    LTC_TRY(gather(tables, count, isotropic ? LTCFIT_ISOTROPIC : LTCFIT_ANISOTROPIC, &gathered,
                   bundle, error));
    ltcfit_store_options flat = options ? *options : (ltcfit_store_options){0};
    bundle->manifest.brdf_samples = flat.brdf_samples;
    if (ltc_grid_in_range(&flat.layout.grid))
        flat.layout.grid = ltc_layer_grid(&flat.layout.grid);
    LTC_TRY(ltc_request_of(&flat, bundle->tables, gathered, &bundle->request, error));
    const ltc_preset *preset = flat.preset ? ltc_preset_named(flat.preset) : NULL;
    if (flat.preset && !(preset && ltc_preset_is_held(preset, tables, count) && isotropic > 0 &&
                         isotropic < count))
        return LTC_FAIL(error, LTCFIT_BAD_CALL, "these are not the tables of a preset '%s'",
                        flat.preset);
    return isotropic > 0 && isotropic < count ? open_second(tables, count, bundle, error)
                                              : LTCFIT_OK;
}

static void release(ltc_bundle *bundle) {
    if (!bundle)
        return;
    for (int i = 0; i < LTCFIT_ENCODINGS; i++)
        free(bundle->packed[i].stream);
    ltc_text_free(&bundle->origin);
    ltc_names_free(&bundle->notes);
    free(bundle);
}

void ltc_bundle_free(ltc_bundle *bundle) {
    release(bundle->second);
    release(bundle);
}
