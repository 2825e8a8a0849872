/* The report for a terminal: the first findings of each sort in full, and a count of the rest. */
#include "base/text/escape.h"
#include "base/text/human.h"
#include "base/text/terminal.h"
#include "tools/cldiff/report.h"

#include <inttypes.h>

#define SHOWN_OF_A_KIND 5

static struct {
    const struct options *options;
    uint64_t seen[SUBJECT_COUNT][FINDING_KIND_COUNT], culprits, hidden;
    struct finding first; /* only its numbers: the first culprit, or else the first to differ */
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

static bool is_shown(const struct finding *finding)
{
    uint64_t seen = ++text.seen[finding->subject][finding->kind];
    text.culprits += is_culprit(finding);
    if (finding->kind == FINDING_DIFFERS && (finding->sides || finding->writers[ACTUAL].kernel) &&
        (!text.first.kind || (is_culprit(finding) && text.culprits == 1)))
        text.first = *finding;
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

static void suggest_next_step(const struct finding *first, const char *path)
{
    fputs("Look at it with: clinspect show ", stdout);
    clc_write_escaped(stdout, CLC_ESCAPE_SHELL, path);
    if (first->process)
        printf(" --process %u", first->process);
    printf(" --kernel %" PRIu64 "\n", first->actual_id);
}

static clc_status finish_text(const struct summary *summary, clc_status outcome)
{
    if (text.hidden)
        printf("... and %s more; --all shows every finding\n", clc_human_count(text.hidden).text);
    if (clc_failed(outcome))
        return clc_ok();
    if (text.first.kind)
        suggest_next_step(&text.first, text.options->actual);
    bool good = !count_differences(summary) && !summary->totals[FINDING_TROUBLE];
    describe_summary(summary, &text.line);
    print(good ? CLC_STYLE_GOOD : CLC_STYLE_BAD, CLC_ESCAPE_LINE);
    putchar('\n');
    return clc_ok();
}

static void close_text(void)
{
    clc_buffer_free(&text.line);
}

const struct report_format text_report = {open_text, add_text, finish_text, close_text};
