/* Which tables a fit makes: its BRDFs, each with a name and parameters of its own. */
#pragma once

#include "arguments.h"

extern const option_spec preset_option, vary_option, anisotropic_size_option;
#define SET_OPTIONS &preset_option, &vary_option, &anisotropic_size_option

typedef struct set_member {
    ltcfit_brdf brdf;
    char role[sizeof((ltcfit_brdf_label){0}).role];
    bool given[LTCFIT_MAX_PARAMS]; /* after its own name, so that no option changes it */
    ltcfit_axis varied;            /* of size 0 if nothing varies */
} set_member;

typedef struct brdf_set {
    size_t count;
    set_member members[LTCFIT_MAX_TABLES]; /* the isotropic ones first */
    bool anisotropic;                      /* all of them are */
    size_t first_layers;                   /* of the members with the first one's symmetry */
    ltcfit_layout second;                  /* that of the others, if there are any */
} brdf_set;

/* Those of --preset, --brdf and then --plugin, or GGX if there are none. */
void read_set(const arguments *call, brdf_set *set);

/* Sets the grid and the form of one member, where `first` is the layout of the first. */
void shape_member(const brdf_set *set, size_t index, const ltcfit_layout *first,
                  ltcfit_fit_options *options);
