/* Taking a step between neighbouring lobes out of a table. */

#include "base/vmath.h"
#include "table/table.h"

void ltc_level_step(ltcfit_table *table, size_t first, size_t stride, size_t at) {
    static const float weights[3][2][4] = {{{0, 2, -1, 0}, {0, 1, 0, 0}},
                                           {{2.0f / 3, 0, 0, 1.0f / 3}, {1.0f / 3, 0, 0, 2.0f / 3}},
                                           {{0, 0, 1, 0}, {0, -1, 2, 0}}};
    /* A lobe at normal incidence must stay round, so it does not follow those beside it. */
    const size_t last = first + (at == 0 ? 0 : 3) * stride;
    const bool pinned = at != 1 && ltcfit_grid_point(&table->grid, last).cos_theta >= 1 &&
                        ltcfit_grid_point(&table->grid, first + stride).cos_theta < 1;
    for (int i = 0; i < 9 * table->lobe_count; i++) {
        float *x[4];
        for (size_t j = 0; j < 4; j++)
            x[j] = &ltc_cell_lobes(table, first + j * stride)[i / 9].matrix[i % 9];
        /* At an end of the line, the inner of the two texels may be the one that stands out. */
        float *inner = x[at == 0 ? 1 : 2], *end = x[at == 0 ? 0 : 3], *next = x[at == 0 ? 2 : 1];
        const float between = (*end + *next) / 2, onward = 2 * *next - *x[at == 0 ? 3 : 0];
        if (at != 1)
            *inner = pinned
                         ? between
                         : ltc_clampf(*inner, ltc_minf(between, onward), ltc_maxf(between, onward));
        for (size_t k = 0; k < 2 && !pinned; k++) {
            const float *w = weights[at][k];
            *x[at + k] = w[0] * *x[0] + w[1] * *x[1] + w[2] * *x[2] + w[3] * *x[3];
        }
    }
}

/* The turn from the mirror direction to the normal. Behind it, a lobe hardly moves with the view.
 */
static ltc_mat3 from_mirror(const ltcfit_table *table, size_t cell) {
    const double cosine = table->brdf.transmits || table->form.sheared
                              ? 1
                              : ltcfit_grid_point(&table->grid, cell).cos_theta,
                 sine = sqrt(1 - cosine * cosine);
    return (ltc_mat3){{cosine, 0, sine, 0, 1, 0, -sine, 0, cosine}};
}

static ltc_mat3 steadied(const ltcfit_table *table, size_t cell, int lobe) {
    const ltc_mat3 w = ltc_form_load(table->form, ltc_cell_lobes(table, cell)[lobe].matrix);
    return ltc_mat3_product(ltc_mat3_scale(w, 1 / w.m[4]),
                            ltc_mat3_transpose(from_mirror(table, cell)));
}

/* The first of two parts over their sum. */
static double first_share(float a, float b) { return a + b > 0 ? a / ((double)a + b) : 0.5; }

/* How two lobes share their light makes steps, as their matrices do. The totals stay. */
static void relax_shares(ltcfit_table *table, size_t cell, size_t stride, double share) {
    ltcfit_lobe *own = ltc_cell_lobes(table, cell);
    const ltcfit_lobe *a = ltc_cell_lobes(table, cell - stride),
                      *b = ltc_cell_lobes(table, cell + stride);
    const double magnitude = (double)own[0].magnitude + own[1].magnitude,
                 fresnel = (double)own[0].fresnel + own[1].fresnel,
                 was = first_share(own[0].magnitude, own[1].magnitude),
                 before = first_share(a[0].magnitude, a[1].magnitude),
                 after = first_share(b[0].magnitude, b[1].magnitude),
                 move = share * ((before + after) / 2 - was),
                 of_fresnel = fmin(fmax(first_share(own[0].fresnel, own[1].fresnel) + move, 0), 1);
    for (int k = 0; k < 2; k++) {
        own[k].magnitude = (float)(magnitude * (k ? 1 - was - move : was + move));
        own[k].fresnel =
            fminf((float)(fresnel * (k ? 1 - of_fresnel : of_fresnel)), own[k].magnitude);
    }
}

/* Moves a texel by this share towards the mean of the two beside it. */
static void relax(ltcfit_table *table, size_t cell, size_t stride, double share) {
    if (table->lobe_count == 2)
        relax_shares(table, cell, stride, share);
    for (int lobe = 0; lobe < table->lobe_count; lobe++) {
        ltc_mat3 w = steadied(table, cell, lobe);
        const ltc_mat3 a = steadied(table, cell - stride, lobe),
                       b = steadied(table, cell + stride, lobe);
        for (int i = 0; i < 9; i++)
            w.m[i] += share * ((a.m[i] + b.m[i]) / 2 - w.m[i]);
        float stored[9];
        if (ltc_is_regular(w) &&
            ltc_form_store(table->form, ltc_mat3_product(w, from_mirror(table, cell)), stored))
            memcpy(ltc_cell_lobes(table, cell)[lobe].matrix, stored, sizeof stored);
    }
}

/* Levelling one line makes steps across it, so this diffuses along both axes. */
void ltc_spread_steps(ltcfit_table *table, float *heat, int reach) {
    const int width = table->grid.axes[0].size, height = table->grid.axes[1].size;
    for (int cell = 0; cell < width * height; cell++)
        for (int y = -reach; heat[cell] == 1 && y <= reach; y++)
            for (int x = -reach; x <= reach; x++) {
                const int i = cell % width + x, j = cell / width + y;
                const float near = 1 - (float)(x * x + y * y) / (float)(reach * reach);
                if (near > 0 && i >= 0 && i < width && j >= 0 && j < height)
                    heat[j * width + i] = ltc_maxf(heat[j * width + i], near * near);
            }
    for (int pass = 0; pass < reach / 2; pass++)
        for (int cell = 0; cell < width * height; cell++) {
            if (heat[cell] > 0 && cell % width > 0 && cell % width + 1 < width)
                relax(table, (size_t)cell, 1, heat[cell] / 2);
            if (heat[cell] > 0 && cell >= width && cell / width + 1 < height)
                relax(table, (size_t)cell, (size_t)width, heat[cell] / 2);
        }
}
