/* Where a texel sends its light, beside where the BRDF does.
 *
 * A probe is a light with a soft edge k(L), and its share of a lobe h is the integral of k h over
 * that of h. With N draws from each of the BRDF's sampler, the table's lobes and a lobe round the
 * mirror direction, the balance heuristic gives the integral as the sum of k h / (N sum of their
 * densities). The table and the truth meet the same draws, so most noise cancels between them. */
#include "check/texels.h"

#include "base/vmath.h"
#include "light/light.h"
#include "light/vec3.h"

/* The square of a probe's least half-width, in radians: a light 14 degrees across. */
#define LEAST_HALF_WIDTH2 (0.12f * 0.12f)

enum { DRAWS = 128, CRUDE_DRAWS = 256 };
enum { OF_TABLE, OF_METAL, OF_FRESNEL, INTEGRANDS };

typedef struct probe_frame {
    ltc_outline outline;
    float scales[2]; /* 1 over the half-widths of the probes that follow it */
    float mirror[9]; /* a frame like the outline's */
} probe_frame;

LTC_INLINE float dot_at(const float a[3], const ltcfit_batch *batch, size_t i) {
    return a[0] * batch->x[i] + a[1] * batch->y[i] + a[2] * batch->z[i];
}

static ltc_square_points first_points(int count, ltcfit_isa isa) {
    const ltc_shifted_lattice lattice = ltc_shifted_lattice_of(count, ltc_seed_for(0, 1));
    ltc_square_points points;
    ltc_shifted_lattice_points(&lattice, 0, isa, &points);
    return points;
}

/* The means over the draws of f / p times 1, Schlick's factor, and |L.a| or L.a for three axes. */
LTC_ISA_KERNEL(moments,
               (const ltcfit_batch *batch, const float *axes, bool absolute, double *means),
               (batch, axes, absolute, means)) {
    float lanes[5][LTC_LANES] = {{0}};
    const float mirrored = absolute ? -1 : 1;
    for (size_t first = 0; first < batch->count; first += LTC_LANES)
        LTC_EACH(lane, LTC_LANES) {
            const size_t i = first + lane;
            const float ratio = batch->value[i] / batch->density[i],
                        weight = batch->density[i] > 1e-30f ? ratio : 0;
            lanes[3][lane] += weight;
            lanes[4][lane] += weight * batch->schlick[i];
            LTC_UNROLLED(k, 3) {
                const float x = dot_at(axes + 3 * k, batch, i);
                lanes[k][lane] += weight * ltc_maxf(x, mirrored * x);
            }
        }
    for (int k = 0; k < 5; k++)
        means[k] = ltc_sum_lanes(lanes[k]) / (double)batch->count;
}

/* The rows are unit vectors along the plane of incidence, across it, and towards `center`. */
static void frame_about(const ltc_closure *closure, ltcfit_vec3 center, float rows[9]) {
    const float *view = closure->surface.view;
    const ltcfit_vec3 along =
        ltc_unit(ltc_cross((ltcfit_vec3){-view[1], view[0] + 1e-9, 0}, center));
    ltc_store(along, rows);
    ltc_store(ltc_cross(center, along), rows + 3);
    ltc_store(center, rows + 6);
}

ltc_outline ltc_outline_of(ltc_closure *closure) {
    static const float identity[9] = {1, 0, 0, 0, 1, 0, 0, 0, 1};
    ltcfit_batch batch;
    const ltc_square_points points = first_points(LTCFIT_BATCH, closure->surface.isa);
    batch.count = points.count;
    ltc_closure_sample(closure, points.u, points.v, &batch);
    ltc_closure_schlick(closure, &batch);
    double means[5];
    moments(closure->surface.isa, &batch, identity, false, means);
    ltc_outline outline = {.whole = {{means[3]}, {means[4]}}};
    frame_about(closure,
                ltc_unit((ltcfit_vec3){means[0], means[1], means[2] + 1e-20 * closure->side}),
                outline.frame);
    moments(closure->surface.isa, &batch, outline.frame, true, means);
    for (int k = 0; k < 2; k++)
        outline.spread[k] = means[k] / (means[3] + 1e-30);
    return outline;
}

/* The cosine, scaled to these widths about a frame's last row. */
static ltcfit_lobe scaled_cosine(const float frame[9], double along, double across,
                                 double magnitude) {
    ltcfit_lobe lobe = {.magnitude = (float)magnitude};
    for (int i = 0; i < 9; i++)
        lobe.matrix[i] = (float)(frame[i] / (i < 3 ? along : i < 6 ? across : 1));
    return lobe;
}

/* A cosine that is scaled by a small s has the spread s, and the cosine itself has 4 / (3 pi).
 * s / (1 + (3 pi / 4 - 1) s) meets both. */
ltcfit_lobe ltc_crude_lobe(const ltc_outline *outline) {
    const double *spread = outline->spread;
    const double mean = sqrt((spread[0] * spread[0] + spread[1] * spread[1]) / 2),
                 scale = 1 / (1 - (3 * LTC_PI / 4 - 1) * fmin(mean, 0.6));
    return scaled_cosine(outline->frame, scale * spread[0] + 1e-9, scale * spread[1] + 1e-9,
                         outline->whole.value[0]);
}

double ltc_crude_error(ltc_closure *closure, const ltc_outline *outline) {
    const ltcfit_lobe lobe = ltc_crude_lobe(outline);
    ltc_mixture crude = {0};
    ltc_mixture_add(&crude, &lobe, 1, 1);
    return ltc_mixture_distance(&crude, closure, CRUDE_DRAWS, 1, closure->surface.isa) /
           (2 * lobe.magnitude + 1e-30);
}

