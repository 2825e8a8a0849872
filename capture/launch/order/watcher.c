#include "capture/launch/order/watcher.h"

#include "base/monotonic.h"

#include "capture/core/stack.h"
#include "capture/launch/order/background.h"

#include <stdlib.h>

#include <utlist.h>

/* Some drivers call back late, or not at all for a command that failed, so events are polled too:
 * the oldest and the newest often, and all of them now and then. */
enum {
    POLL_NS = 1000000,
    POLLS_PER_SWEEP = 100
};

/* How long a command of ours may keep others waiting. */
#define FORGIVE_NS UINT64_C(5000000000)

/* At exit the driver takes itself apart. Intel's then crashes on commands behind our gates, and any
 * may on a call from our thread. So exit waits while launches go on ending, and opens the gates of
 * the others. The watcher then rests until the app calls again. An exit handler might wait for a
 * launch without any call, so the rest has an end. */
#define STALL_NS UINT64_C(500000000)
#define MAX_EXIT_NS UINT64_C(10000000000)
#define REST_NS UINT64_C(2000000000)

static PER_PROCESS struct {
    pthread_mutex_t lock;
    pthread_cond_t wake, vacancy, idle;
    bool started;
    bool on_duty;    /* one thread at a time looks at the watches */
    bool working;    /* that thread may be inside the driver */
    unsigned spares; /* threads that are waiting for that duty */
    uint64_t numbers, progress_ns, rests_until;
    struct watch *watches; /* by number, oldest first */
    struct watch *due;
} watcher;

static _Thread_local bool has_duty, is_finishing;

/* False: the deadline has passed. */
static bool wait_on(pthread_cond_t *condition, uint64_t until)
{
    struct timespec deadline = clc_timespec_of(until);
    return !pthread_cond_clockwait(condition, &watcher.lock, CLOCK_MONOTONIC, &deadline);
}

static void stop_working(void)
{
    watcher.working = false;
    pthread_cond_broadcast(&watcher.idle);
}

static void make_due(struct watch *watch)
{
    if (watch && !watch->is_due) {
        DL_APPEND(watcher.due, watch);
        watch->is_due = true;
    }
}

static void make_all_due(void)
{
    for (struct watch *watch = watcher.watches; watch; watch = watch->hh.next)
        make_due(watch);
}

static struct watch *find(uint64_t number)
{
    struct watch *watch;
    HASH_FIND(hh, watcher.watches, &number, sizeof number, watch);
    return watch;
}

/* It names the watch by number, because polling may have ended it by now. */
static void notify(struct fence *event, int status, void *number)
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
        if (wait_on(&watcher.wake, recorder_now() + POLL_NS))
            continue;
        make_due(watcher.watches);
        make_due(find(watcher.numbers));
        if (++*polls % POLLS_PER_SWEEP == 0)
            make_all_due();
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
        stop_working();
        wait_until_due(&polls);
        while (watcher.rests_until && wait_on(&watcher.wake, watcher.rests_until))
            continue;
        watcher.working = true;
        struct watch *watch = watcher.due;
        DL_DELETE(watcher.due, watch);
        watch->is_due = false;
        pthread_mutex_unlock(&watcher.lock);
        int status = watch->event ? watch->backend->status(watch->event)
                                  : recorder_now() < watch->not_before_ns;
        if (status > FENCE_PASSED) {
            if (polls % POLLS_PER_SWEEP == POLLS_PER_SWEEP - 1) {
                budget_forgive_stalled(FORGIVE_NS);
                order_open_gates(false, FORGIVE_NS);
            }
            continue;
        }
        pthread_mutex_lock(&watcher.lock);
        if (watch->is_due)
            DL_DELETE(watcher.due, watch);
        if (watch->hh.tbl)
            HASH_DEL(watcher.watches, watch);
        watcher.progress_ns = recorder_now();
        pthread_mutex_unlock(&watcher.lock);
        is_finishing = true;
        watch->finished(watch, status);
        is_finishing = false;
    }
    return unused;
}

void watcher_catch_up(void)
{
    uint64_t deadline = recorder_now() + STALL_NS;
    pthread_mutex_lock(&watcher.lock);
    make_all_due();
    pthread_cond_signal(&watcher.wake);
    while ((watcher.due || watcher.working) && wait_on(&watcher.idle, deadline))
        continue;
    pthread_mutex_unlock(&watcher.lock);
}

