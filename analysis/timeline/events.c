#include "analysis/timeline/events.h"

#include "analysis/timeline/clock.h"

enum {
    MOST_CLOCKS = 256
};

static const uint64_t command_records =
    CLC_KIND_BIT(CLC_RECORD_EXECUTION) | CLC_KIND_BIT(CLC_RECORD_COMMAND);

uint64_t events_record_kinds(unsigned kinds)
{
    static const uint64_t records[EVENT_KIND_COUNT] = {
        [EVENT_CALL] = CLC_KIND_BIT(CLC_RECORD_ENTRY),
        [EVENT_KERNEL] = CLC_KIND_BIT(CLC_RECORD_LAUNCH),
        [EVENT_COMMAND] = CLC_KIND_BIT(CLC_RECORD_COMMAND),
        [EVENT_MARKER] = CLC_KIND_BIT(CLC_RECORD_MARKER),
        [EVENT_OVERHEAD] = CLC_KIND_BIT(CLC_RECORD_OVERHEAD),
        [EVENT_SAMPLE] = CLC_KIND_BIT(CLC_RECORD_SAMPLE),
        [EVENT_MEMORY] = CLC_KIND_BIT(CLC_RECORD_ALLOCATION) | CLC_KIND_BIT(CLC_RECORD_FREE),
    };
    uint64_t wanted = 0;
    for (unsigned kind = 0; kind < EVENT_KIND_COUNT; kind++)
        wanted |= kinds & EVENT_BIT(kind) ? records[kind] : 0;
    /* A finished launch is met where it finished, in order with the other commands. */
    return kinds & EVENT_BIT(EVENT_KERNEL) ? wanted | CLC_KIND_BIT(CLC_RECORD_EXECUTION) : wanted;
}

clc_status events_begin_process(struct event_maker *maker)
{
    const struct clc_stream_info *info = maker->timeline->info;
    struct clc_dictionary *clocks = &maker->clocks;
    struct clc_cursor *cursor;
    maker->allocated = 0;
    clocks->value_size = sizeof(struct clc_clock);
    clc_dictionary_free(clocks);
    CLC_TRY(clc_cursor_open(maker->timeline->reader, command_records, &cursor));
    for (struct clc_record record; clc_cursor_next(cursor, &record);) {
        const struct clc_command *command = record.data;
        struct clc_clock *clock =
            clocks->count < MOST_CLOCKS
                ? clc_dictionary_add(clocks, &command->device, sizeof command->device)
                : clc_dictionary_find(clocks, &command->device, sizeof command->device);
        if (!clock)
            continue;
        clock->first_ns = info->first_ns;
        clock->last_ns = info->last_ns;
        clc_clock_observe(clock, command);
    }
    clc_cursor_close(cursor);
    for (size_t i = 0; i < clocks->count; i++)
        clc_clock_fit(clc_dictionary_at(clocks, i));
    return clocks->failed ? clc_no_memory() : clc_ok();
}

static void place_command(struct event_maker *maker, struct event *event, struct clc_call *enqueue)
{
    const struct clc_command *command = event->command;
    if (!clc_failed(clc_reader_find(maker->timeline->reader, CLC_RECORD_ENTRY, event->call_id,
                                    &maker->arena, enqueue))) {
        event->call = enqueue;
        event->thread = enqueue->thread;
        event->start_ns = event->end_ns = enqueue->start_ns;
    }
    const struct clc_clock *clock =
        command ? clc_dictionary_find(&maker->clocks, &command->device, sizeof command->device)
                : NULL;
    event->timed =
        clock && command->timed && command->end_ns && command->end_ns >= command->start_ns;
    if (!event->timed)
        return;
    uint64_t start_ns = clc_clock_start(clock, command);
    if (!event->call || start_ns > event->start_ns)
        event->start_ns = start_ns;
    event->end_ns = event->start_ns + (command->end_ns - command->start_ns);
}

static bool describe_kernel(struct event_maker *maker, const struct clc_record *record,
                            struct event *event)
{
    struct timeline *timeline = maker->timeline;
    struct clc_launch_view *view = &maker->view;
    uint64_t id = *(const uint64_t *)record->data, finished;
    if (record->kind == CLC_RECORD_LAUNCH &&
        clc_reader_next_id(timeline->reader, CLC_RECORD_EXECUTION, id, &finished) && finished == id)
        return false;
    if (clc_failed(clc_launch_load_brief(timeline->reader, id, view)) ||
        !timeline_selects(timeline, view))
        return false;
    event->kind = EVENT_KERNEL;
    event->name = names_readable(timeline->names, view->kernel.name);
    event->call_id = view->launch.call;
    event->launch = view;
    event->command = view->finished ? &view->execution : NULL;
    return true;
}

