#include "set_input.h"

#include "brdf_options.h"
#include "table/table.h"

void keep_set_whole(const arguments *call, table_source *source) {
    const char *plugin = source->options.brdf;
    if (!plugin || !call->command->reads_sets || arg_given(call, &brdf_option))
        return;
    ltcfit_load_options all = source->options;
    all.brdf = NULL;
    all.index = 0;
    bool member = false;
    for (size_t count = 1; all.index < count && !member; all.index++) {
        ltcfit_loaded loaded;
        if (ltcfit_load(source->paths, source->count, &all, &loaded, NULL) != LTCFIT_OK)
            return;
        count = loaded.choices;
        member = count > 1 && ltc_same_name(loaded.table->brdf.name, plugin);
        ltcfit_loaded_free(&loaded);
    }
    if (member) {
        let_plugin_serve_set();
        source->options.brdf = NULL;
    }
}

size_t tables_asked_for(const arguments *call, const ltcfit_loaded *loaded) {
    if (loaded->choices > 0)
        return loaded->choices;
    return brdf_asked_for(call) || loaded->brdfs.count == 0 ? 1 : loaded->brdfs.count;
}

bool blend_layers(const arguments *call, table_source source, ltcfit_loaded *loaded) {
    const ltcfit_brdf_label *label = &loaded->table->brdf;
    const ltcfit_span *span = &label->span;
    double value;
    if (label->layer_count == 0)
        return false;
    if (!param_value(call, span->name, &value)) {
        if (call->command->reads_sets)
            return false;
        die(EXIT_WRONG_CALL, "%s varies %s from %g to %g; choose a value with --param %s=X",
            ltc_label_title(label), span->name, span->low, span->high, span->name);
    }
    if (loaded->choices > (size_t)label->layer_count)
        die(EXIT_WRONG_CALL, "--param %s reads between the layers of one table; add --brdf %s",
            span->name, ltc_label_title(label));
    source.options.stacked = true;
    ltcfit_loaded whole;
    must(ltcfit_load(source.paths, source.count, &source.options, &whole, &fault));
    ltcfit_table_free(loaded->table);
    must(ltcfit_table_slice(whole.table, value, &loaded->table, &fault));
    ltcfit_loaded_free(&whole);
    loaded->choices = 1;
    return true;
}

const char *table_title(const ltcfit_brdf_label *label) {
    static char title[256];
    const ltcfit_axis axis = {LTCFIT_AXIS_PARAMETER, label->layer_count, .span = label->span};
    if (label->layer_count == 0)
        return ltc_label_title(label);
    ltc_format(title, sizeof title, "%s at %s = %.4g", ltc_label_title(label), label->span.name,
               ltc_layer_value(&axis, label->layer));
    return title;
}
