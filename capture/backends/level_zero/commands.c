/* Queues, command lists, and the commands that they submit. */
#include "capture/backends/level_zero/state.h"

#include "capture/intercept/guest.h"
#include "capture/markers/ranges.h"

#include <utlist.h>

struct command {
    struct clc_command record;
    struct clc_launch *launch;
    const char *name;
    struct ze_timer *timer;  /* ours, or NULL */
    ze_event_handle_t event; /* the app's, or NULL */
    struct command *prev, *next;
};

struct queue {
    uint64_t id;
    const struct ze_device *device;
};

struct list {
    struct queue queue; /* an immediate list is its own queue; otherwise the id is 0 */
    ze_context_handle_t context;
    struct command *commands;
    struct clc_arena arena;
};

/* The functions that create a queue or a list take a context, a device, a description and a place.
 */
void ze_queue_or_list_created(const struct ze_call *call, enum ze_kind kind, bool is_queue)
{
    const struct ze_device *device = ze_device_of(ze_pointer_in(call, 1));
    const void *handle = *(void **)ze_pointer_in(call, 3);
    size_t size = kind == ZE_KIND_LIST ? sizeof(struct list) : sizeof(struct queue);
    struct queue *queue = device ? ze_object_attach(handle, kind, size) : NULL;
    if (!queue)
        return;
    *queue = (struct queue){is_queue ? ze_object_id(handle, false) : 0, device};
    if (kind == ZE_KIND_LIST)
        ((struct list *)queue)->context = ze_pointer_in(call, 0);
    if (is_queue)
        recorder_write(CLC_RECORD_QUEUE,
                       &(struct clc_queue){.id = queue->id,
                                           .context = ze_object_id(ze_pointer_in(call, 0), false),
                                           .device = device->id});
}

static void empty(struct list *list)
{
    const struct command *command;
    if (!list)
        return;
    DL_FOREACH (list->commands, command)
        ze_timer_give_back(command->timer);
    list->commands = NULL;
    clc_arena_free(&list->arena);
}

void ze_list_empty(const void *handle)
{
    empty(ze_object_state(handle, ZE_KIND_LIST));
}

static struct ze_timer *timer_of(const struct command *command)
{
    return command->timer ? command->timer : ze_object_state(command->event, ZE_KIND_TIMED_EVENT);
}

static void submit(const struct ze_call *call, const struct queue *queue,
                   const struct command *command)
{
    struct clc_command record = command->record;
    record.call = call->id;
    record.queue = queue->id;
    record.device = queue->device->id;
    if (command->launch) {
        struct clc_launch launch = *command->launch;
        launch.id = record.id = recorder_new_launch_id(command->name, &launch.ordinal);
        launch.call = call->id;
        launch.queue = record.queue;
        launch.device = record.device;
        struct clc_arena arena = {0};
        launch.range_count = ranges_open(&arena, &launch.ranges);
        recorder_write(CLC_RECORD_LAUNCH, &launch);
        clc_arena_free(&arena);
    }
    struct ze_timer *timer = timer_of(command);
    if (timer)
        ze_timer_start(timer, queue->device,
                       command->launch ? CLC_RECORD_EXECUTION : CLC_RECORD_COMMAND, &record,
                       &call->moment);
}

static void describe_transfer(const struct ze_call *call, struct clc_command *record)
{
    const struct clc_api_enqueue *enqueue = call->function->enqueue;
    const struct clc_allocation *source =
        enqueue->source < 0 ? NULL : ze_memory_find(call->slots[enqueue->source]);
    const struct clc_allocation *target =
        enqueue->target < 0 ? NULL : ze_memory_find(call->slots[enqueue->target]);
    bool from_host = !source || source->kind == CLC_ALLOCATION_USM_HOST;
    bool to_host = !target || target->kind == CLC_ALLOCATION_USM_HOST;
    record->bytes = enqueue->size < 0 ? 0 : call->slots[enqueue->size];
    record->source = source ? source->id : 0;
    record->target = target ? target->id : 0;
    if (enqueue->kind == CLC_COMMAND_COPY && from_host != to_host)
        record->kind = from_host ? CLC_COMMAND_WRITE : CLC_COMMAND_READ;
}

