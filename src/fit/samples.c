#include "fit/fitting.h"

#include "base/vmath.h"

/* Point i of N is (i + 1/2) (1 / N, the golden ratio), modulo 1. */
LTC_KERNEL(lay_lattice, samples->isa, (ltc_samples * samples), (samples)) {
    const size_t count = samples->batch_count * LTCFIT_BATCH;
    float *u = samples->u, *v = samples->v;
    LTC_EACH(i, count) {
        u[i] = ((float)(int32_t)i + 0.5f) / (float)count;
        v[i] = (float)(int32_t)(((uint32_t)i * 2654435769U + 1327217885U) >> 8) * 0x1p-24f;
    }
}

void ltc_samples_init(ltc_samples *samples, const ltcfit_brdf *brdf, double f0, size_t batch_count,
                      ltcfit_isa isa) {
    assert(batch_count >= 1 && batch_count <= LTC_MOST_BATCHES);
    samples->brdf = brdf;
    samples->f0 = f0;
    samples->isa = isa;
    samples->batch_count = batch_count;
    samples->skew_rule = NULL;
    lay_lattice(samples);
}

/* magnitude = sum f / (N p); fresnel = sum S f / (N p). */
LTC_KERNEL(weigh, samples->isa, (ltc_samples * samples), (samples)) {
    const float share = 1 / (float)(samples->batch_count * LTCFIT_BATCH), f0 = (float)samples->f0;
    float magnitude[LTC_LANES] = {0}, fresnel[LTC_LANES] = {0}, heaviest[LTC_LANES] = {0};
    float squares[LTC_LANES] = {0};
    LTC_EACH_SAMPLE(samples, batch, at)
        LTC_EACH(lane, LTC_LANES) {
            const size_t i = at + lane;
            const float solid_angle =
                batch->value[i] > 0 ? share / ltc_maxf(batch->density[i], 1e-12f) : 0;
            const float value = batch->value[i] * solid_angle, grazing = value * batch->schlick[i];
            const float seen = batch->value[i] * (f0 + (1 - f0) * batch->schlick[i]);
            batch->density[i] = solid_angle;
            batch->value[i] = seen * solid_angle;
            squares[lane] += batch->value[i] * seen;
            magnitude[lane] += value;
            fresnel[lane] += grazing;
            heaviest[lane] = ltc_maxf(heaviest[lane], value);
        }
    samples->magnitude = ltc_sum_lanes(magnitude);
    samples->fresnel = ltc_sum_lanes(fresnel);
    samples->total = f0 * samples->magnitude + (1 - f0) * samples->fresnel;
    float most = 0;
    for (int lane = 0; lane < LTC_LANES; lane++)
        most = ltc_maxf(most, heaviest[lane]);
    samples->carrying = most > 0 ? samples->magnitude / most : 0;
    samples->mean_density = ltc_sum_lanes(squares) / (samples->total * samples->total);
}

static ltcfit_status draw(ltc_samples *samples, const ltcfit_brdf *brdf, ltcfit_point point,
                          ltcfit_error *error) {
    ltc_closure_init(&samples->closure, brdf, point, samples->isa);
    for (size_t i = 0; i < samples->batch_count; i++) {
        ltcfit_batch *batch = &samples->batches[i];
        batch->count = LTCFIT_BATCH;
        ltc_closure_sample(&samples->closure, samples->u + i * LTCFIT_BATCH,
                           samples->v + i * LTCFIT_BATCH, batch);
        ltc_closure_schlick(&samples->closure, batch);
    }
    weigh(samples);
    samples->skew_limit = samples->skew_rule ? ltc_skew_limit(samples) : INFINITY;
    return ltc_closure_status(&samples->closure, error);
}

/* Where few of a model's own samples carry the lobe, as past the critical angle of glass, the
 * sampler that adapts to any lobe takes over. */
