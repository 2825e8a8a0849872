/* The OMPT callbacks for target constructs, data operations and kernel submissions. The runtime
 * calls each twice on one thread, at the beginning and at the end. They preserve errno. */
#include "capture/backends/openmp/objects.h"

#include "capture/backends/openmp/calls.h"
#include "capture/core/save.h"
#include "capture/launch/launch.h"

#include <errno.h>
#include <stdlib.h>

/* The bits that mark the nowait and asynchronous forms of a kind. */
#define CONSTRUCT_NOWAIT 8
#define DATA_ASYNC 16
/* Kinds of OpenMP 6.0. */
#define DATA_TRANSFER 7
#define DATA_MEMSET 8

struct host_side {
    struct clc_host_data record;
    const void *address;
    size_t size;
};

struct construct {
    struct omp_call call;
    /* A transfer may still be under way when its callback ends, but not when its construct does. */
    struct clc_buffer read_backs; /* of struct host_side */
};

static _Thread_local struct operation {
    bool open;
    struct omp_call call;
    struct clc_command command;
    struct host_side side;
} operation;

static void write_host_side(struct host_side *side)
{
    if (!side->address || !side->size)
        return;
    uint64_t start_ns = recorder_now();
    bool save = side->record.read_back && recorder_settings()->memory == CLC_MEMORY_FULL &&
                !recorder_settings()->keep_last && !recorder_paused() &&
                !recorder_memory_refusal(side->size);
    if (!save || save_content(side->address, side->size, true, &side->record.content))
        side->record.content = clc_content_of(side->address, side->size);
    recorder_write(CLC_RECORD_HOST_DATA, &side->record);
    recorder_overhead(side->record.id, start_ns, save ? "saving a transfer" : "hashing a transfer");
}

static struct construct *begin_construct(ompt_target_t kind, int device, const void *return_address)
{
    static const enum omp_function functions[] = {
        [ompt_target] = OMP_TARGET,
        [ompt_target_enter_data] = OMP_TARGET_ENTER_DATA,
        [ompt_target_exit_data] = OMP_TARGET_EXIT_DATA,
        [ompt_target_update] = OMP_TARGET_UPDATE,
    };
    size_t plain = kind & ~CONSTRUCT_NOWAIT;
    if (!recorder_start())
        return NULL;
    if (plain >= CLC_COUNT(functions)) {
        recorder_note(CLC_NOTE_INCOMPLETE, "OpenMP constructs of kind %d are not listed",
                      (int)kind);
        return NULL;
    }
    struct construct *construct = track_alloc(1, sizeof *construct);
    if (!construct)
        return NULL;
    construct->call = (struct omp_call){.function = functions[plain], .device = device};
    omp_call_enter(&construct->call, NULL, return_address);
    return construct;
}

static void end_construct(struct construct *construct)
{
    struct host_side *sides = (void *)construct->read_backs.data;
    for (size_t i = 0; i < construct->read_backs.size / sizeof *sides; i++)
        write_host_side(&sides[i]);
    recorder_fail(clc_buffer_status(&construct->read_backs));
    omp_call_return(&construct->call);
    clc_buffer_free(&construct->read_backs);
    free(construct);
}

void omp_on_target(ompt_target_t kind, ompt_scope_endpoint_t endpoint, int device,
                   ompt_data_t *task, ompt_data_t *target_task, ompt_data_t *target,
                   const void *return_address)
{
    (void)task, (void)target_task;
    int saved = errno;
    if (endpoint & ompt_scope_begin)
        target->ptr = begin_construct(kind, device, return_address);
    if (endpoint & ompt_scope_end && target->ptr) {
        end_construct(target->ptr);
        target->ptr = NULL;
    }
    errno = saved;
}

static void begin_command(enum clc_command_kind kind, uint64_t id, ompt_id_t *operation_id)
{
    const struct queue *queue = omp_queue(operation.call.device);
    struct clc_command *command = &operation.command;
    command->id = id;
    command->call = operation.call.id;
    command->kind = kind;
    command->device = queue ? queue->device->object.id : 0;
    command->queue = object_id(queue);
    command->bytes = operation.call.bytes;
    ompt_id_t traced_as = omp_timing_begin(operation.call.device, command);
    if (operation_id)
        *operation_id = traced_as;
}

static void begin_data(struct construct *construct, ompt_id_t *operation_id)
{
    static const enum clc_command_kind kinds[] = {[OMP_TO_DEVICE] = CLC_COMMAND_WRITE,
                                                  [OMP_FROM_DEVICE] = CLC_COMMAND_READ,
                                                  [OMP_BETWEEN_DEVICES] = CLC_COMMAND_COPY,
                                                  [OMP_MEMSET] = CLC_COMMAND_FILL};
    const struct omp_call *call = &operation.call;
    /* A `declare target` variable is never allocated, so its first transfer stands for that. */
    bool transfer = call->function == OMP_TO_DEVICE || call->function == OMP_FROM_DEVICE;
    if (transfer && !omp_memory_find(call->device, call->device_address).allocation)
        omp_memory_add(call->device, call->device_address, call->bytes, call->id);
    struct omp_memory memory = omp_memory_find(call->device, call->device_address);
    bool reads = call->function == OMP_FROM_DEVICE;
    operation.side =
        (struct host_side){{call->id, memory.allocation, memory.offset, .read_back = reads},
                           call->host_address,
                           call->bytes};
    if (call->function == OMP_TO_DEVICE)
        write_host_side(&operation.side);
    if (reads && construct)
        clc_buffer_append(&construct->read_backs, &operation.side, sizeof operation.side);
    if (call->function == OMP_BETWEEN_DEVICES)
        operation.command.source =
            omp_memory_find(call->source_device, call->source_address).allocation;
    *(reads ? &operation.command.source : &operation.command.target) = memory.allocation;
    if (kinds[call->function])
        begin_command(kinds[call->function], call->id, operation_id);
    /* Now, because by the end another thread may have been given the same address. */
    if (call->function == OMP_DELETE && memory.allocation)
        pointers_free(omp_queue(call->device)->context, as_slot(call->device_address));
}

