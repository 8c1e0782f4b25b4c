/* OpenEXR through its C library, OpenEXRCore. We write uncompressed scan lines of R, G, B and A. */
#include <ImfCRgbaFile.h>
#include <openexr.h>

#include "base/half.h"
#include "io/formats.h"
#include "io/picture.h"

#define EXR_TRY(call)                  \
    do {                               \
        if ((call) != EXR_ERR_SUCCESS) \
            return LTCFIT_BAD_FILE;    \
    } while (0)

static const char *const channel_names[LTC_TEXTURE_CHANNELS] = {"R", "G", "B", "A"};

typedef struct exr_job {
    exr_context_t context;
    ltcfit_error *error;
    const ltc_source *source;
    ltc_text *out;
    size_t start;
    ltc_text texels; /* to write: interleaved, in the image's encoding */
    const exr_attr_chlist_t *list;
    exr_compression_t compression;
    exr_attr_box2i_t stored, shown; /* the file's data window, and the window that `image` holds */
    ltc_image image;
    const exr_attr_chlist_entry_t *taken[LTC_TEXTURE_CHANNELS]; /* for its channels, or NULL */
} exr_job;

static int64_t put_bytes(exr_const_context_t context, void *user, const void *bytes, uint64_t size,
                         uint64_t offset, exr_stream_error_func_ptr_t complain) {
    (void)context;
    (void)complain;
    const exr_job *job = user;
    ltc_text *out = job->out;
    const size_t end = job->start + offset + size;
    if (end > out->size) {
        char *added = ltc_text_reserve(out, end - out->size);
        if (!added)
            return -1;
        memset(added, 0, end - out->size + 1);
        out->size = end;
    }
    memcpy(out->data + job->start + offset, bytes, size);
    return (int64_t)size;
}

static int64_t get_bytes(exr_const_context_t context, void *user, void *bytes, uint64_t size,
                         uint64_t offset, exr_stream_error_func_ptr_t complain) {
    (void)context;
    (void)complain;
    exr_job *job = user;
    const size_t left = offset < job->source->size ? job->source->size - offset : 0;
    size = size < left ? size : left;
    if (size > 0)
        memcpy(bytes, job->source->data + offset, size);
    return (int64_t)size;
}

static int64_t get_size(exr_const_context_t context, void *user) {
    (void)context;
    return (int64_t)((const exr_job *)user)->source->size;
}

/* The library's own handler prints. Its messages cannot be kept: asking a context for our data
 * from inside the handler can deadlock. */
static void stay_quiet(exr_const_context_t context, exr_result_t code, const char *message) {
    (void)context;
    (void)code;
    (void)message;
}

static exr_context_initializer_t initializer_of(exr_job *job) {
    exr_context_initializer_t initializer = EXR_DEFAULT_CONTEXT_INITIALIZER;
    initializer.user_data = job;
    initializer.error_handler_fn = stay_quiet;
    return initializer;
}

static exr_pixel_type_t pixel_type(const ltc_image *image) {
    return image->encoding == LTCFIT_ENCODING_HALF ? EXR_PIXEL_HALF : EXR_PIXEL_FLOAT;
}

/* A scan line holds each channel in turn, in alphabetical order: A, B, G, R. */
static ltcfit_status write_lines(exr_job *job, const ltc_image *image, char *line) {
    const size_t size = ltc_encoding_size(image->encoding), texel = size * (size_t)image->channels;
    const size_t length = texel * (size_t)image->width;
    for (int y = 0; y < image->height; y++) {
        const char *row = job->texels.data + (size_t)y * length;
        char *at = line;
        for (size_t offset = texel; offset > 0; offset -= size)
            for (size_t from = offset - size; from < length; from += texel, at += size)
                memcpy(at, row + from, size);
        EXR_TRY(exr_write_scanline_chunk(job->context, 0, y, line, length));
    }
    return LTCFIT_OK;
}

