/* Guesses at how a table is stored, and a quick score for each. */
#ifndef LTC_IMPORT_DIAGNOSE_H
#define LTC_IMPORT_DIAGNOSE_H

#include "check/check.h"

#define LTC_MISTAKE(name) (1U << LTCFIT_MISTAKE_##name)

/* How a table departs from its layout. */
typedef struct ltc_mistakes {
    unsigned kinds;              /* a sum of LTC_MISTAKE */
    ltcfit_axis_kind view;       /* with VIEW_AXIS, what that axis holds */
    ltcfit_unit unit;            /* with CHANNEL_ORDER, the unit entry */
    ltcfit_texture texture;      /* and the first texture's channels */
    double scale;                /* with MAGNITUDE_SCALE, the factor that mends them */
    ltcfit_fresnel_form fresnel; /* with FRESNEL_FORM */
    bool magnitudes_only;        /* the matrices, in another texture, are free of them */
} ltc_mistakes;

enum { LTC_MAX_MISTAKE_SETS = 192, LTC_PROBES = 64 };

/* Lists each set of `least` to `most` mistakes in the axes and the matrix, and returns how many. */
size_t ltc_list_mistakes(const ltcfit_grid *grid, int least, int most,
                         ltc_mistakes sets[LTC_MAX_MISTAKE_SETS]);

/* Changes a reading, and the layout that it gave, so that it undoes the mistakes too. */
void ltc_restate(const ltc_mistakes *set, ltcfit_reading *reading, ltcfit_layout *layout);

/* Writes the mistakes of a table in this layout into a diagnosis. */
void ltc_describe_mistakes(const ltcfit_layout *layout, const ltc_mistakes *set,
                           ltcfit_diagnosis *diagnosis);

typedef struct ltc_probe {
    ltcfit_point point;
    ltc_closure closure;
    double magnitude, fresnel;
} ltc_probe;

/* A BRDF at a few points. The probes refer to `brdf`, so it must not move. */
typedef struct ltc_probes {
    ltcfit_brdf brdf;
    double brightness;
    ltc_probe at[LTC_PROBES];
} ltc_probes;

/* A table that is looked up with mistakes undone, without moving its numbers. */
typedef struct ltc_undone {
    ltcfit_table table; /* borrows the lobes, under a grid and a form that need not be theirs */
    const ltcfit_table *as_stored;
    const ltc_mistakes *mistakes;
} ltc_undone;

ltc_undone ltc_undo_mistakes(const ltcfit_table *table, const ltc_mistakes *set);

/* Places the probes of `probes->brdf` at LTC_PROBES points. With a `grid`, each moves to the
 * nearest texel, which keeps the error of filtering a small table out of the score. */
void ltc_probes_place(ltc_probes *probes, const ltc_sobol_point *points, const ltcfit_grid *grid,
                      ltcfit_isa isa);

/* About `lobe`, plus a few times `albedo`. Returns infinity as soon as that looks set to exceed
 * `bound`. */
double ltc_probes_score(ltc_probes *probes, const ltc_undone *undone, double bound);

/* The mean errors of the magnitudes and the Fresnel terms, as shares of their true means, and the
 * true mean magnitude over the table's. */
typedef struct ltc_channel_errors {
    double magnitude, fresnel, scale;
} ltc_channel_errors;

ltc_channel_errors ltc_probes_channels(const ltc_probes *probes, const ltc_undone *undone);

/* The first fault of the BRDF that the probes met. */
ltcfit_status ltc_probes_status(const ltc_probes *probes, ltcfit_error *error);

#endif
