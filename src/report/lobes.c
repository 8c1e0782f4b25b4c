/* The BRDF beside each table's lobe, at typical points and at the worst. */
#include <gsl/gsl_sort_double.h>

#include "light/vec3.h"
#include "report/study.h"

enum { COLUMNS = 96, ROWS = 65, TRIES = 33, LATTICE = LTCFIT_BATCH, LATTICE_STEP = 99 };

/* Directions as two angles in degrees: x along the plane of incidence, from the normal on the
 * lobe's side and away from the eye, and y out of that plane. */
typedef struct window {
    ltcfit_vec3 away, side, up;
    ltc_plot_axis x, y;
} window;

static ltcfit_vec3 direction_at(const window *view, int column, int row) {
    const double x = ltc_plot_axis_at(&view->x, column) * LTC_DEGREE;
    const double y = ltc_plot_axis_at(&view->y, row) * LTC_DEGREE;
    return ltc_combine(ltc_combine(view->away, sin(x), view->up, cos(x)), cos(y), view->side,
                       sin(y));
}

/* Spans the middle 80% of the weight with room to spare, centred on the median as far as `limit`
 * allows. A black lobe gets the whole range. */
static void span(ltc_plot_axis *axis, double *angles, double *weights, double limit) {
    gsl_sort2(angles, 1, weights, 1, LATTICE);
    double total = 0, sum = 0, quantiles[3] = {-limit, 0, limit};
    for (int i = 0; i < LATTICE; i++)
        total += weights[i];
    for (int i = 0, k = 0; i < LATTICE && total > 0; i++)
        for (sum += weights[i]; k < 3 && sum >= (0.1 + 0.4 * k) * total; k++)
            quantiles[k] = angles[i];
    const double reach = fmax(0.9 * (quantiles[2] - quantiles[0]), 1e-3);
    axis->from = fmax(quantiles[1] - reach, -limit);
    axis->to = fmin(quantiles[1] + reach, limit);
}

static window window_for(ltc_closure *closure, ltcfit_point point) {
    const double c = cos(point.azimuth), s = sin(point.azimuth);
    window view = {{-c, -s, 0},
                   {-s, c, 0},
                   {0, 0, closure->model->flags & LTCFIT_MODEL_TRANSMITS ? -1 : 1},
                   {"along the plane", LTC_DEGREE_SIGN, .count = COLUMNS},
                   {"across it", LTC_DEGREE_SIGN, .count = ROWS}};
    float u[LATTICE], v[LATTICE];
    for (int i = 0; i < LATTICE; i++) {
        u[i] = ((float)i + 0.5f) / LATTICE;
        v[i] = ((float)(i * LATTICE_STEP % LATTICE) + 0.5f) / LATTICE;
    }
    ltcfit_batch batch = {.count = LATTICE};
    ltc_closure_sample(closure, u, v, &batch);
    double along[LATTICE], across[LATTICE], weights[2][LATTICE];
    for (int i = 0; i < LATTICE; i++) {
        const ltcfit_vec3 l = {batch.x[i], batch.y[i], batch.z[i]};
        const double away = ltc_dot(l, view.away), up = ltc_dot(l, view.up);
        along[i] = atan2(away, up) / LTC_DEGREE;
        across[i] = atan2(ltc_dot(l, view.side), hypot(away, up)) / LTC_DEGREE;
        weights[0][i] = weights[1][i] =
            batch.density[i] > 0 ? batch.value[i] / batch.density[i] : 0;
    }
    span(&view.x, along, weights[0], 110);
    span(&view.y, across, weights[1], 90);
    if (!(closure->model->flags & LTCFIT_MODEL_ANISOTROPIC))
        view.y.from = -(view.y.to = (view.y.to - view.y.from) / 2);
    return view;
}

/* In ten-thousandths of the peak. */
static json_t *values_json(const float *values, float peak) {
    json_t *array = json_array();
    for (int i = 0; i < COLUMNS * ROWS; i++)
        array = ltc_json_push(array,
                              json_integer(lroundf(ltc_clampf(1e4f * values[i] / peak, 0, 4e4f))));
    return array;
}

