/* Writing tables where a call asks, and saying what was written. */
#ifndef TOOLS_TABLE_OUTPUT_H
#define TOOLS_TABLE_OUTPUT_H

#include "arguments.h"

/* Writes the tables into the call's folder, and prints the files and where they go. */
void store_tables(const arguments *call, const ltcfit_table *const *tables, size_t count,
                  const ltcfit_store_options *options);

/* The same for tables made from `originals`; it also prints the error that has been added. */
void store_converted(const arguments *call, const ltcfit_table *const *tables,
                     const ltcfit_table *const *originals, size_t count,
                     const ltcfit_store_options *options);

#endif
