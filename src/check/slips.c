/* What a shader's results say about it.
 *
 * Each correct shader is run on the CPU with the usual slips planted in it, up to three at a time.
 * The slips are named if that reproduces the results, and far better than it does without them. */
#include "base/mat3.h"
#include "base/vmath.h"
#include "check/cases.h"
#include "light/light.h"
#include "light/shapes.h"
#include "table/table.h"

/* A mismatch is a mean relative difference. One under the floor is a GPU's rounding. */
#define MISMATCH_FLOOR 0.001
#define MOST_MISMATCH 0.02
#define MOST_LEFT_UNEXPLAINED 0.15 /* or else this share of the mismatch with no slips */
#define UNLIKE_MISMATCH 0.1        /* above this, results say nothing of which shader gave them */
#define SLIP_PENALTY 2.0
/* With no slip named, a shader fails above this many times the correct one's error, plus a margin.
 */
#define WORSE_FACTOR 1.25
#define WORSE_MARGIN 0.005
/* A result is wrong if it is this factor outside those of the truth and of every correct shader,
 * and also by this share of the albedo. One that is outside by GROSS_ERROR fails the shader alone.
 */
#define WRONG_FACTOR 1.3
#define WRONG_SHARE 0.001
#define GROSS_ERROR 0.25
#define LEAST_RESULT (-1e-4)

enum { MOST_CASES_SEARCHED = 1024 };

// clang-format off
enum {
    SWAPPED_LOOKUP, ALPHA_LOOKUP, ROOT_LOOKUP, NO_ROOT_LOOKUP, OTHER_VIEW_LOOKUP, FLIPPED_LOOKUP,
    NO_HALF_TEXEL, NEAREST, TRANSPOSED, INVERTED, OLD_PACKING, WRONG_BASIS, REVERSED_WINDING,
    NEGATED, NO_2PI_INSIDE, NO_2PI, EXTRA_2PI, EXTRA_PI,
    /* Each of the rest is a way to weigh the form factor, so a shader has at most one. */
    NO_WEIGHT, F0_ALONE, UNIT_MAGNITUDE, NO_F0, NO_FRESNEL, SCALE_AND_BIAS, SWAPPED_TERMS,
    FRESNEL_OF_VIEW, SLIPS
};
// clang-format on

#define HAS(set, one) ((set) >> (one)&1u)

static const struct {
    const char *name, *text;
} slips[SLIPS] = {
    [SWAPPED_LOOKUP] = {"swapped-lookup", "swaps the lookup's two coordinates"},
    [ALPHA_LOOKUP] = {"unsquared-lookup", "looks up the square of the table's roughness"},
    [ROOT_LOOKUP] = {"unsquared-lookup", "looks up the square root of the table's roughness"},
    [NO_ROOT_LOOKUP] = {"unsquared-lookup", "leaves the square root out of the view's coordinate"},
    [OTHER_VIEW_LOOKUP] = {"theta-lookup", "mixes up theta and sqrt(1 - cos theta) in its lookup"},
    [FLIPPED_LOOKUP] = {"flipped-lookup", "reads the table upside down"},
    [NO_HALF_TEXEL] = {"no-half-texel", "has no half-texel offset; read at (x (n - 1) + 0.5) / n"},
    [NEAREST] = {"nearest-filter", "reads the nearest texel; filter the textures linearly"},
    [TRANSPOSED] = {"transposed", "uses the matrix transposed"},
    [INVERTED] = {"inverted", "uses the inverse of the matrix that it should"},
    [OLD_PACKING] = {"2016-packing", "builds the matrix as the code of 2016 did, with the 1 in xx"},
    [WRONG_BASIS] = {"basis-not-transposed", "does not transpose its basis, mat3(T1, T2, N)"},
    [REVERSED_WINDING] = {"reversed-winding", "has its winding reversed; lights shine along u x v"},
    [NEGATED] = {"reversed-winding", "sums its edges the wrong way round, and so loses its light"},
    [NO_2PI_INSIDE] = {"missing-2pi", "does not divide by 2 pi before its horizon formula"},
    [NO_2PI] = {"missing-2pi", "does not divide the edge integral by 2 pi"},
    [EXTRA_2PI] = {"extra-2pi", "divides by 2 pi once too often"},
    [EXTRA_PI] = {"extra-pi", "divides by pi once too often"},
    [NO_WEIGHT] = {"missing-magnitude", "returns the form factor with no magnitude"},
    [F0_ALONE] = {"missing-magnitude", "weighs the form factor by F0, with no magnitude"},
    [UNIT_MAGNITUDE] = {"missing-magnitude", "takes the magnitude as 1"},
    [NO_F0] = {"fresnel-convention", "weighs the form factor by the magnitude alone"},
    [NO_FRESNEL] = {"fresnel-convention", "weighs the form factor by F0 magnitude alone"},
    [SCALE_AND_BIAS] = {"fresnel-convention", "weighs the form factor by F0 magnitude + fresnel"},
    [SWAPPED_TERMS] = {"fresnel-convention", "has the magnitude and the Fresnel term swapped"},
    [FRESNEL_OF_VIEW] = {"fresnel-convention", "weighs the form factor by Schlick's term at N.V"}};

