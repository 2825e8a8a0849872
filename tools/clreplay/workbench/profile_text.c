#include "tools/clreplay/workbench.h"

#include "base/text/escape.h"
#include "base/text/terminal.h"

#include <inttypes.h>
#include <math.h>

#define LABEL "  %-12s"
#define BAR_WIDTH 40
#define MIN_HISTOGRAM_RUNS 10

struct clc_human human_ns(double ns)
{
    return clc_human_duration((uint64_t)llround(ns));
}

void times_as_text(const char *label, const struct clc_summary *times)
{
    printf(LABEL "median %s%s%s, min %s, max %s, %s\n", label, clc_style(stdout, CLC_STYLE_BOLD),
           human_ns(times->median).text, clc_style(stdout, CLC_STYLE_PLAIN),
           human_ns(times->min).text, human_ns(times->max).text,
           clc_human_plural(times->count, "run", "runs").text);
}

void speedup_as_text(const struct clc_summary *speedup)
{
    static const char *const words[] = {[CLC_CHANGE_NONE] = "no significant difference",
                                        [CLC_CHANGE_FASTER] = "faster",
                                        [CLC_CHANGE_SLOWER] = "slower"};
    static const enum clc_style styles[] = {[CLC_CHANGE_NONE] = CLC_STYLE_BOLD,
                                            [CLC_CHANGE_FASTER] = CLC_STYLE_GOOD,
                                            [CLC_CHANGE_SLOWER] = CLC_STYLE_BAD};
    if (!speedup->count) {
        printf(LABEL "none is given, as the variant is not known to be right\n", "speed-up");
        return;
    }
    enum clc_change change = clc_speedup_change(speedup);
    printf(LABEL "%.2fx, %s%s%s (", "speed-up", speedup->median, clc_style(stdout, styles[change]),
           words[change], clc_style(stdout, CLC_STYLE_PLAIN));
    if (speedup->bounded)
        printf("%.0f%% interval %.2fx to %.2fx", 100 * CLC_SPEEDUP_CONFIDENCE, speedup->low,
               speedup->high);
    else
        printf("too few runs for an interval");
    if (speedup->bounded && change == CLC_CHANGE_NONE && (speedup->low > 1 || speedup->high < 1))
        printf("; under %.0f%% does not count", 100 * (CLC_SMALLEST_SPEEDUP - 1));
    puts(")");
}

static void print_certainty(const struct clc_measurement *measurement)
{
    const struct clc_summary *times = &measurement->timing.times;
    printf(LABEL "%.1f%%; ", "spread", 100 * times->spread);
    if (times->bounded)
        printf("%.0f%% interval of the median %s to %s", 100 * CLC_MEDIAN_CONFIDENCE,
               human_ns(times->low).text, human_ns(times->high).text);
    else
        printf("too few runs for an interval");
    puts(measurement->stop == CLC_STOP_BUDGET ? "; not stable within the budget" : "");
}

static void print_histogram(const struct clc_histogram *histogram)
{
    size_t tallest = 1;
    for (size_t i = 0; i < CLC_HISTOGRAM_BINS; i++)
        tallest = histogram->counts[i] > tallest ? histogram->counts[i] : tallest;
    for (size_t i = 0; i < CLC_HISTOGRAM_BINS; i++) {
        printf(LABEL "%9s%c ", "", human_ns(histogram->start + histogram->width * (double)i).text,
               i == CLC_HISTOGRAM_BINS - 1 ? '+' : ' ');
        for (size_t drawn = 0; drawn * tallest < histogram->counts[i] * BAR_WIDTH; drawn++)
            putchar('#');
        printf("%s%zu\n", histogram->counts[i] ? " " : "", histogram->counts[i]);
    }
}

static void print_work_groups(const struct clc_resources *resources)
{
    const struct clc_ranges *ranges = &resources->ranges;
    uint64_t size = clc_volume(ranges->local);
    if (!size) {
        printf(LABEL "left to the runtime; the kernel allows %" PRIu64
                     " work-items and prefers a multiple of %" PRIu64 "\n",
               "work-group", resources->limits.max_group_size,
               resources->limits.preferred_multiple);
        return;
    }
    printf(LABEL "%s, which is %" PRIu64 " of the %" PRIu64 " work-items allowed", "work-group",
           clc_human_shape(ranges->local, ranges->dimensions).text, size,
           resources->limits.max_group_size);
    if (resources->limits.preferred_multiple && size % resources->limits.preferred_multiple)
        printf(", and no multiple of the preferred %" PRIu64, resources->limits.preferred_multiple);
    uint64_t groups[3];
    for (size_t i = 0; i < 3; i++)
        groups[i] = (ranges->global[i] + ranges->local[i] - 1) / ranges->local[i];
    printf("\n" LABEL "%s for %s\n", "",
           clc_human_plural(clc_volume(groups), "group", "groups").text,
           clc_human_plural(resources->compute_units, "compute unit", "compute units").text);
}

static void print_resources(const struct clc_resources *resources)
{
    printf(LABEL "%s in reach, %s of it writable\n", "memory",
           clc_human_size(resources->bytes).text, clc_human_size(resources->writable_bytes).text);
    print_work_groups(resources);
    printf(LABEL "%s of %s for each group\n", "local",
           clc_human_size(resources->limits.local_memory).text,
           clc_human_size(resources->limits.max_local_memory).text);
    printf(LABEL "%s for each work-item\n", "private",
           clc_human_size(resources->limits.private_memory).text);
}

