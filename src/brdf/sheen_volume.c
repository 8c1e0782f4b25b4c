/* Volumetric sheen (Zeltner, Burley and Chiang 2022): a white layer of fibres along the normal, of
 * unit density and thickness. They are mirror microflakes with the SGGX matrix A^2, where
 * A = diag(1, 1, alpha), so a direction w meets the extinction |A w| and scatters with the density
 * D(H) / (4 |A w|), D(H) = 1 / (pi alpha |A^-1 H|^4).
 *
 * Light that scatters once has a closed form. The rest comes from a random walk, and is kept as
 *
 *     albedo x p(L) x sum_k (a_k + b_k cos phi) P_k(2 t - 1),
 *
 * where p is the sampler's density, t its share under L.z, and P_k a Legendre polynomial. p narrows
 * as the lobe does, so ln albedo, a and b are smooth enough for a small grid over the roughness and
 * the view. Each cell of it is simulated by the first thread that needs it. */
#include <pthread.h>
#include <stdatomic.h>

#include "brdf/microfacet.h"

/* The authors' table holds the roughness and V.z at this or more, and stops after 16 bounces. */
#define LEAST 0.01f
enum { BOUNCES = 16, PATHS = 32768, RUNS = 2, NODES = 16, DEGREES = 8 };

/* Both axes of the grid are even in ln(x + OFFSET), from LEAST to 1. */
#define OFFSET 0.02f
#define STEP (ltc_logf((1 + OFFSET) / (LEAST + OFFSET)) / (NODES - 1))

typedef struct expansion {
    float log_albedo, a[DEGREES], b[DEGREES];
} expansion;

typedef struct layer {
    float alpha;
    ltc_direction view;
    float reach; /* p goes as 1 / (L.z + reach)^2 */
} layer;

LTC_INLINE float sine_of(float z) { return sqrtf(ltc_maxf((1 - z) * (1 + z), 0)); }

LTC_INLINE layer layer_of(float roughness, float view_z) {
    const float z = ltc_clampf(view_z, LEAST, 1),
                alpha = ltc_squaref(ltc_clampf(roughness, LEAST, 1));
    const float width = z + 6 * alpha;
    return (layer){alpha, {sine_of(z), 0, z}, width * (1 + width)};
}

LTC_INLINE float density_at(const layer *l, float z) {
    return l->reach * (1 + l->reach) / (2 * LTC_PI_F) / ltc_squaref(z + l->reach);
}

/* 2 t - 1. */
LTC_INLINE float height_of(const layer *l, float z) {
    return 2 * (1 + l->reach) * z / (z + l->reach) - 1;
}

/* P_(k + 1) from P_k and P_(k - 1). */
LTC_INLINE float next_legendre(int k, float x, float current, float previous) {
    return (float)(2 * k + 1) / (float)(k + 1) * x * current - (float)k / (float)(k + 1) * previous;
}

LTC_INLINE float extinction(const layer *l, ltc_direction w) {
    return sqrtf(w.x * w.x + w.y * w.y + ltc_squaref(l->alpha * w.z));
}

/* D / 4, for a normal of any length. */
LTC_INLINE float flakes(const layer *l, ltc_direction h) {
    const float across = h.x * h.x + h.y * h.y + 1e-20f;
    return ltc_squaref((across + h.z * h.z) / (across + ltc_squaref(h.z * (1 / l->alpha)))) *
           (0.25f / (LTC_PI_F * l->alpha));
}

/* 1 - e^-x, by its series where that cancels. */
LTC_INLINE float opacity(float x) {
    return x < 0.01f ? x * (1 - 0.5f * x) : 1 - ltc_expf(-ltc_minf(x, 30));
}

/* The integral over depth, of the transmittance in and out. */
LTC_INLINE float single_scattering(const layer *l, ltc_direction light) {
    const float depth =
        extinction(l, l->view) / l->view.z + extinction(l, light) / ltc_maxf(light.z, 1e-9f);
    return flakes(l, ltc_combine(1, l->view, 1, light)) * opacity(depth) / (depth * l->view.z);
}

