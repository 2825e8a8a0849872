/* Describes a launch to the engine: what its kernel's arguments are, and its sizes. */
#include "capture/backends/opencl/commands/commands.h"
#include "capture/backends/opencl/programs/program.h"
#include "capture/backends/opencl/programs/substitute.h"

static void refuse(struct launch *launch, size_t index, const char *what)
{
    const char *reason = clc_arena_printf(&launch->arena, "argument %zu %s", index, what);
    launch->record.reason = reason ? reason : what;
}

static bool resolve_handle(struct launch *launch, size_t index, const void *handle, uint32_t space)
{
    struct object *object = object_find(handle, OBJECT_ANY);
    if (object && object->type == OBJECT_QUEUE && ((struct queue *)object)->on_device)
        launch->record.arguments[index] =
            (struct clc_argument){.kind = CLC_ARGUMENT_QUEUE, .object = object->id};
    else if (object && object->type == OBJECT_MEMORY && space != CL_KERNEL_ARG_ADDRESS_PRIVATE)
        launch_set_memory(launch, index, (struct memory *)object);
    else
        return false;
    return true;
}

static void resolve_sampler(struct launch *launch, const struct argument *argument, void *handle,
                            struct clc_argument *out)
{
    out->sampler = clc_arena_copy(&launch->arena, &argument->sampler, sizeof *out->sampler);
    out->kind = out->sampler ? CLC_ARGUMENT_SAMPLER : CLC_ARGUMENT_UNKNOWN;
    out->object = argument->sampler_id;
    launch->memory.failed |= !out->sampler;
    if (object_id_of(handle) != argument->sampler_id)
        launch->record.caveat = "the app had released one of its samplers before the enqueue";
}

static void resolve(struct launch *launch, size_t index, const struct argument *argument,
                    struct clc_argument *out)
{
    uint32_t space = ((const struct description *)launch->code)->address_spaces[index];
    bool is_memory =
        space == CL_KERNEL_ARG_ADDRESS_GLOBAL || space == CL_KERNEL_ARG_ADDRESS_CONSTANT;
    bool is_word = argument->value.size == sizeof(uint64_t);
    uint64_t word = 0;
    if (is_word)
        memcpy(&word, argument->value.data, sizeof word);
    if (argument->setting == SETTING_UNSEEN) {
        refuse(launch, index, "was set in a way that capture cannot see");
    } else if (argument->setting == SETTING_POINTER && word) {
        if (!launch_set_pointer(launch, index, word)) {
            refuse(launch, index, "is a system SVM pointer, whose extent is unknown");
            launch->record.unseen = true;
        }
    } else if (argument->setting == SETTING_POINTER ||
               (is_memory && !word && (is_word || argument->setting == SETTING_NO_BYTES))) {
        out->kind = CLC_ARGUMENT_NULL;
    } else if (argument->setting == SETTING_NO_BYTES) {
        out->kind = CLC_ARGUMENT_LOCAL;
        out->size = argument->size;
    } else if (argument->sampler_id) {
        resolve_sampler(launch, argument, as_pointer(word), out);
    } else if (word && resolve_handle(launch, index, as_pointer(word), space)) {
        return;
    } else if (is_memory && is_word) {
        refuse(launch, index, "is a memory object that was released, or that capture never saw");
    } else {
        launch_set_value(launch, index, clc_buffer_bytes(&argument->value), false);
    }
}

struct indirect {
    struct launch *launch;
    unsigned kinds;
};

static void reach_by_kind(struct allocation *allocation, void *argument)
{
    const struct indirect *indirect = argument;
    if (indirect->kinds >> allocation->record.kind & 1)
        launch_reach(indirect->launch, object_hold(allocation));
}

