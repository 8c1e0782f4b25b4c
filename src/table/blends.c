#include "table/table.h"

bool ltc_is_regular(ltc_mat3 matrix) {
    const double *m = matrix.m;
    const double terms = fabs(m[0] * m[4] * m[8]) + fabs(m[1] * m[5] * m[6]) +
                         fabs(m[2] * m[3] * m[7]) + fabs(m[0] * m[5] * m[7]) +
                         fabs(m[1] * m[3] * m[8]) + fabs(m[2] * m[4] * m[6]);
    return ltc_mat3_determinant(matrix) > 1e-14 * terms;
}

/* A corner's bits as digits in base 4, so that three corners add up without a carry. */
static int digits_of(int corner) {
    return (corner & 1) | (corner & 2) << 1 | (corner & 4) << 2 | (corner & 8) << 3 |
           (corner & 16) << 4;
}

/* A blend's determinant is the sum, over corners i, j and k, of their weights times (row 0 of i x
 * row 1 of j) . row 2 of k. The product of the weights depends only on the sum of the corners'
 * digits, so the triple products of each such sum add up to a Bernstein coefficient. If all of
 * those are positive, so is the determinant. */
static inline __attribute__((always_inline)) bool proven_regular(const ltc_mat3 *corners,
                                                                 int count) {
    enum { MAX_SUMS = LTC_MAX_CORNERS * LTC_MAX_CORNERS };
    const int sums = count * count;
    double crosses[MAX_SUMS][3], coefficients[MAX_SUMS];
    memset(crosses, 0, (size_t)sums * sizeof *crosses);
    memset(coefficients, 0, (size_t)sums * sizeof *coefficients);
#pragma GCC unroll 16
    for (int pair = 0; pair < sums; pair++) {
        const double *a = corners[pair / count].m, *b = corners[pair % count].m + 3;
        double *cross = crosses[digits_of(pair / count) + digits_of(pair % count)];
        cross[0] += a[1] * b[2] - a[2] * b[1];
        cross[1] += a[2] * b[0] - a[0] * b[2];
        cross[2] += a[0] * b[1] - a[1] * b[0];
    }
#pragma GCC unroll 16
    for (int pair = 0; pair < sums; pair++) {
        if (pair & pair >> 1 & 0x155) /* no two corners add up to a digit 3 */
            continue;
#pragma GCC unroll 16
        for (int k = 0; k < count; k++) {
            const double *cross = crosses[pair], *c = corners[k].m + 6;
            coefficients[pair + digits_of(k)] +=
                cross[0] * c[0] + cross[1] * c[1] + cross[2] * c[2];
        }
    }
    bool positive = true;
    for (int sum = 0; sum < sums; sum++)
        positive &= coefficients[sum] > 0;
    return positive;
}

typedef struct box {
    ltc_mat3 corners[LTC_MAX_CORNERS];
    double origin[LTCFIT_MAX_AXES], side[LTCFIT_MAX_AXES];
    int halvings;
} box;

/* Halves the box, an axis at a time, until each part is proven regular or a corner is singular.
 * It stops at 1 / 256 of a texel with two axes, and at 1 / 16 with four. A box that is nearly
 * singular throughout would need every such part, so their count is limited too. */
static bool search(const ltc_mat3 *corners, int axis_count, double *position) {
    enum { MAX_HALVINGS = 16, MAX_PARTS = 1024 };
    const int count = 1 << axis_count;
    box stack[MAX_HALVINGS + 1];
    stack[0] = (box){.side = {1, 1, 1, 1, 1}};
    memcpy(stack[0].corners, corners, (size_t)count * sizeof *corners);
    for (int top = 0, parts = 0; top >= 0 && parts < MAX_PARTS; parts++) {
        box *low = &stack[top--];
        if (low->halvings == MAX_HALVINGS || proven_regular(low->corners, count))
            continue;
        const int axis = low->halvings++ % axis_count, bit = 1 << axis;
        low->side[axis] /= 2;
        box *high = &stack[top += 2];
        *high = *low;
        high->origin[axis] += high->side[axis];
        for (int k = 0; k < count; k++) {
            if (k & bit)
                continue;
            for (int i = 0; i < 9; i++)
                high->corners[k].m[i] = (low->corners[k].m[i] + low->corners[k | bit].m[i]) / 2;
            low->corners[k | bit] = high->corners[k];
            if (ltc_is_regular(high->corners[k]))
                continue;
            for (int a = 0; position && a < axis_count; a++)
                position[a] = high->origin[a] + (k >> a & 1) * high->side[a];
            return true;
        }
    }
    return false;
}

bool ltc_find_singular_blend(const ltc_mat3 *corners, int axis_count, double *position) {
    assert(axis_count >= 1 && axis_count <= LTCFIT_MAX_AXES);
    /* The usual counts are constants here, so that their loops unroll. */
    const bool proven = axis_count == 2 ? proven_regular(corners, 4)
                                        : axis_count == 4 && proven_regular(corners, 16);
    return !proven && search(corners, axis_count, position);
}
