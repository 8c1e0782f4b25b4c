/* The variables of data/shaders/lookup.glsl for one layout. */
#include "codegen/lookup.h"

#include "codegen/translate.h"
#include "embedded.h"
#include "io/image.h"
#include "io/text.h"
#include "pack/layout.h"
#include "table/table.h"

static bool is_tiled(const ltcfit_layout *layout) {
    return layout->binding != LTCFIT_BINDING_SEPARATE;
}

/* How many tiles one texture holds. */
static int tiles_in(const ltcfit_layout *layout) {
    return layout->table_count *
           (is_tiled(layout) ? layout->lobe_count * layout->texture_count : 1);
}

static bool has_tiles(const ltcfit_layout *layout) {
    return is_tiled(layout) || layout->table_count > 1;
}

static bool is_layered(const ltcfit_layout *layout) {
    return has_tiles(layout) && layout->binding != LTCFIT_BINDING_ATLAS &&
           ltc_grid_slices(&layout->grid) == 1;
}

const char *ltc_sampler_of(const ltcfit_layout *layout) {
    if (is_layered(layout))
        return "sampler2DArray";
    return ltc_grid_slices(&layout->grid) > 1 && layout->binding != LTCFIT_BINDING_ATLAS
               ? "sampler3D"
               : "sampler2D";
}

/* A texture that holds only the sphere channel needs no sampler: the shader has its closed form. */
static bool is_read(const ltcfit_texture *texture) {
    for (int i = 0; i < texture->channel_count; i++)
        if (texture->channels[i] <= LTCFIT_CHANNEL_FRESNEL)
            return true;
    return false;
}

/* Lists the textures of some lobes and then the sampler, as parameters or as arguments. */
static void list_textures(const ltcfit_layout *layout, int first_lobe, int last_lobe, bool typed,
                          ltc_text *out) {
    const char *type = typed ? ltc_sampler_of(layout) : "", *space = typed ? " " : "";
    if (is_tiled(layout))
        ltc_text_printf(out, "%s%stiles, ", type, space);
    for (int lobe = first_lobe; !is_tiled(layout) && lobe <= last_lobe; lobe++)
        for (int t = 0; t < layout->texture_count; t++)
            if (is_read(&layout->textures[t]))
                ltc_text_printf(out, "%s%stable_%d%s, ", type, space, t + 1, lobe ? "b" : "");
    ltc_text_puts(out, typed ? "sampler filtering," : "filtering,");
}

static void set_calls(const ltcfit_layout *layout, ltc_variables *variables) {
    const bool several = layout->table_count > 1, varies = ltc_variable_is_set(variables, "varies");
    const char *table = varies ? "int(layer.x)" : "table";
    ltc_text *parameters = ltc_variable(variables, "surface_parameters"),
             *arguments = ltc_variable(variables, "surface_arguments"),
             *lookup = ltc_variable(variables, "lookup_parameters");
    list_textures(layout, 0, layout->lobe_count - 1, true, parameters);
    list_textures(layout, 0, layout->lobe_count - 1, false, arguments);
    list_textures(layout, 0, 0, true, lookup);
    if (ltc_variable_is_set(variables, "several")) {
        ltc_text_puts(parameters, " int table,");
        ltc_text_puts(arguments, " table,");
    }
    if (varies) {
        ltc_text_puts(parameters, " float parameter,");
        ltc_text_puts(arguments, " parameter,");
    }
    ltc_text_printf(ltc_variable(variables, "layer_step"), "%d",
                    tiles_in(layout) / layout->table_count);
    if (has_tiles(layout)) {
        ltc_text_puts(lookup, varies ? " int tile, float share," : " int tile,");
        ltc_text_puts(ltc_variable(variables, "tile_parameter"), "int tile, ");
    }
    for (int lobe = 0; lobe < layout->lobe_count; lobe++) {
        ltc_text *call = ltc_variable(variables, lobe ? "lobe_1" : "lobe_0");
        const int first = lobe * layout->texture_count;
        list_textures(layout, lobe, lobe, false, call);
        if (is_tiled(layout) && several)
            ltc_text_printf(call, " %s * %d + %d,", table,
                            layout->lobe_count * layout->texture_count, first);
        else if (is_tiled(layout))
            ltc_text_printf(call, " %d,", first);
        else if (several)
            ltc_text_printf(call, " %s,", table);
        ltc_text_puts(call, varies ? " layer.y," : "");
    }
}

