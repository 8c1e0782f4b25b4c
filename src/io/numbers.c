#include "io/numbers.h"

#include "base/half.h"
#include "io/encoding.h"

#define TEN_POWERS(tens)                                                                       \
    1e##tens##0, 1e##tens##1, 1e##tens##2, 1e##tens##3, 1e##tens##4, 1e##tens##5, 1e##tens##6, \
        1e##tens##7, 1e##tens##8, 1e##tens##9
static const double powers[] = {TEN_POWERS(0), TEN_POWERS(1), TEN_POWERS(2), TEN_POWERS(3),
                                TEN_POWERS(4), TEN_POWERS(5), TEN_POWERS(6)};

/* x 10^exponent, for x of 0 or from 1 to 1e19; beyond a float's range it saturates. */
static double times_power(double x, int exponent) {
    const int last = (int)LTC_COUNT(powers) - 1, size = exponent < 0 ? -exponent : exponent;
    const double power = powers[size < last ? size : last];
    return exponent < 0 ? x / power : x * power;
}

/* The eight digits of a number under 1e8, as the bytes 0 to 9 with the first digit lowest. Each
 * step splits every part in two by a multiplication that divides. */
static uint64_t eight_digits(uint32_t number) {
    const uint64_t fours = number / 10000 | (uint64_t)(number % 10000) << 32;
    const uint64_t hundreds = (fours * 10486 >> 20) & 0x0000007f0000007f;
    const uint64_t twos = hundreds | (fours - 100 * hundreds) << 16;
    const uint64_t tens = (twos * 103 >> 10) & 0x000f000f000f000f;
    return tens | (twos - 10 * tens) << 8;
}

char *ltc_put_whole(char *at, uint32_t number) {
    uint64_t digits = eight_digits(number % 100000000);
    int length = 8;
    if (number >= 100000000) {
        if (number >= 1000000000)
            *at++ = (char)('0' + number / 1000000000);
        *at++ = (char)('0' + number / 100000000 % 10);
    } else {
        const int zeroes = __builtin_ctzll(digits | 1ULL << 56) / 8;
        digits >>= 8 * zeroes;
        length -= zeroes;
    }
    digits |= 0x3030303030303030;
    memcpy(at, &digits, sizeof digits);
    return at + length;
}

/* Finds few digits such that digits 10^exponent rounds to this positive float.
 *
 * The reals that round to it form an interval. Scaled to nine or ten digits, that interval holds
 * whole numbers; digits are dropped while it holds a multiple of ten. The interval is narrowed by
 * far more than a double's error, so a reader that goes through a double gets the same float. */
static uint32_t find_digits(float value, int *exponent) {
    const uint32_t bits = ltc_float_bits(value), biased = bits >> 23;
    const double below = (double)value - ltc_bits_float(bits - 1);
    const double above = (bits & 0x7fffff) == 0 && biased > 1 ? 2 * below : below;
    const int power_of_two = biased ? (int)biased - 127 : -95 - __builtin_clz(bits) - 23;
    *exponent = (power_of_two + 4096) * 1233 / 4096 - 1233 - 8; /* 1233 / 4096 is log10(2) */
    const double scale = times_power(1, -*exponent), middle = value * scale;
    uint32_t low = (uint32_t)(middle - 0.4999 * below * scale) + 1;
    uint32_t high = (uint32_t)(middle + 0.4999 * above * scale), tenfold = 0;
    uint32_t digits = (uint32_t)(middle + 0.5);
    for (uint32_t rest = (uint32_t)middle; (low + 9) / 10 <= high / 10; rest /= 10, ++*exponent) {
        low = (low + 9) / 10;
        high /= 10;
        tenfold = rest;
    }
    if (tenfold)
        digits = (tenfold + 5) / 10;
    return digits < low ? low : digits > high ? high : digits;
}

/* Writes a positive float, and says whether it looks like a whole number. */
static char *put_size(char *at, float size, bool *whole) {
    int exponent;
    char digits[32] = {0};
    const int length = (int)(ltc_put_whole(digits, find_digits(size, &exponent)) - digits);
    const int point = length + exponent; /* the digits before the point */
    *whole = exponent >= 0 && point <= 7;
    if (*whole)
        return ltc_put_whole(at, (uint32_t)size);
    if (point <= 0 && point > -4) {
        memcpy(at, "0.000000", 8); /* NOLINT(bugprone-not-null-terminated-result) */
        memcpy(at + 2 - point, digits, 16);
        return at + 2 - point + length;
    }
    const int before = point > 0 && exponent < 0 ? point : 1;
    memcpy(at, digits, 16);
    at[before] = '.';
    memcpy(at + before + 1, digits + before, 16);
    at += length + (length > before);
    if (before == point)
        return at;
    *at++ = 'e';
    if (point <= 0)
        *at++ = '-';
    return ltc_put_whole(at, (uint32_t)(point > 0 ? point - 1 : 1 - point));
}

