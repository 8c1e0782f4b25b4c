#include "fit/cell.h"

#include <math.h>

#include "base/half.h"
#include "table/form.h"
#include "fit/tune.h"

size_t ltc_line_count(const ltcfit_grid *grid, int axis) { return ltcfit_grid_cells(grid) / (size_t)grid->axes[axis].size; }

ltc_line ltc_line_at(const ltcfit_grid *grid, int axis, size_t index) {
    const size_t stride = ltc_grid_stride(grid, axis);
    const int length = grid->axes[axis].size;
    return (ltc_line){index % stride + index / stride * stride * (size_t)length, stride, length};
}

int ltc_cell_index(const ltcfit_grid *grid, size_t cell, int axis) {
    return (int)(cell / ltc_grid_stride(grid, axis) % (size_t)grid->axes[axis].size);
}

ltcfit_point ltc_cell_point(const ltcfit_grid *grid, size_t cell) {
    ltcfit_point point = ltcfit_grid_point(grid, cell);
    point.cos_theta = fmax(point.cos_theta, grid->axis_count == 4 ? TUNE(mincos4, 0.02) : TUNE(mincos, 0.002));
    if (grid->axis_count == 4) {
        /* Across the view a lobe is about 2 alpha cos theta wide, and halves must hold that. */
const double least = sqrt(LTC_HALF_MIN_NORMAL / point.cos_theta), least_ratio = TUNE(minratio, 0.2);
        const double ratio = point.roughness > 0 ? point.roughness_y / point.roughness : 1;
        point.roughness_y = fmax(point.roughness * fmax(ratio, least_ratio), least);
        point.roughness = fmax(point.roughness, least);
    }
    return point;
}

ltc_mat3 ltc_tangent_w(ltcfit_form form, double azimuth, const float stored[9]) {
    const ltc_mat3 w = ltc_form_load(form, stored);
    if (form.tangent_frame || azimuth == 0)
        return w;
    return ltc_mat3_product(w, ltc_mat3_about_z(cos(azimuth), -sin(azimuth)));
}

bool ltc_store_tangent_w(ltcfit_form form, double azimuth, ltc_mat3 w, float stored[9]) {
    if (!form.tangent_frame && azimuth != 0)
        w = ltc_mat3_product(w, ltc_mat3_about_z(cos(azimuth), sin(azimuth)));
    return ltc_form_store(form, w, stored);
}

static double share_of(const ltcfit_lobe *lobes) {
    const double total = (double)lobes[0].magnitude + lobes[1].magnitude;
    return total > 0 ? ltc_share_held(lobes[0].magnitude / total) : 0.5;
}

static void share_out(double share, ltcfit_lobe *lobes) {
    const double magnitude = (double)lobes[0].magnitude + lobes[1].magnitude;
    const double fresnel = (double)lobes[0].fresnel + lobes[1].fresnel;
    for (int lobe = 0; lobe < 2; lobe++) {
        lobes[lobe].magnitude = (float)(magnitude * (lobe ? 1 - share : share));
        lobes[lobe].fresnel = (float)(fresnel * (lobe ? 1 - share : share));
    }
}

/* The kernels work in floats, so W's scale is set to bring the lobe's axis to unit length. */
static ltc_mat3 with_unit_axis(ltc_mat3 w) {
    const ltc_mat3 m = ltc_mat3_inverse(w);
    return ltc_mat3_scale(w, sqrt(m.m[2] * m.m[2] + m.m[5] * m.m[5] + m.m[8] * m.m[8]));
}

ltc_mixture ltc_mixture_load(ltc_kind kind, ltcfit_form form, double azimuth, const ltcfit_lobe *lobes) {
    ltc_mixture mixture = {.kind = kind, .share = kind == LTC_PAIR ? share_of(lobes) : 0.5};
    for (int lobe = 0; lobe < ltc_kind_lobes(kind); lobe++)
        mixture.w[lobe] = with_unit_axis(ltc_tangent_w(form, azimuth, lobes[lobe].matrix));
    return mixture;
}

void ltc_mixture_store(const ltc_mixture *mixture, ltcfit_form form, double azimuth, ltcfit_lobe *lobes) {
    for (int lobe = 0; lobe < ltc_kind_lobes(mixture->kind); lobe++)
        ltc_store_tangent_w(form, azimuth, mixture->w[lobe], lobes[lobe].matrix);
    if (mixture->kind == LTC_PAIR)
        share_out(mixture->share, lobes);
}

