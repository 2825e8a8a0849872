/* Queues, command lists, and the commands that they submit. */
#include "capture/backends/level_zero/state.h"
#include "capture/core/guest.h"

#include <stdlib.h>
#include <utlist.h>

struct command {
    struct clc_command record;
    struct launch *launch;   /* NULL unless it is a kernel */
    struct ze_timer *timer;  /* ours, or NULL */
    ze_event_handle_t event; /* the app's, or NULL */
    struct command *prev, *next;
};

struct list {
    struct queue queue; /* which it is only if it is immediate */
    bool is_immediate;
    ze_context_handle_t context;
    struct command *commands;
};

void ze_list_empty(struct ze_call *call)
{
    struct list *list = ze_object(ze_pointer_in(call, 0), ZE_KIND_LIST);
    struct command *command, *next;
    if (!list)
        return;
    DL_FOREACH_SAFE (list->commands, command, next) {
        ze_timer_give_back(command->timer);
        if (command->launch)
            launch_free(command->launch);
        free(command);
    }
    list->commands = NULL;
}

static void destroy_immediate_list(void *list)
{
    object_note_gone(object_id(list));
    queue_destroy(list);
}

/* The functions that create one take a context, a device, a description and where it goes. */
void ze_queue_or_list_created(struct ze_call *call)
{
    bool is_list = call->is.function->number != CLC_API_zeCommandQueueCreate;
    bool is_queue = call->is.function->number != CLC_API_zeCommandListCreate;
    struct ze_device *device = ze_device_of(ze_pointer_in(call, 1));
    struct list *list =
        device && ze_context()
            ? (struct list *)queue_new(sizeof *list, ze_context(), &device->device,
                                       *(void **)ze_pointer_in(call, 3),
                                       is_list && is_queue ? destroy_immediate_list : queue_destroy)
            : NULL;
    if (!list)
        return;
    list->queue.object.type = is_list ? (enum object_type)ZE_KIND_LIST : OBJECT_QUEUE;
    list->queue.in_order = false;
    list->is_immediate = is_queue;
    list->context = ze_pointer_in(call, 0);
    object_publish(list);
    if (is_queue)
        recorder_write(CLC_RECORD_QUEUE, &(struct clc_queue){.id = list->queue.object.id,
                                                             .context = object_id_of(list->context),
                                                             .device = device->device.object.id});
}

static struct ze_timer *timer_of(const struct command *command)
{
    return command->timer ? command->timer : ze_object(command->event, ZE_KIND_TIMED_EVENT);
}

static void submit(struct ze_call *call, struct queue *queue, const struct command *command)
{
    struct clc_command record = command->record;
    struct launch *launch = command->launch;
    record.call = call->is.id;
    record.queue = queue->object.id;
    record.device = queue->device->object.id;
    if (launch) {
        /* A list may run many times, on any queue. */
        object_drop(launch->queue);
        launch->queue = object_hold(queue);
        launch->record.ranges = NULL;
        launch_list(launch, &call->is);
        record.id = launch->record.id;
    }
    struct ze_timer *timer = timer_of(command);
    if (timer)
        ze_timer_start(timer, call, &(struct enqueued){queue, .command = record});
}

static void describe_transfer(const struct ze_call *call, struct clc_command *record)
{
    const struct clc_api_enqueue *enqueue = call->is.function->enqueue;
    struct allocation *source =
        enqueue->source < 0 ? NULL : pointers_take(ze_context(), call->is.slots[enqueue->source]);
    struct allocation *target =
        enqueue->target < 0 ? NULL : pointers_take(ze_context(), call->is.slots[enqueue->target]);
    bool from_host = !source || source->record.kind == CLC_ALLOCATION_USM_HOST;
    bool to_host = !target || target->record.kind == CLC_ALLOCATION_USM_HOST;
    record->bytes = enqueue->size < 0 ? 0 : call->is.slots[enqueue->size];
    record->source = object_id(source);
    record->target = object_id(target);
    object_drop(source);
    object_drop(target);
    if (enqueue->kind == CLC_COMMAND_COPY && from_host != to_host)
        record->kind = from_host ? CLC_COMMAND_WRITE : CLC_COMMAND_READ;
}

