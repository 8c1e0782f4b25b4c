/* Is a user's model one that a table can hold, and does its sampler draw from its density?
 *
 * Let p be the stated density and q that of the adaptive proposal. If the sampler draws from p,
 * then for any region the mean of q / (p + q) over its samples equals the mean of p / (p + q) over
 * the proposal's, since both are the integral of p q / (p + q). Every term lies in [0, 1], so
 * however narrow the lobe, the noise is known and a right sampler stays far inside the limit. Only
 * directions with a value count, which leaves a sampler free in what it rejects. */
#include "brdf/microfacet.h"

/* The regions are the patches of a grid, its bands of z, its sectors of azimuth, and the whole. */
enum { BANDS = 4, SECTORS = 8, PATCHES = BANDS * SECTORS, WHOLE = PATCHES + BANDS + SECTORS };
enum { SAMPLES = 16384 };

#define DEVIATIONS 6       /* of independent samples; a lattice does far better */
#define ROUNDING 0.002     /* allowed on top, for a mean */
#define MISMATCH 0.02f     /* between two calls for one direction */
#define MAX_SHARE 0.01     /* of samples that mismatch, or of the lobe that is never drawn */
#define MAX_ASYMMETRY 0.05 /* the integral of |f - its mirror image|, over that of f */

typedef struct histogram {
    double sum[WHOLE + 1], squares[WHOLE + 1];
    ltc_direction example[PATCHES];
} histogram;

/* Directions that break one rule, and the first of them. */
typedef struct mismatches {
    double weight;
    ltc_direction light;
    float given, expected;
} mismatches;

typedef struct trial {
    ltc_closure closure;
    histogram own, other;
    mismatches values, densities, undrawn, mirrored;
    double energy;
} trial;

static void count_in(histogram *counts, ltc_direction light, double term) {
    const int band = (int)ltc_minf(fabsf(light.z) * BANDS, BANDS - 1);
    const int sector = 4 * (light.x < 0) + 2 * (light.y < 0) + (fabsf(light.x) < fabsf(light.y));
    const int regions[] = {band * SECTORS + sector, PATCHES + band, PATCHES + BANDS + sector,
                           WHOLE};
    counts->example[regions[0]] = light;
    for (size_t i = 0; i < LTC_COUNT(regions); i++) {
        counts->sum[regions[i]] += term / SAMPLES;
        counts->squares[regions[i]] += term * term / SAMPLES;
    }
}

static void note_mismatch(mismatches *found, double weight, ltc_direction light, float given,
                          float expected) {
    if (found->weight == 0)
        *found = (mismatches){0, light, given, expected};
    found->weight += weight;
}

static void compare(mismatches *found, ltc_direction light, float given, float expected) {
    if (fabsf(given - expected) > MISMATCH * ltc_maxf(given, expected))
        note_mismatch(found, 1.0 / SAMPLES, light, given, expected);
}

static void draw_own(trial *t, const float *u, const float *v) {
    ltcfit_batch drawn = {.count = LTCFIT_BATCH};
    ltc_closure_sample(&t->closure, u, v, &drawn);
    ltcfit_batch asked = drawn, proposed = drawn;
    ltc_closure_evaluate(&t->closure, &asked);
    ltc_closure_density(&t->closure, &asked);
    ltc_proposal_density(&t->closure.proposal, t->closure.surface.isa, &proposed);
    for (size_t i = 0; i < LTCFIT_BATCH; i++) {
        if (drawn.value[i] == 0)
            continue;
        const ltc_direction light = ltc_light_at(&drawn, i);
        compare(&t->values, light, drawn.value[i], asked.value[i]);
        compare(&t->densities, light, drawn.density[i], asked.density[i]);
        count_in(&t->own, light,
                 proposed.density[i] / ((double)drawn.density[i] + proposed.density[i]));
    }
}