static void end_operation(const struct construct *construct)
{
    const struct omp_call *call = &operation.call;
    if (operation.command.timed)
        omp_timing_end(call->device, &operation.command);
    if (call->function == OMP_ALLOC)
        omp_memory_add(call->device, call->device_address, call->bytes, call->id);
    if (call->function == OMP_FROM_DEVICE && !construct)
        write_host_side(&operation.side);
    omp_call_return(call);
    operation.open = false;
}

/* OMPT speaks of a source and a destination; a call speaks of the host and a device. */
static bool describe_data(struct omp_call *call, ompt_target_data_op_t kind, const void *source,
                          int source_device, const void *destination, int destination_device)
{
    static const enum omp_function functions[] = {
        [ompt_target_data_alloc] = OMP_ALLOC,
        [ompt_target_data_transfer_to_device] = OMP_TO_DEVICE,
        [ompt_target_data_transfer_from_device] = OMP_FROM_DEVICE,
        [ompt_target_data_delete] = OMP_DELETE,
        [ompt_target_data_associate] = OMP_ASSOCIATE,
        [ompt_target_data_disassociate] = OMP_DISASSOCIATE,
        [DATA_TRANSFER] = OMP_TO_DEVICE,
        [DATA_MEMSET] = OMP_MEMSET,
    };
    size_t plain = kind & ~DATA_ASYNC;
    if (plain == 0 || plain >= CLC_COUNT(functions)) {
        recorder_note(CLC_NOTE_INCOMPLETE, "OpenMP data operations of kind %d are not listed",
                      (int)kind);
        return false;
    }
    call->function = functions[plain];
    if (plain == DATA_TRANSFER && omp_device_known(source_device))
        call->function = OMP_FROM_DEVICE;
    bool transfer = call->function == OMP_TO_DEVICE || call->function == OMP_FROM_DEVICE;
    if (transfer && omp_device_known(source_device) && omp_device_known(destination_device))
        call->function = OMP_BETWEEN_DEVICES;

    bool outwards = call->function == OMP_FROM_DEVICE || call->function == OMP_DELETE;
    call->device = outwards ? source_device : destination_device;
    call->device_address = outwards ? source : destination;
    call->host_address = outwards ? destination : source;
    call->source_device = source_device;
    call->source_address = source;
    if (call->function == OMP_DELETE)
        call->bytes = omp_memory_find(call->device, call->device_address).size;
    return true;
}

void omp_on_data(ompt_scope_endpoint_t endpoint, ompt_data_t *target_task, ompt_data_t *target,
                 ompt_id_t *operation_id, ompt_target_data_op_t kind, void *source,
                 int source_device, void *destination, int destination_device, size_t bytes,
                 const void *return_address)
{
    (void)target_task;
    int saved = errno;
    struct construct *construct = target ? target->ptr : NULL;
    if (endpoint & ompt_scope_begin) {
        operation = (struct operation){.call.bytes = bytes};
        operation.open =
            recorder_start() && describe_data(&operation.call, kind, source, source_device,
                                              destination, destination_device);
        if (operation.open) {
            omp_call_enter(&operation.call, construct ? &construct->call : NULL, return_address);
            begin_data(construct, operation_id);
        }
    }
    if (endpoint & ompt_scope_end && operation.open) {
        if (operation.call.function == OMP_ALLOC)
            operation.call.device_address = destination;
        end_operation(construct);
    }
    errno = saved;
}

static uint64_t write_launch(const struct omp_call *call)
{
    struct queue *queue = omp_queue(call->device);
    struct launch *launch = queue ? launch_new(queue, call->site.text, 0) : NULL;
    if (!launch)
        return 0;
    recorder_name(call->site.text, &launch->record.kernel);
    launch->record.dimensions = 1;
    launch->record.global[0] = call->teams;
    launch->record.reason = "OpenMP does not show a tool its kernels' arguments";
    launch_list(launch, &(struct api_call){.id = call->id});
    uint64_t id = launch->record.id;
    launch_free(launch);
    return id;
}

void omp_on_submit(ompt_scope_endpoint_t endpoint, ompt_data_t *target, ompt_id_t *operation_id,
                   unsigned teams)
{
    const struct construct *construct = target ? target->ptr : NULL;
    if (!construct)
        return;
    int saved = errno;
    if (endpoint & ompt_scope_begin) {
        operation = (struct operation){
            .open = true,
            .call = {.function = OMP_SUBMIT, .device = construct->call.device, .teams = teams}};
        omp_call_enter(&operation.call, &construct->call, NULL);
        begin_command(CLC_COMMAND_KERNEL, write_launch(&operation.call), operation_id);
    }
    if (endpoint & ompt_scope_end && operation.open)
        end_operation(construct);
    errno = saved;
}
