#include "set_options.h"

#include "brdf/brdf.h"
#include "brdf_options.h"
#include "codegen/preset.h"
#include "layout_options.h"
#include "pack/targets.h"
#include "table/table.h"

// clang-format off
const option_spec
    preset_option = {"preset", .value = "NAME", .choice_at = ltc_preset_name,
        .help = "Write every table of this material model, and a shader that lights all its layers"},
    vary_option = {"vary", .value = "NAME=LO:HI:N",
        .help = "Fit N layers over a parameter of each BRDF that has it, for the shader to blend; repeatable"},
    anisotropic_size_option = {"anisotropic-size", .value = "N|AxBxCxD",
        .help = "The size of a set's anisotropic tables, where --size is that of its isotropic ones (default: 8, or 16x16x10x8 for a preset)"};
// clang-format on

enum { WORD_SIZE = 256 };

/* Of a preset's anisotropic table. Its three tiles stay within the 256 slices of OpenGL ES 3.0. */
static const int preset_sizes[LTCFIT_MAX_AXES] = {16, 16, 10, 8};

static size_t index_of(const set_member *member, const ltcfit_param *param) {
    return (size_t)(param - member->brdf.model->params);
}

static set_member *add_member(const arguments *call, brdf_set *set, const ltcfit_model *model) {
    if (set->count == LTC_COUNT(set->members))
        die(EXIT_WRONG_CALL, "a set holds at most %zu tables", set->count);
    set->members[set->count] = (set_member){.brdf = ltcfit_brdf_of(model)};
    ltc_target_set_brdf(target_of(call), &set->members[set->count].brdf);
    return &set->members[set->count++];
}

/* [ROLE=]MODEL[:K=V]... */
static void read_member(const arguments *call, const char *text, brdf_set *set) {
    char role[WORD_SIZE] = "", word[WORD_SIZE], value[WORD_SIZE];
    if (text[strcspn(text, "=:")] == '=')
        text = split_at(text, "=", role, sizeof role);
    text = split_at(text, strchr(text, '=') ? ":" : "", word, sizeof word);
    set_member *member = add_member(call, set, model_called(call, word));
    ltcfit_brdf_label label = {0};
    ltc_format(label.role, sizeof label.role, "%s", role);
    if (strcmp(label.role, role) != 0 || ltc_set_verify(&label, 1, &fault) != LTCFIT_OK)
        die(EXIT_WRONG_CALL,
            "--brdf: '%s' cannot name a table; give up to %zu letters, digits, - and _", role,
            sizeof label.role - 1);
    memcpy(member->role, label.role, sizeof member->role);
    while (text) {
        char setting[WORD_SIZE];
        text = split_at(text, ":", setting, sizeof setting);
        split_setting(&brdf_option, setting, word, value, WORD_SIZE);
        if (ltcfit_brdf_set(&member->brdf, word, value, &fault) != LTCFIT_OK)
            die(EXIT_WRONG_CALL, "--brdf: %s", fault.message);
        member->given[index_of(member, ltc_model_param(member->brdf.model, word))] = true;
    }
}

static void read_members(const arguments *call, const char *text, brdf_set *set) {
    while (text) {
        char member[4 * WORD_SIZE];
        text = split_at(text, ",", member, sizeof member);
        read_member(call, member, set);
    }
}

/* The parameter, if the member has it and leaves it to the options. */
static const ltcfit_param *open_param(const set_member *member, const char *name) {
    const ltcfit_param *param = ltc_model_param(member->brdf.model, name);
    return param && !member->given[index_of(member, param)] ? param : NULL;
}

static _Noreturn void refuse_unused(const option_spec *option, const char *name,
                                    const brdf_set *set) {
    ltcfit_brdf brdfs[LTCFIT_MAX_TABLES];
    for (size_t i = 0; i < set->count; i++) {
        brdfs[i] = set->members[i].brdf;
        if (ltc_model_param(brdfs[i].model, name))
            die(EXIT_WRONG_CALL, "--%s: each BRDF that has '%s' is given a value of its own",
                option->name, name);
    }
    refuse_param(option, name, brdfs, set->count);
}

