#include "light/pyramid.h"

_Static_assert(LTCFIT_MAX_PICTURE_SIDE >> LTC_MAX_LEVELS == 0, "too few levels");

/* A level's texel is the mean of the last level under a box whose sides slope over this many of its
 * own texels: for an even side, the weights 1 3 4 4 3 1. Neighbouring boxes add up to 1, so every
 * level has the picture's mean. A sharper filter would let the texels' grid show in reflections. */
#define SLOPE 2.0

/* The integral of such a side, up to t. */
static double side_integral(double t) {
    return t > SLOPE / 2 ? t : pow(fmax(t + SLOPE / 2, 0), 2) / (2 * SLOPE);
}

static double box_integral(double t) { return side_integral(t + 0.5) - side_integral(t - 0.5); }

static size_t floats_in(int width, int height) { return 3 * (size_t)width * (size_t)height; }

/* Filters `blocks` runs of `from` items down to `to` items, each item `size` floats. The picture is
 * mirrored at its border. */
static void shrink(const float *in, int from, float *out, int to, size_t size, size_t blocks) {
    const double ratio = (double)from / to;
    for (int i = 0; i < to; i++) {
        const int first = (int)floor((i - SLOPE / 2) * ratio),
                  end = (int)ceil((i + 1 + SLOPE / 2) * ratio);
        for (int k = first; k < end; k++) {
            const float weight = (float)(box_integral((k + 1) / ratio - i - 0.5) -
                                         box_integral(k / ratio - i - 0.5));
            const int wrapped = (k + 4 * from) % (2 * from);
            const int source = wrapped < from ? wrapped : 2 * from - 1 - wrapped;
            for (size_t block = 0; block < blocks; block++)
                for (size_t n = 0; n < size; n++)
                    out[(block * (size_t)to + (size_t)i) * size + n] +=
                        weight * in[(block * (size_t)from + (size_t)source) * size + n];
        }
    }
}

static bool add_level(ltcfit_pyramid *pyramid) {
    const ltc_level *last = &pyramid->levels[pyramid->level_count - 1];
    ltc_level *next = &pyramid->levels[pyramid->level_count++];
    next->width = last->width > 1 ? last->width / 2 : 1;
    next->height = last->height > 1 ? last->height / 2 : 1;
    next->rgb = calloc(floats_in(next->width, next->height), sizeof(float));
    LTC_OWNED float *rows = ltc_allocate(floats_in(last->width, next->height), sizeof(float));
    const bool made = next->rgb && rows;
    if (made) {
        shrink(last->rgb, last->height, rows, next->height, floats_in(last->width, 1), 1);
        shrink(rows, last->width, next->rgb, next->width, 3, (size_t)next->height);
    }
    return made;
}

ltcfit_status ltcfit_pyramid_create(const float *rgb, int width, int height,
                                    ltcfit_pyramid **pyramid, ltcfit_error *error) {
    LTC_NEED(error, pyramid);
    *pyramid = NULL;
    LTC_NEED(error, rgb);
    const int side = width > height ? width : height;
    if (width < 1 || height < 1 || side > LTCFIT_MAX_PICTURE_SIDE)
        return LTC_FAIL(error, LTCFIT_BAD_CALL,
                        "a light's texture has 1 to %d texels a side, not %d x %d",
                        LTCFIT_MAX_PICTURE_SIDE, width, height);
    const float *value = rgb;
    for (int y = 0; y < height; y++)
        for (int i = 0; i < 3 * width; i++, value++)
            if (!isfinite(*value) || *value < 0)
                return LTC_FAIL(error, LTCFIT_BAD_CALL,
                                "texel (%d, %d) of the light's texture is negative or not finite",
                                i / 3, y);
    const size_t count = floats_in(width, height);
    ltcfit_pyramid *made = calloc(1, sizeof *made);
    if (!made)
        return LTC_OUT_OF_MEMORY(error);
    made->levels[made->level_count++] = (ltc_level){width, height, malloc(count * sizeof *rgb)};
    bool whole = made->levels[0].rgb;
    if (whole)
        memcpy(made->levels[0].rgb, rgb, count * sizeof *rgb);
    while (whole && side >> made->level_count)
        whole = add_level(made);
    if (!whole) {
        ltcfit_pyramid_free(made);
        return LTC_OUT_OF_MEMORY(error);
    }
    *pyramid = made;
    return LTCFIT_OK;
}

void ltcfit_pyramid_free(ltcfit_pyramid *pyramid) {
    for (int level = 0; pyramid && level < pyramid->level_count; level++)
        free(pyramid->levels[level].rgb);
    free(pyramid);
}

const float *ltcfit_pyramid_level(const ltcfit_pyramid *pyramid, int level, int *width,
                                  int *height) {
    if (!pyramid || !width || !height || level < 0 || level >= pyramid->level_count)
        return NULL;
    *width = pyramid->levels[level].width;
    *height = pyramid->levels[level].height;
    return pyramid->levels[level].rgb;
}

/* The two of `count` items round a position, and the second's weight. A NaN reads the first. */
static double bracket(double position, int count, int indices[2]) {
    const double held = position > 0 ? (position < count - 1 ? position : count - 1) : 0;
    indices[0] = (int)held;
    indices[1] = indices[0] + (indices[0] < count - 1);
    return held - indices[0];
}

static void add_bilinear(const ltc_level *level, double s, double t, double weight, double rgb[3]) {
    int x[2], y[2];
    const double right = bracket(s * level->width - 0.5, level->width, x),
                 up = bracket(t * level->height - 0.5, level->height, y);
    for (int j = 0; j < 2; j++)
        for (int i = 0; i < 2; i++) {
            const float *texel = level->rgb + floats_in(level->width, y[j]) + 3 * x[i];
            const double share = weight * (i ? right : 1 - right) * (j ? up : 1 - up);
            for (int channel = 0; channel < 3; channel++)
                rgb[channel] += share * texel[channel];
        }
}

void ltc_pyramid_read(const ltcfit_pyramid *pyramid, double s, double t, double level,
                      double rgb[3]) {
    int levels[2];
    const double coarse = bracket(level, pyramid->level_count, levels);
    rgb[0] = rgb[1] = rgb[2] = 0;
    add_bilinear(&pyramid->levels[levels[0]], s, t, 1 - coarse, rgb);
    if (coarse > 0)
        add_bilinear(&pyramid->levels[levels[1]], s, t, coarse, rgb);
}
