#include "fit/fitting.h"

static double held(double share) {
    return share < LTC_LEAST_SHARE       ? LTC_LEAST_SHARE
           : share > 1 - LTC_LEAST_SHARE ? 1 - LTC_LEAST_SHARE
                                         : share;
}

/* Like e^x near 0, and positive everywhere. */
static double growth(double x) { return x >= 0 ? 1 + x : 1 / (1 - x); }

/* W's rows are stretched, sheared and shifted, and then its last is tilted: (I + D) W to first
 * order, with a determinant of the same sign. */
LTC_INLINE void take_step(ltc_family family, const ltc_lobes *from, const double *step,
                          ltc_lobes *to) {
    const bool full = family.anisotropic;
    LTC_UNROLLED(lobe, family.lobes) {
        const double *d = step + lobe * ltc_lobe_parameters(family), *w = from->w[lobe].m;
        const double xx = growth(d[LTC_XX]), yy = growth(d[LTC_YY]);
        LTC_UNROLLED(k, 3) {
            const double x = xx * w[k] + d[LTC_XZ] * w[6 + k];
            const double y = yy * w[3 + k] + (full ? d[LTC_YX] * w[k] + d[LTC_YZ] * w[6 + k] : 0);
            to->w[lobe].m[6 + k] = w[6 + k] + d[LTC_ZX] * x + (full ? d[LTC_ZY] * y : 0);
            to->w[lobe].m[3 + k] = y;
            to->w[lobe].m[k] = x;
        }
    }
    to->family = family;
    to->share = family.lobes == 1 ? 1 : held(from->share + step[ltc_parameters(family) - 1]);
}

void ltc_lobes_step(const ltc_lobes *from, const double *step, ltc_lobes *to) {
    LTC_SPECIALISED(take_step, from->family, from, step, to);
}

/* The length of M's last column, the lobe's axis. */
static double axis_length(ltc_mat3 w) {
    const ltc_mat3 a = ltc_mat3_adjugate(w);
    return sqrt(a.m[2] * a.m[2] + a.m[5] * a.m[5] + a.m[8] * a.m[8]) /
           fabs(ltc_mat3_determinant(w));
}

double ltc_lobe_width(ltc_mat3 w) {
    return 1 / sqrt(fabs(ltc_mat3_determinant(ltc_mat3_scale(w, axis_length(w)))));
}

static double share_of(const ltcfit_lobe *lobes) {
    const double total = (double)lobes[0].magnitude + lobes[1].magnitude;
    return total > 0 ? held(lobes[0].magnitude / total) : 0.5;
}

static void share_out(double share, ltcfit_lobe *lobes) {
    const double magnitude = (double)lobes[0].magnitude + lobes[1].magnitude;
    const double fresnel = (double)lobes[0].fresnel + lobes[1].fresnel;
    for (int lobe = 0; lobe < 2; lobe++) {
        lobes[lobe].magnitude = (float)(magnitude * (lobe ? 1 - share : share));
        lobes[lobe].fresnel = (float)(fresnel * (lobe ? 1 - share : share));
    }
}

/* The kernels work in floats, so W's scale is set to bring the lobe's axis to unit length. */
ltc_lobes ltc_lobes_load(const ltcfit_table *table, double azimuth, const ltcfit_lobe *lobes) {
    ltc_lobes mixture;
    mixture.family = ltc_family_of(table);
    mixture.share = table->lobe_count == 1 ? 1 : share_of(lobes);
    for (int lobe = 0; lobe < table->lobe_count; lobe++) {
        const ltc_mat3 w = ltc_tangent_w(table->form, azimuth, lobes[lobe].matrix);
        mixture.w[lobe] = ltc_mat3_scale(w, axis_length(w));
    }
    return mixture;
}

bool ltc_lobes_store(const ltcfit_table *table, double azimuth, const ltc_lobes *mixture,
                     ltcfit_lobe *lobes) {
    const int count = table->lobe_count;
    float stored[LTCFIT_MAX_LOBES][9];
    for (int lobe = 0; lobe < count; lobe++)
        if (!ltc_store_tangent_w(table->form, azimuth, mixture->w[lobe], stored[lobe]))
            return false;
    for (int lobe = 0; lobe < count; lobe++)
        memcpy(lobes[lobe].matrix, stored[lobe], sizeof stored[lobe]);
    if (count == 2)
        share_out(mixture->share, lobes);
    return true;
}

