/* PNG through libpng. One channel is grey. Two are written as RGB with no blue, since a loader
 * would give a shader grey and alpha as red and alpha; their mapping tells a reader to drop it. */
#include <png.h>

#include "io/formats.h"
#include "io/picture.h"

/* What must outlive libpng's longjmp. */
typedef struct png_job {
    png_structp png;
    png_infop info;
    ltcfit_error *error;
    const ltc_source *source;
    size_t offset;
    ltc_text rows, note;
    png_uint_32 width, height;
    int passes;
    ltc_image image;
    ltc_images *images; /* for a table */
    ltc_picture *picture;
    ltc_colour_space *space;
} png_job;

static void on_error(png_structp png, png_const_charp message) {
    const png_job *job = png_get_error_ptr(png);
    ltc_set_message(job->error, "the PNG %s: %s", job->source ? "is damaged" : "cannot be made",
                    message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, png_const_charp message) {
    (void)png;
    (void)message;
}

static void put_bytes(png_structp png, png_bytep bytes, size_t size) {
    ltc_text_append(png_get_io_ptr(png), bytes, size);
}

static void flush_nothing(png_structp png) { (void)png; }

static void get_bytes(png_structp png, png_bytep bytes, size_t size) {
    png_job *job = png_get_io_ptr(png);
    if (ltc_need_bytes(job->source, job->offset, size, job->error) != LTCFIT_OK)
        png_longjmp(png, 1);
    memcpy(bytes, job->source->data + job->offset, size);
    job->offset += size;
    /* libpng fills a buffer of the length that a text chunk claims before it reads the chunk. */
    if ((png_get_io_state(png) & PNG_IO_CHUNK_HDR) &&
        ltc_need_bytes(job->source, job->offset, png_get_uint_32(bytes), job->error) != LTCFIT_OK)
        png_longjmp(png, 1);
}

static ltcfit_status write_chunks(png_job *job, const ltc_image *image, ltc_text *out) {
    static const int types[] = {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_RGB, PNG_COLOR_TYPE_RGB,
                                PNG_COLOR_TYPE_RGB_ALPHA};
    if (setjmp(png_jmpbuf(job->png)))
        return LTCFIT_BAD_FILE;
    png_set_write_fn(job->png, out, put_bytes, flush_nothing);
    png_set_IHDR(job->png, job->info, (png_uint_32)image->width, (png_uint_32)image->height,
                 8 * (int)ltc_encoding_size(image->encoding), types[image->channels - 1],
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    /* Tables are smooth: one predictor and a light search lose little size and save much time. */
    png_set_filter(job->png, PNG_FILTER_TYPE_BASE, PNG_FILTER_PAETH);
    png_set_compression_level(job->png, 3);
    char mapping[LTC_MAPPING_SIZE];
    ltc_mapping_format(image, mapping);
    png_text texts[] = {
        {.compression = PNG_TEXT_COMPRESSION_NONE, .key = LTC_MAPPING_KEY, .text = mapping},
        {.compression = PNG_ITXT_COMPRESSION_NONE, .key = LTC_NOTE_KEY, .text = job->note.data}};
    png_set_text(job->png, job->info, texts, job->note.size ? 2 : 1);
    png_write_info(job->png, job->info);
    png_set_swap(job->png);
    for (size_t at = 0; at < job->rows.size; at += job->rows.size / (size_t)image->height)
        png_write_row(job->png, (png_bytep)job->rows.data + at);
    png_write_end(job->png, NULL);
    return LTCFIT_OK;
}

/* Makes room for the blue of a two-channel image's rows, in place. */
static void add_blue(ltc_text *rows, size_t sample) {
    const size_t texels = rows->size / (2 * sample);
    if (!ltc_text_reserve(rows, texels * sample))
        return;
    for (size_t i = texels; i-- > 0;) {
        memmove(rows->data + 3 * i * sample, rows->data + 2 * i * sample, 2 * sample);
        memset(rows->data + (3 * i + 2) * sample, 0, sample);
    }
    rows->size += texels * sample;
}

static void drop_blue(ltc_text *rows, size_t sample) {
    for (size_t i = 0; i < rows->size / (3 * sample); i++)
        memmove(rows->data + 2 * i * sample, rows->data + 3 * i * sample, 2 * sample);
}

ltcfit_status ltc_png_write(const ltc_document *document, ltc_text *out, ltcfit_error *error) {
    png_job job = {.error = error};
    ltc_image_encode(document->images, &job.rows);
    if (document->images->channels == 2)
        add_blue(&job.rows, ltc_encoding_size(document->images->encoding));
    ltc_write_note(&job.note, document->note);
    job.png = png_create_write_struct(PNG_LIBPNG_VER_STRING, &job, on_error, on_warning);
    job.info = png_create_info_struct(job.png);
    const ltcfit_status status = job.info && !job.rows.failed && !job.note.failed
                                     ? write_chunks(&job, document->images, out)
                                     : LTC_OUT_OF_MEMORY(error);
    png_destroy_write_struct(&job.png, &job.info);
    ltc_text_free(&job.rows);
    ltc_text_free(&job.note);
    return status;
}

static ltcfit_status read_mapping(png_job *job) {
    png_textp texts;
    const int count = png_get_text(job->png, job->info, &texts, NULL);
    for (int i = 0; i < count; i++) {
        if (strcmp(texts[i].key, LTC_MAPPING_KEY) != 0)
            continue;
        const size_t length = strlen(texts[i].text);
        ltc_image mapped = {0};
        ltc_mapping_parse(texts[i].text, length, &mapped);
        if (mapped.channels == 2 && job->image.channels == 3) {
            drop_blue(&job->rows, ltc_encoding_size(job->image.encoding));
            job->image.channels = 2;
        }
        return ltc_take_mapping(texts[i].text, length, &job->image, job->error);
    }
    return LTCFIT_OK;
}

static void read_header(png_job *job) {
    png_set_read_fn(job->png, job, get_bytes);
    png_set_user_limits(job->png, PNG_UINT_31_MAX, PNG_UINT_31_MAX); /* the caller checks ours */
    png_set_chunk_cache_max(job->png, 128);
    png_set_crc_action(job->png, PNG_CRC_ERROR_QUIT, PNG_CRC_ERROR_QUIT);
    png_read_info(job->png, job->info);
    png_set_expand(job->png);
    png_set_swap(job->png);
    job->passes = png_set_interlace_handling(job->png);
    job->width = png_get_image_width(job->png, job->info);
    job->height = png_get_image_height(job->png, job->info);
}

static ltcfit_status read_rows(png_job *job) {
    const size_t length = png_get_rowbytes(job->png, job->info), size = length * job->height;
    if (!ltc_text_reserve(&job->rows, size))
        return LTC_OUT_OF_MEMORY(job->error);
    for (int pass = 0; pass < job->passes; pass++)
        for (size_t at = 0; at < size; at += length)
            png_read_row(job->png, (png_bytep)job->rows.data + at, NULL);
    job->rows.size = size;
    png_read_end(job->png, job->info);
    return LTCFIT_OK;
}

static ltcfit_status read_table(png_job *job) {
    png_set_chunk_malloc_max(job->png, 1 << 18);
    read_header(job);
    const bool wide = png_get_bit_depth(job->png, job->info) == 16;
    ltc_image *image = &job->image;
    image->encoding = wide ? LTCFIT_ENCODING_UNORM16 : LTCFIT_ENCODING_UNORM8;
    /* Once before libpng allocates rows, and again when a palette has become its channels. */
    image->channels = 1;
    LTC_TRY(ltc_image_set_size(image, job->width, job->height, 1, 1, job->error));
    png_read_update_info(job->png, job->info);
    image->channels = png_get_channels(job->png, job->info);
    LTC_TRY(ltc_image_set_size(image, job->width, job->height, 1, 1, job->error));
    LTC_TRY(ltc_images_admit(job->images, ltc_image_values(image), job->error));
    LTC_TRY(read_rows(job));
    LTC_TRY(read_mapping(job));
    const ltc_source rows = {.data = job->rows.data, .size = job->rows.size};
    return ltc_add_encoded(&rows, 0, image, job->images, job->error);
}

/* The first of cICP, iCCP, sRGB, and gAMA with cHRM decides. libpng's own conversion is not used,
 * as it takes sRGB for a gamma of 2.2 and keeps the primaries. */
static ltcfit_status read_colour_space(png_job *job) {
    png_unknown_chunkp chunks;
    if (png_get_unknown_chunks(job->png, job->info, &chunks) > 0 && chunks->size == 4)
        return ltc_set_code_points(job->space, chunks->data, job->error);
    png_charp name;
    png_bytep profile;
    png_uint_32 size;
    if (png_get_iCCP(job->png, job->info, &name, &(int){0}, &profile, &size))
        return ltc_set_profile(job->space, profile, size, job->picture, job->error);
    if (png_get_valid(job->png, job->info, PNG_INFO_sRGB))
        return LTCFIT_OK;
    double gamma, xy[8];
    /* Programs that write no sRGB chunk mark sRGB with a gamma of 1 / 2.2. */
    if (png_get_gAMA(job->png, job->info, &gamma) && fabs(2.2 * gamma - 1) > 0.001)
        ltc_set_gamma(job->space, 1 / gamma);
    if (png_get_cHRM(job->png, job->info, xy + 6, xy + 7, xy, xy + 1, xy + 2, xy + 3, xy + 4,
                     xy + 5))
        ltc_set_primaries(job->space, xy);
    return LTCFIT_OK;
}

static ltcfit_status read_picture(png_job *job) {
    png_set_keep_unknown_chunks(job->png, PNG_HANDLE_CHUNK_ALWAYS, (png_const_bytep) "cICP", 1);
    png_set_keep_unknown_chunks(job->png, PNG_HANDLE_CHUNK_NEVER,
                                (png_const_bytep) "tEXt\0zTXt\0iTXt", 3);
    read_header(job);
    LTC_TRY(read_colour_space(job));
    LTC_TRY(ltc_picture_create(job->picture, job->width, job->height, job->error));
    png_read_update_info(job->png, job->info);
    LTC_TRY(read_rows(job));
    ltc_samples samples = {job->rows.data, png_get_channels(job->png, job->info),
                           .bytes = png_get_bit_depth(job->png, job->info) / 8};
    png_bytep exif;
    png_uint_32 size;
    if (png_get_eXIf_1(job->png, job->info, &size, &exif))
        samples.orientation = ltc_exif_orientation(exif, size);
    return ltc_picture_decode(job->picture, samples, job->space, job->error);
}

static ltcfit_status guarded(png_job *job, ltcfit_status (*read)(png_job *)) {
    if (setjmp(png_jmpbuf(job->png)))
        return LTCFIT_BAD_FILE;
    return read(job);
}

static ltcfit_status read_file(png_job *job, ltcfit_status (*read)(png_job *)) {
    job->png = png_create_read_struct(PNG_LIBPNG_VER_STRING, job, on_error, on_warning);
    job->info = png_create_info_struct(job->png);
    const ltcfit_status status = job->info ? guarded(job, read) : LTC_OUT_OF_MEMORY(job->error);
    png_destroy_read_struct(&job->png, &job->info, NULL);
    ltc_text_free(&job->rows);
    return status;
}

ltcfit_status ltc_png_read(const ltc_source *source, ltc_images *images, ltcfit_error *error) {
    return read_file(&(png_job){.error = error, .source = source, .images = images}, read_table);
}

ltcfit_status ltc_png_read_picture(const ltc_source *source, ltc_picture *picture,
                                   ltc_colour_space *space, ltcfit_error *error) {
    png_job job = {.error = error, .source = source, .picture = picture, .space = space};
    return read_file(&job, read_picture);
}
