#include "arguments.h"

static int run(const arguments *call) {
    die(EXIT_WRONG_CALL, "%s is not built yet", call->command->name);
}

static const option_spec *const options[] = {NULL};

const command_spec render_command = {
    .name = "render", .summary = "Not built yet", .example = "", .options = options, .run = run};
