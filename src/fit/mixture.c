#include "fit/mixture.h"

double ltc_share_held(double share) { return share < 0.02 ? 0.02 : share > 0.98 ? 0.98 : share; }

/* Like e^x near 0, and positive everywhere. */
static double growth(double x) { return x >= 0 ? 1 + x : 1 / (1 - x); }

/* D for one lobe's parameters. */
static ltc_mat3 move_matrix(ltc_kind kind, const double *move) {
    ltc_mat3 d = {{move[LTC_XX], 0, move[LTC_XZ], 0, move[LTC_YY], 0, move[LTC_ZX], 0, 0}};
    if (kind == LTC_FULL) {
        d.m[3] = move[LTC_YX];
        d.m[5] = move[LTC_YZ];
        d.m[7] = move[LTC_ZY];
    }
    return d;
}

/* To first order this is I + D. It is a tilt, a shift and a shear and a stretch in turn. */
static ltc_mat3 finite_move(ltc_kind kind, const double *move) {
    const double x = growth(move[LTC_XX]), y = growth(move[LTC_YY]);
    ltc_mat3 a = move_matrix(kind, move);
    double *m = a.m;
    m[0] = x;
    m[4] = y;
    const double tilt_x = m[6], tilt_y = m[7];
    m[6] = tilt_x * m[0] + tilt_y * m[3];
    m[7] = tilt_x * m[1] + tilt_y * m[4];
    m[8] = tilt_x * m[2] + tilt_y * m[5] + 1;
    return a;
}

ltc_mixture ltc_mixture_moved(const ltc_mixture *mixture, const double *move) {
    ltc_mixture moved = *mixture;
    for (int lobe = 0; lobe < ltc_kind_lobes(mixture->kind); lobe++)
        moved.w[lobe] = ltc_mat3_product(
            finite_move(mixture->kind, move + lobe * LTC_SYMMETRIC_MOVES), mixture->w[lobe]);
    if (mixture->kind == LTC_PAIR)
        moved.share = ltc_share_held(mixture->share + move[LTC_SHARE]);
    return moved;
}
