/* A shader reads blends of texels, so the error that counts is the distance summed over the points
 * between them. At each Gauss point of a patch, the blend's gradient g and Hessian H are taken by
 * the entries, and handed to each corner with its filter weight b. The corner then takes the Newton
 * step of (sum b g, sum b H). That curvature bounds the true, coupled one, so all texels can step
 * at once. Only texels around which the filter is visibly off take part. */
#include "fit/fitting.h"
#include "table/table.h"

/* A cell's sums: of b, of b times what the blends lack of each integral, and of b (g, H). */
enum { WEIGHT, MAGNITUDE_GAP, FRESNEL_GAP, QUADRATIC };
enum { RESTING = -1 };

typedef struct refinement {
    const ltc_fitting *fitting;
    const ltc_runner *runner;
    ltc_family family;
    int32_t *slots; /* a cell's place in `sums`, or RESTING */
    double *sums;
    size_t sum_count;
    double brightest;      /* no texel may outshine the BRDF, even to lift the blends around it */
    ltc_footprint corners; /* of the first patch */
    int round;
    bool dense;      /* the last rounds take every sample */
    unsigned colour; /* lines of patches of one colour share no texel */
} refinement;

/* The size of the step from a cell's lobes to the mean of its neighbours, summed over the axes. */
static double filter_error(const refinement *job, size_t cell) {
    const ltcfit_table *table = job->fitting->table;
    ltc_jacobian j;
    ltc_parameters_by_entries(table, ltc_cell_lobes(table, cell), &j);
    double total = 0;
    for (int axis = 0; axis < table->grid.axis_count; axis++) {
        const int size = table->grid.axes[axis].size,
                  index = ltc_cell_index(&table->grid, cell, axis);
        if (size < 3)
            return INFINITY;
        const size_t stride = ltc_grid_stride(&table->grid, axis);
        const size_t first = cell - stride * (index == 0 ? 0 : index == size - 1 ? 2 : 1);
        double x[3][LTC_MAX_ENTRIES], sum = 0;
        for (size_t k = 0; k < 3; k++)
            ltc_entries_get(job->family, ltc_cell_lobes(table, first + k * stride), x[k]);
        for (int p = 0; p < ltc_parameters(job->family); p++) {
            double step = 0;
            for (int e = 0; e < ltc_entries(job->family); e++)
                step += j.m[p][e] * ((x[0][e] + x[2][e]) / 2 - x[1][e]);
            sum += step * step;
        }
        total += sqrt(sum);
    }
    return total;
}

/* A small table can afford to refine more of its cells, and an anisotropic one needs it in all. */
static ltcfit_status choose_cells(void *context, size_t index, ltcfit_error *error) {
    const refinement *job = context;
    const ltcfit_table *table = job->fitting->table;
    const double size =
        fmin((double)ltcfit_grid_cells(&table->grid) / (LTC_TUNED_SIDE * LTC_TUNED_SIDE), 1);
    const ltc_line line = ltc_line_at(&table->grid, 0, index);
    for (size_t cell = line.first; cell < line.first + (size_t)line.length; cell++) {
        const bool moves =
            (job->family.anisotropic ||
             filter_error(job, cell) > LTC_VISIBLE_FILTER_ERROR * size * size) &&
            (ltcfit_grid_point(&table->grid, cell).roughness > 0 ||
             ltc_lobe_width(ltc_form_load(table->form, ltc_cell_lobes(table, cell)->matrix)) >
                 LTC_MIRROR_WIDTH);
        job->slots[cell] = moves ? 0 : RESTING;
    }
    (void)error;
    return LTCFIT_OK;
}

/* W's first row is square to the lobe's aim, and a filter weighs each texel's aim by that row's
 * length, which goes to 0 on the horizon. So blends there miss a sharp lobe altogether, and the
 * distance has no slope to follow. This lengthens the row towards its neighbour's, the more the
 * narrower the lobe is beside the turn between them. */
