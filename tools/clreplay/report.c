#include "tools/clreplay/report.h"

#include "base/text/escape.h"
#include "base/text/human.h"
#include "base/text/kernel_name.h"
#include "base/text/terminal.h"
#include "tools/common/origin.h"

#include <inttypes.h>
#include <string.h>

/* Remembers `text`, and says whether it is other than the last one. */
static bool is_news(struct clc_buffer *latest, const char *text)
{
    if (!text || !*text || strcmp(clc_buffer_text(latest), text) == 0)
        return false;
    clc_buffer_clear(latest);
    clc_buffer_printf(latest, "%s", text);
    return true;
}

static struct {
    int count;
    char **words;
} command_line;
/* Whether --json was asked for, and no document has told of a failure. */
static bool json_owed;

void report_begin_again(void)
{
    for (int i = 1; i < command_line.count && strcmp(command_line.words[i], "--") != 0; i++)
        json_owed |= strcmp(command_line.words[i], "--json") == 0;
    clc_junit_begin(command_line.count, command_line.words, "clreplay");
}

void report_begin(int argc, char **argv)
{
    command_line.count = argc;
    command_line.words = argv;
    report_begin_again();
}

void report_failure(const char *message)
{
    struct clc_json json = {.out = stdout};
    if (json_owed) {
        clc_json_begin_object(&json, NULL);
        clc_json_begin_array(&json, "launches");
        clc_json_end_array(&json);
        clc_json_string(&json, "error", message);
        clc_json_end_object(&json);
    }
    clc_junit_abandon(message);
}

clc_status report_open(struct report *report)
{
    report->json = (struct clc_json){.out = stdout};
    return clc_junit_open(&report->junit, report->clreplay->options->comparison.junit, "clreplay");
}

static void start(struct report *report)
{
    if (!report->started && report->clreplay->options->json) {
        clc_json_begin_object(&report->json, NULL);
        clc_json_begin_array(&report->json, "launches");
    }
    report->started = true;
}

static const char *describe_slowdown(const struct clc_launch_view *view,
                                     const struct outcome *outcome)
{
    uint64_t recorded = 0;
    if (!outcome->facts.slower || !clc_launch_duration(view, &recorded))
        return NULL;
    return clc_message("slower: its best run took %s, and the recorded one %s",
                       clc_human_duration(outcome->facts.best_ns).text,
                       clc_human_duration(recorded).text);
}

static clc_status add_workbench(struct report *report, const struct clc_launch_view *view,
                                const struct outcome *outcome, struct clc_json *json)
{
    const struct clc_buffer *result = &outcome->parts[OUTCOME_WORKBENCH];
    if (!report->workbench || result->size == 0)
        return clc_ok();
    return workbench_report(report->workbench, view, clc_buffer_bytes(result), json);
}

static clc_status write_json(struct report *report, unsigned process,
                             const struct clc_launch_view *view, const struct outcome *outcome)
{
    struct clc_json *json = &report->json;
    const char *device = outcome_text(outcome, OUTCOME_DEVICE);
    const char *log = outcome_text(outcome, OUTCOME_BUILD_LOG);
    clc_json_begin_object(json, NULL);
    clc_json_unsigned(json, "process", process);
    clc_json_unsigned(json, "id", view->launch.id);
    clc_json_string(json, "kernel", view->kernel.name);
    clc_json_origin(json, &view->launch);
    report_json_verdict(json, outcome);
    if (device)
        clc_json_string(json, "device", device);
    if (outcome->facts.duration_ns)
        clc_json_unsigned(json, "duration_ns", outcome->facts.duration_ns);
    else if (outcome->facts.ran)
        clc_json_null(json, "duration_ns");
    if (outcome->facts.best_ns) {
        clc_json_bool(json, "slower", outcome->facts.slower);
        clc_json_unsigned(json, "best_ns", outcome->facts.best_ns);
    }
    if (log && *log)
        clc_json_string(json, "build_log", log);
    clc_status status = add_workbench(report, view, outcome, json);
    clc_json_end_object(json);
    return status;
}

static clc_status write_text(struct report *report, unsigned process,
                             const struct clc_launch_view *view, const struct outcome *outcome)
{
    const char *device = outcome_text(outcome, OUTCOME_DEVICE);
    clc_clear_transient();
    if (is_news(&report->device, device)) {
        printf("On ");
        clc_write_escaped(stdout, CLC_ESCAPE_LINE, device);
        printf(":\n");
    }
    char prefix[32] = "";
    if (clc_capture_process_count(report->clreplay->capture) > 1)
        snprintf(prefix, sizeof prefix, "process %u ", process);
    report_verdict(
        report,
        clc_message("%slaunch %" PRIu64 "%s%s", prefix, view->launch.id,
                    *view->kernel.name ? " " : "",
                    clc_launch_caption(&view->launch, clc_human_kernel(view->kernel.name).text)),
        outcome);
    const char *slowdown = describe_slowdown(view, outcome);
    if (slowdown)
        printf("  %s\n", slowdown);
    return add_workbench(report, view, outcome, NULL);
}

