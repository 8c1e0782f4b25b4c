/* Between an image's values and the little-endian numbers that files hold. */
#include "base/half.h"
#include "io/formats.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "files are read in the host's order");

static const char *const names[LTCFIT_ENCODINGS] = {"half", "float", "unorm16", "unorm8"};

const char *ltc_encoding_name(size_t encoding) {
    return encoding < LTCFIT_ENCODINGS ? names[encoding] : NULL;
}

size_t ltc_encoding_size(ltcfit_encoding encoding) {
    return encoding == LTCFIT_ENCODING_FLOAT ? 4 : encoding == LTCFIT_ENCODING_UNORM8 ? 1 : 2;
}

bool ltc_encoding_is_unorm(ltcfit_encoding encoding) {
    return encoding == LTCFIT_ENCODING_UNORM16 || encoding == LTCFIT_ENCODING_UNORM8;
}

static double top_code(const ltc_image *image) {
    return image->encoding == LTCFIT_ENCODING_UNORM8 ? 255 : 65535;
}

/* The UNORM code of a value, before rounding down and whether or not it is in range. */
static double unorm_position(const ltc_image *image, size_t index) {
    const size_t channel = index % (size_t)image->channels;
    const double value = image->texels[index];
    const double sample =
        image->mapped ? (value - image->bias[channel]) / image->scale[channel] : value;
    return sample * top_code(image) + 0.5;
}

float ltc_code_value(const ltc_image *image, size_t channel, uint16_t code) {
    if (!ltc_encoding_is_unorm(image->encoding))
        return ltc_half_to_float(code);
    const double sample = code / top_code(image);
    return (float)(image->mapped ? sample * image->scale[channel] + image->bias[channel] : sample);
}

uint16_t ltc_image_code(const ltc_image *image, size_t index) {
    if (!ltc_encoding_is_unorm(image->encoding))
        return ltc_half_from_float(image->texels[index]);
    const double position = unorm_position(image, index);
    return (uint16_t)(position > 65535 ? 65535 : position > 0 ? position : 0);
}

float ltc_image_rounded(const ltc_image *image, size_t index) {
    if (ltc_encoding_is_unorm(image->encoding))
        return ltc_code_value(image, index % (size_t)image->channels, ltc_image_code(image, index));
    const float value = image->texels[index];
    return image->encoding == LTCFIT_ENCODING_HALF ? ltc_round_to_half(value) : value;
}

void ltc_image_apply_mapping(ltc_image *image, const float *scale, const float *bias) {
    const size_t values = ltc_image_values(image), channels = (size_t)image->channels;
    const ltc_image samples = *image;
    memcpy(image->scale, scale, channels * sizeof *scale);
    memcpy(image->bias, bias, channels * sizeof *bias);
    image->mapped = true;
    for (size_t i = 0; i < values; i++)
        image->texels[i] = ltc_code_value(image, i % channels, ltc_image_code(&samples, i));
}

void ltc_image_round(ltc_image *image) {
    for (size_t i = 0, values = ltc_image_values(image); i < values; i++)
        image->texels[i] = ltc_image_rounded(image, i);
}

ltcfit_status ltc_image_check_range(const ltc_image *image, ltcfit_error *error) {
    const size_t values = ltc_image_values(image), channels = (size_t)image->channels;
    const bool unorm = ltc_encoding_is_unorm(image->encoding);
    const float limit = image->encoding == LTCFIT_ENCODING_HALF ? 65520 : INFINITY;
    for (size_t i = 0; i < values; i++) {
        const double position = unorm ? unorm_position(image, i) : 0;
        if (!(fabsf(image->texels[i]) < limit && position >= 0 && position < top_code(image) + 1))
            return LTC_FAIL(error, LTCFIT_BAD_CALL,
                            "channel %zu of texel %zu is %g, which %s cannot hold%s", i % channels,
                            i / channels, (double)image->texels[i], names[image->encoding],
                            isfinite(image->texels[i]) ? "; floats can" : " in a table");
    }
    return LTCFIT_OK;
}

void ltc_image_encode(const ltc_image *image, ltc_text *out) {
    const size_t values = ltc_image_values(image), size = ltc_encoding_size(image->encoding);
    if (image->encoding == LTCFIT_ENCODING_FLOAT) {
        ltc_text_append(out, image->texels, values * size);
        return;
    }
    uint8_t *at = (uint8_t *)ltc_text_reserve(out, values * size);
    if (!at)
        return;
    for (size_t i = 0; i < values; i++, at += size) {
        const uint16_t code = ltc_image_code(image, i);
        memcpy(at, &code, sizeof code); /* a byte's upper half is 0, and the next one covers it */
    }
    *at = '\0';
    out->size += values * size;
}

void ltc_image_decode(ltc_image *image, const void *bytes) {
    const size_t values = ltc_image_values(image), channels = (size_t)image->channels;
    const size_t size = ltc_encoding_size(image->encoding);
    if (image->encoding == LTCFIT_ENCODING_FLOAT) {
        memcpy(image->texels, bytes, values * size);
        return;
    }
    const uint8_t *at = bytes;
    for (size_t i = 0; i < values; i += channels)
        for (size_t channel = 0; channel < channels; channel++, at += size)
            image->texels[i + channel] =
                ltc_code_value(image, channel, (uint16_t)(size == 1 ? at[0] : at[0] | at[1] << 8));
}

static char *put_list(char *at, const char *label, const float *values, int count) {
    while (*label)
        *at++ = *label++;
    for (int i = 0; i < count; i++) {
        *at++ = ' ';
        at = ltc_put_float(at, values[i], LTC_LITERAL_PLAIN);
    }
    return at;
}

#define MAPPING_RULE "%s: value = sample * scale + bias;"

void ltc_mapping_format(const ltc_image *image, char line[LTC_MAPPING_SIZE]) {
    static const float ones[] = {1, 1, 1, 1}, zeroes[] = {0, 0, 0, 0};
    ltc_format(line, LTC_MAPPING_SIZE, MAPPING_RULE, names[image->encoding]);
    char *at = line + strlen(line);
    at = put_list(at, " scale", image->mapped ? image->scale : ones, image->channels);
    at = put_list(at, "; bias", image->mapped ? image->bias : zeroes, image->channels);
    *at = '\0';
}

/* Returns how many numbers follow the label. */
static int scan_list(const char **at, const char *label, float *values) {
    if (strncmp(*at, label, strlen(label)) != 0)
        return 0;
    *at += strlen(label);
    int count = 0;
    for (double value; count < LTC_TEXTURE_CHANNELS && **at == ' '; count++) {
        const char *end = ltc_scan_number(*at + 1, &value);
        if (!end || !(fabs(value) <= FLT_MAX))
            break;
        values[count] = (float)value;
        *at = end;
    }
    return count;
}

bool ltc_mapping_parse(const char *text, size_t size, ltc_image *image) {
    char line[LTC_MAPPING_SIZE] = "", rule[LTC_MAPPING_SIZE];
    memcpy(line, text, size < sizeof line ? size : sizeof line - 1);
    ltc_image found = *image;
    found.encoding = strncmp(line, "unorm8", 6) ? LTCFIT_ENCODING_UNORM16 : LTCFIT_ENCODING_UNORM8;
    ltc_format(rule, sizeof rule, MAPPING_RULE " scale", names[found.encoding]);
    const char *at = line;
    found.channels = scan_list(&at, rule, found.scale);
    found.mapped = found.channels > 0 && scan_list(&at, "; bias", found.bias) == found.channels;
    if (found.mapped)
        *image = found;
    return found.mapped;
}
