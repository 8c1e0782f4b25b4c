/* Reading the table that a call names. */
#pragma once

#include "arguments.h"

/* What says how the files are to be read. */
extern const option_spec from_option, from_arrays_option, from_size_option, from_encoding_option,
    from_binding_option, from_axes_option, from_matrix_option, from_unit_option,
    from_channels_option, from_second_option, from_fresnel_option, exchange_option, reverse_option,
    bottom_up_option, transposed_option, mirrored_option, planar_option, centred_option,
    magnitude_scale_option;
#define INPUT_OPTIONS                                                                             \
    &from_option, &from_arrays_option, &from_size_option, &from_encoding_option,                  \
        &from_binding_option, &from_axes_option, &from_matrix_option, &from_unit_option,          \
        &from_channels_option, &from_second_option, &from_fresnel_option, &exchange_option,       \
        &reverse_option, &bottom_up_option, &transposed_option, &mirrored_option, &planar_option, \
        &centred_option, &magnitude_scale_option

/* These die on failure, print the loader's notes on stderr, and return what ltcfit_loaded_free
 * releases. They read INPUT_OPTIONS and the options of brdf_options.h. */

/* The table at the call's operands, with the layout worked out from the numbers where nothing
 * describes it. */
ltcfit_loaded load_table(const arguments *call);

/* The same for one of several tables in the files. */
ltcfit_loaded load_nth_table(const arguments *call, size_t index);

typedef struct diagnosed_table {
    ltcfit_loaded loaded;
    ltcfit_diagnosis diagnosis;
    ltcfit_brdf brdf; /* to compare it with */
    bool brdf_detected;
    ltcfit_brdf_label label; /* with its place in a set, which integrator_of drops from the table */
} diagnosed_table;

/* Table `index` of the call's operands, or of `others` unless that is NULL, as a verdict needs it:
 * even if its files have changed, and with nothing printed of its mistakes. */
diagnosed_table load_diagnosed(const arguments *call, const char *const *others, size_t count,
                               size_t index);

/* If a table of the operands is a sound layer with another after it, judges their even blend as
 * well, and adds its first failure to the layer's verdict. */
void judge_halfway(const arguments *call, const diagnosed_table *layer, ltcfit_verdict *verdict);
