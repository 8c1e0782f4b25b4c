/* Putting a bundle's files in place of those that an earlier run left in the folder. */
#include "base/system.h"
#include "bundle/bundle.h"
#include "bundle/overwrite.h"

/* The output of this name in the folder, with the checksum that a manifest lists for it. */
static ltc_output output_of(const ltc_bundle *bundle, const ltc_manifest *manifest,
                            const char *name, char path[LTC_PATH_SIZE]) {
    const ltc_listed_file *file = ltc_manifest_find(manifest, name);
    const ltcfit_store_options *options = &bundle->request.options;
    return (ltc_output){ltc_path_join(bundle->staging.folder, name, path),
                        file ? file->checksum : 0, .force = options->force,
                        .inputs = &options->inputs};
}

static bool is_users(const ltc_bundle *bundle, const ltc_manifest *manifest, const char *name) {
    char path[LTC_PATH_SIZE];
    const ltc_output output = output_of(bundle, manifest, name, path);
    return ltc_output_is_input(&output) || ltc_output_is_taken(&output);
}

/* Whether the folder's table has exactly the numbers that the bundle's would in its encoding. */
static bool holds_same_table(ltc_bundle *bundle, const char *folder, const ltc_manifest *old) {
    ltc_packed packed;
    bool same =
        ltc_manifests_share_table(old, &bundle->manifest) &&
        ltc_bundle_texels(bundle, old->copies[0].layout.encoding, &packed, NULL) == LTCFIT_OK;
    for (int i = 0; same && i < packed.layout.table_count; i++) {
        LTC_LOCAL(ltcfit_loaded) held = {0};
        ltcfit_table *made = NULL;
        same = ltcfit_load(&folder, 1, &(ltcfit_load_options){.index = (size_t)i}, &held, NULL) ==
                   LTCFIT_OK &&
               ltc_unpack(&packed, i, &made, NULL) == LTCFIT_OK &&
               memcmp(made->lobes, held.table->lobes,
                      ltc_table_lobes(made) * sizeof *made->lobes) == 0;
        ltcfit_table_free(made);
    }
    return same;
}

static bool is_left_over(const ltc_bundle *bundle, const char *name) {
    char path[LTC_PATH_SIZE];
    const ltc_listed_file *file = ltc_manifest_find(&bundle->manifest, name);
    return !(file && file - bundle->manifest.files < bundle->staging.count) &&
           ltc_path_inspect(ltc_path_join(bundle->staging.folder, name, path)).kind ==
               LTC_PATH_FILE;
}

/* Other formats of the same table stay, and its other shaders are written anew. Sets `same`. */
static ltcfit_status refresh_shaders(ltc_bundle *bundle, const ltc_manifest *old, bool *same,
                                     ltcfit_error *error) {
    bool any = false;
    for (int i = 0; old && i < old->file_count; i++)
        any |= !old->files[i].earlier && is_left_over(bundle, old->files[i].name);
    *same = any && holds_same_table(bundle, bundle->staging.folder, old);
    char name[LTC_NAME_SIZE];
    for (ltcfit_language language = 0; *same && language < LTCFIT_LANGUAGES; language++)
        if (is_left_over(bundle, ltc_usual_name(bundle, ltc_shader_endings[language], name)) &&
            !is_users(bundle, old, name))
            LTC_TRY(ltc_bundle_add_shader(bundle, language, error));
    return LTCFIT_OK;
}

/* The engine that a listed file was written for; NULL for those under the usual names. */
static const ltcfit_target *engine_of(const ltc_manifest *manifest, const ltc_listed_file *file) {
    const bool usual = strncmp(file->name, "ltc.", 4) == 0 || strncmp(file->name, "ltc_", 4) == 0;
    if (file->earlier || !manifest->target)
        return file->engine;
    return !usual || ltc_target_names_file(manifest->target, file->name) ? manifest->target : NULL;
}

/* Whether it is an engine's add-on or function, which is of use as long as one of the engine's
 * table files stays in the folder. */
static bool serves_staying_table(const ltc_bundle *bundle, const ltc_manifest *old,
                                 const ltc_listed_file *code) {
    const ltcfit_target *engine = engine_of(old, code);
    bool stays = false;
    for (const ltc_listed_file *file = old->files; file < old->files + old->file_count; file++)
        stays |= engine && engine_of(old, file) == engine &&
                 ltc_target_names_file(engine, file->name) && is_left_over(bundle, file->name);
    return stays && !ltc_target_names_file(engine, code->name);
}

