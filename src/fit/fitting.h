/* The parts of the fitter, in the order of its maths. */
#pragma once

#include "base/kernel.h"
#include "base/runtime.h"
#include "brdf/brdf.h"
#include "fit/tuning.h"
#include "table/table.h"

/* samples.c: a BRDF at one point, as a fixed set of weighted directions. */

typedef struct ltc_skew_rule { /* see skew.c */
    double unseen_density;     /* by which the peak may exceed the BRDF; a cosine's own has 0.32 */
    double room;               /* the factor on the skew that gives such a peak */
    double least;              /* skew that is always allowed */
    bool leaks;                /* the horizon passes light in proportion to any skew */
} ltc_skew_rule;

/* With p the sampler's density, N the count and S = (1 - V.H)^5, a batch's `density` holds the
 * solid angle 1 / (N p) that a sample stands for, and its `value` that times f (f0 + (1 - f0) S).
 */
typedef struct ltc_samples {
    _Alignas(LTC_CACHE_LINE) ltcfit_batch batches[LTC_MOST_BATCHES];
    /* A lattice, the same at every point so that its error is smooth. */
    float u[LTC_MOST_BATCHES * LTCFIT_BATCH], v[LTC_MOST_BATCHES * LTCFIT_BATCH];
    const ltcfit_brdf *brdf;
    double f0;
    ltcfit_isa isa;
    size_t batch_count;
    double magnitude, fresnel, total; /* the integrals of f and of f S, and the sum of the values */
    double carrying;                  /* the magnitude over the largest sample's part of it */
    double mean_density;              /* of the values' lobe, scaled to integrate to 1 */
    const ltc_skew_rule *skew_rule;   /* at first NULL, for no limit */
    double skew_limit;                /* infinite where any skew will do */
    ltcfit_brdf unsampled;            /* the BRDF without its sampler, for where that misses */
    ltcfit_model unsampled_model;
    ltc_closure closure;
} ltc_samples;

/* In a kernel: each run of LTC_LANES samples, as a batch and an offset into it. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names */
#define LTC_EACH_SAMPLE(samples, batch, at)                        \
    for (__typeof__(*samples->batches) *batch = samples->batches;  \
         batch < samples->batches + samples->batch_count; batch++) \
        for (size_t at = 0; at < LTCFIT_BATCH; at += LTC_LANES)
/* NOLINTEND(bugprone-macro-parentheses) */

void ltc_samples_init(ltc_samples *samples, const ltcfit_brdf *brdf, double f0, size_t batch_count,
                      ltcfit_isa isa);
ltcfit_status ltc_samples_draw(ltc_samples *samples, ltcfit_point point, ltcfit_error *error);

/* A lobe with no light in it, or with all of it in a few samples, has no shape to fit. */
static inline bool ltc_samples_black(const ltc_samples *samples) {
    return samples->total < 1e-36 || samples->carrying < LTC_LEAST_SAMPLES;
}

/* A W with the lobe's mean direction and widths. Relative to it, any lobe's fit is of order one. */
ltc_mat3 ltc_samples_frame(const ltc_samples *samples, double azimuth);

/* lobes.c: the lobes of one cell, the parameters that change them, and the entries that a table
 * stores. */

/* A step changes a lobe by W -> (I + D) W. Its parameters are these entries of D, since D's scale
 * and its turn about z change nothing. An isotropic lobe has only the first four. A mixture's
 * parameters are each lobe's, and with two lobes then the first one's share. So are its entries. */
enum { LTC_XX, LTC_YY, LTC_XZ, LTC_ZX, LTC_YX, LTC_YZ, LTC_ZY };
enum { LTC_MAX_PARAMETERS = 2 * 7 + 1, LTC_MAX_ENTRIES = 2 * 9 + 1 };

typedef struct ltc_family {
    int lobes;
    bool anisotropic;
} ltc_family;

LTC_INLINE int ltc_lobe_parameters(ltc_family f) { return f.anisotropic ? 7 : 4; }
LTC_INLINE int ltc_lobe_entries(ltc_family f) { return f.anisotropic ? 9 : 5; }
LTC_INLINE int ltc_parameters(ltc_family f) { return f.lobes * (ltc_lobe_parameters(f) + 1) - 1; }
LTC_INLINE int ltc_entries(ltc_family f) { return f.lobes * (ltc_lobe_entries(f) + 1) - 1; }

