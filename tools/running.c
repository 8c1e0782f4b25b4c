#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier): for setenv */
#include "running.h"

#include <omp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const char *const isa_names[] = {"best", "baseline", "avx2", "avx512", NULL};

const option_spec threads_option = {
    .name = "threads",
    .value = "N",
    .help = "Threads to use; the result is the same for any number (default: every core)"};
const option_spec isa_option = {.name = "isa",
                                .value = "NAME",
                                .help = "Highest instruction set to use; baseline is SSE2 or NEON",
                                .choices = isa_names};

#ifndef _WIN32
/* Idle threads spin by default. When another program has a core, as in a parallel build, that takes
 * time from the working thread and makes a fit twice as slow. */
__attribute__((constructor(101))) static void let_idle_threads_sleep(void) {
    setenv("OMP_WAIT_POLICY", "passive", 0);
}
#endif

static double next_update;
static bool progress_shown;

static bool show_progress(void *name, double done) {
    const double now = omp_get_wtime();
    if (now >= next_update) {
        fprintf(stderr, "\r%s %3.0f%%", (const char *)name, 100 * done);
        next_update = now + 0.1;
        progress_shown = true;
    }
    return true;
}

ltcfit_runtime runtime_of(const arguments *call) {
    next_update = omp_get_wtime() + 0.25;
    return (ltcfit_runtime){.threads = arg_integer(call, &threads_option, 1, 1024, 0),
                            .isa = (ltcfit_isa)arg_choice(call, &isa_option, LTCFIT_ISA_BEST),
                            .progress = isatty(STDERR_FILENO) ? show_progress : NULL,
                            .user = (void *)call->command->name};
}

void end_progress(void) {
    if (progress_shown)
        fprintf(stderr, "\r%16s\r", "");
    progress_shown = false;
}

static const int interrupts[] = {SIGINT, SIGTERM};
static void (*usual_handlers[COUNT(interrupts)])(int);
static volatile sig_atomic_t held_signal;

static void hold_signal(int number) {
    held_signal = number;
    signal(number, hold_signal);
}

void hold_interrupts(void) {
    for (size_t i = 0; i < COUNT(interrupts); i++)
        usual_handlers[i] = signal(interrupts[i], hold_signal);
}

void release_interrupts(void) {
    for (size_t i = 0; i < COUNT(interrupts); i++)
        signal(interrupts[i], usual_handlers[i]);
    if (held_signal)
        raise(held_signal);
}
