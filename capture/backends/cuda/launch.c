/* Describes a launch to the engine, and says what keeps it from being replayed. */
#include "capture/launch/launch.h"

#include "capture/backends/cuda/node_origin.h"
#include "capture/backends/cuda/substitute.h"
#include "capture/backends/cuda/texture.h"
#include "capture/core/guest.h"
#include "capture/core/moments.h"
#include "format/api/api.h"

static PER_PROCESS atomic_uint own_limits; /* a bit for each CUlimit that the app has set */

void cuda_hook_limit(struct api_call *call)
{
    CUlimit limit = ARGS(call, cuCtxSetLimit)->limit;
    call_forward(call);
    if (call->status == CUDA_SUCCESS && limit <= CU_LIMIT_MALLOC_HEAP_SIZE)
        own_limits |= 1U << limit;
}

static uint64_t own_limit(CUlimit limit)
{
    size_t value = 0;
    if (own_limits >> limit & 1)
        cu.cuCtxGetLimit(&value, limit);
    return value;
}

/* The first reason stands. */
static void give(const char **place, const char *reason)
{
    if (!*place)
        *place = reason;
}

struct clc_bytes cuda_packed_block(void *const *extra)
{
    struct clc_bytes block = {0};
    for (; extra && guest_array_readable(extra, 1, sizeof *extra) && *extra &&
           guest_array_readable(extra, 2, sizeof *extra);
         extra += 2) {
        if (as_slot(extra[0]) == CU_LAUNCH_PARAM_BUFFER_POINTER_AS_INT)
            block.data = extra[1];
        else if (as_slot(extra[0]) == CU_LAUNCH_PARAM_BUFFER_SIZE_AS_INT && extra[1] &&
                 guest_readable(extra[1], sizeof(size_t)))
            block.size = word_at(extra[1], 0);
    }
    return block.data && guest_readable(block.data, block.size) ? block : (struct clc_bytes){0};
}

/* Why an address leads to memory that the engine does not know of, or NULL. */
static const char *unknown_memory(const struct stream *stream, uint64_t word)
{
    if (!(word >> 32) || pointers_classify(cuda_space(), word) == POINTEE_ALLOCATED)
        return NULL;
    if (cuda_is_device_address(word))
        return "it uses device memory that capture did not see allocated";
    if (stream->context->reaches_host && may_be_address(word) &&
        guest_readable(as_pointer(word), 1))
        return "it uses the host's own memory, which capture cannot save";
    return NULL;
}

void cuda_examine_launch(struct launch *launch)
{
    for (size_t i = 0; i < launch->record.argument_count; i++) {
        struct clc_argument *argument = &launch->record.arguments[i];
        const char *unknown = argument->value.size == sizeof(uint64_t)
                                  ? unknown_memory((const struct stream *)launch->queue,
                                                   word_at(argument->value.data, 0))
                                  : NULL;
        give(&launch->record.reason, unknown);
        if (unknown)
            *argument = (struct clc_argument){.kind = CLC_ARGUMENT_POINTER};
    }
}

/* NCCL passes only the part of its parameter that it filled. */
static const uint8_t *packed_value(struct launch *launch, struct clc_bytes block,
                                   struct clc_span place)
{
    if (place.offset + place.size <= block.size)
        return block.data + place.offset;
    uint8_t *padded = clc_arena_array(&launch->arena, place.size, 1);
    return padded ? memcpy(padded, block.data + place.offset, block.size - place.offset) : NULL;
}

struct given {
    CUfunction function;
    void *const *each, *const *extra;
};

static struct given given_to(struct api_call *call)
{
    const struct cuLaunchKernelEx_args *ex = ARGS(call, cuLaunchKernelEx);
    const struct cuLaunchKernel_args *plain = ARGS(call, cuLaunchKernel);
    unsigned number = cuda_number(call);
    if (number == CLC_API_cuLaunchKernelEx)
        return (struct given){ex->f, ex->kernelParams, ex->extra};
    return (struct given){plain->f, plain->kernelParams,
                          number == CLC_API_cuLaunchKernel ? plain->extra : NULL};
}

static void set_arguments(struct launch *launch, const struct cuda_kernel *kernel,
                          struct given given)
{
    void *const *each = given.each;
    struct clc_bytes block = cuda_packed_block(given.extra);
    if (each && !guest_array_readable(each, kernel->parameter_count, sizeof *each))
        each = NULL;
    for (size_t i = 0; i < kernel->parameter_count; i++) {
        const struct clc_span *place = &kernel->parameters[i];
        struct clc_bytes value = {each ? each[i] : NULL, place->size};
        if (!each && place->offset < block.size)
            value.data = packed_value(launch, block, *place);
        if (value.data && guest_readable(value.data, value.size))
            launch_set_value(launch, i, value, true);
        else
            give(&launch->record.reason, "its arguments could not be read");
    }
    launch_end_arguments(launch);
    if (recorder_settings()->memory != CLC_MEMORY_NONE)
        cuda_reach_variables(launch, kernel->image);
    cuda_reach_textures(launch);
}

