/* Drawing from a proposal: t from the table's marginal, then y from the column at that t. */
#include "brdf/proposal.h"

#include "brdf/microfacet.h"

enum { STRIDE = LTC_PROPOSAL_COLUMNS };

typedef struct frame {
    float cosine, sine, side;
} frame;

LTC_INLINE frame frame_of(const ltc_proposal *p) { return (frame){p->cosine, p->sine, p->side}; }

LTC_INLINE ltc_direction direction_of(frame f, float t, float y) {
    const float scale = sqrtf(ltc_maxf((1 - y) * (1 + y), 0)) / (1 + t * t), x = 2 * t * scale;
    return (ltc_direction){f.cosine * x - f.sine * y, f.sine * x + f.cosine * y,
                           f.side * (1 - t) * (1 + t) * scale};
}

/* dt / da = (1 + t^2) / 2, and half of the samples go to each sign of y. */
LTC_INLINE float per_solid_angle(float density, float t) { return 0.25f * (1 + t * t) * density; }

LTC_INLINE float blend(float a, float b, float share) { return a + share * (b - a); }

/* A row of one of the tables, between two columns. */
LTC_INLINE float between(const float *table, int row, int column, float share) {
    return blend(table[row * STRIDE + column], table[row * STRIDE + column + 1], share);
}

/* How far into an interval a density that runs from a to b has gathered this mass per width. */
LTC_INLINE float share_holding(float mass, float a, float b) {
    const float root = sqrtf(ltc_maxf(a * a + 2 * (b - a) * mass, 0));
    return ltc_clampf(2 * mass / (a + root), 0, 1);
}

/* The first step of a bisection over this many nodes. */
LTC_INLINE int first_step(int nodes) {
    int step = 1;
    while (2 * step < nodes - 1)
        step *= 2;
    return step;
}

LTC_INLINE int step_on(int index, int step, int nodes) {
    return index + step < nodes - 2 ? index + step : nodes - 2;
}

/* The interval of rising nodes that holds each key. The whole batch takes each step together. */
LTC_INLINE void locate(const float *nodes, int node_count, const float *keys, size_t count,
                       int *found) {
    memset(found, 0, count * sizeof *found);
    for (int step = first_step(node_count); step > 0; step /= 2)
        LTC_EACH(i, count) {
            const int next = step_on(found[i], step, node_count);
            found[i] += (next - found[i]) & -(nodes[next] <= keys[i]);
        }
}

LTC_KERNEL(sample, isa,
           (const ltc_proposal *p, ltcfit_isa isa, const float *u, const float *v,
            ltcfit_batch *batch),
           (p, isa, u, v, batch)) {
    (void)isa;
    const frame f = frame_of(p);
    const int rows = p->rows;
    int column[LTCFIT_BATCH], row[LTCFIT_BATCH] = {0};
    float across[LTCFIT_BATCH], t[LTCFIT_BATCH], mass[LTCFIT_BATCH];
    locate(p->before, p->columns, u, batch->count, column);
    LTC_EACH(i, batch->count) {
        const int c = column[i], last = (rows - 1) * STRIDE + c;
        const float width = p->t[c + 1] - p->t[c], a = p->partial[last], b = p->partial[last + 1];
        across[i] = share_holding((u[i] - p->before[c]) / width, a, b);
        t[i] = p->t[c] + across[i] * width;
        mass[i] = 2 * ltc_minf(v[i], 1 - v[i]) * blend(a, b, across[i]);
    }
    for (int step = first_step(rows); step > 0; step /= 2)
        LTC_EACH(i, batch->count) {
            const int next = step_on(row[i], step, rows);
            row[i] +=
                (next - row[i]) & -(between(p->partial, next, column[i], across[i]) <= mass[i]);
        }
    LTC_EACH(i, batch->count) {
        const int r = row[i], c = column[i];
        const float height = p->y[r + 1] - p->y[r];
        const float a = between(p->density, r, c, across[i]);
        const float b = between(p->density, r + 1, c, across[i]);
        const float left = mass[i] - between(p->partial, r, c, across[i]);
        const float along = share_holding(left / height, a, b);
        ltc_put_light(batch, i,
                      direction_of(f, t[i], copysignf(p->y[r] + along * height, 0.5f - v[i])));
        batch->density[i] = per_solid_angle(blend(a, b, along), t[i]);
    }
}

LTC_KERNEL(density, isa, (const ltc_proposal *p, ltcfit_isa isa, ltcfit_batch *batch),
           (p, isa, batch)) {
    (void)isa;
    const frame f = frame_of(p);
    int column[LTCFIT_BATCH], row[LTCFIT_BATCH];
    float t[LTCFIT_BATCH], y[LTCFIT_BATCH];
    LTC_EACH(i, batch->count) {
        const float x = f.cosine * batch->x[i] + f.sine * batch->y[i], z = fabsf(batch->z[i]);
        t[i] = x / (sqrtf(x * x + z * z) + z + 1e-30f);
        y[i] = -fabsf(f.cosine * batch->y[i] - f.sine * batch->x[i]);
    }
    locate(p->t, p->columns, t, batch->count, column);
    locate(p->y, p->rows, y, batch->count, row);
    LTC_EACH(i, batch->count) {
        const int r = row[i], c = column[i];
        const float across = ltc_clampf((t[i] - p->t[c]) / (p->t[c + 1] - p->t[c]), 0, 1);
        const float along = (y[i] - p->y[r]) / (p->y[r + 1] - p->y[r]);
        const float value =
            blend(between(p->density, r, c, across), between(p->density, r + 1, c, across), along);
        batch->density[i] =
            ltc_maxf(per_solid_angle(value, t[i]), 0) * (f.side * batch->z[i] > 0 ? 1.0f : 0.0f);
    }
}

LTC_KERNEL(fill_row, isa, (frame f, ltcfit_isa isa, const float *t, float y, ltcfit_batch *batch),
           (f, isa, t, y, batch)) {
    (void)isa;
    LTC_EACH(i, batch->count) {
        ltc_put_light(batch, i, direction_of(f, t[i], y));
    }
}

void ltc_proposal_sample(const ltc_proposal *proposal, ltcfit_isa isa, const float *u,
                         const float *v, ltcfit_batch *batch) {
    sample(proposal, isa, u, v, batch);
}

void ltc_proposal_density(const ltc_proposal *proposal, ltcfit_isa isa, ltcfit_batch *batch) {
    density(proposal, isa, batch);
}

void ltc_proposal_row(const ltc_proposal *proposal, ltcfit_isa isa, const float *t, float y,
                      ltcfit_batch *batch) {
    fill_row(frame_of(proposal), isa, t, y, batch);
}
