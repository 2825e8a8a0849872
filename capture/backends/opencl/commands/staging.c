#include "capture/backends/opencl/commands/staging.h"

#include "capture/backends/opencl/commands/host_data.h"
#include "capture/backends/opencl/commands/turn.h"
#include "capture/backends/opencl/launch/gates.h"
#include "capture/backends/opencl/launch/reading.h"

#include <stdlib.h>

struct staging {
    struct watch watch; /* first, so that a watch is its staging */
    struct enqueued transfer;
    struct clc_host_data data;
    struct reading reading;
    struct chain chain;
    struct gates gates;
    unsigned failed_events; /* of the context, at its enqueue */
    bool overdue;
};

static void end_staging(struct watch *watch, cl_int status)
{
    (void)status;
    struct staging *staging = (struct staging *)watch;
    reading_end(&staging->reading, staging->transfer.queue);
    gates_release(&staging->gates);
    chain_free(&staging->chain);
    driver.clReleaseEvent(staging->transfer.event);
    object_drop(staging->transfer.queue);
    free(staging);
}

static void save(struct watch *watch, cl_int read_status)
{
    struct staging *staging = (struct staging *)watch;
    struct enqueued *transfer = &staging->transfer;
    struct context *context = transfer->queue->context;
    cl_int status = event_status(transfer->event);
    struct host_region bytes = host_region_flat(staging->reading.data, staging->reading.size);
    if (read_status != CL_COMPLETE || staging->chain.error)
        staging->data.reason = "the driver refused the command that saves the bytes";
    /* Intel's driver skips a command behind a failed event, and yet calls it complete. */
    else if (context->failed_events != staging->failed_events)
        staging->data.reason = "the app failed a user event, so the driver may have skipped it";
    if (status == CL_COMPLETE)
        host_data_record(staging->data, bytes);
    pending_record(transfer->event, status, &transfer->command);
    order_leave(transfer->place);
    context->unfinished--;
    if (staging->overdue)
        turn_count_overdue(-1);
    gates_finish(&staging->gates, transfer->event, status == CL_COMPLETE && !staging->data.reason,
                 watch, end_staging);
}

void staging_add(struct api_call *call, const struct enqueued *transfer, const struct part *part,
                 const struct clc_host_data *data, bool overdue)
{
    struct queue *queue = transfer->queue;
    struct staging *staging = watcher_start() ? track_alloc(1, sizeof *staging) : NULL;
    if (!staging || !gates_make(&staging->gates, GATE_MARKER, queue)) {
        free(staging);
        host_data_record(*data, host_region_flat(NULL, host_region_size(&part->shape)));
        pending_add(call, transfer);
        return;
    }
    staging->transfer = *transfer;
    staging->data = *data;
    staging->failed_events = queue->context->failed_events;
    staging->overdue = overdue;
    staging->chain = (struct chain){.queue = object_hold(queue), .keeps_events = true};
    queue->context->unfinished++;
    if (overdue)
        turn_count_overdue(1);
    chain_follow(&staging->chain, transfer->event);
    chain_hold(&staging->chain, gates_make(&staging->gates, GATE_READS, queue));
    reading_copy(&staging->reading, &staging->chain, part, false);
    if (gates_hold_end(&staging->gates, queue, transfer->event, call) != CL_SUCCESS)
        staging->chain.error = CL_OUT_OF_RESOURCES;
    order_placed(transfer->place, call, NULL);
    gates_list(&staging->gates);
    gates_open(&staging->gates, GATE_READS);
    queue->busy = true;
    watcher_watch(&staging->watch, staging->chain.last, save);
}
