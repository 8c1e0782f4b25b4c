/* What a file says about itself, for the person who opens it. */
#include "bundle/bundle.h"
#include "io/text.h"
#include "pack/layout.h"
#include "table/table.h"

void ltc_write_origin(const ltc_bundle *bundle, ltc_text *out) {
    const ltcfit_brdf_label *brdfs = bundle->manifest.brdfs;
    const int count = bundle->request.options.layout.table_count;
    const char *command = bundle->request.options.command;
    ltc_text_puts(out, "Linearly Transformed Cosines, written by ltcfit.\n");
    for (const ltcfit_brdf_label *brdf = brdfs; brdf < brdfs + count && *brdf->name; brdf++) {
        if (count > 1)
            ltc_text_printf(out, "Table %d, ", (int)(brdf - brdfs));
        ltc_text_printf(out, "%s%sBRDF: ", brdf->role, *brdf->role ? ", " : "");
        ltc_write_note(out, brdf->name);
        for (int i = 0; i < brdf->param_count; i++) {
            ltc_text_puts(out, " ");
            ltc_write_note(out, brdf->params[i].name);
            ltc_text_puts(out, "=");
            ltc_write_note(out, brdf->params[i].value);
        }
        if (bundle->manifest.f0[brdf - brdfs] < 1)
            ltc_text_printf(out, "; lobes shaped for F0 = %g", bundle->manifest.f0[brdf - brdfs]);
        ltc_text_puts(out, brdf->transmits ? "; its lobe lies under the surface\n" : "\n");
    }
    if (command) {
        ltc_text_puts(out, "Command: ");
        ltc_write_note(out, command);
        ltc_text_puts(out, "\n");
    }
}

void ltc_write_conventions(const ltcfit_layout *layout, ltc_text *out) {
    static const char *const roles[] = {"Width", "Height", "Depth, inner", "Depth, outer"};
    ltc_text_printf(out, "The normal is +z and alpha = roughness * roughness. %s.\n",
                    layout->form.tangent_frame ? "+x is the rougher direction"
                                               : "The view is (sin theta, 0, cos theta)");
    if (ltcfit_grid_symmetry(&layout->grid) == LTCFIT_ANISOTROPIC)
        ltc_text_puts(out,
                      "roughness is the larger of the two, and ratio the smaller over it. azimuth "
                      "is the view's, from the\nrougher direction, in [0, pi/2]; mirror the "
                      "other quadrants into that one.\n");
    for (int axis = 0; axis < layout->grid.axis_count; axis++)
        ltc_text_printf(out, "%s: %d texels of %s\n", roles[axis], layout->grid.axes[axis].size,
                        ltc_axis_info_of(layout->grid.axes[axis].kind)->expression);
    ltc_text_puts(out,
                  "Row 0 comes first. Texel i of n holds the coordinate i / (n - 1), so filter "
                  "linearly at\n(coordinate * (n - 1) + 0.5) / n.\n");
    for (int t = 0; t < layout->texture_count; t++) {
        char list[64] = "";
        for (int c = 0; c < layout->textures[t].channel_count; c++)
            ltc_list_add(list, sizeof list, ltc_channel_name(layout->textures[t].channels[c]));
        ltc_text_printf(out, "Texture %d: (%s)\n", t + 1, list);
    }
    ltc_text_puts(out, layout->form.stores_m ? "M = [" : "W = [");
    for (int entry = 0; entry < LTC_MATRIX_ENTRIES; entry++) {
        const ltcfit_channel channel = ltc_entry_channel(layout, entry);
        const bool held = ltc_layout_holds(layout, channel);
        ltc_text_puts(out, entry == 0 ? "" : entry % 3 == 0 ? "; " : " ");
        ltc_text_puts(out, held ? ltc_channel_name(channel) : entry % 4 == 0 ? "1" : "0");
    }
    ltc_text_puts(out, "], by rows, acts on column vectors.\n");
    ltc_text_puts(out, layout->form.stores_m ? "Filter M, then invert it: " : "");
    ltc_text_puts(out, "W = inverse(M) maps shading space to cosine space.\n");
    if (ltc_layout_holds(layout, LTCFIT_CHANNEL_FRESNEL))
        ltc_text_puts(out, "Weigh the form factor by F0 * magnitude + (F90 - F0) * fresnel.\n");
    if (ltc_layout_holds(layout, LTCFIT_CHANNEL_SPHERE))
        ltc_text_puts(out, "sphere is a table of its own over ((F.z / |F| + 1) / 2, |F|), for the "
                           "vector form factor F.\n");
    if (layout->lobe_count > 1)
        ltc_text_puts(out, "There are two lobes, each with its own share of magnitude and fresnel: "
                           "shade with both and sum.\n");
    const int slices = ltc_grid_slices(&layout->grid);
    if (slices > 1 && (layout->binding != LTCFIT_BINDING_SEPARATE || layout->table_count > 1))
        ltc_text_printf(out, "A layer or a tile is %d slices in a row, %s.\n", slices,
                        layout->binding == LTCFIT_BINDING_ATLAS ? "each under the last"
                                                                : "along the depth");
    if (layout->binding != LTCFIT_BINDING_SEPARATE)
        ltc_text_printf(out, "Texture t of lobe k of table b is %s (b * %d + k) * %d + t - 1.\n",
                        layout->binding == LTCFIT_BINDING_ARRAY ? "layer" : "tile, from row 0,",
                        layout->lobe_count, layout->texture_count);
    else if (layout->table_count > 1)
        ltc_text_puts(out, "Each texture has a layer for each table.\n");
}
