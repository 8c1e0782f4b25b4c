/* Where models come from, built in or from a plug-in; what any descriptor must hold; and a
 * model's parameters, to and from text. */
#include "base/system.h"
#include "brdf/brdf.h"

static const ltc_built_in *const models[] = {
    &ltc_model_ggx,           &ltc_model_ggx_aniso,
    &ltc_model_ggx_separable, &ltc_model_ggx_multiscatter,
    &ltc_model_ggx_transmit,  &ltc_model_beckmann,
    &ltc_model_cook_torrance, &ltc_model_ward,
    &ltc_model_blinn_phong,   &ltc_model_disney_diffuse,
    &ltc_model_oren_nayar,    &ltc_model_charlie,
    &ltc_model_sheen_volume,
};

const ltcfit_model *ltcfit_model_at(size_t index) {
    return index < LTC_COUNT(models) ? &models[index]->model : NULL;
}

bool ltc_model_is_built_in(const ltcfit_model *model) {
    for (size_t i = 0; i < LTC_COUNT(models); i++)
        if (&models[i]->model == model)
            return true;
    return model == &ltc_model_sheen_volume_fitted.model;
}

bool ltc_is_simulated(const ltcfit_brdf *brdf) {
    return ltc_model_is_built_in(brdf->model) && ((const ltc_built_in *)brdf->model)->second_run;
}

ltcfit_brdf ltc_brdf_to_fit(const ltcfit_brdf *brdf) {
    const ltc_built_in *own = (const ltc_built_in *)brdf->model;
    return ltc_is_simulated(brdf) ? ltcfit_brdf_of(&own->second_run->model) : *brdf;
}

ltcfit_status ltcfit_model_find(const char *name, const ltcfit_model **model, ltcfit_error *error) {
    LTC_NEED(error, name, model);
    char known[512] = "";
    for (size_t i = 0; i < LTC_COUNT(models); i++) {
        if (ltc_same_name(models[i]->model.name, name)) {
            *model = &models[i]->model;
            return LTCFIT_OK;
        }
        ltc_list_add(known, sizeof known, models[i]->model.name);
    }
    return LTC_FAIL(error, LTCFIT_BAD_CALL, "no built-in BRDF is named '%s'; choose from %s", name,
                    known);
}

/* A name must reach a label whole, and be one word on a command line. */
static bool is_name(const char *name, size_t size) {
    return name && *name && strlen(name) < size && !strpbrk(name, ",=\t\r\n");
}

static bool has_usable_names(const ltcfit_param *param) {
    const ltcfit_brdf_label *label = NULL;
    for (size_t i = 0; param->choices && param->choices[i]; i++)
        if (!is_name(param->choices[i], sizeof label->params[0].value))
            return false;
    return is_name(param->name, sizeof label->params[0].name);
}

static const char *flaw_of(const ltcfit_model *model) {
    if (!model->evaluate)
        return "has no evaluate()";
    if (model->sample && !model->density)
        return "has sample() but no density()";
    if (ltc_model_shader(model) && (model->schlick || model->flags & LTCFIT_MODEL_TRANSMITS))
        return "has shader text, which needs a model that reflects and has no schlick()";
    if (model->param_count > LTCFIT_MAX_PARAMS)
        return "has more than LTCFIT_MAX_PARAMS parameters";
    if (model->param_count > 0 && !model->params)
        return "has a param_count but no params";
    for (size_t i = 0; i < model->param_count; i++)
        if (!has_usable_names(&model->params[i]))
            return "needs names of 1 to 47 bytes, without ',' or '=', for its parameters and "
                   "choices";
    return NULL;
}

ltcfit_status ltc_model_verify(const ltcfit_model *model, ltcfit_error *error) {
    const ltcfit_brdf_label *label = NULL;
    if (model->version < 1 || model->version > LTCFIT_MODEL_VERSION)
        return LTC_FAIL(error, LTCFIT_BAD_MODEL,
                        "the BRDF's descriptor has version %u, and this ltcfit takes 1 to %d; "
                        "set .version = LTCFIT_MODEL_VERSION and build it with this ltcfit.h",
                        (unsigned)model->version, LTCFIT_MODEL_VERSION);
    if (!is_name(model->name, sizeof label->name))
        return LTC_FAIL(error, LTCFIT_BAD_MODEL,
                        "the BRDF needs a name of 1 to 127 bytes, without ',' or '='");
    const char *flaw = flaw_of(model);
    return flaw ? LTC_FAIL(error, LTCFIT_BAD_MODEL, "the BRDF %s %s", model->name, flaw)
                : LTCFIT_OK;
}

