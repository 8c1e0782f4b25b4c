/* The list of built-in models, and their parameters as text. */
#include <string.h>

#include "base/system.h"
#include "base/text.h"

extern const ltcfit_model ltc_model_ggx, ltc_model_ggx_aniso;

static const ltcfit_model *const models[] = {&ltc_model_ggx, &ltc_model_ggx_aniso};

const ltcfit_model *ltcfit_model_at(size_t index) {
    return index < LTC_COUNT(models) ? models[index] : NULL;
}

ltcfit_status ltcfit_model_find(const char *name, const ltcfit_model **model, ltcfit_error *error) {
    char known[512] = "";
    for (size_t i = 0; i < LTC_COUNT(models); i++) {
        if (strcmp(models[i]->name, name) == 0) {
            *model = models[i];
            return LTCFIT_OK;
        }
        ltc_list_add(known, sizeof known, models[i]->name);
    }
    return LTC_FAIL(error, LTCFIT_BAD_CALL, "no built-in BRDF is named '%s'; choose from %s", name,
                    known);
}

ltcfit_brdf ltcfit_brdf_of(const ltcfit_model *model) {
    ltcfit_brdf brdf = {.model = model};
    for (size_t i = 0; i < model->param_count && i < LTCFIT_MAX_PARAMS; i++)
        brdf.params[i] = model->params[i].standard;
    return brdf;
}

ltcfit_status ltcfit_brdf_set(ltcfit_brdf *brdf, const char *name, const char *value,
                              ltcfit_error *error) {
    (void)value;
    return LTC_FAIL(error, LTCFIT_BAD_CALL, "%s has no parameter '%s'", brdf->model->name, name);
}

ltcfit_brdf_label ltcfit_brdf_label_of(const ltcfit_brdf *brdf) {
    ltcfit_brdf_label label = {.transmits = brdf->model->flags & LTCFIT_MODEL_TRANSMITS};
    ltc_format(label.name, sizeof label.name, "%s", brdf->model->name);
    return label;
}
