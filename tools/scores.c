/* Scores as text and as JSON. */
#include "arguments.h"
