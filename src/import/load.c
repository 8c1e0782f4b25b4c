/* From paths to a table: which files, and what describes them. */
#include "base/system.h"
#include "import/read.h"
#include "io/files.h"
#include "pack/layout.h"

typedef struct job {
    ltcfit_load_options options;
    ltcfit_loaded *loaded;
    ltcfit_error *error;
    size_t table; /* the one to read, of a manifest's */
} job;

/* Whether a reading says where the textures lie. */
static bool places_textures(const ltcfit_reading *reading) {
    return reading->arrays || reading->size_count || reading->gives_encoding ||
           reading->gives_binding;
}

bool ltc_restates(const ltcfit_reading *reading) {
    return places_textures(reading) || reading->axis_count || reading->gives_matrix ||
           reading->gives_unit || reading->texture_count || reading->gives_second ||
           reading->exchanged || reading->bottom_up || reading->transposed || reading->fresnel ||
           reading->mirrored || reading->planar || reading->centred ||
           reading->magnitude_scale != 0 || memchr(reading->reversed, true, LTCFIT_MAX_AXES);
}

static ltcfit_status verify_reading(const ltcfit_reading *reading, ltcfit_error *error) {
    bool sound = (unsigned)reading->size_count <= 4 && reading->size_count != 3 &&
                 (unsigned)reading->axis_count <= LTCFIT_MAX_AXES &&
                 (unsigned)reading->texture_count <= LTCFIT_MAX_TEXTURES &&
                 (unsigned)reading->second_channels <= LTC_TEXTURE_CHANNELS &&
                 (unsigned)reading->fresnel < LTCFIT_FRESNEL_FORMS &&
                 ltc_encoding_name(reading->encoding) && ltc_binding_name(reading->binding) &&
                 ltc_unit_name(reading->form.unit) && reading->magnitude_scale >= 0 &&
                 isfinite(reading->magnitude_scale);
    for (int i = 0; sound && i < reading->size_count; i++)
        sound = reading->sizes[i] >= LTCFIT_MIN_SIDE && reading->sizes[i] <= LTCFIT_MAX_SIDE;
    for (int i = 0; sound && i < reading->axis_count; i++)
        sound = ltc_axis_name(reading->axes[i]);
    return sound ? LTCFIT_OK
                 : LTC_FAIL(error, LTCFIT_BAD_CALL,
                            "a count, a size or a kind in the reading is out of range");
}

static ltcfit_status add_once(ltcfit_names *names, const char *name, ltcfit_error *error) {
    return ltc_names_have_file(names, name) ? LTCFIT_OK : ltc_names_add(names, error, "%s", name);
}

static size_t tables_in(const ltc_manifest *part) {
    return !part ? 0 : (size_t)(part->copies->layout.table_count + part->closed_form_count);
}

/* Finds the table among those of a manifest and of its `second` part, which may be NULL. Leaves the
 * part that holds it. */
static ltcfit_status pick(job *in, const ltc_manifest **manifest, const ltc_manifest *second) {
    const size_t split = tables_in(*manifest), count = split + tables_in(second);
    const ltcfit_brdf_label *labels[2 * LTCFIT_MAX_TABLES] = {0};
    for (size_t i = 0; i < count; i++)
        labels[i] = i < split ? &(*manifest)->brdfs[i] : &second->brdfs[i - split];
    LTC_TRY(ltc_pick_table(labels, count, &in->options, in->loaded, &in->table, in->error));
    if (second && in->table >= split) {
        *manifest = second;
        in->table -= split;
    }
    in->loaded->brdf_samples = (*manifest)->brdf_samples;
    return LTCFIT_OK;
}

static int index_in_copy(const ltc_copy *copy, const char *name) {
    int index = copy->file_count - 1;
    while (index >= 0 && strcmp(copy->files[index], name) != 0)
        index--;
    return index;
}

typedef enum file_state { AS_WRITTEN, MISSING, CHANGED } file_state;

