/* KTX 2.0, with the basic descriptor block of the Khronos Data Format Specification 1.3. */
#include <zstd.h>

#include "io/formats.h"

enum {
    SCHEME_NONE = 0,
    SCHEME_ZSTD = 2,

    MODEL_RGBSDA = 1,
    PRIMARIES_BT709 = 1,
    TRANSFER_LINEAR = 1,
    CHANNEL_ALPHA = 15,
    SAMPLE_SIGNED_FLOAT = 0xc0
};

typedef struct ktx2_level {
    uint64_t offset, size, plain_size;
} ktx2_level;

typedef struct ktx2_header {
    char identifier[12];
    uint32_t format, type_size, width, height, depth, layers, faces, levels, scheme;
    uint32_t descriptor_offset, descriptor_size, pairs_offset, pairs_size;
    uint64_t global_offset, global_size;
    ktx2_level level; /* the largest; any others follow */
} ktx2_header;

_Static_assert(sizeof(ktx2_header) == 104, "the header has no padding");

/* VkFormat, by encoding and by number of channels. */
static const uint32_t formats[LTCFIT_ENCODINGS][LTC_TEXTURE_CHANNELS] = {
    [LTCFIT_ENCODING_HALF] = {76, 83, 90, 97},
    [LTCFIT_ENCODING_FLOAT] = {100, 103, 106, 109},
    [LTCFIT_ENCODING_UNORM16] = {70, 77, 84, 91},
    [LTCFIT_ENCODING_UNORM8] = {9, 16, 23, 37}};

static void write_descriptor(const ltc_image *image, ltc_text *out) {
    const uint32_t channels = (uint32_t)image->channels, block = 24 + 16 * channels;
    const uint32_t bits = 8 * (uint32_t)ltc_encoding_size(image->encoding);
    const uint32_t head[7] = {4 + block,
                              0,
                              2 | block << 16,
                              MODEL_RGBSDA | PRIMARIES_BT709 << 8 | TRANSFER_LINEAR << 16,
                              0,
                              channels * bits / 8};
    ltc_text_append(out, head, sizeof head);
    const bool unorm = ltc_encoding_is_unorm(image->encoding);
    for (uint32_t i = 0; i < channels; i++) {
        const uint32_t type = (i == 3 ? CHANNEL_ALPHA : i) | (unorm ? 0 : SAMPLE_SIGNED_FLOAT);
        /* The last two words are the samples that stand for the least value and for 1. */
        const uint32_t sample[4] = {i * bits | (bits - 1) << 16 | type << 24, 0,
                                    unorm ? 0 : 0xbf800000, unorm ? (1U << bits) - 1 : 0x3f800000};
        ltc_text_append(out, sample, sizeof sample);
    }
}

static void pad(ltc_text *out, size_t start, size_t multiple) {
    while (multiple > 1 && !out->failed && (out->size - start) % multiple)
        ltc_text_append(out, "", 1);
}

static void write_pair(ltc_text *out, size_t start, const char *key, const char *value) {
    const uint32_t size = (uint32_t)(strlen(key) + strlen(value) + 2);
    ltc_text_append(out, &size, sizeof size);
    ltc_text_append(out, key, strlen(key) + 1);
    ltc_text_append(out, value, strlen(value) + 1);
    pad(out, start, 4);
}

/* The keys must be in sorted order. */
static void write_pairs(const ltc_document *document, size_t start, ltc_text *out) {
    write_pair(out, start, "KTXwriter", "ltcfit " LTCFIT_VERSION);
    ltc_text note = {0};
    ltc_write_note(&note, document->note);
    if (note.size > 0)
        write_pair(out, start, LTC_NOTE_KEY, note.data);
    out->failed |= note.failed;
    ltc_text_free(&note);
    if (ltc_encoding_is_unorm(document->images->encoding)) {
        char mapping[LTC_MAPPING_SIZE];
        ltc_mapping_format(document->images, mapping);
        write_pair(out, start, LTC_MAPPING_KEY, mapping);
    }
}

