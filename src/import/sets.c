/* Finding a table in a set, and putting the layers of one that varies a parameter together. */
#include "import/read.h"
#include "table/table.h"

/* Lists the tables that have this title, or with `by_model` this model. Returns their number. */
static size_t match(const ltcfit_brdf_label *const *labels, size_t count, const char *name,
                    bool by_model, size_t *matches) {
    size_t found = 0;
    for (size_t i = 0; i < count; i++)
        if (!name || ltc_same_name(by_model ? labels[i]->name : ltc_label_title(labels[i]), name))
            matches[found++] = i;
    return found;
}

ltcfit_status ltc_pick_table(const ltcfit_brdf_label *const *labels, size_t count,
                             const ltcfit_load_options *options, ltcfit_loaded *loaded,
                             size_t *index, ltcfit_error *error) {
    char known[512] = "";
    ltc_names_free(&loaded->brdfs);
    for (size_t i = 0; i < count; i++) {
        LTC_TRY(ltc_names_add(&loaded->brdfs, error, "%s", ltc_label_title(labels[i])));
        if (labels[i]->layer == 0)
            ltc_list_add(known, sizeof known, ltc_label_title(labels[i]));
    }
    /* With one BRDF, a name says what to compare it with. */
    const char *name = (size_t)ltc_label_layers(*labels) < count ? options->brdf : NULL;
    size_t matches[2 * LTCFIT_MAX_TABLES], found = match(labels, count, name, false, matches);
    if (found == 0) {
        found = match(labels, count, name, true, matches);
        if (found == 0 || found > (size_t)ltc_label_layers(labels[matches[0]]))
            return LTC_FAIL(error, LTCFIT_BAD_CALL, "the files hold %s for '%s'; they hold %s",
                            found ? "several tables" : "no table", name, known);
    }
    if (options->index >= found)
        return LTC_FAIL(error, LTCFIT_BAD_CALL, "the files hold no table %zu", options->index);
    *index = matches[options->index];
    loaded->choices = found;
    return LTCFIT_OK;
}

ltcfit_status ltc_load_stack(const char *const *paths, size_t count, ltcfit_load_options options,
                             ltcfit_loaded *loaded, ltcfit_error *error) {
    const ltcfit_brdf_label *label = &loaded->table->brdf;
    const ltcfit_axis axis = {LTCFIT_AXIS_PARAMETER, label->layer_count, .span = label->span};
    options.index -= (size_t)label->layer;
    options.stacked = false;
    ltcfit_table *stack = NULL;
    ltcfit_status status = LTCFIT_OK;
    for (int layer = 0; layer < axis.size && status == LTCFIT_OK; layer++, options.index++) {
        LTC_LOCAL(ltcfit_loaded) one = {0};
        status = ltcfit_load(paths, count, &options, &one, error);
        if (status == LTCFIT_OK)
            status = ltc_stack_layer(&stack, &axis, layer, one.table, error);
    }
    ltcfit_table_free(loaded->table);
    loaded->table = stack;
    return status;
}
