/* Follows what the app records into a command buffer. */
#include "capture/backends/opencl/commands/commands.h"
#include "capture/backends/opencl/programs/substitute.h"

#include <stdio.h>
#include <utlist.h>

static void destroy_command_buffer(void *object)
{
    struct command_buffer *buffer = object;
    struct recorded_command *command;
    DL_FOREACH (buffer->commands, command)
        object_drop(command->kernel);
    for (size_t i = 0; i < buffer->held.size / sizeof(void *); i++)
        object_drop(((void **)(void *)buffer->held.data)[i]);
    clc_buffer_free(&buffer->held);
    clc_arena_free(&buffer->arena);
    object_drop(buffer->queue);
}

void hook_create_command_buffer(struct api_call *call)
{
    call_forward(call);
    const cl_command_queue *queues = call_pointer(call, "queues");
    struct queue *queue = call->result ? queue_of(queues[0]) : NULL;
    struct command_buffer *buffer =
        queue ? object_new(sizeof *buffer, OBJECT_COMMAND_BUFFER, as_pointer(call->result),
                           destroy_command_buffer)
              : NULL;
    if (!buffer)
        return;
    buffer->queue = object_hold(queue);
    if ((cl_uint)call_number(call, "num_queues") > 1)
        buffer->opaque = "its command buffer spans several queues";
    object_publish(buffer);
}

static struct command_buffer *forward_and_find(struct api_call *call)
{
    call_forward(call);
    return call->status == CL_SUCCESS
               ? object_find(as_pointer(call->slots[0]), OBJECT_COMMAND_BUFFER)
               : NULL;
}

void hook_finalize_command_buffer(struct api_call *call)
{
    struct command_buffer *buffer = forward_and_find(call);
    if (buffer)
        buffer->finalized = true;
}

void hook_update_command_buffer(struct api_call *call)
{
    struct command_buffer *buffer = forward_and_find(call);
    if (buffer)
        buffer->opaque = "its command buffer was changed by clUpdateMutableCommandsKHR";
}

/* The driver keeps these alive for the command buffer, though the app may release them. */
static void hold(struct command_buffer *buffer, const void *handle)
{
    struct object *object = object_take(handle, OBJECT_ANY);
    if (object)
        clc_buffer_append(&buffer->held, &object, sizeof(void *));
}

/* The value of a parameter, with a copy of what it points to. */
static uint64_t keep(struct command_buffer *buffer, const struct api_call *call, size_t index)
{
    const struct clc_api_parameter *parameter = &call->function->parameters[index];
    const void *pointer = as_pointer(call->slots[index]);
    if (parameter->role == CLC_ROLE_VALUE && parameter->type->class == CLC_CLASS_HANDLE)
        hold(buffer, pointer);
    if (parameter->role == CLC_ROLE_VALUE || !pointer)
        return call->slots[index];
    size_t count = parameter->count < 0 ? parameter->fixed : (cl_uint)call->slots[parameter->count];
    size_t size = count * (parameter->role == CLC_ROLE_IN ? parameter->type->size : 1);
    const void *copy = clc_arena_copy(&buffer->arena, pointer, size);
    buffer->held.failed |= !copy;
    return as_slot(copy);
}

/* clCommandCopyBufferKHR does what clEnqueueCopyBuffer does, with parameters of the same names. */
static bool translate(struct command_buffer *buffer, struct api_call *call, struct api_call *plain)
{
    const char *action = call->function->name + strlen("clCommand");
    char name[64];
    snprintf(name, sizeof name, "clEnqueue%.*s", (int)(strlen(action) - strlen("KHR")), action);
    plain->function = clc_api_find(name);
    if (!plain->function)
        return false;
    /* A function of the loader's table has its place there, from 1, as its number. */
    memcpy(&plain->real, (const char *)&driver + (plain->function->number - 1) * sizeof plain->real,
           sizeof plain->real);
    for (size_t i = 0; i < plain->function->parameter_count; i++) {
        const uint64_t *slot = call_slot(call, plain->function->parameters[i].name);
        plain->slots[i] = slot ? keep(buffer, call, (size_t)(slot - call->slots)) : 0;
    }
    return true;
}

static bool keep_kernel(struct command_buffer *buffer, struct recorded_command *command,
                        cl_kernel handle)
{
    const struct kernel *kernel = kernel_of(handle);
    if (!kernel || !(command->kernel = kernel_copy(kernel, handle)))
        return false;
    for (size_t i = 0; i < kernel->description->parameter_count; i++) {
        const struct argument *argument = &kernel->arguments[i];
        void *value;
        if (argument->setting == SETTING_BYTES && argument->value.size == sizeof value)
            hold(buffer, *(void **)memcpy(&value, argument->value.data, sizeof value));
    }
    return true;
}

static void record_as_given(struct api_call *call)
{
    struct command_buffer *buffer = forward_and_find(call);
    if (!buffer)
        return;
    struct recorded_command *command = clc_arena_array(&buffer->arena, 1, sizeof *command);
    cl_kernel kernel = call_pointer(call, "kernel");
    if (command && translate(buffer, call, &command->call) &&
        (!kernel || keep_kernel(buffer, command, kernel)))
        DL_APPEND(buffer->commands, command);
    else
        buffer->held.failed = true;
    if (buffer->held.failed)
        buffer->opaque = "its command buffer holds a command that capture could not follow";
}

void hook_record_command(struct api_call *call)
{
    if (recorder_settings()->replace)
        substitute_launch(call, record_as_given);
    else
        record_as_given(call);
}
