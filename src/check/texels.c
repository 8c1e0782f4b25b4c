/* The limits on a texel. Each rests on the BRDF and the texel's neighbours, and none on a fit.
 * docs/checking.md gives the reasons. */
#include "check/texels.h"

#include "base/vmath.h"
#include "light/vec3.h"
#include "table/table.h"

#define MOST_TOTAL_ERROR 0.06 /* of a magnitude, or of what a dielectric reflects in all */
#define MOST_SHARE_ERROR 0.05 /* of a texel's light, beyond what a crude lobe misplaces */
#define MOST_STEP 0.06        /* in the logarithm of a light's share */
/* Those two grow by these, times the square of haste_at. */
#define HASTY_SHARE_ERROR 0.19
#define HASTY_STEP 0.48
/* A lobe with more than this spread hardly changes within the horizon's texel. Its steps there get
 * only the haste of the next texel. */
#define SLOW_SPREAD 0.2
#define SLOW_HASTE 0.7
#define LARGE_LIGHT_STEP 0.6 /* of MOST_STEP, under the two larger highlights */
#define SMOOTH_SIDE 20.0     /* an axis of this many texels may have steps twice as large */
#define SEEN_SPREAD 0.1      /* the probes see all of the errors of a lobe this wide */
#define DARK 0.05            /* errors count against at least this share of the BRDF's brightness */
#define DIM 0.012            /* and steps against this share of a texel's light */
#define DOUBT 0.8            /* of a limit, above which a texel is looked at closely, or mended */

/* A table may have been resampled from one with only COARSE_SIDE texels a side. */
enum { COARSE_SIDE = 32, EXACT_SAMPLES = 4096, CELLS_A_JOB = 64 };
enum { LEVELLING_ROUNDS = 5, SPREADING_ROUNDS = 16, LEAST_REACH = 3 };
enum { MOST_REPLACED = 100 }; /* one texel in so many */
enum { MAGNITUDE, FRESNEL, SHAPE, STEP, LIMITS, TOTALS = SHAPE };
enum { NUMBERS = sizeof(ltcfit_lobe) / sizeof(float) };

typedef struct fault {
    float size, excess; /* the second is the size over its limit */
} fault;

typedef struct texel {
    ltcfit_response whole;
    float own[LTC_PROBES], truth[LTC_PROBES], rounding[LTC_PROBES]; /* as steps are measured */
    float most_step;
    fault faults[LIMITS];
} texel;

typedef struct testing {
    const ltcfit_table *table;
    const ltcfit_brdf *brdf;
    ltcfit_isa isa;
    ltcfit_response dark;
    ltcfit_lobe quanta[LTCFIT_MAX_LOBES]; /* of numbers that were rounded to 8 bits, or 0 */
    texel *texels;
} testing;

static void note(fault *worst, double size, double limit) {
    if (size > worst->excess * limit)
        *worst = (fault){(float)size, (float)(size / limit)};
}

/* Number i of a texel's lobes. */
static float *number_of(ltcfit_lobe *lobes, int i) {
    ltcfit_lobe *lobe = &lobes[i / NUMBERS];
    return i % NUMBERS < 9    ? &lobe->matrix[i % NUMBERS]
           : i % NUMBERS == 9 ? &lobe->magnitude
                              : &lobe->fresnel;
}

/* The numbers are asked, not the files, so that a converted copy gets the same verdict. */
static float quantum_of(const ltcfit_table *table, int i) {
    float low = INFINITY, high = -INFINITY, step = INFINITY, before = NAN;
    for (size_t cell = ltcfit_grid_cells(&table->grid); cell-- > 0;) {
        const float value = *number_of(ltc_cell_lobes(table, cell), i);
        low = ltc_minf(low, value);
        high = ltc_maxf(high, value);
        step = fabsf(value - before) > 0 ? ltc_minf(step, fabsf(value - before)) : step;
        before = value;
    }
    return fabsf((high - low) / step - 255) < 64 ? step : 0;
}

