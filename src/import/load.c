/* From paths to a table: which files, and what describes them. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/system.h"
#include "base/text.h"
#include "import/read.h"
#include "io/files.h"
#include "io/image.h"
#include "pack/layout.h"
#include "table/table.h"

typedef struct job {
    ltcfit_load_options options;
    ltcfit_loaded *loaded;
    ltcfit_error *error;
    char chosen[128]; /* the BRDF that a file of a set stands for */
} job;

bool ltc_places_textures(const ltcfit_reading *reading) {
    return reading->arrays || reading->size_count || reading->gives_encoding ||
           reading->gives_binding;
}

bool ltc_restates(const ltcfit_reading *reading) {
    return ltc_places_textures(reading) || reading->axis_count || reading->gives_matrix ||
           reading->gives_unit || reading->texture_count || reading->gives_second ||
           reading->exchanged || reading->bottom_up || reading->transposed || reading->fresnel ||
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

static void folder_of(const char *path, char folder[LTC_PATH_SIZE]) {
    snprintf(folder, LTC_PATH_SIZE, "%.*s", (int)(ltc_path_name(path) - path), path);
}

static ltcfit_status add_once(ltcfit_names *names, const char *name, ltcfit_error *error) {
    for (size_t i = 0; i < names->count; i++)
        if (strcmp(names->items[i], name) == 0)
            return LTCFIT_OK;
    return ltc_names_add(names, error, "%s", name);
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
    LTC_TRY(ltc_read_described(manifest, copy, files, &in->options, in->loaded, in->error));
    return ltc_names_add_path(files, folder, LTC_MANIFEST_NAME, in->error);
}

/* Whether a further copy, whose bytes have changed, still holds the table that was read. */
static bool still_agrees(const job *in, const ltc_manifest *manifest, const ltc_copy *copy,
                         const char *folder) {
    ltcfit_loaded other = {.input = calloc(1, sizeof *other.input)};
    const ltcfit_texels *texels = &in->loaded->input->texels;
    const size_t values = ltc_layout_values(&texels->layout);
    const bool agrees = other.input &&
                        read_copy(&(job){.options = in->options, .loaded = &other}, manifest, copy,
                                  folder) == LTCFIT_OK &&
                        ltc_layout_values(&other.input->texels.layout) == values &&
                        other.notes.count == 0 &&
                        ltc_values_agree(other.input->texels.values, texels->values, values);
    ltcfit_loaded_free(&other);
    return agrees;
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

static ltcfit_status read_folder(job *in, const ltc_manifest *manifest, const char *folder) {
    char path[LTC_PATH_SIZE];
    if (manifest->uncorrected && !manifest->target &&
        state_of(manifest, folder, "ltc.glsl", path) != MISSING)
        LTC_TRY(ltc_names_add(&in->loaded->notes, in->error,
                              "the shaders in %s are from 0.1.0, and shade as a stock shader does; "
                              "`ltcfit convert` writes today's",
                              folder));
    if (manifest->closed_form_count > 0) {
        ltc_path_join(folder, LTC_MANIFEST_NAME, path);
        LTC_TRY(add_once(&in->loaded->files, path, in->error));
        LTC_TRY(ltc_read_closed_form(manifest, path, &in->options, in->loaded, in->error));
        return list_changes(in, manifest, NULL, folder);
    }
    const ltc_copy *copy = manifest->copies, *end = copy + manifest->copy_count;
    while (copy < end && find_file(manifest, copy, folder, MISSING, path) >= 0)
        copy++;
    find_file(manifest, manifest->copies, folder, MISSING, path);
    if (copy == end)
        return LTC_FAIL(in->error, LTCFIT_BAD_FILE,
                        "%s is missing, though " LTC_MANIFEST_NAME " lists it", path);
    if (ltc_places_textures(&in->options.reading))
        return LTC_FAIL(in->error, LTCFIT_BAD_CALL,
                        "%s" LTC_MANIFEST_NAME " gives the table's arrays, size, encoding and "
                        "binding; to state others, name the table's files",
                        folder);
    if (!in->options.accept_changed && find_file(manifest, copy, folder, CHANGED, path) >= 0)
        return LTC_FAIL(in->error, LTCFIT_BAD_FILE,
                        "%s does not match the checksum in " LTC_MANIFEST_NAME
                        ": it is truncated, edited or from another run; write the folder again, "
                        "or name the table's files to read them as they are",
                        path);
    LTC_TRY(read_copy(in, manifest, copy, folder));
    return list_changes(in, manifest, copy, folder);
}

/* Reads the part of a set that holds the table, and then lists the tables of both parts. */
static ltcfit_status read_set(job *in, const ltc_manifest *manifest, const char *folder) {
    const ltcfit_load_options asked = in->options;
    const ltc_manifest *part, *second = manifest->anisotropic;
    size_t index;
    LTC_TRY(ltc_pick_in_set(manifest, second, &asked, in->loaded, &part, &index, in->error));
    in->options.brdf = NULL;
    in->options.index = index;
    LTC_TRY(read_folder(in, part, folder));
    return ltc_pick_in_set(manifest, second, &asked, in->loaded, &part, &index, in->error);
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

/* A manifest beside the files, or a line of one within them, may describe them. */
static ltcfit_status read_files(job *in, const ltcfit_names *paths) {
    char folder[LTC_PATH_SIZE], path[LTC_PATH_SIZE];
    folder_of(paths->items[0], folder);
    ltc_manifest *manifest;
    ltc_manifest_read(ltc_path_join(folder, LTC_MANIFEST_NAME, path), &manifest, NULL);
    const bool bare = ltc_places_textures(&in->options.reading);
    const ltc_manifest *part = manifest && copy_of_files(manifest->anisotropic, paths, folder)
                                   ? manifest->anisotropic
                                   : manifest;
    const ltc_copy *copy = bare || !part ? NULL : copy_of_files(part, paths, folder);
    bool claimed = copy != NULL;
    ltcfit_status status = LTCFIT_OK;
    /* A file that stands for one BRDF of several names the table that is meant. */
    if (copy && copy->array_count > 0 && copy->file_count > 1 && paths->count == 1) {
        const ltcfit_brdf_label *label =
            &part->brdfs[index_in_copy(copy, ltc_path_name(paths->items[0]))];
        ltc_format(in->chosen, sizeof in->chosen, "%s", ltc_label_title(label));
        in->options.brdf = in->chosen;
    }
    if (copy && find_file(part, copy, folder, CHANGED, path) < 0) {
        status = read_copy(in, part, copy, folder);
    } else if (!bare) {
        free(manifest);
        manifest = ltc_manifest_read_lines(paths, &claimed);
        if (manifest)
            status = ltc_read_described(manifest, manifest->copies, paths, &in->options, in->loaded,
                                        in->error);
        status = status == LTCFIT_BAD_FILE ? LTCFIT_OK : status; /* so they are anyone's */
    }
    free(manifest);
    for (size_t i = 0; i < paths->count && status == LTCFIT_OK; i++)
        status = add_once(&in->loaded->files, paths->items[i], in->error);
    if (status != LTCFIT_OK || in->loaded->described)
        return status;
    if (claimed)
        LTC_TRY(
            ltc_names_add(&in->loaded->notes, in->error,
                          "%s: the files do not match their checksums or each other, so they are "
                          "edited, out of order or from different runs; they were read as anyone's",
                          paths->items[0]));
    return ltc_read_bare(paths, &in->options, in->loaded, in->error);
}

/* Whether the manifest at this path holds closed forms, and lists the file as code for them. */
static bool is_closed_form_code(const char *manifest_path, const char *file) {
    ltc_manifest *manifest;
    ltc_manifest_read(manifest_path, &manifest, NULL);
    const ltc_listed_file *listed = ltc_manifest_find(manifest, ltc_path_name(file));
    const bool is_code = listed && !listed->earlier && manifest->closed_form_count > 0 &&
                         ltc_file_has_checksum(file, listed->checksum);
    free(manifest);
    return is_code;
}

/* Notes those of `paths` that were not read, unless the manifest lists them for this table. */
static ltcfit_status note_unused(job *in, const ltcfit_names *paths, const ltc_manifest *manifest) {
    char unused[512] = "";
    for (size_t i = 0; i < paths->count; i++) {
        const char *name = ltc_path_name(paths->items[i]);
        const ltc_listed_file *listed = ltc_manifest_find(manifest, name);
        bool used = listed && !listed->earlier;
        for (size_t k = 0; k < in->loaded->files.count; k++)
            used |= ltc_same_file(in->loaded->files.items[k], paths->items[i]);
        if (!used)
            ltc_list_add(unused, sizeof unused, paths->items[i]);
    }
    return *unused ? ltc_names_add(&in->loaded->notes, in->error, "these files were not used: %s",
                                   unused)
                   : LTCFIT_OK;
}

static ltcfit_status read_paths(job *in, const char *const *paths, size_t count) {
    const bool is_folder = ltc_path_inspect(paths[0]).kind == LTC_PATH_FOLDER;
    char folder[LTC_PATH_SIZE], path[LTC_PATH_SIZE];
    if (is_folder)
        ltc_path_join(paths[0], "", folder);
    else
        folder_of(paths[0], folder);
    ltc_path_join(folder, LTC_MANIFEST_NAME, path);
    /* Naming the manifest, alone or among the folder's other files, is naming the folder. */
    bool names_folder = is_folder ? count == 1 : is_closed_form_code(path, paths[0]);
    for (size_t i = 0; i < count; i++)
        names_folder |= ltc_same_file(paths[i], path);
    ltc_manifest *manifest = NULL;
    if (names_folder)
        LTC_TRY(ltc_manifest_read(path, &manifest, in->error));
    ltcfit_names files = {0}, others = {0};
    ltcfit_status status = ltc_list_table_files(paths, count, &files, &others, in->error);
    if (manifest && status != LTCFIT_NO_MEMORY)
        status = read_set(in, manifest, folder);
    else if (status == LTCFIT_OK)
        status = read_files(in, &files);
    if (status == LTCFIT_OK)
        status = note_unused(in, &others, manifest);
    for (size_t i = 0; i < count && status == LTCFIT_OK && !is_folder; i++)
        status = add_once(&in->loaded->files, paths[i], in->error);
    ltc_names_free(&files);
    ltc_names_free(&others);
    free(manifest);
    return status;
}

static ltcfit_status interpret(job *in) {
    ltcfit_loaded *loaded = in->loaded;
    const ltcfit_target *from = in->options.from;
    const ltcfit_reading *reading = &in->options.reading;
    const char *path = loaded->files.items[0];
    const bool restated = ltc_restates(reading);
    ltc_known_layout known[LTC_MAX_LAYOUTS] = {{loaded->target, loaded->layout}};
    loaded->described |= from != NULL;
    loaded->input->stated = loaded->described;
    if (from)
        *known = (ltc_known_layout){from, from->layout};
    else if (!loaded->described && ltc_list_layouts(loaded->input, known) == 0)
        *known = (ltc_known_layout){
            NULL, ltcfit_layout_for(&loaded->input->texels.layout.grid, (ltcfit_form){0})};
    ltcfit_error cause;
    const bool suited = loaded->described ? !from && !restated : known->target != NULL;
    if (!suited && ltc_suit_layout(loaded->input, &known->layout, &cause) != LTCFIT_OK) {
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
        !ltc_layout_find(&loaded->layout, needed, NULL, NULL))
        return LTC_FAIL(in->error, LTCFIT_BAD_CALL, "%s is not as stated: it has no %s channel",
                        path, ltc_channel_name(needed));
    return ltc_read_table(loaded->input, &loaded->layout, &loaded->table, in->error);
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
    job in = {options ? *options : (ltcfit_load_options){0}, loaded, error, ""};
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
