#include "help.h"

#include <stdio.h>
#include <string.h>

enum { INDENT = 28, WIDTH = 100 };

/* Prints words from `column`, wrapping to the indent, and returns the column reached. */
static int print_wrapped(const char *text, int column) {
    while (*text) {
        const int length = (int)strcspn(text, " ");
        if (column + length >= WIDTH)
            column = printf("\n%*s", INDENT - 1, "") - 1;
        column += printf(" %.*s", length, text);
        text += length + (text[length] == ' ');
    }
    return column;
}

static void print_option(const option_spec *option) {
    int column = option->letter ? printf("  -%c, ", option->letter) : printf("      ");
    column += printf("--%s %s", option->name, option->value ? option->value : "");
    if (column >= INDENT)
        column = printf("\n") - 1;
    column += printf("%*s", INDENT - 1 - column, "");
    column = print_wrapped(option->help, column);
    for (size_t i = 0; option_choice(option, i); i++) {
        char word[96];
        snprintf(word, sizeof word, "%s%s%s", i ? "" : "[", option_choice(option, i),
                 option_choice(option, i + 1) ? "," : "]");
        column = print_wrapped(word, column);
    }
    putchar('\n');
}

void print_command_help(const command_spec *command) {
    printf("Usage: ltcfit %s%s%s%s\n\n%s\n\n", command->name, command->operands ? " " : "",
           command->operands ? command->operands : "", command->options[0] ? " [OPTION...]" : "",
           command->summary);
    for (size_t i = 0; command->options[i]; i++)
        print_option(command->options[i]);
    printf("%sExample: %s\n", command->options[0] ? "\n" : "", command->example);
}

void print_overview(void) {
    printf("Usage: ltcfit COMMAND [OPTION...]\n\n%s.\n\n", TOOL_SUMMARY);
    for (size_t i = 0; commands[i]; i++)
        printf("  %-9s %s\n", commands[i]->name, commands[i]->summary);
    printf("\n%s\n\nExit status:\n%s\n", TOOL_HINT, TOOL_STATUSES);
}
