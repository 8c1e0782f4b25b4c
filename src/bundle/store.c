/* From tables to a folder: the copies of the table, the shaders, the preview and the manifest. */
#include "base/half.h"
#include "bundle/bundle.h"
#include "codegen/engine.h"
#include "codegen/header.h"
#include "codegen/own_code.h"
#include "io/image.h"
#include "light/correction.h"
#include "pack/layout.h"
#include "report/picture.h"
#include "table/table.h"

#define RUINOUS_LOBE_ERROR 0.05 /* half of what a good fit has */

const char *const ltc_shader_endings[LTCFIT_LANGUAGES] = {".glsl", ".hlsl", ".wgsl"};

const char *ltc_usual_name(const ltc_bundle *bundle, const char *ending, char name[LTC_NAME_SIZE]) {
    snprintf(name, LTC_NAME_SIZE, "%s%s", bundle->request.stem, ending);
    return name;
}

ltcfit_status ltc_bundle_add(ltc_bundle *bundle, const char *name, ltc_text **bytes,
                             ltcfit_error *error) {
    bundle = bundle->first ? bundle->first : bundle;
    if (bundle->manifest.file_count == LTC_MAX_LISTED_FILES)
        return LTC_FAIL(error, LTCFIT_BAD_CALL, "a folder holds at most %d files",
                        LTC_MAX_LISTED_FILES);
    char *kept = bundle->manifest.files[bundle->manifest.file_count].name;
    snprintf(kept, LTC_NAME_SIZE, "%s", name);
    LTC_TRY(ltc_staging_add(&bundle->staging, kept, error));
    bundle->manifest.file_count++;
    *bytes = &bundle->staging.bytes;
    return LTCFIT_OK;
}

/* The layout that the shaders read. */
static const ltcfit_layout *first_layout(const ltc_bundle *bundle) {
    return bundle->manifest.copy_count > 0 ? &bundle->manifest.copies[0].layout
                                           : &bundle->request.options.layout;
}

/* ltcfit's shaders read a target's table with the smooth horizon, unless one was asked for. */
static ltcfit_layout shader_layout(const ltc_bundle *bundle) {
    ltcfit_layout layout = *first_layout(bundle);
    if (bundle->request.options.engine_horizon)
        return layout;
    layout.horizon = ltcfit_integrator_for(&layout, bundle->manifest.target, false).horizon;
    for (int i = 0; i < layout.table_count; i++)
        layout.horizon = ltc_horizon_to_suit(bundle->tables[i], layout.horizon);
    return layout;
}

/* It is for the first table that is a specular reflection. */
static ltcfit_status add_engine_function(ltc_bundle *bundle, ltcfit_error *error) {
    const ltc_target *target = bundle->request.own;
    const ltcfit_layout layout = shader_layout(bundle);
    int table = 0;
    while (table < layout.table_count && !ltc_is_specular(&bundle->manifest.brdfs[table]))
        table++;
    if (!target || !target->shader.where || table == layout.table_count)
        return LTCFIT_OK;
    char name[LTC_NAME_SIZE];
    snprintf(name, sizeof name, "ltcfit_rect_specular%s",
             ltc_shader_endings[target->shader.language]);
    ltc_text *bytes;
    LTC_LOCAL(ltc_text) note = {0};
    LTC_TRY(ltc_bundle_add(bundle, name, &bytes, error));
    ltc_write_origin(bundle, &note);
    ltc_text_printf(&note,
                    "\n%s\nIt suits only the table that was written with it. Its other "
                    "functions are explained in ltc.glsl.\nYou may use and change it without any "
                    "condition.\n",
                    target->shader.where);
    ltc_write_comment(bytes, "// ", note.data);
    bytes->failed |= note.failed;
    LTC_TRY(ltc_write_engine_function(&target->shader, &layout, &bundle->manifest.brdfs[table],
                                      bundle->manifest.f0[table],
                                      bundle->request.options.brdf_samples, bytes, error));
    return ltc_names_add(&bundle->notes, error,
                         "for the full gain, also call the function in %s; "
                         "its first lines say where",
                         name);
}

static ltcfit_shader_options shader_options(const ltc_bundle *bundle, ltcfit_language language,
                                            ltcfit_shader_part part, ltcfit_layout *layout) {
    const ltcfit_store_options *asked = &bundle->request.options;
    *layout = shader_layout(bundle);
    return (ltcfit_shader_options){language,
                                   asked->prefix,
                                   bundle->origin.data,
                                   bundle->manifest.brdfs,
                                   asked->closed_form ? bundle->manifest.closed_forms : NULL,
                                   bundle->manifest.f0,
                                   asked->shapes,
                                   part,
                                   asked->brdf_samples};
}

