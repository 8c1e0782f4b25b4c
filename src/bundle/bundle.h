/* The files of one call to ltcfit_store. */
#pragma once

#include "codegen/shader.h"
#include "import/manifest.h"
#include "io/files.h"
#include "pack/pack.h"
#include "pack/targets.h"

#define LTC_MAX_PREFIX 32

/* What a call comes to, once its defaults are filled in. */
typedef struct ltc_request {
    char prefix[LTC_MAX_PREFIX + sizeof LTC_SECOND_SUFFIX];
    ltcfit_store_options options; /* with a layout and that prefix */
    const char *stem;             /* begins the usual names of files */
    const ltc_target *own;        /* the target whose own files are written, or NULL */
    uint32_t formats;             /* to write under the usual names */
} ltc_request;

/* With no tables, the options' layout stands as it is. */
ltcfit_status ltc_request_of(const ltcfit_store_options *options, const ltcfit_table *const *tables,
                             size_t count, ltc_request *request, ltcfit_error *error);

ltcfit_encoding ltc_request_encoding(const ltc_request *request, ltcfit_format format);

/* That of the files which the shaders read. */
ltcfit_encoding ltc_request_first_encoding(const ltc_request *request);

typedef struct ltc_bundle {
    ltc_request request;
    ltc_runner runner;
    ltcfit_table layers[LTCFIT_MAX_TABLES]; /* which share the numbers of the caller's tables */
    const ltcfit_table *tables[LTCFIT_MAX_TABLES];
    ltc_packed packed[LTCFIT_ENCODINGS]; /* each made when it is first needed */
    ltc_manifest manifest;
    ltc_text origin;                       /* what ltc_write_origin gives */
    ltc_staging staging;                   /* of the first of the manifest's files, in its order */
    bool is_example[LTC_MAX_LISTED_FILES]; /* and so the user's to change */
    ltcfit_names notes;
    /* A set's anisotropic part, if it has an isotropic one too. Its files join the first's. */
    struct ltc_bundle *second, *first;
} ltc_bundle;

/* The layout of an anisotropic table in a set whose isotropic ones have the layout `first`. */
ltcfit_layout ltc_second_layout(const ltcfit_layout *first, const ltcfit_table *table);

/* Fills in a bundle of zeroes from malloc, for verified tables. */
ltcfit_status ltc_bundle_open(const ltcfit_table *const *tables, size_t count,
                              const ltcfit_store_options *options, ltc_bundle *bundle,
                              ltcfit_error *error);
void ltc_bundle_free(ltc_bundle *bundle);

/* The tables' texels in an encoding; the bundle keeps the stream. Refuses an encoding that would
 * ruin them. */
ltcfit_status ltc_bundle_texels(ltc_bundle *bundle, ltcfit_encoding encoding, ltc_packed *packed,
                                ltcfit_error *error);

/* Adds a file and sets `bytes` to where its contents go, until the next is added. */
ltcfit_status ltc_bundle_add(ltc_bundle *bundle, const char *name, ltc_text **bytes,
                             ltcfit_error *error);

/* Adds the table in every format that the request asks for. */
ltcfit_status ltc_bundle_add_formats(ltc_bundle *bundle, ltcfit_error *error);

/* Adds the target's add-on, if it has one, and a note that says whether it did. */
ltcfit_status ltc_bundle_add_addon(ltc_bundle *bundle, ltcfit_error *error);

/* Whether the target's add-on is written, which builds its texels from the table's closed form. */
bool ltc_bundle_has_addon(const ltc_bundle *bundle);

/* Whether the target's own file holds the table's closed form, in place of its texels. */
bool ltc_bundle_writes_coefficients(const ltc_bundle *bundle);

/* Writes the stem and an ending such as ".glsl", and returns `name`. */
const char *ltc_usual_name(const ltc_bundle *bundle, const char *ending, char name[LTC_NAME_SIZE]);

extern const char *const ltc_shader_endings[LTCFIT_LANGUAGES];
ltcfit_status ltc_bundle_add_shader(ltc_bundle *bundle, ltcfit_language language,
                                    ltcfit_error *error);

/* Writes the files and their manifest in place of what an earlier run left in the folder, and lists
 * them in `written`. */
ltcfit_status ltc_bundle_commit(ltc_bundle *bundle, ltcfit_names *written, ltcfit_error *error);

/* Append lines for the person who opens a file: what was fitted and by which command, and how to
 * read a layout. */
void ltc_write_origin(const ltc_bundle *bundle, ltc_text *out);
void ltc_write_conventions(const ltcfit_layout *layout, ltc_text *out);

/* Refuses options that ltcfit_store would refuse for any table in `options->layout`, so that a
 * wrong request fails before a long fit. */
ltcfit_status ltc_store_verify(const ltcfit_store_options *options, ltcfit_error *error);
