#include "analysis/timeline/program.h"
#include "base/text/escape.h"
#include "base/text/kernel_name.h"
#include "tools/clinspect/summary/print.h"
#include "tools/common/long_run.h"
#include "tools/common/table.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>

enum {
    LISTED_KERNELS = 10,
    LISTED_PROCESSES = 16
};

CLC_PRINTF(2, 3) static void print_fact(const char *label, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text;
    if (vasprintf(&text, format, arguments) < 0)
        text = NULL;
    va_end(arguments);
    printf("%s%-12s%s", clc_style(stdout, CLC_STYLE_BOLD), label,
           clc_style(stdout, CLC_STYLE_PLAIN));
    clc_write_escaped(stdout, CLC_ESCAPE_LINE, text ? text : format);
    putchar('\n');
    free(text);
}

void process_command(struct clc_buffer *out, const char *program, struct clc_capture *capture,
                     const char *path, unsigned process)
{
    clc_buffer_printf(out, "%s ", program);
    clc_escape(out, CLC_ESCAPE_SHELL, path);
    if (clc_capture_process_count(capture) > 1)
        clc_buffer_printf(out, " --process %u", process);
}

static void append_command(struct clc_buffer *out, const char *const *words, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        clc_buffer_append(out, " ", i > 0);
        clc_escape(out, CLC_ESCAPE_SHELL, words[i]);
    }
}

static void print_faults(const struct capture_summary *summary)
{
    for (size_t i = 0; i < summary->process_count; i++) {
        const struct process_summary *process = &summary->processes[i];
        struct clc_buffer text = {0};
        if (!process->fault.count)
            continue;
        if (clc_capture_process_count(summary->capture) > 1)
            clc_buffer_printf(&text, "process %u: ", process->info.number);
        clc_fault_describe(&process->fault, &text);
        print_fact(process->fault.what ? "Fault" : "Hang", "%s", clc_buffer_text(&text));
        clc_buffer_free(&text);
    }
}

static bool has_digests(const struct capture_summary *summary)
{
    return summary->processes[0].info.process->memory_mode == CLC_MEMORY_DIGESTS;
}

static void print_overview(const struct capture_summary *summary)
{
    const struct clc_run *run = clc_capture_run(summary->capture);
    struct clc_buffer command = {0};
    append_command(&command, run->command, run->command_count);
    if (*run->ending)
        clc_buffer_printf(&command, "  (%s)", run->ending);
    print_fact("Command", "%s", clc_buffer_text(&command));
    clc_buffer_free(&command);
    for (size_t i = 0; i < summary->devices.count; i++)
        print_fact(i ? "" : "Device", "%s",
                   (const char *)clc_dictionary_key(clc_dictionary_at(&summary->devices, i)));
    if (summary->process_count == 0)
        return;
    bool complete = !summary->damage && clc_capture_complete(summary->capture);
    print_fact("Recorded", "%s and %s, %s with %s",
               clc_human_plural(summary->calls, "call", "calls").text,
               clc_human_plural(summary->launches, "launch", "launches").text,
               clc_human_count(summary->saved).text, has_digests(summary) ? "digests" : "memory");
    print_fact("Size", "%s, %s", clc_human_size(summary->bytes).text,
               complete ? "complete" : "incomplete");
}

static void print_trouble(struct capture_summary *summary, const struct process_summary *process)
{
    char who[32] = "";
    if (clc_capture_process_count(summary->capture) > 1)
        snprintf(who, sizeof who, "process %u: ", process->info.number);
    struct clc_buffer kept = {0}, stopped = {0};
    if (clc_describe_window(&process->info, &kept))
        print_fact("Kept", "%s%s", who, clc_buffer_text(&kept));
    if (clc_describe_stop(&process->info, &stopped))
        print_fact("Stopped", "%s%s", who, clc_buffer_text(&stopped));
    clc_buffer_free(&kept);
    clc_buffer_free(&stopped);
    if (summary_incomplete(&process->info))
        print_fact("Incomplete", "%s%s", who, summary_incomplete(&process->info));
    for (size_t i = 0; !process->fault.count && i < process->launch_count; i++) {
        const struct in_progress *launch = &process->launches[i];
        struct clc_human shown = clc_human_kernel(names_readable(&summary->names, launch->name));
        const char *name = shown.text;
        if (launch->last_id == launch->id)
            print_fact("In progress", "%slaunch %" PRIu64 " (%s) had not finished", who, launch->id,
                       name);
        else
            print_fact("In progress",
                       "%slaunch %" PRIu64 " (%s) or a later one: none from there to %" PRIu64
                       " on its queue was seen to finish",
                       who, launch->id, name, launch->last_id);
    }
    for (size_t i = 0; i < process->call_count; i++)
        print_fact("In progress", "%scall %" PRIu64 " (%s) on thread %" PRIu64 " had not returned",
                   who, process->calls[i].id, process->calls[i].name, process->calls[i].place);
    if (process->failed && !process->fault.what)
        print_fact("Failed", "%s%s on the device", who,
                   clc_human_plural(process->failed, "launch", "launches").text);
    if (process->failed_builds) {
        const struct failed_build *build = &process->first_failed_build;
        print_fact("Failed", "%s%s, %sin call %" PRIu64 "; %s", who,
                   clc_human_plural(process->failed_builds, "build", "builds").text,
                   process->failed_builds > 1 ? "the first " : "", build->call,
                   *build->error ? "--json has its whole log" : "its log is empty");
        if (*build->error)
            print_fact("", "%s", build->error);
    }
}

