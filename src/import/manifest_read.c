#include <jansson.h>

#include "base/system.h"
#include "import/manifest.h"
#include "io/container.h"
#include "io/files.h"
#include "io/text.h"
#include "light/correction.h"
#include "pack/layout.h"
#include "table/table.h"

enum { MAX_MANIFEST_BYTES = 1 << 20, LINE_SEARCH_BYTES = 1 << 16 };

/* Each getter takes a member's value. It returns something harmless for a bad one, and keeps the
 * name of the first such member. */
typedef struct reader {
    const char *bad;
} reader;

static bool expect(reader *in, bool holds, const char *member) {
    if (!holds && !in->bad)
        in->bad = member;
    return holds;
}

static int get_choice(reader *in, json_t *value, const char *(*name_at)(size_t),
                      const char *member) {
    for (size_t i = 0; json_is_string(value) && name_at(i); i++)
        if (strcmp(name_at(i), json_string_value(value)) == 0)
            return (int)i;
    expect(in, false, member);
    return 0;
}

static int get_count(reader *in, json_t *value, const char *member) {
    const double count = json_number_value(value);
    return expect(in, count >= 1 && count <= 1e9 && count == floor(count), member) ? (int)count : 1;
}

static int get_length(reader *in, json_t *array, size_t most, const char *member) {
    const size_t length = json_array_size(array);
    return expect(in, length >= 1 && length <= most, member) ? (int)length : 0;
}

static void get_text(reader *in, const char *text, char *to, size_t size, const char *member) {
    if (text && strlen(text) < size)
        memcpy(to, text, strlen(text) + 1);
    else
        expect(in, false, member);
}

/* A manifest can name only files of its own folder. */
static void get_name(reader *in, const char *text, char name[LTC_NAME_SIZE], const char *member) {
    get_text(in, text, name, LTC_NAME_SIZE, member);
    bool plain = *name && *name != '.';
    for (const char *at = name; *at; at++)
        plain &= ltc_is_word_character(*at) || *at == '.' || *at == '-';
    expect(in, plain, member);
}

static uint64_t get_checksum(reader *in, json_t *value) {
    return expect(in, json_string_length(value) == 16, "checksum")
               ? strtoull(json_string_value(value), NULL, 16)
               : 0;
}

static const char *matrix_name(size_t stores_m) {
    return stores_m > 1 ? NULL : stores_m ? "M" : "W";
}

static const char *frame_name(size_t tangent) {
    return tangent > 1 ? NULL : tangent ? "tangent" : "view";
}

#define CHOICE(in, object, member, names) \
    get_choice(in, json_object_get(object, member), names, member)

static void read_layer(reader *in, json_t *object, ltcfit_brdf_label *label) {
    ltcfit_span *span = &label->span;
    const char *name = NULL;
    expect(in,
           json_unpack(object, "{ss sF sF sF si si}", "name", &name, "low", &span->low, "middle",
                       &span->middle, "high", &span->high, "layer", &label->layer, "layers",
                       &label->layer_count) == 0,
           "varies");
    get_text(in, name, span->name, sizeof span->name, "varies");
}

static void read_brdf(reader *in, json_t *object, ltcfit_brdf_label *label, double *f0) {
    json_t *reflectance = json_object_get(object, "f0"); /* version 1 has none */
    *f0 = reflectance ? json_number_value(reflectance) : 1;
    expect(in, !reflectance || (json_is_number(reflectance) && *f0 >= 0 && *f0 <= 1), "f0");
    get_text(in, json_string_value(json_object_get(object, "name")), label->name,
             sizeof label->name, "brdfs");
    label->transmits = json_is_true(json_object_get(object, "transmits"));
    json_t *role = json_object_get(object, "role"), *varies = json_object_get(object, "varies");
    if (role)
        get_text(in, json_string_value(role), label->role, sizeof label->role, "role");
    if (varies)
        read_layer(in, varies, label);
    const char *key;
    json_t *value;
    json_object_foreach(json_object_get(object, "params"), key, value) {
        if (!expect(in, label->param_count < LTCFIT_MAX_PARAMS, "params"))
            return;
        const int i = label->param_count++;
        get_text(in, key, label->params[i].name, sizeof label->params[i].name, "params");
        get_text(in, json_string_value(value), label->params[i].value,
                 sizeof label->params[i].value, "params");
    }
}