static ltcfit_status add_example(ltc_bundle *bundle, const ltc_shader_set *set,
                                 ltcfit_error *error) {
    const ltc_preset *preset = ltc_preset_named(bundle->request.options.preset);
    char name[LTC_NAME_SIZE];
    ltc_text *bytes;
    ltc_format(name, sizeof name, "%s_%s%s", bundle->request.stem, preset->name,
               ltc_shader_endings[set->options->language]);
    LTC_TRY(ltc_bundle_add(bundle, name, &bytes, error));
    bundle->is_example[bundle->manifest.file_count - 1] = true;
    return ltc_write_example(set, preset, bytes, error);
}

static ltcfit_status add_shader_part(ltc_bundle *bundle, ltcfit_language language, const char *name,
                                     ltcfit_shader_part part, ltcfit_error *error) {
    const bool joins = bundle->second && part != LTCFIT_SHADER_LIGHTS;
    ltc_text *bytes;
    LTC_TRY(ltc_bundle_add(bundle, name, &bytes, error));
    ltc_shader_set set;
    set.options[0] = shader_options(bundle, language, part, &set.layouts[0]);
    if (joins)
        set.options[1] = shader_options(bundle->second, language, part, &set.layouts[1]);
    LTC_OWNED char *text = NULL; /* which also verifies the options */
    LTC_TRY(ltcfit_shader(set.layouts, set.options, &text, error));
    if (joins)
        LTC_TRY(ltc_write_set_shader(&set, bytes, error));
    else
        ltc_text_puts(bytes, text);
    return joins && bundle->request.options.preset ? add_example(bundle, &set, error) : LTCFIT_OK;
}

/* Says which BRDFs the user must still write in this language. */
static ltcfit_status note_declared(ltc_bundle *bundle, ltcfit_language language, const char *name,
                                   ltcfit_error *error) {
    for (const ltc_bundle *part = bundle; part; part = part->second)
        for (int i = 0; i < first_layout(part)->table_count; i++) {
            const ltcfit_brdf_label *label = &part->manifest.brdfs[i];
            LTC_LOCAL(ltc_text) code = {0};
            if (label->layer == 0 && !ltc_write_own_code(label, i, language, false, &code))
                LTC_TRY(ltc_names_add(&bundle->notes, error,
                                      "%s only declares the functions of %s, which ltcfit cannot "
                                      "translate; its first lines say why, and what to define",
                                      name, label->name));
        }
    return LTCFIT_OK;
}

ltcfit_status ltc_bundle_add_shader(ltc_bundle *bundle, ltcfit_language language,
                                    ltcfit_error *error) {
    static const char *const lights[] = {"ltc_lights.glsl", "ltc_lights.hlsl", "ltc_lights.wgsl"};
    const bool shared = bundle->request.options.shared_lights;
    char name[LTC_NAME_SIZE];
    if (shared)
        LTC_TRY(add_shader_part(bundle, language, lights[language], LTCFIT_SHADER_LIGHTS, error));
    LTC_TRY(note_declared(bundle, language,
                          ltc_usual_name(bundle, ltc_shader_endings[language], name), error));
    return add_shader_part(bundle, language, name,
                           shared ? LTCFIT_SHADER_TABLE : LTCFIT_SHADER_WHOLE, error);
}

static ltcfit_status add_previews(ltc_bundle *bundle, ltcfit_error *error) {
    for (int i = 0; i < bundle->request.options.layout.table_count; i++) {
        char name[LTC_NAME_SIZE];
        snprintf(name, sizeof name, i ? "%s_preview_%d.png" : "%s_preview.png",
                 bundle->request.stem, i);
        ltc_text *bytes;
        LTC_TRY(ltc_bundle_add(bundle, name, &bytes, error));
        LTC_TRY(ltc_preview_png(bundle->tables[i], bytes, error));
    }
    return LTCFIT_OK;
}

/* Whether rounding to halves would change the magnitudes by more than a hundredth in all. */
static bool is_too_dark_for_halves(const ltcfit_table *table) {
    double total = 0, lost = 0;
    for (size_t i = 0; i < ltc_table_lobes(table); i++) {
        const float magnitude = fminf(fabsf(table->lobes[i].magnitude), LTC_HALF_MAX);
        total += magnitude;
        lost += fabsf(ltc_round_to_half(magnitude) - magnitude);
    }
    return lost > 0.01 * total;
}

