/* Finding a table's textures, and their size, in arrays that nothing describes. */
#include "import/read.h"
#include "io/text.h"
#include "pack/layout.h"

/* One texture, as a view of an array, or of an array for each channel. */
typedef struct view {
    const ltc_image *array;
    const float *values[LTC_TEXTURE_CHANNELS];
    size_t channels, step; /* `step` values lie between one texel and the next */
} view;

typedef struct finder {
    ltcfit_loaded *loaded;
    const ltcfit_reading *reading;
    ltcfit_layout *layout; /* only the sizes of its grid mean anything */
    view views[LTCFIT_MAX_LOBES][LTCFIT_MAX_TEXTURES];
    int counts[LTCFIT_MAX_LOBES];
    ltcfit_error *error;
} finder;

bool ltc_could_be_matrices(const float *values, size_t count) {
    size_t negative = 0;
    for (size_t i = 0; i < count; i++)
        negative += values[i] < -1e-4f;
    return negative > count / 16;
}

static bool is_every(const float *values, size_t count, size_t first, size_t step, float value) {
    for (size_t i = first; i < count; i += step)
        if (values[i] != value)
            return false;
    return true;
}

bool ltc_holds_whole_matrices(const ltc_image *array) {
    const size_t count = ltc_image_values(array);
    bool holds = array->rank > 0 && count % LTC_MATRIX_ENTRIES == 0 && array->texels[0] != 0;
    for (size_t entry = 1; holds && entry < LTC_MATRIX_ENTRIES; entry += 2)
        holds = is_every(array->texels, count, entry, LTC_MATRIX_ENTRIES, 0);
    return holds;
}

/* Turns whole matrices, listed by columns, into the usual four channels, in place. An entry that
 * is 1 throughout stays the unit, unless dividing by it has negated some matrices. The reference
 * fitter's tabM is M. */
static ltcfit_status reduce_matrices(finder *find, const ltc_image *array) {
    if (!ltc_holds_whole_matrices(array))
        return LTC_FAIL(find->error, LTCFIT_BAD_FILE,
                        "its matrices are not symmetric in y, as those of two axes must be");
    const ltcfit_form given = {.stores_m =
                                   !find->reading->gives_matrix && !strcmp(array->name, "tabM")};
    const size_t count = ltc_image_values(array);
    ltcfit_form *form = &find->layout->form;
    size_t negated = 0;
    for (size_t i = LTCFIT_CHANNEL_YY; i < count; i += LTC_MATRIX_ENTRIES)
        negated += array->texels[i] < 0;
    for (ltcfit_form tried = {0}; ++tried.unit < LTCFIT_UNIT_NONE && !given.stores_m && !negated;)
        if (is_every(array->texels, count, (size_t)ltc_form_unit_entry(tried), 9, 1))
            *form = tried;
    if (find->reading->gives_unit && find->reading->form.unit != LTCFIT_UNIT_NONE)
        form->unit = find->reading->form.unit;
    const ltcfit_layout usual = ltcfit_layout_for(&find->layout->grid, *form);
    for (size_t cell = 0; cell < count / LTC_MATRIX_ENTRIES; cell++) {
        float matrix[LTC_MATRIX_ENTRIES];
        ltc_mat3_store(ltc_mat3_transpose(ltc_mat3_load(array->texels + cell * 9)), matrix);
        ltc_form_store(*form, ltc_form_load(given, matrix), matrix);
        for (size_t c = 0; c < 4; c++)
            array->texels[cell * 4 + c] = matrix[usual.textures[0].channels[c]];
    }
    find->loaded->input->whole = true;
    if (negated == 0 || form->unit != LTCFIT_UNIT_YY)
        return LTCFIT_OK;
    return ltc_names_add(
        &find->loaded->notes, find->error,
        "%zu matrices have a negative yy, and were divided by it; a shader must do the same",
        negated);
}

/* The sizes of an array, fastest first. It has no axes if it states none. */
typedef struct extent {
    int axis_count;
    size_t sizes[4];
} extent;

