/* The correction as one function, for an engine that is built from source. */
#pragma once

#include "pack/targets.h"

/* Appends the function for one table of this layout, with the layout's horizon. */
ltcfit_status ltc_write_engine_function(const ltc_engine_shader *engine,
                                        const ltcfit_layout *layout, const ltcfit_brdf_label *brdf,
                                        double f0, int brdf_samples, ltc_text *out,
                                        ltcfit_error *error);
