#include "brdf_options.h"

#include "base/runtime.h"
#include "brdf/brdf.h"
#include "brdf/tabulated.h"
#include "io/files.h"

#define MOST_ALBEDO 1.2 /* noise and a coarse grid stay under it */

enum { NAME_SIZE = sizeof((ltcfit_brdf_label *)0)->name };

static const char *model_name(size_t index) {
    const ltcfit_model *model = ltcfit_model_at(index);
    return model ? model->name : NULL;
}

// clang-format off
const option_spec
    brdf_option = {"brdf", .value = "NAME", .choice_at = model_name,
        .help = "The BRDF (default: the table's own, or ggx); fit takes several, each perhaps with "
                "a name and parameters, as in ggx,water=ggx-transmit:ior=1.33"},
    param_option = {"param", .value = "K=V",
        .help = "Set a parameter of each BRDF that has it; repeatable; see `ltcfit list brdfs`"},
    plugin_option = {"plugin", .value = "FILE",
        .help = "Load a BRDF from GLSL source, a shared library, or values as in a.npy or "
                "a.npy+a.glsl; repeatable"};
// clang-format on

typedef struct model_list {
    const ltcfit_model *models[MAX_PLUGINS];
    size_t count;
} model_list;

static const ltcfit_model *model_named(const model_list *list, const char *name) {
    for (size_t i = 0; i < list->count; i++)
        if (ltc_same_name(list->models[i]->name, name))
            return list->models[i];
    return NULL;
}

static const ltcfit_model *model_of_library(const char *path) {
    ltcfit_plugin plugin;
    const ltcfit_status status = ltcfit_plugin_open(path, &plugin, &fault);
    if (status == LTCFIT_BAD_FILE && !ltc_name_contains(ltc_path_name(path), ".so") &&
        !ltc_path_has_extension(path, "dll"))
        die(EXIT_BAD_FILE,
            "%s does not load as a shared library. --plugin also takes a GLSL function in a .glsl "
            "file, or values in an .npy file (see `ltcfit directions`)",
            path);
    must(status);
    return plugin.model;
}

/* A model that is no library takes its file's name, which is kept in `name`. */
static const ltcfit_model *load_model(const char *given, char *name) {
    const char *shader = strstr(given, ".npy+");
    char path[LTC_PATH_SIZE];
    ltc_format(path, sizeof path, "%.*s", shader ? (int)(shader - given) + 4 : LTC_PATH_SIZE,
               given);
    ltc_format(name, NAME_SIZE, "%s", ltc_path_name(path));
    for (char *at = name; (at = strpbrk(at, ",=\t\r\n"));)
        *at = '_';
    const bool values = ltc_path_has_extension(path, "npy");
    if (!values && !ltc_path_has_extension(path, "glsl"))
        return model_of_library(given);
    ltcfit_model *model = values ? model_of_values(path, name) : model_of_glsl(given, name);
    if (shader)
        give_shader(model, shader + strlen(".npy+"));
    const double albedo = ltc_tabulated_albedo(model);
    if (albedo > MOST_ALBEDO)
        ltc_warn(&runner,
                 "%s reflects %.2f times the light that arrives. Was the cosine forgotten? The "
                 "values must be the BRDF times the light's z",
                 path, albedo);
    return model;
}

/* Plug-ins are loaded once, and stay until the command ends. */
static model_list plugged_in(const arguments *call) {
    static model_list list;
    static char names[MAX_PLUGINS][NAME_SIZE];
    for (const char *path; (path = arg_nth(call, &plugin_option, list.count));) {
        if (list.count == MAX_PLUGINS)
            die(EXIT_WRONG_CALL, "a call takes at most %d BRDFs", MAX_PLUGINS);
        const ltcfit_model *model = load_model(path, names[list.count]);
        if (model_named(&list, model->name))
            die(EXIT_WRONG_CALL, "--plugin gives the BRDF %s twice", model->name);
        list.models[list.count++] = model;
    }
    return list;
}

static const ltcfit_model *find_model(const model_list *plugins, const char *name) {
    const ltcfit_model *model = model_named(plugins, name);
    return model || ltcfit_model_find(name, &model, &fault) == LTCFIT_OK ? model : NULL;
}

const char *split_at(const char *text, const char *separator, char *word, size_t size) {
    text += strspn(text, " ");
    size_t length = strcspn(text, separator);
    const char *rest = text[length] ? text + length + 1 : NULL;
    while (length > 0 && text[length - 1] == ' ')
        length--;
    snprintf(word, size, "%.*s", (int)length, text);
    return rest;
}

void split_setting(const option_spec *option, const char *text, char *name, char *value,
                   size_t size) {
    const char *rest = split_at(text, "=", name, size);
    if (!rest)
        die(EXIT_WRONG_CALL, "--%s cannot be '%s'; give K=V, as in ior=1.5", option->name, text);
    split_at(rest, "", value, size);
}

const ltcfit_model *plugin_model(const arguments *call, size_t nth) {
    const model_list plugins = plugged_in(call);
    return nth < plugins.count ? plugins.models[nth] : NULL;
}

const ltcfit_model *model_called(const arguments *call, const char *name) {
    const model_list plugins = plugged_in(call);
    const ltcfit_model *model = find_model(&plugins, name);
    if (!model)
        die(EXIT_WRONG_CALL, "--brdf: %s", fault.message);
    return model;
}

