#include "analysis/summary/summary.h"

#include "base/text/build_log.h"
#include "base/text/human.h"
#include "base/text/progress.h"

#include <CL/cl.h>
#include <string.h>

enum {
    MOST_TEXTS = 64
};

const char *summary_incomplete(const struct clc_stream_info *info)
{
    if (*info->incomplete)
        return info->incomplete;
    if (info->running)
        return "the process is still running";
    /* A helper that was only sampled often ends by exec or _exit, and loses nothing by it. */
    return info->ended || info->calls == 0 ? NULL : "the process ended without reaching exit()";
}

static const char *keep(struct capture_summary *summary, const char *text)
{
    const char *copy = clc_arena_printf(&summary->arena, "%s", text);
    return copy ? copy : "(out of memory)";
}

static bool is_readable(struct capture_summary *summary, clc_status status)
{
    if (clc_failed(status) && !summary->damage)
        summary->damage = keep(summary, status.message);
    return !clc_failed(status);
}

static void count_text(struct clc_dictionary *texts, const char *text)
{
    texts->value_size = sizeof(uint64_t);
    uint64_t *count = texts->count < MOST_TEXTS ? clc_dictionary_add(texts, text, strlen(text))
                                                : clc_dictionary_find(texts, text, strlen(text));
    if (count)
        ++*count;
}

static void add_unfinished(struct capture_summary *summary, struct process_summary *process,
                           struct clc_reader *reader, struct clc_launch_view *view)
{
    process->unfinished++;
    for (size_t i = 0; i < process->launch_count; i++) {
        if (process->launches[i].place == view->launch.queue) {
            process->launches[i].last_id = view->launch.id;
            return;
        }
    }
    if (process->launch_count == MOST_IN_PROGRESS)
        return;
    struct in_progress *launch = &process->launches[process->launch_count++];
    *launch = (struct in_progress){view->launch.id, keep(summary, view->kernel.name),
                                   view->launch.queue, .last_id = view->launch.id};
    launch->replayable = is_readable(summary, clc_launch_load(reader, launch->id, view)) &&
                         !clc_launch_prospect(reader, view).reason;
}

static void gather_launches(struct capture_summary *summary, struct process_summary *process,
                            struct clc_reader *reader)
{
    struct clc_progress progress = {"Reading", "launches", .total = process->info.launches};
    struct clc_launch_view view = {0};
    for (uint64_t id = 0; clc_reader_next_id(reader, CLC_RECORD_LAUNCH, id, &id); id++) {
        clc_progress_add(&progress, 1);
        if (!is_readable(summary, clc_launch_load_brief(reader, id, &view)))
            continue;
        total_add_launch(totals_row(&summary->kernels, view.kernel.name), process->info.number,
                         &view);
        process->saved += view.launch.saved;
        summary->ordered += view.launch.held;
        summary->savable += clc_api_facts(view.launch.domain)->saves_memory;
        process->failed += view.finished && view.execution.status < 0;
        if (view.launch.saved && *view.launch.reason)
            count_text(&summary->unsupported, view.launch.reason);
        if (!view.finished)
            add_unfinished(summary, process, reader, &view);
    }
    clc_progress_end(&progress);
    clc_launch_free(&view);
}

/* Every CUDA module counts as a binary, although most have PTX or code for many GPUs. */
static bool is_tied_to_device(struct clc_reader *reader, const struct clc_build *build)
{
    struct clc_arena arena = {0};
    struct clc_device device;
    bool is_tied = build->origin == CLC_ORIGIN_BINARY &&
                   (!build->result_count ||
                    clc_failed(clc_reader_find(reader, CLC_RECORD_DEVICE, build->results->device,
                                               &arena, &device)) ||
                    device.domain != CLC_DOMAIN_CUDA);
    clc_arena_free(&arena);
    return is_tied;
}

static void add_build(struct capture_summary *summary, struct process_summary *process,
                      struct clc_reader *reader, const struct clc_build *build)
{
    const struct clc_build_result *failed = NULL;
    for (size_t i = 0; i < build->result_count && !failed; i++)
        failed = build->results[i].status == CL_BUILD_ERROR ? &build->results[i] : NULL;
    if (failed && process->failed_builds == 0)
        process->first_failed_build =
            (struct failed_build){build->call, keep(summary, failed->log),
                                  keep(summary, clc_build_log_error(failed->log))};
    process->builds++;
    process->failed_builds += failed != NULL;
    process->binary_builds += is_tied_to_device(reader, build);
}

static void add_queue(struct capture_summary *summary, struct clc_reader *reader,
                      const struct clc_queue *queue)
{
    struct clc_arena arena = {0};
    struct clc_device device;
    if (!clc_failed(clc_reader_find(reader, CLC_RECORD_DEVICE, queue->device, &arena, &device)))
        count_text(&summary->devices, device.name);
    clc_arena_free(&arena);
}

