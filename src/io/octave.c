/* Octave's text format. A matrix under "rows" and "columns" is listed by rows. One under "ndims"
 * is listed with its first index fastest, so we write our dimensions in reverse: in Octave, an
 * image is indexed (channel, column, row). */
#include "io/formats.h"

ltcfit_status ltc_octave_write(const ltc_document *document, ltc_text *out, ltcfit_error *error) {
    (void)error;
    static const ltc_list_style style = {.line_start = " ", .line_end = "\n", .separator = " "};
    ltc_text_puts(out, "# Created by ltcfit. Arrays are indexed (channel, column, row).\n");
    /* The bar keeps a line of the note from being read as a keyword. */
    ltc_write_comment(out, "# | ", document->note);
    for (const ltc_image *image = document->images; image < document->images + document->count;
         image++) {
        size_t shape[LTC_MAX_RANK];
        const int rank = ltc_image_shape(image, shape);
        ltc_text_printf(out, "# name: %s\n# type: matrix\n# ndims: %d\n", image->name, rank);
        for (int i = rank - 1; i >= 0; i--)
            ltc_text_printf(out, " %zu", shape[i]);
        ltc_text_puts(out, "\n");
        ltc_write_numbers(out, image, &style);
        ltc_text_puts(out, "\n");
    }
    return LTCFIT_OK;
}

/* Moves past "# keyword:" if that comes next. */
static bool accept_keyword(ltc_scanner *scanner, const char *keyword) {
    scanner->at = ltc_skip_space(scanner->at);
    if (*scanner->at != '#' && *scanner->at != '%')
        return false;
    const char *at = scanner->at + 1 + strspn(scanner->at + 1, " \t");
    if (!ltc_starts_with_word(at, keyword) || at[strlen(keyword)] != ':')
        return false;
    at += strlen(keyword) + 1;
    scanner->at = at + strspn(at, " \t");
    return true;
}

static ltcfit_status read_number(ltc_scanner *scanner, double *value) {
    scanner->at = ltc_skip_space(scanner->at);
    const char *end = ltc_scan_number(scanner->at, value);
    /* Even the last number is followed by a line end, so a cut inside it is noticed. */
    if (end == scanner->end || scanner->at == scanner->end)
        return ltc_scanner_fail(scanner, "the file is truncated: it ends inside a matrix");
    if (!end || (unsigned char)*end > ' ')
        return ltc_scanner_fail_on_word(scanner);
    scanner->at = end;
    return LTCFIT_OK;
}

static ltcfit_status read_side(ltc_scanner *scanner, size_t *side) {
    double value;
    LTC_TRY(read_number(scanner, &value));
    if (!(value >= 0 && value <= (double)LTC_MAX_IMAGE_VALUES))
        return ltc_scanner_fail(scanner, "a size of %g is outside the limit of %zu values", value,
                                LTC_MAX_IMAGE_VALUES);
    *side = (size_t)value;
    return LTCFIT_OK;
}

/* Leaves the rank 0 if the variable has no dimensions. */
static ltcfit_status read_shape(ltc_scanner *scanner, ltc_image *image) {
    if (accept_keyword(scanner, "rows")) {
        image->rank = 2;
        LTC_TRY(read_side(scanner, &image->shape[0]));
        if (!accept_keyword(scanner, "columns"))
            return ltc_scanner_fail(scanner, "expected '# columns:'");
        return read_side(scanner, &image->shape[1]);
    }
    size_t rank = 0;
    if (accept_keyword(scanner, "ndims"))
        LTC_TRY(read_side(scanner, &rank));
    if (rank > LTC_MAX_RANK)
        return ltc_scanner_fail(scanner, "%s is past the limit of %d dimensions", image->name,
                                LTC_MAX_RANK);
    image->rank = (int)rank;
    while (rank > 0)
        LTC_TRY(read_side(scanner, &image->shape[--rank]));
    return LTCFIT_OK;
}

/* Reads what follows "# name:", and passes over any variable that is not a real matrix. */
static ltcfit_status read_variable(ltc_scanner *scanner) {
    ltc_image image = {.encoding = LTCFIT_ENCODING_FLOAT};
    for (size_t i = 0; i + 1 < sizeof image.name && ltc_is_word_character(scanner->at[i]); i++)
        image.name[i] = scanner->at[i];
    scanner->at = ltc_next_line(scanner, scanner->at);
    if (!accept_keyword(scanner, "type"))
        return ltc_scanner_fail(scanner, "the file is truncated or damaged: %s has no type",
                                image.name);
    const bool matrix = ltc_starts_with_word(scanner->at, "matrix") ||
                        ltc_starts_with_word(scanner->at, "float matrix");
    scanner->at = ltc_next_line(scanner, scanner->at);
    if (!matrix)
        return LTCFIT_OK;
    LTC_TRY(read_shape(scanner, &image));
    if (image.rank == 0)
        return ltc_scanner_fail(scanner, "the file is truncated or damaged: %s has no size",
                                image.name);
    const double count = ltc_shape_values(&image);
    if (count == 0)
        return LTCFIT_OK;
    LTC_TRY(ltc_check_value_count(count, scanner->error));
    LTC_TRY(ltc_images_admit(scanner->images, (size_t)count, scanner->error));
    for (double value; scanner->count < (size_t)count;) {
        LTC_TRY(read_number(scanner, &value));
        LTC_TRY(ltc_scanner_push(scanner, value));
    }
    double extra;
    if (ltc_scan_number(ltc_skip_space(scanner->at), &extra))
        return ltc_scanner_fail(scanner, "%s has more numbers than its size says", image.name);
    return ltc_scanner_add(scanner, &image);
}

ltcfit_status ltc_octave_read(const ltc_source *source, ltc_images *images, ltcfit_error *error) {
    ltc_scanner scanner = ltc_scanner_of(source, images, error);
    ltcfit_status status = LTCFIT_OK;
    while (status == LTCFIT_OK && scanner.at < scanner.end)
        if (accept_keyword(&scanner, "name"))
            status = read_variable(&scanner);
        else
            scanner.at = ltc_next_line(&scanner, scanner.at);
    free(scanner.values);
    return status;
}