/* A cell's point, moved by some steps along one axis of a grid with at most `side` texels. */
static ltcfit_point point_beside(const ltcfit_grid *grid, size_t cell, int axis, double steps,
                                 int side) {
    double position[LTCFIT_MAX_AXES] = {0};
    for (int k = 0; k < grid->axis_count; k++)
        position[k] = ltc_cell_index(grid, cell, k);
    const double last = grid->axes[axis].size - 1;
    position[axis] = fmin(fmax(position[axis] + steps * fmax(last / (side - 1), 1), 0), last);
    return ltc_grid_point_at(grid, position);
}

/* The share by which alpha or cos theta changes across a texel, along one axis. A lobe's widths are
 * proportional to them, so towards a mirror and the horizon no table can follow it. */
static double haste_at(const ltcfit_grid *grid, size_t cell, int axis, int side) {
    const ltc_axis_info *info = ltc_axis_info_of(grid->axes[axis].kind);
    const double last = grid->axes[axis].size - 1, x = ltc_cell_index(grid, cell, axis) / last,
                 half = 0.5 / fmin(last, side - 1);
    const double a = info->quantity_at(ltc_saturate(x - half)) + 1e-9,
                 b = info->quantity_at(ltc_saturate(x + half)) + 1e-9,
                 ratio = a < b ? a / b : b / a;
    return info->quantity == LTC_AZIMUTH ? 2 * half
                                         : 1 - (info->quantity == LTC_VIEW ? ratio : ratio * ratio);
}

static ltcfit_status integrate(const testing *job, ltcfit_point point, int samples,
                               ltcfit_response *whole, ltcfit_error *error) {
    ltc_closure closure;
    ltc_closure_init(&closure, job->brdf, point, job->isa);
    *whole = ltc_integrate_whole(&closure, samples);
    return ltc_closure_status(&closure, error);
}

/* What a metal and a dielectric reflect. */
static double total_of(const testing *job, int limit, const ltcfit_response *whole) {
    const double f0 = limit == FRESNEL && ltc_has_fresnel(job->brdf) ? LTCFIT_DIELECTRIC_F0 : 1;
    return f0 * whole->value[0] + (1 - f0) * whole->fresnel[0];
}

/* Returns whether either total is in doubt. An error in glass counts against the larger of what it
 * reflects and what it passes. */
static bool note_totals(const testing *job, const ltcfit_lobe *lobes, const double *bends,
                        texel *found) {
    const ltcfit_lobe sum = ltc_lobes_total(lobes, job->table->lobe_count),
                      step = ltc_lobes_total(job->quanta, job->table->lobe_count);
    const ltcfit_response own = {{sum.magnitude}, {sum.fresnel}},
                          quantum = {{step.magnitude}, {step.fresnel}};
    for (int m = 0; m < TOTALS; m++) {
        const double exact = total_of(job, m, &found->whole),
                     passed = job->brdf->model->flags & LTCFIT_MODEL_TRANSMITS
                                  ? fmax(found->whole.value[0] - exact, job->dark.value[0])
                                  : 0,
                     scale = fmax(fmax(exact, passed), total_of(job, m, &job->dark));
        found->faults[m] = (fault){0};
        note(&found->faults[m], fabs(total_of(job, m, &own) - exact) / scale,
             MOST_TOTAL_ERROR + (2 * bends[m] + fabs(total_of(job, m, &quantum))) / scale);
    }
    return found->faults[MAGNITUDE].excess > DOUBT || found->faults[FRESNEL].excess > DOUBT;
}

/* A linear filter misses a function t by about t(x - h) - 2 t(x) + t(x + h) for half-steps h, and a
 * texel may leave the truth by twice that for the sake of the points beside it. Shorter steps find
 * a bend that lies within the texel. */
