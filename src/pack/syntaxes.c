/* The source files of engines that keep their table in code. */
#include <jansson.h>

#include "io/image.h"
#include "pack/targets.h"

#define TEXEL_A_LINE(kind) \
    { .literal = (kind), .line_start = "    ", .separator = ", ", .line_end = ",\n" }

#define BRACED_ROWS                                               \
    .braces_rows = true, .style = {.literal = LTC_LITERAL_SUFFIX, \
                                   .line_start = "        {",     \
                                   .separator = ", ",             \
                                   .line_end = "},\n"}

const ltc_syntax ltc_syntax_reference = {.text = "$#var g_ltc_1 = [\n$1];\nvar g_ltc_2 = [\n$2];\n",
                                         .arrays = {"g_ltc_1", "g_ltc_2"},
                                         .style = TEXEL_A_LINE(LTC_LITERAL_PLAIN)};

const ltc_syntax ltc_syntax_paper2016 = {.text =
                                             "$#var g_ltc_mat = [\n$1];\nvar g_ltc_mag = [\n$r];\n",
                                         .arrays = {"g_ltc_mat", "g_ltc_mag"},
                                         .style = TEXEL_A_LINE(LTC_LITERAL_PLAIN)};

const ltc_syntax ltc_syntax_threejs = {
    .text = "$#import {\n"
            "    ClampToEdgeWrapping, DataTexture, DataUtils, FloatType, HalfFloatType,\n"
            "    LinearFilter, NearestFilter, RGBAFormat, UVMapping,\n"
            "} from 'three';\n\n"
            "const LTC_MAT_1 = [\n$1];\n\n"
            "const LTC_MAT_2 = [\n$2];\n\n"
            "function upload(texels, type) {\n"
            "    const texture = new DataTexture(texels, 64, 64, RGBAFormat, type, UVMapping,\n"
            "        ClampToEdgeWrapping, ClampToEdgeWrapping, LinearFilter, NearestFilter);\n"
            "    texture.needsUpdate = true;\n"
            "    return texture;\n"
            "}\n\n"
            "const floats = (values) => upload(Float32Array.from(values), FloatType);\n"
            "const halves = (values) =>\n"
            "    upload(Uint16Array.from(values, (x) => DataUtils.toHalfFloat(x)), "
            "HalfFloatType);\n\n"
            "class RectAreaLightTexturesLib {\n"
            "    static init() {\n"
            "        this.LTC_FLOAT_1 = floats(LTC_MAT_1);\n"
            "        this.LTC_FLOAT_2 = floats(LTC_MAT_2);\n"
            "        this.LTC_HALF_1 = halves(LTC_MAT_1);\n"
            "        this.LTC_HALF_2 = halves(LTC_MAT_2);\n"
            "        return this;\n"
            "    }\n"
            "}\n\n"
            "Object.assign(RectAreaLightTexturesLib,\n"
            "    { LTC_FLOAT_1: null, LTC_FLOAT_2: null, LTC_HALF_1: null, LTC_HALF_2: null });\n\n"
            "export { RectAreaLightTexturesLib };\n",
    .arrays = {"LTC_MAT_1", "LTC_MAT_2"},
    .style = TEXEL_A_LINE(LTC_LITERAL_PLAIN)};

const ltc_syntax ltc_syntax_playcanvas = {
    .text = "{\n\"about\": $#,\n\"LTC_MAT_1\": [\n$1],\n\"LTC_MAT_2\": [\n$2]\n}\n",
    .arrays = {"LTC_MAT_1", "LTC_MAT_2"},
    .style = {.line_start = "", .separator = ",", .line_end = ",\n", .last_line_end = "\n"}};

const ltc_syntax ltc_syntax_unity = {
    .text = "$#namespace UnityEngine.Rendering.HighDefinition\n{\n"
            "    internal partial class LTCAreaLight\n    {\n"
            "        internal static ushort[] s_LtcMatrixData_BRDF_$n = new ushort[64 * 64 * 4]\n"
            "        {\n$1        };\n    }\n}\n",
    .arrays = {"s_LtcMatrixData_BRDF_$n"},
    .style = {.literal = LTC_LITERAL_CODE,
              .line_start = "            ",
              .separator = ", ",
              .line_end = ",\n"}};

#define UNITY_DOUBLES(class, field, array)                                                 \
    {                                                                                      \
        .text = "$#namespace UnityEngine.Rendering.HighDefinition\n{\n"                    \
                "    " class " LTCAreaLight\n    {\n"                                      \
                             "        " field " static double[,] " array                   \
                             " = new double[64 * 64, 3 * 3]\n"                             \
                             "        {\n$1        };\n    }\n}\n",                        \
        .arrays = {array},                                                                 \
        .style = {.line_start = "            { ", .separator = ", ", .line_end = " },\n"}, \
        .whole_matrices = true                                                             \
    }

const ltc_syntax ltc_syntax_unity14 =
    UNITY_DOUBLES("internal partial class", "internal", "s_LtcMatrixData_BRDF_$n");
const ltc_syntax ltc_syntax_unity11 = UNITY_DOUBLES("partial class", "public", "s_Ltc$oMatrixData");

