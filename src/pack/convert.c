/* A table on another grid, or in another form. */
#include "pack/layout.h"
#include "table/table.h"

/* A form needs a positive unit entry. Where rounding has left 0 or less, a small share of the
 * entry's row (or M's column) takes its place. Any less, and halves could hold only a wide lobe. */
static void store_lobe(ltcfit_form form, ltc_mat3 w, float stored[9]) {
    if (ltc_form_store(form, w, stored))
        return;
    const int unit = ltc_form_unit_entry(form), line = unit / 4;
    ltc_mat3 matrix = form.stores_m ? ltc_mat3_inverse(w) : w;
    double size = 0;
    for (int k = 0; k < 3; k++)
        size += fabs(matrix.m[form.stores_m ? 3 * k + line : 3 * line + k]);
    matrix.m[unit] = 1e-3 * size;
    ltc_mat3_store(ltc_mat3_scale(matrix, 1 / matrix.m[unit]), stored);
}

/* From W in the tangent frame to W in the new table's. Cosine space, where a turn about z changes
 * no lobe, turns along with the frame, so that neighbours stay as alike as they were. */
static ltc_mat3 change_frame(ltc_mat3 w, ltcfit_form from, ltcfit_form to, double azimuth) {
    const ltc_mat3 turn = ltc_mat3_about_z(cos(azimuth), sin(azimuth));
    if (!to.tangent_frame)
        w = ltc_mat3_product(w, turn);
    if (from.tangent_frame != to.tangent_frame)
        w = ltc_mat3_product(to.tangent_frame ? turn : ltc_mat3_transpose(turn), w);
    return w;
}

/* A centred axis stops half a texel short of the head-on view. A sharp lobe would miss its aim
 * there, so the last texels' slope goes on: f(edge - d) = 2 f(edge) - f(edge + d). */
static void look_up_to_normal(const ltcfit_table *table, ltcfit_point point, ltcfit_lobe *lobes) {
    const ltcfit_axis *axis = &table->grid.axes[ltc_grid_axis(&table->grid, LTC_VIEW)];
    const ltc_axis_info *info = ltc_axis_info_of(axis->kind);
    const double at = info->coordinate(point.cos_theta), margin = 0.5 / axis->size;
    const double edge = fmin(fmax(at, margin), 1 - margin);
    ltcfit_table_lookup(table, point, lobes);
    if (!axis->centred || edge == at || point.cos_theta < 0.5)
        return;
    ltcfit_lobe inner[LTCFIT_MAX_LOBES];
    point.cos_theta = info->quantity_at(2 * edge - at);
    ltcfit_table_lookup(table, point, inner);
    for (int k = 0; k < table->lobe_count; k++)
        for (int i = 0; i < LTC_MATRIX_ENTRIES; i++)
            lobes[k].matrix[i] += lobes[k].matrix[i] - inner[k].matrix[i];
}

static void convert_cell(const ltcfit_table *table, size_t cell, bool same_cells,
                         ltcfit_table *converted) {
    ltcfit_lobe *lobes = converted->lobes + cell * (size_t)table->lobe_count;
    const ltcfit_point point = ltcfit_grid_point(&converted->grid, cell);
    if (same_cells)
        memcpy(lobes, table->lobes + cell * (size_t)table->lobe_count,
               (size_t)table->lobe_count * sizeof *lobes);
    else
        look_up_to_normal(table, point, lobes);
    if (same_cells && ltc_forms_equal(table->form, converted->form))
        return;
    for (ltcfit_lobe *lobe = lobes; lobe < lobes + table->lobe_count; lobe++) {
        ltc_mat3 w =
            same_cells ? ltc_form_load(table->form, lobe->matrix) : ltc_mat3_load(lobe->matrix);
        if (!same_cells && table->symmetry == LTCFIT_ANISOTROPIC)
            w = change_frame(w, table->form, converted->form, point.azimuth);
        if (table->form.sheared) /* the published table has a = 0 where it is black */
            w.m[0] = w.m[4] = fmax(w.m[0], 0.01 * w.m[8]);
        if (converted->form.sheared)
            w = ltc_sheared(w);
        if (table->form.unit != converted->form.unit)
            w = ltc_form_limit_tilt(converted->form, w);
        store_lobe(converted->form, w, lobe->matrix);
    }
}

ltcfit_status ltcfit_table_convert(const ltcfit_table *table, const ltcfit_grid *grid,
                                   ltcfit_form form, ltcfit_table **converted,
                                   ltcfit_error *error) {
    LTC_NEED(error, converted);
    *converted = NULL;
    LTC_NEED(error, grid);
    LTC_TRY(ltc_layer_verify(table, error));
    if (grid->axis_count != table->grid.axis_count)
        return LTC_FAIL(error, LTCFIT_BAD_CALL, "a table of %d axes cannot become one of %d",
                        table->grid.axis_count, grid->axis_count);
    const bool same = ltc_grids_equal(grid, &table->grid) && ltc_forms_equal(form, table->form);
    LTC_TRY(table->closed_form && same
                ? ltc_closed_form_table(table->closed_form, converted, error)
                : ltcfit_table_create(grid, form, table->lobe_count, converted, error));
    ltcfit_table *made = *converted;
    made->has_magnitude = table->has_magnitude;
    made->has_fresnel = table->has_fresnel;
    made->brdf = table->brdf;
    made->f0 = table->f0;
    const size_t cells = ltcfit_grid_cells(grid);
    const bool same_cells =
        ltc_grids_equal(grid, &table->grid) && form.tangent_frame == table->form.tangent_frame;
    ltcfit_status status = LTCFIT_OK;
    /* The sphere channel has axes of its own. At another size its closed form is written. */
    if (table->sphere && grid->axes[0].size == table->grid.axes[0].size &&
        cells == ltcfit_grid_cells(&table->grid)) {
        made->sphere = malloc(cells * sizeof *made->sphere);
        if (made->sphere)
            memcpy(made->sphere, table->sphere, cells * sizeof *made->sphere);
        else
            status = LTC_OUT_OF_MEMORY(error);
    }
    for (size_t cell = 0; cell < cells; cell++)
        convert_cell(table, cell, same_cells, made);
    const ltc_runner runner = ltc_runner_of(&(ltcfit_runtime){.threads = 1});
    if (status == LTCFIT_OK && (!same || table->closed_form))
        status = ltc_table_make_filterable(made, true, &runner, error);
    if (status != LTCFIT_OK) {
        ltcfit_table_free(made);
        *converted = NULL;
    }
    return status;
}
