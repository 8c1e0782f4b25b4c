/* ltc.json, which says what a folder's files hold, and the one-line form of it that each file
 * carries if it can hold text. docs/conventions.md defines both. */
#pragma once

#include "io/image.h"

#define LTC_MANIFEST_NAME "ltc.json"
#define LTC_MANIFEST_VERSION 2
#define LTC_MAX_LISTED_FILES 256

/* The whole table in one format. Its arrays, or else its files' images, make up the stream. */
typedef struct ltc_copy {
    ltcfit_format format;
    ltcfit_layout layout; /* with this copy's encoding and mapping */
    bool interleaved;
    int file_count, array_count;
    char files[LTCFIT_MAX_TABLES][LTC_NAME_SIZE], arrays[LTCFIT_MAX_TABLES][LTC_NAME_SIZE];
} ltc_copy;

typedef struct ltc_listed_file {
    char name[LTC_NAME_SIZE];
    uint64_t checksum;           /* of its bytes */
    bool earlier;                /* written for another table, and left in place */
    const ltcfit_target *engine; /* that an earlier file was written for, or NULL */
} ltc_listed_file;

typedef struct ltc_manifest {
    const ltcfit_target *target; /* or NULL */
    ltcfit_brdf_label brdfs[LTCFIT_MAX_TABLES];
    double f0[LTCFIT_MAX_TABLES];
    int brdf_samples;  /* of the shaders, as in ltcfit_shader_options */
    bool uncorrected;  /* of version 1, whose shaders correct nothing */
    bool edited;       /* ltc.json says something else than when it was written */
    uint64_t checksum; /* of what it said then */
    int part;          /* of a line: which of the copy's files carried it, from 1; 0 if unknown */
    int copy_count, file_count;
    ltc_copy copies[LTCFIT_FORMATS];
    int closed_form_count; /* a manifest has these or copies */
    ltcfit_closed_form closed_forms[LTCFIT_MAX_TABLES];
    ltcfit_horizon horizon; /* of their shaders */
    ltc_listed_file files[LTC_MAX_LISTED_FILES];
    /* The tables and copies of a set's anisotropic part, if it has isotropic ones too; or NULL. */
    struct ltc_manifest *anisotropic;
} ltc_manifest;

/* The one checksum, which notices accidents and is no defence against intent. */
uint64_t ltc_checksum(const void *bytes, size_t size);

/* That of a manifest's compact JSON without the member "checksum", which this removes. */
struct json_t;
uint64_t ltc_manifest_checksum(struct json_t *root);

/* Takes out the carriage returns and the byte-order mark that saving a text again may have put in,
 * and returns its new size. */
size_t ltc_undo_resaving(char *text, size_t size, bool is_start);

bool ltc_file_checksum(const char *path, uint64_t *checksum);

/* Whether the file has this checksum, with or without carriage returns and a byte-order mark. */
bool ltc_file_has_checksum(const char *path, uint64_t checksum);

/* Whether both describe textures of the same fit, in one layout but for its encoding. */
bool ltc_manifests_share_table(const ltc_manifest *a, const ltc_manifest *b);

const ltc_listed_file *ltc_manifest_find(const ltc_manifest *manifest, const char *name);

void ltc_manifest_write(const ltc_manifest *manifest, const char *command, ltc_text *out);

/* Appends the line that describes file `part` of a copy: a mark and then compact JSON, with ' for "
 * and %XX for any character that a comment might alter. */
#define LTC_LINE_MARK "ltcfit-manifest"
#define LTC_LINE_PUNCTUATION "{}[]:,.+-"
void ltc_manifest_write_line(const ltc_manifest *manifest, const ltc_copy *copy, int part,
                             ltc_text *out);

/* Sets `manifest`, to be released with free; it is NULL if no manifest is at the path. */
ltcfit_status ltc_manifest_read(const char *path, ltc_manifest **manifest, ltcfit_error *error);

/* The manifest that a file carries as a line, or NULL. */
ltc_manifest *ltc_manifest_read_line(const char *path);

/* The manifest that these files carry as a line, if they are all of one copy and in its order; or
 * NULL. Sets `claimed` if the first carries any. */
ltc_manifest *ltc_manifest_read_lines(const ltcfit_names *paths, bool *claimed);
