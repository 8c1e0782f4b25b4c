#include "base/runtime.h"

#include <gsl/gsl_errno.h>
#include <pthread.h>
#include <stdatomic.h>

#include "base/system.h"

enum { MAX_THREADS = 1024, STACK_SIZE = 2 << 20 };
enum { SPINS = 4096 }; /* about a tenth of a millisecond, which is what waking a thread takes */

const char *ltcfit_version(void) { return LTCFIT_VERSION; }

ltcfit_isa ltc_isa_in_use(ltcfit_isa limit) {
    ltcfit_isa best = LTCFIT_ISA_BASELINE;
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2"))
        best = LTCFIT_ISA_AVX2;
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw"))
        best = LTCFIT_ISA_AVX512;
#endif
    return limit == LTCFIT_ISA_BEST || (unsigned)limit > best ? best : limit;
}

ltc_runner ltc_runner_of(const ltcfit_runtime *runtime) {
    ltc_runner runner = {.to = 1};
    if (runtime)
        runner.runtime = *runtime;
    const int threads = runner.runtime.threads > 0 ? runner.runtime.threads : ltc_core_count();
    runner.runtime.threads = threads < MAX_THREADS ? threads : MAX_THREADS;
    runner.runtime.isa = ltc_isa_in_use(runner.runtime.isa);
    return runner;
}

ltc_runner ltc_runner_stage(const ltc_runner *runner, double from, double to) {
    assert(from >= 0 && from <= to);
    const double span = runner->to - runner->from;
    return (ltc_runner){runner->runtime, runner->from + from * span, runner->from + to * span,
                        runner->crew};
}

void ltc_warn(const ltc_runner *runner, const char *format, ...) {
    ltcfit_error warning;
    va_list values;
    va_start(values, format);
    ltc_format_list(warning.message, sizeof warning.message, format, values);
    va_end(values);
    if (runner->runtime.warn)
        runner->runtime.warn(runner->runtime.user, warning.message);
}

typedef struct job_queue {
    const ltc_runner *runner;
    ltc_job job;
    void *context;
    size_t count;
    atomic_size_t next, end; /* `end` is lowered to the index of a failed job */
    pthread_mutex_t failing; /* guards `status` and `error` */
    ltcfit_status status;
    ltcfit_error *error;
} job_queue;

/* The threads that help a caller. One that comes late to a run holds nobody up. */
struct ltc_crew {
    _Atomic(job_queue *) queue; /* NULL between runs */
    atomic_size_t runs;         /* that have begun; the last of all has no queue */
    atomic_size_t busy,
        asleep; /* threads that may hold the queue, and those that wait on `woken` */
    atomic_bool dismissed;
    pthread_mutex_t lock;
    pthread_cond_t woken;
    size_t size;
    pthread_t first;
};

typedef struct worker {
    ltc_crew *crew;
    size_t number; /* from 1 */
} worker;

static void take_jobs(job_queue *queue, bool reports) {
    const ltc_runner *runner = queue->runner;
    for (size_t index = queue->next++; index < queue->end; index = queue->next++) {
        const double done =
            runner->from + (double)index / (double)queue->count * (runner->to - runner->from);
        ltcfit_error cause;
        const ltcfit_status result =
            reports && !runner->runtime.progress(runner->runtime.user, done)
                ? LTC_FAIL(&cause, LTCFIT_CANCELLED, "cancelled")
                : queue->job(queue->context, index, &cause);
        if (result == LTCFIT_OK)
            continue;
        pthread_mutex_lock(&queue->failing);
        if (index < queue->end) {
            queue->end = index;
            queue->status = LTC_FAIL(queue->error, result, "%s", cause.message);
        }
        pthread_mutex_unlock(&queue->failing);
    }
}

/* Waits until `*count == value` is as `equal` says. Whoever makes it so calls wake(). */
static void await(ltc_crew *crew, const atomic_size_t *count, size_t value, bool equal) {
    for (int spin = 0; spin < SPINS; spin++) {
        if ((*count == value) == equal)
            return;
#ifdef __x86_64__
        __builtin_ia32_pause();
#endif
    }
    pthread_mutex_lock(&crew->lock);
    for (crew->asleep++; (*count == value) != equal;)
        pthread_cond_wait(&crew->woken, &crew->lock);
    crew->asleep--;
    pthread_mutex_unlock(&crew->lock);
}

