/* Working out what a table's numbers are.
 *
 * A hypothesis is a layout, a BRDF and a set of mistakes. Its cost is its error at a few probes,
 * times a penalty for each thing in it that is unexpected, and the cheapest wins. A wrong
 * hypothesis passes the best cost so far within a few probes, so trying thousands takes
 * milliseconds. Far-fetched ones are tried only while nothing explains the numbers well. */
#include "import/diagnose.h"

#include <math.h>
#include <stdlib.h>

#include "base/vmath.h"
#include "check/check.h"
#include "import/read.h"
#include "pack/layout.h"
#include "pack/targets.h"
#include "table/table.h"

/* Added to every error, so that a tiny gain on a tiny error is no evidence. */
#define ERROR_FLOOR 0.04
#define MISTAKE_PENALTY 1.33
#define OTHER_MODEL_PENALTY 1.25
#define OTHER_PARAMETER_PENALTY 1.1
#define LATER_LAYOUT_PENALTY 1.02
#define MISNAMED_LAYOUT_PENALTY 1.2 /* in its place, where an engine's names say otherwise */
/* Under this error the numbers are well explained, and above the next a reading explains nothing.
 */
#define WELL_EXPLAINED 0.3
#define UNRECOGNISED 0.9
/* The most error that may be left by mistakes or by another BRDF, and by both at once: a diffuse
 * BRDF comes that near to any wide lobes. */
#define MOST_WHEN_UNEXPECTED 0.55
#define MOST_WHEN_BOTH 0.4
/* A channel beside the matrix has a mistake of its own if it is this far off, and undoing that
 * leaves no more than this share of the error and no more than the last figure. */
#define SUSPECT_CHANNEL 0.02
#define EXPLAINED_SHARE 0.25
#define EXPLAINED_CHANNEL 0.25

enum { MAX_BRDFS = 64, PARAMETER_STEPS = 16, MANY = LTCFIT_MISTAKES };

typedef struct hypothesis {
    size_t layout, brdf;
    ltc_mistakes mistakes;
    double error, cost;
} hypothesis;

typedef struct inquiry {
    ltcfit_loaded *loaded;
    ltcfit_isa isa;
    ltcfit_error *error;
    ltc_known_layout layouts[LTC_MAX_LAYOUTS]; /* the table was loaded in the first */
    size_t layout_count;
    ltc_sobol_point *points;
    /* The expected BRDF, the other built-in models, and then those with other parameters. */
    ltc_probes *brdfs[MAX_BRDFS], *spare;
    size_t model_count, brdf_count;
    hypothesis best;
} inquiry;

/* The table in a hypothesis's layout and order of channels. Release it with put_back. */
static ltcfit_status read_table(const inquiry *job, const hypothesis *guess, ltcfit_table **table) {
    const bool reordered = guess->mistakes.kinds & LTC_MISTAKE(CHANNEL_ORDER);
    *table = job->loaded->table;
    if (guess->layout == 0 && !reordered)
        return LTCFIT_OK;
    ltcfit_layout layout = job->layouts[guess->layout].layout;
    if (reordered) {
        layout.form.unit = guess->mistakes.unit;
        layout.textures[0] = guess->mistakes.texture;
    }
    return ltc_read_table(job->loaded->input, &layout, table, job->error);
}

static void put_back(const inquiry *job, ltcfit_table *table) {
    if (table != job->loaded->table)
        ltcfit_table_free(table);
}

static double penalty_of(const inquiry *job, const hypothesis *guess) {
    const bool named =
        job->layouts[0].target && job->layouts[0].target == job->loaded->input->named;
    const double later = named ? MISNAMED_LAYOUT_PENALTY : LATER_LAYOUT_PENALTY;
    return pow(MISTAKE_PENALTY, __builtin_popcount(guess->mistakes.kinds)) *
           (guess->brdf > 0 ? OTHER_MODEL_PENALTY : 1) *
           (guess->brdf >= job->model_count ? OTHER_PARAMETER_PENALTY : 1) *
           (guess->layout > 0 ? later : 1);
}

static double cost_of(const inquiry *job, const hypothesis *guess, double error) {
    return (error + ERROR_FLOOR) * penalty_of(job, guess);
}

