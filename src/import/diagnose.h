/* Guesses at how a table is stored, and a quick score for each. */
#pragma once

#include "check/check.h"
#include "import/read.h"

/* Changes a way's reading so that it undoes one variant of a mistake, such as one order of the
 * channels. Returns false past the last. */
bool ltc_undo_mistake(ltcfit_mistake kind, int variant, ltc_way *way);

/* Says what the mistake is, of a table in this layout that the `undone` way reads well. */
void ltc_describe_mistake(ltcfit_mistake kind, const ltcfit_layout *layout, const ltc_way *undone,
                          char *text, size_t size);

enum { LTC_PROBES = 64 };

/* Ground truth at a few texels, for the BRDF and the grid that were last asked for. */
typedef struct ltc_probes {
    const ltcfit_input *input;
    ltc_sobol_point *points; /* LTC_PROBES of them */
    ltcfit_isa isa;
    double gain;          /* multiplies the magnitudes for `albedo` */
    ltcfit_status status; /* of the first fault of a BRDF */
    ltcfit_error *error;
    ltcfit_brdf brdf;
    ltcfit_grid grid;
    double brightness;
    int placed;
    struct ltc_texel_probe {
        size_t cell;
        double azimuth;
        ltcfit_response whole;
        ltc_closure closure;
    } at[LTC_PROBES];
} ltc_probes;

typedef struct ltc_misfit {
    double lobe;   /* about the metric, for the shapes alone */
    double albedo; /* on that scale, for the magnitudes */
    /* The mean errors of two channels as shares of their true means, and the true mean magnitude
     * over the table's. */
    double magnitude, fresnel, scale;
} ltc_misfit;

/* How far a suited way reads from a BRDF. `lobe` is infinite as soon as it looks set to exceed
 * `bound`. */
ltc_misfit ltc_misfit_of(ltc_probes *probes, const ltc_way *way, const ltcfit_brdf *brdf,
                         double bound);
