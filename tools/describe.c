#include <stdlib.h>

#include "arguments.h"
#include "completion.h"
#include "manual.h"

static const char *const topics[] = {"man", "bash", "zsh", "fish", NULL};
static void (*const printers[])(void) = {print_manual, print_bash_completion, print_zsh_completion,
                                         print_fish_completion};

static int run(const arguments *call) {
    printers[arg_operand(call)]();
    return EXIT_SUCCESS;
}

static const option_spec *const options[] = {NULL};

const command_spec describe_command = {.name = "describe",
                                       .operands = "man|bash|zsh|fish",
                                       .summary = "Print the man page, or completion for a shell",
                                       .example = "ltcfit describe bash",
                                       .options = options,
                                       .operand_choices = topics,
                                       .run = run};