/* With w = W L and det W = 1, each lobe adds n max(0, w.z) / (pi |w|^4). */
static void draw_fit(const ltcfit_table *table, ltcfit_point point, double magnitude,
                     const window *view, float *values) {
    ltcfit_lobe lobes[LTCFIT_MAX_LOBES];
    ltc_look_up_filled(table, point, &(ltcfit_response){.value = {magnitude}}, lobes);
    ltc_mixture mixture = {0};
    ltc_mixture_add(&mixture, lobes, table->lobe_count, 1);
    for (int i = 0; i < COLUMNS * ROWS; i++) {
        const ltcfit_vec3 l = direction_at(view, i % COLUMNS, i / COLUMNS);
        double sum = 0;
        for (const ltc_term *term = mixture.terms; term < mixture.terms + mixture.count; term++) {
            const ltcfit_vec3 w = ltc_transform(term->w, l);
            sum += term->weight * fmax(w.z, 0) / (LTC_PI * ltc_dot(w, w) * ltc_dot(w, w));
        }
        values[i] = (float)sum;
    }
}

static ltcfit_status add_lobe(ltc_study *study, const char *kind, ltcfit_point point,
                              ltcfit_error *error) {
    ltcfit_errors errors[LTC_MAX_SUBJECTS];
    LTC_TRY(ltc_errors_at(study->candidates, study->count, study->brdf, &point, 1, NULL, 0,
                          &study->runner, errors, error));
    ltc_closure closure;
    ltc_closure_init(&closure, study->brdf, point, study->runner.runtime.isa);
    const window view = window_for(&closure, point);
    float values[COLUMNS * ROWS], peak = 1e-30f;
    LTC_TRY(ltc_closure_status(&closure, error));
    for (int i = 0; i < COLUMNS * ROWS; i++) {
        const ltcfit_vec3 l = direction_at(&view, i % COLUMNS, i / COLUMNS);
        values[i] =
            ltc_brdf_evaluate(study->brdf, &closure.surface, (float)l.x, (float)l.y, (float)l.z)
                .value;
        peak = ltc_maxf(peak, values[i]);
    }
    json_t *brdf = values_json(values, peak), *fits = json_array(), *lobe_errors = json_array();
    for (size_t i = 0; i < study->count; i++) {
        draw_fit(study->subjects[i].table, point, errors[i].magnitude, &view, values);
        fits = ltc_json_push(fits, values_json(values, peak));
        lobe_errors = ltc_json_push(lobe_errors, ltc_json_number(errors[i].lobe));
    }
    return ltc_json_append(study->data, "lobes",
                           json_pack("{ss s{sf sf sf sf} so so so so so}", "kind", kind, "point",
                                     "roughness", point.roughness, "cos_theta", point.cos_theta,
                                     "roughness_y", point.roughness_y, "azimuth", point.azimuth,
                                     "errors", lobe_errors, "x", ltc_json_axis(&view.x), "y",
                                     ltc_json_axis(&view.y), "brdf", brdf, "fits", fits),
                           error);
}

/* Adds the view whose lobe error, in the first table, has this rank among those of a roughness. */
static ltcfit_status add_ranked(ltc_study *study, const char *kind, double roughness, size_t rank,
                                ltcfit_error *error) {
    const double anisotropy = ltc_is_anisotropic(study->brdf);
    ltcfit_point points[TRIES];
    ltcfit_errors errors[TRIES];
    for (int i = 0; i < TRIES; i++)
        points[i] = (ltcfit_point){roughness, (i + 0.7) / TRIES, roughness * (1 - 0.4 * anisotropy),
                                   anisotropy * 30 * LTC_DEGREE};
    LTC_TRY(ltc_errors_at(study->candidates, 1, study->brdf, points, TRIES, NULL, 0, &study->runner,
                          errors, error));
    double lobes[TRIES];
    size_t order[TRIES];
    for (int i = 0; i < TRIES; i++)
        lobes[i] = errors[i].lobe;
    gsl_sort_index(order, lobes, 1, TRIES);
    return add_lobe(study, kind, points[order[rank]], error);
}

ltcfit_status ltc_study_lobes(ltc_study *study, ltcfit_error *error) {
    LTC_TRY(add_ranked(study, "Typical: the median view when glossy", 0.3, TRIES / 2, error));
    LTC_TRY(add_ranked(study, "Typical: the median view when rough", 0.7, TRIES / 2, error));
    LTC_TRY(add_ranked(study, "The worst view at middle roughness", 0.5, TRIES - 1, error));
    static const char *const worst[] = {"The worst point of the check", "The worst point for A",
                                        "The worst point for B"};
    for (size_t i = 0; i < study->count; i++)
        LTC_TRY(
            add_lobe(study, worst[study->count - 1 + i], study->scores[i].worst[0].point, error));
    return LTCFIT_OK;
}