struct launch *launch_of(const struct kernel *kernel, struct queue *queue)
{
    const struct description *description = kernel->description;
    cl_device_id device = queue->device->object.handle;
    if (description->build && description->build != program_build(kernel->program, device)) {
        const struct description *own =
            description_of(kernel->program, kernel->object.handle, device);
        if (own && own->parameter_count == description->parameter_count)
            description = own;
    }
    struct launch *launch = launch_new(queue, description->name, description->parameter_count);
    if (!launch)
        return NULL;
    launch->program = object_hold(kernel->program);
    launch->code = description;
    if (description->build && description->build->has_variables)
        launch->first_launch = &description->build->first_launch;
    if (!description->pointer_uses && recorder_settings()->memory != CLC_MEMORY_NONE)
        ((struct description *)description)->pointer_uses = pointer_uses_of(description->build);
    launch->pointer_uses = description->pointer_uses & ~USES_PRINTF;
    launch->prints = description->pointer_uses & (USES_PRINTF | USES_UNSEEN);
    launch->narrow_arguments = kernel->description->narrow_arguments;
    struct clc_launch *record = &launch->record;
    record->kernel = description->id;
    for (size_t i = 0; i < record->argument_count; i++)
        resolve(launch, i, &kernel->arguments[i], &record->arguments[i]);
    launch_end_arguments(launch);
    for (size_t i = 0; i < EXEC_LISTS; i++)
        if (kernel->exec_pointers[i].size)
            launch_reach_by_words(launch, clc_buffer_bytes(&kernel->exec_pointers[i]));
    if (kernel->indirect_kinds)
        pointers_visit(queue->context, reach_by_kind,
                       &(struct indirect){launch, kernel->indirect_kinds});
    if (description->build && build_caveat(description->build, description->name))
        record->caveat = build_caveat(description->build, description->name);
    if (description->build && description->build->reason)
        record->reason = description->build->reason;
    record->unseen |= kernel->uses_system_svm;
    if (kernel->uses_system_svm)
        record->reason = "it may follow system SVM pointers, whose extent is unknown";
    if (!description->build)
        record->reason = "its program was made before capture began";
    return launch;
}

void launch_describe(struct launch *launch, struct api_call *call)
{
    struct clc_launch *record = &launch->record;
    if (OPENCL(context, launch->queue->context)->has_device_queue)
        record->default_queue =
            context_default_queue(launch->queue->context, launch->queue->device);
    static const size_t one[3] = {1};
    const uint64_t *dimensions =
        call->function->number == CLC_API_clEnqueueNDRangeKernel ? &call->slots[2] : NULL;
    /* The ranges follow the number of dimensions. A task has none, and is one work-item. */
    const size_t *offset = dimensions ? as_pointer(dimensions[1]) : NULL;
    const size_t *global = dimensions ? as_pointer(dimensions[2]) : one;
    const size_t *local = dimensions ? as_pointer(dimensions[3]) : one;
    record->dimensions = dimensions ? (uint32_t)*dimensions : 1;
    if (record->dimensions > 3) {
        record->dimensions = 3;
        record->reason = "it has more than three dimensions";
    }
    for (uint32_t i = 0; i < record->dimensions; i++) {
        record->offset[i] = offset ? offset[i] : 0;
        record->global[i] = global ? global[i] : 0;
        record->local[i] = local ? local[i] : 0;
    }
}

void launch_save_binaries(struct launch *launch, uint64_t call)
{
    program_save_binaries((struct program *)launch->program,
                          ((const struct description *)launch->code)->build, call);
}

void launch_enqueue(struct api_call *call, const struct kernel *kernel, struct queue *queue)
{
    struct launch *launch = launch_of(kernel, queue);
    if (launch)
        launch_run(launch, call);
    else
        call_forward(call);
}

/* The handles are either invalid, or were made before capture began. */
static void enqueue_unknown(struct api_call *call)
{
    struct clc_command execution = {
        .kind = CLC_COMMAND_KERNEL, .call = call->id, .host_ns = recorder_now()};
    struct fence *event = opencl_backend.submit(call, NULL);
    execution.host_span_ns = recorder_now() - execution.host_ns;
    struct queue *queue = event ? queue_of(as_pointer(call->slots[0])) : NULL;
    const struct kernel *kernel = queue ? kernel_of(call_pointer(call, "kernel")) : NULL;
    struct launch *launch = kernel ? launch_of(kernel, queue) : NULL;
    if (!launch) {
        if (event)
            opencl_backend.release(event);
        return;
    }
    queue_set_busy(queue, true);
    execution.queue = queue->object.id;
    execution.device = queue->device->object.id;
    launch->execution = execution;
    launch->record.reason = "its queue or kernel was made before capture began";
    launch_list(launch, call);
    launch_leave_pending(launch, call, event);
    launch_free(launch);
}

static void launch_as_given(struct api_call *call)
{
    struct queue *queue = object_hold(object_find(as_pointer(call->slots[0]), OBJECT_QUEUE));
    struct kernel *kernel = object_find(as_pointer(call->slots[1]), OBJECT_KERNEL);
    if (queue && kernel)
        launch_enqueue(call, kernel, queue);
    else
        enqueue_unknown(call);
    object_drop(queue);
}

void hook_launch(struct api_call *call)
{
    if (recorder_settings()->replace)
        substitute_launch(call, launch_as_given);
    else
        launch_as_given(call);
}
