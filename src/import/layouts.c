/* The layouts that a table's texels have the shape for, and the table under each. */
#include "import/read.h"
#include "pack/layout.h"

static ltcfit_status take_axes(const ltcfit_grid *held, const ltcfit_reading *reading,
                               ltcfit_grid *grid, ltcfit_error *error) {
    const int count = reading->axis_count ? reading->axis_count : grid->axis_count;
    if (count != held->axis_count || grid->axis_count != count)
        return LTC_FAIL(error, LTCFIT_BAD_CALL, "it has %d axes, not %d", held->axis_count,
                        count != held->axis_count ? count : grid->axis_count);
    for (int axis = 0; axis < LTCFIT_MAX_AXES; axis++) {
        if (axis >= count && reading->reversed[axis])
            return LTC_FAIL(error, LTCFIT_BAD_CALL, "it has no axis %d to reverse", axis + 1);
        grid->axes[axis].size = held->axes[axis < 2 && reading->exchanged ? 1 - axis : axis].size;
        if (axis < reading->axis_count)
            grid->axes[axis].kind = reading->axes[axis];
    }
    return LTCFIT_OK;
}

static ltcfit_status take_form(const ltcfit_input *input, const ltcfit_reading *reading,
                               ltcfit_layout *layout, ltcfit_error *error) {
    if (input->whole && (reading->texture_count > 0 || reading->planar ||
                         (reading->gives_unit && reading->form.unit == LTCFIT_UNIT_NONE)))
        return LTC_FAIL(error, LTCFIT_BAD_CALL,
                        "it holds whole matrices, which are read with a unit entry and have no "
                        "channels to name");
    const ltcfit_unit unit = input->whole          ? input->texels.layout.form.unit
                             : reading->gives_unit ? reading->form.unit
                                                   : layout->form.unit;
    const ltcfit_layout usual = ltcfit_layout_for(&layout->grid, (ltcfit_form){.unit = unit});
    if (input->whole || unit != layout->form.unit) {
        layout->form.unit = unit;
        layout->form.sheared = false;
        layout->texture_count = usual.texture_count;
        memcpy(layout->textures, usual.textures, sizeof usual.textures);
    }
    if (reading->gives_matrix)
        layout->form.stores_m = reading->form.stores_m;
    if (reading->gives_second) {
        layout->texture_count = reading->second_channels ? 2 : 1;
        layout->textures[1] = usual.textures[1];
        layout->textures[1].channel_count = reading->second_channels;
    }
    memcpy(layout->textures, reading->textures,
           (size_t)reading->texture_count * sizeof *reading->textures);
    if (layout->texture_count < reading->texture_count)
        layout->texture_count = reading->texture_count;
    return LTCFIT_OK;
}

ltcfit_status ltc_suit_layout(const ltcfit_input *input, ltc_way *way, ltcfit_error *error) {
    const ltcfit_layout *held = &input->texels.layout;
    ltcfit_layout *layout = &way->layout;
    LTC_TRY(take_axes(&held->grid, &way->reading, &layout->grid, error));
    LTC_TRY(take_form(input, &way->reading, layout, error));
    for (int t = 0; t < layout->texture_count; t++) {
        const ltcfit_texture wanted = layout->textures[t];
        const int there = t < held->texture_count ? held->textures[t].channel_count : 0;
        if (wanted.channel_count > there &&
            (t < way->reading.texture_count || (t == 1 && way->reading.gives_second)))
            return LTC_FAIL(error, LTCFIT_BAD_CALL, "its texture %d has %d channels, not %d", t + 1,
                            there, wanted.channel_count);
        layout->textures[t] = held->textures[t];
        for (int c = 0; c < there; c++)
            layout->textures[t].channels[c] =
                c < wanted.channel_count ? wanted.channels[c] : LTCFIT_CHANNEL_ZERO;
    }
    if (layout->texture_count > held->texture_count)
        layout->texture_count = held->texture_count;
    if (layout->horizon == LTCFIT_HORIZON_SPHERE &&
        !ltc_layout_holds(layout, LTCFIT_CHANNEL_SPHERE))
        layout->horizon = LTCFIT_HORIZON_CLIP;
    layout->lobe_count = held->lobe_count;
    layout->encoding = held->encoding;
    layout->binding = held->binding;
    return ltc_layout_verify(layout, error);
}

/* Weighs what speaks against a target, the most first: numbers that it has no use for, channels of
 * its own that are missing, other names than its own, and channels of its own that are blank. */
static int doubts(const ltcfit_input *input, const ltc_way *way) {
    const ltcfit_layout *held = &input->texels.layout, *taken = &way->layout;
    if (taken->form.sheared && held->textures[0].channel_count != 3)
        return INT_MAX; /* its three channels would fit into any texture */
    int sum = way->target != input->named ? 4 : 0;
    for (ltcfit_channel channel = 0; channel < LTCFIT_CHANNEL_ZERO && !input->whole; channel++) {
        int t, c;
        if (ltc_layout_find(taken, channel, &t, &c))
            sum += channel > LTCFIT_CHANNEL_MAGNITUDE && ltc_channel_is_blank(&input->texels, t, c);
        else if (ltc_layout_holds(&way->target->layout, channel))
            sum += 8;
    }
    for (int t = 0; t < held->texture_count; t++)
        for (int c = 0; c < held->textures[t].channel_count; c++)
            sum += ltc_channel_is_unused(&input->texels, taken, t, c) ? 32 : 0;
    return sum;
}

