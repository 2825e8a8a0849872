/* Writes marker calls and markers to the capture. Markers alone do not start a stream, so those
 * that come before the first GPU call wait in memory. Any thread. */
#include "capture/host/markers/markers.h"

#include "capture/core/logs.h"
#include "include/clcapture/markers.h"

#include <stdatomic.h>
#include <string.h>
#include <unistd.h>
#include <utlist.h>

#define MAX_WAITING_BYTES ((size_t)16 << 20)
#define NOT_A_CALL (-1)

static struct clc_parameter name_parameter[] = {{"name", "string", false}};
static struct clc_parameter range_parameter[] = {{"range", "cl_ulong", false}};
static struct clc_parameter buffer_parameters[] = {{"buffer", "address", false},
                                                   {"name", "string", false}};

#define FUNCTION(operation, name, parameters, count)                                               \
    [operation] = {CLC_FUNCTION_ID(CLC_DOMAIN_MARKER, operation), name, "", "", parameters, count}

static const struct clc_function functions[] = {
    FUNCTION(CLCAPTURE_MARKER_MARK, "marker_mark", name_parameter, 1),
    FUNCTION(CLCAPTURE_MARKER_PUSH, "marker_push", name_parameter, 1),
    FUNCTION(CLCAPTURE_MARKER_POP, "marker_pop", NULL, 0),
    FUNCTION(CLCAPTURE_MARKER_START, "marker_start", name_parameter, 1),
    FUNCTION(CLCAPTURE_MARKER_STOP, "marker_stop", range_parameter, 1),
    FUNCTION(CLCAPTURE_MARKER_PAUSE, "marker_pause", NULL, 0),
    FUNCTION(CLCAPTURE_MARKER_RESUME, "marker_resume", NULL, 0),
    FUNCTION(CLCAPTURE_MARKER_NAME_BUFFER, "marker_name_buffer", buffer_parameters, 2),
};

/* A marker, or a call whose id, thread, name and time are in `marker`. */
struct waiting {
    int operation;
    uint64_t value;
    struct clc_marker marker;
    struct waiting *prev, *next;
};

static PER_PROCESS pthread_mutex_t lock;
static PER_PROCESS struct clc_arena arena;
static PER_PROCESS struct waiting *queue;
static PER_PROCESS atomic_bool any_waiting;
static PER_PROCESS bool overflowed;

static void put_values(struct clc_buffer *out, int operation, const char *name, uint64_t value)
{
    const struct clc_parameter *parameters = functions[operation].parameters;
    if (parameters == range_parameter)
        clc_put_unsigned(out, value);
    if (parameters == buffer_parameters)
        clc_put_address(out, value);
    if (parameters == name_parameter || parameters == buffer_parameters)
        clc_put_string(out, name, strlen(name));
}

static void hold(int operation, uint64_t value, const struct clc_marker *marker)
{

    pthread_mutex_lock(&lock);
    bool room = arena.total < MAX_WAITING_BYTES;
    struct waiting *item = room ? clc_arena_array(&arena, 1, sizeof *item) : NULL;
    const char *name = item ? clc_arena_copy(&arena, marker->name, strlen(marker->name)) : NULL;
    if (name) {
        *item = (struct waiting){.operation = operation, .value = value, .marker = *marker};
        item->marker.name = name;
        DL_APPEND(queue, item);
    }
    overflowed |= !name;
    any_waiting = true;
    pthread_mutex_unlock(&lock);
}

static clc_status write_waiting(struct clc_log *log, const struct waiting *item)
{
    const struct clc_marker *marker = &item->marker;
    if (item->operation == NOT_A_CALL)
        return clc_log_record(log, CLC_RECORD_MARKER, marker->end_ns, marker);
    struct clc_buffer *values = logs_values(this_thread());
    put_values(values, item->operation, marker->name, item->value);
    CLC_TRY(clc_buffer_status(values));
    CLC_TRY(clc_log_entry(log, marker->start_ns, marker->call,
                          (uint32_t)functions[item->operation].id, clc_buffer_bytes(values)));
    return clc_log_return(log, marker->start_ns, marker->call, 0, (struct clc_bytes){0});
}

/* Takes one thread's items off the queue, into a log of their own, where they keep their times. */
static clc_status write_thread(uint32_t thread)
{
    struct clc_log *log;
    CLC_TRY(clc_log_open(recorder_writer(), thread, &log));
    clc_status status = clc_ok();
    struct waiting *item, *next;
    DL_FOREACH_SAFE (queue, item, next) {
        if (item->marker.thread != thread)
            continue;
        DL_DELETE(queue, item);
        CLC_TRY_CLEANUP(write_waiting(log, item));
    }
cleanup:;
    clc_status closed = clc_log_close(log);
    return clc_failed(status) ? status : closed;
}

void backlog_flush(void)
{
    if (!any_waiting || !recorder_started())
        return;
    pthread_mutex_lock(&lock);
    for (size_t i = 0; queue && i < CLC_COUNT(functions); i++)
        recorder_write(CLC_RECORD_FUNCTION, &functions[i]);
    clc_status status = clc_ok();
    while (queue && !clc_failed(status))
        status = write_thread(queue->marker.thread);
    if (clc_failed(status))
        recorder_fail(status);
    if (overflowed)
        recorder_note(CLC_NOTE_INFO, "too many markers came before the first GPU call to keep all");
    clc_arena_free(&arena);
    queue = NULL;
    any_waiting = overflowed = false;
    pthread_mutex_unlock(&lock);
}
AT_MOMENT(MOMENT_STARTED, 2, backlog_flush)

uint64_t backlog_call(int operation, const char *name, uint64_t value)
{
    /* Settling the settings also fixes the time that the process's record starts from. */
    recorder_settings();
    uint64_t call = recorder_new_call_id();
    if (!recorder_started()) {
        hold(operation, value,
             &(struct clc_marker){.call = call,
                                  .thread = (uint32_t)gettid(),
                                  .name = name,
                                  .start_ns = recorder_now()});
        return call;
    }
    backlog_flush();
    put_values(logs_values(this_thread()), operation, name, value);
    logs_entry(this_thread(), call, &functions[operation]);
    logs_values(this_thread());
    logs_return(this_thread(), call, 0);
    return call;
}

void backlog_marker(const struct clc_marker *marker)
{
    if (recorder_started())
        recorder_write(CLC_RECORD_MARKER, marker);
    else
        hold(NOT_A_CALL, 0, marker);
}
