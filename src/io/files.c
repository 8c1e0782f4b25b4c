#include "io/files.h"

#include "base/system.h"
#include "io/text.h"

#ifdef _WIN32
#define SEPARATORS "/\\"
#else
#define SEPARATORS "/"
#endif

enum { LONGEST_PATH = 3839, NAME_SIZE = 64, STREAM_CHUNK = 1 << 16 };

static ltcfit_status fail(const char *path, const char *what, ltcfit_error *error) {
    return LTC_FAIL(error, LTCFIT_BAD_FILE, "%s: cannot %s: %s", path, what, strerror(errno));
}

const char *ltc_path_name(const char *path) {
    const char *name = path + strlen(path);
    while (name > path && !strchr(SEPARATORS, name[-1]))
        name--;
    return name;
}

const char *ltc_path_join(const char *folder, const char *name, char path[LTC_PATH_SIZE]) {
    ltc_format(path, LTC_PATH_SIZE, "%s%s%s", folder, *ltc_path_name(folder) ? "/" : "", name);
    return path;
}

const char *ltc_path_folder(const char *path, char folder[LTC_PATH_SIZE]) {
    ltc_format(folder, LTC_PATH_SIZE, "%.*s", (int)(ltc_path_name(path) - path), path);
    return folder;
}

bool ltc_names_have_file(const ltcfit_names *paths, const char *path) {
    for (size_t i = 0; i < paths->count; i++)
        if (ltc_same_file(paths->items[i], path))
            return true;
    return false;
}

bool ltc_path_has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && strlen(dot + 1) == strlen(extension) && ltc_starts_with_word(dot + 1, extension);
}

static ltcfit_status too_large(const char *path, size_t limit, ltcfit_error *error) {
    return LTC_FAIL(error, LTCFIT_BAD_FILE, "%s: the file is past the limit of %zu bytes", path,
                    limit);
}

static ltcfit_status read_rest(FILE *file, const char *path, size_t size, size_t limit,
                               ltc_text *bytes, ltcfit_error *error) {
    const size_t start = bytes->size;
    for (size_t wanted = size + 1; !feof(file); wanted = STREAM_CHUNK) {
        char *end = ltc_text_reserve(bytes, wanted);
        if (!end)
            return LTC_OUT_OF_MEMORY(error);
        const size_t count = fread(end, 1, wanted, file), total = bytes->size - start + count;
        end[count] = '\0';
        bytes->size += count;
        if (ferror(file))
            return fail(path, "read", error);
        if (total > limit)
            return too_large(path, limit, error);
    }
    return LTCFIT_OK;
}

ltcfit_status ltc_file_read(const char *path, size_t limit, ltc_text *bytes, ltcfit_error *error) {
    const ltc_path_info info = ltc_path_inspect(path);
    if (info.kind == LTC_PATH_FOLDER)
        return LTC_FAIL(error, LTCFIT_BAD_FILE, "%s: is a folder, not a file", path);
    if (info.size > limit)
        return too_large(path, limit, error);
    FILE *file = ltc_file_open(path, LTC_OPEN_READ);
    if (!file)
        return fail(path, "read", error);
    const ltcfit_status status = read_rest(file, path, (size_t)info.size, limit, bytes, error);
    fclose(file);
    return status;
}

char *ltc_file_find(const char *path, const char *text, char *head, size_t size) {
    FILE *file =
        ltc_path_inspect(path).kind == LTC_PATH_FILE ? ltc_file_open(path, LTC_OPEN_READ) : NULL;
    if (!file)
        return NULL;
    size = fread(head, 1, size - 1, file);
    fclose(file);
    head[size] = '\0';
    char *found = NULL;
    for (size_t at = 0; at < size && !found; at += strlen(head + at) + 1)
        found = strstr(head + at, text);
    return found;
}

static ltcfit_status make_folders(ltc_staging *staging, ltcfit_error *error) {
    const char *folder = staging->folder;
    char path[LTC_PATH_SIZE];
    for (size_t end = 1; ltc_path_inspect(folder).kind != LTC_PATH_FOLDER; end++) {
        end += strcspn(folder + end, SEPARATORS);
        ltc_format(path, sizeof path, "%.*s", (int)end, folder);
        const bool made = ltc_folder_make(path);
        const int reason = errno == EEXIST ? ENOTDIR : errno;
        if (!made && ltc_path_inspect(path).kind != LTC_PATH_FOLDER) {
            errno = reason;
            return fail(path, "make the folder", error);
        }
        if (made && !staging->made_from)
            staging->made_from = end;
        if (!folder[end])
            break;
    }
    return LTCFIT_OK;
}

#define STAGED ".ltcfit-staged-"

const char *ltc_staging_path(const ltc_staging *staging, int index, char path[LTC_PATH_SIZE]) {
    char name[NAME_SIZE];
    ltc_format(name, sizeof name, STAGED "%d", index);
    return ltc_path_join(staging->folder, name, path);
}

/* A process that was killed leaves its staged files behind. */
static void remove_if_staged(void *staging, const char *name) {
    char path[LTC_PATH_SIZE];
    if (strncmp(name, STAGED, strlen(STAGED)) == 0)
        ltc_file_remove(ltc_path_join(((ltc_staging *)staging)->folder, name, path));
}

ltcfit_status ltc_staging_begin(ltc_staging *staging, const char *folder, ltcfit_error *error) {
    *staging = (ltc_staging){.folder = folder};
    if (!*folder)
        return LTC_FAIL(error, LTCFIT_BAD_CALL, "the folder's name is empty");
    if (strlen(folder) > LONGEST_PATH)
        return LTC_FAIL(error, LTCFIT_BAD_FILE, "%.80s...: the path is too long", folder);
    LTC_TRY(make_folders(staging, error));
    staging->lock = ltc_folder_lock(folder);
    ltc_folder_list(folder, remove_if_staged, staging);
    return LTCFIT_OK;
}

