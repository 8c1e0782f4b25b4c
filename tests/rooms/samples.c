/* What tune.py scores: pixels drawn at random from rooms, and the lights of `ltcfit check`. */
#include <math.h>
#include <stdlib.h>

#include "check/check.h"
#include "study.h"

typedef struct samples {
    study study;
    int pixel_count, light_count;
    room_pixel *pixels;
    ltcfit_point *points;
    ltc_test_lights *placed;
} samples;

enum { LIGHTS = 8 }; /* at each point */

static void place_lights(samples *all, uint64_t seed) {
    static const ltcfit_test_light kinds[LTCFIT_SHAPES] = {LTCFIT_TEST_RECT, LTCFIT_TEST_DISK,
                                                           LTCFIT_TEST_SPHERE, LTCFIT_TEST_TUBE,
                                                           LTCFIT_TEST_POLYGON};
    const study *s = &all->study;
    const ltcfit_check_options options = {.lights = LIGHTS, .light = kinds[s->shape]};
    ltc_sobol_point *numbers = ltc_sobol_points((size_t)(all->light_count / LIGHTS), seed);
    for (int i = 0; numbers && i < all->light_count / LIGHTS; i++) {
        all->points[i] =
            ltc_test_point(&numbers[i], s->anisotropic, ltc_least_roughness(s->anisotropic), 1);
        ltc_closure closure;
        ltc_closure_init(&closure, &s->brdf, all->points[i], LTCFIT_ISA_BASELINE);
        ltc_place_lights(&numbers[i], &closure, &options, NULL, seed + (uint64_t)i,
                         &all->placed[i]);
    }
    free(numbers);
}

/* The samples last as long as the process, which ends if they cannot be made. */
samples *samples_draw(const char *folder, const char *shape, int brdf_samples, int seed, int rooms,
                      int pixels_a_room, int lights) {
    samples *all = calloc(1, sizeof *all);
    if (!all || !study_open(&all->study, folder, shape, brdf_samples))
        abort();
    all->pixel_count = rooms * pixels_a_room;
    all->light_count = lights;
    all->pixels = calloc((size_t)all->pixel_count, sizeof *all->pixels);
    all->points = calloc((size_t)lights / LIGHTS, sizeof *all->points);
    all->placed = calloc((size_t)lights / LIGHTS, sizeof *all->placed);
    if (!all->pixels || !all->points || !all->placed)
        abort();
    for (int i = 0, tried = 0; i < all->pixel_count; tried++) {
        const room scene = room_of((uint64_t)seed, i / pixels_a_room, all->study.shape);
        double unused; /* the steps are those of Roberts' R2 sequence */
        i += room_trace(&scene, modf(tried * 0.7548776662, &unused),
                        modf(tried * 0.5698402910, &unused), all->study.anisotropic,
                        &all->pixels[i]);
    }
    place_lights(all, (uint64_t)seed);
    return all;
}

/* Light i of those that fill about half of the sky: walls at any bearing, which lean either way. */
static ltcfit_light wall(int i) {
    const double bearing = 2.399963 * i, lean = 0.9 * sin(1.324718 * i), x = cos(bearing),
                 y = sin(bearing);
    return (ltcfit_light){.shape = LTCFIT_SHAPE_RECT,
                          .center = {x, y, 0},
                          .u = {-20 * y, 20 * x, 0},
                          .v = {20 * x * sin(lean), 20 * y * sin(lean), 20 * cos(lean)}};
}

/* Each pixel's radiances, and then the value and Fresnel part of each light, and of a wall at each
 * of the lights' points. */
void samples_shade(const samples *all, int source, float (*pixels)[LEVELS][MATERIALS],
                   float (*lights)[2]) {
    const study *s = &all->study;
    for (int i = 0; i < all->pixel_count; i++) {
        const double diffuse = study_diffuse(s, source, &all->pixels[i]);
        for (int level = 0; level < LEVELS; level++)
            study_shade(s, source, &all->pixels[i], level, diffuse, pixels[i][level]);
    }
    for (int i = 0; i < all->light_count + all->light_count / LIGHTS; i++) {
        const int at = i < all->light_count ? i / LIGHTS : i - all->light_count;
        const ltcfit_light light =
            i < all->light_count ? all->placed[at].lights[i % LIGHTS] : wall(at);
        const ltcfit_response lit = study_reflect(s, source, all->points[at], &light);
        lights[i][0] = (float)lit.value[0];
        lights[i][1] = (float)lit.fresnel[0];
    }
}
