#include "table/table.h"

#include "base/vmath.h"

/* A coordinate is one expression, which the library runs, and writes into C headers and shaders. */
#define COORDINATE(name, quantity, expression)     \
    static const char name##_code[] = #expression; \
    static double name(double(quantity)) { return expression; }
#define BOTH(name) name##_code, name

/* clang-format off */
COORDINATE(of_roughness, roughness, roughness)
COORDINATE(of_alpha, roughness, roughness * roughness)
COORDINATE(of_floored, roughness, (roughness > 0.02 ? roughness : 0.02))
COORDINATE(of_root, cos_theta, sqrt(1.0 - cos_theta))
COORDINATE(of_theta, cos_theta, acos(cos_theta) * 0.6366197723675814)
COORDINATE(of_near_theta, cos_theta, (1.0 - 0.09968 * cos_theta) * sqrt(1.0 - cos_theta))
COORDINATE(of_cosine, cos_theta, cos_theta)
COORDINATE(of_alpha_ratio, ratio, ratio * ratio)
COORDINATE(of_ratio, ratio, ratio)
COORDINATE(of_azimuth, azimuth, azimuth * 0.6366197723675814)
COORDINATE(of_place, place, place)
/* clang-format on */

static double same(double x) { return x; }
static double rest_of_square(double t) { return 1 - t * t; }
static double angle_of(double t) { return t * (LTC_PI / 2); }
static double cosine_of(double t) { return sin(angle_of(1 - t)); }

/* With s = sqrt(1 - cos theta), t = s (1 - 0.09968 (1 - s^2)). Four of Newton's steps give s. */
static double cosine_of_near_theta(double t) {
    double s = t;
    for (int step = 0; step < 4; step++)
        s -= (s * (1 - 0.09968 * rest_of_square(s)) - t) / (1 - 0.09968 * (1 - 3 * s * s));
    return rest_of_square(s);
}

static const ltc_axis_info kinds[LTCFIT_AXIS_KINDS] = {
    [LTCFIT_AXIS_ROUGHNESS] = {"roughness", LTC_ROUGHNESS, BOTH(of_roughness), same},
    [LTCFIT_AXIS_ALPHA] = {"alpha", LTC_ROUGHNESS, BOTH(of_alpha), sqrt},
    [LTCFIT_AXIS_ROUGHNESS_FLOORED] = {"roughness-floored", LTC_ROUGHNESS, BOTH(of_floored), same},
    [LTCFIT_AXIS_SQRT_ONE_MINUS_COS] = {"sqrt-one-minus-cos", LTC_VIEW, BOTH(of_root),
                                        rest_of_square},
    [LTCFIT_AXIS_THETA] = {"theta", LTC_VIEW, BOTH(of_theta), cosine_of},
    [LTCFIT_AXIS_THETA_APPROXIMATE] = {"theta-approximate", LTC_VIEW, BOTH(of_near_theta),
                                       cosine_of_near_theta},
    [LTCFIT_AXIS_COS_THETA] = {"cos-theta", LTC_VIEW, BOTH(of_cosine), same},
    [LTCFIT_AXIS_ALPHA_RATIO] = {"alpha-ratio", LTC_RATIO, BOTH(of_alpha_ratio), sqrt},
    [LTCFIT_AXIS_ROUGHNESS_RATIO] = {"roughness-ratio", LTC_RATIO, BOTH(of_ratio), same},
    [LTCFIT_AXIS_AZIMUTH] = {"azimuth", LTC_AZIMUTH, BOTH(of_azimuth), angle_of},
    [LTCFIT_AXIS_PARAMETER] = {"parameter", LTC_PARAMETER, BOTH(of_place), same},
};

const ltc_axis_info *ltc_axis_info_of(ltcfit_axis_kind kind) { return &kinds[kind]; }

const char *ltc_axis_name(size_t kind) {
    return kind < LTCFIT_AXIS_KINDS ? kinds[kind].name : NULL;
}

int ltc_grid_axis(const ltcfit_grid *grid, ltc_quantity quantity) {
    for (int axis = 0; axis < grid->axis_count; axis++)
        if (kinds[grid->axes[axis].kind].quantity == quantity)
            return axis;
    return -1;
}

ltcfit_symmetry ltcfit_grid_symmetry(const ltcfit_grid *grid) {
    return ltc_grid_in_range(grid) && ltc_grid_axis(grid, LTC_AZIMUTH) >= 0 ? LTCFIT_ANISOTROPIC
                                                                            : LTCFIT_ISOTROPIC;
}

const ltcfit_span *ltc_grid_span(const ltcfit_grid *grid) {
    const int axis = ltc_grid_axis(grid, LTC_PARAMETER);
    return axis < 0 ? NULL : &grid->axes[axis].span;
}

bool ltc_span_is_sound(const ltcfit_span *span) {
    return *span->name && memchr(span->name, 0, sizeof span->name) && span->low < span->middle &&
           span->middle < span->high && isfinite(span->high - span->low);
}

