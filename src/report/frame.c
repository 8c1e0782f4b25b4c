#include "report/picture.h"

#include "base/vmath.h"
#include "light/light.h"
#include "light/truth.h"
#include "light/vec3.h"

#define COVERAGE 8 /* rays that find the edges in a pixel */
#define GOLDEN_RATIO 1.618033988749895

typedef struct shading {
    ltc_frame *frame;
    ltc_scene scene;
    ltcfit_isa isa;
} shading;

static int method_count(const ltc_frame *frame) {
    return 1 + frame->candidate_count + frame->representative;
}

static size_t pixel_count(const ltc_frame *frame) {
    return (size_t)frame->options.width * (size_t)frame->options.height;
}

/* F0 value + (F90 - F0) fresnel */
static ltc_colour reflected(const ltc_spot *spot, ltcfit_response response) {
    return ltc_colour_add(ltc_colour_product(spot->f0, ltc_colour_of(response.value)),
                          ltc_colour_product(ltc_colour_add(spot->f90, spot->f0, -1),
                                             ltc_colour_of(response.fresnel)),
                          1);
}

static bool is_hidden(const void *spot, const ltcfit_light *light, ltcfit_vec3 ray) {
    const double clearance = ltc_spot_clearance(spot, ray);
    return clearance < INFINITY && clearance < ltc_lamp_distance(light, (ltcfit_vec3){0}, ray);
}

/* One surface in a pixel, with its ground truth. */
typedef struct fragment {
    ltc_spot spot;
    ltc_closure *closure;
    uint64_t seed;
    ltcfit_response truths[LTC_MAX_LAMPS], whole;
} fragment;

/* The ratio estimator (Heitz, Hill and McGuire 2018). With w = f radiance / density for each ray,
 * and V = 1 if it is clear, the share of a light that arrives is sum(w V) / sum(w). Both sums have
 * the same noise, so it cancels wherever a light is wholly seen or wholly hidden. */
static ltc_colour unshadowed_share(const fragment *at, const ltcfit_lobe *lobes, int lobe_count,
                                   const ltcfit_light *light, int rays) {
    const double shift_s = (double)ltc_seed_for(at->seed, 0) * 0x1p-64,
                 shift_t = (double)ltc_seed_for(at->seed, 1) * 0x1p-64;
    ltc_colour all = {0}, clear = {0};
    for (int first = 0; first < rays; first += LTCFIT_BATCH) {
        ltcfit_batch batch;
        ltcfit_vec3 points[LTCFIT_BATCH];
        double densities[LTCFIT_BATCH] = {0};
        batch.count = (size_t)(rays - first < LTCFIT_BATCH ? rays - first : LTCFIT_BATCH);
        for (size_t i = 0; i < batch.count; i++) {
            const double nth = first + (double)i;
            points[i] = light->center;
            ltcfit_light_sample(lobes, lobe_count, light, (nth + shift_s) / rays,
                                fmod(GOLDEN_RATIO * nth + shift_t, 1), &points[i], &densities[i],
                                NULL);
            const ltcfit_vec3 ray = ltc_unit(points[i]);
            batch.x[i] = (float)ray.x;
            batch.y[i] = (float)ray.y;
            batch.z[i] = (float)ray.z;
        }
        ltc_closure_evaluate(at->closure, &batch);
        ltc_closure_schlick(at->closure, &batch);
        for (size_t i = 0; i < batch.count; i++) {
            const double f = densities[i] > 0 ? batch.value[i] / densities[i] : 0,
                         s = f * batch.schlick[i];
            const ltc_colour w =
                ltc_colour_product(reflected(&at->spot, (ltcfit_response){{f, f, f}, {s, s, s}}),
                                   ltc_lamp_colour(light, points[i]));
            all = ltc_colour_add(all, w, 1);
            if (ltc_spot_clearance(&at->spot, ltc_unit(points[i])) > ltc_length(points[i]))
                clear = ltc_colour_add(clear, w, 1);
        }
    }
    return (ltc_colour){all.r > 0 ? clear.r / all.r : 1, all.g > 0 ? clear.g / all.g : 1,
                        all.b > 0 ? clear.b / all.b : 1};
}