/* The side of a square of `count` values with this many in each texel, or 0. */
static size_t square_side(size_t count, size_t channels) {
    const size_t side = (size_t)lround(sqrt((double)count / (double)channels));
    return side * side * channels == count ? side : 0;
}

/* How much an array changes from row to row, if a row has this many values. */
static double change_between_rows(const ltc_image *array, size_t row) {
    double sum = 0;
    for (size_t i = row; i < ltc_image_values(array); i++)
        sum += fmin(fabsf(array->texels[i] - array->texels[i - row]), 1);
    return sum;
}

/* [rows][columns][channels], or four axes of channels. A matrix's [3][3] counts as nine. */
static extent stated_extent(const ltc_image *array) {
    const size_t *shape = array->shape, slices = square_side((size_t)array->depth, 1);
    if (array->rank == 0)
        return (extent){array->depth > 1 ? 4 : 2,
                        {(size_t)array->width, (size_t)array->height, slices, slices}};
    int axes = array->rank - 1;
    size_t channels = shape[axes];
    if (axes >= 2 && channels == 3 && shape[axes - 1] == 3 &&
        (axes == 5 || ltc_holds_whole_matrices(array)))
        channels *= shape[--axes];
    if (channels > LTC_MATRIX_ENTRIES || (axes != 2 && (axes != 4 || array->is_product)))
        return (extent){0};
    /* A product does not say which factor is the width, but a table is smooth. */
    if (array->is_product && change_between_rows(array, shape[0] * channels) <
                                 change_between_rows(array, shape[1] * channels))
        return (extent){2, {shape[0], shape[1]}};
    return axes == 2 ? (extent){2, {shape[1], shape[0]}}
                     : (extent){4, {shape[3], shape[2], shape[1], shape[0]}};
}

/* Matrices that state no size are a square, unless they are a list of rows. */
static extent square_extent(const ltc_image *array) {
    const size_t count = ltc_image_values(array), last = array->shape[array->rank - 1];
    const bool whole = ltc_holds_whole_matrices(array);
    if (array->rank == 2 && !array->is_product && last > 16 && last % 4 == 0 && !whole)
        return (extent){2, {last / 4, array->shape[0]}};
    const size_t channels = whole ? 9 : square_side(count, 3) ? 3 : square_side(count, 4) ? 4 : 8;
    return (extent){2, {square_side(count, channels), square_side(count, channels)}};
}

/* The matrix sets the grid's sizes, and every other array must have them. */
static ltcfit_status take_sizes(finder *find, extent found) {
    static const ltcfit_axis_kind kinds[] = {LTCFIT_AXIS_ROUGHNESS, LTCFIT_AXIS_THETA,
                                             LTCFIT_AXIS_ALPHA_RATIO, LTCFIT_AXIS_AZIMUTH};
    ltcfit_grid grid = {.axis_count = found.axis_count}, *known = &find->layout->grid;
    for (int axis = 0; axis < grid.axis_count; axis++)
        grid.axes[axis] = (ltcfit_axis){.kind = kinds[axis], .size = (int)found.sizes[axis]};
    if (grid.axes[grid.axis_count - 1].size == 0)
        return LTC_FAIL(find->error, LTCFIT_BAD_FILE,
                        "it is truncated, or its size must be stated: its %s are no square",
                        grid.axis_count > 2 ? "slices" : "texels");
    if (known->axis_count > 0 && !ltc_grids_equal(&grid, known))
        return LTC_FAIL(find->error, LTCFIT_BAD_FILE, "it is %d x %d, but the matrix is %d x %d",
                        grid.axes[0].size, grid.axes[1].size, known->axes[0].size,
                        known->axes[1].size);
    *known = grid;
    return ltc_grid_verify(&grid, find->error);
}

