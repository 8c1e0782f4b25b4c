/* Linked into the host, this refuses one allocation: number STARVE_AT of those that the shared
 * library STARVE_LIBRARY asks for. It then leaves a file named "starved". */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for dladdr */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* NOLINTNEXTLINE(bugprone-reserved-identifier): glibc's own allocator */
void *__libc_malloc(size_t), *__libc_calloc(size_t, size_t), *__libc_realloc(void *, size_t);

static bool refuses(const void *caller) {
    static atomic_long asked;
    const char *library = getenv("STARVE_LIBRARY"), *at = getenv("STARVE_AT");
    Dl_info info;
    if (!library || !at || !dladdr(caller, &info) || !strstr(info.dli_fname, library) ||
        ++asked != strtol(at, NULL, 10))
        return false;
    close(creat("starved", 0666));
    errno = ENOMEM;
    return true;
}

void *malloc(size_t size) {
    return refuses(__builtin_return_address(0)) ? NULL : __libc_malloc(size);
}

void *calloc(size_t nmemb, size_t size) {
    return refuses(__builtin_return_address(0)) ? NULL : __libc_calloc(nmemb, size);
}

void *realloc(void *ptr, size_t size) {
    return refuses(__builtin_return_address(0)) ? NULL : __libc_realloc(ptr, size);
}