/* Writes the file's path too. */
static file_state state_of(const ltc_manifest *manifest, const char *folder, const char *name,
                           char path[LTC_PATH_SIZE]) {
    const ltc_listed_file *file = ltc_manifest_find(manifest, name);
    if (ltc_path_inspect(ltc_path_join(folder, name, path)).kind == LTC_PATH_MISSING)
        return MISSING;
    return !file || ltc_file_has_checksum(path, file->checksum) ? AS_WRITTEN : CHANGED;
}

/* The index of a copy's first file in this state, or -1. Writes its path too. */
static int find_file(const ltc_manifest *manifest, const ltc_copy *copy, const char *folder,
                     file_state state, char path[LTC_PATH_SIZE]) {
    for (int i = 0; i < copy->file_count; i++)
        if (state_of(state == CHANGED ? manifest : NULL, folder, copy->files[i], path) == state)
            return i;
    return -1;
}

/* The copy's paths, and then the manifest's, become the loaded files. */
static ltcfit_status read_copy(job *in, const ltc_manifest *manifest, const ltc_copy *copy,
                               const char *folder) {
    ltcfit_names *files = &in->loaded->files;
    for (int i = 0; i < copy->file_count; i++)
        LTC_TRY(ltc_names_add_path(files, folder, copy->files[i], in->error));
    LTC_TRY(ltc_read_described(manifest, copy, files, in->table, in->loaded, in->error));
    return ltc_names_add_path(files, folder, LTC_MANIFEST_NAME, in->error);
}

/* Whether a further copy, whose bytes have changed, still holds the table that was read. */
static bool still_agrees(const job *in, const ltc_manifest *manifest, const ltc_copy *copy,
                         const char *folder) {
    LTC_LOCAL(ltcfit_loaded) other = {.input = calloc(1, sizeof *other.input)};
    const ltcfit_texels *texels = &in->loaded->input->texels;
    const size_t values = ltc_layout_values(&texels->layout);
    return other.input &&
           read_copy(&(job){.loaded = &other, .table = in->table}, manifest, copy, folder) ==
               LTCFIT_OK &&
           ltc_layout_values(&other.input->texels.layout) == values && other.notes.count == 0 &&
           ltc_values_agree(other.input->texels.values, texels->values, values);
}

/* Whether a change to one of a copy's files spoils the folder. Someone may have deleted or
 * reformatted a further copy, which they do not need or have left as good as it was. */
static bool is_spoilt(const job *in, const ltc_manifest *manifest, const ltc_copy *copy,
                      const ltc_copy *read, const char *folder) {
    char path[LTC_PATH_SIZE];
    bool any_left = false;
    for (int i = 0; i < copy->file_count; i++)
        any_left |= state_of(NULL, folder, copy->files[i], path) != MISSING;
    return copy <= read || (any_left && !still_agrees(in, manifest, copy, folder));
}

/* Lists each file that is missing or changed, as a fault or in a note. `read`, the copy that was
 * read, is NULL for a closed form. */
static ltcfit_status list_changes(job *in, const ltc_manifest *manifest, const ltc_copy *read,
                                  const char *folder) {
    char path[LTC_PATH_SIZE];
    for (const ltc_listed_file *file = manifest->files;
         file < manifest->files + manifest->file_count; file++) {
        const file_state state = state_of(manifest, folder, file->name, path);
        if (file->earlier || state == AS_WRITTEN)
            continue;
        bool fault = false;
        for (const ltc_copy *copy = manifest->copies;
             copy < manifest->copies + manifest->copy_count; copy++)
            fault |=
                index_in_copy(copy, file->name) >= 0 && is_spoilt(in, manifest, copy, read, folder);
        if (state == MISSING && !fault && !in->options.accept_changed)
            continue;
        LTC_TRY(ltc_names_add(
            fault ? &in->loaded->faults : &in->loaded->notes, in->error, "%s %s%s", path,
            state == MISSING ? "is missing, though " LTC_MANIFEST_NAME " lists it"
                             : "does not match the checksum in " LTC_MANIFEST_NAME
                               ": it is truncated, edited or from another run",
            fault ? "; name a table's files to read just those, as they are" : ""));
    }
    return LTCFIT_OK;
}

