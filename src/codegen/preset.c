#include "codegen/preset.h"
#include "embedded.h"

static const ltc_preset presets[] = {
    {"openpbr",
     "specular=ggx,diffuse=oren-nayar,fuzz=sheen-volume,glass=ggx-transmit,anisotropic=ggx-aniso",
     "ior=1.1:2.5:12", ltc_data_openpbr_glsl},
    {"gltf", "specular=ggx,sheen=charlie,glass=ggx-transmit,anisotropic=ggx-aniso",
     "ior=1.1:2.5:12", ltc_data_gltf_glsl}};

const ltc_preset *ltc_preset_at(size_t index) {
    return index < LTC_COUNT(presets) ? &presets[index] : NULL;
}

const char *ltc_preset_name(size_t index) {
    return index < LTC_COUNT(presets) ? presets[index].name : NULL;
}

const ltc_preset *ltc_preset_named(const char *name) {
    for (size_t i = 0; i < LTC_COUNT(presets); i++)
        if (ltc_same_name(presets[i].name, name))
            return &presets[i];
    return NULL;
}

bool ltc_preset_is_held(const ltc_preset *preset, const ltcfit_table *const *tables, size_t count) {
    for (const char *at = preset->brdfs; at; at = strchr(at + 1, ',')) {
        char role[sizeof(*tables)->brdf.role];
        ltc_format(role, sizeof role, "%.*s", (int)strcspn(at + (*at == ','), "="),
                   at + (*at == ','));
        bool held = false;
        for (size_t i = 0; i < count; i++)
            held |= ltc_same_name(tables[i]->brdf.role, role);
        if (!held)
            return false;
    }
    return true;
}
