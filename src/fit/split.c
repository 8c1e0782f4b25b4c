/* Two lobes blend well only if each keeps its identity from cell to cell. So one cell is searched
 * from many starts, every cell's single lobe is split in the way that was best there, and the whole
 * table then descends together, held smooth. */
#include "fit/fitting.h"

static const ltcfit_point seed_point = {LTC_SEED_ROUGHNESS, LTC_SEED_COS_THETA, LTC_SEED_ROUGHNESS,
                                        0};

typedef struct split {
    const ltcfit_table *single;
    int round;
    double step[LTC_MAX_PARAMETERS]; /* from two copies of the seed's lobe to its best pair */
    double width;                    /* of that lobe */
} split;

static ltc_lobes doubled(ltc_mat3 w) { return (ltc_lobes){{2, false}, {w, w}, 0.5}; }

static ltcfit_status find_split(const ltc_fitting *fitting, const ltc_runner *runner, split *found,
                                ltcfit_error *error) {
    ltc_samples samples;
    ltc_fitting_samples(fitting, true, &samples);
    LTC_TRY(ltc_samples_draw(&samples, seed_point, error));
    ltc_search search = {fitting->objective, &samples, .size = LTC_CELL_RADIUS,
                         .tolerance = LTC_SEED_TOLERANCE};
    ltc_lobes mixture = {{1, false}, {ltc_samples_frame(&samples, 0)}, 1};
    double distance;
    LTC_TRY(ltc_search_from(&search, &mixture, found->step, &distance, error));
    found->width = ltc_lobe_width(mixture.w[0]);
    mixture = doubled(mixture.w[0]);
    const ltc_runner stage = ltc_runner_stage(runner, 0, 0);
    return ltc_search_widely(&search, &mixture, &stage, found->step, &distance, error);
}

/* The split fades to a round one towards the normal, and to none as the lobe gets sharp. It turns
 * with the view. */
static ltc_lobes split_lobe(const split *seed, ltcfit_point point, ltc_mat3 w) {
    enum { EACH = 4, SHARE = 2 * EACH };
    const double lean = fmin(sqrt((1 - point.cos_theta * point.cos_theta) /
                                  (1 - LTC_SEED_COS_THETA * LTC_SEED_COS_THETA)),
                             1);
    const double size = fmin(sqrt(ltc_lobe_width(w) / seed->width), 1);
    double step[LTC_MAX_PARAMETERS] = {[SHARE] = seed->step[SHARE]};
    for (int i = 0; i < SHARE; i++) {
        const double *own = seed->step + i / EACH * EACH;
        const double overhead = i % EACH <= LTC_YY ? (own[LTC_XX] + own[LTC_YY]) / 2 : 0;
        step[i] = size * (overhead + lean * (seed->step[i] - overhead));
    }
    const ltc_mat3 turn = ltc_mat3_about_z(cos(point.azimuth), sin(point.azimuth));
    ltc_lobes pair = doubled(ltc_mat3_product(ltc_mat3_transpose(turn), w));
    ltc_lobes_step(&pair, step, &pair);
    for (int k = 0; k < 2; k++)
        pair.w[k] = ltc_mat3_product(turn, pair.w[k]);
    return pair;
}

static ltcfit_status descend(ltc_visit *visit, ltcfit_error *error) {
    const ltc_fitting *fitting = visit->fitting;
    const split *job = visit->context;
    if (job->round == 0)
        visit->lobes[0] = job->single->lobes[visit->cell];
    ltc_lobes pair = ltc_lobes_load(job->round ? fitting->table : job->single, visit->point.azimuth,
                                    visit->lobes);
    if (job->round == 0)
        pair = split_lobe(job, visit->point, pair.w[0]);
    pair.family = ltc_family_of(fitting->table);
    ltc_quadratic quadratic;
    double step[LTC_MAX_PARAMETERS];
    fitting->objective->differentiate(visit->samples, &pair, LTC_WIDE_BAND, &quadratic);
    ltc_newton_step(&pair, ltc_constraints_at(visit->point), &quadratic, LTC_CELL_RADIUS, step);
    /* The curvature changes slowly. */
    return ltc_visit_store(visit, &pair, job->round % 3 == 0 ? &quadratic : NULL, error);
}

ltcfit_status ltc_split(const ltc_fitting *fitting, const ltcfit_table *single,
                        const ltc_runner *runner, ltcfit_error *error) {
    assert(single->lobe_count == 1 && fitting->table->lobe_count == 2);
    split job = {.single = single};
    ltc_fitting seeded = *fitting;
    seeded.brdf = fitting->seed;
    LTC_TRY(find_split(&seeded, runner, &job, error));
    for (; job.round < LTC_SPLIT_ROUNDS; job.round++) {
        const bool dense = job.round >= LTC_SPLIT_ROUNDS - LTC_SPLIT_DENSE_ROUNDS;
        const ltc_runner stage = ltc_runner_stage(runner, (double)job.round / LTC_SPLIT_ROUNDS,
                                                  (job.round + 1.0) / LTC_SPLIT_ROUNDS);
        LTC_TRY(ltc_visit_cells(fitting, dense, descend, &job, &stage, error));
    }
    return LTCFIT_OK;
}

/* With s the fitted share and S the lobe's own mean of (1 - V.H)^5, its magnitude goes as
 * s / (f0 + (1 - f0) S), and its Fresnel term as S times that. The cell's totals stay. */
ltcfit_status ltc_share_fresnel(ltc_visit *visit, ltcfit_error *error) {
    (void)error;
    const ltcfit_table *table = visit->fitting->table;
    ltcfit_lobe *lobes = visit->lobes;
    const ltc_lobes pair = ltc_lobes_load(table, visit->point.azimuth, lobes);
    double means[2], parts[2];
    ltc_schlick_means(visit->samples, &pair, means);
    if (ltc_samples_black(visit->samples) || !(means[0] + means[1] > 0))
        return LTCFIT_OK;
    for (int k = 0; k < 2; k++)
        parts[k] = (k ? 1 - pair.share : pair.share) / (table->f0 + (1 - table->f0) * means[k]);
    const double magnitude = (double)lobes[0].magnitude + lobes[1].magnitude,
                 fresnel = (double)lobes[0].fresnel + lobes[1].fresnel;
    for (int k = 0; k < 2; k++) {
        const double weight = parts[k] * means[k] / (parts[0] * means[0] + parts[1] * means[1]);
        lobes[k].magnitude = (float)(magnitude * parts[k] / (parts[0] + parts[1]));
        lobes[k].fresnel = fminf((float)(fresnel * weight), lobes[k].magnitude);
    }
    return LTCFIT_OK;
}
