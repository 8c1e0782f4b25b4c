/* Copies the package's hand-written modules, and generates the rest: the table's coefficients, and
 * as much of the shader as those modules name. */
#include "codegen/addon.h"

#include "brdf/brdf.h"
#include "codegen/excerpt.h"
#include "codegen/translate.h"
#include "embedded.h"
#include "io/text.h"
#include "pack/layout.h"
#include "table/table.h"

#define PREFIX "ltcfit" /* three.js has names that start with ltc_ */

_Static_assert(LTC_CLOSED_FORM_VERSION == 1, "data/web/lib/table.js has this version's formula");

static const ltc_addon_file files[] = {
    {"threejs", "three.js", "area-lights.js", ltc_data_three_js},
    {"threejs", "install.d.ts", "area-lights.d.ts", ltc_data_install_d_ts},
    {"threejs", "three-webgpu.js", "area-lights-webgpu.js", ltc_data_three_webgpu_js},
    {"threejs", "install.d.ts", "area-lights-webgpu.d.ts", ltc_data_install_d_ts},
    {"threejs", "three-shapes.js", "area-lights-shapes.js", ltc_data_three_shapes_js},
    {"threejs", "shapes.d.ts", "area-lights-shapes.d.ts", ltc_data_shapes_d_ts},
    {"threejs", "three-webgpu-shapes.js", "area-lights-webgpu-shapes.js",
     ltc_data_three_webgpu_shapes_js},
    {"threejs", "shapes.d.ts", "area-lights-webgpu-shapes.d.ts", ltc_data_shapes_d_ts},
    {"threejs", "three-pictures.js", "area-lights-pictures.js", ltc_data_three_pictures_js},
    {"threejs", "pictures.d.ts", "area-lights-pictures.d.ts", ltc_data_pictures_d_ts},
    {"threejs", "three-webgpu-pictures.js", "area-lights-webgpu-pictures.js",
     ltc_data_three_webgpu_pictures_js},
    {"threejs", "pictures.d.ts", "area-lights-webgpu-pictures.d.ts", ltc_data_pictures_d_ts},
    {"threejs", "three-shadows.js", "area-lights-shadows.js", ltc_data_three_shadows_js},
    {"threejs", "shadows.d.ts", "area-lights-shadows.d.ts", ltc_data_shadows_d_ts},
    {"threejs", "three-webgpu-shadows.js", "area-lights-webgpu-shadows.js",
     ltc_data_three_webgpu_shadows_js},
    {"threejs", "shadows.d.ts", "area-lights-webgpu-shadows.d.ts", ltc_data_shadows_d_ts},
    {"threejs", "shadow-maps.js", "area-lights-shadow-maps.js", ltc_data_shadow_maps_js},
    {"threejs", "lights.js", "area-lights-classes.js", ltc_data_lights_js},
    {"threejs", "prefilter.js", "area-lights-prefilter.js", ltc_data_prefilter_js},
    {"threejs", "levels.js", "area-lights-levels.js", ltc_data_levels_js},
    {"threejs", "three-frame.js", "area-lights-frame.js", ltc_data_three_frame_js},
    {"babylon", "babylon.js", "area-lights.js", ltc_data_babylon_js},
    {"babylon", "install.d.ts", "area-lights.d.ts", ltc_data_install_d_ts},
    {"babylon", "table.js", "area-lights-table.js", ltc_data_table_js},
    {"babylon", "coefficients.js", "area-lights-coefficients.js", NULL},
    {"playcanvas", "playcanvas.js", "area-lights.js", ltc_data_playcanvas_js},
    {"playcanvas", "playcanvas.d.ts", "area-lights.d.ts", ltc_data_playcanvas_d_ts},
    {"playcanvas", "install.d.ts", "area-lights-install.d.ts", ltc_data_install_d_ts},
    {"playcanvas", "table.js", "area-lights-table.js", ltc_data_table_js},
    {"playcanvas", "coefficients.js", "area-lights-coefficients.js", NULL},
    {NULL, "patch.js", "area-lights-shared.js", ltc_data_patch_js},
    {NULL, "glsl.js", "area-lights-glsl.js", NULL},
    {NULL, "wgsl.js", "area-lights-wgsl.js", NULL}};

const ltc_addon_file *ltc_addon_file_of(const ltcfit_target *target, size_t index) {
    bool any = false;
    for (size_t i = 0; target && i < LTC_COUNT(files); i++)
        if (files[i].target ? strcmp(files[i].target, target->name) == 0 : any) {
            any = true;
            if (index-- == 0)
                return &files[i];
        }
    return NULL;
}

bool ltc_addon_takes(const ltcfit_target *target, const ltcfit_layout *layout,
                     const ltcfit_model *model) {
    return ltc_addon_file_of(target, 0) && model == &ltc_model_ggx.model &&
           layout->table_count == 1 && ltc_grids_equal(&layout->grid, &target->layout.grid);
}

