#include "light_options.h"

#include "brdf/brdf.h"
#include "light/correction.h"
#include "pack/layout.h"

static const char *const shaders[] = {"ltcfit", "stock", NULL};

const option_spec
    shader_option = {"shader", .value = "NAME", .choices = shaders,
                     .help = "Whose shader reads the table (default: ltcfit for a folder written "
                             "with no --target, else stock)"},
    horizon_option = {"horizon", .value = "METHOD", .choice_at = ltc_horizon_name,
                      .help = "How the lobe's horizon is handled (default: as that shader does)"},
    ignore_surface_option = {"ignore-surface",
                             .help = "Do not clip lights to the surface, as stock shaders do not"},
    material_option = {"f0", .value = "X",
                       .help = "The material's reflectance, with F90 = 1 (default: 1)"};

ltcfit_integrator integrator_of(const arguments *call, ltcfit_loaded *loaded,
                                const ltcfit_brdf *brdf) {
    const bool ours = loaded->from_manifest &&
                      (!loaded->target || loaded->layout.horizon == LTCFIT_HORIZON_SMOOTH);
    ltcfit_integrator integrator = ltcfit_integrator_for(&loaded->layout, loaded->target,
                                                         arg_choice(call, &shader_option, !ours));
    loaded->table->brdf = ltcfit_brdf_label_of(brdf);
    integrator.horizon = (ltcfit_horizon)arg_choice(
        call, &horizon_option, (int)ltc_horizon_to_suit(loaded->table, integrator.horizon));
    integrator.ignore_surface |= arg_given(call, &ignore_surface_option);
    integrator.brdf_samples = brdf_samples_of(call, loaded->brdf_samples);
    ltcfit_brdf known;
    if (ltc_brdf_of_label(&loaded->table->brdf, &known) && known.model == brdf->model)
        integrator.brdf = brdf;
    return integrator;
}

void refuse_unread_samples(const arguments *call, const ltcfit_integrator *integrator) {
    if (integrator->stock && arg_given(call, &brdf_samples_option))
        die(EXIT_WRONG_CALL,
            "--brdf-samples does not apply to a stock shader; give --shader ltcfit with it");
}

void print_shader(const ltcfit_integrator *integrator) {
    printf("Shader  %s, with the %s horizon", shaders[integrator->stock],
           ltc_horizon_name(integrator->horizon));
    if (!integrator->stock && integrator->brdf_samples != ltc_brdf_samples(0))
        printf(" and --brdf-samples %d", integrator->brdf_samples);
    printf("; --shader %s tries the other\n", shaders[!integrator->stock]);
}

double f0_of(const arguments *call, const ltcfit_brdf *brdf) {
    if (arg_given(call, &material_option) && !ltc_has_fresnel(brdf))
        die(EXIT_WRONG_CALL, "--f0 does not apply to %s, which has no Fresnel term",
            brdf->model->name);
    return arg_number(call, &material_option, 0, 1, 1);
}
