/* Running independent jobs on threads, with progress and cancelling. */
#pragma once

#include "base/common.h"

typedef struct ltc_crew ltc_crew;

/* A runtime with its defaults filled in, and the part of the progress bar that it covers. */
typedef struct ltc_runner {
    ltcfit_runtime runtime;
    double from, to;
    ltc_crew *crew; /* or NULL, and then each run starts its own threads */
} ltc_runner;

/* `runtime` may be NULL. */
ltc_runner ltc_runner_of(const ltcfit_runtime *runtime);

/* Between these, a runner and its stages keep their threads from run to run, so that runs as short
 * as some microseconds gain from them. Where threads cannot be had, the caller works alone. */
void ltc_crew_start(ltc_runner *runner);
void ltc_crew_end(ltc_runner *runner);

/* The runner for the stage between two shares of this one's work. */
ltc_runner ltc_runner_stage(const ltc_runner *runner, double from, double to);

/* Tells the caller that a stage fell short. Not for use within a job. */
void ltc_warn(const ltc_runner *runner, const char *format, ...) LTC_PRINTF(2);

typedef ltcfit_status (*ltc_job)(void *context, size_t index, ltcfit_error *error);

/* Runs jobs 0 to count - 1 in any order. Stops early on failure, and returns the failure with the
 * lowest index, so that messages do not depend on the thread count either. A job that runs jobs of
 * its own gives them one thread and no progress. */
ltcfit_status ltc_run(const ltc_runner *runner, size_t count, ltc_job job, void *context,
                      ltcfit_error *error);

/* GSL's default error handler aborts. Call this before GSL: it turns that handler off, and leaves
 * one that the host has installed. */
void ltc_gsl_return_errors(void);

/* The instruction set that runs on this processor when `limit` is asked for. */
ltcfit_isa ltc_isa_in_use(ltcfit_isa limit);
