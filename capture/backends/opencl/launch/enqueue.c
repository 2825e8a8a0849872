/* Chooses how a launch runs, and runs those whose memory is not saved. */
#include "capture/backends/opencl/commands/turn.h"
#include "capture/backends/opencl/launch/launch.h"

void launch_begin_write(const struct launch *launch)
{
    size_t count;
    struct allocation **memory = launch_memory(launch, &count);
    for (size_t i = 0; i < count; i++)
        allocation_begin_write(memory[i]);
}

void launch_end_write(const struct launch *launch)
{
    size_t count;
    struct allocation **memory = launch_memory(launch, &count);
    for (size_t i = 0; i < count; i++)
        allocation_end_write(memory[i]);
}

void launch_take_place(struct launch *launch, struct api_call *call, enum role role)
{
    size_t count;
    struct allocation **memory = launch_memory(launch, &count);
    if (!launch->place)
        launch->place = order_enter(call, launch->queue, role, memory, count);
}

void launch_leave_pending(struct launch *launch, struct api_call *call, cl_event event)
{
    pending_add(
        call, &(struct enqueued){launch->queue, event, launch->execution, .place = launch->place});
    launch->place = NULL;
}

bool launch_forward_gated(struct launch *launch, struct api_call *call, struct wait_list waits,
                          cl_event *gate, cl_event *event)
{
    const struct clc_api_enqueue *enqueue = call->function->enqueue;
    cl_event *list = clc_arena_array(&launch->arena, (size_t)waits.count + 1, sizeof(cl_event));
    *gate = list ? driver.clCreateUserEvent(launch->queue->context->object.handle, NULL) : NULL;
    if (!*gate)
        return false;
    for (cl_uint i = 0; i < waits.count; i++)
        list[i] = waits.events[i];
    list[waits.count] = *gate;
    call->slots[enqueue->wait_count] = waits.count + 1;
    call->slots[enqueue->wait_list] = as_slot(list);
    *event = command_forward(call, &launch->queue, &launch->execution);
    return true;
}

static void run_unsaved(struct launch *launch, struct api_call *call)
{
    launch_take_place(launch, call, ROLE_COMMAND);
    cl_event event = command_forward(call, &launch->queue, &launch->execution);
    if (!event)
        return;
    launch_commit(launch, call, false);
    launch_leave_pending(launch, call, event);
}

bool launch_may_wait_for_others(const struct launch *launch)
{
    size_t count;
    struct allocation **memory = launch_memory(launch, &count);
    for (size_t i = 0; i < count; i++)
        if (memory[i]->fine_grained || memory[i]->talks)
            return true;
    return false;
}

/* Returns whether the call was forwarded, and the launch is no longer the caller's to free. */
static bool try_to_save(struct launch *launch, struct api_call *call)
{
    struct wait_list waits;
    if (!command_wait_list(call, &waits) || launch->queue->properties & CL_QUEUE_ON_DEVICE)
        return false;
    struct context *context = launch->queue->context;
    bool must_wait = launch->queue->device->hangs_on_gates, done = false;
    enum turn turn = turn_take(context, (must_wait || !recorder_settings()->never_wait) &&
                                            command_waits_are_commands(context, waits));
    bool idle = turn == TURN_WAITING && launch_drain(context, call->id);
    if (idle && (must_wait || !launch_may_wait_for_others(launch)))
        done = launch_waited(launch, call, waits);
    else if (!must_wait)
        done = launch_ordered(launch, call, idle);
    else
        launch->record.reason = "capture could not wait for it, and its device cannot hold it back";
    turn_give_back(context, turn);
    return done;
}

void launch_enqueue(struct api_call *call, const struct kernel *kernel, struct queue *queue)
{
    struct launch *launch = launch_new(kernel, queue);
    if (!launch) {
        call_forward(call);
        return;
    }
    bool wanted = launch_is_wanted(launch);
    if (recorder_settings()->memory == CLC_MEMORY_NONE) {
        run_unsaved(launch, call);
        launch_free(launch);
        return;
    }
    if (!wanted) {
        /* Other launches may take ids while this one waits for its turn. */
        turn_begin_write(queue->context);
        wanted = launch_is_wanted(launch);
        if (wanted)
            turn_end_write(queue->context);
    }
    if (wanted) {
        if (try_to_save(launch, call))
            return;
        launch->record.reason = launch->record.reason ? launch->record.reason : REFUSED_SNAPSHOT;
        turn_begin_write(queue->context);
    }
    launch_begin_write(launch);
    run_unsaved(launch, call);
    launch_end_write(launch);
    turn_end_write(queue->context);
    launch_free(launch);
}

/* The handles are either invalid, or were made before capture began. */
static void enqueue_unknown(struct api_call *call)
{
    struct queue *queue = NULL;
    struct clc_command execution = {.kind = CLC_COMMAND_KERNEL};
    cl_event event = command_forward(call, &queue, &execution);
    const struct kernel *kernel = event ? kernel_of(call_pointer(call, "kernel")) : NULL;
    struct launch *launch = kernel ? launch_new(kernel, queue) : NULL;
    if (!launch) {
        if (event)
            driver.clReleaseEvent(event);
        return;
    }
    launch->execution = execution;
    launch->record.reason = "its queue or kernel was made before capture began";
    launch_begin_write(launch);
    launch_commit(launch, call, false);
    launch_end_write(launch);
    launch_leave_pending(launch, call, event);
    launch_free(launch);
}

void hook_launch(struct api_call *call)
{
    struct queue *queue = object_hold(object_find(as_pointer(call->slots[0]), OBJECT_QUEUE));
    const struct kernel *kernel = object_find(as_pointer(call->slots[1]), OBJECT_KERNEL);
    if (queue && kernel)
        launch_enqueue(call, kernel, queue);
    else
        enqueue_unknown(call);
    object_drop(queue);
}
