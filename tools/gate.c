#include "gate.h"

#include "brdf_options.h"
#include "bundle/bundle.h"
#include "check/check.h"
#include "light_options.h"
#include "set_input.h"
#include "table/table.h"

const option_spec unchecked_option = {
    .name = "unchecked", .help = "Write the table even if check would fail it, for study"};

/* Returns false if the table's model is neither built in nor among the call's plug-ins. */
static bool find_brdf(const arguments *call, const ltcfit_table *table, ltcfit_brdf *brdf) {
    const ltcfit_brdf_label *label = &table->brdf;
    const ltcfit_model *model;
    for (size_t nth = 0; (model = plugin_model(call, nth)); nth++)
        if (ltc_same_name(model->name, label->name)) {
            *brdf = brdf_as_labelled(model, label);
            return true;
        }
    if (*label->name)
        return ltc_brdf_of_label(label, brdf);
    *brdf = brdf_for_table(call, table);
    return true;
}

static bool is_trusted(const gate *rules, const ltcfit_brdf *brdf) {
    return rules->trusts_formulas && !ltc_is_simulated(brdf);
}

static ltcfit_verdict judge(const gate *rules, ltcfit_table table, bool blend) {
    ltcfit_verdict verdict = {0};
    ltcfit_brdf brdf;
    if (find_brdf(rules->call, &table, &brdf)) {
        if (is_trusted(rules, &brdf))
            return verdict;
        ltcfit_loaded stored = {.table = &table,
                                .layout = rules->options->layout,
                                .target = rules->options->target,
                                .from_manifest = true};
        const ltc_candidate candidate = {&table, integrator_of(rules->call, &stored, &brdf)};
        must((blend ? ltc_judge_blend : ltc_find_failures)(&candidate, &brdf, &runner.runtime,
                                                           &verdict, &fault));
        return verdict;
    }
    ltcfit_faults faults;
    must(ltc_find_faults(&table, false, &runner, &faults, &fault));
    if (faults.singular > 0)
        ltc_verdict_fail(&verdict, "%zu texels are singular", faults.singular);
    printf("Note: the table was not checked against %s, which is not built in, and its shaders "
           "lack that BRDF; --plugin gives it.\n",
           table.brdf.name);
    return verdict;
}

/* An add-on evaluates the closed form at each texel, so it misses any mending of blends. */
static ltcfit_verdict judge_addon(const gate *rules, const ltcfit_table *table) {
    ltcfit_table *built;
    must(ltc_closed_form_table(table->closed_form, &built, &fault));
    ltcfit_table texels = *built;
    texels.closed_form = NULL;
    texels.brdf = table->brdf;
    texels.f0 = table->f0;
    const ltcfit_verdict verdict = judge(rules, texels, false);
    ltcfit_table_free(built);
    return verdict;
}

static char failure[1024];

static bool blends_fail(const gate *rules, const ltcfit_table *stack) {
    const ltcfit_span *span = ltc_grid_span(&stack->grid);
    const int gaps = ltc_grid_layers(&stack->grid) - 1;
    for (int gap = 0; gap < gaps; gap++) {
        const double value = ltc_span_value(span, (gap + 0.5) / gaps);
        ltcfit_table *blend;
        must(ltcfit_table_slice(stack, value, &blend, &fault));
        const ltcfit_verdict verdict = judge(rules, *blend, true);
        ltcfit_table_free(blend);
        if (verdict.failure_count == 0)
            continue;
        ltc_format(failure, sizeof failure,
                   "%s between its layers, at %s = %.4g: %s; use more layers or a narrower range",
                   ltc_label_title(&stack->brdf), span->name, value, verdict.failures[0]);
        return true;
    }
    return false;
}

