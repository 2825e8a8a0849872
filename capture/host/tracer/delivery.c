/* The helper thread that hands finished commands to tracers. Any thread may call these. */
#include "capture/host/tracer/registry.h"

#include "capture/core/recorder.h"

#include <semaphore.h>
#include <stdlib.h>
#include <time.h>

enum {
    BATCH = 256,
    MAX_WAITING = 1 << 20,
    LINGER_NS = 50 * 1000 * 1000
};

_Static_assert(CLCAPTURE_COMMAND_MIGRATE == 1 << CLC_COMMAND_MIGRATE, "a kind is its bit's place");

struct waiting_command {
    struct clcapture_command command;
    struct waiting_command *next;
};

static PER_PROCESS atomic_bool started;
static PER_PROCESS atomic_long waiting_count;
static sem_t wake;
static _Thread_local bool is_helper;

/* Flushes are counted under this lock, which commands and calls never take. */
static PER_PROCESS pthread_mutex_t flush_lock;
static PER_PROCESS pthread_cond_t flush_done;
static PER_PROCESS uint64_t flushes_asked, flushes_served;

static struct waiting_command *take_in_order(struct clcapture_tracer *tracer)
{
    struct waiting_command *oldest = NULL, *newest = atomic_exchange(&tracer->waiting, NULL);
    while (newest) {
        struct waiting_command *next = newest->next;
        newest->next = oldest;
        oldest = newest;
        newest = next;
    }
    return oldest;
}

static void deliver(struct clcapture_tracer *tracer)
{
    for (struct waiting_command *next = take_in_order(tracer); next;) {
        const struct clcapture_command *batch[BATCH];
        size_t count = 0;
        for (; next && count < BATCH; next = next->next)
            batch[count++] = &next->command;
        tracer->callbacks.commands(tracer->data, batch, count,
                                   atomic_exchange(&tracer->dropped, 0));
        waiting_count -= (long)count;
        for (size_t i = 0; i < count; i++) {
            free((void *)batch[i]);
            registry_release(tracer);
        }
    }
}

/* Sleeps until there is work, and then a little longer unless a batch fills or a flush comes. */
static void wait_for_work(void)
{
    struct timespec until;
    if (waiting_count == 0)
        sem_wait(&wake);
    pthread_mutex_lock(&flush_lock);
    bool asked = flushes_asked != flushes_served;
    pthread_mutex_unlock(&flush_lock);
    if (asked || waiting_count >= BATCH)
        return;
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_nsec += LINGER_NS;
    until.tv_sec += until.tv_nsec / 1000000000;
    until.tv_nsec %= 1000000000;
    sem_timedwait(&wake, &until);
}

static void *run_helper(void *unused)
{
    is_helper = true;
    for (;;) {
        wait_for_work();
        pthread_mutex_lock(&flush_lock);
        uint64_t asked = flushes_asked;
        pthread_mutex_unlock(&flush_lock);
        for (unsigned i = 0; i < registry_limit; i++)
            deliver(&registry_tracers[i]);
        pthread_mutex_lock(&flush_lock);
        flushes_served = asked;
        pthread_cond_broadcast(&flush_done);
        pthread_mutex_unlock(&flush_lock);
    }
    return unused;
}

static bool start_helper(void)
{
    if (started || atomic_exchange(&started, true) ||
        recorder_spawn("clc-tracer", run_helper, NULL))
        return true;
    started = false;
    return false;
}

/* Takes over the caller's reference to the tracer. */
static void add_waiting(struct clcapture_tracer *tracer, const struct clcapture_command *command)
{
    struct waiting_command *added =
        waiting_count < MAX_WAITING && start_helper() ? malloc(sizeof(*added)) : NULL;
    if (!added) {
        tracer->dropped++;
        registry_release(tracer);
        return;
    }
    long before = waiting_count++;
    *added = (struct waiting_command){*command, tracer->waiting};
    while (!atomic_compare_exchange_weak(&tracer->waiting, &added->next, added))
        continue;
    if (before == 0 || before == BATCH)
        sem_post(&wake);
}

static void take_command(const struct clc_command *command)
{
    for (unsigned i = 0; i < registry_limit; i++) {
        struct clcapture_tracer *tracer = &registry_tracers[i];
        if (!registry_acquire(tracer))
            continue;
        const struct clcapture_command shown = {
            .call = command->call,
            .launch = command->kind == CLC_COMMAND_KERNEL ? command->id : CLCAPTURE_NO_LAUNCH,
            .queue = command->queue,
            .device = command->device,
            .kind = 1U << command->kind,
            .status = command->status,
            .bytes = command->bytes,
            .queued_ns = command->timed ? command->queued_ns : 0,
            .submit_ns = command->timed ? command->submit_ns : 0,
            .start_ns = command->timed ? command->start_ns : 0,
            .end_ns = command->timed ? command->end_ns : 0,
        };
        if (tracer->callbacks.commands && registry_wants_command(tracer, &shown))
            add_waiting(tracer, &shown);
        else
            registry_release(tracer);
    }
}

void delivery_flush(void)
{
    if (is_helper || !started)
        return;
    pthread_mutex_lock(&flush_lock);
    uint64_t mine = ++flushes_asked;
    sem_post(&wake);
    while (flushes_served < mine)
        pthread_cond_wait(&flush_done, &flush_lock);
    pthread_mutex_unlock(&flush_lock);
}

AT_MOMENT(MOMENT_ENDING, 4, delivery_flush)

/* The commands that wait in a forked child are its parent's. */
__attribute__((constructor)) static void start_afresh(void)
{
    recorder_command_observer = take_command;
    sem_init(&wake, 0, 0);
    for (unsigned i = 0; i < registry_limit; i++)
        registry_tracers[i].waiting = NULL;
}
AT_MOMENT(MOMENT_IN_CHILD, 4, start_afresh)
