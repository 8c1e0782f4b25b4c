/* Reading a set, whose tables may be layers over a parameter. */
#pragma once

#include "arguments.h"

typedef struct table_source {
    const char *const *paths;
    size_t count;
    ltcfit_load_options options;
} table_source;

/* A command that reads whole sets still does so when --plugin gives the code of one member. */
void keep_set_whole(const arguments *call, table_source *source);

/* How many tables of the files the call asks for: those of --brdf, or else all. */
size_t tables_asked_for(const arguments *call, const ltcfit_loaded *loaded);

/* If the table is a layer, puts in its place the blend that --param asks for. A command that does
 * not read whole sets needs that option. Returns whether it blended. */
bool blend_layers(const arguments *call, table_source source, ltcfit_loaded *loaded);

/* A table's name in its set, with its value if it is a layer. The next call overwrites it. */
const char *table_title(const ltcfit_brdf_label *label);
