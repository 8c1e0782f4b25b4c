/* Each layer is a fit of its own. A shader blends the stored entries of two layers, so the values
 * are spaced to make those entries as nearly linear as they can be: for glass, evenly in 1 / ior.
 * Small fits, the probes, find that spacing. */
#include "brdf/brdf.h"
#include "fit/fitting.h"
#include "table/table.h"

enum { PROBE_SIDE = 5, ANISOTROPIC_PROBE_SIDE = 3 };

/* Past this blending error, glass has over 1.2 times the lighting error of its layers. */
#define COARSE 0.035

/* Where the middle layer may lie, as a share of the range. The first wins a tie. */
static const double middles[] = {0.5, 0.44, 0.375, 0.3, 0.22, 0.14, 0.07, 0.6, 0.72, 0.85};

typedef struct varying {
    ltcfit_brdf brdf;
    size_t parameter;
    ltcfit_fit_options options; /* of one layer */
    ltc_runner runner;
} varying;

static ltcfit_status fit_stack(const varying *job, const ltcfit_axis *axis, ltcfit_table **stack,
                               ltcfit_error *error) {
    ltcfit_status status = LTCFIT_OK;
    *stack = NULL;
    for (int layer = 0; layer < axis->size && status == LTCFIT_OK; layer++) {
        const ltc_runner stage =
            ltc_runner_stage(&job->runner, (double)layer / axis->size, (layer + 1.0) / axis->size);
        ltcfit_brdf brdf = job->brdf, seed = job->brdf;
        brdf.params[job->parameter] = ltc_layer_value(axis, layer);
        seed.params[job->parameter] = axis->span.middle;
        ltcfit_table *table = NULL;
        status = ltcfit_brdf_verify(&brdf, error);
        if (status == LTCFIT_OK)
            status = ltc_fit_table(&brdf, &seed, &job->options, &stage, &table, error);
        if (status == LTCFIT_OK)
            status = ltc_stack_layer(stack, axis, layer, table, error);
        ltcfit_table_free(table);
    }
    if (status != LTCFIT_OK) {
        ltcfit_table_free(*stack);
        *stack = NULL;
    }
    return status;
}

/* How far the even blend of a layer's two neighbours is from it. With M the layer's lobe, the blend
 * W makes W M a multiple of I where they agree. A cell adds |W M / det(W M)^(1/3) - I|, up to 1,
 * times its magnitude, and the error of that; the sum is over the sum of the magnitudes. */
static double blending_error(const ltcfit_table *stack, int layer) {
    const ltcfit_table own = ltc_table_layer(stack, layer);
    const size_t cells = ltcfit_grid_cells(&own.grid);
    double sum = 0, light = 0;
    for (size_t cell = 0; cell < cells; cell++) {
        if (ltcfit_grid_point(&own.grid, cell).roughness_y < 0.1)
            continue;
        const ltcfit_lobe *lobe = &own.lobes[cell], *below = lobe - cells, *above = lobe + cells;
        float blend[9];
        for (int i = 0; i < 9; i++)
            blend[i] = (below->matrix[i] + above->matrix[i]) / 2;
        const ltc_mat3 change =
            ltc_mat3_product(ltc_form_load(own.form, blend),
                             ltc_mat3_inverse(ltc_form_load(own.form, lobe->matrix)));
        const double scale = 1 / cbrt(ltc_mat3_determinant(change));
        double squares = 0;
        for (int i = 0; i < 9; i++)
            squares += pow(change.m[i] * scale - (i % 4 == 0), 2);
        sum += lobe->magnitude * fmin(sqrt(squares), 1) +
               fabs((below->magnitude + above->magnitude) / 2.0 - lobe->magnitude);
        light += lobe->magnitude;
    }
    return light > 0 ? sum / light : 0;
}

/* The values between a layer and the next. */
typedef struct gap {
    int below;
    double error;
} gap;

