/* Presents what a trace has besides launches: read-backs, totals and times. */
#include "tools/clreplay/trace.h"

#include "base/text/human.h"
#include "base/text/terminal.h"

#include <inttypes.h>
#include <string.h>

/* For JSON. Its outcome follows it, packed. */
struct listed_transfer {
    unsigned process;
    const char *function;
    uint64_t call;
};

clc_status trace_report_transfer(struct report *report, struct trace_totals *totals,
                                 unsigned process, const struct clc_step *step,
                                 const struct outcome *outcome)
{
    totals->transfers[outcome->facts.kind]++;
    report_raise_exit(report, outcome);
    char subject[160], prefix[32] = "";
    if (clc_capture_process_count(report->clreplay->capture) > 1)
        snprintf(prefix, sizeof prefix, "process %u ", process);
    snprintf(subject, sizeof subject, "%scall %" PRIu64 " %s", prefix, step->call, step->name);
    struct clc_junit_case test = {.kernel = step->name, .name = subject};
    if (outcome->facts.kind == CLC_VERDICT_DIFFERS)
        test.message = "the app read other bytes";
    report_junit_case(report, &test, outcome);
    if (!report->clreplay->options->json) {
        if (outcome->facts.kind != CLC_VERDICT_MATCH || !report->clreplay->options->quiet)
            report_verdict(report, subject, outcome);
        return clc_ok();
    }
    struct listed_transfer listed = {process, step->name, step->call};
    clc_buffer_append(&totals->listed, &listed, sizeof listed);
    outcome_pack(outcome, &totals->listed);
    return clc_buffer_status(&totals->listed);
}

static void write_transfers(struct clc_json *json, const struct trace_totals *totals)
{
    struct outcome outcome = {0};
    struct listed_transfer listed;
    clc_json_begin_array(json, "transfers");
    for (struct clc_bytes in = clc_buffer_bytes(&totals->listed); in.size > sizeof listed;) {
        memcpy(&listed, in.data, sizeof listed);
        in = (struct clc_bytes){in.data + sizeof listed, in.size - sizeof listed};
        if (clc_failed(outcome_unpack(&in, &outcome)))
            break;
        clc_json_begin_object(json, NULL);
        clc_json_unsigned(json, "process", listed.process);
        clc_json_unsigned(json, "call", listed.call);
        clc_json_string(json, "function", listed.function);
        clc_json_unsigned(json, "bytes", outcome.facts.bytes);
        report_json_verdict(json, &outcome);
        clc_json_end_object(json);
    }
    clc_json_end_array(json);
    outcome_free(&outcome);
}

static void write_edits(struct clc_json *json, const struct trace_edits *edits)
{
    clc_json_begin_object(json, "edits");
    clc_json_unsigned(json, "launches", edits->launches);
    if (edits->host_read)
        clc_json_unsigned(json, "host_read_call", edits->host_read);
    if (edits->host_wrote)
        clc_json_unsigned(json, "host_wrote_call", edits->host_wrote);
    clc_json_end_object(json);
}

static void write_json(struct clc_json *json, const struct trace_totals *totals,
                       const struct clc_summary *passes)
{
    write_transfers(json, totals);
    clc_json_begin_object(json, "trace");
    clc_json_unsigned(json, "commands", totals->commands);
    clc_json_unsigned(json, "left_out", totals->left_out);
    clc_json_unsigned(json, "uploaded_bytes", totals->uploaded_bytes);
    clc_json_unsigned(json, "read_bytes", totals->read_bytes);
    clc_json_unsigned(json, "kernel_ns", totals->kernel_ns);
    clc_json_unsigned(json, "recorded_kernel_ns", totals->recorded_kernel_ns);
    clc_json_unsigned(json, "transfer_ns", totals->transfer_ns);
    if (totals->edits.launches)
        write_edits(json, &totals->edits);
    if (passes->count) {
        clc_json_begin_object(json, "profile");
        clc_json_unsigned(json, "runs", passes->count);
        clc_json_unsigned(json, "queues", totals->queues);
        clc_json_bool(json, "read_the_same", !totals->unsteady);
        clc_json_unsigned(json, "min_ns", (uint64_t)passes->min);
        clc_json_unsigned(json, "median_ns", (uint64_t)passes->median);
        clc_json_unsigned(json, "max_ns", (uint64_t)passes->max);
        clc_json_end_object(json);
    }
    clc_json_end_object(json);
}

static void write_text(const struct trace_totals *totals, const struct clc_summary *passes)
{
    if (report_counts("transfer checked", "transfers checked", totals->transfers))
        printf("\n");
    printf("%s: kernels took %s (recorded: %s), transfers %s (%s up, %s down)\n",
           clc_human_plural(totals->commands, "command", "commands").text,
           clc_human_duration(totals->kernel_ns).text,
           clc_human_duration(totals->recorded_kernel_ns).text,
           clc_human_duration(totals->transfer_ns).text,
           clc_human_size(totals->uploaded_bytes).text, clc_human_size(totals->read_bytes).text);
    const struct trace_edits *edits = &totals->edits;
    if (edits->launches && edits->last_read)
        printf("with %s changed, the last read-back (call %" PRIu64 "): %s\n",
               clc_human_plural(edits->launches, "launch", "launches").text, edits->last_read,
               clc_verdict_name(edits->last_verdict));
    if (passes->count)
        printf("%s on %s: min %s, median %s, max %s\n",
               clc_human_plural(passes->count, "timed run", "timed runs").text,
               clc_human_plural(totals->queues, "queue", "queues").text,
               clc_human_duration((uint64_t)passes->min).text,
               clc_human_duration((uint64_t)passes->median).text,
               clc_human_duration((uint64_t)passes->max).text);
}

/* A trace has none of the app's own code. */
static void tell_doubts(const struct clreplay *clreplay, const struct trace_edits *edits)
{
    if (edits->host_read)
        clc_print_note("the app would get other bytes from call %" PRIu64 ", but its later uploads "
                       "and arguments are the recorded ones; 'clcapture --replace' runs the app "
                       "itself with a changed kernel",
                       edits->host_read);
    if (edits->host_wrote)
        clc_print_note("by call %" PRIu64 " the host had written to mapped or shared memory that "
                       "the edit changed; its recorded bytes may hide some of the change",
                       edits->host_wrote);
    /* A changed output has been reported. A changed input that was lost again has not. */
    if (edits->host_wrote && clreplay->options->workbench.arguments.count &&
        !clreplay->invocation->exit_code)
        clc_raise_exit(clreplay->invocation, CLC_EXIT_TROUBLE);
}

clc_status trace_report_totals(struct report *report, const struct trace_totals *totals)
{
    struct clc_summary passes = {0};
    clc_status status = clc_summarize(&totals->passes, CLC_MEDIAN_CONFIDENCE, &passes);
    struct clc_json *json = report_end_launches(report);
    if (json)
        write_json(json, totals, &passes);
    else
        write_text(totals, &passes);
    tell_doubts(report->clreplay, &totals->edits);
    if (totals->unsteady)
        clc_print_note("a timed run read back other bytes than the checked one: a kernel may not "
                       "be deterministic, or the app's queues may race");
    return status;
}

void trace_totals_free(struct trace_totals *totals)
{
    clc_buffer_free(&totals->listed);
    clc_samples_free(&totals->passes);
}
