/* From files to texels, and from texels to a table. */
#pragma once

#include "import/manifest.h"
#include "pack/pack.h"

#define LTC_MAX_PATHS 64

/* The most values in an array that nothing describes: those of the largest table's textures. */
#define LTC_MAX_BARE_VALUES ((size_t)LTCFIT_MAX_CELLS * LTCFIT_MAX_TEXTURES * LTC_TEXTURE_CHANNELS)

/* The values of the smallest matrix texture. A shorter array is likelier to be a piece of code. */
#define LTC_SMALLEST_MATRIX ((size_t)4 * LTCFIT_MIN_SIDE * LTCFIT_MIN_SIDE)

/* What the files gave, kept so that it can be read in another layout. */
typedef struct ltcfit_input {
    ltcfit_texels texels;
    const ltcfit_target *named; /* whose names the files or their arrays have, or NULL */
    const ltcfit_model *model;  /* that the name of the matrices mentions, or NULL */
    bool whole;                 /* the files held whole matrices, which settle the first texture */
    bool as_written;            /* they match their checksums, and are read as described */
    ltcfit_reading reading;     /* as the user gave it */
} ltcfit_input;

/* Whether a reading says anything at all. */
bool ltc_restates(const ltcfit_reading *reading);

/* Lists the files that hold a table, in the order of their textures. Of a folder, or of more than
 * two files as a wildcard gives them, it keeps those of the likeliest extension. All that were
 * named, or whose names suggest a table, go to `others`. The caller frees both even on failure. */
ltcfit_status ltc_list_table_files(const char *const *paths, size_t count, ltcfit_names *files,
                                   ltcfit_names *others, ltcfit_error *error);

/* Reads a table of a manifest's copy from these paths. */
ltcfit_status ltc_read_described(const ltc_manifest *manifest, const ltc_copy *copy,
                                 const ltcfit_names *paths, size_t table, ltcfit_loaded *loaded,
                                 ltcfit_error *error);

/* Works out the textures and their sizes from the files alone. */
ltcfit_status ltc_read_bare(const ltcfit_names *paths, const ltcfit_load_options *options,
                            ltcfit_loaded *loaded, ltcfit_error *error);

/* A table's values as floats in a layout of its grid. Release them with free, even on failure. */
ltcfit_status ltc_texels_of(const ltcfit_table *table, ltcfit_layout layout, ltcfit_texels *texels,
                            ltcfit_error *error);

/* Where the arrays hold the coefficients of a closed form, adds the textures that they give. */
ltcfit_status ltc_expand_coefficients(const char *path, ltc_images *images, ltcfit_error *error);

/* Finds which of the files' tables the options ask for, and sets the BRDFs and the choices of
 * `loaded`. */
ltcfit_status ltc_pick_table(const ltcfit_brdf_label *const *labels, size_t count,
                             const ltcfit_load_options *options, ltcfit_loaded *loaded,
                             size_t *index, ltcfit_error *error);

/* Replaces the layer that these paths and options have loaded by its whole table. */
ltcfit_status ltc_load_stack(const char *const *paths, size_t count, ltcfit_load_options options,
                             ltcfit_loaded *loaded, ltcfit_error *error);

/* ---- Input that is not part of the table: unused.c ---- */

/* An array that has no name goes by that of its file. */
const char *ltc_array_name(const ltc_image *array);

/* Whether two copies of a texture differ by no more than their encodings explain. */
bool ltc_values_agree(const float *a, const float *b, size_t count);

/* Whether this array is named as `other` in another encoding, as ltc_1_half is ltc_1. */
bool ltc_repeats_array(const ltc_image *array, const ltc_image *other);

/* Whether a channel has one value throughout. */
bool ltc_channel_is_blank(const ltcfit_texels *texels, int texture, int channel);

/* Whether it holds numbers, and the layout has no use for them. */
bool ltc_channel_is_unused(const ltcfit_texels *texels, const ltcfit_layout *layout, int texture,
                           int channel);

/* Each adds a note on what was not read. A file that the manifest lists counts as read, as does a
 * copy of an array that was. */
ltcfit_status ltc_note_unused_files(const ltcfit_names *paths, const ltc_manifest *manifest,
                                    ltcfit_loaded *loaded, ltcfit_error *error);
ltcfit_status ltc_note_unused_arrays(const ltc_images *all, const ltc_images *used,
                                     ltcfit_loaded *loaded, ltcfit_error *error);
ltcfit_status ltc_note_unused_channels(ltcfit_loaded *loaded, ltcfit_error *error);

/* ---- The textures in arrays that nothing describes: textures.c ---- */

/* Whether these values are often negative, as a matrix's are and no other texture's. */
bool ltc_could_be_matrices(const float *values, size_t count);

/* Whether an array is 3 x 3 matrices that are symmetric in y. */
bool ltc_holds_whole_matrices(const ltc_image *array);

/* Fills in the input's texels from a table's arrays, each of one layer, the matrices first. */
ltcfit_status ltc_arrays_to_texels(const ltc_images *arrays, ltcfit_loaded *loaded,
                                   ltcfit_error *error);

/* ---- The table that texels hold: layouts.c ---- */

/* One way to read the texels. */
typedef struct ltc_way {
    const ltcfit_target *target; /* or NULL */
    ltcfit_layout layout;
    ltcfit_reading reading;
} ltc_way;

enum { LTC_MAX_LAYOUTS = 32 };

/* Lists the targets' layouts that suit the input, the likeliest first; those that would read alike
 * come once. Returns their number. */
size_t ltc_list_layouts(const ltcfit_input *input, ltc_way ways[LTC_MAX_LAYOUTS]);

/* Applies a way's reading to its layout, and cuts that down to what the texels hold. */
ltcfit_status ltc_suit_layout(const ltcfit_input *input, ltc_way *way, ltcfit_error *error);

/* The grid, one cell's lobes and the whole of the table that a suited way gives. */
ltcfit_grid ltc_read_grid(const ltc_way *way);
void ltc_read_cell(const ltcfit_input *input, const ltc_way *way, size_t cell, ltcfit_lobe *lobes);
ltcfit_status ltc_read_table(const ltcfit_input *input, const ltc_way *way, ltcfit_table **table,
                             ltcfit_error *error);