static ltcfit_status verify_exported(const ltcfit_model *model, ltcfit_error *error) {
    if (!model)
        return LTC_FAIL(error, LTCFIT_BAD_MODEL,
                        "it lacks the symbol ltcfit_plugin_model; define "
                        "`const ltcfit_model ltcfit_plugin_model` after including ltcfit.h");
    LTC_TRY(ltc_model_verify(model, error));
    /* Its tables would later be checked against the built-in model. */
    const ltcfit_model *built_in;
    if (ltcfit_model_find(model->name, &built_in, NULL) == LTCFIT_OK)
        return LTC_FAIL(error, LTCFIT_BAD_MODEL,
                        "%s is the name of a built-in BRDF; choose another", model->name);
    const ltcfit_brdf standard = ltcfit_brdf_of(model);
    return ltc_params_verify(&standard, error);
}

ltcfit_status ltcfit_plugin_open(const char *path, ltcfit_plugin *plugin, ltcfit_error *error) {
    LTC_NEED(error, path, plugin);
    *plugin = (ltcfit_plugin){0};
    /* Given a bare name, the system would search its own folders. */
    LTC_LOCAL(ltc_text) located = {0};
    ltc_text_printf(&located, "%s%s", strpbrk(path, "/\\") ? "" : "./", path);
    ltcfit_error cause = {"out of memory"};
    void *library = located.failed ? NULL : ltc_library_open(located.data, &cause);
    if (!library)
        return LTC_FAIL(error, LTCFIT_BAD_FILE, "cannot load the plug-in: %s", cause.message);
    const ltcfit_model *model = ltc_library_symbol(library, "ltcfit_plugin_model");
    if (verify_exported(model, &cause) != LTCFIT_OK) {
        ltc_library_close(library);
        return LTC_FAIL(error, LTCFIT_BAD_MODEL, "the plug-in %s: %s", path, cause.message);
    }
    *plugin = (ltcfit_plugin){model, library};
    return LTCFIT_OK;
}

void ltcfit_plugin_close(ltcfit_plugin *plugin) {
    if (!plugin)
        return;
    if (plugin->library)
        ltc_library_close(plugin->library);
    *plugin = (ltcfit_plugin){0};
}

static bool allows(const ltcfit_param *param, double value) {
    if (!param->choices)
        return value >= param->min && value <= param->max;
    for (int i = 0; param->choices[i]; i++)
        if (value == i)
            return true;
    return false;
}

/* NaN if the text is no value of this kind. */
static double parse_value(const ltcfit_param *param, const char *text) {
    if (param->choices) {
        for (int i = 0; param->choices[i]; i++)
            if (ltc_same_name(param->choices[i], text))
                return i;
        return NAN;
    }
    char *end;
    const double value = ltc_parse_number(text, &end);
    return end == text || *end ? NAN : value;
}

/* A choice by its name, and a number by the fewest digits that read back the same. */
static void format_value(const ltcfit_param *param, double value, char *text, size_t size) {
    if (param->choices && allows(param, value)) {
        ltc_format(text, size, "%s", param->choices[(int)value]);
        return;
    }
    for (int digits = 6; digits <= 17; digits++) {
        ltc_format(text, size, "%.*g", digits, value);
        if (ltc_parse_number(text, NULL) == value)
            return;
    }
}

void ltc_param_allowed(const ltcfit_param *param, char *text, size_t size) {
    text[0] = '\0';
    if (!param->choices)
        ltc_format(text, size, "%g to %g", param->min, param->max);
    for (size_t i = 0; param->choices && param->choices[i]; i++)
        ltc_list_add(text, size, param->choices[i]);
}