typedef struct inquiry {
    const ltcfit_table *table;
    const ltcfit_brdf *brdf;
    const ltcfit_integrator *shaders; /* the correct ones */
    size_t shader_count;
    const ltc_case *cases;
    const float *results;
    size_t count;
} inquiry;

typedef struct hypothesis {
    const ltcfit_integrator *shader;
    unsigned slips; /* a bit for each */
    double mismatch, cost;
} hypothesis;

/* The point whose texel the shader reads. */
static ltcfit_point point_read(const ltcfit_grid *grid, unsigned set, ltcfit_point point) {
    double at[LTCFIT_MAX_AXES], uv[2];
    ltc_position_of(grid, point, at);
    for (int axis = 0; axis < 2; axis++) {
        uv[axis] = at[axis] / (grid->axes[axis].size - 1);
        const bool root = grid->axes[axis].kind == LTCFIT_AXIS_SQRT_ONE_MINUS_COS;
        if (HAS(set, OTHER_VIEW_LOOKUP) && axis == ltc_grid_axis(grid, LTC_VIEW))
            uv[axis] = root ? acos(point.cos_theta) * (2 / LTC_PI) : sqrt(1 - point.cos_theta);
        if (HAS(set, NO_ROOT_LOOKUP) && root)
            uv[axis] *= uv[axis];
    }
    for (int axis = 0; axis < 2; axis++) {
        const double size = grid->axes[axis].size,
                     x = uv[HAS(set, SWAPPED_LOOKUP) ? 1 - axis : axis];
        at[axis] =
            HAS(set, NO_HALF_TEXEL) ? fmin(fmax(x * size - 0.5, 0), size - 1) : x * (size - 1);
        if (HAS(set, FLIPPED_LOOKUP) && axis == 1)
            at[axis] = size - 1 - at[axis];
        at[axis] = HAS(set, NEAREST) ? round(at[axis]) : at[axis];
    }
    return ltc_grid_point_at(grid, at);
}

static double weigh(const inquiry *job, unsigned set, const ltc_case *own,
                    const ltcfit_response *lit, double magnitude) {
    const double f0 = own->f0, value = lit->value[0], fresnel = lit->fresnel[0],
                 share = value / magnitude;
    return HAS(set, NO_WEIGHT)         ? share
           : HAS(set, F0_ALONE)        ? f0 * share
           : HAS(set, UNIT_MAGNITUDE)  ? f0 * share + (1 - f0) * fresnel
           : HAS(set, NO_F0)           ? value
           : HAS(set, NO_FRESNEL)      ? f0 * value
           : HAS(set, SCALE_AND_BIAS)  ? f0 * value + fresnel
           : HAS(set, SWAPPED_TERMS)   ? f0 * fresnel + (1 - f0) * value
           : HAS(set, FRESNEL_OF_VIEW) ? (f0 + (1 - f0) * pow(1 - own->point.cos_theta, 5)) * value
                                       : ltc_weigh(job->brdf, f0, lit, 0);
}