/* Makes the staged modules import a module by its new name. */
static ltcfit_status redirect_imports(ltc_staging *staging, const char *old, const char *new,
                                      ltcfit_error *error) {
    char path[LTC_PATH_SIZE], import[LTC_NAME_SIZE + 4];
    ltc_format(import, sizeof import, "\"./%s\"", old);
    LTC_TRY(ltc_staging_finish(staging, error));
    for (int i = 0; i < staging->count; i++) {
        if (!ltc_path_has_extension(staging->names[i], "js") &&
            !ltc_path_has_extension(staging->names[i], "ts"))
            continue;
        LTC_LOCAL(ltc_text) before = {0};
        LTC_LOCAL(ltc_text) after = {0};
        LTC_TRY(ltc_file_read(ltc_staging_path(staging, i, path), SIZE_MAX, &before, error));
        const char *rest = before.data;
        for (const char *at; (at = strstr(rest, import)); rest = at + strlen(import))
            ltc_text_printf(&after, "%.*s\"./%s\"", (int)(at - rest), rest, new);
        ltc_text_puts(&after, rest);
        LTC_TRY(ltc_text_save(&after, path, error));
    }
    return LTCFIT_OK;
}

/* Where another engine's code has a name, the new files of that stem add their target's to it. */
static ltcfit_status make_way(ltc_bundle *bundle, const ltc_manifest *old, ltcfit_error *error) {
    ltc_manifest *new = &bundle->manifest;
    for (int i = 0; old && new->target &&i < old->file_count; i++) {
        const ltc_listed_file *held = &old->files[i];
        if (!ltc_manifest_find(new, held->name) || engine_of(old, held) == new->target ||
            !serves_staying_table(bundle, old, held))
            continue;
        const size_t stem = strcspn(held->name, ".");
        for (ltc_listed_file *file = new->files; file < new->files + new->file_count; file++) {
            if (strncmp(file->name, held->name, stem + 1) != 0)
                continue;
            const ltc_listed_file usual = *file;
            ltc_format(file->name, sizeof file->name, "%.*s-%s%s", (int)stem, usual.name,
                       new->target->name, usual.name + stem);
            LTC_TRY(redirect_imports(&bundle->staging, usual.name, file->name, error));
            LTC_TRY(ltc_names_add(&bundle->notes, error,
                                  "%s has its own %s here, so use %s in its place",
                                  engine_of(old, held)->name, usual.name, file->name));
        }
    }
    return LTCFIT_OK;
}

/* Settles what becomes of a file of the user's that has a staged file's name. */
static ltcfit_status settle(ltc_bundle *bundle, const ltc_output *output, int index,
                            ltcfit_error *error) {
    if (bundle->is_example[index]) {
        bundle->staging.names[index] = NULL;
        return ltc_names_add(&bundle->notes, error,
                             "%s has been edited, and stays; delete it to get the example again",
                             output->path);
    }
    LTC_TRY(ltc_output_verify(output, error));
    return ltc_names_add(&bundle->notes, error, "replaced %s, which %s", output->path,
                         output->checksum ? "had been edited" : "was not known as ltcfit's");
}

typedef struct places {
    ltc_bundle *bundle;
    const ltc_manifest *old;
    bool users[LTC_MAX_LISTED_FILES];
} places;

/* Even jobs read a staged file, and odd ones the file that it would replace. */
static ltcfit_status read_place(void *context, size_t job, ltcfit_error *error) {
    places *all = context;
    ltc_listed_file *file = &all->bundle->manifest.files[job / 2];
    char path[LTC_PATH_SIZE];
    if (job % 2)
        all->users[job / 2] = is_users(all->bundle, all->old, file->name);
    else if (!ltc_file_checksum(ltc_staging_path(&all->bundle->staging, (int)(job / 2), path),
                                &file->checksum))
        return LTC_FAIL(error, LTCFIT_BAD_FILE, "%s: cannot read back what was written", path);
    return LTCFIT_OK;
}

