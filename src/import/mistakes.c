/* The usual ways of storing a table otherwise than its layout says, and how to undo each. */
#include "base/text.h"
#include "import/diagnose.h"
#include "import/explain.h"
#include "pack/layout.h"
#include "table/table.h"

const char *ltc_mistake_name(size_t mistake) {
    static const char *const names[LTCFIT_MISTAKES] = {
        "swapped-axes",      "flipped-rows",        "flipped-columns", "transposed",
        "m-for-w",           "alpha-for-roughness", "wrong-view-axis", "channel-order",
        "scaled-magnitudes", "fresnel-form"};
    return mistake < LTCFIT_MISTAKES ? names[mistake] : NULL;
}

const char *ltc_fresnel_form_name(size_t form) {
    static const char *const names[LTCFIT_FRESNEL_FORMS] = {"integral", "ratio", "split"};
    return form < LTCFIT_FRESNEL_FORMS ? names[form] : NULL;
}

static ltcfit_axis_kind kind_of(const ltcfit_grid *grid, ltc_quantity quantity) {
    return grid->axes[ltc_grid_axis(grid, quantity)].kind;
}

size_t ltc_list_mistakes(const ltcfit_grid *grid, int least, int most,
                         ltc_mistakes sets[LTC_MAX_MISTAKE_SETS]) {
    static const ltcfit_axis_kind views[] = {LTCFIT_AXIS_SQRT_ONE_MINUS_COS, LTCFIT_AXIS_THETA,
                                             LTCFIT_AXIS_COS_THETA};
    const ltcfit_axis_kind own = kind_of(grid, LTC_VIEW);
    size_t count = 0;
    for (unsigned kinds = 0; kinds < LTC_MISTAKE(CHANNEL_ORDER); kinds++) {
        if (__builtin_popcount(kinds) < least || __builtin_popcount(kinds) > most)
            continue;
        if (!(kinds & LTC_MISTAKE(VIEW_AXIS)))
            sets[count++] = (ltc_mistakes){.kinds = kinds};
        for (size_t i = 0; i < LTC_COUNT(views) && (kinds & LTC_MISTAKE(VIEW_AXIS)); i++)
            if (views[i] != own &&
                !(views[i] == LTCFIT_AXIS_THETA && own == LTCFIT_AXIS_THETA_APPROXIMATE))
                sets[count++] = (ltc_mistakes){kinds, .view = views[i]};
    }
    return count;
}

static void mend_grid_and_form(const ltc_mistakes *set, ltcfit_grid *grid, ltcfit_form *form) {
    ltcfit_axis_kind *roughness = &grid->axes[ltc_grid_axis(grid, LTC_ROUGHNESS)].kind;
    if (set->kinds & LTC_MISTAKE(INVERTED))
        form->stores_m = !form->stores_m;
    if (set->kinds & LTC_MISTAKE(ALPHA))
        *roughness = *roughness == LTCFIT_AXIS_ALPHA ? LTCFIT_AXIS_ROUGHNESS : LTCFIT_AXIS_ALPHA;
    if (set->kinds & LTC_MISTAKE(VIEW_AXIS))
        grid->axes[ltc_grid_axis(grid, LTC_VIEW)].kind = set->view;
}

ltc_undone ltc_undo_mistakes(const ltcfit_table *table, const ltc_mistakes *set) {
    ltc_undone undone = {*table, table, set};
    ltcfit_axis *axes = undone.table.grid.axes;
    mend_grid_and_form(set, &undone.table.grid, &undone.table.form);
    if (set->kinds & LTC_MISTAKE(SWAPPED_AXES)) {
        const ltcfit_axis_kind first = axes[0].kind;
        axes[0].kind = axes[1].kind;
        axes[1].kind = first;
    }
    return undone;
}

void ltc_restate(const ltc_mistakes *set, ltcfit_reading *reading, ltcfit_layout *layout) {
    ltcfit_axis *axes = layout->grid.axes;
    const bool columns = set->kinds & LTC_MISTAKE(FLIPPED_COLUMNS),
               rows = set->kinds & LTC_MISTAKE(FLIPPED_ROWS);
    reading->reversed[0] ^= reading->exchanged ? rows : columns;
    if (reading->exchanged ? columns : rows) {
        reading->bottom_up = !reading->bottom_up && !reading->reversed[1];
        reading->reversed[1] = false;
    }
    reading->transposed ^= (set->kinds & LTC_MISTAKE(TRANSPOSED)) != 0;
    if (set->kinds & LTC_MISTAKE(SWAPPED_AXES)) {
        const int width = axes[0].size;
        axes[0].size = axes[1].size;
        axes[1].size = width;
        reading->exchanged = !reading->exchanged;
    }
    mend_grid_and_form(set, &layout->grid, &layout->form);
    reading->gives_matrix |= (set->kinds & LTC_MISTAKE(INVERTED)) != 0;
    if (set->kinds & (LTC_MISTAKE(ALPHA) | LTC_MISTAKE(VIEW_AXIS)))
        for (reading->axis_count = 0; reading->axis_count < layout->grid.axis_count;
             reading->axis_count++)
            reading->axes[reading->axis_count] = axes[reading->axis_count].kind;
    if (set->kinds & LTC_MISTAKE(CHANNEL_ORDER)) {
        layout->form.unit = set->unit;
        layout->textures[0] = reading->textures[0] = set->texture;
        reading->gives_unit = true;
        reading->texture_count += reading->texture_count == 0;
    }
    reading->form = layout->form;
    if (set->kinds & LTC_MISTAKE(MAGNITUDE_SCALE))
        reading->magnitude_scale =
            set->scale * (reading->magnitude_scale > 0 ? reading->magnitude_scale : 1);
    if (set->kinds & LTC_MISTAKE(FRESNEL_FORM))
        reading->fresnel = set->fresnel;
}

