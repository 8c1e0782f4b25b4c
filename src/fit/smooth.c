/* With x the entries and d a cell's move from its own best lobe, minimises
 *     (sum over cells of d.H d + k |fourth differences of x|^2) / 2.
 * So a cell gives way only in directions that cost it little: the noise of a shallow minimum goes,
 * while a sharp lobe keeps its aim.
 *
 * Jacobi's iteration with momentum solves it. With R the second term's gradient, c a bound on its
 * curvature and T the map from moves to entries, the change e of the entries repeats
 *     e = -P (R(x + e) - c e),  P = T (H + c T'T)^-1 T'. */
#include "fit/smooth.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/vmath.h"
#include "fit/chart.h"
#include "fit/newton.h"
#include "table/form.h"

enum { REACH = 2, UNIT_ENTRY = 2, LOBE_ENTRIES = 5, PASSES = 40 };
enum { STRICT_BLOCKS = 10, MAX_BLOCKS = 100 };
#define QUIET 0.0006 /* about the rounding of a half near 2 */

/* The entries are those of W with a unit yy, in which every cell is first fitted. */
static const ltcfit_form own_form = {0};

/* Each pointer is one or more planes of a float a cell, with zeroes around them. */
struct ltc_smoother {
    const ltc_fitting *fitting;
    double stiffness;
    size_t cells, width, plane_size;
    size_t channel_bytes; /* of a plane for each channel */
    float *memory;
    float *start, *now;     /* x and x + e, a plane a channel */
    float *before;          /* `now`, one pass earlier */
    float *gain;            /* P's lower triangle */
    float *force;           /* R - c e */
    float *weights, *bends; /* of the differences, a plane an axis */
    float *bound;           /* c */
};

/* The entries that vary: all but each lobe's unit entry. */
static int entry_of(int channel) {
    const int lobe = channel / LTC_SYMMETRIC_MOVES, within = channel % LTC_SYMMETRIC_MOVES;
    return lobe * LOBE_ENTRIES + within + (within >= UNIT_ENTRY);
}

static size_t triangle(int row, int column) {
    return (size_t)(row >= column ? row * (row + 1) / 2 + column : column * (column + 1) / 2 + row);
}

/* A smooth field's fourth differences shrink with the fourth power of the step, so coarse axes get
 * less weight. So do grazing views, where lobes really do change fast. */
static void set_weights(ltc_smoother *smoother, double stiffness) {
    const ltcfit_grid *grid = &smoother->fitting->table->grid;
    for (size_t cell = 0; cell < smoother->cells; cell++) {
        const double steepness = fmin(ltcfit_grid_point(grid, cell).cos_theta / 0.25, 1);
        for (int axis = 0; axis < 2; axis++) {
            const int size = grid->axes[axis].size, index = ltc_cell_index(grid, cell, axis);
            const double fineness = fmin(size / 64.0, 1), fade = fineness * fineness * steepness;
            const double weight = stiffness * fade * fade * fade * fade;
            smoother->weights[(size_t)axis * smoother->plane_size + cell] =
                index < REACH || index >= size - REACH ? 0 : (float)weight;
        }
    }
    /* With a momentum of 3/4 or more, the iteration converges when c exceeds 2/7 of the absolute
     * sum of each row of R. */
    static const float taps[] = {1, 4, 6, 4, 1};
    for (size_t cell = 0; cell < smoother->cells; cell++) {
        const float *across = smoother->weights + cell, *down = across + smoother->plane_size;
        for (ptrdiff_t k = -REACH; k <= REACH; k++)
            smoother->bound[cell] +=
                0.3f * 16 * taps[k + REACH] * (across[k] + down[k * (ptrdiff_t)smoother->width]);
    }
}

ltcfit_status ltc_smoother_create(const ltc_fitting *fitting, double stiffness,
                                  ltc_smoother **smoother, ltcfit_error *error) {
    const ltcfit_grid *grid = &fitting->table->grid;
    const size_t channels = fitting->kind, width = (size_t)grid->axes[0].size,
                 cells = ltcfit_grid_cells(grid);
    /* Planes start on cache lines, and an odd number of lines apart, so that they share no cache
     * set. */
    const size_t margin = (REACH * width / LTC_LANES + 1) * LTC_LANES;
    const size_t plane = (((cells + 2 * margin) / LTC_LANES + 2) | 1) * LTC_LANES;
    const size_t gains = channels * (channels + 1) / 2;
    float *memory = calloc((4 * channels + gains + 5) * plane, sizeof *memory);
    ltc_smoother *made = malloc(sizeof *made);
    if (!memory || !made) {
        free(memory);
        free(made);
        return LTC_OUT_OF_MEMORY(error);
    }
    *made = (ltc_smoother){fitting, stiffness,
                           cells,   width,
                           plane,   channels * plane * sizeof *memory,
                           memory,  .start = (float *)ltc_on_cache_line(memory) + margin};
    made->now = made->start + channels * plane;
    made->before = made->now + channels * plane;
    made->force = made->before + channels * plane;
    made->gain = made->force + channels * plane;
    made->weights = made->gain + gains * plane;
    made->bends = made->weights + 2 * plane;
    made->bound = made->bends + 2 * plane;
    set_weights(made, stiffness);
    *smoother = made;
    return LTCFIT_OK;
}