static void write_compressed(const ltc_image *image, ltc_text *out) {
    LTC_LOCAL(ltc_text) plain = {0};
    ltc_image_encode(image, &plain);
    const size_t room = ZSTD_compressBound(plain.size);
    char *end = plain.failed ? NULL : ltc_text_reserve(out, room);
    const size_t size =
        end ? ZSTD_compress(end, room, plain.data, plain.size, ZSTD_CLEVEL_DEFAULT) : 0;
    out->failed |= !end || ZSTD_isError(size);
    if (!out->failed) {
        end[size] = '\0';
        out->size += size;
    }
}

ltcfit_status ltc_ktx2_write(const ltc_document *document, ltc_text *out, ltcfit_error *error) {
    const ltc_image *image = document->images;
    const size_t start = out->size, type_size = ltc_encoding_size(image->encoding);
    ktx2_header header = {.format = formats[image->encoding][image->channels - 1],
                          .type_size = (uint32_t)type_size,
                          .width = (uint32_t)image->width,
                          .height = (uint32_t)image->height,
                          .depth = image->depth > 1 ? (uint32_t)image->depth : 0,
                          .layers = image->layers > 1 ? (uint32_t)image->layers : 0,
                          .faces = 1,
                          .levels = (uint32_t)document->count,
                          .scheme = document->zstd ? SCHEME_ZSTD : SCHEME_NONE};
    memcpy(header.identifier, ltc_container_of(LTCFIT_FORMAT_KTX2)->magic,
           sizeof header.identifier);
    ltc_text_append(out, &header, sizeof header);
    for (size_t level = 1; level < document->count; level++)
        ltc_text_append(out, &header.level, sizeof header.level);
    header.descriptor_offset = (uint32_t)(out->size - start);
    write_descriptor(image, out);
    header.pairs_offset = (uint32_t)(out->size - start);
    header.descriptor_size = header.pairs_offset - header.descriptor_offset;
    write_pairs(document, start, out);
    header.pairs_size = (uint32_t)(out->size - start) - header.pairs_offset;

    /* Plain texels start on the least common multiple of their size and 4. */
    size_t alignment = type_size * (size_t)image->channels;
    while (alignment % 4)
        alignment *= 2;
    for (size_t i = document->count; i-- > 0;) { /* the smallest level comes first */
        pad(out, start, document->zstd ? 1 : alignment);
        ktx2_level level = {.offset = out->size - start, .plain_size = ltc_image_bytes(image + i)};
        (document->zstd ? write_compressed : ltc_image_encode)(image + i, out);
        level.size = out->size - start - level.offset;
        if (out->failed)
            return LTC_OUT_OF_MEMORY(error);
        memcpy(out->data + start + offsetof(ktx2_header, level) + i * sizeof level, &level,
               sizeof level);
    }
    memcpy(out->data + start, &header, offsetof(ktx2_header, level));
    return LTCFIT_OK;
}

static ltcfit_status read_format(const ktx2_header *header, ltc_image *image, ltcfit_error *error) {
    if (header->scheme != SCHEME_NONE && header->scheme != SCHEME_ZSTD)
        return LTC_FAIL(error, LTCFIT_BAD_FILE,
                        "it is compressed with scheme %u (%s); only zstd is read", header->scheme,
                        header->scheme == 1   ? "BasisLZ"
                        : header->scheme == 3 ? "zlib"
                                              : "unknown");
    if (header->faces != 1)
        return LTC_FAIL(error, LTCFIT_BAD_FILE, "it has %u faces, and a table has 1",
                        header->faces);
    for (image->encoding = 0; image->encoding < LTCFIT_ENCODINGS; image->encoding++)
        for (image->channels = 1; image->channels <= LTC_TEXTURE_CHANNELS; image->channels++)
            if (formats[image->encoding][image->channels - 1] == header->format)
                return LTCFIT_OK;
    if (header->format >= 15 && header->format <= 57 && header->format % 7 == 1) /* each seventh */
        return LTC_FAIL(error, LTCFIT_BAD_FILE, LTC_IS_SRGB);
    return LTC_FAIL(error, LTCFIT_BAD_FILE,
                    "its texels are block-compressed or of an unsupported format (VkFormat %u); a "
                    "table is uncompressed and linear, in halves, floats or UNORM",
                    header->format);
}

