/* A quick score for one way of reading a table. It is taken on texels, which keeps the error of
 * filtering a small table out of it. */
#include "import/diagnose.h"
#include "light/truth.h"
#include "pack/layout.h"

#define ALBEDO_WEIGHT 4
#define MOST_FOR_ALBEDO 0.4
#define SPREAD 1.4 /* over four standard deviations of one probe's error, in a sound table */

enum { SAMPLES = 64 };

/* The nearest texel that is not a mirror or on the horizon, where no table is accurate. */
static size_t nearest_cell(const ltcfit_grid *grid, ltcfit_point point) {
    double position[LTCFIT_MAX_AXES];
    ltc_position_of(grid, point, position);
    size_t cell = 0;
    for (int axis = 0; axis < grid->axis_count; axis++) {
        const ltc_axis_info *info = ltc_axis_info_of(grid->axes[axis].kind);
        const double last = grid->axes[axis].size - 1;
        double index = fmin(fmax(round(position[axis]), 0), last);
        if (info->quantity != LTC_AZIMUTH && info->quantity_at(index / last) < 1e-9)
            index += index > 0 ? -1 : 1;
        cell += (size_t)index * ltc_grid_stride(grid, axis);
    }
    return cell;
}

static void place_probe(ltc_probes *probes) {
    const ltcfit_brdf *brdf = &probes->brdf;
    struct ltc_texel_probe *probe = &probes->at[probes->placed];
    probe->cell = nearest_cell(&probes->grid, ltc_test_point(&probes->points[probes->placed++],
                                                             ltc_is_anisotropic(brdf), 0.1, 1));
    const ltcfit_point point = ltcfit_grid_point(&probes->grid, probe->cell);
    probe->azimuth = point.azimuth;
    ltc_closure_init(&probe->closure, brdf, point, probes->isa);
    probe->whole = ltc_integrate_whole(&probe->closure, LTCFIT_BATCH);
    if (probes->status == LTCFIT_OK)
        probes->status = ltc_closure_status(&probe->closure, probes->error);
}

static void aim_probes(ltc_probes *probes, const ltcfit_brdf *brdf, const ltcfit_grid *grid) {
    bool same = brdf->model == probes->brdf.model;
    for (size_t i = 0; i < brdf->model->param_count; i++)
        same &= brdf->params[i] == probes->brdf.params[i];
    if (same && ltc_grids_equal(grid, &probes->grid))
        return;
    probes->brightness = same ? probes->brightness : ltc_brightness(brdf, probes->isa);
    probes->brdf = *brdf;
    probes->grid = *grid;
    probes->placed = 0;
}

ltc_misfit ltc_misfit_of(ltc_probes *probes, const ltc_way *way, const ltcfit_brdf *brdf,
                         double bound) {
    const ltcfit_grid grid = ltc_read_grid(way);
    const int count = way->layout.lobe_count;
    aim_probes(probes, brdf, &grid);
    ltc_misfit sum = {0};
    double magnitudes = 0, fresnels = 0, held = 0;
    for (int n = 1; n <= LTC_PROBES; n++) {
        if (probes->placed < n)
            place_probe(probes);
        struct ltc_texel_probe *probe = &probes->at[n - 1];
        const double magnitude = probe->whole.value[0], bright = probes->brightness;
        ltcfit_lobe lobes[LTCFIT_MAX_LOBES];
        ltc_read_cell(probes->input, way, probe->cell, lobes);
        for (ltcfit_lobe *lobe = lobes; lobe < lobes + count; lobe++)
            ltc_mat3_store(ltc_tangent_w(way->layout.form, probe->azimuth, lobe->matrix),
                           lobe->matrix);
        const ltcfit_lobe total = ltc_lobes_total(lobes, count);
        const double off = fabs(probes->gain * total.magnitude - magnitude);
        sum.albedo += fmin(ALBEDO_WEIGHT * ltc_relative_error(off, bright, 0), MOST_FOR_ALBEDO);
        sum.magnitude += fabs(total.magnitude - magnitude);
        sum.fresnel += fabs(total.fresnel - probe->whole.fresnel[0]);
        magnitudes += magnitude;
        fresnels += probe->whole.fresnel[0];
        held += total.magnitude;

        ltc_mixture shape = {0};
        ltc_lobes_set_magnitude(lobes, count, magnitude);
        ltc_mixture_add(&shape, lobes, count, 1);
        const double apart = ltc_mixture_distance(&shape, &probe->closure, SAMPLES,
                                                  ltc_seed_for(0, (size_t)n), probes->isa);
        sum.lobe += shape.count > 0 ? fmin(ltc_relative_error(apart, magnitude, bright), 2) : 2;
        if (sum.lobe > fmin(n * bound + SPREAD * sqrt(n), LTC_PROBES * bound))
            return (ltc_misfit){.lobe = INFINITY};
    }
    if (!ltc_layout_holds(&way->layout, LTCFIT_CHANNEL_MAGNITUDE))
        return (ltc_misfit){.lobe = sum.lobe / LTC_PROBES};
    return (ltc_misfit){sum.lobe / LTC_PROBES, sum.albedo / LTC_PROBES, sum.magnitude / magnitudes,
                        sum.fresnel / fresnels, magnitudes / held};
}
