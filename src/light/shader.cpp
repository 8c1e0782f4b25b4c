/* Compiles data/shaders behind the C interface of shader.h. It holds no shading of its own, and
 * needs no C++ runtime. */
#include <math.h>
#include <string.h>

extern "C" {
#include "base/vmath.h"
#include "brdf/brdf.h"
#include "brdf/ggx_loss.h"
#include "light/pyramid.h"
#include "light/shader.h"
}
#undef LTC_PI /* the shader has its own */

namespace {
namespace glsl {

#include "light/glsl.hpp"

using sampler2D = const ltcfit_pyramid *;
struct sampler {};

vec4 textureLod(sampler2D picture, sampler, vec2 at, float level) {
    double rgb[3];
    ltc_pyramid_read(picture, at.x, at.y, level, rgb);
    return {float(rgb[0]), float(rgb[1]), float(rgb[2]), 1};
}

vec3 load(const float a[3]) { return {a[0], a[1], a[2]}; }
vec4 traits_of(const ltc_material &material) { return {load(material.traits), material.traits[3]}; }

/* The sum of series[j][k] x^j r^k. */
template <int ROWS> float series_at(const float (&series)[ROWS][LTC_LOSS_TERMS], float x, float r) {
    float sum = 0;
    for (int j = ROWS - 1; j >= 0; j--) {
        float row = 0;
        for (int k = LTC_LOSS_TERMS - 1; k >= 0; k--)
            row = series[j][k] + r * row;
        sum = row + x * sum;
    }
    return sum;
}

vec3 read_brdf(const ltc_material &material, vec3 view, vec3 light, vec2 alpha);

vec3 own_fresnel(const ltcfit_model *model, float v_dot_h, vec3 f0, vec3 otherwise) {
    if (!ltc_has_own_fresnel(model))
        return otherwise;
    const float second = model->fresnel(model, v_dot_h, f0.y); /* blue's F0 is green's */
    return {model->fresnel(model, v_dot_h, f0.x), second, second};
}

/* The lesser of the two F0s at which a response is found. */
float low_f0(const ltc_material *material) {
    return ltc_has_own_fresnel(material->brdf.model) ? float(LTCFIT_DIELECTRIC_F0) : 0;
}

#include "shader_classes.hpp"

/* A user's model. An isotropic one has its view at azimuth 0, so the light is turned to match. */
vec3 call_model(const ltcfit_brdf &brdf, vec3 view, vec3 light, vec2 alpha) {
    if (!ltc_is_anisotropic(&brdf)) {
        const float sine = length(view.swizzle<0, 1>());
        const vec2 turn = sine > 0 ? view.swizzle<0, 1>() / sine : vec2(1, 0);
        light = {light.x * turn.x + light.y * turn.y, light.y * turn.x - light.x * turn.y, light.z};
        view = {sine, 0, view.z};
        alpha.y = alpha.x;
    }
    const ltcfit_surface surface = {
        {view.x, view.y, view.z}, sqrt(alpha.x), alpha.x, alpha.y, brdf.params,
        LTCFIT_ISA_BASELINE,      brdf.model};
    const ltc_brdf_value found = ltc_brdf_evaluate(&brdf, &surface, light.x, light.y, light.z);
    return {found.value, found.schlick, 2};
}

/* What src/codegen/brdf.c writes as the body of ltc_brdf, for any model. */
vec3 read_brdf(const ltc_material &material, vec3 view, vec3 light, vec2 alpha) {
    Lean shader{material};
    float value = 0;
    switch (material.function) {
#define CASE(name)                                          \
    case LTC_BRDF_##name:                                   \
        value = shader.ltc_brdf_##name(view, light, alpha); \
        break;
        LTC_BRDF_FUNCTIONS(CASE)
    case LTC_BTDF_GGX:
        return shader.ltc_btdf_ggx(view, light, alpha, float(material.brdf.params[0]));
    default:
        if (material.brdf.model)
            return call_model(material.brdf, view, light, alpha);
    }
    return {value, shader.ltc_schlick(view, light), 2};
}

template <class Shader> auto make_surface(Shader shader, vec3 f0, vec3 f90) {
    static_assert(Shader::LTC_CLIP == LTCFIT_HORIZON_CLIP &&
                  Shader::LTC_RATIO == LTCFIT_HORIZON_RATIO &&
                  Shader::LTC_SMOOTH == LTCFIT_HORIZON_SMOOTH);
    const ltc_material &material = shader.material;
    const vec3 normal(0, 0, 1), view = load(material.view);
    const vec2 roughness(material.roughness[0], material.roughness[1]);
    const auto at = material.anisotropic
                        ? shader.ltc_anisotropic_point(normal, vec3(1, 0, 0), view, roughness)
                        : shader.ltc_point(normal, view, roughness.x);
    /* The lookup gave W in the tangent frame, and the shader takes it in the table's. */
    const auto row = [&at](const float *w) {
        return vec3(dot(load(w), at.x), dot(load(w), at.y), dot(load(w), at.z));
    };
    typename Shader::LtcLobe lobes[LTCFIT_MAX_LOBES] = {};
    for (int k = 0; k < material.lobe_count; k++) {
        const ltcfit_lobe &lobe = material.lobes[k];
        lobes[k] = {row(lobe.matrix), row(lobe.matrix + 3), row(lobe.matrix + 6), lobe.magnitude,
                    lobe.fresnel};
    }
    auto surface = material.lobe_count ? shader.ltc_surface_from_lobes(at, lobes, f0, f90)
                                       : shader.ltc_lambert(normal, f0);
    if (material.ignore_surface)
        surface = shader.ltc_with_horizon(surface, material.horizon, false);
    return surface;
}

/* Calls `use(shader, surface)` with the shader that the material asks for. */
template <class Use> auto with_surface(const ltc_material *material, Use use) {
    const void *surface = material->surface;
    return material->exact ? use(Exact{*material}, *static_cast<const Exact::LtcSurface *>(surface))
                           : use(Lean{*material}, *static_cast<const Lean::LtcSurface *>(surface));
}

/* A light in floats. Only angles matter, so a power of two brings a very large or small one to
 * where their products neither overflow nor vanish. */
struct Light {
    ltcfit_shape shape;
    double scale;
    vec3 center, u, v;
    float radius, barn_angle, barn_length;
    bool two_sided, caps, doors;
    int count;
    vec3 corners[LTCFIT_MAX_VERTICES];

