#include "manual.h"

#include <stdio.h>

#include "help.h"

static void print_escaped(const char *text) {
    if (*text == '.')
        fputs("\\&", stdout);
    for (; *text; text++) {
        switch (*text) {
        case '-':
            fputs("\\-", stdout);
            break;
        case '\\':
            fputs("\\e", stdout);
            break;
        case '\'':
            fputs("\\(aq", stdout);
            break;
        case '`':
            fputs("\\(ga", stdout);
            break;
        default:
            putchar(*text);
        }
    }
}

/* Prints text between two pieces of markup; nothing at all if the text is NULL. */
static void print_within(const char *before, const char *text, const char *after) {
    if (!text)
        return;
    fputs(before, stdout);
    print_escaped(text);
    fputs(after, stdout);
}

static void print_synopsis(const command_spec *command) {
    print_within("\\fBltcfit ", command->name, "\\fR");
    print_within(" \\fI", command->operands, "\\fR");
    puts(command->options[0] ? " [\\fIOPTION\\fR...]" : "");
}

static void print_option(const option_spec *option) {
    puts(".TP");
    if (option->letter)
        printf("\\fB\\-%c\\fR, ", option->letter);
    print_within("\\fB\\-\\-", option->name, "\\fR");
    print_within(" \\fI", option->value, "\\fR");
    print_within("\n", option->help, ".\n");
    for (size_t i = 0; option_choice(option, i); i++)
        print_within(i ? "\\fB" : "Values:\n\\fB", option_choice(option, i),
                     option_choice(option, i + 1) ? "\\fR,\n" : "\\fR.\n");
}

static void print_command(const command_spec *command) {
    print_within(".SS ltcfit ", command->name, "\n");
    print_within("", command->summary, ".\n");
    for (size_t i = 0; command->options[i]; i++)
        print_option(command->options[i]);
    print_within(".PP\nExample:\n\\fB", command->example, "\\fR\n");
}

void print_manual(void) {
    printf(".TH LTCFIT 1 \"\" \"ltcfit %s\" \"User Commands\"\n.nh\n.ad l\n", ltcfit_version());
    print_within(".SH NAME\nltcfit \\- ", TOOL_SUMMARY, "\n.SH SYNOPSIS\n");
    for (size_t i = 0; commands[i]; i++) {
        print_synopsis(commands[i]);
        fputs(commands[i + 1] ? ".br\n" : "", stdout);
    }
    puts(".SH DESCRIPTION\n"
         "A \\fIPATH\\fR is a folder that ltcfit wrote, or anyone's table files.\n"
         "Results go to standard output; progress and errors go to standard error.\n"
         "The same command writes the same bytes on every run.");
    print_within(".PP\n", TOOL_HINT, "\n.SH COMMANDS\n");
    for (size_t i = 0; commands[i]; i++)
        print_command(commands[i]);
    print_within(".SH EXIT STATUS\n", TOOL_STATUSES, "\n");
}
