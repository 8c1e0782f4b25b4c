#include "table/table.h"

static ltcfit_status verify_shape(const ltcfit_grid *grid, ltcfit_form form, int lobe_count,
                                  ltcfit_error *error) {
    LTC_TRY(ltc_grid_verify(grid, error));
    if (lobe_count < 1 || lobe_count > LTCFIT_MAX_LOBES)
        return LTC_FAIL(error, LTCFIT_BAD_CALL, "a table has 1 to %d lobes, not %d",
                        LTCFIT_MAX_LOBES, lobe_count);
    if ((unsigned)form.unit > LTCFIT_UNIT_NONE)
        return LTC_FAIL(error, LTCFIT_BAD_CALL, "the form's unit entry is of no known kind");
    return LTCFIT_OK;
}

ltcfit_status ltc_table_verify(const ltcfit_table *table, ltcfit_error *error) {
    if (!table || !table->lobes)
        return LTC_FAIL(error, LTCFIT_BAD_CALL, "the table is NULL, or its lobes are");
    LTC_TRY(verify_shape(&table->grid, table->form, table->lobe_count, error));
    if (table->symmetry != ltcfit_grid_symmetry(&table->grid))
        return LTC_FAIL(error, LTCFIT_BAD_CALL, "the table's symmetry is not that of its axes");
    if (!(table->f0 >= 0 && table->f0 <= 1))
        return LTC_FAIL(error, LTCFIT_BAD_CALL, "the table's F0 is not a number from 0 to 1");
    if ((unsigned)table->brdf.param_count > LTCFIT_MAX_PARAMS)
        return LTC_FAIL(error, LTCFIT_BAD_CALL, "the table's label has 0 to %d parameters, not %d",
                        LTCFIT_MAX_PARAMS, table->brdf.param_count);
    return LTCFIT_OK;
}

ltcfit_status ltc_layer_verify(const ltcfit_table *table, ltcfit_error *error) {
    LTC_TRY(ltc_table_verify(table, error));
    if (ltc_grid_span(&table->grid))
        return LTC_FAIL(error, LTCFIT_BAD_CALL,
                        "the table varies %s; take one value with ltcfit_table_slice",
                        ltc_grid_span(&table->grid)->name);
    return LTCFIT_OK;
}

ltcfit_status ltcfit_table_create(const ltcfit_grid *grid, ltcfit_form form, int lobe_count,
                                  ltcfit_table **table, ltcfit_error *error) {
    LTC_NEED(error, table);
    *table = NULL;
    LTC_NEED(error, grid);
    LTC_TRY(verify_shape(grid, form, lobe_count, error));
    ltcfit_table *made = malloc(sizeof *made);
    ltcfit_lobe *lobes = calloc(ltcfit_grid_cells(grid) * (size_t)lobe_count, sizeof *lobes);
    if (!made || !lobes) {
        free(made);
        free(lobes);
        return LTC_OUT_OF_MEMORY(error);
    }
    *made = (ltcfit_table){.grid = *grid,
                           .symmetry = ltcfit_grid_symmetry(grid),
                           .form = form,
                           .lobe_count = lobe_count,
                           .lobes = lobes,
                           .f0 = 1,
                           .has_magnitude = true,
                           .has_fresnel = true};
    *table = made;
    return LTCFIT_OK;
}

void ltcfit_table_free(ltcfit_table *table) {
    if (!table)
        return;
    free(table->lobes);
    free(table->sphere);
    free(table->closed_form);
    free(table);
}
