/* Working out what a table's numbers are.
 *
 * A hypothesis is a layout, a BRDF and a set of mistakes. Its cost is its error at a few probes,
 * times a penalty for each thing in it that is unexpected, and the cheapest wins. A wrong
 * hypothesis passes the best cost so far within a few probes, so trying thousands takes
 * milliseconds. Far-fetched ones are tried only while nothing explains the numbers well. */
#include "import/diagnose.h"

#include "base/vmath.h"
#include "pack/layout.h"
#include "pack/targets.h"

/* Added to every error, so that a tiny gain on a tiny error is no evidence. The texels of a small
 * table are bent to suit their blends, so its floor is higher. */
#define ERROR_FLOOR(side) (0.04 + 4.0 / ((side) * (side)))
#define MISTAKE_PENALTY 1.33
#define TEXEL_CENTRES_PENALTY 1.06 /* half a texel changes little */
#define OTHER_MODEL_PENALTY 1.25
#define OTHER_PARAMETER_PENALTY 1.1
#define LATER_LAYOUT_PENALTY 1.02
#define MISNAMED_LAYOUT_PENALTY 1.2 /* in its place, where an engine's names say otherwise */
/* Under this error the numbers are well explained, and above the next a reading explains nothing.
 */
#define WELL_EXPLAINED 0.25
#define UNRECOGNISED 0.9
#define FAR_OFF 1.5 /* not even a parameter's neighbouring value */
/* The most error that may be left by mistakes or by another BRDF, and by both at once: a diffuse
 * BRDF comes that near to any wide lobes. */
#define MOST_WHEN_UNEXPECTED 0.55
#define MOST_WHEN_BOTH 0.3
/* A channel beside the matrix has a mistake of its own if it is this far off, and undoing that
 * leaves no more than this share of the error and no more than the last figure. */
#define SUSPECT_CHANNEL 0.02
#define EXPLAINED_SHARE 0.25
#define EXPLAINED_CHANNEL 0.25

#define MISTAKE(name) (1U << LTCFIT_MISTAKE_##name)

enum { PARAMETER_STEPS = 16, LEAST_TELLING_SIDE = 4, MANY = LTCFIT_MISTAKES };

/* Those that move the probes come first, so that they move seldom. */
static const ltcfit_mistake searched[] = {
    LTCFIT_MISTAKE_ALPHA,        LTCFIT_MISTAKE_VIEW_AXIS,       LTCFIT_MISTAKE_SWAPPED_AXES,
    LTCFIT_MISTAKE_FLIPPED_ROWS, LTCFIT_MISTAKE_FLIPPED_COLUMNS, LTCFIT_MISTAKE_INVERTED,
    LTCFIT_MISTAKE_MIRRORED,     LTCFIT_MISTAKE_PLANAR,          LTCFIT_MISTAKE_TRANSPOSED};

typedef struct hypothesis {
    size_t layout; /* of the inquiry's */
    ltc_way way;   /* that layout, with the mistakes undone */
    unsigned mistakes;
    ltcfit_brdf brdf;
    bool other_brdf;
    double penalty;
    ltc_misfit misfit;
} hypothesis;

typedef struct inquiry {
    ltcfit_loaded *loaded;
    ltcfit_brdf expected;
    ltc_way layouts[LTC_MAX_LAYOUTS + 1]; /* the table was loaded in the first */
    size_t layout_count;
    double least_side;
    bool
        may_be_mistaken; /* false if ltcfit wrote just these files, or they are too small to tell */
    /* Magnitudes tell BRDFs of like shape apart. They are no guide to mistakes, as they are often
     * in a second file that has other ones. */
    bool counts_albedo;
    double most_lobe; /* another BRDF may not explain the magnitudes at the cost of the shapes */
    hypothesis best;
    ltc_probes probes;
} inquiry;

typedef void trial(inquiry *job, hypothesis *guess);

/* An error of shape up to this does not tell its hypothesis from one with the error `lobe`. */
static double most_of_like_shape(double lobe) { return 1.1 * lobe + 0.01; }

static double error_of(const inquiry *job, const hypothesis *guess) {
    return guess->misfit.lobe + (job->counts_albedo ? guess->misfit.albedo : 0);
}

