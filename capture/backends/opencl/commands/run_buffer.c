/* Enqueues a command buffer: whole, or command by command where a launch in it may be saved. */
#include "capture/backends/opencl/commands/commands.h"
#include "capture/core/guest.h"
#include "capture/memory/host_data.h"
#include "capture/memory/turn.h"

#include <CL/cl_ext.h>

static cl_int set_pointer(cl_kernel handle, cl_uint index, const void *pointer,
                          const struct queue *queue)
{
    struct allocation *allocation = pointers_take(queue->context, as_slot(pointer));
    cl_int status = set_pointer_argument(handle, index, pointer, allocation, queue->device);
    object_drop(allocation);
    return status;
}

static void set_exec_info(cl_kernel handle, const struct kernel *kernel)
{
    static const cl_kernel_exec_info lists[EXEC_LISTS] = {CL_KERNEL_EXEC_INFO_SVM_PTRS,
                                                          CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL};
    for (size_t i = 0; i < EXEC_LISTS; i++)
        if (kernel->exec_pointers[i].size)
            driver.clSetKernelExecInfo(handle, lists[i], kernel->exec_pointers[i].size,
                                       kernel->exec_pointers[i].data);
}

/* The app's kernel may have other arguments by now, so a fresh one runs in its place. */
static cl_int enqueue_kernel(struct api_call *call, const struct kernel *kernel,
                             struct queue *queue)
{
    cl_int status;
    cl_kernel handle =
        driver.clCreateKernel(kernel->program->object.handle, kernel->description->name, &status);
    for (cl_uint i = 0; status == CL_SUCCESS && i < kernel->description->parameter_count; i++) {
        const struct argument *argument = &kernel->arguments[i];
        const void *value = argument->setting == SETTING_NO_BYTES ? NULL : argument->value.data;
        status = argument->setting == SETTING_POINTER
                     ? set_pointer(handle, i, *(void **)(void *)argument->value.data, queue)
                     : driver.clSetKernelArg(handle, i, argument->size, value);
    }
    if (status == CL_SUCCESS) {
        set_exec_info(handle, kernel);
        *call_slot(call, "kernel") = as_slot(handle);
        launch_enqueue(call, kernel, queue);
        status = call->status;
    }
    if (handle)
        driver.clReleaseKernel(handle);
    return status;
}

static cl_int enqueue_commands(const struct command_buffer *buffer, uint64_t id)
{
    struct queue *queue = buffer->queue;
    cl_int status = CL_SUCCESS;
    for (const struct recorded_command *command = buffer->commands; command && status == CL_SUCCESS;
         command = command->next) {
        struct api_call call = command->call;
        call.id = id;
        call.slots[call.function->enqueue->queue] = as_slot(queue->object.handle);
        if (command->kernel) {
            status = enqueue_kernel(&call, command->kernel, queue);
        } else {
            command_enqueue_recorded(&call);
            status = call.status;
        }
        if (status == CL_SUCCESS && !queue->in_order)
            status = driver.clEnqueueBarrierWithWaitList(queue->object.handle, 0, NULL, NULL);
    }
    return status;
}

static void enqueue_apart(struct api_call *call, const struct command_buffer *buffer,
                          struct wait_list waits)
{
    struct queue *queue = buffer->queue;
    cl_event opening = NULL, *app_event = call_pointer(call, "event");
    struct ticket *ticket = order_enter(call, queue, ROLE_BARRIER, NULL, 0);
    cl_int status = driver.clEnqueueBarrierWithWaitList(queue->object.handle, waits.count,
                                                        events_of(waits), &opening);
    queue_set_busy(queue, true);
    if (status == CL_SUCCESS)
        status = enqueue_commands(buffer, call->id);
    if (status == CL_SUCCESS && app_event)
        status = driver.clEnqueueMarkerWithWaitList(queue->object.handle, 0, NULL, app_event);
    struct event *event = status == CL_SUCCESS && app_event ? event_track(queue, *app_event) : NULL;
    if (event)
        event->stands_for = CL_COMMAND_COMMAND_BUFFER_KHR;
    if (event && !OPENCL(queue, queue)->hides_profiling)
        event->opening = (struct fence *)opening;
    else if (opening)
        driver.clReleaseEvent(opening);
    call_set_status(call, status);
    order_enqueued(ticket, call, NULL);
    order_leave(ticket);
}

