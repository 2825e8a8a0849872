#include "tools/cldiff/finding.h"

#include "format/text/human.h"
#include "tools/common/difference.h"

#include <inttypes.h>
#include <string.h>

#define MAX_WHOLE_VALUE 80

uint64_t count_differences(const struct summary *summary)
{
    uint64_t count = 0;
    for (enum finding_kind kind = 0; kind < FINDING_KIND_COUNT; kind++)
        count += is_difference(kind) ? summary->kinds[kind] : 0;
    return count;
}

void describe_title(const struct finding *finding, struct clc_buffer *out)
{
    if (finding->process)
        clc_buffer_printf(out, "process %u, ", finding->process);
    if (finding->kind == FINDING_SLOWER)
        clc_buffer_printf(out, "kernel %s", finding->kernel);
    else if (finding->actual_id != finding->id)
        clc_buffer_printf(out, "launch %" PRIu64 " (%s, now launch %" PRIu64 ")", finding->id,
                          finding->kernel, finding->actual_id);
    else
        clc_buffer_printf(out, "launch %" PRIu64 " (%s)", finding->id, finding->kernel);
}

void describe_verdict(const struct finding *finding, struct clc_buffer *out)
{
    static const char *const kinds[] = {
        [FINDING_SAME] = "same",
        [FINDING_MISSING] = "missing from the actual capture",
        [FINDING_ADDED] = "added in the actual capture",
        [FINDING_SLOWER] = "slower",
        [FINDING_SKIPPED] = "not compared",
        [FINDING_TROUBLE] = "cannot be compared",
    };
    static const char *const causes[] = {
        [CAUSE_CULPRIT] = "culprit, with equal inputs and different outputs",
        [CAUSE_AMPLIFIED] = "culprit, with inputs that pass the rules and outputs that do not",
        [CAUSE_INHERITED] = "inherited different inputs",
        [CAUSE_HOST] = "was given different inputs, by the host or by work that was not compared",
        [CAUSE_UNKNOWN] = "the results differ",
    };
    clc_buffer_printf(out, "%s",
                      finding->kind == FINDING_DIFFERS ? causes[finding->cause]
                                                       : kinds[finding->kind]);
    if (finding->note)
        clc_buffer_printf(out, "; %s", finding->note);
}

/* Libraries pass hundreds of characters of build options, of which one word changes. */
static void describe_values(const char *const values[2], struct clc_buffer *out)
{
    size_t sizes[] = {strlen(values[0]), strlen(values[1])}, head = 0, tail = 0;
    size_t shorter = sizes[0] < sizes[1] ? sizes[0] : sizes[1];
    bool is_long = sizes[0] > MAX_WHOLE_VALUE || sizes[1] > MAX_WHOLE_VALUE;
    for (size_t i = 0; is_long && i < shorter && values[0][i] == values[1][i]; i++)
        head = values[0][i] == ' ' && i > 0 ? i : head;
    for (size_t i = 1;
         is_long && head + i <= shorter && values[0][sizes[0] - i] == values[1][sizes[1] - i]; i++)
        tail = values[0][sizes[0] - i] == ' ' ? i : tail;
    for (size_t i = 0; i < 2; i++)
        clc_buffer_printf(out, " %s '%s%.*s%s'", i ? "to" : "from", head ? "..." : "",
                          (int)(sizes[i] - head - tail), values[i] + head, tail ? " ..." : "");
}

static void describe_change(const struct change *change, struct clc_buffer *out)
{
    clc_buffer_printf(out, "  %s changed", change->what);
    if (change->expected)
        describe_values((const char *[]){change->expected, change->actual}, out);
    clc_buffer_printf(out, "%s\n", change->diff ? ":" : "");
    for (const char *line = change->diff; line && *line;) {
        size_t size = strcspn(line, "\n");
        clc_buffer_printf(out, "    %.*s\n", (int)size, line);
        line += size + (line[size] == '\n');
    }
}

void describe_circumstances(const struct finding *finding, struct clc_buffer *out)
{
    for (size_t i = 0; finding->inputs && finding->outputs && i < finding->inputs->count; i++) {
        const struct clc_difference *shown = &finding->outputs->items[0];
        if (!shown->written && shown->argument == finding->inputs->items[i].argument)
            continue;
        clc_buffer_printf(out, "  before the launch, ");
        clc_describe_difference(&finding->inputs->items[i], out);
        clc_buffer_printf(out, "\n");
    }
    for (const struct change *change = finding->changes; change; change = change->next)
        describe_change(change, out);
    if (is_culprit(finding) && finding->cause == CAUSE_CULPRIT && !finding->changes)
        clc_buffer_printf(out,
                          "  the source, options, arguments, ranges and device are the same, so "
                          "the kernel may not be deterministic\n");
}

void describe_details(const struct finding *finding, struct clc_buffer *out)
{
    for (size_t i = 0; finding->outputs && i < finding->outputs->count; i++)
        if (i == 0 || finding->outputs->items[i].written)
            clc_explain_difference(&finding->outputs->items[i], 2, out);
    describe_circumstances(finding, out);
}

static void add_count(struct clc_buffer *out, uint64_t count, const char *one, const char *many)
{
    if (count)
        clc_buffer_printf(out, ", %s", clc_human_plural(count, one, many).text);
}

void describe_summary(const struct summary *summary, struct clc_buffer *out)
{
    const uint64_t *kinds = summary->kinds, *causes = summary->causes;
    const char *verdict = count_differences(summary) ? "different"
                          : kinds[FINDING_TROUBLE]   ? "incomplete"
                          : !summary->compared       ? "no slower"
                          : summary->tolerated       ? "same within the rules"
                                                     : "same";
    bool only_timed = !summary->compared && summary->timed;
    clc_buffer_printf(
        out, "%s: %s %s", verdict,
        clc_human_plural(only_timed ? summary->timed : summary->compared, "launch", "launches")
            .text,
        only_timed ? "timed" : "compared");
    add_count(out, kinds[FINDING_DIFFERS], "differs", "differ");
    uint64_t culprits = causes[CAUSE_CULPRIT] + causes[CAUSE_AMPLIFIED];
    if (kinds[FINDING_DIFFERS] > causes[CAUSE_UNKNOWN])
        clc_buffer_printf(out, " (%s, %s with different inputs)",
                          clc_human_plural(culprits, "culprit", "culprits").text,
                          clc_human_count(causes[CAUSE_INHERITED] + causes[CAUSE_HOST]).text);
    add_count(out, kinds[FINDING_MISSING], "missing", "missing");
    add_count(out, kinds[FINDING_ADDED], "added", "added");
    add_count(out, kinds[FINDING_SLOWER], "kernel is slower", "kernels are slower");
    add_count(out, kinds[FINDING_TROUBLE], "could not be compared", "could not be compared");
    add_count(out, kinds[FINDING_SKIPPED], "skipped", "skipped");
}
