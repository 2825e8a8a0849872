/* Who waits for a ring: other queues, a free, an app that has seen a launch end, and exit. */
#include "base/monotonic.h"
#include "capture/core/stack.h"
#include "capture/memory/ring_state.h"
#include "capture/memory/turn.h"

#include <sched.h>
#include <stdlib.h>
#include <sys/param.h>

enum {
    SPIN_NS = 1000000,
    POLL_NS = 100000
};

static bool is_awaited(struct ring *ring, uint64_t serial)
{
    if (serial == WAIT_FOR_SEEN)
        return ring->seen;
    if (serial == WAIT_FOR_HALF)
        return ring->flying > MAX_SWEEPS / 2;
    return serial == WAIT_FOR_ALL ? ring->flying != 0 : ring_is_flying(ring, serial);
}

/* It drains too, which is quicker than the thread's next look. */
bool ring_wait(struct ring *ring, uint64_t serial, uint64_t patience_ns)
{
    for (uint64_t start = recorder_now(); is_awaited(ring, serial);) {
        if (pthread_mutex_trylock(&ring->draining) == 0) {
            bool drained = ring_drain_some(ring);
            pthread_mutex_unlock(&ring->draining);
            if (drained)
                continue;
            if (recorder_now() > MAX(start, ring->progress_ns) + patience_ns)
                return false;
        }
        if (recorder_now() < start + SPIN_NS)
            sched_yield();
        else
            nanosleep(&(struct timespec){.tv_nsec = POLL_NS}, NULL);
    }
    return true;
}

bool ring_await(struct job *job)
{
    return ring_wait(job->ring, job->serial, PATIENCE_NS);
}

/* Makes the queue wait on the device. A sweep of its own queue cannot be waiting for it in turn. */
static bool hold(struct queue *queue, struct ring *ring, uint64_t serial, const void *word,
                 bool is_own)
{
    if (ring->home != queue->home || !ring->backend->hold)
        return false;
    pthread_mutex_lock(&ring->lock);
    if (!is_own && ring_is_flying(ring, serial) && !flight_of(ring, serial)->held_ns)
        flight_of(ring, serial)->held_ns = recorder_now();
    pthread_mutex_unlock(&ring->lock);
    int status = ring->backend->hold(ring->sweeper, queue, word, (uint32_t)serial);
    /* After a fault nothing runs. */
    return status == 0 || ring->backend->name_fault(status);
}

static void follow(struct queue *queue, struct ring *ring, uint64_t serial)
{
    if (hold(queue, ring, serial, &ring->head->ended[serial % MAX_SWEEPS], false))
        return;
    if (ring_wait(ring, serial, ring_is_flying(ring, ring->overrun) ? 0 : PATIENCE_NS))
        return;
    pthread_mutex_lock(&ring->lock);
    ring_overrun(ring, serial);
    pthread_mutex_unlock(&ring->lock);
}

/* The ring in which another queue than this has a sweep of it, until ring_give_back(), or NULL. */
static struct ring *sweeping(const struct allocation *allocation, const struct queue *queue,
                             uint64_t *serial)
{
    state_lock();
    const struct track *track = allocation->track;
    struct ring *ring = track && track->queue != queue && ring_is_flying(track->ring, track->serial)
                            ? track->ring
                            : NULL;
    if (ring) {
        ring->users++;
        *serial = track->serial;
    }
    state_unlock();
    return ring;
}

static bool has_ended(const struct ring *ring, uint64_t serial)
{
    return ring->head->ended[serial % MAX_SWEEPS] == (uint32_t)serial;
}

/* It spares the lock, which the ring's thread takes too. */
static bool has_others(const struct queue *queue)
{
    uint64_t sweeper = queue->context->sweeper;
    return sweeper && sweeper != queue->object.id;
}

bool ring_has_rival(const struct queue *queue, const struct allocation *allocation)
{
    uint64_t serial;
    if (!has_others(queue))
        return false;
    struct ring *ring = sweeping(allocation, queue, &serial);
    bool runs = ring && !has_ended(ring, serial);
    ring_give_back(ring);
    return runs;
}

static void follow_sweep_of(struct queue *queue, const struct allocation *allocation)
{
    uint64_t serial;
    struct ring *ring = sweeping(allocation, queue, &serial);
    /* Another ring's records would not come in order. */
    if (ring && (!has_ended(ring, serial) || ring->home != queue->home))
        follow(queue, ring, serial);
    ring_give_back(ring);
}

void ring_make_way(struct queue *queue, struct allocation *const *written, size_t count)
{
    bool flies = false;
    if (!has_others(queue))
        return;
    state_lock();
    for (const struct ring *ring = queue->context->rings; ring; ring = ring->next)
        flies |= ring->flying != 0;
    state_unlock();
    for (size_t i = 0; flies && i < count; i++)
        follow_sweep_of(queue, written[i]);
}

/* Of its last job, which follows all its others; or 0. */
static uint64_t latest_sweep(struct ring *ring, const struct queue *queue)
{
    uint64_t serial = 0;
    pthread_mutex_lock(&ring->lock);
    for (const struct job *job = ring->jobs; job; job = job->next)
        if (job->queue == queue && job->is_let_go)
            serial = job->serial;
    pthread_mutex_unlock(&ring->lock);
    return serial;
}

struct news {
    struct queue *queue;
    bool of_all;
    struct ring *ring;
};