static void touch(struct api_call *call, struct queue *queue)
{
    int8_t target = call->function->enqueue->target;
    if (target < 0)
        return;
    const struct memory *memory = object_find(as_pointer(call->slots[target]), OBJECT_MEMORY);
    struct allocation *allocation = memory ? object_hold(memory->allocation)
                                           : pointers_take(queue->context, call->slots[target]);
    allocation_count_writer(allocation, 0);
    if (allocation)
        order_define(NULL, &(struct view){allocation, .shape = host_region_flat(
                                                          NULL, allocation->record.size)});

    object_drop(allocation);
}

static void enqueue_whole(struct api_call *call, const struct command_buffer *buffer,
                          struct queue *queue, const char *reason)
{
    struct clc_command whole = {0};
    turn_begin_write(queue->context);
    struct ticket *ticket = order_enter(call, queue, ROLE_COMMAND, NULL, 0);
    struct fence *event = command_forward(call, queue, &whole);
    for (const struct recorded_command *command = buffer->commands; event && command;
         command = command->next) {
        struct api_call one = command->call;
        one.id = call->id;
        touch(&one, queue);
        struct launch *launch = command->kernel ? launch_of(command->kernel, queue) : NULL;
        if (!launch)
            continue;
        if (launch_is_wanted(launch))
            launch->record.reason = reason;
        launch_list(launch, &one);
        launch_free(launch);
    }
    /* What an update made it write is not known. */
    if (event && buffer->opaque)
        turn_lose_sight();
    turn_end_write(queue->context);
    if (event)
        pending_add(call, &(struct enqueued){queue, event, whole, .ticket = ticket});
    else
        order_leave(ticket);
}

static bool can_run_apart(const struct command_buffer *buffer)
{
    for (const struct recorded_command *command = buffer->commands; command;
         command = command->next) {
        const struct kernel *kernel = command->kernel;
        if (kernel && (!kernel->program || kernel->indirect_kinds || kernel->uses_system_svm))
            return false;
        for (size_t i = 0; kernel && i < kernel->description->parameter_count; i++)
            if (kernel->arguments[i].setting == SETTING_UNSEEN)
                return false;
    }
    return buffer->finalized && !buffer->opaque && !buffer->queue->closed;
}

void hook_enqueue_command_buffer(struct api_call *call)
{
    const struct command_buffer *buffer =
        object_find(call_pointer(call, "command_buffer"), OBJECT_COMMAND_BUFFER);
    const cl_command_queue *queues = call_pointer(call, "queues");
    cl_uint count = (cl_uint)call_number(call, "num_queues");
    struct queue *queue = buffer && !queues && !count ? buffer->queue : NULL;
    if (buffer && queues && count && guest_readable(queues, sizeof(cl_command_queue)))
        queue = object_find(queues[0], OBJECT_QUEUE);
    if (!queue) {
        call_forward(call);
        if (call->status == CL_SUCCESS)
            turn_lose_sight();
        return;
    }
    struct wait_list waits;
    bool may_save = recorder_settings()->memory != CLC_MEMORY_NONE && !recorder_paused() &&
                    !recorder_memory_refusal(0);
    if (may_save && count <= 1 && queue == buffer->queue && can_run_apart(buffer) &&
        command_wait_list(call, &waits))
        enqueue_apart(call, buffer, waits);
    else
        enqueue_whole(call, buffer, queue,
                      buffer->opaque ? buffer->opaque
                                     : "its command buffer could only be enqueued as a whole");
}
