#include "recorded_command.h"

#include <stdio.h>
#include <string.h>

#include "layout_options.h"
#include "running.h"

static void append_word(char *command, size_t size, const char *dashes, const char *word) {
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,/:";
    const char *quote = *word && !word[strspn(word, plain)] ? "" : "'";
    size_t used = strlen(command);
    snprintf(command + used, size - used, " %s%s", dashes, quote);
    for (; *word; word++) {
        used = strlen(command);
        snprintf(command + used, size - used, *word == '\'' ? "%c\\''" : "%c", *word);
    }
    used = strlen(command);
    snprintf(command + used, size - used, "%s", quote);
}

const char *recorded_command(const arguments *call) {
    static char command[4096];
    snprintf(command, sizeof command, "ltcfit %s", call->command->name);
    for (size_t i = 0; i < call->operand_count; i++)
        append_word(command, sizeof command, "", call->operands[i]);
    for (size_t i = 0; i < call->option_count; i++) {
        const option_spec *spec = call->options[i].spec;
        if (spec == &threads_option || spec == &isa_option || spec == &output_folder_option ||
            spec == &force_option)
            continue;
        append_word(command, sizeof command, "--", spec->name);
        if (spec->value)
            append_word(command, sizeof command, "", call->options[i].value);
    }
    append_word(command, sizeof command, "-", "o");
    append_word(command, sizeof command, "", "DIR");
    return command;
}
