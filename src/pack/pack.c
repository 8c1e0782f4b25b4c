#include "pack/pack.h"

#include "io/image.h"
#include "light/light.h"
#include "pack/layout.h"

static float sphere_at(const ltcfit_table *table, size_t cell) {
    if (table->sphere)
        return table->sphere[cell];
    const size_t width = (size_t)table->grid.axes[0].size, row = cell / width;
    return (float)ltc_sphere_channel(2 * (double)(cell % width) / (double)(width - 1) - 1,
                                     (double)row / (table->grid.axes[1].size - 1));
}

static ltc_matrices matrices_of(const ltc_packed *packed, int table, int lobe) {
    const ltcfit_layout *layout = &packed->layout;
    ltc_matrices matrices = {.grid = &layout->grid, .form = layout->form};
    for (int i = 0, t, c; i < LTC_MATRIX_ENTRIES; i++) {
        if (!ltc_layout_find(layout, ltc_entry_channel(layout, i), &t, &c))
            continue;
        matrices.entries[i] = packed->stream + ltc_layout_offset(layout, table, lobe, t) + c;
        matrices.strides[i] = (size_t)layout->textures[t].channel_count;
        matrices.scales[i] = layout->textures[t].scale[c];
        matrices.offsets[i] = layout->textures[t].offset[c];
    }
    return matrices;
}

/* Packs a line of one lobe of one table. A matrix means the same lobe at any positive scale, so one
 * whose unit entry is not 1 is divided by it. Any other entry that no channel holds must be 0. */
static ltcfit_status pack_line(void *context, size_t job, ltcfit_error *error) {
    const ltc_packed *packed = context;
    const ltcfit_layout *layout = &packed->layout;
    const size_t lines = ltc_line_count(&layout->grid, 0),
                 width = (size_t)layout->grid.axes[0].size, first = job % lines * width;
    const int index = (int)(job / lines) / layout->lobe_count,
              lobe = (int)(job / lines) % layout->lobe_count;
    const ltcfit_table *table = packed->tables[index];
    const ltc_matrices held = matrices_of(packed, index, lobe);
    const int unit = ltc_form_unit_entry(table->form);
    const bool has_sphere = ltc_layout_holds(layout, LTCFIT_CHANNEL_SPHERE);
    if ((!table->has_magnitude && ltc_layout_holds(layout, LTCFIT_CHANNEL_MAGNITUDE)) ||
        (!table->has_fresnel && ltc_layout_holds(layout, LTCFIT_CHANNEL_FRESNEL)))
        return LTC_FAIL(error, LTCFIT_BAD_CALL,
                        "the table lacks the layout's magnitude or fresnel");
    float *next[LTCFIT_MAX_TEXTURES];
    for (int t = 0; t < layout->texture_count; t++)
        next[t] = packed->stream + ltc_layout_offset(layout, index, lobe, t) +
                  first * (size_t)layout->textures[t].channel_count;
    for (size_t cell = first; cell < first + width; cell++) {
        const ltcfit_lobe *from = &table->lobes[cell * (size_t)table->lobe_count + (size_t)lobe];
        float values[LTCFIT_CHANNEL_KINDS] = {[LTCFIT_CHANNEL_MAGNITUDE] = from->magnitude,
                                              [LTCFIT_CHANNEL_FRESNEL] = from->fresnel,
                                              [LTCFIT_CHANNEL_SPHERE] =
                                                  has_sphere ? sphere_at(table, cell) : 0};
        const float divisor = unit >= 0 && from->matrix[unit] > 0 ? from->matrix[unit] : 1;
        for (int i = 0; i < LTC_MATRIX_ENTRIES; i++) {
            values[i] = from->matrix[i] / divisor;
            if (!held.entries[i] && values[i] != (float)(i == unit))
                return LTC_FAIL(
                    error, LTCFIT_BAD_CALL,
                    "the entry %s of texel %zu is %g, and this layout takes it to be %d",
                    ltc_channel_name((size_t)i), cell, (double)values[i], i == unit);
        }
        for (int t = 0; t < layout->texture_count; t++)
            for (int c = 0; c < layout->textures[t].channel_count; c++) {
                *next[t] = values[layout->textures[t].channels[c]];
                if (!isfinite(*next[t]++))
                    return LTC_FAIL(error, LTCFIT_BAD_CALL, "the table holds a NaN or an infinity");
            }
    }
    return LTCFIT_OK;
}