static ltcfit_status write_header(exr_job *job, const ltc_image *image, const char *note) {
    exr_context_initializer_t initializer = initializer_of(job);
    initializer.write_fn = put_bytes;
    int part;
    EXR_TRY(exr_start_write(&job->context, "table", EXR_WRITE_FILE_DIRECTLY, &initializer));
    EXR_TRY(exr_add_part(job->context, NULL, EXR_STORAGE_SCANLINE, &part));
    EXR_TRY(exr_initialize_required_attr_simple(job->context, part, image->width, image->height,
                                                EXR_COMPRESSION_NONE));
    for (int i = 0; i < image->channels; i++)
        EXR_TRY(exr_add_channel(job->context, part, channel_names[i], pixel_type(image),
                                EXR_PERCEPTUALLY_LINEAR, 1, 1));
    if (*note)
        EXR_TRY(exr_attr_set_string(job->context, part, LTC_NOTE_KEY, note));
    EXR_TRY(exr_write_header(job->context));
    return LTCFIT_OK;
}

ltcfit_status ltc_exr_write(const ltc_document *document, ltc_text *out, ltcfit_error *error) {
    const ltc_image *image = document->images;
    exr_job job = {.out = out, .start = out->size};
    LTC_LOCAL(ltc_text) note = {0};
    ltc_write_note(&note, document->note);
    ltc_image_encode(image, &job.texels);
    char *line = malloc(ltc_image_bytes(image) / (size_t)image->height);
    bool written = line && !note.failed && !job.texels.failed &&
                   write_header(&job, image, note.data) == LTCFIT_OK &&
                   write_lines(&job, image, line) == LTCFIT_OK;
    written &= exr_finish(&job.context) == EXR_ERR_SUCCESS;
    free(line);
    ltc_text_free(&job.texels);
    return written ? LTCFIT_OK
                   : LTC_FAIL(error, LTCFIT_BAD_FILE, "OpenEXR could not make the file");
}

static int64_t width_of(exr_attr_box2i_t box) { return (int64_t)box.max.x - box.min.x + 1; }
static int64_t height_of(exr_attr_box2i_t box) { return (int64_t)box.max.y - box.min.y + 1; }

/* The channel whose name is the first `length` bytes of `layer` and then `name`, or NULL. */
static const exr_attr_chlist_entry_t *find_channel(const exr_job *job, const char *layer,
                                                   size_t length, const char *name) {
    for (int i = 0; i < job->list->num_channels; i++) {
        const char *own = job->list->entries[i].name.str;
        if (strncmp(own, layer, length) == 0 && ltc_same_name(own + length, name))
            return &job->list->entries[i];
    }
    return NULL;
}

static bool is_plain(const exr_attr_chlist_entry_t *channel) {
    return channel && channel->pixel_type != EXR_PIXEL_UINT && channel->x_sampling == 1 &&
           channel->y_sampling == 1;
}

/* Copies what is shown of a run of values, from (x, y) of the data window on, to one channel. */
static void place_run(exr_job *job, int channel, int64_t x, int64_t y, int count, const char *at,
                      size_t step, bool halves) {
    const ltc_image *image = &job->image;
    x += (int64_t)job->stored.min.x - job->shown.min.x;
    y += (int64_t)job->stored.min.y - job->shown.min.y;
    for (const int64_t end = x + count; x < end; x++, at += step) {
        if (x < 0 || x >= image->width || y < 0 || y >= image->height)
            continue;
        float *to = image->texels + (y * image->width + x) * image->channels + channel;
        uint16_t half;
        memcpy(&half, at, sizeof half);
        if (halves)
            *to = ltc_half_to_float(half);
        else
            memcpy(to, at, sizeof *to);
    }
}

static size_t bytes_of(const exr_attr_chlist_entry_t *channel) {
    return channel->pixel_type == EXR_PIXEL_HALF ? 2 : 4;
}

