/* A sampler for a model that can only be evaluated: a bilinear table of the lobe at one point.
 *
 * In the frame of the view's azimuth a direction is (c sin a, y, c cos a) with c = sqrt(1 - y^2).
 * The hemisphere is then a rectangle, the solid angle is da dy, and the narrow lobes of a model
 * that is symmetric in y lie on the line y = 0. Columns are placed along t = tan(a / 2) where the
 * lobe changes, and rows close in on y = 0 geometrically until it no longer does. Sampling inverts
 * the table's distribution, so the map follows the lobe smoothly wherever the nodes happen to lie.
 */
#include "brdf/microfacet.h"

enum {
    STRIDE = LTC_PROPOSAL_COLUMNS,
    SCAN = 128, /* points along the line in the search for peaks */
    PEAKS = 3,  /* the highest are kept */
    ZOOM = 4,   /* each step of the search looks this much closer */
    WINDOW = 4 * ZOOM + 1,
    EVEN_COLUMNS = 17,
    MIN_ROWS = 12
};

#define SCAN_ALPHA 0.04f /* at which a lobe is broad enough for the scan to see it */
#define MIN_GAP 5e-7f    /* between columns; floats resolve no finer */
#define ROW_RATIO 1.6f
#define FIRST_ROW_STEP 0.02f
#define COLUMN_TOLERANCE 0.02 /* shares of the lobe's integral along the line */
#define ROW_TOLERANCE 0.1
#define MAX_DRIFT 0.05f /* of a lobe from its table, as a share of its width */

/* Shares of the samples that ignore the values: spread evenly over the hemisphere, and evenly over
 * the nodes, which covers every scale about each peak. */
#define EVEN_SHARE 0.02
#define NODE_SHARE 0.03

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

