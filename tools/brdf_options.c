#include "brdf_options.h"

#include <stdio.h>

static const char *model_name(size_t index) {
    const ltcfit_model *model = ltcfit_model_at(index);
    return model ? model->name : NULL;
}

const option_spec brdf_option = {
    .name = "brdf", .value = "NAME", .help = "The BRDF", .choice_at = model_name};

size_t brdfs_to_fit(const arguments *call, ltcfit_brdf *brdfs, size_t capacity) {
    brdfs[0] = ltcfit_brdf_of(ltcfit_model_at((size_t)arg_choice(call, &brdf_option, 0)));
    return capacity > 0;
}

const char *brdf_asked_for(const arguments *call) { return arg_text(call, &brdf_option); }

ltcfit_brdf brdf_for_table(const arguments *call, const ltcfit_table *table) {
    const char *name = brdf_asked_for(call) ? brdf_asked_for(call) : table->brdf.name;
    const ltcfit_model *model;
    ltcfit_error error;
    require(ltcfit_model_find(*name                         ? name
                              : table->grid.axis_count == 4 ? "ggx-aniso"
                                                            : "ggx",
                              &model, &error),
            &error);
    return ltcfit_brdf_of(model);
}

void print_brdfs(void) {
    for (size_t i = 0; ltcfit_model_at(i); i++)
        printf("%-18s %s\n", ltcfit_model_at(i)->name, ltcfit_model_at(i)->summary);
}