static double most_error(const inquiry *job, const hypothesis *guess) {
    /* Tables of four axes are so coarse that even a sound one is far off. */
    if (guess->mistakes.kinds && job->loaded->table->symmetry == LTCFIT_ANISOTROPIC)
        return UNRECOGNISED;
    if (guess->brdf > 0 && guess->mistakes.kinds)
        return MOST_WHEN_BOTH;
    if (guess->brdf > 0 || guess->mistakes.kinds)
        return MOST_WHEN_UNEXPECTED;
    return guess->layout > 0 ? UNRECOGNISED : INFINITY;
}

static void try_hypothesis(inquiry *job, const ltcfit_table *table, hypothesis guess) {
    const ltc_undone undone = ltc_undo_mistakes(table, &guess.mistakes);
    const double bound =
        fmin(job->best.cost / penalty_of(job, &guess) - ERROR_FLOOR, most_error(job, &guess));
    guess.error = bound > 0 ? ltc_probes_score(job->brdfs[guess.brdf], &undone, bound) : INFINITY;
    guess.cost = cost_of(job, &guess, guess.error);
    if (guess.error < bound)
        job->best = guess;
}

/* The one of the usual factors that is within this ratio of `scale`, or else `scale`. */
static double snap_scale(double scale, double ratio) {
    static const double usual[] = {LTC_PI, 1 / LTC_PI, 2 * LTC_PI, 0.5 / LTC_PI};
    for (size_t i = 0; i < LTC_COUNT(usual); i++)
        if (scale < usual[i] * ratio && usual[i] < scale * ratio)
            return usual[i];
    return scale;
}

/* Tries BRDFs [base.brdf, end) with each set of `least` to `most` mistakes added to the base's.
 * Magnitudes that are far from a BRDF's are also tried with a scale. */
static ltcfit_status try_mistakes(inquiry *job, hypothesis base, size_t end, int least, int most) {
    ltcfit_table *table;
    LTC_TRY(read_table(job, &base, &table));
    ltc_mistakes sets[LTC_MAX_MISTAKE_SETS];
    const size_t count = ltc_list_mistakes(&table->grid, least, most, sets);
    const ltc_mistakes none = {0};
    const ltc_undone as_is = ltc_undo_mistakes(table, &none);
    for (hypothesis guess = base; guess.brdf < end; guess.brdf++) {
        const double scale =
            snap_scale(ltc_probes_channels(job->brdfs[guess.brdf], &as_is).scale, 1.3);
        for (size_t i = 0; i < count; i++) {
            guess.mistakes.kinds = base.mistakes.kinds | sets[i].kinds;
            guess.mistakes.view = sets[i].view;
            guess.mistakes.scale = scale;
            if (base.mistakes.kinds && (sets[i].kinds & LTC_MISTAKE(TRANSPOSED)))
                continue; /* that is another order of the channels */
            try_hypothesis(job, table, guess);
            guess.mistakes.kinds |= LTC_MISTAKE(MAGNITUDE_SCALE);
            if (table->has_magnitude && isfinite(scale) && scale > 0 && fabs(log(scale)) > 0.5)
                try_hypothesis(job, table, guess);
        }
    }
    put_back(job, table);
    return LTCFIT_OK;
}

static ltcfit_status try_layouts(inquiry *job, size_t first_brdf, size_t end, int least, int most) {
    for (size_t layout = 0; layout < job->layout_count; layout++)
        LTC_TRY(try_mistakes(job, (hypothesis){layout, .brdf = first_brdf}, end, least, most));
    return LTCFIT_OK;
}

