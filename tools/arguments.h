/* Commands and their options as data. Parsing, --help, the man page and shell completion all come
 * from these tables. A wrong call prints one line and exits with status 2. */
#pragma once

#include "base/runtime.h"

enum { EXIT_FAILED_CHECK = 1, EXIT_WRONG_CALL = 2, EXIT_BAD_FILE = 3, EXIT_INTERRUPTED = 130 };

typedef struct option_spec {
    const char *name;
    char letter;
    const char *value; /* the placeholder in help, or NULL for a flag */
    const char *help;
    /* The allowed values, as a NULL-terminated list or a function that ends on NULL. */
    const char *const *choices;
    const char *(*choice_at)(size_t index);
    bool unrecorded;   /* it cannot change the bytes of a file */
    const char *alias; /* a shorter name, in the commands that have no option of that name */
} option_spec;

typedef struct arguments arguments;

typedef struct command_spec {
    const char *name;
    const char *operands; /* as help shows them, such as "PATH..."; NULL if it takes none */
    const char *summary;
    const char *example;
    const option_spec *const *options;  /* NULL-terminated */
    const char *const *operand_choices; /* NULL-terminated; NULL where operands are paths */
    bool reads_sets;                    /* it goes through every table of a set, layer by layer */
    int (*run)(const arguments *call);
} command_spec;

#define OPTIONS(...) \
    .options = (const option_spec *const[]) { __VA_ARGS__, NULL }

typedef struct given_option {
    const option_spec *spec;
    const char *value;
} given_option;

struct arguments {
    const command_spec *command;
    const given_option *options; /* in the order given */
    size_t option_count;
    const char *const *operands;
    size_t operand_count;
};

/* Every command, then NULL. */
extern const command_spec *const commands[];

/* Parses what follows the command's name, and runs the command. */
int run_command(const command_spec *command, int argc, char **argv);

/* The command line as files record it. The next call overwrites the text. */
const char *recorded_command(const arguments *call);

/* Prints "ltcfit: ..." and exits with this status. */
_Noreturn void die(int status, const char *format, ...) LTC_PRINTF(2);

/* Dies with the library's message unless a call that was given `&fault` succeeded. It also wipes
 * the progress line. */
extern ltcfit_error fault;
void must(ltcfit_status status);

/* calloc, which dies on failure. */
void *allocate(size_t count, size_t size);

/* An option's allowed value at this index, or NULL past the last. */
const char *option_choice(const option_spec *option, size_t index);

/* The index of the command's one operand among its `operand_choices`. */
size_t arg_operand(const arguments *call);

/* The value of the option's nth use, or NULL. */
const char *arg_nth(const arguments *call, const option_spec *option, size_t nth);

/* These read the option's last use, and return `absent` (or NULL) if there is none. */
bool arg_given(const arguments *call, const option_spec *option);
const char *arg_text(const arguments *call, const option_spec *option);
const char *arg_required(const arguments *call, const option_spec *option);
int arg_choice(const arguments *call, const option_spec *option, int absent);
int arg_integer(const arguments *call, const option_spec *option, int min, int max, int absent);
double arg_number(const arguments *call, const option_spec *option, double min, double max,
                  double absent);

/* Reads a comma-separated list of choices, over every use, and returns how many there were. */
size_t arg_choices(const arguments *call, const option_spec *option, int *indices, size_t capacity);

/* Reads sizes such as 64 or 64x32, and returns how many there were. */
size_t arg_sizes(const arguments *call, const option_spec *option, int min, int max, int *sizes,
                 size_t capacity);

/* The option tables as --help, a man page and completion scripts. */
void print_overview(void);
void print_command_help(const command_spec *command);

void print_bash_completion(void);
void print_zsh_completion(void);
void print_fish_completion(void);

/* The options of every long job, its progress line and its interruption. */
extern const option_spec threads_option, isa_option;
#define RUNNING_OPTIONS &threads_option, &isa_option

/* How every job of the command runs. It shows progress on a terminal after a while. */
extern ltc_runner runner;
ltc_runner runner_of(const arguments *call);

/* Wipes the progress line. */
void end_progress(void);

/* Between these, Ctrl-C waits, so that it cannot fall between the renames of one table's files. */
void hold_interrupts(void);
void release_interrupts(void);
