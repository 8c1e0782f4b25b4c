/* With x the entries and d a cell's step from its own best lobe, minimises
 *     (sum over cells of d.H d + k |fourth differences of x|^2) / 2.
 * So a cell gives way only in directions that cost it little: the noise of a shallow minimum goes,
 * while a sharp lobe keeps its aim.
 *
 * Jacobi's iteration with momentum solves it. With R the second term's gradient, c a bound on its
 * curvature and T the Jacobian of the entries, their change e repeats
 *     e = -P (R(x + e) - c e),  P = T (H + c T'T)^-1 T'.
 *
 * The entries are those of the reference's form. A channel is one that is not a lobe's unit entry.
 */
#include "base/vmath.h"
#include "fit/fitting.h"

enum { REACH = 2, MOST_CHANNELS = 9, TILE_WIDTH = 64, TILE_HEIGHT = 8 };

/* A plane has a float a cell, with zeroes around them. In it the view varies fastest, so that each
 * thread of the sweep writes cache lines of its own. */
struct ltc_smoother {
    ltcfit_table *table;
    ltc_family family;
    double stiffness; /* k */
    int view_axis;
    size_t channels, width, height; /* the cells in a line, and the lines */
    size_t plane;
    float *start, *now, *before; /* x, x + e, and that one pass earlier: a plane a channel */
    float *weights;              /* of the differences: a plane an axis */
    float *most;                 /* that a cell counts for as noise */
    float *bound;                /* c */
    float *gain;                 /* P's lower triangle */
    float momentum;              /* of the present pass */
    ltcfit_isa isa;
    float memory[];
};

static int entry_of(int channel) { return channel + (channel + 2) / 4; }

/* Between a cell and its place in a plane of the whole table. */
static size_t transposed(const ltc_smoother *smoother, size_t index, size_t rows, size_t columns) {
    return smoother->view_axis == 0 ? index : index % columns * rows + index / columns;
}

/* A smooth field's fourth differences shrink with the fourth power of the step, so coarse axes get
 * less weight. So do smooth surfaces at grazing views, until the axis is fine enough to follow
 * them: a lobe changes over a range of cos theta as long as the larger of that and alpha. */
static float weight_for(const ltc_smoother *smoother, size_t size, size_t index, double range) {
    const double fineness = (double)size / LTC_SMOOTHED_SIDE;
    const double part =
        fineness * fineness * (range < LTC_GRAZING_COSINE ? range / LTC_GRAZING_COSINE : 1);
    const double fade = part < 1 ? part : 1;
    return index < REACH || index + REACH >= size
               ? 0
               : (float)(smoother->stiffness * fade * fade * fade * fade);
}

LTC_INLINE float tap_sum(const float *x, ptrdiff_t stride) {
    return (x[-2 * stride] + x[2 * stride]) + 4 * (x[-stride] + x[stride]) + 6 * x[0];
}

/* With a momentum of 3/4 or more, the iteration converges when c exceeds 2/7 of the absolute sum of
 * each row of R. The taps of a fourth difference add up to 16 in size. */
static void set_weights(const ltc_smoother *smoother) {
    const ltcfit_grid *grid = &smoother->table->grid;
    const size_t width = smoother->width, height = smoother->height;
    const size_t view_stride = ltc_grid_stride(grid, smoother->view_axis),
                 line_stride = ltc_grid_stride(grid, 1 - smoother->view_axis);
    float *along = smoother->weights, *across = along + smoother->plane, cosines[LTCFIT_MAX_SIDE];
    for (size_t i = 0; i < width; i++)
        cosines[i] = (float)ltcfit_grid_point(grid, i * view_stride).cos_theta;
    for (size_t line = 0; line < height; line++) {
        const float alpha =
            ltc_squaref((float)ltcfit_grid_point(grid, line * line_stride).roughness);
        for (size_t i = 0; i < width; i++) {
            along[line * width + i] = weight_for(smoother, width, i, cosines[i]);
            across[line * width + i] =
                weight_for(smoother, height, line, ltc_maxf(cosines[i], alpha));
        }
    }
    LTC_EACH(i, width * height) {
        smoother->bound[i] =
            0.3f * 16 * (tap_sum(along + i, 1) + tap_sum(across + i, (ptrdiff_t)width));
    }
}

/* Planes start on cache lines, an odd number of lines apart, so that they share no cache set. */
static size_t plane_for(size_t floats) { return ((floats / LTC_LANES + 2) | 1) * LTC_LANES; }