/* An isotropic matrix has entries only at even indices. */
LTC_INLINE int index_of(ltc_family family, int entry) {
    return family.anisotropic ? entry : 2 * entry;
}

void ltc_entries_get(ltc_family family, const ltcfit_lobe *lobes, double *entries) {
    for (int lobe = 0; lobe < family.lobes; lobe++)
        for (int i = 0; i < ltc_lobe_entries(family); i++)
            *entries++ = lobes[lobe].matrix[index_of(family, i)];
    if (family.lobes == 2)
        *entries = share_of(lobes);
}

void ltc_entries_set(ltc_family family, const double *entries, ltcfit_lobe *lobes) {
    for (int lobe = 0; lobe < family.lobes; lobe++)
        for (int i = 0; i < ltc_lobe_entries(family); i++)
            lobes[lobe].matrix[index_of(family, i)] = (float)*entries++;
    if (family.lobes == 2)
        share_out(held(*entries), lobes);
}

/* Two lobes have a block each, and the share is both a parameter and an entry. */
LTC_INLINE void start_jacobian(ltc_family family, int outputs, int inputs, ltc_jacobian *j) {
    if (family.lobes == 1)
        return;
    memset(j->m, 0, (size_t)outputs * sizeof j->m[0]);
    j->m[outputs - 1][inputs - 1] = 1;
}

/* W changes by D W, and M by -M D. Dividing by the unit entry takes off that entry's change. */
LTC_INLINE void entries_by_parameters(ltc_family family, ltcfit_form form, const ltcfit_lobe *lobes,
                                      ltc_jacobian *j) {
    static const int rows[] = {0, 1, 0, 2, 1, 1, 2}, columns[] = {0, 1, 2, 0, 0, 2, 1};
    const int unit = ltc_form_unit_entry(form);
    const int entries = ltc_lobe_entries(family), parameters = ltc_lobe_parameters(family);
    start_jacobian(family, ltc_entries(family), ltc_parameters(family), j);
    for (int lobe = 0; lobe < family.lobes; lobe++) {
        const float *stored = lobes[lobe].matrix;
        LTC_UNROLLED(p, parameters) {
            double change[9];
            LTC_UNROLLED(i, 9) {
                change[i] = form.stores_m ? (i % 3 == columns[p] ? -stored[i / 3 * 3 + rows[p]] : 0)
                                          : (i / 3 == rows[p] ? stored[3 * columns[p] + i % 3] : 0);
            }
            const double common = unit < 0 ? 0 : change[unit];
            LTC_UNROLLED(e, entries) {
                j->m[lobe * entries + e][lobe * parameters + p] =
                    change[index_of(family, e)] - common * stored[index_of(family, e)];
            }
        }
    }
}

void ltc_entries_by_parameters(const ltcfit_table *table, const ltcfit_lobe *lobes,
                               ltc_jacobian *j) {
    LTC_SPECIALISED(entries_by_parameters, ltc_family_of(table), table->form, lobes, j);
}

/* D = dW W^-1 = -M^-1 dM, less its scale and its turn about z. */
LTC_INLINE void parameters_by_entries(ltc_family family, ltcfit_form form, const ltcfit_lobe *lobes,
                                      ltc_jacobian *j) {
    const int entries = ltc_lobe_entries(family), parameters = ltc_lobe_parameters(family);
    start_jacobian(family, ltc_parameters(family), ltc_entries(family), j);
    for (int lobe = 0; lobe < family.lobes; lobe++) {
        const ltc_mat3 inverse = ltc_mat3_inverse(ltc_mat3_load(lobes[lobe].matrix));
        LTC_UNROLLED(e, entries) {
            const int row = index_of(family, e) / 3, column = index_of(family, e) % 3;
            double d[9];
            LTC_UNROLLED(i, 9) {
                d[i] = form.stores_m ? (i % 3 == column ? -inverse.m[i / 3 * 3 + row] : 0)
                                     : (i / 3 == row ? inverse.m[3 * column + i % 3] : 0);
            }
            const double step[] = {d[0] - d[8], d[4] - d[8], d[2], d[6], d[1] + d[3], d[5], d[7]};
            LTC_UNROLLED(p, parameters) {
                j->m[lobe * parameters + p][lobe * entries + e] = step[p];
            }
        }
    }
}

void ltc_parameters_by_entries(const ltcfit_table *table, const ltcfit_lobe *lobes,
                               ltc_jacobian *j) {
    LTC_SPECIALISED(parameters_by_entries, ltc_family_of(table), table->form, lobes, j);
}
