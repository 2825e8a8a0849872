#include "analysis/timeline/busy.h"

#include "base/sort.h"

enum {
    MOST_INTERVALS = 1 << 19,
    RECENT = MOST_INTERVALS / 8
};

static void sort(struct busy *busy)
{
    busy->intervals = (void *)busy->storage.data;
    busy->count = clc_sort(&busy->storage, sizeof *busy->intervals, clc_by_first_number);
}

/* Gaps between the most recent intervals stay open, because a late command may yet fill them. */
static void merge(struct busy *busy, uint64_t closed_gap_ns)
{
    size_t kept = 0;
    for (size_t i = 0; i < busy->count; i++) {
        struct interval next = busy->intervals[i], *last = kept ? &busy->intervals[kept - 1] : NULL;
        uint64_t gap = last && next.start_ns > last->end_ns ? next.start_ns - last->end_ns : 0;
        if (!last || gap > (i + RECENT < busy->count ? closed_gap_ns : 0)) {
            busy->intervals[kept++] = next;
            continue;
        }
        busy->closed_ns += gap;
        if (next.end_ns > last->end_ns)
            last->end_ns = next.end_ns;
    }
    busy->count = kept;
    busy->storage.size = kept * sizeof *busy->intervals;
}

void busy_add(struct busy *busy, uint64_t start_ns, uint64_t end_ns)
{
    clc_buffer_append(&busy->storage, &(struct interval){start_ns, end_ns},
                      sizeof(struct interval));
    if (busy->storage.size < MOST_INTERVALS * sizeof(struct interval))
        return;
    sort(busy);
    for (uint64_t gap_ns = 0; busy->count > MOST_INTERVALS / 2; gap_ns = gap_ns * 2 + 1)
        merge(busy, gap_ns);
}

clc_status busy_finish(struct busy *busy)
{
    sort(busy);
    merge(busy, 0);
    busy->busy_ns = 0 - busy->closed_ns;
    for (size_t i = 0; i < busy->count; i++)
        busy->busy_ns += busy->intervals[i].end_ns - busy->intervals[i].start_ns;
    return clc_buffer_status(&busy->storage);
}

static int against_time(const void *key, const void *item)
{
    const struct interval *interval = item;
    uint64_t time_ns = *(const uint64_t *)key;
    return time_ns < interval->start_ns ? -1 : time_ns >= interval->end_ns;
}

bool busy_at(const struct busy *busy, uint64_t time_ns)
{
    return busy->count &&
           bsearch(&time_ns, busy->intervals, busy->count, sizeof *busy->intervals, against_time);
}

void busy_free(struct busy *busy)
{
    clc_buffer_free(&busy->storage);
    *busy = (struct busy){0};
}