/* Flushes and closes a text's file. `path` is for the message. */
static ltcfit_status close_file(ltc_text *bytes, const char *path, ltcfit_error *error) {
    ltc_text_flush(bytes, 0);
    const bool closed = fclose(bytes->file) == 0;
    bytes->file = NULL;
    bytes->flushed = 0;
    if (bytes->write_error)
        errno = bytes->write_error;
    if (bytes->write_error || !closed)
        return fail(path, "write", error);
    return bytes->failed ? LTC_OUT_OF_MEMORY(error) : LTCFIT_OK;
}

ltcfit_status ltc_text_save(ltc_text *text, const char *path, ltcfit_error *error) {
    text->file = ltc_file_open(path, LTC_OPEN_WRITE);
    return text->file ? close_file(text, path, error) : fail(path, "write", error);
}

ltcfit_status ltc_staging_finish(ltc_staging *staging, ltcfit_error *error) {
    char path[LTC_PATH_SIZE];
    if (!staging->bytes.file)
        return LTCFIT_OK;
    ltc_path_join(staging->folder, staging->names[staging->count - 1], path);
    return close_file(&staging->bytes, path, error);
}

ltcfit_status ltc_staging_add(ltc_staging *staging, const char *name, ltcfit_error *error) {
    LTC_TRY(ltc_staging_finish(staging, error));
    if (!*name || ltc_path_name(name) != name)
        return LTC_FAIL(error, LTCFIT_BAD_CALL, "%s: '%s' is not a file's name", staging->folder,
                        name);
    for (int i = 0; i < staging->count; i++)
        if (staging->names[i] && strcmp(name, staging->names[i]) == 0)
            return LTC_FAIL(error, LTCFIT_BAD_CALL, "two of the files asked for would be named %s",
                            name);
    char path[LTC_PATH_SIZE], staged[LTC_PATH_SIZE];
    const ltc_path_info old = ltc_path_inspect(ltc_path_join(staging->folder, name, path));
    if (old.kind == LTC_PATH_MISSING && errno == ENAMETOOLONG)
        return fail(path, "write", error);
    if (old.kind == LTC_PATH_FOLDER)
        return LTC_FAIL(error, LTCFIT_BAD_FILE, "%s: cannot write: it is a folder", path);
    staging->bytes.file =
        ltc_file_open(ltc_staging_path(staging, staging->count, staged), LTC_OPEN_NEW);
    if (!staging->bytes.file)
        return fail(path, "write", error);
    setvbuf(staging->bytes.file, NULL, _IONBF, 0);
    staging->names[staging->count++] = name;
    return LTCFIT_OK;
}

ltcfit_status ltc_staging_commit(ltc_staging *staging, ltcfit_error *error) {
    LTC_TRY(ltc_staging_finish(staging, error));
    char staged[LTC_PATH_SIZE], path[LTC_PATH_SIZE];
    for (int i = 0; i < staging->count; i++) {
        ltc_staging_path(staging, i, staged);
        if (!staging->names[i])
            ltc_file_remove(staged);
        else if (!ltc_file_replace(staged, ltc_path_join(staging->folder, staging->names[i], path)))
            return fail(path, "replace", error);
    }
    staging->count = 0;
    staging->made_from = 0;
    return LTCFIT_OK;
}

void ltc_staging_end(ltc_staging *staging) {
    char path[LTC_PATH_SIZE];
    if (staging->bytes.file)
        fclose(staging->bytes.file);
    ltc_text_free(&staging->bytes);
    for (int i = 0; i < staging->count; i++)
        ltc_file_remove(ltc_staging_path(staging, i, path));
    ltc_folder_unlock(staging->lock);
    ltc_format(path, sizeof path, "%s", staging->folder);
    for (size_t end = strlen(path); staging->made_from && end >= staging->made_from; end--) {
        if (strchr(SEPARATORS, path[end])) { /* or the end */
            path[end] = '\0';
            ltc_folder_remove(path);
        }
    }
}

ltcfit_status ltc_write_file(const char *path, const void *bytes, size_t size,
                             ltcfit_error *error) {
    const ltc_path_info old = ltc_path_inspect(path);
    char resolved[LTC_PATH_SIZE];
    const bool followed =
        old.is_link && old.kind == LTC_PATH_FILE && ltc_link_resolve(path, resolved, LTC_PATH_SIZE);
    path = followed ? resolved : path;
    /* Renaming over /dev/stdout or /dev/null would replace the link or the device itself. */
    if ((old.is_link && !followed) || old.kind == LTC_PATH_DEVICE)
        return ltc_text_save(&(ltc_text){.data = (char *)bytes, .size = size}, path, error);
    const char *name = ltc_path_name(path);
    char folder[LTC_PATH_SIZE];
    ltc_staging staging;
    LTC_TRY(ltc_staging_begin(&staging, name > path ? ltc_path_folder(path, folder) : ".", error));
    ltcfit_status status = ltc_staging_add(&staging, name, error);
    ltc_text_append(&staging.bytes, bytes, size);
    if (status == LTCFIT_OK)
        status = ltc_staging_commit(&staging, error);
    ltc_staging_end(&staging);
    return status;
}

ltcfit_status ltc_names_add_path(ltcfit_names *names, const char *folder, const char *name,
                                 ltcfit_error *error) {
    char path[LTC_PATH_SIZE];
    ltc_path_join(folder, name, path);
    return ltc_names_add(names, error, "%s", path);
}