/* Probes at these layers and halfway between them. */
static ltcfit_status probe(varying job, ltcfit_axis axis, gap *worst, ltcfit_error *error) {
    ltcfit_grid *grid = &job.options.grid;
    const bool anisotropic = ltcfit_grid_symmetry(grid) == LTCFIT_ANISOTROPIC;
    for (int i = 0; i < grid->axis_count; i++)
        grid->axes[i].size = anisotropic ? ANISOTROPIC_PROBE_SIDE : PROBE_SIDE;
    job.options.lobe_count = 1;
    job.options.unrefined = true;
    job.runner = ltc_runner_stage(&job.runner, 0, 0);
    job.runner.runtime.warn = NULL;
    axis.size = 2 * axis.size - 1;
    ltcfit_table *stack;
    LTC_TRY(fit_stack(&job, &axis, &stack, error));
    *worst = (gap){0};
    for (int layer = 1; layer < axis.size; layer += 2) {
        const gap found = {layer / 2, blending_error(stack, layer)};
        *worst = found.error > worst->error ? found : *worst;
    }
    ltcfit_table_free(stack);
    return LTCFIT_OK;
}

static ltcfit_status space_layers(const varying *job, ltcfit_axis *axis, ltcfit_error *error) {
    ltcfit_axis trial = *axis;
    trial.size = axis->size < 3 ? axis->size : 3;
    double least = INFINITY;
    for (size_t i = 0; i < LTC_COUNT(middles); i++) {
        gap found;
        trial.span.middle = trial.span.low + middles[i] * (trial.span.high - trial.span.low);
        LTC_TRY(probe(*job, trial, &found, error));
        if (found.error < least) {
            least = found.error;
            axis->span.middle = trial.span.middle;
        }
    }
    return LTCFIT_OK;
}

ltcfit_status ltc_fit_layers(const ltcfit_brdf *brdf, const ltcfit_fit_options *options,
                             bool choose_middle, const ltc_runner *runner, ltcfit_table **table,
                             ltcfit_error *error) {
    ltcfit_axis axis = options->grid.axes[options->grid.axis_count - 1];
    ltcfit_span *span = &axis.span;
    const ltcfit_param *param = ltc_model_param(brdf->model, span->name);
    if (!param || param->choices)
        return LTC_FAIL(error, LTCFIT_BAD_CALL, "%s has no numeric parameter '%s' to vary",
                        brdf->model->name, span->name);
    if (span->low < param->min || span->high > param->max)
        return LTC_FAIL(error, LTCFIT_BAD_CALL, "%s can vary from %g to %g, not from %g to %g",
                        param->name, param->min, param->max, span->low, span->high);
    if (brdf->model->flags & LTCFIT_MODEL_TRANSMITS && ltc_same_name(param->name, "ior") &&
        span->low < 1 && span->high > 1)
        return LTC_FAIL(error, LTCFIT_BAD_CALL,
                        "ior cannot vary across 1, where light stops bending and layers do not "
                        "blend; fit one table below 1 and another above");
    if (options->closed_form)
        return LTC_FAIL(error, LTCFIT_BAD_CALL, "a closed form cannot vary a parameter");
    ltc_format(span->name, sizeof span->name, "%s", param->name);
    varying job = {*brdf, (size_t)(param - brdf->model->params), *options, *runner};
    job.options.grid = ltc_layer_grid(&options->grid);
    if (choose_middle)
        LTC_TRY(space_layers(&job, &axis, error));
    gap worst;
    LTC_TRY(probe(job, axis, &worst, error));
    if (worst.error > COARSE)
        ltc_warn(runner,
                 "%s changes too fast to blend from %s = %.4g to %.4g, and is less accurate in "
                 "between; use more layers or a narrower range",
                 brdf->model->name, span->name, ltc_layer_value(&axis, worst.below),
                 ltc_layer_value(&axis, worst.below + 1));
    ltcfit_table *stack;
    LTC_TRY(fit_stack(&job, &axis, &stack, error));
    const ltc_runner last = ltc_runner_stage(runner, 1, 1);
    const ltcfit_status status = ltc_table_make_filterable(stack, true, &last, error);
    if (status == LTCFIT_OK)
        *table = stack;
    else
        ltcfit_table_free(stack);
    return status;
}
