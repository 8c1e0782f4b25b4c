#include "codegen/header.h"

#include "codegen/translate.h"
#include "embedded.h"
#include "io/text.h"
#include "pack/layout.h"
#include "table/table.h"

void ltc_header_open(const char *prefix, ltc_text *out) {
    LTC_LOCAL(ltc_text) code = {0};
    ltc_text_puts(&code, "\n#ifndef LTC_TABLE_H\n#define LTC_TABLE_H\n\n"
                         "#include <math.h>\n#include <stddef.h>\n\n"
                         "typedef struct ltc_lobe {\n"
                         "    float w[9]; /* by rows; maps shading space to cosine space */\n"
                         "    float magnitude, fresnel;\n"
                         "} ltc_lobe;\n");
    ltc_write_renamed(&code, prefix, NULL, out);
}

static void write_signature(bool picks, bool varies, int lobes, bool anisotropic, ltc_text *out) {
    ltc_text_printf(
        out,
        "\n/* W acts in the %s.\n"
        " * Weigh the form factor by F0 * magnitude + (F90 - F0) * fresnel. */\n"
        "static inline ltc_lobe ltc_lookup(%s%s%s%s) {\n",
        anisotropic ? "tangent frame, where the view's azimuth is measured from x, in radians"
                    : "frame where the view is (sin theta, 0, cos theta)",
        picks ? "int table, " : "", varies ? "double parameter, " : "",
        lobes > 1 ? "int lobe, " : "",
        anisotropic
            ? "double roughness_x, double roughness_y, double cos_theta,\n    double view_azimuth"
            : "double roughness, double cos_theta");
}

static void write_sizes(const ltcfit_layout *layout, ltc_text *out) {
    const ltcfit_grid *grid = &layout->grid;
    ltc_text_printf(out,
                    "\n#define LTC_WIDTH %d\n#define LTC_HEIGHT %d\n#define LTC_AXES %d\n"
                    "#define LTC_LOBES %d\n#define LTC_TABLES %d\n"
                    "static const int ltc_sizes[LTC_AXES] = {",
                    grid->axes[0].size, grid->axes[1].size, grid->axis_count, layout->lobe_count,
                    layout->table_count);
    for (int axis = 0; axis < grid->axis_count; axis++)
        ltc_text_printf(out, axis ? ", %d" : "%d", grid->axes[axis].size);
    ltc_text_puts(out, "};\n\n");
}

static void write_footprint(const ltcfit_grid *grid, bool anisotropic, ltc_text *out) {
    ltc_text_puts(out,
                  anisotropic
                      ? "    const ltc_quadrant quadrant = ltc_fold(roughness_x, roughness_y, "
                        "view_azimuth);\n"
                        "    const double roughness = quadrant.roughness, ratio = quadrant.ratio;\n"
                        "    const double azimuth = quadrant.azimuth;\n"
                      : "    roughness = ltc_clamp_to(roughness, 1.0);\n");
    ltc_text_puts(out, "    cos_theta = ltc_clamp_to(cos_theta, 1.0);\n    double at[LTC_AXES];\n");
    for (int axis = 0; axis < grid->axis_count; axis++)
        ltc_text_printf(out, "    at[%d] = %d * (%s);\n", axis, grid->axes[axis].size - 1,
                        ltc_axis_info_of(grid->axes[axis].kind)->expression);
    ltc_text_puts(out, "    ltc_footprint footprint;\n"
                       "    ltc_locate(LTC_AXES, ltc_sizes, at, &footprint);\n");
}

static void write_spans(const ltcfit_brdf_label *brdfs, int count, ltc_text *out) {
    ltc_text_puts(
        out,
        "\n/* To blend the layers of a table that varies a parameter, give the first of them. */\n"
        "static const struct { int layers; double low, middle, high; } ltc_spans[LTC_TABLES] = {");
    for (const ltcfit_brdf_label *label = brdfs; label < brdfs + count; label++)
        ltc_text_printf(out, "\n    {%d, %.9g, %.9g, %.9g},", label->layer ? 0 : label->layer_count,
                        label->span.low, label->span.middle, label->span.high);
    ltc_text_puts(out, "\n};\n");
}

static void write_layer_axis(const ltcfit_layout *layout, bool picks, ltc_text *out) {
    ltc_text_printf(out,
                    "%s    const int layers = ltc_spans[table].layers;\n"
                    "    if (layers > 0)\n"
                    "        ltc_add_axis(&footprint, layers, (layers - 1) * ltc_place(parameter,\n"
                    "            ltc_spans[table].low, ltc_spans[table].middle, "
                    "ltc_spans[table].high), %zu);\n",
                    picks ? "" : "    const int table = 0;\n",
                    ltc_layout_offset(layout, 1, 0, 0) / (size_t)layout->textures[0].channel_count);
}

