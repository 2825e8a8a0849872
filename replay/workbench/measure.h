/* Times a job, alone or against another. Inputs are restored before every run.
 * One thread at a time. */
#ifndef CLC_REPLAY_WORKBENCH_MEASURE_H
#define CLC_REPLAY_WORKBENCH_MEASURE_H

#include "replay/engine/job.h"
#include "replay/workbench/counters.h"
#include "replay/workbench/statistics.h"

/* A median is stable once its interval lies within this share of it. */
#define CLC_STABLE_SHARE 0.01

struct clc_measure_options {
    uint64_t runs;      /* exactly this many; 0: until it is stable or the budget ends */
    double budget;      /* seconds */
    bool need_interval; /* go past the budget for the few runs that an interval takes */
    double hopeless_ns; /* give up once it is plainly slower than this; 0: never */
    bool cold;
    clc_counter_set counters;
};

enum clc_stop {
    CLC_STOP_RUNS,
    CLC_STOP_STABLE,
    CLC_STOP_BUDGET,
    CLC_STOP_HOPELESS,
};

/* Plain data, so that a worker can send it. Times are in nanoseconds. */
struct clc_timing {
    struct clc_summary times;
    struct clc_histogram histogram;
    double counters[CLC_COUNTER_COUNT];    /* medians; NaN where absent */
    const char *absent[CLC_COUNTER_COUNT]; /* why, as static text */
    const char *limit;                     /* what limits the kernel, as static text; or NULL */
};

struct clc_measurement {
    enum clc_stop stop;
    struct clc_timing timing;
    clc_counter_set counters; /* those that were asked for, on this device */
    bool paired;
    struct clc_timing original;
    struct clc_summary speedup; /* the original's time over the job's, pair by pair; or none */
};

struct clc_timed_run {
    uint64_t ns;
    double counters[CLC_CPU_COUNTER_COUNT];
};

/* Whether it takes over `factor` times its recorded time. Noise only ever adds time, so it does if
 * even the best of many runs does. `first_ns` is that of a run that was made already. */
CLC_CHECKED clc_status clc_check_speed(struct clc_job *job, double factor, uint64_t first_ns,
                                       uint64_t *best_ns, bool *slower);

/* `original` may be NULL. Otherwise the two take turns, so that drift hits both alike. Where `runs`
 * is not NULL, it gains a struct clc_timed_run for each run of `job`. */
CLC_CHECKED clc_status clc_measure(struct clc_job *job, struct clc_job *original,
                                   const struct clc_measure_options *options,
                                   struct clc_measurement *measurement, struct clc_buffer *runs);

#endif
