#include "table/table.h"

#include "base/half.h"

int ltc_form_unit_entry(ltcfit_form form) {
    static const int entries[] = {
        [LTCFIT_UNIT_YY] = 4, [LTCFIT_UNIT_XX] = 0, [LTCFIT_UNIT_ZZ] = 8, [LTCFIT_UNIT_NONE] = -1};
    return entries[form.unit];
}

bool ltc_form_store(ltcfit_form form, ltc_mat3 w, float stored[9]) {
    const int unit = ltc_form_unit_entry(form);
    if (unit >= 0) {
        const ltc_mat3 matrix = form.stores_m ? ltc_mat3_inverse(w) : w;
        ltc_mat3_store(ltc_mat3_scale(matrix, 1 / matrix.m[unit]), stored);
        return matrix.m[unit] > 0;
    }
    const ltc_mat3 m = ltc_mat3_inverse(w);
    const double axis = sqrt(m.m[2] * m.m[2] + m.m[5] * m.m[5] + m.m[8] * m.m[8]);
    ltc_mat3_store(form.stores_m ? ltc_mat3_scale(m, 1 / axis) : ltc_mat3_scale(w, axis), stored);
    return true;
}

ltc_mat3 ltc_form_load(ltcfit_form form, const float stored[9]) {
    const ltc_mat3 matrix = ltc_mat3_load(stored);
    return form.stores_m ? ltc_mat3_inverse(matrix) : matrix;
}

bool ltc_form_hold_in_halves(ltcfit_form form, bool keep_normal, float stored[9]) {
    enum { SHARP = 64 }; /* a lobe one degree wide */
    const int unit = ltc_form_unit_entry(form);
    const int along = form.stores_m ? 3 : 1,
              across = form.stores_m ? 1 : 3; /* W's rows are M's columns */
    const float least = keep_normal ? LTC_HALF_MIN_NORMAL : 0x1p-24f;
    bool changed = false;
    float last = 0; /* the largest entry of the last row */
    for (int first = 2 * across; first >= 0; first -= across) {
        float largest = 0;
        for (int k = 0; k < 3; k++)
            largest = fmaxf(largest, fabsf(stored[first + k * along]));
        last = first == 2 * across ? largest : last;
        /* Raising W's last row widens the lobe, so the others keep up to SHARP times its size. */
        const float ratio = !form.stores_m && last > 0 && last < least ? largest / last : 1,
                    held = ltc_clampf(largest, least * ltc_clampf(ratio, 1, SHARP), LTC_HALF_MAX);
        if (held == largest || largest == 0)
            continue;
        for (int k = 0; k < 3; k++)
            if (first + k * along != unit)
                stored[first + k * along] = stored[first + k * along] / largest * held;
        changed = true;
    }
    return changed;
}

ltc_mat3 ltc_tangent_w(ltcfit_form form, double azimuth, const float stored[9]) {
    const ltc_mat3 w = ltc_form_load(form, stored);
    if (form.tangent_frame || azimuth == 0)
        return w;
    return ltc_mat3_product(w, ltc_mat3_about_z(cos(azimuth), -sin(azimuth)));
}

bool ltc_store_tangent_w(ltcfit_form form, double azimuth, ltc_mat3 w, float stored[9]) {
    if (!form.tangent_frame && azimuth != 0)
        w = ltc_mat3_product(w, ltc_mat3_about_z(cos(azimuth), sin(azimuth)));
    return ltc_form_store(form, w, stored);
}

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

ltc_mat3 ltc_form_limit_tilt(ltcfit_form form, ltc_mat3 w) {
    const double upright = form.unit == LTCFIT_UNIT_ZZ ? ltc_reshaped(w, 0, 1).m[8] : 0;
    const bool cancels = upright > 0 && w.m[8] < upright / 2;
    return cancels ? ltc_reshaped(w, upright / 2 / (upright - w.m[8]), 1) : w;
}

ltc_mat3 ltc_sheared(ltc_mat3 w) {
    const ltc_mat3 m = ltc_mat3_inverse(w);
    const double a = w.m[4] * m.m[8];
    return (ltc_mat3){{a, 0, -w.m[4] * m.m[2], 0, a, 0, 0, 0, 1}};
}