ltcfit_status ltc_samples_draw(ltc_samples *samples, ltcfit_point point, ltcfit_error *error) {
    const ltcfit_brdf *brdf = samples->brdf;
    LTC_TRY(draw(samples, brdf, point, error));
    if (!brdf->model->sample ||
        samples->carrying * LTC_LEAST_CARRYING > (double)(samples->batch_count * LTCFIT_BATCH))
        return LTCFIT_OK;
    samples->unsampled_model = *brdf->model;
    samples->unsampled_model.sample = NULL;
    samples->unsampled_model.density = NULL;
    samples->unsampled = *brdf;
    samples->unsampled.model = &samples->unsampled_model;
    return draw(samples, &samples->unsampled, point, error);
}

/* The lobe's mean of each component of m L, or of its size. */
LTC_KERNEL(moments, samples->isa,
           (const ltc_samples *samples, const ltc_mat3 *matrix, bool sizes, double *means),
           (samples, matrix, sizes, means)) {
    const uint32_t mask = sizes ? 0x7fffffff : 0xffffffff;
    float m[9], sums[3][LTC_LANES] = {{0}};
    ltc_mat3_store(*matrix, m);
    LTC_EACH_SAMPLE(samples, batch, at)
        LTC_EACH(lane, LTC_LANES) {
            const size_t i = at + lane;
            LTC_UNROLLED(row, 3) {
                const float part = m[3 * row] * batch->x[i] + m[3 * row + 1] * batch->y[i] +
                                   m[3 * row + 2] * batch->z[i];
                sums[row][lane] += batch->value[i] * ltc_bits_float(ltc_float_bits(part) & mask);
            }
        }
    for (int row = 0; row < 3; row++)
        means[row] = ltc_sum_lanes(sums[row]) / samples->total;
}

/* A rotation whose last row is the lobe's mean direction, and whose first is in the view's plane.
 */
static ltc_mat3 axes_of(const ltc_samples *samples, double azimuth) {
    const uint32_t flags = samples->closure.model->flags;
    const ltc_mat3 to_view = ltc_mat3_about_z(cos(azimuth), -sin(azimuth));
    double mean[3] = {0, 0, flags & LTCFIT_MODEL_TRANSMITS ? -1 : 1};
    if (!ltc_samples_black(samples))
        moments(samples, &to_view, false, mean);
    if (azimuth == 0 || azimuth >= LTC_PI / 2) /* the lobe is symmetric about the view's plane */
        mean[1] = 0;
    if (samples->closure.surface.view[2] == 1)
        mean[0] = mean[1] = 0;
    const double in_plane = sqrt(mean[0] * mean[0] + mean[2] * mean[2]);
    const double length = sqrt(in_plane * in_plane + mean[1] * mean[1]);
    const double sine = mean[0] / in_plane, cosine = mean[2] / in_plane;
    const double lift = mean[1] / length, level = in_plane / length;
    const ltc_mat3 axes = {{cosine, 0, -sine, -lift * sine, level, -lift * cosine, level * sine,
                            lift, level * cosine}};
    return ltc_mat3_product(axes, to_view);
}

/* A slope (dx, dy) of the microsurface, in the view's frame, moves the light by about
 * (dx, dy cos theta). Undoing that lines cosine space up with the tangents in every cell, so that
 * neighbours can be blended. The widths are mean absolute deviations, which heavy tails leave
 * finite. */
ltc_mat3 ltc_samples_frame(const ltc_samples *samples, double azimuth) {
    const ltc_mat3 axes = axes_of(samples, azimuth);
    const double squeeze = (samples->closure.surface.view[2] + fabs(axes.m[8])) / 2;
    const double cosine = cos(azimuth), sine = sin(azimuth);
    const ltc_mat3 to_slopes = {{cosine, -sine / squeeze, 0, sine, cosine / squeeze, 0, 0, 0, 1}};
    ltc_mat3 frame = ltc_mat3_product(to_slopes, axes);
    double widths[3] = {1, 1 / squeeze, 1};
    if (!ltc_samples_black(samples))
        moments(samples, &frame, true, widths);
    const ltcfit_surface *surface = &samples->closure.surface;
    if (surface->view[2] == 1 && surface->alpha_x == surface->alpha_y)
        widths[0] = widths[1] = (widths[0] + widths[1]) / 2;
    for (int entry = 0; entry < 6; entry++)
        frame.m[entry] *= widths[2] / fmax(widths[entry / 3], 1e-6);
    return frame;
}
