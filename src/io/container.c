#include "io/container.h"

#include "io/files.h"
#include "io/formats.h"

#ifndef LTC_HAVE_EXR
#define ltc_exr_write NULL
#define ltc_exr_read NULL
#endif

#define HALF LTCFIT_ENCODING_HALF
#define FLOAT LTCFIT_ENCODING_FLOAT
#define UNORM16 LTCFIT_ENCODING_UNORM16

enum {
    FLOATING = LTC_ENCODING_BIT(HALF) | LTC_ENCODING_BIT(FLOAT),
    UNORM = LTC_ENCODING_BIT(UNORM16) | LTC_ENCODING_BIT(LTCFIT_ENCODING_UNORM8),
    ANY = FLOATING | UNORM,
    SOLID = LTC_HOLDS_LAYERS | LTC_HOLDS_DEPTH,
    NAMED = SOLID | LTC_HOLDS_SEVERAL | LTC_IS_TEXT
};

/* In the order of ltcfit_format. */
static const ltc_container containers[LTCFIT_FORMATS] = {
    {"dds", "dds", "DirectDraw Surface, with the 128-byte header where it can", ANY, HALF,
     SOLID | LTC_IS_TEXTURE, "DDS ", ltc_dds_write, ltc_dds_read},
    {"dds10", "dds", "DirectDraw Surface, with the DX10 header", ANY, HALF, SOLID | LTC_IS_TEXTURE,
     "DDS ", ltc_dds10_write, ltc_dds_read},
    {"ktx2", "ktx2", "Khronos texture", ANY, HALF, SOLID | LTC_IS_TEXTURE,
     "\xabKTX 20\xbb\r\n\x1a\n", ltc_ktx2_write, ltc_ktx2_read},
    {"exr", "exr", "OpenEXR image", FLOATING, HALF, LTC_IS_TEXTURE, "v/1\x01", ltc_exr_write,
     ltc_exr_read},
    {"png", "png", "PNG image, with its value mapping recorded", UNORM, UNORM16, LTC_IS_TEXTURE,
     "\x89PNG\r\n\x1a\n", ltc_png_write, ltc_png_read},
    {"raw", "bin", "Little-endian values with no header", ANY, HALF, SOLID, NULL, ltc_raw_write,
     ltc_raw_read},
    {"npy", "npy", "NumPy array", ANY, FLOAT, SOLID, "\x93NUMPY", ltc_npy_write, ltc_npy_read},
    {"csv", "csv", "Comma-separated values, a texel a row", FLOATING, FLOAT, SOLID | LTC_IS_TEXT,
     NULL, ltc_csv_write, ltc_csv_read},
    {"json", "json", "JSON object of flat arrays", FLOATING, FLOAT, NAMED, NULL, ltc_json_write,
     ltc_source_read},
    {"octave", "mat", "Octave text, for its load command", FLOATING, FLOAT, NAMED, NULL,
     ltc_octave_write, ltc_octave_read},
    {"h", "h", "C and C++ header", ANY, FLOAT, NAMED, NULL, NULL, ltc_source_read},
    {"c", "c", "C source with external arrays", ANY, FLOAT, NAMED, NULL, NULL, ltc_source_read},
    {"cs", "cs", "C# class", ANY, FLOAT, NAMED, NULL, NULL, ltc_source_read},
    {"js", "js", "JavaScript module of typed arrays", ANY, FLOAT, NAMED, NULL, NULL,
     ltc_source_read},
    {"rust", "rs", "Rust module", ANY, FLOAT, NAMED, NULL, NULL, ltc_source_read},
};

const ltc_container *ltc_container_of(ltcfit_format format) { return &containers[format]; }

const char *ltc_format_name(size_t format) {
    return format < LTCFIT_FORMATS ? containers[format].name : NULL;
}

const char *ltc_format_summary(size_t format) {
    return format < LTCFIT_FORMATS ? containers[format].summary : NULL;
}

static ltcfit_status left_out(const ltc_container *container, ltcfit_status status,
                              ltcfit_error *error) {
    return LTC_FAIL(error, status, "this ltcfit was built without %s support", container->name);
}

ltcfit_status ltc_container_check_encoding(const ltc_container *container, ltcfit_encoding encoding,
                                           ltcfit_error *error) {
    if (container->encodings & LTC_ENCODING_BIT(encoding))
        return LTCFIT_OK;
    char allowed[64] = "";
    for (size_t i = 0; i < LTCFIT_ENCODINGS; i++)
        if (container->encodings & LTC_ENCODING_BIT(i))
            ltc_list_add(allowed, sizeof allowed, ltc_encoding_name(i));
    return LTC_FAIL(error, LTCFIT_BAD_CALL, "%s cannot hold %s values; it takes %s",
                    container->name, ltc_encoding_name(encoding), allowed);
}

