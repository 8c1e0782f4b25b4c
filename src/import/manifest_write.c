#include <inttypes.h>

#include "import/manifest.h"
#include "io/container.h"
#include "io/json.h"
#include "io/text.h"
#include "light/correction.h"
#include "pack/layout.h"
#include "table/table.h"

/* Nine digits bring any float back exactly. */
enum { FLOATS = JSON_REAL_PRECISION(9) };

/* Users' text need not be valid UTF-8. */
static json_t *clean_string(const char *text) {
    LTC_LOCAL(ltc_text) clean = {0};
    ltc_write_note(&clean, text);
    return clean.failed ? NULL : json_string(clean.data);
}

static json_t *checksum_json(uint64_t checksum) {
    char digits[17];
    snprintf(digits, sizeof digits, "%016" PRIx64, checksum);
    return json_string(digits);
}

static json_t *brdf_json(const ltcfit_brdf_label *label, double f0) {
    json_t *params = json_object();
    for (int i = 0; i < label->param_count; i++) {
        json_t *name = clean_string(label->params[i].name);
        params =
            ltc_json_put(params, json_string_value(name), clean_string(label->params[i].value));
        json_decref(name);
    }
    json_t *brdf = json_pack("{so so sb sf}", "name", clean_string(label->name), "params", params,
                             "transmits", label->transmits, "f0", f0);
    if (*label->role)
        brdf = ltc_json_put(brdf, "role", json_string(label->role));
    const ltcfit_span *span = &label->span;
    if (label->layer_count > 0)
        brdf = ltc_json_put(brdf, "varies",
                            json_pack("{so sf sf sf si si}", "name", clean_string(span->name),
                                      "low", span->low, "middle", span->middle, "high", span->high,
                                      "layer", label->layer, "layers", label->layer_count));
    return brdf;
}

static json_t *layout_json(const ltcfit_layout *layout) {
    json_t *textures = json_array();
    for (int t = 0; t < layout->texture_count; t++) {
        json_t *channels = json_array();
        for (int c = 0; c < layout->textures[t].channel_count; c++)
            channels = ltc_json_push(
                channels, json_string(ltc_channel_name(layout->textures[t].channels[c])));
        textures = ltc_json_push(textures, channels);
    }
    return json_pack("{ss ss ss so si ss ss so*}", "matrix", layout->form.stores_m ? "M" : "W",
                     "unit", ltc_unit_name(layout->form.unit), "frame",
                     layout->form.tangent_frame ? "tangent" : "view", "textures", textures, "lobes",
                     layout->lobe_count, "binding", ltc_binding_name(layout->binding), "horizon",
                     ltc_horizon_name(layout->horizon), "sheared",
                     layout->form.sheared ? json_true() : NULL);
}

static json_t *mapping_json(const ltcfit_layout *layout) {
    json_t *textures = json_array();
    for (int t = 0; t < layout->texture_count; t++) {
        json_t *scale = json_array(), *offset = json_array();
        for (int c = 0; c < layout->textures[t].channel_count; c++) {
            scale = ltc_json_push(scale, json_real(layout->textures[t].scale[c]));
            offset = ltc_json_push(offset, json_real(layout->textures[t].offset[c]));
        }
        textures = ltc_json_push(textures, json_pack("{so so}", "scale", scale, "offset", offset));
    }
    return textures;
}

static json_t *names_json(const char (*names)[LTC_NAME_SIZE], int count) {
    json_t *array = json_array();
    for (int i = 0; i < count; i++)
        array = ltc_json_push(array, json_string(names[i]));
    return array;
}

static json_t *copy_json(const ltc_copy *copy) {
    json_t *object = json_pack("{ss ss so}", "format", ltc_format_name(copy->format), "encoding",
                               ltc_encoding_name(copy->layout.encoding), "files",
                               names_json(copy->files, copy->file_count));
    if (copy->array_count > 0)
        object = ltc_json_put(object, "arrays", names_json(copy->arrays, copy->array_count));
    if (copy->interleaved)
        object = ltc_json_put(object, "interleaved", json_true());
    if (ltc_encoding_is_unorm(copy->layout.encoding))
        object = ltc_json_put(object, "mapping", mapping_json(&copy->layout));
    return object;
}

static json_t *opening_json(const ltc_manifest *manifest, int table_count) {
    const int samples = ltc_brdf_samples(manifest->brdf_samples);
    json_t *brdfs = json_array();
    for (int i = 0; i < table_count; i++)
        brdfs = ltc_json_push(brdfs, brdf_json(&manifest->brdfs[i], manifest->f0[i]));
    return json_pack("{ss si ss? so so*}", "generator", "ltcfit", "version", LTC_MANIFEST_VERSION,
                     "target", manifest->target ? manifest->target->name : NULL, "brdfs", brdfs,
                     "brdf_samples", samples == ltc_brdf_samples(0) ? NULL : json_integer(samples));
}

