/* Options that say how a table is laid out and written. */
#include "arguments.h"