static ltcfit_status test_totals(const testing *job, size_t cell, const ltcfit_lobe *lobes,
                                 ltcfit_error *error) {
    const ltcfit_grid *grid = &job->table->grid;
    texel *found = &job->texels[cell];
    double bends[TOTALS] = {0};
    if (!note_totals(job, lobes, bends, found))
        return LTCFIT_OK;
    LTC_TRY(integrate(job, ltc_cell_point(grid, cell), EXACT_SAMPLES, &found->whole, error));
    for (int i = 0; note_totals(job, lobes, bends, found) && i < 2 * grid->axis_count; i++) {
        ltcfit_response sides[2];
        for (int k = 0; k < 2; k++)
            LTC_TRY(integrate(
                job, point_beside(grid, cell, i / 2, (k - 0.5) / (i % 2 ? 4 : 1), COARSE_SIDE),
                EXACT_SAMPLES / 4, &sides[k], error));
        for (int m = 0; m < TOTALS; m++)
            bends[m] =
                fmax(bends[m], fabs(total_of(job, m, &sides[0]) + total_of(job, m, &sides[1]) -
                                    2 * total_of(job, m, &found->whole)));
    }
    return LTCFIT_OK;
}

/* Where a lobe points is as easy to get right in a mirror as elsewhere. The crude lobe's error
 * counts as far as the probes are small enough to see it, and half for those that see one axis. */
static void test_shape(const testing *job, size_t cell, ltc_closure *closure,
                       const ltc_outline *outline, ltcfit_lobe *lobes) {
    const ltcfit_grid *grid = &job->table->grid;
    const int count = job->table->lobe_count;
    texel *found = &job->texels[cell];
    ltc_lobes_set_magnitude(lobes, count, 1);
    const ltc_shares shares = ltc_probe(closure, job->brdf, outline, lobes, count);
    for (int i = 0; i < count * NUMBERS; i++) {
        const float quantum = i % NUMBERS < 9 ? job->quanta[i / NUMBERS].matrix[i % NUMBERS] : 0;
        if (quantum == 0)
            continue;
        *number_of(lobes, i) += quantum;
        const ltc_shares moved = ltc_probe(closure, job->brdf, outline, lobes, count);
        *number_of(lobes, i) -= quantum;
        for (int k = 0; k < LTC_PROBES; k++)
            found->rounding[k] += fabsf(moved.exact[k] - shares.exact[k]);
    }
    double haste = 0, aim_haste = 0, step_haste = 0;
    double crude = 0; /* found at the first need */
    for (int axis = 0; axis < grid->axis_count; axis++) {
        const double along = haste_at(grid, cell, axis, LTCFIT_MAX_SIDE);
        haste = fmax(haste, along);
        const bool slow = axis == ltc_grid_axis(grid, LTC_VIEW) && outline->spread[0] > SLOW_SPREAD;
        step_haste = fmax(step_haste, slow ? fmin(along, SLOW_HASTE) : along);
        if (axis != ltc_grid_axis(grid, LTC_ROUGHNESS) || grid->axes[axis].size < 8)
            aim_haste = fmax(aim_haste, haste_at(grid, cell, axis, COARSE_SIDE));
    }
    const double darkness = fmax(job->dark.value[0] / found->whole.value[0], 1);
    found->most_step = (float)(darkness * (MOST_STEP + HASTY_STEP * step_haste * step_haste));
    /* An anisotropic highlight bends away from the mirror direction. */
    for (int k = 0; k < (ltc_is_anisotropic(job->brdf) ? LTC_HIGHLIGHTS : LTC_PROBES); k++) {
        const float off =
            ltc_maxf(ltc_minf(shares.metal[k], shares.dielectric[k]) - shares.table[k],
                     shares.table[k] - ltc_maxf(shares.metal[k], shares.dielectric[k]));
        const double own =
            (k >= LTC_HALVES && k < LTC_SPOT) || aim_haste > haste ? aim_haste : haste;
        const double most =
            darkness * (MOST_SHARE_ERROR + HASTY_SHARE_ERROR * own * own) + found->rounding[k];
        if (off > DOUBT * most && crude == 0)
            crude = ltc_crude_error(closure, outline) *
                    fmin(fmax(outline->spread[0], outline->spread[1]) / SEEN_SPREAD, 1);
        note(&found->faults[SHAPE], off, most + (k < LTC_SPOT ? crude / 2 : crude));
        const bool in_logs = k >= LTC_HIGHLIGHTS;
        found->own[k] = in_logs ? ltc_logf(shares.exact[k] + (float)DIM) : shares.exact[k];
        found->truth[k] = in_logs ? ltc_logf(shares.metal[k] + (float)DIM) : shares.metal[k];
        found->rounding[k] /= in_logs ? shares.exact[k] + (float)DIM : 1;
    }
}

