/* Where the error is, and what it is made of. */
#include "pack/pack.h"
#include "report/study.h"

enum { SIDE = 36, CELLS = SIDE * SIDE, MAP_LIGHTS = 24 };

/* A plane through the domain. */
typedef struct slice {
    const char *title;
    ltc_plot_axis x, y;
} slice;

/* An isotropic BRDF has only the first, and ignores its second roughness and its azimuth. */
static const slice slices[] = {
    {"With the smaller roughness at half the larger, and an azimuth of 45" LTC_DEGREE_SIGN,
     {"roughness", "", 0, 1, SIDE},
     {"view angle", LTC_DEGREE_SIGN, 0, 90, SIDE}},
    {"With the larger roughness at 0.6, and a view angle of 60" LTC_DEGREE_SIGN,
     {"smaller roughness over larger", "", 0, 1, SIDE},
     {"azimuth", LTC_DEGREE_SIGN, 0, 90, SIDE}}};

static ltcfit_point slice_point(const slice *plane, int cell) {
    const double x = ltc_plot_axis_at(&plane->x, cell % SIDE),
                 y = ltc_plot_axis_at(&plane->y, cell / SIDE) * LTC_DEGREE;
    return plane == slices ? (ltcfit_point){x, cos(y), 0.5 * x, 45 * LTC_DEGREE}
                           : (ltcfit_point){0.6, 0.5, 0.6 * x, y};
}

static void add_lighting(ltcfit_errors *sum, const ltcfit_errors *at, double weight) {
    sum->light += weight * at->light;
    sum->truth += weight * at->truth;
    sum->dielectric += weight * at->dielectric;
    sum->dielectric_truth += weight * at->dielectric_truth;
}

/* A cell's lighting errors are shares of the truth over its 3 x 3 cells. */
static json_t *maps_json(const ltcfit_errors *errors) {
    static const char *const names[] = {"light", "dielectric", "lobe", "leak", "albedo", "fresnel"};
    json_t *maps = json_object();
    for (size_t k = 0; k < LTC_COUNT(names); k++) {
        json_t *map = json_array();
        for (int cell = 0; cell < CELLS; cell++) {
            const int x = cell % SIDE, y = cell / SIDE;
            ltcfit_errors near = {0};
            for (int j = y > 0 ? y - 1 : 0; j <= y + 1 && j < SIDE; j++)
                for (int i = x > 0 ? x - 1 : 0; i <= x + 1 && i < SIDE; i++)
                    add_lighting(&near, &errors[j * SIDE + i], 1);
            const ltcfit_errors *at = &errors[cell];
            const double values[] = {near.light / near.truth,
                                     near.dielectric / near.dielectric_truth,
                                     at->lobe,
                                     at->leak,
                                     at->albedo,
                                     at->fresnel};
            map = ltc_json_push(map, ltc_json_number(round(1e6 * values[k]) / 1e6));
        }
        maps = ltc_json_put(maps, names[k], map);
    }
    return maps;
}

/* The scores cover a slice from `covered` on, along x. */
ltcfit_status ltc_study_maps(ltc_study *study, ltcfit_error *error) {
    const bool anisotropic = ltc_is_anisotropic(study->brdf);
    const ltcfit_point least =
        ltc_test_point(&(ltc_sobol_point){0}, anisotropic, ltc_least_roughness(anisotropic), 1);
    const double covered[] = {least.roughness, least.roughness_y / least.roughness};
    for (const slice *plane = slices; plane <= slices + anisotropic; plane++) {
        ltcfit_point points[CELLS];
        for (int cell = 0; cell < CELLS; cell++)
            points[cell] = slice_point(plane, cell);
        const ltcfit_check_options options = {.lights = MAP_LIGHTS, .f0 = study->subjects->f0};
        LTC_OWNED ltcfit_errors *errors = ltc_allocate(study->count * CELLS, sizeof *errors);
        if (!errors)
            return LTC_OUT_OF_MEMORY(error);
        LTC_TRY(ltc_errors_at(study->candidates, study->count, study->brdf, points, CELLS, &options,
                              0, &study->runner, errors, error));
        json_t *maps = json_array();
        for (size_t i = 0; maps && i < study->count; i++)
            maps = ltc_json_push(maps, maps_json(errors + i * CELLS));
        LTC_TRY(ltc_json_append(study->data, "slices",
                                json_pack("{ss sf so so so}", "title",
                                          anisotropic ? plane->title : "", "covered",
                                          covered[plane - slices], "x", ltc_json_axis(&plane->x),
                                          "y", ltc_json_axis(&plane->y), "errors", maps),
                                error));
    }
    return LTCFIT_OK;
}

