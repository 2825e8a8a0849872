/* Trace-event JSON, which Perfetto and chrome://tracing read. Its times are microseconds. */
#include "analysis/timeline/paths.h"
#include "analysis/timeline/tracks.h"
#include "base/text/json.h"
#include "tools/clinspect/clinspect.h"
#include "tools/common/origin.h"
#include "tools/common/output.h"

/* Linux gives no process or thread an id this high. */
static const uint64_t first_free_id = (uint64_t)1 << 23;

struct trace {
    struct clc_json json;
    struct tracks tracks;
    struct paths paths;
    struct clc_dictionary pids;
    uint64_t pid, flows;
};

static void begin_event(struct trace *trace, const char *phase, const char *category,
                        const char *name, uint64_t tid, uint64_t time_ns)
{
    struct clc_json *json = &trace->json;
    putc_unlocked('\n', json->out);
    clc_json_begin_object(json, NULL);
    clc_json_string(json, "ph", phase);
    clc_json_string(json, "cat", category);
    clc_json_string(json, "name", name);
    clc_json_unsigned(json, "pid", trace->pid);
    clc_json_unsigned(json, "tid", tid);
    clc_json_thousandths(json, "ts", time_ns);
}

static void write_name(struct trace *trace, const char *what, uint64_t tid, const char *name)
{
    begin_event(trace, "M", "__metadata", what, tid, 0);
    clc_json_begin_object(&trace->json, "args");
    clc_json_string(&trace->json, "name", name);
    clc_json_end_object(&trace->json);
    clc_json_end_object(&trace->json);
}

/* Processes may share a pid: on two hosts, or before and after an exec. */
static clc_status begin_process(struct timeline *timeline)
{
    struct trace *trace = timeline->context;
    trace->pid = timeline->info->process->pid;
    if (clc_dictionary_find(&trace->pids, &trace->pid, sizeof trace->pid))
        trace->pid = first_free_id + timeline->info->number;
    if (!clc_dictionary_add(&trace->pids, &trace->pid, sizeof trace->pid))
        return clc_no_memory();
    struct clc_buffer name = {0};
    timeline_process_name(timeline, &name);
    write_name(trace, "process_name", 0, clc_buffer_text(&name));
    clc_buffer_free(&name);
    return clc_ok();
}

static void write_arguments(struct timeline *timeline, const struct event *event)
{
    struct trace *trace = timeline->context;
    struct clc_json *json = &trace->json;
    clc_json_begin_object(json, "args");
    if (event->sample)
        clc_json_string(json, "call_path",
                        paths_folded(&trace->paths, timeline->reader, event->sample->path));
    else
        clc_json_unsigned(json, "correlation_id", event->call_id);
    if (event->kind == EVENT_CALL && event->call->status)
        clc_json_signed(json, "status", event->call->status);
    if (event->kind == EVENT_CALL ? !event->call->returned : event->launch && !event->command)
        clc_json_bool(json, "unfinished", true);
    if (event->kind == EVENT_COMMAND)
        clc_json_unsigned(json, "bytes", event->bytes);
    if (event->launch) {
        const struct clc_launch *launch = &event->launch->launch;
        clc_json_unsigned(json, "launch", launch->id);
        clc_json_origin(json, launch);
        clc_json_numbers(json, "global", launch->global, launch->dimensions);
        if (launch->local[0])
            clc_json_numbers(json, "local", launch->local, launch->dimensions);
    }
    bool on_device = event->launch || event->command;
    uint64_t path = on_device ? paths_of_call(&trace->paths, timeline->reader, event->call_id) : 0;
    if (path)
        clc_json_string(json, "call_path", paths_folded(&trace->paths, timeline->reader, path));
    clc_json_end_object(json);
}