static json_t *closed_forms_json(const ltc_manifest *manifest) {
    json_t *lists = json_array();
    for (int table = 0; table < manifest->closed_form_count; table++) {
        json_t *list = json_array();
        for (int i = 0; i < LTCFIT_COEFFICIENTS; i++)
            list = ltc_json_push(list, json_real(manifest->closed_forms[table].coefficients[i]));
        lists = ltc_json_push(lists, list);
    }
    return ltc_json_put(opening_json(manifest, manifest->closed_form_count), "closed_form",
                        json_pack("{si ss so}", "version", LTC_CLOSED_FORM_VERSION, "horizon",
                                  ltc_horizon_name(manifest->horizon), "coefficients", lists));
}

static json_t *table_json(const ltc_manifest *manifest, const ltc_copy *copies, int copy_count) {
    const ltcfit_layout *layout = &copies[0].layout;
    json_t *axes = json_array(), *copy_list = json_array();
    for (const ltcfit_axis *axis = layout->grid.axes;
         axis < layout->grid.axes + layout->grid.axis_count; axis++)
        axes = ltc_json_push(
            axes, json_pack("{ss si}", "name", ltc_axis_name(axis->kind), "size", axis->size));
    for (int i = 0; i < copy_count; i++)
        copy_list = ltc_json_push(copy_list, copy_json(&copies[i]));
    json_t *root = ltc_json_put(opening_json(manifest, layout->table_count), "axes", axes);
    root = ltc_json_put(root, "layout", layout_json(layout));
    root = ltc_json_put(root, "encoding", json_string(ltc_encoding_name(layout->encoding)));
    return ltc_json_put(root, "copies", copy_list);
}

static json_t *files_json(const ltc_manifest *manifest, bool earlier) {
    json_t *files = json_object();
    for (int i = 0; i < manifest->file_count; i++)
        if (manifest->files[i].earlier == earlier)
            files = ltc_json_put(files, manifest->files[i].name,
                                 checksum_json(manifest->files[i].checksum));
    return files;
}

static json_t *engines_json(const ltc_manifest *manifest) {
    json_t *engines = json_object();
    for (int i = 0; i < manifest->file_count; i++)
        if (manifest->files[i].engine)
            engines = ltc_json_put(engines, manifest->files[i].name,
                                   json_string(manifest->files[i].engine->name));
    return engines;
}

static int append_piece(const char *piece, size_t size, void *out) {
    ltc_text_append(out, piece, size);
    return 0;
}

/* Releases `root`. Not json_dumps, which drops part of a key if it runs out of memory there. */
static void dump(json_t *root, size_t flags, ltc_text *out) {
    if (json_dump_callback(root, append_piece, out, FLOATS | flags) != 0)
        out->failed = true;
    json_decref(root);
}

uint64_t ltc_manifest_checksum(json_t *root) {
    LTC_LOCAL(ltc_text) text = {0};
    json_object_del(root, "checksum");
    dump(json_incref(root), JSON_COMPACT, &text);
    return text.failed ? 0 : ltc_checksum(text.data, text.size);
}

void ltc_manifest_write(const ltc_manifest *manifest, const char *command, ltc_text *out) {
    json_t *root = manifest->closed_form_count > 0
                       ? closed_forms_json(manifest)
                       : table_json(manifest, manifest->copies, manifest->copy_count);
    const ltc_manifest *part = manifest->anisotropic;
    if (part)
        root = ltc_json_put(root, "anisotropic", table_json(part, part->copies, part->copy_count));
    root = ltc_json_put(root, "command", command ? clean_string(command) : json_null());
    root = ltc_json_put(root, "files", files_json(manifest, false));
    root = ltc_json_put(root, "earlier_files", files_json(manifest, true));
    root = ltc_json_put(root, "earlier_targets", engines_json(manifest));
    const uint64_t checksum = ltc_manifest_checksum(root);
    out->failed |= checksum == 0;
    root = ltc_json_put(root, "checksum", checksum_json(checksum));
    dump(root, JSON_INDENT(2), out);
    ltc_text_puts(out, "\n");
}

void ltc_manifest_write_line(const ltc_manifest *manifest, const ltc_copy *copy, int part,
                             ltc_text *out) {
    LTC_LOCAL(ltc_text) line = {0};
    dump(ltc_json_put(table_json(manifest, copy, 1), "part", json_integer(part)), JSON_COMPACT,
         &line);
    out->failed |= line.failed;
    ltc_text_puts(out, LTC_LINE_MARK " ");
    for (const char *at = line.data; at && *at; at++) {
        if (ltc_is_word_character(*at) || strchr("\"" LTC_LINE_PUNCTUATION, *at))
            ltc_text_append(out, *at == '"' ? "'" : at, 1);
        else
            ltc_text_printf(out, "%%%02x", (unsigned char)*at);
    }
    ltc_text_puts(out, "\n");
}
