/* The thread that turns raw samples into records, from before main() until exit. */
#include "base/monotonic.h"
#include "capture/core/recorder.h"
#include "capture/core/stack.h"

#include "capture/host/sampling/source.h"
#include "capture/host/stacks/paths.h"

#include <errno.h>
#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <time.h>

#define SECOND_NS ((uint64_t)1000000000)
#define LONGEST_NAP_NS (SECOND_NS / 50)
#define PERIODS_IN_NAP 4
/* A shell or another wrapper that does next to nothing gets no stream. Until a process has run
 * this long its samples wait where they are, which at a high rate has room for only so many. */
#define CPU_FOR_STREAM_NS (SECOND_NS * 3 / 100)
#define SAMPLES_FOR_STREAM 50
#define EXIT_WAIT_SECONDS 5

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static const struct sample_source *source; /* NULL: not sampling */
static uint64_t period, lost;
static uint64_t cpu_at_start, own_cpu; /* of the process, and of our thread */
static char perf_refusal[160];
static uint64_t exit_ns = UINT64_MAX; /* from then on, the exiting thread does our work */
static bool announced;
static pthread_key_t main_thread_key;
static atomic_bool main_thread_ended;

static void write_sample(const struct raw_sample *raw)
{
    if (raw->time_ns >= exit_ns || recorder_owns_thread(raw->thread) ||
        recorder_was_paused(raw->time_ns))
        return;
    uintptr_t addresses[CLC_MAX_PATH_DEPTH];
    paths_lock();
    const struct path *path =
        paths_intern(PATH_OF_SAMPLE, addresses, unwind_sample(raw, addresses));
    struct clc_sample sample = {raw->thread, raw->time_ns, raw->cpu_ns, path ? path->id : 0};
    paths_unlock();
    if (sample.path)
        recorder_write(CLC_RECORD_SAMPLE, &sample);
}

static void announce(void)
{
    announced = true;
    recorder_note(CLC_NOTE_INFO, "CPU samples are taken at %u Hz with %s%s",
                  recorder_settings()->sample_hz, source->name, perf_refusal);
}

static void collect(void)
{
    uint64_t used = clc_clock_ns(CLOCK_PROCESS_CPUTIME_ID) - cpu_at_start - own_cpu;
    bool trivial = used < CPU_FOR_STREAM_NS && used < SAMPLES_FOR_STREAM * period;
    if (trivial ? !recorder_started() : !recorder_start())
        return;
    if (!announced)
        announce();
    lost += source->drain(write_sample);
}

static bool tick(void)
{
    pthread_mutex_lock(&lock);
    own_cpu = clc_clock_ns(CLOCK_THREAD_CPUTIME_ID);
    bool sampling = source != NULL;
    if (sampling && source->tend)
        source->tend();
    if (sampling)
        collect();
    pthread_mutex_unlock(&lock);
    /* After pthread_exit() in main(), the process ends with its last thread, so this one must. */
    return sampling && !(main_thread_ended && threads_of_app(NULL) == 1);
}

static void *run(void *unused)
{
    uint64_t nap = PERIODS_IN_NAP * period;
    struct timespec pause = {0, (long)(nap < LONGEST_NAP_NS ? nap : LONGEST_NAP_NS)};
    do
        nanosleep(&pause, NULL);
    while (tick());
    return unused;
}

static void start(void)
{
    lost = own_cpu = 0;
    announced = false;
    main_thread_ended = false;
    cpu_at_start = clc_clock_ns(CLOCK_PROCESS_CPUTIME_ID);
    pthread_setspecific(main_thread_key, &main_thread_key);

    /* Our thread comes first, so that it inherits no perf event. It waits for the lock. */
    clc_status status = clc_fail(CLC_SYSTEM, "no thread could be started");
    if (recorder_spawn("clc-sampler", run, NULL)) {
        status = source->start(period);
        if (clc_failed(status) && source == &perf_source) {
            snprintf(perf_refusal, sizeof perf_refusal, " (%s)", status.message);
            source = &timer_source;
            status = source->start(period);
        }
    }
    if (clc_failed(status)) {
        source = NULL;
        recorder_say("cannot sample: %s", status.message);
    }
}

static void lock_sampler(void)
{
    pthread_mutex_lock(&lock);
}

static void unlock_sampler(void)
{
    pthread_mutex_unlock(&lock);
}

static void restart_in_child(void)
{
    int saved = errno;

    if (source)
        start();
    unlock_sampler();
    errno = saved;
}

AT_MOMENT(MOMENT_BEFORE_FORK, 2, lock_sampler)
AT_MOMENT(MOMENT_IN_PARENT, 2, unlock_sampler)
AT_MOMENT(MOMENT_IN_CHILD, 2, restart_in_child)

static void end_main_thread(void *unused)
{
    (void)unused;
    main_thread_ended = true;
}

const struct signal_watch *clcapture_start_sampling(sigaction_function *real_sigaction)
{
    unsigned rate = recorder_settings()->sample_hz;
    if (!rate || !paths_open() || pthread_key_create(&main_thread_key, end_main_thread) != 0)
        return NULL;
    period = SECOND_NS / rate;
    timer_signal_set_sigaction(real_sigaction);

    lock_sampler();
    source = &perf_source;
    start();
    unlock_sampler();
    return &timer_signal_watch;
}

/* exit() may be called by a signal handler that interrupted a holder of the lock. */
__attribute__((destructor)) static void finish_sampling(void);
STACK_ROOMY(finish_sampling)
{
    struct timespec deadline = {.tv_sec = time(NULL) + EXIT_WAIT_SECONDS};
    if (!period || pthread_mutex_timedlock(&lock, &deadline) != 0)
        return;
    exit_ns = recorder_now();
    if (source)
        collect();
    source = NULL;
    if (lost)
        recorder_note(CLC_NOTE_INFO, "%" PRIu64 " CPU samples were lost: try a lower rate", lost);
    unlock_sampler();
}