static void write_arrow(struct timeline *timeline, const struct event *event, uint64_t tid)
{
    struct trace *trace = timeline->context;
    begin_event(trace, "s", "enqueue", "enqueue", event->call->thread,
                event->call->start_ns + timeline->shift_ns);
    clc_json_unsigned(&trace->json, "id", ++trace->flows);
    clc_json_end_object(&trace->json);
    begin_event(trace, "f", "enqueue", "enqueue", tid, event->start_ns);
    clc_json_unsigned(&trace->json, "id", trace->flows);
    clc_json_string(&trace->json, "bp", "e");
    clc_json_end_object(&trace->json);
}

static void write_memory(struct trace *trace, const struct event *event)
{
    begin_event(trace, "C", "memory", event->name, 0, event->start_ns);
    clc_json_begin_object(&trace->json, "args");
    clc_json_unsigned(&trace->json, "bytes", event->bytes);
    clc_json_end_object(&trace->json);
    clc_json_end_object(&trace->json);
}

static clc_status write_event(struct timeline *timeline, const struct event *event)
{
    static const char *const categories[] = {
        [EVENT_CALL] = "call",     [EVENT_KERNEL] = "kernel",     [EVENT_COMMAND] = "command",
        [EVENT_MARKER] = "marker", [EVENT_OVERHEAD] = "overhead", [EVENT_SAMPLE] = "sample",
    };
    struct trace *trace = timeline->context;
    if (event->kind == EVENT_MEMORY) {
        write_memory(trace, event);
        return clc_ok();
    }
    const struct track *track = tracks_place(&trace->tracks, timeline, event);
    if (!track)
        return clc_no_memory();
    uint64_t tid =
        track->kind == TRACK_CALLS ? track->owner : 2 * first_free_id + clc_dictionary_index(track);
    if (track->events == 1)
        write_name(trace, "thread_name", tid, track->name);

    bool instant =
        !event->timed || event->sample || (event->marker && event->marker->kind == CLC_MARKER_MARK);
    const char *name = event->sample
                           ? paths_innermost(&trace->paths, timeline->reader, event->sample->path)
                           : event->name;
    begin_event(trace, instant ? "i" : "X", categories[event->kind], name, tid, event->start_ns);
    if (instant)
        clc_json_string(&trace->json, "s", "t");
    else
        clc_json_thousandths(&trace->json, "dur", event->end_ns - event->start_ns);
    write_arguments(timeline, event);
    clc_json_end_object(&trace->json);
    if (track->kind == TRACK_QUEUE && event->call && event->timed)
        write_arrow(timeline, event, tid);
    return ferror_unlocked(trace->json.out) ? clc_fail_errno("cannot write the trace") : clc_ok();
}

static clc_status write_trace(const struct clc_export *request)
{
    struct trace trace = {.paths.names = request->names};
    struct timeline timeline = {CLC_EXPORTED(request), .kinds = ALL_EVENTS, .visit = write_event,
                                .begin_process = begin_process, .context = &trace};
    struct clc_output output = {0};
    clc_status status;
    CLC_TRY_CLEANUP(clc_output_file(&output, request->path));
    trace.json.out = output.file;
    clc_json_begin_object(&trace.json, NULL);
    clc_json_string(&trace.json, "displayTimeUnit", "ns");
    clc_json_begin_array(&trace.json, "traceEvents");
    CLC_TRY_CLEANUP(timeline_walk(&timeline));
    clc_json_end_array(&trace.json);
    clc_json_end_object(&trace.json);
    CLC_TRY_CLEANUP(clc_output_commit(&output));
    status = timeline_status(&timeline);
cleanup:
    clc_output_close(&output);
    clc_dictionary_free(&trace.pids);
    tracks_free(&trace.tracks);
    paths_free(&trace.paths);
    return status;
}

static const struct clc_export_format perfetto = {
    "perfetto", "a timeline as trace-event JSON, for Perfetto or chrome://tracing", write_trace};
CLC_EXPORT_FORMAT(perfetto, 20)