/* A table holds one sign of y, and of x as well if it is anisotropic. */
static void compare_mirrored(trial *t, const ltcfit_batch *drawn, int axis) {
    ltcfit_batch image = *drawn;
    float *flipped = axis == 0 ? image.x : image.y, *view = &t->closure.surface.view[axis];
    for (size_t i = 0; i < LTCFIT_BATCH; i++)
        flipped[i] = -flipped[i];
    *view = 0 - *view;
    ltc_closure_evaluate(&t->closure, &image);
    *view = 0 - *view;
    for (size_t i = 0; i < LTCFIT_BATCH; i++) {
        const float a = drawn->value[i], b = image.value[i];
        if (fabsf(a - b) > MISMATCH * ltc_maxf(a, b))
            note_mismatch(&t->mirrored, fabsf(a - b) / drawn->density[i], ltc_light_at(drawn, i), a,
                          b);
    }
}

static void draw_other(trial *t, const float *u, const float *v) {
    ltcfit_batch drawn = {.count = LTCFIT_BATCH};
    ltc_proposal_sample(&t->closure.proposal, t->closure.surface.isa, u, v, &drawn);
    ltc_closure_evaluate(&t->closure, &drawn);
    for (int axis = t->closure.model->flags & LTCFIT_MODEL_ANISOTROPIC ? 0 : 1; axis < 2; axis++)
        compare_mirrored(t, &drawn, axis);
    ltcfit_batch asked = drawn;
    ltc_closure_density(&t->closure, &asked);
    for (size_t i = 0; i < LTCFIT_BATCH; i++) {
        if (asked.value[i] == 0)
            continue;
        const ltc_direction light = ltc_light_at(&drawn, i);
        const double energy = (double)asked.value[i] / drawn.density[i];
        t->energy += energy;
        if (asked.density[i] == 0)
            note_mismatch(&t->undrawn, energy, light, asked.value[i], 0);
        count_in(&t->other, light,
                 asked.density[i] / ((double)asked.density[i] + drawn.density[i]));
    }
}

static bool differs(const trial *t, int region) {
    const double own = t->own.sum[region], other = t->other.sum[region];
    const double variance =
        t->own.squares[region] - own * own + t->other.squares[region] - other * other;
    return fabs(own - other) > DEVIATIONS * sqrt(fmax(variance, 0) / SAMPLES) + ROUNDING;
}

/* Writes what is wrong and where, or returns false. */
static bool find_flaw(const trial *t, char *flaw, size_t size, ltc_direction *light) {
    const struct {
        const mismatches *found;
        double whole;
        const char *format;
    } rules[] = {
        {&t->mirrored, t->energy * (MAX_ASYMMETRY / MAX_SHARE),
         "a table needs it to be symmetric in y, and also in x if it is anisotropic, but the value "
         "is %g and that of its mirror image %g"},
        {&t->densities, 1,
         "its sampler disagrees with its density: sample() gives %g and density() %g"},
        {&t->values, 1,
         "its sampler disagrees with its value: sample() gives %g and evaluate() %g"},
        {&t->undrawn, t->energy,
         "its sampler misses part of the lobe: the value is %g and the density %g"},
    };
    for (size_t i = 0; i < LTC_COUNT(rules); i++)
        if (rules[i].found->weight > MAX_SHARE * rules[i].whole) {
            ltc_format(flaw, size, rules[i].format, rules[i].found->given,
                       rules[i].found->expected);
            *light = rules[i].found->light;
            return true;
        }
    if (ltc_closure_is_adaptive(&t->closure))
        return false;
    const double *own = t->own.sum, *other = t->other.sum;
    bool flawed = false;
    int worst = 0;
    for (int region = 0; region <= WHOLE; region++) {
        flawed |= differs(t, region);
        if (region < PATCHES && fabs(own[region] - other[region]) > fabs(own[worst] - other[worst]))
            worst = region;
    }
    const bool more = own[worst] > other[worst];
    *light = (more ? &t->own : &t->other)->example[worst];
    ltc_format(
        flaw, size,
        "its sampler disagrees with its density: it draws %s directions than the density says",
        more ? "more" : "fewer");
    return flawed;
}

