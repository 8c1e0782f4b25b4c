#include "fit/chart.h"

#include "table/form.h"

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

void ltc_chart_entries_by_move(ltc_kind kind, ltcfit_form form, const ltcfit_lobe *lobes,
                               ltc_chart *chart) {
    const int unit = ltc_form_unit_entry(form), step = ltc_entry_step(kind);
    start_chart(kind, chart);
    for (int lobe = 0; lobe < ltc_kind_lobes(kind); lobe++) {
        const float *stored = lobes[lobe].matrix;
        for (int move = 0; move < ltc_kind_lobe_moves(kind); move++) {
            double change[9] = {0};
            add_change(form, stored, move_rows[move], move_columns[move], change);

            double *row =
                chart->m[lobe * LTC_SYMMETRIC_MOVES + move] + lobe * ltc_lobe_entries(kind);
            for (int i = 0; i < 9; i += step)
                *row++ = change[i] - (unit < 0 ? 0 : change[unit] * stored[i]);
        }
    }
}

/* D = dW W^-1 = -M^-1 dM. */
void ltc_chart_moves_by_entry(ltc_kind kind, ltcfit_form form, const ltcfit_lobe *lobes,
                              ltc_chart *chart) {
    start_chart(kind, chart);
    for (int lobe = 0, entry = 0; lobe < ltc_kind_lobes(kind); lobe++) {
        const ltc_mat3 inverse = ltc_mat3_inverse(ltc_mat3_load(lobes[lobe].matrix));
        for (int i = 0; i < 9; i += ltc_entry_step(kind), entry++) {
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

void ltc_slope_to_entries(ltc_kind kind, const ltc_chart *chart, const ltc_quadratic *slope,
                          double *sums) {
    const int count = ltc_entry_count(kind), moves = (int)kind;
    double *hessian = sums + count;
    for (int i = 0; i < count; i++) {
        double row[LTC_MAX_MOVES] = {0};
        sums[i] = 0;
        for (int a = 0; a < moves; a++) {
            sums[i] += chart->m[a][i] * slope->gradient[a];
            for (int b = 0; b < moves; b++)
                row[b] += chart->m[a][i] * slope->hessian[a][b];
        }
        for (int j = 0; j <= i; j++, hessian++) {
            *hessian = 0;
            for (int b = 0; b < moves; b++)
                *hessian += row[b] * chart->m[b][j];
        }
    }
}

void ltc_slope_to_moves(ltc_kind kind, const ltc_chart *chart, const double *sums, double scale,
                        ltc_quadratic *slope) {
    const int count = ltc_entry_count(kind), moves = (int)kind;
    *slope = (ltc_quadratic){0};
    for (int a = 0; a < moves; a++) {
        double row[LTC_MAX_ENTRIES] = {0};
        const double *hessian = sums + count;
        for (int i = 0; i < count; i++) {
            slope->gradient[a] += scale * chart->m[a][i] * sums[i];
            for (int j = 0; j < i; j++, hessian++) {
                row[j] += chart->m[a][i] * *hessian;
                row[i] += chart->m[a][j] * *hessian;
            }
            row[i] += chart->m[a][i] * *hessian++;
        }
        for (int b = 0; b < moves; b++)
            for (int j = 0; j < count; j++)
                slope->hessian[a][b] += scale * row[j] * chart->m[b][j];
    }
}
