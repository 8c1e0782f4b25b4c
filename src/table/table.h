/* What the library knows of tables: their axes, cells, forms, lookup, blends and closed form. */
#pragma once

#include "base/mat3.h"
#include "base/runtime.h"

/* Refuses a caller's table that is NULL, or whose description is out of range. Its numbers may be
 * anything. */
ltcfit_status ltc_table_verify(const ltcfit_table *table, ltcfit_error *error);

/* That, and refuses one that varies a parameter. */
ltcfit_status ltc_layer_verify(const ltcfit_table *table, ltcfit_error *error);

/* axis.c: between points and the coordinates of a grid. */

/* What an axis measures: the larger roughness, cos theta, the ratio of the smaller roughness to the
 * larger, the azimuth in [0, pi/2] from the rougher direction, and a parameter's place in its span.
 */
typedef enum ltc_quantity {
    LTC_ROUGHNESS,
    LTC_VIEW,
    LTC_RATIO,
    LTC_AZIMUTH,
    LTC_PARAMETER,
    LTC_QUANTITIES
} ltc_quantity;

typedef struct ltc_axis_info {
    const char *name;
    ltc_quantity quantity;
    /* The coordinate as an expression in C and GLSL over roughness, cos_theta, ratio, azimuth
     * and place. */
    const char *expression;
    double (*coordinate)(double quantity);
    double (*quantity_at)(double coordinate);
} ltc_axis_info;

const ltc_axis_info *ltc_axis_info_of(ltcfit_axis_kind kind);

/* Refuses a grid that is past the limits or does not measure each quantity once. */
ltcfit_status ltc_grid_verify(const ltcfit_grid *grid, ltcfit_error *error);

/* The part of that which keeps indices in bounds, and is cheap enough for every lookup. */
static inline bool ltc_grid_in_range(const ltcfit_grid *grid) {
    bool sound = grid && grid->axis_count >= 2 && grid->axis_count <= LTCFIT_MAX_AXES;
    for (int axis = 0; sound && axis < grid->axis_count; axis++)
        sound = (unsigned)grid->axes[axis].kind < LTCFIT_AXIS_KINDS &&
                grid->axes[axis].size >= LTCFIT_MIN_SIDE;
    return sound;
}

/* Which axis measures this quantity, or -1. */
int ltc_grid_axis(const ltcfit_grid *grid, ltc_quantity quantity);

/* The span of the parameter that the grid varies, or NULL. */
const ltcfit_span *ltc_grid_span(const ltcfit_grid *grid);

bool ltc_span_is_sound(const ltcfit_span *span);

/* The value at a place from 0 to 1; ltc_place is the inverse. */
double ltc_span_value(const ltcfit_span *span, double place);

/* How many images of the first two axes the grid has: 1 if it is flat. */
int ltc_grid_slices(const ltcfit_grid *grid);

/* How many cells apart neighbours along an axis are. */
size_t ltc_grid_stride(const ltcfit_grid *grid, int axis);

/* Where a coordinate from 0 to 1 lies along an axis, in texels. */
static inline double ltc_axis_position(const ltcfit_axis *axis, double coordinate) {
    return axis->centred ? coordinate * axis->size - 0.5 : coordinate * (axis->size - 1);
}

/* The point at a position given in texels along each axis. */
ltcfit_point ltc_grid_point_at(const ltcfit_grid *grid, const double *position);

/* The name of an axis kind, or NULL past the last. */
const char *ltc_axis_name(size_t kind);

/* layers.c: a table that varies a parameter is a stack of layers, each a table at one value. */

static inline const char *ltc_label_title(const ltcfit_brdf_label *label) {
    return *label->role ? label->role : label->name;
}

/* How many of a set's tables, from this one on, belong to one BRDF. */
static inline int ltc_label_layers(const ltcfit_brdf_label *label) {
    return label->layer_count > 0 ? label->layer_count : 1;
}

static inline bool ltc_set_varies(const ltcfit_brdf_label *labels, int count) {
    while (labels && count > 0 && labels[count - 1].layer_count == 0)
        count--;
    return labels && count > 0;
}

/* Refuses a set in which a table's layers are not all there in order, or a role is no identifier.
 */
ltcfit_status ltc_set_verify(const ltcfit_brdf_label *labels, int count, ltcfit_error *error);

/* 1 for a grid that varies nothing. */
int ltc_grid_layers(const ltcfit_grid *grid);

/* The grid less its parameter's axis. */
ltcfit_grid ltc_layer_grid(const ltcfit_grid *grid);

