/* Compresses the full parts of threads' logs on a thread of ours, which starts with the first. They
 * wait in the live log, where a kill or the exit leaves them readable. A thread that finds too many
 * waiting does the work itself, so memory stays bounded. That thread is also the one to report a
 * failure, and to open again what the app has closed. */
#include "capture/core/process.h"

#include <semaphore.h>
#include <stdatomic.h>

enum {
    MOST_WAITING = 4
};

static PER_PROCESS atomic_bool is_tried, runs;
static PER_PROCESS struct clc_log *_Atomic waiting[MOST_WAITING];
static sem_t wake;

static void *run(void *unused)
{
    for (;;) {
        sem_wait(&wake);
        for (size_t i = 0; i < MOST_WAITING; i++)
            if (waiting[i] && clc_log_close_aside(waiting[i]))
                waiting[i] = NULL;
    }
    return unused;
}

bool packer_take(struct clc_log *full)
{
    if (!atomic_exchange(&is_tried, true))
        runs = sem_init(&wake, 0, 0) == 0 && recorder_spawn("clc-packer", run, NULL);
    if (!runs)
        return false;
    bool is_taken = false;
    for (size_t i = 0; !is_taken && i < MOST_WAITING; i++)
        is_taken = atomic_compare_exchange_strong(&waiting[i], &(struct clc_log *){NULL}, full);
    sem_post(&wake);
    return is_taken;
}