static ltcfit_status verify_places(ltc_bundle *bundle, const ltc_manifest *old,
                                   ltcfit_error *error) {
    char path[LTC_PATH_SIZE];
    /* A manifest holds its own checksum, which reading it has tested. */
    ltc_output output = output_of(bundle, NULL, LTC_MANIFEST_NAME, path);
    output.checksum = old ? old->checksum : 0;
    output.force |= old && !old->edited;
    LTC_TRY(ltc_output_verify(&output, error));
    LTC_TRY(ltc_staging_finish(&bundle->staging, error));
    places all = {bundle, old, {false}};
    LTC_TRY(ltc_run(&bundle->runner, 2 * (size_t)bundle->staging.count, read_place, &all, error));
    for (int i = 0; i < bundle->staging.count; i++) {
        const ltc_listed_file *file = &bundle->manifest.files[i];
        /* A file that already has its new bytes loses nothing, so a killed run can be repeated. */
        output = output_of(bundle, old, file->name, path);
        if (all.users[i] && is_users(bundle, &bundle->manifest, file->name))
            LTC_TRY(settle(bundle, &output, i, error));
    }
    return LTCFIT_OK;
}

static bool is_shader(const char *name) {
    bool found = false;
    for (ltcfit_language language = 0; language < LTCFIT_LANGUAGES; language++)
        found |= ltc_path_has_extension(name, ltc_shader_endings[language] + 1);
    return found;
}

/* Under the usual names, files of another table would pass for part of this one, so they are stale,
 * as is any shader that was not written anew. An engine's table stays with its code, and so does
 * any file that has been edited. */
static ltcfit_status sort_leftovers(ltc_bundle *bundle, const ltc_manifest *old, bool same,
                                    ltcfit_names *stale, ltcfit_error *error) {
    ltc_manifest *manifest = &bundle->manifest;
    for (int i = 0; old && i < old->file_count; i++) {
        ltc_listed_file file = old->files[i];
        if (!is_left_over(bundle, file.name) || manifest->file_count == LTC_MAX_LISTED_FILES)
            continue;
        char path[LTC_PATH_SIZE];
        ltc_path_join(bundle->staging.folder, file.name, path);
        file.engine = engine_of(old, &file);
        const bool stays = file.engine ? ltc_target_names_file(file.engine, file.name) ||
                                             serves_staying_table(bundle, old, &old->files[i])
                                       : file.earlier;
        const bool edited = is_users(bundle, old, file.name);
        if (!stays && !edited && (!same || file.engine || is_shader(file.name))) {
            LTC_TRY(ltc_names_add(stale, error, "%s", path));
            continue;
        }
        if (!stays && edited && !file.earlier)
            LTC_TRY(ltc_names_add(&bundle->notes, error,
                                  "%s stays, but belongs to the table that was here before", path));
        file.earlier |= stays || edited;
        manifest->files[manifest->file_count++] = file;
    }
    return LTCFIT_OK;
}

/* The manifest goes last: after a kill between two renames, the old one exposes the mix. */
static ltcfit_status write_files(ltc_bundle *bundle, ltcfit_names *written, ltcfit_error *error) {
    ltc_staging *staging = &bundle->staging;
    LTC_TRY(ltc_staging_add(staging, LTC_MANIFEST_NAME, error));
    ltc_manifest_write(&bundle->manifest, bundle->request.options.command, &staging->bytes);
    for (int i = 0; i < staging->count; i++)
        if (staging->names[i])
            LTC_TRY(ltc_names_add(written, error, "%s", staging->names[i]));
    return ltc_staging_commit(staging, error);
}

ltcfit_status ltc_bundle_commit(ltc_bundle *bundle, ltcfit_names *written, ltcfit_error *error) {
    const char *folder = bundle->staging.folder;
    char path[LTC_PATH_SIZE];
    LTC_OWNED ltc_manifest *old = NULL;
    if (ltc_manifest_read(ltc_path_join(folder, LTC_MANIFEST_NAME, path), &old, NULL) ==
        LTCFIT_NO_MEMORY)
        return LTC_OUT_OF_MEMORY(error);
    __attribute__((cleanup(ltc_names_free))) ltcfit_names stale = {0};
    bool same;
    LTC_TRY(refresh_shaders(bundle, old, &same, error));
    LTC_TRY(make_way(bundle, old, error));
    LTC_TRY(verify_places(bundle, old, error));
    LTC_TRY(sort_leftovers(bundle, old, same, &stale, error));
    LTC_TRY(write_files(bundle, written, error));
    for (size_t i = 0; i < stale.count; i++)
        LTC_TRY(ltc_names_add(&bundle->notes, error, "%s %s, which an earlier run left",
                              ltc_file_remove(stale.items[i]) ? "removed" : "could not remove",
                              stale.items[i]));
    return LTCFIT_OK;
}