/* Returns whether the texels can be read so. */
static bool measure(inquiry *job, hypothesis *guess, double bound) {
    const bool suits = ltc_suit_layout(job->loaded->input, &guess->way, NULL) == LTCFIT_OK;
    if (suits)
        guess->misfit = ltc_misfit_of(&job->probes, &guess->way, &guess->brdf, bound);
    return suits;
}

static double most_error(const hypothesis *guess) {
    /* Tables of four axes are so coarse that even a sound one is far off. */
    if (guess->mistakes && guess->way.layout.grid.axis_count > 2)
        return UNRECOGNISED;
    if (guess->other_brdf || guess->mistakes)
        return guess->other_brdf && guess->mistakes ? MOST_WHEN_BOTH : MOST_WHEN_UNEXPECTED;
    return guess->layout > 0 ? UNRECOGNISED : INFINITY;
}

static void try_hypothesis(inquiry *job, hypothesis *guess) {
    const double floor = ERROR_FLOOR(job->least_side);
    const double cost = (error_of(job, &job->best) + floor) * job->best.penalty;
    const double bound = fmin(cost / guess->penalty - floor, most_error(guess));
    if (bound > 0 && (guess->mistakes || job->counts_albedo) &&
        measure(job, guess, fmin(bound, job->most_lobe)) && error_of(job, guess) < bound)
        job->best = *guess;
}

static hypothesis with_mistake(hypothesis guess, ltcfit_mistake kind) {
    guess.mistakes |= 1U << kind;
    guess.penalty *= kind == LTCFIT_MISTAKE_TEXEL_CENTRES ? TEXEL_CENTRES_PENALTY : MISTAKE_PENALTY;
    /* Some orders of the channels are another mistake, whose name says more. */
    guess.penalty *= kind == LTCFIT_MISTAKE_CHANNEL_ORDER ? LATER_LAYOUT_PENALTY : 1;
    return guess;
}

/* Tries a hypothesis, and the same with each set of up to `most` of the mistakes from `first` on.
 */
// NOLINTNEXTLINE(misc-no-recursion): no deeper than there are kinds of mistakes
static void try_mistakes(inquiry *job, trial *try, const hypothesis *base, size_t first, int most) {
    try(job, (hypothesis[]){*base});
    /* A transposed matrix is another order of the channels. */
    const size_t end = LTC_COUNT(searched) - (base->mistakes & MISTAKE(CHANNEL_ORDER) ? 2 : 0);
    for (size_t i = first; i < end && most > 0; i++)
        for (int variant = 0;; variant++) {
            hypothesis guess = with_mistake(*base, searched[i]);
            if (!ltc_undo_mistake(searched[i], variant, &guess.way))
                break;
            try_mistakes(job, try, &guess, i + 1, most - 1);
        }
}

/* The expected BRDF is model 0, and the other built-in ones follow. */
static bool model_at(const inquiry *job, size_t index, hypothesis *guess) {
    *guess = (hypothesis){.way = job->layouts[0], .brdf = job->expected, .penalty = 1};
    for (size_t i = 0; index > 0 && ltcfit_model_at(i); i++) {
        guess->brdf = ltcfit_brdf_of(ltcfit_model_at(i));
        guess->other_brdf = true;
        guess->penalty = OTHER_MODEL_PENALTY;
        index -= ltc_is_anisotropic(&guess->brdf) == (guess->way.layout.grid.axis_count > 2) &&
                 !ltc_is_simulated(&guess->brdf) && guess->brdf.model != job->expected.model;
    }
    return index == 0;
}

static void try_layouts(inquiry *job, hypothesis guess, int most_mistakes) {
    const ltcfit_target *first = job->layouts[0].target;
    const double later =
        guess.penalty * (first && first == job->loaded->input->named ? MISNAMED_LAYOUT_PENALTY
                                                                     : LATER_LAYOUT_PENALTY);
    for (; guess.layout < job->layout_count; guess.layout++, guess.penalty = later) {
        guess.way = job->layouts[guess.layout];
        try_mistakes(job, try_hypothesis, &guess, 0, most_mistakes);
    }
}