/* Calls an inline function with the family as a constant, so that its loops unroll. */
#define LTC_SPECIALISED(function, family, ...)                                                     \
    ((family).lobes == 1    ? (family).anisotropic ? function((ltc_family){1, true}, __VA_ARGS__)  \
                                                   : function((ltc_family){1, false}, __VA_ARGS__) \
        : (family).anisotropic ? function((ltc_family){2, true}, __VA_ARGS__)                      \
                            : function((ltc_family){2, false}, __VA_ARGS__))

typedef struct ltc_lobes {
    ltc_family family;
    ltc_mat3 w[LTCFIT_MAX_LOBES]; /* in the tangent frame */
    double share;                 /* of the first lobe */
} ltc_lobes;

static inline ltc_family ltc_family_of(const ltcfit_table *table) {
    return (ltc_family){table->lobe_count, table->symmetry == LTCFIT_ANISOTROPIC};
}

/* Takes a step of any size; none makes a lobe singular or a share vanish. */
void ltc_lobes_step(const ltc_lobes *from, const double *step, ltc_lobes *to);

/* The geometric mean of a lobe's two widths, as the tangent of an angle. */
double ltc_lobe_width(ltc_mat3 w);

/* Between a mixture and a cell's lobes in the table's form. Storing shares out the magnitude and
 * the Fresnel term that the lobes hold. If the form cannot hold it, it returns false and changes
 * nothing; a form with no unit entry, or the reference's for an isotropic lobe, always can. */
ltc_lobes ltc_lobes_load(const ltcfit_table *table, double azimuth, const ltcfit_lobe *lobes);
bool ltc_lobes_store(const ltcfit_table *table, double azimuth, const ltc_lobes *mixture,
                     ltcfit_lobe *lobes);

void ltc_entries_get(ltc_family family, const ltcfit_lobe *lobes, double *entries);
void ltc_entries_set(ltc_family family, const double *entries, ltcfit_lobe *lobes);

/* m[i][j] is the derivative of output i by input j. */
typedef struct ltc_jacobian {
    double m[LTC_MAX_ENTRIES][LTC_MAX_ENTRIES + 1];
} ltc_jacobian;

void ltc_entries_by_parameters(const ltcfit_table *table, const ltcfit_lobe *lobes,
                               ltc_jacobian *j);
void ltc_parameters_by_entries(const ltcfit_table *table, const ltcfit_lobe *lobes,
                               ltc_jacobian *j);

/* objective.c: what a fit minimises: a distance between a BRDF's lobe f and a mixture g of LTCs,
 * both scaled to integrate to 1. */

/* The place of an entry of a symmetric matrix whose lower triangle is stored by rows. */
LTC_INLINE int ltc_triangle(int row, int column) {
    return row >= column ? row * (row + 1) / 2 + column : column * (column + 1) / 2 + row;
}

/* A function of n variables to second order: its gradient, then its Hessian's lower triangle. */
#define LTC_TERMS_OF(n) ((n) * ((n) + 3) / 2)
typedef struct ltc_quadratic {
    double terms[LTC_TERMS_OF(LTC_MAX_ENTRIES)];
} ltc_quadratic;

typedef struct ltc_objective {
    const char *name;
    /* The samples must not be black. */
    double (*distance)(ltc_samples *samples, const ltc_lobes *mixture);
    /* Returns the distance, and writes its derivatives by the mixture's parameters, with any corner
     * rounded off where |f - g| < band f. Without this, only the simplex fits, and it fits one
     * isotropic lobe for F0 = 1 by default. */
    double (*differentiate)(const ltc_samples *samples, const ltc_lobes *mixture, float band,
                            ltc_quadratic *quadratic);
    size_t batches;   /* of samples at a cell */
    double tolerance; /* the simplex stops at this size */
    unsigned locked;  /* a bit for each of a lobe's parameters that stays as in its frame */
} ltc_objective;