/* UNORM codes just span each channel of each image to bind, and the lobes share that mapping. */
static void map_channel(ltc_packed *packed, int texture, int channel) {
    ltcfit_layout *layout = &packed->layout;
    ltc_image images[LTC_MAX_BOUND_IMAGES];
    const int count = ltc_layout_images(layout, packed->stream, images);
    float low = INFINITY, high = -INFINITY;
    for (int i = texture % count; i < count; i += layout->texture_count) {
        for (size_t k = (size_t)channel, end = ltc_image_values(&images[i]); k < end;
             k += (size_t)images[i].channels) {
            low = fminf(low, images[i].texels[k]);
            high = fmaxf(high, images[i].texels[k]);
        }
    }
    layout->textures[texture].offset[channel] = low;
    layout->textures[texture].scale[channel] = high > low ? high - low : 1;
}

ltcfit_status ltc_pack(const ltcfit_table *const *tables, const ltcfit_layout *layout,
                       const ltc_runner *runner, ltc_packed *packed, ltcfit_error *error) {
    *packed = (ltc_packed){.tables = tables,
                           .layout = *layout,
                           .stream = calloc(ltc_layout_values(layout), sizeof(float))};
    if (!packed->stream)
        return LTC_OUT_OF_MEMORY(error);
    const int lobes = layout->lobe_count, all = layout->table_count * lobes;
    LTC_TRY(
        ltc_run(runner, (size_t)all * ltc_line_count(&layout->grid, 0), pack_line, packed, error));
    if (layout->encoding == LTCFIT_ENCODING_FLOAT)
        return LTCFIT_OK;
    for (int t = 0; ltc_encoding_is_unorm(layout->encoding) && t < layout->texture_count; t++)
        for (int c = 0; c < layout->textures[t].channel_count; c++)
            map_channel(packed, t, c);
    for (int i = 0; i < all; i++)
        LTC_TRY(ltc_round_matrices(matrices_of(packed, i / lobes, i % lobes), layout->encoding,
                                   runner, &packed->rounding, error));
    if (packed->rounding.singular > 0)
        return LTC_FAIL(error, LTCFIT_BAD_CALL,
                        "%s would ruin this table: its steps make %zu texels singular; use a finer "
                        "encoding, in a format that holds it",
                        ltc_encoding_name(layout->encoding), packed->rounding.singular);
    return LTCFIT_OK;
}

ltcfit_status ltc_texels_extract(const ltcfit_layout *layout, const float *stream, int table,
                                 ltcfit_texels *texels, ltcfit_error *error) {
    texels->layout = *layout;
    texels->layout.table_count = 1;
    texels->values = malloc(ltc_layout_values(&texels->layout) * sizeof *stream);
    if (!texels->values)
        return LTC_OUT_OF_MEMORY(error);
    const size_t cells = ltcfit_grid_cells(&layout->grid);
    for (int k = 0; k < layout->lobe_count; k++)
        for (int t = 0; t < layout->texture_count; t++)
            memcpy(texels->values + ltc_layout_offset(&texels->layout, 0, k, t),
                   stream + ltc_layout_offset(layout, table, k, t),
                   cells * (size_t)layout->textures[t].channel_count * sizeof *stream);
    return LTCFIT_OK;
}