static void try_channel_orders(inquiry *job, const hypothesis *base, int most_mistakes) {
    for (int variant = 0;; variant++) {
        hypothesis guess = with_mistake(*base, LTCFIT_MISTAKE_CHANNEL_ORDER);
        if (!ltc_undo_mistake(LTCFIT_MISTAKE_CHANNEL_ORDER, variant, &guess.way))
            break;
        try_mistakes(job, try_hypothesis, &guess, 0, most_mistakes);
    }
}

/* The value of a numeric parameter that suits the loaded table best, to two decimals: the best of
 * even steps over its range, and then of steps around that. */
static double best_value(inquiry *job, hypothesis guess, size_t index) {
    const ltcfit_param *param = &guess.brdf.model->params[index];
    double best = guess.brdf.params[index], least = FAR_OFF, low = param->min, high = param->max;
    for (int steps = PARAMETER_STEPS; high - low > 0.02; steps = 6) {
        const double step = (high - low) / steps;
        for (int i = 0; i < steps; i++) {
            guess.brdf.params[index] = round((low + (i + 0.5) * step) * 100) / 100;
            measure(job, &guess, least);
            best = error_of(job, &guess) < least ? guess.brdf.params[index] : best;
            least = fmin(least, error_of(job, &guess));
        }
        if (least == FAR_OFF)
            break;
        low = fmax(best - step, param->min);
        high = fmin(best + step, param->max);
    }
    return best;
}

/* Tries a built-in model with each parameter changed in turn. */
static void try_parameters(inquiry *job, const hypothesis *base) {
    const ltcfit_model *model = base->brdf.model;
    for (size_t i = 0; i < model->param_count && ltc_model_is_built_in(model); i++) {
        const char *const *choices = model->params[i].choices;
        hypothesis guess = *base;
        guess.other_brdf = true;
        guess.penalty = OTHER_MODEL_PENALTY * OTHER_PARAMETER_PENALTY;
        for (size_t k = 0; choices ? choices[k] != NULL : k == 0; k++) {
            guess.brdf.params[i] = choices ? (double)k : best_value(job, *base, i);
            try_layouts(job, guess, 0);
        }
    }
}

static bool is_in_doubt(const inquiry *job) {
    return error_of(job, &job->best) > WELL_EXPLAINED || job->best.mistakes;
}

static void search_brdfs(inquiry *job) {
    hypothesis guess;
    job->counts_albedo = true;
    job->most_lobe = INFINITY;
    model_at(job, 0, &job->best);
    measure(job, &job->best, INFINITY);
    try_layouts(job, job->best, 0);
    job->most_lobe = most_of_like_shape(job->best.misfit.lobe);
    for (size_t i = 1; model_at(job, i, &guess); i++)
        try_layouts(job, guess, 0);
    for (size_t i = 0; model_at(job, i, &guess); i++)
        if (guess.brdf.model == job->best.brdf.model || is_in_doubt(job))
            try_parameters(job, &guess);
}

/* The likeliest hypotheses come first, since they usually leave a tight bound for the rest. */
static void search_mistakes(inquiry *job) {
    hypothesis guess, expected;
    job->counts_albedo = false;
    job->most_lobe = INFINITY;
    job->best.penalty = 1;
    model_at(job, 0, &expected);
    for (size_t i = 0; model_at(job, i, &guess); i++)
        if (i == 0 || is_in_doubt(job))
            try_layouts(job, guess, 2);
    for (size_t i = 0; is_in_doubt(job) && model_at(job, i, &guess); i++)
        try_layouts(job, guess, i == 0 ? MANY : 3);
    if (is_in_doubt(job))
        try_channel_orders(job, &expected, MANY);
    for (size_t i = 1; model_at(job, i, &guess); i++)
        if (job->best.misfit.lobe > WELL_EXPLAINED || (job->best.mistakes & MISTAKE(CHANNEL_ORDER)))
            try_channel_orders(job, &guess, 1);
    job->counts_albedo = true;
    guess = with_mistake(job->best, LTCFIT_MISTAKE_TEXEL_CENTRES);
    ltc_undo_mistake(LTCFIT_MISTAKE_TEXEL_CENTRES, 0, &guess.way);
    try_hypothesis(job, &guess);
}

