/* 3 x 3 matrices in double precision, by rows. */
#pragma once

typedef struct ltc_mat3 {
    double m[9];
} ltc_mat3;

static inline ltc_mat3 ltc_mat3_diagonal(double x, double y, double z) {
    return (ltc_mat3){{x, 0, 0, 0, y, 0, 0, 0, z}};
}

static inline ltc_mat3 ltc_mat3_load(const float entries[9]) {
    ltc_mat3 a;
    for (int i = 0; i < 9; i++)
        a.m[i] = entries[i];
    return a;
}

static inline void ltc_mat3_store(ltc_mat3 a, float entries[9]) {
    for (int i = 0; i < 9; i++)
        entries[i] = (float)a.m[i];
}

static inline ltc_mat3 ltc_mat3_scale(ltc_mat3 a, double factor) {
    for (int i = 0; i < 9; i++)
        a.m[i] *= factor;
    return a;
}

static inline ltc_mat3 ltc_mat3_product(ltc_mat3 a, ltc_mat3 b) {
    ltc_mat3 c;
    for (int row = 0; row < 9; row += 3)
        for (int j = 0; j < 3; j++)
            c.m[row + j] =
                a.m[row] * b.m[j] + a.m[row + 1] * b.m[j + 3] + a.m[row + 2] * b.m[j + 6];
    return c;
}

static inline ltc_mat3 ltc_mat3_transpose(ltc_mat3 a) {
    const double *m = a.m;
    return (ltc_mat3){{m[0], m[3], m[6], m[1], m[4], m[7], m[2], m[5], m[8]}};
}

static inline ltc_mat3 ltc_mat3_adjugate(ltc_mat3 a) {
    const double *m = a.m;
    return (ltc_mat3){
        {m[4] * m[8] - m[5] * m[7], m[2] * m[7] - m[1] * m[8], m[1] * m[5] - m[2] * m[4],
         m[5] * m[6] - m[3] * m[8], m[0] * m[8] - m[2] * m[6], m[2] * m[3] - m[0] * m[5],
         m[3] * m[7] - m[4] * m[6], m[1] * m[6] - m[0] * m[7], m[0] * m[4] - m[1] * m[3]}};
}

static inline double ltc_mat3_determinant(ltc_mat3 a) {
    const ltc_mat3 adjugate = ltc_mat3_adjugate(a);
    return a.m[0] * adjugate.m[0] + a.m[1] * adjugate.m[3] + a.m[2] * adjugate.m[6];
}

static inline ltc_mat3 ltc_mat3_inverse(ltc_mat3 a) {
    return ltc_mat3_scale(ltc_mat3_adjugate(a), 1 / ltc_mat3_determinant(a));
}

/* Turns x towards y by the angle with this cosine and sine. */
static inline ltc_mat3 ltc_mat3_about_z(double cosine, double sine) {
    return (ltc_mat3){{cosine, -sine, 0, sine, cosine, 0, 0, 0, 1}};
}