void watcher_stand_aside(void)
{
    if (!has_duty || !is_finishing)
        return;
    pthread_mutex_lock(&watcher.lock);
    if (watcher.spares || recorder_spawn("clc-watcher", run, NULL)) {
        watcher.on_duty = has_duty = false;
        stop_working();
        pthread_cond_signal(&watcher.vacancy);
    }
    pthread_mutex_unlock(&watcher.lock);
}

static void at_exit(void);

static void end_rest(void)
{
    pthread_mutex_lock(&watcher.lock);
    watcher.rests_until = 0;
    pthread_cond_signal(&watcher.wake);
    pthread_mutex_unlock(&watcher.lock);
    (void)atexit(at_exit);
}

static void wind_down(void)
{
    pthread_mutex_lock(&watcher.lock);
    uint64_t start = recorder_now();
    watcher.progress_ns = start;
    while ((watcher.working || watcher.watches) && recorder_now() < start + MAX_EXIT_NS &&
           recorder_now() < watcher.progress_ns + STALL_NS)
        wait_on(&watcher.idle, watcher.progress_ns + STALL_NS);
    watcher.rests_until = recorder_now() + REST_NS;
    while (watcher.working && wait_on(&watcher.idle, watcher.rests_until))
        continue;
    watcher.rests_until = recorder_now() + REST_NS;
    pthread_mutex_unlock(&watcher.lock);
    background_give_up_all();
    order_open_gates(true, 0);
    call_observers.next_call = end_rest;
}

STACK_ROOMY(at_exit)
{
    enum intercept_caller caller = intercept_set_caller(INTERCEPT_INSIDE);
    /* A signal handler that exits in the middle of a call may hold our locks. */
    if (caller != INTERCEPT_INSIDE)
        wind_down();
    intercept_set_caller(caller);
}

bool watcher_start(void)
{
    pthread_mutex_lock(&watcher.lock);
    if (!watcher.started) {
        watcher.started = recorder_spawn("clc-watcher", run, NULL);
        /* Exit handlers run last to first, and the driver has registered its own by now. */
        (void)atexit(at_exit);
    }
    bool started = watcher.started;
    pthread_mutex_unlock(&watcher.lock);
    return started;
}

void watcher_watch(struct watch *watch, struct fence *event,
                   void (*finished)(struct watch *watch, int status))
{
    watch->event = event;
    watch->finished = finished;
    pthread_mutex_lock(&watcher.lock);
    watch->number = ++watcher.numbers;
    watch->is_due = false;
    pthread_mutex_unlock(&watcher.lock);
    /* First, because once it is listed the watcher may end it and release the event. */
    if (event && watch->backend->notify)
        watch->backend->notify(event, notify, as_pointer(watch->number));
    pthread_mutex_lock(&watcher.lock);
    HASH_ADD(hh, watcher.watches, number, sizeof watch->number, watch);
    make_due(watch);
    pthread_cond_signal(&watcher.wake);
    pthread_mutex_unlock(&watcher.lock);
}

struct errand {
    struct watch watch; /* first, so that a watch is its errand */
    fence_callback *callback;
    void *argument;
};

static void run_errand(struct watch *watch, int status)
{
    struct errand *errand = (struct errand *)watch;
    errand->callback(watch->event, status, errand->argument);
    if (watch->event)
        watch->backend->release(watch->event);
    free(errand);
}

static bool add_errand(struct watch watch, fence_callback *callback, void *argument)
{
    struct errand *errand = watcher_start() ? track_alloc(1, sizeof *errand) : NULL;
    if (!errand)
        return false;
    *errand = (struct errand){watch, callback, argument};
    if (watch.event)
        watch.backend->retain(watch.event);
    watcher_watch(&errand->watch, watch.event, run_errand);
    return true;
}

bool watcher_call_back(const struct backend *backend, struct fence *event, fence_callback *callback,
                       void *argument)
{
    return add_errand((struct watch){backend, .event = event}, callback, argument);
}

bool watcher_call_later(uint64_t delay_ns, fence_callback *callback, void *argument)
{
    return add_errand((struct watch){.not_before_ns = recorder_now() + delay_ns}, callback,
                      argument);
}