    vec3 scaled(ltcfit_vec3 a) const {
        return {float(a.x * scale), float(a.y * scale), float(a.z * scale)};
    }

    explicit Light(const ltcfit_light &light) : shape(light.shape) {
        count = shape == LTCFIT_SHAPE_POLYGON ? int(light.vertex_count) : 0;
        const ltcfit_vec3 far = count ? light.vertices[0] : light.center;
        const double size = fabs(far.x) + fabs(far.y) + fabs(far.z);
        scale = size > 1e3 || (size < 1e-2 && size > 1e-30) ? ldexp(1, -ilogb(size)) : 1;
        center = scaled(light.center);
        u = scaled(light.u);
        v = scaled(light.v);
        radius = float(light.radius * scale);
        barn_angle = float(light.barn_angle);
        barn_length = float(light.barn_length * scale);
        two_sided = !light.one_sided;
        caps = !light.capless;
        doors = barn_length > 0 && dot(cross(u, v), center) < 0;
        for (int i = 0; i < count; i++)
            corners[i] = scaled(light.vertices[i]);
    }

    /* Leaves of a rectangle what its barn doors show. */
    void open_doors(Lean shader) {
        if (!doors)
            return;
        const vec4 window = shader.ltc_barn_window(center, u, v, barn_angle, barn_length);
        center += u * window.x + v * window.y;
        u *= window.z;
        v *= window.w;
    }
};

/* Calls the function ltc_SHAPE`ending` of the light's shape. */
#define BY_SHAPE(ending, first, l)                                                                 \
    ((l).shape == LTCFIT_SHAPE_DISK                                                                \
         ? shader.ltc_disk##ending(first, (l).center, (l).u, (l).v, (l).two_sided)                 \
     : (l).shape == LTCFIT_SHAPE_SPHERE ? shader.ltc_sphere##ending(first, (l).center, (l).radius) \
     : (l).shape == LTCFIT_SHAPE_TUBE                                                              \
         ? shader.ltc_tube##ending(first, (l).center, (l).u, (l).radius, (l).caps)                 \
     : (l).shape == LTCFIT_SHAPE_POLYGON                                                           \
         ? shader.ltc_polygon##ending(first, (l).corners, (l).count, (l).two_sided)                \
     : (l).doors ? shader.ltc_barn_rect##ending(first, (l).center, (l).u, (l).v, (l).barn_angle,   \
                                                (l).barn_length)                                   \
                 : shader.ltc_rect##ending(first, (l).center, (l).u, (l).v, (l).two_sided))

/* What the material reflects of a picture with these reflectances in every channel. */
template <class Shader>
vec3 reflect_picture(Shader shader, sampler2D picture, const Light &light, float f0) {
    const vec2 size(float(picture->levels[0].width), float(picture->levels[0].height));
    return shader.ltc_textured_rect(make_surface(shader, vec3(f0), vec3(1)), picture, sampler(),
                                    size, light.center, light.u, light.v, light.two_sided);
}

} // namespace glsl
} // namespace

