/* The only rounding of matrices. */
#include <stdatomic.h>

#include "base/half.h"
#include "pack/pack.h"
#include "table/table.h"

enum {
    ROW_SCALES = 9,     /* that are tried for a row of halves */
    MAX_WIDENINGS = 64, /* of a lobe that halves cannot hold */
};
#define HARMLESS_HALVES 1e-4   /* a squared distortion that ends the search for halves */
#define HARMLESS_CODES 0.005   /* and a distortion that ends it for UNORM codes */
#define ROUGHER_SHARE (1. / 3) /* of the next texel, in the blend by which codes are judged */

static double determinant_of(const float stored[9]) {
    return ltc_mat3_determinant(ltc_mat3_load(stored));
}

/* Some GPUs read a subnormal half as 0. */
static float to_normal_half(float value) {
    if (fabsf(value) >= LTC_HALF_MIN_NORMAL)
        return ltc_round_to_half(ltc_clampf(value, -LTC_HALF_MAX, LTC_HALF_MAX));
    return fabsf(value) < LTC_HALF_MIN_NORMAL / 2 ? 0 : copysignf(LTC_HALF_MIN_NORMAL, value);
}

/* A sharp lobe's aim is the ratio between the entries of a row of W (a column of M), and plain
 * rounding can miss by more than the lobe's width. Scaling the row a little changes only the width,
 * so several scales are tried. The best has the least |row W^-1 - row of I|^2, with a shift across
 * the lobe counted double. */
static void round_row(ltcfit_form form, const ltc_mat3 *inverse, int row, float stored[9]) {
    const int unit = ltc_form_unit_entry(form);
    const int along = form.stores_m ? 3 : 1, across = form.stores_m ? 1 : 3;
    float best[3] = {0};
    double least = INFINITY;
    for (int attempt = 0; attempt < ROW_SCALES && least > HARMLESS_HALVES; attempt++) {
        const int notches = attempt % 2 ? (attempt + 1) / 2 : -attempt / 2;
        float rounded[3];
        for (int j = 0, entry = row * across; j < 3; j++, entry += along)
            rounded[j] =
                entry == unit ? 1 : to_normal_half(stored[entry] * (1 + (float)notches * 0x1p-12f));
        double cost = 0;
        for (int k = 0; k < 3; k++) {
            double change = -(k == row);
            for (int j = 0; j < 3; j++)
                change += rounded[j] * inverse->m[j * across + k * along];
            cost += (k == row ? 1 : 4) * change * change;
        }
        if (attempt == 0 || cost < least) {
            least = cost;
            memcpy(best, rounded, sizeof best);
        }
    }
    for (int j = 0; j < 3; j++)
        stored[row * across + j * along] = best[j];
}

/* A lobe that would lose half its determinant is too sharp for halves, and is widened. */
static void round_to_halves(const ltc_matrices *in, size_t cell, float stored[9]) {
    (void)cell;
    const ltcfit_form form = in->form;
    float exact[9];
    memcpy(exact, stored, sizeof exact);
    const bool regular = determinant_of(exact) > 0;
    for (int attempt = 1;; attempt++) {
        ltc_form_hold_in_halves(form, true, stored);
        const double before = determinant_of(stored);
        const ltc_mat3 inverse = ltc_mat3_inverse(ltc_mat3_load(stored));
        for (int row = 0; row < 3; row++)
            round_row(form, &inverse, row, stored);
        if (!regular || determinant_of(stored) > fabs(before) / 2 || attempt == MAX_WIDENINGS)
            return;
        ltc_form_store(form, ltc_reshaped(ltc_form_load(form, exact), 1, 1.25), exact);
        memcpy(stored, exact, sizeof exact);
    }
}

/* W where a shader filters a stored matrix with some of its rougher neighbour. */
static ltc_mat3 filtered(ltcfit_form form, ltc_mat3 matrix, const ltc_mat3 *rougher) {
    for (int i = 0; i < 9; i++)
        matrix.m[i] += ROUGHER_SHARE * (rougher->m[i] - matrix.m[i]);
    return form.stores_m ? ltc_mat3_inverse(matrix) : matrix;
}

/* D = W' W^-1 carries the exact lobe's cosine space to the rounded one's. Up to its scale, D is the
 * identity where nothing changed, so the distortion is |D / det(D)^(1/3) - I|. */
static double distortion(ltc_mat3 exact_m, ltc_mat3 rounded_w) {
    const ltc_mat3 d = ltc_mat3_product(rounded_w, exact_m);
    const double determinant = ltc_mat3_determinant(d), scale = 1 / cbrt(determinant);
    double sum = 0;
    for (int i = 0; i < 9; i++)
        sum += (d.m[i] * scale - (i % 4 == 0)) * (d.m[i] * scale - (i % 4 == 0));
    return determinant > 0 && isfinite(sum) ? sqrt(sum) : INFINITY;
}

