/* A picture of a table's channels. */
#ifndef LTC_REPORT_PREVIEW_H
#define LTC_REPORT_PREVIEW_H

#include "base/text.h"

/* Appends a PNG file with one labelled tile for each stored channel that varies. */
ltcfit_status ltc_preview_png(const ltcfit_table *table, ltc_text *png, ltcfit_error *error);

#endif
