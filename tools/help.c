/* What the command says of itself: --help, the man page, `describe` and `list`. */
#include "brdf_options.h"
#include "layout_options.h"

#define TOOL_SUMMARY "Fit and check Linearly Transformed Cosine tables for area lights"
#define TOOL_HINT \
    "'ltcfit COMMAND --help' lists a command's options; 'ltcfit --version' prints the version."
#define TOOL_STATUSES                                                                             \
    "0 success, 1 a table that fails its check, 2 a wrong call, 3 a file that cannot be read or " \
    "written."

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
        printf("  %-11s %s\n", commands[i]->name, commands[i]->summary);
    printf("\n%s\n\nExit status:\n%s\n", TOOL_HINT, TOOL_STATUSES);
}

static void print_escaped(const char *text) {
    static const char special[] = "-\\'`", *const escapes[] = {"\\-", "\\e", "\\(aq", "\\(ga"};
    if (*text == '.')
        fputs("\\&", stdout);
    for (; *text; text++) {
        const char *found = strchr(special, *text);
        if (found)
            fputs(escapes[found - special], stdout);
        else
            putchar(*text);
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

static void print_manual_option(const option_spec *option) {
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

static void print_manual_command(const command_spec *command) {
    print_within(".SS ltcfit ", command->name, "\n");
    print_within("", command->summary, ".\n");
    for (size_t i = 0; command->options[i]; i++)
        print_manual_option(command->options[i]);
    print_within(".PP\nExample:\n\\fB", command->example, "\\fR\n");
}

static void print_manual(void) {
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
        print_manual_command(commands[i]);
    print_within(".SH EXIT STATUS\n", TOOL_STATUSES, "\n");
}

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

static const char *const lists[] = {"brdfs", "targets", "formats", NULL};

static int run_list(const arguments *call) {
    static void (*const listers[])(void) = {print_brdfs, print_targets, print_formats};
    listers[arg_operand(call)]();
    return EXIT_SUCCESS;
}

const command_spec list_command = {.name = "list",
                                   .operands = "brdfs|targets|formats",
                                   .summary = "List the built-in BRDFs, the targets or the formats",
                                   .example = "ltcfit list targets",
                                   .options = options,
                                   .operand_choices = lists,
                                   .run = run_list};