static ltcfit_status test_cells(void *context, size_t part, ltcfit_error *error) {
    const testing *job = context;
    const ltcfit_grid *grid = &job->table->grid;
    const size_t cells = ltcfit_grid_cells(grid), first = part * CELLS_A_JOB;
    ltc_closure closure;
    ltc_closure_init(&closure, job->brdf, ltc_cell_point(grid, first), job->isa);
    for (size_t cell = first; cell < cells && cell < first + CELLS_A_JOB; cell++) {
        ltc_closure_move(&closure, job->brdf, ltc_cell_point(grid, cell));
        const ltc_outline outline = ltc_outline_of(&closure);
        job->texels[cell] = (texel){.whole = outline.whole};
        ltcfit_lobe lobes[LTCFIT_MAX_LOBES];
        ltc_look_up_filled(job->table, ltc_point_for(job->brdf, ltcfit_grid_point(grid, cell)),
                           &outline.whole, lobes);
        LTC_TRY(test_totals(job, cell, lobes, error));
        test_shape(job, cell, &closure, &outline, lobes);
        LTC_TRY(ltc_closure_status(&closure, error));
    }
    return LTCFIT_OK;
}

/* How far the slope between x[at] and x[at + 1] lies outside the slopes on either side of it. That
 * is 0 for a bend or a kink, and the height of a step. A slope past either end is extrapolated. */
static float step_in(const float x[4], size_t at) {
    const float slopes[] = {x[1] - x[0], x[2] - x[1], x[3] - x[2]}, own = slopes[at];
    const float a = slopes[at == 1 ? 0 : 1], b = at == 1 ? slopes[2] : 2 * a - slopes[2 - at];
    return ltc_maxf(ltc_minf(a, b) - own, own - ltc_maxf(a, b));
}

/* A step counts if the table has it and the BRDF has not. A short line bends too much to show one,
 * and the same shift of a lobe makes a smaller step under a larger light. */
static void find_steps(texel *texels, ltc_line line, ltcfit_table *to_mend) {
    const size_t length = (size_t)line.length;
    const double coarseness = 1 + SMOOTH_SIDE * SMOOTH_SIDE / (line.length * line.length);
    for (size_t i = 0; length >= 8 && i + 1 < length; i++) {
        const size_t at = i == 0            ? 0
                          : i + 2 == length ? 2
                                            : 1,
                     first = line.first + (i - at) * line.stride;
        texel *a = &texels[first + at * line.stride], *b = a + line.stride;
        fault step = {0};
        for (int k = 0; k < LTC_PROBES; k++) {
            float own[4], off[4];
            for (size_t j = 0; j < 4; j++) {
                own[j] = texels[first + j * line.stride].own[k];
                off[j] = own[j] - texels[first + j * line.stride].truth[k];
            }
            note(&step, ltc_minf(step_in(own, at), step_in(off, at)),
                 ltc_maxf(a->most_step, b->most_step) * coarseness *
                         (k > LTC_HIGHLIGHTS ? LARGE_LIGHT_STEP : 1) +
                     a->rounding[k] + b->rounding[k]);
        }
        b->faults[STEP] = step.excess > b->faults[STEP].excess ? step : b->faults[STEP];
        if (to_mend && step.excess > DOUBT)
            ltc_level_step(to_mend, first, line.stride, at);
    }
}