const ltc_syntax ltc_syntax_blender = {
    .text = "$#const float ltc_mat_ggx[64][64][4] = {\n$1};\n\n"
            "const float ltc_mag_ggx[64][64][2] = {\n$2};\n\n"
            "const float ltc_disk_integral[64][64][1] = {\n$3};\n",
    .arrays = {"ltc_mat_ggx", "ltc_mag_ggx", "ltc_disk_integral"},
    BRACED_ROWS};

const ltc_syntax ltc_syntax_unreal = {
    .text = "$##pragma once\n\n"
            "static const int LTC_Size = 64;\n\n"
            "static const float LTC_Mat[64 * 64 * 4] = {\n$1};\n\n"
            "static const float LTC_Amp[64 * 64 * 4] = {\n$2};\n\n"
            "// Their names since the header also holds a sheen table.\n"
            "#define GGX_LTC_Size LTC_Size\n"
            "#define GGX_LTC_Mat LTC_Mat\n"
            "#define GGX_LTC_Amp LTC_Amp\n",
    .arrays = {"LTC_Mat", "LTC_Amp"},
    .style = TEXEL_A_LINE(LTC_LITERAL_SUFFIX)};

const ltc_syntax ltc_syntax_fuzz = {.text = "$#const float openpbr_fuzz_ltc[32][32][3] = {\n$1};\n",
                                    .arrays = {"openpbr_fuzz_ltc"},
                                    BRACED_ROWS};

const ltc_syntax ltc_syntax_learnopengl = {
    .text = "$##pragma once\n\nconst float LTC1[] = {\n$1};\n\nconst float LTC2[] = {\n$2};\n",
    .arrays = {"LTC1", "LTC2"},
    .style = TEXEL_A_LINE(LTC_LITERAL_SUFFIX)};

static void write_texture(const ltc_syntax *syntax, const ltc_image *texture, ltc_text *out) {
    if (syntax->whole_matrices) {
        for (size_t i = 0; i < ltc_image_values(texture); i += 4) {
            const float *at = texture->texels + i;
            float entries[] = {at[0], 0, at[1], 0, at[2], 0, at[3], 0, 1};
            ltc_image matrix = {.encoding = LTCFIT_ENCODING_FLOAT, .texels = entries};
            ltc_write_number_line(out, &matrix, 0, LTC_COUNT(entries), &syntax->style);
        }
        return;
    }
    if (!syntax->braces_rows) {
        ltc_write_numbers(out, texture, &syntax->style);
        return;
    }
    ltc_image row = *texture;
    row.height = 1;
    for (int j = 0; j < texture->height; j++, row.texels += ltc_image_values(&row)) {
        ltc_text_puts(out, "    {\n");
        ltc_write_numbers(out, &row, &syntax->style);
        ltc_text_puts(out, "    },\n");
    }
}

/* JSON has no comments, so there the note is a string. */
static void write_note(const ltc_syntax *syntax, const char *note, ltc_text *out) {
    if (syntax->text[0] != '{') {
        ltc_write_comment(out, "// ", note);
        ltc_text_puts(out, "\n");
        return;
    }
    json_t *string = json_string(note);
    char *quoted = json_dumps(string, JSON_ENCODE_ANY);
    ltc_text_puts(out, quoted ? quoted : "");
    out->failed |= !quoted;
    free(quoted);
    json_decref(string);
}

ltcfit_status ltc_syntax_write(const ltc_syntax *syntax, const ltc_image *textures,
                               const char *brdf, const char *note, ltc_text *out,
                               ltcfit_error *error) {
    for (int t = 0; t < LTCFIT_MAX_TEXTURES && syntax->arrays[t]; t++)
        LTC_TRY(ltc_image_check_range(&textures[t], error));
    char name[LTC_NAME_SIZE];
    const char *rest = syntax->text;
    for (const char *mark; (mark = strchr(rest, '$')); rest = mark + 2) {
        ltc_text_append(out, rest, (size_t)(mark - rest));
        ltc_name_for_brdf(mark[1] == 'o' ? "$o" : "$n", brdf, name);
        if (mark[1] == '#')
            write_note(syntax, note, out);
        else if (mark[1] == 'n' || mark[1] == 'o')
            ltc_text_puts(out, name);
        else if (mark[1] == 'r')
            for (size_t i = 0; i < ltc_image_values(&textures[1]);
                 i += (size_t)textures[1].channels)
                ltc_write_number_line(out, &textures[1], i, 1, &syntax->style);
        else
            write_texture(syntax, &textures[mark[1] - '1'], out);
    }
    ltc_text_puts(out, rest);
    return out->failed ? LTC_OUT_OF_MEMORY(error) : LTCFIT_OK;
}

void ltc_syntax_read(const ltcfit_target *target, ltc_images *images) {
    const ltc_syntax *syntax = target ? ltc_target_of(target)->files[0].syntax : NULL;
    for (size_t i = 0; syntax && syntax->whole_matrices && i < images->count; i++) {
        ltc_image *image = &images->items[i];
        const size_t cells = ltcfit_grid_cells(&target->layout.grid);
        if (ltc_image_values(image) != 9 * cells)
            continue;
        for (size_t k = 0; k < 4 * cells; k++)
            image->texels[k] = image->texels[k / 4 * 9 + k % 4 * 2];
        image->rank = 0;
        ltc_image_set_length(image, 4 * cells);
    }
}
