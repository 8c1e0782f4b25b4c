/* Each line of cells runs from the normal to grazing views. A cell's W is P F, where F is the frame
 * of its own samples. P is of order one and changes slowly, so the last two cells predict it. The
 * simplex searches from there, and a Newton step finishes. Lines are independent, so threads cannot
 * change the result. */
#include "fit/fitting.h"

typedef struct walk {
    ltc_visit start;
    bool dense;
    ltc_visitor visitor;
} walk;

static ltcfit_status walk_line(void *context, size_t index, ltcfit_error *error) {
    const walk *job = context;
    const ltc_fitting *fitting = job->start.fitting;
    const ltcfit_grid *grid = &fitting->table->grid;
    const ltc_line line = ltc_line_at(grid, ltc_grid_axis(grid, LTC_VIEW), index);
    const bool backwards = ltcfit_grid_point(grid, line.first).cos_theta < 1;
    ltc_samples samples;
    ltc_fitting_samples(fitting, job->dense, &samples);
    ltc_visit visit = job->start;
    for (visit.samples = &samples; visit.done < line.length; visit.done++) {
        visit.cell = line.first +
                     line.stride * (size_t)(backwards ? line.length - 1 - visit.done : visit.done);
        visit.lobes = ltc_cell_lobes(fitting->table, visit.cell);
        visit.point =
            fitting->point_of ? fitting->point_of(visit.cell) : ltc_cell_point(grid, visit.cell);
        LTC_TRY(ltc_samples_draw(&samples, visit.point, error));
        LTC_TRY(job->visitor(&visit, error));
    }
    return LTCFIT_OK;
}

ltcfit_status ltc_visit_cells(const ltc_fitting *fitting, bool dense, ltc_visitor visitor,
                              const void *context, const ltc_runner *runner, ltcfit_error *error) {
    const ltcfit_grid *grid = &fitting->table->grid;
    walk job = {{fitting, context, .last = ltc_mat3_diagonal(1, 1, 1), .miss = 1}, dense, visitor};
    LTC_TRY(ltc_run(runner, ltc_line_count(grid, ltc_grid_axis(grid, LTC_VIEW)), walk_line, &job,
                    error));
    ltc_tie_azimuths(fitting->table);
    const ltc_runner end = ltc_runner_stage(runner, 1, 1);
    return fitting->smoother ? ltc_smooth(fitting->smoother, &end, error) : LTCFIT_OK;
}

ltcfit_status ltc_visit_store(const ltc_visit *visit, const ltc_lobes *mixture,
                              const ltc_quadratic *quadratic, ltcfit_error *error) {
    const ltc_fitting *fitting = visit->fitting;
    const ltcfit_point point = visit->point;
    if (!ltc_lobes_store(fitting->table, point.azimuth, mixture, visit->lobes))
        return LTC_FAIL(error, LTCFIT_BAD_MODEL, "no lobe fits %s at roughness %g, cos theta %g",
                        fitting->table->brdf.name, point.roughness, point.cos_theta);
    if (fitting->smoother && quadratic)
        ltc_smoother_set(fitting->smoother, visit->cell, ltc_fitting_constraints(fitting, point),
                         quadratic);
    return LTCFIT_OK;
}

static ltc_mat3 predict(const ltc_visit *line) {
    ltc_mat3 p = line->last;
    if (line->done > 1 && line->miss < LTC_STEADY_MISS)
        for (int i = 0; i < 9; i++)
            p.m[i] += LTC_EXTRAPOLATION * (line->last.m[i] - line->before.m[i]);
    return ltc_mat3_product(ltc_mat3_determinant(p) > 0 ? p : line->last, line->frame);
}

static double largest(const double *step, ltc_family family) {
    double most = 0;
    for (int i = 0; i < ltc_parameters(family); i++)
        most = fabs(step[i]) > most ? fabs(step[i]) : most;
    return most;
}

/* The band is well under the lobe's misfit. Returns the size of the step. */
static double finish(ltc_visit *line, const ltc_search *search, ltc_lobes *mixture,
                     ltc_quadratic *quadratic) {
    const float band = (float)fmin(LTC_LEAST_BAND + line->distance / 4, LTC_MOST_BAND);
    double step[LTC_MAX_PARAMETERS];
    line->distance = search->objective->differentiate(search->samples, mixture, band, quadratic);
    ltc_newton_step(mixture, search->constraints, quadratic, LTC_CELL_RADIUS, step);
    return largest(step, mixture->family);
}

/* A very wide lobe's minimum is so shallow that a search can stray far from it. This searches again
 * from the frame, and keeps the better lobe. */
static ltcfit_status start_afresh(ltc_visit *visit, ltc_search search, ltc_lobes *mixture,
                                  ltcfit_error *error) {
    ltc_lobes fresh = {mixture->family, {visit->frame}, 1};
    double step[LTC_MAX_PARAMETERS], distance;
    search.size = LTC_CELL_RADIUS;
    LTC_TRY(ltc_search_from(&search, &fresh, step, &distance, error));
    if (distance < visit->distance) {
        *mixture = fresh;
        visit->distance = distance;
    }
    return LTCFIT_OK;
}

ltcfit_status ltc_sweep(ltc_visit *visit, ltcfit_error *error) {
    const ltc_fitting *fitting = visit->fitting;
    const ltc_objective *objective = fitting->objective;
    assert(fitting->table->lobe_count == 1);
    if (visit->done == 0 || !ltc_samples_black(visit->samples)) /* a black cell keeps the last */
        visit->frame = ltc_samples_frame(visit->samples, visit->point.azimuth);
    if (fitting->table->form.sheared)
        visit->frame = ltc_sheared(visit->frame);
    ltc_lobes mixture = {ltc_family_of(fitting->table), {predict(visit)}, 1};
    ltc_search search = {objective, visit->samples, ltc_fitting_constraints(fitting, visit->point),
                         .tolerance = objective->tolerance};
    ltc_quadratic quadratic;
    /* A prediction that is already within the simplex's tolerance needs no search. */
    if (objective->differentiate && visit->miss < search.tolerance)
        visit->miss = finish(visit, &search, &mixture, &quadratic);
    if (!objective->differentiate || visit->miss >= search.tolerance) {
        double step[LTC_MAX_PARAMETERS];
        search.size = fmin(LTC_L1_TOLERANCE + visit->miss, LTC_CELL_RADIUS);
        LTC_TRY(ltc_search_from(&search, &mixture, step, &visit->distance, error));
        visit->miss = largest(step, mixture.family);
        if (objective->differentiate && visit->miss > LTC_STRAY_MISS)
            LTC_TRY(start_afresh(visit, search, &mixture, error));
        if (objective->differentiate)
            finish(visit, &search, &mixture, &quadratic);
    }
    const ltc_mat3 p = ltc_mat3_product(mixture.w[0], ltc_mat3_inverse(visit->frame));
    visit->before = visit->last;
    visit->last = ltc_mat3_scale(p, 1 / fabs(p.m[8]));
    visit->lobes->magnitude = (float)visit->samples->magnitude;
    visit->lobes->fresnel = (float)visit->samples->fresnel;
    return ltc_visit_store(visit, &mixture, &quadratic, error);
}