/* Release job->texels with free, whatever this returns. */
static ltcfit_status test(testing *job, bool stored, const ltc_runner *runner,
                          ltcfit_table *to_mend, ltcfit_error *error) {
    const ltcfit_grid *grid = &job->table->grid;
    const size_t cells = ltcfit_grid_cells(grid);
    job->isa = runner->runtime.isa;
    job->dark.value[0] = DARK * ltc_brightness(job->brdf, job->isa);
    for (int i = 0; i < job->table->lobe_count * NUMBERS; i++)
        *number_of(job->quanta, i) = quantum_of(job->table, i);
    job->texels = malloc(cells * sizeof *job->texels);
    if (!job->texels)
        return LTC_OUT_OF_MEMORY(error);
    LTC_TRY(ltc_run(runner, (cells + CELLS_A_JOB - 1) / CELLS_A_JOB, test_cells, job, error));
    for (int axis = 0; stored && axis < grid->axis_count; axis++)
        for (size_t i = 0; i < ltc_line_count(grid, axis); i++)
            find_steps(job->texels, ltc_line_at(grid, axis, i), to_mend);
    return LTCFIT_OK;
}

/* Returns whether any texel has this fault. */
static bool report(const testing *job, int limit, const char *text, ltcfit_verdict *verdict) {
    const ltcfit_grid *grid = &job->table->grid;
    const size_t cells = ltcfit_grid_cells(grid);
    size_t count = 0, worst = 0;
    for (size_t cell = 0; cell < cells; cell++) {
        const float excess = job->texels[cell].faults[limit].excess;
        count += excess > 1;
        worst = excess > job->texels[worst].faults[limit].excess ? cell : worst;
    }
    char indices[64] = "", index[16];
    for (int axis = 0; axis < grid->axis_count; axis++) {
        ltc_format(index, sizeof index, "%d", ltc_cell_index(grid, worst, axis));
        ltc_list_add(indices, sizeof indices, index);
    }
    const ltcfit_point point = ltcfit_grid_point(grid, worst);
    if (count > 0)
        ltc_verdict_fail(
            verdict,
            "%s in %zu of %zu texels, by %.0f%% at texel (%s): roughness %.3g, cos theta %.3g",
            text, count, cells, 100 * job->texels[worst].faults[limit].size, indices,
            point.roughness, point.cos_theta);
    return count > 0;
}

ltcfit_status ltc_test_texels(const ltcfit_table *table, bool stored, const ltcfit_brdf *brdf,
                              const ltc_runner *runner, ltcfit_verdict *verdict,
                              ltcfit_error *error) {
    testing job = {table, .brdf = brdf};
    const ltcfit_status status = test(&job, stored, runner, NULL, error);
    /* Wrong magnitudes are wrong on a dielectric too, and a wrong shape has edges. */
    if (status == LTCFIT_OK && !report(&job, MAGNITUDE, "the magnitudes are off", verdict))
        report(&job, FRESNEL, "the Fresnel terms are off, for a dielectric,", verdict);
    if (status == LTCFIT_OK && !report(&job, SHAPE, "the matrices put the highlight off", verdict))
        report(&job, STEP, "the highlight jumps between neighbours", verdict);
    free(job.texels);
    return status;
}

/* Gives the crude lobe to texels that put the highlight off, if they are few enough to be a flaw in
 * a sound table. Returns whether it did. */
