/* The lights of the grid crowd about the mirror direction as closely as a microfacet lobe of that
 * roughness does, and towards the horizon. The logarithm of the BRDF is then nearly linear along
 * all four axes, and that is what is interpolated.
 *
 * A light is (-c cos a, y, c sin a). Its coordinates are s = ln tan(a / 2) and q = |y| / c. */
#include "brdf/tabulated.h"

#include "brdf/brdf.h"
#include "brdf/microfacet.h"

enum { ROUGHNESS, VIEW, ALONG, ACROSS, AXES };
const size_t ltc_tabulated_default_sizes[AXES] = {24, 24, 49, 24};

/* The grid's reach. Past it, the BRDF is held. */
#define MIN_ROUGHNESS 0.03f
#define MIN_COS_THETA 0.01f
#define BELOW_MIRROR 3.5f /* in s */
#define MAX_S 4.5f
#define MAX_Q 16.0f

#define DARK 1e-30f          /* stands for 0, which has no logarithm */
#define MAX_SHARPENING 0.04f /* of a logarithm, along one axis */
#define UNRESOLVED 0.06      /* the estimated error from which a point is reported */
#define LOPSIDED 0.55        /* of azimuths; the coarsest grid or heavy noise stays under it */

typedef struct tabulated {
    ltcfit_model model;
    char name[sizeof((ltcfit_brdf_label *)0)->name];
    int sizes[AXES], strides[AXES];
    float logs[]; /* of the BRDF without its cosine */
} tabulated;

/* What the axes of the light need of a point. */
typedef struct point {
    float mirror;               /* its s */
    float per_s, per_q;         /* 1 / the lobe's width */
    float below, above, across; /* 1 / the extent of each warp */
} point;

LTC_INLINE float arcsinh(float x) { return copysignf(ltc_logf(fabsf(x) + sqrtf(1 + x * x)), x); }
LTC_INLINE float sine_of(float z) { return sqrtf(ltc_maxf((1 - z) * (1 + z), 0)); }
LTC_INLINE float warp_s(const point *p, float from_mirror) {
    return arcsinh(from_mirror * p->per_s) + 0.7f * from_mirror;
}
LTC_INLINE float warp_roughness(float r) { return ltc_logf(r) + 2.5f * r; }
LTC_INLINE float warp_view(float z) { return ltc_logf((1 + sine_of(z)) / z) + 1.5f * sine_of(z); }

LTC_INLINE point point_of(float roughness, float z) {
    const float alpha = roughness * roughness;
    point p = {.mirror = ltc_logf(z / (1 + sine_of(z))),
               .per_s = (alpha + z) / (1.5f * alpha),
               .per_q = (1 + alpha) / (1.5f * alpha * (z + alpha))};
    p.below = 1 / warp_s(&p, BELOW_MIRROR);
    p.above = 1 / warp_s(&p, MAX_S - p.mirror);
    p.across = 1 / arcsinh(MAX_Q * p.per_q);
    return p;
}

/* Where the roughness, -V.z, s or q lies on its axis, from 0 to 1. */
LTC_INLINE float share_of(int axis, const point *p, float x) {
    if (axis == ROUGHNESS)
        return (warp_roughness(x) - warp_roughness(MIN_ROUGHNESS)) /
               (warp_roughness(1) - warp_roughness(MIN_ROUGHNESS));
    if (axis == VIEW)
        return warp_view(-x) / warp_view(MIN_COS_THETA);
    if (axis == ALONG)
        return 0.5f + 0.5f * warp_s(p, x - p->mirror) * (x < p->mirror ? p->below : p->above);
    return arcsinh(x * p->per_q) * p->across;
}

/* The inverse, by bisection. */
static float node_of(int axis, const point *p, size_t index, const size_t sizes[AXES]) {
    static const float ranges[AXES][2] = {
        {MIN_ROUGHNESS, 1}, {-1, -MIN_COS_THETA}, {-16, MAX_S}, {0, MAX_Q}};
    const float share = (float)index / (float)(sizes[axis] - 1);
    float low = ranges[axis][0], high = ranges[axis][1];
    for (int step = 0; step < 32; step++) {
        const float middle = 0.5f * (low + high);
        *(share_of(axis, p, middle) < share ? &low : &high) = middle;
    }
    return share < 1 ? low : high;
}

