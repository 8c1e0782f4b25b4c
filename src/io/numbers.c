#include "io/text.h"

#include "base/runtime.h"
#include "io/image.h"

/* What %.9g writes for a size from 0.0001 to under 10, which most of a table has, several times
 * sooner. Its product with a power of ten up to 1e12 is exact in a double. */
static void put_small(char *at, double size) {
    int places = LTC_FLOAT_DIGITS - 1;
    for (size *= 1e8; size < 1e8; places++)
        size *= 10;
    uint32_t digits = (uint32_t)(size + 0.5);
    for (; places > 0 && digits % 10 == 0; places--)
        digits /= 10;
    at[places + 2] = '\0';
    for (int i = places + 1; i > 1; i--, digits /= 10)
        at[i] = (char)('0' + digits % 10);
    at[1] = places > 0 ? '.' : '\0';
    at[0] = (char)('0' + digits);
}

char *ltc_put_float(char *at, float value, ltc_literal literal) {
    const double size = fabsf(value);
    *at = '-';
    if (value == 0)
        memcpy(at + !!signbit(value), "0", 2);
    else if (size >= 1e-4 && size < 10)
        put_small(at + (value < 0), size);
    else
        ltc_format(at, LTC_NUMBER_SIZE, "%.*g", LTC_FLOAT_DIGITS, (double)value);
    const bool needs_point = literal != LTC_LITERAL_PLAIN && !strpbrk(at, ".e");
    at += strlen(at);
    if (needs_point) {
        *at++ = '.';
        *at++ = '0';
    }
    *at = 'f';
    return at + (literal == LTC_LITERAL_SUFFIX);
}

static char *put_value(char *at, const ltc_image *image, size_t index, ltc_literal literal) {
    if (literal == LTC_LITERAL_CODE) {
        ltc_format(at, LTC_NUMBER_SIZE, "%d", ltc_image_code(image, index));
        return at + strlen(at);
    }
    if (literal != LTC_LITERAL_HEX)
        return ltc_put_float(at, ltc_image_rounded(image, index), literal);
    const int code = ltc_image_code(image, index);
    *at++ = '0';
    *at++ = 'x';
    for (int shift = image->encoding == LTCFIT_ENCODING_UNORM8 ? 4 : 12; shift >= 0; shift -= 4)
        *at++ = "0123456789abcdef"[code >> shift & 15];
    return at;
}

static char *put_text(char *at, const char *text) {
    while (*text)
        *at++ = *text++;
    return at;
}

void ltc_write_number_line(ltc_text *out, const ltc_image *image, size_t first, size_t count,
                           const ltc_list_style *style) {
    char *start = ltc_text_reserve(out, (2 * count + 1) * LTC_NUMBER_SIZE), *at = start;
    if (!start)
        return;
    for (size_t i = 0; i < count; i++)
        at = put_value(put_text(at, i ? style->separator : style->line_start), image, first + i,
                       style->literal);
    const bool last = first + count == ltc_image_values(image) && style->last_line_end;
    at = put_text(at, last ? style->last_line_end : style->line_end);
    *at = '\0';
    out->size += (size_t)(at - start);
    ltc_text_flush(out, LTC_FLUSH_BYTES);
}

enum { PIECES = 32, LINES_A_PIECE = 512 };

/* A run of lines, in pieces that threads fill. */
typedef struct run {
    const ltc_image *image;
    const ltc_list_style *style;
    size_t first, per_line, values;
    ltc_text pieces[PIECES];
} run;

static ltcfit_status write_piece(void *context, size_t index, ltcfit_error *error) {
    (void)error;
    run *lines = context;
    ltc_text piece = lines->pieces[index];
    size_t first = lines->first + index * LINES_A_PIECE * lines->per_line;
    for (int line = 0; line < LINES_A_PIECE && first < lines->values; line++) {
        const size_t left = lines->values - first;
        ltc_write_number_line(&piece, lines->image, first,
                              left < lines->per_line ? left : lines->per_line, lines->style);
        first += lines->per_line;
    }
    lines->pieces[index] = piece;
    return LTCFIT_OK;
}

void ltc_write_numbers(ltc_text *out, const ltc_image *image, const ltc_list_style *style) {
    run lines = {.image = image,
                 .style = style,
                 .per_line = style->per_line ? style->per_line : (size_t)image->channels,
                 .values = ltc_image_values(image)};
    const ltc_runner runner =
        style->runner ? *style->runner : ltc_runner_of(&(ltcfit_runtime){.threads = 1});
    for (; lines.first < lines.values; lines.first += lines.per_line * LINES_A_PIECE * PIECES) {
        ltc_run(&runner, PIECES, write_piece, &lines, NULL);
        for (ltc_text *piece = lines.pieces; piece < lines.pieces + PIECES; piece++) {
            ltc_text_append(out, piece->data, piece->size);
            out->failed |= piece->failed;
            piece->size = 0;
            ltc_text_flush(out, LTC_FLUSH_BYTES);
        }
    }
    for (int i = 0; i < PIECES; i++)
        ltc_text_free(&lines.pieces[i]);
}