/* A symmetric matrix has entries only at even indices. */
static int entry_step(ltc_kind kind) { return kind == LTC_FULL ? 1 : 2; }
static int lobe_entries(ltc_kind kind) { return kind == LTC_FULL ? 9 : 5; }

int ltc_entry_count(ltc_kind kind) { return kind == LTC_PAIR ? LTC_MAX_ENTRIES : lobe_entries(kind); }

void ltc_entries_get(ltc_kind kind, const ltcfit_lobe *lobes, double *entries) {
    for (int lobe = 0; lobe < ltc_kind_lobes(kind); lobe++)
        for (int i = 0; i < 9; i += entry_step(kind))
            *entries++ = lobes[lobe].matrix[i];
    if (kind == LTC_PAIR)
        *entries = share_of(lobes);
}

void ltc_entries_set(ltc_kind kind, const double *entries, ltcfit_lobe *lobes) {
    for (int lobe = 0; lobe < ltc_kind_lobes(kind); lobe++)
        for (int i = 0; i < 9; i += entry_step(kind))
            lobes[lobe].matrix[i] = (float)*entries++;
    if (kind == LTC_PAIR)
        share_out(ltc_share_held(*entries), lobes);
}

static void start_chart(ltc_kind kind, ltc_chart *chart) {
    for (int move = 0; move < (int)kind; move++)
        for (int entry = 0; entry < LTC_MAX_ENTRIES; entry++)
            chart->m[move][entry] = move == LTC_SHARE && entry == LTC_MAX_ENTRIES - 1;
}

/* The row and column of D that each parameter fills. */
static const int move_rows[] = {0, 1, 0, 2, 1, 1, 2}, move_columns[] = {0, 1, 2, 0, 0, 2, 1};

/* W changes by D W, and M by -M D. This adds the change for a 1 at (row, column) of D. */
static void add_change(ltcfit_form form, const float *stored, int row, int column, double *change) {
    for (int k = 0; k < 3; k++) {
        if (form.stores_m)
            change[3 * k + column] -= stored[3 * k + row];
        else
            change[3 * row + k] += stored[3 * column + k];
    }
}

void ltc_chart_entries_by_move(ltc_kind kind, ltcfit_form form, const ltcfit_lobe *lobes, ltc_chart *chart) {
    const int unit = ltc_form_unit_entry(form), step = entry_step(kind);
    start_chart(kind, chart);
    for (int lobe = 0; lobe < ltc_kind_lobes(kind); lobe++) {
        const float *stored = lobes[lobe].matrix;
        for (int move = 0; move < ltc_kind_lobe_moves(kind); move++) {
            double change[9] = {0};
            add_change(form, stored, move_rows[move], move_columns[move], change);
            
            double *row = chart->m[lobe * LTC_SYMMETRIC_MOVES + move] + lobe * lobe_entries(kind);
            for (int i = 0; i < 9; i += step)
                *row++ = change[i] - (unit < 0 ? 0 : change[unit] * stored[i]);
        }
    }
}

/* D = dW W^-1 = -M^-1 dM. */
void ltc_chart_moves_by_entry(ltc_kind kind, ltcfit_form form, const ltcfit_lobe *lobes, ltc_chart *chart) {
    start_chart(kind, chart);
    for (int lobe = 0, entry = 0; lobe < ltc_kind_lobes(kind); lobe++) {
        const ltc_mat3 inverse = ltc_mat3_inverse(ltc_mat3_load(lobes[lobe].matrix));
        for (int i = 0; i < 9; i += entry_step(kind), entry++) {
            double d[9] = {0};
            for (int k = 0; k < 3; k++) {
                if (form.stores_m)
                    d[3 * k + i % 3] = -inverse.m[3 * k + i / 3];
                else
                    d[i / 3 * 3 + k] = inverse.m[i % 3 * 3 + k];
            }
            const double moves[] = {d[0] - d[8], d[4] - d[8], d[2], d[6], d[1] + d[3], d[5], d[7]};
            for (int move = 0; move < ltc_kind_lobe_moves(kind); move++)
                chart->m[lobe * LTC_SYMMETRIC_MOVES + move][entry] = moves[move];
        }
    }
}
