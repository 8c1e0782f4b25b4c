#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for strtod_l, flock and affinity */
#include "base/system.h"

#include <fcntl.h>
#include <locale.h>
#include <sys/stat.h>

#ifndef _WIN32

#include <dirent.h>
#include <dlfcn.h>
#include <sched.h>
#include <sys/file.h>
#include <unistd.h>
#ifdef __APPLE__
#include <xlocale.h>
#endif

double ltc_parse_number(const char *text, char **end) {
    const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    const double value = strtod_l(text, end, plain);
    freelocale(plain);
    return value;
}

int ltc_core_count(void) {
#ifdef __linux__
    cpu_set_t cores;
    if (sched_getaffinity(0, sizeof cores, &cores) == 0)
        return CPU_COUNT(&cores);
#endif
    const long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 1 ? (int)online : 1;
}

void *ltc_library_open(const char *path, ltcfit_error *error) {
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        ltc_set_message(error, "%s", dlerror());
    return library;
}

void *ltc_library_symbol(void *library, const char *name) { return dlsym(library, name); }

void ltc_library_close(void *library) { dlclose(library); }

ltc_path_info ltc_path_inspect(const char *path) {
    struct stat status;
    ltc_path_info info = {.is_link = lstat(path, &status) == 0 && S_ISLNK(status.st_mode)};
    if (stat(path, &status) != 0)
        return info;
    info.kind = S_ISREG(status.st_mode)   ? LTC_PATH_FILE
                : S_ISDIR(status.st_mode) ? LTC_PATH_FOLDER
                                          : LTC_PATH_DEVICE;
    info.size = (uint64_t)status.st_size;
    return info;
}