static bool read_configuration(struct api_call *call, CUlaunchConfig *how)
{
    if (cuda_number(call) == CLC_API_cuLaunchKernelEx) {
        const CUlaunchConfig *given = ARGS(call, cuLaunchKernelEx)->config;
        return given && guest_readable(given, sizeof *given) && memcpy(how, given, sizeof *how);
    }
    const struct cuLaunchKernel_args *a = ARGS(call, cuLaunchKernel);
    *how = (CUlaunchConfig){a->gridDimX,  a->gridDimY,  a->gridDimZ,       a->blockDimX,
                            a->blockDimY, a->blockDimZ, a->sharedMemBytes, .hStream = a->hStream};
    return true;
}

static void set_geometry(struct clc_launch *record, const CUlaunchConfig *how)
{
    const uint64_t grid[] = {how->gridDimX, how->gridDimY, how->gridDimZ};
    const uint64_t block[] = {how->blockDimX, how->blockDimY, how->blockDimZ};
    record->dimensions = 3;
    for (size_t i = 0; i < 3; i++) {
        record->local[i] = block[i];
        record->global[i] = grid[i] * block[i];
    }
    record->shared_memory = how->sharedMemBytes;
}

/* The other described ones only say when and where it runs among other work. */
static void set_attributes(struct clc_launch *record, const CUlaunchConfig *how)
{
    if (how->numAttrs && !guest_array_readable(how->attrs, how->numAttrs, sizeof *how->attrs)) {
        give(&record->reason, "its attributes could not be read");
        return;
    }
    for (size_t i = 0; i < how->numAttrs; i++) {
        const CUlaunchAttributeValue *value = &how->attrs[i].value;
        if (how->attrs[i].id == CU_LAUNCH_ATTRIBUTE_COOPERATIVE) {
            record->cooperative = value->cooperative;
        } else if (how->attrs[i].id == CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION) {
            record->cluster[0] = value->clusterDim.x;
            record->cluster[1] = value->clusterDim.y;
            record->cluster[2] = value->clusterDim.z;
        } else if (how->attrs[i].id == CU_LAUNCH_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT) {
            record->carveout = value->sharedMemCarveout + 1;
        } else if (!clc_api_enum_name("CUlaunchAttributeID", how->attrs[i].id)) {
            give(&record->reason, "it has a launch attribute that this version does not know");
        }
    }
}

struct launch *cuda_launch_of(struct api_call *call)
{
    CUlaunchConfig how;
    struct cuda_kernel kernel;
    struct given given = given_to(call);
    struct stream *stream =
        read_configuration(call, &how) ? cuda_stream_of(call, how.hStream) : NULL;
    struct launch *launch = stream && cuda_kernel_of(given.function, stream->queue.device, &kernel)
                                ? launch_new(&stream->queue, kernel.name, kernel.parameter_count)
                                : NULL;
    if (!launch)
        return NULL;
    struct clc_launch *record = &launch->record;
    launch->symbol = kernel.symbol;
    launch->prints = kernel.prints;
    if (kernel.is_new)
        stream->may_load = true;
    record->kernel = kernel.id;
    record->carveout = kernel.carveout;
    memcpy(record->cluster, kernel.cluster, sizeof record->cluster);
    set_geometry(record, &how);
    record->cooperative = cuda_number(call) == CLC_API_cuLaunchCooperativeKernel;
    set_attributes(record, &how);
    give(&record->reason, kernel.reason);
    give(&record->caveat, kernel.caveat);
    record->stack_size = own_limit(CU_LIMIT_STACK_SIZE);
    record->print_buffer_size = own_limit(CU_LIMIT_PRINTF_FIFO_SIZE);
    record->heap_size = own_limit(CU_LIMIT_MALLOC_HEAP_SIZE);
    if (!stream->context->reaches_host)
        launch->pointer_uses |= USES_NO_HOST_MEMORY;
    set_arguments(launch, &kernel, given);
    if (kernel.reason == cuda_collective)
        record->reason = cuda_collective;
    return launch;
}

static void launch_as_given(struct api_call *call)
{
    CUlaunchConfig how;
    struct launch *launch = cuda_launch_of(call);
    if (launch)
        cuda_run_launch(launch, call);
    else if (!read_configuration(call, &how))
        call_forward(call);
    else if (cuda_stream_of(call, how.hStream))
        cuda_hook_unlisted(call);
    else
        node_origin_note(call, how);
}

void cuda_hook_launch(struct api_call *call)
{
    CUlaunchConfig how;
    if (recorder_settings()->replace && read_configuration(call, &how))
        cuda_launch_substitute(call, how, launch_as_given);
    else
        launch_as_given(call);
}

void cuda_describe_launch(struct launch *launch, struct api_call *call)
{
    (void)call;
    cuda_note_sharing(launch);
}

/* After a wait for an event, a thread of the driver's may still have the text to write. */
void cuda_flush_printed(struct queue *queue)
{
    cu.cuStreamSynchronize(((struct stream *)queue)->handle);
}
