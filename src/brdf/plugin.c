/* Loading a user's model from a shared library. */
#include <string.h>

#include "base/system.h"
#include "base/text.h"
#include "brdf/models.h"

static ltcfit_status verify_exported(const ltcfit_model *model, ltcfit_error *error) {
    if (!model)
        return LTC_FAIL(error, LTCFIT_BAD_MODEL,
                        "it lacks the symbol ltcfit_plugin_model; define "
                        "`const ltcfit_model ltcfit_plugin_model` after including ltcfit.h");
    LTC_TRY(ltc_model_verify(model, error));
    /* Its tables would later be checked against the built-in model. */
    const ltcfit_model *built_in;
    if (ltcfit_model_find(model->name, &built_in, NULL) == LTCFIT_OK)
        return LTC_FAIL(error, LTCFIT_BAD_MODEL,
                        "%s is the name of a built-in BRDF; choose another", model->name);
    const ltcfit_brdf standard = ltcfit_brdf_of(model);
    return ltc_params_verify(&standard, error);
}

ltcfit_status ltcfit_plugin_open(const char *path, ltcfit_plugin *plugin, ltcfit_error *error) {
    *plugin = (ltcfit_plugin){0};
    /* Given a bare name, the system would search its own folders. */
    ltc_text located = {0};
    ltc_text_printf(&located, "%s%s", strpbrk(path, "/\\") ? "" : "./", path);
    ltcfit_error cause = {"out of memory"};
    void *library = located.failed ? NULL : ltc_library_open(located.data, &cause);
    ltc_text_free(&located);
    if (!library)
        return LTC_FAIL(error, LTCFIT_BAD_FILE, "cannot load the plug-in: %s", cause.message);
    const ltcfit_model *model = ltc_library_symbol(library, "ltcfit_plugin_model");
    if (verify_exported(model, &cause) != LTCFIT_OK) {
        ltc_library_close(library);
        return LTC_FAIL(error, LTCFIT_BAD_MODEL, "the plug-in %s: %s", path, cause.message);
    }
    *plugin = (ltcfit_plugin){model, library};
    return LTCFIT_OK;
}

void ltcfit_plugin_close(ltcfit_plugin *plugin) {
    if (plugin->library)
        ltc_library_close(plugin->library);
    *plugin = (ltcfit_plugin){0};
}