/* The parameter's value in one layer. */
double ltc_layer_value(const ltcfit_axis *axis, int layer);

/* A layer as a table that shares the stack's numbers, with a label that says which layer it is. */
ltcfit_table ltc_table_layer(const ltcfit_table *stack, int layer);

/* Puts a layer into `*stack`, which is made if it is NULL. `axis` is the parameter's. */
ltcfit_status ltc_stack_layer(ltcfit_table **stack, const ltcfit_axis *axis, int layer,
                              const ltcfit_table *table, ltcfit_error *error);

/* cells.c: walking over a table's cells, and keeping those alike that its symmetry makes one. */

/* The cells along one axis. */
typedef struct ltc_line {
    size_t first, stride;
    int length;
} ltc_line;

size_t ltc_line_count(const ltcfit_grid *grid, int axis);
ltc_line ltc_line_at(const ltcfit_grid *grid, int axis, size_t index);
int ltc_cell_index(const ltcfit_grid *grid, size_t cell, int axis);

static inline size_t ltc_table_lobes(const ltcfit_table *table) {
    return ltcfit_grid_cells(&table->grid) * (size_t)table->lobe_count;
}

static inline ltcfit_lobe *ltc_cell_lobes(const ltcfit_table *table, size_t cell) {
    return table->lobes + cell * (size_t)table->lobe_count;
}

/* Where a cell is fitted: its own point, held a little off the edges where a lobe has no width. */
ltcfit_point ltc_cell_point(const ltcfit_grid *grid, size_t cell);

/* Makes an anisotropic table the same at every azimuth where the azimuth has no meaning. */
void ltc_tie_azimuths(ltcfit_table *table);

/* form.c: between W and the form in which a table stores it. */

/* Whether two forms store the same numbers for one W, whatever their frames. */
static inline bool ltc_forms_store_alike(ltcfit_form a, ltcfit_form b) {
    return a.stores_m == b.stores_m && a.unit == b.unit;
}

/* The index of the entry that the form scales to 1, or -1. */
int ltc_form_unit_entry(ltcfit_form form);

/* Writes W in the form. With no unit entry, the lobe's axis (M's last column) gets length 1.
 * Returns false if the unit entry is not positive, so that the form cannot hold this lobe. */
bool ltc_form_store(ltcfit_form form, ltc_mat3 w, float stored[9]);

/* W, up to a positive factor, from a stored matrix or a blend of them. */
ltc_mat3 ltc_form_load(ltcfit_form form, const float stored[9]);

/* Makes a stored matrix fit in halves. Capping one entry would turn the lobe; scaling a whole row
 * of W only changes its width. With `keep_normal`, a row also stays clear of the subnormals, which
 * some GPUs read as 0. Returns whether anything changed. */
bool ltc_form_hold_in_halves(ltcfit_form form, bool keep_normal, float stored[9]);

/* W in the tangent frame from a stored matrix, and the reverse. */
ltc_mat3 ltc_tangent_w(ltcfit_form form, double azimuth, const float stored[9]);
bool ltc_store_tangent_w(ltcfit_form form, double azimuth, ltc_mat3 w, float stored[9]);

/* With A the lobe's axis, W's last row is A / |A|^2 plus a part across A, the tilt. A sharp lobe's
 * tilt hardly shows, but neighbours that differ in both aim and tilt can blend to a singular
 * matrix. This keeps the aim, and multiplies the tilt and the width. */
ltc_mat3 ltc_reshaped(ltc_mat3 w, double tilt, double width);

/* The factor for the tilt that keeps the cosine's horizon no nearer than a quarter of the way from
 * the axis to the surface. */
double ltc_tilt_limit(ltc_mat3 w);

/* W with no more tilt than leaves half of its zz, where the form divides the other entries by that.
 */
ltc_mat3 ltc_form_limit_tilt(ltcfit_form form, ltc_mat3 w);

/* The sheared W with the same axis, which must be above the surface, and the same width in y. */
ltc_mat3 ltc_sheared(ltc_mat3 w);

/* lookup.c: the linear filter of a texture unit. */

#include "table/lookup_code.h"

/* `position` is in texels along each axis, and is clamped to the grid. */
void ltc_footprint_at(const ltcfit_grid *grid, const double *position, ltc_footprint *footprint);

/* One lobe's filtered entries, still in the table's form. */
ltcfit_lobe ltc_table_blend(const ltcfit_table *table, const ltc_footprint *footprint, int lobe);

