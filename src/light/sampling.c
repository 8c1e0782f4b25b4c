/* The public calls that draw points of a light; data/shaders/sampling.glsl explains how. */
#include "light/light.h"

static ltcfit_status prepare(const ltcfit_lobe *lobes, int count, const ltcfit_light *light,
                             ltc_material *material, ltcfit_error *error) {
    if (count < 1 || count > LTCFIT_MAX_LOBES)
        return LTC_FAIL(error, LTCFIT_BAD_CALL, "a table has 1 to %d lobes, not %d",
                        LTCFIT_MAX_LOBES, count);
    ltc_material_of_lobes(material, lobes, count, NULL);
    return ltcfit_light_verify(light, error);
}

ltcfit_status ltcfit_light_sample(const ltcfit_lobe *lobes, int lobe_count,
                                  const ltcfit_light *light, double s, double t,
                                  ltcfit_vec3 *position, double *density, ltcfit_error *error) {
    LTC_NEED(error, lobes, light, position, density);
    if (!(s >= 0 && s <= 1 && t >= 0 && t <= 1))
        return LTC_FAIL(error, LTCFIT_BAD_CALL, "a sample is drawn with two numbers from 0 to 1");
    ltc_material material;
    LTC_TRY(prepare(lobes, lobe_count, light, &material, error));
    *density = ltc_shader_sample(&material, light, s, t, position);
    return LTCFIT_OK;
}

ltcfit_status ltcfit_light_density(const ltcfit_lobe *lobes, int lobe_count,
                                   const ltcfit_light *light, ltcfit_vec3 direction,
                                   double *density, ltcfit_error *error) {
    LTC_NEED(error, lobes, light, density);
    ltc_material material;
    LTC_TRY(prepare(lobes, lobe_count, light, &material, error));
    *density = ltc_shader_density(&material, light, ltc_unit(direction));
    return LTCFIT_OK;
}