/* Writes the nodes of one roughness and view. */
static void write_slice(const size_t sizes[AXES], size_t slice, float *nodes) {
    const float roughness = node_of(ROUGHNESS, NULL, slice / sizes[VIEW], sizes);
    const float z = -node_of(VIEW, NULL, slice % sizes[VIEW], sizes);
    const point p = point_of(roughness, z);
    for (size_t j = 0; j < sizes[ACROSS]; j++)
        nodes[j * LTC_NODE_FLOATS + 5] = node_of(ACROSS, &p, j, sizes);
    /* The first row holds each q until it is written itself. */
    for (size_t i = sizes[ALONG]; i-- > 0;) {
        const double t = ltc_expf(node_of(ALONG, &p, i, sizes));
        for (size_t j = 0; j < sizes[ACROSS]; j++) {
            const double q = nodes[j * LTC_NODE_FLOATS + 5], c = 1 / sqrt(1 + q * q),
                         scale = c / (1 + t * t);
            const float node[] = {roughness,
                                  sine_of(z),
                                  0,
                                  z,
                                  (float)((t * t - 1) * scale),
                                  (float)(q * c),
                                  (float)(2 * t * scale)};
            memcpy(nodes + (i * sizes[ACROSS] + j) * LTC_NODE_FLOATS, node, sizeof node);
        }
    }
}

void ltc_tabulated_nodes(const size_t sizes[AXES], float *nodes) {
    for (size_t slice = 0; slice < sizes[ROUGHNESS] * sizes[VIEW]; slice++)
        write_slice(sizes, slice, nodes + slice * sizes[ALONG] * sizes[ACROSS] * LTC_NODE_FLOATS);
}

LTC_INLINE float position_of(const tabulated *table, int axis, const point *p, float x) {
    return ltc_clampf(share_of(axis, p, x), 0, 0.999999f) * (float)(table->sizes[axis] - 1);
}

LTC_BATCH_KERNEL(evaluate) {
    const tabulated *table = (const tabulated *)surface->model;
    const float roughness = ltc_clampf(surface->roughness, MIN_ROUGHNESS, 1),
                z = ltc_maxf(surface->view[2], MIN_COS_THETA);
    const point p = point_of(roughness, z);
    const int stride = table->strides[ALONG];
    float along[LTCFIT_BATCH], across[LTCFIT_BATCH];
    int at[LTCFIT_BATCH];
    LTC_EACH(i, batch->count) {
        const float x = batch->x[i], up = ltc_maxf(batch->z[i], 1e-9f), c = sqrtf(x * x + up * up);
        const float s = copysignf(ltc_logf((c + fabsf(x)) / up), x);
        const float row = position_of(table, ALONG, &p, s),
                    column = position_of(table, ACROSS, &p, fabsf(batch->y[i]) / c);
        at[i] = (int)row * stride + (int)column;
        along[i] = row - (float)(int)row;
        across[i] = column - (float)(int)column;
        batch->value[i] = 0;
    }
    const float row = position_of(table, ROUGHNESS, &p, roughness),
                column = position_of(table, VIEW, &p, -z);
    for (int corner = 0; corner < 4; corner++) {
        const int r = (int)row + corner / 2, v = (int)column + corner % 2;
        const float weight = (1 - fabsf(row - (float)r)) * (1 - fabsf(column - (float)v));
        const float *logs = table->logs + (ptrdiff_t)r * table->strides[ROUGHNESS] +
                            (ptrdiff_t)v * table->strides[VIEW];
        LTC_EACH(i, batch->count) {
            const float low = logs[at[i]] + across[i] * (logs[at[i] + 1] - logs[at[i]]);
            const float high = logs[at[i] + stride] +
                               across[i] * (logs[at[i] + stride + 1] - logs[at[i] + stride]);
            batch->value[i] += weight * (low + along[i] * (high - low));
        }
    }
    LTC_EACH(i, batch->count) {
        const float brdf = ltc_expf(batch->value[i]);
        batch->value[i] = brdf > 2 * DARK ? brdf * ltc_maxf(batch->z[i], 0) : 0;
    }
}

/* The second difference of the logarithms along an axis; at either end, that of the neighbour. */
static float curvature(const tabulated *table, const float *logs, int axis, size_t at) {
    const int stride = table->strides[axis], index = (int)at / stride % table->sizes[axis];
    const float *middle =
        logs + at + (ptrdiff_t)stride * ((index == 0) - (index == table->sizes[axis] - 1));
    return middle[-stride] - 2 * middle[0] + middle[stride];
}

/* Linear interpolation is off by curvature / 12 on average. That is taken out, as far as it is
 * small, and the rest is the estimate of the error. Returns it as a share of the slice's lobe. */