/* Interleaves the plain bytes of a chunk, whose corner is texel (x, y) of the data window. */
static ltcfit_status place_chunk(exr_job *job, const exr_chunk_info_t *chunk, const char *at, int x,
                                 int y) {
    const exr_attr_chlist_entry_t *first = job->list->entries,
                                  *end = first + job->list->num_channels;
    size_t texel = 0;
    for (const exr_attr_chlist_entry_t *channel = first; channel < end; channel++)
        texel += bytes_of(channel);
    if (!at || chunk->unpacked_size != texel * (size_t)chunk->width * (size_t)chunk->height)
        return LTCFIT_BAD_FILE;
    for (int row = y; row < y + chunk->height; row++)
        for (const exr_attr_chlist_entry_t *channel = first; channel < end; channel++) {
            const size_t size = bytes_of(channel);
            for (int c = 0; c < job->image.channels; c++)
                if (job->taken[c] == channel)
                    place_run(job, c, x, row, chunk->width, at, size, size == 2);
            at += size * (size_t)chunk->width;
        }
    return LTCFIT_OK;
}

/* The library only decompresses. Version 3.1 mixes up channels when it interleaves them in another
 * order than the file's, and misreads a B44 chunk that is stored plain because it did not shrink.
 */
static ltcfit_status read_chunk(exr_job *job, const exr_chunk_info_t *chunk, int x, int y) {
    if (chunk->packed_size == chunk->unpacked_size)
        return place_chunk(job, chunk, job->source->data + chunk->data_offset, x, y);
    exr_decode_pipeline_t decoder = EXR_DECODE_PIPELINE_INITIALIZER;
    bool decoded =
        chunk->compression != EXR_COMPRESSION_NONE &&
        exr_decoding_initialize(job->context, 0, chunk, &decoder) == EXR_ERR_SUCCESS &&
        exr_decoding_choose_default_routines(job->context, 0, &decoder) == EXR_ERR_SUCCESS;
    decoder.unpack_and_convert_fn = NULL;
    decoded = decoded && exr_decoding_run(job->context, 0, &decoder) == EXR_ERR_SUCCESS;
    const ltcfit_status status =
        decoded ? place_chunk(job, chunk, decoder.unpacked_buffer, x, y) : LTCFIT_BAD_FILE;
    exr_decoding_destroy(job->context, &decoder);
    return status;
}

static ltcfit_status read_chunks(exr_job *job) {
    exr_storage_t storage;
    EXR_TRY(exr_get_storage(job->context, 0, &storage));
    const bool tiled = storage == EXR_STORAGE_TILED;
    if (!tiled && storage != EXR_STORAGE_SCANLINE)
        return LTC_FAIL(job->error, LTCFIT_BAD_FILE, "it is a deep image; flatten it");
    int32_t width = (int32_t)width_of(job->stored), height;
    EXR_TRY(tiled ? exr_get_tile_sizes(job->context, 0, 0, 0, &width, &height)
                  : exr_get_scanlines_per_chunk(job->context, 0, &height));
    if (width < 1 || height < 1)
        return LTCFIT_BAD_FILE;
    for (int y = 0; y < height_of(job->stored); y += height)
        for (int x = 0; x < width_of(job->stored); x += width) {
            exr_chunk_info_t chunk;
            EXR_TRY(
                tiled
                    ? exr_read_tile_chunk_info(job->context, 0, x / width, y / height, 0, 0, &chunk)
                    : exr_read_scanline_chunk_info(job->context, 0, job->stored.min.y + y, &chunk));
            LTC_TRY(ltc_need_bytes(job->source, chunk.data_offset, chunk.packed_size, job->error));
            LTC_TRY(read_chunk(job, &chunk, x, y));
        }
    return LTCFIT_OK;
}

static ltcfit_status read_header(exr_job *job) {
    exr_context_initializer_t initializer = initializer_of(job);
    initializer.read_fn = get_bytes;
    initializer.size_fn = get_size;
    initializer.max_tile_width = initializer.max_tile_height = LTC_MAX_TEXTURE_SIDE;
    initializer.flags =
        EXR_CONTEXT_FLAG_STRICT_HEADER | EXR_CONTEXT_FLAG_DISABLE_CHUNK_RECONSTRUCTION;
    EXR_TRY(exr_start_read(&job->context, "image", &initializer));
    EXR_TRY(exr_get_data_window(job->context, 0, &job->stored));
    EXR_TRY(exr_get_channels(job->context, 0, &job->list));
    EXR_TRY(exr_get_compression(job->context, 0, &job->compression));
    job->shown = job->stored;
    return job->list->num_channels > 0 ? LTCFIT_OK : LTCFIT_BAD_FILE;
}