ltcfit_status ltc_smoother_create(ltcfit_table *table, ltc_smoother **smoother,
                                  ltcfit_error *error) {
    assert(table->symmetry == LTCFIT_ISOTROPIC && !ltc_grid_span(&table->grid));
    ltc_smoother s = {table, ltc_family_of(table),
                      table->lobe_count == 1 ? LTC_ONE_LOBE_STIFFNESS : LTC_TWO_LOBE_STIFFNESS,
                      .view_axis = ltc_grid_axis(&table->grid, LTC_VIEW)};
    s.channels = (size_t)ltc_parameters(s.family);
    s.width = (size_t)table->grid.axes[s.view_axis].size;
    s.height = (size_t)table->grid.axes[1 - s.view_axis].size;
    const size_t margin = (2 * REACH * s.width / LTC_LANES + 1) * LTC_LANES;
    s.plane = plane_for(s.width * s.height + margin);
    const size_t floats = (3 * s.channels + 4 + s.channels * (s.channels + 1) / 2) * s.plane;
    *smoother = calloc(1, sizeof s + (floats + margin + LTC_LANES) * sizeof(float));
    if (!*smoother)
        return LTC_OUT_OF_MEMORY(error);
    s.start = (float *)ltc_on_cache_line((*smoother)->memory) + margin;
    s.now = s.start + s.channels * s.plane;
    s.before = s.now + s.channels * s.plane;
    s.weights = s.before + s.channels * s.plane;
    s.most = s.weights + 2 * s.plane;
    s.bound = s.most + s.plane;
    s.gain = s.bound + s.plane;
    set_weights(&s);
    **smoother = s;
    return LTCFIT_OK;
}

LTC_INLINE void set_gain(ltc_family family, ltc_smoother *smoother, size_t cell,
                         ltc_constraints constraints, const ltc_quadratic *quadratic) {
    const int n = ltc_parameters(family);
    const size_t place = transposed(smoother, cell, smoother->width, smoother->height);
    ltc_jacobian t;
    ltc_entries_by_parameters(smoother->table, ltc_cell_lobes(smoother->table, cell), &t);
    ltc_quadratic held;
    double solved[MOST_CHANNELS][LTC_MAX_PARAMETERS];
    for (int i = 0; i < n; i++) {
        memcpy(solved[i], t.m[entry_of(i)], (size_t)n * sizeof(double));
        for (int j = 0; j <= i; j++) {
            double sum = 0;
            for (int k = 0; k < n; k++)
                sum += t.m[entry_of(k)][i] * t.m[entry_of(k)][j];
            const int term = n + ltc_triangle(i, j);
            held.terms[term] = quadratic->terms[term] + smoother->bound[place] * sum;
        }
    }
    ltc_solve(family, constraints, &held, LTC_LEAST_DAMPING, n, solved);
    for (int i = 0; i < n; i++) {
        for (int j = 0; j <= i; j++) {
            double sum = 0;
            for (int k = 0; k < n; k++)
                sum += t.m[entry_of(j)][k] * solved[i][k];
            smoother->gain[(size_t)ltc_triangle(i, j) * smoother->plane + place] = (float)sum;
        }
    }
}

void ltc_smoother_set(ltc_smoother *smoother, size_t cell, ltc_constraints constraints,
                      const ltc_quadratic *quadratic) {
    assert(ltc_forms_store_alike(smoother->table->form, (ltcfit_form){0}));
    if (smoother->family.lobes == 1)
        set_gain((ltc_family){1, false}, smoother, cell, constraints, quadratic);
    else
        set_gain((ltc_family){2, false}, smoother, cell, constraints, quadratic);
}

LTC_INLINE float fourth_difference(const float *x, ptrdiff_t stride) {
    return (x[-2 * stride] + x[2 * stride]) - 4 * (x[-stride] + x[stride]) + 6 * x[0];
}

/* The cells of one job. */
typedef struct tile {
    size_t first, columns, lines;
} tile;

static size_t tiles_across(const ltc_smoother *smoother) {
    return (smoother->width - 1) / TILE_WIDTH + 1;
}

static tile tile_at(const ltc_smoother *smoother, size_t index) {
    const size_t x = index % tiles_across(smoother) * TILE_WIDTH,
                 y = index / tiles_across(smoother) * TILE_HEIGHT;
    return (tile){y * smoother->width + x,
                  smoother->width - x < TILE_WIDTH ? smoother->width - x : TILE_WIDTH,
                  smoother->height - y < TILE_HEIGHT ? smoother->height - y : TILE_HEIGHT};
}