static double sharpen_slice(tabulated *table, const float *logs, const float *values,
                            const float *nodes, size_t first) {
    const int columns = table->sizes[ACROSS], count = table->strides[VIEW];
    double whole = 0, wrong = 0;
    for (int i = 0; i < count; i++) {
        const size_t at = first + (size_t)i;
        float doubt = 0;
        table->logs[at] = logs[at];
        for (int axis = 0; axis < AXES; axis++) {
            const float bias = curvature(table, logs, axis, at) / 12,
                        taken = ltc_clampf(bias, -MAX_SHARPENING, MAX_SHARPENING);
            table->logs[at] -= logs[at] > ltc_logf(DARK) ? taken : 0;
            doubt += fabsf(bias - 0.6f * taken);
        }
        /* The solid angle is da dy; each is taken to the next node, or from the one before. */
        const float *node = nodes + (ptrdiff_t)i * LTC_NODE_FLOATS + 4;
        const float *up =
            node + (ptrdiff_t)(i + columns < count ? columns : -columns) * LTC_NODE_FLOATS;
        const float *aside =
            node + (ptrdiff_t)(i % columns + 1 < columns ? 1 : -1) * LTC_NODE_FLOATS;
        const double part =
            values[at] *
            fabs(((double)node[0] * up[2] - (double)node[2] * up[0]) * (aside[1] - node[1])) /
            (1 - node[1] * node[1]);
        whole += part;
        wrong += part * ltc_minf(doubt, 1);
    }
    return whole > 0 ? wrong / whole : 0;
}

static void note_unresolved(ltc_unresolved *found, const float *node, double error, double share) {
    *found =
        (ltc_unresolved){found->share + share,
                         {fmin(found->roughness[0], node[0]), fmax(found->roughness[1], node[0])},
                         {fmin(found->cos_theta[0], node[3]), fmax(found->cos_theta[1], node[3])},
                         fmax(found->error, error)};
}

/* `nodes` has room for one slice, and `logs` for the grid. */
static ltcfit_status fill(tabulated *table, const size_t sizes[AXES], const float *values,
                          float *nodes, float *logs, ltc_unresolved *unresolved,
                          ltcfit_error *error) {
    const size_t slices = sizes[ROUGHNESS] * sizes[VIEW], count = sizes[ALONG] * sizes[ACROSS];
    for (size_t at = 0; at < slices * count; at++) {
        if (at % count == 0)
            write_slice(sizes, at / count, nodes);
        const float *node = nodes + at % count * LTC_NODE_FLOATS;
        if (!(values[at] >= 0 && values[at] <= FLT_MAX))
            return LTC_FAIL(error, LTCFIT_BAD_MODEL,
                            "the value at [%zu, %zu, %zu, %zu] is %s, for roughness %.6g, view "
                            "(%.6g, 0, %.6g) and light (%.6g, %.6g, %.6g)",
                            at / count / sizes[VIEW], at / count % sizes[VIEW],
                            at % count / sizes[ACROSS], at % sizes[ACROSS],
                            isnan(values[at]) ? "NaN"
                            : values[at] < 0  ? "negative"
                                              : "infinite",
                            node[0], node[1], node[3], node[4], node[5], node[6]);
        logs[at] = ltc_logf(ltc_clampf(values[at] / node[6], DARK, 1 / DARK));
    }
    *unresolved = (ltc_unresolved){.roughness = {1, 0}, .cos_theta = {1, 0}};
    for (size_t slice = 0; slice < slices; slice++) {
        write_slice(sizes, slice, nodes);
        const double estimate = sharpen_slice(table, logs, values, nodes, slice * count);
        if (estimate > UNRESOLVED)
            note_unresolved(unresolved, nodes, estimate, 1 / (double)slices);
    }
    return LTCFIT_OK;
}

/* Any sizes make a grid, so an array that was transposed or cut is known only by its numbers. Seen
 * head on, an isotropic BRDF sends as much light towards each azimuth. The sums over roughnesses
 * and polar angles average a renderer's noise away. The grid may not resolve a sharp peak, so the
 * light near the normal counts for all azimuths alike. */
