#include "arguments.h"

#include <getopt.h>

enum { MAX_OPTIONS = 64, FIRST_LONG_OPTION = 256, LIST_SIZE = 1024 };

void die(int status, const char *format, ...) {
    va_list values;
    va_start(values, format);
    fflush(stdout);
    end_progress();
    fputs("ltcfit: ", stderr);
    vfprintf(stderr, format, values);
    fputc('\n', stderr);
    va_end(values);
    _Exit(status);
}

ltcfit_error fault;

void must(ltcfit_status status) {
    end_progress();
    if (status == LTCFIT_BAD_CALL || status == LTCFIT_BAD_MODEL)
        die(EXIT_WRONG_CALL, "%s", fault.message);
    if (status != LTCFIT_OK)
        die(status == LTCFIT_CANCELLED ? EXIT_INTERRUPTED : EXIT_BAD_FILE, "%s", fault.message);
}

void *allocate(size_t count, size_t size) {
    void *memory = ltc_allocate(count, size);
    if (!memory)
        die(EXIT_BAD_FILE, "out of memory");
    return memory;
}

static const option_spec *option_of(const command_spec *command, int code) {
    for (int i = 0; command->options[i]; i++)
        if (code == FIRST_LONG_OPTION + i || (code && code == command->options[i]->letter))
            return command->options[i];
    return NULL;
}

static _Noreturn void refuse_option(const command_spec *command, const char *word) {
    const option_spec *known = option_of(command, optopt);
    if (known && known->value)
        die(EXIT_WRONG_CALL, "--%s needs a value: %s", known->name, known->value);
    if (known)
        die(EXIT_WRONG_CALL, "--%s takes no value", known->name);
    ltc_text list = {0};
    for (int i = 0; command->options[i]; i++)
        ltc_text_printf(&list, "--%s, ", command->options[i]->name);
    const char letter[] = {'-', (char)optopt, '\0'};
    die(EXIT_WRONG_CALL, "%s has no option %s; it takes %s--help", command->name,
        optopt ? letter : word, list.data ? list.data : "");
}

static bool has_option(const command_spec *command, const char *name) {
    for (int i = 0; command->options[i]; i++)
        if (strcmp(command->options[i]->name, name) == 0)
            return true;
    return false;
}

int run_command(const command_spec *command, int argc, char **argv) {
    struct option table[2 * MAX_OPTIONS + 2] = {{"help", no_argument, NULL, 'h'}};
    struct option *last = table;
    char letters[2 * MAX_OPTIONS + 3] = ":h";
    for (int i = 0; i < MAX_OPTIONS && command->options[i]; i++) {
        const option_spec *spec = command->options[i];
        *++last = (struct option){spec->name, spec->value ? required_argument : no_argument, NULL,
                                  FIRST_LONG_OPTION + i};
        if (spec->alias && !has_option(command, spec->alias)) {
            last[1] = *last;
            (++last)->name = spec->alias;
        }
        if (spec->letter)
            snprintf(letters + strlen(letters), 3, spec->value ? "%c:" : "%c", spec->letter);
    }
    LTC_OWNED given_option *given = allocate((size_t)argc * MAX_OPTIONS, sizeof *given);
    arguments call = {.command = command, .options = given};
    for (int code; (code = getopt_long(argc, argv, letters, table, NULL)) != -1;) {
        if (code == 'h') {
            print_command_help(command);
            return EXIT_SUCCESS;
        }
        const option_spec *spec = option_of(command, code);
        if (!spec)
            refuse_option(command, argv[optind - 1]);
        given[call.option_count++] = (given_option){spec, spec->value ? optarg : ""};
    }
    call.operands = (const char *const *)argv + optind;
    call.operand_count = (size_t)(argc - optind);
    if (command->operands && call.operand_count == 0)
        die(EXIT_WRONG_CALL, "%s needs %s, as in: %s", command->name, command->operands,
            command->example);
    if (!command->operands && call.operand_count > 0)
        die(EXIT_WRONG_CALL, "%s takes only options, not '%s'; for example: %s", command->name,
            call.operands[0], command->example);
    runner = runner_of(&call);
    return command->run(&call);
}

static void append_quoted(ltc_text *command, const char *word) {
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,/:";
    const char *quote = *word && !word[strspn(word, plain)] ? "" : "'";
    ltc_text_printf(command, " %s", quote);
    for (; *word; word++)
        ltc_text_printf(command, *word == '\'' ? "%c\\''" : "%c", *word);
    ltc_text_puts(command, quote);
}

