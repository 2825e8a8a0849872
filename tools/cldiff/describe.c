/* Puts findings into words. */
#include "analysis/data/operand.h"
#include "analysis/share/stores.h"
#include "base/text/human.h"
#include "base/text/kernel_name.h"
#include "tools/cldiff/report.h"
#include "tools/common/difference.h"
#include "tools/common/writers.h"

#include <inttypes.h>
#include <string.h>

#define MAX_WHOLE_VALUE 80

void describe_title(const struct finding *finding, struct clc_buffer *out)
{
    if (finding->process)
        clc_buffer_printf(out, "process %u, ", finding->process);
    if (finding->subject == OF_PRINTED)
        clc_buffer_printf(out, "text printed by ");
    if (finding->subject == OF_READ_BACK && !finding->result->size)
        clc_buffer_printf(out, "%s",
                          *finding->result->function ? finding->result->function : "shared memory");
    else if (finding->subject == OF_READ_BACK)
        clc_buffer_printf(out, "read-back %" PRIu64 " (%s, %s)", finding->result->id,
                          *finding->result->function ? finding->result->function : "shared memory",
                          clc_human_plural(finding->result->size, "byte", "bytes").text);
    else if (finding->subject >= OF_ENDING)
        clc_buffer_printf(out, finding->subject == OF_ENDING ? "ending" : "whole run");
    else if (finding->kind == FINDING_SLOWER)
        clc_buffer_printf(out, "kernel %s", clc_human_kernel(finding->kernel).text);
    else if (finding->actual_id != finding->id)
        clc_buffer_printf(
            out, "launch %" PRIu64 " (%s, now launch %" PRIu64 ")", finding->id,
            clc_launch_caption(finding->launch, clc_human_kernel(finding->kernel).text),
            finding->actual_id);
    else
        clc_buffer_printf(
            out, "launch %" PRIu64 " (%s)", finding->id,
            clc_launch_caption(finding->launch, clc_human_kernel(finding->kernel).text));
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
    if (finding->kind != FINDING_DIFFERS)
        clc_buffer_printf(out, "%s", kinds[finding->kind]);
    else if (finding->subject == OF_ENDING)
        clc_buffer_printf(out, "expected '%s', got '%s'", finding->values[EXPECTED],
                          finding->values[ACTUAL]);
    else if (finding->subject == OF_PRINTED)
        clc_buffer_printf(out, "the lines differ");
    else if (finding->subject == OF_READ_BACK)
        clc_buffer_printf(out, "the app got different results");
    else
        clc_buffer_printf(out, "%s", causes[finding->cause]);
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

static void describe_writer(const struct finding *finding, enum side side, struct clc_buffer *out)
{
    static const char *const authors[] = {"nothing changed it", "",
                                          "an upload wrote it", "a copy wrote it",
                                          "a fill wrote it",    "the host wrote it"};
    const struct writer *writer = &finding->writers[side];
    bool printed = finding->subject == OF_PRINTED;
    clc_buffer_printf(out, "  in the %s run, ", side == EXPECTED ? "expected" : "actual");
    if (writer->by != CLC_BY_LAUNCH)
        clc_buffer_printf(out, "%s%s", authors[writer->by < CLC_COUNT(authors) ? writer->by : 0],
                          writer->kernel ? "; it was last given to " : "");
    else if (!printed)
        clc_buffer_printf(out, "it was last written by %s",
                          writer->kernel ? "" : "a launch that was left out");
    if (writer->kernel)
        clc_buffer_printf(
            out, "launch %" PRIu64 " (%s)", writer->id,
            clc_launch_caption(writer->launch, clc_human_kernel(writer->kernel).text));
    if (writer->kernel && writer->argument >= 0 && clc_names_inner_pointer(writer->name))
        clc_buffer_printf(out, ", argument %s", writer->name);
    else if (writer->kernel && writer->argument >= 0)
        clc_buffer_printf(
            out, *writer->name ? ", argument %" PRId64 " (%s)" : ", argument %" PRId64 "%s",
            writer->argument, writer->name);
    if (printed && finding->values[side])
        clc_buffer_printf(out, " printed '%s'", finding->values[side]);
    clc_buffer_printf(out, "%s\n", writer->kept ? ", which left this element as it was" : "");
}

bool describe_source(const struct finding *finding, size_t input, enum side side,
                     struct clc_buffer *out)
{
    const struct input_source *source =
        finding->sources && input < MOST_SOURCES ? &finding->sources[input] : NULL;
    if (!source || (!source->writers[side].by && !source->writers[side].certain))
        return false;
    clc_describe_writers(&source->writers[side], &source->copied[side], out);
    return true;
}

static void describe_sources(const struct finding *finding, size_t input, struct clc_buffer *out)
{
    struct clc_buffer texts[2] = {0};
    bool known[] = {describe_source(finding, input, EXPECTED, &texts[EXPECTED]),
                    describe_source(finding, input, ACTUAL, &texts[ACTUAL])};
    bool alike = strcmp(clc_buffer_text(&texts[EXPECTED]), clc_buffer_text(&texts[ACTUAL])) == 0;
    for (enum side side = EXPECTED; side <= ACTUAL; side++) {
        if (known[side] && !(alike && side == EXPECTED))
            clc_buffer_printf(out, "    in %s, that was written by %s\n",
                              alike              ? "both runs"
                              : side == EXPECTED ? "the expected run"
                                                 : "the actual run",
                              clc_buffer_text(&texts[side]));
        clc_buffer_free(&texts[side]);
    }
}

/* Inputs that count as equal may still differ where nothing wrote. Says so, for memory that the
 * launch left alone or else for the rest. */
static bool describe_junk(const struct finding *finding, bool written, struct clc_buffer *out)
{
    const struct clc_launch_view *views[] = {finding->sides[EXPECTED].view,
                                             finding->sides[ACTUAL].view};
    size_t count = 0;
    for (size_t i = 0; i < views[0]->launch.argument_count && i < views[1]->launch.argument_count;
         i++) {
        const struct clc_launch_memory *memory[2];
        for (enum side side = EXPECTED; side <= ACTUAL; side++)
            memory[side] =
                clc_launch_memory(views[side], views[side]->launch.arguments[i].allocation);
        if (memory[0] && memory[1] && memory[0]->before.unwritten_count &&
            !clc_content_equal(&memory[0]->before.content, &memory[1]->before.content) &&
            clc_content_equal(&memory[0]->before.content, &memory[0]->after) != written &&
            !clc_only_stores(finding->sides[EXPECTED].reader, views[0], i))
            clc_buffer_printf(out, "%s %zu (%s)",
                              count++ ? "," : "  bytes that nothing wrote differ in argument", i,
                              clc_launch_parameter(views[0], i)->name);
    }
    if (count)
        clc_buffer_printf(out, ", so the kernel may read those\n");
    return count;
}

void describe_circumstances(const struct finding *finding, struct clc_buffer *out)
{
    for (enum side side = EXPECTED; side <= ACTUAL; side++)
        if (finding->writers[side].known)
            describe_writer(finding, side, out);
    for (size_t i = 0; finding->inputs && finding->outputs && i < finding->inputs->count; i++) {
        const struct clc_difference *shown = &finding->outputs->items[0];
        if (!shown->written && shown->argument == finding->inputs->items[i].argument) {
            describe_sources(finding, i, out);
            continue;
        }
        clc_buffer_printf(out, "  before the launch, ");
        clc_describe_difference(&finding->inputs->items[i], out);
        clc_buffer_printf(out, "\n");
        describe_sources(finding, i, out);
    }
    for (const struct change *change = finding->changes; change; change = change->next)
        describe_change(change, out);
    if (is_culprit(finding) && finding->cause == CAUSE_CULPRIT && !finding->changes &&
        !describe_junk(finding, false, out) && !describe_junk(finding, true, out))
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

static void describe_counts(const struct summary *summary, enum subject subject,
                            struct clc_buffer *out)
{
    static const char *const nouns[][2] = {
        {"launch", "launches"}, {"read-back", "read-backs"}, {"printed text", "printed texts"}};
    const uint64_t *kinds = summary->counts[subject], *causes = summary->causes;
    bool timed = subject == OF_LAUNCH && summary->times_only;
    clc_buffer_printf(out, "%s %s",
                      clc_human_plural(timed ? summary->timed : count_compared(summary, subject),
                                       nouns[subject][0], nouns[subject][1])
                          .text,
                      timed ? "timed" : "compared");
    add_count(out, kinds[FINDING_DIFFERS], "differs", "differ");
    uint64_t culprits = causes[CAUSE_CULPRIT] + causes[CAUSE_AMPLIFIED];
    if (subject == OF_LAUNCH && kinds[FINDING_DIFFERS] > causes[CAUSE_UNKNOWN])
        clc_buffer_printf(out, " (%s, %s with different inputs)",
                          clc_human_plural(culprits, "culprit", "culprits").text,
                          clc_human_count(causes[CAUSE_INHERITED] + causes[CAUSE_HOST]).text);
    add_count(out, kinds[FINDING_MISSING], "missing", "missing");
    add_count(out, kinds[FINDING_ADDED], "added", "added");
    add_count(out, kinds[FINDING_SLOWER], "kernel is slower", "kernels are slower");
    add_count(out, kinds[FINDING_TROUBLE], "could not be compared", "could not be compared");
    add_count(out, kinds[FINDING_SKIPPED], "skipped", "skipped");
}

void describe_summary(const struct summary *summary, struct clc_buffer *out)
{
    static const uint64_t none[FINDING_KIND_COUNT];
    const char *separator = ": ";
    clc_buffer_printf(out, "%s",
                      count_differences(summary)         ? "different"
                      : summary->totals[FINDING_TROUBLE] ? "incomplete"
                      : summary->times_only              ? "no slower"
                      : summary->tolerated               ? "same within the rules"
                                                         : "same");
    for (enum subject subject = OF_LAUNCH; subject < OF_ENDING; subject++) {
        if (memcmp(summary->counts[subject], none, sizeof none) == 0)
            continue;
        clc_buffer_printf(out, "%s", separator);
        describe_counts(summary, subject, out);
        separator = "; ";
    }
    if (summary->counts[OF_ENDING][FINDING_DIFFERS])
        clc_buffer_printf(out, "%sthe endings differ", separator);
}
