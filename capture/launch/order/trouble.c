#include "capture/launch/order/trouble.h"

#include "capture/launch/order/watcher.h"

#include <stdlib.h>
#include <unistd.h>
#include <utlist.h>

enum {
    LOOK_EVERY_US = 250000,
    LOOKS_UNTIL_SLOW = 5
};

struct slow {
    const struct backend *backend;
    struct clc_command command;
};

static void record(enum clc_trouble_kind kind, const struct clc_command *command, const char *what)
{
    uint64_t launch = command->kind == CLC_COMMAND_KERNEL ? command->id + 1 : 0;
    recorder_write(CLC_RECORD_TROUBLE, &(struct clc_trouble){kind, command->call, launch, what});
}

void trouble_note_failure(const struct backend *backend, const struct fence *event,
                          const struct clc_command *command)
{
    const char *what = backend->name_fault ? backend->name_fault((int)command->status) : NULL;
    if (what && backend->is_running(event))
        record(CLC_TROUBLE_FAULT, command, what);
}

/* A command that faulted looks slow too, as long as the app makes no call. */
static void end_slow(struct fence *event, int status, void *argument)
{
    struct slow *slow = argument;
    slow->command.status = status;
    trouble_note_failure(slow->backend, event, &slow->command);
    if (!slow->backend->is_running(event) || status == FENCE_PASSED)
        record(CLC_TROUBLE_OVER, &slow->command, NULL);
    free(slow);
}

/* It makes no call to the driver, in which the app may be waiting with a lock held. */
static void look_at(struct queue *queue, void *unused)
{
    (void)unused;
    const struct backend *backend = queue->backend;
    struct enqueued *pending;
    struct fence *event = NULL;
    struct slow *slow = NULL;
    state_lock();
    DL_FOREACH (queue->pending, pending)
        if (backend->is_running(pending->event))
            break;
    if (pending && ++pending->seen_running == LOOKS_UNTIL_SLOW && (slow = malloc(sizeof *slow))) {
        *slow = (struct slow){backend, pending->command};
        backend->retain(event = pending->event);
    }
    state_unlock();
    if (!slow)
        return;
    record(CLC_TROUBLE_SLOW, &slow->command, NULL);
    if (!watcher_call_back(backend, event, end_slow, slow))
        free(slow);
    backend->release(event);
}

static void *keep_looking(void *context)
{
    for (;;) {
        usleep(LOOK_EVERY_US);
        context_visit_queues(context, QUEUES_PENDING, look_at, NULL);
    }
    return NULL;
}

void trouble_watch(struct context *context)
{
    if (!context->is_watched && !atomic_exchange(&context->is_watched, true))
        recorder_spawn("clc-hangs", keep_looking, object_hold(context));
}
