/* Options that say how a light is integrated. */
#ifndef TOOLS_LIGHT_OPTIONS_H
#define TOOLS_LIGHT_OPTIONS_H

#include "arguments.h"

extern const option_spec horizon_option, ignore_surface_option;
#define INTEGRATOR_OPTIONS &horizon_option, &ignore_surface_option

ltcfit_integrator integrator_of(const arguments *call);

#endif
