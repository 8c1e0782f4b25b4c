/* The stages of a fit, in order. */
#include "fit/fitting.h"
#include "table/table.h"

static const ltcfit_grid reference_grid = {2,
                                           {{.kind = LTCFIT_AXIS_ROUGHNESS, .size = 64},
                                            {.kind = LTCFIT_AXIS_SQRT_ONE_MINUS_COS, .size = 64}}};

/* Whether a smooth surface is far brighter in the mirror direction than along the normal. */
static bool is_specular(const ltcfit_brdf *brdf) {
    const ltcfit_surface smooth = ltc_surface_at(
        brdf, (ltcfit_point){.roughness = 0.1, .roughness_y = 0.1, .cos_theta = 0.6});
    return ltc_has_fresnel(brdf) && ltc_brdf_evaluate(brdf, &smooth, -0.8f, 0, 0.6f).value >
                                        100 * ltc_brdf_evaluate(brdf, &smooth, 0, 0, 1).value;
}

static double default_f0(const ltcfit_brdf *brdf, const ltcfit_fit_options *options) {
    if (!is_specular(brdf) || !ltc_objective_at(options->objective)->differentiate)
        return 1;
    if (options->lobe_count == 2)
        return LTC_F0_FOR_TWO_LOBES;
    if (options->horizon == LTCFIT_HORIZON_SMOOTH && !ltc_model_is_built_in(brdf->model) &&
        !ltc_model_shader(brdf->model))
        return LTC_F0_FOR_PLUGINS;
    return options->horizon == LTCFIT_HORIZON_RATIO ? LTC_F0_FOR_RATIO : LTC_F0_FOR_CLIP;
}

static ltcfit_status verify_request(const ltcfit_brdf *brdf, const ltcfit_fit_options *options,
                                    ltcfit_error *error) {
    const char *name = brdf->model->name;
    const bool anisotropic = ltc_is_anisotropic(brdf);
    const ltc_objective *objective = ltc_objective_at(options->objective);
    if (!objective || (unsigned)options->horizon > LTCFIT_HORIZON_SMOOTH)
        return LTC_FAIL(error, LTCFIT_BAD_CALL, "the %s is of no known kind",
                        objective ? "horizon" : "objective");
    if (options->f0 != 0 && !(options->f0 >= LTCFIT_MIN_F0 && options->f0 <= 1))
        return LTC_FAIL(error, LTCFIT_BAD_CALL, "F0 must be from %g to 1, not %g", LTCFIT_MIN_F0,
                        options->f0);
    if (options->closed_form && anisotropic)
        return LTC_FAIL(error, LTCFIT_BAD_CALL,
                        "a closed form holds an isotropic BRDF, and %s is anisotropic", name);
    if (options->closed_form && options->lobe_count != 1)
        return LTC_FAIL(error, LTCFIT_BAD_CALL, "a closed form holds one lobe");
    LTC_TRY(ltc_grid_verify(&options->grid, error));
    if (anisotropic != (ltcfit_grid_symmetry(&options->grid) == LTCFIT_ANISOTROPIC))
        return LTC_FAIL(error, LTCFIT_BAD_CALL, "%s needs the axes of an %s table", name,
                        anisotropic ? "anisotropic" : "isotropic");
    if (options->form.sheared && (anisotropic || options->lobe_count > 1 || options->closed_form ||
                                  brdf->model->flags & LTCFIT_MODEL_TRANSMITS))
        return LTC_FAIL(error, LTCFIT_BAD_CALL,
                        "a sheared table holds texels of one isotropic lobe above the surface");
    if (!objective->differentiate && (anisotropic || options->lobe_count > 1))
        return LTC_FAIL(error, LTCFIT_BAD_CALL,
                        "the objective %s fits one lobe to an isotropic BRDF", objective->name);
    return LTCFIT_OK;
}