static ltcfit_status read_pairs(const ltc_source *source, const ktx2_header *header,
                                ltc_image *image, ltcfit_error *error) {
    LTC_TRY(ltc_need_bytes(source, header->pairs_offset, header->pairs_size, error));
    const size_t end = (size_t)header->pairs_offset + header->pairs_size,
                 key = sizeof LTC_MAPPING_KEY;
    uint32_t size;
    for (size_t at = header->pairs_offset; at + sizeof size <= end; at += (size + 3) & ~3U) {
        memcpy(&size, source->data + at, sizeof size);
        at += sizeof size;
        if (size > end - at)
            return LTC_FAIL(error, LTCFIT_BAD_FILE, "its keys and values are damaged");
        if (size >= key && memcmp(source->data + at, LTC_MAPPING_KEY, key) == 0)
            LTC_TRY(ltc_take_mapping(source->data + at + key, size - key, image, error));
    }
    return LTCFIT_OK;
}

/* The buffer has the size that the texture needs, whatever the frame claims. */
static ltcfit_status add_compressed(const char *frame, size_t size, ltc_image *image,
                                    ltc_images *images, ltcfit_error *error) {
    const size_t wanted = ltc_image_bytes(image);
    const unsigned long long claimed = ZSTD_getFrameContentSize(frame, size);
    if (claimed < ZSTD_CONTENTSIZE_ERROR && claimed > wanted)
        return LTC_FAIL(error, LTCFIT_BAD_FILE,
                        "its zstd frame claims %llu bytes, but its texture has %zu", claimed,
                        wanted);
    LTC_OWNED char *plain = ltc_allocate(1, wanted);
    if (!plain)
        return LTC_OUT_OF_MEMORY(error);
    const size_t got = ZSTD_decompress(plain, wanted, frame, size);
    if (got != wanted)
        return LTC_FAIL(error, LTCFIT_BAD_FILE, "its zstd data is damaged: %s",
                        ZSTD_isError(got) ? ZSTD_getErrorName(got) : "it ends early");
    return ltc_add_encoded(&(ltc_source){.data = plain, .size = got}, 0, image, images, error);
}

ltcfit_status ltc_ktx2_read(const ltc_source *source, ltc_images *images, ltcfit_error *error) {
    ktx2_header header;
    LTC_TRY(ltc_need_bytes(source, 0, sizeof header, error));
    memcpy(&header, source->data, sizeof header);
    ltc_image image = {0};
    LTC_TRY(read_format(&header, &image, error));
    LTC_TRY(ltc_image_set_size(&image, header.width, header.height ? header.height : 1,
                               header.depth ? header.depth : 1, header.layers ? header.layers : 1,
                               error));
    LTC_TRY(ltc_images_admit(images, ltc_image_values(&image), error));
    LTC_TRY(read_pairs(source, &header, &image, error));
    const ktx2_level level = header.level;
    LTC_TRY(ltc_need_bytes(source, level.offset, level.size, error));
    const uint64_t plain_size = header.scheme == SCHEME_ZSTD ? level.plain_size : level.size;
    if (plain_size != ltc_image_bytes(&image))
        return LTC_FAIL(error, LTCFIT_BAD_FILE,
                        "its first level claims %llu bytes, but its texture has %zu",
                        (unsigned long long)plain_size, ltc_image_bytes(&image));
    if (header.scheme == SCHEME_ZSTD)
        return add_compressed(source->data + level.offset, level.size, &image, images, error);
    return ltc_add_encoded(source, level.offset, &image, images, error);
}