static void print_notes(struct capture_summary *summary)
{
    for (size_t i = 0; i < summary->process_count; i++)
        print_trouble(summary, &summary->processes[i]);
    if (summary->numbers)
        print_fact("Numbers", "%s", summary->numbers);
    for (size_t i = 0; i < summary->unsupported.count; i++) {
        const uint64_t *count = clc_dictionary_at(&summary->unsupported, i);
        print_fact("Note", "%s cannot be replayed: %s",
                   clc_human_plural(*count, "launch", "launches").text,
                   (const char *)clc_dictionary_key(count));
    }
    for (size_t i = 0; i < summary->notes.count; i++)
        print_fact("Note", "%s",
                   (const char *)clc_dictionary_key(clc_dictionary_at(&summary->notes, i)));
    if (summary->binary_builds) {
        print_fact("Note", "%s loaded from a binary: no source, and tied to this kind of device.",
                   clc_human_plural(summary->binary_builds, "program was", "programs were").text);
        print_fact("", "%s", cached_binary_advice);
    }
}

static clc_status print_processes(const struct capture_summary *summary)
{
    bool ranks = false;
    for (size_t i = 0; i < summary->process_count; i++)
        ranks |= *summary->processes[i].info.process->rank != '\0';
    const struct clc_column columns[] = {
        {"Process", true, false}, {"Pid", true, false},   {"Rank", true, !ranks},
        {"Host", false, !ranks},  {"Calls", true, false}, {"Launches", true, false},
        {.title = "Command"},
    };
    struct clc_table table = CLC_TABLE(columns, 0);
    putchar('\n');
    for (size_t i = 0; i < summary->process_count && i < LISTED_PROCESSES; i++) {
        const struct clc_stream_info *info = &summary->processes[i].info;
        struct clc_buffer command = {0};
        append_command(&command, info->process->arguments, info->process->argument_count);
        clc_table_cell(&table, "%u", info->number);
        clc_table_cell(&table, "%" PRIu64, info->process->pid);
        clc_table_cell(&table, "%s", info->process->rank);
        clc_table_cell(&table, "%s", info->process->host);
        clc_table_cell(&table, "%s", clc_human_count(info->calls).text);
        clc_table_cell(&table, "%s", clc_human_count(info->launches).text);
        clc_table_cell(&table, "%.100s", clc_buffer_text(&command));
        clc_buffer_free(&command);
    }
    CLC_TRY(clc_table_end(&table));
    if (summary->process_count > LISTED_PROCESSES)
        printf("and %zu more; --json lists them all\n", summary->process_count - LISTED_PROCESSES);
    return clc_ok();
}

static clc_status print_kernels(struct capture_summary *summary)
{
    const struct clc_column columns[] = {
        {.title = "Kernel"},      {"Launches", true, false},
        {"Total", true, false},   {"Share", true, false},
        {"Mean", true, false},    {"Process", true, summary->process_count == 1},
        {"Look at", true, false},
    };
    struct clc_table table = CLC_TABLE(columns, 0);
    uint64_t sum = totals_sum(&summary->kernels);
    putchar('\n');
    for (size_t i = 0; i < summary->kernels.count && i < LISTED_KERNELS; i++) {
        const struct total *kernel = clc_dictionary_at(&summary->kernels, i);
        clc_table_cell(&table, "%s",
                       clc_human_kernel(names_readable(&summary->names, total_name(kernel))).text);
        clc_table_cell(&table, "%s", clc_human_count(kernel->count).text);
        clc_table_cell(&table, "%s", kernel->timed ? clc_human_duration(kernel->ns).text : "-");
        clc_table_cell(&table, "%.1f%%", percent(kernel->ns, sum));
        clc_table_cell(&table, "%s",
                       kernel->timed ? clc_human_duration(total_mean(kernel)).text : "-");
        clc_table_cell(&table, "%u", kernel->choice.process);
        clc_table_cell(&table, "%" PRIu64, kernel->choice.id);
    }
    CLC_TRY(clc_table_end(&table));
    if (summary->kernels.count > LISTED_KERNELS)
        printf("and %zu more; 'clinspect stats' lists them\n",
               summary->kernels.count - LISTED_KERNELS);
    return clc_ok();
}

/* Ends the row whose command is in `command`. */
static void suggest(struct clc_table *table, struct clc_buffer *command, const char *options,
                    const char *purpose)
{
    clc_table_cell(table, "%s%s", clc_buffer_text(command), options);
    clc_table_cell(table, "# %s", purpose);
    clc_buffer_free(command);
}