/* 1 within, and 0 without, the edge where a squared distance over the squared radius is 1. */
LTC_INLINE float within(float squared) { return ltc_clampf(1.5f - squared, 0, 1); }
LTC_INLINE float beyond(float distance) { return ltc_clampf(0.5f + distance * (1.0f / 3), 0, 1); }

typedef float probe_sums[INTEGRANDS][LTC_PROBES + 1][LTC_LANES];

LTC_ISA_KERNEL(add_draws, (const ltc_draws *draws, probe_frame frame, probe_sums sums),
               (draws, frame, sums)) {
    const ltcfit_batch *batch = &draws->batch;
    for (size_t first = 0; first < batch->count; first += LTC_LANES)
        LTC_EACH(lane, LTC_LANES) {
            const size_t i = first + lane;
            const float weight = 1 / ltc_maxf(batch->density[i], 1e-30f),
                        truth = batch->value[i] * weight;
            const float *rows = frame.outline.frame;
            const float a = frame.scales[0] * dot_at(rows, batch, i),
                        b = frame.scales[1] * dot_at(rows + 3, batch, i),
                        behind = ltc_squaref(2 - 2 * dot_at(rows + 6, batch, i)),
                        mirror =
                            (2 - 2 * dot_at(frame.mirror + 6, batch, i)) * (1 / LEAST_HALF_WIDTH2);
            const float probes[LTC_PROBES + 1] = {within(a * a + behind),
                                                  within(b * b + behind),
                                                  beyond(a),
                                                  beyond(b),
                                                  within((a * a + b * b + behind) * (1.0f / 6)),
                                                  within(mirror),
                                                  within(mirror * (1.0f / 5)),
                                                  within(mirror * (1.0f / 40)),
                                                  1};
            LTC_UNROLLED(k, LTC_PROBES + 1) {
                sums[OF_TABLE][k][lane] += probes[k] * (draws->mixture[i] * weight);
                sums[OF_METAL][k][lane] += probes[k] * truth;
                sums[OF_FRESNEL][k][lane] += probes[k] * (truth * batch->schlick[i]);
            }
        }
}

/* A square with about the area of each highlight's probe has a closed form. */
static void shade_highlights(const ltcfit_lobe *lobes, int count, const float mirror[9],
                             float *shares) {
    static const double half_sides[LTC_PROBES - LTC_HIGHLIGHTS] = {0.107, 0.24, 0.85};
    static const ltcfit_integrator stock = {.ignore_surface = true, .stock = true};
    ltc_material material;
    ltc_material_of_lobes(&material, lobes, count, &stock);
    for (int k = 0; k < LTC_PROBES - LTC_HIGHLIGHTS; k++) {
        const ltcfit_light square = {.center = ltc_load(mirror + 6),
                                     .u = ltc_scale(ltc_load(mirror), half_sides[k]),
                                     .v = ltc_scale(ltc_load(mirror + 3), half_sides[k])};
        shares[k] = (float)ltc_saturate(ltc_shade(&material, &square).value[0]);
    }
}

ltc_shares ltc_probe(ltc_closure *closure, const ltcfit_brdf *brdf, const ltc_outline *outline,
                     const ltcfit_lobe *lobes, int count) {
    const ltcfit_isa isa = closure->surface.isa;
    const float *view = closure->surface.view;
    probe_frame frame = {.outline = *outline};
    for (int k = 0; k < 2; k++)
        frame.scales[k] = 1 / sqrtf(ltc_squaref((float)outline->spread[k]) + LEAST_HALF_WIDTH2);
    /* Glass has its highlight where its lobe is. */
    frame_about(closure,
                closure->side < 0 ? ltc_load(outline->frame + 6)
                                  : (ltcfit_vec3){-view[0], -view[1], view[2]},
                frame.mirror);
    ltc_shares shares = {0};
    ltc_mixture strategies = {0};
    ltc_mixture_add(&strategies, lobes, count, 1);
    if (!ltc_is_anisotropic(brdf))
        shade_highlights(lobes, count, frame.mirror, shares.exact + LTC_HIGHLIGHTS);
    const ltcfit_lobe round_mirror = scaled_cosine(frame.mirror, 0.15, 0.15, 0);
    ltc_mixture_add(&strategies, &round_mirror, 1, 1);

    const ltc_square_points points = first_points(DRAWS, isa);
    probe_sums sums = {{{0}}};
    for (int source = -1; source < strategies.count; source++) {
        ltc_draws draws;
        ltc_mixture_draw(&strategies, closure, source, &points, isa, &draws);
        ltc_closure_schlick(closure, &draws.batch);
        add_draws(isa, &draws, frame, sums);
    }
    float lit[INTEGRANDS][LTC_PROBES + 1];
    float *const of[INTEGRANDS] = {shares.table, shares.metal, shares.dielectric};
    for (int k = 0; k <= LTC_PROBES; k++) {
        for (int h = 0; h < INTEGRANDS; h++)
            lit[h][k] = ltc_sum_lanes(sums[h][k]);
        const ltcfit_response truth = {{lit[OF_METAL][k]}, {lit[OF_FRESNEL][k]}};
        lit[OF_FRESNEL][k] = (float)ltc_weigh(brdf, LTCFIT_MIN_F0, &truth, 0);
    }
    for (int h = 0; h < INTEGRANDS; h++)
        for (int k = 0; k < LTC_PROBES; k++)
            of[h][k] = (float)ltc_saturate(lit[h][k] / lit[h][LTC_PROBES]);
    memcpy(shares.exact, shares.table, LTC_HIGHLIGHTS * sizeof(float));
    return shares;
}