/* The descriptor of an ltcfit_objective and its name, or NULL past the last. */
const ltc_objective *ltc_objective_at(size_t index);
const char *ltc_objective_name(size_t index);

/* Writes the mean of (1 - V.H)^5 over the part of the BRDF that each of two lobes stands for. */
void ltc_schlick_means(const ltc_samples *samples, const ltc_lobes *pair, double means[2]);

/* skew.c: keeps a lobe's second peak from outshining the BRDF. */

/* How much skew the fit allows, for a stock shader with the options' horizon. */
ltc_skew_rule ltc_skew_rule_for(const ltcfit_fit_options *options, bool anisotropic);

/* The skew at which the cost sets in, where the samples were drawn. */
double ltc_skew_limit(ltc_samples *samples);

/* What the mixture's skew adds to the distance. Unless it is NULL, `quadratic` gains its terms. */
double ltc_skew_cost(const ltc_samples *samples, const ltc_lobes *mixture,
                     ltc_quadratic *quadratic);

/* solver.c: minimising one cell's distance: GSL's Nelder-Mead searches, and Newton's method
 * finishes. */

/* Where a BRDF has a symmetry, its lobes must keep it, or shading shows a seam. */
typedef struct ltc_constraints {
    unsigned locked; /* a bit for each of a lobe's parameters that must be 0 */
    bool round;      /* xx and yy must be equal */
} ltc_constraints;

ltc_constraints ltc_constraints_at(ltcfit_point point);

/* Replaces each of `count` vectors g by H^-1 g, where H is the quadratic's Hessian within the
 * constraints, plus `damping` on its diagonal. */
void ltc_solve(ltc_family family, ltc_constraints constraints, const ltc_quadratic *quadratic,
               double damping, int count, double (*vectors)[LTC_MAX_PARAMETERS]);

/* Takes a Newton step, damped so as to stay within `radius`, and writes it. */
void ltc_newton_step(ltc_lobes *mixture, ltc_constraints constraints,
                     const ltc_quadratic *quadratic, double radius, double *step);

typedef struct ltc_search {
    const ltc_objective *objective;
    ltc_samples *samples;
    ltc_constraints constraints;
    double size, tolerance; /* of the simplex, at the start and at the end */
    size_t start;           /* 0 is the mixture itself, and any other a seeded step from it */
} ltc_search;

/* Moves the mixture downhill, and writes the step that it took and the distance there. */
ltcfit_status ltc_search_from(const ltc_search *search, ltc_lobes *mixture, double *step,
                              double *distance, ltcfit_error *error);

/* The best step from LTC_STARTS starts. Threads share the samples, so the objective must be L1. */
ltcfit_status ltc_search_widely(const ltc_search *search, const ltc_lobes *mixture,
                                const ltc_runner *runner, double *step, double *distance,
                                ltcfit_error *error);

/* A fit in progress, and its stages. */

typedef struct ltc_smoother ltc_smoother;

typedef struct ltc_fitting {
    const ltcfit_brdf *brdf;
    const ltcfit_brdf *seed; /* whose best split into two lobes is taken; see split.c */
    const ltc_objective *objective;
    ltcfit_table *table;
    ltcfit_isa isa;
    size_t batches; /* of samples at a cell; early rounds of a descent take half */
    ltc_skew_rule skew_rule;
    ltc_smoother *smoother; /* if not NULL, it is told each cell's curvature */
    /* Where the sweep fits a cell, if not at its own point. */
    ltcfit_point (*point_of)(size_t cell);
} ltc_fitting;

static inline void ltc_fitting_samples(const ltc_fitting *fitting, bool dense,
                                       ltc_samples *samples) {
    ltc_samples_init(samples, fitting->brdf, fitting->table->f0, fitting->batches / (dense ? 1 : 2),
                     fitting->isa);
    /* A sheared lobe's skew follows from its aim. */
    if (fitting->objective->differentiate && !fitting->table->form.sheared)
        samples->skew_rule = &fitting->skew_rule;
}

/* fit.c: every stage, for options that are verified and vary no parameter. */
ltcfit_status ltc_fit_table(const ltcfit_brdf *brdf, const ltcfit_brdf *seed,
                            const ltcfit_fit_options *options, const ltc_runner *runner,
                            ltcfit_table **table, ltcfit_error *error);