static ltcfit_status read_table(exr_job *job, const ltc_images *images) {
    LTC_TRY(read_header(job));
    const int count = job->image.channels = job->list->num_channels;
    if (count > LTC_TEXTURE_CHANNELS)
        return LTC_FAIL(job->error, LTCFIT_BAD_FILE, "it has %d channels; a table has one to four",
                        count);
    job->image.encoding = LTCFIT_ENCODING_HALF;
    for (int i = 0; i < count; i++) {
        /* A lone channel may have any name. */
        job->taken[i] =
            count == 1 ? job->list->entries : find_channel(job, "", 0, channel_names[i]);
        if (!is_plain(job->taken[i]))
            return LTC_FAIL(
                job->error, LTCFIT_BAD_FILE,
                "its channels are not R, RG, RGB or RGBA in full-size halves or floats");
        if (job->taken[i]->pixel_type == EXR_PIXEL_FLOAT)
            job->image.encoding = LTCFIT_ENCODING_FLOAT;
    }
    if (job->compression > EXR_COMPRESSION_PXR24)
        return LTC_FAIL(job->error, LTCFIT_BAD_FILE,
                        "its compression is lossy; save it with ZIP, PIZ, RLE or none");
    LTC_TRY(ltc_image_set_size(&job->image, (uint32_t)width_of(job->stored),
                               (uint32_t)height_of(job->stored), 1, 1, job->error));
    LTC_TRY(ltc_images_admit(images, ltc_image_values(&job->image), job->error));
    LTC_TRY(ltc_image_allocate(&job->image, job->error));
    return read_chunks(job);
}

#define DAMAGED "the EXR is truncated or damaged" /* unless a step knows better */

ltcfit_status ltc_exr_read(const ltc_source *source, ltc_images *images, ltcfit_error *error) {
    ltcfit_error cause = {DAMAGED};
    exr_job job = {.error = &cause, .source = source};
    const ltcfit_status status = read_table(&job, images);
    exr_finish(&job.context);
    if (status == LTCFIT_OK)
        return ltc_images_add(images, &job.image, error);
    free(job.image.texels);
    return LTC_FAIL(error, status, "%s", cause.message);
}

/* Takes R, G and B, or else Y or a lone channel as grey, or else the first layer that has colours.
 * Alpha is left, since an EXR's colours are already multiplied by it. */
static ltcfit_status choose_colours(exr_job *job, ltc_picture *picture, bool *unlayered) {
    const exr_attr_chlist_t *list = job->list;
    for (int i = 0; i < list->num_channels; i++)
        if (list->entries[i].x_sampling != 1 || list->entries[i].y_sampling != 1)
            return LTC_FAIL(job->error, LTCFIT_BAD_FILE,
                            "its colours are subsampled; save it as RGB");
    const exr_attr_chlist_entry_t *grey = find_channel(job, "", 0, "Y");
    *unlayered = grey || find_channel(job, "", 0, "R");
    if (list->num_channels == 1 || (grey && !find_channel(job, "", 0, "R")))
        job->taken[0] = job->taken[1] = job->taken[2] = grey ? grey : list->entries;
    for (int i = 0; !job->taken[0] && i < list->num_channels; i++) {
        const char *layer = list->entries[i].name.str, *dot = strrchr(layer, '.');
        const size_t length = dot && !*unlayered ? (size_t)(dot - layer) + 1 : 0;
        for (int c = 0; c < 3; c++)
            job->taken[c] = find_channel(job, layer, length, channel_names[c]);
        if (job->taken[0] && length)
            LTC_TRY(ltc_names_add(&picture->caveats, job->error, "its layer %.*s is the one shown",
                                  (int)length - 1, layer));
    }
    for (int c = 0; c < 3; c++)
        if ((c == 0 || job->taken[c]) && !is_plain(job->taken[c]))
            return LTC_FAIL(job->error, LTCFIT_BAD_FILE,
                            "it has no channels R, G and B, or Y, in halves or floats");
    return LTCFIT_OK;
}