static ltcfit_layout read_layout(reader *in, json_t *root) {
    ltcfit_layout layout = {0};
    json_t *axes = json_object_get(root, "axes"), *object = json_object_get(root, "layout");
    layout.grid.axis_count = get_length(in, axes, LTCFIT_MAX_AXES, "axes");
    for (int i = 0; i < layout.grid.axis_count; i++) {
        json_t *axis = json_array_get(axes, (size_t)i);
        layout.grid.axes[i].kind =
            (ltcfit_axis_kind)get_choice(in, json_object_get(axis, "name"), ltc_axis_name, "axes");
        layout.grid.axes[i].size = get_count(in, json_object_get(axis, "size"), "size");
    }
    layout.form.stores_m = CHOICE(in, object, "matrix", matrix_name);
    layout.form.unit = (ltcfit_unit)CHOICE(in, object, "unit", ltc_unit_name);
    layout.form.tangent_frame = CHOICE(in, object, "frame", frame_name);
    layout.form.sheared = json_is_true(json_object_get(object, "sheared"));
    layout.binding = (ltcfit_binding)CHOICE(in, object, "binding", ltc_binding_name);
    layout.horizon = (ltcfit_horizon)CHOICE(in, object, "horizon", ltc_horizon_name);
    layout.lobe_count = get_count(in, json_object_get(object, "lobes"), "lobes");
    layout.table_count = get_length(in, json_object_get(root, "brdfs"), LTCFIT_MAX_TABLES, "brdfs");
    json_t *textures = json_object_get(object, "textures");
    layout.texture_count = get_length(in, textures, LTCFIT_MAX_TEXTURES, "textures");
    for (int t = 0; t < layout.texture_count; t++) {
        json_t *channels = json_array_get(textures, (size_t)t);
        layout.textures[t].channel_count = get_length(in, channels, 4, "textures");
        for (int c = 0; c < layout.textures[t].channel_count; c++)
            layout.textures[t].channels[c] = (ltcfit_channel)get_choice(
                in, json_array_get(channels, (size_t)c), ltc_channel_name, "textures");
    }
    return layout;
}

static void read_mapping(reader *in, json_t *array, ltcfit_layout *layout) {
    for (int t = 0; t < layout->texture_count; t++) {
        ltcfit_texture *texture = &layout->textures[t];
        json_t *mapping = json_array_get(array, (size_t)t);
        for (size_t c = 0; c < (size_t)texture->channel_count; c++) {
            const double scale =
                json_number_value(json_array_get(json_object_get(mapping, "scale"), c));
            const double offset =
                json_number_value(json_array_get(json_object_get(mapping, "offset"), c));
            if (!expect(in, scale > 1e-37 && scale < 1e37 && fabs(offset) < 1e37, "mapping"))
                return;
            texture->scale[c] = (float)scale;
            texture->offset[c] = (float)offset;
        }
    }
}

static int read_names(reader *in, json_t *array, char (*names)[LTC_NAME_SIZE], const char *member) {
    const int count = get_length(in, array, LTCFIT_MAX_TABLES, member);
    for (int i = 0; i < count; i++)
        get_name(in, json_string_value(json_array_get(array, (size_t)i)), names[i], member);
    return count;
}