static void print_count(size_t counter, double value)
{
    enum clc_unit unit = clc_counter_at(counter)->unit;
    if (unit == CLC_UNIT_RATIO)
        printf("%.3g", value);
    else if (unit == CLC_UNIT_SHARE)
        printf("%.1f%%", 100 * value);
    else if (unit == CLC_UNIT_NS)
        printf("%s", human_ns(value).text);
    else if (unit == CLC_UNIT_BYTES)
        printf("%s", clc_human_size((uint64_t)llround(value)).text);
    else
        printf("%s", clc_human_count((uint64_t)llround(value)).text);
}

static void print_counters(const struct clc_measurement *measurement)
{
    const struct clc_timing *timing = &measurement->timing, *original = &measurement->original;
    const char *label = "counters", *said = NULL;
    for (size_t i = 0; i < CLC_COUNTER_COUNT; i++) {
        if (!(measurement->counters >> i & 1))
            continue;
        printf(LABEL "%-18s", label, clc_counter_at(i)->name);
        label = "";
        if (timing->absent[i]) {
            printf("absent: %s\n", timing->absent[i] == said ? "likewise" : timing->absent[i]);
            said = timing->absent[i];
            continue;
        }
        print_count(i, timing->counters[i]);
        if (measurement->paired && !original->absent[i]) {
            printf(", against the original's ");
            print_count(i, original->counters[i]);
        }
        putchar('\n');
    }
    if (timing->limit)
        printf(LABEL "%s\n", "limit", timing->limit);
    if (original->limit && original->limit != timing->limit)
        printf(LABEL "the original's: %s\n", timing->limit ? "" : "limit", original->limit);
}

static void print_spots(const char *label, const struct clc_hot_spot *spots)
{
    for (size_t i = 0; i < CLC_HOT_SPOTS && spots[i].share > 0; i++) {
        printf(LABEL "%3.0f%%  ", i ? "" : label, 100 * spots[i].share);
        clc_write_escaped(stdout, CLC_ESCAPE_LINE, spots[i].name);
        putchar('\n');
    }
}

static void print_hot_spots(const struct clc_hot_spots *hot)
{
    if (hot->absent)
        printf(LABEL "absent: %s\n", "samples", hot->absent);
    else if (hot->samples)
        printf(LABEL "%" PRIu64 "%s\n", "samples", hot->samples,
               hot->lines_unoptimized  ? "; the lines are those of a build without optimisation"
               : hot->lines->share > 0 ? ""
                                       : "; the runtime gives no source lines for them");
    print_spots("functions", hot->functions);
    print_spots("lines", hot->lines);
}

void profile_as_text(const struct workbench *workbench, const struct clc_launch_view *view,
                     const struct examination *facts)
{
    const struct clc_measurement *measurement = &facts->measurement;
    const struct clc_summary *times = &measurement->timing.times;
    times_as_text(measurement->paired       ? "variant"
                  : workbench->measure.cold ? "cold time"
                                            : "time",
                  times);
    if (workbench->detailed) {
        print_certainty(measurement);
        if (clc_is_terminal(stdout) && times->count >= MIN_HISTOGRAM_RUNS)
            print_histogram(&measurement->timing.histogram);
    }
    if (measurement->paired) {
        times_as_text("original", &measurement->original.times);
        speedup_as_text(&measurement->speedup);
    }
    uint64_t recorded;
    if (clc_launch_duration(view, &recorded))
        printf(LABEL "%s in the app\n", "recorded", clc_human_duration(recorded).text);
    if (facts->discrepancy && workbench->detailed)
        printf(LABEL "%s\n", "", facts->discrepancy);
    uint64_t moved = workbench->options->bytes;
    if (moved)
        printf(LABEL "%.4g GB/s for the %s of --bytes\n", "bandwidth",
               (double)moved / times->median, clc_human_size(moved).text);
    if (workbench->detailed)
        print_resources(&facts->resources);
    print_counters(measurement);
    print_hot_spots(&facts->hot);
}

void findings_as_text(const struct clc_launch_view *view, const struct examined *examined)
{
    if (examined->facts.finding_count == 0)
        printf(LABEL "nothing %sfound in %s\n", "check", examined->facts.matched ? "" : "else ",
               clc_human_plural(examined->facts.checked_runs, "run", "runs").text);
    if (examined->facts.untyped)
        printf(LABEL "NaN and Inf%s, in %s of no known type; give one with --type\n", "not checked",
               examined->facts.edited ? ", and perturbed inputs" : "",
               clc_human_plural(examined->facts.untyped, "argument", "arguments").text);
    if (examined->facts.unsettled)
        printf(LABEL "whether it makes NaN or Inf: it needs those that it is given\n",
               "not checked");
    for (size_t i = 0; i < examined->facts.finding_count; i++) {
        printf("%s" LABEL "%s", clc_style(stdout, CLC_STYLE_BAD), "finding",
               clc_style(stdout, CLC_STYLE_PLAIN));
        clc_write_escaped(stdout, CLC_ESCAPE_LINE, clc_finding_text(&examined->findings[i], view));
        putchar('\n');
    }
}
