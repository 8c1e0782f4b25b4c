/* The usual ways of storing a table otherwise than its layout says, and how to undo each. */
#include "import/diagnose.h"
#include "import/explain.h"
#include "pack/layout.h"

#define FLAG(member) offsetof(ltcfit_reading, member)

/* Those with a `flag` are undone by that member of a reading. */
static const struct {
    const char *name, *text;
    size_t flag;
    const char *option;
} kinds[LTCFIT_MISTAKES] = {
    {"swapped-axes", NULL, FLAG(exchanged), "--exchange-axes"},
    {"flipped-rows",
     "flipped rows: the last row comes first, as in an image that was saved from the bottom up",
     FLAG(bottom_up), "--bottom-up"},
    {"flipped-columns", "flipped columns: the last column comes first", FLAG(reversed), NULL},
    {"transposed", "a transposed matrix: entries across its diagonal are exchanged",
     FLAG(transposed), "--transposed"},
    {.name = "m-for-w"},
    {.name = "alpha-for-roughness"},
    {.name = "wrong-view-axis"},
    {.name = "channel-order"},
    {.name = "scaled-magnitudes"},
    {.name = "fresnel-form"},
    {"mirrored-view", "a mirrored view: the matrices are for a view along -x, not +x",
     FLAG(mirrored), "--mirrored"},
    {"planar-channels", "planar channels: each is stored whole, one channel after another",
     FLAG(planar), "--planar"},
    {"texel-centres", "texel centres: texel i of n holds (i + 0.5) / n, not i / (n - 1)",
     FLAG(centred), "--texel-centres"}};

const char *ltc_mistake_name(size_t mistake) {
    return mistake < LTCFIT_MISTAKES ? kinds[mistake].name : NULL;
}

const char *ltc_fresnel_form_name(size_t form) {
    static const char *const names[LTCFIT_FRESNEL_FORMS] = {"integral", "ratio", "split"};
    return form < LTCFIT_FRESNEL_FORMS ? names[form] : NULL;
}

const char *ltc_side_name(size_t axis) {
    static const char *const names[] = {"width", "height", "third", "fourth"};
    return axis < LTC_COUNT(names) ? names[axis] : NULL;
}

static ltcfit_axis_kind kind_of(const ltcfit_layout *layout, ltc_quantity quantity) {
    return layout->grid.axes[ltc_grid_axis(&layout->grid, quantity)].kind;
}

static void state_axis(ltc_way *way, ltc_quantity quantity, ltcfit_axis_kind kind) {
    ltcfit_grid *grid = &way->layout.grid;
    grid->axes[ltc_grid_axis(grid, quantity)].kind = kind;
    way->reading.axis_count = grid->axis_count;
    for (int axis = 0; axis < grid->axis_count; axis++)
        way->reading.axes[axis] = grid->axes[axis].kind;
}

/* The variants are the four entries of the first texture in each order, for each unit entry. */
static bool undo_channel_order(int variant, ltc_way *way) {
    ltcfit_reading *reading = &way->reading;
    reading->form.unit = (ltcfit_unit)(variant / 24);
    ltcfit_texture left = ltcfit_layout_for(&way->layout.grid, reading->form).textures[0];
    for (int count = 4; count > 0; variant /= count--) {
        reading->textures[0].channels[4 - count] = left.channels[variant % count];
        left.channels[variant % count] = left.channels[count - 1];
    }
    reading->textures[0].channel_count = 4;
    reading->texture_count += reading->texture_count == 0;
    reading->gives_unit = true;
    return reading->form.unit < LTCFIT_UNIT_NONE && way->layout.form.unit < LTCFIT_UNIT_NONE;
}

bool ltc_undo_mistake(ltcfit_mistake kind, int variant, ltc_way *way) {
    static const ltcfit_axis_kind views[] = {LTCFIT_AXIS_SQRT_ONE_MINUS_COS, LTCFIT_AXIS_THETA,
                                             LTCFIT_AXIS_COS_THETA};
    ltcfit_reading *reading = &way->reading;
    const ltcfit_axis_kind view = kind_of(&way->layout, LTC_VIEW);
    const int own = view == views[0] ? 0 : view == views[2] ? 2 : 1;
    const bool has_alpha = kind_of(&way->layout, LTC_ROUGHNESS) == LTCFIT_AXIS_ALPHA;
    if (kinds[kind].flag)
        *((bool *)reading + kinds[kind].flag) ^= true;
    switch (kind) {
    case LTCFIT_MISTAKE_INVERTED:
        reading->gives_matrix = true;
        reading->form.stores_m = !way->layout.form.stores_m;
        return variant == 0;
    case LTCFIT_MISTAKE_ALPHA:
        state_axis(way, LTC_ROUGHNESS, has_alpha ? LTCFIT_AXIS_ROUGHNESS : LTCFIT_AXIS_ALPHA);
        return variant == 0;
    case LTCFIT_MISTAKE_VIEW_AXIS:
        state_axis(way, LTC_VIEW, views[(own + 1 + variant) % 3]);
        return variant < 2;
    case LTCFIT_MISTAKE_CHANNEL_ORDER:
        return undo_channel_order(variant, way);
    default:
        return variant == 0;
    }
}