static ltcfit_status verify_at(const ltcfit_brdf *brdf, ltcfit_point point, ltcfit_error *error) {
    trial t = {.energy = 0};
    ltc_closure_init(&t.closure, brdf, point, LTCFIT_ISA_BEST);
    ltc_proposal_build(&t.closure.proposal, &t.closure);
    const bool has_sampler = !ltc_closure_is_adaptive(&t.closure);
    const uint32_t count = has_sampler ? SAMPLES : SAMPLES / 16;
    for (uint32_t first = 0; first < count; first += LTCFIT_BATCH) {
        float u[LTCFIT_BATCH], v[LTCFIT_BATCH];
        for (uint32_t i = 0; i < LTCFIT_BATCH; i++) {
            u[i] = ((float)(first + i) + 0.5f) / (float)count;
            v[i] = (float)((first + i + 1) * 0x9e3779b9u >> 8) * 0x1p-24f; /* golden steps */
        }
        if (has_sampler)
            draw_own(&t, u, v);
        draw_other(&t, u, v);
    }
    LTC_TRY(ltc_closure_status(&t.closure, error));
    char flaw[256], input[256];
    ltc_direction light;
    if (!find_flaw(&t, flaw, sizeof flaw, &light))
        return LTCFIT_OK;
    ltc_describe_input(&t.closure.surface, (const float[]){light.x, light.y, light.z}, input,
                       sizeof input);
    return LTC_FAIL(error, LTCFIT_BAD_MODEL, "the BRDF %s: %s at %s", brdf->model->name, flaw,
                    input);
}

/* Whether the model has any light on one side of the surface, over a coarse grid of points. */
static bool lights_side(const ltcfit_brdf *brdf, float sign, ltc_closure *closure) {
    enum { STEPS = 8 };
    for (int cell = STEPS * STEPS; cell-- > 0;) {
        const int row = cell / STEPS, column = cell % STEPS;
        const double roughness = (row + 1.0) / STEPS, z = (column + 0.5) / STEPS;
        ltc_closure_init(closure, brdf, (ltcfit_point){roughness, z, roughness, 0.5},
                         LTCFIT_ISA_BEST);
        closure->side *= sign;
        ltc_proposal_build(&closure->proposal, closure);
        if (closure->proposal.lit || closure->fault.function)
            return !closure->fault.function || sign > 0;
    }
    return false;
}

/* A black table would pass every check. */
static ltcfit_status verify_lit(const ltcfit_brdf *brdf, ltcfit_error *error) {
    ltc_closure closure;
    if (lights_side(brdf, 1, &closure))
        return ltc_closure_status(&closure, error);
    if (!lights_side(brdf, -1, &closure))
        return LTC_FAIL(error, LTCFIT_BAD_MODEL,
                        "the BRDF %s is 0 for every roughness, view and light that was tried",
                        brdf->model->name);
    const bool under = closure.side < 0;
    return LTC_FAIL(
        error, LTCFIT_BAD_MODEL,
        "the BRDF %s has light only %s the surface, so its flags must %s LTCFIT_MODEL_TRANSMITS",
        brdf->model->name, under ? "under" : "above", under ? "have" : "not have");
}

ltcfit_status ltcfit_brdf_verify(const ltcfit_brdf *brdf, ltcfit_error *error) {
    static const ltcfit_point points[] = {
        {0.5, 0.6, 0.7, 0.5}, {0.9, 0.95, 0.6, 1}, {0.75, 0.2, 0.9, 2}, {0.25, 0.8, 0.35, 4}};
    if (!brdf || !brdf->model)
        return LTC_FAIL(error, LTCFIT_BAD_CALL, "the BRDF has no model");
    LTC_TRY(ltc_model_verify(brdf->model, error));
    LTC_TRY(ltc_params_verify(brdf, error));
    if (ltc_model_is_built_in(brdf->model))
        return LTCFIT_OK;
    LTC_TRY(verify_lit(brdf, error));
    for (size_t i = 0; i < LTC_COUNT(points); i++)
        LTC_TRY(verify_at(brdf, points[i], error));
    return LTCFIT_OK;
}
