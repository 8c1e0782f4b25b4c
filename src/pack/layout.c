#include "pack/layout.h"

#include "table/table.h"

// clang-format off
#define NAMES(function, ...) const char *function(size_t index) { \
    static const char *const names[] = {__VA_ARGS__};             \
    return index < LTC_COUNT(names) ? names[index] : NULL; }

NAMES(ltc_channel_name, "xx", "xy", "xz", "yx", "yy", "yz", "zx", "zy", "zz",
      "magnitude", "fresnel", "sphere", "zero")
NAMES(ltc_binding_name, "separate", "array", "atlas")
NAMES(ltc_horizon_name, "clip", "sphere", "ratio", "smooth")
NAMES(ltc_unit_name, "yy", "xx", "zz", "none")

#define C(name) LTCFIT_CHANNEL_##name
#define RGBA(r, g, b, a) (ltcfit_texture){.channel_count = 4, .channels = {C(r), C(g), C(b), C(a)}}
// clang-format on

ltcfit_layout ltcfit_layout_for(const ltcfit_grid *grid, ltcfit_form form) {
    ltcfit_layout layout = {
        .grid = grid ? *grid : (ltcfit_grid){0}, .form = form, .lobe_count = 1, .table_count = 1};
    ltcfit_texture *textures = layout.textures;
    if (ltcfit_grid_symmetry(grid) == LTCFIT_ANISOTROPIC) {
        layout.texture_count = 3;
        textures[0] = RGBA(XX, XY, XZ, MAGNITUDE);
        textures[1] = RGBA(YX, YY, YZ, FRESNEL);
        textures[2] = RGBA(ZX, ZY, ZZ, ZERO);
        return layout;
    }
    layout.texture_count = 2;
    textures[0] = form.unit == LTCFIT_UNIT_YY   ? RGBA(XX, ZX, XZ, ZZ)
                  : form.unit == LTCFIT_UNIT_XX ? RGBA(ZZ, ZX, YY, XZ)
                                                : RGBA(XX, ZX, YY, XZ);
    textures[1] = form.unit == LTCFIT_UNIT_NONE ? RGBA(MAGNITUDE, FRESNEL, ZZ, SPHERE)
                                                : RGBA(MAGNITUDE, FRESNEL, ZERO, SPHERE);
    return layout;
}

void ltc_layout_bind(ltcfit_layout *layout, ltcfit_binding binding) {
    layout->binding = binding;
    int widest = 0;
    for (int t = 0; binding != LTCFIT_BINDING_SEPARATE && t < layout->texture_count; t++)
        if (layout->textures[t].channel_count > widest)
            widest = layout->textures[t].channel_count;
    for (ltcfit_texture *t = layout->textures; t < layout->textures + layout->texture_count; t++)
        while (t->channel_count < widest)
            t->channels[t->channel_count++] = LTCFIT_CHANNEL_ZERO;
}

bool ltc_layout_find(const ltcfit_layout *layout, ltcfit_channel channel, int *texture,
                     int *index) {
    for (*texture = 0; *texture < layout->texture_count; ++*texture)
        for (*index = 0; *index < layout->textures[*texture].channel_count; ++*index)
            if (layout->textures[*texture].channels[*index] == channel)
                return true;
    return false;
}

bool ltc_layout_holds(const ltcfit_layout *layout, ltcfit_channel channel) {
    return ltc_layout_find(layout, channel, &(int){0}, &(int){0});
}

ltcfit_channel ltc_entry_channel(const ltcfit_layout *layout, int entry) {
    const bool from_xx = entry == LTCFIT_CHANNEL_YY && layout->form.sheared &&
                         !ltc_layout_holds(layout, LTCFIT_CHANNEL_YY);
    return from_xx ? LTCFIT_CHANNEL_XX : (ltcfit_channel)entry;
}

static ltcfit_status verify_ranges(const ltcfit_layout *layout, ltcfit_error *error) {
    if (!ltc_unit_name((size_t)layout->form.unit) || !ltc_binding_name((size_t)layout->binding) ||
        !ltc_horizon_name((size_t)layout->horizon) || (size_t)layout->encoding >= LTCFIT_ENCODINGS)
        return LTC_FAIL(error, LTCFIT_BAD_CALL,
                        "the layout's unit, binding, horizon or encoding is of no known kind");
    if (layout->texture_count < 1 || layout->texture_count > LTCFIT_MAX_TEXTURES)
        return LTC_FAIL(error, LTCFIT_BAD_CALL, "a layout has 1 to %d textures, not %d",
                        LTCFIT_MAX_TEXTURES, layout->texture_count);
    if (layout->lobe_count < 1 || layout->lobe_count > LTCFIT_MAX_LOBES)
        return LTC_FAIL(error, LTCFIT_BAD_CALL, "a layout has 1 to %d lobes, not %d",
                        LTCFIT_MAX_LOBES, layout->lobe_count);
    if (layout->table_count < 1 || layout->table_count > LTCFIT_MAX_TABLES)
        return LTC_FAIL(error, LTCFIT_BAD_CALL, "one set of files holds 1 to %d tables, not %d",
                        LTCFIT_MAX_TABLES, layout->table_count);
    return ltc_grid_verify(&layout->grid, error);
}

