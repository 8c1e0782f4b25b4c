/* Which cells are worth refining: those whose lobes are far from the mean of their neighbours. */
#include <math.h>

#include "fit/chart.h"
#include "fit/fitting.h"

/* The size of the move from a cell's lobes to the mean of its two neighbours along an axis. */
static double bend_along(const ltc_fitting *fitting, size_t cell, int axis,
                         const ltc_chart *chart) {
    const ltcfit_table *table = fitting->table;
    const int size = table->grid.axes[axis].size, index = ltc_cell_index(&table->grid, cell, axis);
    if (size < 3)
        return INFINITY;
    const size_t stride = ltc_grid_stride(&table->grid, axis);
    const size_t middle = index == 0 ? cell + stride : index == size - 1 ? cell - stride : cell;
    double entries[3][LTC_MAX_ENTRIES], sum = 0;
    for (size_t k = 0; k < 3; k++)
        ltc_entries_get(fitting->kind, ltc_cell_lobes(table, middle + k * stride - stride),
                        entries[k]);
    for (int move = 0; move < (int)fitting->kind; move++) {
        double part = 0;
        for (int i = 0; i < ltc_entry_count(fitting->kind); i++)
            part += chart->m[move][i] * ((entries[0][i] + entries[2][i]) / 2 - entries[1][i]);
        sum += part * part;
    }
    return sqrt(sum);
}

bool ltc_filter_bends(const ltc_fitting *fitting, size_t cell) {
    const ltcfit_table *table = fitting->table;
    if (ltcfit_grid_point(&table->grid, cell).roughness == 0)
        return false; /* a mirror stays a mirror */
    ltc_chart chart;
    ltc_chart_moves_by_entry(fitting->kind, table->form, ltc_cell_lobes(table, cell), &chart);
    double bend = 0;
    for (int axis = 0; axis < table->grid.axis_count; axis++)
        bend += bend_along(fitting, cell, axis, &chart);
    /* Under 0.1 the gain is slight, but a small table can afford it, and one of four axes needs it.
     */
    const double size = fmin((double)ltcfit_grid_cells(&table->grid) / (64 * 64), 1);
    return fitting->kind == LTC_FULL || bend > 0.1 * size * size;
}
