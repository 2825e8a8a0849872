/* Presents one outcome: as text, as JSON, as a test case and as an exit code. */
#include "tools/clreplay/report.h"

#include "analysis/share/private.h"
#include "base/text/escape.h"
#include "base/text/human.h"
#include "base/text/terminal.h"
#include "tools/common/difference.h"

#include <string.h>

#define MAX_SHOWN_DIFFERENCES 8
#define MAX_LOG_LINES 20
#define MAX_LOG_LINE 500

static size_t differences_of(const struct outcome *outcome, const struct clc_difference **items)
{
    *items = (const void *)outcome->parts[OUTCOME_DIFFERENCES].data;
    return outcome->parts[OUTCOME_DIFFERENCES].size / sizeof **items;
}

static const char *explain_differences(const struct outcome *outcome, struct clc_buffer *out)
{
    const struct clc_difference *items = NULL;
    size_t count = differences_of(outcome, &items);
    clc_buffer_clear(out);
    for (size_t i = 0; i < count && i < MAX_SHOWN_DIFFERENCES; i++)
        clc_explain_difference(&items[i], 2, out);
    if (count > MAX_SHOWN_DIFFERENCES)
        clc_buffer_printf(out, "  and %zu more\n", count - MAX_SHOWN_DIFFERENCES);
    return clc_buffer_text(out);
}

void report_verdict(struct report *report, const char *subject, const struct outcome *outcome)
{
    static const enum clc_style styles[] = {CLC_STYLE_GOOD, CLC_STYLE_BAD, CLC_STYLE_WARNING,
                                            CLC_STYLE_BAD};
    const char *reason = outcome_text(outcome, OUTCOME_REASON);
    clc_clear_transient();
    clc_write_escaped(stdout, CLC_ESCAPE_LINE, subject);
    printf(": %s%s%s", clc_style(stdout, styles[outcome->facts.kind]),
           clc_verdict_name(outcome->facts.kind), clc_style(stdout, CLC_STYLE_PLAIN));
    if (reason) {
        printf(": ");
        clc_write_escaped(stdout, CLC_ESCAPE_TERMINAL, reason);
    }
    printf("\n");
    clc_write_escaped(stdout, CLC_ESCAPE_TERMINAL, explain_differences(outcome, &report->text));
    if (clc_repeat_text(outcome->facts.repeat))
        printf("  %s\n", clc_repeat_text(outcome->facts.repeat));
}

void report_json_verdict(struct clc_json *json, const struct outcome *outcome)
{
    const char *reason = outcome_text(outcome, OUTCOME_REASON);
    clc_json_string(json, "status", clc_verdict_name(outcome->facts.kind));
    if (reason)
        clc_json_string(json, "reason", reason);
    if (outcome->facts.repeat == CLC_REPEAT_DOWNSTREAM)
        clc_json_bool(json, "inputs_differed", true);
    else if (outcome->facts.repeat != CLC_REPEAT_NOT_RUN)
        clc_json_bool(json, "differs_from_itself", outcome->facts.repeat == CLC_REPEAT_VARIES);
    const struct clc_difference *items = NULL;
    size_t count = differences_of(outcome, &items);
    if (count == 0)
        return;
    clc_json_begin_array(json, "differences");
    for (size_t i = 0; i < count; i++) {
        clc_json_begin_object(json, NULL);
        clc_json_difference(json, &items[i]);
        clc_json_end_object(json);
    }
    clc_json_end_array(json);
}

void report_junit_case(struct report *report, struct clc_junit_case *test,
                       const struct outcome *outcome)
{
    static const enum clc_junit_result results[] = {CLC_JUNIT_PASSED, CLC_JUNIT_FAILED,
                                                    CLC_JUNIT_SKIPPED, CLC_JUNIT_ERROR};
    struct clc_buffer first = {0};
    const struct clc_difference *items = NULL;
    if (differences_of(outcome, &items))
        clc_describe_difference(items, &first);
    const char *reason = outcome_text(outcome, OUTCOME_REASON);
    const char *log = outcome_text(outcome, OUTCOME_BUILD_LOG);
    /* The file travels, and a compiler names the folders of this machine. */
    struct clc_arena arena = {0};
    if (log && *log && reason) {
        const struct clc_process here = {.directory = ""};
        log = clc_public_text(&here, log, &arena);
        reason = clc_public_text(&here, reason, &arena);
    }
    test->result = outcome->facts.unseen ? CLC_JUNIT_ERROR : results[outcome->facts.kind];
    if (test->message && test->result != CLC_JUNIT_ERROR)
        test->result = CLC_JUNIT_FAILED;
    test->duration_ns = outcome->facts.duration_ns;
    if (first.size || !test->message)
        test->message = reason || !first.size ? reason : clc_buffer_text(&first);
    test->details = first.size ? explain_differences(outcome, &report->text) : log;
    clc_junit_add(&report->junit, test);
    clc_buffer_free(&first);
    clc_arena_free(&arena);
}

void report_raise_exit(struct report *report, const struct outcome *outcome)
{
    struct clc_invocation *invocation = report->clreplay->invocation;
    if (outcome->facts.kind == CLC_VERDICT_DIFFERS || outcome->facts.slower)
        clc_raise_exit(invocation, CLC_EXIT_DIFFERS);
    if (outcome->facts.kind == CLC_VERDICT_FAILED || outcome->facts.unseen)
        clc_raise_exit(invocation, outcome->facts.crashed ? CLC_EXIT_CRASHED : CLC_EXIT_TROUBLE);
}

static const char *next_line(const char *text)
{
    text += strcspn(text, "\n");
    return text + (*text != '\0');
}

void report_build_log(const char *kernel, const char *log)
{
    clc_print_error("the program of kernel %s does not build:", kernel);
    size_t count = 0, shown = 0;
    for (const char *line = log; *line; line = next_line(line))
        count++;
    /* Warnings may come first, and in any number. */
    const char *line = count > MAX_LOG_LINES ? strstr(log, "error:") : NULL;
    for (line = line ? line : log; line > log && line[-1] != '\n';)
        line--;
    for (; *line && shown < MAX_LOG_LINES; line = next_line(line), shown++) {
        size_t length = strcspn(line, "\n");
        clc_write_escaped(
            stderr, CLC_ESCAPE_TERMINAL,
            clc_message("%.*s\n", length < MAX_LOG_LINE ? (int)length : MAX_LOG_LINE, line));
    }
    if (shown < count)
        fprintf(stderr, "and %s more, which --json has as build_log\n",
                clc_human_plural(count - shown, "line", "lines").text);
}