/* Tries the four entries of the first texture in every order and with every unit. */
static ltcfit_status try_channel_orders(inquiry *job, size_t first_brdf, size_t end) {
    const ltcfit_layout *layout = &job->layouts[0].layout;
    if (job->loaded->input->whole || layout->form.unit == LTCFIT_UNIT_NONE ||
        layout->textures[0].channel_count < 4 || job->loaded->table->symmetry != LTCFIT_ISOTROPIC)
        return LTCFIT_OK;
    for (ltcfit_unit unit = 0; unit < LTCFIT_UNIT_NONE; unit++) {
        const ltcfit_layout usual = ltcfit_layout_for(&layout->grid, (ltcfit_form){.unit = unit});
        for (unsigned order = 0; order < 256; order++) {
            hypothesis base = {.brdf = first_brdf,
                               .mistakes = {LTC_MISTAKE(CHANNEL_ORDER), .unit = unit,
                                            .texture = layout->textures[0]}};
            unsigned taken = 0;
            for (unsigned c = 0; c < 4; c++) {
                base.mistakes.texture.channels[c] = usual.textures[0].channels[order >> 2 * c & 3];
                taken |= 1U << (order >> 2 * c & 3);
            }
            if (taken == 15)
                LTC_TRY(try_mistakes(job, base, end, 0, MANY));
        }
    }
    return LTCFIT_OK;
}

static ltcfit_status add_brdf(inquiry *job, const ltcfit_brdf *brdf) {
    if (job->brdf_count == MAX_BRDFS)
        return LTCFIT_OK;
    ltc_probes *probes = job->brdfs[job->brdf_count] = malloc(sizeof *probes);
    if (!probes)
        return LTC_OUT_OF_MEMORY(job->error);
    job->brdf_count++;
    probes->brdf = *brdf;
    ltc_probes_place(probes, job->points, NULL, job->isa);
    return LTCFIT_OK;
}

/* The value of a numeric parameter that suits the loaded table best, to two decimals: the best of
 * even steps over its range, and then of steps around that. */
static double best_value(inquiry *job, const ltcfit_brdf *brdf, size_t index) {
    const ltcfit_param *param = &brdf->model->params[index];
    const ltc_mistakes none = {0};
    const ltc_undone as_is = ltc_undo_mistakes(job->loaded->table, &none);
    double best = brdf->params[index], least = INFINITY, low = param->min, high = param->max;
    for (int steps = PARAMETER_STEPS; high - low > 0.02; steps = 6) {
        const double step = (high - low) / steps;
        for (int i = 0; i < steps; i++) {
            job->spare->brdf = *brdf;
            job->spare->brdf.params[index] = round((low + (i + 0.5) * step) * 100) / 100;
            ltc_probes_place(job->spare, job->points, NULL, job->isa);
            const double error = ltc_probes_score(job->spare, &as_is, least);
            best = error < least ? job->spare->brdf.params[index] : best;
            least = fmin(least, error);
        }
        low = fmax(best - step, param->min);
        high = fmin(best + step, param->max);
    }
    return best;
}

/* Adds a built-in model with each parameter changed in turn. */
static ltcfit_status add_variants(inquiry *job, const ltcfit_brdf *brdf) {
    for (size_t i = 0; i < brdf->model->param_count; i++) {
        const ltcfit_param *param = &brdf->model->params[i];
        ltcfit_brdf variant = *brdf;
        for (size_t k = 0; param->choices ? param->choices[k] != NULL : k == 0; k++) {
            variant.params[i] = param->choices ? (double)k : best_value(job, brdf, i);
            if (variant.params[i] != brdf->params[i])
                LTC_TRY(add_brdf(job, &variant));
        }
    }
    return LTCFIT_OK;
}

static ltcfit_status try_parameters(inquiry *job) {
    for (size_t i = 0; i < job->model_count; i++) {
        const ltcfit_brdf_label label = ltcfit_brdf_label_of(&job->brdfs[i]->brdf);
        ltcfit_brdf built_in;
        if ((i == job->best.brdf || job->best.error > WELL_EXPLAINED / 2) &&
            ltc_brdf_of_label(&label, &built_in) && built_in.model == job->brdfs[i]->brdf.model)
            LTC_TRY(add_variants(job, &built_in));
    }
    return try_layouts(job, job->model_count, job->brdf_count, 0, 0);
}

/* The spare probes, with one of the BRDFs on a table's texels. */
static ltc_probes *probes_on_texels(inquiry *job, size_t brdf, const ltc_undone *undone) {
    job->spare->brdf = job->brdfs[brdf]->brdf;
    ltc_probes_place(job->spare, job->points, &undone->table.grid, job->isa);
    return job->spare;
}