static ltcfit_status refuse_value(const ltcfit_model *model, const ltcfit_param *param,
                                  const char *value, ltcfit_error *error) {
    char allowed[512];
    ltc_param_allowed(param, allowed, sizeof allowed);
    return LTC_FAIL(error, LTCFIT_BAD_CALL, "the parameter %s of %s cannot be '%s'; %s from %s",
                    param->name, model->name, value, param->choices ? "choose" : "give a number",
                    allowed);
}

static size_t param_count(const ltcfit_model *model) {
    if (!model || !model->params)
        return 0;
    return model->param_count < LTCFIT_MAX_PARAMS ? model->param_count : LTCFIT_MAX_PARAMS;
}

const ltcfit_param *ltc_model_param(const ltcfit_model *model, const char *name) {
    for (size_t i = 0; name && i < param_count(model); i++)
        if (ltc_same_name(model->params[i].name, name))
            return &model->params[i];
    return NULL;
}

ltcfit_brdf ltcfit_brdf_of(const ltcfit_model *model) {
    ltcfit_brdf brdf = {.model = model};
    for (size_t i = 0; i < param_count(model); i++)
        brdf.params[i] = model->params[i].standard;
    return brdf;
}

ltcfit_status ltcfit_brdf_set(ltcfit_brdf *brdf, const char *name, const char *value,
                              ltcfit_error *error) {
    LTC_NEED(error, brdf, name, value);
    LTC_NEED(error, brdf->model);
    const ltcfit_model *model = brdf->model;
    const ltcfit_param *param = ltc_model_param(model, name);
    if (!param) {
        char known[512] = "";
        for (size_t i = 0; i < param_count(model); i++)
            ltc_list_add(known, sizeof known, model->params[i].name);
        return LTC_FAIL(error, LTCFIT_BAD_CALL, "%s has no parameter '%s'; it takes %s",
                        model->name, name, *known ? known : "none");
    }
    const double number = parse_value(param, value);
    if (!allows(param, number))
        return refuse_value(model, param, value, error);
    brdf->params[param - model->params] = number;
    return LTCFIT_OK;
}

ltc_brdf_function ltc_function_of(const ltcfit_brdf *brdf) {
    if (!ltc_model_is_built_in(brdf->model))
        return LTC_BRDF_NONE;
    const ltcfit_param *param = brdf->model->params;
    const bool chosen = param && param->choices && allows(param, brdf->params[0]);
    return ((const ltc_built_in *)brdf->model)->function + (chosen ? (unsigned)brdf->params[0] : 0);
}

ltcfit_brdf_label ltcfit_brdf_label_of(const ltcfit_brdf *brdf) {
    if (!brdf || !brdf->model)
        return (ltcfit_brdf_label){0};
    const ltcfit_model *model = brdf->model;
    ltcfit_brdf_label label = {.param_count = (int)param_count(model),
                               .transmits = model->flags & LTCFIT_MODEL_TRANSMITS,
                               .model = ltc_model_shader(model) ? model : NULL};
    ltc_format(label.name, sizeof label.name, "%s", model->name);
    for (int i = 0; i < label.param_count; i++) {
        ltc_format(label.params[i].name, sizeof label.params[i].name, "%s", model->params[i].name);
        format_value(&model->params[i], brdf->params[i], label.params[i].value,
                     sizeof label.params[i].value);
    }
    return label;
}

bool ltc_brdf_of_label(const ltcfit_brdf_label *label, ltcfit_brdf *brdf) {
    const ltcfit_model *model = label->model;
    if (!model && ltcfit_model_find(label->name, &model, NULL) != LTCFIT_OK)
        return false;
    *brdf = ltcfit_brdf_of(model);
    for (int i = 0; i < label->param_count; i++)
        if (ltcfit_brdf_set(brdf, label->params[i].name, label->params[i].value, NULL) != LTCFIT_OK)
            return false;
    return true;
}

ltcfit_status ltc_params_verify(const ltcfit_brdf *brdf, ltcfit_error *error) {
    for (size_t i = 0; i < param_count(brdf->model); i++)
        if (!allows(&brdf->model->params[i], brdf->params[i]))
            return refuse_value(brdf->model, &brdf->model->params[i],
                                ltcfit_brdf_label_of(brdf).params[i].value, error);
    return LTCFIT_OK;
}