static void read_copy(reader *in, json_t *object, ltc_copy *copy) {
    copy->format = (ltcfit_format)CHOICE(in, object, "format", ltc_format_name);
    copy->layout.encoding = (ltcfit_encoding)CHOICE(in, object, "encoding", ltc_encoding_name);
    copy->file_count = read_names(in, json_object_get(object, "files"), copy->files, "files");
    if (json_object_get(object, "arrays"))
        copy->array_count =
            read_names(in, json_object_get(object, "arrays"), copy->arrays, "arrays");
    copy->interleaved = json_is_true(json_object_get(object, "interleaved"));
    expect(in,
           !copy->interleaved || (copy->layout.lobe_count == 1 && copy->layout.table_count == 1),
           "interleaved");
    if (ltc_encoding_is_unorm(copy->layout.encoding))
        read_mapping(in, json_object_get(object, "mapping"), &copy->layout);
}

static void read_files(reader *in, json_t *object, bool earlier, ltc_manifest *manifest) {
    const char *name;
    json_t *checksum;
    json_object_foreach(object, name, checksum) {
        if (!expect(in, manifest->file_count < LTC_MAX_LISTED_FILES, "files"))
            return;
        ltc_listed_file *file = &manifest->files[manifest->file_count++];
        get_name(in, name, file->name, "files");
        file->checksum = get_checksum(in, checksum);
        file->earlier = earlier;
    }
}

static ltcfit_status verify_members(const reader *in, ltcfit_error *error) {
    if (in->bad)
        return LTC_FAIL(error, LTCFIT_BAD_FILE, "its member \"%s\" is missing or wrong", in->bad);
    return LTCFIT_OK;
}

static ltcfit_status verify_version(reader *in, json_t *object, const char *kind, int known,
                                    ltcfit_error *error) {
    const int version = get_count(in, json_object_get(object, "version"), "version");
    if (version > known)
        return LTC_FAIL(error, LTCFIT_BAD_FILE,
                        "it has %s version %d, and this ltcfit reads up to version %d", kind,
                        version, known);
    return LTCFIT_OK;
}

static ltcfit_status read_copies(reader *in, json_t *root, ltc_manifest *manifest,
                                 ltcfit_error *error) {
    const ltcfit_layout layout = read_layout(in, root);
    json_t *copies = json_object_get(root, "copies");
    manifest->copy_count = get_length(in, copies, LTCFIT_FORMATS, "copies");
    for (int i = 0; i < manifest->copy_count; i++) {
        manifest->copies[i].layout = layout;
        read_copy(in, json_array_get(copies, (size_t)i), &manifest->copies[i]);
    }
    LTC_TRY(verify_members(in, error));
    return ltc_layout_verify(&layout, error) == LTCFIT_OK ? LTCFIT_OK : LTCFIT_BAD_FILE;
}

static ltcfit_status read_closed_forms(reader *in, json_t *object, int count,
                                       ltc_manifest *manifest, ltcfit_error *error) {
    LTC_TRY(verify_version(in, object, "closed form", LTC_CLOSED_FORM_VERSION, error));
    manifest->closed_form_count = count;
    manifest->horizon = manifest->uncorrected
                            ? LTCFIT_HORIZON_SMOOTH
                            : (ltcfit_horizon)CHOICE(in, object, "horizon", ltc_horizon_name);
    for (int table = 0; table < count; table++) {
        ltcfit_closed_form *form = &manifest->closed_forms[table];
        json_t *list = json_array_get(json_object_get(object, "coefficients"), (size_t)table);
        expect(in, json_array_size(list) == LTCFIT_COEFFICIENTS, "closed_form");
        for (size_t i = 0; i < LTCFIT_COEFFICIENTS; i++) {
            expect(in, json_is_number(json_array_get(list, i)), "closed_form");
            form->coefficients[i] =
                (float)ltc_within(json_number_value(json_array_get(list, i)), -FLT_MAX, FLT_MAX);
        }
        form->transmits = manifest->brdfs[table].transmits;
        if (ltc_closed_form_verify(form, error) != LTCFIT_OK)
            return LTCFIT_BAD_FILE;
    }
    return verify_members(in, error);
}