static bool bundle_fails(const gate *rules, ltc_bundle *bundle, bool named, bool halfway) {
    const ltcfit_store_options *options = &bundle->request.options;
    const gate as_bundled = {rules->call, options, rules->trusts_formulas};
    ltc_packed packed;
    if (!options->closed_form)
        must(ltc_bundle_texels(bundle, ltc_request_first_encoding(&bundle->request), &packed,
                               &fault));
    bool fails = false;
    ltcfit_table *stack = NULL;
    for (int i = 0; i < options->layout.table_count && !fails; i++) {
        const ltcfit_table *exact = bundle->tables[i];
        const ltcfit_brdf_label *label = &exact->brdf;
        ltcfit_table *rounded = NULL;
        if (!options->closed_form)
            must(ltc_unpack(&packed, i, &rounded, &fault));
        ltcfit_table stored = rounded ? *rounded : *exact;
        stored.brdf = *label;
        stored.f0 = exact->f0;
        ltcfit_verdict verdict = judge(&as_bundled, stored, false);
        if (verdict.failure_count == 0 && ltc_bundle_has_addon(bundle))
            verdict = judge_addon(&as_bundled, exact);
        const int last = verdict.failure_count - 1; /* that one names a remedy, if any does */
        if ((fails = last >= 0))
            ltc_format(failure, sizeof failure, "%s%s%s%s%s", named ? table_title(label) : "",
                       named ? ": " : "", verdict.failures[0], last > 0 ? "; and " : "",
                       last > 0 ? verdict.failures[last] : "");
        const ltcfit_axis axis = {LTCFIT_AXIS_PARAMETER, label->layer_count, .span = label->span};
        if (halfway && label->layer_count > 0)
            must(ltc_stack_layer(&stack, &axis, label->layer, &stored, &fault));
        ltcfit_table_free(rounded);
        if (stack && (fails || label->layer + 1 == label->layer_count)) {
            fails = fails || blends_fail(&as_bundled, stack);
            ltcfit_table_free(stack);
            stack = NULL;
        }
    }
    return fails;
}

static const char *first_failure(const gate *rules, const ltcfit_table *const *tables, size_t count,
                                 bool halfway) {
    ltc_bundle *bundle = allocate(1, sizeof *bundle);
    must(ltc_bundle_open(tables, count, rules->options, bundle, &fault));
    const bool fails = bundle_fails(rules, bundle, count > 1, halfway) ||
                       (bundle->second && bundle_fails(rules, bundle->second, true, halfway));
    ltc_bundle_free(bundle);
    return fails ? failure : NULL;
}

/* Returns how many texels changed. */
static size_t mend_table(const gate *rules, ltcfit_table *table) {
    ltcfit_brdf brdf;
    if (!find_brdf(rules->call, table, &brdf) || is_trusted(rules, &brdf))
        return 0;
    free(table->closed_form); /* the mended texels no longer follow it */
    table->closed_form = NULL;
    ltcfit_table *before;
    must(ltcfit_table_convert(table, &table->grid, table->form, &before, &fault));
    must(ltc_mend_texels(table, &brdf, &runner, &fault));
    size_t changed = 0;
    for (size_t cell = 0; cell < ltcfit_grid_cells(&table->grid); cell++)
        /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): untouched floats keep their bits
         */
        changed += memcmp(ltc_cell_lobes(table, cell), ltc_cell_lobes(before, cell),
                          (size_t)table->lobe_count * sizeof *table->lobes) != 0;
    ltcfit_table_free(before);
    return changed;
}

/* Another program's table is mended only of the flaws that converting it has added. */
static bool may_mend(const arguments *call, const ltcfit_loaded *source) {
    const ltcfit_store_options as_read = {.target = source->target, .layout = source->layout};
    const gate rules = {call, &as_read, .trusts_formulas = false};
    return source->from_manifest || judge(&rules, *source->table, false).failure_count == 0;
}

void pass_gate(const gate *rules, ltcfit_table *const *tables, const ltcfit_loaded *sources,
               size_t count) {
    const ltcfit_table *const *judged = (const ltcfit_table *const *)tables;
    const bool halfway = !sources;
    if (arg_given(rules->call, &unchecked_option) || !first_failure(rules, judged, count, halfway))
        return;
    char flaw[sizeof failure];
    memcpy(flaw, failure, sizeof flaw);
    size_t mended = 0;
    for (size_t i = 0; !rules->options->closed_form && i < count; i++)
        if (!sources || may_mend(rules->call, &sources[i]))
            mended += mend_table(rules, tables[i]);
    if (mended == 0 || first_failure(rules, judged, count, halfway))
        die(EXIT_FAILED_CHECK,
            "nothing was written, as check would fail the result: %s (--unchecked writes it for "
            "study)",
            failure);
    printf("Mended %zu texels, as check would have failed the result: %s.\n", mended, flaw);
}
