#include "testing.h"

#include "base/runtime.h"
#include "base/vmath.h"
#include "fit/fitting.h"
#include "table/table.h"

static const ltc_family families[] = {{1, false}, {1, true}, {2, false}, {2, true}};

#define F0 0.2

typedef struct scene {
    ltcfit_brdf brdf;
    ltcfit_point point;
    ltc_samples samples;
    ltc_lobes mixture;
} scene;

/* GGX, and a mixture that is some way off it. */
static void open_scene(scene *s, ltc_family family) {
    const ltcfit_point point = {0.5, 0.6, 0.35, family.anisotropic ? 0.7 : 0};
    const double step[] = {0.3, -0.2, 0.15, 0.1, -0.3, 0.2, -0.25, 0.05,
                           0.1, 0.2,  -0.1, 0.1, 0,    0.3, -0.1};
    s->point = point;
    s->brdf = builtin_brdf(family.anisotropic ? "ggx-aniso" : "ggx");
    ltc_samples_init(&s->samples, &s->brdf, F0, LTC_MOST_BATCHES, ltc_isa_in_use(LTCFIT_ISA_BEST));
    assert_ok(ltc_samples_draw(&s->samples, point, NULL));
    const ltc_mat3 frame = ltc_samples_frame(&s->samples, point.azimuth);
    ltc_lobes_step(&(ltc_lobes){family, {frame, frame}, 0.5}, step, &s->mixture);
}

static double distance_after(scene *s, int parameter, double size) {
    double step[LTC_MAX_PARAMETERS] = {0};
    step[parameter] = size;
    ltc_lobes stepped;
    ltc_lobes_step(&s->mixture, step, &stepped);
    return ltc_objective_at(LTCFIT_OBJECTIVE_L1)->distance(&s->samples, &stepped);
}

static double density_of(const ltc_lobes *mixture, double x, double y, double z) {
    double sum = 0;
    for (int k = 0; k < mixture->family.lobes; k++) {
        const double *m = mixture->w[k].m, share = k ? 1 - mixture->share : mixture->share;
        const double a = m[0] * x + m[1] * y + m[2] * z, b = m[3] * x + m[4] * y + m[5] * z,
                     c = m[6] * x + m[7] * y + m[8] * z;
        sum += share * fmax(c, 0) * ltc_mat3_determinant(mixture->w[k]) /
               (LTC_PI * pow(a * a + b * b + c * c, 2));
    }
    return sum;
}

/* |f - g| by the midpoint rule over the whole sphere. */
static double distance_on_grid(scene *s) {
    enum { RINGS = 1024 };
    double sum = 0;
    ltcfit_batch batch = {.count = LTCFIT_BATCH};
    for (int ring = 0; ring < RINGS; ring++) {
        const double z = 1 - 2 * (ring + 0.5) / RINGS, radius = sqrt(1 - z * z);
        for (int i = 0; i < LTCFIT_BATCH; i++) {
            batch.x[i] = (float)(radius * cos(2 * LTC_PI * (i + 0.5) / LTCFIT_BATCH));
            batch.y[i] = (float)(radius * sin(2 * LTC_PI * (i + 0.5) / LTCFIT_BATCH));
            batch.z[i] = (float)z;
        }
        ltc_closure_evaluate(&s->samples.closure, &batch);
        ltc_closure_schlick(&s->samples.closure, &batch);
        for (int i = 0; i < LTCFIT_BATCH; i++)
            sum += fabs(batch.value[i] * (F0 + (1 - F0) * batch.schlick[i]) / s->samples.total -
                        density_of(&s->mixture, batch.x[i], batch.y[i], z));
    }
    return sum * 4 * LTC_PI / (RINGS * LTCFIT_BATCH);
}

TEST(the_distance_matches_quadrature_over_the_sphere) {
    for (size_t k = 0; k < LTC_COUNT(families); k++) {
        scene s;
        open_scene(&s, families[k]);
        assert_near(distance_after(&s, 0, 0), distance_on_grid(&s), 1e-3);
    }
}

/* The distance has a corner at each sample, so differences are averaged over shifts of the lattice.
 */
TEST(the_gradient_matches_finite_differences) {
    enum { SHIFTS = 32 };
    for (size_t k = 0; k < LTC_COUNT(families); k++) {
        scene s;
        open_scene(&s, families[k]);
        double gaps[LTC_MAX_PARAMETERS] = {0};
        for (int shift = 0; shift < SHIFTS; shift++) {
            for (size_t i = 0; i < LTC_COUNT(s.samples.v); i++)
                s.samples.v[i] = fmodf(s.samples.v[i] + 0.41421356f, 1);
            assert_ok(ltc_samples_draw(&s.samples, s.point, NULL));
            s.samples.skew_limit = 0.1;
            ltc_quadratic quadratic;
            const double distance = ltc_objective_at(LTCFIT_OBJECTIVE_L1)
                                        ->differentiate(&s.samples, &s.mixture, 0.002f, &quadratic);
            assert_near(distance, distance_after(&s, 0, 0), 1e-4);
            for (int i = 0; i < ltc_parameters(families[k]); i++)
                gaps[i] += quadratic.terms[i] -
                           (distance_after(&s, i, 0.005) - distance_after(&s, i, -0.005)) / 0.01;
        }
        for (int i = 0; i < ltc_parameters(families[k]); i++)
            assert_near(gaps[i] / SHIFTS, 0, 5e-3);
    }
}

static void assert_jacobians_undo_each_other(const ltc_lobes *mixture, ltcfit_form form) {
    const ltc_family family = mixture->family;
    const ltcfit_table table = {.form = form,
                                .lobe_count = family.lobes,
                                .symmetry =
                                    family.anisotropic ? LTCFIT_ANISOTROPIC : LTCFIT_ISOTROPIC};
    ltcfit_lobe lobes[LTCFIT_MAX_LOBES] = {{.magnitude = 1}};
    ltc_jacobian forth, back;
    assert_true(ltc_lobes_store(&table, 0, mixture, lobes));
    ltc_entries_by_parameters(&table, lobes, &forth);
    ltc_parameters_by_entries(&table, lobes, &back);
    for (int a = 0; a < ltc_parameters(family); a++) {
        for (int b = 0; b < ltc_parameters(family); b++) {
            double product = 0;
            for (int i = 0; i < ltc_entries(family); i++)
                product += back.m[a][i] * forth.m[i][b];
            assert_near(product, a == b, 1e-9);
        }
    }
}

TEST(parameters_and_entries_convert_both_ways_in_every_form) {
    for (size_t k = 0; k < LTC_COUNT(families); k++) {
        scene s;
        open_scene(&s, families[k]);
        for (int form = 0; form < 2 * (LTCFIT_UNIT_NONE + 1); form++)
            assert_jacobians_undo_each_other(
                &s.mixture, (ltcfit_form){.stores_m = form % 2, .unit = (ltcfit_unit)(form / 2)});
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_distance_matches_quadrature_over_the_sphere),
        cmocka_unit_test(the_gradient_matches_finite_differences),
        cmocka_unit_test(parameters_and_entries_convert_both_ways_in_every_form),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
