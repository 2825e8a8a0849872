/* Compresses the full parts of threads' logs on a thread of ours, which starts with the first. They
 * wait in the live log, where a kill leaves them readable. A thread that finds too many waiting
 * does the work itself, so memory stays bounded and nobody waits for this thread but the exit. */
#include "base/monotonic.h"
#include "capture/core/process.h"

#include <semaphore.h>
#include <stdatomic.h>

enum {
    MOST_WAITING = 4,
    LOOK_NS = 50000,
    LONGEST_EXIT_NS = 1000000000
};

enum state {
    UNSTARTED,
    ABSENT,
    RUNNING,
    ENDED
};

static PER_PROCESS _Atomic enum state state;
static PER_PROCESS struct clc_log *_Atomic waiting[MOST_WAITING];
static sem_t wake;

static void *run(void *unused)
{
    for (;;) {
        sem_wait(&wake);
        for (size_t i = 0; i < MOST_WAITING; i++) {
            if (!waiting[i])
                continue;
            logs_check(clc_log_close(waiting[i]));
            waiting[i] = NULL;
        }
    }
    return unused;
}

bool packer_take(struct clc_log *full)
{
    if (atomic_compare_exchange_strong(&state, &(enum state){UNSTARTED}, ABSENT) &&
        sem_init(&wake, 0, 0) == 0 && recorder_spawn("clc-packer", run, NULL))
        atomic_compare_exchange_strong(&state, &(enum state){ABSENT}, RUNNING);
    for (size_t i = 0; state == RUNNING && i < MOST_WAITING; i++) {
        if (atomic_compare_exchange_strong(&waiting[i], &(struct clc_log *){NULL}, full)) {
            sem_post(&wake);
            return true;
        }
    }
    return false;
}

/* The exit must not cut off a change of files, whose draft would stay. It may have interrupted a
 * thread that holds the writer's lock, so the wait has an end. */
static void finish(void)
{
    state = ENDED;
    uint64_t deadline = clc_now_ns() + LONGEST_EXIT_NS;
    for (size_t i = 0; i < MOST_WAITING; i++)
        while (waiting[i] && clc_now_ns() < deadline)
            nanosleep(&(struct timespec){.tv_nsec = LOOK_NS}, NULL);
}
AT_MOMENT(MOMENT_ENDING, 1, finish)
