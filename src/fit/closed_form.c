/* Fits the closed form to the best lobes on a small grid.
 *
 * Each field is linear in its coefficients c, so with a the basis at a cell, y the field there and
 * w the cell's weight, GSL minimises  sum (w (a . c - y))^2 + LTC_RIDGE^2 |c|^2.  A weight is how
 * much the lobe's error grows with the field's. */
#include <gsl/gsl_errno.h>
#include <gsl/gsl_multilarge.h>

#include "base/vmath.h"
#include "fit/fitting.h"
#include "table/table.h"

enum { SIDE = 32, CELLS = SIDE * SIDE, MOST_COLUMNS = LTC_TERMS + LTC_LOGS };

const ltcfit_grid ltc_closed_form_grid = {
    2, {{.kind = LTCFIT_AXIS_ROUGHNESS, .size = SIDE}, {.kind = LTCFIT_AXIS_THETA, .size = SIDE}}};

typedef struct sample {
    ltc_basis basis;
    double fields[LTC_FIELDS], weights[LTC_FIELDS];
} sample;

typedef struct regression {
    const sample *samples;
    ltcfit_closed_form closed_form;
} regression;

/* Rows run from the normal to the horizon and crowd there, where smooth lobes change fastest. */
ltcfit_point ltc_closed_form_point(size_t cell) {
    const size_t column = cell % SIDE, row = cell / SIDE;
    const double roughness = (double)column / (SIDE - 1);
    const double root = cos((double)row / (SIDE - 1) * LTC_PI / 2);
    return (ltcfit_point){.roughness = roughness,
                          .roughness_y = roughness,
                          .cos_theta = 1 - (1 - LTC_LEAST_COSINE) * (1 - root * root)};
}

/* `brightness` is the cell's magnitude over the mean. A dim lobe's shape counts for less. */
static void weigh(sample *at, double brightness, double trust) {
    const double shape = sqrt(fmin(brightness, 1) + 1e-4);
    for (int field = 0; field < LTC_FIELDS; field++)
        at->weights[field] = trust * shape;
    /* A turn moves a narrow lobe by its angle over its width, and a wide one's horizon likewise. */
    const double width = ltc_within(exp(at->fields[LTC_SPREAD]), 1e-3, LTC_WIDEST_WEIGHED);
    at->weights[LTC_TURN] *= 4 * sqrt(width * width + 1 / (width * width));
    /* Add-ons filter texels of the closed form. Two neighbouring mirror lobes blend to a singular
     * matrix if their skews differ by much more than their width, so theirs is held near 0. */
    const double mirror = 1 / (1 + width * width / (LTC_UNSKEWED_WIDTH * LTC_UNSKEWED_WIDTH));
    at->fields[LTC_SKEW] *= 1 - mirror;
    at->weights[LTC_SKEW] *= 1 + LTC_MIRROR_SKEW_WEIGHT * mirror;
    /* Halfway between the magnitude's absolute error and its relative one. */
    at->weights[LTC_ROOT] = trust * sqrt(sqrt(brightness + 0.02));
}

static void take_samples(const ltcfit_table *table, sample *samples) {
    double mean = 0;
    for (size_t cell = 0; cell < CELLS; cell++)
        mean += (double)table->lobes[cell].magnitude / CELLS;
    for (size_t cell = 0; cell < CELLS; cell++) {
        const ltcfit_point point = ltc_closed_form_point(cell);
        const ltcfit_lobe *lobe = &table->lobes[cell];
        sample *at = &samples[cell];
        at->basis = ltc_basis_at(point.roughness, point.cos_theta);
        ltc_closed_form_fields(lobe, table->brdf.transmits, point.cos_theta, at->fields);
        const double trust = sqrt(sqrt(point.cos_theta)); /* offsets the crowding */
        weigh(at, mean > 0 ? lobe->magnitude / mean : 1, trust);
    }
}

/* Lists a field's basis functions at a sample, with the coefficient of each. Returns how many. */
static size_t list_columns(const ltc_basis *basis, int field, double *values, int *coefficients) {
    size_t count = 0;
    for (int term = 0; term < LTC_TERMS; term++) {
        coefficients[count] = ltc_term_coefficient(term, field);
        values[count++] = basis->factors[field] * basis->terms[term];
    }
    for (int k = 0; k < LTC_LOGS; k++) {
        if (ltc_log_fields[k] != field)
            continue;
        coefficients[count] = ltc_log_coefficient(k);
        values[count++] = basis->logs[k];
    }
    return count;
}

/* Adds one row of the grid to the normal equations. */
static int add_row(const sample *samples, int field, gsl_multilarge_linear_workspace *solver) {
    double design[SIDE][MOST_COLUMNS], wanted[SIDE];
    int coefficients[MOST_COLUMNS];
    size_t columns = 0;
    for (int i = 0; i < SIDE; i++) {
        columns = list_columns(&samples[i].basis, field, design[i], coefficients);
        for (size_t column = 0; column < columns; column++)
            design[i][column] *= samples[i].weights[field];
        wanted[i] = samples[i].fields[field] * samples[i].weights[field];
    }
    gsl_matrix_view a = gsl_matrix_view_array_with_tda(*design, SIDE, columns, MOST_COLUMNS);
    gsl_vector_view y = gsl_vector_view_array(wanted, SIDE);
    return gsl_multilarge_linear_accumulate(&a.matrix, &y.vector, solver);
}

static ltcfit_status fit_field(void *context, size_t field, ltcfit_error *error) {
    regression *job = context;
    double solution[MOST_COLUMNS], residual, size;
    int coefficients[MOST_COLUMNS];
    const size_t columns = list_columns(&job->samples->basis, (int)field, solution, coefficients);
    gsl_multilarge_linear_workspace *solver =
        gsl_multilarge_linear_alloc(gsl_multilarge_linear_normal, columns);
    if (!solver)
        return LTC_OUT_OF_MEMORY(error);
    int fault = GSL_SUCCESS;
    for (size_t first = 0; first < CELLS && !fault; first += SIDE)
        fault = add_row(job->samples + first, (int)field, solver);
    gsl_vector_view c = gsl_vector_view_array(solution, columns);
    if (!fault)
        fault = gsl_multilarge_linear_solve(LTC_RIDGE, &c.vector, &residual, &size, solver);
    gsl_multilarge_linear_free(solver);
    if (fault)
        return LTC_FAIL(error, LTCFIT_BAD_MODEL, "no closed form fits this BRDF's lobes (GSL: %s)",
                        gsl_strerror(fault));
    for (size_t column = 0; column < columns; column++)
        job->closed_form.coefficients[coefficients[column]] = (float)solution[column];
    return LTCFIT_OK;
}

ltcfit_status ltc_regress(const ltcfit_table *swept, const ltc_runner *runner, ltcfit_table **table,
                          ltcfit_error *error) {
    sample *samples = malloc(CELLS * sizeof *samples);
    if (!samples)
        return LTC_OUT_OF_MEMORY(error);
    take_samples(swept, samples);
    regression job = {samples, {.transmits = swept->brdf.transmits}};
    const ltcfit_status status = ltc_run(runner, LTC_FIELDS, fit_field, &job, error);
    free(samples);
    LTC_TRY(status);
    LTC_TRY(ltc_closed_form_table(&job.closed_form, table, error));
    (*table)->brdf = swept->brdf;
    (*table)->f0 = swept->f0;
    return LTCFIT_OK;
}
