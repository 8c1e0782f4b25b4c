/* What the texels show by themselves: noise, and what would break a shader. A closed form is
 * neither filtered nor held in halves, so only its values on the grid count. */
#include "base/half.h"
#include "check/check.h"
#include "table/table.h"

/* A lobe with a smaller magnitude needs no shape; the published sheen table gives it none. */
#define BLACK 1e-4

enum { CELLS_A_JOB = 1024 };

static bool is_finite(const ltcfit_lobe *lobe) {
    bool finite = isfinite(lobe->magnitude) && isfinite(lobe->fresnel);
    for (int i = 0; i < 9; i++)
        finite = finite && isfinite(lobe->matrix[i]);
    return finite;
}

/* Returns whether any entry changed. */
static bool flush_subnormals(ltc_mat3 *matrix) {
    bool changed = false;
    for (int i = 0; i < 9; i++) {
        if (matrix->m[i] != 0 && fabs(matrix->m[i]) < LTC_HALF_MIN_NORMAL) {
            matrix->m[i] = 0;
            changed = true;
        }
    }
    return changed;
}

/* 1 if a box of regular texels has a singular blend, 0 if it has none, and -1 if it has a singular
 * texel. */
static int test_box(const ltc_mat3 *corners, int axis_count) {
    for (int k = 0; k < 1 << axis_count; k++)
        if (!ltc_is_regular(corners[k]))
            return -1;
    return ltc_find_singular_blend(corners, axis_count, NULL);
}

/* For the box of neighbours whose first corner is `cell`. */
static void count_blends(const ltcfit_table *table, size_t cell, int lobe, ltcfit_faults *faults) {
    const ltcfit_grid *grid = &table->grid;
    ltc_mat3 corners[LTC_MAX_CORNERS], flushed[LTC_MAX_CORNERS];
    size_t cells[LTC_MAX_CORNERS] = {cell}, stride = 1;
    for (int axis = 0; axis < grid->axis_count; stride *= (size_t)grid->axes[axis++].size) {
        if (table->closed_form || (cell / stride + 1) % (size_t)grid->axes[axis].size == 0)
            return;
        for (int k = 0; k < 1 << axis; k++)
            cells[k + (1 << axis)] = cells[k] + stride;
    }
    bool changed = false;
    for (int k = 0; k < 1 << grid->axis_count; k++) {
        flushed[k] = corners[k] =
            ltc_mat3_load(table->lobes[cells[k] * (size_t)table->lobe_count + (size_t)lobe].matrix);
        changed |= flush_subnormals(&flushed[k]);
    }
    const int found = test_box(corners, grid->axis_count);
    faults->singular_blends += found == 1;
    faults->flushed_blends += found == 0 && changed && test_box(flushed, grid->axis_count) == 1;
}

static void count_texel(const ltcfit_table *table, size_t cell, int lobe, ltcfit_faults *faults) {
    const ltcfit_lobe *texel = &table->lobes[cell * (size_t)table->lobe_count + (size_t)lobe];
    ltc_mat3 matrix = ltc_mat3_load(texel->matrix);
    if (faults->not_finite + faults->singular == 0)
        faults->first_cell = cell;
    if (!is_finite(texel) || (table->sphere && !isfinite(table->sphere[cell])))
        faults->not_finite++;
    else if (!ltc_is_regular(matrix))
        faults->singular += !table->has_magnitude || !(fabsf(texel->magnitude) < BLACK);
    else if (!table->closed_form)
        faults->flushed += flush_subnormals(&matrix) && !ltc_is_regular(matrix);
}

typedef struct search {
    const ltcfit_table *table;
    bool blends;
    ltcfit_faults *found; /* by each job */
} search;

static ltcfit_status search_cells(void *context, size_t job, ltcfit_error *error) {
    (void)error;
    const search *work = context;
    const size_t cells = ltcfit_grid_cells(&work->table->grid);
    ltcfit_faults found = {0};
    for (size_t cell = job * CELLS_A_JOB; cell < cells && cell < (job + 1) * CELLS_A_JOB; cell++) {
        for (int lobe = 0; lobe < work->table->lobe_count; lobe++) {
            count_texel(work->table, cell, lobe, &found);
            if (work->blends)
                count_blends(work->table, cell, lobe, &found);
        }
    }
    work->found[job] = found;
    return LTCFIT_OK;
}