size_t ltc_list_layouts(const ltcfit_input *input, ltc_way ways[LTC_MAX_LAYOUTS]) {
    ltc_way all[LTC_MAX_LAYOUTS];
    int doubt[LTC_MAX_LAYOUTS] = {0};
    size_t count = 0;
    const ltcfit_target *target;
    for (size_t i = 0; (target = ltcfit_target_at(i / 2)) && count < LTC_MAX_LAYOUTS; i++) {
        all[count] = (ltc_way){target, target->layout, input->reading};
        /* Most tables have their roughness along the width, so any layout is tried that way too. */
        ltcfit_axis *axes = all[count].layout.grid.axes;
        if (i % 2 && (axes[1].kind != LTCFIT_AXIS_ROUGHNESS || input->reading.exchanged))
            continue;
        for (int axis = 0; axis < 2 && i % 2; axis++)
            axes[axis] = target->layout.grid.axes[1 - axis];
        if (ltc_suit_layout(input, &all[count], NULL) == LTCFIT_OK) {
            doubt[count] = doubts(input, &all[count]);
            count++;
        }
    }
    for (size_t listed = 0;; listed++) {
        size_t best = 0;
        for (size_t i = 1; i < count; i++)
            best = doubt[i] < doubt[best] ? i : best;
        if (count == 0 || doubt[best] == INT_MAX)
            return listed;
        ways[listed] = all[best];
        if (input->whole)
            ways[listed].target = NULL; /* only its axes apply */
        for (size_t i = 0; i < count; i++)
            if (ltc_layouts_share_form(&all[i].layout, &all[best].layout))
                doubt[i] = INT_MAX;
    }
}

ltcfit_grid ltc_read_grid(const ltc_way *way) {
    ltcfit_grid grid = way->layout.grid;
    for (int axis = 0; axis < grid.axis_count; axis++)
        grid.axes[axis].centred = way->reading.centred;
    return grid;
}

/* Where the files hold a cell of the table. */
static size_t stored_cell(const ltcfit_reading *reading, const ltcfit_grid *grid,
                          const ltcfit_grid *stored, size_t cell) {
    size_t found = 0;
    for (int axis = 0; axis < grid->axis_count; cell /= (size_t)grid->axes[axis++].size) {
        const int along = axis < 2 && reading->exchanged ? 1 - axis : axis;
        const size_t size = (size_t)grid->axes[axis].size, index = cell % size;
        const bool reversed = reading->reversed[along] != (along == 1 && reading->bottom_up);
        found += (reversed ? size - 1 - index : index) * ltc_grid_stride(stored, along);
    }
    return found;
}

void ltc_read_cell(const ltcfit_input *input, const ltc_way *way, size_t cell, ltcfit_lobe *lobes) {
    const ltcfit_reading *reading = &way->reading;
    ltcfit_texels texels = {input->texels.layout, input->texels.values, .planar = reading->planar};
    ltc_texels_at(&texels, &way->layout,
                  stored_cell(reading, &way->layout.grid, &texels.layout.grid, cell), lobes);
    const float scale = reading->magnitude_scale > 0 ? (float)reading->magnitude_scale : 1;
    for (ltcfit_lobe *lobe = lobes; lobe < lobes + way->layout.lobe_count; lobe++) {
        const ltcfit_lobe held = *lobe;
        for (int i = 0; i < LTC_MATRIX_ENTRIES; i++) {
            const int row = i / 3, column = i % 3;
            const float entry = held.matrix[reading->transposed ? 3 * column + row : i];
            lobe->matrix[i] = reading->mirrored && (row == 0) != (column == 0) ? -entry : entry;
        }
        lobe->magnitude += reading->fresnel == LTCFIT_FRESNEL_SPLIT ? held.fresnel : 0;
        lobe->fresnel *= reading->fresnel == LTCFIT_FRESNEL_RATIO ? held.magnitude : 1;
        lobe->magnitude *= scale;
        lobe->fresnel *= scale;
    }
}

ltcfit_status ltc_read_table(const ltcfit_input *input, const ltc_way *way, ltcfit_table **table,
                             ltcfit_error *error) {
    const ltcfit_reading *reading = &way->reading;
    ltcfit_texels texels = input->texels;
    texels.planar = reading->planar;
    LTC_TRY(ltc_texels_read_as(&texels, &way->layout, table, error));
    ltcfit_table *made = *table;
    made->grid = ltc_read_grid(way);
    const size_t cells = ltc_restates(reading) ? ltcfit_grid_cells(&made->grid) : 0;
    /* The sphere channel has axes of its own, so only the order of an image's rows is known to
     * apply to it. Where texels move, it is kept only if the layout's shader reads it. */
    if ((reading->exchanged || reading->bottom_up ||
         memchr(reading->reversed, true, LTCFIT_MAX_AXES)) &&
        (way->layout.horizon != LTCFIT_HORIZON_SPHERE ||
         made->grid.axes[0].size != texels.layout.grid.axes[0].size)) {
        free(made->sphere);
        made->sphere = NULL;
    }
    const ltcfit_reading rows = {.bottom_up = reading->bottom_up};
    for (size_t cell = 0; cell < cells; cell++) {
        ltcfit_lobe *lobes = ltc_cell_lobes(made, cell);
        if (made->sphere)
            made->sphere[cell] = ltc_texels_at(
                &texels, &way->layout, stored_cell(&rows, &made->grid, &made->grid, cell), lobes);
        ltc_read_cell(input, way, cell, lobes);
    }
    return LTCFIT_OK;
}
