/* The options of every long job, its progress line and its interruption. */
#ifndef TOOLS_RUNNING_H
#define TOOLS_RUNNING_H

#include "arguments.h"

extern const option_spec threads_option, isa_option;
#define RUNNING_OPTIONS &threads_option, &isa_option

/* Shows progress on a terminal once a job has run for a while. */
ltcfit_runtime runtime_of(const arguments *call);

/* Wipes the progress line; call it after a long job, before printing. */
void end_progress(void);

/* Between these, Ctrl-C waits, so that it cannot fall between the renames of one table's files. */
void hold_interrupts(void);
void release_interrupts(void);

#endif