/* A difference is held within 1, so that a true jump does not drag its neighbours along. */
LTC_INLINE void weigh_differences(const float *x, const float *weights, ptrdiff_t stride,
                                  size_t count, float *weighted) {
    LTC_EACH(i, count) {
        weighted[i] = weights[i] * ltc_clampf(fourth_difference(x + i, stride), -1, 1);
    }
}

/* R - c e, for one channel of a tile. */
LTC_INLINE void find_force(const ltc_smoother *smoother, tile cells, size_t channel,
                           float (*force)[TILE_WIDTH]) {
    const ptrdiff_t width = (ptrdiff_t)smoother->width;
    const size_t first = channel * smoother->plane + cells.first;
    const float *now = smoother->now + first, *start = smoother->start + first;
    const float *weights = smoother->weights + cells.first, *bound = smoother->bound + cells.first;
    _Alignas(LTC_CACHE_LINE) float across[(TILE_HEIGHT + 2 * REACH) * TILE_WIDTH];
    float along[TILE_HEIGHT][TILE_WIDTH + 2 * REACH];
    for (ptrdiff_t line = -REACH; line < (ptrdiff_t)cells.lines + REACH; line++)
        weigh_differences(now + line * width, weights + smoother->plane + line * width, width,
                          cells.columns, across + (line + REACH) * TILE_WIDTH);
    for (size_t line = 0, at = 0; line < cells.lines; line++, at += smoother->width) {
        weigh_differences(now + at - REACH, weights + at - REACH, 1, cells.columns, along[line]);
        weigh_differences(now + at - REACH + cells.columns, weights + at - REACH + cells.columns, 1,
                          2 * REACH, along[line] + cells.columns);
    }
    for (size_t line = 0, at = 0; line < cells.lines; line++, at += smoother->width)
        LTC_EACH(i, cells.columns) {
            force[line][i] =
                fourth_difference(along[line] + REACH + i, 1) +
                fourth_difference(across + (line + REACH) * TILE_WIDTH + i, TILE_WIDTH) -
                bound[at + i] * (now[at + i] - start[at + i]);
        }
}

/* Writes the next pass's values over those of the one before. */
LTC_INLINE void give_way(const ltc_smoother *smoother, tile cells, int channels) {
    const size_t plane = smoother->plane;
    const float momentum = smoother->momentum;
    _Alignas(LTC_CACHE_LINE) float force[MOST_CHANNELS][TILE_HEIGHT][TILE_WIDTH];
    for (int channel = 0; channel < channels; channel++)
        find_force(smoother, cells, (size_t)channel, force[channel]);
    for (int row = 0; row < channels; row++) {
        const size_t first = (size_t)row * plane + cells.first;
        const float *start = smoother->start + first, *now = smoother->now + first;
        const float *gains[MOST_CHANNELS];
        float *before = smoother->before + first;
        LTC_UNROLLED(column, channels) {
            gains[column] =
                smoother->gain + (size_t)ltc_triangle(row, column) * plane + cells.first;
        }
        for (size_t line = 0, at = 0; line < cells.lines; line++, at += smoother->width)
            LTC_EACH(i, cells.columns) {
                float change = momentum * (now[at + i] - before[at + i]);
                LTC_UNROLLED(column, channels) {
                    change -= gains[column][at + i] * force[column][line][i];
                }
                before[at + i] = change + start[at + i];
            }
    }
}

/* A whole tile's width is a constant here, which spares its loops their remainders. */
LTC_KERNEL(iterate, smoother->isa, (const ltc_smoother *smoother, tile cells), (smoother, cells)) {
    const tile whole = {cells.first, TILE_WIDTH, cells.lines};
    if (smoother->family.lobes == 1 && cells.columns == TILE_WIDTH)
        give_way(smoother, whole, 4);
    else if (smoother->family.lobes == 1)
        give_way(smoother, cells, 4);
    else if (cells.columns == TILE_WIDTH)
        give_way(smoother, whole, MOST_CHANNELS);
    else
        give_way(smoother, cells, MOST_CHANNELS);
}

static ltcfit_status iterate_tile(void *context, size_t index, ltcfit_error *error) {
    (void)error;
    iterate(context, tile_at(context, index));
    return LTCFIT_OK;
}