static bool replace_shapes(const testing *job, ltcfit_table *table) {
    const size_t cells = ltcfit_grid_cells(&table->grid);
    size_t wrong = 0;
    for (size_t cell = 0; cell < cells; cell++)
        wrong += job->texels[cell].faults[SHAPE].excess > 1;
    if (wrong == 0 || wrong > cells / MOST_REPLACED || table->symmetry == LTCFIT_ANISOTROPIC)
        return false;
    for (size_t cell = 0; cell < cells; cell++) {
        if (!(job->texels[cell].faults[SHAPE].excess > DOUBT))
            continue;
        ltc_closure closure;
        ltc_closure_init(&closure, job->brdf, ltc_cell_point(&table->grid, cell), job->isa);
        const ltc_outline outline = ltc_outline_of(&closure);
        ltc_mat3 w = ltc_mat3_load(ltc_crude_lobe(&outline).matrix);
        w.m[1] = w.m[3] = w.m[5] = w.m[7] = 0; /* noise, in a lobe that is symmetric in y */
        float stored[9];
        if (ltc_form_store(table->form, table->form.sheared ? ltc_sheared(w) : w, stored))
            for (int k = 0; k < table->lobe_count; k++)
                memcpy(ltc_cell_lobes(table, cell)[k].matrix, stored, sizeof stored);
    }
    return true;
}

/* Spreads steps if there is room for their `heat`, or else levels them. Writes whether the last
 * round still found one. */
static ltcfit_status mend(ltcfit_table *table, float *heat, const ltcfit_brdf *brdf,
                          const ltc_runner *runner, bool *more, ltcfit_error *error) {
    ltcfit_status status = LTCFIT_OK;
    const int rounds = heat ? SPREADING_ROUNDS : LEVELLING_ROUNDS;
    *more = true;
    for (int round = 0; round < rounds && *more && status == LTCFIT_OK; round++) {
        testing job = {table, .brdf = brdf};
        status = test(&job, true, runner, heat ? NULL : table, error);
        *more = status == LTCFIT_OK && replace_shapes(&job, table);
        for (size_t cell = 0; status == LTCFIT_OK && cell < ltcfit_grid_cells(&table->grid);
             cell++) {
            const texel *found = &job.texels[cell];
            *more |= found->faults[STEP].excess > DOUBT;
            if (heat)
                heat[cell] = found->faults[STEP].excess > DOUBT ? 1.0f : 0.0f;
            if (found->faults[MAGNITUDE].excess > DOUBT || found->faults[FRESNEL].excess > DOUBT)
                ltc_lobes_fill(ltc_cell_lobes(table, cell), table->lobe_count, &found->whole, true,
                               true);
        }
        if (heat && *more)
            ltc_spread_steps(table, heat, LEAST_REACH + round / 2);
        free(job.texels);
    }
    return status;
}

/* Levelling cures a flawed texel or edge. What outlasts it is a true jump of the best lobe. */
ltcfit_status ltc_mend_texels(ltcfit_table *table, const ltcfit_brdf *brdf,
                              const ltc_runner *runner, ltcfit_error *error) {
    const size_t cells = ltcfit_grid_cells(&table->grid),
                 size = cells * (size_t)table->lobe_count * sizeof *table->lobes;
    LTC_OWNED ltcfit_lobe *before = ltc_allocate(1, size);
    LTC_OWNED float *heat = ltc_allocate(cells, sizeof *heat);
    if (!before || !heat)
        return LTC_OUT_OF_MEMORY(error);
    memcpy(before, table->lobes, size);
    bool more;
    LTC_TRY(mend(table, NULL, brdf, runner, &more, error));
    if (more && table->symmetry == LTCFIT_ISOTROPIC) {
        memcpy(table->lobes, before, size);
        LTC_TRY(mend(table, heat, brdf, runner, &more, error));
    }
    /* A singular texel or blend is for the verdict to name. */
    const ltcfit_status status = ltc_table_make_filterable(table, true, runner, error);
    return status == LTCFIT_BAD_CALL ? LTCFIT_OK : status;
}