/* Whether an array has all of the matrices and then all of a second texture, as an atlas does. */
static bool has_two_halves(const finder *find, const ltc_image *array) {
    const size_t half = ltc_image_values(array) / 2;
    return find->reading->gives_binding ? find->reading->binding != LTCFIT_BINDING_SEPARATE
                                        : ltc_could_be_matrices(array->texels, half) &&
                                              !ltc_could_be_matrices(array->texels + half, half);
}

static ltcfit_status take_first_sizes(finder *find, const ltc_image *array, bool alone) {
    extent found = stated_extent(array);
    found = found.axis_count ? found : square_extent(array);
    const size_t count = ltc_image_values(array), half = count / 2;
    if (alone && found.axis_count == 2 && found.sizes[1] % 2 == 0 &&
        count < 8 * found.sizes[0] * found.sizes[1] && has_two_halves(find, array) &&
        (find->reading->gives_binding || (count == 4 * found.sizes[0] * found.sizes[1] &&
                                          is_every(array->texels + half, half, 2, 4, 0)))) {
        find->layout->binding = LTCFIT_BINDING_ATLAS;
        found.sizes[1] /= 2;
    }
    return take_sizes(find, found);
}

/* Adds the textures of values that have this many channels in each texel. */
static ltcfit_status add_views(finder *find, const ltc_image *array, const float *values,
                               size_t channels, int lobe) {
    view *views = find->views[lobe], *last = &views[1];
    /* Arrays of one channel each, such as magnitudes and Fresnel terms, make up one texture. */
    if (channels == 1 && find->counts[lobe] == 2 && last->step == 1 && last->channels < 4) {
        const bool late = last->channels == 1 && !find->reading->arrays &&
                          ltc_name_contains(ltc_array_name(last->array), "fres");
        last->values[last->channels++] = late ? last->values[0] : values;
        last->values[0] = late ? values : last->values[0];
        return LTCFIT_OK;
    }
    const size_t each = channels == LTC_MATRIX_ENTRIES ? 3 : LTC_TEXTURE_CHANNELS;
    for (size_t first = 0; first < channels; first += each) {
        const size_t taken = channels - first < each ? channels - first : each;
        if (find->counts[lobe] >= (find->layout->grid.axis_count > 2 || taken == 1 ? 3 : 2))
            return LTC_FAIL(find->error, LTCFIT_BAD_FILE,
                            "there are more textures than one table has, and no manifest "
                            "describes them; name those of one table with --from-arrays");
        view *added = &views[find->counts[lobe]++];
        *added = (view){array, .channels = taken, .step = channels};
        for (size_t c = 0; c < taken; c++)
            added->values[c] = values + first + c;
    }
    return LTCFIT_OK;
}

static ltcfit_status add_array(finder *find, const ltc_images *arrays, size_t index, int lobe) {
    const ltc_image *array = &arrays->items[index];
    const extent stated = stated_extent(array);
    if (!find->reading->size_count && index == 0)
        LTC_TRY(take_first_sizes(find, array, arrays->count == 1));
    else if (!find->reading->size_count && stated.axis_count && !array->is_product)
        LTC_TRY(take_sizes(find, stated));
    const size_t count = ltc_image_values(array), cells = ltcfit_grid_cells(&find->layout->grid);
    const size_t channels = count / cells;
    const bool flat = find->layout->grid.axis_count == 2;
    if (count % cells || channels > 12)
        return LTC_FAIL(find->error, LTCFIT_BAD_FILE,
                        "it is truncated or not a table: %zu numbers do not go with a matrix of "
                        "%zu texels",
                        count, cells);
    if (flat && find->counts[lobe] > 0 && channels >= 4 && !find->reading->arrays &&
        !find->reading->texture_count && !is_every(array->texels, count, 2, channels, 0) &&
        ltc_could_be_matrices(array->texels, count))
        return LTC_FAIL(find->error, LTCFIT_BAD_FILE,
                        "%s holds the matrices of a second table; name the files of one, or its "
                        "arrays as in --from-arrays %s",
                        ltc_array_name(array), ltc_array_name(arrays->items));
    if (index == 0 && flat && channels == LTC_MATRIX_ENTRIES) {
        LTC_TRY(reduce_matrices(find, array));
        return add_views(find, array, array->texels, 4, lobe);
    }
    const bool atlas = find->layout->binding == LTCFIT_BINDING_ATLAS;
    if (index > 0 || !(atlas || (channels == 8 && has_two_halves(find, array))))
        return add_views(find, array, array->texels, channels, lobe);
    find->layout->binding = atlas ? LTCFIT_BINDING_ATLAS : LTCFIT_BINDING_ARRAY;
    LTC_TRY(add_views(find, array, array->texels, channels / 2, lobe));
    return add_views(find, array, array->texels + count / 2, channels / 2, lobe);
}

