/* Options that name a light's shape and say how it is integrated. */
#ifndef TOOLS_LIGHT_OPTIONS_H
#define TOOLS_LIGHT_OPTIONS_H

#include "arguments.h"

extern const option_spec light_option, horizon_option, ignore_surface_option;
#define INTEGRATOR_OPTIONS &horizon_option, &ignore_surface_option

/* The shape that --light names; a rectangle without it. */
ltcfit_shape shape_of(const arguments *call);

ltcfit_integrator integrator_of(const arguments *call);

#endif
