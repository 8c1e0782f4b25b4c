/* Every kind of file, behind one descriptor. To add one, write its file, declare its writer and
 * reader in formats.h, and give it a value in ltcfit_format and a row in container.c. */
#pragma once

#include "io/image.h"

/* What goes into one file. */
typedef struct ltc_document {
    const ltc_image *images;
    size_t count;
    const char *note; /* any lines of text, kept by all but DDS, raw and npy; or NULL */
    bool zstd;        /* KTX2 only */
    const struct ltc_runner *runner; /* whose threads share the work, or NULL */
    bool mip_levels; /* DDS and KTX2 only: the images are one 2D texture's, largest first */
} ltc_document;

/* What comes out of one. */
typedef struct ltc_source {
    const char *data; /* followed by a NUL */
    size_t size;
    ltcfit_encoding raw_encoding;
} ltc_source;

typedef ltcfit_status ltc_writer(const ltc_document *document, ltc_text *out, ltcfit_error *error);
typedef ltcfit_status ltc_reader(const ltc_source *source, ltc_images *images, ltcfit_error *error);

enum {
    LTC_HOLDS_SEVERAL = 1, /* several named arrays in a file */
    LTC_HOLDS_LAYERS = 2,  /* without it, layers must be 1 */
    LTC_HOLDS_DEPTH = 4,   /* without it, depth must be 1 */
    LTC_IS_TEXTURE = 8,    /* at most four channels, and no `shape` */
    LTC_IS_TEXT = 16
};

typedef struct ltc_container {
    const char *name, *extension /* without the dot */, *summary;
    unsigned encodings;        /* a sum of LTC_ENCODING_BIT */
    ltcfit_encoding preferred; /* where the user names none */
    unsigned flags;
    const char *magic; /* how its files begin, or NULL */
    /* Call these through the functions below, which make the shared checks. */
    ltc_writer *write; /* NULL for source code, whose languages share one */
    ltc_reader *read;
} ltc_container;

const ltc_container *ltc_container_of(ltcfit_format format);

/* Refuses an encoding that the container lacks, and names those that it has. */
ltcfit_status ltc_container_check_encoding(const ltc_container *container, ltcfit_encoding encoding,
                                           ltcfit_error *error);

/* Appends a file to `out`. Refuses an encoding or a shape that the container lacks, and any value
 * that would be clamped. In source code, halves are written as bit patterns and UNORM as codes. */
ltcfit_status ltc_container_write(ltcfit_format format, const ltc_document *document, ltc_text *out,
                                  ltcfit_error *error);

/* Tells a file's container by its first bytes, or else by its name. Any text that is not CSV or
 * Octave's is LTCFIT_FORMAT_C, as one reader serves JSON and all source code. */
ltcfit_status ltc_container_recognise(const char *path, const char *data, size_t size,
                                      ltcfit_format *format, ltcfit_error *error);

/* Adds a file's arrays, at least one, to `images`; the caller frees those even on failure. Text may
 * hold short arrays that are no tables. Its arrays of 16-bit integers are read as halves, unless a
 * mapping says that they are UNORM; its other numbers have the encoding LTCFIT_ENCODING_FLOAT. */
ltcfit_status ltc_container_read(ltcfit_format format, const ltc_source *source, ltc_images *images,
                                 ltcfit_error *error);

/* Reads, recognises and parses a file, whose path then leads any message. `raw_encoding` is for raw
 * files, which do not state theirs. `format` may be NULL. */
ltcfit_status ltc_images_load(const char *path, ltcfit_encoding raw_encoding, ltc_images *images,
                              ltcfit_format *format, ltcfit_error *error);

/* The name that users type, or a line that describes it; NULL past the last. */
const char *ltc_format_name(size_t format);
const char *ltc_format_summary(size_t format);
