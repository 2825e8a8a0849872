#include "analysis/stats/stats.h"

#include "base/text/kernel_name.h"
#include "format/record/label.h"

#include <string.h>

static const char *caption_of(const struct event *event)
{
    return clc_message(
        "%s", clc_launch_caption(&event->launch->launch, clc_human_kernel(event->name).text));
}

static void add_device_work(struct timeline *timeline, const struct event *event)
{
    struct stats *stats = timeline->context;
    stats->untimed += !event->timed;
    if (!event->timed)
        return;
    busy_add(&stats->busy, event->start_ns, event->end_ns);
    uint64_t path = paths_of_call(&stats->paths, timeline->reader, event->call_id);
    if (!path)
        return;
    uint64_t ns = event->end_ns - event->start_ns;
    clc_buffer_clear(&stats->text);
    clc_buffer_printf(&stats->text, "%s", paths_folded(&stats->paths, timeline->reader, path));
    fold_frame(&stats->text, event->name);
    total_add(totals_row(&stats->tables[STATS_DEVICE_PATHS], clc_buffer_text(&stats->text)), true,
              ns);
    clc_buffer_clear(&stats->text);
    clc_buffer_printf(&stats->text, "%s < %s",
                      event->launch && *event->launch->launch.operation
                          ? event->launch->launch.operation
                          : event->name,
                      paths_brief(&stats->paths, timeline->reader, path));
    total_add(totals_row(&stats->tables[STATS_DEVICE_CALLERS], clc_buffer_text(&stats->text)), true,
              ns);
}

/* A range that is open twice, as in a recursion, has the launch's time once. */
static void add_to_ranges(struct stats *stats, const struct clc_launch *launch, uint64_t ns)
{
    for (size_t i = 0; i < launch->range_count; i++) {
        size_t first = 0;
        while (strcmp(launch->ranges[first], launch->ranges[i]) != 0)
            first++;
        struct total *range = totals_row(&stats->tables[STATS_MARKERS], launch->ranges[i]);
        if (range && first == i)
            range->device_ns += ns;
    }
}

static void add_copy(struct stats *stats, const struct event *event)
{
    if (event->command->kind == CLC_COMMAND_OTHER)
        return;
    struct total *total = totals_row(&stats->tables[STATS_COPIES], event->name);
    total_add(total, event->timed, event->end_ns - event->start_ns);
    if (total)
        total->bytes += event->bytes;
}

static clc_status add_event(struct timeline *timeline, const struct event *event)
{
    struct stats *stats = timeline->context;
    uint64_t ns = event->end_ns - event->start_ns;
    switch (event->kind) {
    case EVENT_CALL:
        total_add(totals_row(&stats->tables[STATS_FUNCTIONS], event->name), true, ns);
        waiting_add(&stats->waiting, event);
        break;
    case EVENT_KERNEL:
        total_add_launch(totals_row(&stats->tables[STATS_KERNELS], event->name),
                         timeline->info->number, event->launch);
        if (*event->launch->launch.place || *event->launch->launch.operation)
            total_add_launch(totals_row(&stats->tables[STATS_OPERATORS], caption_of(event)),
                             timeline->info->number, event->launch);
        if (!timeline->filter.name)
            add_to_ranges(stats, &event->launch->launch, ns);
        add_device_work(timeline, event);
        break;
    case EVENT_COMMAND:
        add_copy(stats, event);
        /* A marker or a barrier only waits. */
        if (event->command->kind != CLC_COMMAND_OTHER)
            add_device_work(timeline, event);
        break;
    case EVENT_MARKER:
        total_add(totals_row(&stats->tables[STATS_MARKERS], event->name), true, ns);
        break;
    default:
        waiting_add(&stats->waiting, event);
        if (waiting_is_all_of(event))
            break;
        total_add(totals_row(&stats->tables[STATS_OVERHEAD], event->name), true, ns);
        stats->overhead_ns += ns;
    }
    return clc_ok();
}

