/* --brdf, --param and --plugin. */
#pragma once

#include "arguments.h"

extern const option_spec brdf_option, param_option, plugin_option;
#define BRDF_OPTIONS &brdf_option, &param_option, &plugin_option

enum { MAX_PLUGINS = 32 };

/* The model of the nth --plugin, or NULL. */
const ltcfit_model *plugin_model(const arguments *call, size_t nth);

/* The plug-in or else the built-in model of this name. */
const ltcfit_model *model_called(const arguments *call, const char *name);

/* Copies the text up to a separator, less the spaces around it; returns what follows, or NULL. */
const char *split_at(const char *text, const char *separator, char *word, size_t size);

/* The two sides of K=V, each into `size` bytes. */
void split_setting(const option_spec *option, const char *text, char *name, char *value,
                   size_t size);

/* Dies, listing the parameters that these BRDFs do have. */
_Noreturn void refuse_param(const option_spec *option, const char *name, const ltcfit_brdf *brdfs,
                            size_t count);

/* Whether --param gives this parameter, and if so its number. */
bool param_value(const arguments *call, const char *name, double *number);

/* The name of the one BRDF that the call names, or NULL; it picks a table from a set. */
const char *brdf_asked_for(const arguments *call);

/* From now on a lone --plugin only gives the code of some of a set's tables, and picks none. */
void let_plugin_serve_set(void);

/* The model with the label's parameters, if the label is its own. */
ltcfit_brdf brdf_as_labelled(const ltcfit_model *model, const ltcfit_brdf_label *label);

/* What to compare a table with: the call's BRDF, else the table's own, else the GGX of its axes. */
ltcfit_brdf brdf_for_table(const arguments *call, const ltcfit_table *table);

/* The model in an npy file of values, or in a file of GLSL. Each lasts until the command ends. */
ltcfit_model *model_of_values(const char *path, const char *name);
ltcfit_model *model_of_glsl(const char *path, const char *name);

/* Gives a model of values the GLSL in a file. */
void give_shader(ltcfit_model *model, const char *path);

/* Prints `list brdfs`. */
void print_brdfs(void);