static ltcfit_status read_closed_form(job *in, const ltc_manifest *manifest, const char *path) {
    ltcfit_loaded *loaded = in->loaded;
    const size_t index = in->table;
    if (ltc_restates(&in->options.reading) || in->options.from)
        return LTC_FAIL(in->error, in->options.from ? LTCFIT_BAD_FILE : LTCFIT_BAD_CALL,
                        "%s: it holds a closed form, which has no layout and no texels", path);
    if (manifest->edited)
        return LTC_FAIL(in->error, LTCFIT_BAD_FILE,
                        "%s: it does not match its checksum; write the folder again", path);
    LTC_TRY(ltc_closed_form_table(&manifest->closed_forms[index], &loaded->table, in->error));
    loaded->table->brdf = manifest->brdfs[index];
    loaded->table->f0 = manifest->f0[index];
    loaded->layout = ltcfit_layout_for(&loaded->table->grid, loaded->table->form);
    loaded->layout.horizon = manifest->horizon;
    loaded->described = loaded->input->as_written = true;
    LTC_TRY(ltc_texels_of(loaded->table, loaded->layout, &loaded->input->texels, in->error));
    return add_once(&loaded->files, path, in->error);
}

static ltcfit_status read_folder(job *in, const ltc_manifest *manifest, const char *folder) {
    char path[LTC_PATH_SIZE];
    LTC_TRY(pick(in, &manifest, manifest->anisotropic));
    if (manifest->uncorrected && !manifest->target &&
        state_of(manifest, folder, "ltc.glsl", path) != MISSING)
        LTC_TRY(ltc_names_add(&in->loaded->notes, in->error,
                              "the shaders in %s are from 0.1.0, and shade as a stock shader does; "
                              "`ltcfit convert` writes today's",
                              folder));
    if (manifest->closed_form_count > 0) {
        LTC_TRY(read_closed_form(in, manifest, ltc_path_join(folder, LTC_MANIFEST_NAME, path)));
        return list_changes(in, manifest, NULL, folder);
    }
    const ltc_copy *copy = manifest->copies, *end = copy + manifest->copy_count;
    while (copy < end && find_file(manifest, copy, folder, MISSING, path) >= 0)
        copy++;
    find_file(manifest, manifest->copies, folder, MISSING, path);
    if (copy == end)
        return LTC_FAIL(in->error, LTCFIT_BAD_FILE,
                        "%s is missing, though " LTC_MANIFEST_NAME " lists it", path);
    if (places_textures(&in->options.reading))
        return LTC_FAIL(in->error, LTCFIT_BAD_CALL,
                        "%s" LTC_MANIFEST_NAME " gives the table's arrays, size, encoding and "
                        "binding; to state others, name the table's files",
                        folder);
    const bool changed = find_file(manifest, copy, folder, CHANGED, path) >= 0;
    in->loaded->input->as_written =
        !changed && !manifest->edited && !in->options.from && !ltc_restates(&in->options.reading);
    if (changed && !in->options.accept_changed)
        return LTC_FAIL(in->error, LTCFIT_BAD_FILE,
                        "%s does not match the checksum in " LTC_MANIFEST_NAME
                        ": it is truncated, edited or from another run; write the folder again, "
                        "or name the table's files to read them as they are",
                        path);
    LTC_TRY(read_copy(in, manifest, copy, folder));
    return list_changes(in, manifest, copy, folder);
}

/* The copy that these files belong to, if all of them are in the folder and the rest is there too.
 */
static const ltc_copy *copy_of_files(const ltc_manifest *manifest, const ltcfit_names *paths,
                                     const char *folder) {
    for (int c = 0; manifest && c < manifest->copy_count; c++) {
        const ltc_copy *copy = &manifest->copies[c];
        char path[LTC_PATH_SIZE];
        bool all = find_file(manifest, copy, folder, MISSING, path) < 0;
        for (size_t i = 0; all && i < paths->count; i++) {
            ltc_path_join(folder, ltc_path_name(paths->items[i]), path);
            all = index_in_copy(copy, ltc_path_name(path)) >= 0 &&
                  ltc_same_file(path, paths->items[i]);
        }
        if (all)
            return copy;
    }
    return NULL;
}

/* A manifest beside the files, or a line of one within them, may describe them. Sets `claimed` if
 * one speaks of them, even falsely. */