/* OpenEXRCore 3.1 lacks DWA, which the C++ library's RGBA interface reads. That is loaded only now,
 * since linking it would slow the start of every command. */
static ltcfit_status read_dwa(exr_job *job, const char *path) {
    void *library = ltc_library_open("libOpenEXR-3_1.so.30", job->error);
    if (!library)
        return LTCFIT_BAD_FILE;
#define IMF(name) (__extension__(__typeof__(&(name))) ltc_library_symbol(library, #name))
    const int width = (int)width_of(job->stored);
    ImfRgba *line = calloc((size_t)width, sizeof *line);
    ImfInputFile *file = line ? IMF(ImfOpenInputFile)(path) : NULL;
    /* The interface wants the address that x = 0 would have. */
    const uintptr_t origin = (uintptr_t)line - (uintptr_t)job->stored.min.x * sizeof *line;
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    bool whole = file && IMF(ImfInputSetFrameBuffer)(file, (ImfRgba *)origin, 1, 0);
    for (int y = 0; whole && y < height_of(job->stored); y++) {
        whole = IMF(ImfInputReadPixels)(file, job->stored.min.y + y, job->stored.min.y + y);
        for (int c = 0; c < 3; c++)
            place_run(job, c, 0, y, width, (const char *)line + (size_t)c * sizeof line->r,
                      sizeof *line, true);
    }
    if (file)
        IMF(ImfCloseInputFile)(file);
    free(line);
    ltc_library_close(library);
    return whole ? LTCFIT_OK : LTCFIT_BAD_FILE;
}

/* The picture is the display window. It is black where the data window leaves it empty. */
static ltcfit_status read_picture(exr_job *job, ltc_picture *picture, ltc_colour_space *space) {
    bool unlayered;
    LTC_TRY(read_header(job));
    LTC_TRY(choose_colours(job, picture, &unlayered));
    EXR_TRY(exr_get_display_window(job->context, 0, &job->shown));
    LTC_TRY(ltc_picture_create(picture, width_of(job->shown), height_of(job->shown), job->error));
    if (width_of(job->stored) > LTC_MAX_TEXTURE_SIDE ||
        height_of(job->stored) > LTC_MAX_TEXTURE_SIDE)
        return LTC_FAIL(job->error, LTCFIT_BAD_FILE, "its data window has over %d texels a side",
                        LTC_MAX_TEXTURE_SIDE);
    job->image = (ltc_image){
        .width = picture->width, .height = picture->height, .channels = 3, .texels = picture->rgb};
    exr_attr_chromaticities_t xy;
    if (exr_attr_get_chromaticities(job->context, 0, "chromaticities", &xy) == EXR_ERR_SUCCESS)
        ltc_set_primaries(space, (double[]){xy.red_x, xy.red_y, xy.green_x, xy.green_y, xy.blue_x,
                                            xy.blue_y, xy.white_x, xy.white_y});
    if (job->compression < EXR_COMPRESSION_DWAA || OPENEXR_VERSION_MINOR != 1)
        return read_chunks(job);
    return unlayered ? read_dwa(job, picture->path)
                     : LTC_FAIL(job->error, LTCFIT_BAD_FILE,
                                "OpenEXR 3.1 reads DWA only as RGB or Y; save it so, or with ZIP");
}

ltcfit_status ltc_exr_read_picture(const ltc_source *source, ltc_picture *picture,
                                   ltc_colour_space *space, ltcfit_error *error) {
    ltcfit_error cause = {DAMAGED};
    exr_job job = {.error = &cause, .source = source};
    const ltcfit_status status = read_picture(&job, picture, space);
    exr_finish(&job.context);
    return status == LTCFIT_OK ? status : LTC_FAIL(error, status, "%s", cause.message);
}