ltcfit_status ltc_find_faults(const ltcfit_table *table, bool blends, const ltc_runner *runner,
                              ltcfit_faults *faults, ltcfit_error *error) {
    const size_t jobs = (ltcfit_grid_cells(&table->grid) + CELLS_A_JOB - 1) / CELLS_A_JOB;
    search work = {table, blends, calloc(jobs, sizeof *work.found)};
    if (!work.found)
        return LTC_OUT_OF_MEMORY(error);
    const ltcfit_status status = ltc_run(runner, jobs, search_cells, &work, error);
    *faults = (ltcfit_faults){0};
    for (size_t job = jobs; job-- > 0;) {
        const ltcfit_faults *found = &work.found[job];
        if (found->not_finite + found->singular > 0)
            faults->first_cell = found->first_cell;
        faults->not_finite += found->not_finite;
        faults->singular += found->singular;
        faults->singular_blends += found->singular_blends;
        faults->flushed += found->flushed;
        faults->flushed_blends += found->flushed_blends;
    }
    free(work.found);
    return status;
}

/* A fourth difference (1, -4, 6, -4, 1) removes any cubic, and multiplies the variance of white
 * noise by 70. So its RMS over sqrt(70) is the noise of a table that is otherwise smooth. It is
 * taken of W in the reference's form, whose middle row has length 1. */
static double fourth_difference(const ltcfit_table *table, const ltcfit_lobe *first,
                                size_t stride) {
    static const double weights[] = {1, -4, 6, -4, 1};
    double sums[9] = {0}, squares = 0;
    for (size_t i = 0; i < LTC_COUNT(weights); i++) {
        const ltc_mat3 w = ltc_form_load(table->form, first[i * stride].matrix);
        const double scale = weights[i] / sqrt(w.m[3] * w.m[3] + w.m[4] * w.m[4] + w.m[5] * w.m[5]);
        for (int k = 0; k < 9; k++)
            sums[k] += scale * w.m[k];
    }
    for (int k = 0; k < 9; k++)
        squares += sums[k] * sums[k];
    return squares;
}

/* Whether a cell has two neighbours each way along every axis. The most grazing eighth of the view
 * axis does not count, since the true values bend sharply there. */
static bool is_inner(const ltcfit_grid *grid, size_t cell) {
    for (const ltcfit_axis *axis = grid->axes; axis < grid->axes + grid->axis_count; axis++) {
        const int dropped = ltc_axis_info_of(axis->kind)->quantity == LTC_VIEW ? axis->size / 8 : 0;
        const int index =
            (int)(cell % (size_t)axis->size) - (axis->kind == LTCFIT_AXIS_COS_THETA ? dropped : 0);
        if (index < 2 || index >= axis->size - dropped - 2)
            return false;
        cell /= (size_t)axis->size;
    }
    return true;
}

double ltc_table_noise(const ltcfit_table *table) {
    const size_t lobes = (size_t)table->lobe_count, total = ltcfit_grid_cells(&table->grid) * lobes;
    double sum = 0, count = 0;
    for (size_t i = 0; i < total; i++) {
        const int axes = is_inner(&table->grid, i / lobes) ? table->grid.axis_count : 0;
        for (int axis = 0; axis < axes; axis++) {
            const size_t stride = ltc_grid_stride(&table->grid, axis) * lobes;
            const double squares = fourth_difference(table, &table->lobes[i - 2 * stride], stride);
            sum += isfinite(squares) ? squares : 0;
            count += isfinite(squares);
        }
    }
    const int channels = table->symmetry == LTCFIT_ANISOTROPIC ? 8 : 4;
    return count > 0 ? sqrt(sum / (70 * channels * count)) : NAN;
}
