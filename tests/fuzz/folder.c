/* Fuzzes the manifest and the whole load path. An input is a folder's files, each led by a mark and
 * a line with its name. They are written under fuzz-scratch/ in the working directory. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for memmem */
#include <stdlib.h>
#include <string.h>

#include "base/system.h"
#include "base/text.h"

#define FOLDER "fuzz-scratch"
#define MARK "\n--file--"

enum { MAX_FILES = 8, PATH_SIZE = 64 };

static void remove_file(void *user, const char *name) {
    (void)user;
    char path[512];
    ltc_format(path, sizeof path, FOLDER "/%s", name);
    if (*name != '.')
        ltc_file_remove(path);
}

static bool write_file(const char *at, const char *end, char path[PATH_SIZE]) {
    const char *line_end = memchr(at, '\n', (size_t)(end - at));
    if (!line_end || *at == '.' || memchr(at, '/', (size_t)(line_end - at)))
        return false;
    ltc_format(path, PATH_SIZE, FOLDER "/%.*s", (int)(line_end - at), at);
    FILE *file = ltc_file_open(path, LTC_OPEN_WRITE);
    if (!file)
        return false;
    fwrite(line_end + 1, 1, (size_t)(end - line_end - 1), file);
    fclose(file);
    return true;
}

static void load(const char *const *paths, size_t count, ltcfit_load_options options) {
    ltcfit_loaded loaded;
    ltcfit_error error = {""};
    if (ltcfit_load(paths, count, &options, &loaded, &error) != LTCFIT_OK) {
        if (!*error.message)
            abort();
        return;
    }
    ltcfit_lobe lobes[LTCFIT_MAX_LOBES];
    ltcfit_table_lookup(loaded.table, (ltcfit_point){1, 0, 1, 1}, lobes);
    ltcfit_loaded_free(&loaded);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    ltc_folder_make(FOLDER);
    ltc_folder_list(FOLDER, remove_file, NULL);
    char paths[MAX_FILES][PATH_SIZE];
    const char *named[MAX_FILES], *end = (const char *)bytes + size;
    size_t count = 0;
    for (const char *at = memmem(bytes, size, MARK, strlen(MARK)), *next; at && count < MAX_FILES;
         at = next) {
        at += strlen(MARK);
        next = memmem(at, (size_t)(end - at), MARK, strlen(MARK));
        named[count] = paths[count];
        count += write_file(at, next ? next : end, paths[count]);
    }
    load((const char *[]){FOLDER}, 1, (ltcfit_load_options){.accept_changed = size % 2});
    /* The input's length picks what the user states. */
    const ltcfit_reading reading = {.size_count = size % 3 ? 0 : 2,
                                    .sizes = {2, 2 + (int)(size % 2)},
                                    .exchanged = size % 5 == 0,
                                    .bottom_up = size % 7 == 0,
                                    .planar = size % 11 == 0,
                                    .centred = size % 13 == 0,
                                    .arrays = size % 17 ? NULL : "ltc.ktx2:1,ltc.ktx2:0"};
    if (count > 0)
        load(named, count,
             (ltcfit_load_options){.from = ltcfit_target_at(size % 32), .reading = reading});
    return 0;
}
