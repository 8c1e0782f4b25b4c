/* What may be written over. A file is replaced only while something shows that it is as ltcfit
 * wrote it; any other is the user's. */
#pragma once

#include "base/common.h"

/* A path that is about to be written, and what would show that a file there is ltcfit's. */
typedef struct ltc_output {
    const char *path;
    uint64_t checksum;          /* that it was written with, or 0 if none is on record */
    const char *mark;           /* text in the header of each binary file of its kind, or NULL */
    bool force;                 /* the user's file goes too, unless it is an input */
    const ltcfit_names *inputs; /* may be NULL */
} ltc_output;

bool ltc_output_is_input(const ltc_output *output);

/* Whether writing there would lose anything of the user's. */
bool ltc_output_is_taken(const ltc_output *output);

/* Refuses to write over an input, or without `force` over a file of the user's. */
ltcfit_status ltc_output_verify(const ltc_output *output, ltcfit_error *error);

/* The same for a picture, a report or the like, which also never replaces a table's file. */
ltcfit_status ltc_lone_output_verify(const ltc_output *output, ltcfit_error *error);
