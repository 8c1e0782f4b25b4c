/* Whether a table is usable, and its scores in plain words. A fresh fit only ever gives advice. */
#include "base/vmath.h"
#include "check/texels.h"
#include "light/light.h"
#include "table/table.h"

#define MOST_LIGHTING_ERROR 0.25 /* on the better of the two materials */
#define MOST_SPHERE_ERROR 0.02
/* A fresh fit is clearly better with this share of the error. Smaller errors than the next are all
 * alike. */
#define CLEAR_GAIN 0.75
#define SLIGHT_ERROR 0.003
/* Above either, an LTC does not have the BRDF's shape. */
#define UNLIKE_LOBE 0.25
#define UNLIKE_LIGHTING 0.06

enum { GRADING_SIDE = 16, REMEDY_SIDE = 24 }; /* of the fresh fits that advise */

#define SET_HEADLINE(verdict, ...) \
    ltc_format((verdict)->headline, sizeof(verdict)->headline, __VA_ARGS__)
#define ADD_DETAIL(verdict, ...)                              \
    ltc_format((verdict)->detail + strlen((verdict)->detail), \
               sizeof(verdict)->detail - strlen((verdict)->detail), __VA_ARGS__)

/* These never change, so that no option of the caller's can change the verdict. */
static const ltcfit_check_options glance = {.points = 128, .lights = 4, .samples = 256},
                                  rough = {.points = 512, .lights = 4, .samples = 512};

static double degrees_of(double cos_theta) { return acos(cos_theta) * (180 / LTC_PI); }

void ltc_verdict_fail(ltcfit_verdict *verdict, const char *format, ...) {
    if (verdict->failure_count == LTCFIT_MAX_FAILURES)
        return;
    va_list arguments;
    va_start(arguments, format);
    ltc_format_list(verdict->failures[verdict->failure_count++], sizeof *verdict->failures, format,
                    arguments);
    va_end(arguments);
}

void ltc_verdict_break(ltcfit_verdict *verdict, const char *headline) {
    if (verdict->grade != LTCFIT_GRADE_BROKEN)
        SET_HEADLINE(verdict, "%s", headline);
    verdict->grade = LTCFIT_GRADE_BROKEN;
}

/* The default fit on the table's axes, with at most `side` texels along each of two,
 * or a quarter of that, up to 8, along each of four. */
static ltcfit_status fit_alike(const ltc_candidate *candidate, const ltcfit_brdf *brdf,
                               ltcfit_fit_options options, int side, const ltcfit_runtime *runtime,
                               ltcfit_table **fresh, ltcfit_error *error) {
    const ltcfit_table *table = candidate->table;
    const int most = table->symmetry == LTCFIT_ANISOTROPIC ? (int)fmin(side / 4.0, 8) : side;
    /* A table of another BRDF may have axes or a form that cannot hold this one. */
    if (ltc_is_anisotropic(brdf) == (table->symmetry == LTCFIT_ANISOTROPIC)) {
        options.grid = table->grid;
        options.form = table->form;
    }
    options.horizon = candidate->integrator.horizon;
    for (int axis = 0; axis < options.grid.axis_count; axis++)
        options.grid.axes[axis].size = (int)fmin(options.grid.axes[axis].size, most);
    ltcfit_runtime quiet = runtime ? *runtime : (ltcfit_runtime){0};
    quiet.warn = NULL; /* the fit's warnings are not about the caller's table */
    const ltcfit_status status = ltcfit_fit(brdf, &options, &quiet, fresh, error);
    options.form = (ltcfit_form){0};
    return status == LTCFIT_BAD_CALL ? ltcfit_fit(brdf, &options, &quiet, fresh, error) : status;
}

ltcfit_status ltc_fresh_fit(const ltc_candidate *candidate, const ltcfit_brdf *brdf,
                            const ltcfit_runtime *runtime, ltcfit_table **fresh,
                            ltcfit_error *error) {
    const ltcfit_fit_options options = {.lobe_count = candidate->table->lobe_count,
                                        .closed_form = candidate->table->closed_form != NULL};
    return fit_alike(candidate, brdf, options, 64, runtime, fresh, error);
}

