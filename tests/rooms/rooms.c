/* Draws seeded rooms with a table's shader and with ground truth, and prints as JSON how the
 * pictures differ to a viewer. docs/accuracy.md defines the figures.
 *
 *     rooms FOLDER SHAPE BRDF_SAMPLES SEED ROOMS [SHEET.png [TRUTH]]
 *
 * TRUTH is a file that keeps the ground truth for later runs with the same BRDF and arguments. The
 * sheet shows the worst pictures, each beside its truth and their difference. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#include <stb_image_write.h>

#include "study.h"

enum { WIDTH = 54, HEIGHT = 36, PIXELS = WIDTH * HEIGHT, ROW = 2048 };
enum { WORST = 12, ZOOM = 4, SHEET_COLUMNS = 2 };

/* A room at each roughness as each material. A pixel that sees no surface is negative. */
typedef float pictures[LEVELS][MATERIALS][PIXELS];

typedef struct score {
    double pixels, error, truth, visible, glaring, difference, worst, over_stock, seams, rows;
} score;

typedef struct ranked {
    double difference, exposure;
    int room, level, material;
} ranked;

static void draw(const study *s, int source, const room *scene, pictures out) {
    for (int i = 0; i < PIXELS; i++) {
        const int row = i / WIDTH;
        room_pixel pixel;
        const bool seen = room_trace(scene, (i % WIDTH + 0.5) / WIDTH, (row + 0.5) / HEIGHT,
                                     s->anisotropic, &pixel);
        const double diffuse = seen ? study_diffuse(s, source, &pixel) : 0;
        for (int level = 0; level < LEVELS; level++) {
            float radiance[MATERIALS] = {-1, -1};
            if (seen)
                study_shade(s, source, &pixel, level, diffuse, radiance);
            for (int m = 0; m < MATERIALS; m++)
                out[level][m][i] = radiance[m];
        }
    }
}

/* CIE L* after Reinhard's curve. What is not a radiance is far from any that is. */
static double lightness(double radiance) {
    const float y = (float)(radiance / (1 + radiance));
    return !(y >= 0) ? 1000 : y > 216.0f / 24389 ? 116 * cbrtf(y) - 16 : y * 24389 / 27;
}

/* The factor that gives the truth a mean of 0.18. */
static double exposure_of(const float *truth) {
    double sum = 1e-30, count = 0;
    for (int i = 0; i < PIXELS; i++)
        if (truth[i] >= 0)
            sum += truth[i], count++;
    return 0.18 * count / sum;
}

/* Adds a picture to a score, and returns its mean difference in L*. */
static double compare(const float *drawn, const float *truth, double exposure, score *total) {
    double sum = 0, count = 0;
    for (int i = 0; i < PIXELS; i++) {
        if (truth[i] < 0)
            continue;
        const double difference =
            fabs(lightness(drawn[i] * exposure) - lightness(truth[i] * exposure));
        sum += difference, count++;
        total->visible += difference > 2.3;
        total->glaring += difference > 10;
        total->error += fabsf(drawn[i] - truth[i]) * exposure;
        total->truth += truth[i] * exposure;
    }
    total->pixels += count;
    total->difference += sum;
    total->worst = fmax(total->worst, sum / count);
    return sum / count;
}

/* Looks along a row of the floor for a step of over 0.5 in L* beyond both neighbours' slopes. */
static void find_seams(const study *s, const room *scene, double exposures[LEVELS][MATERIALS],
                       score totals[MATERIALS]) {
    static double values[LEVELS][MATERIALS][ROW];
    int run = 0; /* pixels of floor on one side of the light's plane */
    bool side = false, seams[LEVELS][MATERIALS] = {{false}};
    for (int i = 0; i < ROW; i++) {
        room_pixel pixel;
        if (!room_trace(scene, (i + 0.5) / ROW, scene->seam_row, s->anisotropic, &pixel) ||
            !pixel.floor) {
            run = 0;
            continue;
        }
        run = pixel.in_front == side ? run + 1 : 1;
        side = pixel.in_front;
        const double diffuse = study_diffuse(s, OURS, &pixel);
        for (int level = 0; level < LEVELS; level++) {
            float radiance[MATERIALS];
            study_shade(s, OURS, &pixel, level, diffuse, radiance);
            for (int m = 0; m < MATERIALS; m++) {
                double *v = &values[level][m][i];
                *v = lightness(radiance[m] * exposures[level][m]);
                if (run < 4)
                    continue;
                const double before = v[-2] - v[-3], step = v[-1] - v[-2], after = v[0] - v[-1];
                seams[level][m] |= step > fmax(before, after) + 0.5;
                seams[level][m] |= step < fmin(before, after) - 0.5;
            }
        }
    }
    for (int level = 0; level < LEVELS; level++)
        for (int m = 0; m < MATERIALS; m++)
            totals[m].seams += seams[level][m], totals[m].rows++;
}