float ltc_texels_at(const ltcfit_texels *texels, const ltcfit_layout *layout, size_t cell,
                    ltcfit_lobe *lobes) {
    const size_t cells = ltcfit_grid_cells(&layout->grid);
    const float *texture = texels->values;
    float sphere = 0;
    for (int k = 0; k < layout->lobe_count; k++) {
        float values[LTCFIT_CHANNEL_KINDS] = {1, 0, 0, 0, 1, 0, 0, 0, 1, 1};
        for (int t = 0; t < texels->layout.texture_count; t++) {
            const size_t held = (size_t)texels->layout.textures[t].channel_count;
            for (size_t c = 0; t < layout->texture_count && c < held; c++)
                values[layout->textures[t].channels[c]] =
                    texture[texels->planar ? c * cells + cell : cell * held + c];
            texture += cells * held;
        }
        values[LTCFIT_CHANNEL_YY] = values[ltc_entry_channel(layout, LTCFIT_CHANNEL_YY)];
        memcpy(lobes[k].matrix, values, sizeof lobes->matrix);
        lobes[k].magnitude = values[LTCFIT_CHANNEL_MAGNITUDE];
        lobes[k].fresnel = values[LTCFIT_CHANNEL_FRESNEL];
        sphere = k == 0 ? values[LTCFIT_CHANNEL_SPHERE] : sphere;
    }
    return sphere;
}

ltcfit_status ltc_texels_read_as(const ltcfit_texels *texels, const ltcfit_layout *layout,
                                 ltcfit_table **table, ltcfit_error *error) {
    LTC_TRY(ltcfit_table_create(&layout->grid, layout->form, layout->lobe_count, table, error));
    ltcfit_table *made = *table;
    const size_t cells = ltcfit_grid_cells(&layout->grid);
    made->brdf = texels->brdf;
    made->f0 = texels->f0;
    made->has_magnitude = ltc_layout_holds(layout, LTCFIT_CHANNEL_MAGNITUDE);
    made->has_fresnel = ltc_layout_holds(layout, LTCFIT_CHANNEL_FRESNEL);
    if (ltc_layout_holds(layout, LTCFIT_CHANNEL_SPHERE)) {
        made->sphere = malloc(cells * sizeof *made->sphere);
        if (!made->sphere) {
            ltcfit_table_free(made);
            *table = NULL;
            return LTC_OUT_OF_MEMORY(error);
        }
    }
    for (size_t cell = 0; cell < cells; cell++) {
        const float sphere = ltc_texels_at(texels, layout, cell, ltc_cell_lobes(made, cell));
        if (made->sphere)
            made->sphere[cell] = sphere;
    }
    return LTCFIT_OK;
}

ltcfit_status ltc_unpack(const ltc_packed *packed, int index, ltcfit_table **table,
                         ltcfit_error *error) {
    ltcfit_texels texels = {.brdf = packed->tables[index]->brdf, .f0 = packed->tables[index]->f0};
    LTC_TRY(ltc_texels_extract(&packed->layout, packed->stream, index, &texels, error));
    ltc_layout_round(&texels.layout, texels.values);
    const ltcfit_status status = ltc_texels_read_as(&texels, &texels.layout, table, error);
    free(texels.values);
    return status;
}

ltcfit_status ltc_table_round(const ltcfit_table *table, const ltcfit_layout *layout,
                              ltcfit_table **rounded, ltcfit_error *error) {
    ltcfit_layout alone = *layout;
    alone.grid = table->grid;
    alone.lobe_count = table->lobe_count;
    alone.table_count = 1;
    const ltc_runner runner = ltc_runner_of(&(ltcfit_runtime){.threads = 1});
    ltc_packed packed;
    *rounded = NULL;
    ltcfit_status status = ltc_pack(&table, &alone, &runner, &packed, error);
    if (status == LTCFIT_OK)
        status = ltc_unpack(&packed, 0, rounded, error);
    free(packed.stream);
    return status;
}