/* Scores the table, and then a quick fit with these lobes and no channel that the table lacks. */
static ltcfit_status score_beside_fit(const ltc_candidate *candidate, const ltcfit_brdf *brdf,
                                      int lobe_count, int side, const ltc_runner *runner,
                                      ltcfit_scores scores[2], ltcfit_error *error) {
    ltcfit_table *fresh;
    LTC_TRY(fit_alike(candidate, brdf, (ltcfit_fit_options){.lobe_count = lobe_count}, side,
                      &runner->runtime, &fresh, error));
    fresh->has_magnitude = candidate->table->has_magnitude;
    fresh->has_fresnel = candidate->table->has_fresnel;
    const ltc_candidate pair[] = {*candidate, {fresh, candidate->integrator}};
    const ltcfit_status status = ltc_score_all(pair, 2, brdf, &rough, runner, scores, error);
    ltcfit_table_free(fresh);
    return status;
}

/* The mean error of the sphere channel, which no BRDF changes. */
static double sphere_error(const ltcfit_table *table) {
    const int width = table->grid.axes[0].size, height = table->grid.axes[1].size;
    double sum = 0;
    for (int j = 0; j < height; j++)
        for (int i = 0; i < width; i++)
            sum += fabs(table->sphere[j * width + i] -
                        ltc_sphere_channel(2.0 * i / (width - 1) - 1, (double)j / (height - 1)));
    return sum / (width * height);
}

static void test_numbers(const ltc_candidate *candidate, const ltcfit_faults *faults,
                         double magnitude, ltcfit_verdict *verdict) {
    const ltcfit_table *table = candidate->table;
    if (faults->not_finite)
        ltc_verdict_fail(verdict, "texels with a NaN or an infinity: %zu", faults->not_finite);
    if (faults->singular)
        ltc_verdict_fail(verdict, "singular texels, with a determinant of 0 or less: %zu",
                         faults->singular);
    const ltcfit_point first = ltcfit_grid_point(&table->grid, faults->first_cell);
    if (verdict->failure_count > 0)
        ADD_DETAIL(verdict,
                   " A shader that reads a broken texel can give black, NaN or negative light. The "
                   "first is cell %zu, at roughness %.3g and a view angle of %.0f degrees.",
                   faults->first_cell, first.roughness, degrees_of(first.cos_theta));
    else if (faults->singular_blends)
        ltc_verdict_fail(verdict, "places between texels where filtering leaves no lobe: %zu",
                         faults->singular_blends);
    size_t negative = 0;
    for (size_t i = 0; i < ltc_table_lobes(table); i++)
        negative += table->lobes[i].magnitude < -0.01 * magnitude;
    if (negative)
        ltc_verdict_fail(verdict, "texels with a negative magnitude: %zu", negative);
    const double sphere = table->sphere ? sphere_error(table) : 0;
    if (sphere > MOST_SPHERE_ERROR && candidate->integrator.horizon == LTCFIT_HORIZON_SPHERE)
        ltc_verdict_fail(
            verdict,
            "the sphere channel is off by %.2g; is it there, with its axes the right way round?",
            sphere);
    else if (sphere > MOST_SPHERE_ERROR)
        ADD_DETAIL(verdict, " The sphere channel is wrong, but this shader does not read it.");
}

/* A BRDF with no Fresnel term has only the one material. */
static double least_error(const ltcfit_scores *scores) {
    return fmin(scores->metrics[LTCFIT_METRIC_LIGHT], scores->metrics[LTCFIT_METRIC_DIELECTRIC]);
}