static void aim_grazing_blends(const ltcfit_table *table) {
    const ltcfit_grid *grid = &table->grid;
    const int axis = ltc_grid_axis(grid, LTC_VIEW);
    if (table->form.stores_m || table->form.unit != LTCFIT_UNIT_YY || table->form.sheared ||
        table->symmetry == LTCFIT_ANISOTROPIC)
        return;
    for (size_t index = 0; index < ltc_line_count(grid, axis); index++) {
        const ltc_line line = ltc_line_at(grid, axis, index);
        const bool backwards = ltcfit_grid_point(grid, line.first).cos_theta < 1;
        const size_t last = line.first + (backwards ? 0 : (size_t)(line.length - 1) * line.stride);
        const size_t next = backwards ? last + line.stride : last - line.stride;
        const double turn = ltcfit_grid_point(grid, next).cos_theta;
        for (int k = 0; k < table->lobe_count; k++) {
            float *own = ltc_cell_lobes(table, last)[k].matrix;
            const float *other = ltc_cell_lobes(table, next)[k].matrix;
            const double length2 = other[0] * other[0] + other[2] * other[2];
            const double width = ltc_mat3_determinant(ltc_mat3_load(other)) / (other[4] * length2);
            const double ratio = sqrt(length2 / (own[0] * own[0] + own[2] * own[2]));
            const float scale = (float)(1 + fmax(1 - width / turn, 0) * fmax(ratio - 1, 0));
            own[0] *= scale;
            own[2] *= scale;
        }
    }
}

/* From a quadratic in y to the same in x, where dy = J dx: J'g and J'H J. */
LTC_INLINE void pull_back(int ys, int xs, const ltc_jacobian *j, const double *from, double *to) {
    double hj[LTC_MAX_ENTRIES][LTC_MAX_ENTRIES + 1];
    LTC_EACH(x, (size_t)xs) {
        double gradient = 0;
        LTC_UNROLLED(a, ys) {
            double sum = 0;
            LTC_UNROLLED(b, ys) {
                sum += from[ys + ltc_triangle(a, b)] * j->m[b][x];
            }
            hj[a][x] = sum;
            gradient += from[a] * j->m[a][x];
        }
        to[x] = gradient;
    }
    for (int row = 0; row < xs; row++) {
        double full[LTC_MAX_ENTRIES];
        LTC_EACH(x, (size_t)xs) {
            full[x] = 0;
            LTC_UNROLLED(a, ys) {
                full[x] += j->m[a][row] * hj[a][x];
            }
        }
        /* Rows overlap, so that each copy has one size; later ones overwrite the excess. */
        memcpy(to + xs + ltc_triangle(row, 0), full, (size_t)xs * sizeof *full);
    }
}

LTC_INLINE void hand_out(ltc_family family, const refinement *job, const ltc_footprint *footprint,
                         const ltc_jacobian *j, const ltc_quadratic *quadratic, double *sums) {
    const size_t count = QUADRATIC + (size_t)LTC_TERMS_OF(ltc_entries(family));
    const double visible = sums[WEIGHT];
    sums[WEIGHT] = 1;
    pull_back(ltc_parameters(family), ltc_entries(family), j, quadratic->terms, sums + QUADRATIC);
    for (int k = 0; k < footprint->count; k++) {
        const int32_t slot = job->slots[footprint->cells[k]];
        if (slot == RESTING)
            continue;
        const double weight = visible * footprint->weights[k];
        double *total = job->sums + (size_t)slot * count;
        LTC_EACH(i, count) {
            total[i] += weight * sums[i];
        }
    }
}

LTC_KERNEL(add_to_corners, job->runner->runtime.isa,
           (const refinement *job, const ltc_footprint *footprint, const ltc_jacobian *j,
            const ltc_quadratic *quadratic, double *sums),
           (job, footprint, j, quadratic, sums)) {
    LTC_SPECIALISED(hand_out, job->family, job, footprint, j, quadratic, sums);
}

static ltcfit_status measure_point(const refinement *job, ltc_samples *samples,
                                   const double *position, ltcfit_error *error) {
    const ltcfit_table *table = job->fitting->table;
    const ltcfit_point point = ltc_grid_point_at(&table->grid, position);
    LTC_TRY(ltc_samples_draw(samples, point, error));
    double sums[QUADRATIC + LTC_TERMS_OF(LTC_MAX_ENTRIES)];
    sums[WEIGHT] = fmin(point.roughness_y * point.roughness_y / LTC_VISIBLE_ALPHA, 1);
    sums[MAGNITUDE_GAP] = samples->magnitude;
    sums[FRESNEL_GAP] = samples->fresnel;
    ltc_footprint footprint;
    ltc_footprint_at(&table->grid, position, &footprint);
    ltcfit_lobe blend[LTCFIT_MAX_LOBES];
    for (int lobe = 0; lobe < table->lobe_count; lobe++) {
        blend[lobe] = ltc_table_blend(table, &footprint, lobe);
        sums[MAGNITUDE_GAP] -= blend[lobe].magnitude;
        sums[FRESNEL_GAP] -= blend[lobe].fresnel;
    }
    const ltc_lobes mixture = ltc_lobes_load(table, point.azimuth, blend);
    ltc_quadratic quadratic;
    ltc_jacobian j;
    job->fitting->objective->differentiate(samples, &mixture, LTC_WIDE_BAND, &quadratic);
    ltc_parameters_by_entries(table, blend, &j);
    add_to_corners(job, &footprint, &j, &quadratic, sums);
    return LTCFIT_OK;
}