/* A header holds halves even where floats are asked for, and then a note is enough. */
static ltcfit_status judge_halves(ltc_bundle *bundle, const ltc_packed *packed, int index,
                                  ltcfit_error *error) {
    if (!ltc_layout_holds(&packed->layout, LTCFIT_CHANNEL_MAGNITUDE) ||
        !is_too_dark_for_halves(bundle->tables[index]))
        return LTCFIT_OK;
    if (bundle->request.options.layout.encoding == LTCFIT_ENCODING_HALF)
        return LTC_FAIL(error, LTCFIT_BAD_CALL,
                        "half would ruin this table: the BRDF is so dark that its magnitudes fall "
                        "under the range of halves; use the encoding float");
    return ltc_names_add(&bundle->notes, error,
                         "the BRDF is too dark for halves; upload the header's floats");
}

static ltcfit_status judge_codes(const ltc_bundle *bundle, const ltc_packed *packed, int index,
                                 ltcfit_error *error) {
    ltcfit_table *rounded;
    ltcfit_difference added;
    LTC_TRY(ltc_unpack(packed, index, &rounded, error));
    const ltcfit_status status =
        ltcfit_compare(bundle->tables[index], rounded, &bundle->runner.runtime, &added, error);
    ltcfit_table_free(rounded);
    if (status != LTCFIT_OK || added.lobe <= RUINOUS_LOBE_ERROR)
        return status;
    return LTC_FAIL(
        error, LTCFIT_BAD_CALL,
        "%s would ruin this table: its steps add a lobe error of %.3f, and the limit is "
        "%g; use a finer encoding, in a format that holds it",
        ltc_encoding_name(packed->layout.encoding), added.lobe, RUINOUS_LOBE_ERROR);
}

/* Where the layout is for halves, its floats are those halves, since that is how they get used. */
ltcfit_status ltc_bundle_texels(ltc_bundle *bundle, ltcfit_encoding encoding, ltc_packed *packed,
                                ltcfit_error *error) {
    ltcfit_layout layout = bundle->request.options.layout;
    if (layout.encoding != LTCFIT_ENCODING_HALF || encoding != LTCFIT_ENCODING_FLOAT)
        layout.encoding = encoding;
    ltc_packed *kept = &bundle->packed[layout.encoding];
    if (!kept->stream) {
        LTC_TRY(ltc_pack(bundle->tables, &layout, &bundle->runner, kept, error));
        for (int i = 0; ltc_encoding_is_unorm(encoding) && i < layout.table_count; i++)
            LTC_TRY(judge_codes(bundle, kept, i, error));
    }
    const bool halves = layout.encoding == LTCFIT_ENCODING_HALF &&
                        (encoding == LTCFIT_ENCODING_HALF || bundle->request.own);
    for (int i = 0; halves && i < layout.table_count; i++)
        LTC_TRY(judge_halves(bundle, kept, i, error));
    *packed = *kept;
    packed->layout.encoding = encoding;
    return LTCFIT_OK;
}

static ltcfit_status add_notes(ltc_bundle *bundle, ltcfit_error *error) {
    for (ltcfit_encoding encoding = 0; encoding < LTCFIT_ENCODINGS; encoding++) {
        const ltc_rounding *rounding = &bundle->packed[encoding].rounding;
        if (rounding->overflowing > 0)
            LTC_TRY(
                ltc_names_add(&bundle->notes, error,
                              "%zu texels overflow halves in this layout; there, each holds the "
                              "sharpest lobe that fits, in the same direction",
                              rounding->overflowing));
        if (rounding->singular_blends > 0)
            LTC_TRY(ltc_names_add(&bundle->notes, error,
                                  "in %s, filtering gives a singular matrix in %zu places between "
                                  "sharp texels; a finer encoding avoids that",
                                  ltc_encoding_name(encoding), rounding->singular_blends));
    }
    const ltc_copy *copies = bundle->manifest.copies;
    for (int i = 1; i < bundle->manifest.copy_count; i++)
        if (copies[i].layout.encoding != copies[0].layout.encoding &&
            (ltc_encoding_is_unorm(copies[i].layout.encoding) ||
             ltc_encoding_is_unorm(copies[0].layout.encoding)))
            LTC_TRY(
                ltc_names_add(&bundle->notes, error,
                              "the shader reads %s; for one that reads %s, write only that format",
                              copies[0].files[0], copies[i].files[0]));
    return LTCFIT_OK;
}

/* The numbers of a closed form are in the manifest and the C header. */
static ltcfit_status add_closed_forms(ltc_bundle *bundle, ltcfit_error *error) {
    ltc_manifest *manifest = &bundle->manifest;
    manifest->horizon = bundle->request.options.layout.horizon;
    manifest->closed_form_count = bundle->request.options.layout.table_count;
    for (int i = 0; i < manifest->closed_form_count; i++)
        manifest->closed_forms[i] = *bundle->tables[i]->closed_form;
    ltc_text *bytes;
    char name[LTC_NAME_SIZE];
    LTC_TRY(ltc_bundle_add(bundle, ltc_usual_name(bundle, ".h", name), &bytes, error));
    ltc_write_comment(bytes, "// ", bundle->origin.data);
    ltc_header_of_closed_forms(manifest->closed_forms, manifest->closed_form_count,
                               bundle->request.options.prefix, bytes);
    return LTCFIT_OK;
}

