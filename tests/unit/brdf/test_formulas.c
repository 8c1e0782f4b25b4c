/* Each model against its paper's formula, written out in angles and doubles, and closed forms. */
#include "ggx_albedo.h"
#include "probing.h"

/* The cosines of the view, the light and the half vector, and the azimuth between the first two. */
typedef struct angles {
    double r, alpha, v, l, phi, h, vh;
} angles;

static double square(double x) { return x * x; }
static double sine_of(double cosine) { return sqrt(1 - cosine * cosine); }
static double tangent_of(double cosine) { return sine_of(cosine) / cosine; }

static double ggx_d(double alpha, double h) {
    return square(alpha) / (LTC_PI * pow(h, 4) * square(square(alpha) + square(tangent_of(h))));
}
static double ggx_lambda(double alpha, double z) {
    return (sqrt(1 + square(alpha * tangent_of(z))) - 1) / 2;
}
static double gaussian(angles a) {
    return exp(-square(tangent_of(a.h) / a.alpha)) / (LTC_PI * square(a.alpha));
}
static double beckmann_lambda(double alpha, double z) {
    const double a = 1 / (alpha * tangent_of(z));
    return (erf(a) - 1) / 2 + exp(-a * a) / (2 * a * sqrt(LTC_PI));
}
static double v_cavity(angles a) { return fmin(1, 2 * a.h * fmin(a.v, a.l) / a.vh); }
static double microfacet(angles a, double d, double g) { return d * g / (4 * a.v * a.l); }
static double ggx_with(angles a, double g) { return microfacet(a, ggx_d(a.alpha, a.h), g); }
static double schlick_g(angles a, double k) {
    return a.v / (a.v * (1 - k) + k) * a.l / (a.l * (1 - k) + k);
}

static double ggx(angles a) {
    return ggx_with(a, 1 / (1 + ggx_lambda(a.alpha, a.v) + ggx_lambda(a.alpha, a.l)));
}
static double separable(angles a) {
    return ggx_with(a, 1 / ((1 + ggx_lambda(a.alpha, a.v)) * (1 + ggx_lambda(a.alpha, a.l))));
}
static double linear(angles a) {
    return ggx_d(a.alpha, a.h) / 2 /
           (a.l * (a.v * (1 - a.alpha) + a.alpha) + a.v * (a.l * (1 - a.alpha) + a.alpha));
}
static double schlick(angles a) { return ggx_with(a, schlick_g(a, a.alpha / 2)); }
static double karis(angles a) { return ggx_with(a, schlick_g(a, square(a.r + 1) / 8)); }
static double kelemen(angles a) { return ggx_with(a, a.v * a.l / square(a.vh)); }
static double implicit(angles a) { return ggx_with(a, a.v * a.l); }
static double beckmann(angles a) {
    return microfacet(a, gaussian(a) / pow(a.h, 4),
                      1 / (1 + beckmann_lambda(a.alpha, a.v) + beckmann_lambda(a.alpha, a.l)));
}
static double cook_torrance(angles a) {
    return microfacet(a, gaussian(a) / pow(a.h, 4), v_cavity(a));
}
static double ward(angles a) { return gaussian(a) / (4 * sqrt(a.v * a.l)); }
static double bounded_ward(angles a) {
    return gaussian(a) * 2 * (1 + a.v * a.l + sine_of(a.v) * sine_of(a.l) * cos(a.phi)) /
           pow(a.v + a.l, 4);
}
static double blinn_phong(angles a) {
    const double n = 2 / square(a.alpha) - 2;
    return (n + 2) / (8 * LTC_PI) * pow(a.h, n);
}
static double blinn(angles a) { return microfacet(a, 4 * blinn_phong(a), v_cavity(a)); }

static double burley_with(angles a, double bias) {
    const double f90 = bias + 2 * a.r * square(a.vh);
    return (1 + (f90 - 1) * pow(1 - a.l, 5)) * (1 + (f90 - 1) * pow(1 - a.v, 5)) / LTC_PI;
}
static double burley(angles a) { return burley_with(a, 0.5); }
static double frostbite(angles a) { return burley_with(a, a.r / 2) * (1 - a.r + a.r / 1.51); }

static double oren_nayar(angles a) {
    const double s2 = square(LTC_PI / 2 * a.alpha);
    const double slant = sine_of(fmin(a.v, a.l)) * tangent_of(fmax(a.v, a.l));
    return (1 - 0.5 * s2 / (s2 + 0.33) + 0.45 * s2 / (s2 + 0.09) * fmax(cos(a.phi), 0) * slant) /
           LTC_PI;
}

/* With the exact albedo, where the model has the paper's fit of it. */
static double fujii_albedo(double z, double r, double scale) {
    const double s = sine_of(z);
    return scale *
           (1 + r / LTC_PI * (s * (acos(z) - s * z) + 2.0 / 3 * (s / z * (1 - pow(s, 3)) - s)));
}
static double eon(angles a) {
    const double scale = 1 / (1 + (0.5 - 2 / (3 * LTC_PI)) * a.r);
    const double mean = scale * (1 + (2.0 / 3 - 28 / (15 * LTC_PI)) * a.r);
    const double s = sine_of(a.v) * sine_of(a.l) * cos(a.phi);
    const double lost = (1 - fujii_albedo(a.v, a.r, scale)) * (1 - fujii_albedo(a.l, a.r, scale));
    return (scale * (1 + a.r * s / (s > 0 ? fmax(a.v, a.l) : 1)) + lost / (1 - mean)) / LTC_PI;
}

