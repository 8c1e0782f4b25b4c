/* The sets of tables that light a whole layered material, each with an example shader. */
#pragma once

#include "base/common.h"

typedef struct ltc_preset {
    const char *name;
    const char *brdfs, *vary; /* as --brdf and --vary take them */
    const char *example;      /* the source that makes its layers */
} ltc_preset;

/* NULL past the last. */
const ltc_preset *ltc_preset_at(size_t index);
const char *ltc_preset_name(size_t index);

/* NULL if there is none of this name. */
const ltc_preset *ltc_preset_named(const char *name);

/* Whether some table has each of the roles in the preset's list. */
bool ltc_preset_is_held(const ltc_preset *preset, const ltcfit_table *const *tables, size_t count);
