#include "base/runtime.h"

#include <gsl/gsl_errno.h>
#include <omp.h>
#include <stdatomic.h>

#include "base/error.h"

const char *ltcfit_version(void) { return LTCFIT_VERSION; }

ltcfit_isa ltcfit_isa_in_use(ltcfit_isa limit) {
    ltcfit_isa best = LTCFIT_ISA_BASELINE;
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2"))
        best = LTCFIT_ISA_AVX2;
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw"))
        best = LTCFIT_ISA_AVX512;
#endif
    return limit == LTCFIT_ISA_BEST || limit > best ? best : limit;
}

ltc_runner ltc_runner_of(const ltcfit_runtime *runtime) {
    ltc_runner runner = {.to = 1};
    if (runtime)
        runner.runtime = *runtime;
    if (runner.runtime.threads <= 0)
        runner.runtime.threads = omp_get_max_threads();
    runner.runtime.isa = ltcfit_isa_in_use(runner.runtime.isa);
    return runner;
}

ltc_runner ltc_runner_stage(const ltc_runner *runner, double from, double to) {
    const double span = runner->to - runner->from;
    return (ltc_runner){runner->runtime, runner->from + from * span, runner->from + to * span};
}

static bool keeps_going(const ltc_runner *runner, double done) {
    const ltcfit_runtime *runtime = &runner->runtime;
    return !runtime->progress || omp_get_thread_num() != 0 ||
           runtime->progress(runtime->user, runner->from + done * (runner->to - runner->from));
}

ltcfit_status ltc_run(const ltc_runner *runner, size_t count, ltc_job job, void *context,
                      ltcfit_error *error) {
    ltcfit_status status = LTCFIT_OK;
    atomic_size_t next = 0;
    atomic_size_t end = count; /* lowered to the index of a failed job */
#pragma omp parallel num_threads(count > 1 ? runner->runtime.threads : 1)
    for (size_t index = next++; index < end; index = next++) {
        ltcfit_error cause;
        const ltcfit_status result = keeps_going(runner, (double)index / (double)count)
                                         ? job(context, index, &cause)
                                         : LTC_FAIL(&cause, LTCFIT_CANCELLED, "cancelled");
        if (result == LTCFIT_OK)
            continue;
#pragma omp critical(ltc_failure)
        if (index < end) {
            end = index;
            status = LTC_FAIL(error, result, "%s", cause.message);
        }
    }
    return status;
}

void ltc_gsl_return_errors(void) {
#pragma omp critical(ltc_gsl_handler)
    {
        gsl_error_handler_t *installed = gsl_set_error_handler_off();
        if (installed)
            gsl_set_error_handler(installed);
    }
}
