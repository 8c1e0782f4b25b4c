/* Changing the few lobes that a linear filter would blend to a singular matrix. */
#include "table/table.h"

enum { MAX_MENDINGS = 36, GENTLE_MENDINGS = 4, FULL_STRENGTH = 255 };
/* With four axes a box is dear to search, and an encoding that spoils more is too coarse to mend.
 */
enum { MOST_ROUNDED_BOXES = 256 };
#define MENDED_TILT 0.2       /* the share of its tilt that a lobe loses at full strength */
#define MENDED_WIDTH 0.25     /* and of its width that it gains */
#define MENDED_THICKNESS 0.05 /* the share of a round lobe, for each pass past the gentle ones */
#define BLENDS_LEFT                                                                          \
    "in %zu places, neighbouring lobes differ so much that filtering them gives a singular " \
    "matrix; choose more texels or another form of matrix"

typedef struct job {
    const ltc_matrices *in;
    size_t cells, corner_offsets[LTC_MAX_CORNERS];
    uint8_t *strengths; /* how much each cell was just changed; a box of zeroes is not tested */
    bool *unsafe;       /* whether the box whose first corner is this cell has a singular blend */
} job;

/* A box with a singular corner is past mending, and does not count. */
static bool box_is_unsafe(const job *work, size_t cell, double *position) {
    const int axis_count = work->in->grid->axis_count;
    ltc_mat3 corners[LTC_MAX_CORNERS];
    corners[0] = ltc_matrices_get(work->in, cell);
    for (int k = 1; k < 1 << axis_count; k++)
        corners[k] = ltc_matrices_get(work->in, cell + work->corner_offsets[k]);
    bool unsafe = ltc_find_singular_blend(corners, axis_count, position);
    for (int k = 0; unsafe && k < 1 << axis_count; k++)
        unsafe = ltc_is_regular(corners[k]);
    return unsafe;
}

static ltcfit_status test_boxes(void *context, size_t line_index, ltcfit_error *error) {
    (void)error;
    const job *work = context;
    const ltcfit_grid *grid = work->in->grid;
    const ltc_line line = ltc_line_at(grid, 0, line_index);
    for (int axis = 1; axis < grid->axis_count; axis++)
        if (ltc_cell_index(grid, line.first, axis) + 1 == grid->axes[axis].size)
            return LTCFIT_OK;
    for (size_t cell = line.first; cell + 1 < line.first + (size_t)line.length; cell++) {
        bool changed = false;
        for (int k = 0; k < 1 << grid->axis_count && !changed; k++)
            changed = work->strengths[cell + work->corner_offsets[k]];
        work->unsafe[cell] = changed && box_is_unsafe(work, cell, NULL);
    }
    return LTCFIT_OK;
}

/* Cells that differ only in an azimuth that has no meaning there must stay alike. */
static void raise_strength(const job *work, size_t cell, uint8_t strength) {
    const ltcfit_grid *grid = work->in->grid;
    const int axis = ltc_grid_axis(grid, LTC_AZIMUTH);
    const ltcfit_point point = ltc_cell_point(grid, cell);
    ltc_line alike = {cell, 0, 1};
    if (axis >= 0 && (point.cos_theta >= 1 || point.roughness_y == point.roughness)) {
        alike = (ltc_line){cell, ltc_grid_stride(grid, axis), grid->axes[axis].size};
        alike.first -= (size_t)ltc_cell_index(grid, cell, axis) * alike.stride;
    }
    for (size_t i = 0; i < (size_t)alike.length; i++)
        if (work->strengths[alike.first + i * alike.stride] < strength)
            work->strengths[alike.first + i * alike.stride] = strength;
}

/* Blames the corners by their weights in the singular blend, the heaviest in full. */
static void blame_corners(const job *work, size_t cell) {
    double position[LTCFIT_MAX_AXES];
    box_is_unsafe(work, cell, position);
    for (int k = 0; k < 1 << work->in->grid->axis_count; k++) {
        double weight = FULL_STRENGTH;
        for (int a = 0; a < work->in->grid->axis_count; a++)
            weight *=
                (k >> a & 1 ? position[a] : 1 - position[a]) / fmax(position[a], 1 - position[a]);
        raise_strength(work, cell + work->corner_offsets[k], (uint8_t)weight);
    }
}

/* Makes a lobe more upright and wider. Later passes also add a share of the nearest round lobe,
 * since round, upright lobes blend safely; but that changes how a filter weighs the lobe's aim.
 * With a the unit axis and x, y the first columns of M across it, that lobe has the columns (x + y
 * * a) / 2 and (y + a * x) / 2, where * is the cross product. */