static ltcfit_status check_image(const ltc_container *container, const ltc_image *image,
                                 ltcfit_error *error) {
    const unsigned flags = container->flags;
    LTC_TRY(ltc_container_check_encoding(container, image->encoding, error));
    if (image->layers > 1 && !(flags & LTC_HOLDS_LAYERS))
        return LTC_FAIL(error, LTCFIT_BAD_CALL, "%s cannot hold an array texture", container->name);
    if (image->depth > 1 && !(flags & LTC_HOLDS_DEPTH))
        return LTC_FAIL(error, LTCFIT_BAD_CALL, "%s cannot hold a 3D texture", container->name);
    const bool unorm = ltc_encoding_is_unorm(image->encoding);
    if (image->channels > LTC_TEXTURE_CHANNELS && (unorm || (flags & LTC_IS_TEXTURE)))
        return LTC_FAIL(error, LTCFIT_BAD_CALL, "%s cannot hold %d channels",
                        unorm ? "UNORM" : container->name, image->channels);
    if ((flags & LTC_HOLDS_SEVERAL) && !ltc_is_identifier(image->name))
        return LTC_FAIL(error, LTCFIT_BAD_CALL,
                        "'%s' cannot name an array: use letters, digits and _, with no digit first",
                        image->name);
    ltc_image sized = *image;
    const ltcfit_status size =
        flags & LTC_IS_TEXTURE
            ? ltc_image_set_size(&sized, (uint32_t)image->width, (uint32_t)image->height,
                                 (uint32_t)image->depth, (uint32_t)image->layers, error)
            : ltc_check_value_count((double)ltc_image_values(image), error);
    return size == LTCFIT_OK ? ltc_image_check_range(image, error) : LTCFIT_BAD_CALL;
}

ltcfit_status ltc_container_write(ltcfit_format format, const ltc_document *document, ltc_text *out,
                                  ltcfit_error *error) {
    const ltc_container *container = &containers[format];
    if (!container->read)
        return left_out(container, LTCFIT_BAD_CALL, error);
    const size_t most =
        container->flags & LTC_HOLDS_SEVERAL || document->mip_levels ? LTC_MAX_IMAGES : 1;
    if (document->count < 1 || document->count > most)
        return LTC_FAIL(error, LTCFIT_BAD_CALL, "a %s file cannot hold %zu arrays", container->name,
                        document->count);
    size_t values = 0;
    for (size_t i = 0; i < document->count; i++) {
        const ltc_image *image = &document->images[i];
        /* A picture has limits of its own. */
        LTC_TRY(document->mip_levels ? ltc_image_check_range(image, error)
                                     : check_image(container, image, error));
        values += document->mip_levels ? 0 : ltc_image_values(image);
    }
    if (values <= LTC_MAX_FILE_VALUES)
        LTC_TRY(container->write ? container->write(document, out, error)
                                 : ltc_source_write(format, document, out, error));
    if (values > LTC_MAX_FILE_VALUES || out->flushed + out->size > LTC_MAX_FILE_BYTES)
        return LTC_FAIL(error, LTCFIT_BAD_CALL,
                        "the %s file would be past the limit of %zu values or %zu bytes",
                        container->name, LTC_MAX_FILE_VALUES, LTC_MAX_FILE_BYTES);
    return out->failed ? LTC_OUT_OF_MEMORY(error) : LTCFIT_OK;
}

ltcfit_status ltc_container_read(ltcfit_format format, const ltc_source *source, ltc_images *images,
                                 ltcfit_error *error) {
    const ltc_container *container = &containers[format];
    if (!container->read)
        return left_out(container, LTCFIT_BAD_FILE, error);
    const size_t before = images->count;
    LTC_TRY(container->read(source, images, error));
    if (images->count == before)
        return LTC_FAIL(error, LTCFIT_BAD_FILE, "it is not a table: it holds no array of numbers");
    return LTCFIT_OK;
}

enum { HEAD_SIZE = 1 << 16 }; /* the bytes that a file is recognised by */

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
    if (ltc_path_has_extension(path, "h") || ltc_path_has_extension(path, "inc"))
        return LTCFIT_FORMAT_C;
    /* Code shows a bracket or a slash outside # comments. Octave's files state a type first. */
    bool in_comment = false;
    for (size_t i = 0; i < size; i++) {
        if (!in_comment && starts_with(data + i, size - i, "# type: "))
            return LTCFIT_FORMAT_OCTAVE;
        in_comment = (data[i] == '#' && !starts_with(data + i, size - i, "#[")) ||
                     (in_comment && data[i] != '\n' && data[i] != '\r');
        if (!in_comment && (strchr("[{/", data[i]) || starts_with(data + i, size - i, "),")))
            return LTCFIT_FORMAT_C;
    }
    return LTCFIT_FORMAT_CSV;
}

ltcfit_status ltc_container_recognise(const char *path, const char *data, size_t size,
                                      ltcfit_format *format, ltcfit_error *error) {
    if (size == 0)
        return LTC_FAIL(error, LTCFIT_BAD_FILE, "the file is empty");
    size = size < HEAD_SIZE ? size : HEAD_SIZE;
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

ltcfit_status ltc_images_load(const char *path, ltcfit_encoding raw_encoding, ltc_images *images,
                              ltcfit_format *format, ltcfit_error *error) {
    const size_t before = images->count;
    ltc_text bytes = {0};
    ltcfit_format found = LTCFIT_FORMATS;
    ltcfit_status status = ltc_file_read(path, LTC_MAX_FILE_BYTES, &bytes, error);
    if (status == LTCFIT_OK) {
        const ltc_source source = {bytes.data, bytes.size, raw_encoding};
        ltcfit_error cause;
        status = ltc_container_recognise(path, bytes.data, bytes.size, &found, &cause);
        if (status == LTCFIT_OK)
            status = ltc_container_read(found, &source, images, &cause);
        if (status != LTCFIT_OK)
            ltc_set_message(error, "%s: %s", path, cause.message);
    }
    ltc_text_free(&bytes);
    for (size_t i = before; i < images->count; i++)
        images->items[i].path = path;
    if (format)
        *format = found;
    return status;
}