using namespace glsl;

/* The colour is F0 value + (F90 - F0) fresnel. With F90 = 1, F0 = 1 in red and a low F0 in green
 * therefore give both parts of a response at once. */
void ltc_shader_prepare(ltc_material *material) {
    const auto store = [material](auto shader) {
        const float low = low_f0(material);
        const auto surface = make_surface(shader, vec3(1, low, low), vec3(1));
        static_assert(sizeof surface <= sizeof material->surface);
        memcpy(material->surface, &surface, sizeof surface);
    };
    material->exact ? store(Exact{*material}) : store(Lean{*material});
}

ltcfit_response ltc_shader_reflect(const ltc_material *material, const ltcfit_light *light) {
    Light given(*light);
    return with_surface(material, [&](auto shader, const auto &surface) {
        const float low = low_f0(material);
        vec3 value, fresnel;
        if (light->texture && light->shape == LTCFIT_SHAPE_RECT) {
            value = reflect_picture(shader, light->texture, given, 1);
            fresnel = material->lobe_count ? reflect_picture(shader, light->texture, given, low)
                                           : vec3(0);
        } else {
            const vec3 color = BY_SHAPE(, surface, given);
            value = vec3(color.x);
            fresnel = vec3(color.y);
        }
        fresnel = (fresnel - value * low) / (1 - low);
        return ltcfit_response{{value.x, value.y, value.z}, {fresnel.x, fresnel.y, fresnel.z}};
    });
}

ltcfit_vec3 ltc_shader_cover(const ltc_material *material, int lobe, const ltcfit_light *light,
                             double *share) {
    Light given(*light);
    return with_surface(material, [&](auto shader, const auto &surface) {
        const vec3 f = BY_SHAPE(_cover, surface.space[lobe], given).template swizzle<0, 1, 2>();
        if (share)
            *share = shader.ltc_form_factor(surface.space[lobe], f);
        return ltcfit_vec3{f.x, f.y, f.z};
    });
}

#define BY_SAMPLER(ending, l, last)                                                        \
    ((l).shape == LTCFIT_SHAPE_DISK                                                        \
         ? shader.ltc_disk##ending(surface, (l).center, (l).u, (l).v, last)                \
     : (l).shape == LTCFIT_SHAPE_SPHERE                                                    \
         ? shader.ltc_sphere##ending(surface, (l).center, (l).radius, last)                \
     : (l).shape == LTCFIT_SHAPE_TUBE                                                      \
         ? shader.ltc_tube##ending(surface, (l).center, (l).u, (l).radius, (l).caps, last) \
     : (l).shape == LTCFIT_SHAPE_POLYGON                                                   \
         ? shader.ltc_polygon##ending(surface, (l).corners, (l).count, last)               \
         : shader.ltc_rect##ending(surface, (l).center, (l).u, (l).v, last))

double ltc_shader_sample(const ltc_material *material, const ltcfit_light *light, double s,
                         double t, ltcfit_vec3 *position) {
    Light l(*light);
    l.open_doors({*material});
    const vec2 random = {float(s), float(t)};
    const vec4 drawn = with_surface(
        material, [&](auto shader, const auto &surface) { return BY_SAMPLER(_sample, l, random); });
    const bool seen = drawn.w > 0 && drawn.w < INFINITY;
    *position =
        seen ? ltcfit_vec3{drawn.x / l.scale, drawn.y / l.scale, drawn.z / l.scale} : light->center;
    return seen ? drawn.w : 0;
}

double ltc_shader_density(const ltc_material *material, const ltcfit_light *light,
                          ltcfit_vec3 direction) {
    Light l(*light);
    l.open_doors({*material});
    const vec3 ray = {float(direction.x), float(direction.y), float(direction.z)};
    const float density = with_surface(
        material, [&](auto shader, const auto &surface) { return BY_SAMPLER(_density, l, ray); });
    return density > 0 && density < INFINITY ? density : 0;
}