static ltcfit_axis axis_of(const char *text) {
    ltcfit_axis axis = {.kind = LTCFIT_AXIS_PARAMETER, .span.middle = NAN};
    const char *at = split_at(text, "=", axis.span.name, sizeof axis.span.name);
    double numbers[3] = {0};
    for (int i = 0; at && i < 3; i++) {
        char *end;
        numbers[i] = strtod(at, &end);
        const char *next = end + strspn(end, " ");
        at = end > at && *next == (i < 2 ? ':' : '\0') ? next + (i < 2) : NULL;
    }
    if (!at || !(numbers[0] < numbers[1]) || !isfinite(numbers[1] - numbers[0]) ||
        numbers[2] != floor(numbers[2]) || numbers[2] < LTCFIT_MIN_SIDE ||
        numbers[2] > LTCFIT_MAX_TABLES)
        die(EXIT_WRONG_CALL,
            "--vary cannot be '%s'; give NAME=LO:HI:N with LO under HI and %d to %d layers, as in "
            "ior=1.2:2:9",
            text, LTCFIT_MIN_SIDE, LTCFIT_MAX_TABLES);
    axis.span.low = numbers[0];
    axis.span.high = numbers[1];
    axis.size = (int)numbers[2];
    return axis;
}

static void vary(const char *text, brdf_set *set) {
    const ltcfit_axis axis = axis_of(text);
    bool taken = false;
    for (set_member *member = set->members; member < set->members + set->count; member++) {
        if (!open_param(member, axis.span.name))
            continue;
        if (member->varied.size && !ltc_same_name(member->varied.span.name, axis.span.name))
            die(EXIT_WRONG_CALL, "--vary: a table varies one parameter, and %s already varies %s",
                member->brdf.model->name, member->varied.span.name);
        member->varied = axis;
        taken = true;
    }
    if (!taken)
        refuse_unused(&vary_option, axis.span.name, set);
}

static void set_param(const char *text, brdf_set *set) {
    char name[WORD_SIZE], value[WORD_SIZE];
    split_setting(&param_option, text, name, value, WORD_SIZE);
    bool taken = false;
    for (set_member *member = set->members; member < set->members + set->count; member++) {
        if (!open_param(member, name))
            continue;
        if (ltc_same_name(member->varied.span.name, name))
            die(EXIT_WRONG_CALL, "--param cannot fix %s, which this fit varies; see --vary", name);
        if (ltcfit_brdf_set(&member->brdf, name, value, &fault) != LTCFIT_OK)
            die(EXIT_WRONG_CALL, "--param: %s", fault.message);
        taken = true;
    }
    if (!taken)
        refuse_unused(&param_option, name, set);
}

static const char *title_of(const set_member *member) {
    return *member->role ? member->role : member->brdf.model->name;
}

/* Shader constants are named after titles, and have _ for -. */
static bool are_namesakes(const set_member *a, const set_member *b) {
    char titles[2][WORD_SIZE];
    for (int i = 0; i < 2; i++) {
        ltc_format(titles[i], WORD_SIZE, "%s", title_of(i ? b : a));
        for (char *dash; (dash = strchr(titles[i], '-'));)
            *dash = '_';
    }
    return ltc_same_name(titles[0], titles[1]);
}

/* A model that comes again with other parameters and no role is numbered, as in ggx-2. */
static void name_members(brdf_set *set) {
    for (set_member *member = set->members; member < set->members + set->count; member++) {
        int number = 1;
        for (const set_member *before = set->members; before < member; before++) {
            if (*member->role || before->brdf.model != member->brdf.model)
                continue;
            bool same = !*before->role && before->varied.size == member->varied.size;
            for (size_t i = 0; i < member->brdf.model->param_count; i++)
                same &= before->brdf.params[i] == member->brdf.params[i];
            if (same)
                die(EXIT_WRONG_CALL, "--brdf gives the BRDF %s twice", title_of(member));
            number++;
        }
        bool taken = false;
        for (const set_member *before = set->members; before < member; before++)
            taken |= are_namesakes(before, member);
        if (taken && number > 1)
            ltc_format(member->role, sizeof member->role, "%.40s-%d", member->brdf.model->name,
                       number);
        for (const set_member *before = set->members; before < member; before++)
            if (are_namesakes(before, member))
                die(EXIT_WRONG_CALL, "--brdf names two tables %s", title_of(member));
    }
}