static ltc_colour shade_fragment(const ltc_frame *frame, int method, const fragment *at) {
    const ltc_spot *spot = &at->spot;
    const ltc_candidate *by =
        method > 0 && method <= frame->candidate_count ? &frame->candidates[method - 1] : NULL;
    ltcfit_lobe lobes[LTCFIT_MAX_LOBES];
    if (by)
        ltc_look_up_filled(by->table, spot->point, &at->whole, lobes);
    ltc_colour sum = {0};
    for (int i = 0; i < spot->light_count; i++) {
        const ltcfit_light *light = &spot->lights[i];
        ltc_colour lit = reflected(
            spot, by       ? ltc_shade_lobes(by->table, lobes, spot->point, light, &by->integrator)
                  : method ? ltc_shade_representative(spot->point, light)
                           : at->truths[i]);
        if (by && spot->blocker_count > 0)
            lit = ltc_colour_product(lit, unshadowed_share(at, lobes, by->table->lobe_count, light,
                                                           frame->options.shadow_rays));
        sum = ltc_colour_add(sum, ltc_colour_product(lit, spot->radiances[i]), 1);
    }
    return sum;
}

/* Adds one surface's share of a pixel to every layer. */
static ltcfit_status add_hit(const shading *job, ltc_closure *closure, const ltc_hit *hit,
                             size_t pixel, float share, ltcfit_error *error) {
    ltc_frame *frame = job->frame;
    frame->glow[pixel] =
        ltc_colour_add(frame->glow[pixel], ltc_scene_glow(&job->scene, hit), share);
    if (!hit->reflects)
        return LTCFIT_OK;
    fragment at;
    at.closure = closure;
    at.seed = pixel;
    ltc_scene_spot(&job->scene, hit, &at.spot);
    const bool fewer = frame->hurried && at.spot.point.roughness > 0.3;
    const ltc_truth_plan plan = {.lobe_samples = frame->options.samples / (fewer ? 4 : 1),
                                 .light_samples = frame->options.samples,
                                 .seed = pixel,
                                 .is_hidden = at.spot.blocker_count > 0 ? is_hidden : NULL,
                                 .scene = &at.spot};
    ltc_closure_move(closure, frame->brdf, at.spot.point);
    ltc_integrate_lights(closure, at.spot.lights, (size_t)at.spot.light_count, &plan, at.truths,
                         &at.whole);
    for (int method = 0; method < method_count(frame); method++) {
        ltc_colour *sum = &frame->lit[method][pixel];
        *sum = ltc_colour_add(*sum, shade_fragment(frame, method, &at), share);
    }
    return ltc_closure_status(closure, error);
}

/* As in multisampling, each surface in a pixel is shaded once, at the ray nearest the centre. */
static ltcfit_status shade_pixel(const shading *job, ltc_closure *closure, int x, int y,
                                 ltcfit_error *error) {
    static const int offsets[COVERAGE][2] = {{1, -3}, {-1, 3},  {5, 1}, {-3, -5},
                                             {-5, 5}, {-7, -1}, {3, 7}, {7, -7}};
    const int width = job->frame->options.width;
    ltc_hit hits[COVERAGE];
    int rays[COVERAGE] = {0}, count = 0;
    for (int i = 0; i < COVERAGE; i++) {
        const ltc_hit hit = ltc_scene_trace(&job->scene, x + 0.5 + offsets[i][0] / 16.0,
                                            y + 0.5 + offsets[i][1] / 16.0);
        int known = 0;
        while (known < count && hits[known].object != hit.object)
            known++;
        if (known == count)
            hits[count++] = hit;
        rays[known]++;
    }
    for (int i = 0; i < count; i++)
        LTC_TRY(add_hit(job, closure, &hits[i], (size_t)y * (size_t)width + (size_t)x,
                        (float)rays[i] / COVERAGE, error));
    return LTCFIT_OK;
}