/* A launch that was running when its process died matters more than a slow one. */
static struct launch_choice choose_launch(const struct capture_summary *summary, bool *died)
{
    for (size_t i = 0; i < summary->process_count; i++) {
        const struct process_summary *process = &summary->processes[i];
        if (process->info.stopped)
            return (struct launch_choice){process->info.number, process->info.stop.launch, 0, true};
        *died = process->launch_count && !process->info.ended;
        if (*died)
            return (struct launch_choice){process->info.number, process->launches[0].id, 0,
                                          process->launches[0].replayable};
    }
    for (size_t i = 0; i < summary->kernels.count; i++) {
        const struct total *kernel = clc_dictionary_at(&summary->kernels, i);
        if (kernel->choice.saved)
            return kernel->choice;
    }
    return ((const struct total *)clc_dictionary_at(&summary->kernels, 0))->choice;
}

static void launch_command(struct clc_buffer *out, const char *program, struct clc_capture *capture,
                           unsigned process, uint64_t launch)
{
    process_command(out, program, capture, clc_capture_path(capture), process);
    clc_buffer_printf(out, " --kernel %" PRIu64, launch);
}

static void suggest_for_launch(struct clc_table *table, const struct capture_summary *summary)
{
    const struct clc_run *run = clc_capture_run(summary->capture);
    struct clc_buffer command = {0};
    bool died = false;
    struct launch_choice launch = choose_launch(summary, &died);
    launch_command(&command, "clinspect show", summary->capture, launch.process, launch.id);
    suggest(table, &command, "", died ? "the first unfinished launch" : "its arguments");
    if (launch.saved && !has_digests(summary)) {
        launch_command(&command, "clreplay", summary->capture, launch.process, launch.id);
        suggest(table, &command, died ? " --check" : " --profile",
                died ? "run it alone, and look for bad writes" : "run it alone, and time it");
    } else if ((summary->saved == 0 || has_digests(summary)) && summary->savable &&
               run->command_count) {
        clc_buffer_printf(&command, "clcapture -o launch%" PRIu64 " --kernel %" PRIu64 "%s -- ",
                          launch.id, launch.id, died ? "-" : "");
        append_command(&command, run->command, run->command_count);
        suggest(table, &command, "", "save its memory, to replay it");
    }
}

static void suggest_for_fault(struct clc_table *table, const struct capture_summary *summary)
{
    const struct process_summary *process = summary->faulty;
    const struct clc_suspect *suspect = process->fault.suspects;
    const struct clc_run *run = clc_capture_run(summary->capture);
    struct clc_buffer command = {0};
    unsigned number = process->info.number;
    if (suspect->launch_count == 1) {
        launch_command(&command, "clinspect show", summary->capture, number, suspect->first);
        suggest(table, &command, "", "its arguments");
    }
    if (process->fault_replayable) {
        launch_command(&command, "clreplay", summary->capture, number, suspect->first);
        suggest(table, &command, process->fault.what ? "" : " --timeout 10", "run it alone");
        launch_command(&command,
                       process->fault.what ? "compute-sanitizer clreplay"
                                           : "cuda-gdb --args clreplay",
                       summary->capture, number, suspect->first);
        suggest(table, &command, " --in-process", "find the line");
    } else if (run->command_count) {
        clc_buffer_printf(&command, "clcapture -o fault --kernel %" PRIu64, suspect->first);
        if (suspect->last > suspect->first)
            clc_buffer_printf(&command, "-%" PRIu64, suspect->last);
        clc_buffer_printf(&command, " -- ");
        append_command(&command, run->command, run->command_count);
        suggest(table, &command, "",
                suspect->launch_count > 1 ? "run those one by one, to name it"
                                          : "save its memory, to replay it");
    }
}

static clc_status print_next_steps(const struct capture_summary *summary)
{
    static const struct clc_column columns[] = {{0}, {0}};
    struct clc_table table = CLC_TABLE(columns, 2);
    clc_print_heading("Try next");
    struct clc_buffer command = {0};
    bool ran = summary->kernels.count;
    if (summary->faulty && summary->faulty->fault.suspects[0].launch_count)
        suggest_for_fault(&table, summary);
    else if (ran)
        suggest_for_launch(&table, summary);
    if (summary->suggests_nans) {
        clc_buffer_printf(&command, "clinspect nans ");
        clc_escape(&command, CLC_ESCAPE_SHELL, clc_capture_path(summary->capture));
        suggest(&table, &command, "", "where NaN and Inf came from");
    }
    clc_buffer_printf(&command, "clinspect %s ", ran ? "stats" : "calls");
    clc_escape(&command, CLC_ESCAPE_SHELL, clc_capture_path(summary->capture));
    suggest(&table, &command, "",
            ran ? "where the time went" : "no kernel ran; see what the app did");
    return clc_table_end(&table);
}

clc_status summary_print(struct capture_summary *summary)
{
    print_faults(summary);
    print_overview(summary);
    if (clc_capture_process_count(summary->capture) == 0) {
        printf("\nThe capture is empty: %s.\n", clc_why_empty(summary->capture));
        return clc_ok();
    }
    print_notes(summary);
    if (summary->process_count > 1)
        CLC_TRY(print_processes(summary));
    if (summary->kernels.count)
        CLC_TRY(print_kernels(summary));
    return print_next_steps(summary);
}
