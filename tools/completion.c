/* The option tables as completion scripts. */
#include "arguments.h"

/* What a shell can offer for an option's value or for a command's operands. */
typedef enum offer { OFFER_NOTHING, OFFER_FILES, OFFER_FOLDERS, OFFER_CHOICES } offer;

static offer offer_for(const option_spec *option) {
    if (option_choice(option, 0))
        return OFFER_CHOICES;
    const char *value = option->value ? option->value : "";
    if (strcmp(value, "DIR") == 0)
        return OFFER_FOLDERS;
    return strcmp(value, "FILE") == 0 || strncmp(value, "PATH", 4) == 0 ? OFFER_FILES
                                                                        : OFFER_NOTHING;
}

/* Operands complete as an option's value does. */
static option_spec operands_of(const command_spec *command) {
    return (option_spec){.value = command->operands, .choices = command->operand_choices};
}

/* Prints a shell's code for the offer. Choices follow their code, and `end` follows them. */
static void print_offer(const option_spec *option, const char *const code[], const char *end) {
    const offer kind = offer_for(option);
    fputs(code[kind], stdout);
    for (size_t i = 0; option_choice(option, i); i++)
        printf("%s%s", option_choice(option, i), option_choice(option, i + 1) ? " " : end);
}

/* Prints text for use between double quotes, with a backslash before each special character. */
static void print_escaped(const char *text, const char *special) {
    for (; *text; text++)
        printf(strchr(special, *text) ? "\\%c" : "%c", *text);
}

static void print_bash_command(const command_spec *command) {
    static const char *const code[] = {"", "paths=-f", "paths=-d", "choices='"};
    printf("    %s)\n        options='--help", command->name);
    for (size_t i = 0; command->options[i]; i++)
        printf(" --%s", command->options[i]->name);
    puts("'\n        case $previous in");
    for (size_t i = 0; command->options[i]; i++) {
        const option_spec *option = command->options[i];
        if (!option->value)
            continue;
        printf(option->letter ? "        --%s | -%c) " : "        --%s) ", option->name,
               option->letter);
        print_offer(option, code, "'");
        puts(" ;;");
    }
    const option_spec operands = operands_of(command);
    fputs(operands.value ? "        *) " : "        *) choices=$options", stdout);
    print_offer(&operands, code, "'");
    puts(" ;;\n        esac ;;");
}

void print_bash_completion(void) {
    fputs("_ltcfit() {\n"
          "    local word=$2 previous=$3 options='--help --version' choices='' paths='' listed=''\n"
          "    [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}\n"
          "    case ${COMP_WORDS[COMP_CWORD > 1]} in\n",
          stdout);
    for (size_t i = 0; commands[i]; i++)
        print_bash_command(commands[i]);
    fputs("    *) choices='help", stdout);
    for (size_t i = 0; commands[i]; i++)
        printf(" %s", commands[i]->name);
    puts("' ;;\n"
         "    esac\n"
         "    [[ $word == -* ]] && choices=$options paths=''\n"
         "    [[ $word == *,* ]] && listed=${word%,*},\n"
         "    local line\n"
         "    COMPREPLY=()\n"
         "    while IFS= read -r line; do COMPREPLY+=(\"$line\"); done < <(\n"
         "        compgen -P \"$listed\" -W \"$choices\" -- \"${word##*,}\")\n"
         "    case $paths in\n"
         "    -f) compopt -o default ;;\n"
         "    -d) compopt -o dirnames ;;\n"
         "    esac\n"
         "}\n"
         "complete -F _ltcfit ltcfit");
}

static void print_zsh_command(const command_spec *command) {
    static const char *const code[] = {" ", "_files", "_files -/", "_sequence compadd - "};
    printf("%s) _arguments --help", command->name);
    for (size_t i = 0; command->options[i]; i++) {
        const option_spec *option = command->options[i];
        fputs(" \\\n    '*'", stdout);
        if (option->letter)
            printf("{-%c,", option->letter);
        printf("--%s%s%s\"[", option->name, option->value ? "=" : "", option->letter ? "}" : "");
        print_escaped(option->help, "\\\"$`[]");
        fputs(option->value ? "]:value:" : "]", stdout);
        if (option->value)
            print_offer(option, code, "");
        putchar('"');
    }
    const option_spec operands = operands_of(command);
    if (operands.value) {
        fputs(" \\\n    '*:operand:", stdout);
        print_offer(&operands, code, "");
        putchar('\'');
    }
    puts(" ;;");
}

void print_zsh_completion(void) {
    puts("#compdef ltcfit\nlocal -a subcommands=(");
    for (size_t i = 0; commands[i]; i++) {
        printf("    \"%s:", commands[i]->name);
        print_escaped(commands[i]->summary, "\\\"$`");
        puts("\"");
    }
    puts(")\n"
         "if (( CURRENT == 2 )); then _describe command subcommands; return; fi\n"
         "shift words\n"
         "(( CURRENT-- ))\n"
         "case $words[1] in");
    for (size_t i = 0; commands[i]; i++)
        print_zsh_command(commands[i]);
    puts("esac");
}

static void print_fish_help(const char *text) {
    fputs(" -d \"", stdout);
    print_escaped(text, "\\\"$");
    puts("\"");
}

static void print_fish_entry(const command_spec *command, const option_spec *option) {
    static const char *const code[] = {" -f", " -F", " -fa '(__fish_complete_directories)'",
                                       " -fa '"};
    printf("complete -c ltcfit -n '__fish_seen_subcommand_from %s'", command->name);
    if (option->letter)
        printf(" -s %c", option->letter);
    if (option->name)
        printf(" -l %s%s", option->name, option->value ? " -r" : "");
    print_offer(option, code, "'");
    print_fish_help(option->help ? option->help : "");
}

void print_fish_completion(void) {
    for (size_t i = 0; commands[i]; i++) {
        printf("complete -c ltcfit -n __fish_use_subcommand -fa %s", commands[i]->name);
        print_fish_help(commands[i]->summary);
        for (size_t k = 0; commands[i]->options[k]; k++)
            print_fish_entry(commands[i], commands[i]->options[k]);
        const option_spec operands = operands_of(commands[i]);
        print_fish_entry(commands[i], &operands);
    }
}
