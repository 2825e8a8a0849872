/* The report for a terminal: the first findings of each sort in full, and a count of the rest. */
#include "base/text/escape.h"
#include "base/text/human.h"
#include "base/text/terminal.h"
#include "format/digests.h"
#include "tools/cldiff/report.h"

#include <inttypes.h>

#define SHOWN_OF_A_KIND 5

static struct {
    const struct options *options;
    uint64_t seen[SUBJECT_COUNT][FINDING_KIND_COUNT], culprits, hidden;
    struct clc_buffer cause, next_step; /* of the first finding that explains later ones */
    bool cause_is_launch;
    struct clc_buffer line;
} text;

static clc_status open_text(struct options *options)
{
    text.options = options;
    return clc_ok();
}

static void print(enum clc_style style, enum clc_escape language)
{
    fputs(clc_style(stdout, style), stdout);
    clc_write_escaped(stdout, language, clc_buffer_text(&text.line));
    fputs(clc_style(stdout, CLC_STYLE_PLAIN), stdout);
    clc_buffer_clear(&text.line);
}

/* The input that the host, or else anything that is known, wrote. */
static size_t blamed_input(const struct finding *finding)
{
    size_t count = !finding->sources                       ? 0
                   : finding->inputs->count < MOST_SOURCES ? finding->inputs->count
                                                           : MOST_SOURCES;
    size_t blamed = SIZE_MAX;
    for (size_t i = count; i-- > 0;) {
        enum clc_author by = finding->sources[i].writers[ACTUAL].by;
        if (by && finding->inputs->items[i].argument >= 0 &&
            (by != CLC_BY_LAUNCH || blamed == SIZE_MAX))
            blamed = i;
    }
    return blamed;
}

/* The actual run died in it, which is why the later ones are missing. */
static bool never_ended(const struct finding *finding)
{
    if (finding->subject != OF_LAUNCH || finding->kind != FINDING_TROUBLE || !finding->sides)
        return false;
    const struct clc_launch_view *view = finding->sides[ACTUAL].view;
    return finding->sides[EXPECTED].view->has_outputs && view->has_inputs && !view->has_outputs &&
           (!view->finished || view->execution.status < 0);
}

static void note_cause(const struct finding *finding)
{
    struct clc_buffer *cause = &text.cause, *step = &text.next_step;
    bool of_launch = finding->subject == OF_LAUNCH;
    if (finding->kind < FINDING_DIFFERS ||
        (finding->kind > FINDING_ADDED && !never_ended(finding)) ||
        !(of_launch || finding->writers[ACTUAL].kernel) ||
        (cause->size && (text.cause_is_launch || !of_launch)))
        return;
    size_t input = of_launch && !is_culprit(finding) ? blamed_input(finding) : SIZE_MAX;
    const struct clc_difference *given = input == SIZE_MAX ? NULL : &finding->inputs->items[input];
    text.cause_is_launch = of_launch;
    clc_buffer_clear(cause);
    clc_buffer_clear(step);
    if (given) {
        describe_source(finding, input, ACTUAL, cause);
        clc_buffer_printf(cause, " gave a different input to ");
    }
    describe_title(finding, cause);
    if (!given) {
        clc_buffer_printf(cause, ": ");
        describe_verdict(finding, cause);
    }
    if (finding->sides && clc_has_digests(finding->sides[ACTUAL].reader)) {
        clc_buffer_printf(step, "clcapture --kernel %" PRIu64 " for each run, and then cldiff",
                          finding->actual_id);
        return;
    }
    clc_buffer_printf(step, "clinspect %s ", given ? "history" : "show");
    clc_escape(
        step, CLC_ESCAPE_SHELL,
        clc_capture_path(
            text.options->diff.captures[finding->kind == FINDING_MISSING ? EXPECTED : ACTUAL]));
    if (finding->process)
        clc_buffer_printf(step, " --process %u", finding->process);
    clc_buffer_printf(step, " --kernel %" PRIu64, finding->actual_id);
    if (given)
        clc_buffer_printf(step, " --arg %s",
                          clc_operand(finding->sides[EXPECTED].view, (size_t)given->argument).id);
    if (given && given->sample_count && given->samples->index >= 0)
        clc_buffer_printf(step, " --index %" PRId64, given->samples->index);
}

static bool is_shown(const struct finding *finding)
{
    uint64_t seen = ++text.seen[finding->subject][finding->kind];
    text.culprits += is_culprit(finding);
    if (text.options->all || seen == 1)
        return true;
    if (is_culprit(finding))
        return text.culprits <= SHOWN_OF_A_KIND;
    /* A diff comes only once, and may be the news that a second kernel changed. */
    for (const struct change *change = finding->changes; change; change = change->next)
        if (change->diff)
            return true;
    return seen <= SHOWN_OF_A_KIND &&
           !(finding->kind == FINDING_DIFFERS && finding->cause == CAUSE_INHERITED);
}

static clc_status add_text(const struct finding *finding)
{
    if (finding->kind == FINDING_SAME || (finding->kind == FINDING_SKIPPED && !text.options->all))
        return clc_ok();
    note_cause(finding);
    if (!is_shown(finding)) {
        text.hidden++;
        return clc_ok();
    }
    clc_clear_transient();
    describe_title(finding, &text.line);
    print(CLC_STYLE_BOLD, CLC_ESCAPE_LINE);
    fputs(": ", stdout);
    describe_verdict(finding, &text.line);
    print(is_culprit(finding) ? CLC_STYLE_BAD : CLC_STYLE_WARNING, CLC_ESCAPE_LINE);
    putchar('\n');
    describe_details(finding, &text.line);
    print(CLC_STYLE_PLAIN, CLC_ESCAPE_TERMINAL);
    return clc_ok();
}

static clc_status finish_text(const struct summary *summary, clc_status outcome)
{
    if (text.hidden)
        printf("... and %s more; --all shows every finding\n", clc_human_count(text.hidden).text);
    if (clc_failed(outcome))
        return clc_ok();
    if (text.cause.size) {
        fputs("First cause: ", stdout);
        clc_write_escaped(stdout, CLC_ESCAPE_LINE, clc_buffer_text(&text.cause));
        printf("\nLook at it with: %s\n", clc_buffer_text(&text.next_step));
    }
    bool good = !count_differences(summary) && !summary->totals[FINDING_TROUBLE];
    describe_summary(summary, &text.line);
    print(good ? CLC_STYLE_GOOD : CLC_STYLE_BAD, CLC_ESCAPE_LINE);
    putchar('\n');
    return clc_ok();
}

static void close_text(void)
{
    clc_buffer_free(&text.line);
    clc_buffer_free(&text.cause);
    clc_buffer_free(&text.next_step);
}

const struct report_format text_report = {open_text, add_text, finish_text, close_text};
