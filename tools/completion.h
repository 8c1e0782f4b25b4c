/* The option tables as completion scripts. */
#ifndef TOOLS_COMPLETION_H
#define TOOLS_COMPLETION_H

void print_bash_completion(void);
void print_zsh_completion(void);
void print_fish_completion(void);

#endif