/* Ours, the truth, and their difference: red is too bright and blue too dark, in full at 10 L*. */
static bool write_sheet(const study *s, uint64_t seed, const ranked *worst, const char *path) {
    enum { W = WIDTH * ZOOM, H = HEIGHT * ZOOM };
    static unsigned char sheet[WORST / SHEET_COLUMNS][H][SHEET_COLUMNS][3][W][3];
    for (int k = 0; k < WORST; k++) {
        const ranked *it = &worst[k];
        const room scene = room_of(seed, it->room, s->shape);
        fprintf(stderr, "room %d, roughness %g, %s: %.2f\n", it->room, roughnesses[it->level],
                it->material == METAL ? "metal" : "dielectric", it->difference);
        for (int i = 0; i < W * H; i++) {
            const int x = i % W, y = i / W;
            room_pixel pixel;
            if (!room_trace(&scene, (x + 0.5) / W, (y + 0.5) / H, s->anisotropic, &pixel))
                continue;
            unsigned char(*panels)[W][3] = sheet[k / SHEET_COLUMNS][y][k % SHEET_COLUMNS];
            double values[2];
            for (int panel = 0; panel < 2; panel++) {
                const int source = panel ? TRUTH : OURS;
                float radiance[MATERIALS];
                study_shade(s, source, &pixel, it->level, study_diffuse(s, source, &pixel),
                            radiance);
                values[panel] = lightness(radiance[it->material] * it->exposure);
                memset(panels[panel][x], (int)fmin(2.55 * values[panel], 255), 3);
            }
            const double difference = values[0] - values[1];
            memset(panels[2][x], (int)fmax(255 - 25.5 * fabs(difference), 0), 3);
            panels[2][x][difference > 0 ? 0 : 2] = 255;
        }
    }
    return stbi_write_png(path, SHEET_COLUMNS * 3 * W, WORST / SHEET_COLUMNS * H, 3, sheet, 0);
}

static void rank(ranked worst[WORST], ranked picture) {
    for (int k = 0; k < WORST; k++) {
        if (picture.difference > worst[k].difference) {
            const ranked displaced = worst[k];
            worst[k] = picture;
            picture = displaced;
        }
    }
}

static void score_room(const study *s, uint64_t seed, int index, FILE *kept,
                       score totals[MATERIALS], score stock[MATERIALS], ranked worst[WORST]) {
    static pictures drawn[SOURCES];
    const room scene = room_of(seed, index, s->shape);
    const long offset = index * (long)sizeof(pictures);
    if (!kept || fseek(kept, offset, SEEK_SET) || !fread(drawn[TRUTH], sizeof(pictures), 1, kept)) {
        draw(s, TRUTH, &scene, drawn[TRUTH]);
        if (kept && !fseek(kept, 0, SEEK_END))
            fwrite(drawn[TRUTH], sizeof(pictures), 1, kept);
    }
    for (int source = OURS; source <= STOCK; source++)
        draw(s, source, &scene, drawn[source]);
    double exposures[LEVELS][MATERIALS];
    for (int level = 0; level < LEVELS; level++) {
        for (int m = 0; m < MATERIALS; m++) {
            const float *truth = drawn[TRUTH][level][m];
            const double exposure = exposures[level][m] = exposure_of(truth),
                         ours = compare(drawn[OURS][level][m], truth, exposure, &totals[m]);
            rank(worst, (ranked){ours, exposure, index, level, m});
            totals[m].over_stock =
                fmax(totals[m].over_stock,
                     ours - compare(drawn[STOCK][level][m], truth, exposure, &stock[m]));
        }
    }
    if (!scene.bumpy)
        find_seams(s, &scene, exposures, totals);
}

static void print(const score totals[MATERIALS], const score stock[MATERIALS]) {
    for (int m = 0; m < MATERIALS; m++) {
        const score *t = &totals[m];
        printf("%s\"%s\": {\"error\": %.4f, \"mean\": %.4f, \"visible\": %.5f, \"glaring\": %.6f, "
               "\"worst\": %.2f, \"over_stock\": %.2f, \"seams\": %.3f, "
               "\"stock\": {\"visible\": %.5f, \"glaring\": %.6f, \"worst\": %.2f}}",
               m ? ",\n " : "{", m == METAL ? "metal" : "dielectric", t->error / t->truth,
               t->difference / t->pixels, t->visible / t->pixels, t->glaring / t->pixels, t->worst,
               t->over_stock, t->seams / fmax(t->rows, 1), stock[m].visible / t->pixels,
               stock[m].glaring / t->pixels, stock[m].worst);
    }
    puts("}");
}

static int fail(const char *message) {
    fprintf(stderr, "rooms: %s\n", message);
    return 2;
}

int main(int count, char **words) {
    if (count < 6)
        return fail("give FOLDER SHAPE BRDF_SAMPLES SEED ROOMS [SHEET.png [TRUTH]]");
    study s;
    if (!study_open(&s, words[1], words[2], (int)strtol(words[3], NULL, 10)))
        return 2;
    const uint64_t seed = strtoull(words[4], NULL, 10);
    FILE *kept = count > 7 ? fopen(words[7], "a+b") : NULL;
    score totals[MATERIALS] = {{0}}, stock[MATERIALS] = {{0}};
    ranked worst[WORST] = {{0}};
    for (int index = 0; index < strtol(words[5], NULL, 10); index++)
        score_room(&s, seed, index, kept, totals, stock, worst);
    print(totals, stock);
    const bool written = (count <= 7 || (kept && !fclose(kept))) &&
                         (count <= 6 || !*words[6] || write_sheet(&s, seed, worst, words[6]));
    ltcfit_loaded_free(&s.loaded);
    return written ? 0 : fail("cannot write a file");
}