/* The shader has a BRDF for each layer. addon.glsl makes their lobes, so its lookups go unused. */
static ltcfit_status write_shader(const ltcfit_table *table, int brdf_samples,
                                  ltcfit_language language, ltc_text *out, ltcfit_error *error) {
    const ltcfit_grid grid = {4,
                              {{.kind = LTCFIT_AXIS_ROUGHNESS, .size = 8},
                               {.kind = LTCFIT_AXIS_THETA, .size = 8},
                               {.kind = LTCFIT_AXIS_ROUGHNESS_RATIO, .size = 8},
                               {.kind = LTCFIT_AXIS_AZIMUTH, .size = 8}}};
    const ltcfit_brdf_label brdfs[] = {
        table->brdf,
        {.name = "ggx-aniso"},
        {.name = "charlie", .param_count = 1, .params = {{"visibility", "ashikhmin"}}},
        {.name = "charlie", .param_count = 1, .params = {{"visibility", "clamped"}}}};
    ltcfit_layout layout =
        ltcfit_layout_for(&grid, (ltcfit_form){.unit = LTCFIT_UNIT_NONE, .tangent_frame = true});
    layout.horizon = LTCFIT_HORIZON_SMOOTH;
    layout.table_count = LTC_COUNT(brdfs);
    const ltcfit_shader_options options = {.language = language,
                                           .prefix = PREFIX,
                                           .brdfs = brdfs,
                                           .brdf_samples = brdf_samples,
                                           .f0s = (const double[]){table->f0, table->f0, 1, 1}};
    LTC_OWNED char *library = NULL;
    LTC_TRY(ltcfit_shader(&layout, &options, &library, error));
    LTC_LOCAL(ltc_text) own = {0}, code = {0}, callers = {0};
    ltc_text_printf(&own, "%s%s%s%s%s", ltc_data_sheen_lobe_glsl, ltc_data_addon_glsl,
                    ltc_data_pieces_glsl, ltc_data_lights_glsl, ltc_data_shadows_glsl);
    LTC_TRY(ltc_translate(&own, language, PREFIX, error));
    ltc_text_printf(&code, "%s%s", library, own.data);
    for (size_t i = 0; i < LTC_COUNT(files); i++)
        ltc_text_puts(&callers, files[i].text ? files[i].text : "");
    out->failed |= code.failed || callers.failed;
    if (!out->failed)
        ltc_write_excerpt(code.data, callers.data, true, out);
    return LTCFIT_OK;
}

static void write_coefficients(const ltcfit_closed_form *closed_form, ltc_text *out) {
    ltc_text_puts(out, "export const " LTC_COEFFICIENTS_ARRAY " = [");
    for (int i = 0; i < LTCFIT_COEFFICIENTS; i++) {
        char number[LTC_NUMBER_SIZE];
        const char *end = ltc_put_float(number, closed_form->coefficients[i], LTC_LITERAL_PLAIN);
        ltc_text_printf(out, "%s%.*s,", i % LTC_FIELDS ? " " : "\n  ", (int)(end - number), number);
    }
    ltc_text_puts(out, "\n];\n");
}

/* Appends a module, with the names that the modules which it imports have in the folder. */
static void write_module(const char *at, const ltcfit_target *target, ltc_text *out) {
    for (const char *path; (path = strstr(at, "\"./")); at = path) {
        path += strlen("\"./");
        ltc_text_append(out, at, (size_t)(path - at));
        const size_t stem = strcspn(path, ".");
        const char *name = "RectAreaLightTexturesLib."; /* which is not among the files */
        const ltc_addon_file *file;
        for (size_t i = 0; (file = ltc_addon_file_of(target, i)); i++)
            if (strncmp(file->source, path, stem + 1) == 0)
                name = file->name;
        ltc_text_append(out, name, strcspn(name, "."));
        path += stem;
    }
    ltc_text_puts(out, at);
}

ltcfit_status ltc_write_addon(const ltc_addon_file *file, const ltcfit_target *target,
                              const ltcfit_table *table, int brdf_samples, ltc_text *out,
                              ltcfit_error *error) {
    if (file->text)
        write_module(file->text, target, out);
    else if (strcmp(file->source, "glsl.js") == 0)
        LTC_TRY(write_shader(table, brdf_samples, LTCFIT_LANGUAGE_GLSL, out, error));
    else if (strcmp(file->source, "wgsl.js") == 0)
        LTC_TRY(write_shader(table, brdf_samples, LTCFIT_LANGUAGE_WGSL, out, error));
    else
        write_coefficients(table->closed_form, out);
    return out->failed ? LTC_OUT_OF_MEMORY(error) : LTCFIT_OK;
}

/* Appends a module, less the line that imports the one before it. */
static void write_joined(const char *text, ltc_text *out) {
    const char *path = strstr(text, "\"./"), *line = path;
    while (line[-1] != '\n')
        line--;
    ltc_text_printf(out, "\n%.*s%s", (int)(line - text), text, strchr(path, '\n') + 1);
}

void ltc_write_threejs_table(const ltcfit_closed_form *closed_form, ltc_text *out) {
    write_coefficients(closed_form, out);
    write_joined(ltc_data_table_js, out);
    write_joined(ltc_data_three_table_js, out);
}
