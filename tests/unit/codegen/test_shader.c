/* The text of shaders. tests/gpu compiles and runs them. */
#include "codegen/template.h"
#include "codegen/translate.h"
#include "testing.h"

static const char sample[] = "struct LtcPair {\n"
                             "    vec3 ends[LTC_TWO]; // a vec3 each, why not?\n"
                             "};\n"
                             "const int LTC_TWO = 2;\n"
                             "vec3 ltc_pick(sampler2D texels, sampler filtering, float t) {\n"
                             "    float mixed = t <= 0.0 ? mix(t, 1.0, 0.5) : t;\n"
                             "    vec3 sum = vec3(0.0);\n"
                             "    sum += textureLod(texels, filtering, vec2(t, t), 0.0).xyz;\n"
                             "    return sum * (t > 1.0 ? mixed : 2.0);\n"
                             "}\n";

static void assert_translation(ltcfit_language language, const char *prefix, const char *expected) {
    ltc_text text = {0};
    ltc_text_puts(&text, sample);
    assert_ok(ltc_translate(&text, language, prefix, NULL));
    assert_string_equal(text.data, expected);
    ltc_text_free(&text);
}

TEST(glsl_names_each_precision_and_has_no_separate_samplers) {
    assert_translation(LTCFIT_LANGUAGE_GLSL, NULL,
                       "struct LtcPair {\n"
                       "    highp vec3 ends[LTC_TWO]; // a vec3 each, why not?\n"
                       "};\n"
                       "const highp int LTC_TWO = 2;\n"
                       "highp vec3 ltc_pick(highp sampler2D texels, highp float t) {\n"
                       "    highp float mixed = t <= 0.0 ? mix(t, 1.0, 0.5) : t;\n"
                       "    highp vec3 sum = vec3(0.0);\n"
                       "    sum += textureLod(texels, vec2(t, t), 0.0).xyz;\n"
                       "    return sum * (t > 1.0 ? mixed : 2.0);\n"
                       "}\n");
}

TEST(hlsl_is_rewritten_word_by_word) {
    assert_translation(LTCFIT_LANGUAGE_HLSL, "sheen_",
                       "struct SheenPair {\n"
                       "    float3 ends[SHEEN_TWO]; // a vec3 each, why not?\n"
                       "};\n"
                       "static const int SHEEN_TWO = 2;\n"
                       "float3 sheen_pick(Texture2D texels, SamplerState filtering, float t) {\n"
                       "    float mixed = t <= 0.0 ? lerp(t, 1.0, 0.5) : t;\n"
                       "    float3 sum = float3(0.0, 0.0, 0.0);\n"
                       "    sum += texels.SampleLevel(filtering, float2(t, t), 0.0).xyz;\n"
                       "    return sum * (t > 1.0 ? mixed : 2.0);\n"
                       "}\n");
}

TEST(wgsl_gets_its_own_declarations_and_selections) {
    assert_translation(
        LTCFIT_LANGUAGE_WGSL, NULL,
        "struct LtcPair {\n"
        "    ends: array<vec3f, LTC_TWO>, // a vec3 each, why not?\n"
        "}\n"
        "const LTC_TWO: i32 = 2;\n"
        "fn ltc_pick(texels: texture_2d<f32>, filtering: sampler, t: f32) -> vec3f {\n"
        "    let mixed = select(t, mix(t, 1.0, 0.5), t <= 0.0);\n"
        "    var sum = vec3f(0.0);\n"
        "    sum += textureSampleLevel(texels, filtering, vec2f(t, t), 0.0).xyz;\n"
        "    return sum * (select(2.0, mixed, t > 1.0));\n"
        "}\n");
}

