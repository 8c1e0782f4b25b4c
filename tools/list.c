#include <stdlib.h>

#include "brdf_options.h"
#include "layout_options.h"

static const char *const topics[] = {"brdfs", "targets", "formats", NULL};
static void (*const printers[])(void) = {print_brdfs, print_targets, print_formats};

static int run(const arguments *call) {
    printers[arg_operand(call)]();
    return EXIT_SUCCESS;
}

static const option_spec *const options[] = {NULL};

const command_spec list_command = {.name = "list",
                                   .operands = "brdfs|targets|formats",
                                   .summary = "List the built-in BRDFs, the targets or the formats",
                                   .example = "ltcfit list targets",
                                   .options = options,
                                   .operand_choices = topics,
                                   .run = run};
