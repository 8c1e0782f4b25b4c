/* Options that describe a light and how it is integrated. */
#include "arguments.h"