static ltcfit_status error_on_texels(inquiry *job, const hypothesis *guess, double *result) {
    ltcfit_table *table;
    LTC_TRY(read_table(job, guess, &table));
    const ltc_undone undone = ltc_undo_mistakes(table, &guess->mistakes);
    *result = ltc_probes_score(probes_on_texels(job, guess->brdf, &undone), &undone, INFINITY);
    put_back(job, table);
    return LTCFIT_OK;
}

/* A very small table can filter better on axes that are not its own. So a mistake or another BRDF
 * must also win on the texels, where nothing is filtered; else `best` falls back on `simpler`. */
static ltcfit_status confirm(inquiry *job, hypothesis simpler) {
    if (job->best.cost == simpler.cost)
        return LTCFIT_OK;
    double bold, plain;
    LTC_TRY(error_on_texels(job, &job->best, &bold));
    LTC_TRY(error_on_texels(job, &simpler, &plain));
    if (cost_of(job, &job->best, bold) >= cost_of(job, &simpler, plain))
        job->best = simpler;
    return LTCFIT_OK;
}

/* Whether an axis has too few texels, away from its two ends, to judge by. */
static bool is_tiny(const ltcfit_grid *grid) {
    for (int axis = 0; axis < grid->axis_count; axis++)
        if (grid->axes[axis].size < 4)
            return true;
    return false;
}

/* A closed form has no layout to get wrong. */
static bool can_show_mistakes(const ltcfit_table *table) {
    return !is_tiny(&table->grid) && !table->closed_form;
}

/* The likeliest hypotheses come first, since they usually leave a tight bound for the rest. */
static ltcfit_status search(inquiry *job) {
    job->best.cost = INFINITY;
    LTC_TRY(try_layouts(job, 0, 1, 0, 0));
    const hypothesis expected = job->best;
    LTC_TRY(try_layouts(job, 1, job->model_count, 0, 0));
    LTC_TRY(try_parameters(job));
    LTC_TRY(confirm(job, expected));
    const hypothesis plain = job->best;
    if (can_show_mistakes(job->loaded->table)) {
        LTC_TRY(try_layouts(job, 0, job->model_count, 1, 2));
        if (job->best.error > WELL_EXPLAINED || job->best.mistakes.kinds)
            LTC_TRY(try_layouts(job, 0, job->model_count, 3, MANY));
        if (job->best.error > WELL_EXPLAINED || job->best.mistakes.kinds)
            LTC_TRY(try_channel_orders(job, 0, 1));
        if (job->best.error > MOST_WHEN_BOTH ||
            (job->best.mistakes.kinds & LTC_MISTAKE(CHANNEL_ORDER)))
            LTC_TRY(try_channel_orders(job, 1, job->model_count));
    }
    LTC_TRY(confirm(job, plain));
    return ltc_probes_status(job->brdfs[0], job->error);
}

/* Gives `loaded` the best hypothesis's layout, and its BRDF if none was known. */
static ltcfit_status adopt(inquiry *job, bool label) {
    ltcfit_loaded *loaded = job->loaded;
    ltcfit_table *table;
    LTC_TRY(read_table(job, &(hypothesis){.layout = job->best.layout}, &table));
    if (table != loaded->table) {
        ltcfit_table_free(loaded->table);
        loaded->table = table;
        job->layouts[0] = job->layouts[job->best.layout];
        loaded->layout = job->layouts[0].layout;
        loaded->target = job->layouts[0].target;
        job->best.layout = 0;
    }
    if (label)
        loaded->table->brdf = ltcfit_brdf_label_of(&job->brdfs[job->best.brdf]->brdf);
    return LTCFIT_OK;
}

static bool explains(double before, double after) {
    return before > SUSPECT_CHANNEL && after < fmin(EXPLAINED_SHARE * before, EXPLAINED_CHANNEL);
}

static ltc_channel_errors channels_on_texels(inquiry *job, const ltcfit_table *table,
                                             const ltc_mistakes *set) {
    const ltc_undone undone = ltc_undo_mistakes(table, set);
    return ltc_probes_channels(probes_on_texels(job, job->best.brdf, &undone), &undone);
}

