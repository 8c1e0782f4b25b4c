/* What a shader's results say about it.
 *
 * Each correct shader is run on the CPU with the usual slips planted in it, up to three at a time.
 * The slips are named if that reproduces the results, and far better than it does without them. */

#include "base/mat3.h"
#include "base/vmath.h"
#include "check/cases.h"
#include "check/check.h"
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
/* A degenerate case fails if it is this much further from the truth than the correct shader. */
#define MOST_DEGENERATE_ERROR 0.25
#define LEAST_RESULT (-1e-4)

enum { MOST_CASES_SEARCHED = 1024 };

typedef enum slip {
    SWAPPED_LOOKUP,
    ALPHA_LOOKUP,
    ROOT_LOOKUP,
    NO_ROOT_LOOKUP,
    FLIPPED_LOOKUP,
    NO_HALF_TEXEL,
    TRANSPOSED,
    INVERTED,
    REVERSED_WINDING,
    NEGATED,
    NO_2PI_INSIDE,
    NO_2PI,
    EXTRA_2PI,
    EXTRA_PI,
    /* Each of the rest is a way to weigh the form factor, so a shader has at most one. */
    NO_WEIGHT,
    F0_ALONE,
    UNIT_MAGNITUDE,
    NO_F0,
    NO_FRESNEL,
    SCALE_AND_BIAS,
    SWAPPED_TERMS,
    FRESNEL_OF_VIEW,
    SLIPS
} slip;

#define HAS(set, one) ((set) >> (one)&1u)
#define SHOULD_WEIGH "; weigh it by F0 magnitude + (F90 - F0) fresnel"

static const struct {
    const char *name, *text;
} slips[SLIPS] = {
    [SWAPPED_LOOKUP] = {"swapped-lookup", "swaps the lookup's two coordinates"},
    [ALPHA_LOOKUP] = {"unsquared-lookup",
                      "looks up the square of the roughness that the table wants"},
    [ROOT_LOOKUP] = {"unsquared-lookup",
                     "looks up the square root of the roughness that the table wants"},
    [NO_ROOT_LOOKUP] = {"unsquared-lookup",
                        "leaves the square root out of the lookup's view coordinate"},
    [FLIPPED_LOOKUP] = {"flipped-lookup", "reads the table upside down"},
    [NO_HALF_TEXEL] = {"no-half-texel",
                       "has no half-texel offset; look up at (x (size - 1) + 0.5) / size"},
    [TRANSPOSED] = {"transposed", "uses the matrix transposed"},
    [INVERTED] = {"inverted", "uses the inverse of the matrix that it should"},
    [REVERSED_WINDING] = {"reversed-winding",
                          "has its winding reversed; a light shines along u x v"},
    [NEGATED] = {"reversed-winding",
                 "sums its edges the wrong way round, which leaves little or no light"},
    [NO_2PI_INSIDE] = {"missing-2pi",
                       "does not divide the edge integral by 2 pi before its horizon formula"},
    [NO_2PI] = {"missing-2pi", "does not divide the edge integral by 2 pi"},
    [EXTRA_2PI] = {"extra-2pi", "divides by 2 pi once too often"},
    [EXTRA_PI] = {"extra-pi", "divides by pi once too often"},
    [NO_WEIGHT] = {"missing-magnitude", "returns the form factor with no magnitude" SHOULD_WEIGH},
    [F0_ALONE] = {"missing-magnitude",
                  "weighs the form factor by F0, with no magnitude" SHOULD_WEIGH},
    [UNIT_MAGNITUDE] = {"missing-magnitude", "takes the magnitude as 1" SHOULD_WEIGH},
    [NO_F0] = {"fresnel-convention",
               "weighs the form factor by the magnitude, with no F0 or Fresnel term" SHOULD_WEIGH},
    [NO_FRESNEL] = {"fresnel-convention",
                    "weighs the form factor by F0 magnitude, with no Fresnel term" SHOULD_WEIGH},
    [SCALE_AND_BIAS] = {"fresnel-convention",
                        "weighs the form factor by F0 magnitude + fresnel" SHOULD_WEIGH},
    [SWAPPED_TERMS] = {"fresnel-convention",
                       "has the magnitude and the Fresnel term swapped" SHOULD_WEIGH},
    [FRESNEL_OF_VIEW] = {"fresnel-convention",
                         "weighs the form factor by Schlick's formula at N.V" SHOULD_WEIGH}};

