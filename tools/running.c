#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier): for clock_gettime */
#include "arguments.h"

#include <signal.h>
#include <time.h>
#include <unistd.h>

static const char *const isa_names[] = {"best", "baseline", "avx2", "avx512", NULL};

// clang-format off
const option_spec
    threads_option = {"threads", .unrecorded = true, .value = "N",
        .help = "Threads to use; the result is the same for any number (default: every core)"},
    isa_option = {"isa", .unrecorded = true, .value = "NAME", .choices = isa_names,
        .help = "Highest instruction set to use; baseline is SSE2 or NEON"};
// clang-format on

ltc_runner runner;
static double next_update;
static bool progress_shown;

static double seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static bool show_progress(void *name, double done) {
    const double now = seconds();
    if (now >= next_update) {
        fprintf(stderr, "\r%s %3.0f%%", (const char *)name, 100 * done);
        next_update = now + 0.1;
        progress_shown = true;
    }
    return true;
}

static void show_warning(void *name, const char *message) {
    (void)name;
    end_progress();
    fprintf(stderr, "ltcfit: warning: %s\n", message);
}

ltc_runner runner_of(const arguments *call) {
    next_update = seconds() + 0.25;
    const char *usual = getenv("OMP_NUM_THREADS");
    const int threads = usual ? (int)strtol(usual, NULL, 10) : 0;
    return ltc_runner_of(
        &(ltcfit_runtime){.threads = arg_integer(call, &threads_option, 1, 1024, threads),
                          .isa = (ltcfit_isa)arg_choice(call, &isa_option, LTCFIT_ISA_BEST),
                          .progress = isatty(STDERR_FILENO) ? show_progress : NULL,
                          .user = (void *)call->command->name,
                          .warn = show_warning});
}

void end_progress(void) {
    if (progress_shown)
        fprintf(stderr, "\r%16s\r", "");
    progress_shown = false;
}

#ifdef SIGHUP
static const int interrupts[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
#else
static const int interrupts[] = {SIGINT, SIGTERM};
#endif
static void (*usual_handlers[LTC_COUNT(interrupts)])(int);
static volatile sig_atomic_t held_signal;

static void hold_signal(int number) {
    held_signal = number;
    signal(number, hold_signal);
}

void hold_interrupts(void) {
    for (size_t i = 0; i < LTC_COUNT(interrupts); i++)
        usual_handlers[i] = signal(interrupts[i], hold_signal);
}

void release_interrupts(void) {
    for (size_t i = 0; i < LTC_COUNT(interrupts); i++)
        signal(interrupts[i], usual_handlers[i]);
    if (held_signal)
        raise(held_signal);
}
