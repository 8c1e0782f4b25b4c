/* The option tables as --help. */
#ifndef TOOLS_HELP_H
#define TOOLS_HELP_H

#include "arguments.h"

#define TOOL_SUMMARY "Fit and check Linearly Transformed Cosine tables for area lights"
#define TOOL_HINT \
    "'ltcfit COMMAND --help' lists a command's options; 'ltcfit --version' prints the version."
#define TOOL_STATUSES                                                                             \
    "0 success, 1 a table that fails its check, 2 a wrong call, 3 a file that cannot be read or " \
    "written."

void print_overview(void);
void print_command_help(const command_spec *command);

#endif
