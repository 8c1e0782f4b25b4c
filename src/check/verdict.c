/* A table is judged beside a fresh fit of its shape, on the same lights. That tells a poor table
 * from a BRDF that no table can follow. */
#include "check/check.h"

#include "base/vmath.h"
#include "light/light.h"
#include "table/table.h"

/* A fresh fit is clearly better with this share of the error, averaged over both materials. */
#define CLEAR_GAIN 0.75
/* Lighting errors this small are all alike. */
#define SLIGHT_ERROR 0.003
/* Above either, an LTC does not have the BRDF's shape. */
#define UNLIKE_LOBE 0.25
#define UNLIKE_LIGHTING 0.06
/* A table is far worse than a fresh fit above this many times its error, plus the margin. */
#define FAR_WORSE_FACTOR 4
#define FAR_WORSE_MARGIN 0.04
#define MOST_SPHERE_ERROR 0.02

enum { MOST_FRESH_SIDE = 64, MOST_FRESH_ANISOTROPIC_SIDE = 8 };

#define SET_HEADLINE(verdict, ...) \
    ltc_format((verdict)->headline, sizeof(verdict)->headline, __VA_ARGS__)
#define ADD_DETAIL(verdict, ...)                              \
    ltc_format((verdict)->detail + strlen((verdict)->detail), \
               sizeof(verdict)->detail - strlen((verdict)->detail), __VA_ARGS__)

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

static ltcfit_status fit_alike(const ltc_candidate *candidate, const ltcfit_brdf *brdf, double f0,
                               const ltcfit_runtime *runtime, ltcfit_table **fresh,
                               ltcfit_error *error) {
    const ltcfit_table *table = candidate->table;
    ltcfit_fit_options options = {.grid = table->grid,
                                  .form = table->form,
                                  .lobe_count = table->lobe_count,
                                  .f0 = f0,
                                  .closed_form = table->closed_form != NULL,
                                  .horizon = candidate->integrator.horizon};
    const int most =
        table->symmetry == LTCFIT_ANISOTROPIC ? MOST_FRESH_ANISOTROPIC_SIDE : MOST_FRESH_SIDE;
    for (ltcfit_axis *axis = options.grid.axes; axis < options.grid.axes + options.grid.axis_count;
         axis++)
        axis->size = axis->size < most ? axis->size : most;
    /* A table of another BRDF may have axes or a form that cannot hold this one. */
    if (ltc_is_anisotropic(brdf) != (table->symmetry == LTCFIT_ANISOTROPIC))
        options = (ltcfit_fit_options){.horizon = options.horizon};
    const ltcfit_status status = ltcfit_fit(brdf, &options, runtime, fresh, error);
    options.form = (ltcfit_form){0};
    return status == LTCFIT_BAD_CALL ? ltcfit_fit(brdf, &options, runtime, fresh, error) : status;
}

ltcfit_status ltc_fresh_fit(const ltc_candidate *candidate, const ltcfit_brdf *brdf,
                            const ltcfit_runtime *runtime, ltcfit_table **fresh,
                            ltcfit_error *error) {
    return fit_alike(candidate, brdf, 0, runtime, fresh, error);
}

/* Where two lobes trade places depends on the F0, so their kinks are held against a fit at their
 * own. */