static void wake(ltc_crew *crew) {
    if (crew->asleep == 0)
        return;
    pthread_mutex_lock(&crew->lock);
    pthread_cond_broadcast(&crew->woken);
    pthread_mutex_unlock(&crew->lock);
}

static bool start_thread(pthread_t *thread, void *(*run)(void *), void *argument) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    const bool started = pthread_create(thread, &attributes, run, argument) == 0;
    pthread_attr_destroy(&attributes);
    return started;
}

/* Each worker starts two more, so that n of them are running after log n starts. The jobs of a
 * thread that the system refuses fall to the others. */
static void *work(void *argument) {
    const worker *self = argument;
    ltc_crew *crew = self->crew;
    worker children[2] = {{crew, 2 * self->number}, {crew, 2 * self->number + 1}};
    pthread_t threads[2];
    int started = 0;
    while (started < 2 && children[started].number <= crew->size && !crew->dismissed &&
           start_thread(&threads[started], work, &children[started]))
        started++;
    for (size_t run = crew->runs; !crew->dismissed; run = crew->runs) {
        crew->busy++;
        job_queue *queue = crew->queue;
        if (queue)
            take_jobs(queue, false);
        if (--crew->busy == 0 && !crew->queue)
            wake(crew);
        await(crew, &crew->runs, run, false);
    }
    while (started > 0)
        pthread_join(threads[--started], NULL);
    return NULL;
}

static void *lead(void *crew) { return work(&(worker){crew, 1}); }

void ltc_crew_start(ltc_runner *runner) {
    ltc_crew *crew = runner->crew = runner->runtime.threads > 1 ? malloc(sizeof *crew) : NULL;
    if (!crew)
        return;
    *crew = (ltc_crew){.lock = PTHREAD_MUTEX_INITIALIZER,
                       .woken = PTHREAD_COND_INITIALIZER,
                       .size = (size_t)runner->runtime.threads - 1};
    if (start_thread(&crew->first, lead, crew))
        return;
    free(crew);
    runner->crew = NULL;
    runner->runtime.threads = 1;
}

void ltc_crew_end(ltc_runner *runner) {
    ltc_crew *crew = runner->crew;
    if (!crew)
        return;
    crew->dismissed = true;
    crew->runs++;
    wake(crew);
    pthread_join(crew->first, NULL);
    pthread_cond_destroy(&crew->woken);
    pthread_mutex_destroy(&crew->lock);
    free(crew);
    runner->crew = NULL;
}

ltcfit_status ltc_run(const ltc_runner *runner, size_t count, ltc_job job, void *context,
                      ltcfit_error *error) {
    job_queue queue = {.runner = runner,
                       .job = job,
                       .context = context,
                       .count = count,
                       .end = count,
                       .failing = PTHREAD_MUTEX_INITIALIZER,
                       .error = error};
    ltc_runner own = *runner;
    if (count < (size_t)own.runtime.threads)
        own.runtime.threads = (int)count;
    if (!runner->crew)
        ltc_crew_start(&own);
    ltc_crew *crew = own.runtime.threads > 1 ? own.crew : NULL;
    if (crew) {
        crew->queue = &queue;
        crew->runs++;
        wake(crew);
    }
    take_jobs(&queue, runner->runtime.progress);
    if (crew) {
        crew->queue = NULL;
        await(crew, &crew->busy, 0, true);
    }
    if (!runner->crew)
        ltc_crew_end(&own);
    pthread_mutex_destroy(&queue.failing);
    return queue.status;
}

void ltc_gsl_return_errors(void) {
    static pthread_mutex_t gsl_handler_lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&gsl_handler_lock);
    gsl_error_handler_t *installed = gsl_set_error_handler_off();
    if (installed)
        gsl_set_error_handler(installed);
    pthread_mutex_unlock(&gsl_handler_lock);
}