/* The error split scores five tables at the cells of a small grid, under the same lights:
 *     closest  a fit on that grid for Fresnel 1, which has the least lobe error there
 *     exact    the default fit on that grid, which is neither filtered nor rounded there
 *     refit    the default fit on the table's grid
 *     rounded  the refit, rounded as the table was
 *     stored   the table itself
 * With E the lighting error over those cells,
 *     filtering = E(refit) - E(exact)      avoidable = E(stored) - E(rounded)
 *     rounding = E(rounded) - E(refit)     fit = the table's metric - filtering - rounding.
 * A large anisotropic table takes too long to refit, so the exact one is rounded, and all of
 * E(stored) - E(rounded) counts as filtering. A closed form is neither filtered nor rounded. */
enum { CLOSEST, EXACT, REFIT, ROUNDED, STORED, STAGES };

/* 26 intervals share no factor with those of the usual sizes, so the cells fall between their
 * texels. */
enum { EXACT_SIDE = 27, SPLIT_LIGHTS = 16 };

/* Its roughness and its ratio of alphas are even, as the check's are. */
static ltcfit_grid exact_grid(const ltcfit_brdf *brdf) {
    if (ltc_is_anisotropic(brdf))
        return (ltcfit_grid){4,
                             {{.kind = LTCFIT_AXIS_ROUGHNESS, .size = 9},
                              {.kind = LTCFIT_AXIS_THETA, .size = 9},
                              {.kind = LTCFIT_AXIS_ALPHA_RATIO, .size = 5},
                              {.kind = LTCFIT_AXIS_AZIMUTH, .size = 4}}};
    return (ltcfit_grid){2,
                         {{.kind = LTCFIT_AXIS_ROUGHNESS, .size = EXACT_SIDE},
                          {.kind = LTCFIT_AXIS_THETA, .size = EXACT_SIDE}}};
}

/* How much of the check's domain a cell stands for, by the trapezoid rule: cos theta is uniform
 * there, and it leaves out mirrors and the horizon. */
static double weight_of(const ltcfit_grid *grid, size_t cell) {
    const ltcfit_point point = ltcfit_grid_point(grid, cell);
    if (point.roughness_y < LTC_MIRROR_ROUGHNESS || point.cos_theta < 0.02)
        return 0;
    double weight = sqrt(1 - point.cos_theta * point.cos_theta);
    for (int axis = 0; axis < grid->axis_count; axis++) {
        const size_t size = (size_t)grid->axes[axis].size;
        weight *= cell % size % (size - 1) ? 1 : 0.5;
        cell /= size;
    }
    return weight;
}

/* The lobe error over roughness and view angle, at its worst over any other axes. Mirrors and the
 * horizon are left out. */
static json_t *limit_json(const ltcfit_grid *grid, const ltcfit_errors *errors) {
    const int side = grid->axes[0].size, count = side - 1;
    const double half = 0.5 / count;
    double worst[EXACT_SIDE * EXACT_SIDE] = {0};
    double total = 0, lobe = 0, poor = 0;
    for (size_t cell = 0; cell < ltcfit_grid_cells(grid); cell++) {
        const double weight = weight_of(grid, cell);
        double *square = &worst[cell % (size_t)(side * side)];
        if (ltcfit_grid_point(grid, cell).roughness_y > 0)
            *square = fmax(*square, errors[cell].lobe);
        total += weight;
        lobe += weight * errors[cell].lobe;
        poor += weight * (errors[cell].lobe > LTCFIT_POOR_LOBE);
    }
    json_t *values = json_array();
    for (int i = 0; i < count * count; i++)
        values = ltc_json_push(values, ltc_json_number(worst[i / count * side + i % count + 1]));
    const ltc_plot_axis x = {"roughness", "", half, 1 + half, count};
    const ltc_plot_axis y = {"view angle", LTC_DEGREE_SIGN, -90 * half, 90 * (1 - half), count};
    return json_pack("{so so so so so sf}", "x", ltc_json_axis(&x), "y", ltc_json_axis(&y),
                     "values", values, "mean", ltc_json_number(lobe / total), "poor",
                     ltc_json_number(poor / total), "threshold", LTCFIT_POOR_LOBE);
}

/* One subject's fresh tables. Each is NULL where the stage before it stands in. */
typedef struct fresh_tables {
    ltcfit_table *at[STORED];
    bool ruined; /* by the encoding, whose cost is then unknown */
} fresh_tables;

