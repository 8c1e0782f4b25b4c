/* Where a layout puts each texture's values. */
#pragma once

#include "io/image.h"

#define LTC_MATRIX_ENTRIES 9
#define LTC_MAX_BOUND_IMAGES (LTCFIT_MAX_LOBES * LTCFIT_MAX_TEXTURES)

/* The channel that an entry of the matrix is read from: its own, but for a sheared table's yy. */
ltcfit_channel ltc_entry_channel(const ltcfit_layout *layout, int entry);

/* Refuses a layout that does not hold each entry that its form needs exactly once. */
ltcfit_status ltc_layout_verify(const ltcfit_layout *layout, ltcfit_error *error);

/* Whether both have the same kinds of axes and the same form. */
bool ltc_layouts_share_form(const ltcfit_layout *a, const ltcfit_layout *b);
bool ltc_layouts_share_channels(const ltcfit_layout *a, const ltcfit_layout *b);
/* Whether each value of the stream means the same in both. */
bool ltc_layouts_share_places(const ltcfit_layout *a, const ltcfit_layout *b);
bool ltc_grids_equal(const ltcfit_grid *a, const ltcfit_grid *b);
bool ltc_forms_equal(ltcfit_form a, ltcfit_form b);

/* All of a layout's values form one stream, in which the images to bind follow each other. */
size_t ltc_layout_values(const ltcfit_layout *layout);
size_t ltc_layout_offset(const ltcfit_layout *layout, int table, int lobe, int texture);

/* Fills in the images to bind, as views of the stream, and returns their number. Each is named by
 * what follows a prefix: "_1", "_2b", or nothing for the one image of an array or an atlas. */
int ltc_layout_images(const ltcfit_layout *layout, float *stream,
                      ltc_image images[LTC_MAX_BOUND_IMAGES]);

/* Replaces each value by exactly what a reader of the layout's encoding gets back. */
void ltc_layout_round(const ltcfit_layout *layout, float *stream);

/* Between the stream of one lobe of one table and the order that has all of a texel's channels
 * together. */
void ltc_layout_interleave(const ltcfit_layout *layout, bool undo, const float *from, float *to);

/* The name of each value, or NULL past the last. */
const char *ltc_channel_name(size_t index);
const char *ltc_binding_name(size_t index);
const char *ltc_horizon_name(size_t index);
const char *ltc_unit_name(size_t index);

/* Pads the textures with zeroes to as many channels as an array or an atlas needs. */
void ltc_layout_bind(ltcfit_layout *layout, ltcfit_binding binding);

/* Whether some texture holds the channel, and if so where. */
bool ltc_layout_find(const ltcfit_layout *layout, ltcfit_channel channel, int *texture, int *index);
bool ltc_layout_holds(const ltcfit_layout *layout, ltcfit_channel channel);