static ltcfit_status read_root(json_t *root, ltc_manifest *manifest, ltcfit_error *error) {
    reader in = {0};
    LTC_TRY(verify_version(&in, root, "format", LTC_MANIFEST_VERSION, error));
    json_t *brdfs = json_object_get(root, "brdfs"), *target = json_object_get(root, "target");
    const int count = get_length(&in, brdfs, LTCFIT_MAX_TABLES, "brdfs");
    for (int i = 0; i < count; i++)
        read_brdf(&in, json_array_get(brdfs, (size_t)i), &manifest->brdfs[i], &manifest->f0[i]);
    expect(&in, ltc_set_verify(manifest->brdfs, count, NULL) == LTCFIT_OK, "brdfs");
    json_t *samples = json_object_get(root, "brdf_samples");
    manifest->brdf_samples = samples ? get_count(&in, samples, "brdf_samples") : 0;
    expect(&in, ltc_brdf_samples(manifest->brdf_samples) > 0, "brdf_samples");
    /* Version 1 named the target with the folder's layout, even if none had been asked for. */
    const char *command = json_string_value(json_object_get(root, "command"));
    manifest->uncorrected = json_number_value(json_object_get(root, "version")) == 1;
    ltcfit_target_find(json_string_value(target), &manifest->target, NULL);
    if (manifest->uncorrected &&
        (command ? !strstr(command, "--target") : manifest->target == ltcfit_target_at(0)))
        manifest->target = NULL;
    if (json_object_get(root, "checksum")) {
        manifest->checksum = get_checksum(&in, json_object_get(root, "checksum"));
        manifest->edited = manifest->checksum != ltc_manifest_checksum(root);
    }
    if (json_object_get(root, "part"))
        manifest->part = get_count(&in, json_object_get(root, "part"), "part");
    read_files(&in, json_object_get(root, "files"), false, manifest);
    read_files(&in, json_object_get(root, "earlier_files"), true, manifest);
    for (ltc_listed_file *file = manifest->files; file < manifest->files + manifest->file_count;
         file++)
        ltcfit_target_find(json_string_value(json_object_get(
                               json_object_get(root, "earlier_targets"), file->name)),
                           &file->engine, NULL);
    json_t *closed = json_object_get(root, "closed_form");
    return closed ? read_closed_forms(&in, closed, count, manifest, error)
                  : read_copies(&in, root, manifest, error);
}

/* The part lies behind its manifest in memory, and shares its list of files. */
static ltcfit_status read_part(json_t *object, ltc_manifest *manifest, ltcfit_error *error) {
    ltc_manifest *part = manifest->anisotropic = manifest + 1;
    LTC_TRY(read_root(object, part, error));
    part->edited = manifest->edited;
    part->file_count = manifest->file_count;
    memcpy(part->files, manifest->files, sizeof part->files);
    const bool textures = manifest->copy_count > 0 && part->copy_count > 0;
    return verify_members(&(reader){textures ? NULL : "anisotropic"}, error);
}

static ltcfit_status parse(const char *text, size_t size, ltc_manifest **manifest,
                           ltcfit_error *error) {
    json_error_t fault;
    json_t *root = json_loadb(text, size, 0, &fault);
    if (!root)
        return LTC_FAIL(error, LTCFIT_BAD_FILE, "it is truncated or damaged at line %d",
                        fault.line);
    json_t *part = json_object_get(root, "anisotropic");
    *manifest = calloc(part ? 2 : 1, sizeof **manifest);
    ltcfit_status status = *manifest ? read_root(root, *manifest, error) : LTC_OUT_OF_MEMORY(error);
    if (status == LTCFIT_OK && part)
        status = read_part(part, *manifest, error);
    json_decref(root);
    if (status != LTCFIT_OK) {
        free(*manifest);
        *manifest = NULL;
    }
    return status;
}

/* Someone else's JSON may have the manifest's name. A manifest that was cut off before it could say
 * whose it is still counts as ours. */
static bool is_ours(const char *text) {
    static const char opening[] = "{\n  \"generator\": \"ltcfit\"";
    return strncmp(text, opening, strlen(text)) == 0 ||
           (strstr(text, "\"generator\"") && strstr(text, "\"ltcfit\""));
}

