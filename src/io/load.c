/* From a path to images: which container is this? */
#include <string.h>

#include "io/census.h"
#include "io/files.h"
#include "io/numbers.h"

#define LFS_POINTER "version https://git-lfs"

/* Files that users may take for tables, and what to tell them. */
static const struct {
    const char *magic, *what;
} strangers[] = {
    {"\x1f\x8b", "compressed with gzip; unpack it first"},
    {"\x28\xb5\x2f\xfd", "compressed with zstd; unpack it first"},
    {"\3757zXZ", "compressed with xz; unpack it first"},
    {"PK\x03\x04", "a zip archive, such as .npz or .xlsx; unpack it or save it as CSV"},
    {"\xabKTX 11", "a KTX 1 texture; only KTX 2 is read"},
    {"\xff\xd8\xff", "a JPEG image, which cannot hold a table"},
    {"MATLAB ", "MATLAB's binary format; save it as text"},
    {LFS_POINTER, "a Git LFS pointer; run git lfs pull to get the file"},
};

static bool starts_with(const char *data, size_t size, const char *magic) {
    return magic && size >= strlen(magic) && memcmp(data, magic, strlen(magic)) == 0;
}

static bool is_text(const char *data, size_t size) {
    for (size_t i = 0; i < size; i++)
        if ((unsigned char)data[i] < ' ' && (!data[i] || !strchr("\t\n\v\f\r\x1a", data[i])))
            return false;
    return true;
}

static ltcfit_format text_format(const char *path, const char *data, size_t size) {
    if (ltc_path_has_extension(path, "csv") || ltc_path_has_extension(path, "tsv"))
        return LTCFIT_FORMAT_CSV;
    if (ltc_path_has_extension(path, "mat"))
        return LTCFIT_FORMAT_OCTAVE;
    /* Code shows a bracket or a slash outside # comments. Octave's files state a type first. */
    bool in_comment = false;
    for (size_t i = 0; i < size; i++) {
        if (!in_comment && starts_with(data + i, size - i, "# type: "))
            return LTCFIT_FORMAT_OCTAVE;
        in_comment = (data[i] == '#' && !starts_with(data + i, size - i, "#[")) ||
                     (in_comment && data[i] != '\n' && data[i] != '\r');
        if (!in_comment && strchr("[{/", data[i]))
            return LTCFIT_FORMAT_C;
    }
    return LTCFIT_FORMAT_CSV;
}

ltcfit_status ltc_container_recognise(const char *path, const char *data, size_t size,
                                      ltcfit_format *format, ltcfit_error *error) {
    if (size == 0)
        return LTC_FAIL(error, LTCFIT_BAD_FILE, "the file is empty");
    size = size < LTC_SCREEN_BYTES ? size : LTC_SCREEN_BYTES;
    for (*format = 0; *format < LTCFIT_FORMATS; ++*format)
        if (starts_with(data, size, ltc_container_of(*format)->magic))
            return LTCFIT_OK;
    *format = LTCFIT_FORMAT_RAW;
    if ((ltc_path_has_extension(path, "bin") || ltc_path_has_extension(path, "raw")) &&
        !starts_with(data, size, LFS_POINTER))
        return LTCFIT_OK;
    for (size_t i = 0; i < LTC_COUNT(strangers); i++)
        if (starts_with(data, size, strangers[i].magic))
            return LTC_FAIL(error, LTCFIT_BAD_FILE, "it is %s", strangers[i].what);
    for (ltcfit_format named = 0; named < LTCFIT_FORMATS; named++) {
        const ltc_container *container = ltc_container_of(named);
        if (container->magic && ltc_path_has_extension(path, container->extension))
            return LTC_FAIL(error, LTCFIT_BAD_FILE, "it is truncated or not a %s file",
                            container->name);
    }
    if (starts_with(data, size, "\xff\xfe") || starts_with(data, size, "\xfe\xff"))
        return LTC_FAIL(error, LTCFIT_BAD_FILE, "it is UTF-16 text; save it as UTF-8");
    if (!is_text(data, size))
        return LTC_FAIL(error, LTCFIT_BAD_FILE,
                        "it is not a table in a known format; name raw values *.bin or *.raw");
    *format = text_format(path, data, size);
    return LTCFIT_OK;
}

typedef struct loading {
    const char *path;
    ltcfit_format format;
    ltcfit_encoding raw_encoding;
    const ltc_images *images;
} loading;

static ltcfit_status with_path(const char *path, ltcfit_status status, ltcfit_error *error) {
    if (status != LTCFIT_OK && error)
        ltc_set_message(error, "%s: %s", path, error->message);
    return status;
}

static ltcfit_status recognise(void *user, const char *head, size_t size, size_t file_size,
                               ltcfit_error *error) {
    loading *load = user;
    ltcfit_status status = ltc_container_recognise(load->path, head, size, &load->format, error);
    if (status == LTCFIT_OK)
        status = ltc_take_census(load->path, load->format, load->raw_encoding, file_size,
                                 load->images, error);
    return with_path(load->path, status, error);
}

ltcfit_status ltc_images_load(const char *path, ltcfit_encoding raw_encoding, ltc_images *images,
                              ltcfit_format *format, ltcfit_error *error) {
    loading load = {.path = path, .raw_encoding = raw_encoding, .images = images};
    ltc_text bytes = {0};
    ltcfit_status status = ltc_file_read_screened(path, LTC_MAX_FILE_BYTES,
                                                  &(ltc_screen){recognise, &load}, &bytes, error);
    if (status == LTCFIT_OK) {
        const ltc_source source = {bytes.data, bytes.size, raw_encoding};
        status = with_path(path, ltc_container_read(load.format, &source, images, error), error);
    }
    ltc_text_free(&bytes);
    if (format)
        *format = load.format;
    return status;
}
