#include "analysis/share/private.h"
#include "base/text/terminal.h"
#include "tools/clinspect/summary/print.h"
#include "tools/common/long_run.h"

#include <string.h>

static const char *shown(struct capture_summary *summary, const struct process_summary *process,
                         const char *text)
{
    return summary->for_sharing && text
               ? clc_public_text(process->info.process, text, &summary->arena)
               : text;
}

static void write_command(const struct capture_summary *summary, struct clc_json *json,
                          const char **words, size_t count)
{
    if (summary->for_sharing && count)
        clc_json_strings(json, "command", (const char *[]){basename(words[0])}, 1);
    else
        clc_json_strings(json, "command", words, count);
}

static void write_keys(struct capture_summary *summary, struct clc_json *json, const char *key,
                       const struct clc_dictionary *texts)
{
    clc_json_begin_array(json, key);
    for (size_t i = 0; i < texts->count; i++)
        clc_json_string(
            json, NULL,
            shown(summary, summary->processes, clc_dictionary_key(clc_dictionary_at(texts, i))));
    clc_json_end_array(json);
}

static void write_in_progress(struct clc_json *json, const struct process_summary *process)
{
    clc_json_begin_object(json, "in_progress");
    clc_json_begin_array(json, "launches");
    for (size_t i = 0; i < process->launch_count; i++) {
        clc_json_begin_object(json, NULL);
        clc_json_unsigned(json, "id", process->launches[i].id);
        clc_json_string(json, "kernel", process->launches[i].name);
        clc_json_unsigned(json, "last_id", process->launches[i].last_id);
        clc_json_bool(json, "replayable", process->launches[i].replayable);
        clc_json_end_object(json);
    }
    clc_json_end_array(json);
    clc_json_begin_array(json, "calls");
    for (size_t i = 0; i < process->call_count; i++) {
        clc_json_begin_object(json, NULL);
        clc_json_unsigned(json, "id", process->calls[i].id);
        clc_json_string(json, "function", process->calls[i].name);
        clc_json_unsigned(json, "thread", process->calls[i].place);
        clc_json_end_object(json);
    }
    clc_json_end_array(json);
    clc_json_end_object(json);
}

static void write_failed_build(struct capture_summary *summary, struct clc_json *json,
                               const struct process_summary *process)
{
    if (process->failed_builds == 0) {
        clc_json_null(json, "first_failed_build");
        return;
    }
    clc_json_begin_object(json, "first_failed_build");
    clc_json_unsigned(json, "call", process->first_failed_build.call);
    clc_json_string(json, "error", process->first_failed_build.error);
    clc_json_string(json, "log", shown(summary, process, process->first_failed_build.log));
    clc_json_end_object(json);
}

static void write_process(struct capture_summary *summary, struct clc_json *json,
                          const struct process_summary *process)
{
    const struct clc_stream_info *info = &process->info;
    clc_json_begin_object(json, NULL);
    clc_json_unsigned(json, "process", info->number);
    clc_json_unsigned(json, "pid", info->process->pid);
    clc_json_unsigned(json, "calls", info->calls);
    clc_json_unsigned(json, "launches", info->launches);
    clc_json_unsigned(json, "saved_launches", process->saved);
    clc_json_unsigned(json, "unfinished_launches", process->unfinished);
    clc_json_unsigned(json, "failed_launches", process->failed);
    clc_json_unsigned(json, "builds", process->builds);
    clc_json_unsigned(json, "failed_builds", process->failed_builds);
    write_failed_build(summary, json, process);
    clc_json_unsigned(json, "binary_builds", process->binary_builds);
    write_command(summary, json, info->process->arguments, info->process->argument_count);
    clc_json_string(json, "host", summary->for_sharing ? "" : info->process->host);
    clc_json_string(json, "rank", *info->process->rank ? info->process->rank : NULL);
    clc_json_unsigned(json, "duration_ns", info->last_ns - info->first_ns);
    clc_json_string(json, "incomplete", shown(summary, process, summary_incomplete(info)));
    clc_long_run_json(info, json);
    write_in_progress(json, process);
    clc_json_end_object(json);
}

/* `id` is null where the capture cannot tell one launch. */
static void write_fault(struct clc_json *json, const struct process_summary *process)
{
    if (!process) {
        clc_json_null(json, "fault");
        return;
    }
    const struct clc_fault *fault = &process->fault;
    struct clc_buffer text = {0};
    clc_fault_describe(fault, &text);
    clc_json_begin_object(json, "fault");
    clc_json_unsigned(json, "process", process->info.number);
    bool single = fault->suspects[0].launch_count == 1;
    if (single)
        clc_json_unsigned(json, "id", fault->suspects[0].first);
    else
        clc_json_null(json, "id");
    clc_json_string(json, "kernel", single ? fault->suspects[0].name : NULL);
    clc_json_string(json, "kind", fault->what ? "fault" : "hang");
    clc_json_string(json, "text", clc_buffer_text(&text));
    clc_json_begin_array(json, "suspects");
    for (const struct clc_suspect *at = fault->suspects; at < fault->suspects + fault->count;
         at++) {
        clc_json_begin_object(json, NULL);
        clc_json_unsigned(json, "call", at->call);
        if (at->launch_count) {
            clc_json_unsigned(json, "id", at->first);
            clc_json_unsigned(json, "last_id", at->last);
        }
        clc_json_end_object(json);
    }
    clc_json_end_array(json);
    clc_json_end_object(json);
    clc_buffer_free(&text);
}

static void write_kernel(struct capture_summary *summary, struct clc_json *json,
                         const struct total *kernel)
{
    clc_json_begin_object(json, NULL);
    clc_json_string(json, "name", names_readable(&summary->names, total_name(kernel)));
    clc_json_string(json, "kernel", total_name(kernel));
    total_write_json(json, kernel);
    total_write_choice(json, kernel);
    clc_json_end_object(json);
}

void summary_write_json(struct capture_summary *summary, struct clc_json *json)
{
    const struct clc_run *run = clc_capture_run(summary->capture);
    write_fault(json, summary->faulty);
    clc_json_bool(json, "complete", !summary->damage && clc_capture_complete(summary->capture));
    write_command(summary, json, run->command, run->command_count);
    clc_json_string(json, "ending", *run->ending ? run->ending : NULL);
    clc_json_unsigned(json, "size_bytes", summary->bytes);
    clc_json_unsigned(json, "ordered_launches", summary->ordered);
    write_keys(summary, json, "devices", &summary->devices);
    write_keys(summary, json, "notes", &summary->notes);
    clc_json_begin_array(json, "processes");
    for (size_t i = 0; i < summary->process_count; i++)
        write_process(summary, json, &summary->processes[i]);
    clc_json_end_array(json);
    clc_json_begin_array(json, "kernels");
    for (size_t i = 0; i < summary->kernels.count; i++)
        write_kernel(summary, json, clc_dictionary_at(&summary->kernels, i));
    clc_json_end_array(json);
}

clc_status summary_print_json(struct capture_summary *summary)
{
    struct clc_json json = {.out = stdout};
    clc_json_begin_object(&json, NULL);
    summary_write_json(summary, &json);
    clc_json_raw(&json, "nans", summary->numbers_json ? summary->numbers_json : "null");
    clc_json_end_object(&json);
    if (clc_capture_process_count(summary->capture) == 0)
        clc_print_note("%s", clc_why_empty(summary->capture));
    return clc_ok();
}
