#include "fit/symmetry.h"

#include "base/vmath.h"
#include "fit/cell.h"

ltc_freedom ltc_freedom_at(ltc_kind kind, ltcfit_point point) {
    const bool overhead = point.cos_theta >= 1,
               round = overhead && point.roughness_y == point.roughness;
    const bool mirrors_y = overhead || point.azimuth == 0,
               mirrors_x = overhead || point.azimuth >= LTC_PI / 2;
    const bool locked[LTC_FULL_MOVES] = {[LTC_XZ] = mirrors_x,
                                         [LTC_ZX] = mirrors_x,
                                         [LTC_YX] = mirrors_x || mirrors_y,
                                         [LTC_YZ] = mirrors_y,
                                         [LTC_ZY] = mirrors_y};
    ltc_freedom freedom = {0};
    for (int i = 0; i < LTC_MAX_MOVES; i++) {
        const int move = i == LTC_SHARE ? LTC_XX : i % ltc_kind_lobe_moves(kind);
        if (i >= (int)kind || locked[move])
            freedom.source[i] = -1;
        else
            freedom.source[i] = round && move == LTC_YY ? freedom.count - 1 : freedom.count++;
    }
    return freedom;
}

void ltc_freedom_expand(const ltc_freedom *freedom, const double *free_numbers, double *move) {
    for (int i = 0; i < LTC_MAX_MOVES; i++)
        move[i] = freedom->source[i] < 0 ? 0 : free_numbers[freedom->source[i]];
}

static ltc_mat3 turned(ltc_mat3 w, double angle) {
    const ltc_mat3 turn = ltc_mat3_about_z(cos(angle), sin(angle));
    return ltc_mat3_product(turn, ltc_mat3_product(w, ltc_mat3_transpose(turn)));
}

/* Seen from overhead, the lobe stands still in the tangent frame. With equal alphas it turns with
 * the view. Either way it is symmetric in y where it stands still, and each cell gets the line's
 * mean. */
static void tie_line(ltcfit_table *table, ltc_line line, bool turns) {
    ltc_mat3 mean = {{0}};
    ltcfit_lobe tied = {0};
    for (int i = 0; i < line.length; i++) {
        const size_t cell = line.first + (size_t)i * line.stride;
        const double azimuth = ltcfit_grid_point(&table->grid, cell).azimuth;
        const ltcfit_lobe *lobe = &table->lobes[cell];
        const ltc_mat3 m = ltc_mat3_inverse(
            turned(ltc_tangent_w(table->form, azimuth, lobe->matrix), turns ? -azimuth : 0));
        for (int entry = 0; entry < 9; entry += 2)
            mean.m[entry] += m.m[entry] / line.length;
        tied.magnitude += lobe->magnitude / (float)line.length;
        tied.fresnel += lobe->fresnel / (float)line.length;
    }
    for (int i = 0; i < line.length; i++) {
        const size_t cell = line.first + (size_t)i * line.stride;
        const double azimuth = ltcfit_grid_point(&table->grid, cell).azimuth;
        ltc_store_tangent_w(table->form, azimuth,
                            turned(ltc_mat3_inverse(mean), turns ? azimuth : 0), tied.matrix);
        table->lobes[cell] = tied;
    }
}

void ltc_tie_azimuths(ltcfit_table *table) {
    const int axis = ltc_grid_axis(&table->grid, LTC_AZIMUTH);
    for (size_t i = 0; axis >= 0 && i < ltc_line_count(&table->grid, axis); i++) {
        const ltc_line line = ltc_line_at(&table->grid, axis, i);
        const ltcfit_point point = ltc_cell_point(&table->grid, line.first);
        if (point.cos_theta >= 1 || point.roughness_y == point.roughness)
            tie_line(table, line, point.cos_theta < 1);
    }
}