/* The usual factor on magnitudes whose logarithm is this near to the scale's, if there is one. */
static double usual_factor(double scale, double within, double otherwise) {
    static const double usual[] = {LTC_PI, 1 / LTC_PI, 2 * LTC_PI, 0.5 / LTC_PI};
    for (size_t i = 0; i < LTC_COUNT(usual); i++)
        otherwise = fabs(log(scale / usual[i])) < within ? usual[i] : otherwise;
    return otherwise;
}

static bool explains(double before, double after) {
    return before > SUSPECT_CHANNEL && after < fmin(EXPLAINED_SHARE * before, EXPLAINED_CHANNEL);
}

/* Settles the scale of the magnitudes and the form of the Fresnel terms. */
static void search_channels(inquiry *job) {
    const ltc_misfit *best = &job->best.misfit;
    hypothesis guess = with_mistake(job->best, LTCFIT_MISTAKE_MAGNITUDE_SCALE);
    double *scale = &guess.way.reading.magnitude_scale;
    *scale = best->scale * (*scale > 0 ? *scale : 1);
    *scale = usual_factor(*scale, 0.1, *scale);
    if (isfinite(*scale) && *scale > 0 && fabs(log(best->scale)) > 0.2 &&
        measure(job, &guess, INFINITY) && explains(best->magnitude, guess.misfit.magnitude))
        job->best = guess;
    if (job->best.way.reading.fresnel || !ltc_has_fresnel(&job->best.brdf) ||
        !job->loaded->table->has_fresnel)
        return;
    for (ltcfit_fresnel_form form = 1; form < LTCFIT_FRESNEL_FORMS; form++) {
        guess = with_mistake(job->best, LTCFIT_MISTAKE_FRESNEL_FORM);
        guess.way.reading.fresnel = form;
        const ltc_misfit *tried = &guess.misfit;
        if (measure(job, &guess, INFINITY) &&
            fmax(tried->magnitude, tried->fresnel) < EXPLAINED_CHANNEL &&
            (form == LTCFIT_FRESNEL_RATIO ? explains(best->fresnel, tried->fresnel)
                                          : explains(best->magnitude, tried->magnitude)))
            job->best = guess;
    }
}

/* Takes the fewest mistakes that explain the magnitudes, whatever they do to the matrices. */
static void try_on_magnitudes(inquiry *job, hypothesis *guess) {
    const int count = __builtin_popcount(guess->mistakes);
    const int fewest = __builtin_popcount(job->best.mistakes);
    const double before = job->best.misfit.magnitude;
    if (count > 0 && measure(job, guess, INFINITY) &&
        count * guess->misfit.magnitude <
            (fewest ? fewest * before : fmin(EXPLAINED_SHARE * before, SUSPECT_CHANNEL)))
        job->best = *guess;
}

static ltcfit_status conclude(inquiry *job, ltcfit_diagnosis *diagnosis, ltcfit_error *error) {
    ltcfit_loaded *loaded = job->loaded;
    const hypothesis *best = &job->best;
    const double shapes = best->misfit.lobe;
    *diagnosis = (ltcfit_diagnosis){
        .recognised = job->least_side < LEAST_TELLING_SIDE || shapes <= UNRECOGNISED,
        .lobe =
            ltc_misfit_of(&job->probes, &job->layouts[best->layout], &best->brdf, INFINITY).lobe,
        .corrected_lobe = shapes,
        .other_model = best->other_brdf ? best->brdf.model : NULL,
        .best_brdf = best->brdf};
    if (diagnosis->recognised && job->may_be_mistaken && loaded->table->has_magnitude) {
        search_channels(job);
        if (!best->mistakes && best->misfit.magnitude > SUSPECT_CHANNEL)
            try_mistakes(job, try_on_magnitudes, (hypothesis[]){*best}, 0, 2);
    }
    /* No reading can state a mistake that only the second file has. */
    const bool in_part = best->misfit.lobe > most_of_like_shape(shapes);
    for (ltcfit_mistake kind = 0; kind < LTCFIT_MISTAKES; kind++) {
        if (!(best->mistakes >> kind & 1))
            continue;
        char text[sizeof diagnosis->mistakes->text];
        ltc_describe_mistake(kind, &loaded->layout, &best->way, text, sizeof text);
        diagnosis->mistakes[diagnosis->mistake_count].kind = kind;
        ltc_format(diagnosis->mistakes[diagnosis->mistake_count++].text, sizeof text, "%s%s", text,
                   in_part ? " (in the magnitudes, not in the matrices)" : "");
    }
    ltcfit_table_free(loaded->corrected);
    loaded->corrected = NULL;
    if (!best->mistakes || in_part)
        return LTCFIT_OK;
    LTC_TRY(ltc_read_table(loaded->input, &best->way, &loaded->corrected, error));
    loaded->corrected->brdf = ltcfit_brdf_label_of(&best->brdf);
    diagnosis->reading = best->way.reading;
    return LTCFIT_OK;
}