const char *ltc_reading_options(const ltcfit_reading *reading, char options[LTC_OPTIONS_SIZE]) {
    LTC_LOCAL(ltc_text) out = {0};
    for (int axis = 0; axis < reading->axis_count; axis++)
        ltc_text_printf(&out, "%s%s", axis ? "," : " --from-axes ",
                        ltc_axis_name(reading->axes[axis]));
    if (reading->gives_matrix)
        ltc_text_printf(&out, " --from-matrix %s", reading->form.stores_m ? "M" : "W");
    if (reading->gives_unit)
        ltc_text_printf(&out, " --from-unit %s", ltc_unit_name(reading->form.unit));
    for (int t = 0; t < reading->texture_count; t++)
        for (int c = 0; c < reading->textures[t].channel_count; c++)
            ltc_text_printf(&out, "%s%s", c ? "," : " --from-channels ",
                            ltc_channel_name(reading->textures[t].channels[c]));
    if (reading->fresnel)
        ltc_text_printf(&out, " --from-fresnel %s", ltc_fresnel_form_name(reading->fresnel));
    for (size_t axis = 0; ltc_side_name(axis); axis++)
        if (reading->reversed[axis])
            ltc_text_printf(&out, " --reverse %s", ltc_side_name(axis));
    for (size_t kind = 0; kind < LTCFIT_MISTAKES; kind++)
        if (kinds[kind].option && *((const bool *)reading + kinds[kind].flag))
            ltc_text_printf(&out, " %s", kinds[kind].option);
    if (reading->magnitude_scale > 0)
        ltc_text_printf(&out, " --magnitude-scale %.5g", reading->magnitude_scale);
    ltc_format(options, LTC_OPTIONS_SIZE, "%s", out.size && !out.failed ? out.data + 1 : "");
    return options;
}

void ltc_describe_mistake(ltcfit_mistake kind, const ltcfit_layout *layout, const ltc_way *undone,
                          char *text, size_t size) {
    const ltcfit_channel *order = undone->layout.textures[0].channels;
    if (kinds[kind].text)
        ltc_format(text, size, "%s", kinds[kind].text);
    else if (kind == LTCFIT_MISTAKE_SWAPPED_AXES)
        ltc_format(text, size, "swapped axes: %s should run along the width and %s down the height",
                   ltc_axis_name(layout->grid.axes[0].kind),
                   ltc_axis_name(layout->grid.axes[1].kind));
    else if (kind == LTCFIT_MISTAKE_INVERTED)
        ltc_format(text, size, "%s: the shader needs the inverse of the stored matrix",
                   layout->form.stores_m ? "W stored for M" : "M stored for W");
    else if (kind == LTCFIT_MISTAKE_ALPHA)
        ltc_format(text, size, "%s",
                   kind_of(layout, LTC_ROUGHNESS) == LTCFIT_AXIS_ALPHA
                       ? "roughness stored for alpha: the texels are evenly spaced in its root"
                       : "alpha stored for roughness: the texels are evenly spaced in its square");
    else if (kind == LTCFIT_MISTAKE_VIEW_AXIS)
        ltc_format(text, size, "the wrong view axis: the texels are evenly spaced in %s, not %s",
                   ltc_axis_name(kind_of(&undone->layout, LTC_VIEW)),
                   ltc_axis_name(kind_of(layout, LTC_VIEW)));
    else if (kind == LTCFIT_MISTAKE_CHANNEL_ORDER)
        ltc_format(text, size, "other channels: the first texture holds %s, %s, %s and %s",
                   ltc_channel_name(order[0]), ltc_channel_name(order[1]),
                   ltc_channel_name(order[2]), ltc_channel_name(order[3]));
    else if (kind == LTCFIT_MISTAKE_MAGNITUDE_SCALE)
        ltc_format(text, size, "scaled magnitudes: they are %.3g times the BRDF's",
                   1 / undone->reading.magnitude_scale);
    else
        ltc_format(text, size, "another Fresnel convention: the Fresnel term is %s the magnitude",
                   undone->reading.fresnel == LTCFIT_FRESNEL_RATIO ? "divided by" : "taken from");
}
