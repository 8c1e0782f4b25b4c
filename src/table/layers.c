#include "table/table.h"

static bool is_role(const char *role, size_t size) {
    static const char allowed[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_";
    return memchr(role, 0, size) && !role[strspn(role, allowed)];
}

ltcfit_status ltc_set_verify(const ltcfit_brdf_label *labels, int count, ltcfit_error *error) {
    for (int first = 0; first < count; first += ltc_label_layers(&labels[first])) {
        const ltcfit_brdf_label *label = &labels[first];
        if (!is_role(label->role, sizeof label->role))
            return LTC_FAIL(error, LTCFIT_BAD_CALL,
                            "a table's name in its set is made of letters, digits, - and _");
        bool whole = label->layer_count == 0 ||
                     (label->layer_count >= LTCFIT_MIN_SIDE &&
                      label->layer_count <= count - first && ltc_span_is_sound(&label->span));
        for (int layer = 0; whole && layer < label->layer_count; layer++)
            whole = label[layer].layer == layer && label[layer].layer_count == label->layer_count;
        if (!whole)
            return LTC_FAIL(
                error, LTCFIT_BAD_CALL,
                "table %d varies a parameter, and its layers are not all there in order", first);
    }
    return LTCFIT_OK;
}

int ltc_grid_layers(const ltcfit_grid *grid) {
    return ltc_grid_span(grid) ? grid->axes[grid->axis_count - 1].size : 1;
}

ltcfit_grid ltc_layer_grid(const ltcfit_grid *grid) {
    ltcfit_grid flat = *grid;
    if (ltc_grid_span(grid))
        flat.axes[--flat.axis_count] = (ltcfit_axis){0};
    return flat;
}

double ltc_layer_value(const ltcfit_axis *axis, int layer) {
    return ltc_span_value(&axis->span, (double)layer / (axis->size - 1));
}

static void label_value(ltcfit_brdf_label *label, const ltcfit_span *span, double value) {
    for (int i = 0; i < label->param_count; i++)
        if (strcmp(label->params[i].name, span->name) == 0)
            ltc_format(label->params[i].value, sizeof label->params[i].value, "%.9g", value);
}

ltcfit_table ltc_table_layer(const ltcfit_table *stack, int layer) {
    ltcfit_table table = *stack;
    if (!ltc_grid_span(&stack->grid))
        return table;
    const ltcfit_axis *axis = &stack->grid.axes[stack->grid.axis_count - 1];
    assert(layer >= 0 && layer < axis->size);
    table.grid = ltc_layer_grid(&stack->grid);
    table.lobes += (size_t)layer * ltc_table_lobes(&table);
    table.brdf.span = axis->span;
    table.brdf.layer = layer;
    table.brdf.layer_count = axis->size;
    label_value(&table.brdf, &axis->span, ltc_layer_value(axis, layer));
    return table;
}

/* A table of zeroes on another grid, and otherwise described as `like` is at this value. */
static ltcfit_status create_like(const ltcfit_table *like, const ltcfit_grid *grid,
                                 const ltcfit_span *span, double value, ltcfit_table **made,
                                 ltcfit_error *error) {
    LTC_TRY(ltcfit_table_create(grid, like->form, like->lobe_count, made, error));
    ltcfit_table *table = *made;
    table->f0 = like->f0;
    table->has_magnitude = like->has_magnitude;
    table->has_fresnel = like->has_fresnel;
    table->brdf = like->brdf;
    table->brdf.span = (ltcfit_span){0};
    table->brdf.layer = table->brdf.layer_count = 0;
    label_value(&table->brdf, span, value);
    if (!like->sphere)
        return LTCFIT_OK;
    const size_t bytes = ltc_grid_stride(grid, 2) * sizeof *like->sphere;
    if ((table->sphere = malloc(bytes))) {
        memcpy(table->sphere, like->sphere, bytes);
        return LTCFIT_OK;
    }
    ltcfit_table_free(table);
    *made = NULL;
    return LTC_OUT_OF_MEMORY(error);
}

ltcfit_status ltc_stack_layer(ltcfit_table **stack, const ltcfit_axis *axis, int layer,
                              const ltcfit_table *table, ltcfit_error *error) {
    if (!*stack) {
        ltcfit_grid grid = table->grid;
        grid.axes[grid.axis_count++] = *axis;
        LTC_TRY(create_like(table, &grid, &axis->span, axis->span.middle, stack, error));
    }
    memcpy(ltc_table_layer(*stack, layer).lobes, table->lobes,
           ltc_table_lobes(table) * sizeof *table->lobes);
    return LTCFIT_OK;
}

/* Filtering is linear along each axis in turn, so blending two layers first changes nothing. */
ltcfit_status ltcfit_table_slice(const ltcfit_table *table, double value, ltcfit_table **slice,
                                 ltcfit_error *error) {
    LTC_NEED(error, slice);
    *slice = NULL;
    LTC_TRY(ltc_table_verify(table, error));
    const ltcfit_span *span = ltc_grid_span(&table->grid);
    if (!span)
        return LTC_FAIL(error, LTCFIT_BAD_CALL, "the table varies no parameter");
    if (!(value >= span->low && value <= span->high))
        return LTC_FAIL(error, LTCFIT_BAD_CALL, "the table holds %s from %g to %g, not %g",
                        span->name, span->low, span->high, value);
    const ltcfit_grid grid = ltc_layer_grid(&table->grid);
    LTC_TRY(create_like(table, &grid, span, value, slice, error));
    const int layers = ltc_grid_layers(&table->grid);
    const double position = ltc_place(value, span->low, span->middle, span->high) * (layers - 1);
    ltc_footprint footprint = {.count = 1, .weights = {1}};
    ltc_add_axis(&footprint, layers, position, ltcfit_grid_cells(&grid));
    for (ltcfit_lobe *lobe = (*slice)->lobes; lobe < (*slice)->lobes + ltc_table_lobes(*slice);) {
        for (int k = 0; k < table->lobe_count; k++)
            *lobe++ = ltc_table_blend(table, &footprint, k);
        footprint.cells[0]++;
        footprint.cells[1]++;
    }
    return LTCFIT_OK;
}