/* Clipless formulas are not linear in the vector form factor, so they bend a factor of 2 pi. */
static ltcfit_response shade(const inquiry *job, const ltcfit_integrator *shader, unsigned set,
                             const ltcfit_lobe *lobes, ltcfit_point point,
                             const ltcfit_light *light) {
    if (!HAS(set, NO_2PI_INSIDE) || !shader->stock || shader->horizon == LTCFIT_HORIZON_CLIP)
        return ltc_shade_lobes(job->table, lobes, point, light, shader);
    ltcfit_response sum = {0};
    for (int k = 0; k < job->table->lobe_count; k++) {
        const ltcfit_vec3 f =
            ltc_scale(ltc_vector_form_factor(lobes[k].matrix, light, &ltc_clipless), 2 * LTC_PI);
        const double length = ltc_length(f);
        const double share = shader->horizon == LTCFIT_HORIZON_RATIO
                                 ? fmax((length * length + f.z) / (length + 1), 0)
                                 : length * ltc_sphere_channel(f.z / length, fmin(length, 1));
        sum.value[0] += lobes[k].magnitude * share;
        sum.fresnel[0] += lobes[k].fresnel * share;
    }
    return sum;
}

/* What a shader with these slips returns. A NaN is no light. */
static double predict(const inquiry *job, const ltcfit_integrator *shader, unsigned set,
                      const ltc_case *own) {
    const ltcfit_table *table = job->table;
    ltcfit_lobe lobes[LTCFIT_MAX_LOBES];
    ltcfit_point point = own->point;
    const double power = HAS(set, ALPHA_LOOKUP) ? 2 : HAS(set, ROOT_LOOKUP) ? 0.5 : 1;
    point.roughness = pow(point.roughness, power);
    point.roughness_y = pow(point.roughness_y, power);
    const bool misread =
        set % (1u << TRANSPOSED) && table->symmetry == LTCFIT_ISOTROPIC && !table->closed_form;
    ltc_look_up_filled(table, misread ? point_read(&table->grid, set, point) : point, &own->whole,
                       lobes);
    for (int k = 0; k < table->lobe_count; k++) {
        ltc_mat3 w = ltc_mat3_load(lobes[k].matrix);
        if (HAS(set, OLD_PACKING))
            w = (ltc_mat3){{w.m[4], 0, w.m[8], 0, w.m[2], 0, w.m[6], 0, w.m[0]}};
        w = HAS(set, TRANSPOSED) ? ltc_mat3_transpose(w) : w;
        w = HAS(set, INVERTED) ? ltc_mat3_adjugate(w) : w;
        ltc_mat3_store(HAS(set, NEGATED) ? ltc_mat3_product(ltc_mat3_diagonal(1, -1, -1), w) : w,
                       lobes[k].matrix);
    }
    const double magnitude = ltc_lobes_total(lobes, table->lobe_count).magnitude;
    ltc_case seen = *own;
    if (HAS(set, WRONG_BASIS))
        ltc_turn_light(&seen, 2 * own->turn);
    ltcfit_response lit = shade(job, shader, set, lobes, point, &seen.light);
    double result = weigh(job, set, own, &lit, magnitude);
    if (HAS(set, REVERSED_WINDING) && seen.light.one_sided) {
        seen.light.one_sided = false;
        lit = shade(job, shader, set, lobes, point, &seen.light);
        result = weigh(job, set, own, &lit, magnitude) - result;
    }
    result *= (HAS(set, NO_2PI) ? 2 * LTC_PI : 1) / (HAS(set, EXTRA_2PI)  ? 2 * LTC_PI
                                                     : HAS(set, EXTRA_PI) ? LTC_PI
                                                                          : 1);
    return isfinite(result) ? result : 0;
}

/* Each ordinary case counts alike, unless it is very dim. */
static hypothesis tried(const inquiry *job, const ltcfit_integrator *shader, unsigned set) {
    double sum = 0, count = 0;
    for (size_t i = 0; i < job->count && i < MOST_CASES_SEARCHED; i++) {
        if (job->cases[i].kind != 0 || !isfinite(job->results[i]))
            continue;
        const double expected = predict(job, shader, set, &job->cases[i]), found = job->results[i];
        sum += fabs(found - expected) /
               (fabs(found) + fabs(expected) + 1e-3 * job->cases[i].f0 + 1e-9);
        count++;
    }
    const double mismatch = count > 0 ? sum / count : 1;
    return (hypothesis){shader, set, mismatch,
                        (mismatch + MISMATCH_FLOOR) * pow(SLIP_PENALTY, __builtin_popcount(set))};
}