/* Returns whether the new form can hold a cell's lobes. */
static bool convert(int count, ltcfit_form from, ltcfit_form to, ltcfit_lobe *lobes) {
    bool held = true;
    for (int k = 0; k < count && !ltc_forms_store_alike(from, to); k++)
        held &= ltc_form_store(to, ltc_form_load(from, lobes[k].matrix), lobes[k].matrix);
    return held;
}

static ltcfit_lobe *lobes_at(const ltc_smoother *smoother, size_t place) {
    return ltc_cell_lobes(smoother->table,
                          transposed(smoother, place, smoother->height, smoother->width));
}

/* Copies a cell's lobes and entries in the reference's form. */
static void read_cell(const ltc_smoother *smoother, const ltcfit_lobe *cell, ltcfit_lobe *lobes,
                      double *entries) {
    for (int k = 0; k < smoother->family.lobes; k++)
        lobes[k] = cell[k];
    convert(smoother->family.lobes, smoother->table->form, (ltcfit_form){0}, lobes);
    ltc_entries_get(smoother->family, lobes, entries);
}

static ltcfit_status load_line(void *context, size_t line, ltcfit_error *error) {
    (void)error;
    const ltc_smoother *smoother = context;
    for (size_t place = line * smoother->width; place < (line + 1) * smoother->width; place++) {
        ltcfit_lobe lobes[LTCFIT_MAX_LOBES];
        double entries[LTC_MAX_ENTRIES];
        read_cell(smoother, lobes_at(smoother, place), lobes, entries);
        for (size_t c = 0, at = place; c < smoother->channels; c++, at += smoother->plane)
            smoother->start[at] = smoother->now[at] = smoother->before[at] =
                (float)entries[entry_of((int)c)];
    }
    return LTCFIT_OK;
}

/* The curvature holds only near where it was taken, so a cell refuses a step that all but flattens
 * a lobe, or that leaves its form. */
static ltcfit_status store_line(void *context, size_t line, ltcfit_error *error) {
    (void)error;
    const ltc_smoother *smoother = context;
    const int count = smoother->family.lobes;
    for (size_t place = line * smoother->width; place < (line + 1) * smoother->width; place++) {
        ltcfit_lobe *cell = lobes_at(smoother, place), before[LTCFIT_MAX_LOBES],
                    after[LTCFIT_MAX_LOBES];
        double entries[LTC_MAX_ENTRIES];
        read_cell(smoother, cell, before, entries);
        for (size_t c = 0; c < smoother->channels; c++)
            entries[entry_of((int)c)] = smoother->now[c * smoother->plane + place];
        ltc_entries_set(smoother->family, entries, memcpy(after, before, sizeof after));
        bool sound = true;
        for (int k = 0; k < count; k++)
            sound &= ltc_mat3_determinant(ltc_mat3_load(after[k].matrix)) >
                     ltc_mat3_determinant(ltc_mat3_load(before[k].matrix)) / 16;
        if (sound && convert(count, (ltcfit_form){0}, smoother->table->form, after))
            for (int k = 0; k < count; k++)
                cell[k] = after[k];
    }
    return LTCFIT_OK;
}

/* A block of passes starts from x as it is now, so that more blocks act as a greater stiffness.
 * Its momentum starts at 3/4, and may grow as in Nesterov's method. */
static ltcfit_status run_block(ltc_smoother *smoother, int block, bool grows,
                               const ltc_runner *runner, ltcfit_error *error) {
    const size_t tiles = tiles_across(smoother) * ((smoother->height - 1) / TILE_HEIGHT + 1);
    if (block > 0)
        memcpy(smoother->start, smoother->now,
               smoother->channels * smoother->plane * sizeof(float));
    smoother->isa = runner->runtime.isa;
    for (int pass = 0; pass < LTC_SMOOTHING_PASSES; pass++) {
        smoother->momentum = 1 - 3 / (float)(12 + grows * (LTC_SMOOTHING_PASSES * block + pass));
        LTC_TRY(ltc_run(runner, tiles, iterate_tile, smoother, error));
        float *next = smoother->before;
        smoother->before = smoother->now;
        smoother->now = next;
    }
    return LTCFIT_OK;
}

ltcfit_status ltc_smooth(ltc_smoother *smoother, const ltc_runner *runner, ltcfit_error *error) {
    LTC_TRY(ltc_run(runner, smoother->height, load_line, smoother, error));
    LTC_TRY(run_block(smoother, 0, false, runner, error));
    return ltc_run(runner, smoother->height, store_line, smoother, error);
}

