#include "codegen/lights.h"

#include "embedded.h"
#include "light/light.h"

#define FLAT "vec3 center, vec3 u, vec3 v, bool two_sided", "center, u, v, two_sided"

static const struct shape {
    const char *comment, *parameters, *arguments;
} shapes[LTCFIT_SHAPES + 1] = {
    [LTCFIT_SHAPE_RECT] = {"// The rectangle center +- u +- v. Unless it is two-sided, it shines "
                           "along cross(u, v).",
                           FLAT},
    [LTCFIT_SHAPE_DISK] = {"// The disk or ellipse center + u cos t + v sin t. Unless it is "
                           "two-sided, it shines along\n// cross(u, v).",
                           FLAT},
    [LTCFIT_SHAPE_SPHERE] = {"// A point inside the sphere gets no light from it.",
                             "vec3 center, float radius", "center, radius"},
    [LTCFIT_SHAPE_TUBE] = {"// A cylinder from center - half_axis to center + half_axis. With "
                           "`caps` its flat ends shine too.",
                           "vec3 center, vec3 half_axis, float radius, bool caps",
                           "center, half_axis, radius, caps"},
    [LTCFIT_SHAPE_POLYGON] = {"// A flat polygon, convex or not. Unless it is two-sided, it shines "
                              "to the side from which its\n// corners run counter-clockwise "
                              "(clockwise in a left-handed space).",
                              "vec3 corners[LTC_MAX_VERTICES], int count, bool two_sided",
                              "corners, count, two_sided"},
    [LTCFIT_SHAPES] = {"// A one-sided rectangle with a black door on each edge, `reach` long. At "
                       "the angle 0 the doors\n// stand straight out, and at pi / 2 they lie flat.",
                       "vec3 center, vec3 u, vec3 v, float angle, float reach",
                       "center, u, v, angle, reach"},
};

const char *ltc_shader_shape_name(size_t shape) {
    return shape == LTCFIT_SHAPES       ? "textured"
           : shape == LTCFIT_SHAPES + 1 ? "sampling"
                                        : ltc_shape_name(shape);
}

void ltc_choose_shapes(uint32_t chosen, ltcfit_horizon horizon, ltc_variables *variables) {
    for (size_t i = 0; ltc_shader_shape_name(i); i++)
        ltc_variable_flag(variables, ltc_shader_shape_name(i), !chosen || chosen >> i & 1);
    ltc_variable_flag(variables, "rect", ltc_variable_is_set(variables, "textured"));
    ltc_variable_flag(variables, "exact", horizon == LTCFIT_HORIZON_CLIP);
}

static void set(ltc_variables *variables, const char *name, const char *value) {
    ltc_text *text = ltc_variable(variables, name);
    text->size = 0;
    ltc_text_puts(text, value);
}

void ltc_write_for_each_shape(const char *source, ltc_variables *variables, ltc_text *out) {
    for (size_t i = 0; i < LTC_COUNT(shapes); i++) {
        const char *name = ltc_shape_name(i);
        if (!ltc_variable_is_set(variables, name ? name : "rect"))
            continue;
        set(variables, "shape_name", name ? name : "barn_rect");
        set(variables, "shape_comment", shapes[i].comment);
        set(variables, "shape_parameters", shapes[i].parameters);
        set(variables, "shape_arguments", shapes[i].arguments);
        ltc_template_expand(source, variables, out);
    }
}

void ltc_write_shared_part(ltc_variables *variables, ltc_text *out) {
    const bool exact = ltc_variable_is_set(variables, "exact"),
               tube = ltc_variable_is_set(variables, "tube"),
               polygon = ltc_variable_is_set(variables, "polygon"),
               round = ltc_variable_is_set(variables, "disk") ||
                       ltc_variable_is_set(variables, "sphere");
    const struct {
        const char *source;
        bool wanted;
    } parts[] = {{ltc_data_types_glsl, true},
                 {ltc_data_tuning_glsl, true},
                 {ltc_data_material_glsl, true},
                 {ltc_data_box_glsl, true},
                 {ltc_data_chord_glsl, true},
                 {ltc_data_correction_glsl, true},
                 {ltc_data_outline_glsl, exact || polygon || tube || round},
                 {ltc_data_exact_ellipse_glsl, exact && round},
                 {ltc_data_rect_glsl, tube || ltc_variable_is_set(variables, "rect")},
                 {ltc_data_barn_doors_glsl, ltc_variable_is_set(variables, "rect")},
                 {ltc_data_ellipse_glsl, round},
                 {ltc_data_tube_glsl, tube},
                 {ltc_data_polygon_glsl, polygon},
                 {ltc_data_footprint_glsl, ltc_variable_is_set(variables, "textured")},
                 {ltc_data_sampling_glsl, ltc_variable_is_set(variables, "sampling")},
                 {ltc_data_shadow_glsl, ltc_variable_is_set(variables, "sampling")}};
    for (size_t i = 0; i < LTC_COUNT(parts); i++)
        if (parts[i].wanted)
            ltc_template_expand(parts[i].source, variables, out);
    ltc_text_puts(out, "\n// Each shape's vector form factor alone.");
    ltc_write_for_each_shape(ltc_data_vector_glsl, variables, out);
}

void ltc_write_lights(ltc_variables *variables, ltc_text *out) {
    ltc_template_expand(ltc_data_estimator_glsl, variables, out);
    ltc_write_for_each_shape(ltc_data_light_glsl, variables, out);
    if (ltc_variable_is_set(variables, "textured"))
        ltc_template_expand(ltc_data_textured_glsl, variables, out);
}