typedef struct inquiry {
    const ltcfit_table *table;
    const ltcfit_brdf *brdf;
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
        if (HAS(set, NO_ROOT_LOOKUP) && grid->axes[axis].kind == LTCFIT_AXIS_SQRT_ONE_MINUS_COS)
            uv[axis] *= uv[axis];
    }
    for (int axis = 0; axis < 2; axis++) {
        const double size = grid->axes[axis].size,
                     x = uv[HAS(set, SWAPPED_LOOKUP) ? 1 - axis : axis];
        at[axis] =
            HAS(set, NO_HALF_TEXEL) ? fmin(fmax(x * size - 0.5, 0), size - 1) : x * (size - 1);
        if (HAS(set, FLIPPED_LOOKUP) && axis == 1)
            at[axis] = size - 1 - at[axis];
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
        w = HAS(set, TRANSPOSED) ? ltc_mat3_transpose(w) : w;
        w = HAS(set, INVERTED) ? ltc_mat3_adjugate(w) : w;
        ltc_mat3_store(HAS(set, NEGATED) ? ltc_mat3_product(ltc_mat3_diagonal(1, -1, -1), w) : w,
                       lobes[k].matrix);
    }
    const double magnitude = ltc_lobes_total(lobes, table->lobe_count).magnitude;
    ltcfit_light light = own->light;
    ltcfit_response lit = shade(job, shader, set, lobes, point, &light);
    double result = weigh(job, set, own, &lit, magnitude);
    if (HAS(set, REVERSED_WINDING) && light.one_sided) {
        light.one_sided = false;
        lit = shade(job, shader, set, lobes, point, &light);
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
        sum += fabs(found - expected) / (fabs(found) + fabs(expected) + 1e-3 * job->cases[i].f0);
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

static hypothesis search(const inquiry *job, const ltcfit_integrator *shaders, size_t count) {
    hypothesis best = tried(job, shaders, 0);
    for (size_t i = 1; i < count; i++) {
        const hypothesis plain = tried(job, &shaders[i], 0);
        best = plain.cost < best.cost ? plain : best;
    }
    for (size_t i = 0; i < count && best.mismatch > MISMATCH_FLOOR; i++)
        add_slips(job, tried(job, &shaders[i], 0), &best);
    return best.slips == 0 && best.mismatch > UNLIKE_MISMATCH ? tried(job, shaders, 0) : best;
}

static double result_of(const inquiry *job, size_t index) {
    return isfinite(job->results[index]) ? job->results[index] : 0;
}

/* Many sets of slips give no light, so that result is no evidence for any. */
static bool is_black(const inquiry *job) {
    for (size_t i = 0; i < job->count; i++)
        if (job->cases[i].kind == 0 && job->results[i] != 0)
            return false;
    return true;
}

/* The factor by which the results are a multiple of a correct shader's, or 0 if they are none. */
static double common_factor(const inquiry *job, const ltcfit_integrator *shader) {
    double found = 0, truth = 0, left = 0, correct = 0;
    for (size_t i = 0; i < job->count; i++) {
        found += job->cases[i].kind == 0 ? result_of(job, i) : 0;
        truth += job->cases[i].kind == 0 ? job->cases[i].truth : 0;
    }
    for (size_t i = 0; i < job->count; i++) {
        if (job->cases[i].kind != 0)
            continue;
        left += fabs(result_of(job, i) * truth / found - job->cases[i].truth);
        correct += fabs(predict(job, shader, 0, &job->cases[i]) - job->cases[i].truth);
    }
    const double factor = found / truth;
    return left <= WORSE_FACTOR * correct + WORSE_MARGIN * truth &&
                   fabs(factor - 1) > 2 * correct / truth
               ? factor
               : 0;
}

/* Fails the verdict once for each kind of case with a bad result, and names its first. A shader
 * that is `wrong` for ordinary lights is not also blamed for being far off for the others. */
static void judge_single_cases(const inquiry *job, const hypothesis *best, bool wrong,
                               ltc_shader_scores *scores, ltcfit_verdict *verdict) {
    bool any_nan = false;
    for (int kind = 0; kind < LTC_CASE_KINDS; kind++) {
        size_t count = 0, first = 0;
        for (size_t i = job->count; i-- > 0;) {
            const ltc_case *own = &job->cases[i];
            const double found = job->results[i];
            if (own->kind != kind)
                continue;
            any_nan |= !isfinite(found);
            const bool is_far = kind != 0 && !wrong &&
                                (ltc_case_is_ambiguous(own)
                                     ? found > 1 + MOST_DEGENERATE_ERROR
                                     : fabs(found - own->truth) >
                                           fabs(predict(job, best->shader, 0, own) - own->truth) +
                                               MOST_DEGENERATE_ERROR);
            if (!isfinite(found) || found < LEAST_RESULT || is_far) {
                count++;
                first = i;
            }
        }
        if (count == 0)
            continue;
        const double found = job->results[first];
        ltc_verdict_fail(
            verdict,
            "your shader gives %s for %s, in %zu cases; case %zu gives %g, and its truth is %g",
            isnan(found)           ? "NaN"
            : isinf(found)         ? "infinity"
            : found < LEAST_RESULT ? "negative light"
                                   : "a gross error",
            ltc_case_kind_name(kind), count, first + 1, found, job->cases[first].truth);
    }
    if (any_nan)
        scores->slips[scores->slip_count++] = "nan";
}

void ltc_judge_results(const ltcfit_table *table, const ltcfit_brdf *brdf,
                       const ltcfit_integrator *shaders, size_t shader_count, const ltc_case *cases,
                       const float *results, size_t count, ltc_shader_scores *scores,
                       ltcfit_verdict *verdict) {
    const inquiry job = {table, brdf, cases, results, count};
    const bool black = is_black(&job);
    const hypothesis best = black ? tried(&job, shaders, 0) : search(&job, shaders, shader_count);
    *scores = (ltc_shader_scores){.count = count, .closest = *best.shader};
    for (int one = 0; one < SLIPS; one++) {
        if (!HAS(best.slips, one))
            continue;
        if (scores->slip_count == 0 ||
            strcmp(scores->slips[scores->slip_count - 1], slips[one].name) != 0)
            scores->slips[scores->slip_count++] = slips[one].name;
        ltc_verdict_fail(verdict, "your shader %s", slips[one].text);
    }
    const double factor = black || best.slips ? 0 : common_factor(&job, best.shader);
    if (black)
        ltc_verdict_fail(verdict, "your shader gives 0 for every ordinary light; did it run, with "
                                  "its textures bound and its edges summed the right way round?");
    else if (factor != 0)
        ltc_verdict_fail(verdict, "your shader gives about %.3g times the light that it should",
                         factor);
    const bool explained = black || best.slips || factor != 0;
    bool wrong = explained;
    for (int dielectric = 0; dielectric < 2; dielectric++) {
        double yours = 0, correct = 0, truth = 0;
        for (size_t i = 0; i < count; i++) {
            if (cases[i].kind != 0 || (cases[i].f0 < 1) != dielectric)
                continue;
            yours += fabs(result_of(&job, i) - cases[i].truth);
            correct += fabs(predict(&job, best.shader, 0, &cases[i]) - cases[i].truth);
            truth += cases[i].truth;
        }
        scores->yours[dielectric] = truth > 0 ? yours / truth : NAN;
        scores->correct[dielectric] = truth > 0 ? correct / truth : NAN;
        const bool worse = yours > WORSE_FACTOR * correct + WORSE_MARGIN * truth;
        wrong |= worse;
        if (worse && !explained)
            ltc_verdict_fail(verdict,
                             "your shader's lighting error on a %s is %.1f%%, where a correct one "
                             "has %.1f%%; none of the usual slips explains that",
                             dielectric ? "dielectric" : "metal", 100 * yours / truth,
                             100 * correct / truth);
    }
    judge_single_cases(&job, &best, wrong, scores, verdict);
}