/* blends.c: whether a linear filter can make a singular matrix out of regular ones. */

/* Whether the determinant is positive by more than the rounding of its own terms. */
bool ltc_is_regular(ltc_mat3 matrix);

/* Looks for a singular blend in a box of 2^axis_count regular matrices, where bit a of a corner's
 * index is its side along axis a. Unless it is NULL, `position` gets the blend's place along each
 * axis, from 0 to 1. */
bool ltc_find_singular_blend(const ltc_mat3 *corners, int axis_count, double *position);

/* The stored matrices of one lobe, wherever they lie. */
typedef struct ltc_matrices {
    const ltcfit_grid *grid;
    ltcfit_form form;
    float *entries[9]; /* those of cell 0; NULL is the identity's entry in every cell */
    size_t strides[9];
    /* Moves a new matrix for a cell to values that can be stored. May be NULL. */
    void (*round)(const struct ltc_matrices *matrices, size_t cell, float stored[9]);
    float scales[9], offsets[9], top_code; /* for UNORM codes: offset + scale * code / top_code */
} ltc_matrices;

static inline ltc_mat3 ltc_matrices_get(const ltc_matrices *in, size_t cell) {
    ltc_mat3 matrix;
    for (int i = 0; i < 9; i++)
        matrix.m[i] = in->entries[i] ? in->entries[i][cell * in->strides[i]] : (float)(i % 4 == 0);
    return matrix;
}

static inline void ltc_matrices_set(const ltc_matrices *in, size_t cell, const float stored[9]) {
    for (int i = 0; i < 9; i++)
        if (in->entries[i])
            in->entries[i][cell * in->strides[i]] = stored[i];
}

/* Changes the lobes that are to blame until no box of regular texels has a singular blend. Adds the
 * boxes that it gave up on to `left`. */
ltcfit_status ltc_mend_blends(const ltc_matrices *matrices, const ltc_runner *runner, size_t *left,
                              ltcfit_error *error);

/* That for a table whose matrices are new. Fails if a texel is singular. A box that is left fails
 * it too if it is `strict`, and otherwise gives a warning. */
ltcfit_status ltc_table_make_filterable(ltcfit_table *table, bool strict, const ltc_runner *runner,
                                        ltcfit_error *error);

/* steps.c. Of four texels in a line, puts the matrices of `at` and the next on the line through the
 * rest. */
void ltc_level_step(ltcfit_table *table, size_t first, size_t stride, size_t at);

/* Turns a jump in an isotropic table into a ramp. `heat` is 1 for each cell at the jump and 0
 * elsewhere, and fades out over `reach` texels. */
void ltc_spread_steps(ltcfit_table *table, float *heat, int reach);

/* closed_form.c: a table that is a formula. Folders hold only its coefficients, so the formula
 * never changes without a new LTC_CLOSED_FORM_VERSION. */

/* What ltc.h calls a lobe. */
typedef struct ltc_lobe {
    float w[9], magnitude, fresnel;
} ltc_lobe;

#include "table/closed_form_code.h"

#define LTC_CLOSED_FORM_VERSION 1
#define LTC_COEFFICIENTS_ARRAY "LTC_CLOSED_FORM_1" /* their name in JavaScript */

/* The coefficient of a term, or of a logarithm. */
static inline int ltc_term_coefficient(int term, int field) { return term * LTC_FIELDS + field; }
static inline int ltc_log_coefficient(int log) { return LTC_TERMS * LTC_FIELDS + log; }

/* Refuses coefficients that are so large, or not finite, that floats could overflow. */
ltcfit_status ltc_closed_form_verify(const ltcfit_closed_form *closed_form, ltcfit_error *error);

/* The same for each of a layout's tables, unless `closed_forms` is NULL. Also refuses axes and
 * lobes that no closed form holds. */
ltcfit_status ltc_closed_forms_verify(const ltcfit_closed_form *closed_forms,
                                      const ltcfit_layout *layout, ltcfit_error *error);

ltcfit_lobe ltc_closed_form_lobe(const ltcfit_closed_form *closed_form, ltcfit_point point);

/* The fields that make this lobe, whose matrix is W in the reference's form. */
void ltc_closed_form_fields(const ltcfit_lobe *lobe, bool transmits, double cos_theta,
                            double fields[LTC_FIELDS]);

/* A table with a copy of the closed form, and its values as the cells of the reference's grid. */
ltcfit_status ltc_closed_form_table(const ltcfit_closed_form *closed_form, ltcfit_table **table,
                                    ltcfit_error *error);
