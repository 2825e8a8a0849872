/* Ordered launches that one user event holds back, one behind the other in a queue that is in
 * order. They can be very many, so each is kept small.
 *
 * A follower reaches only memory that earlier launches of its series have read and nothing else has
 * written since. Their outputs are its inputs, and the marker before it is its gate:
 *
 *     kernel, reads, [gate] marker
 *
 * Until that marker is about to go, all that is kept of it is a `struct follower`. */
#include "capture/launch/saving.h"
#include "capture/memory/turn.h"

#include <stdlib.h>

enum {
    MAX_PARTS = 64
};

/* Followers run one at a time, so they share their copies, and the last frees each. */
struct series_part {
    struct allocation *allocation; /* held */
    void *data;
    bool is_mapped;
    bool is_lent; /* locked */
};

struct follower {
    struct shelved shelved;
    struct series_link link;
    struct ticket *ticket;
    uint64_t id, call, host_ns, host_span_ns;
    struct saving *waiting; /* locked; the one before it, if that ended during its enqueue */
    uint32_t count;
    bool is_complete; /* locked */
    bool saved, disturbed;
    struct series_part parts[];
};

static uint64_t series_count; /* locked */

/* Whether saving it takes nothing but its id and copies of its memory. */
static bool is_plain(const struct launch *launch)
{
    const struct clc_settings *settings = recorder_settings();
    return settings->memory == CLC_MEMORY_FULL && !settings->stop_on &&
           (launch->pointer_uses & ~USES_FLOAT_MEMBERS) == USES_KNOWN && !launch->record.caveat &&
           turn_sees_all_commands();
}

/* With the lock. Its enqueue has moved each stamp once. */
static bool can_follow(const struct saving *saving, const struct series_link *before)
{
    const struct launch *launch = saving->launch;
    for (size_t i = 0; i < launch->reach_count; i++) {
        const struct allocation *allocation = launch->reach[i];
        if (allocation->series != before->series ||
            allocation->series_stamp + 1 != allocation->stamp || allocation->unwatched ||
            allocation->exposed || allocation->mappings || allocation->unsupported ||
            allocation_is_pointer(allocation) ||
            reading_choose(allocation, launch->queue, false) != WAY_COPY)
            return false;
    }
    return !before->next && launch->reach_count <= MAX_PARTS && !saving->snapshot.disturbed &&
           is_plain(launch);
}

struct follower *series_join(struct saving *saving, struct wait_list waits, bool may_follow)
{
    const struct launch *launch = saving->launch;
    struct follower *follower = NULL;
    state_lock();
    struct series_link *before = waits.count ? NULL : order_link_before(launch->ticket);
    saving->link.series = before ? before->series : ++series_count;
    if (before && may_follow && can_follow(saving, before))
        before->next = follower =
            calloc(1, sizeof *follower + launch->reach_count * sizeof *follower->parts);
    state_unlock();
    return follower;
}

static void go_on(struct watch *watch, int status)
{
    (void)status;
    series_go_on((struct saving *)watch);
}

static void complete(struct follower *follower)
{
    state_lock();
    struct saving *waiting = follower->waiting;
    order_set_link(follower->ticket, &follower->link);
    for (size_t i = 0; i < follower->count; i++)
        if (follower->parts[i].allocation->series == follower->link.series)
            follower->parts[i].allocation->series_part = &follower->parts[i];
    follower->is_complete = true;
    state_unlock();
    if (waiting)
        watcher_watch(&waiting->is.watch, NULL, go_on);
}

void series_withdraw(struct follower *follower)
{
    if (follower)
        complete(follower);
}

void series_borrow_copies(struct saving *saving)
{
    state_lock();
    for (size_t i = 0; i < saving->snapshot.count; i++) {
        struct reading *reading = &saving->snapshot.readings[i];
        struct series_part *part = reading->allocation->series_part;
        if (part && reading->allocation->series == saving->link.series) {
            reading->data = part->data;
            reading->is_mapped = part->is_mapped;
            reading->allocation->series_part = NULL;
            part->is_lent = true;
        }
    }
    state_unlock();
}

static void shelve(struct saving *saving, struct follower *follower)
{
    struct launch *launch = saving->launch;
    follower->link = saving->link;
    follower->ticket = launch->ticket;
    follower->id = launch->record.id;
    follower->call = launch->record.call;
    follower->host_ns = launch->execution.host_ns;
    follower->host_span_ns = launch->execution.host_span_ns;
    follower->count = (uint32_t)launch->reach_count;
    follower->saved = launch->record.saved;
    follower->disturbed = saving->snapshot.disturbed;
    for (size_t i = 0; i < follower->count; i++) {
        const struct reading *reading = &saving->snapshot.readings[i];
        follower->parts[i].allocation = object_hold(reading->allocation);
        follower->parts[i].data = reading->data;
        follower->parts[i].is_mapped = reading->is_mapped;
    }
    launch->ticket = NULL;
    launch_free(launch);
    background_shelve(&saving->is, &follower->shelved);
}