/* Settles the form of the Fresnel terms and the scale of the magnitudes. */
static void search_channels(inquiry *job, const ltcfit_table *table) {
    ltc_mistakes *best = &job->best.mistakes;
    best->kinds &= ~LTC_MISTAKE(MAGNITUDE_SCALE);
    ltc_channel_errors errors = channels_on_texels(job, table, best);
    ltc_mistakes set = *best;
    set.kinds |= LTC_MISTAKE(MAGNITUDE_SCALE);
    set.scale = snap_scale(errors.scale, 1.1);
    const ltc_channel_errors scaled = channels_on_texels(job, table, &set);
    if (set.scale > 0 && fabs(log(set.scale)) > 0.2 &&
        explains(errors.magnitude, scaled.magnitude)) {
        *best = set;
        errors = scaled;
    }
    const bool has_fresnel = table->has_fresnel && !job->loaded->input->reading.fresnel &&
                             ltc_has_fresnel(&job->brdfs[job->best.brdf]->brdf);
    for (ltcfit_fresnel_form form = 1; form < LTCFIT_FRESNEL_FORMS && has_fresnel; form++) {
        set = *best;
        set.kinds |= LTC_MISTAKE(FRESNEL_FORM);
        set.fresnel = form;
        const ltc_channel_errors tried = channels_on_texels(job, table, &set);
        if (form == LTCFIT_FRESNEL_RATIO
                ? explains(errors.fresnel, tried.fresnel) && tried.magnitude < EXPLAINED_CHANNEL
                : explains(errors.magnitude, tried.magnitude) &&
                      tried.fresnel < EXPLAINED_CHANNEL) {
            *best = set;
            errors = tried;
        }
    }
}

/* The magnitudes are often in a second file, which may be turned about though the first is not. */
static void search_second_file(inquiry *job, const ltcfit_table *table) {
    const double as_is = channels_on_texels(job, table, &job->best.mistakes).magnitude;
    ltc_mistakes sets[LTC_MAX_MISTAKE_SETS];
    const size_t count = as_is > SUSPECT_CHANNEL ? ltc_list_mistakes(&table->grid, 1, 2, sets) : 0;
    double least = INFINITY;
    for (size_t i = 0; i < count; i++) {
        const double cost =
            channels_on_texels(job, table, &sets[i]).magnitude * __builtin_popcount(sets[i].kinds);
        if (cost < least && explains(as_is, cost) && cost < SUSPECT_CHANNEL) {
            least = cost;
            job->best.mistakes = sets[i];
            job->best.mistakes.magnitudes_only = true;
        }
    }
}

/* Loads the table again with its mistakes undone, if a reading can state them. */
static ltcfit_status correct(inquiry *job, ltcfit_diagnosis *diagnosis) {
    ltcfit_loaded *loaded = job->loaded;
    ltcfit_table_free(loaded->corrected);
    loaded->corrected = NULL;
    if (!job->best.mistakes.kinds || job->best.mistakes.magnitudes_only)
        return LTCFIT_OK;
    ltcfit_input input = *loaded->input;
    ltcfit_layout layout = loaded->layout;
    ltc_restate(&job->best.mistakes, &input.reading, &layout);
    LTC_TRY(ltc_read_table(&input, &layout, &loaded->corrected, job->error));
    loaded->corrected->brdf = ltcfit_brdf_label_of(&diagnosis->best_brdf);
    diagnosis->reading = input.reading;
    return LTCFIT_OK;
}

static ltcfit_status conclude(inquiry *job, ltcfit_diagnosis *diagnosis) {
    const hypothesis *best = &job->best;
    ltc_probes *probes = job->brdfs[best->brdf];
    const ltc_mistakes none = {0};
    ltc_undone as_is = ltc_undo_mistakes(job->loaded->table, &none);
    double on_texels;
    LTC_TRY(error_on_texels(job, best, &on_texels));
    *diagnosis = (ltcfit_diagnosis){.recognised = is_tiny(&as_is.table.grid) ||
                                                  fmin(best->error, on_texels) <= UNRECOGNISED,
                                    .lobe = ltc_probes_score(probes, &as_is, INFINITY),
                                    .corrected_lobe = best->error,
                                    .other_model = best->brdf > 0 ? probes->brdf.model : NULL,
                                    .best_brdf = probes->brdf};
    ltcfit_table *table;
    LTC_TRY(read_table(job, best, &table));
    if (diagnosis->recognised && table->has_magnitude && can_show_mistakes(table)) {
        search_channels(job, table);
        if (!best->mistakes.kinds)
            search_second_file(job, table);
    }
    put_back(job, table);
    if (best->mistakes.magnitudes_only) {
        as_is.table.has_magnitude = false;
        diagnosis->corrected_lobe = ltc_probes_score(probes, &as_is, INFINITY);
    }
    ltc_describe_mistakes(&job->loaded->layout, &best->mistakes, diagnosis);
    return correct(job, diagnosis);
}