static ltcfit_status test_texels(const ltc_candidate *candidate, const ltcfit_table *fresh,
                                 const ltcfit_brdf *brdf, const ltc_runner *runner,
                                 ltc_texel_fault *faults, ltcfit_error *error) {
    const ltcfit_table *table = candidate->table;
    ltcfit_table *own = NULL;
    if (table->lobe_count > 1 && table->f0 != fresh->f0 && fresh->f0 != 1)
        LTC_TRY(fit_alike(candidate, brdf, table->f0, &runner->runtime, &own, error));
    const ltcfit_status status =
        ltc_test_texels(table, own ? own : fresh, brdf, runner, faults, error);
    ltcfit_table_free(own);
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

static void judge_numbers(const ltc_candidate *candidate, const ltcfit_scores *scores,
                          ltcfit_verdict *verdict) {
    const ltcfit_table *table = candidate->table;
    const ltcfit_faults *faults = &scores->faults;
    if (faults->not_finite)
        ltc_verdict_fail(verdict, "texels with a NaN or an infinity: %zu", faults->not_finite);
    if (faults->singular)
        ltc_verdict_fail(verdict, "singular texels, with a determinant of 0 or less: %zu",
                         faults->singular);
    if (!scores->sound) {
        const ltcfit_point first = ltcfit_grid_point(&table->grid, faults->first_cell);
        ADD_DETAIL(verdict,
                   " A shader that reads a broken texel can give black, NaN or negative light. The "
                   "first is cell %zu, at roughness %.3g and a view angle of %.0f degrees.",
                   faults->first_cell, first.roughness, degrees_of(first.cos_theta));
    }
    size_t negative = 0;
    for (size_t i = 0; i < ltcfit_grid_cells(&table->grid) * (size_t)table->lobe_count; i++)
        negative += table->lobes[i].magnitude < -0.01 * scores->magnitude;
    if (negative)
        ltc_verdict_fail(verdict, "texels with a negative magnitude: %zu", negative);
    if (table->sphere && candidate->integrator.horizon == LTCFIT_HORIZON_SPHERE &&
        sphere_error(table) > MOST_SPHERE_ERROR)
        ltc_verdict_fail(
            verdict,
            "the sphere channel is off by %.2g; is it there, with its axes the right way round?",
            sphere_error(table));
}

static void judge_texels(const ltcfit_grid *grid, const ltc_texel_fault *faults,
                         ltcfit_verdict *verdict) {
    static const char *const texts[LTC_TEXEL_FAULTS] = {
        [LTC_WRONG_MAGNITUDE] = "the magnitudes are off",
        [LTC_WRONG_FRESNEL] = "the Fresnel terms are off, for a dielectric,",
        [LTC_WRONG_SHAPE] = "the matrices put the highlight off",
        [LTC_JUMP] = "the highlight jumps between neighbours"};
    for (int kind = 0; kind < LTC_TEXEL_FAULTS; kind++) {
        const ltc_texel_fault *fault = &faults[kind];
        /* Wrong magnitudes are wrong on a dielectric too, and any other fault has edges. */
        if (fault->count == 0 ||
            (kind == LTC_WRONG_FRESNEL && faults[LTC_WRONG_MAGNITUDE].count > 0) ||
            (kind == LTC_JUMP && verdict->failure_count > 0))
            continue;
        char texel[64] = "", index[16];
        for (int axis = 0; axis < grid->axis_count; axis++) {
            ltc_format(index, sizeof index, "%zu",
                       fault->cell / ltc_grid_stride(grid, axis) % (size_t)grid->axes[axis].size);
            ltc_list_add(texel, sizeof texel, index);
        }
        const ltcfit_point point = ltcfit_grid_point(grid, fault->cell);
        ltc_verdict_fail(
            verdict,
            "%s in %zu of %zu texels, by %.0f%% at texel (%s): roughness %.3g, cos theta %.3g",
            texts[kind], fault->count, ltcfit_grid_cells(grid), 100 * fault->size, texel,
            point.roughness, point.cos_theta);
    }
}

/* A lobe shaped for one material loses on the other, so either alone may be several times worse. */
static void judge_lighting(const ltcfit_scores *own, const ltcfit_scores *fresh,
                           ltcfit_verdict *verdict) {
    for (size_t metric = LTCFIT_METRIC_LIGHT; metric <= LTCFIT_METRIC_DIELECTRIC; metric++)
        if (own->metrics[metric] > FAR_WORSE_FACTOR * fresh->metrics[metric] + FAR_WORSE_MARGIN)
            ltc_verdict_fail(verdict, "%s is about %.2g, where a new fit has %.2g",
                             ltcfit_metric_name(metric), own->metrics[metric],
                             fresh->metrics[metric]);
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

/* The geometric mean over the materials that the BRDF has. */
static double lighting_error(const ltcfit_scores *scores) {
    const double metal = scores->metrics[LTCFIT_METRIC_LIGHT] + SLIGHT_ERROR,
                 dielectric = scores->metrics[LTCFIT_METRIC_DIELECTRIC] + SLIGHT_ERROR;
    return isnan(dielectric) ? metal : sqrt(metal * dielectric);
}

static void quote_lighting(const char *subject, const ltcfit_brdf *brdf,
                           const ltcfit_scores *scores, ltcfit_verdict *verdict) {
    const double metal = 100 * scores->metrics[LTCFIT_METRIC_LIGHT],
                 dielectric = 100 * scores->metrics[LTCFIT_METRIC_DIELECTRIC];
    const bool glass = brdf->model->flags & LTCFIT_MODEL_TRANSMITS;
    char material[32];
    ltc_format(material, sizeof material, "%s", glass ? "without Fresnel" : "on a metal");
    if (scores->options.f0 != 1)
        ltc_format(material, sizeof material, "at F0 = %.3g", scores->options.f0);
    if (isnan(dielectric))
        ADD_DETAIL(verdict, "%s is %.1f%%.", subject, metal);
    else
        ADD_DETAIL(verdict, "%s is %.1f%% %s and %.1f%% %s.", subject, metal, material, dielectric,
                   glass ? "with it" : "on a dielectric");
}

static void grade(const ltcfit_table *table, const ltcfit_brdf *brdf, const ltcfit_scores *own,
                  const ltcfit_scores *fresh, ltcfit_verdict *verdict) {
    const char *name = brdf->model->name;
    char place[96] = "";
    const int unlike = find_unlike(own, place, sizeof place);
    if (verdict->failure_count > 0) {
        verdict->grade = LTCFIT_GRADE_BROKEN;
        SET_HEADLINE(verdict, "The table is broken: some of its numbers cannot be right for %s.",
                     name);
    } else if (lighting_error(fresh) < CLEAR_GAIN * lighting_error(own)) {
        verdict->grade = LTCFIT_GRADE_IMPROVABLE;
        SET_HEADLINE(verdict, "A new fit would follow %s better than this table does.", name);
        quote_lighting(" That of a new fit", brdf, fresh, verdict);
    } else if (unlike > 0 && (own->metrics[LTCFIT_METRIC_LOBE] > UNLIKE_LOBE ||
                              lighting_error(own) > UNLIKE_LIGHTING)) {
        const bool coarse =
            table->symmetry == LTCFIT_ANISOTROPIC || ltcfit_grid_cells(&table->grid) < 256;
        verdict->grade = coarse ? LTCFIT_GRADE_COARSE : LTCFIT_GRADE_UNREPRESENTABLE;
        SET_HEADLINE(verdict, "%s cannot represent %s %s.",
                     coarse                   ? "A table of this size"
                     : table->lobe_count == 1 ? "One lobe"
                                              : "Two lobes",
                     name, place);
        ADD_DETAIL(verdict, " It is poor in %d of %d regions, and a new fit is little better.%s",
                   unlike, LTCFIT_BANDS * LTCFIT_BANDS,
                   coarse                   ? " More texels may help."
                   : table->lobe_count == 1 ? " A second lobe may help."
                                            : "");
    } else {
        SET_HEADLINE(verdict, "The table follows %s well.", name);
    }
}

static ltcfit_status judge(const ltc_candidate *candidate, bool stored, const ltcfit_brdf *brdf,
                           const ltcfit_scores *scores, const ltcfit_table *fresh,
                           const ltcfit_runtime *runtime, ltcfit_verdict *verdict,
                           ltcfit_error *error) {
    /* These never change, so that no option of the caller's can change the verdict. */
    static const ltcfit_check_options rough = {.points = 1024, .lights = 4, .samples = 1024};
    ltcfit_table *made = NULL;
    LTC_TRY(ltc_brdf_suits(candidate->table, brdf, error));
    if (!fresh)
        LTC_TRY(ltc_fresh_fit(candidate, brdf, runtime, &made, error));
    const ltc_candidate pair[] = {*candidate, {fresh ? fresh : made, candidate->integrator}};
    const ltc_runner runner = ltc_runner_of(runtime);
    ltcfit_scores found[2];
    ltc_texel_fault faults[LTC_TEXEL_FAULTS] = {0};
    ltcfit_status status = ltc_check_all(pair, 2, brdf, &rough, &runner, found, error);
    if (status == LTCFIT_OK)
        status = test_texels(candidate, pair[1].table, brdf, &runner, faults, error);
    ltcfit_table_free(made);
    LTC_TRY(status);
    if (!stored)
        faults[LTC_JUMP].count = 0;
    *verdict = (ltcfit_verdict){.grade = LTCFIT_GRADE_GOOD};
    quote_lighting(candidate->integrator.stock ? "Under a stock shader, the lighting error"
                                               : "Under ltcfit's shader, the lighting error",
                   brdf, scores ? scores : &found[0], verdict);
    if (!candidate->table->has_fresnel && ltc_has_fresnel(brdf))
        ADD_DETAIL(
            verdict,
            " The table holds no Fresnel term, so that was not checked, and is taken as exact.");
    judge_numbers(candidate, &found[0], verdict);
    judge_texels(&candidate->table->grid, faults, verdict);
    judge_lighting(&found[0], &found[1], verdict);
    grade(candidate->table, brdf, &found[0], &found[1], verdict);
    return LTCFIT_OK;
}

ltcfit_status ltc_judge(const ltc_candidate *candidate, const ltcfit_brdf *brdf,
                        const ltcfit_scores *scores, const ltcfit_table *fresh,
                        const ltcfit_runtime *runtime, ltcfit_verdict *verdict,
                        ltcfit_error *error) {
    return judge(candidate, true, brdf, scores, fresh, runtime, verdict, error);
}

ltcfit_status ltc_find_failures(const ltc_candidate *candidate, const ltcfit_brdf *brdf,
                                const ltcfit_runtime *runtime, ltcfit_verdict *verdict,
                                ltcfit_error *error) {
    return judge(candidate, true, brdf, NULL, NULL, runtime, verdict, error);
}

ltcfit_status ltc_judge_blend(const ltc_candidate *candidate, const ltcfit_brdf *brdf,
                              const ltcfit_runtime *runtime, ltcfit_verdict *verdict,
                              ltcfit_error *error) {
    return judge(candidate, false, brdf, NULL, NULL, runtime, verdict, error);
}

ltcfit_status ltcfit_judge(const ltcfit_table *table, const ltcfit_brdf *brdf,
                           const ltcfit_scores *scores, const ltcfit_runtime *runtime,
                           ltcfit_verdict *verdict, ltcfit_error *error) {
    LTC_NEED(error, table, brdf, scores, verdict);
    return ltc_judge(&(ltc_candidate){table, scores->integrator}, brdf, scores, NULL, runtime,
                     verdict, error);
}