static ltcfit_status shade_row(void *context, size_t y, ltcfit_error *error) {
    const shading *job = context;
    ltc_closure closure; /* each hit moves it */
    ltc_closure_init(&closure, job->frame->brdf, (ltcfit_point){0}, job->isa);
    for (int x = 0; x < job->frame->options.width; x++)
        LTC_TRY(shade_pixel(job, &closure, x, (int)y, error));
    return LTCFIT_OK;
}

/* The mean of luminance, weighted by itself, is that of the highlights however small they are. */
static float exposure_of(const ltc_frame *frame) {
    double sum = 0, squares = 0;
    for (size_t pixel = 0; pixel < pixel_count(frame); pixel++) {
        const double luminance = ltc_luminance(frame->lit[0][pixel]);
        sum += luminance;
        squares += luminance * luminance;
    }
    return squares > 0 ? (float)(0.6 * sum / squares) : 1;
}

ltcfit_status ltc_frame_shade(ltc_frame *frame, const ltc_runner *runner, ltcfit_error *error) {
    frame->glow =
        calloc((size_t)(1 + method_count(frame)) * pixel_count(frame), sizeof(ltc_colour));
    if (!frame->glow)
        return LTC_OUT_OF_MEMORY(error);
    for (int method = 0; method < method_count(frame); method++)
        frame->lit[method] = frame->glow + (size_t)(1 + method) * pixel_count(frame);
    shading job = {.frame = frame, .isa = runner->runtime.isa};
    LTC_TRY(ltc_scene_create(&job.scene, &frame->options, frame->brdf, error));
    const ltcfit_status status =
        ltc_run(runner, (size_t)frame->options.height, shade_row, &job, error);
    ltcfit_pyramid_free(job.scene.texture);
    frame->exposure = exposure_of(frame);
    return status;
}

static float difference_at(const ltc_frame *frame, int method, size_t pixel) {
    return ltc_luminance(frame->lit[method][pixel]) - ltc_luminance(frame->lit[0][pixel]);
}

double ltc_frame_error(const ltc_frame *frame, int method) {
    double difference = 0, truth = 0;
    for (size_t pixel = 0; pixel < pixel_count(frame); pixel++) {
        difference += fabsf(difference_at(frame, method, pixel));
        truth += ltc_luminance(frame->lit[0][pixel]);
    }
    return difference == 0 ? 0 : difference / truth;
}

/* Linear in the shadows, and never quite white. */
static float toned(float x) { return x / sqrtf(1 + x * x); }

void ltc_frame_draw(const ltc_frame *frame, int method, bool difference, ltc_canvas *canvas,
                    int left, int top) {
    enum { STEPS = 512 };
    ltc_colour ramp[STEPS + 2]; /* the last is for NaN */
    for (int i = 0; i < STEPS + 2; i++)
        ramp[i] = ltc_ramp_at(&ltc_signed_ramp, i > STEPS ? NAN : (float)i / STEPS);
    const float gain = frame->exposure / (2 * LTC_DIFFERENCE_RANGE);
    size_t pixel = 0;
    for (int y = top; y < top + frame->options.height; y++)
        for (int x = left; x < left + frame->options.width; x++, pixel++) {
            const float t = 0.5f + gain * difference_at(frame, method, pixel);
            const ltc_colour c =
                ltc_colour_add(frame->glow[pixel], frame->lit[method][pixel], frame->exposure);
            canvas->pixels[y * canvas->width + x] =
                difference ? ramp[isnan(t) ? STEPS + 1 : (int)(STEPS * ltc_clampf(t, 0, 1) + 0.5f)]
                : frame->options.hdr ? c
                                     : (ltc_colour){toned(c.r), toned(c.g), toned(c.b)};
        }
}
