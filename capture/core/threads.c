/* Capture's own threads, which live until the process ends. */
#include "capture/core/recorder.h"
#include "capture/core/thread.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    MAX_THREADS = 64
};

struct start {
    const char *name;
    void *(*run)(void *);
    void *argument;
};

static PER_PROCESS _Atomic uint32_t own_threads[MAX_THREADS];
static PER_PROCESS atomic_uint thread_count;
_Thread_local struct thread thread_state;

static void *run_thread(void *argument)
{
    struct start start = *(struct start *)argument;
    free(argument);
    thread_state.is_own = true;
    own_threads[atomic_fetch_add(&thread_count, 1) % MAX_THREADS] = (uint32_t)gettid();
    pthread_setname_np(pthread_self(), start.name);
    return start.run(start.argument);
}

bool recorder_spawn(const char *name, void *(*run)(void *), void *argument)
{
    struct start *start = malloc(sizeof *start);
    if (!start)
        return false;
    *start = (struct start){name, run, argument};
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_t thread;
    bool started = pthread_create(&thread, NULL, run_thread, start) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (started)
        pthread_detach(thread);
    else
        free(start);
    return started;
}

bool recorder_owns_thread(uint32_t tid)
{
    for (unsigned i = 0; i < thread_count && i < MAX_THREADS; i++)
        if (own_threads[i] == tid)
            return true;
    return false;
}