static struct command *describe(const struct ze_call *call, struct list *list)
{
    const struct clc_api_enqueue *enqueue = call->function->enqueue;
    struct command *command = clc_arena_array(&list->arena, 1, sizeof(*command));
    if (!command)
        return NULL;
    command->record = (struct clc_command){.id = call->id, .kind = enqueue->kind};
    command->timer = call->timer;
    command->event = ze_pointer_in(call, enqueue->event);
    if (enqueue->kind != CLC_COMMAND_KERNEL) {
        describe_transfer(call, &command->record);
        return command;
    }
    if (call->function->number == CLC_API_zeCommandListAppendLaunchKernelWithArguments)
        ze_kernel_changed(call);
    /* An indirect launch's counts are in device memory. */
    const struct zeCommandListAppendLaunchKernel_args *arguments =
        ZE_ARGS(call, zeCommandListAppendLaunchKernel);
    bool direct = call->function->number != CLC_API_zeCommandListAppendLaunchKernelIndirect &&
                  guest_readable(arguments->pLaunchFuncArgs, sizeof(ze_group_count_t));
    command->launch =
        ze_kernel_launch(arguments->hKernel, direct ? arguments->pLaunchFuncArgs : NULL,
                         &list->arena, &command->name);
    return command->launch ? command : NULL;
}

void ze_list_before_append(struct ze_call *call)
{
    const struct list *list = ze_object_state(ze_pointer_in(call, 0), ZE_KIND_LIST);
    int8_t event = call->function->enqueue->event;
    if (!list)
        return;
    if (!ze_pointer_in(call, event) && (call->timer = ze_timer_take(list->context)))
        *(ze_event_handle_t *)call->places[event] = ze_timer_event(call->timer);
    if (!list->queue.id)
        return;
    ze_timer_settle(ze_object_state(ze_pointer_in(call, event), ZE_KIND_TIMED_EVENT));
    call->moment = ze_moment_now(list->queue.device);
}

void ze_list_after_append(const struct ze_call *call)
{
    struct list *list = ze_object_state(ze_pointer_in(call, 0), ZE_KIND_LIST);
    bool appended = call->result == ZE_RESULT_SUCCESS;
    struct command *command = list && appended ? describe(call, list) : NULL;
    if (!command) {
        if (appended)
            recorder_note(CLC_NOTE_INCOMPLETE, "a command of %s is not listed",
                          call->function->name);
        else
            ze_timer_give_back(call->timer);
        return;
    }
    DL_APPEND(list->commands, command);
    if (!list->queue.id)
        return;
    submit(call, &list->queue, command);
    empty(list);
    ze_timers_collect(false);
}

void ze_queue_execute(struct ze_call *call, bool after)
{
    const struct zeCommandQueueExecuteCommandLists_args *arguments =
        ZE_ARGS(call, zeCommandQueueExecuteCommandLists);
    /* An immediate list takes other lists by the same first three arguments. */
    bool is_queue = call->function->number == CLC_API_zeCommandQueueExecuteCommandLists;
    const struct queue *queue =
        ze_object_state(arguments->hCommandQueue, is_queue ? ZE_KIND_QUEUE : ZE_KIND_LIST);
    if (!queue || !guest_array_readable(arguments->phCommandLists, arguments->numCommandLists,
                                        sizeof(void *)))
        return;
    for (uint32_t i = 0; i < arguments->numCommandLists; i++) {
        const struct list *list = ze_object_state(arguments->phCommandLists[i], ZE_KIND_LIST);
        for (const struct command *next = list ? list->commands : NULL; next; next = next->next) {
            if (after)
                submit(call, queue, next);
            else
                ze_timer_settle(timer_of(next));
        }
    }
    if (!after)
        call->moment = ze_moment_now(queue->device);
}
