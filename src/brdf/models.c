/* The list of built-in models. */
#include "brdf/models.h"

#include "base/text.h"

extern const ltcfit_model ltc_model_ggx, ltc_model_ggx_aniso, ltc_model_ggx_separable,
    ltc_model_ggx_multiscatter, ltc_model_ggx_transmit, ltc_model_beckmann, ltc_model_cook_torrance,
    ltc_model_ward, ltc_model_blinn_phong, ltc_model_disney_diffuse, ltc_model_oren_nayar,
    ltc_model_charlie;

static const ltcfit_model *const models[] = {
    &ltc_model_ggx,           &ltc_model_ggx_aniso,
    &ltc_model_ggx_separable, &ltc_model_ggx_multiscatter,
    &ltc_model_ggx_transmit,  &ltc_model_beckmann,
    &ltc_model_cook_torrance, &ltc_model_ward,
    &ltc_model_blinn_phong,   &ltc_model_disney_diffuse,
    &ltc_model_oren_nayar,    &ltc_model_charlie,
};

const ltcfit_model *ltcfit_model_at(size_t index) {
    return index < LTC_COUNT(models) ? models[index] : NULL;
}

bool ltc_model_is_built_in(const ltcfit_model *model) {
    for (size_t i = 0; i < LTC_COUNT(models); i++)
        if (models[i] == model)
            return true;
    return false;
}

ltcfit_status ltcfit_model_find(const char *name, const ltcfit_model **model, ltcfit_error *error) {
    char known[512] = "";
    for (size_t i = 0; i < LTC_COUNT(models); i++) {
        if (ltc_same_name(models[i]->name, name)) {
            *model = models[i];
            return LTCFIT_OK;
        }
        ltc_list_add(known, sizeof known, models[i]->name);
    }
    return LTC_FAIL(error, LTCFIT_BAD_CALL, "no built-in BRDF is named '%s'; choose from %s", name,
                    known);
}
