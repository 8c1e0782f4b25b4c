/* Reading files, and replacing them so that a fault loses nothing. */
#pragma once

#include "base/common.h"

/* Appends a whole file to `bytes`, or refuses one of more than `limit` bytes. Messages begin with
 * the path. */
ltcfit_status ltc_file_read(const char *path, size_t limit, ltc_text *bytes, ltcfit_error *error);

/* Fills `head` with a file's first bytes and a NUL, and returns where `text` is among them, or
 * NULL. */
char *ltc_file_find(const char *path, const char *text, char *head, size_t size);

/* What follows a path's last separator. */
const char *ltc_path_name(const char *path);

/* Writes the path of a name within a folder, which may be "", and returns it. */
#define LTC_PATH_SIZE 4352
const char *ltc_path_join(const char *folder, const char *name, char path[LTC_PATH_SIZE]);

/* Writes what comes before a path's name, and returns it. */
const char *ltc_path_folder(const char *path, char folder[LTC_PATH_SIZE]);

/* Whether one of the paths leads to this file. */
bool ltc_names_have_file(const ltcfit_names *paths, const char *path);

ltcfit_status ltc_names_add_path(ltcfit_names *names, const char *folder, const char *name,
                                 ltcfit_error *error);

/* Whether the path ends in a dot and this extension, in either case. */
bool ltc_path_has_extension(const char *path, const char *extension);

/* Files that are written beside their places, and take them only once all are whole. Other files
 * are left alone, and writers to one folder take turns. */
#define LTC_MAX_STAGED 512
typedef struct ltc_staging {
    const char *folder, *names[LTC_MAX_STAGED];
    int count;
    size_t made_from; /* the length of the first part of `folder` that had to be made, or 0 */
    intptr_t lock;
    ltc_text bytes; /* of the last file */
} ltc_staging;

/* Makes the folder and its parents. If it succeeds, call ltc_staging_end. */
ltcfit_status ltc_staging_begin(ltc_staging *staging, const char *folder, ltcfit_error *error);

/* Finishes the last file and opens another, whose contents go to `staging->bytes`. The caller keeps
 * the name. */
ltcfit_status ltc_staging_add(ltc_staging *staging, const char *name, ltcfit_error *error);

/* Finishes the last file, so that it can be read at its path. */
ltcfit_status ltc_staging_finish(ltc_staging *staging, ltcfit_error *error);
const char *ltc_staging_path(const ltc_staging *staging, int index, char path[LTC_PATH_SIZE]);

/* Renames the files into place, in order, but for any whose name has been set to NULL. */
ltcfit_status ltc_staging_commit(ltc_staging *staging, ltcfit_error *error);

/* Removes what was not committed, and the folders that were made only for that. */
void ltc_staging_end(ltc_staging *staging);

/* Empties a text straight into a file. */
ltcfit_status ltc_text_save(ltc_text *text, const char *path, ltcfit_error *error);

/* Writes a file, making its folder if need be. An earlier file is replaced in one step, so it stays
 * whole if this fails. Paths are UTF-8, here and throughout the library. */
ltcfit_status ltc_write_file(const char *path, const void *bytes, size_t size, ltcfit_error *error);