/* A round takes two of a flat patch's 4 Gauss points, or four of an anisotropic one's 16. Each such
 * set is centred on the patch, and the sets take turns. */
static ltcfit_status measure_patch(const refinement *job, ltc_samples *samples, const int *corner,
                                   ltcfit_error *error) {
    static const double gauss_points[2] = {0.2113, 0.7887}; /* (1 -+ 1 / sqrt 3) / 2 */
    const int axes = job->fitting->table->grid.axis_count;
    const int sets = job->family.anisotropic ? 4 : 2;
    for (unsigned signs = 0; signs < 1U << axes; signs++) {
        double position[LTCFIT_MAX_AXES];
        for (int axis = 0; axis < axes; axis++)
            position[axis] = corner[axis] + gauss_points[signs >> axis & 1];
        const int set =
            __builtin_parity(signs) + 2 * __builtin_parity(signs & (job->round & 4 ? 5 : 3));
        if (set % sets == job->round % sets)
            LTC_TRY(measure_point(job, samples, position, error));
    }
    return LTCFIT_OK;
}

static bool any_corner_moves(const refinement *job, size_t first) {
    for (int k = 0; k < job->corners.count; k++)
        if (job->slots[first + job->corners.cells[k]] != RESTING)
            return true;
    return false;
}

static ltcfit_status measure_line(void *context, size_t index, ltcfit_error *error) {
    const refinement *job = context;
    const ltcfit_grid *grid = &job->fitting->table->grid;
    const ltc_line line = ltc_line_at(grid, 0, index);
    int corner[LTCFIT_MAX_AXES] = {0};
    for (int axis = 1; axis < grid->axis_count; axis++) {
        corner[axis] = ltc_cell_index(grid, line.first, axis);
        if (corner[axis] == grid->axes[axis].size - 1 ||
            (unsigned)corner[axis] % 2 != (job->colour >> (axis - 1) & 1))
            return LTCFIT_OK;
    }
    ltc_samples samples;
    ltc_fitting_samples(job->fitting, job->dense, &samples);
    for (; corner[0] < line.length - 1; corner[0]++)
        if (any_corner_moves(job, line.first + (size_t)corner[0]))
            LTC_TRY(measure_patch(job, &samples, corner, error));
    return LTCFIT_OK;
}

static double magnitude_of(const ltcfit_table *table, size_t cell) {
    double sum = 0;
    for (int lobe = 0; lobe < table->lobe_count; lobe++)
        sum += ltc_cell_lobes(table, cell)[lobe].magnitude;
    return sum;
}

/* A step that would leave the table's form is not taken, so the form bounds the descent. */
LTC_INLINE void step_cell(ltc_family family, const refinement *job, size_t cell, double *sums) {
    const ltcfit_table *table = job->fitting->table;
    ltcfit_lobe *lobes = ltc_cell_lobes(table, cell), stepped[LTCFIT_MAX_LOBES];
    const ltcfit_point point = ltc_cell_point(&table->grid, cell);
    const double per_weight = 1 / sums[WEIGHT];
    for (size_t i = 0; i < job->sum_count; i++)
        sums[i] *= per_weight;
    ltc_jacobian j;
    ltc_quadratic quadratic;
    double step[LTC_MAX_PARAMETERS];
    ltc_entries_by_parameters(table, lobes, &j);
    pull_back(ltc_entries(family), ltc_parameters(family), &j, sums + QUADRATIC, quadratic.terms);
    for (int i = 0; i < ltc_parameters(family) && !job->dense; i++)
        quadratic.terms[i] *= LTC_OVER_RELAXATION;
    ltc_lobes mixture = ltc_lobes_load(table, point.azimuth, lobes);
    ltc_newton_step(&mixture, ltc_fitting_constraints(job->fitting, point), &quadratic,
                    LTC_REFINE_RADIUS, step);
    memcpy(stepped, lobes, (size_t)family.lobes * sizeof *lobes);
    const double room = job->brightest - magnitude_of(table, cell);
    /* Renderers layer sheen by this albedo, so it stays near the simulation's. */
    if (ltc_is_simulated(job->fitting->brdf))
        sums[MAGNITUDE_GAP] =
            fmax(fmin(sums[MAGNITUDE_GAP], LTC_SHEEN_ALBEDO_STEP), -LTC_SHEEN_ALBEDO_STEP);
    stepped->magnitude = (float)fmax(lobes->magnitude + fmin(sums[MAGNITUDE_GAP], room), 0);
    stepped->fresnel = (float)fmax(fmin(lobes->fresnel + sums[FRESNEL_GAP], stepped->magnitude), 0);
    if (ltc_lobes_store(table, point.azimuth, &mixture, stepped))
        memcpy(lobes, stepped, (size_t)family.lobes * sizeof *lobes);
    memset(sums, 0, job->sum_count * sizeof *sums);
}

