/* Which files hold the table, where no manifest says so. */
#include "base/system.h"
#include "import/read.h"
#include "io/container.h"
#include "io/files.h"
#include "pack/targets.h"

typedef struct listing {
    const char *folder;
    ltcfit_names *files, *others;
    size_t rank; /* of those files */
    bool named;  /* by the user, and not found in a folder */
    ltcfit_status status;
} listing;

/* Textures come before source code, and any container that is not listed here last. */
static const char *const extensions[] = {"dds",  "ktx2", "exr", "npy", "bin", "raw", "h",  "hpp",
                                         "c",    "cc",   "cpp", "cs",  "js",  "mjs", "ts", "rs",
                                         "json", "inc",  "mat", "csv", "tsv", "png", "txt"};
enum { LISTED = LTC_COUNT(extensions), EXTENSIONS = LISTED + LTCFIT_FORMATS };

static const char *extension_at(size_t index) {
    return index < LISTED ? extensions[index]
                          : ltc_container_of((ltcfit_format)(index - LISTED))->extension;
}

/* Lower is better; SIZE_MAX is no table. */
static size_t rank_of(const char *name) {
    bool known = ltc_name_contains(name, "ltc");
    for (size_t i = 0; ltcfit_target_at(i); i++)
        known |= ltc_target_names_file(ltcfit_target_at(i), name);
    if (*name == '.' || ltc_name_contains(name, "preview") || ltc_name_contains(name, "licen"))
        return SIZE_MAX;
    for (size_t i = 0; i < EXTENSIONS; i++)
        if (ltc_path_has_extension(name, extension_at(i)))
            return i + (known ? 0 : EXTENSIONS);
    return SIZE_MAX;
}

static void add(listing *list, ltcfit_names *names, const char *path) {
    if (names->count <= LTC_MAX_PATHS && list->status == LTCFIT_OK)
        list->status = ltc_names_add(names, NULL, "%s", path);
}

static void consider(listing *list, const char *path, size_t rank) {
    if (list->named || rank < EXTENSIONS)
        add(list, list->others, path);
    if (rank > list->rank)
        return;
    if (rank < list->rank)
        ltc_names_free(list->files);
    list->rank = rank;
    add(list, list->files, path);
}

static void consider_entry(void *user, const char *name) {
    listing *list = user;
    char path[LTC_PATH_SIZE];
    ltc_path_join(list->folder, name, path);
    const size_t rank = rank_of(name);
    if (rank != SIZE_MAX && ltc_path_inspect(path).kind == LTC_PATH_FILE)
        consider(list, path, rank);
}

static ltcfit_status consider_named(listing *list, const char *const *paths, size_t count,
                                    ltcfit_error *error) {
    for (size_t i = 0; i < count; i++) {
        for (size_t earlier = 0; earlier < i; earlier++)
            if (ltc_same_file(paths[earlier], paths[i]))
                return LTC_FAIL(error, LTCFIT_BAD_CALL, "%s is named twice", paths[i]);
        if (count > 1 && ltc_path_inspect(paths[i]).kind == LTC_PATH_FOLDER)
            return LTC_FAIL(error, LTCFIT_BAD_FILE,
                            "%s: is a folder; name one folder, or the files of one table",
                            paths[i]);
        /* What is no file wins, so that reading it says what is wrong. */
        const bool ranked = count > 2 && ltc_path_inspect(paths[i]).kind == LTC_PATH_FILE;
        consider(list, paths[i], ranked ? rank_of(ltc_path_name(paths[i])) : 0);
    }
    return LTCFIT_OK;
}

/* Orders ltc_1, ltc_2, ltc_1b, ltc_2b, as the stream does. */
static int compare_paths(const void *a, const void *b) {
    const char *one = ltc_path_name(*(char *const *)a), *other = ltc_path_name(*(char *const *)b);
    const size_t length = strlen(one), other_length = strlen(other);
    const int order = length == other_length ? strcmp(one, other) : length < other_length ? -1 : 1;
    return order ? order : strcmp(*(char *const *)a, *(char *const *)b);
}

ltcfit_status ltc_list_table_files(const char *const *paths, size_t count, ltcfit_names *files,
                                   ltcfit_names *others, ltcfit_error *error) {
    listing list = {.folder = paths[0], .files = files, .others = others, .rank = SIZE_MAX};
    list.named = count > 1 || ltc_path_inspect(paths[0]).kind != LTC_PATH_FOLDER;
    if (list.named)
        LTC_TRY(consider_named(&list, paths, count, error));
    else if (!ltc_folder_list(list.folder, consider_entry, &list))
        return LTC_FAIL(error, LTCFIT_BAD_FILE, "%s: %s", list.folder, strerror(errno));
    if (list.status != LTCFIT_OK)
        return LTC_OUT_OF_MEMORY(error);
    if (files->count == 0 || files->count > LTC_MAX_PATHS)
        return LTC_FAIL(error, LTCFIT_BAD_FILE, "%s: the folder has no manifest and %s",
                        list.folder,
                        files->count ? "too many files to choose from" : "no table file");
    qsort(files->items, files->count, sizeof *files->items, compare_paths);
    if (others->count > 0)
        qsort(others->items, others->count, sizeof *others->items, compare_paths);
    return LTCFIT_OK;
}
