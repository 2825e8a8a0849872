#include "analysis/timeline/clock.h"

#include "base/sort.h"

static const uint64_t unbounded = (uint64_t)1 << 60;

static int64_t difference(uint64_t a, uint64_t b)
{
    return (int64_t)(a - b);
}

/* Where a driver gives no time of queueing, all we know is that the start came after the enqueue.
 */
static struct clc_clock_anchor anchor_of(const struct clc_command *command)
{
    bool stamped = command->queued_ns && command->queued_ns <= command->start_ns;
    uint64_t device_ns = stamped ? command->queued_ns : command->start_ns;
    uint64_t width =
        stamped && command->host_span_ns < unbounded ? command->host_span_ns : unbounded;
    return (struct clc_clock_anchor){device_ns, command->host_ns - device_ns, width, .used = true};
}

static bool is_tighter(const struct clc_clock_anchor *a, const struct clc_clock_anchor *b)
{
    return a->width < b->width || (a->width == b->width && difference(a->least, b->least) > 0);
}

void clc_clock_observe(struct clc_clock *clock, const struct clc_command *command)
{
    if (!command->timed || !command->host_ns)
        return;
    struct clc_clock_anchor anchor = anchor_of(command);
    clock->differs |= 0 - anchor.least >
                      (anchor.width < unbounded ? anchor.width : clock->last_ns - command->host_ns);

    uint64_t length = (clock->last_ns - clock->first_ns) / CLC_CLOCK_STRETCHES + 1;
    uint64_t stretch =
        command->host_ns > clock->first_ns ? (command->host_ns - clock->first_ns) / length : 0;
    struct clc_clock_anchor *best =
        &clock->anchors[stretch < CLC_CLOCK_STRETCHES ? stretch : CLC_CLOCK_STRETCHES - 1];
    if (!best->used || is_tighter(&anchor, best))
        *best = anchor;
}

/* Either bend may be NULL; beyond the last one the offset stays as it is. */
static uint64_t offset_between(const struct clc_clock_anchor *before,
                               const struct clc_clock_anchor *after, uint64_t device_ns)
{
    if (!before || !after || after->device_ns == before->device_ns)
        return before ? before->offset : after ? after->offset : 0;
    double part =
        (double)(device_ns - before->device_ns) / (double)(after->device_ns - before->device_ns);
    double change = (double)difference(after->offset, before->offset) * part;
    return before->offset + (change > -0x1p62 && change < 0x1p62 ? (uint64_t)(int64_t)change : 0);
}

/* Bends the line at the anchor from `first` up to `end` that it misses by most, and so on. A bend
 * lies `margin` inside its anchor's bounds, because a wide anchor says little about where. */
static void bend(struct clc_clock *clock, size_t first, size_t end, uint64_t margin)
{
    const struct clc_clock_anchor *before = first ? &clock->anchors[first - 1] : NULL;
    const struct clc_clock_anchor *after = end < clock->count ? &clock->anchors[end] : NULL;
    size_t worst = end;
    uint64_t worst_miss = 0, offset = 0;
    for (size_t i = first; i < end; i++) {
        const struct clc_clock_anchor *anchor = &clock->anchors[i];
        uint64_t above = offset_between(before, after, anchor->device_ns) - anchor->least;
        bool too_low = (int64_t)above < 0;
        uint64_t miss = too_low ? 0 - above : above > anchor->width ? above - anchor->width : 0;
        if (miss > worst_miss) {
            worst = i;
            worst_miss = miss;
            offset = anchor->least + (too_low ? margin : anchor->width - margin);
        }
    }
    if (worst == end)
        return;
    clock->anchors[worst].bend = true;
    clock->anchors[worst].offset = offset;
    bend(clock, first, worst, margin);
    bend(clock, worst + 1, end, margin);
}

static void keep(struct clc_clock *clock, size_t count, bool only_bends)
{
    clock->count = 0;
    for (size_t i = 0; i < count; i++)
        if (only_bends ? clock->anchors[i].bend : clock->anchors[i].used)
            clock->anchors[clock->count++] = clock->anchors[i];
}

void clc_clock_fit(struct clc_clock *clock)
{
    if (!clock->differs)
        return;
    keep(clock, CLC_CLOCK_STRETCHES, false);
    qsort(clock->anchors, clock->count, sizeof *clock->anchors, clc_by_first_number);
    size_t tightest = 0;
    for (size_t i = 1; i < clock->count; i++)
        if (is_tighter(&clock->anchors[i], &clock->anchors[tightest]))
            tightest = i;
    struct clc_clock_anchor *anchor = &clock->anchors[tightest];
    uint64_t margin = anchor->width < unbounded ? anchor->width / 2 : 0;
    anchor->bend = true;
    anchor->offset = anchor->least + margin;
    bend(clock, 0, tightest, margin);
    bend(clock, tightest + 1, clock->count, margin);
    keep(clock, clock->count, true);
}

uint64_t clc_clock_start(const struct clc_clock *clock, const struct clc_command *command)
{
    size_t low = 0, high = clock->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (clock->anchors[middle].device_ns <= command->start_ns)
            low = middle + 1;
        else
            high = middle;
    }
    uint64_t start =
        command->start_ns + offset_between(low ? &clock->anchors[low - 1] : NULL,
                                           low < clock->count ? &clock->anchors[low] : NULL,
                                           command->start_ns);
    return difference(start, command->host_ns) > 0 ? start : command->host_ns;
}