/* vary.c: such a table for each value on the grid's last axis, and the spacing of those values. */
ltcfit_status ltc_fit_layers(const ltcfit_brdf *brdf, const ltcfit_fit_options *options,
                             bool choose_middle, const ltc_runner *runner, ltcfit_table **table,
                             ltcfit_error *error);

/* sweep.c: a visit to a cell, on a walk along its line from the normal to grazing views. */
typedef struct ltc_visit {
    const ltc_fitting *fitting;
    const void *context;
    ltc_samples *samples; /* already drawn */
    ltcfit_point point;
    size_t cell;
    ltcfit_lobe *lobes;
    int done; /* cells of the line; the rest is what the sweep recalls of them */
    ltc_mat3 frame, last, before; /* F, and P in the last two cells */
    double miss, distance;        /* how far the last cell's prediction was off, and its result */
} ltc_visit;
typedef ltcfit_status (*ltc_visitor)(ltc_visit *visit, ltcfit_error *error);

/* Visits every cell, and then restores the table's symmetry and smooths it. */
ltcfit_status ltc_visit_cells(const ltc_fitting *fitting, bool dense, ltc_visitor visitor,
                              const void *context, const ltc_runner *runner, ltcfit_error *error);
/* Stores the cell's result, and gives the smoother its curvature unless that is NULL. */
ltcfit_status ltc_visit_store(const ltc_visit *visit, const ltc_lobes *mixture,
                              const ltc_quadratic *quadratic, ltcfit_error *error);
/* The visitor that fits one lobe. The table's form must be able to hold any lobe. */
ltcfit_status ltc_sweep(ltc_visit *visit, ltcfit_error *error);

/* What the symmetry, the objective and the table's form leave free at a point. */
static inline ltc_constraints ltc_fitting_constraints(const ltc_fitting *fitting,
                                                      ltcfit_point point) {
    ltc_constraints constraints = ltc_constraints_at(point);
    constraints.locked |= fitting->objective->locked | (unsigned)fitting->table->form.sheared
                                                           << LTC_ZX;
    constraints.round |= fitting->table->form.sheared;
    return constraints;
}

/* split.c: fits two lobes to each cell, starting from a table of one. */
ltcfit_status ltc_split(const ltc_fitting *fitting, const ltcfit_table *single,
                        const ltc_runner *runner, ltcfit_error *error);

/* The visitor that gives each of two final lobes the Fresnel term of its own directions. */
ltcfit_status ltc_share_fresnel(ltc_visit *visit, ltcfit_error *error);

/* smooth.c: takes the noise out of an isotropic table. Release a smoother with free(). */
ltcfit_status ltc_smoother_create(ltcfit_table *table, ltc_smoother **smoother,
                                  ltcfit_error *error);
/* Records the distance's curvature at a cell, whose lobes must be in the reference's form. Threads
 * may set different cells. */
void ltc_smoother_set(ltc_smoother *smoother, size_t cell, ltc_constraints constraints,
                      const ltc_quadratic *quadratic);
/* Once every cell is set, moves them all towards the least distance plus noise. */
ltcfit_status ltc_smooth(ltc_smoother *smoother, const ltc_runner *runner, ltcfit_error *error);
/* The smoother's last use: smooths on, in any form, until the table is quiet, or else warns. */
ltcfit_status ltc_smooth_until_quiet(ltc_smoother *smoother, bool simulated,
                                     const ltc_runner *runner, ltcfit_error *error);

/* refine.c: moves texels so that the lobes between them are right too. */
ltcfit_status ltc_refine(const ltc_fitting *fitting, const ltc_runner *runner, ltcfit_error *error);

/* closed_form.c: the points to sweep, in a table on this grid, and the formula for its lobes. */
extern const ltcfit_grid ltc_closed_form_grid;
ltcfit_point ltc_closed_form_point(size_t cell);
ltcfit_status ltc_regress(const ltcfit_table *swept, const ltc_runner *runner, ltcfit_table **table,
                          ltcfit_error *error);
