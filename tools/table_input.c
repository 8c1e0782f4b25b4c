/* Reading the table that a call names. */
#include "arguments.h"
