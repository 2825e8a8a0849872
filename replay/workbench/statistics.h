/* Summarises run times without assuming how they are distributed: times have long tails, so
 * everything here rests on ranks. Any thread may call these functions. */
#ifndef CLC_REPLAY_WORKBENCH_STATISTICS_H
#define CLC_REPLAY_WORKBENCH_STATISTICS_H

#include "base/buffer.h"

#define CLC_MEDIAN_CONFIDENCE 0.95
#define CLC_SPEEDUP_CONFIDENCE 0.99
/* Where code and data happen to lie moves a time by this much, however often it is measured. */
#define CLC_SMALLEST_SPEEDUP 1.03

/* Zero-initialise it. Running out of memory is remembered, as by any buffer. */
struct clc_samples {
    struct clc_buffer storage;
};

void clc_samples_add(struct clc_samples *samples, double value);
void clc_samples_free(struct clc_samples *samples);

struct clc_summary {
    size_t count;
    double min, median, max;
    double spread; /* the interquartile range, as a share of the median */
    /* The interval that holds the true median. Not `bounded`: too few samples to give one. */
    bool bounded;
    double low, high;
};

/* All zero where there are no samples. */
CLC_CHECKED clc_status clc_summarize(const struct clc_samples *samples, double confidence,
                                     struct clc_summary *summary);
/* Whether the interval lies within this share of the median on both sides. */
bool clc_summary_within(const struct clc_summary *summary, double share);

enum clc_change {
    CLC_CHANGE_NONE, /* no significant difference */
    CLC_CHANGE_FASTER,
    CLC_CHANGE_SLOWER,
};

/* Judges a summary of speed-ups, each from one pair of neighbouring runs. */
enum clc_change clc_speedup_change(const struct clc_summary *speedups);

#define CLC_HISTOGRAM_BINS 8

/* Bins of equal width from the minimum. The last also takes the far outliers, which would
 * otherwise squeeze all the other runs into the first. */
struct clc_histogram {
    double start, width;
    size_t counts[CLC_HISTOGRAM_BINS];
};

struct clc_histogram clc_histogram_of(const struct clc_samples *samples,
                                      const struct clc_summary *summary);

#endif
