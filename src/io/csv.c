/* Writing comma-separated values: a texel a row, led by its position. csv_read.c reads them. */
#include <string.h>

#include "io/formats.h"
#include "io/numbers.h"

const char *const ltc_csv_axes[LTC_CSV_AXES] = {"column", "row", "slice", "layer"};

/* A spreadsheet splits a comment into cells too, so none may start a formula or a quotation. */
static void write_note(ltc_text *out, const char *note) {
    ltc_text comment = {0};
    ltc_write_comment(&comment, "# ", note);
    bool cell_starts = false;
    for (size_t i = 0; i < comment.size; i++) {
        const char c = comment.data[i];
        if (cell_starts && strchr("=+-@", c))
            ltc_text_puts(out, "'");
        ltc_text_append(out, c == '"' ? "'" : &c, 1);
        cell_starts = c == ',' || c == ';' || (cell_starts && c == ' ');
    }
    out->failed |= comment.failed;
    ltc_text_free(&comment);
}

ltcfit_status ltc_csv_write(const ltc_document *document, ltc_text *out, ltcfit_error *error) {
    const ltc_image *image = document->images;
    const int texels = (int)ltc_image_values(image) / image->channels;
    const int sides[LTC_CSV_AXES] = {image->width, image->height, image->depth, image->layers};
    const int columns = image->channels + 2 + (image->depth > 1) + (image->layers > 1);
    if (columns > LTC_CSV_COLUMNS)
        return LTC_FAIL(error, LTCFIT_BAD_CALL, "csv cannot hold %d channels", image->channels);
    if (ltc_check_value_count((double)texels * columns, error) != LTCFIT_OK)
        return LTCFIT_BAD_CALL;
    write_note(out, document->note);
    for (int axis = 0; axis < LTC_CSV_AXES; axis++)
        if (axis < 2 || sides[axis] > 1)
            ltc_text_printf(out, "%s%s", axis ? "," : "", ltc_csv_axes[axis]);
    for (int i = 0; i < image->channels; i++)
        if (image->channels <= LTC_TEXTURE_CHANNELS)
            ltc_text_printf(out, ",%c", "rgba"[i]);
        else
            ltc_text_printf(out, ",c%d", i);
    ltc_text_puts(out, "\n");

    char position[LTC_CSV_AXES * LTC_NUMBER_SIZE];
    const ltc_list_style style = {.line_start = position, .line_end = "\n", .separator = ","};
    for (int texel = 0; texel < texels; texel++) {
        char *at = position;
        for (int axis = 0, rest = texel; axis < LTC_CSV_AXES; rest /= sides[axis++])
            if (axis < 2 || sides[axis] > 1) {
                at = ltc_put_whole(at, (uint32_t)(rest % sides[axis]));
                *at++ = ',';
            }
        *at = '\0';
        ltc_write_number_line(out, image, (size_t)texel * (size_t)image->channels,
                              (size_t)image->channels, &style);
    }
    return LTCFIT_OK;
}
