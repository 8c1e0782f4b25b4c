/* The option tables as a man page. */
#ifndef TOOLS_MANUAL_H
#define TOOLS_MANUAL_H

void print_manual(void);

#endif