static void mend(const job *work, size_t cell, int pass) {
    const ltcfit_form form = work->in->form;
    const double strength = (double)work->strengths[cell] / FULL_STRENGTH;
    float stored[9];
    ltc_mat3_store(ltc_matrices_get(work->in, cell), stored);
    const ltc_mat3 w = ltc_form_load(form, stored);
    const ltc_mat3 upright = ltc_mat3_inverse(ltc_reshaped(w, 0, 1));
    ltc_mat3 m =
        ltc_mat3_inverse(ltc_reshaped(w, 1 - MENDED_TILT * strength, 1 + MENDED_WIDTH * strength));
    const double *u = upright.m, length = sqrt(u[2] * u[2] + u[5] * u[5] + u[8] * u[8]);
    const double share = MENDED_THICKNESS * fmax(1 + pass - GENTLE_MENDINGS, 0) * strength / 2;
    for (int row = 0; row < 9; row += 3) {
        const double *next = u + (row + 3) % 9, *last = u + (row + 6) % 9;
        m.m[row] += share * (u[row] + (next[1] * last[2] - last[1] * next[2]) / length);
        m.m[row + 1] += share * (u[row + 1] + (next[2] * last[0] - last[2] * next[0]) / length);
    }
    if (!ltc_form_store(form, ltc_mat3_inverse(m), stored))
        return;
    if (work->in->round)
        work->in->round(work->in, cell, stored);
    if (ltc_is_regular(ltc_mat3_load(stored)))
        ltc_matrices_set(work->in, cell, stored);
}

/* Each pass mends harder, since rounding can undo a small change. */
static ltcfit_status mend_blends(job *work, const ltc_runner *runner, size_t *left,
                                 ltcfit_error *error) {
    const ltcfit_grid *grid = work->in->grid;
    for (int k = 0; k < 1 << grid->axis_count; k++)
        for (int axis = 0; axis < grid->axis_count; axis++)
            work->corner_offsets[k] += k >> axis & 1 ? ltc_grid_stride(grid, axis) : 0;
    memset(work->strengths, FULL_STRENGTH, work->cells);
    for (int pass = 0;; pass++) {
        LTC_TRY(ltc_run(runner, ltc_line_count(grid, 0), test_boxes, work, error));
        memset(work->strengths, 0, work->cells);
        size_t found = 0;
        for (size_t cell = 0; cell < work->cells; cell++) {
            if (!work->unsafe[cell])
                continue;
            found++;
            blame_corners(work, cell);
        }
        const bool hopeless = grid->axis_count > 2 && work->in->round && found > MOST_ROUNDED_BOXES;
        if (found == 0 || pass == MAX_MENDINGS || hopeless) {
            *left += found;
            return LTCFIT_OK;
        }
        for (size_t cell = 0; cell < work->cells; cell++)
            if (work->strengths[cell])
                mend(work, cell, pass);
    }
}

ltcfit_status ltc_mend_blends(const ltc_matrices *matrices, const ltc_runner *runner, size_t *left,
                              ltcfit_error *error) {
    job work = {.in = matrices, .cells = ltcfit_grid_cells(matrices->grid)};
    work.strengths = malloc(work.cells);
    work.unsafe = calloc(work.cells, sizeof *work.unsafe);
    const ltcfit_status status = work.strengths && work.unsafe
                                     ? mend_blends(&work, runner, left, error)
                                     : LTC_OUT_OF_MEMORY(error);
    free(work.strengths);
    free(work.unsafe);
    return status;
}

ltcfit_status ltc_table_make_filterable(ltcfit_table *table, bool strict, const ltc_runner *runner,
                                        ltcfit_error *error) {
    size_t left = 0;
    for (size_t i = 0, count = ltc_table_lobes(table); i < count; i++)
        if (!ltc_is_regular(ltc_mat3_load(table->lobes[i].matrix)))
            return LTC_FAIL(error, LTCFIT_BAD_CALL, "texel %zu would be singular in this layout",
                            i / (size_t)table->lobe_count);
    for (int lobe = 0; lobe < table->lobe_count; lobe++) {
        ltc_matrices matrices = {.grid = &table->grid, .form = table->form};
        for (int i = 0; i < 9; i++) {
            matrices.entries[i] = &table->lobes[lobe].matrix[i];
            matrices.strides[i] = (size_t)table->lobe_count * sizeof(ltcfit_lobe) / sizeof(float);
        }
        LTC_TRY(ltc_mend_blends(&matrices, runner, &left, error));
    }
    if (left > 0 && strict)
        return LTC_FAIL(error, LTCFIT_BAD_CALL, BLENDS_LEFT, left);
    if (left > 0)
        ltc_warn(runner, BLENDS_LEFT, left);
    return LTCFIT_OK;
}
