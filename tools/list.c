#include <stdlib.h>
#include <string.h>

#include "brdf_options.h"
#include "layout_options.h"

static const char *const topics[] = {"brdfs", "targets", "formats", NULL};
static void (*const printers[])(void) = {print_brdfs, print_targets, print_formats};

static int run(const arguments *call) {
    if (call->operand_count > 1)
        die(EXIT_WRONG_CALL, "list takes one of brdfs, targets, formats at a time");
    for (size_t i = 0; topics[i]; i++) {
        if (strcmp(call->operands[0], topics[i]) == 0) {
            printers[i]();
            return EXIT_SUCCESS;
        }
    }
    die(EXIT_WRONG_CALL, "there is no list of '%s'; choose from brdfs, targets, formats",
        call->operands[0]);
}

static const option_spec *const options[] = {NULL};

const command_spec list_command = {.name = "list",
                                   .operands = "brdfs|targets|formats",
                                   .summary = "List the built-in BRDFs, the targets or the formats",
                                   .example = "ltcfit list targets",
                                   .options = options,
                                   .operand_choices = topics,
                                   .run = run};
