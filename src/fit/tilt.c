#include "fit/tilt.h"

#include <math.h>

/* W's last row without its tilt. */
static void upright_row(ltc_mat3 w, double row[3]) {
    const ltc_mat3 m = ltc_mat3_inverse(w);
    const double length2 = m.m[2] * m.m[2] + m.m[5] * m.m[5] + m.m[8] * m.m[8];
    for (int k = 0; k < 3; k++)
        row[k] = m.m[3 * k + 2] / length2;
}

ltc_mat3 ltc_reshaped(ltc_mat3 w, double tilt, double width) {
    double upright[3];
    upright_row(w, upright);
    for (int k = 0; k < 3; k++)
        w.m[6 + k] = width * upright[k] + tilt * (w.m[6 + k] - upright[k]);
    return w;
}

double ltc_tilt_limit(ltc_mat3 w) {
    double upright[3], along = 0, across = 0;
    upright_row(w, upright);
    for (int k = 0; k < 3; k++) {
        along += upright[k] * upright[k];
        across += (w.m[6 + k] - upright[k]) * (w.m[6 + k] - upright[k]);
    }
    const double nearness = sqrt(across) * fabs(upright[2]) / along / 4;
    return nearness > 1 ? 1 / nearness : 1;
}

/* With a the unit axis and x, y the first columns of M, the round lobe that is nearest has the
 * columns (x + y * a) / 2 and (y + a * x) / 2, where * is the cross product and x, y are taken
 * across a. */
ltc_mat3 ltc_thickened(ltc_mat3 w, double share) {
    const ltc_mat3 m = ltc_mat3_inverse(w), upright = ltc_mat3_inverse(ltc_reshaped(w, 0, 1));
    const double *u = upright.m, length = sqrt(u[2] * u[2] + u[5] * u[5] + u[8] * u[8]);
    ltc_mat3 thicker = m;
    for (int row = 0; row < 9; row += 3) {
        const double *next = u + (row + 3) % 9, *last = u + (row + 6) % 9;
        thicker.m[row] += share / 2 * (u[row] + (next[1] * last[2] - last[1] * next[2]) / length);
        thicker.m[row + 1] +=
            share / 2 * (u[row + 1] + (next[2] * last[0] - last[2] * next[0]) / length);
    }
    return ltc_mat3_inverse(thicker);
}