clc_status report_launch(struct report *report, unsigned process,
                         const struct clc_launch_view *view, const struct outcome *outcome)
{
    const char *log = outcome_text(outcome, OUTCOME_BUILD_LOG);
    if (is_news(&report->build_log, log))
        report_build_log(view->kernel.name, log);
    start(report);
    report->counts[outcome->facts.kind]++;
    report->slower += outcome->facts.slower;
    report->unseen += outcome->facts.unseen;
    report->unexplained |=
        outcome->facts.unexplained && outcome->facts.repeat != CLC_REPEAT_DOWNSTREAM;
    report->varies |= outcome->facts.unexplained && outcome->facts.repeat == CLC_REPEAT_VARIES;
    report->crashed |= outcome->facts.crashed;
    report->has_cuda |= view->launch.domain == CLC_DOMAIN_CUDA;
    report_raise_exit(report, outcome);
    struct clc_junit_case test = {.kernel = view->kernel.name,
                                  .process = process,
                                  .id = view->launch.id,
                                  .message = describe_slowdown(view, outcome)};
    const char *finding =
        report->workbench ? workbench_finding(report->workbench, view,
                                              clc_buffer_bytes(&outcome->parts[OUTCOME_WORKBENCH]))
                          : NULL;
    report->flagged += finding != NULL;
    test.message = test.message ? test.message : finding;
    bool plain = outcome->facts.kind == CLC_VERDICT_MATCH && !test.message &&
                 !workbench_profiles(report->workbench);
    report_junit_case(report, &test, outcome);
    if (report->clreplay->options->json)
        return write_json(report, process, view, outcome);
    return plain && report->clreplay->options->quiet ? clc_ok()
                                                     : write_text(report, process, view, outcome);
}

static uint64_t total_of(const uint64_t counts[CLC_VERDICT_KINDS])
{
    uint64_t total = 0;
    for (size_t i = 0; i < CLC_VERDICT_KINDS; i++)
        total += counts[i];
    return total;
}

bool report_counts(const char *one, const char *many, const uint64_t counts[CLC_VERDICT_KINDS])
{
    static const char *const plurals[] = {"match", "differ", "unchecked", "failed"};
    const char *separator = ":";
    clc_clear_transient();
    if (total_of(counts) == 0)
        return false;
    printf("%s", clc_human_plural(total_of(counts), one, many).text);
    for (size_t i = 0; i < CLC_VERDICT_KINDS; i++) {
        if (counts[i] == 0)
            continue;
        printf("%s %s %s", separator, clc_human_count(counts[i]).text,
               counts[i] == 1 ? clc_verdict_name(i) : plurals[i]);
        separator = ",";
    }
    return true;
}

static void write_totals(const struct report *report)
{
    if (!report_counts("launch", "launches", report->counts))
        return;
    if (report->slower)
        printf("; %s slower than allowed", clc_human_count(report->slower).text);
    if (report->flagged)
        printf("; %s with findings", clc_human_count(report->flagged).text);
    printf("\n");
}

struct clc_json *report_end_launches(struct report *report)
{
    start(report);
    if (!report->clreplay->options->json) {
        if (total_of(report->counts) > 1 || report->clreplay->options->quiet)
            write_totals(report);
        return NULL;
    }
    clc_json_end_array(&report->json);
    clc_json_begin_object(&report->json, "summary");
    for (size_t i = 0; i < CLC_VERDICT_KINDS; i++)
        clc_json_unsigned(&report->json, clc_verdict_name(i), report->counts[i]);
    clc_json_end_object(&report->json);
    return &report->json;
}

clc_status report_nothing_compared(const struct report *report, uint64_t selected,
                                   uint64_t unchecked)
{
    if (selected && !unchecked)
        return clc_fail(CLC_NOT_FOUND, "nothing was compared: no selected launch has saved memory");
    const char *why = unchecked ? "no launch has outputs to check"
                                : "this shard is empty, as there are more shards than launches";
    if (!report->clreplay->options->allow_empty)
        return clc_fail(CLC_NOT_FOUND, "nothing was compared: %s; --allow-empty accepts that", why);
    clc_print_note("nothing was compared: %s", why);
    return clc_ok();
}

clc_status report_close(struct report *report, clc_status status)
{
    status = clc_junit_commit(&report->junit, status);
    if (report->started && report->clreplay->options->json) {
        if (clc_failed(status))
            clc_json_string(&report->json, "error", status.message);
        clc_json_end_object(&report->json);
        json_owed = !clc_failed(status);
    }
    if (report->unexplained && !report->clreplay->options->workbench.check)
        clc_print_note("the device, driver and kernel are as recorded, so it may %sread "
                       "memory that is not its own or not set; try --check, or %s",
                       report->varies ? "race or " : "",
                       report->has_cuda ? "--in-process under compute-sanitizer" : "Oclgrind");
    if (report->crashed)
        clc_print_note("to see where a kernel crashes or hangs, replay it with --in-process under "
                       "%s",
                       report->has_cuda ? "compute-sanitizer or cuda-gdb" : "gdb or oclgrind");
    clc_junit_close(&report->junit);
    clc_buffer_free(&report->device);
    clc_buffer_free(&report->build_log);
    clc_buffer_free(&report->text);
    return status;
}
