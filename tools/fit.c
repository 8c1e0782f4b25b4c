#include "arguments.h"
#include "brdf_options.h"
#include "codegen/addon.h"
#include "fit/fitting.h"
#include "gate.h"
#include "layout_options.h"
#include "set_options.h"
#include "table/table.h"

// clang-format off
static const option_spec
    lobes_option = {"lobes", .value = "N",
        .help = "Lobes a texel, 1 or 2; two halve the error again, for twice the shading (default: "
                "1)"},
    objective_option = {"objective", .value = "NAME", .choice_at = ltc_objective_name,
        .help = "What to minimise; paper is the published method (default: l1)"},
    unrefined_option = {"unrefined",
        .help = "Keep each texel's own best lobe, for a shader that does not filter"},
    f0_option = {"f0", .value = "X",
        .help = "The reflectance that the lobes are shaped for, 0.01 to 1 (default: one that suits "
                "both metals and dielectrics)"};
// clang-format on

/* What passes through a surface is weighed by (1 - F0) (1 - (1 - V.H)^5), whose shape has no F0. */
static bool takes_f0(const ltcfit_model *model) {
    return !(model->flags & (LTCFIT_MODEL_NO_FRESNEL | LTCFIT_MODEL_TRANSMITS));
}

/* --f0, or 0 for the default. */
static double f0_of(const arguments *call, const brdf_set *set) {
    const double f0 = arg_number(call, &f0_option, LTCFIT_MIN_F0, 1, 0);
    bool applies = f0 == 0 || f0 == 1;
    for (size_t i = 0; i < set->count; i++)
        applies |= takes_f0(set->members[i].brdf.model);
    if (!applies)
        die(EXIT_WRONG_CALL, "--f0 cannot apply to %s, which is not a specular reflection",
            set->members[0].brdf.model->name);
    return f0;
}

static bool changes_no_texel(const option_spec *option) {
    static const option_spec *const specs[] = {
        &format_option, &binding_option, &shapes_option,  &shared_lights_option,
        &zstd_option,   &prefix_option,  &preview_option, &brdf_samples_option};
    for (size_t i = 0; i < LTC_COUNT(specs); i++)
        if (option == specs[i])
            return true;
    return option->unrecorded;
}

/* Whether this call is among the few that test_sound_fits.py checks: built-in models with default
 * options, a target, a preset, or GGX with two lobes or at a power of two from 32 to 256. */
static bool is_known_sound(const arguments *call, const ltcfit_store_options *storing) {
    const option_spec *chosen = NULL;
    for (const given_option *use = call->options; use < call->options + call->option_count; use++) {
        if (changes_no_texel(use->spec) || (use->spec == &brdf_option && !strchr(use->value, ':')))
            continue;
        if (chosen)
            return false;
        chosen = use->spec;
    }
    if (storing->closed_form || storing->formats >> LTCFIT_FORMAT_PNG & 1 ||
        (chosen && arg_given(call, &brdf_option)))
        return false;
    if (chosen == &target_option || chosen == &preset_option || chosen == &lobes_option)
        return !storing->formats;
    const ltcfit_axis *axes = storing->layout.grid.axes;
    const int side = axes[0].size;
    return !chosen || (chosen == &table_size_option && axes[1].size == side && side >= 32 &&
                       side <= 256 && (side & (side - 1)) == 0);
}

static int run(const arguments *call) {
    static brdf_set set;
    read_set(call, &set);
    const int lobe_count = arg_integer(call, &lobes_option, 1, LTCFIT_MAX_LOBES, 1);
    const ltcfit_store_options storing =
        store_options_to_fit(call, set.anisotropic, lobe_count, set.first_layers);
    const double f0 = f0_of(call, &set);
    ltcfit_fit_options fitting = {
        .lobe_count = lobe_count,
        .objective = (ltcfit_objective)arg_choice(call, &objective_option, LTCFIT_OBJECTIVE_L1),
        .unrefined = arg_given(call, &unrefined_option),
        .closed_form = storing.closed_form,
        .horizon = storing.layout.horizon,
    };
    if (storing.closed_form && (fitting.objective != LTCFIT_OBJECTIVE_L1 || fitting.unrefined))
        die(EXIT_WRONG_CALL, "--%s cannot apply to --format analytic, which has its own fit",
            fitting.unrefined ? "unrefined" : "objective paper");
    /* A web engine's add-on builds its table from a closed form. */
    fitting.closed_form |=
        fitting.objective == LTCFIT_OBJECTIVE_L1 && !fitting.unrefined && !storing.formats &&
        ltc_addon_takes(storing.target, &storing.layout, set.members[0].brdf.model);
    ltcfit_table *tables[LTCFIT_MAX_TABLES];
    static ltcfit_table layers[LTCFIT_MAX_TABLES];
    ltcfit_table *stored[LTCFIT_MAX_TABLES];
    size_t count = 0;
    bool simulated = false;
    for (size_t i = 0; i < set.count; i++) {
        const set_member *member = &set.members[i];
        simulated |= ltc_is_simulated(&member->brdf);
        shape_member(&set, i, &storing.layout, &fitting);
        fitting.f0 = takes_f0(member->brdf.model) ? f0 : 0;
        must(ltcfit_fit(&member->brdf, &fitting, &runner.runtime, &tables[i], &fault));
        memcpy(tables[i]->brdf.role, member->role, sizeof member->role);
        for (int layer = 0; layer < ltc_grid_layers(&fitting.grid); layer++, count++) {
            layers[count] = ltc_table_layer(tables[i], layer);
            /* Mending frees a closed form, so it must be given the table that owns one. */
            stored[count] = tables[i]->closed_form ? tables[i] : &layers[count];
        }
    }
    const gate rules = {call, &storing, .trusts_formulas = is_known_sound(call, &storing)};
    if (simulated || !rules.trusts_formulas)
        pass_gate(&rules, stored, NULL, count);
    store_tables(call, (const ltcfit_table *const *)stored, NULL, count, &storing);
    for (size_t i = 0; i < set.count; i++)
        ltcfit_table_free(tables[i]);
    return EXIT_SUCCESS;
}

const command_spec fit_command = {
    .name = "fit",
    .summary = "Fit a table, and write its textures, header and shader",
    .example = "ltcfit fit --target threejs -o table",
    OPTIONS(LAYOUT_OPTIONS, BRDF_OPTIONS, SET_OPTIONS, &f0_option, &lobes_option, &objective_option,
            &unrefined_option, &unchecked_option, RUNNING_OPTIONS),
    .run = run};
