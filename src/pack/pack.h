/* From tables to the values of their textures, and back. */
#pragma once

#include "table/table.h"

/* What rounding did, and what it could not do. */
typedef struct ltc_rounding {
    size_t overflowing;     /* texels that were widened to fit in halves */
    size_t singular;        /* texels that rounding made singular */
    size_t singular_blends; /* boxes of regular texels that still hold a singular blend */
} ltc_rounding;

/* Rounds the matrices to halves or UNORM codes, mends their blends, and adds to the counts.
 * Matrices that are all halves already stay as they are. */
ltcfit_status ltc_round_matrices(ltc_matrices matrices, ltcfit_encoding encoding,
                                 const ltc_runner *runner, ltc_rounding *rounding,
                                 ltcfit_error *error);

typedef struct ltc_packed {
    const ltcfit_table *const *tables;
    ltcfit_layout layout; /* with its UNORM mapping */
    float *stream;        /* with the matrices rounded; release it with free, even on failure */
    ltc_rounding rounding;
} ltc_packed;

/* Packs `layout->table_count` tables in the layout's encoding. Floats stay as they are. Refuses a
 * number or an entry that the layout cannot hold, and codes that would make a texel singular. */
ltcfit_status ltc_pack(const ltcfit_table *const *tables, const ltcfit_layout *layout,
                       const ltc_runner *runner, ltc_packed *packed, ltcfit_error *error);

/* One table's textures, as the files hold them. */
typedef struct ltcfit_texels {
    /* Its sizes and its counts of textures, channels and lobes are known. The rest is only if the
     * files are described. Whatever the binding, `values` is the stream of one table. */
    ltcfit_layout layout;
    float *values;
    bool planar; /* each texture has all of one channel, and then all of the next */
    ltcfit_brdf_label brdf;
    double f0;
} ltcfit_texels;

/* Copies one table out of a stream into `texels->layout` and `texels->values`. */
ltcfit_status ltc_texels_extract(const ltcfit_layout *layout, const float *stream, int table,
                                 ltcfit_texels *texels, ltcfit_error *error);

/* Writes a cell's lobes under a layout of the texels' sizes, and returns its sphere channel. */
float ltc_texels_at(const ltcfit_texels *texels, const ltcfit_layout *layout, size_t cell,
                    ltcfit_lobe *lobes);

/* The table that the texels hold under such a layout. */
ltcfit_status ltc_texels_read_as(const ltcfit_texels *texels, const ltcfit_layout *layout,
                                 ltcfit_table **table, ltcfit_error *error);

/* One of the packed tables, exactly as a reader will get it. */
ltcfit_status ltc_unpack(const ltc_packed *packed, int index, ltcfit_table **table,
                         ltcfit_error *error);

/* The table as a reader would get it from this layout's channels and encoding, on its own grid. */
ltcfit_status ltc_table_round(const ltcfit_table *table, const ltcfit_layout *layout,
                              ltcfit_table **rounded, ltcfit_error *error);
