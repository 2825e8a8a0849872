/* Names the counters, and counts what the processor does during a run, with perf_event, on every
 * thread of this process: a CPU runtime does its work on threads of its own. A GPU's counters are
 * its backend's to read. One thread at a time. */
#ifndef CLC_REPLAY_WORKBENCH_COUNTERS_H
#define CLC_REPLAY_WORKBENCH_COUNTERS_H

#include "replay/engine/backend.h"

/* Those of a GPU follow, in the order of their enum. */
#define CLC_CPU_COUNTER_COUNT 16
#define CLC_COUNTER_COUNT (CLC_CPU_COUNTER_COUNT + CLC_GPU_COUNTER_COUNT)

enum clc_unit {
    CLC_UNIT_COUNT,
    CLC_UNIT_BYTES,
    CLC_UNIT_NS,
    CLC_UNIT_RATIO,
    CLC_UNIT_SHARE
};

struct clc_counter {
    const char *name;
    const char *kind; /* "hardware", "software", "derived" or "gpu" */
    const char *description;
    enum clc_unit unit;
};

const struct clc_counter *clc_counter_at(size_t index);

/* Bit N stands for counter N. */
typedef uint32_t clc_counter_set;
#define CLC_ALL_COUNTERS (((clc_counter_set)1 << CLC_COUNTER_COUNT) - 1)
#define CLC_DEFAULT_COUNTERS ((clc_counter_set)1 << CLC_COUNTER_COUNT)

/* Reads names separated by commas, "all" and "default". */
CLC_CHECKED clc_status clc_counters_parse(const char *list, clc_counter_set *set);
/* Puts the main counters of such a device in the place of CLC_DEFAULT_COUNTERS. A CPU's are its
 * hardware ones, or the software ones on a machine that has none. */
clc_counter_set clc_counters_resolve(clc_counter_set set, bool on_cpu);

struct clc_counters;

/* Covers the threads that exist now, so open it after a first run. */
CLC_CHECKED clc_status clc_counters_open(clc_counter_set set, struct clc_counters **counters);
void clc_counters_close(struct clc_counters *counters);
/* Why this counter cannot be read, or NULL. The text is static. */
const char *clc_counters_absent(const struct clc_counters *counters, size_t index);

void clc_counters_start(struct clc_counters *counters);
/* Gives the counts since the start, and NaN for each that could not be read. */
void clc_counters_stop(struct clc_counters *counters, double values[CLC_CPU_COUNTER_COUNT]);

#endif