static void hold_behind(struct queue *other, void *argument)
{
    const struct news *news = argument;
    uint64_t serial = latest_sweep(news->ring, other);
    if (serial)
        hold(news->queue, news->ring, serial, &news->ring->head->saved[serial % MAX_SWEEPS],
             other == news->queue);
}

static void hold_news(struct ring *ring, void *argument)
{
    struct news *news = argument;
    news->ring = ring;
    if (ring->flying && news->of_all)
        context_visit_queues(news->queue->context, QUEUES_OPEN, hold_behind, news);
    else if (ring->flying)
        hold_behind(news->queue, news);
}

void ring_hold_news(struct queue *queue, bool of_all)
{
    if (queue->backend->hold)
        ring_visit(queue->context, hold_news, &(struct news){queue, of_all, NULL});
}

/* A sweep of memory that is gone would fault, so this outlasts any kernel. */
void ring_forget(struct allocation *allocation, struct queue *queue)
{
    uint64_t serial;
    struct ring *ring = sweeping(allocation, queue, &serial);
    if (!ring)
        return;
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    if (!ring_wait(ring, serial, PATIENCE_NS)) {
        pthread_mutex_lock(&ring->draining);
        const struct job *job =
            ring_is_flying(ring, serial) ? job_of(ring, flight_of(ring, serial)) : NULL;
        struct queue *behind = job ? object_hold(job->queue) : NULL;
        pthread_mutex_unlock(&ring->draining);
        if (behind && (behind->closed || queue_finish(behind) == 0))
            ring_wait(ring, serial, PATIENCE_NS);
        object_drop(behind);
    }
    pthread_setcancelstate(cancel_state, NULL);
    ring_give_back(ring);
}

struct ending {
    const void *home;
    uint64_t serial;
    int status;
};

static void note_end(struct ring *ring, void *argument)
{
    const struct ending *ending = argument;
    if (ring->home != ending->home)
        return;
    if (ending->status < 0) {
        pthread_mutex_lock(&ring->draining);
        ring_break(ring, ending->status);
        pthread_mutex_unlock(&ring->draining);
        return;
    }
    struct flight *flight = flight_of(ring, ending->serial);
    pthread_mutex_lock(&ring->lock);
    if (flight->serial == ending->serial && !flight->is_seen) {
        flight->is_seen = true;
        ring->seen++;
    }
    pthread_mutex_unlock(&ring->lock);
}

/* Where a backend tells which command faulted, any failure ends all work on the device. */
void ring_note_end(struct queue *queue, uint64_t serial, int status)
{
    if (status != FENCE_LOST && (serial || (status < 0 && queue->backend->is_running)))
        ring_visit(queue->context, note_end, &(struct ending){queue->home, serial, status});
}

static void settle(struct ring *ring, void *unused)
{
    (void)unused;
    bool is_stuck = !ring_wait(ring, WAIT_FOR_SEEN, PATIENCE_NS);
    pthread_mutex_lock(&ring->lock);
    for (size_t i = 0; is_stuck && i < MAX_SWEEPS; i++) {
        ring->seen -= flight_of(ring, i)->is_seen;
        flight_of(ring, i)->is_seen = false;
    }
    pthread_mutex_unlock(&ring->lock);
    ring_reap(ring);
}

void ring_settle(struct context *context)
{
    ring_visit(context, settle, NULL);
}

static void take_in(struct ring *ring, void *unused)
{
    (void)unused;
    if (!ring->flying)
        return;
    pthread_mutex_lock(&ring->draining);
    ring_drain(ring);
    pthread_mutex_unlock(&ring->draining);
}

static void visit_all(void (*visit)(struct ring *, void *))
{
    struct context *held = NULL;
    state_lock();
    for (struct context *context = context_first(); context; context = context->next) {
        if (!context->rings || !context->object.holders)
            continue;
        object_hold(context);
        state_unlock();
        object_drop(held);
        ring_visit(held = context, visit, NULL);
        state_lock();
    }
    state_unlock();
    object_drop(held);
}

void ring_take_in(void)
{
    visit_all(take_in);
}

static void finish(struct ring *ring, void *queue)
{
    uint64_t serial = queue ? latest_sweep(ring, queue) : WAIT_FOR_ALL;
    if (!ring_is_flying(ring, ring->overrun))
        ring_wait(ring, serial, PATIENCE_NS);
    ring_reap(ring);
}

void ring_finish(struct context *context, struct queue *queue)
{
    ring_visit(context, finish, queue);
}

static void finish_at_exit(struct ring *ring, void *unused)
{
    (void)unused;
    if (ring_wait(ring, WAIT_FOR_ALL, PATIENCE_NS)) {
        if (ring->backend->sweeper_settle && !ring->is_broken)
            ring->backend->sweeper_settle(ring->sweeper);
        return;
    }
    pthread_mutex_lock(&ring->draining);
    ring_drain(ring);
    if (!ring->sweeper->is_ours)
        ring_break(ring, FENCE_LOST);
    pthread_mutex_unlock(&ring->draining);
}

/* A signal handler that exits in the middle of a call may hold our locks. */
static void finish_all(void)
{
    enum intercept_caller caller = intercept_set_caller(INTERCEPT_INSIDE);
    if (caller != INTERCEPT_INSIDE)
        visit_all(finish_at_exit);
    intercept_set_caller(caller);
}
AT_MOMENT(MOMENT_ENDING, 2, finish_all)

static void at_exit(void);
STACK_ROOMY(at_exit)
{
    finish_all();
}

/* Exit handlers run last to first, and the driver has registered its own by now. */
void ring_watch_exit(void)
{
    (void)atexit(at_exit);
}
