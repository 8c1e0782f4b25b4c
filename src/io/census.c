#include "io/census.h"

#include <string.h>

#include "base/system.h"
#include "io/scanner.h"

enum {
    CHUNK = 1 << 15,
    SMALL_TEXT = 1 << 26, /* too short to pass a limit on values, and cheap to hold */
    SLACK = 1 << 16       /* for digits and brackets in comments */
};

typedef struct census {
    size_t numbers, in_array, statements;
    int64_t depth;
} census;

/* `text` has two earlier characters before it. A number starts at a digit that continues no word,
 * fraction or exponent. The loop has no branch, so that it vectorises. */
static void count_chunk(const unsigned char *text, size_t size, census *tally) {
    uint16_t numbers = 0, opened = 0, closed = 0, statements = 0;
    for (const unsigned char *at = text; at < text + size; at++) {
        const unsigned char before = at[-1], folded = at[0] | 0x20;
        const bool digit = (unsigned char)(at[0] - '0') < 10;
        const bool inside = ((unsigned char)(before - '0') < 10) |
                            ((unsigned char)((before | 0x20) - 'a') < 26) | (before == '.') |
                            (((before == '-') | (before == '+')) & ((at[-2] | 0x20) == 'e'));
        numbers = (uint16_t)(numbers + (digit & !inside));
        opened = (uint16_t)(opened + (folded == '{')); /* or [ */
        closed = (uint16_t)(closed + (folded == '}'));
        statements = (uint16_t)(statements + ((((before | 0x20) == '}') & (at[0] == ';')) |
                                              ((before == '"') & (at[0] == ':'))));
    }
    const bool new_array = memchr(text, '=', size) || memchr(text, ':', size);
    tally->numbers += numbers;
    tally->statements += statements;
    tally->in_array = new_array ? 0 : tally->in_array + numbers;
    tally->depth += opened - closed;
}

static ltcfit_status skim(FILE *file, const ltc_images *images, ltcfit_error *error) {
    unsigned char buffer[2 + CHUNK] = {0};
    census tally = {0};
    for (size_t size; (size = fread(buffer + 2, 1, CHUNK, file)) > 0;) {
        count_chunk(buffer + 2, size, &tally);
        memmove(buffer, buffer + size, 2);
        if (tally.in_array > SLACK)
            LTC_TRY(ltc_images_admit(images, tally.in_array - SLACK, error));
        if (tally.numbers > LTC_MAX_FILE_VALUES + SLACK || tally.statements > SLACK)
            return LTC_FAIL(error, LTCFIT_BAD_FILE, LTC_TOO_MANY_ARRAYS, LTC_MAX_IMAGES,
                            LTC_MAX_FILE_VALUES);
        if (tally.depth > SLACK)
            return LTC_FAIL(error, LTCFIT_BAD_FILE, LTC_TOO_DEEP, LTC_MAX_NESTING);
    }
    return LTCFIT_OK;
}

ltcfit_status ltc_take_census(const char *path, ltcfit_format format, ltcfit_encoding raw_encoding,
                              size_t size, const ltc_images *images, ltcfit_error *error) {
    /* Raw values may yet turn out to be floats, so they get the room of that many. */
    if (format == LTCFIT_FORMAT_RAW && size >= sizeof(float)) {
        LTC_TRY(ltc_images_admit(images, size / sizeof(float), error));
        return ltc_check_value_count((double)size / (double)ltc_encoding_size(raw_encoding), error);
    }
    if (!(ltc_container_of(format)->flags & LTC_IS_TEXT))
        return size <= LTC_MAX_BINARY_BYTES
                   ? LTCFIT_OK
                   : LTC_FAIL(error, LTCFIT_BAD_FILE, "the file is past the limit of %zu bytes",
                              LTC_MAX_BINARY_BYTES);
    FILE *file = size > SMALL_TEXT ? ltc_file_open(path, LTC_OPEN_READ) : NULL;
    if (!file)
        return LTCFIT_OK;
    const ltcfit_status status = skim(file, images, error);
    fclose(file);
    return status;
}
