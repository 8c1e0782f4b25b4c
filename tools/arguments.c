#include "arguments.h"

#include <ctype.h>
#include <getopt.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "help.h"

enum { MAX_OPTIONS = 48, FIRST_LONG_OPTION = 256 };

void die(int status, const char *format, ...) {
    va_list values;
    va_start(values, format);
    fflush(stdout);
    fputs("ltcfit: ", stderr);
    vfprintf(stderr, format, values);
    fputc('\n', stderr);
    va_end(values);
    _Exit(status);
}

void require(ltcfit_status status, const ltcfit_error *error) {
    if (status == LTCFIT_BAD_CALL || status == LTCFIT_BAD_MODEL)
        die(EXIT_WRONG_CALL, "%s", error->message);
    if (status != LTCFIT_OK)
        die(status == LTCFIT_CANCELLED ? EXIT_INTERRUPTED : EXIT_BAD_FILE, "%s", error->message);
}

static void add_to_list(char *list, size_t size, const char *prefix, const char *item) {
    const size_t used = strlen(list);
    snprintf(list + used, size - used, "%s%s%s", used ? ", " : "", prefix, item);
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
    char list[1024] = "";
    for (int i = 0; command->options[i]; i++)
        add_to_list(list, sizeof list, "--", command->options[i]->name);
    add_to_list(list, sizeof list, "--", "help");
    const char letter[] = {'-', (char)optopt, '\0'};
    die(EXIT_WRONG_CALL, "%s has no option %s; it takes %s", command->name, optopt ? letter : word,
        list);
}

int run_command(const command_spec *command, int argc, char **argv) {
    struct option table[MAX_OPTIONS + 2] = {{"help", no_argument, NULL, 'h'}};
    char letters[2 * MAX_OPTIONS + 3] = ":h";
    for (int i = 0; i < MAX_OPTIONS && command->options[i]; i++) {
        const option_spec *spec = command->options[i];
        table[i + 1] = (struct option){spec->name, spec->value ? required_argument : no_argument,
                                       NULL, FIRST_LONG_OPTION + i};
        if (spec->letter)
            snprintf(letters + strlen(letters), 3, spec->value ? "%c:" : "%c", spec->letter);
    }
    given_option *given = calloc((size_t)argc * MAX_OPTIONS, sizeof *given);
    if (!given)
        die(EXIT_BAD_FILE, "out of memory");
    arguments call = {.command = command, .options = given};
    for (int code; (code = getopt_long(argc, argv, letters, table, NULL)) != -1;) {
        if (code == 'h') {
            print_command_help(command);
            free(given);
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
    const int status = command->run(&call);
    free(given);
    return status;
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

static bool is_word(const char *word, const char *text, size_t length) {
    size_t i = 0;
    while (i < length && tolower((unsigned char)word[i]) == tolower((unsigned char)text[i]))
        i++;
    return i == length && word[i] == '\0';
}

static int find_choice(const option_spec *option, const char *text, size_t length) {
    char list[1024] = "";
    for (size_t i = 0; option_choice(option, i); i++) {
        if (is_word(option_choice(option, i), text, length))
            return (int)i;
        add_to_list(list, sizeof list, "", option_choice(option, i));
    }
    die(EXIT_WRONG_CALL, "--%s cannot be '%.*s'; choose from %s", option->name, (int)length, text,
        list);
}

size_t arg_operand(const arguments *call) {
    const command_spec *command = call->command;
    const char *text = call->operands[0];
    char list[1024] = "";
    for (size_t i = 0; command->operand_choices[i]; i++) {
        if (call->operand_count == 1 && is_word(command->operand_choices[i], text, strlen(text)))
            return i;
        add_to_list(list, sizeof list, "", command->operand_choices[i]);
    }
    if (call->operand_count > 1)
        die(EXIT_WRONG_CALL, "%s takes one of %s at a time", command->name, list);
    die(EXIT_WRONG_CALL, "cannot %s '%s'; choose from %s", command->name, text, list);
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
        if (count == capacity || value < min || value > max ||
            (*end && tolower((unsigned char)*end) != 'x'))
            die(EXIT_WRONG_CALL, "--%s cannot be '%s'; give %s, each from %d to %d", option->name,
                text, option->value, min, max);
        sizes[count++] = (int)value;
        next = *end ? end + 1 : NULL;
    }
    return count;
}