char *ltc_put_float(char *at, float value, ltc_literal literal) {
    const float size = fabsf(value);
    bool whole = true;
    *at = '-';
    at += ltc_float_bits(value) >> 31;
    if (size == 0 || size == 1)
        *at++ = size == 0 ? '0' : '1';
    else
        at = put_size(at, size, &whole);
    if (whole && literal != LTC_LITERAL_PLAIN) {
        *at++ = '.';
        *at++ = '0';
    }
    *at = 'f';
    return at + (literal == LTC_LITERAL_SUFFIX);
}

static char *put_value(char *at, const ltc_image *image, size_t index, ltc_literal literal) {
    const bool as_code = literal == LTC_LITERAL_CODE || literal == LTC_LITERAL_HEX;
    if (!as_code && image->encoding == LTCFIT_ENCODING_FLOAT)
        return ltc_put_float(at, image->texels[index], literal);
    uint16_t code;
    ltc_image_codes(image, index, 1, &code);
    if (!as_code)
        return ltc_put_float(at, ltc_code_value(image, index % (size_t)image->channels, code),
                             literal);
    if (literal == LTC_LITERAL_CODE)
        return ltc_put_whole(at, code);
    *at++ = '0';
    *at++ = 'x';
    for (int shift = image->encoding == LTCFIT_ENCODING_UNORM8 ? 4 : 12; shift >= 0; shift -= 4)
        *at++ = "0123456789abcdef"[code >> shift & 15];
    return at;
}

static char *put_string(char *at, const char *string) {
    while (*string)
        *at++ = *string++;
    return at;
}

void ltc_write_number_line(ltc_text *out, const ltc_image *image, size_t first, size_t count,
                           const ltc_list_style *style) {
    const bool last = first + count == ltc_image_values(image) && style->last_line_end;
    const char *end = last ? style->last_line_end : style->line_end;
    char *at = ltc_text_reserve(out, count * (LTC_NUMBER_SIZE + strlen(style->separator)) +
                                         strlen(style->line_start) + strlen(end));
    if (!at)
        return;
    for (size_t i = 0; i < count; i++) {
        at = put_string(at, i ? style->separator : style->line_start);
        at = put_value(at, image, first + i, style->literal);
    }
    at = put_string(at, end);
    *at = '\0';
    out->size = (size_t)(at - out->data);
}

void ltc_write_numbers(ltc_text *out, const ltc_image *image, const ltc_list_style *style) {
    const size_t values = ltc_image_values(image);
    const size_t per_line = style->per_line ? style->per_line : (size_t)image->channels;
    ltc_text_reserve(out, 16 * values);
    for (size_t first = 0; first < values; first += per_line)
        ltc_write_number_line(out, image, first,
                              values - first < per_line ? values - first : per_line, style);
}

static const char *scan_special(const char *at, double *value) {
    static const char *const words[] = {"nan", "inf", "infinity"};
    for (size_t i = 0; i < LTC_COUNT(words); i++)
        if (ltc_starts_with_word(at, words[i])) {
            *value = i ? INFINITY : NAN;
            return at + strlen(words[i]);
        }
    return NULL;
}

static const char *scan_exponent(const char *at, int *exponent) {
    if ((*at | 0x20) != 'e')
        return at;
    const char *digit = at + 1 + (at[1] == '-' || at[1] == '+');
    if (!ltc_is_digit(*digit))
        return at;
    int size = 0;
    for (; ltc_is_digit(*digit); digit++)
        size = size < 10000 ? 10 * size + (*digit - '0') : size;
    *exponent += at[1] == '-' ? -size : size;
    return digit;
}

const char *ltc_scan_decimal(const char *at, char point, double *value) {
    if (!ltc_is_digit(at[*at == point]))
        return scan_special(at, value);
    const int64_t full = 100000000000000000; /* further digits are beyond a double */
    int64_t digits = 0;
    int exponent = 0;
    for (; ltc_is_digit(*at); at++)
        if (digits < full)
            digits = 10 * digits + (*at - '0');
        else
            exponent++;
    if (*at == point)
        for (at++; ltc_is_digit(*at); at++)
            if (digits < full) {
                digits = 10 * digits + (*at - '0');
                exponent--;
            }
    at = scan_exponent(at, &exponent);
    *value = times_power((double)digits, exponent);
    return at;
}