LTC_INLINE float azimuth_cosine(ltc_direction w) {
    return w.x / sqrtf(w.x * w.x + w.y * w.y + 1e-30f);
}

/* ---- The random walk ---- */

/* Paths at the top of the layer or at a collision, with their directions of travel. */
typedef struct paths {
    ltcfit_batch travel;
    float depth[LTCFIT_BATCH], weight[LTCFIT_BATCH];
    float a[DEGREES][LTCFIT_BATCH], b[DEGREES][LTCFIT_BATCH]; /* sums, for each place in a batch */
} paths;

LTC_INLINE uint32_t scramble(uint32_t x) {
    x = (x ^ x >> 16) * 0x9e3779b1u;
    x = (x ^ x >> 15) * 0x85ebca77u;
    return x ^ x >> 16;
}

/* Path k gets the number k step + shift. The first bounces step by the roots of primes, which
 * stratifies them, and the later ones are hashed. Every slice has the same numbers, so that its
 * error is nearly that of its neighbours. */
typedef struct sequence {
    uint32_t step, shift;
    uint32_t hashed; /* a mask */
} sequence;

static sequence sequence_of(int run, int dimension, uint32_t first_path) {
    static const double primes[] = {2, 5, 3, 7, 13, 11, 17, 29, 19, 23, 31, 37};
    const int count = sizeof primes / sizeof *primes;
    const uint32_t step = (uint32_t)(uint64_t)(sqrt(primes[dimension % count]) * 0x1p32);
    return (sequence){step, scramble((uint32_t)(1 + run + RUNS * dimension)) + first_path * step,
                      dimension < count ? 0 : UINT32_MAX};
}

LTC_INLINE float number_of(sequence s, size_t i) {
    const uint32_t bits = s.shift + (uint32_t)i * s.step;
    return (float)(int32_t)(((scramble(bits) & s.hashed) | (bits & ~s.hashed)) >> 8) * 0x1p-24f;
}

/* The optical depth from a path to the face of the layer that it travels to. */
LTC_INLINE float depth_ahead(const layer *l, ltc_direction w, float depth) {
    return extinction(l, w) * (w.z > 0 ? depth : 1 - depth) / ltc_maxf(fabsf(w.z), 1e-9f);
}

/* Every path is made to collide, and its weight takes the chance of that. It then reflects in a
 * visible flake, whose normal is A (unit(A w) + a uniform point of the sphere). Thin fibres seldom
 * turn light back, so now and then a sinking path meets rougher ones instead,
 * and is weighted by the balance heuristic. Last, the share of it that
 * would leave through the top is projected on the polynomials. */