/* Cells are first fitted in a form that can hold any of their lobes. */
static ltcfit_status start(const ltcfit_brdf *brdf, const ltcfit_fit_options *options, int lobes,
                           ltcfit_isa isa, ltc_fitting *fitting, ltcfit_error *error) {
    const ltc_objective *objective = ltc_objective_at(options->objective);
    *fitting = (ltc_fitting){brdf, brdf, objective, .isa = isa, .batches = objective->batches};
    fitting->skew_rule = ltc_skew_rule_for(options, ltc_is_anisotropic(brdf));
    if (options->closed_form || (!brdf->model->sample && objective->differentiate))
        fitting->batches *= 2;
    LTC_TRY(ltcfit_table_create(options->closed_form ? &ltc_closed_form_grid : &options->grid,
                                options->form, lobes, &fitting->table, error));
    ltcfit_table *table = fitting->table;
    const bool anisotropic = table->symmetry == LTCFIT_ANISOTROPIC;
    table->form.stores_m &= anisotropic;
    table->form.unit = anisotropic ? LTCFIT_UNIT_NONE : LTCFIT_UNIT_YY;
    table->brdf = ltcfit_brdf_label_of(brdf);
    table->f0 = options->f0;
    if (options->closed_form)
        fitting->point_of = ltc_closed_form_point;
    else if (objective->differentiate && !anisotropic)
        return ltc_smoother_create(table, &fitting->smoother, error);
    return LTCFIT_OK;
}

static ltcfit_status fit_two_lobes(const ltc_fitting *fitting, const ltcfit_fit_options *options,
                                   const ltc_runner *runner, ltcfit_error *error) {
    const ltc_runner first = ltc_runner_stage(runner, 0, 0.1),
                     second = ltc_runner_stage(runner, 0.1, 1);
    ltc_fitting single;
    ltcfit_status status = start(fitting->brdf, options, 1, fitting->isa, &single, error);
    if (status == LTCFIT_OK)
        status = ltc_visit_cells(&single, true, ltc_sweep, NULL, &first, error);
    if (status == LTCFIT_OK)
        status = ltc_split(fitting, single.table, &second, error);
    free(single.smoother);
    ltcfit_table_free(single.table);
    return status;
}

typedef struct reform {
    const ltcfit_table *table;
    ltcfit_form form;
} reform;

/* Puts the lobes in this form, with no more tilt than the filter can bear. */
static ltcfit_status reform_line(void *context, size_t line, ltcfit_error *error) {
    const ltcfit_table *table = ((const reform *)context)->table;
    const ltcfit_form form = ((const reform *)context)->form;
    const size_t count = (size_t)table->grid.axes[0].size * (size_t)table->lobe_count;
    const bool changes = !ltc_forms_store_alike(table->form, form);
    for (size_t i = line * count; i < (line + 1) * count; i++) {
        float *matrix = table->lobes[i].matrix;
        const ltc_mat3 w = ltc_form_load(table->form, matrix);
        const double limit = ltc_tilt_limit(w);
        if (!changes && !form.sheared && limit == 1)
            continue;
        /* A sheared lobe is so already, but for rounding. */
        const ltc_mat3 held =
            form.sheared ? ltc_sheared(w) : ltc_form_limit_tilt(form, ltc_reshaped(w, limit, 1));
        if (!ltc_form_store(form, held, matrix))
            return LTC_FAIL(
                error, LTCFIT_BAD_CALL,
                "this layout cannot hold the lobes of %s: the entry that it scales to 1 is not "
                "positive in all of them; choose a layout with another normalisation",
                table->brdf.name);
    }
    return LTCFIT_OK;
}

static ltcfit_status put_in_form(ltcfit_table *table, ltcfit_form form, const ltc_runner *runner,
                                 ltcfit_error *error) {
    LTC_TRY(ltc_run(runner, ltc_line_count(&table->grid, 0), reform_line, &(reform){table, form},
                    error));
    table->form = form;
    return LTCFIT_OK;
}