static double sheen_fit(double x, double alpha) {
    const double rough[] = {21.5473, 3.82987, 0.19823, -1.97760, -4.32054};
    const double smooth[] = {25.3245, 3.32435, 0.16801, -1.27393, -4.85967};
    double c[5];
    for (int i = 0; i < 5; i++)
        c[i] = square(1 - alpha) * smooth[i] + (1 - square(1 - alpha)) * rough[i];
    return c[0] / (1 + c[1] * pow(x, c[2])) + c[3] * x + c[4];
}
static double sheen_lambda(double z, double alpha) {
    return exp(z < 0.5 ? sheen_fit(z, alpha) : 2 * sheen_fit(0.5, alpha) - sheen_fit(1 - z, alpha));
}
static double sheen_d(angles a) {
    return (2 + 1 / a.alpha) * pow(sine_of(a.h), 1 / a.alpha) / (2 * LTC_PI);
}
static double charlie(angles a) {
    return microfacet(a, sheen_d(a),
                      1 / (1 + sheen_lambda(a.v, a.alpha) + sheen_lambda(a.l, a.alpha)));
}
static double ashikhmin(angles a) { return sheen_d(a) / (4 * (a.v + a.l - a.v * a.l)); }
static double clamped(angles a) { return fmin(ashikhmin(a), sheen_d(a)); }

static angles random_angles(uint64_t *seed) {
    angles a = {.r = 0.3 + 0.7 * next_random(seed)};
    a.alpha = square(a.r);
    a.v = 0.02 + 0.97 * next_random(seed);
    a.l = 0.02 + 0.97 * next_random(seed);
    a.phi = 2 * LTC_PI * next_random(seed);
    a.vh = sqrt((1 + a.v * a.l + sine_of(a.v) * sine_of(a.l) * cos(a.phi)) / 2);
    a.h = (a.v + a.l) / (2 * a.vh);
    return a;
}

TEST(reflection_follows_the_papers) {
    static const struct {
        const char *name, *param, *value;
        double (*brdf)(angles);
        double tolerance;
    } rows[] = {
        {"ggx", NULL, NULL, ggx, 1e-4},
        {"ggx", "visibility", "linear", linear, 1e-4},
        {"ggx", "visibility", "schlick", schlick, 1e-4},
        {"ggx", "visibility", "karis", karis, 1e-4},
        {"ggx", "visibility", "kelemen", kelemen, 1e-4},
        {"ggx", "visibility", "implicit", implicit, 1e-4},
        {"ggx-separable", NULL, NULL, separable, 1e-4},
        {"beckmann", NULL, NULL, beckmann, 1e-4},
        {"cook-torrance", NULL, NULL, cook_torrance, 1e-4},
        {"ward", NULL, NULL, bounded_ward, 1e-4},
        {"ward", "form", "classic", ward, 1e-4},
        {"blinn-phong", NULL, NULL, blinn_phong, 1e-4},
        {"blinn-phong", "visibility", "v-cavity", blinn, 1e-4},
        {"disney-diffuse", NULL, NULL, burley, 1e-4},
        {"disney-diffuse", "form", "frostbite", frostbite, 1e-4},
        {"oren-nayar", NULL, NULL, eon, 5e-3},
        {"oren-nayar", "form", "classic", oren_nayar, 1e-4},
        {"charlie", NULL, NULL, charlie, 1e-4},
        {"charlie", "visibility", "ashikhmin", ashikhmin, 1e-4},
        {"charlie", "visibility", "clamped", clamped, 1e-4},
    };
    uint64_t seed = 3;
    for (size_t i = 0; i < LTC_COUNT(rows); i++) {
        print_message("# %s %s\n", rows[i].name, rows[i].value ? rows[i].value : "");
        const ltcfit_brdf brdf = brdf_with(rows[i].name, rows[i].param, rows[i].value);
        for (int trial = 0; trial < 300; trial++) {
            const angles a = random_angles(&seed);
            const double expected = rows[i].brdf(a) * a.l;
            assert_near(value_at(&brdf, point_at(a.r, a.v), a.l, a.phi), expected,
                        rows[i].tolerance * expected + 1e-12);
            assert_true(value_at(&brdf, point_at(a.r, a.v), -a.l, a.phi) == 0);
        }
    }
}