static ltcfit_status step_line(void *context, size_t index, ltcfit_error *error) {
    const refinement *job = context;
    const ltc_line line = ltc_line_at(&job->fitting->table->grid, 0, index);
    for (size_t cell = line.first; cell < line.first + (size_t)line.length; cell++)
        if (job->slots[cell] != RESTING)
            LTC_SPECIALISED(step_cell, job->family, job, cell,
                            job->sums + (size_t)job->slots[cell] * job->sum_count);
    (void)error;
    return LTCFIT_OK;
}

static ltcfit_status run_rounds(refinement *job, ltcfit_error *error) {
    ltcfit_table *table = job->fitting->table;
    const size_t lines = ltc_line_count(&table->grid, 0);
    const unsigned colours = 1U << (table->grid.axis_count - 1);
    const int rounds = job->family.anisotropic ? LTC_ANISOTROPIC_ROUNDS
                       : (double)ltcfit_grid_cells(&table->grid) < LTC_TUNED_SIDE * LTC_TUNED_SIDE
                           ? LTC_SMALL_TABLE_ROUNDS
                           : LTC_REFINE_ROUNDS;
    for (job->round = 0; job->round < rounds; job->round++) {
        job->dense = job->round >= rounds - rounds / 3;
        if (job->round == rounds - 1) /* earlier, its neighbours would give way to it */
            aim_grazing_blends(table);
        const ltc_runner round =
            ltc_runner_stage(job->runner, (double)job->round / rounds, (job->round + 1.0) / rounds);
        for (job->colour = 0; job->colour < colours; job->colour++) {
            const ltc_runner stage = ltc_runner_stage(&round, (double)job->colour / colours,
                                                      (job->colour + 1.0) / colours);
            LTC_TRY(ltc_run(&stage, lines, measure_line, job, error));
        }
        const ltc_runner end = ltc_runner_stage(&round, 1, 1);
        LTC_TRY(ltc_run(&end, lines, step_line, job, error));
        ltc_tie_azimuths(table);
    }
    return LTCFIT_OK;
}

ltcfit_status ltc_refine(const ltc_fitting *fitting, const ltc_runner *runner,
                         ltcfit_error *error) {
    const ltcfit_table *table = fitting->table;
    const size_t cells = ltcfit_grid_cells(&table->grid);
    refinement job = {fitting, runner, ltc_family_of(table), malloc(cells * sizeof *job.slots),
                      .sum_count =
                          QUADRATIC + (size_t)LTC_TERMS_OF(ltc_entries(ltc_family_of(table)))};
    if (!job.slots)
        return LTC_OUT_OF_MEMORY(error);
    ltc_footprint_at(&table->grid, (double[LTCFIT_MAX_AXES]){0}, &job.corners);
    const ltc_runner start = ltc_runner_stage(runner, 0, 0);
    ltcfit_status status =
        ltc_run(&start, ltc_line_count(&table->grid, 0), choose_cells, &job, error);
    if (status == LTCFIT_OK) {
        int32_t moving = 0;
        for (size_t cell = 0; cell < cells; cell++) {
            job.slots[cell] = job.slots[cell] == RESTING ? RESTING : moving++;
            job.brightest = fmax(job.brightest, magnitude_of(table, cell));
        }
        job.sums = calloc((size_t)moving * job.sum_count + 1, sizeof *job.sums);
        status = job.sums ? run_rounds(&job, error) : LTC_OUT_OF_MEMORY(error);
    }
    free(job.sums);
    free(job.slots);
    return status;
}