LTC_ISA_KERNEL(sample, (const ltc_proposal *p, const float *u, const float *v, ltcfit_batch *batch),
               (p, u, v, batch)) {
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

LTC_ISA_KERNEL(density, (const ltc_proposal *p, ltcfit_batch *batch), (p, batch)) {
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

LTC_ISA_KERNEL(fill_row, (frame f, const float *t, float y, ltcfit_batch *batch),
               (f, t, y, batch)) {
    LTC_EACH(i, batch->count) {
        ltc_put_light(batch, i, direction_of(f, t[i], y));
    }
}

void ltc_proposal_sample(const ltc_proposal *p, ltcfit_isa isa, const float *u, const float *v,
                         ltcfit_batch *batch) {
    assert(p->columns >= EVEN_COLUMNS && p->rows > MIN_ROWS); /* it has been built */
    sample(isa, p, u, v, batch);
}

void ltc_proposal_density(const ltc_proposal *p, ltcfit_isa isa, ltcfit_batch *batch) {
    density(isa, p, batch);
}

/* ---- Building: find the peaks, place the nodes, fill the table ---- */

/* Evaluates the lobe along a row. An anisotropic model gets the mean of both signs of y. */
static void evaluate_row(const ltc_proposal *p, ltc_closure *closure, const float *t, int count,
                         float y, float *values) {
    ltcfit_batch batch;
    batch.count = (size_t)count;
    fill_row(closure->surface.isa, frame_of(p), t, y, &batch);
    ltc_closure_evaluate(closure, &batch);
    memcpy(values, batch.value, batch.count * sizeof *values);
    if (y == 0 || !(closure->model->flags & LTCFIT_MODEL_ANISOTROPIC))
        return;
    fill_row(closure->surface.isa, frame_of(p), t, -y, &batch);
    ltc_closure_evaluate(closure, &batch);
    for (int i = 0; i < count; i++)
        values[i] = 0.5f * values[i] + 0.5f * batch.value[i];
}

/* Evaluates along y = 0 as if the surface were no smoother than `alpha`. */
static void evaluate_blurred(const ltc_proposal *p, ltc_closure *closure, float alpha,
                             const float *t, int count, float *values) {
    const ltcfit_surface real = closure->surface;
    closure->surface.alpha_x = ltc_maxf(real.alpha_x, alpha);
    closure->surface.alpha_y = ltc_maxf(real.alpha_y, alpha);
    closure->surface.roughness = sqrtf(closure->surface.alpha_x);
    evaluate_row(p, closure, t, count, 0, values);
    closure->surface = real;
}

static int highest(const float *values, int count) {
    int best = 0;
    for (int i = 1; i < count; i++)
        best = values[i] > values[best] ? i : best;
    return best;
}

/* Writes the t of the highest local maxima of a scan, and returns how many. */
static int scan_for_peaks(const ltc_proposal *p, ltc_closure *closure, float peaks[PEAKS]) {
    float t[SCAN], values[SCAN + 2] = {0}, heights[SCAN];
    for (int i = 0; i < SCAN; i++)
        t[i] = (float)(2 * i + 1 - SCAN) / SCAN;
    evaluate_blurred(p, closure, SCAN_ALPHA, t, SCAN, values + 1);
    for (int i = 0; i < SCAN; i++)
        heights[i] =
            values[i + 1] > values[i] && values[i + 1] >= values[i + 2] ? values[i + 1] : 0;
    int count = 0;
    for (int best; count < PEAKS && heights[best = highest(heights, SCAN)] > 0; heights[best] = 0)
        peaks[count++] = t[best];
    return count;
}

/* A narrow lobe can be 0 at every point of a scan. Its peak is found on a rougher surface, and
 * followed as the roughness falls to the real one. */
static int find_peaks(const ltc_proposal *p, ltc_closure *closure, float peaks[PEAKS]) {
    const int count = scan_for_peaks(p, closure, peaks);
    const float real = ltc_minf(closure->surface.alpha_x, closure->surface.alpha_y);
    float spacing = 2.0f / SCAN, alpha = SCAN_ALPHA;
    while (count > 0 && alpha > real) {
        float t[PEAKS * WINDOW], values[PEAKS * WINDOW];
        alpha /= ZOOM;
        spacing /= ZOOM;
        for (int i = 0; i < count * WINDOW; i++)
            t[i] = ltc_clampf(peaks[i / WINDOW] + spacing * (float)(i % WINDOW - 2 * ZOOM), -1, 1);
        evaluate_blurred(p, closure, alpha, t, count * WINDOW, values);
        for (int k = 0; k < count; k++)
            peaks[k] = t[k * WINDOW + highest(values + k * WINDOW, WINDOW)];
    }
    return count;
}

static void insert_column(ltc_proposal *p, float t) {
    int at = 1;
    while (at < p->columns - 1 && p->t[at] < t)
        at++;
    if (t - p->t[at - 1] < MIN_GAP || p->t[at] - t < MIN_GAP)
        return;
    memmove(p->t + at + 1, p->t + at, (size_t)(p->columns++ - at) * sizeof *p->t);
    p->t[at] = t;
}

/* Even columns, and one each at the view, its mirror image and the peaks. */
static void seed_columns(ltc_proposal *p, ltc_closure *closure, float view_t) {
    p->columns = EVEN_COLUMNS;
    for (int i = 0; i < EVEN_COLUMNS; i++)
        p->t[i] = 2 * (float)i / (EVEN_COLUMNS - 1) - 1;
    insert_column(p, view_t);
    insert_column(p, -view_t);
    float peaks[PEAKS];
    for (int count = find_peaks(p, closure, peaks); count > 0;)
        insert_column(p, peaks[--count]);
}

/* A node's weight in the trapezoid rule. */
static float weight_of(const float *nodes, int count, int i) {
    return 0.5f * (nodes[i + (i < count - 1)] - nodes[i - (i > 0)]);
}

static double integral_of(const ltc_proposal *p, const float *values) {
    double sum = 0;
    for (int i = 0; i + 1 < p->columns; i++)
        sum += ((double)values[i] + values[i + 1]) * (p->t[i + 1] - p->t[i]);
    return sum / 2;
}

/* Lists the intervals whose rise x width is past the limit, with their middles. */
static int coarse_intervals(const ltc_proposal *p, const float *line, double limit, int *intervals,
                            float *middles) {
    int count = 0;
    for (int i = 0; i + 1 < p->columns; i++) {
        const float width = p->t[i + 1] - p->t[i];
        if ((double)fabsf(line[i + 1] - line[i]) * width > limit && width > 2 * MIN_GAP) {
            intervals[count] = i;
            middles[count++] = p->t[i] + 0.5f * width;
        }
    }
    return count;
}

/* Halves intervals until `line`, the lobe along y = 0, is resolved or the columns run out. */
static void refine_columns(ltc_proposal *p, ltc_closure *closure, float *line) {
    evaluate_row(p, closure, p->t, p->columns, 0, line);
    for (double tolerance = COLUMN_TOLERANCE;;) {
        int intervals[STRIDE];
        float middles[STRIDE], values[STRIDE];
        int count = coarse_intervals(p, line, tolerance * integral_of(p, line), intervals, middles);
        if (count == 0)
            return;
        if (p->columns + count > STRIDE) {
            tolerance *= 2;
            continue;
        }
        evaluate_row(p, closure, middles, count, 0, values);
        p->columns += count;
        for (int to = p->columns - 1; count > 0; to--) {
            const bool added = to - count == intervals[count - 1];
            p->t[to] = added ? middles[count - 1] : p->t[to - count];
            line[to] = added ? values[count - 1] : line[to - count];
            count -= added;
        }
    }
}

/* Rows lie at y = 2 s / (1 + s^2). s falls from 1 in steps that double, which resolves a ring on
 * the horizon, and then geometrically. */
static void fill_rows(ltc_proposal *p, ltc_closure *closure, const float *line) {
    const double limit = ROW_TOLERANCE * integral_of(p, line);
    float s = 1, change[STRIDE];
    p->rows = 0;
    do {
        float *row = p->density + p->rows * STRIDE;
        p->y[p->rows] = -2 * s / (1 + s * s);
        evaluate_row(p, closure, p->t, p->columns, -p->y[p->rows++], row);
        for (int i = 0; i < p->columns; i++)
            change[i] = fabsf(row[i] - line[i]);
        s = ltc_maxf(s / ROW_RATIO, 1 - ltc_maxf(2 * (1 - s), FIRST_ROW_STEP));
    } while (p->rows < MIN_ROWS ||
             (p->rows < LTC_PROPOSAL_ROWS - 1 && integral_of(p, change) > limit));
    p->y[p->rows] = 0;
    memcpy(p->density + p->rows++ * STRIDE, line, (size_t)p->columns * sizeof *line);
}

/* Turns the values into a density over t and |y|, with the shares that ignore them. */
static void mix_density(ltc_proposal *p) {
    float stretch[STRIDE], per_width[STRIDE]; /* da / dt, and 1 / the column's weight */
    for (int i = 0; i < p->columns; i++) {
        stretch[i] = 2 / (1 + p->t[i] * p->t[i]);
        per_width[i] = 1 / weight_of(p->t, p->columns, i);
    }
    double total = 0;
    for (int j = 0; j < p->rows; j++)
        total += integral_of(p, p->density + j * STRIDE) * weight_of(p->y, p->rows, j);
    p->lit = total > 0;
    /* The mean of da / dt is pi / 2, which is near enough to set the shares. */
    const double scale = total > 0 ? (1 - EVEN_SHARE - NODE_SHARE) / total : 0;
    for (int j = 0; j < p->rows; j++) {
        float *row = p->density + j * STRIDE;
        const double per_node =
            NODE_SHARE * LTC_PI / 2 / (p->rows * p->columns) / weight_of(p->y, p->rows, j);
        for (int i = 0; i < p->columns; i++)
            row[i] =
                (float)((row[i] * scale + EVEN_SHARE / 2) * stretch[i] + per_node * per_width[i]);
    }
}

static void accumulate(ltc_proposal *p) {
    memset(p->partial, 0, (size_t)p->columns * sizeof *p->partial);
    for (int j = 1; j < p->rows; j++) {
        const float half_height = 0.5f * (p->y[j] - p->y[j - 1]);
        for (int at = j * STRIDE; at < j * STRIDE + p->columns; at++)
            p->partial[at] =
                p->partial[at - STRIDE] + half_height * (p->density[at - STRIDE] + p->density[at]);
    }
    const float *marginal = p->partial + (p->rows - 1) * STRIDE;
    const float scale = (float)(1 / integral_of(p, marginal));
    for (int j = 0; j < p->rows; j++)
        for (int at = j * STRIDE; at < j * STRIDE + p->columns; at++) {
            p->density[at] *= scale;
            p->partial[at] *= scale;
        }
    p->width = 1 / marginal[highest(marginal, p->columns)];
    p->before[0] = 0;
    for (int i = 1; i < p->columns; i++)
        p->before[i] =
            p->before[i - 1] + 0.5f * (marginal[i - 1] + marginal[i]) * (p->t[i] - p->t[i - 1]);
}

void ltc_proposal_build(ltc_proposal *proposal, ltc_closure *closure) {
    const float *view = closure->surface.view, sine = sqrtf(view[0] * view[0] + view[1] * view[1]);
    proposal->cosine = sine > 0 ? view[0] / sine : 1;
    proposal->sine = sine > 0 ? view[1] / sine : 0;
    proposal->side = closure->side;
    proposal->surface = closure->surface;
    float line[STRIDE];
    seed_columns(proposal, closure, sine / (1 + view[2]));
    refine_columns(proposal, closure, line);
    fill_rows(proposal, closure, line);
    assert(proposal->columns <= LTC_PROPOSAL_COLUMNS && proposal->rows <= LTC_PROPOSAL_ROWS);
    mix_density(proposal);
    accumulate(proposal);
}

/* A lobe turns about as fast as the view, and at grazing views it narrows with V.z. An anisotropic
 * one can be far thinner than the table knows. */
bool ltc_proposal_suits(const ltc_proposal *proposal, const ltc_closure *closure) {
    const ltcfit_surface *then = &proposal->surface, *now = &closure->surface;
    const float rise = fabsf(now->view[2] - then->view[2]);
    const float turn = fabsf(now->view[0] - then->view[0]) + rise;
    return !(closure->model->flags & LTCFIT_MODEL_ANISOTROPIC) && now->alpha_x == then->alpha_x &&
           turn < MAX_DRIFT * proposal->width && rise < MAX_DRIFT * then->view[2];
}