void series_add(struct saving *saving, struct follower *follower)
{
    const struct launch *launch = saving->launch;
    state_lock();
    for (size_t i = 0; i < launch->reach_count && !saving->snapshot.disturbed; i++) {
        launch->reach[i]->series = saving->link.series;
        launch->reach[i]->series_stamp = saving->snapshot.stamps[i] + 2;
        launch->reach[i]->series_part = NULL;
    }
    if (!follower)
        order_set_link(launch->ticket, &saving->link);
    state_unlock();
    if (follower) {
        shelve(saving, follower);
        complete(follower);
    }
}

/* NULL: out of memory. */
static struct saving *unshelve(struct follower *follower, const struct saving *before)
{
    struct queue *queue = before->launch->queue;
    struct saving *saving = track_alloc(1, sizeof *saving);
    struct launch *launch = saving ? launch_new(queue, "", 0) : NULL;
    for (size_t i = 0; launch && i < follower->count; i++)
        launch_reach(launch, object_hold(follower->parts[i].allocation));
    if (!launch || !snapshot_begin(&saving->snapshot, launch, false)) {
        if (launch)
            launch_free(launch);
        free(saving);
        return NULL;
    }
    saving->launch = launch;
    saving->link = follower->link;
    saving->snapshot.disturbed = follower->disturbed;
    launch->pointer_uses = USES_KNOWN;
    launch->direct_count = follower->count;
    launch->ticket = follower->ticket;
    launch->record.id = follower->id;
    launch->record.call = follower->call;
    launch->record.saved = follower->saved;
    launch->execution = before->launch->execution;
    launch->execution.id = follower->id;
    launch->execution.call = follower->call;
    launch->execution.host_ns = follower->host_ns;
    launch->execution.host_span_ns = follower->host_span_ns;
    for (size_t i = 0; i < follower->count; i++) {
        struct reading *reading = &saving->snapshot.readings[i];
        reading->data = follower->parts[i].data;
        reading->size = reading->allocation->record.size;
        reading->is_mapped = follower->parts[i].is_mapped;
        saving->lent |= (uint64_t)follower->parts[i].is_lent << i;
    }
    background_unshelve(&saving->is, &follower->shelved, &before->is);
    return saving;
}

/* Its inputs are the last versions, so its copies are for its outputs alone. */
static void start(struct saving *saving, int status)
{
    const struct snapshot *snapshot = &saving->snapshot;
    const char *refusal = recorder_memory_refusal(0);
    for (size_t i = 0; !refusal && !status && i < snapshot->count; i++)
        if (snapshot->readings[i].allocation->missed_outputs)
            refusal = "the memory that an earlier launch left for it was not saved";
    saving_save_inputs(saving, status, refusal);
    for (size_t i = 0; i < snapshot->count; i++)
        snapshot->readings[i].way = WAY_COPY;
    saving_let_run(saving);
}

/* The driver may yet write to its copies, which therefore stay. */
static void give_up(struct follower *follower, struct queue *queue)
{
    order_leave(follower->ticket);
    queue->context->running--;
    queue->context->unfinished--;
    state_lock();
    for (size_t i = 0; i < follower->count; i++)
        follower->parts[i].allocation->launches--;
    state_changed();
    state_unlock();
    background_open_shelved(&follower->shelved);
}

/* With the lock. No launch can follow it, or borrow from it, from now on. */
static void seal(struct follower *follower)
{
    order_set_link(follower->ticket, NULL);
    for (size_t i = 0; i < follower->count; i++)
        if (follower->parts[i].allocation->series_part == &follower->parts[i])
            follower->parts[i].allocation->series_part = NULL;
}

/* Its follower, once that is complete. False: the follower's enqueue will have us go on. */
static bool take_next(struct saving *saving, struct follower **next)
{
    state_lock();
    struct follower *follower = *next = saving->link.next;
    bool is_ready = !follower || follower->is_complete;
    if (!is_ready)
        follower->waiting = saving;
    else if (follower)
        seal(follower);
    state_unlock();
    return is_ready;
}

void series_go_on(struct saving *saving)
{
    const struct launch *launch = saving->launch;
    for (size_t i = 0; i < launch->reach_count; i++)
        launch->reach[i]->missed_outputs = !launch->record.saved || saving->snapshot.record.reason;
    for (size_t i = 0; i < MAX_PARTS; i++)
        if (saving->lent >> i & 1)
            saving->snapshot.readings[i].data = NULL;
    for (struct follower *follower;;) {
        if (!take_next(saving, &follower))
            return;
        if (!follower)
            break;
        struct saving *next = follower->ticket ? unshelve(follower, saving) : NULL;
        saving->link.next = next ? NULL : follower->link.next;
        if (next)
            start(next, saving->error);
        else if (follower->ticket)
            give_up(follower, launch->queue);
        for (size_t i = 0; i < follower->count; i++)
            object_drop(follower->parts[i].allocation);
        free(follower);
    }
    background_finish(&saving->is, saving->error == FENCE_PASSED);
}
