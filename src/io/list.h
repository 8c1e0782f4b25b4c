/* Reading one bracketed list of numbers, nested or flat, in any C-like language or JSON. */
#ifndef LTC_IO_LIST_H
#define LTC_IO_LIST_H

#include "io/scanner.h"

/* Moves past one comment, if one starts here. */
bool ltc_skip_comment(ltc_scanner *scanner);

/* Collects the numbers of the list that opens here, and gives `image` the shape of its nesting, or
 * rank 0 if that is uneven. Stops with `closed` false at whatever cannot be part of a list. */
ltcfit_status ltc_read_list(ltc_scanner *scanner, ltc_image *image, bool *closed);

#endif
