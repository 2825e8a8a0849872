/* The device times of OpenMP's transfers and kernels: from the runtime's device tracing where it
 * has that, and otherwise from the callbacks around each. Any thread. */
#include "capture/backends/openmp/objects.h"

#include "capture/core/stack.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <uthash.h>

#define TRACE_BUFFER_SIZE ((size_t)64 << 10)
/* Past this the oldest is taken to have been left out of the trace. */
#define MAX_PENDING 65536

struct tracer {
    ompt_device_t *device;
    ompt_flush_trace_t flush;
    ompt_stop_trace_t stop;
    ompt_advance_buffer_cursor_t advance;
    ompt_get_record_ompt_t get_record;
    ompt_get_device_time_t get_time;
    ompt_translate_time_t to_seconds;
    atomic_bool running;
};

/* Until its trace record comes, the command has the callbacks' times. */
struct pending {
    ompt_id_t id;
    int device;
    struct clc_command command;
    UT_hash_handle hh;
};

static PER_PROCESS struct tracer tracers[OMP_MAX_DEVICES];
static PER_PROCESS pthread_mutex_t lock;
static PER_PROCESS struct pending *pendings;

static struct tracer *running_tracer(int device)
{
    return device >= 0 && device < OMP_MAX_DEVICES && tracers[device].running ? &tracers[device]
                                                                              : NULL;
}

static void settle(struct pending *pending)
{
    recorder_command(&pending->command);
    HASH_DEL(pendings, pending);
    free(pending);
}

static void settle_untraced(struct pending *pending)
{
    recorder_note(CLC_NOTE_INFO, "OpenMP's device trace left out some operations, which are timed "
                                 "by host callbacks");
    settle(pending);
}

/* One instant on both clocks. Taking a new one for each buffer keeps their drift small. */
struct anchor {
    uint64_t host_ns;
    double device_seconds;
};

static uint64_t host_time(const struct tracer *tracer, struct anchor anchor,
                          ompt_device_time_t time)
{
    double ago = (anchor.device_seconds - tracer->to_seconds(tracer->device, time)) * 1e9;
    return ago > 0 && ago < (double)anchor.host_ns ? anchor.host_ns - (uint64_t)(ago + 0.5)
                                                   : anchor.host_ns;
}

static void take_record(const struct tracer *tracer, struct anchor anchor,
                        const ompt_record_ompt_t *record)
{
    ompt_id_t id;
    ompt_device_time_t end;
    if (record->type == ompt_callback_target_data_op ||
        record->type == ompt_callback_target_data_op_emi) {
        id = record->record.target_data_op.host_op_id;
        end = record->record.target_data_op.end_time;
    } else if (record->type == ompt_callback_target_submit ||
               record->type == ompt_callback_target_submit_emi) {
        id = record->record.target_kernel.host_op_id;
        end = record->record.target_kernel.end_time;
    } else {
        return;
    }
    uint64_t start_ns = host_time(tracer, anchor, record->time);
    uint64_t end_ns = host_time(tracer, anchor, end);

    struct pending *pending;
    pthread_mutex_lock(&lock);
    HASH_FIND(hh, pendings, &id, sizeof id, pending);
    if (pending) {
        struct clc_command *command = &pending->command;
        command->start_ns = start_ns > command->host_ns ? start_ns : command->host_ns;
        command->end_ns = command->start_ns + (end_ns > start_ns ? end_ns - start_ns : 0);
        settle(pending);
    }
    pthread_mutex_unlock(&lock);
}

static void on_buffer_request(int device, ompt_buffer_t **buffer, size_t *size)
{
    (void)device;
    *buffer = malloc(TRACE_BUFFER_SIZE);
    *size = *buffer ? TRACE_BUFFER_SIZE : 0;
}

static void on_buffer_complete(int device, ompt_buffer_t *buffer, size_t size,
                               ompt_buffer_cursor_t cursor, int owned)
{
    const struct tracer *tracer = running_tracer(device);
    if (tracer && size) {
        struct anchor anchor;
        anchor.device_seconds =
            tracer->to_seconds(tracer->device, tracer->get_time(tracer->device));
        anchor.host_ns = recorder_now();
        do {
            const ompt_record_ompt_t *record = tracer->get_record(buffer, cursor);
            if (record)
                take_record(tracer, anchor, record);
        } while (tracer->advance(tracer->device, buffer, size, cursor, &cursor));
    }
    if (owned)
        free(buffer);
}

