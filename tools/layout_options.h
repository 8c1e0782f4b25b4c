/* Options that say how a table is laid out and written. */
#pragma once

#include "arguments.h"
#include "bundle/overwrite.h"

extern const option_spec output_folder_option, target_option, format_option, table_size_option,
    encoding_option, binding_option, second_table_option, axes_option, matrix_option, unit_option,
    channels_option, layout_horizon_option, shapes_option, brdf_samples_option,
    shared_lights_option, zstd_option, prefix_option, preview_option, force_option;
#define LAYOUT_OPTIONS                                                                           \
    &output_folder_option, &target_option, &format_option, &table_size_option, &encoding_option, \
        &binding_option, &second_table_option, &axes_option, &matrix_option, &unit_option,       \
        &channels_option, &layout_horizon_option, &shapes_option, &brdf_samples_option,          \
        &shared_lights_option, &zstd_option, &prefix_option, &preview_option, &force_option

int brdf_samples_of(const arguments *call, int otherwise);

/* --target, or NULL. */
const ltcfit_target *target_of(const arguments *call);

/* What the call asks a fit to write; fit on `.layout.grid` and `.layout.form`. Dies on a request
 * that cannot be met. */
ltcfit_store_options store_options_to_fit(const arguments *call, bool anisotropic, int lobe_count,
                                          size_t table_count);

/* The same for a table that was read; what the call leaves open stays as it is. */
ltcfit_store_options store_options_to_convert(const arguments *call, const ltcfit_loaded *loaded,
                                              size_t table_count);

/* Writes the tables into the call's folder, and prints the files and where they go. If they were
 * made from `originals`, which may be NULL, it also prints the error that has been added. */
void store_tables(const arguments *call, const ltcfit_table *const *tables,
                  const ltcfit_table *const *originals, size_t count,
                  const ltcfit_store_options *options);

/* Print `list targets` and `list formats`. */
void print_targets(void);
void print_formats(void);

const char *target_name_at(size_t index);

/* Reads a texture's channels from each use of the option, and returns how many uses there were. */
int channels_of(const arguments *call, const option_spec *option, ltcfit_texture *textures);

/* Sets a grid's sizes from an option such as --size, if it is given. */
void read_sizes(const arguments *call, const option_spec *option, ltcfit_grid *grid);

/* Exits unless a lone file may be written there, as the call's --force has it. */
void require_writable(const arguments *call, ltc_output output);

static inline void require_output(const arguments *call, const char *path, const char *mark,
                                  const ltcfit_names *inputs) {
    require_writable(call, (ltc_output){path, .mark = mark, .inputs = inputs});
}
