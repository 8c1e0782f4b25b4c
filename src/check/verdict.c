/* Scores in plain words. */
#include <math.h>
#include <string.h>

#include "base/text.h"

/* Under this `lobe`, and with no poor region, a table is not worth a rival fit. */
#define GOOD_LOBE 0.14
/* A rival is clearly better with this share of the error. */
#define CLEAR_GAIN 0.8

enum { RIVAL_SIDE = 32 };

#define ADD_DETAIL(verdict, ...)                              \
    ltc_format((verdict)->detail + strlen((verdict)->detail), \
               sizeof(verdict)->detail - strlen((verdict)->detail), __VA_ARGS__)

/* The regions of roughness and view that are poor, and the box around them. */
typedef struct regions {
    int count;
    double roughness_from, roughness_to, cos_from, cos_to, worst;
} regions;

/* Those that are poor in both scores. */
static regions poor_regions(const ltcfit_scores *a, const ltcfit_scores *b) {
    regions poor = {.roughness_from = 1, .cos_from = 1};
    for (int band = 0; band < LTCFIT_BANDS; band++) {
        for (int view = 0; view < LTCFIT_BANDS; view++) {
            const double lobe = a->bands[band].lobe_by_view[view];
            if (!(lobe > LTCFIT_POOR_LOBE && b->bands[band].lobe_by_view[view] > LTCFIT_POOR_LOBE))
                continue;
            poor.count++;
            poor.roughness_from = fmin(poor.roughness_from, a->bands[band].from);
            poor.roughness_to = fmax(poor.roughness_to, a->bands[band].to);
            poor.cos_from = fmin(poor.cos_from, (double)view / LTCFIT_BANDS);
            poor.cos_to = fmax(poor.cos_to, (double)(view + 1) / LTCFIT_BANDS);
            poor.worst = fmax(poor.worst, lobe);
        }
    }
    return poor;
}

static void describe_place(regions poor, char *place, size_t size) {
    ltc_format(place, size, "%s roughness %g to %g and cos theta %g to %g",
               poor.count > 1 ? "within" : "at", poor.roughness_from, poor.roughness_to,
               poor.cos_from, poor.cos_to);
}

static void judge_broken(const ltcfit_table *table, const ltcfit_faults *faults,
                         ltcfit_verdict *verdict) {
    const ltcfit_point first = ltcfit_grid_point(&table->grid, faults->first_cell);
    const size_t count = faults->not_finite ? faults->not_finite : faults->singular;
    verdict->grade = LTCFIT_GRADE_BROKEN;
    ltc_format(verdict->headline, sizeof verdict->headline, "The table is broken: %zu %s %s.",
               count, count == 1 ? "texel is" : "texels are",
               faults->not_finite ? "NaN or infinite" : "singular");
    ADD_DETAIL(verdict,
               " A shader that reads a broken texel can give black, NaN or negative light. The "
               "first is cell %zu, at roughness %.3g and cos theta %.3g.",
               faults->first_cell, first.roughness, first.cos_theta);
}

/* What a fresh fit of as many lobes scores, roughly. */
static ltcfit_status score_rival(const ltcfit_table *table, const ltcfit_brdf *brdf,
                                 const ltcfit_runtime *runtime, ltcfit_scores *scores,
                                 ltcfit_error *error) {
    const ltcfit_fit_options fit = {.grid = {2,
                                             {{LTCFIT_AXIS_ROUGHNESS, RIVAL_SIDE},
                                              {LTCFIT_AXIS_SQRT_ONE_MINUS_COS, RIVAL_SIDE}}},
                                    .lobe_count = table->lobe_count,
                                    .unrefined = true};
    const ltcfit_check_options rough = {.points = 1024, .lights = 1, .samples = 1024};
    ltcfit_table *rival;
    LTC_TRY(ltcfit_fit(brdf, &fit, runtime, &rival, error));
    const ltcfit_status status = ltcfit_check(rival, brdf, &rough, runtime, scores, error);
    ltcfit_table_free(rival);
    return status;
}

static void judge_against(const ltcfit_table *table, const char *name, const ltcfit_scores *scores,
                          const ltcfit_scores *rival, ltcfit_verdict *verdict) {
    const double rival_lobe = rival->metrics[LTCFIT_METRIC_LOBE];
    if (rival_lobe < CLEAR_GAIN * scores->metrics[LTCFIT_METRIC_LOBE]) {
        verdict->grade = LTCFIT_GRADE_IMPROVABLE;
        ltc_format(verdict->headline, sizeof verdict->headline,
                   "A new fit would follow %s clearly better than this table does.", name);
        ADD_DETAIL(verdict, " A quick %d x %d fit misplaces %.1f%% overall.", RIVAL_SIDE,
                   RIVAL_SIDE, 50 * rival_lobe);
    }
    const regions beyond = poor_regions(scores, rival);
    if (beyond.count == 0)
        return;
    char place[96];
    describe_place(beyond, place, sizeof place);
    verdict->grade = LTCFIT_GRADE_UNREPRESENTABLE;
    ltc_format(verdict->headline, sizeof verdict->headline, "%s cannot represent %s %s.",
               table->lobe_count == 1 ? "One lobe" : "Two lobes", name, place);
    ADD_DETAIL(verdict, " A fresh fit is poor in %d of these regions too, so %s.", beyond.count,
               table->lobe_count == 1 ? "the limit is the lobe's shape; a second lobe may help"
                                      : "the limit is the lobes' shape");
}

ltcfit_status ltcfit_judge(const ltcfit_table *table, const ltcfit_brdf *brdf,
                           const ltcfit_scores *scores, const ltcfit_runtime *runtime,
                           ltcfit_verdict *verdict, ltcfit_error *error) {
    const char *name = brdf->model->name;
    const double lobe = scores->metrics[LTCFIT_METRIC_LOBE];
    const regions poor = poor_regions(scores, scores);
    *verdict = (ltcfit_verdict){.grade = LTCFIT_GRADE_GOOD};
    if (!isnan(scores->metrics[LTCFIT_METRIC_LIGHT]))
        ADD_DETAIL(verdict, "Lighting is off by %.1f%% on average. ",
                   100 * scores->metrics[LTCFIT_METRIC_LIGHT]);
    ADD_DETAIL(verdict, "The lobes misplace %.1f%% of the reflected light.", 50 * lobe);
    if (!scores->sound) {
        judge_broken(table, &scores->faults, verdict);
        return LTCFIT_OK;
    }
    ltc_format(verdict->headline, sizeof verdict->headline, "The table follows %s %s.", name,
               poor.count == 0 ? "well" : "poorly in places");
    ltcfit_scores rival;
    const bool has_rival = table->grid.axis_count == 2 && (poor.count > 0 || lobe > GOOD_LOBE);
    if (has_rival)
        LTC_TRY(score_rival(table, brdf, runtime, &rival, error));
    if (poor.count > 0) {
        char place[96];
        describe_place(poor, place, sizeof place);
        verdict->grade = LTCFIT_GRADE_IMPROVABLE;
        ADD_DETAIL(verdict, " It is poor in %d of %d regions, %s, where `lobe` reaches %.2f.",
                   poor.count, LTCFIT_BANDS * LTCFIT_BANDS, place, poor.worst);
    }
    if (has_rival)
        judge_against(table, name, scores, &rival, verdict);
    return LTCFIT_OK;
}
