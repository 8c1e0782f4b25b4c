/* The numbers of a table's files, and what they mean under a layout. */
#ifndef LTC_STORE_TEXELS_H
#define LTC_STORE_TEXELS_H

#include "ltcfit.h"

/* One table's textures, as the files hold them. */
typedef struct ltcfit_texels {
    /* Its sizes and its counts of textures, channels and lobes are known. The rest is only if the
     * files are described. Whatever the binding, `values` is the stream of one table. */
    ltcfit_layout layout;
    float *values;
    const ltcfit_target *named; /* whose names the files or their arrays have, or NULL */
    ltcfit_brdf_label brdf;
} ltcfit_texels;

/* The target's layout cut down to what the texels hold. Returns false if that is no matrix. */
bool ltc_texels_take_layout(const ltcfit_texels *texels, const ltcfit_target *target,
                            ltcfit_layout *layout);

/* The layouts that these texels have the shape for, the likeliest first, with their sizes and
 * counts filled in. Targets that would read them alike come once. Returns the target, or NULL past
 * the last. */
const ltcfit_target *ltc_texels_layout_at(const ltcfit_texels *texels, size_t index,
                                          ltcfit_layout *layout);

enum { LTC_FLIP_COLUMNS = 1, LTC_FLIP_ROWS = 2 }; /* reverse axis 0, or axis 1 */

/* The table that the texels hold under a layout of their sizes. Other mistakes than flips are
 * other layouts: swapped axes exchange the two axes' kinds (and keep the sizes), a transposed
 * matrix exchanges the channels XZ and ZX, M for W negates form.stores_m, and alpha for roughness
 * or a wrong view axis changes an axis's kind. */
ltcfit_status ltc_texels_read_as(const ltcfit_texels *texels, const ltcfit_layout *layout,
                                 unsigned flips, ltcfit_table **table, ltcfit_error *error);

#endif
