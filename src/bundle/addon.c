/* The files of a web engine's add-on. */
#include "codegen/addon.h"
#include "brdf/brdf.h"
#include "bundle/bundle.h"
#include "io/text.h"

static const ltcfit_target *own_target(const ltc_bundle *bundle) {
    return bundle->request.own ? &bundle->request.own->public : NULL;
}

bool ltc_bundle_has_addon(const ltc_bundle *bundle) {
    const ltcfit_table *table = bundle->tables[0];
    ltcfit_brdf brdf;
    return table->closed_form && ltc_brdf_of_label(&table->brdf, &brdf) &&
           ltc_addon_takes(own_target(bundle), &bundle->request.options.layout, brdf.model);
}

bool ltc_bundle_writes_coefficients(const ltc_bundle *bundle) {
    return ltc_bundle_has_addon(bundle) && strcmp(own_target(bundle)->name, "threejs") == 0;
}

static ltcfit_status add_file(ltc_bundle *bundle, const ltc_addon_file *file, ltcfit_error *error) {
    ltc_text *bytes;
    LTC_TRY(ltc_bundle_add(bundle, file->name, &bytes, error));
    ltc_write_comment(bytes, "// ", bundle->origin.data);
    ltc_text_puts(bytes, "// You may use and change this file without any condition.\n\n");
    return ltc_write_addon(file, own_target(bundle), bundle->tables[0],
                           bundle->request.options.brdf_samples, bytes, error);
}

ltcfit_status ltc_bundle_add_addon(ltc_bundle *bundle, ltcfit_error *error) {
    const ltcfit_target *target = own_target(bundle);
    const ltc_addon_file *file = ltc_addon_file_of(target, 0);
    if (!file)
        return LTCFIT_OK;
    if (!ltc_bundle_has_addon(bundle))
        return ltc_names_add(
            &bundle->notes, error,
            "there is no add-on for this table; a fit of ggx on the engine's axes, "
            "with the default objective and refinement, has one unless it had to be mended");
    for (size_t i = 0; (file = ltc_addon_file_of(target, i)); i++)
        LTC_TRY(add_file(bundle, file, error));
    return ltc_names_add(&bundle->notes, error,
                         "for the full gain, import installAreaLights from area-lights.js and call "
                         "it once; to change only the table, do as follows");
}