static float magnitude_at(const ltc_smoother *smoother, size_t place) {
    const ltcfit_lobe *lobes = lobes_at(smoother, place);
    return lobes[0].magnitude + (smoother->family.lobes == 2 ? lobes[1].magnitude : 0);
}

/* The sum of weighted, squared fourth differences that white noise of size 1 gives. */
static double unit_noise(const ltc_smoother *smoother) {
    return smoother->stiffness * 70 * 2 *
           (double)(smoother->channels * smoother->width * smoother->height);
}

/* A nearly black lobe shows no jump, so only many differences that reach one add up to noise.
 * A simulation is itself noisy there, and quieting that would cost the lobes that are seen. */
static void limit_unseen(const ltc_smoother *smoother, bool simulated) {
    const ptrdiff_t width = (ptrdiff_t)smoother->width;
    const size_t cells = smoother->width * smoother->height;
    float brightest = 0, *most = smoother->most;
    const float unseen =
        (float)(unit_noise(smoother) * LTC_QUIET_NOISE * LTC_QUIET_NOISE / LTC_UNSEEN_JUMPS);
    for (size_t i = 0; i < cells; i++) {
        brightest = ltc_maxf(brightest, magnitude_at(smoother, i));
        most[i] = INFINITY;
    }
    for (size_t i = 0; i < cells; i++, most++) {
        if (magnitude_at(smoother, i) >= LTC_UNSEEN_SHARE * brightest)
            continue;
        for (ptrdiff_t step = -REACH; step <= REACH; step++)
            most[step] = most[step * width] = simulated ? 0 : unseen;
    }
}

/* The RMS of the weighted fourth differences, as that of the white noise which would give them. */
static double noise_of(const ltc_smoother *smoother) {
    const size_t plane = smoother->plane, cells = smoother->width * smoother->height;
    const float *weights = smoother->weights;
    double sum = 0;
    for (size_t channel = 0; channel < smoother->channels; channel++) {
        const float *now = smoother->now + channel * plane;
        for (size_t at = 0; at < cells; at += LTC_LANES) { /* past the end, weights are 0 */
            float lanes[LTC_LANES];
            LTC_EACH(lane, LTC_LANES) {
                const size_t i = at + lane;
                lanes[lane] =
                    weights[i] * ltc_squaref(fourth_difference(now + i, 1)) +
                    weights[plane + i] *
                        ltc_squaref(fourth_difference(now + i, (ptrdiff_t)smoother->width));
                lanes[lane] = ltc_minf(lanes[lane], smoother->most[i]);
            }
            sum += ltc_sum_lanes(lanes);
        }
    }
    return sqrt(sum / unit_noise(smoother));
}

/* The weights hide a small table's noise by the fourth power of its fineness. The first blocks give
 * back all but a square root of that. What outlasts them is the lobes' own change, and more
 * smoothing would harm the fit. */
static double quiet_level(const ltcfit_grid *grid, int block) {
    const double fineness =
        fmin(fmax(grid->axes[0].size, grid->axes[1].size) / LTC_SMOOTHED_SIDE, 1);
    return LTC_QUIET_NOISE *
           (block < LTC_STRICT_BLOCKS ? fineness * fineness * fineness * sqrt(fineness) : 1);
}

/* What all the blocks cannot quiet is a true jump, which they would only spread over its
 * neighbours, so the table then stays as it was. */
ltcfit_status ltc_smooth_until_quiet(ltc_smoother *smoother, bool simulated,
                                     const ltc_runner *runner, ltcfit_error *error) {
    LTC_TRY(ltc_run(runner, smoother->height, load_line, smoother, error));
    limit_unseen(smoother, simulated);
    int block = 0;
    while (block < LTC_MOST_BLOCKS &&
           noise_of(smoother) > quiet_level(&smoother->table->grid, block))
        LTC_TRY(run_block(smoother, block++, true, runner, error));
    if (block == 0)
        return LTCFIT_OK;
    if (block < LTC_MOST_BLOCKS)
        LTC_TRY(ltc_run(runner, smoother->height, store_line, smoother, error));
    LTC_TRY(ltc_run(runner, smoother->height, load_line, smoother, error)); /* some may refuse */
    if (noise_of(smoother) > (block < LTC_MOST_BLOCKS ? 2 : 1) * LTC_QUIET_NOISE)
        ltc_warn(runner,
                 "the lobes of %s jump between neighbouring texels, and smoothing would only "
                 "spread the jump; a highlight may pop there",
                 smoother->table->brdf.name);
    return LTCFIT_OK;
}