const char *recorded_command(const arguments *call) {
    static char recorded[4096];
    LTC_LOCAL(ltc_text) command = {0};
    for (size_t i = 0; i < call->operand_count; i++)
        append_quoted(&command, call->operands[i]);
    for (const given_option *use = call->options; use < call->options + call->option_count; use++) {
        if (!use->spec->unrecorded)
            ltc_text_printf(&command, " --%s", use->spec->name);
        if (!use->spec->unrecorded && use->spec->value)
            append_quoted(&command, use->value);
    }
    ltc_text_puts(&command, " -o DIR");
    if (command.failed)
        die(EXIT_BAD_FILE, "out of memory");
    ltc_format(recorded, sizeof recorded, "ltcfit %s%s", call->command->name, command.data);
    return recorded;
}

const char *option_choice(const option_spec *option, size_t index) {
    if (option->choice_at)
        return option->choice_at(index);
    return option->choices ? option->choices[index] : NULL;
}

const char *arg_nth(const arguments *call, const option_spec *option, size_t nth) {
    for (size_t i = 0; i < call->option_count; i++)
        if (call->options[i].spec == option && nth-- == 0)
            return call->options[i].value;
    return NULL;
}

const char *arg_text(const arguments *call, const option_spec *option) {
    for (size_t i = call->option_count; i-- > 0;)
        if (call->options[i].spec == option)
            return call->options[i].value;
    return NULL;
}

bool arg_given(const arguments *call, const option_spec *option) {
    return arg_text(call, option) != NULL;
}

const char *arg_required(const arguments *call, const option_spec *option) {
    const char *text = arg_text(call, option);
    if (!text || !*text)
        die(EXIT_WRONG_CALL, "%s needs --%s %s, as in: %s", call->command->name, option->name,
            option->value, call->command->example);
    return text;
}

/* The index of the first `length` characters among the choices. */
static int find_choice(const option_spec *option, const char *text, size_t length) {
    char word[LIST_SIZE], list[LIST_SIZE] = "";
    ltc_format(word, sizeof word, "%.*s", (int)length, text);
    for (int i = 0; option_choice(option, (size_t)i); i++) {
        if (ltc_same_name(option_choice(option, (size_t)i), word))
            return i;
        ltc_list_add(list, sizeof list, option_choice(option, (size_t)i));
    }
    die(EXIT_WRONG_CALL,
        option->value ? "--%s cannot be '%s'; choose from %s" : "cannot %s '%s'; choose from %s",
        option->name, word, list);
}

size_t arg_operand(const arguments *call) {
    const command_spec *command = call->command;
    if (call->operand_count > 1)
        die(EXIT_WRONG_CALL, "%s takes one of %s at a time", command->name, command->operands);
    return (size_t)find_choice(&(option_spec){command->name, .choices = command->operand_choices},
                               call->operands[0], strlen(call->operands[0]));
}

int arg_choice(const arguments *call, const option_spec *option, int absent) {
    const char *text = arg_text(call, option);
    return text ? find_choice(option, text, strlen(text)) : absent;
}

size_t arg_choices(const arguments *call, const option_spec *option, int *indices,
                   size_t capacity) {
    size_t count = 0;
    const char *text;
    for (size_t nth = 0; (text = arg_nth(call, option, nth)); nth++) {
        do {
            const size_t length = strcspn(text, ", ");
            if (count == capacity)
                die(EXIT_WRONG_CALL, "--%s takes at most %zu values", option->name, capacity);
            indices[count++] = find_choice(option, text, length);
            text += length + strspn(text + length, ", ");
        } while (*text);
    }
    return count;
}

int arg_integer(const arguments *call, const option_spec *option, int min, int max, int absent) {
    const char *text = arg_text(call, option);
    if (!text)
        return absent;
    char *end;
    const long long value = strtoll(text, &end, 10);
    if (end == text || *end || value < min || value > max)
        die(EXIT_WRONG_CALL, "--%s cannot be '%s'; give a whole number from %d to %d", option->name,
            text, min, max);
    return (int)value;
}

double arg_number(const arguments *call, const option_spec *option, double min, double max,
                  double absent) {
    const char *text = arg_text(call, option);
    if (!text)
        return absent;
    char *end;
    const double value = strtod(text, &end);
    if (end == text || *end || !(value >= min && value <= max))
        die(EXIT_WRONG_CALL, "--%s cannot be '%s'; give a number from %g to %g", option->name, text,
            min, max);
    return value;
}

size_t arg_sizes(const arguments *call, const option_spec *option, int min, int max, int *sizes,
                 size_t capacity) {
    const char *text = arg_text(call, option);
    size_t count = 0;
    for (const char *next = text; next;) {
        char *end;
        const long long value = strtoll(next, &end, 10);
        if (count == capacity || value < min || value > max || !strchr("xX", *end))
            die(EXIT_WRONG_CALL, "--%s cannot be '%s'; give %s, each from %d to %d", option->name,
                text, option->value, min, max);
        sizes[count++] = (int)value;
        next = *end ? end + 1 : NULL;
    }
    return count;
}
