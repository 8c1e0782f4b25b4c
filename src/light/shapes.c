#include "light/shapes.h"

const char *ltc_shape_name(size_t shape) {
    static const char *const names[LTCFIT_SHAPES] = {"rect", "disk", "sphere", "tube", "polygon"};
    return shape < LTCFIT_SHAPES ? names[shape] : NULL;
}

ltcfit_vec3 ltc_polygon_normal(const ltcfit_vec3 *vertices, size_t count) {
    ltcfit_vec3 sum = {0, 0, 0};
    for (size_t i = 2; i < count; i++)
        sum = ltc_add(sum, ltc_cross(ltc_sub(vertices[i - 1], vertices[0]),
                                     ltc_sub(vertices[i], vertices[0])));
    return sum;
}

ltcfit_vec3 ltc_plane_coordinates(ltcfit_vec3 direction, ltcfit_vec3 center, ltcfit_vec3 u,
                                  ltcfit_vec3 v) {
    const ltcfit_vec3 normal = ltc_cross(u, v);
    return ltc_scale((ltcfit_vec3){ltc_dot(direction, ltc_cross(v, center)),
                                   ltc_dot(direction, ltc_cross(center, u)),
                                   ltc_dot(direction, normal)},
                     copysign(1, ltc_dot(center, normal)));
}

/* The shaded point is at center + x u + y v + z normal. At the height h over the light, the doors
 * are at |x| = 1 + h flare.x and |y| = 1 + h flare.y, and they end at h = depth. The ray meets each
 * door's own plane, so that ground truth does not rest on the shader's reasoning. */
bool ltc_meets_barn_door(const ltcfit_light *light, ltcfit_vec3 ray) {
    const ltcfit_vec3 area = ltc_cross(light->u, light->v), normal = ltc_unit(area);
    const double slope = tan(light->barn_angle), scale = 1 / ltc_length(area);
    const ltcfit_vec3 duals[] = {ltc_scale(ltc_cross(light->v, normal), scale),
                                 ltc_scale(ltc_cross(normal, light->u), scale)};
    const double at[] = {-ltc_dot(light->center, duals[0]), -ltc_dot(light->center, duals[1])},
                 flare[] = {slope * ltc_length(duals[0]), slope * ltc_length(duals[1])},
                 along[] = {ltc_dot(ray, duals[0]), ltc_dot(ray, duals[1])};
    const double z = -ltc_dot(light->center, normal), fall = ltc_dot(ray, normal),
                 depth = light->barn_length * cos(light->barn_angle);
    for (int door = 0; z > 0 && door < 4; door++) {
        const int i = door / 2, j = 1 - i;
        const double side = door % 2 ? 1 : -1;
        const double t = (1 + z * flare[i] - side * at[i]) / (side * along[i] - fall * flare[i]);
        const double height = z + t * fall;
        if (t > 0 && height > 0 && height < depth &&
            fabs(at[j] + t * along[j]) <= 1 + height * flare[j])
            return true;
    }
    return false;
}