double ltc_span_value(const ltcfit_span *span, double place) {
    const double a = place * (span->middle - span->low);
    const double share = a / (a + (1 - place) * (span->high - span->middle));
    return (1 - share) * span->low + share * span->high;
}

static ltcfit_status verify_quantities(const ltcfit_grid *grid, ltcfit_error *error) {
    static const char *const names[] = {"roughness", "view angle", "anisotropy ratio", "azimuth",
                                        "parameter"};
    int counts[LTC_QUANTITIES] = {0};
    for (int axis = 0; axis < grid->axis_count; axis++)
        counts[kinds[grid->axes[axis].kind].quantity]++;
    const int last_needed = counts[LTC_RATIO] || counts[LTC_AZIMUTH] ? LTC_AZIMUTH : LTC_VIEW;
    for (int quantity = 0; quantity <= last_needed; quantity++)
        if (counts[quantity] == 0)
            return LTC_FAIL(error, LTCFIT_BAD_CALL, "the table needs an axis for the %s",
                            names[quantity]);
    for (int quantity = 0; quantity < LTC_QUANTITIES; quantity++)
        if (counts[quantity] > 1)
            return LTC_FAIL(error, LTCFIT_BAD_CALL, "the table has two axes for the %s",
                            names[quantity]);
    const ltcfit_span *span = ltc_grid_span(grid);
    if (span && span != &grid->axes[grid->axis_count - 1].span)
        return LTC_FAIL(error, LTCFIT_BAD_CALL, "a parameter's axis comes last");
    if (span && !ltc_span_is_sound(span))
        return LTC_FAIL(
            error, LTCFIT_BAD_CALL,
            "a parameter's axis needs a name, and finite values with low < middle < high");
    return LTCFIT_OK;
}

ltcfit_status ltc_grid_verify(const ltcfit_grid *grid, ltcfit_error *error) {
    if (grid->axis_count < 2 || grid->axis_count > LTCFIT_MAX_AXES)
        return LTC_FAIL(error, LTCFIT_BAD_CALL, "a table has 2 to %d axes, not %d", LTCFIT_MAX_AXES,
                        grid->axis_count);
    double cells = 1;
    for (int axis = 0; axis < grid->axis_count; axis++) {
        const int size = grid->axes[axis].size;
        if (!ltc_axis_name((size_t)grid->axes[axis].kind))
            return LTC_FAIL(error, LTCFIT_BAD_CALL, "axis %d is of no known kind", axis);
        if (size < LTCFIT_MIN_SIDE || size > LTCFIT_MAX_SIDE)
            return LTC_FAIL(error, LTCFIT_BAD_CALL, "a table has %d to %d texels a side, not %d",
                            LTCFIT_MIN_SIDE, LTCFIT_MAX_SIDE, size);
        cells *= size;
    }
    if (cells > LTCFIT_MAX_CELLS)
        return LTC_FAIL(error, LTCFIT_BAD_CALL, "a table has at most %d cells, not %.0f",
                        LTCFIT_MAX_CELLS, cells);
    return verify_quantities(grid, error);
}

int ltc_grid_slices(const ltcfit_grid *grid) {
    return (int)(ltcfit_grid_cells(grid) / ltc_grid_stride(grid, 2));
}

size_t ltc_grid_stride(const ltcfit_grid *grid, int axis) {
    size_t stride = 1;
    for (int before = 0; before < axis; before++)
        stride *= (size_t)grid->axes[before].size;
    return stride;
}

size_t ltcfit_grid_cells(const ltcfit_grid *grid) {
    return ltc_grid_in_range(grid) ? ltc_grid_stride(grid, grid->axis_count) : 0;
}

ltcfit_point ltc_grid_point_at(const ltcfit_grid *grid, const double *position) {
    double quantities[LTC_QUANTITIES] = {[LTC_RATIO] = 1};
    for (int axis = 0; axis < grid->axis_count; axis++) {
        const ltc_axis_info *info = &kinds[grid->axes[axis].kind];
        const double margin = grid->axes[axis].centred ? 0.5 : 0;
        quantities[info->quantity] =
            info->quantity_at((position[axis] + margin) / (grid->axes[axis].size - 1 + 2 * margin));
    }
    return (ltcfit_point){.roughness = quantities[LTC_ROUGHNESS],
                          .cos_theta = quantities[LTC_VIEW],
                          .roughness_y = quantities[LTC_ROUGHNESS] * quantities[LTC_RATIO],
                          .azimuth = quantities[LTC_AZIMUTH]};
}

ltcfit_point ltcfit_grid_point(const ltcfit_grid *grid, size_t cell) {
    if (!ltc_grid_in_range(grid))
        return (ltcfit_point){NAN, NAN, NAN, NAN};
    double position[LTCFIT_MAX_AXES];
    for (int axis = 0; axis < grid->axis_count; axis++) {
        position[axis] = (double)(cell % (size_t)grid->axes[axis].size);
        cell /= (size_t)grid->axes[axis].size;
    }
    return ltc_grid_point_at(grid, position);
}
