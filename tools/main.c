#include <signal.h>

#include "arguments.h"

extern const command_spec fit_command, check_command, cases_command, convert_command, shade_command,
    render_command, report_command, pyramid_command, directions_command, list_command,
    describe_command;

const command_spec *const commands[] = {&fit_command,     &check_command,    &cases_command,
                                        &convert_command, &shade_command,    &render_command,
                                        &report_command,  &pyramid_command,  &directions_command,
                                        &list_command,    &describe_command, NULL};

static const command_spec *find_command(const char *name) {
    for (size_t i = 0; commands[i]; i++)
        if (strcmp(commands[i]->name, name) == 0)
            return commands[i];
    fprintf(stderr, "ltcfit: there is no command '%s'; choose from", name);
    for (size_t i = 0; commands[i]; i++)
        fprintf(stderr, " %s%s", commands[i]->name, commands[i + 1] ? "," : "\n");
    exit(EXIT_WRONG_CALL);
}

static int dispatch(int argc, char **argv) {
    if (argc < 2)
        die(EXIT_WRONG_CALL,
            "give a command, as in 'ltcfit fit -o DIR'; 'ltcfit --help' lists them");
    const char *word = argv[1];
    if (strcmp(word, "--version") == 0)
        printf("ltcfit %s\n", ltcfit_version());
    else if (strcmp(word, "--help") != 0 && strcmp(word, "-h") != 0 && strcmp(word, "help") != 0)
        return run_command(find_command(word), argc - 1, argv + 1);
    else if (argc > 2)
        print_command_help(find_command(argv[2]));
    else
        print_overview();
    return EXIT_SUCCESS;
}

int main(int argc, char **argv) {
#ifdef SIGXFSZ
    signal(SIGXFSZ, SIG_IGN); /* a file size limit is then a failed write, like a full disk */
#endif
    const int status = dispatch(argc, argv);
    if (fflush(stdout) != 0 || ferror(stdout))
        die(EXIT_BAD_FILE, "cannot write the results: %s", strerror(errno));
    return status;
}
