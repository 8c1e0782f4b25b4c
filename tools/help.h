/* The option tables as --help. */
#ifndef TOOLS_HELP_H
#define TOOLS_HELP_H

#include "arguments.h"

void print_overview(void);
void print_command_help(const command_spec *command);

#endif