static struct command *describe(struct ze_call *call, struct list *list)
{
    const struct clc_api_enqueue *enqueue = call->is.function->enqueue;
    struct command *command = track_alloc(1, sizeof *command);
    if (!command)
        return NULL;
    command->record = (struct clc_command){.id = call->is.id, .kind = enqueue->kind};
    command->timer = call->timer;
    command->event = ze_pointer_in(call, enqueue->event);
    if (enqueue->kind != CLC_COMMAND_KERNEL) {
        describe_transfer(call, &command->record);
        return command;
    }
    if (call->is.function->number == CLC_API_zeCommandListAppendLaunchKernelWithArguments)
        ze_kernel_changed(call);
    /* An indirect launch's counts are in device memory. */
    const struct zeCommandListAppendLaunchKernel_args *arguments =
        ZE_ARGS(call, zeCommandListAppendLaunchKernel);
    bool direct = call->is.function->number != CLC_API_zeCommandListAppendLaunchKernelIndirect &&
                  guest_readable(arguments->pLaunchFuncArgs, sizeof(ze_group_count_t));
    command->launch = ze_kernel_launch(arguments->hKernel,
                                       direct ? arguments->pLaunchFuncArgs : NULL, &list->queue);
    if (command->launch)
        return command;
    free(command);
    return NULL;
}

void ze_list_before_append(struct ze_call *call)
{
    const struct list *list = ze_object(ze_pointer_in(call, 0), ZE_KIND_LIST);
    int8_t event = call->is.function->enqueue->event;
    if (!list)
        return;
    if (!ze_pointer_in(call, event))
        call->timer = ze_timer_take(list->context, call->places[event]);
    if (!list->is_immediate)
        return;
    ze_timer_settle(ze_object(ze_pointer_in(call, event), ZE_KIND_TIMED_EVENT));
    call->moment = ze_moment_now((struct ze_device *)list->queue.device);
}

void ze_list_after_append(struct ze_call *call)
{
    struct list *list = ze_object(ze_pointer_in(call, 0), ZE_KIND_LIST);
    bool appended = call->is.result == ZE_RESULT_SUCCESS;
    struct command *command = list && appended ? describe(call, list) : NULL;
    if (!command) {
        if (appended)
            recorder_note(CLC_NOTE_INCOMPLETE, "a command of %s is not listed",
                          call->is.function->name);
        else
            ze_timer_give_back(call->timer);
        return;
    }
    DL_APPEND(list->commands, command);
    if (!list->is_immediate)
        return;
    submit(call, &list->queue, command);
    ze_list_empty(call);
}

void ze_queue_execute(struct ze_call *call)
{
    const struct zeCommandQueueExecuteCommandLists_args *arguments =
        ZE_ARGS(call, zeCommandQueueExecuteCommandLists);
    /* An immediate list takes other lists by the same first three arguments. */
    bool is_queue = call->is.function->number == CLC_API_zeCommandQueueExecuteCommandLists;
    struct queue *queue = is_queue ? object_find(arguments->hCommandQueue, OBJECT_QUEUE)
                                   : ze_object(arguments->hCommandQueue, ZE_KIND_LIST);
    if (!queue || !guest_array_readable(arguments->phCommandLists, arguments->numCommandLists,
                                        sizeof(void *)))
        return;
    for (uint32_t i = 0; i < arguments->numCommandLists; i++) {
        const struct list *list = ze_object(arguments->phCommandLists[i], ZE_KIND_LIST);
        for (const struct command *next = list ? list->commands : NULL; next; next = next->next) {
            if (call->has_returned)
                submit(call, queue, next);
            else
                ze_timer_settle(timer_of(next));
        }
    }
    if (!call->has_returned)
        call->moment = ze_moment_now((struct ze_device *)queue->device);
}