LTC_ISA_KERNEL(bounce, (layer l, const sequence *numbers, int left, paths *p),
               (l, numbers, left, p)) {
    const sequence flight = numbers[0], height = numbers[1], turn = numbers[2];
    LTC_EACH(i, LTCFIT_BATCH) {
        const ltc_direction w = ltc_light_at(&p->travel, i);
        const float chance = opacity(depth_ahead(&l, w, p->depth[i]));
        const float share = number_of(flight, i) * chance;
        const float flown = share < 0.01f ? share * (1 + 0.5f * share) : -ltc_logf(1 - share);
        p->depth[i] = ltc_clampf(p->depth[i] - w.z * flown / extinction(&l, w), 0, 1);
        p->weight[i] = p->weight[i] * chance > 1e-24f ? p->weight[i] * chance : 0;
    }
    LTC_EACH(i, LTCFIT_BATCH) {
        const ltc_direction w = ltc_light_at(&p->travel, i), back = {-w.x, -w.y, -w.z};
        const float collisions = ltc_minf(depth_ahead(&l, w, p->depth[i]), (float)left);
        const float share = w.z < 0 ? 2 / (3 + collisions) : 0;
        const layer rough = {.alpha = ltc_maxf(l.alpha, -0.8f * w.z)};
        const float u = number_of(height, i), alpha = u < share ? rough.alpha : l.alpha;
        const float per_area = 1 / extinction(&l, w), per_rough_area = 1 / extinction(&rough, w);
        const float scale = u < share ? per_rough_area : per_area;
        const ltc_direction drawn = ltc_direction_at(
            1 - 2 * (u < share ? u : 1 - u) / (u < share ? share : 1 - share), number_of(turn, i));
        const ltc_direction normal = {back.x * scale + drawn.x, back.y * scale + drawn.y + 1e-12f,
                                      alpha * (alpha * back.z * scale + drawn.z)};
        const float phase = flakes(&l, normal) * per_area;
        ltc_put_light(&p->travel, i, ltc_reflect(back, normal));
        p->weight[i] *=
            phase / ((1 - share) * phase + share * flakes(&rough, normal) * per_rough_area);
    }
    if (left == BOUNCES - 1)
        return;
    const float hindrance = left > 0 ? 1 : 0;
    LTC_EACH(i, LTCFIT_BATCH) {
        const ltc_direction w = ltc_light_at(&p->travel, i);
        const float through = 1 - opacity(hindrance * depth_ahead(&l, w, p->depth[i]));
        const float x = height_of(&l, fabsf(w.z)), cosine = azimuth_cosine(w);
        float term = w.z > 0 ? p->weight[i] * through : 0, previous = 0;
        LTC_UNROLLED(k, DEGREES) {
            const float next = next_legendre(k, x, term, previous);
            p->a[k][i] += term;
            p->b[k][i] += term * cosine;
            previous = term;
            term = next;
        }
    }
}

static float sum_of(const float values[LTCFIT_BATCH]) {
    double sum = 0;
    for (size_t i = 0; i < LTCFIT_BATCH; i++)
        sum += values[i];
    return (float)sum;
}

static expansion simulate(layer l, int run, ltcfit_isa isa) {
    paths p = {.depth = {0}};
    for (uint32_t first = 0; first < PATHS; first += LTCFIT_BATCH) {
        for (size_t i = 0; i < LTCFIT_BATCH; i++) {
            ltc_put_light(&p.travel, i, (ltc_direction){-l.view.x, 0, -l.view.z});
            p.depth[i] = 0;
            p.weight[i] = 1;
        }
        for (int count = 0; count < BOUNCES; count++) {
            sequence numbers[3];
            for (int k = 0; k < 3; k++)
                numbers[k] = sequence_of(run, 3 * count + k, first);
            bounce(isa, l, numbers, BOUNCES - 1 - count, &p);
        }
    }
    const float whole = sum_of(p.a[0]);
    expansion found = {.log_albedo = ltc_logf(whole / PATHS)};
    for (int k = 0; k < DEGREES; k++) {
        found.a[k] = (float)(2 * k + 1) * sum_of(p.a[k]) / whole;
        found.b[k] = (float)(4 * k + 2) * sum_of(p.b[k]) / whole;
    }
    return found;
}

static float value_at(int node) { return (LEAST + OFFSET) * ltc_expf((float)node * STEP) - OFFSET; }

static const expansion *cell_of(int run, int roughness, int view, ltcfit_isa isa) {
    static struct cell {
        atomic_bool done;
        expansion light;
    } sheen_cells[RUNS][NODES][NODES];
    static pthread_mutex_t sheen_lock = PTHREAD_MUTEX_INITIALIZER;
    assert(run < RUNS && roughness >= 0 && roughness < NODES && view >= 0 && view < NODES);
    struct cell *cell = &sheen_cells[run][roughness][view];
    if (!cell->done) {
        /* Two threads may both simulate a cell; they find the same numbers. */
        const expansion found = simulate(layer_of(value_at(roughness), value_at(view)), run, isa);
        pthread_mutex_lock(&sheen_lock);
        if (!cell->done)
            cell->light = found;
        cell->done = true;
        pthread_mutex_unlock(&sheen_lock);
    }
    return &cell->light;
}

/* ---- The model ---- */