static void write_channels(ltc_text *out, const ltcfit_texture *texture) {
    for (int c = 0; c < texture->channel_count; c++)
        ltc_text_printf(out, "%s%s", c ? "," : "", ltc_channel_name(texture->channels[c]));
}

const char *ltc_reading_options(const ltcfit_reading *reading, char options[LTC_OPTIONS_SIZE]) {
    ltc_text out = {0};
    for (int axis = 0; axis < reading->axis_count; axis++)
        ltc_text_printf(&out, "%s%s", axis ? "," : " --from-axes ",
                        ltc_axis_name(reading->axes[axis]));
    if (reading->gives_matrix)
        ltc_text_printf(&out, " --from-matrix %s", reading->form.stores_m ? "M" : "W");
    if (reading->gives_unit)
        ltc_text_printf(&out, " --from-unit %s", ltc_unit_name(reading->form.unit));
    for (int t = 0; t < reading->texture_count; t++) {
        ltc_text_puts(&out, " --from-channels ");
        write_channels(&out, &reading->textures[t]);
    }
    if (reading->fresnel)
        ltc_text_printf(&out, " --from-fresnel %s", ltc_fresnel_form_name(reading->fresnel));
    for (size_t axis = 0; axis < LTCFIT_MAX_AXES; axis++)
        if (reading->reversed[axis])
            ltc_text_printf(&out, " --reverse %s", ltc_side_name(axis));
    ltc_text_printf(&out, "%s%s%s", reading->exchanged ? " --exchange-axes" : "",
                    reading->bottom_up ? " --bottom-up" : "",
                    reading->transposed ? " --transposed" : "");
    if (reading->magnitude_scale > 0)
        ltc_text_printf(&out, " --magnitude-scale %.5g", reading->magnitude_scale);
    ltc_format(options, LTC_OPTIONS_SIZE, "%s", out.size && !out.failed ? out.data + 1 : "");
    ltc_text_free(&out);
    return options;
}

const char *ltc_side_name(size_t axis) {
    static const char *const names[] = {"width", "height", "third", "fourth"};
    return axis < LTC_COUNT(names) ? names[axis] : NULL;
}

static void describe(const ltcfit_layout *layout, ltcfit_mistake kind, const ltc_mistakes *set,
                     char *text, size_t size) {
    const ltcfit_grid *grid = &layout->grid;
    const bool wants_alpha = kind_of(grid, LTC_ROUGHNESS) == LTCFIT_AXIS_ALPHA;
    switch (kind) {
    case LTCFIT_MISTAKE_SWAPPED_AXES:
        ltc_format(text, size, "swapped axes: %s should run along the width and %s down the height",
                   ltc_axis_name(grid->axes[0].kind), ltc_axis_name(grid->axes[1].kind));
        break;
    case LTCFIT_MISTAKE_FLIPPED_ROWS:
        ltc_format(text, size,
                   "flipped rows: the last row comes first, as in an image that was saved from the "
                   "bottom up");
        break;
    case LTCFIT_MISTAKE_FLIPPED_COLUMNS:
        ltc_format(text, size, "flipped columns: the last column comes first");
        break;
    case LTCFIT_MISTAKE_TRANSPOSED:
        ltc_format(text, size, "a transposed matrix: entries across its diagonal are exchanged");
        break;
    case LTCFIT_MISTAKE_INVERTED:
        ltc_format(text, size, "%s: the shader needs the inverse of the stored matrix",
                   layout->form.stores_m ? "W stored for M" : "M stored for W");
        break;
    case LTCFIT_MISTAKE_ALPHA:
        ltc_format(text, size, "%s: the texels are evenly spaced in %s",
                   wants_alpha ? "roughness stored for alpha" : "alpha stored for roughness",
                   wants_alpha ? "the square root of alpha" : "roughness squared");
        break;
    case LTCFIT_MISTAKE_CHANNEL_ORDER: {
        const ltcfit_channel *order = set->texture.channels;
        ltc_format(text, size, "other channels: the first texture holds %s, %s, %s and %s",
                   ltc_channel_name(order[0]), ltc_channel_name(order[1]),
                   ltc_channel_name(order[2]), ltc_channel_name(order[3]));
        break;
    }
    case LTCFIT_MISTAKE_MAGNITUDE_SCALE:
        ltc_format(text, size, "scaled magnitudes: they are %.3g times the BRDF's", 1 / set->scale);
        break;
    case LTCFIT_MISTAKE_FRESNEL_FORM:
        ltc_format(text, size, "another Fresnel convention: %s",
                   set->fresnel == LTCFIT_FRESNEL_RATIO
                       ? "the Fresnel term is divided by the magnitude"
                       : "the Fresnel term is taken from the magnitude");
        break;
    default:
        ltc_format(text, size, "the wrong view axis: the texels are evenly spaced in %s, not %s",
                   ltc_axis_name(set->view), ltc_axis_name(kind_of(grid, LTC_VIEW)));
    }
}

void ltc_describe_mistakes(const ltcfit_layout *layout, const ltc_mistakes *set,
                           ltcfit_diagnosis *diagnosis) {
    for (ltcfit_mistake kind = 0; kind < LTCFIT_MISTAKES; kind++) {
        if (!(set->kinds >> kind & 1))
            continue;
        char text[sizeof diagnosis->mistakes->text];
        describe(layout, kind, set, text, sizeof text);
        diagnosis->mistakes[diagnosis->mistake_count].kind = kind;
        ltc_format(diagnosis->mistakes[diagnosis->mistake_count++].text, sizeof text, "%s%s", text,
                   set->magnitudes_only ? " (in the magnitudes, not in the matrices)" : "");
    }
}
