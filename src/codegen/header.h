/* What ltc.h holds besides its arrays. */
#pragma once

#include "base/common.h"

/* An array that is the one image of an array texture or an atlas is named by this suffix. */
#define LTC_WHOLE_TABLE_SUFFIX "_table"

/* The include guard's first lines, and the type of a lobe. */
void ltc_header_open(const char *prefix, ltc_text *out);

/* The sizes, a function that filters the float arrays, and the guard's end. */
void ltc_header_close(const ltcfit_layout *layout, const ltcfit_brdf_label *brdfs,
                      const char *prefix, ltc_text *out);

/* The whole of a header that has formulas in place of arrays. */
void ltc_header_of_closed_forms(const ltcfit_closed_form *forms, int count, const char *prefix,
                                ltc_text *out);