/* The first texel of a texture, for the table and the lobe that are asked for. */
static void write_texture(const ltcfit_layout *layout, int t, ltc_text *out) {
    const size_t first = ltc_layout_offset(layout, 0, 0, t);
    if (layout->binding != LTCFIT_BINDING_SEPARATE) {
        ltc_text_printf(out, "ltc" LTC_WHOLE_TABLE_SUFFIX " + %zu", first);
        if (layout->lobe_count > 1)
            ltc_text_printf(out, " + lobe * %zu", ltc_layout_offset(layout, 0, 1, t) - first);
    } else {
        ltc_text_printf(out, layout->lobe_count > 1 ? "(lobe ? ltc_%db : ltc_%d)" : "ltc_%d", t + 1,
                        t + 1);
    }
    if (layout->table_count > 1)
        ltc_text_printf(out, " + table * %zu", ltc_layout_offset(layout, 1, 0, t) - first);
}

static void write_reads(const ltcfit_layout *layout, ltc_text *out) {
    ltc_text_puts(out, "    ltc_lobe result = {{1, 0, 0, 0, 1, 0, 0, 0, 1}, 1, 0};\n"
                       "    float texel[4];\n");
    for (int t = 0; t < layout->texture_count; t++) {
        const ltcfit_texture *texture = &layout->textures[t];
        ltc_text_puts(out, "    ltc_filter(");
        write_texture(layout, t, out);
        ltc_text_printf(out, ", %d, %d, &footprint, texel);\n", texture->channel_count,
                        texture->channel_count);
        for (int c = 0; c < texture->channel_count; c++) {
            const ltcfit_channel channel = texture->channels[c];
            if (channel <= LTCFIT_CHANNEL_ZZ)
                ltc_text_printf(out, "    result.w[%d] = texel[%d];\n", (int)channel, c);
            else if (channel <= LTCFIT_CHANNEL_FRESNEL)
                ltc_text_printf(out, "    result.%s = texel[%d];\n", ltc_channel_name(channel), c);
        }
    }
}

void ltc_header_close(const ltcfit_layout *layout, const ltcfit_brdf_label *brdfs,
                      const char *prefix, ltc_text *out) {
    const bool anisotropic = ltcfit_grid_symmetry(&layout->grid) == LTCFIT_ANISOTROPIC;
    LTC_LOCAL(ltc_text) code = {0};
    write_sizes(layout, &code);
    ltc_text_puts(&code, ltc_data_lookup_code_h);
    const bool picks = ltc_label_layers(brdfs) < layout->table_count;
    const bool varies = ltc_set_varies(brdfs, layout->table_count);
    if (varies)
        write_spans(brdfs, layout->table_count, &code);
    write_signature(picks, varies, layout->lobe_count, anisotropic, &code);
    write_footprint(&layout->grid, anisotropic, &code);
    if (varies)
        write_layer_axis(layout, picks, &code);
    write_reads(layout, &code);
    if (ltc_entry_channel(layout, LTCFIT_CHANNEL_YY) == LTCFIT_CHANNEL_XX)
        ltc_text_puts(&code, "    result.w[4] = result.w[0];\n");
    if (layout->form.stores_m)
        ltc_text_puts(&code, "    ltc_invert(result.w);\n");
    if (anisotropic)
        ltc_text_printf(&code, "    ltc_unfold(&quadrant, %s, result.w);\n",
                        layout->form.tangent_frame ? "0.0" : "azimuth");
    ltc_text_puts(&code, "    return result;\n}\n\n#endif\n");
    ltc_write_renamed(&code, prefix, NULL, out);
}

/* A line for each term. */
static void write_coefficients(const ltcfit_closed_form *form, ltc_text *out) {
    ltc_text_puts(out, "{");
    for (int i = 0; i < LTCFIT_COEFFICIENTS; i++) {
        char number[LTC_NUMBER_SIZE];
        const char *end = ltc_put_float(number, form->coefficients[i], LTC_LITERAL_SUFFIX);
        ltc_text_printf(out, "%s%.*s,", i % LTC_FIELDS ? " " : "\n    ", (int)(end - number),
                        number);
    }
    ltc_text_puts(out, "\n}, ");
}

void ltc_header_of_closed_forms(const ltcfit_closed_form *forms, int count, const char *prefix,
                                ltc_text *out) {
    ltc_header_open(prefix, out);
    LTC_LOCAL(ltc_text) code = {0};
    ltc_text_printf(&code,
                    "\n%s\n#define LTC_TABLES %d\n"
                    "static const float ltc_coefficients[LTC_TABLES][%d] = {",
                    ltc_data_closed_form_code_h, count, LTCFIT_COEFFICIENTS);
    for (int i = 0; i < count; i++)
        write_coefficients(&forms[i], &code);
    ltc_text_puts(&code, "};\nstatic const double ltc_sides[LTC_TABLES] = {");
    for (int i = 0; i < count; i++)
        ltc_text_printf(&code, "%s%s", i ? ", " : "", forms[i].transmits ? "-1.0" : "1.0");
    ltc_text_puts(&code, "};\n");
    write_signature(count > 1, false, 1, false, &code);
    const char *table = count > 1 ? "table" : "0";
    ltc_text_printf(
        &code,
        "    return ltc_evaluate(ltc_coefficients[%s], ltc_sides[%s], roughness, cos_theta);\n"
        "}\n\n#endif\n",
        table, table);
    ltc_write_renamed(&code, prefix, NULL, out);
}
