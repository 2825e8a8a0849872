#include "replay/workbench/statistics.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void clc_samples_add(struct clc_samples *samples, double value)
{
    clc_buffer_append(&samples->storage, &value, sizeof value);
}

static size_t count_of(const struct clc_samples *samples)
{
    return samples->storage.size / sizeof(double);
}

static const double *values_of(const struct clc_samples *samples)
{
    return (const void *)samples->storage.data;
}

void clc_samples_free(struct clc_samples *samples)
{
    clc_buffer_free(&samples->storage);
}

static int ascending(const void *left, const void *right)
{
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a > b) - (a < b);
}

static double quantile(const double *sorted, size_t count, double share)
{
    double position = share * (double)(count - 1);
    size_t below = (size_t)position;
    if (below + 1 == count)
        return sorted[below];
    return sorted[below] + (sorted[below + 1] - sorted[below]) * (position - (double)below);
}

/* Each sample falls below the true median as a fair coin falls heads. This is the largest rank,
 * from 1, for which so few heads are rarer than `tail`; 0 where there is none. */
static size_t lower_rank(size_t count, double tail)
{
    double log_chance = -(double)count * log(2);
    double total = exp(log_chance);
    size_t rank = 0;
    while (total <= tail) {
        rank++;
        log_chance += log((double)(count - rank + 1) / (double)rank);
        total += exp(log_chance);
    }
    return rank;
}

clc_status clc_summarize(const struct clc_samples *samples, double confidence,
                         struct clc_summary *summary)
{
    size_t count = count_of(samples);
    *summary = (struct clc_summary){.count = count};
    CLC_TRY(clc_buffer_status(&samples->storage));
    if (count == 0)
        return clc_ok();
    double *sorted = malloc(count * sizeof *sorted);
    if (!sorted)
        return clc_no_memory();
    memcpy(sorted, values_of(samples), count * sizeof *sorted);
    qsort(sorted, count, sizeof *sorted, ascending);

    summary->min = sorted[0];
    summary->median = quantile(sorted, count, 0.5);
    summary->max = sorted[count - 1];
    if (summary->median > 0)
        summary->spread =
            (quantile(sorted, count, 0.75) - quantile(sorted, count, 0.25)) / summary->median;
    size_t rank = lower_rank(count, (1 - confidence) / 2);
    summary->bounded = rank > 0;
    summary->low = summary->bounded ? sorted[rank - 1] : summary->min;
    summary->high = summary->bounded ? sorted[count - rank] : summary->max;
    free(sorted);
    return clc_ok();
}

bool clc_summary_within(const struct clc_summary *summary, double share)
{
    return summary->bounded && summary->low >= summary->median * (1 - share) &&
           summary->high <= summary->median * (1 + share);
}

enum clc_change clc_speedup_change(const struct clc_summary *speedups)
{
    if (speedups->bounded && speedups->low > CLC_SMALLEST_SPEEDUP)
        return CLC_CHANGE_FASTER;
    if (speedups->bounded && speedups->high < 1 / CLC_SMALLEST_SPEEDUP)
        return CLC_CHANGE_SLOWER;
    return CLC_CHANGE_NONE;
}

struct clc_histogram clc_histogram_of(const struct clc_samples *samples,
                                      const struct clc_summary *summary)
{
    double fence = summary->median * (1 + 3 * summary->spread);
    double end = fence > summary->min ? fmin(summary->max, fence) : summary->max;
    struct clc_histogram histogram = {.start = summary->min,
                                      .width = (end - summary->min) / CLC_HISTOGRAM_BINS};
    const double *values = values_of(samples);
    for (size_t i = 0; i < count_of(samples); i++) {
        double bin = histogram.width > 0 ? (values[i] - histogram.start) / histogram.width : 0;
        histogram.counts[(size_t)fmin(bin, CLC_HISTOGRAM_BINS - 1)]++;
    }
    return histogram;
}