/* Along each axis, anisotropic GGX is the isotropic one of that axis with its peak rescaled. */
TEST(anisotropic_ggx_is_ggx_along_each_axis) {
    const ltcfit_brdf brdf = builtin_brdf("ggx-aniso");
    const double r[] = {0.4, 0.8}, v = 0.7, l = 0.5, vh = cos((acos(v) + acos(l)) / 2);
    for (int axis = 0; axis < 2; axis++) {
        const angles a = {r[axis], square(r[axis]), v, l, LTC_PI, (v + l) / (2 * vh), vh};
        const double azimuth = axis * LTC_PI / 2,
                     expected = ggx(a) * l * square(r[axis] / r[1 - axis]);
        assert_near(value_at(&brdf, (ltcfit_point){r[0], v, r[1], azimuth}, l, azimuth + LTC_PI),
                    expected, 1e-5 * expected);
    }
}

/* Equation 21 of Walter et al. 2007, from a chosen facet in the plane of incidence. */
TEST(refraction_follows_the_paper) {
    const char *indices[] = {"1.5", "0.8"};
    for (int k = 0; k < 2; k++) {
        const ltcfit_brdf brdf = brdf_with("ggx-transmit", "ior", indices[k]);
        const double ior = brdf.params[0], alpha = 0.25, view = 0.6, facet = 0.1;
        const double bent = asin(sin(view - facet) / ior), l = cos(facet + bent);
        const double g = 1 / ((1 + ggx_lambda(alpha, cos(view))) * (1 + ggx_lambda(alpha, l)));
        const double in = cos(view - facet), out = cos(bent);
        const double expected = in * out / cos(view) * square(ior) * g * ggx_d(alpha, cos(facet)) /
                                square(in - ior * out);
        assert_near(value_at(&brdf, point_at(0.5, cos(view)), -l, LTC_PI), expected,
                    1e-4 * expected);
        assert_true(value_at(&brdf, point_at(0.5, cos(view)), l, LTC_PI) == 0);
    }
}

TEST(smooth_glass_lets_through_all_or_nothing) {
    const ltcfit_brdf into = builtin_brdf("ggx-transmit"),
                      out_of = brdf_with("ggx-transmit", "ior", "0.5");
    const integrals entering = integrate(&into, point_at(0, 0.3), 4096);
    assert_near(entering.magnitude, 1, 1e-3);
    assert_near(entering.fresnel, pow(0.7, 5), 1e-3);
    const integrals leaving = integrate(&out_of, point_at(0, sine_of(0.48)), 4096);
    assert_near(leaving.magnitude, 1, 2e-3);
    assert_near(leaving.fresnel, pow(1 - sine_of(0.96), 5), 1e-3);
    assert_between(integrate(&out_of, point_at(0.02, sine_of(0.6)), 4096).magnitude, 0, 1e-4);
    const ltcfit_brdf unbent = brdf_with("ggx-transmit", "ior", "1");
    assert_near(integrate(&unbent, point_at(0.3, 0.8), 4096).magnitude, 1, 0.01);
}

TEST(ggx_integrals_match_quadrature) {
    const ltcfit_brdf brdf = builtin_brdf("ggx");
    for (size_t i = 0; i < LTC_COUNT(ggx_albedo); i++) {
        const integrals found =
            integrate(&brdf, point_at(ggx_albedo[i][0], ggx_albedo[i][1]), 65536);
        assert_near(found.magnitude, ggx_albedo[i][2], 1e-4);
        assert_near(found.fresnel, ggx_albedo[i][3], 1e-4);
    }
}

/* At alpha 1, D = 1 / pi and GGX loses z ln(1 + 1 / z), whose mean is (4 ln 2 - 1) / 3. */
TEST(multiple_scattering_has_its_closed_form_at_full_roughness) {
    const ltcfit_brdf brdf = builtin_brdf("ggx-multiscatter");
    uint64_t seed = 4;
    for (int trial = 0; trial < 100; trial++) {
        const angles a = random_angles(&seed);
        const double lost = a.v * log(1 + 1 / a.v) * a.l * log(1 + 1 / a.l) * 3 / (4 * log(2) - 1);
        const double expected = (0.5 / (a.v + a.l) + lost) * a.l / LTC_PI;
        assert_near(value_at(&brdf, point_at(1, a.v), a.l, a.phi), expected, 5e-3 * expected);
    }
}

/* This also verifies the fit of ggx_loss.h, at points that it was not made from. */
TEST(energy_preserving_models_pass_the_white_furnace) {
    const ltcfit_brdf models[] = {builtin_brdf("ggx-multiscatter"), builtin_brdf("oren-nayar")};
    uint64_t seed = 5;
    for (int trial = 0; trial < 600; trial++) {
        const double roughness = next_random(&seed), z = pow(next_random(&seed), 3);
        assert_near(integrate(&models[trial % 2], point_at(roughness, z), 16384).magnitude, 1,
                    2e-3);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reflection_follows_the_papers),
        cmocka_unit_test(anisotropic_ggx_is_ggx_along_each_axis),
        cmocka_unit_test(refraction_follows_the_paper),
        cmocka_unit_test(smooth_glass_lets_through_all_or_nothing),
        cmocka_unit_test(ggx_integrals_match_quadrature),
        cmocka_unit_test(multiple_scattering_has_its_closed_form_at_full_roughness),
        cmocka_unit_test(energy_preserving_models_pass_the_white_furnace),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
