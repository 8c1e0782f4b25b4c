#include "light_options.h"

const option_spec horizon_option = {.name = "horizon",
                                    .value = "METHOD",
                                    .help = "How the lobe's horizon is handled (default: clip)",
                                    .choice_at = ltcfit_horizon_name};
const option_spec ignore_surface_option = {
    .name = "ignore-surface", .help = "Do not clip lights to the surface, as most engines do not"};

ltcfit_integrator integrator_of(const arguments *call) {
    return (ltcfit_integrator){
        .horizon = (ltcfit_horizon)arg_choice(call, &horizon_option, LTCFIT_HORIZON_CLIP),
        .ignore_surface = arg_given(call, &ignore_surface_option)};
}