static ltcfit_status add_second_part(ltc_bundle *bundle, ltcfit_error *error) {
    ltc_bundle *second = bundle->second;
    ltc_write_origin(second, &second->origin);
    if (second->origin.failed)
        return LTC_OUT_OF_MEMORY(error);
    LTC_TRY(ltc_bundle_add_formats(second, error));
    if (bundle->request.options.preview)
        LTC_TRY(add_previews(second, error));
    LTC_TRY(add_notes(second, error));
    for (size_t i = 0; i < second->notes.count; i++)
        LTC_TRY(ltc_names_add(&bundle->notes, error, "%s", second->notes.items[i]));
    return LTCFIT_OK;
}

static ltcfit_status make_files(ltc_bundle *bundle, ltcfit_error *error) {
    const ltcfit_store_options *options = &bundle->request.options;
    ltc_write_origin(bundle, &bundle->origin);
    if (bundle->origin.failed)
        return LTC_OUT_OF_MEMORY(error);
    if (options->target && ltc_target_matches(options->target, &options->layout))
        bundle->manifest.target = options->target;
    LTC_TRY((options->closed_form ? add_closed_forms : ltc_bundle_add_formats)(bundle, error));
    if (bundle->second)
        LTC_TRY(add_second_part(bundle, error));
    const bool wanted[LTCFIT_LANGUAGES] = {true, options->hlsl, options->wgsl};
    for (ltcfit_language language = 0; language < LTCFIT_LANGUAGES; language++)
        if (wanted[language] || options->closed_form)
            LTC_TRY(ltc_bundle_add_shader(bundle, language, error));
    LTC_TRY(add_engine_function(bundle, error));
    LTC_TRY(ltc_bundle_add_addon(bundle, error));
    if (options->preview)
        LTC_TRY(add_previews(bundle, error));
    return add_notes(bundle, error);
}

static ltcfit_status store_bundle(ltc_bundle *bundle, const char *folder, ltcfit_stored *stored,
                                  ltcfit_error *error) {
    LTC_TRY(ltc_staging_begin(&bundle->staging, folder, error));
    ltc_crew_start(&bundle->runner);
    ltcfit_status status = make_files(bundle, error);
    if (status == LTCFIT_OK)
        status = ltc_bundle_commit(bundle, &stored->files, error);
    else if (bundle->staging.bytes.file && bundle->staging.bytes.write_error) /* not memory */
        status = ltc_staging_finish(&bundle->staging, error);
    ltc_crew_end(&bundle->runner);
    ltc_staging_end(&bundle->staging);
    LTC_TRY(status);
    stored->layout = *first_layout(bundle);
    stored->advice = bundle->request.own ? bundle->request.own->public.advice : NULL;
    stored->notes = bundle->notes;
    bundle->notes = (ltcfit_names){0};
    return LTCFIT_OK;
}

ltcfit_status ltcfit_store(const ltcfit_table *const *tables, size_t count,
                           const ltcfit_store_options *options, const char *folder,
                           ltcfit_stored *stored, ltcfit_error *error) {
    ltcfit_stored result = {0};
    if (stored)
        *stored = result;
    if (count < 1 || count > LTCFIT_MAX_TABLES)
        return LTC_FAIL(error, LTCFIT_BAD_CALL, "one set of files holds 1 to %d tables, not %zu",
                        LTCFIT_MAX_TABLES, count);
    LTC_NEED(error, tables, folder);
    for (size_t i = 0; i < count; i++)
        LTC_TRY(ltc_table_verify(tables[i], error));
    for (size_t i = 0; options && i < options->inputs.count; i++)
        if (!options->inputs.items || !options->inputs.items[i])
            return LTC_FAIL(error, LTCFIT_BAD_CALL, "the path of input %zu is NULL", i);
    ltc_bundle *bundle = calloc(1, sizeof *bundle);
    if (!bundle)
        return LTC_OUT_OF_MEMORY(error);
    ltcfit_status status = ltc_bundle_open(tables, count, options, bundle, error);
    if (status == LTCFIT_OK)
        status = store_bundle(bundle, folder, &result, error);
    if (status == LTCFIT_OK && stored)
        *stored = result;
    else
        ltcfit_stored_free(&result);
    ltc_bundle_free(bundle);
    return status;
}

void ltcfit_stored_free(ltcfit_stored *stored) {
    if (!stored)
        return;
    ltc_names_free(&stored->files);
    ltc_names_free(&stored->notes);
}