/* A sharp lobe's last row is smaller than a UNORM step, and its nearest codes can even be singular.
 * Where they distort it, both codes around every entry are tried. A texel is judged as filtering
 * shows it, since a mirror's own lobe is beyond any codes. */
static void round_to_codes(const ltc_matrices *in, size_t cell, float stored[9]) {
    const double top_code = in->top_code;
    const int axis = ltc_grid_axis(in->grid, LTC_ROUGHNESS);
    const bool last = ltc_cell_index(in->grid, cell, axis) + 1 == in->grid->axes[axis].size;
    const ltc_mat3 rougher =
        ltc_matrices_get(in, last ? cell : cell + ltc_grid_stride(in->grid, axis));
    ltc_mat3 matrix = ltc_mat3_load(stored);
    const ltc_mat3 exact_m = ltc_mat3_inverse(filtered(in->form, matrix, &rougher));
    int held[9], count = 0;
    float values[9][2];
    for (int i = 0; i < 9; i++) {
        if (!in->entries[i])
            continue;
        const double step = in->scales[i] / top_code, code = (matrix.m[i] - in->offsets[i]) / step;
        const double nearer = fmax(0, fmin(floor(code + 0.5), top_code));
        const double farther = fmax(0, fmin(nearer > code ? nearer - 1 : nearer + 1, top_code));
        stored[i] = values[count][0] = (float)(in->offsets[i] + nearer * step);
        values[count][1] = (float)(in->offsets[i] + farther * step);
        held[count++] = i;
    }
    double least = INFINITY;
    for (unsigned pick = 0; pick < 1U << count && least > HARMLESS_CODES; pick++) {
        for (int i = 0; i < count; i++)
            matrix.m[held[i]] = values[i][pick >> i & 1];
        const double found = ltc_is_regular(matrix)
                                 ? distortion(exact_m, filtered(in->form, matrix, &rougher))
                                 : INFINITY;
        if (found < least) {
            least = found;
            ltc_mat3_store(matrix, stored);
        }
    }
}

/* Returns whether that made the matrix singular. */
static bool round_cell(const ltc_matrices *in, size_t cell) {
    const ltc_mat3 exact = ltc_matrices_get(in, cell);
    float stored[9];
    ltc_mat3_store(exact, stored);
    in->round(in, cell, stored);
    ltc_matrices_set(in, cell, stored);
    return !ltc_is_regular(ltc_mat3_load(stored)) && ltc_is_regular(exact);
}

typedef struct job {
    ltc_matrices in;
    atomic_size_t singular;
} job;

/* Towards rougher cells, so that each one's rougher neighbour is still exact. */
static ltcfit_status round_line(void *context, size_t index, ltcfit_error *error) {
    (void)error;
    job *work = context;
    const ltcfit_grid *grid = work->in.grid;
    const ltc_line line = ltc_line_at(grid, ltc_grid_axis(grid, LTC_ROUGHNESS), index);
    for (size_t i = 0; i < (size_t)line.length; i++)
        if (round_cell(&work->in, line.first + i * line.stride))
            work->singular++;
    return LTCFIT_OK;
}

/* Whether any entry is not a half yet. Counts the cells that are past their range. */
static bool needs_halves(const ltc_matrices *in, ltc_rounding *rounding) {
    bool needs = false;
    for (size_t cell = 0, cells = ltcfit_grid_cells(in->grid); cell < cells; cell++) {
        bool overflows = false;
        for (int i = 0; i < 9; i++) {
            const float entry = in->entries[i] ? in->entries[i][cell * in->strides[i]] : 0;
            needs = needs || entry != ltc_round_to_half(entry);
            overflows |= fabsf(entry) > LTC_HALF_MAX;
        }
        rounding->overflowing += overflows;
    }
    return needs;
}

ltcfit_status ltc_round_matrices(ltc_matrices matrices, ltcfit_encoding encoding,
                                 const ltc_runner *runner, ltc_rounding *rounding,
                                 ltcfit_error *error) {
    assert(encoding != LTCFIT_ENCODING_FLOAT && ltc_grid_axis(matrices.grid, LTC_ROUGHNESS) >= 0);
    if (encoding == LTCFIT_ENCODING_HALF && !needs_halves(&matrices, rounding))
        return LTCFIT_OK;
    matrices.round = encoding == LTCFIT_ENCODING_HALF ? round_to_halves : round_to_codes;
    matrices.top_code = encoding == LTCFIT_ENCODING_UNORM8 ? UINT8_MAX : UINT16_MAX;
    job work = {.in = matrices};
    LTC_TRY(ltc_run(runner,
                    ltc_line_count(matrices.grid, ltc_grid_axis(matrices.grid, LTC_ROUGHNESS)),
                    round_line, &work, error));
    rounding->singular += work.singular;
    return ltc_mend_blends(&matrices, runner, &rounding->singular_blends, error);
}