/* Adds the slip that helps most, again and again. One alone may explain little of two together. */
static void add_slips(const inquiry *job, hypothesis guess, hypothesis *best) {
    const double most = fmax(MOST_MISMATCH, MOST_LEFT_UNEXPLAINED * guess.mismatch);
    for (int round = 0; round < LTC_MAX_SLIPS && guess.mismatch > MISMATCH_FLOOR; round++) {
        const unsigned before = guess.slips;
        for (unsigned one = 0; one < (before >> NO_WEIGHT ? NO_WEIGHT : SLIPS); one++) {
            const hypothesis next = tried(job, guess.shader, before | 1u << one);
            guess = next.mismatch < guess.mismatch ? next : guess;
        }
        if (guess.slips == before)
            return;
        if (guess.cost < best->cost && guess.mismatch < most)
            *best = guess;
    }
}

static hypothesis search(const inquiry *job) {
    hypothesis best = tried(job, job->shaders, 0), plain[LTC_MAX_SHADERS];
    plain[0] = best;
    for (size_t i = 1; i < job->shader_count; i++) {
        plain[i] = tried(job, &job->shaders[i], 0);
        best = plain[i].cost < best.cost ? plain[i] : best;
    }
    for (size_t i = 0; i < job->shader_count && best.mismatch > MISMATCH_FLOOR; i++)
        add_slips(job, plain[i], &best);
    return best.slips == 0 && best.mismatch > UNLIKE_MISMATCH ? plain[0] : best;
}

/* Over the ordinary cases: the sums of the results, of the truth, and of the errors of the results
 * over `factor` and of a correct shader. A `material` of 0 is metal, 1 dielectric and -1 both. */
typedef struct sums {
    double found, truth, yours, correct;
} sums;

static sums sums_of(const inquiry *job, const ltcfit_integrator *shader, int material,
                    double factor) {
    sums sum = {0};
    for (size_t i = 0; i < job->count; i++) {
        const ltc_case *own = &job->cases[i];
        const double found = isfinite(job->results[i]) ? job->results[i] : 0;
        if (own->kind == 0 && (own->f0 == 1) != material)
            sum = (sums){sum.found + found, sum.truth + own->truth,
                         sum.yours + fabs(found / factor - own->truth),
                         sum.correct + fabs(predict(job, shader, 0, own) - own->truth)};
    }
    return sum;
}

static bool is_worse(sums sum) {
    return !(sum.yours <= WORSE_FACTOR * sum.correct + WORSE_MARGIN * sum.truth);
}

/* Fails the verdict if the results for one kind of case are bad numbers, or unless the shader is
 * `excused` if one is grossly wrong, over 1 in 200 or 1 in 10 are wrong, or they are black. Wrong
 * results are counted, so no region can hide in a mean. */
static void judge_kind(const inquiry *job, int kind, bool excused, ltcfit_verdict *verdict) {
    size_t cases = 0, wrong = 0, worst = 0;
    double most = 0, lit = 0, due = 0, roughness[2] = {1, 0}, view[2] = {1, 0};
    for (size_t i = 0; i < job->count; i++) {
        const ltc_case *own = &job->cases[i];
        if (own->kind != kind)
            continue;
        const double found = job->results[i],
                     slack = WRONG_SHARE * ltc_weigh(job->brdf, own->f0, &own->whole, 0);
        double low = own->ambiguous ? 0 : own->truth, high = own->ambiguous ? 1 : own->truth;
        for (size_t k = 0; k < job->shader_count; k++) {
            const double correct = predict(job, &job->shaders[k], 0, own);
            low = fmin(low, correct);
            high = fmax(high, correct);
        }
        cases++;
        lit += found;
        due += low;
        const bool bad = !isfinite(found) || found < LEAST_RESULT;
        const double off = bad ? INFINITY : excused ? 0 : fmax(low - found, found - high);
        worst = off > most ? i : worst;
        most = fmax(most, off);
        if (!bad && (off <= slack || (found * WRONG_FACTOR > low && found < high * WRONG_FACTOR)))
            continue;
        wrong++;
        roughness[0] = fmin(roughness[0], own->point.roughness);
        roughness[1] = fmax(roughness[1], own->point.roughness);
        view[0] = fmin(view[0], own->point.cos_theta);
        view[1] = fmax(view[1], own->point.cos_theta);
    }
    const bool black = !excused && lit < due / 10;
    if (most <= GROSS_ERROR && wrong <= cases / (kind ? 10 : 200) && !black)
        return;
    const double found = job->results[worst];
    char where[128] = "";
    if (wrong > 0)
        ltc_format(where, sizeof where,
                   ", in %zu of %zu cases, at roughness %.2f to %.2f and cos theta %.2f to %.2f",
                   wrong, cases, roughness[0], roughness[1], view[0], view[1]);
    ltc_verdict_fail(verdict,
                     "your shader gives %s for %s%s; case %zu gives %g, and its truth is %g",
                     isnan(found)                      ? "NaN"
                     : isinf(found)                    ? "infinity"
                     : found < LEAST_RESULT            ? "negative light"
                     : found < job->cases[worst].truth ? "too little light"
                                                       : "too much light",
                     ltc_case_kind_name(kind), where, worst + 1, found, job->cases[worst].truth);
}