static void add_gaps(struct stats *stats, const struct timeline *timeline)
{
    const struct interval *intervals = stats->busy.intervals;
    size_t count = stats->busy.count;
    if (count == 0)
        return;
    stats->busy_ns += stats->busy.busy_ns;
    stats->idle_ns += intervals[count - 1].end_ns - intervals[0].start_ns - stats->busy.busy_ns;
    for (size_t i = 1; i < count; i++) {
        struct gap gap = {timeline->info->number, intervals[i - 1].end_ns - timeline->first_ns,
                          intervals[i].start_ns - intervals[i - 1].end_ns};
        for (size_t at = LONGEST_GAPS; at-- > 0 && stats->gaps[at].ns < gap.ns;) {
            if (at + 1 < LONGEST_GAPS)
                stats->gaps[at + 1] = stats->gaps[at];
            stats->gaps[at] = gap;
        }
    }
}

static const char *or_unknown(const char *path)
{
    return *path ? path : "[unknown]";
}

static void add_sample(struct stats *stats, struct clc_reader *reader,
                       const struct clc_sample *sample, bool idle)
{
    struct clc_dictionary *tables = stats->tables;
    const char *path = or_unknown(paths_folded(&stats->paths, reader, sample->path));
    total_add(totals_row(&tables[STATS_HOST_PATHS], path), true, sample->cpu_ns);
    if (idle)
        total_add(totals_row(&tables[STATS_IDLE_PATHS], path), true, sample->cpu_ns);
    path = or_unknown(paths_brief(&stats->paths, reader, sample->path));
    total_add(totals_row(&tables[STATS_HOST_CALLERS], path), true, sample->cpu_ns);
    if (idle)
        total_add(totals_row(&tables[STATS_IDLE_CALLERS], path), true, sample->cpu_ns);
    path = or_unknown(paths_functions(&stats->paths, reader, sample->path));
    functions_add_sample(&stats->sampled, path, sample->cpu_ns);
}

/* Samples come last, because only then is it known when the devices were idle. */
static clc_status add_samples(struct stats *stats, struct timeline *timeline)
{
    struct clc_cursor *cursor;
    CLC_TRY(clc_cursor_open(timeline->reader, CLC_KIND_BIT(CLC_RECORD_SAMPLE), &cursor));
    for (struct clc_record record; clc_cursor_next(cursor, &record);) {
        const struct clc_sample *sample = record.data;
        struct event event = {
            EVENT_SAMPLE, paths_folded(&stats->paths, timeline->reader, sample->path),
            .start_ns = sample->time_ns + timeline->shift_ns, .thread = sample->thread};
        if (event_passes(timeline, &event))
            add_sample(stats, timeline->reader, sample, !busy_at(&stats->busy, event.start_ns));
    }
    clc_cursor_close(cursor);
    return clc_ok();
}

static clc_status end_process(struct timeline *timeline)
{
    struct stats *stats = timeline->context;
    stats->with_memory |= timeline->info->process->memory_mode != CLC_MEMORY_NONE;
    CLC_TRY(busy_finish(&stats->busy));
    CLC_TRY(waiting_finish(&stats->waiting, &stats->busy, &stats->waiting_ns));
    add_gaps(stats, timeline);
    CLC_TRY(add_samples(stats, timeline));
    busy_free(&stats->busy);
    return waste_scan(&stats->waste, timeline);
}

clc_status stats_gather(struct stats *stats, struct timeline *timeline, uint64_t depth)
{
    stats->paths.names = timeline->names;
    stats->paths.depth = depth;
    stats->waste.paths = &stats->paths;
    timeline->kinds = ALL_EVENTS & ~EVENT_BIT(EVENT_SAMPLE) & ~EVENT_BIT(EVENT_MEMORY);
    timeline->visit = add_event;
    timeline->end_process = end_process;
    timeline->context = stats;
    CLC_TRY(timeline_walk(timeline));
    stats->run_ns = timeline->last_ns - timeline->first_ns;
    waste_sort(&stats->waste);
    for (size_t i = 0; i < STATS_TABLE_COUNT; i++) {
        if (stats->tables[i].failed)
            return clc_no_memory();
        totals_sort(&stats->tables[i]);
    }
    return functions_sort(&stats->sampled);
}

void stats_free(struct stats *stats)
{
    for (size_t i = 0; i < STATS_TABLE_COUNT; i++)
        clc_dictionary_free(&stats->tables[i]);
    clc_dictionary_free(&stats->sampled.times);
    waste_free(&stats->waste);
    busy_free(&stats->busy);
    waiting_free(&stats->waiting);
    paths_free(&stats->paths);
    clc_buffer_free(&stats->text);
}
