/* From a table and an integrator to the shader's inputs. */
#include "base/vmath.h"
#include "brdf/brdf.h"
#include "light/correction.h"
#include "light/light.h"
#include "table/table.h"

static const ltcfit_response not_a_response = {{NAN, NAN, NAN},
                                               {NAN, NAN, NAN}}; /* of a wrong call */
static const ltcfit_integrator standard = {0};
const ltcfit_integrator ltc_clipless = {
    .horizon = LTCFIT_HORIZON_RATIO, .ignore_surface = true, .stock = true};

/* Snyder, "Area Light Sources for Real-Time Graphics" (1996), rearranged to need no division by a
 * sine. */
double ltc_sphere_channel(double z, double length) {
    if (z * z >= length)
        return fmax(z, 0);
    const double root = sqrt(length - z * z), cosine = sqrt(fmax(1 - length, 0));
    const double rim = (atan2(root, cosine) - cosine * root) / length;
    return fmax((z * atan2(root, -z * cosine) + rim) / LTC_PI, 0);
}

/* The share of a lobe that a stock shader reads from the table's own sphere channel. */
static double read_sphere_channel(const ltcfit_table *table, ltcfit_vec3 vector) {
    const double length = ltc_length(vector);
    if (!(length > 0))
        return 0;
    const double position[LTCFIT_MAX_AXES] = {(vector.z / length + 1) / 2 *
                                                  (table->grid.axes[0].size - 1),
                                              length * (table->grid.axes[1].size - 1)};
    ltc_footprint footprint;
    ltc_footprint_at(&table->grid, position, &footprint);
    double sum = 0;
    for (int k = 0; k < footprint.count; k++)
        sum += footprint.weights[k] * table->sphere[footprint.cells[k]];
    return ltc_saturate(length * sum);
}

/* Every field but the surface, for lobes that nothing corrects. Engines' own shaders integrate each
 * shape exactly, as ltcfit's does where it clips. */
static void describe(ltc_material *material, const ltcfit_lobe *lobes, int count,
                     const ltcfit_table *table, const ltcfit_integrator *integrator) {
    for (int k = 0; k < count; k++)
        material->lobes[k] = lobes[k];
    material->lobe_count = count;
    material->anisotropic = count > 0;
    memcpy(material->view, (float[]){0, 0, 1}, sizeof material->view);
    material->roughness[0] = material->roughness[1] = 1;
    ltc_traits_of((ltc_table_facts){.f0 = 1, .transmits = table && table->brdf.transmits},
                  material->traits);
    material->horizon = (int)integrator->horizon;
    material->samples = ltc_brdf_samples(integrator->brdf_samples);
    material->ignore_surface = integrator->ignore_surface;
    material->exact = integrator->stock || integrator->horizon == LTCFIT_HORIZON_CLIP;
    material->brdf.model = NULL;
    material->function = LTC_BRDF_NONE;
    const bool spherical = integrator->horizon == LTCFIT_HORIZON_SPHERE ||
                           integrator->horizon == LTCFIT_HORIZON_SMOOTH;
    const bool has_channel = table && table->sphere && table->symmetry != LTCFIT_ANISOTROPIC;
    material->sphere_table = integrator->stock && spherical && has_channel ? table : NULL;
}

void ltc_material_of_lobes(ltc_material *material, const ltcfit_lobe *lobes, int count,
                           const ltcfit_integrator *integrator) {
    integrator = integrator ? integrator : &standard;
    describe(material, lobes, count, integrator->table, integrator);
    ltc_shader_prepare(material);
}

/* A view along the normal keeps a trace of its azimuth, from which the shader takes its frame. */
static void set_point(ltc_material *material, bool anisotropic, ltcfit_point point) {
    const double z = ltc_saturate(point.cos_theta), sine = sqrt(1 - z * z + 1e-12);
    material->anisotropic = anisotropic;
    material->view[0] = (float)(anisotropic ? sine * cos(point.azimuth) : sine);
    material->view[1] = (float)(anisotropic ? sine * sin(point.azimuth) : 0);
    material->view[2] = (float)z;
    material->roughness[0] = (float)point.roughness;
    material->roughness[1] = (float)point.roughness_y;
}

void ltc_material_init(ltc_material *material, const ltcfit_table *table, const ltcfit_lobe *lobes,
                       ltcfit_point point, const ltcfit_integrator *integrator) {
    integrator = integrator ? integrator : &standard;
    describe(material, lobes, table->lobe_count, table, integrator);
    set_point(material, table->symmetry == LTCFIT_ANISOTROPIC, point);
    if (!integrator->stock) {
        if (integrator->brdf)
            material->brdf = *integrator->brdf;
        else if (!ltc_brdf_of_label(&table->brdf, &material->brdf))
            material->brdf.model = NULL;
        material->function = (int)ltc_function_of(&material->brdf);
        if (ltc_is_simulated(&material->brdf)) /* no shader can hold it */
            material->brdf.model = NULL;
        ltc_traits_of((ltc_table_facts){material->brdf.model, table->f0, table->has_magnitude,
                                        table->has_fresnel, table->brdf.transmits},
                      material->traits);
    }
    ltc_shader_prepare(material);
}