void ltc_write_vector(const float *values, int count, int size, ltc_text *out) {
    ltc_text_printf(out, "vec%d(", size);
    for (int i = 0; i < size; i++) {
        char number[LTC_NUMBER_SIZE];
        const char *end = ltc_put_float(number, i < count ? values[i] : 0, LTC_LITERAL_POINT);
        ltc_text_append(out, number, (size_t)(end - number));
        ltc_text_puts(out, i < size - 1 ? ", " : ")");
    }
}

/* Adds texture t to the reads, and to the texels that ltc_decode takes. */
static void write_read(const ltcfit_layout *layout, int t, ltc_variables *variables) {
    const ltcfit_texture *texture = &layout->textures[t];
    ltc_text *reads = ltc_variable(variables, "reads");
    const bool first = reads->size == 0;
    const bool varies = ltc_variable_is_set(variables, "varies");
    ltc_text_printf(reads, "%s%s(", first ? "" : ",\n        ", varies ? "ltc_blend" : "ltc_read");
    if (is_tiled(layout))
        ltc_text_printf(reads, "tiles, filtering, tile + %d, ", t);
    else
        ltc_text_printf(reads, "table_%d, filtering, %s", t + 1, has_tiles(layout) ? "tile, " : "");
    ltc_text_puts(reads, varies ? "share, at)" : "at)");
    const char *comma = first ? "" : ", ";
    ltc_text_printf(ltc_variable(variables, "decode_parameters"), "%svec4 texel_%d", comma, t + 1);
    ltc_text_printf(ltc_variable(variables, "texels_0"), "%stexel_%d", comma, t + 1);
    ltc_text_printf(ltc_variable(variables, "texels_1"), "%stexel_%db", comma, t + 1);
    ltc_text *out = ltc_variable(variables, "mappings");
    ltc_text_printf(out, "    vec4 t%d = texel_%d", t + 1, t + 1);
    if (ltc_encoding_is_unorm(layout->encoding)) {
        ltc_text_puts(out, "\n        * ");
        ltc_write_vector(texture->scale, texture->channel_count, 4, out);
        ltc_text_puts(out, "\n        + ");
        ltc_write_vector(texture->offset, texture->channel_count, 4, out);
    }
    ltc_text_puts(out, ";\n");
}

static void write_channel(const ltcfit_layout *layout, int channel, const char *absent,
                          ltc_text *out) {
    int texture, index;
    if (ltc_layout_find(layout, ltc_entry_channel(layout, channel), &texture, &index))
        ltc_text_printf(out, "t%d.%c", texture + 1, "xyzw"[index]);
    else
        ltc_text_puts(out, absent);
}

/* x, y and z are W's rows or M's columns. */
static void set_channels(const ltcfit_layout *layout, ltc_variables *variables) {
    static const char *const names[] = {"x", "y", "z"};
    for (int i = 0; i < 3; i++) {
        ltc_text *out = ltc_variable(variables, names[i]);
        ltc_text_puts(out, "vec3(");
        for (int j = 0; j < 3; j++) {
            write_channel(layout, layout->form.stores_m ? 3 * j + i : 3 * i + j,
                          i == j ? "1.0" : "0.0", out);
            ltc_text_puts(out, j < 2 ? ", " : ")");
        }
    }
    write_channel(layout, LTCFIT_CHANNEL_MAGNITUDE, "1.0", ltc_variable(variables, "magnitude"));
    write_channel(layout, LTCFIT_CHANNEL_FRESNEL, "0.0", ltc_variable(variables, "fresnel"));
    ltc_variable_flag(variables, "stores_m", layout->form.stores_m);
    ltc_variable_flag(variables, "has_magnitude",
                      ltc_layout_holds(layout, LTCFIT_CHANNEL_MAGNITUDE));
}

