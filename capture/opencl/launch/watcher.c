#include "capture/opencl/launch/watcher.h"

#include <time.h>
#include <utlist.h>

/* Some drivers call back late, or not at all for a command that failed, so events are polled too:
 * the oldest and the newest often, and all of them now and then. */
enum {
    POLL_NS = 1000000,
    POLLS_PER_SWEEP = 100
};

static struct watcher {
    pthread_mutex_t lock;
    pthread_cond_t wake, vacancy;
    bool started;
    bool on_duty;    /* one thread at a time looks at the watches */
    unsigned spares; /* threads that are waiting for that duty */
    uint64_t numbers;
    struct watch *watches; /* by number, oldest first */
    struct watch *due;
} watcher = {.lock = PTHREAD_MUTEX_INITIALIZER,
             .wake = PTHREAD_COND_INITIALIZER,
             .vacancy = PTHREAD_COND_INITIALIZER};

static _Thread_local bool has_duty, is_finishing;

static void make_due(struct watch *watch)
{
    if (watch && !watch->is_due) {
        DL_APPEND(watcher.due, watch);
        watch->is_due = true;
    }
}

static struct watch *find(uint64_t number)
{
    struct watch *watch;
    HASH_FIND(hh, watcher.watches, &number, sizeof number, watch);
    return watch;
}

/* It names the watch by number, because polling may have ended it by now. */
static void CL_CALLBACK notify(cl_event event, cl_int status, void *number)
{
    (void)event, (void)status;
    pthread_mutex_lock(&watcher.lock);
    make_due(find(as_slot(number)));
    pthread_cond_signal(&watcher.wake);
    pthread_mutex_unlock(&watcher.lock);
}

static void wait_until_due(unsigned *polls)
{
    while (!watcher.due) {
        if (!watcher.watches) {
            pthread_cond_wait(&watcher.wake, &watcher.lock);
            continue;
        }
        uint64_t until = recorder_now() + POLL_NS;
        struct timespec deadline = {(time_t)(until / 1000000000), (long)(until % 1000000000)};
        if (!pthread_cond_clockwait(&watcher.wake, &watcher.lock, CLOCK_MONOTONIC, &deadline))
            continue;
        make_due(watcher.watches);
        make_due(find(watcher.numbers));
        if (++*polls % POLLS_PER_SWEEP == 0)
            for (struct watch *watch = watcher.watches; watch; watch = watch->hh.next)
                make_due(watch);
    }
}

static void wait_for_duty(void)
{
    watcher.spares++;
    while (watcher.on_duty)
        pthread_cond_wait(&watcher.vacancy, &watcher.lock);
    watcher.spares--;
    watcher.on_duty = has_duty = true;
}

static void *run(void *unused)
{
    for (unsigned polls = 0;;) {
        pthread_mutex_lock(&watcher.lock);
        if (!has_duty)
            wait_for_duty();
        wait_until_due(&polls);
        struct watch *watch = watcher.due;
        DL_DELETE(watcher.due, watch);
        watch->is_due = false;
        pthread_mutex_unlock(&watcher.lock);
        cl_int status = event_status(watch->event);
        if (status > CL_COMPLETE)
            continue;
        pthread_mutex_lock(&watcher.lock);
        if (watch->is_due)
            DL_DELETE(watcher.due, watch);
        if (watch->hh.tbl)
            HASH_DEL(watcher.watches, watch);
        pthread_mutex_unlock(&watcher.lock);
        is_finishing = true;
        watch->finished(watch, status);
        is_finishing = false;
    }
    return unused;
}

void watcher_stand_aside(void)
{
    if (!has_duty || !is_finishing)
        return;
    pthread_mutex_lock(&watcher.lock);
    if (watcher.spares || recorder_spawn("clc-watcher", run, NULL)) {
        watcher.on_duty = has_duty = false;
        pthread_cond_signal(&watcher.vacancy);
    }
    pthread_mutex_unlock(&watcher.lock);
}

static void forget_thread(void)
{
    watcher = (struct watcher){.lock = PTHREAD_MUTEX_INITIALIZER,
                               .wake = PTHREAD_COND_INITIALIZER,
                               .vacancy = PTHREAD_COND_INITIALIZER};
}

bool watcher_start(void)
{
    pthread_mutex_lock(&watcher.lock);
    if (!watcher.started) {
        watcher.started = recorder_spawn("clc-watcher", run, NULL);
        pthread_atfork(NULL, NULL, forget_thread);
    }
    bool started = watcher.started;
    pthread_mutex_unlock(&watcher.lock);
    return started;
}

void watcher_add(struct watch *watch)
{
    pthread_mutex_lock(&watcher.lock);
    watch->number = ++watcher.numbers;
    watch->is_due = false;
    pthread_mutex_unlock(&watcher.lock);
    /* First, because once it is listed the watcher may end it and release the event. */
    driver.clSetEventCallback(watch->event, CL_COMPLETE, notify, as_pointer(watch->number));
    pthread_mutex_lock(&watcher.lock);
    HASH_ADD(hh, watcher.watches, number, sizeof watch->number, watch);
    make_due(watch);
    pthread_cond_signal(&watcher.wake);
    pthread_mutex_unlock(&watcher.lock);
}
