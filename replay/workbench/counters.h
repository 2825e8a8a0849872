/* Counts what the processor does during a run, with perf_event, on every thread of this process:
 * a CPU runtime does its work on threads of its own. One thread at a time. */
#ifndef CLC_REPLAY_WORKBENCH_COUNTERS_H
#define CLC_REPLAY_WORKBENCH_COUNTERS_H

#include "base/status.h"

#include <stddef.h>
#include <stdint.h>

#define CLC_COUNTER_COUNT 16

struct clc_counter {
    const char *name;
    const char *kind; /* "hardware", "software" or "derived" */
    const char *description;
};

const struct clc_counter *clc_counter_at(size_t index);
bool clc_counter_is_ratio(size_t index);

/* Bit N stands for counter N. */
typedef uint32_t clc_counter_set;
#define CLC_ALL_COUNTERS (((clc_counter_set)1 << CLC_COUNTER_COUNT) - 1)

/* Reads names separated by commas. "all" is every counter, and "default" the main hardware ones,
 * or the software ones on a machine that has none. */
CLC_CHECKED clc_status clc_counters_parse(const char *list, clc_counter_set *set);

struct clc_counters;

/* Covers the threads that exist now, so open it after a first run. */
CLC_CHECKED clc_status clc_counters_open(clc_counter_set set, struct clc_counters **counters);
void clc_counters_close(struct clc_counters *counters);
/* Why this counter cannot be read, or NULL. The text is static. */
const char *clc_counters_absent(const struct clc_counters *counters, size_t index);

void clc_counters_start(struct clc_counters *counters);
/* Gives the counts since the start, and NaN for each that could not be read. */
void clc_counters_stop(struct clc_counters *counters, double values[CLC_COUNTER_COUNT]);

#endif
