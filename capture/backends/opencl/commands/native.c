/* Native kernels: host functions that a queue runs. They are launches, and are never saved. */
#include "capture/backends/opencl/commands/commands.h"
#include "capture/memory/turn.h"

static void native_finished(struct fence *event, int status, void *context)
{
    (void)event, (void)status;
    turn_remove_obstacle(context);
    object_drop(context);
}

void hook_native_kernel(struct api_call *call)
{
    const struct clEnqueueNativeKernel_args *args = ARGS(call, clEnqueueNativeKernel);
    struct queue *queue = object_take(as_pointer(call->slots[0]), OBJECT_QUEUE);
    struct launch *launch = queue ? launch_new(queue, "(native kernel)", 0) : NULL;
    object_drop(queue);
    if (!launch) {
        call_forward(call);
        return;
    }
    /* The function may wait for the app, so nothing waits for it. */
    struct context *context = object_hold(queue->context);
    turn_add_obstacle(context);
    launch_take_ticket(launch, call, ROLE_COMMAND);
    struct fence *event = command_forward(call, launch->queue, &launch->execution);
    for (cl_uint i = 0; event && args->mem_list && i < args->num_mem_objects; i++) {
        const struct memory *memory = object_find(args->mem_list[i], OBJECT_MEMORY);
        launch_reach(launch, memory ? object_hold(memory->allocation) : NULL);
    }
    launch->record.reason = "it is a native kernel: a function of the app, which is not captured";
    if (event && recorder_name(launch->name, &launch->record.kernel))
        launch_list(launch, call);
    if (!event || !opencl_backend.notify(event, native_finished, context))
        native_finished(NULL, 0, context);
    if (event)
        launch_leave_pending(launch, call, event);
    launch_free(launch);
}
