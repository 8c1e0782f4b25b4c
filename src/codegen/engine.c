#include "codegen/engine.h"

#include "codegen/excerpt.h"
#include "codegen/own_code.h"
#include "codegen/shader.h"
#include "codegen/template.h"
#include "codegen/translate.h"
#include "embedded.h"
#include "pack/layout.h"

#define PREFIX "ltcfit" /* engines have names of their own that start with ltc_ */

/* Appends GLSL as Blender takes it: float3 for vec3, no precisions, and macros for constants. */
static void write_bsl(const char *code, ltc_text *out) {
    bool in_macro = false;
    for (const char *at = code, *next; *at; at = next) {
        next = at + ltc_token_length(at);
        if ((at == code || at[-1] == '\n') && ltc_starts_with(at, "const ")) {
            const char *end = strstr(at, " ="), *name = end;
            while (name[-1] != ' ')
                name--;
            ltc_text_printf(out, "#define %.*s (", (int)(end - name), name);
            next = end + strspn(end, " =\n");
            in_macro = true;
        } else if (in_macro && (*at == ';' || *at == '\n')) {
            in_macro = *at == '\n';
            ltc_text_puts(out, in_macro ? " \\\n" : ")");
        } else if (ltc_starts_with(at, "highp ")) {
            next++;
        } else if (next == at + 4 && ltc_starts_with(at, "vec")) {
            ltc_text_printf(out, "float%c", at[3]);
        } else {
            ltc_text_append(out, at, (size_t)(next - at));
        }
    }
}

ltcfit_status ltc_write_engine_function(const ltc_engine_shader *engine,
                                        const ltcfit_layout *layout, const ltcfit_brdf_label *brdf,
                                        double f0, int brdf_samples, ltc_text *out,
                                        ltcfit_error *error) {
    /* An engine whose table has no magnitude has both weights in a table of its own. */
    ltcfit_layout read = *layout;
    if (!ltc_layout_holds(layout, LTCFIT_CHANNEL_MAGNITUDE))
        read.textures[read.texture_count++] = (ltcfit_texture){
            .channel_count = 2, .channels = {LTCFIT_CHANNEL_MAGNITUDE, LTCFIT_CHANNEL_FRESNEL}};
    read.table_count = 1;
    const ltcfit_shader_options options = {.language = engine->language,
                                           .prefix = PREFIX,
                                           .brdfs = brdf,
                                           .f0s = &f0,
                                           .brdf_samples = brdf_samples,
                                           .shapes = 1U << LTCFIT_SHAPE_RECT};
    LTC_LOCAL(ltc_variables) variables = {0};
    ltc_variable_flag(&variables, "over_alpha", layout->grid.axes[0].kind == LTCFIT_AXIS_ALPHA);
    LTC_LOCAL(ltc_text) library = {0}, function = {0}, own = {0}, code = {0};
    ltc_template_expand(ltc_data_engine_glsl, &variables, &function);
    LTC_TRY(ltc_write_our_code(&read, &options, &library, error));
    LTC_TRY(ltc_translate(&function, engine->language, PREFIX, error));
    ltc_write_own_code(brdf, 0, engine->language, engine->bsl, &own);
    ltc_write_renamed(&own, PREFIX, NULL, &code);
    ltc_write_excerpt(ltc_string_of(&library), function.data, false, &code);
    ltc_text_puts(&code, function.data);
    const bool guarded = engine->language != LTCFIT_LANGUAGE_WGSL;
    ltc_text_puts(out,
                  guarded ? "\n#ifndef LTCFIT_RECT_SPECULAR\n#define LTCFIT_RECT_SPECULAR\n" : "");
    ltc_text_puts(out, engine->language == LTCFIT_LANGUAGE_HLSL ? LTC_HLSL_OPENING : "");
    if (engine->bsl && !code.failed)
        write_bsl(code.data, out);
    else
        ltc_text_append(out, code.data, code.size);
    ltc_text_puts(out, guarded ? "\n#endif\n" : "");
    out->failed |= library.failed || code.failed;
    return LTCFIT_OK;
}