/* Writes the weights of the cubic through the four nearest nodes, and returns the first of them. */
LTC_INLINE int cubic_weights(float value, float weights[4]) {
    const float position =
        ltc_logf((ltc_clampf(value, LEAST, 1) + OFFSET) / (LEAST + OFFSET)) / STEP;
    const int first = (int)ltc_clampf(position - 1, 0, NODES - 4);
    const float x = position - (float)first;
    weights[0] = (1 - x) * (2 - x) * (3 - x) / 6;
    weights[1] = x * (2 - x) * (3 - x) / 2;
    weights[2] = x * (x - 1) * (3 - x) / 2;
    weights[3] = x * (x - 1) * (x - 2) / 6;
    return first;
}

LTC_KERNEL(evaluate, surface->isa, (const ltcfit_surface *surface, int run, ltcfit_batch *batch),
           (surface, run, batch)) {
    const layer l = layer_of(surface->roughness, surface->view[2]);
    float rows[4], columns[4];
    const int row = cubic_weights(surface->roughness, rows),
              column = cubic_weights(l.view.z, columns);
    expansion e = {0};
    for (int i = 0; i < 16; i++) {
        const expansion *cell = cell_of(run, row + i / 4, column + i % 4, surface->isa);
        const float weight = rows[i / 4] * columns[i % 4];
        e.log_albedo += weight * cell->log_albedo;
        LTC_EACH(k, DEGREES) {
            e.a[k] += weight * cell->a[k];
            e.b[k] += weight * cell->b[k];
        }
    }
    const float albedo = ltc_expf(e.log_albedo);
    LTC_EACH(i, batch->count) {
        const ltc_direction light = ltc_light_at(batch, i);
        const float z = fabsf(light.z), x = height_of(&l, z), cosine = azimuth_cosine(light);
        float sum = 0, term = 1, previous = 0;
        LTC_UNROLLED(k, DEGREES) {
            const float next = next_legendre(k, x, term, previous);
            sum += (e.a[k] + e.b[k] * cosine) * term;
            previous = term;
            term = next;
        }
        const float value =
            single_scattering(&l, light) + albedo * density_at(&l, z) * ltc_maxf(sum, 0);
        batch->value[i] = light.z > 0 ? value : 0;
    }
}

LTC_BATCH_KERNEL(density) {
    const layer l = layer_of(surface->roughness, surface->view[2]);
    LTC_EACH(i, batch->count) {
        batch->density[i] = batch->z[i] > 0 ? density_at(&l, batch->z[i]) : 0;
    }
}

LTC_SAMPLE_KERNEL(draw) {
    const float reach = layer_of(surface->roughness, surface->view[2]).reach;
    LTC_EACH(i, batch->count) {
        ltc_put_light(batch, i,
                      ltc_direction_at(ltc_minf(reach * (1 - u[i]) / (reach + u[i]), 1), v[i]));
    }
    density(surface, batch);
}

#define MODEL(model, run)                                                                   \
    static void evaluate_##run(const ltcfit_surface *surface, ltcfit_batch *batch) {        \
        evaluate(surface, run, batch);                                                      \
    }                                                                                       \
    static void sample_##run(const ltcfit_surface *surface, const float *u, const float *v, \
                             ltcfit_batch *batch) {                                         \
        draw(surface, u, v, batch);                                                         \
        evaluate(surface, run, batch);                                                      \
    }                                                                                       \
    const ltc_built_in model = {{.version = LTCFIT_MODEL_VERSION,                           \
                                 .flags = LTCFIT_MODEL_NO_FRESNEL,                          \
                                 .name = "sheen-volume",                                    \
                                 .summary = "Sheen from a layer of fibres, as in OpenPBR",  \
                                 .citation = "Zeltner, Burley and Chiang 2022",             \
                                 .evaluate = evaluate_##run,                                \
                                 .sample = sample_##run,                                    \
                                 .density = density},                                       \
                                LTC_BRDF_NONE,                                              \
                                &ltc_model_sheen_volume_fitted}

MODEL(ltc_model_sheen_volume, 0);
MODEL(ltc_model_sheen_volume_fitted, 1);
