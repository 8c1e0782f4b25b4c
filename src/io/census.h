/* Refusing a huge file before it is held in memory. */
#ifndef LTC_IO_CENSUS_H
#define LTC_IO_CENSUS_H

#include "io/container.h"

/* Fails if a file of this format and size is surely past a limit, its own or that of `images`.
 * Large text is skimmed from disk. */
ltcfit_status ltc_take_census(const char *path, ltcfit_format format, ltcfit_encoding raw_encoding,
                              size_t size, const ltc_images *images, ltcfit_error *error);

#endif