static ltcfit_status verify_channels(const ltcfit_layout *layout, ltcfit_error *error) {
    bool held[LTCFIT_CHANNEL_KINDS] = {0};
    for (int t = 0; t < layout->texture_count; t++) {
        const ltcfit_texture *texture = &layout->textures[t];
        if (texture->channel_count < 1 || texture->channel_count > 4)
            return LTC_FAIL(error, LTCFIT_BAD_CALL, "a texture has 1 to 4 channels, not %d",
                            texture->channel_count);
        if (layout->binding != LTCFIT_BINDING_SEPARATE &&
            texture->channel_count != layout->textures[0].channel_count)
            return LTC_FAIL(error, LTCFIT_BAD_CALL,
                            "in one %s every texture needs the same number of channels",
                            ltc_binding_name(layout->binding));
        for (int c = 0; c < texture->channel_count; c++) {
            const ltcfit_channel channel = texture->channels[c];
            if (!ltc_channel_name((size_t)channel))
                return LTC_FAIL(error, LTCFIT_BAD_CALL, "a channel is of no known kind");
            if (held[channel] && channel != LTCFIT_CHANNEL_ZERO)
                return LTC_FAIL(error, LTCFIT_BAD_CALL, "two channels hold %s",
                                ltc_channel_name(channel));
            held[channel] = true;
        }
    }
    /* An isotropic lobe is symmetric in y, which zeroes the entries of odd index. */
    const int step = ltcfit_grid_symmetry(&layout->grid) == LTCFIT_ISOTROPIC ? 2 : 1;
    for (int entry = 0; entry < LTC_MATRIX_ENTRIES; entry += step)
        if (!held[ltc_entry_channel(layout, entry)] && entry != ltc_form_unit_entry(layout->form) &&
            !(layout->form.sheared && entry == LTCFIT_CHANNEL_ZX))
            return LTC_FAIL(error, LTCFIT_BAD_CALL,
                            "no channel holds the matrix entry %s, and the unit entry is %s",
                            ltc_channel_name((size_t)entry), ltc_unit_name(layout->form.unit));
    if (layout->lobe_count > 1 && !held[LTCFIT_CHANNEL_MAGNITUDE])
        return LTC_FAIL(error, LTCFIT_BAD_CALL,
                        "two lobes need a magnitude channel, which holds the share of each");
    return LTCFIT_OK;
}

ltcfit_status ltc_layout_verify(const ltcfit_layout *layout, ltcfit_error *error) {
    LTC_TRY(verify_ranges(layout, error));
    LTC_TRY(verify_channels(layout, error));
    if (ltc_grid_span(&layout->grid))
        return LTC_FAIL(error, LTCFIT_BAD_CALL,
                        "a layout holds a parameter's layers as tables, not as an axis");
    if (ltcfit_grid_symmetry(&layout->grid) == LTCFIT_ISOTROPIC)
        return LTCFIT_OK;
    if (ltc_layout_holds(layout, LTCFIT_CHANNEL_SPHERE))
        return LTC_FAIL(error, LTCFIT_BAD_CALL, "an anisotropic table has no sphere channel");
    return LTCFIT_OK;
}

bool ltc_forms_equal(ltcfit_form a, ltcfit_form b) {
    return ltc_forms_store_alike(a, b) && a.tangent_frame == b.tangent_frame &&
           a.sheared == b.sheared;
}

static bool same_axes(const ltcfit_grid *a, const ltcfit_grid *b, bool and_sizes) {
    bool same = a->axis_count == b->axis_count;
    for (int axis = 0; same && axis < a->axis_count; axis++)
        same = a->axes[axis].kind == b->axes[axis].kind &&
               (!and_sizes || (a->axes[axis].size == b->axes[axis].size &&
                               a->axes[axis].centred == b->axes[axis].centred));
    return same;
}

bool ltc_grids_equal(const ltcfit_grid *a, const ltcfit_grid *b) { return same_axes(a, b, true); }