/* Gives `loaded` the best hypothesis's layout. */
static ltcfit_status adopt(inquiry *job, ltcfit_error *error) {
    ltcfit_loaded *loaded = job->loaded;
    const ltc_way *way = &job->layouts[job->best.layout];
    ltcfit_table *table;
    LTC_TRY(ltc_read_table(loaded->input, way, &table, error));
    ltcfit_table_free(loaded->table);
    loaded->table = table;
    loaded->layout = way->layout;
    loaded->target = way->target;
    return ltc_note_unused_channels(loaded, error);
}

static ltcfit_status diagnose(inquiry *job, bool label, ltcfit_diagnosis *diagnosis,
                              ltcfit_error *error) {
    ltcfit_loaded *loaded = job->loaded;
    job->layouts[job->layout_count++] =
        (ltc_way){loaded->target, loaded->layout, loaded->input->reading};
    const size_t count = loaded->described ? 0 : ltc_list_layouts(loaded->input, job->layouts + 1);
    for (size_t i = 1; i <= count; i++)
        if (!ltc_layouts_share_form(&job->layouts[i].layout, &loaded->layout))
            job->layouts[job->layout_count++] = job->layouts[i];
    job->least_side = LTCFIT_MAX_SIDE;
    for (int axis = 0; axis < loaded->layout.grid.axis_count; axis++)
        job->least_side = fmin(job->least_side, loaded->layout.grid.axes[axis].size);
    job->may_be_mistaken = job->least_side >= LEAST_TELLING_SIDE && !loaded->input->as_written;
    search_brdfs(job);
    job->probes.gain = usual_factor(job->best.misfit.scale, 0.25, 1);
    if (job->probes.gain != 1)
        search_brdfs(job);
    if (job->may_be_mistaken)
        search_mistakes(job);
    LTC_TRY(job->probes.status);
    if (job->best.layout > 0)
        LTC_TRY(adopt(job, error));
    /* A name such as ggx stands for its whole family, and for nothing else. */
    const ltcfit_model *named = loaded->input->model;
    const bool fits = !named || strstr(job->best.brdf.model->name, named->name);
    if (label)
        loaded->table->brdf = ltcfit_brdf_label_of(fits ? &job->best.brdf : &job->expected);
    return diagnosis ? conclude(job, diagnosis, error) : LTCFIT_OK;
}

ltcfit_status ltcfit_diagnose(ltcfit_loaded *loaded, const ltcfit_brdf *brdf,
                              const ltcfit_runtime *runtime, ltcfit_diagnosis *diagnosis,
                              ltcfit_error *error) {
    LTC_NEED(error, loaded);
    LTC_NEED(error, loaded->table, loaded->input);
    if (ltc_grid_span(&loaded->table->grid))
        return LTC_FAIL(error, LTCFIT_BAD_CALL, "a table's layers are diagnosed one at a time");
    const ltcfit_model *named = loaded->input->model;
    ltcfit_brdf expected = ltcfit_brdf_of(named ? named : ltc_usual_model(&loaded->layout));
    expected = brdf ? *brdf : expected;
    LTC_TRY(ltc_brdf_suits(loaded->table, &expected, error));
    LTC_OWNED inquiry *job = ltc_allocate(1, sizeof *job);
    LTC_OWNED ltc_sobol_point *points = ltc_sobol_points(LTC_PROBES, 0);
    if (!job || !points)
        return LTC_OUT_OF_MEMORY(error);
    job->loaded = loaded;
    job->expected = expected;
    job->probes.input = loaded->input;
    job->probes.points = points;
    job->probes.isa = ltc_runner_of(runtime).runtime.isa;
    job->probes.gain = 1;
    job->probes.error = error;
    return diagnose(job, !brdf, diagnosis, error);
}