void omp_timing_stop(int number)
{
    struct tracer *tracer = running_tracer(number);
    if (!tracer)
        return;
    tracer->flush(tracer->device);
    tracer->stop(tracer->device);
    tracer->running = false;

    struct pending *pending, *next;
    pthread_mutex_lock(&lock);
    HASH_ITER (hh, pendings, pending, next)
        if (pending->device == number)
            settle_untraced(pending);
    pthread_mutex_unlock(&lock);
}

STACK_ROOMY(stop_all)
{
    for (int number = 0; number < OMP_MAX_DEVICES; number++)
        omp_timing_stop(number);
}

static bool enable(ompt_set_trace_ompt_t set, ompt_device_t *device, unsigned type, unsigned older)
{
    return set(device, 1, type) >= ompt_set_sometimes ||
           set(device, 1, older) >= ompt_set_sometimes;
}

static bool start_tracer(struct tracer *tracer, ompt_device_t *device,
                         ompt_function_lookup_t lookup)
{
    ompt_set_trace_ompt_t set = (ompt_set_trace_ompt_t)lookup("ompt_set_trace_ompt");
    ompt_start_trace_t start = (ompt_start_trace_t)lookup("ompt_start_trace");
    tracer->device = device;
    tracer->flush = (ompt_flush_trace_t)lookup("ompt_flush_trace");
    tracer->stop = (ompt_stop_trace_t)lookup("ompt_stop_trace");
    tracer->advance = (ompt_advance_buffer_cursor_t)lookup("ompt_advance_buffer_cursor");
    tracer->get_record = (ompt_get_record_ompt_t)lookup("ompt_get_record_ompt");
    tracer->get_time = (ompt_get_device_time_t)lookup("ompt_get_device_time");
    tracer->to_seconds = (ompt_translate_time_t)lookup("ompt_translate_time");
    tracer->running =
        set && start && tracer->flush && tracer->stop && tracer->advance && tracer->get_record &&
        tracer->get_time && tracer->to_seconds &&
        enable(set, device, ompt_callback_target_data_op_emi, ompt_callback_target_data_op) &&
        enable(set, device, ompt_callback_target_submit_emi, ompt_callback_target_submit) &&
        start(device, on_buffer_request, on_buffer_complete);
    return tracer->running;
}

const char *omp_timing_start(int number, ompt_device_t *device, ompt_function_lookup_t lookup)
{
    bool traced = lookup && number >= 0 && number < OMP_MAX_DEVICES &&
                  start_tracer(&tracers[number], device, lookup);
    return traced ? "device tracing" : "host callbacks";
}

ompt_id_t omp_timing_begin(int device, struct clc_command *command)
{
    command->timed = true;
    command->host_ns = command->queued_ns = command->submit_ns = recorder_now();
    command->start_ns = command->end_ns = command->host_ns;
    ompt_id_t id = command->call + 1;
    if (!running_tracer(device))
        return id;

    /* After the runtime's own exit handlers, so that it runs while the devices still work. */
    static atomic_bool registered;
    if (!atomic_exchange(&registered, true))
        atexit(stop_all);
    struct pending *pending = track_alloc(1, sizeof *pending);
    if (!pending)
        return id;
    *pending = (struct pending){.id = id, .device = device, .command = *command};
    pthread_mutex_lock(&lock);
    if (HASH_COUNT(pendings) == MAX_PENDING)
        settle_untraced(pendings);
    HASH_ADD(hh, pendings, id, sizeof id, pending);
    pthread_mutex_unlock(&lock);
    return id;
}

void omp_timing_end(int device, struct clc_command *command)
{
    command->end_ns = recorder_now();
    if (!running_tracer(device)) {
        recorder_command(command);
        return;
    }
    ompt_id_t id = command->call + 1;
    struct pending *pending;
    pthread_mutex_lock(&lock);
    HASH_FIND(hh, pendings, &id, sizeof id, pending);
    if (pending)
        pending->command.end_ns = command->end_ns;
    pthread_mutex_unlock(&lock);
}