static ltcfit_status read_if_described(job *in, const ltcfit_names *paths, const char *folder,
                                       const ltc_manifest *beside, bool *claimed) {
    char path[LTC_PATH_SIZE];
    const ltc_manifest *part =
        beside && copy_of_files(beside->anisotropic, paths, folder) ? beside->anisotropic : beside;
    const ltc_copy *copy = part ? copy_of_files(part, paths, folder) : NULL;
    *claimed = copy != NULL;
    /* A file that stands for one BRDF of several names the table that is meant. */
    if (copy && copy->array_count > 0 && copy->file_count > 1 && paths->count == 1)
        in->options.brdf =
            ltc_label_title(&part->brdfs[index_in_copy(copy, ltc_path_name(paths->items[0]))]);
    if (copy && find_file(part, copy, folder, CHANGED, path) < 0) {
        LTC_TRY(pick(in, &part, NULL));
        return read_copy(in, part, copy, folder);
    }
    ltc_manifest *line = ltc_manifest_read_lines(paths, claimed);
    part = line;
    ltcfit_status status = line ? pick(in, &part, NULL) : LTCFIT_OK;
    if (line && status == LTCFIT_OK)
        status = ltc_read_described(line, line->copies, paths, in->table, in->loaded, in->error);
    free(line);
    return status == LTCFIT_BAD_FILE ? LTCFIT_OK : status; /* so they are anyone's */
}

static ltcfit_status read_files(job *in, const ltcfit_names *paths, const char *folder,
                                const ltc_manifest *beside) {
    bool claimed = false;
    if (!places_textures(&in->options.reading))
        LTC_TRY(read_if_described(in, paths, folder, beside, &claimed));
    for (size_t i = 0; i < paths->count; i++)
        LTC_TRY(add_once(&in->loaded->files, paths->items[i], in->error));
    if (in->loaded->described)
        return LTCFIT_OK;
    ltc_names_free(&in->loaded->brdfs);
    in->loaded->choices = 0;
    if (claimed)
        LTC_TRY(
            ltc_names_add(&in->loaded->notes, in->error,
                          "%s: the files do not match their checksums or each other, so they are "
                          "edited, out of order or from different runs; they were read as anyone's",
                          paths->items[0]));
    return ltc_read_bare(paths, &in->options, in->loaded, in->error);
}

static ltcfit_status read_paths(job *in, const char *const *paths, size_t count) {
    const bool is_folder = ltc_path_inspect(paths[0]).kind == LTC_PATH_FOLDER;
    char folder[LTC_PATH_SIZE], path[LTC_PATH_SIZE];
    ltc_path_folder(is_folder ? ltc_path_join(paths[0], "", path) : paths[0], folder);
    ltc_path_join(folder, LTC_MANIFEST_NAME, path);
    LTC_OWNED ltc_manifest *manifest = NULL;
    const ltcfit_status opened = ltc_manifest_read(path, &manifest, in->error);
    /* Naming the manifest, or the code of its closed form, is naming the folder. */
    const ltc_listed_file *code = ltc_manifest_find(manifest, ltc_path_name(paths[0]));
    bool names_folder = is_folder ? count == 1
                                  : code && !code->earlier && manifest->closed_form_count > 0 &&
                                        ltc_file_has_checksum(paths[0], code->checksum);
    for (size_t i = 0; i < count; i++)
        names_folder |= ltc_same_file(paths[i], path);
    LTC_TRY(names_folder ? opened : LTCFIT_OK);
    const ltc_manifest *whole = names_folder ? manifest : NULL;
    __attribute__((cleanup(ltc_names_free))) ltcfit_names files = {0}, others = {0};
    const ltcfit_status listed = ltc_list_table_files(paths, count, &files, &others, in->error);
    LTC_TRY(whole && listed != LTCFIT_NO_MEMORY ? LTCFIT_OK : listed);
    LTC_TRY(whole ? read_folder(in, whole, folder) : read_files(in, &files, folder, manifest));
    LTC_TRY(ltc_note_unused_files(&others, whole, in->loaded, in->error));
    for (size_t i = 0; i < count && !is_folder; i++)
        LTC_TRY(add_once(&in->loaded->files, paths[i], in->error));
    return LTCFIT_OK;
}