static ltcfit_status fit_fresh(const ltc_study *study, size_t index, fresh_tables *fresh,
                               ltcfit_error *error) {
    const ltcfit_subject *subject = &study->subjects[index];
    const ltcfit_table *like = subject->table;
    LTC_TRY(ltc_fresh_fit(&study->candidates[index], study->brdf, &study->runner.runtime,
                          &fresh->at[REFIT], error));
    ltcfit_table *last = fresh->at[REFIT];
    ltcfit_fit_options options = {.grid = exact_grid(study->brdf),
                                  .form = last->form,
                                  .lobe_count = like->lobe_count,
                                  .unrefined = true,
                                  .f0 = 1};
    LTC_TRY(ltcfit_fit(study->brdf, &options, &study->runner.runtime, &fresh->at[CLOSEST], error));
    options.f0 = last->f0;
    if (options.f0 < 1)
        LTC_TRY(
            ltcfit_fit(study->brdf, &options, &study->runner.runtime, &fresh->at[EXACT], error));
    if (like->closed_form || (ltc_is_anisotropic(study->brdf) &&
                              ltcfit_grid_cells(&last->grid) < ltcfit_grid_cells(&like->grid))) {
        ltcfit_table_free(last);
        fresh->at[REFIT] = NULL;
        last = fresh->at[fresh->at[EXACT] ? EXACT : CLOSEST];
    }
    if (like->closed_form || !subject->layout || subject->layout->encoding == LTCFIT_ENCODING_FLOAT)
        return LTCFIT_OK;
    const ltcfit_status status = ltc_table_round(last, subject->layout, &fresh->at[ROUNDED], error);
    fresh->ruined = status != LTCFIT_OK;
    return status == LTCFIT_NO_MEMORY ? status : LTCFIT_OK;
}

static double within(double part, double whole) { return fmin(fmax(part, 0), whole); }

/* The estimates are held so that no part is negative or more than what it is a part of. */
static json_t *parts_json(const ltcfit_table *table, const fresh_tables *fresh, double metric,
                          const double e[STAGES]) {
    const double rest = table->closed_form ? 0 : e[STORED] - e[ROUNDED];
    const double rounding = within(e[ROUNDED] - e[REFIT], metric);
    const double filtering =
        within(fresh->at[REFIT] ? e[REFIT] - e[EXACT] : rest, metric - rounding);
    const double fit = metric - rounding - filtering;
    return json_pack("{so so so so}", "fit", ltc_json_number(fit), "filtering",
                     ltc_json_number(filtering), "rounding",
                     ltc_json_number(fresh->ruined ? NAN : rounding), "avoidable",
                     ltc_json_number(fresh->at[REFIT] ? within(rest, fit) : NAN));
}

/* `errors` are those of each stage that has a table, in order. Moves past them. */
static ltcfit_status add_split(ltc_study *study, size_t index, const fresh_tables *fresh,
                               const ltcfit_errors **errors, ltcfit_error *error) {
    const ltcfit_grid *grid = &fresh->at[CLOSEST]->grid;
    const ltcfit_table *table = study->subjects[index].table;
    const double *metrics = study->scores[index].metrics;
    json_t *described = ltc_study_table(study->data, index);
    LTC_TRY(ltc_json_set(described, "limit", limit_json(grid, *errors), error));
    double light[STAGES], dielectric[STAGES];
    ltcfit_errors sum = {0};
    for (int stage = 0; stage < STAGES; stage++) {
        if (stage == STORED || fresh->at[stage]) {
            sum = (ltcfit_errors){0};
            for (size_t cell = 0; cell < ltcfit_grid_cells(grid); cell++)
                add_lighting(&sum, (*errors)++, weight_of(grid, cell));
        }
        light[stage] = sum.light / sum.truth;
        dielectric[stage] = sum.dielectric / sum.dielectric_truth;
    }
    return ltc_json_set(
        described, "split",
        json_pack("{so so}", "light", parts_json(table, fresh, metrics[LTCFIT_METRIC_LIGHT], light),
                  "dielectric",
                  parts_json(table, fresh, metrics[LTCFIT_METRIC_DIELECTRIC], dielectric)),
        error);
}

ltcfit_status ltc_study_split(ltc_study *study, ltcfit_error *error) {
    fresh_tables fresh[LTC_MAX_SUBJECTS] = {0};
    ltc_candidate candidates[LTC_MAX_SUBJECTS * STAGES];
    const size_t subject_count = study->count;
    size_t count = 0;
    ltcfit_status status = LTCFIT_OK;
    for (size_t i = 0; status == LTCFIT_OK && i < subject_count; i++) {
        status = fit_fresh(study, i, &fresh[i], error);
        for (ltcfit_table **table = fresh[i].at; table < fresh[i].at + STORED; table++) {
            if (!*table)
                continue;
            (*table)->has_magnitude = study->subjects[i].table->has_magnitude;
            (*table)->has_fresnel = study->subjects[i].table->has_fresnel;
            candidates[count++] = (ltc_candidate){*table, study->candidates[i].integrator};
        }
        candidates[count++] = study->candidates[i];
    }
    const ltcfit_grid grid = exact_grid(study->brdf);
    ltcfit_errors *errors = NULL;
    if (status == LTCFIT_OK)
        status = ltc_study_errors(study, candidates, count, &grid, SPLIT_LIGHTS, &errors, error);
    const ltcfit_errors *next = errors;
    for (size_t i = 0; i < subject_count; i++) {
        if (status == LTCFIT_OK)
            status = add_split(study, i, &fresh[i], &next, error);
        for (int stage = 0; stage < STORED; stage++)
            ltcfit_table_free(fresh[i].at[stage]);
    }
    free(errors);
    return status;
}
