// The names in light_process_area of Godot's scene_forward_lights_inc.glsl, at 18d509f. Vulkan's GLSL, in
// view space. `half` is a macro there.
#define M_PI 3.14159265359
#define half float
#define hvec3 vec3
#define SAMPLER_LINEAR_CLAMP filtering
#define ltc_lut1 ltc_1
#define ltc_lut2 ltc_2
INCLUDE
uniform texture2D ltc_lut1, ltc_lut2;
uniform sampler filtering;

float acos_approx(float x) {
    return 0.5 * M_PI * (1.0 - 0.09968 * x) * sqrt(max(1.0 - x, 0.0));
}

hvec3 light_process_area(vec3 vertex, hvec3 eye_vec, hvec3 normal, hvec3 f0, half roughness,
        vec3 position, hvec3 area_width, hvec3 area_height, hvec3 area_direction) {
    if (dot(area_direction, vertex - position) <= 0.0)
        return hvec3(0.0);
    hvec3 color = hvec3(0.5), h_area_width = 0.5 * area_width, h_area_height = 0.5 * area_height;
    vec3 points[4];
    for (int i = 0; i < 4; i++)
        points[i] = position - vertex + (i % 3 == 0 ? -h_area_width : h_area_width)
            + (i < 2 ? -h_area_height : h_area_height);
    vec3 ltc_specular_tex_color = vec3(0.8);
    half f90 = 1.0;
    PASTE_1
    return spec / (0.5 * 0.8);
}

vec3 host(Case it) {
    vec3 vertex = -3.0 * it.view;
    return light_process_area(vertex, it.view, it.normal, it.reflectance, it.roughness, vertex + it.center,
        2.0 * it.v, 2.0 * it.u, normalize(cross(it.u, it.v)));
}