/* Fails a table that is too poor to light a scene, and names the first remedy that would pass. */
static ltcfit_status test_lighting(const ltc_candidate *candidate, const ltcfit_brdf *brdf,
                                   const ltc_runner *runner, ltcfit_verdict *verdict,
                                   ltcfit_error *error) {
    static const char *const remedies[] = {"ltcfit's own shader", "a fit with the default options",
                                           "a fit with two lobes (--lobes 2)"};
    const ltc_candidate pair[] = {*candidate,
                                  {candidate->table, {.horizon = LTCFIT_HORIZON_SMOOTH}}};
    ltcfit_scores scores[2];
    LTC_TRY(ltc_score_all(pair, 2, brdf, &rough, runner, scores, error));
    const double own = least_error(&scores[0]);
    if (own <= MOST_LIGHTING_ERROR)
        return LTCFIT_OK;
    int lobes = 0;
    while (least_error(&scores[1]) > MOST_LIGHTING_ERROR && lobes < LTCFIT_MAX_LOBES)
        LTC_TRY(score_beside_fit(candidate, brdf, ++lobes, REMEDY_SIDE, runner, scores, error));
    char advice[160] = "two lobes of this size do not pass either, so try more texels, or fit each "
                       "part of the BRDF as a table of its own";
    if (least_error(&scores[1]) <= MOST_LIGHTING_ERROR)
        ltc_format(advice, sizeof advice, "%s has %.0f%%", remedies[lobes],
                   100 * least_error(&scores[1]));
    ltc_verdict_fail(verdict,
                     "the lighting error is %.0f%% or more on every material, over the %.0f%% that "
                     "a scene can bear; %s",
                     100 * own, 100 * MOST_LIGHTING_ERROR, advice);
    return LTCFIT_OK;
}

static ltcfit_status find_failures(const ltc_candidate *candidate, bool stored,
                                   const ltcfit_brdf *brdf, const ltcfit_runtime *runtime,
                                   ltcfit_verdict *verdict, ltcfit_error *error) {
    const ltc_runner runner = ltc_runner_of(runtime);
    ltcfit_scores scores;
    ltcfit_faults faults;
    *verdict = (ltcfit_verdict){0};
    LTC_TRY(ltc_score_all(candidate, 1, brdf, &glance, &runner, &scores, error));
    LTC_TRY(ltc_find_faults(candidate->table, stored && !ltc_is_anisotropic(brdf), &runner, &faults,
                            error));
    test_numbers(candidate, &faults, scores.magnitude, verdict);
    LTC_TRY(ltc_test_texels(candidate->table, stored, brdf, &runner, verdict, error));
    const bool broken = verdict->failure_count > 0;
    if (least_error(&scores) > MOST_LIGHTING_ERROR / 2)
        LTC_TRY(test_lighting(candidate, brdf, &runner, verdict, error));
    if (verdict->failure_count == 0)
        return LTCFIT_OK;
    verdict->grade = LTCFIT_GRADE_BROKEN;
    SET_HEADLINE(verdict,
                 broken ? "The table is broken: some of its numbers cannot be right for %s."
                        : "The table is too far from %s to light a scene.",
                 brdf->model->name);
    return LTCFIT_OK;
}

ltcfit_status ltc_find_failures(const ltc_candidate *candidate, const ltcfit_brdf *brdf,
                                const ltcfit_runtime *runtime, ltcfit_verdict *verdict,
                                ltcfit_error *error) {
    /* A formula has no texels to be damaged. */
    return find_failures(candidate, !candidate->table->closed_form, brdf, runtime, verdict, error);
}

ltcfit_status ltc_judge_blend(const ltc_candidate *candidate, const ltcfit_brdf *brdf,
                              const ltcfit_runtime *runtime, ltcfit_verdict *verdict,
                              ltcfit_error *error) {
    return find_failures(candidate, false, brdf, runtime, verdict, error);
}

/* Writes where `lobe` is worst, and returns how many regions are poor. */
static int find_unlike(const ltcfit_scores *scores, char *place, size_t size) {
    int count = 0;
    double worst = 0;
    for (const ltcfit_band *band = scores->bands; band < scores->bands + LTCFIT_BANDS; band++) {
        for (int view = 0; view < LTCFIT_BANDS; view++) {
            count += band->lobe_by_view[view] > LTCFIT_POOR_LOBE;
            if (!(band->lobe_by_view[view] > worst))
                continue;
            worst = band->lobe_by_view[view];
            ltc_format(place, size, "at roughness %g to %g and view angles of %.0f to %.0f degrees",
                       band->from, band->to, degrees_of((view + 1.0) / LTCFIT_BANDS),
                       degrees_of((double)view / LTCFIT_BANDS));
        }
    }
    return count;
}

/* Grades a table that passes. Its error and a fresh fit's are the geometric means over the
 * materials, and the fit must lose on neither. */
