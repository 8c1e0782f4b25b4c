/* Add-ons: the modules of the npm package in data/web/lib, as a folder for one web engine. */
#pragma once

#include "base/common.h"

typedef struct ltc_addon_file {
    const char *target; /* NULL if every add-on has it */
    const char *source; /* its name in the package */
    const char *name;   /* and in the folder */
    const char *text;   /* NULL if it is generated */
} ltc_addon_file;

/* A target's files in turn, and then NULL. */
const ltc_addon_file *ltc_addon_file_of(const ltcfit_target *target, size_t index);

/* Whether the target has an add-on that can take this BRDF in this layout, as a closed form. */
bool ltc_addon_takes(const ltcfit_target *target, const ltcfit_layout *layout,
                     const ltcfit_model *model);

/* Both append JavaScript, for a table that has a closed form. three.js's table is one module that
 * stands alone, as it also takes the place of the engine's. */
ltcfit_status ltc_write_addon(const ltc_addon_file *file, const ltcfit_target *target,
                              const ltcfit_table *table, int brdf_samples, ltc_text *out,
                              ltcfit_error *error);
void ltc_write_threejs_table(const ltcfit_closed_form *closed_form, ltc_text *out);