static double share_of(const ltc_material *material, int lobe, const ltcfit_light *light) {
    double share;
    const ltcfit_vec3 vector = ltc_shader_cover(material, lobe, light, &share);
    return material->sphere_table ? read_sphere_channel(material->sphere_table, vector) : share;
}

/* The shader has no sphere channel, so for a stock one that reads it, it gives only the lobes'
 * covers and a picture's colour. */
ltcfit_response ltc_shade(const ltc_material *material, const ltcfit_light *light) {
    if (!material->sphere_table)
        return ltc_shader_reflect(material, light);
    double value = 0, fresnel = 0;
    for (int k = 0; k < material->lobe_count; k++) {
        const double share = share_of(material, k, light);
        value += material->lobes[k].magnitude * share;
        fresnel += material->lobes[k].fresnel * share;
    }
    ltcfit_response sum = {{value, value, value}, {fresnel, fresnel, fresnel}};
    if (light->texture) {
        ltcfit_light plain = *light;
        plain.texture = NULL;
        const ltcfit_response shown = ltc_shader_reflect(material, light);
        const double white = ltc_shader_reflect(material, &plain).value[0];
        for (int channel = 0; white > 0 && channel < 3; channel++) {
            sum.value[channel] *= shown.value[channel] / white;
            sum.fresnel[channel] *= shown.value[channel] / white;
        }
    }
    return sum;
}

static void material_of_matrix(ltc_material *material, const float w[9],
                               const ltcfit_integrator *integrator) {
    ltcfit_lobe lobe = {.magnitude = 1};
    if (w)
        memcpy(lobe.matrix, w, sizeof lobe.matrix);
    ltc_material_of_lobes(material, &lobe, w ? 1 : 0, integrator);
}

double ltc_form_factor(const float w[9], const ltcfit_light *light,
                       const ltcfit_integrator *integrator) {
    ltc_material material;
    material_of_matrix(&material, w, integrator);
    return share_of(&material, 0, light);
}

ltcfit_vec3 ltc_vector_form_factor(const float w[9], const ltcfit_light *light,
                                   const ltcfit_integrator *integrator) {
    ltc_material material;
    material_of_matrix(&material, w, integrator);
    return ltc_shader_cover(&material, 0, light, NULL);
}

ltcfit_response ltc_shade_lambert(const ltcfit_light *light, ltcfit_horizon horizon) {
    ltc_material material;
    ltc_material_of_lobes(&material, NULL, 0, &(ltcfit_integrator){.horizon = horizon});
    return ltc_shade(&material, light);
}

ltcfit_response ltcfit_shade_lambert(const ltcfit_light *light) {
    return ltc_light_in_range(light) ? ltc_shade_lambert(light, LTCFIT_HORIZON_CLIP)
                                     : not_a_response;
}

ltcfit_integrator ltcfit_integrator_for(const ltcfit_layout *layout, const ltcfit_target *target,
                                        bool stock) {
    const ltcfit_horizon own = layout ? layout->horizon : LTCFIT_HORIZON_SMOOTH;
    if (stock)
        return (ltcfit_integrator){.horizon =
                                       own == LTCFIT_HORIZON_SMOOTH ? LTCFIT_HORIZON_CLIP : own,
                                   .ignore_surface = true,
                                   .stock = true};
    const bool engines = target && own == target->layout.horizon;
    return (ltcfit_integrator){.horizon = engines ? LTCFIT_HORIZON_SMOOTH : own};
}

ltcfit_response ltc_shade_lobes(const ltcfit_table *table, const ltcfit_lobe *lobes,
                                ltcfit_point point, const ltcfit_light *light,
                                const ltcfit_integrator *integrator) {
    ltc_material material;
    ltc_material_init(&material, table, lobes, point, integrator);
    return ltc_shade(&material, light);
}

ltcfit_response ltcfit_shade(const ltcfit_table *table, ltcfit_point point,
                             const ltcfit_light *light, const ltcfit_integrator *integrator) {
    ltcfit_lobe lobes[LTCFIT_MAX_LOBES];
    if (ltcfit_table_lookup(table, point, lobes) != LTCFIT_OK || !ltc_light_in_range(light) ||
        (integrator && ((unsigned)integrator->horizon > LTCFIT_HORIZON_SMOOTH ||
                        !ltc_brdf_samples(integrator->brdf_samples) ||
                        (integrator->brdf && !integrator->brdf->model))))
        return not_a_response;
    return ltc_shade_lobes(table, lobes, point, light, integrator);
}
