/* Preloaded into ltcfit: the FAULT_AT-th of its calls that write or rename a file raises the signal
 * FAULT_SIGNAL or, if that is 0, finds the disk full. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for RTLD_NEXT */
#include <dlfcn.h>
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static long setting(const char *name) {
    const char *text = getenv(name);
    return text ? strtol(text, NULL, 10) : 0;
}

static int strikes(void) {
    static long calls;
    if (++calls != setting("FAULT_AT"))
        return 0;
    kill(getpid(), (int)setting("FAULT_SIGNAL"));
    errno = ENOSPC;
    return setting("FAULT_SIGNAL") == 0;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
size_t fwrite(const void *bytes, size_t size, size_t count, FILE *file) {
    const __typeof__(&fwrite) real = (__typeof__(&fwrite))dlsym(RTLD_NEXT, "fwrite");
    return fileno(file) > STDERR_FILENO && strikes() ? 0 : real(bytes, size, count, file);
}

int rename(const char *from, const char *to) {
    if (setting("FAULT_SIGNAL"))
        strikes();
    return ((__typeof__(&rename))dlsym(RTLD_NEXT, "rename"))(from, to);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