TEST(what_has_no_rule_is_refused_with_its_line) {
    static const char *const statements[] = {"mat2 m;",
                                             "x = dFdx(x);",
                                             "x = y;",
                                             "x = (x = 1.0);",
                                             "x = 2.0 * x++;",
                                             "x = float(010);",
                                             "x = vec2(x).st.x;",
                                             "x = vec2(vec3(x)).x;",
                                             "x = float(1 << 2);",
                                             "x = x.x;",
                                             "discard;",
                                             "x = mix(x, 1.0, true);",
                                             "float a[1] = float[1](x);",
                                             "do { } while (false);",
                                             "x = 1.0; } float f(vec2 x) {",
                                             "x = 1.0; } float g(out float x) {",
                                             "x = 1.0; } float g;",
                                             "x = 1.0; } #define TWO 1.0 + 1.0",
                                             "x = 1.0; } #define SQ(x) x",
                                             "x = 1.0; } #if 1",
                                             "/* /* */"};
    for (size_t i = 0; i < 2 * LTC_COUNT(statements); i++) {
        ltc_text text = {0};
        ltcfit_error error;
        ltc_text_printf(&text, "// A function.\nfloat f(float x) {\n    %s\n    return x;\n}\n",
                        statements[i / 2]);
        const ltcfit_language language = i % 2 ? LTCFIT_LANGUAGE_HLSL : LTCFIT_LANGUAGE_WGSL;
        assert_int_equal(ltc_translate(&text, language, NULL, &error), LTCFIT_BAD_CALL);
        assert_true(text.failed && ltc_starts_with(error.message, "line 3 has "));
        assert_non_null(strstr(error.message, statements[i / 2]));
        ltc_text_free(&text);
    }
}

TEST(every_cut_of_a_source_ends_in_a_result_or_a_refusal) {
    for (size_t length = 1; length < sizeof sample; length++) {
        ltc_text text = {0};
        ltc_text_append(&text, sample, length);
        const bool open = strrchr(text.data, '{') > strrchr(text.data, '}');
        const ltcfit_status status = ltc_translate(&text, LTCFIT_LANGUAGE_WGSL, NULL, NULL);
        assert_true(status == LTCFIT_BAD_CALL || (status == LTCFIT_OK && !open));
        ltc_text_free(&text);
    }
}

TEST(templates_nest_and_ignore_carriage_returns) {
    ltc_variables variables = {0};
    ltc_text out = {0};
    ltc_text_puts(ltc_variable(&variables, "a"), "A");
    ltc_template_expand(
        "@if a\r\n@if b\r\nno\r\n@else\r\n${a}${b}!\r\n@end\r\n@else\r\nno\r\n@end\r\n", &variables,
        &out);
    assert_string_equal(out.data, "A!\n");
    ltc_text_free(&out);
    ltc_variables_free(&variables);
}

static ltcfit_layout usual_layout(void) {
    const ltcfit_grid grid = {
        2, {{.kind = LTCFIT_AXIS_ROUGHNESS, .size = 8}, {.kind = LTCFIT_AXIS_THETA, .size = 8}}};
    return ltcfit_layout_for(&grid, (ltcfit_form){0});
}

TEST(a_note_stays_a_comment) {
    const ltcfit_layout layout = usual_layout();
    const ltcfit_shader_options options = {LTCFIT_LANGUAGE_WGSL, "my",
                                           .note = "ltc_a ? ${x}\nfloat b"};
    char *text;
    assert_ok(ltcfit_shader(&layout, &options, &text, NULL));
    assert_true(ltc_starts_with(text, "// ltc_a ? ${x}\n// float b\n\n"));
    assert_non_null(strstr(text, "fn my_surface("));
    free(text);
}

TEST(wrong_requests_are_refused) {
    ltcfit_layout layout = usual_layout();
    static const char *const prefixes[] = {"", "2d", "a b", "a__b", "_", "gl"};
    char *text;
    for (size_t i = 0; i < LTC_COUNT(prefixes); i++)
        assert_int_equal(
            ltcfit_shader(&layout, &(ltcfit_shader_options){.prefix = prefixes[i]}, &text, NULL),
            LTCFIT_BAD_CALL);
    layout.texture_count = 0;
    assert_int_equal(ltcfit_shader(&layout, NULL, &text, NULL), LTCFIT_BAD_CALL);
    assert_null(text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(glsl_names_each_precision_and_has_no_separate_samplers),
        cmocka_unit_test(hlsl_is_rewritten_word_by_word),
        cmocka_unit_test(wgsl_gets_its_own_declarations_and_selections),
        cmocka_unit_test(what_has_no_rule_is_refused_with_its_line),
        cmocka_unit_test(every_cut_of_a_source_ends_in_a_result_or_a_refusal),
        cmocka_unit_test(templates_nest_and_ignore_carriage_returns),
        cmocka_unit_test(a_note_stays_a_comment),
        cmocka_unit_test(wrong_requests_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