static ltcfit_status add_models(inquiry *job, const ltcfit_brdf *expected) {
    const bool anisotropic = job->loaded->table->symmetry == LTCFIT_ANISOTROPIC;
    const ltcfit_brdf usual = ltcfit_brdf_of(ltc_usual_model(&job->loaded->layout));
    expected = expected ? expected : &usual;
    LTC_TRY(add_brdf(job, expected));
    for (size_t i = 0; ltcfit_model_at(i); i++) {
        const ltcfit_brdf brdf = ltcfit_brdf_of(ltcfit_model_at(i));
        if (ltc_is_anisotropic(&brdf) == anisotropic && !ltc_is_simulated(&brdf) &&
            expected->model != brdf.model)
            LTC_TRY(add_brdf(job, &brdf));
    }
    job->model_count = job->brdf_count;
    return LTCFIT_OK;
}

static ltcfit_status diagnose(inquiry *job, const ltcfit_brdf *brdf, ltcfit_diagnosis *diagnosis) {
    const ltcfit_loaded *loaded = job->loaded;
    if (!job->points || !job->spare)
        return LTC_OUT_OF_MEMORY(job->error);
    if (brdf)
        LTC_TRY(ltc_brdf_suits(loaded->table, brdf, job->error));
    ltc_known_layout known[LTC_MAX_LAYOUTS];
    const size_t count = loaded->described ? 0 : ltc_list_layouts(loaded->input, known);
    job->layouts[job->layout_count++] = (ltc_known_layout){loaded->target, loaded->layout};
    for (size_t i = 0; i < count && job->layout_count < LTC_MAX_LAYOUTS; i++)
        if (!ltc_layouts_share_form(&known[i].layout, &loaded->layout))
            job->layouts[job->layout_count++] = known[i];
    /* The sheen table is published as source with a row for each roughness, and as npy transposed.
     */
    const ltcfit_reading *reading = &loaded->input->reading;
    if (loaded->layout.form.sheared && !loaded->from_manifest && !reading->axis_count &&
        !reading->exchanged) {
        job->layouts[1] = job->layouts[0];
        for (int axis = 0; axis < 2; axis++)
            job->layouts[1].layout.grid.axes[axis].kind = loaded->layout.grid.axes[1 - axis].kind;
        job->layout_count = 2;
    }
    LTC_TRY(add_models(job, brdf));
    LTC_TRY(search(job));
    LTC_TRY(adopt(job, !brdf));
    return diagnosis ? conclude(job, diagnosis) : LTCFIT_OK;
}

ltcfit_status ltcfit_diagnose(ltcfit_loaded *loaded, const ltcfit_brdf *brdf,
                              const ltcfit_runtime *runtime, ltcfit_diagnosis *diagnosis,
                              ltcfit_error *error) {
    LTC_NEED(error, loaded);
    LTC_NEED(error, loaded->table, loaded->input);
    if (ltc_grid_span(&loaded->table->grid))
        return LTC_FAIL(error, LTCFIT_BAD_CALL, "a table's layers are diagnosed one at a time");
    inquiry job = {.loaded = loaded,
                   .isa = ltc_runner_of(runtime).runtime.isa,
                   .error = error,
                   .points = ltc_sobol_points(LTC_PROBES, 0),
                   .spare = malloc(sizeof *job.spare)};
    const ltcfit_status status = diagnose(&job, brdf, diagnosis);
    for (size_t i = 0; i < job.brdf_count; i++)
        free(job.brdfs[i]);
    free(job.points);
    free(job.spare);
    return status;
}