static const char *command_name(const struct event *event)
{
    static const char *const names[] = {
        [CLC_COMMAND_WRITE] = "host to device",
        [CLC_COMMAND_READ] = "device to host",
        [CLC_COMMAND_COPY] = "device to device",
        [CLC_COMMAND_FILL] = "fill",
        [CLC_COMMAND_MAP] = "map",
        [CLC_COMMAND_UNMAP] = "unmap",
        [CLC_COMMAND_MIGRATE] = "migrate",
    };
    uint32_t kind = event->command->kind;
    if (kind < CLC_COUNT(names) && names[kind])
        return names[kind];
    return event->call ? event->call->function->name : "other";
}

static bool describe_memory(struct event_maker *maker, const struct clc_record *record,
                            struct event *event)
{
    struct clc_allocation freed;
    if (record->kind == CLC_RECORD_ALLOCATION) {
        maker->allocated += ((const struct clc_allocation *)record->data)->size;
    } else {
        const struct clc_free *end = record->data;
        if (clc_failed(clc_reader_find(maker->timeline->reader, CLC_RECORD_ALLOCATION, end->id,
                                       &maker->arena, &freed)))
            return false;
        maker->allocated -= freed.size < maker->allocated ? freed.size : maker->allocated;
    }
    event->kind = EVENT_MEMORY;
    event->name = "allocated memory";
    event->bytes = maker->allocated;
    return true;
}

static struct event host_event(const struct clc_record *record, uint64_t last_ns)
{
    if (record->kind == CLC_RECORD_ENTRY) {
        const struct clc_call *call = record->data;
        return (struct event){EVENT_CALL,
                              call->function->name,
                              true,
                              call->start_ns,
                              call->returned ? call->end_ns : last_ns,
                              call->thread,
                              call->id,
                              .call = call};
    }
    if (record->kind == CLC_RECORD_MARKER) {
        const struct clc_marker *marker = record->data;
        return (struct event){EVENT_MARKER,   marker->name,   true,         marker->start_ns,
                              marker->end_ns, marker->thread, marker->call, .marker = marker};
    }
    if (record->kind == CLC_RECORD_SAMPLE) {
        const struct clc_sample *sample = record->data;
        return (struct event){EVENT_SAMPLE,    "sample",        true,
                              sample->time_ns, sample->time_ns, sample->thread,
                              .sample = sample};
    }
    const struct clc_overhead *overhead = record->data;
    return (struct event){EVENT_OVERHEAD,
                          overhead->what,
                          true,
                          overhead->start_ns,
                          overhead->start_ns + overhead->duration_ns,
                          record->thread,
                          .call_id = overhead->call};
}

clc_status events_visit(struct event_maker *maker, const struct clc_record *record)
{
    struct timeline *timeline = maker->timeline;
    struct event event = {.start_ns = record->time, .end_ns = record->time};
    struct clc_call enqueue;
    clc_arena_reset(&maker->arena);
    if (record->kind == CLC_RECORD_LAUNCH || record->kind == CLC_RECORD_EXECUTION) {
        if (!describe_kernel(maker, record, &event))
            return clc_ok();
        place_command(maker, &event, &enqueue);
    } else if (record->kind == CLC_RECORD_COMMAND) {
        event.kind = EVENT_COMMAND;
        event.command = record->data;
        event.call_id = event.command->call;
        event.bytes = event.command->bytes;
        place_command(maker, &event, &enqueue);
        event.name = command_name(&event);
    } else if (record->kind == CLC_RECORD_ALLOCATION || record->kind == CLC_RECORD_FREE) {
        if (!describe_memory(maker, record, &event))
            return clc_ok();
    } else {
        event = host_event(record, timeline->info->last_ns);
    }
    /* With --keep-last, a range or an allocation may be older than the stream. */
    if (timeline->info->window.first_ns && event.start_ns < timeline->info->first_ns) {
        if (event.kind == EVENT_SAMPLE)
            return clc_ok();
        event.start_ns = timeline->info->first_ns;
    }
    event.start_ns += timeline->shift_ns;
    event.end_ns += timeline->shift_ns;
    if (event.end_ns < event.start_ns)
        event.end_ns = event.start_ns;
    return event_passes(timeline, &event) ? timeline->visit(timeline, &event) : clc_ok();
}

void events_free(struct event_maker *maker)
{
    clc_dictionary_free(&maker->clocks);
    clc_launch_free(&maker->view);
    clc_arena_free(&maker->arena);
}