static ltcfit_status interpret(job *in) {
    ltcfit_loaded *loaded = in->loaded;
    const ltcfit_target *from = in->options.from;
    const ltcfit_reading *reading = &in->options.reading;
    const char *path = loaded->files.items[0];
    const bool restated = ltc_restates(reading);
    ltc_way known[LTC_MAX_LAYOUTS] = {{loaded->target, loaded->layout, *reading}};
    loaded->input->texels.planar = reading->planar;
    loaded->described |= from != NULL;
    if (from)
        *known = (ltc_way){from, from->layout, *reading};
    else if (!loaded->described && ltc_list_layouts(loaded->input, known) == 0)
        known->layout = ltcfit_layout_for(&loaded->input->texels.layout.grid, (ltcfit_form){0});
    ltcfit_error cause;
    if (ltc_suit_layout(loaded->input, known, &cause) != LTCFIT_OK) {
        if (restated)
            return LTC_FAIL(in->error, LTCFIT_BAD_CALL, "%s is not as stated: %s", path,
                            cause.message);
        if (from)
            return LTC_FAIL(in->error, LTCFIT_BAD_FILE,
                            "%s: it lacks the axes or the channels of the target %s", path,
                            from->name);
        return LTC_FAIL(
            in->error, LTCFIT_BAD_FILE,
            "%s: it has too few channels to hold a matrix; name all of the table's files", path);
    }
    loaded->target = known->target;
    loaded->layout = known->layout;
    const ltcfit_channel needed =
        reading->fresnel ? LTCFIT_CHANNEL_FRESNEL : LTCFIT_CHANNEL_MAGNITUDE;
    if ((reading->fresnel || reading->magnitude_scale > 0) &&
        !ltc_layout_holds(&loaded->layout, needed))
        return LTC_FAIL(in->error, LTCFIT_BAD_CALL, "%s is not as stated: it has no %s channel",
                        path, ltc_channel_name(needed));
    LTC_TRY(ltc_note_unused_channels(loaded, in->error));
    return ltc_read_table(loaded->input, known, &loaded->table, in->error);
}

ltcfit_status ltcfit_load(const char *const *paths, size_t count,
                          const ltcfit_load_options *options, ltcfit_loaded *loaded,
                          ltcfit_error *error) {
    LTC_NEED(error, loaded);
    *loaded = (ltcfit_loaded){0};
    LTC_NEED(error, paths);
    if (count < 1 || count > LTC_MAX_PATHS)
        return LTC_FAIL(error, LTCFIT_BAD_CALL, "a table is read from 1 to %d paths, not %zu",
                        LTC_MAX_PATHS, count);
    for (size_t i = 0; i < count; i++)
        LTC_NEED(error, paths[i]);
    if (options)
        LTC_TRY(verify_reading(&options->reading, error));
    loaded->input = calloc(1, sizeof *loaded->input);
    if (!loaded->input)
        return LTC_OUT_OF_MEMORY(error);
    loaded->input->texels.f0 = 1;
    job in = {options ? *options : (ltcfit_load_options){0}, loaded, error, 0};
    loaded->input->reading = in.options.reading;
    ltcfit_status status = read_paths(&in, paths, count);
    loaded->from_manifest = loaded->described && !in.options.from;
    if (status == LTCFIT_OK && !loaded->table)
        status = interpret(&in);
    if (status == LTCFIT_OK && options && options->stacked && loaded->table->brdf.layer_count > 0)
        status = ltc_load_stack(paths, count, *options, loaded, error);
    if (status != LTCFIT_OK)
        ltcfit_loaded_free(loaded);
    return status;
}

void ltcfit_loaded_free(ltcfit_loaded *loaded) {
    if (!loaded)
        return;
    ltcfit_table_free(loaded->table);
    ltcfit_table_free(loaded->corrected);
    if (loaded->input)
        free(loaded->input->texels.values);
    free(loaded->input);
    ltc_names_free(&loaded->files);
    ltc_names_free(&loaded->brdfs);
    ltc_names_free(&loaded->notes);
    ltc_names_free(&loaded->faults);
    *loaded = (ltcfit_loaded){0};
}
