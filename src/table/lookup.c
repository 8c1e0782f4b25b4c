#include "table/table.h"

enum { LOBE_FLOATS = sizeof(ltcfit_lobe) / sizeof(float) };
_Static_assert(LTC_MAX_CORNERS == 1 << LTCFIT_MAX_AXES, "each axis doubles the corners");

void ltc_footprint_at(const ltcfit_grid *grid, const double *position, ltc_footprint *footprint) {
    int sizes[LTCFIT_MAX_AXES];
    for (int axis = 0; axis < grid->axis_count; axis++)
        sizes[axis] = grid->axes[axis].size;
    ltc_locate(grid->axis_count, sizes, position, footprint);
}

ltcfit_lobe ltc_table_blend(const ltcfit_table *table, const ltc_footprint *footprint, int lobe) {
    float sums[LOBE_FLOATS];
    ltc_filter((const float *)&table->lobes[lobe], (size_t)table->lobe_count * LOBE_FLOATS,
               LOBE_FLOATS, footprint, sums);
    ltcfit_lobe blend;
    memcpy(&blend, sums, sizeof blend);
    return blend;
}

ltcfit_status ltcfit_table_lookup_at(const ltcfit_table *table, ltcfit_point point,
                                     double parameter, ltcfit_lobe *lobes) {
    if (!table || !lobes || !table->lobes || !ltc_grid_in_range(&table->grid) ||
        table->lobe_count < 1 || table->lobe_count > LTCFIT_MAX_LOBES)
        return LTCFIT_BAD_CALL;
    if (table->closed_form) {
        *lobes = ltc_closed_form_lobe(table->closed_form, point);
        return LTCFIT_OK;
    }
    const ltcfit_grid *grid = &table->grid;
    const ltcfit_span *span = ltc_grid_span(grid);
    const bool folds = table->symmetry == LTCFIT_ANISOTROPIC;
    const ltc_quadrant quadrant =
        folds ? ltc_fold(point.roughness, point.roughness_y, point.azimuth)
              : (ltc_quadrant){.roughness = ltc_clamp_to(point.roughness, 1)};
    const double quantities[LTC_QUANTITIES] = {
        quadrant.roughness, ltc_clamp_to(point.cos_theta, 1), quadrant.ratio, quadrant.azimuth,
        span && !isnan(parameter) ? ltc_place(parameter, span->low, span->middle, span->high)
                                  : 0.5};
    double position[LTCFIT_MAX_AXES] = {0};
    for (int axis = 0; axis < grid->axis_count; axis++) {
        const ltc_axis_info *info = ltc_axis_info_of(grid->axes[axis].kind);
        position[axis] =
            ltc_axis_position(&grid->axes[axis], info->coordinate(quantities[info->quantity]));
    }
    ltc_footprint footprint;
    ltc_footprint_at(grid, position, &footprint);
    for (int lobe = 0; lobe < table->lobe_count; lobe++) {
        lobes[lobe] = ltc_table_blend(table, &footprint, lobe);
        if (table->form.stores_m)
            ltc_invert(lobes[lobe].matrix);
        if (folds)
            ltc_unfold(&quadrant, table->form.tangent_frame ? 0 : quadrant.azimuth,
                       lobes[lobe].matrix);
    }
    return LTCFIT_OK;
}

ltcfit_status ltcfit_table_lookup(const ltcfit_table *table, ltcfit_point point,
                                  ltcfit_lobe *lobes) {
    return ltcfit_table_lookup_at(table, point, NAN, lobes);
}