void ltc_judge_results(const ltcfit_table *table, const ltcfit_brdf *brdf,
                       const ltcfit_integrator *shaders, size_t shader_count, const ltc_case *cases,
                       const float *results, size_t count, ltc_shader_scores *scores,
                       ltcfit_verdict *verdict) {
    assert(shader_count >= 1 && shader_count <= LTC_MAX_SHADERS);
    const inquiry job = {table, brdf, shaders, shader_count, cases, results, count};
    /* Many sets of slips give no light, so that result is no evidence for any. */
    const sums all = sums_of(&job, shaders, -1, 1);
    const hypothesis best = all.found == 0 ? tried(&job, shaders, 0) : search(&job);
    *scores = (ltc_shader_scores){.count = count, .closest = *best.shader};
    const int before = verdict->failure_count;
    for (int one = 0; one < SLIPS; one++) {
        if (!HAS(best.slips, one))
            continue;
        if (scores->slip_count == 0 ||
            strcmp(scores->slips[scores->slip_count - 1], slips[one].name) != 0)
            scores->slips[scores->slip_count++] = slips[one].name;
        ltc_verdict_fail(verdict, "your shader %s%s", slips[one].text,
                         one < NO_WEIGHT ? "" : "; weigh it by F0 magnitude + (F90 - F0) fresnel");
    }
    const double factor = all.found / all.truth;
    const sums scaled = sums_of(&job, best.shader, -1, factor);
    if (all.found == 0)
        ltc_verdict_fail(verdict, "your shader gives 0 for every ordinary light; did it run, with "
                                  "its textures bound and its edges summed the right way round?");
    else if (!best.slips && !is_worse(scaled) && fabs(factor - 1) > 2 * scaled.correct / all.truth)
        ltc_verdict_fail(verdict, "your shader gives about %.3g times the light that it should",
                         factor);
    const bool explained = verdict->failure_count > before;
    bool any_nan = false;
    for (int dielectric = 0; dielectric < 2; dielectric++) {
        const sums sum = sums_of(&job, best.shader, dielectric, 1);
        scores->yours[dielectric] = sum.truth > 0 ? sum.yours / sum.truth : NAN;
        scores->correct[dielectric] = sum.truth > 0 ? sum.correct / sum.truth : NAN;
        if (is_worse(sum) && !explained)
            ltc_verdict_fail(verdict,
                             "your shader's lighting error on a %s is %.1f%%, where a correct one "
                             "has %.1f%%; none of the usual slips explains that",
                             dielectric ? "dielectric" : "metal", 100 * scores->yours[dielectric],
                             100 * scores->correct[dielectric]);
    }
    /* A shader that is wrong for ordinary lights is not also blamed for being off for the others.
     */
    for (int kind = 0, excused = explained; kind < LTC_CASE_KINDS; kind++) {
        judge_kind(&job, kind, excused, verdict);
        excused |= kind == 0 && verdict->failure_count > before;
    }
    for (size_t i = 0; i < count; i++)
        any_nan |= !isfinite(results[i]);
    if (any_nan)
        scores->slips[scores->slip_count++] = "nan";
}
