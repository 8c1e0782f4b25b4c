#include "light/correction.h"

#include "brdf/brdf.h"

#define MOST_SMOOTH_LEAK 0.018 /* our GGX has 0.007, and the published one 0.03 */

enum { STOCK, FRESNEL, BRDF };
enum { ANYWHERE, MIRRORED, GAUSSIAN };

static int peak_of(const ltcfit_model *model) {
    if (!model || !(model->flags & LTCFIT_MODEL_MIRRORED) || model->flags & LTCFIT_MODEL_TRANSMITS)
        return ANYWHERE;
    return model->flags & LTCFIT_MODEL_GAUSSIAN ? GAUSSIAN : MIRRORED;
}

/* The correction needs the table's totals and, for glass, the BRDF that says where H is. */
void ltc_traits_of(ltc_table_facts facts, float traits[4]) {
    const bool corrects = facts.has_magnitude && (facts.has_fresnel || facts.f0 == 1) &&
                          (facts.model || !facts.transmits);
    traits[0] = facts.transmits ? -1.0f : 1.0f;
    traits[1] = (float)facts.f0;
    traits[2] = (float)peak_of(facts.model);
    traits[3] = (float)(corrects ? (facts.model ? BRDF : FRESNEL) : STOCK);
}

/* A lobe whose horizon is tilted by t against the surface loses (1 - cos t) / 2 under it. */
ltcfit_horizon ltc_horizon_to_suit(const ltcfit_table *table, ltcfit_horizon horizon) {
    enum { SIDE = 8 };
    ltcfit_brdf brdf;
    if (horizon != LTCFIT_HORIZON_SMOOTH || table->symmetry == LTCFIT_ANISOTROPIC ||
        table->lobe_count > 1 || !ltc_brdf_of_label(&table->brdf, &brdf) ||
        peak_of(brdf.model) != MIRRORED)
        return horizon;
    double leak = 0;
    for (int i = 0; i < SIDE; i++) {
        for (int j = 0; j < SIDE; j++) {
            ltcfit_lobe lobe;
            if (ltcfit_table_lookup(
                    table,
                    (ltcfit_point){.roughness = (i + 0.5) / SIDE, .cos_theta = (j + 0.5) / SIDE},
                    &lobe) != LTCFIT_OK)
                return horizon;
            const float *w = lobe.matrix;
            leak += (1 - fabsf(w[0]) / hypotf(w[0], w[6])) / (2 * SIDE * SIDE);
        }
    }
    return leak > MOST_SMOOTH_LEAK ? LTCFIT_HORIZON_SPHERE : horizon;
}