static void set_axes(const ltcfit_grid *grid, ltc_variables *variables) {
    ltc_text_printf(ltc_variable(variables, "position"), "vec%d", grid->axis_count);
    for (int axis = 0; axis < grid->axis_count; axis++) {
        ltc_text_printf(ltc_variable(variables, "sizes"), "%s%d.0", axis ? ", " : "",
                        grid->axes[axis].size);
        const char *expression = ltc_axis_info_of(grid->axes[axis].kind)->expression;
        const bool own_acos = ltc_starts_with(expression, "acos(");
        ltc_variable_flag(variables, "acos", own_acos);
        const ltcfit_axis *along = &grid->axes[axis];
        ltc_text *out = ltc_variable(variables, "coordinates");
        ltc_text_printf(out, "%s%s%s%s", axis == 2 ? ",\n        " : (axis ? ", " : ""),
                        along->centred ? "((" : "", own_acos ? "ltc_" : "", expression);
        if (along->centred)
            ltc_text_printf(out, ") * %d.0 - 0.5) / %d.0", along->size, along->size - 1);
    }
}

/* Outside an array texture, tiles follow each other along the height or the depth. */
static void set_tiles(const ltcfit_layout *layout, ltc_variables *variables) {
    const ltcfit_grid *grid = &layout->grid;
    const int tiles = tiles_in(layout), slices = ltc_grid_slices(grid);
    const bool stacked = has_tiles(layout) && !is_layered(layout),
               atlas = layout->binding == LTCFIT_BINDING_ATLAS;
    ltc_text_printf(ltc_variable(variables, "slices"), "%d.0", tiles * slices);
    ltc_text_printf(ltc_variable(variables, "slabs"), "%d.0",
                    tiles * grid->axes[grid->axis_count - 1].size);
    ltc_text_puts(ltc_variable(variables, "first_slab"),
                  stacked ? "(slab + float(tile) * size.w)" : "slab");
    ltc_variable_flag(variables, "flat_slices", atlas && slices > 1);
    if (atlas)
        ltc_text_printf(ltc_variable(variables, "atlas_tiles"), "%d.0", tiles);
    if (stacked) {
        ltc_text_puts(ltc_variable(variables, "atlas_parameter"), "int tile, ");
        ltc_text_puts(ltc_variable(variables, "atlas_argument"), "tile, ");
    }
}

static void describe(const ltcfit_layout *layout, int t, ltc_text *out) {
    const ltcfit_texture *texture = &layout->textures[t];
    char channels[128] = "";
    for (int i = 0; i < texture->channel_count; i++)
        ltc_list_add(channels, sizeof channels, ltc_channel_name(texture->channels[i]));
    ltc_text_printf(out, "// %s%d holds (%s), as %s.\n", is_tiled(layout) ? "Tile " : "table_",
                    t + !is_tiled(layout), channels, ltc_encoding_name(layout->encoding));
}

const char *ltc_texture_lookup(const ltcfit_layout *layout, ltcfit_language language,
                               ltc_variables *variables) {
    set_calls(layout, variables);
    set_axes(&layout->grid, variables);
    set_channels(layout, variables);
    for (int t = 0; t < layout->texture_count; t++)
        if (is_read(&layout->textures[t])) {
            describe(layout, t, ltc_variable(variables, "description"));
            write_read(layout, t, variables);
        }
    ltc_text *texels = ltc_variable(variables, "texel_parameters");
    for (int lobe = 0; lobe < layout->lobe_count; lobe++)
        for (int t = 0; t < layout->texture_count; t++)
            if (is_read(&layout->textures[t]))
                ltc_text_printf(texels, "%svec4 texel_%d%s,", texels->size ? " " : "", t + 1,
                                lobe ? "b" : "");
    if (is_tiled(layout))
        ltc_text_printf(ltc_variable(variables, "description"),
                        "// Texture t of lobe k of table b is tile (b * %d + k) * %d + t.\n",
                        layout->lobe_count, layout->texture_count);
    ltc_text_puts(ltc_variable(variables, "sampler"), ltc_sampler_of(layout));
    set_tiles(layout, variables);
    ltc_text_puts(ltc_variable(variables, "read_coordinates"), !is_layered(layout) ? "uv"
                                                               : language == LTCFIT_LANGUAGE_WGSL
                                                                   ? "uv, tile"
                                                                   : "vec3(uv, float(tile))");
    return ltc_data_lookup_glsl;
}
