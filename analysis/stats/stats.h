/* Adds up where the time went. The statistics own their memory. One thread at a time. */
#ifndef CLC_ANALYSIS_STATS_STATS_H
#define CLC_ANALYSIS_STATS_STATS_H

#include "analysis/timeline/busy.h"
#include "analysis/timeline/timeline.h"
#include "analysis/timeline/totals.h"
#include "analysis/waste/waste.h"
#include "base/dictionary.h"

/* Adds up samples by function. Zero-initialise it. One thread at a time. */
struct function_time {
    uint64_t self_ns;  /* in its own code */
    uint64_t total_ns; /* and in all that it called */
    uint64_t last_sample;
};

struct functions {
    struct clc_dictionary times; /* by name */
    uint64_t samples, ns;
};

/* `folded` has the outermost frame first. */
void functions_add_sample(struct functions *functions, const char *folded, uint64_t ns);
/* The longest own time first. */
CLC_CHECKED clc_status functions_sort(struct functions *functions);

/* How long one process's threads waited for its devices. Zero-initialise it. One thread at a time.
 * Capture moves a wait into the enqueue whose memory it saves, and adds work of its own to a call
 * that waits, so the durations of those calls are not the answer. */
struct waiting {
    uint64_t ns;
    struct clc_dictionary calls; /* the latest of each thread */
    struct busy held;            /* when capture held a thread for a snapshot */
};

/* Whether this overhead is no work of capture's, but a wait for the app's commands. */
bool waiting_is_all_of(const struct event *overhead);
/* Takes the calls and the overhead, in their order. */
void waiting_add(struct waiting *waiting, const struct event *event);
/* Adds the process's time to `*ns`, and starts again. */
CLC_CHECKED clc_status waiting_finish(struct waiting *waiting, const struct busy *devices,
                                      uint64_t *ns);
void waiting_free(struct waiting *waiting);

#define LONGEST_GAPS 5

enum stats_table {
    STATS_KERNELS,
    STATS_OPERATORS, /* the same launches, by operator and line */
    STATS_FUNCTIONS,
    STATS_COPIES,
    STATS_MARKERS,
    STATS_DEVICE_CALLERS, /* device time, by the brief call path of the enqueue */
    STATS_HOST_CALLERS,   /* processor time, from samples */
    STATS_IDLE_CALLERS,   /* the part of it during which no device worked */
    /* The rest is for scripts only. First the three above, by whole folded paths. */
    STATS_DEVICE_PATHS,
    STATS_HOST_PATHS,
    STATS_IDLE_PATHS,
    STATS_OVERHEAD, /* capture's own time, by what it did */
    STATS_TABLE_COUNT
};

struct gap {
    unsigned process;
    uint64_t start_ns, ns; /* from the start of the run */
};

struct stats {
    struct clc_dictionary tables[STATS_TABLE_COUNT]; /* of totals, the longest first */
    struct functions sampled;
    struct waste waste;
    uint64_t run_ns;
    /* These are sums over the processes. Idle time lies between a process's first and last command.
     */
    uint64_t busy_ns, idle_ns, waiting_ns, overhead_ns;
    uint64_t untimed;              /* launches and copies whose device times are not known */
    bool with_memory;              /* some process was captured with more than --memory none */
    struct gap gaps[LONGEST_GAPS]; /* the longest first; `ns` is 0 in one that is unused */
    /* Private. */
    struct busy busy;
    struct waiting waiting;
    struct paths paths;
    struct clc_buffer text;
};

/* `stats` starts as all zero. Of `timeline`, set the capture, selection, filter and names.
 * `depth` is that of struct paths. */
CLC_CHECKED clc_status stats_gather(struct stats *stats, struct timeline *timeline, uint64_t depth);
void stats_free(struct stats *stats);

#endif