ltcfit_status ltc_manifest_read(const char *path, ltc_manifest **manifest, ltcfit_error *error) {
    *manifest = NULL;
    const ltc_path_info info = ltc_path_inspect(path);
    if (info.kind != LTC_PATH_FILE || info.size > MAX_MANIFEST_BYTES)
        return LTCFIT_OK;
    LTC_LOCAL(ltc_text) bytes = {0};
    ltcfit_status status = ltc_file_read(path, MAX_MANIFEST_BYTES, &bytes, error);
    const char *text = bytes.data ? bytes.data : "";
    if (status == LTCFIT_OK && is_ours(text)) {
        ltcfit_error cause;
        status = parse(text, ltc_undo_resaving(bytes.data, bytes.size, true), manifest, &cause);
        if (status != LTCFIT_OK)
            ltc_set_message(error, "%s: %s", path, cause.message);
    }
    return status;
}

/* Turns the line back into JSON where it lies, and returns its length. */
static size_t decode_line(char *line) {
    size_t length = 0;
    for (const char *at = line;; at++) {
        if (*at == '%' && at[1] && at[2]) {
            const char digits[] = {at[1], at[2], '\0'};
            line[length++] = (char)strtol(digits, NULL, 16);
            at += 2;
        } else if (ltc_is_word_character(*at) || (*at && strchr("'" LTC_LINE_PUNCTUATION, *at))) {
            line[length++] = (char)(*at == '\'' ? '"' : *at);
        } else {
            return length;
        }
    }
}

ltc_manifest *ltc_manifest_read_line(const char *path) {
    ltc_manifest *manifest = NULL;
    LTC_OWNED char *head = ltc_allocate(1, LINE_SEARCH_BYTES);
    char *line = head ? ltc_file_find(path, LTC_LINE_MARK, head, LINE_SEARCH_BYTES) : NULL;
    if (line) {
        line += strlen(LTC_LINE_MARK);
        line += strspn(line, " \t\r\n/*#"); /* a formatter may have wrapped the comment */
        parse(line, decode_line(line), &manifest, NULL);
    }
    return manifest;
}

ltc_manifest *ltc_manifest_read_lines(const ltcfit_names *paths, bool *claimed) {
    ltc_manifest *first = ltc_manifest_read_line(paths->items[0]);
    bool agree = first && first->part <= 1 && (size_t)first->copies->file_count == paths->count;
    *claimed |= first && (size_t)first->copies->file_count == paths->count;
    for (size_t i = 1; agree && i < paths->count; i++) {
        LTC_OWNED ltc_manifest *next = ltc_manifest_read_line(paths->items[i]);
        agree = next && (size_t)next->part == (first->part ? i + 1 : 0) &&
                ltc_manifests_share_table(first, next);
    }
    if (agree)
        return first;
    free(first);
    return NULL;
}

bool ltc_manifests_share_table(const ltc_manifest *a, const ltc_manifest *b) {
    const ltcfit_layout *one = &a->copies[0].layout, *other = &b->copies[0].layout;
    bool same = a->copy_count > 0 && b->copy_count > 0 && !a->anisotropic && !b->anisotropic &&
                ltc_layouts_share_places(one, other);
    for (int i = 0; same && i < one->table_count; i++) {
        const ltcfit_brdf_label *label = &a->brdfs[i], *twin = &b->brdfs[i];
        same = (float)a->f0[i] == (float)b->f0[i] && strcmp(label->name, twin->name) == 0 &&
               strcmp(label->role, twin->role) == 0 && label->layer_count == twin->layer_count &&
               label->param_count == twin->param_count;
        for (int k = 0; same && k < label->param_count; k++)
            same = strcmp(label->params[k].value, twin->params[k].value) == 0;
    }
    return same;
}

const ltc_listed_file *ltc_manifest_find(const ltc_manifest *manifest, const char *name) {
    for (int i = 0; manifest && i < manifest->file_count; i++)
        if (strcmp(manifest->files[i].name, name) == 0)
            return &manifest->files[i];
    return NULL;
}