bool ltc_layouts_share_form(const ltcfit_layout *a, const ltcfit_layout *b) {
    return same_axes(&a->grid, &b->grid, false) && ltc_forms_equal(a->form, b->form);
}

bool ltc_layouts_share_channels(const ltcfit_layout *a, const ltcfit_layout *b) {
    bool same = a->texture_count == b->texture_count;
    for (int t = 0; same && t < a->texture_count; t++) {
        const ltcfit_texture *one = &a->textures[t], *other = &b->textures[t];
        same = one->channel_count == other->channel_count &&
               memcmp(one->channels, other->channels,
                      (size_t)one->channel_count * sizeof *one->channels) == 0;
    }
    return same;
}

bool ltc_layouts_share_places(const ltcfit_layout *a, const ltcfit_layout *b) {
    return ltc_grids_equal(&a->grid, &b->grid) && ltc_forms_equal(a->form, b->form) &&
           ltc_layouts_share_channels(a, b) && a->binding == b->binding &&
           a->lobe_count == b->lobe_count && a->table_count == b->table_count;
}

static int channels_before(const ltcfit_layout *layout, int texture) {
    int sum = 0;
    for (int t = 0; t < texture; t++)
        sum += layout->textures[t].channel_count;
    return sum;
}

size_t ltc_layout_values(const ltcfit_layout *layout) {
    return ltc_layout_offset(layout, 0, layout->lobe_count, 0) *
           (layout->binding == LTCFIT_BINDING_SEPARATE ? 1 : (size_t)layout->table_count);
}

size_t ltc_layout_offset(const ltcfit_layout *layout, int table, int lobe, int texture) {
    const int all = channels_before(layout, layout->texture_count);
    const int within_table = lobe * all + channels_before(layout, texture);
    const int planes =
        layout->binding == LTCFIT_BINDING_SEPARATE
            ? within_table * layout->table_count + table * layout->textures[texture].channel_count
            : table * layout->lobe_count * all + within_table;
    return (size_t)planes * ltcfit_grid_cells(&layout->grid);
}

int ltc_layout_images(const ltcfit_layout *layout, float *stream,
                      ltc_image images[LTC_MAX_BOUND_IMAGES]) {
    const ltcfit_axis *axes = layout->grid.axes;
    const int tiles = layout->lobe_count * layout->texture_count;
    const bool separate = layout->binding == LTCFIT_BINDING_SEPARATE;
    const int count = separate ? tiles : 1;
    for (int i = 0; i < count; i++) {
        const int lobe = i / layout->texture_count, t = i % layout->texture_count;
        ltc_image *image = &images[i];
        *image = (ltc_image){.width = axes[0].size,
                             .height = axes[1].size,
                             .depth = ltc_grid_slices(&layout->grid),
                             .layers = layout->table_count * (separate ? 1 : tiles),
                             .channels = layout->textures[t].channel_count,
                             .encoding = layout->encoding,
                             .texels = stream + ltc_layout_offset(layout, 0, lobe, t),
                             .mapped = ltc_encoding_is_unorm(layout->encoding)};
        memcpy(image->scale, layout->textures[t].scale, sizeof image->scale);
        memcpy(image->bias, layout->textures[t].offset, sizeof image->bias);
        if (separate)
            snprintf(image->name, sizeof image->name, "_%d%s", t + 1, lobe ? "b" : "");
        if (layout->binding == LTCFIT_BINDING_ATLAS) {
            image->height *= image->layers * image->depth;
            image->layers = image->depth = 1;
        } else if (image->depth > 1) {
            image->depth *= image->layers;
            image->layers = 1;
        }
    }
    return count;
}

void ltc_layout_round(const ltcfit_layout *layout, float *stream) {
    ltc_image images[LTC_MAX_BOUND_IMAGES];
    const int count = ltc_layout_images(layout, stream, images);
    for (int i = 0; i < count; i++)
        ltc_image_round(&images[i]);
}

void ltc_layout_interleave(const ltcfit_layout *layout, bool undo, const float *from, float *to) {
    const size_t cells = ltcfit_grid_cells(&layout->grid);
    const size_t all = (size_t)channels_before(layout, layout->texture_count);
    for (int t = 0; t < layout->texture_count; t++) {
        const size_t first = (size_t)channels_before(layout, t);
        const size_t channels = (size_t)layout->textures[t].channel_count;
        for (size_t cell = 0; cell < cells; cell++) {
            const size_t apart = first * cells + cell * channels, together = cell * all + first;
            memcpy(to + (undo ? apart : together), from + (undo ? together : apart),
                   channels * sizeof *to);
        }
    }
}