/* As in ltc_1b or ltc_1b.dds. */
static bool is_second_lobe(const ltc_image *array) {
    const char *name = ltc_array_name(array);
    const size_t length = strcspn(name, ".:");
    return length >= 2 && name[length - 1] == 'b' && ltc_is_digit(name[length - 2]);
}

static ltcfit_status copy_views(const finder *find, ltcfit_texels *texels) {
    ltcfit_layout *layout = &texels->layout;
    layout->texture_count = find->counts[0];
    layout->lobe_count = find->counts[1] > 0 ? 2 : 1;
    layout->table_count = 1;
    for (int t = 0; t < layout->texture_count; t++) {
        const view *from = &find->views[0][t];
        layout->textures[t] = (ltcfit_texture){.channel_count = (int)from->channels};
        memcpy(layout->textures[t].scale, from->array->scale, sizeof from->array->scale);
        memcpy(layout->textures[t].offset, from->array->bias, sizeof from->array->bias);
        if (layout->lobe_count > 1 &&
            (find->counts[1] != find->counts[0] || find->views[1][t].channels != from->channels))
            return LTC_FAIL(find->error, LTCFIT_BAD_FILE, "the two lobes have different textures");
    }
    float *next = texels->values = malloc(ltc_layout_values(layout) * sizeof *next);
    if (!next)
        return LTC_OUT_OF_MEMORY(find->error);
    const size_t cells = ltcfit_grid_cells(&layout->grid);
    for (int k = 0; k < layout->lobe_count; k++)
        for (const view *from = find->views[k]; from < find->views[k] + find->counts[k]; from++)
            for (size_t cell = 0; cell < cells; cell++)
                for (size_t c = 0; c < from->channels; c++)
                    *next++ = from->values[c][cell * from->step];
    return LTCFIT_OK;
}

ltcfit_status ltc_arrays_to_texels(const ltc_images *arrays, ltcfit_loaded *loaded,
                                   ltcfit_error *error) {
    const ltcfit_reading *reading = &loaded->input->reading;
    ltcfit_error cause;
    finder find = {loaded, reading, &loaded->input->texels.layout, .error = &cause};
    extent stated = {.axis_count = reading->size_count == 4 || reading->axis_count == 4 ? 4 : 2};
    for (int axis = 0; axis < stated.axis_count && reading->size_count; axis++)
        stated.sizes[axis] = (size_t)reading->sizes[axis % reading->size_count];
    if (reading->size_count && take_sizes(&find, stated) != LTCFIT_OK)
        return LTC_FAIL(error, LTCFIT_BAD_CALL, "%s", cause.message);
    find.layout->encoding = arrays->items->encoding;
    for (size_t i = 0; i < arrays->count; i++) {
        const bool second = is_second_lobe(&arrays->items[i]) && !is_second_lobe(arrays->items);
        const ltcfit_status status = add_array(&find, arrays, i, second);
        if (status != LTCFIT_OK)
            return LTC_FAIL(error, status == LTCFIT_NO_MEMORY ? status : LTCFIT_BAD_FILE, "%s: %s",
                            arrays->items[i].path, cause.message);
    }
    const ltcfit_status status = copy_views(&find, &loaded->input->texels);
    return status == LTCFIT_OK
               ? status
               : LTC_FAIL(error, status, "%s: %s", arrays->items->path, cause.message);
}
