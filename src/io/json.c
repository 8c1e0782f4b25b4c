/* Writing a JSON object of flat arrays. arrays.c reads it. */
#include "io/formats.h"
#include "io/numbers.h"

/* The note as a list of strings, one for each line. */
static void write_note(ltc_text *out, const char *note) {
    ltc_text clean = {0};
    ltc_write_note(&clean, note);
    ltc_text_puts(out, "  \"conventions\": [\n    \"");
    for (size_t i = 0; i < clean.size; i++) {
        const char c = clean.data[i];
        if (c == '\n')
            ltc_text_puts(out, i + 1 < clean.size ? "\",\n    \"" : "");
        else
            ltc_text_printf(out, c == '"' || c == '\\' ? "\\%c" : "%c", c);
    }
    ltc_text_puts(out, "\"\n  ],\n");
    out->failed |= clean.failed;
    ltc_text_free(&clean);
}

ltcfit_status ltc_json_write(const ltc_document *document, ltc_text *out, ltcfit_error *error) {
    (void)error;
    static const ltc_list_style style = {
        .line_start = "    ", .line_end = ",\n", .separator = ", ", .last_line_end = "\n"};
    ltc_text_puts(out, "{\n");
    if (document->note)
        write_note(out, document->note);
    for (size_t i = 0; i < document->count; i++) {
        const ltc_image *image = &document->images[i];
        ltc_text_printf(out, "  \"%s" LTC_SHAPE_SUFFIX "\": \"", image->name);
        ltc_write_shape(out, image);
        ltc_text_printf(out, "\",\n  \"%s\": [\n", image->name);
        ltc_write_numbers(out, image, &style);
        ltc_text_puts(out, i + 1 < document->count ? "  ],\n" : "  ]\n}\n");
    }
    return LTCFIT_OK;
}