static ltcfit_status run_stages(ltc_fitting *fitting, const ltcfit_fit_options *options,
                                const ltc_runner *runner, ltcfit_table **result,
                                ltcfit_error *error) {
    ltcfit_table *table = fitting->table;
    const bool refines =
        fitting->objective->differentiate && !options->unrefined && !options->closed_form;
    const double middle = !refines ? 1 : table->symmetry == LTCFIT_ANISOTROPIC ? 0.3 : 0.8;
    const ltc_runner first = ltc_runner_stage(runner, 0, middle),
                     between = ltc_runner_stage(runner, middle, middle),
                     second = ltc_runner_stage(runner, middle, 1),
                     last = ltc_runner_stage(runner, 1, 1);
    LTC_TRY(table->lobe_count == 1 ? ltc_visit_cells(fitting, true, ltc_sweep, NULL, &first, error)
                                   : fit_two_lobes(fitting, options, &first, error));
    if (options->closed_form)
        return ltc_regress(table, &last, result, error);
    if (!ltc_forms_store_alike(table->form, options->form))
        LTC_TRY(put_in_form(table, options->form, &between, error));
    if (refines)
        LTC_TRY(ltc_refine(fitting, &second, error));
    if (fitting->smoother)
        LTC_TRY(ltc_smooth_until_quiet(fitting->smoother, ltc_is_simulated(fitting->brdf), &last,
                                       error));
    free(fitting->smoother);
    fitting->smoother = NULL;
    if (table->lobe_count == 2)
        LTC_TRY(ltc_visit_cells(fitting, true, ltc_share_fresnel, NULL, &last, error));
    LTC_TRY(put_in_form(table, options->form, &last, error));
    /* The verdict fails an isotropic table's singular blends, so such a table can be studied. */
    LTC_TRY(ltc_table_make_filterable(table, table->symmetry == LTCFIT_ANISOTROPIC, &last, error));
    *result = table;
    fitting->table = NULL;
    return LTCFIT_OK;
}

ltcfit_status ltc_fit_table(const ltcfit_brdf *brdf, const ltcfit_brdf *seed,
                            const ltcfit_fit_options *options, const ltc_runner *runner,
                            ltcfit_table **table, ltcfit_error *error) {
    ltc_fitting fitting;
    const ltcfit_brdf fitted = ltc_brdf_to_fit(brdf), fitted_seed = ltc_brdf_to_fit(seed);
    ltcfit_status status =
        start(&fitted, options, options->lobe_count, runner->runtime.isa, &fitting, error);
    fitting.seed = &fitted_seed;
    if (status == LTCFIT_OK)
        status = run_stages(&fitting, options, runner, table, error);
    free(fitting.smoother);
    ltcfit_table_free(fitting.table);
    return status;
}

ltcfit_status ltcfit_fit(const ltcfit_brdf *brdf, const ltcfit_fit_options *given,
                         const ltcfit_runtime *runtime, ltcfit_table **table, ltcfit_error *error) {
    LTC_NEED(error, table);
    *table = NULL;
    LTC_NEED(error, brdf);
    ltcfit_fit_options options = given ? *given : (ltcfit_fit_options){0};
    if (options.grid.axis_count == 0)
        options.grid = reference_grid;
    if (options.lobe_count == 0)
        options.lobe_count = 1;
    ltcfit_span *span =
        ltc_grid_in_range(&options.grid) ? (ltcfit_span *)ltc_grid_span(&options.grid) : NULL;
    const bool unspaced = span && !(span->middle > span->low && span->middle < span->high);
    if (unspaced)
        span->middle = (span->low + span->high) / 2;
    LTC_TRY(ltcfit_brdf_verify(brdf, error));
    LTC_TRY(verify_request(brdf, &options, error));
    if (options.f0 == 0)
        options.f0 = default_f0(brdf, &options);
    ltc_gsl_return_errors();
    ltc_runner runner = ltc_runner_of(runtime);
    ltc_crew_start(&runner);
    const ltcfit_status status =
        span ? ltc_fit_layers(brdf, &options, unspaced, &runner, table, error)
             : ltc_fit_table(brdf, brdf, &options, &runner, table, error);
    ltc_crew_end(&runner);
    return status;
}

ltcfit_status ltcfit_fit_closed_form(const ltcfit_brdf *brdf, const ltcfit_runtime *runtime,
                                     ltcfit_table **table, ltcfit_error *error) {
    return ltcfit_fit(brdf, &(ltcfit_fit_options){.closed_form = true}, runtime, table, error);
}
