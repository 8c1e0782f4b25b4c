/* Each line of cells runs from the normal to grazing views. A cell's lobe is a move from the frame of
 * its own samples, and that move changes slowly, so the last two cells predict it. Lines are
 * independent, so threads cannot change the result. */
#include <math.h>

#include "base/error.h"
#include "fit/cell.h"
#include "fit/newton.h"
#include "fit/paper.h"
#include "fit/search.h"
#include "fit/smooth.h"
#include "fit/tune.h"

typedef struct sweep {
    const ltc_fitting *fitting;
    ltc_smoother *smoother;
    ltcfit_isa isa;
} sweep;

typedef struct walker {
    ltc_samples samples;
    ltc_simplex simplex;
    double last[LTC_MAX_MOVES], before[LTC_MAX_MOVES];
    double surprise; /* how far the last cell's result was from its prediction */
    int done;
} walker;

static ltcfit_status find_move(walker *walk, ltc_cell_search *search, ltcfit_error *error) {
    double predicted[LTC_MAX_MOVES];
    for (int i = 0; i < LTC_MAX_MOVES; i++)
        search->move[i] = predicted[i] = walk->last[i] + (walk->done > 1) * TUNE(extra, 0.7) * (walk->last[i] - walk->before[i]);
    search->step = fmin(0.3, TUNE(step, 2) * search->tolerance + walk->surprise);
    LTC_TRY(ltc_search_cell(&walk->simplex, search, error));
    walk->surprise = 0;
    for (int i = 0; i < LTC_MAX_MOVES; i++) {
        walk->surprise = fmax(walk->surprise, fabs(search->move[i] - predicted[i]));
        walk->before[i] = walk->last[i];
        walk->last[i] = search->move[i];
    }
    walk->done++;
    return LTCFIT_OK;
}

static ltcfit_status fit_cell(const sweep *job, walker *walk, size_t cell, ltcfit_error *error) {
    const ltc_fitting *fitting = job->fitting;
    const bool paper = fitting->objective == LTCFIT_OBJECTIVE_PAPER;
    const ltcfit_point point = ltc_cell_point(&fitting->table->grid, cell);
    LTC_TRY(ltc_samples_draw(&walk->samples, fitting->brdf, point, true, error));
    ltc_cell_search search = {
        .distance_of = paper ? ltc_cubed_distance : ltc_distance,
        .samples = &walk->samples,
        .origin = {.kind = fitting->kind, .w = {ltc_samples_frame(&walk->samples, point.azimuth)}},
        .freedom = ltc_freedom_at(fitting->kind, point),
        .tolerance = paper ? 0.002 : TUNE(tol, 0.01)};
    if (paper && search.freedom.source[LTC_ZX] >= 0) { /* its axis is the mean direction */
        search.freedom.source[LTC_ZX] = -1;
        search.freedom.count--;
    }
    LTC_TRY(find_move(walk, &search, error));
    const ltc_mixture found = ltc_mixture_moved(&search.origin, search.move);
    LTC_TRY(ltc_reflector_status(&walk->samples.reflector, error));
    ltcfit_lobe *lobe = &fitting->table->lobes[cell];
    lobe->magnitude = (float)walk->samples.magnitude;
    lobe->fresnel = (float)walk->samples.fresnel;
    ltc_mixture_store(&found, fitting->table->form, point.azimuth, lobe);
    if (job->smoother) {
        ltc_quadratic slope;
        ltc_distance_slope(&walk->samples, &found, (float)fmin(TUNE(band, 0.03), TUNE(band0, 0.005) + TUNE(bandk, 0.25) * search.distance), &slope);
        ltc_smoother_set(job->smoother, cell, &search.freedom, &slope);
    }
    return LTCFIT_OK;
}

static ltcfit_status fit_line(void *context, size_t index, ltcfit_error *error) {
    const sweep *job = context;
    const ltcfit_grid *grid = &job->fitting->table->grid;
    const ltc_line line = ltc_line_at(grid, ltc_grid_axis(grid, LTC_VIEW), index);
    const bool backwards = ltcfit_grid_point(grid, line.first).cos_theta < 1;
    walker walk = {.surprise = 1};
    ltcfit_status status = ltc_samples_create(&walk.samples, &job->fitting->lattice, job->isa, error);
    for (int i = 0; i < line.length && status == LTCFIT_OK; i++)
        status = fit_cell(job, &walk, line.first + (size_t)(backwards ? line.length - 1 - i : i) * line.stride, error);
    ltc_simplex_free(&walk.simplex);
    ltc_samples_free(&walk.samples);
    return status;
}

ltcfit_status ltc_sweep(const ltc_fitting *fitting, ltc_smoother *smoother, const ltc_runner *runner, ltcfit_error *error) {
    const ltcfit_grid *grid = &fitting->table->grid;
    sweep job = {fitting, smoother, runner->runtime.isa};
    LTC_TRY(ltc_run(runner, ltc_line_count(grid, ltc_grid_axis(grid, LTC_VIEW)), fit_line, &job, error));
    ltc_tie_azimuths(fitting->table);
    return LTCFIT_OK;
}
