#include "table/table.h"

#include "base/half.h"

size_t ltc_line_count(const ltcfit_grid *grid, int axis) {
    return ltcfit_grid_cells(grid) / (size_t)grid->axes[axis].size;
}

ltc_line ltc_line_at(const ltcfit_grid *grid, int axis, size_t index) {
    assert(axis >= 0 && axis < grid->axis_count && index < ltc_line_count(grid, axis));
    const size_t stride = ltc_grid_stride(grid, axis);
    const int length = grid->axes[axis].size;
    return (ltc_line){index % stride + index / stride * stride * (size_t)length, stride, length};
}

int ltc_cell_index(const ltcfit_grid *grid, size_t cell, int axis) {
    return (int)(cell / ltc_grid_stride(grid, axis) % (size_t)grid->axes[axis].size);
}

ltcfit_point ltc_cell_point(const ltcfit_grid *grid, size_t cell) {
    const bool anisotropic = ltcfit_grid_symmetry(grid) == LTCFIT_ANISOTROPIC;
    ltcfit_point point = ltcfit_grid_point(grid, cell);
    point.cos_theta = fmax(point.cos_theta, anisotropic ? 0.02 : 0.002);
    if (anisotropic) {
        /* Across the view a lobe is about 2 alpha cos theta wide, and halves must hold that. */
        const double least = sqrt(LTC_HALF_MIN_NORMAL / point.cos_theta);
        const double ratio = point.roughness > 0 ? point.roughness_y / point.roughness : 1;
        point.roughness_y = fmax(point.roughness * fmax(ratio, 0.2), least);
        point.roughness = fmax(point.roughness, least);
    }
    return point;
}

static ltc_mat3 turned(ltc_mat3 w, double angle) {
    const ltc_mat3 turn = ltc_mat3_about_z(cos(angle), sin(angle));
    return ltc_mat3_product(turn, ltc_mat3_product(w, ltc_mat3_transpose(turn)));
}

/* Seen from overhead, lobe k stands still in the tangent frame. With equal alphas it turns with the
 * view. Either way it is symmetric in y where it stands still, and each cell gets the line's mean.
 */
static void tie_line(ltcfit_table *table, ltc_line line, int k, bool turns) {
    ltc_mat3 mean = {{0}};
    ltcfit_lobe tied = {0};
    for (int i = 0; i < line.length; i++) {
        const size_t cell = line.first + (size_t)i * line.stride;
        const double azimuth = ltcfit_grid_point(&table->grid, cell).azimuth;
        const ltcfit_lobe *lobe = ltc_cell_lobes(table, cell) + k;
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
        ltc_cell_lobes(table, cell)[k] = tied;
    }
}

void ltc_tie_azimuths(ltcfit_table *table) {
    const int axis = ltc_grid_axis(&table->grid, LTC_AZIMUTH);
    for (size_t i = 0; axis >= 0 && i < ltc_line_count(&table->grid, axis); i++) {
        const ltc_line line = ltc_line_at(&table->grid, axis, i);
        const ltcfit_point point = ltc_cell_point(&table->grid, line.first);
        if (point.cos_theta >= 1 || point.roughness_y == point.roughness)
            for (int k = 0; k < table->lobe_count; k++)
                tie_line(table, line, k, point.cos_theta < 1);
    }
}
