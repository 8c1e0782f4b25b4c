/* Writing flat arrays as source code. source_read.c reads them. */
#include "io/formats.h"

typedef struct language {
    /* In a declaration, $t is the type, $n the name and $c the count. */
    const char *declaration, *end;
    const char *types[LTCFIT_ENCODINGS];
    ltc_literal floats, codes;
    const char *opening; /* of the file */
    bool in_class;
} language;

#define AS_IN_C                                                                        \
    {"uint16_t", "float", "uint16_t", "uint8_t"}, LTC_LITERAL_SUFFIX, LTC_LITERAL_HEX, \
        .opening = "#include <stdint.h>\n"

// clang-format off
static const language
    header = {"static const $t $n[$c] = {\n", "};\n", AS_IN_C},
    /* The extern declaration keeps the array visible when the file is compiled as C++. */
    c = {"extern const $t $n[$c];\nconst $t $n[$c] = {\n", "};\n", AS_IN_C},
    c_sharp = {"    public static readonly $t[] $n = new $t[$c] {\n", "    };\n",
               {"ushort", "float", "ushort", "byte"}, LTC_LITERAL_SUFFIX, LTC_LITERAL_HEX,
               "public static partial class LtcTables\n{", .in_class = true},
    javascript = {"export const $n = new $t([\n", "]);\n",
                  {"Uint16Array", "Float32Array", "Uint16Array", "Uint8Array"},
                  LTC_LITERAL_PLAIN, LTC_LITERAL_CODE, .opening = ""},
    rust = {"#[allow(non_upper_case_globals, clippy::approx_constant)]\n#[rustfmt::skip]\n"
            "pub static $n: [$t; $c] = [\n", "];\n", {"u16", "f32", "u16", "u8"},
            LTC_LITERAL_POINT, LTC_LITERAL_HEX, .opening = ""};
// clang-format on

static void write_declaration(ltc_text *out, const language *syntax, const ltc_image *image) {
    for (const char *at = syntax->declaration; *at; at++) {
        if (*at != '$')
            ltc_text_append(out, at, 1);
        else if (*++at == 'c')
            ltc_text_printf(out, "%zu", ltc_image_values(image));
        else
            ltc_text_puts(out, *at == 'n' ? image->name : syntax->types[image->encoding]);
    }
}

static void write_description(ltc_text *out, const language *syntax, const ltc_image *image) {
    const char *indent = syntax->in_class ? "    " : "";
    char mapping[LTC_MAPPING_SIZE];
    ltc_text_printf(out, "%s/* " LTC_SHAPE_LABEL, indent);
    ltc_write_shape(out, image);
    ltc_text_puts(out, image->encoding == LTCFIT_ENCODING_HALF ? ", bit patterns of halves */\n"
                                                               : " */\n");
    if (ltc_encoding_is_unorm(image->encoding)) {
        ltc_mapping_format(image, mapping);
        ltc_text_printf(out, "%s/* %s */\n", indent, mapping);
    }
}

ltcfit_status ltc_source_write(ltcfit_format format, const ltc_document *document, ltc_text *out,
                               ltcfit_error *error) {
    static const language *const languages[] = {&header, &c, &c_sharp, &javascript, &rust};
    const language *syntax = languages[format - LTCFIT_FORMAT_H];
    (void)error;
    ltc_write_comment(out, "// ", document->note);
    ltc_text_puts(out, syntax->opening);
    for (size_t i = 0; i < document->count; i++) {
        const ltc_image *image = &document->images[i];
        const bool floats = image->encoding == LTCFIT_ENCODING_FLOAT;
        const ltc_list_style style = {.literal = floats ? syntax->floats : syntax->codes,
                                      .per_line = image->channels > 2 ? 0 : 4,
                                      .line_start = syntax->in_class ? "        " : "    ",
                                      .line_end = ",\n",
                                      .separator = ", ",
                                      .runner = document->runner};
        ltc_text_puts(out, "\n");
        write_description(out, syntax, image);
        write_declaration(out, syntax, image);
        ltc_write_numbers(out, image, &style);
        ltc_text_puts(out, syntax->end);
    }
    ltc_text_puts(out, syntax->in_class ? "}\n" : "");
    return LTCFIT_OK;
}