static void grade(const ltcfit_table *table, const char *name, const ltcfit_scores scores[2],
                  ltcfit_verdict *verdict) {
    double errors[2] = {1, 1};
    bool loses = false;
    for (int metric = LTCFIT_METRIC_LIGHT; metric <= LTCFIT_METRIC_DIELECTRIC; metric++) {
        const int own = isnan(scores[0].metrics[metric]) ? LTCFIT_METRIC_LIGHT : metric;
        loses |= scores[1].metrics[own] > scores[0].metrics[own];
        for (int k = 0; k < 2; k++)
            errors[k] *= sqrt(scores[k].metrics[own] + SLIGHT_ERROR);
    }
    char place[96] = "";
    const int unlike = find_unlike(scores, place, sizeof place);
    const bool coarse =
        table->symmetry == LTCFIT_ANISOTROPIC || ltcfit_grid_cells(&table->grid) < 256;
    SET_HEADLINE(verdict, "The table follows %s well.", name);
    if (!loses && errors[1] < CLEAR_GAIN * errors[0]) {
        verdict->grade = LTCFIT_GRADE_IMPROVABLE;
        SET_HEADLINE(verdict, "A fit with the default options would follow %s better.", name);
        ADD_DETAIL(verdict, " On rectangles, that fit has about %.0f%% less.",
                   100 * (1 - errors[1] / errors[0]));
    } else if (unlike > 0 &&
               (scores->metrics[LTCFIT_METRIC_LOBE] > UNLIKE_LOBE || errors[0] > UNLIKE_LIGHTING)) {
        const bool one = table->lobe_count == 1;
        verdict->grade = coarse ? LTCFIT_GRADE_COARSE : LTCFIT_GRADE_UNREPRESENTABLE;
        SET_HEADLINE(verdict, "%s cannot represent %s %s.",
                     coarse ? "A table of this size"
                     : one  ? "One lobe"
                            : "Two lobes",
                     name, place);
        ADD_DETAIL(verdict, " It is poor in %d of %d regions, and a new fit is little better.%s",
                   unlike, LTCFIT_BANDS * LTCFIT_BANDS,
                   coarse ? " More texels may help."
                   : one  ? " A second lobe may help."
                          : "");
    }
}

static void quote_lighting(const ltcfit_brdf *brdf, const ltcfit_scores *scores,
                           ltcfit_verdict *verdict) {
    const double dielectric = 100 * scores->metrics[LTCFIT_METRIC_DIELECTRIC];
    const bool glass = brdf->model->flags & LTCFIT_MODEL_TRANSMITS;
    char material[32], second[96] = "";
    ltc_format(material, sizeof material, "%s", glass ? "without Fresnel" : "on a metal");
    if (scores->options.f0 != 1)
        ltc_format(material, sizeof material, "at F0 = %.3g", scores->options.f0);
    if (!isnan(dielectric))
        ltc_format(second, sizeof second, " %s and %.1f%% %s", material, dielectric,
                   glass ? "with it" : "on a dielectric");
    char rest[sizeof verdict->detail];
    memcpy(rest, verdict->detail, sizeof rest);
    ltc_format(verdict->detail, sizeof rest, "Under %s shader, the lighting error is %.1f%%%s.%s",
               scores->integrator.stock ? "a stock" : "ltcfit's",
               100 * scores->metrics[LTCFIT_METRIC_LIGHT], second, rest);
}

ltcfit_status ltcfit_judge(const ltcfit_table *table, const ltcfit_brdf *brdf,
                           const ltcfit_scores *scores, const ltcfit_runtime *runtime,
                           ltcfit_verdict *verdict, ltcfit_error *error) {
    LTC_NEED(error, table, brdf, scores, verdict);
    const ltc_candidate candidate = {table, scores->integrator};
    const ltc_runner runner = ltc_runner_of(runtime);
    LTC_TRY(ltc_find_failures(&candidate, brdf, runtime, verdict, error));
    quote_lighting(brdf, scores, verdict);
    if (verdict->failure_count == 0) {
        ltcfit_scores pair[2];
        LTC_TRY(score_beside_fit(&candidate, brdf, table->lobe_count, GRADING_SIDE, &runner, pair,
                                 error));
        grade(table, brdf->model->name, pair, verdict);
    }
    if (!table->has_fresnel && ltc_has_fresnel(brdf))
        ADD_DETAIL(
            verdict,
            " The table holds no Fresnel term, so that was not checked, and is taken as exact.");
    return LTCFIT_OK;
}