bool ltc_same_file(const char *a, const char *b) {
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

bool ltc_link_resolve(const char *path, char *resolved, size_t size) {
    const bool is_stream = strncmp(path, "/dev/", 5) == 0 || strncmp(path, "/proc/", 6) == 0;
    char *whole = is_stream ? NULL : realpath(path, NULL);
    const bool found = whole && strlen(whole) < size;
    if (found)
        memcpy(resolved, whole, strlen(whole) + 1);
    free(whole);
    return found;
}

FILE *ltc_file_open(const char *path, ltc_open_mode mode) {
    return fopen(path, mode == LTC_OPEN_READ ? "rbe" : mode == LTC_OPEN_WRITE ? "wbe" : "wbxe");
}

bool ltc_file_remove(const char *path) { return unlink(path) == 0; }

bool ltc_file_replace(const char *from, const char *to) { return rename(from, to) == 0; }

bool ltc_folder_make(const char *path) { return mkdir(path, 0777) == 0; }

bool ltc_folder_remove(const char *path) { return rmdir(path) == 0; }

bool ltc_folder_list(const char *path, void (*visit)(void *user, const char *name), void *user) {
    DIR *folder = opendir(path);
    if (!folder)
        return false;
    for (const struct dirent *entry; (entry = readdir(folder));)
        visit(user, entry->d_name);
    closedir(folder);
    return true;
}

intptr_t ltc_folder_lock(const char *path) {
    const int folder = open(path, O_RDONLY | O_CLOEXEC);
    while (folder >= 0 && flock(folder, LOCK_EX) != 0 && errno == EINTR)
        continue;
    return folder;
}

void ltc_folder_unlock(intptr_t lock) {
    if (lock >= 0)
        close((int)lock);
}

#else

#include <direct.h>
#include <io.h>
#include <windows.h>

enum { PATH_SIZE = 4096 };

/* The path and a suffix in UTF-16, or an empty path, which every call refuses. */
static wchar_t *widen(const char *path, const char *suffix, wchar_t *wide) {
    char whole[3 * PATH_SIZE];
    ltc_format(whole, sizeof whole, "%s%s", path, suffix);
    if (!MultiByteToWideChar(CP_UTF8, 0, whole, -1, wide, PATH_SIZE))
        wide[0] = 0;
    return wide;
}
#define WIDE(path, suffix) widen(path, suffix, (wchar_t[PATH_SIZE]){0})

double ltc_parse_number(const char *text, char **end) {
    const _locale_t plain = _create_locale(LC_ALL, "C");
    const double value = _strtod_l(text, end, plain);
    _free_locale(plain);
    return value;
}

int ltc_core_count(void) { return (int)GetActiveProcessorCount(ALL_PROCESSOR_GROUPS); }

void *ltc_library_open(const char *path, ltcfit_error *error) {
    void *library = LoadLibraryW(WIDE(path, ""));
    if (!library)
        ltc_set_message(error, "%s: Windows error %u", path, (unsigned)GetLastError());
    return library;
}

void *ltc_library_symbol(void *library, const char *name) {
    return (void *)GetProcAddress(library, name);
}

void ltc_library_close(void *library) { FreeLibrary(library); }

ltc_path_info ltc_path_inspect(const char *path) {
    const wchar_t *wide = WIDE(path, "");
    const DWORD attributes = GetFileAttributesW(wide);
    if (attributes == INVALID_FILE_ATTRIBUTES) {
        errno = ENOENT;
        return (ltc_path_info){0};
    }
    ltc_path_info info = {.kind = LTC_PATH_FOLDER,
                          .is_link = attributes & FILE_ATTRIBUTE_REPARSE_POINT};
    struct _stat64 status;
    if (!(attributes & FILE_ATTRIBUTE_DIRECTORY)) {
        const bool regular = _wstat64(wide, &status) == 0 && S_ISREG(status.st_mode);
        info.kind = regular ? LTC_PATH_FILE : LTC_PATH_DEVICE;
        info.size = regular ? (uint64_t)status.st_size : 0;
    }
    return info;
}

static HANDLE open_to_ask(const char *path) {
    return CreateFileW(WIDE(path, ""), 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                       NULL, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
}

bool ltc_link_resolve(const char *path, char *resolved, size_t size) {
    const HANDLE file = open_to_ask(path);
    if (file == INVALID_HANDLE_VALUE)
        return false;
    wchar_t wide[PATH_SIZE];
    const DWORD length = GetFinalPathNameByHandleW(file, wide, PATH_SIZE, 0);
    CloseHandle(file);
    return length > 0 && length < PATH_SIZE &&
           WideCharToMultiByte(CP_UTF8, 0, wide, -1, resolved, (int)size, NULL, NULL);
}

static bool identify(const char *path, BY_HANDLE_FILE_INFORMATION *identity) {
    const HANDLE file = open_to_ask(path);
    if (file == INVALID_HANDLE_VALUE)
        return false;
    const bool known = GetFileInformationByHandle(file, identity);
    CloseHandle(file);
    return known;
}

bool ltc_same_file(const char *a, const char *b) {
    BY_HANDLE_FILE_INFORMATION first, second;
    return identify(a, &first) && identify(b, &second) &&
           first.dwVolumeSerialNumber == second.dwVolumeSerialNumber &&
           first.nFileIndexHigh == second.nFileIndexHigh &&
           first.nFileIndexLow == second.nFileIndexLow;
}

FILE *ltc_file_open(const char *path, ltc_open_mode mode) {
    if (mode != LTC_OPEN_NEW)
        return _wfopen(WIDE(path, ""), mode == LTC_OPEN_READ ? L"rb" : L"wb");
    const int file =
        _wopen(WIDE(path, ""), _O_WRONLY | _O_CREAT | _O_EXCL | _O_BINARY, _S_IREAD | _S_IWRITE);
    return file < 0 ? NULL : _fdopen(file, "wb");
}

bool ltc_folder_remove(const char *path) { return RemoveDirectoryW(WIDE(path, "")); }

bool ltc_file_remove(const char *path) { return _wremove(WIDE(path, "")) == 0; }

bool ltc_file_replace(const char *from, const char *to) {
    errno = EACCES;
    return MoveFileExW(WIDE(from, ""), WIDE(to, ""), MOVEFILE_REPLACE_EXISTING);
}

bool ltc_folder_make(const char *path) { return _wmkdir(WIDE(path, "")) == 0; }

bool ltc_folder_list(const char *path, void (*visit)(void *user, const char *name), void *user) {
    struct _wfinddata_t entry;
    const intptr_t search = _wfindfirst(WIDE(path, "\\*"), &entry);
    if (search == -1)
        return false;
    do {
        char name[3 * MAX_PATH];
        if (WideCharToMultiByte(CP_UTF8, 0, entry.name, -1, name, sizeof name, NULL, NULL))
            visit(user, name);
    } while (_wfindnext(search, &entry) == 0);
    _findclose(search);
    return true;
}

intptr_t ltc_folder_lock(const char *path) {
    for (;; Sleep(10)) {
        const HANDLE lock = CreateFileW(WIDE(path, "\\.ltcfit-lock"), GENERIC_WRITE, 0, NULL,
                                        OPEN_ALWAYS, FILE_FLAG_DELETE_ON_CLOSE, NULL);
        if (lock != INVALID_HANDLE_VALUE || GetLastError() != ERROR_SHARING_VIOLATION)
            return (intptr_t)lock;
    }
}

void ltc_folder_unlock(intptr_t lock) {
    if ((HANDLE)lock != INVALID_HANDLE_VALUE)
        CloseHandle((HANDLE)lock);
}

#endif