void ltc_smoother_free(ltc_smoother *smoother) {
    if (smoother)
        free(smoother->memory);
    free(smoother);
}

static double dot(const double *a, const double *b, int count) {
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

void ltc_smoother_set(ltc_smoother *smoother, size_t cell, const ltc_freedom *freedom,
                      const ltc_quadratic *slope) {
    const ltcfit_table *table = smoother->fitting->table;
    const ltc_kind kind = smoother->fitting->kind;
    const int count = (int)kind;
    double columns[LTC_MAX_MOVES][LTC_MAX_MOVES] = {{0}}, move[LTC_MAX_MOVES];
    ltc_chart chart;
    ltc_chart_entries_by_move(kind, table->form, ltc_cell_lobes(table, cell), &chart);
    ltc_quadratic held = *slope;
    memset(held.gradient, 0, sizeof held.gradient);
    for (int i = 0; i < count; i++) {
        for (int j = 0; j < count; j++) {
            held.hessian[i][j] +=
                smoother->bound[cell] * dot(chart.m[i], chart.m[j], ltc_entry_count(kind));
            columns[i][j] = chart.m[j][entry_of(i)];
        }
    }
    ltc_newton newton;
    ltc_newton_factor(&newton, kind, freedom, &held, 1);
    const size_t plane = smoother->plane_size;
    for (int i = 0; i < count; i++) {
        ltc_newton_solve(&newton, columns[i], move);
        for (int j = 0; j <= i; j++)
            smoother->gain[triangle(i, j) * plane + cell] = (float)-dot(columns[j], move, count);
    }
}

LTC_INLINE float fourth_difference(const float *x, ptrdiff_t stride) {
    return (x[-2 * stride] + x[2 * stride]) - 4 * (x[-stride] + x[stride]) + 6 * x[0];
}

/* A true jump in the lobes pulls no harder than this, so it does not drag its neighbours along. */
LTC_INLINE float held_difference(const float *x, ptrdiff_t stride) {
    return ltc_clampf(fourth_difference(x, stride), -1, 1);
}

LTC_INLINE void give_way(ltc_smoother *smoother, float momentum, int channels) {
    const size_t plane = smoother->plane_size;
    const float *force = smoother->force;
    for (int row = 0; row < channels; row++) {
        const float *start = smoother->start + (size_t)row * plane, *gains[LTC_MAX_MOVES];
        float *now = smoother->now + (size_t)row * plane;
        float *before = smoother->before + (size_t)row * plane;
        LTC_UNROLLED(column, channels) {
            gains[column] = smoother->gain + triangle(row, column) * plane;
        }
        LTC_EACH(i, smoother->cells) {
            float change = momentum * (now[i] - before[i]);
            LTC_UNROLLED(column, channels) {
                change -= gains[column][i] * force[(size_t)column * plane + i];
            }
            before[i] = now[i];
            now[i] = change + start[i];
        }
    }
}

LTC_KERNEL(iterate, isa, (ltc_smoother * smoother, float momentum, ltcfit_isa isa),
           (smoother, momentum, isa)) {
    const size_t plane = smoother->plane_size, cells = smoother->cells;
    const ptrdiff_t width = (ptrdiff_t)smoother->width;
    const int channels = (int)smoother->fitting->kind;
    const float *weights = smoother->weights, *bound = smoother->bound;
    float *bends = smoother->bends;
    (void)isa;
    for (size_t at = 0; at < (size_t)channels * plane; at += plane) {
        const float *now = smoother->now + at, *start = smoother->start + at;
        float *force = smoother->force + at;
        LTC_EACH(i, cells) {
            bends[i] = weights[i] * held_difference(now + i, 1);
            bends[plane + i] = weights[plane + i] * held_difference(now + i, width);
        }
        LTC_EACH(i, cells) {
            force[i] = fourth_difference(bends + i, 1) +
                       fourth_difference(bends + plane + i, width) - bound[i] * (now[i] - start[i]);
        }
    }
    if (channels == LTC_PAIR)
        give_way(smoother, momentum, LTC_PAIR);
    else
        give_way(smoother, momentum, LTC_SYMMETRIC);
}

/* Copies a cell's lobes from one form to another, and returns whether that one can hold them. */
static bool copy_lobes(ltc_kind kind, ltcfit_form from, const ltcfit_lobe *lobes, ltcfit_form to,
                       ltcfit_lobe *copies) {
    const bool same = ltc_forms_store_alike(from, to);
    bool held = true;
    for (int lobe = 0; lobe < ltc_kind_lobes(kind); lobe++) {
        copies[lobe] = lobes[lobe];
        if (!same)
            held &=
                ltc_form_store(to, ltc_form_load(from, lobes[lobe].matrix), copies[lobe].matrix);
    }
    return held;
}

static void load_table(ltc_smoother *smoother) {
    const ltc_kind kind = smoother->fitting->kind;
    const ltcfit_table *table = smoother->fitting->table;
    for (size_t cell = 0; cell < smoother->cells; cell++) {
        ltcfit_lobe lobes[LTCFIT_MAX_LOBES];
        double entries[LTC_MAX_ENTRIES];
        copy_lobes(kind, table->form, ltc_cell_lobes(table, cell), own_form, lobes);
        ltc_entries_get(kind, lobes, entries);
        for (int channel = 0; channel < (int)kind; channel++)
            smoother->now[(size_t)channel * smoother->plane_size + cell] =
                (float)entries[entry_of(channel)];
    }
    memcpy(smoother->start, smoother->now, smoother->channel_bytes);
    memcpy(smoother->before, smoother->now, smoother->channel_bytes);
}

/* The slopes hold only near where they were taken; a move that all but flattens a lobe is dropped.
 */
static bool stays_sound(ltc_kind kind, const ltcfit_lobe *before, const ltcfit_lobe *after) {
    for (int lobe = 0; lobe < ltc_kind_lobes(kind); lobe++)
        if (!(ltc_mat3_determinant(ltc_mat3_load(after[lobe].matrix)) >
              ltc_mat3_determinant(ltc_mat3_load(before[lobe].matrix)) / 16))
            return false;
    return true;
}

static void store_table(const ltc_smoother *smoother) {
    const ltc_kind kind = smoother->fitting->kind;
    const ltcfit_table *table = smoother->fitting->table;
    for (size_t cell = 0; cell < smoother->cells; cell++) {
        ltcfit_lobe lobes[LTCFIT_MAX_LOBES], moved[LTCFIT_MAX_LOBES], stored[LTCFIT_MAX_LOBES];
        double entries[LTC_MAX_ENTRIES];
        copy_lobes(kind, table->form, ltc_cell_lobes(table, cell), own_form, lobes);
        ltc_entries_get(kind, lobes, entries);
        for (int channel = 0; channel < (int)kind; channel++)
            entries[entry_of(channel)] =
                smoother->now[(size_t)channel * smoother->plane_size + cell];
        const size_t size = (size_t)ltc_kind_lobes(kind) * sizeof *lobes;
        ltc_entries_set(kind, entries, memcpy(moved, lobes, size));
        if (stays_sound(kind, lobes, moved) &&
            copy_lobes(kind, own_form, moved, table->form, stored))
            memcpy(ltc_cell_lobes(table, cell), stored, size);
    }
}

void ltc_smoother_apply(ltc_smoother *smoother, ltcfit_isa isa) {
    load_table(smoother);
    for (int pass = 0; pass < PASSES; pass++)
        iterate(smoother, 0.75f, isa);
    store_table(smoother);
}

/* The RMS of the weighted fourth differences, as that of the white noise which would give them. */
static double noise_of(const ltc_smoother *smoother) {
    const size_t plane = smoother->plane_size, channels = smoother->fitting->kind;
    double sum = 0;
    for (size_t at = 0; at < channels * plane; at += plane) {
        for (size_t i = 0; i < smoother->cells; i++) {
            const float across = fourth_difference(smoother->now + at + i, 1);
            const float down =
                fourth_difference(smoother->now + at + i, (ptrdiff_t)smoother->width);
            sum +=
                smoother->weights[i] * across * across + smoother->weights[plane + i] * down * down;
        }
    }
    return sqrt(sum / (smoother->stiffness * 70 * 2 * (double)(channels * smoother->cells)));
}

/* The weights hide a small table's noise by (size / 64)^4. The first blocks give back all but a
 * square root of that, and so aim at 0.0008 for 32 texels a side and 0.0012 for 16. What outlasts
 * them is the lobes' own change, and more smoothing would harm the fit. */
static double quiet_level(const ltcfit_grid *grid, int block) {
    const double fineness = fmin(fmax(grid->axes[0].size, grid->axes[1].size) / 64, 1);
    return block < STRICT_BLOCKS ? QUIET * fineness * fineness * fineness * sqrt(fineness) : QUIET;
}

/* Each block forgets where the last one started, so the stiffness grows in effect. The momentum
 * grows as in Nesterov's method. What all the blocks cannot quiet is a true jump, which they would
 * only spread over its neighbours, so the table then stays as it was. */
void ltc_smoother_settle(ltc_smoother *smoother, ltcfit_isa isa) {
    const ltcfit_grid *grid = &smoother->fitting->table->grid;
    load_table(smoother);
    int block = 0;
    for (; block < MAX_BLOCKS && noise_of(smoother) > quiet_level(grid, block); block++) {
        memcpy(smoother->start, smoother->now, smoother->channel_bytes);
        for (int pass = 0; pass < PASSES; pass++)
            iterate(smoother, 1 - 3 / (float)(PASSES * block + pass + 12), isa);
    }
    if (block > 0 && block < MAX_BLOCKS)
        store_table(smoother);
}