static void part_by_symmetry(const arguments *call, brdf_set *set) {
    size_t isotropic = 0, layers[2] = {0};
    for (size_t i = 0; i < set->count; i++) {
        const set_member member = set->members[i];
        const bool anisotropic = ltc_is_anisotropic(&member.brdf);
        layers[anisotropic] += member.varied.size ? (size_t)member.varied.size : 1;
        if (anisotropic)
            continue;
        memmove(&set->members[isotropic + 1], &set->members[isotropic],
                (i - isotropic) * sizeof member);
        set->members[isotropic++] = member;
    }
    if (layers[0] + layers[1] > LTCFIT_MAX_TABLES)
        die(EXIT_WRONG_CALL, "a set holds at most %d tables, counting each layer, not %zu",
            LTCFIT_MAX_TABLES, layers[0] + layers[1]);
    set->anisotropic = isotropic == 0;
    set->first_layers = layers[set->anisotropic];
    const bool mixed = layers[0] > 0 && layers[1] > 0;
    if (mixed && arg_given(call, &target_option))
        die(EXIT_WRONG_CALL, "no --target holds isotropic and anisotropic tables together");
    if (!mixed && arg_given(call, &anisotropic_size_option))
        die(EXIT_WRONG_CALL, "--anisotropic-size is for a set of both kinds of table; use --size");
    const ltcfit_target *usual;
    must(ltcfit_target_find("aniso", &usual, &fault));
    set->second = usual->layout;
    for (int axis = 0; arg_given(call, &preset_option) && axis < set->second.grid.axis_count;
         axis++)
        set->second.grid.axes[axis].size = preset_sizes[axis];
    read_sizes(call, &anisotropic_size_option, &set->second.grid);
}

void read_set(const arguments *call, brdf_set *set) {
    const int index = arg_choice(call, &preset_option, -1);
    const ltc_preset *preset = index < 0 ? NULL : ltc_preset_at((size_t)index);
    set->count = 0;
    if (preset) {
        read_members(call, preset->brdfs, set);
        vary(preset->vary, set);
    }
    const char *text;
    for (size_t nth = 0; (text = arg_nth(call, &brdf_option, nth)); nth++)
        read_members(call, text, set);
    const ltcfit_model *model;
    for (size_t nth = 0; (model = plugin_model(call, nth)); nth++) {
        bool named = false;
        for (size_t i = 0; i < set->count; i++)
            named |= set->members[i].brdf.model == model;
        if (!named)
            add_member(call, set, model);
    }
    const ltcfit_target *target = target_of(call);
    if (set->count == 0)
        add_member(call, set,
                   target && target->layout.form.sheared ? ltc_usual_model(&target->layout)
                                                         : &ltc_model_ggx.model);
    for (size_t nth = 0; (text = arg_nth(call, &vary_option, nth)); nth++)
        vary(text, set);
    for (size_t nth = 0; (text = arg_nth(call, &param_option, nth)); nth++)
        set_param(text, set);
    name_members(set);
    part_by_symmetry(call, set);
}

void shape_member(const brdf_set *set, size_t index, const ltcfit_layout *first,
                  ltcfit_fit_options *options) {
    const set_member *member = &set->members[index];
    const ltcfit_layout *layout =
        ltc_is_anisotropic(&member->brdf) == set->anisotropic ? first : &set->second;
    options->grid = layout->grid;
    options->form = layout->form;
    if (member->varied.size)
        options->grid.axes[options->grid.axis_count++] = member->varied;
}
