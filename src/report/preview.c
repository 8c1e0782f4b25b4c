#include "report/picture.h"

#include "table/table.h"

enum { MAGNITUDE = 9, FRESNEL, SPHERE, ENTRIES };
enum { TILE = 256, GAP = 20, HEADING = 64, ABOVE = 26, BELOW = 40, COLUMNS = 4 };

typedef struct channel {
    int lobe, entry;
    float low, high;
} channel;

static float value_at(const ltcfit_table *table, const channel *of, size_t cell) {
    const ltcfit_lobe *lobe = &table->lobes[cell * (size_t)table->lobe_count + (size_t)of->lobe];
    return of->entry == SPHERE      ? table->sphere[cell]
           : of->entry == FRESNEL   ? lobe->fresnel
           : of->entry == MAGNITUDE ? lobe->magnitude
                                    : lobe->matrix[of->entry];
}

/* Leaves out matrix entries that the form fixes. Returns how many channels there are. */
static int find_channels(const ltcfit_table *table, channel *channels) {
    const size_t cells = ltcfit_grid_cells(&table->grid);
    int count = 0;
    for (int index = 0; index < table->lobe_count * ENTRIES; index++) {
        channel found = {index / ENTRIES, index % ENTRIES, INFINITY, -INFINITY};
        if ((found.entry == SPHERE && (!table->sphere || found.lobe < table->lobe_count - 1)) ||
            (found.entry == MAGNITUDE && !table->has_magnitude) ||
            (found.entry == FRESNEL && !table->has_fresnel))
            continue;
        for (size_t cell = 0; cell < cells; cell++) {
            found.low = fminf(found.low, value_at(table, &found, cell));
            found.high = fmaxf(found.high, value_at(table, &found, cell));
        }
        if (found.entry >= MAGNITUDE || found.high - found.low > 1e-6f)
            channels[count++] = found;
    }
    return count;
}

/* The cell under a pixel of a tile. A third and a fourth axis step from block to block. */
static size_t cell_under(const ltcfit_grid *grid, int x, int y) {
    size_t sizes[LTCFIT_MAX_AXES] = {1, 1, 1, 1, 1};
    for (int axis = 0; axis < grid->axis_count; axis++)
        sizes[axis] = (size_t)grid->axes[axis].size;
    const size_t column = (size_t)(2 * x + 1) * sizes[0] * sizes[2] / TILE / 2;
    const size_t row = (size_t)(2 * y + 1) * sizes[1] * sizes[3] / TILE / 2;
    const size_t block = column / sizes[0] + sizes[2] * (row / sizes[1]);
    return column % sizes[0] + sizes[0] * (row % sizes[1] + sizes[1] * block);
}

static void draw_title(ltc_canvas *canvas, const ltcfit_table *table, const channel *of, int x,
                       int y) {
    static const char *const names[] = {"magnitude", "fresnel", "sphere"};
    char name[16];
    if (of->entry < MAGNITUDE)
        ltc_format(name, sizeof name, "%c[%d][%d]", table->form.stores_m ? 'M' : 'W', of->entry / 3,
                   of->entry % 3);
    else
        ltc_format(name, sizeof name, "%s", names[of->entry - MAGNITUDE]);
    ltc_canvas_label(canvas, x, y, 0, 2, ltc_ink, "%s", name);
    if (table->lobe_count > 1 && of->entry != SPHERE)
        ltc_canvas_label(canvas, x + TILE, y, 1, 2, ltc_faint_ink, "lobe %d", of->lobe + 1);
}

/* Colour follows asinh, which is linear for small values and tames entries in the thousands. */
static void draw_tile(ltc_canvas *canvas, const ltcfit_table *table, const channel *of, int left,
                      int top) {
    const float from = asinhf(of->low), span = fmaxf(asinhf(of->high) - from, 1e-12f);
    draw_title(canvas, table, of, left, top - ABOVE + 2);
    float last = NAN;
    ltc_colour colour = ltc_background;
    for (int y = 0; y < TILE; y++)
        for (int x = 0; x < TILE; x++) {
            const float value = value_at(table, of, cell_under(&table->grid, x, y));
            if (value != last)
                colour = ltc_ramp_at(&ltc_rising_ramp, (asinhf(value) - from) / span);
            last = value;
            canvas->pixels[(top + y) * canvas->width + left + x] = colour;
        }
    ltc_canvas_colour_bar(canvas, (ltc_box){left, top + TILE + 6, TILE, 6}, &ltc_rising_ramp);
    ltc_canvas_label(canvas, left, top + TILE + 16, 0, 1, ltc_ink, "%.4g", of->low);
    ltc_canvas_label(canvas, left + TILE, top + TILE + 16, 1, 1, ltc_ink, "%.4g", of->high);
}

static void draw_heading(ltc_canvas *canvas, const ltcfit_table *table) {
    static const char *const ways[] = {"right", "down", "blocks right", "blocks down"};
    char axes[256] = "";
    for (int axis = 0; axis < table->grid.axis_count; axis++) {
        char one[64];
        ltc_format(one, sizeof one, "%s: %s (%d)", ways[axis],
                   ltc_axis_name(table->grid.axes[axis].kind), table->grid.axes[axis].size);
        ltc_list_add(axes, sizeof axes, one);
    }
    ltc_canvas_label(canvas, GAP, 14, 0, 2, ltc_ink, "%s", table->brdf.name);
    ltc_canvas_label(canvas, GAP, 40, 0, 1, ltc_ink, "%s. Colour follows asinh(value).", axes);
}

ltcfit_status ltc_preview_png(const ltcfit_table *table, ltc_text *png, ltcfit_error *error) {
    channel channels[LTCFIT_MAX_LOBES * ENTRIES];
    const int count = find_channels(table, channels), rows = (count + COLUMNS - 1) / COLUMNS;
    ltc_canvas canvas;
    LTC_TRY(ltc_canvas_create(&canvas, GAP + COLUMNS * (TILE + GAP),
                              HEADING + rows * (ABOVE + TILE + BELOW), error));
    draw_heading(&canvas, table);
    for (int i = 0; i < count; i++)
        draw_tile(&canvas, table, &channels[i], GAP + i % COLUMNS * (TILE + GAP),
                  HEADING + ABOVE + i / COLUMNS * (ABOVE + TILE + BELOW));
    return ltc_canvas_finish(&canvas, LTC_PNG, png, error);
}
