#include "io/picture.h"

#include "io/formats.h"

#ifndef LTC_HAVE_EXR
#define ltc_exr_read_picture NULL
#endif

/* Profiles of sRGB differ by this much, and values this far under 0 are only rounding. */
#define NEGLIGIBLE 0.002

static const struct {
    const char *magic;
    ltc_picture_reader *read;
} kinds[] = {{"\x89PNG", ltc_png_read_picture},
             {"v/1\x01", ltc_exr_read_picture},
             {"\xff\xd8\xff", ltc_stb_read_picture},
             {"#?R", ltc_stb_read_picture},
             {"BM", ltc_stb_read_picture}};

ltcfit_status ltc_picture_create(ltc_picture *picture, int64_t width, int64_t height,
                                 ltcfit_error *error) {
    const size_t most = picture->most_texels ? picture->most_texels : LTC_MAX_PICTURE_TEXELS;
    if (width < 1 || height < 1 || width > LTCFIT_MAX_PICTURE_SIDE ||
        height > LTCFIT_MAX_PICTURE_SIDE || (size_t)(width * height) > most)
        return LTC_FAIL(error, LTCFIT_BAD_FILE,
                        "the picture has %.0f x %.0f texels; the limits are 1 to %d a side, and "
                        "%zu in all",
                        (double)width, (double)height, LTCFIT_MAX_PICTURE_SIDE, most);
    picture->width = (int)width;
    picture->height = (int)height;
    picture->rgb = calloc((size_t)(width * height), 3 * sizeof(float));
    return picture->rgb ? LTCFIT_OK : LTC_OUT_OF_MEMORY(error);
}

void ltc_picture_free(ltc_picture *picture) {
    free(picture->rgb);
    ltc_names_free(&picture->caveats);
}

static uint32_t exif_number(const uint8_t *exif, size_t at, int bytes) {
    const uint32_t value = ltc_big_endian(exif + at, bytes);
    return exif[0] == 'M' ? value : __builtin_bswap32(value) >> (32 - 8 * bytes);
}

int ltc_exif_orientation(const uint8_t *exif, size_t size) {
    enum { ENTRY = 12, ORIENTATION = 274 };
    const size_t directory = size >= 8 ? exif_number(exif, 4, 4) : size;
    for (size_t i = 0, at = directory + 2;
         directory < size && at + ENTRY <= size && i < exif_number(exif, directory, 2);
         i++, at += ENTRY)
        if (exif_number(exif, at, 2) == ORIENTATION && exif_number(exif, at + 8, 2) <= 8)
            return (int)exif_number(exif, at + 8, 2);
    return 0;
}

static size_t sample_at(ltc_samples samples, size_t index) {
    return samples.bytes == 1 ? ((const uint8_t *)samples.data)[index]
                              : ((const uint16_t *)samples.data)[index];
}

ltcfit_status ltc_picture_decode(ltc_picture *picture, ltc_samples samples,
                                 const ltc_colour_space *space, ltcfit_error *error) {
    const size_t top = samples.bytes == 1 ? 255 : 65535, channels = (size_t)samples.channels;
    float *linear = malloc((top + 1) * sizeof *linear);
    if (!linear)
        return LTC_OUT_OF_MEMORY(error);
    for (size_t i = 0; i <= top; i++)
        linear[i] = (float)ltc_linear_value(space, (double)i / (double)top);
    const int turn = samples.orientation;
    const bool transposed = turn > 4, flip_x = turn == 2 || turn == 3 || turn > 6,
               flip_y = turn == 3 || turn == 4 || turn == 6 || turn == 7;
    const size_t width = (size_t)picture->width, height = (size_t)picture->height;
    for (size_t row = 0, at = 0; row < height; row++)
        for (size_t column = 0; column < width; column++, at += channels) {
            const size_t x = flip_x ? width - 1 - column : column;
            const size_t y = flip_y ? height - 1 - row : row;
            float *texel = picture->rgb + 3 * (transposed ? x * height + y : y * width + x);
            const size_t alpha = channels % 2 ? top : sample_at(samples, at + channels - 1);
            for (size_t c = 0; c < 3; c++)
                texel[c] = linear[sample_at(samples, channels > 2 ? at + c : at)] *
                           ((float)alpha / (float)top);
        }
    picture->width = (int)(transposed ? height : width);
    picture->height = (int)(transposed ? width : height);
    free(linear);
    return LTCFIT_OK;
}

/* Changes to the primaries of sRGB, and leaves only values that a light can have. */
static ltcfit_status finish(ltc_picture *picture, const ltc_colour_space *space,
                            ltcfit_error *error) {
    const ltc_mat3 change = ltc_mat3_product(ltc_mat3_inverse(ltc_srgb().to_xyz), space->to_xyz);
    bool same = true;
    for (int i = 0; i < 9; i++) {
        if (!isfinite(change.m[i]))
            return LTC_FAIL(error, LTCFIT_BAD_FILE, "its primaries make no colour space");
        same &= fabs(change.m[i] - (i % 4 == 0)) < NEGLIGIBLE;
    }
    size_t negative = 0;
    float *texel = picture->rgb;
    for (int i = 0; i < picture->width * picture->height; i++, texel += 3) {
        const double r = texel[0], g = texel[1], b = texel[2];
        bool under = false;
        for (size_t c = 0; c < 3; c++) {
            const double *row = change.m + 3 * c;
            const float value = same ? texel[c] : (float)(row[0] * r + row[1] * g + row[2] * b);
            if (!isfinite(value))
                return LTC_FAIL(error, LTCFIT_BAD_FILE, "texel (%d, %d) is not finite",
                                i % picture->width, i / picture->width);
            under |= value < -NEGLIGIBLE;
            texel[c] = value > 0 ? value : 0;
        }
        negative += under;
    }
    if (!negative)
        return LTCFIT_OK;
    return ltc_names_add(&picture->caveats, error, "%zu of its texels %s; a light has 0 there",
                         negative,
                         same ? "had a negative value" : "lay outside the colours of sRGB");
}

ltcfit_status ltc_picture_read(const ltc_source *source, ltc_picture *picture,
                               ltcfit_error *error) {
    for (size_t i = 0; i < LTC_COUNT(kinds); i++) {
        if (strncmp(source->data, kinds[i].magic, strlen(kinds[i].magic)) != 0)
            continue;
        if (!kinds[i].read)
            return LTC_FAIL(error, LTCFIT_BAD_FILE, "this ltcfit was built without exr support");
        ltc_colour_space space = ltc_srgb();
        LTC_TRY(kinds[i].read(source, picture, &space, error));
        return finish(picture, &space, error);
    }
    return LTC_FAIL(error, LTCFIT_BAD_FILE, "it is not a " LTC_PICTURE_KINDS " picture");
}