static void add_note(struct capture_summary *summary, const struct clc_note *note)
{
    if (note->kind == CLC_NOTE_UNKNOWN_FUNCTION)
        count_text(&summary->notes, clc_message("calls of %s were not recorded", note->text));
    else if (note->kind == CLC_NOTE_REPLACED)
        count_text(&summary->notes, clc_message("it ran with --replace %s", note->text));
    else
        count_text(&summary->notes, note->text);
}

static void add_call(struct capture_summary *summary, struct process_summary *process,
                     const struct clc_call *call)
{
    if (!call->returned && process->call_count < MOST_IN_PROGRESS)
        process->calls[process->call_count++] = (struct in_progress){
            call->id, keep(summary, call->function->name), .place = call->thread};
}

static void gather_records(struct capture_summary *summary, struct process_summary *process,
                           struct clc_reader *reader)
{
    uint64_t kinds = CLC_KIND_BIT(CLC_RECORD_BUILD) | CLC_KIND_BIT(CLC_RECORD_QUEUE) |
                     CLC_KIND_BIT(CLC_RECORD_NOTE) |
                     (process->info.ended ? 0 : CLC_KIND_BIT(CLC_RECORD_ENTRY));
    struct clc_cursor *cursor;
    if (!is_readable(summary, clc_cursor_open(reader, kinds, &cursor)))
        return;
    for (struct clc_record record; clc_cursor_next(cursor, &record);) {
        if (record.kind == CLC_RECORD_BUILD)
            add_build(summary, process, reader, record.data);
        else if (record.kind == CLC_RECORD_QUEUE)
            add_queue(summary, reader, record.data);
        else if (record.kind == CLC_RECORD_NOTE)
            add_note(summary, record.data);
        else
            add_call(summary, process, record.data);
    }
    clc_cursor_close(cursor);
}

/* A copy lets the reader be closed, so that many processes take no more memory than one. */
static void keep_info(struct capture_summary *summary, struct clc_reader *reader,
                      struct process_summary *process)
{
    process->info = *clc_reader_info(reader);
    process->info.incomplete = keep(summary, process->info.incomplete);
    process->info.process = &process->record;
    if (clc_failed(
            clc_reader_find(reader, CLC_RECORD_PROCESS, 0, &summary->arena, &process->record)))
        process->record = (struct clc_process){.host = "", .rank = ""};
}

static void gather_fault(struct capture_summary *summary, struct process_summary *process,
                         struct clc_reader *reader)
{
    const struct clc_fault *fault = &process->fault;
    if (!is_readable(summary, clc_fault_find(reader, &summary->arena, &process->fault)) ||
        !fault->count)
        return;
    struct clc_launch_view view = {0};
    process->fault_replayable =
        fault->suspects[0].launch_count == 1 &&
        !clc_failed(clc_launch_load(reader, fault->suspects[0].first, &view)) &&
        !clc_launch_prospect(reader, &view).reason;
    clc_launch_free(&view);
    if (!summary->faulty || (fault->what && !summary->faulty->fault.what))
        summary->faulty = process;
}

static void gather_process(struct capture_summary *summary, struct clc_reader *reader)
{
    struct process_summary *process = &summary->processes[summary->process_count++];
    keep_info(summary, reader, process);
    gather_launches(summary, process, reader);
    gather_records(summary, process, reader);
    gather_fault(summary, process, reader);
    is_readable(summary, clc_reader_damage(reader));
    summary->bytes += process->info.record_bytes + process->info.pack_bytes;
    summary->calls += process->info.calls;
    summary->launches += process->info.launches;
    summary->saved += process->saved;
    summary->binary_builds += process->binary_builds;
}

clc_status summary_gather(struct capture_summary *summary, const struct clc_selection *selection)
{
    unsigned number = 0, end = 0;
    if (clc_capture_process_count(summary->capture) > 0 || selection->one_process)
        CLC_TRY(clc_select_processes(summary->capture, selection, &number, &end));
    summary->processes =
        clc_arena_array(&summary->arena, end - number + 1, sizeof *summary->processes);
    if (!summary->processes)
        return clc_no_memory();
    for (struct clc_reader *reader; number < end; number++) {
        if (is_readable(summary, clc_capture_process(summary->capture, number, &reader)))
            gather_process(summary, reader);
        clc_capture_release(summary->capture, number);
    }
    if (summary->ordered)
        count_text(&summary->notes,
                   clc_message("capture made %s wait for another queue's launch on the same "
                               "allocation, which can hide a race",
                               clc_human_plural(summary->ordered, "launch", "launches").text));
    totals_sort(&summary->kernels);
    return summary->kernels.failed ? clc_no_memory() : clc_ok();
}

void summary_free(struct capture_summary *summary)
{
    clc_dictionary_free(&summary->kernels);
    clc_dictionary_free(&summary->devices);
    clc_dictionary_free(&summary->notes);
    clc_dictionary_free(&summary->unsupported);
    names_free(&summary->names);
    clc_arena_free(&summary->arena);
}
