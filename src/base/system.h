/* Every call that differs between operating systems. Paths are UTF-8. A call on files that returns
 * false or NULL leaves its reason in errno. */
#pragma once

#include "base/common.h"

/* strtod with a decimal point in every locale. */
double ltc_parse_number(const char *text, char **end);

/* How many cores this process may run on. */
int ltc_core_count(void);

/* Loads a shared library, or returns NULL with the system's reason in `error`. */
void *ltc_library_open(const char *path, ltcfit_error *error);
void *ltc_library_symbol(void *library, const char *name);
void ltc_library_close(void *library);

typedef enum ltc_path_kind {
    LTC_PATH_MISSING,
    LTC_PATH_FILE,
    LTC_PATH_FOLDER,
    LTC_PATH_DEVICE /* or a pipe */
} ltc_path_kind;

typedef struct ltc_path_info {
    ltc_path_kind kind; /* of what a link leads to */
    bool is_link;
    uint64_t size;
} ltc_path_info;

ltc_path_info ltc_path_inspect(const char *path);

/* Whether both paths exist and lead to one file, however they are spelled or linked. */
bool ltc_same_file(const char *a, const char *b);

/* Writes where a link finally leads. Fails for a link that leads nowhere, and for one such as
 * /dev/stdout that stands for an open stream. */
bool ltc_link_resolve(const char *path, char *resolved, size_t size);

typedef enum ltc_open_mode {
    LTC_OPEN_READ,
    LTC_OPEN_WRITE,
    LTC_OPEN_NEW /* fails if the name is taken, even by a link */
} ltc_open_mode;

FILE *ltc_file_open(const char *path, ltc_open_mode mode);
bool ltc_file_remove(const char *path);

/* Renames in one step, over any file at `to`. */
bool ltc_file_replace(const char *from, const char *to);

bool ltc_folder_make(const char *path);
bool ltc_folder_remove(const char *path); /* only if it is empty */

/* Calls `visit` with each name in a folder, "." and ".." among them, in no set order. */
bool ltc_folder_list(const char *path, void (*visit)(void *user, const char *name), void *user);

/* Waits until no other thread or process holds the folder, where its file system has locks. The
 * lock ends with the process. */
intptr_t ltc_folder_lock(const char *path);
void ltc_folder_unlock(intptr_t lock);
