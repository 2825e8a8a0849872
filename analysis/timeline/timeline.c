#include "analysis/timeline/events.h"
#include "base/text/progress.h"
#include "base/text/terminal.h"

#include <stdlib.h>
#include <string.h>

struct walker {
    struct timeline *timeline;
    struct event_maker maker;
    char *first_host;
    uint64_t first_offset_ns; /* from its clock to the wall clock */
    struct clc_progress progress;
    enum clc_kind counted; /* by `progress` */
};

static clc_status walk_process(struct walker *walker)
{
    struct timeline *timeline = walker->timeline;
    struct clc_cursor *cursor = NULL;
    clc_status status;
    CLC_TRY_CLEANUP(events_begin_process(&walker->maker));
    if (timeline->begin_process)
        CLC_TRY_CLEANUP(timeline->begin_process(timeline));
    CLC_TRY_CLEANUP(
        clc_cursor_open(timeline->reader, events_record_kinds(timeline->kinds), &cursor));
    for (struct clc_record record; clc_cursor_next(cursor, &record);) {
        CLC_TRY_CLEANUP(events_visit(&walker->maker, &record));
        clc_progress_add(&walker->progress, record.kind == walker->counted);
    }
    if (timeline->end_process)
        status = timeline->end_process(timeline);
cleanup:
    clc_cursor_close(cursor);
    return status;
}

/* Hosts share only the wall clock. */
static clc_status open_process(struct walker *walker, unsigned number)
{
    struct timeline *timeline = walker->timeline;
    CLC_TRY(clc_capture_process(timeline->capture, number, &timeline->reader));
    timeline->info = clc_reader_info(timeline->reader);
    const struct clc_process *process = timeline->info->process;
    uint64_t offset_ns = process->start_unix_ns - process->start_ns;
    if (!walker->first_host) {
        if (!(walker->first_host = strdup(process->host)))
            return clc_no_memory();
        walker->first_offset_ns = offset_ns;
    }
    bool same_clock = strcmp(process->host, walker->first_host) == 0 || !process->start_unix_ns;
    timeline->shift_ns = same_clock ? 0 : offset_ns - walker->first_offset_ns;
    return clc_ok();
}

static void measure_run(struct walker *walker, unsigned number, unsigned end)
{
    struct timeline *timeline = walker->timeline;
    timeline->first_ns = UINT64_MAX;
    for (; number < end; number++) {
        if (clc_failed(open_process(walker, number)))
            continue;
        const struct clc_stream_info *info = timeline->info;
        if (info->first_ns + timeline->shift_ns < timeline->first_ns)
            timeline->first_ns = info->first_ns + timeline->shift_ns;
        if (info->last_ns + timeline->shift_ns > timeline->last_ns)
            timeline->last_ns = info->last_ns + timeline->shift_ns;
        walker->progress.total +=
            walker->counted == CLC_RECORD_ENTRY ? info->calls : info->launches;
        clc_capture_release(timeline->capture, number);
    }
    if (timeline->first_ns > timeline->last_ns)
        timeline->first_ns = timeline->last_ns;
}

static bool is_readable(struct timeline *timeline, clc_status status)
{
    if (clc_failed(status) && !timeline->quiet)
        clc_print_warning("%s", status.message);
    timeline->damaged |= clc_failed(status);
    return !clc_failed(status);
}

/* Fails, and says why, where --kernel or --range selects nothing. */
static clc_status parse_selection(struct walker *walker)
{
    const struct clc_selection *selection = walker->timeline->selection;
    if (!selection->kernel && !selection->range)
        return clc_ok();
    struct clc_walk walk = {.capture = walker->timeline->capture, .selection = selection};
    bool found = clc_walk_next(&walk);
    clc_status status = clc_walk_end(&walk);
    if (!found)
        return status;
    return selection->kernel ? clc_selector_parse(selection->kernel, &walker->timeline->selector)
                             : clc_ok();
}

clc_status timeline_walk(struct timeline *timeline)
{
    bool calls = timeline->kinds & EVENT_BIT(EVENT_CALL);
    struct walker walker = {.timeline = timeline,
                            .maker.timeline = timeline,
                            .counted = calls ? CLC_RECORD_ENTRY : CLC_RECORD_LAUNCH,
                            .progress = {.what = "Reading", .unit = calls ? "calls" : "launches"}};
    unsigned number, end;
    clc_status status;
    if (timeline->filter.to > 0 && timeline->filter.from >= timeline->filter.to)
        return clc_fail(CLC_INVALID, "--from must be earlier than --to");
    CLC_TRY(clc_select_processes(timeline->capture, timeline->selection, &number, &end));
    CLC_TRY_CLEANUP(parse_selection(&walker));
    measure_run(&walker, number, end);
    for (; number < end; number++) {
        if (!is_readable(timeline, open_process(&walker, number)))
            continue;
        CLC_TRY_CLEANUP(walk_process(&walker));
        is_readable(timeline, clc_reader_damage(timeline->reader));
        clc_capture_release(timeline->capture, number);
    }
cleanup:
    clc_progress_end(&walker.progress);
    clc_selector_free(timeline->selector);
    timeline->selector = NULL;
    free(walker.first_host);
    events_free(&walker.maker);
    return status;
}

clc_status timeline_status(const struct timeline *timeline)
{
    if (!timeline->damaged)
        return clc_ok();
    return clc_fail(CLC_DAMAGED,
                    "the result leaves out what is damaged; 'clinspect verify' lists it");
}
