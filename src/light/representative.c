/* The representative point (Karis, "Real Shading in Unreal Engine 4", 2013).
 *
 * GGX is read once, towards the point of the light that is nearest the mirror ray. Its peak is
 * lowered to that of a lobe widened by the light's half-angles s and t, and it is lit as by a
 * sphere with the same form factor, whose cosine wraps round the horizon. */
#include "brdf/brdf.h"
#include "light/light.h"
#include "light/shapes.h"

static double clamp(double x, double low, double high) { return fmin(fmax(x, low), high); }

/* The direction nearest the ray within a cone about a unit axis. */
static ltcfit_vec3 nearest_in_cone(ltcfit_vec3 ray, ltcfit_vec3 axis, double sine) {
    const double cosine = sqrt(fmax(1 - sine * sine, 0)), along = ltc_dot(ray, axis);
    if (along >= cosine)
        return ray;
    return ltc_combine(axis, cosine, ltc_unit(ltc_sub(ray, ltc_scale(axis, along))), sine);
}

static ltcfit_vec3 nearest_on_flat(ltcfit_vec3 ray, const ltcfit_light *light) {
    const ltcfit_vec3 hit = ltc_plane_coordinates(ray, light->center, light->u, light->v);
    const double round = light->shape == LTCFIT_SHAPE_DISK ? hypot(hit.x, hit.y) : 0;
    const double k = fmax(fmax(hit.z, round), 1e-100);
    return ltc_unit(ltc_add(light->center, ltc_combine(light->u, clamp(hit.x / k, -1, 1), light->v,
                                                       clamp(hit.y / k, -1, 1))));
}

/* The point of the axis that is nearest the ray, then the sphere about it. */
static ltcfit_vec3 nearest_on_capsule(ltcfit_vec3 ray, const ltcfit_light *light) {
    const ltcfit_vec3 c = light->center, u = light->u;
    const double along = ltc_dot(ray, u);
    const double t =
        (ltc_dot(ray, c) * along - ltc_dot(c, u)) / fmax(ltc_dot(u, u) - along * along, 1e-100);
    const ltcfit_vec3 point = ltc_add(c, ltc_scale(u, clamp(t, -1, 1)));
    return nearest_in_cone(ray, ltc_unit(point), fmin(light->radius / ltc_length(point), 1));
}

/* Quadratic from where a sphere touches the horizon to where it has set. */
static double wrapped(double cosine, double sine) {
    return cosine >= sine ? cosine : pow(fmax(cosine + sine, 0), 2) / (4 * sine);
}

ltcfit_response ltc_shade_representative(ltcfit_point point, const ltcfit_light *light) {
    const ltcfit_vec3 vector = ltc_vector_form_factor(NULL, light, &ltc_clipless);
    const double share = ltc_length(vector), sine = sqrt(share);
    if (!(share > 0))
        return (ltcfit_response){0};
    const double mu = clamp(point.cos_theta, LTC_MIN_COS_THETA, 1);
    const ltcfit_vec3 view = {sqrt(1 - mu * mu), 0, mu}, ray = {-view.x, 0, mu};
    const ltcfit_vec3 axis = ltc_unit(vector);
    const bool tube = light->shape == LTCFIT_SHAPE_TUBE,
               flat = light->shape == LTCFIT_SHAPE_RECT || light->shape == LTCFIT_SHAPE_DISK;
    const ltcfit_vec3 to_light = flat   ? nearest_on_flat(ray, light)
                                 : tube ? nearest_on_capsule(ray, light)
                                        : nearest_in_cone(ray, axis, sine);
    const double reach =
        fmax(flat || tube ? ltc_length(light->u) : 0, flat ? ltc_length(light->v) : 0);
    const double s = fmax(sine, reach / hypot(reach, ltc_length(light->center))), t = share / s;

    const ltcfit_vec3 half = ltc_unit(ltc_add(view, to_light));
    const double alpha = clamp(point.roughness * point.roughness, LTC_MIN_ALPHA, 1),
                 a2 = alpha * alpha, view_half = clamp(ltc_dot(view, half), LTC_MIN_COS_THETA, 1);
    const double widened = a2 + alpha * (s + t) / 2 + s * t / (4 * view_half);
    const double spread = 1 - half.z * half.z * (1 - a2), cosine = wrapped(axis.z, sine);
    const double visibility =
        0.5 / (cosine * sqrt(a2 + (1 - a2) * mu * mu) + mu * sqrt(a2 + (1 - a2) * cosine * cosine));
    const double value = a2 / (spread * spread) * a2 / widened * visibility * share * cosine;
    const double fresnel = value * pow(1 - view_half, 5);

    double rgb[3] = {1, 1, 1};
    if (light->texture && light->shape == LTCFIT_SHAPE_RECT)
        ltc_pyramid_read(light->texture, 0.5, 0.5, INFINITY, rgb);
    return (ltcfit_response){{value * rgb[0], value * rgb[1], value * rgb[2]},
                             {fresnel * rgb[0], fresnel * rgb[1], fresnel * rgb[2]}};
}