static ltcfit_status verify_round(const tabulated *table, ltcfit_error *error) {
    enum { ROUGHNESSES = 8, AZIMUTHS = 5, ANGLES = 32, PEAK_ANGLES = 4 };
    double sums[AZIMUTHS] = {0}, peak = 0, least = INFINITY, most = 0;
    for (int r = 0; r < ROUGHNESSES; r++) {
        const ltcfit_brdf brdf = ltcfit_brdf_of(&table->model);
        const ltcfit_point head_on = {.roughness = 1 - 0.08 * r, .cos_theta = 1};
        const ltcfit_surface surface = ltc_surface_at(&brdf, head_on);
        for (int i = 0; i < AZIMUTHS * ANGLES; i++) {
            const float azimuth = (float)LTC_PI * (float)(i % AZIMUTHS) / (AZIMUTHS - 1),
                        sine = 0.95f * (float)(i - i % AZIMUTHS + AZIMUTHS) / (AZIMUTHS * ANGLES);
            const double value = sine * ltc_brdf_evaluate(&brdf, &surface, sine * cosf(azimuth),
                                                          sine * sinf(azimuth), sine_of(sine))
                                            .value;
            if (i < AZIMUTHS * PEAK_ANGLES)
                peak += value / AZIMUTHS;
            else
                sums[i % AZIMUTHS] += value;
        }
    }
    for (int k = 0; k < AZIMUTHS; k++) {
        least = fmin(least, peak + sums[k]);
        most = fmax(most, peak + sums[k]);
    }
    if (most - least > LOPSIDED * most)
        return LTC_FAIL(
            error, LTCFIT_BAD_MODEL,
            "seen head on, the lobe is not round: one side is %.0f%% darker than "
            "another. The values, of the shape [%d][%d][%d][%d], need the shape and the "
            "order of the directions, and the BRDF must be isotropic",
            100 * (most - least) / most, table->sizes[ROUGHNESS], table->sizes[VIEW],
            table->sizes[ALONG], table->sizes[ACROSS]);
    return LTCFIT_OK;
}

ltcfit_status ltc_tabulated_create(const char *name, const size_t sizes[AXES], const float *values,
                                   ltcfit_model **model, ltc_unresolved *unresolved,
                                   ltcfit_error *error) {
    const size_t slice = sizes[ALONG] * sizes[ACROSS],
                 count = sizes[ROUGHNESS] * sizes[VIEW] * slice;
    tabulated *table = malloc(sizeof *table + count * sizeof *table->logs);
    float *scratch = malloc((count + slice * LTC_NODE_FLOATS) * sizeof *scratch);
    ltcfit_status status = table && scratch ? LTCFIT_OK : LTC_OUT_OF_MEMORY(error);
    if (status == LTCFIT_OK) {
        ltc_format(table->name, sizeof table->name, "%s", name);
        table->model = (ltcfit_model){.version = LTCFIT_MODEL_VERSION,
                                      .name = table->name,
                                      .summary = "A BRDF given by its values",
                                      .evaluate = evaluate};
        for (int axis = AXES, stride = 1; axis-- > 0; stride *= table->sizes[axis]) {
            table->sizes[axis] = (int)sizes[axis];
            table->strides[axis] = stride;
        }
        status = fill(table, sizes, values, scratch + count, scratch, unresolved, error);
    }
    if (status == LTCFIT_OK)
        status = verify_round(table, error);
    free(scratch);
    if (status == LTCFIT_OK)
        *model = &table->model;
    else
        free(table);
    return status;
}

/* The albedo is 2 pi times the mean value over even steps in the light's z and azimuth. These lobes
 * are several steps wide. */
double ltc_tabulated_albedo(const ltcfit_model *model) {
    enum { STEPS = 64 };
    static const ltcfit_point points[] = {
        {1, 1, 1, 0}, {1, 0.3, 1, 0}, {0.5, 1, 0.5, 0}, {0.5, 0.3, 0.5, 0}};
    const ltcfit_brdf brdf = ltcfit_brdf_of(model);
    double most = 0;
    for (size_t p = 0; p < LTC_COUNT(points); p++) {
        const ltcfit_surface surface = ltc_surface_at(&brdf, points[p]);
        double sum = 0;
        for (int i = 0; i < STEPS; i++) {
            const float z = ((float)i + 0.5f) / STEPS, sine = sine_of(z);
            for (int j = 0; j < STEPS; j++) {
                const float azimuth = (float)LTC_PI * ((float)j + 0.5f) / STEPS;
                sum += ltc_brdf_evaluate(&brdf, &surface, sine * cosf(azimuth),
                                         sine * sinf(azimuth), z)
                           .value;
            }
        }
        most = fmax(most, 2 * LTC_PI * sum / (STEPS * STEPS));
    }
    return most;
}