/* Appends a model's parameters, as in "ior=1.5 (0.25 to 4)". */
static void describe_params(const ltcfit_model *model, char *text, size_t size) {
    const ltcfit_brdf standard = ltcfit_brdf_of(model);
    const ltcfit_brdf_label label = ltcfit_brdf_label_of(&standard);
    for (int i = 0; i < label.param_count; i++) {
        char allowed[512];
        ltc_param_allowed(&model->params[i], allowed, sizeof allowed);
        const size_t used = strlen(text);
        snprintf(text + used, size - used, "%s%s=%s (%s)", i ? ", " : "", label.params[i].name,
                 label.params[i].value, allowed);
    }
}

void refuse_param(const option_spec *option, const char *name, const ltcfit_brdf *brdfs,
                  size_t count) {
    char known[2048] = "";
    for (size_t i = 0; i < count; i++) {
        const ltcfit_model *model = brdfs[i].model;
        const size_t used = strlen(known);
        snprintf(known + used, sizeof known - used, "; %s takes %s", model->name,
                 model->param_count ? "" : "none");
        describe_params(model, known, sizeof known);
    }
    die(EXIT_WRONG_CALL, "--%s: there is no parameter '%s'%s", option->name, name, known);
}

/* A layer of a table keeps its own value of the parameter that the table varies. */
static void apply_params(const arguments *call, const ltcfit_brdf_label *label, ltcfit_brdf *brdf) {
    const char *text;
    for (size_t nth = 0; (text = arg_nth(call, &param_option, nth)); nth++) {
        char name[256], value[256];
        split_setting(&param_option, text, name, value, sizeof name);
        if (!ltc_model_param(brdf->model, name) && *label->role && !arg_given(call, &brdf_option))
            die(EXIT_WRONG_CALL, "--param: the table %s has no '%s'; pick one that has with --brdf",
                label->role, name);
        if (!ltc_model_param(brdf->model, name))
            refuse_param(&param_option, name, brdf, 1);
        if (!ltc_same_name(name, label->span.name) &&
            ltcfit_brdf_set(brdf, name, value, &fault) != LTCFIT_OK)
            die(EXIT_WRONG_CALL, "--param: %s", fault.message);
    }
}

bool param_value(const arguments *call, const char *name, double *number) {
    const char *text;
    bool given = false;
    for (size_t nth = 0; (text = arg_nth(call, &param_option, nth)); nth++) {
        char key[256], value[256], *end;
        split_setting(&param_option, text, key, value, sizeof key);
        if (!ltc_same_name(key, name))
            continue;
        *number = strtod(value, &end);
        if (end == value || *end)
            die(EXIT_WRONG_CALL, "--param: %s cannot be '%s'; give a number", name, value);
        given = true;
    }
    return given;
}

static bool plugin_only_serves;

void let_plugin_serve_set(void) { plugin_only_serves = true; }

const char *brdf_asked_for(const arguments *call) {
    const char *name = arg_text(call, &brdf_option);
    const model_list plugins = plugged_in(call);
    if (!name)
        return plugins.count == 1 && !plugin_only_serves ? plugins.models[0]->name : NULL;
    if (strchr(name, ',') || arg_nth(call, &brdf_option, 1))
        die(EXIT_WRONG_CALL, "%s takes one --brdf", call->command->name);
    const ltcfit_model *model = find_model(&plugins, name);
    for (size_t i = 0; i < plugins.count; i++)
        if (model && plugins.models[i] != model)
            die(EXIT_WRONG_CALL, "--plugin gives the BRDF %s, and --brdf asks for %s; give one",
                plugins.models[i]->name, name);
    /* A plug-in's table can be picked by name without its code, which converting does not need. */
    return model ? model->name : name;
}

static const ltcfit_model *model_for_table(const arguments *call, const ltcfit_table *table) {
    const char *own = table->brdf.name, *asked = brdf_asked_for(call);
    if (asked && !ltc_same_name(asked, own) && !ltc_same_name(asked, table->brdf.role))
        return model_called(call, asked);
    if (!*own)
        return model_called(call, table->symmetry == LTCFIT_ANISOTROPIC ? "ggx-aniso" : "ggx");
    const model_list plugins = plugged_in(call);
    const ltcfit_model *model = find_model(&plugins, own);
    if (!model)
        die(EXIT_WRONG_CALL,
            "the table was fitted to '%s', which is not built in; give its file with --plugin "
            "FILE, or compare with another BRDF by --brdf NAME",
            own);
    return model;
}

ltcfit_brdf brdf_as_labelled(const ltcfit_model *model, const ltcfit_brdf_label *label) {
    ltcfit_brdf brdf = ltcfit_brdf_of(model);
    const bool same_model = strcmp(model->name, label->name) == 0;
    for (int i = 0; same_model && i < label->param_count; i++) {
        if (ltcfit_brdf_set(&brdf, label->params[i].name, label->params[i].value, &fault) !=
            LTCFIT_OK)
            die(EXIT_BAD_FILE, "the table's manifest does not match its BRDF: %s", fault.message);
    }
    return brdf;
}

ltcfit_brdf brdf_for_table(const arguments *call, const ltcfit_table *table) {
    const ltcfit_brdf_label *label = &table->brdf;
    ltcfit_brdf brdf = brdf_as_labelled(model_for_table(call, table), label);
    apply_params(call, label, &brdf);
    must(ltcfit_brdf_verify(&brdf, &fault));
    return brdf;
}

void print_brdfs(void) {
    const ltcfit_model *model;
    for (size_t i = 0; (model = ltcfit_model_at(i)); i++) {
        char params[512] = "";
        describe_params(model, params, sizeof params);
        printf("%-17s %s [%s]%s%s\n", model->name, model->summary, model->citation,
               *params ? " --param " : "", params);
    }
}
