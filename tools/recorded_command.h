/* The command line as the files record it. */
#ifndef TOOLS_RECORDED_COMMAND_H
#define TOOLS_RECORDED_COMMAND_H

#include "arguments.h"

/* Leaves out what cannot change the files' bytes. The next call overwrites the text. */
const char *recorded_command(const arguments *call);

#endif
