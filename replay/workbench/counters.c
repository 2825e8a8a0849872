#include "replay/workbench/counters.h"

#include "base/buffer.h"
#include "base/monotonic.h"

#include <dirent.h>
#include <errno.h>
#include <linux/perf_event.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    CYCLES,
    INSTRUCTIONS,
    CACHE_REFERENCES,
    CACHE_MISSES,
    BRANCHES,
    BRANCH_MISSES,
    L1_MISSES,
    TASK_CLOCK,
    PAGE_FAULTS,
    CONTEXT_SWITCHES,
    MIGRATIONS,
    BASIC_COUNT,
    IPC = BASIC_COUNT,
    CACHE_MISS_RATE,
    BRANCH_MISS_RATE,
    GHZ,
    CPUS_BUSY,
    ELAPSED, /* not a counter, but one may be divided by it */
};

struct definition {
    struct clc_counter counter;
    uint32_t type;
    uint64_t config;
    bool in_kernel; /* it happens in the kernel, so counting user space alone would give 0 */
    size_t dividend, divisor;
};

#define HARDWARE(name, text, event)                                                                \
    .counter = {name, "hardware", text, CLC_UNIT_COUNT}, .type = PERF_TYPE_HARDWARE,               \
    .config = PERF_COUNT_HW_##event
#define SOFTWARE(name, text, event, unit)                                                          \
    .counter = {name, "software", text, CLC_UNIT_##unit}, .type = PERF_TYPE_SOFTWARE,              \
    .config = PERF_COUNT_SW_##event
#define DERIVED(name, text, a, b)                                                                  \
    .counter = {name, "derived", text, CLC_UNIT_RATIO}, .dividend = (a), .divisor = (b)
#define GPU(index, name, text, unit)                                                               \
    [CLC_CPU_COUNTER_COUNT + CLC_GPU_##index] = {.counter = {name, "gpu", text, CLC_UNIT_##unit}}
#define BIT(index) ((clc_counter_set)1 << (index))

static const struct definition definitions[CLC_COUNTER_COUNT] = {
    [CYCLES] = {HARDWARE("cycles", "processor cycles", CPU_CYCLES)},
    [INSTRUCTIONS] = {HARDWARE("instructions", "instructions retired", INSTRUCTIONS)},
    [CACHE_REFERENCES] = {HARDWARE("cache-references", "last-level cache accesses",
                                   CACHE_REFERENCES)},
    [CACHE_MISSES] = {HARDWARE("cache-misses", "last-level cache misses", CACHE_MISSES)},
    [BRANCHES] = {HARDWARE("branches", "branches retired", BRANCH_INSTRUCTIONS)},
    [BRANCH_MISSES] = {HARDWARE("branch-misses", "mispredicted branches", BRANCH_MISSES)},
    [L1_MISSES] = {.counter = {"l1-misses", "hardware", "loads that missed the L1 data cache",
                               CLC_UNIT_COUNT},
                   .type = PERF_TYPE_HW_CACHE,
                   .config = PERF_COUNT_HW_CACHE_L1D | PERF_COUNT_HW_CACHE_OP_READ << 8 |
                             PERF_COUNT_HW_CACHE_RESULT_MISS << 16},
    [TASK_CLOCK] = {SOFTWARE("task-clock", "nanoseconds on a processor", TASK_CLOCK, NS)},
    [PAGE_FAULTS] = {SOFTWARE("page-faults", "page faults", PAGE_FAULTS, COUNT)},
    [CONTEXT_SWITCHES] = {SOFTWARE("context-switches", "context switches", CONTEXT_SWITCHES, COUNT),
                          .in_kernel = true},
    [MIGRATIONS] = {SOFTWARE("cpu-migrations", "moves to another processor", CPU_MIGRATIONS, COUNT),
                    .in_kernel = true},
    [IPC] = {DERIVED("ipc", "instructions / cycles", INSTRUCTIONS, CYCLES)},
    [CACHE_MISS_RATE] = {DERIVED("cache-miss-rate", "cache-misses / cache-references", CACHE_MISSES,
                                 CACHE_REFERENCES)},
    [BRANCH_MISS_RATE] = {DERIVED("branch-miss-rate", "branch-misses / branches", BRANCH_MISSES,
                                  BRANCHES)},
    [GHZ] = {DERIVED("ghz", "cycles / task-clock", CYCLES, TASK_CLOCK)},
    [CPUS_BUSY] = {DERIVED("cpus-busy", "task-clock / elapsed time", TASK_CLOCK, ELAPSED)},
    GPU(DRAM_READ, "dram-read", "bytes from device memory", BYTES),
    GPU(DRAM_WRITTEN, "dram-written", "bytes to device memory", BYTES),
    GPU(DRAM_SHARE, "dram-share", "of device memory's peak bandwidth", SHARE),
    GPU(MEMORY_SHARE, "memory-share", "of the peak of the busiest memory or cache", SHARE),
    GPU(COMPUTE_SHARE, "compute-share", "of the peak of the busiest part of an SM", SHARE),
    GPU(OCCUPANCY, "occupancy", "of the warps that an SM can hold, while it works", SHARE),
    GPU(REGISTERS, "registers", "for each thread", COUNT),
    GPU(SPILLS, "spills", "bytes stored to local memory: spills and indexed arrays", BYTES),
    GPU(L1_HIT_RATE, "l1-hit-rate", "of the sectors asked of the L1 cache", SHARE),
    GPU(L2_HIT_RATE, "l2-hit-rate", "of the sectors asked of the L2 cache", SHARE),
    GPU(TIME, "gpu-time", "nanoseconds, as the counters saw the kernel", NS),
};

struct reading {
    uint64_t value, enabled_ns, running_ns;
};

/* One counter on one thread. */
struct probe {
    int descriptor;
    size_t counter;
    bool started;
    struct reading start;
};

struct clc_counters {
    struct clc_buffer probes;
    double start; /* seconds */
    const char *absent[ELAPSED + 1];
};

const struct clc_counter *clc_counter_at(size_t index)
{
    return &definitions[index].counter;
}

static int open_event(const struct definition *definition, pid_t thread)
{
    struct perf_event_attr attributes = {
        .type = definition->type,
        .size = sizeof attributes,
        .config = definition->config,
        .read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
        .exclude_kernel = !definition->in_kernel,
        .exclude_hv = 1,
    };
    return (int)syscall(SYS_perf_event_open, &attributes, thread, -1, -1, PERF_FLAG_FD_CLOEXEC);
}

static clc_counter_set default_set(void)
{
    clc_counter_set set = BIT(TASK_CLOCK) | BIT(CPUS_BUSY);
    int descriptor = open_event(&definitions[CYCLES], 0);
    if (descriptor < 0)
        return set | BIT(PAGE_FAULTS) | BIT(CONTEXT_SWITCHES) | BIT(MIGRATIONS);
    close(descriptor);
    return set | BIT(CYCLES) | BIT(INSTRUCTIONS) | BIT(CACHE_MISSES) | BIT(IPC);
}

clc_counter_set clc_counters_resolve(clc_counter_set set, bool on_cpu)
{
    clc_counter_set of_gpu = BIT(CLC_CPU_COUNTER_COUNT + CLC_GPU_TIME) - BIT(CLC_CPU_COUNTER_COUNT);
    if (set & CLC_DEFAULT_COUNTERS)
        set |= on_cpu ? default_set() : of_gpu;
    return set & CLC_ALL_COUNTERS;
}

static bool spells(const char *text, size_t length, const char *name)
{
    return strlen(name) == length && strncasecmp(text, name, length) == 0;
}

static clc_counter_set named_set(const char *text, size_t length)
{
    for (size_t i = 0; i < CLC_COUNTER_COUNT; i++) {
        if (spells(text, length, definitions[i].counter.name))
            return BIT(i);
    }
    if (spells(text, length, "default"))
        return CLC_DEFAULT_COUNTERS;
    return spells(text, length, "all") ? CLC_ALL_COUNTERS : 0;
}

clc_status clc_counters_parse(const char *list, clc_counter_set *set)
{
    *set = 0;
    for (list += strspn(list, ", "); *list || !*set; list += strspn(list, ", ")) {
        size_t length = strcspn(list, ", ");
        clc_counter_set named = named_set(list, length);
        if (!named)
            return clc_fail(CLC_INVALID,
                            "there is no counter '%.*s'; give 'default', 'all' or names from "
                            "'clreplay --list-counters'",
                            (int)length, list);
        *set |= named;
        list += length;
    }
    return clc_ok();
}

static const char *refusal(int error)
{
    switch (error) {
    case EACCES:
    case EPERM:
        return "not permitted (see /proc/sys/kernel/perf_event_paranoid)";
    case EMFILE:
    case ENFILE:
        return "too many open files";
    case ENOSYS:
        return "this kernel has no perf_event";
    default:
        return "this machine does not have it";
    }
}

static struct probe *probes_of(const struct clc_counters *counters, size_t *count)
{
    *count = counters->probes.size / sizeof(struct probe);
    return (void *)counters->probes.data;
}

static void watch_thread(struct clc_counters *counters, pid_t thread)
{
    for (size_t i = 0; i < BASIC_COUNT; i++) {
        if (counters->absent[i] || !clc_buffer_room(&counters->probes, sizeof(struct probe)))
            continue;
        struct probe probe = {.descriptor = open_event(&definitions[i], thread), .counter = i};
        if (probe.descriptor >= 0)
            clc_buffer_append(&counters->probes, &probe, sizeof probe);
        else if (errno != ESRCH) /* a thread that has ended does no work */
            counters->absent[i] = refusal(errno);
    }
}

clc_status clc_counters_open(clc_counter_set set, struct clc_counters **counters)
{
    struct clc_counters *made = calloc(1, sizeof *made);
    *counters = made;
    if (!made)
        return clc_no_memory();
    for (size_t i = BASIC_COUNT; i < CLC_CPU_COUNTER_COUNT; i++) {
        if (set & BIT(i))
            set |= BIT(definitions[i].dividend) | BIT(definitions[i].divisor);
    }
    DIR *threads = opendir("/proc/self/task");
    for (size_t i = 0; i < BASIC_COUNT; i++) {
        if (!(set & BIT(i)))
            made->absent[i] = "not asked for";
        else if (!threads)
            made->absent[i] = "cannot list the threads in /proc/self/task";
    }
    if (threads) {
        for (const struct dirent *entry; (entry = readdir(threads));) {
            if (entry->d_name[0] != '.')
                watch_thread(made, (pid_t)strtol(entry->d_name, NULL, 10));
        }
        closedir(threads);
    }
    for (size_t i = BASIC_COUNT; i < CLC_CPU_COUNTER_COUNT; i++) {
        const char *dividend = made->absent[definitions[i].dividend];
        made->absent[i] = dividend ? dividend : made->absent[definitions[i].divisor];
    }
    return clc_buffer_status(&made->probes);
}

void clc_counters_close(struct clc_counters *counters)
{
    if (!counters)
        return;
    size_t count;
    const struct probe *probes = probes_of(counters, &count);
    for (size_t i = 0; i < count; i++)
        close(probes[i].descriptor);
    clc_buffer_free(&counters->probes);
    free(counters);
}

const char *clc_counters_absent(const struct clc_counters *counters, size_t index)
{
    return index < CLC_CPU_COUNTER_COUNT ? counters->absent[index] : "only CUDA launches have it";
}

static bool read_probe(const struct probe *probe, struct reading *reading)
{
    return read(probe->descriptor, reading, sizeof *reading) == sizeof *reading;
}

/* The calling thread is listed first. It starts last and stops first, so that reading the others
 * is not counted. */
void clc_counters_start(struct clc_counters *counters)
{
    size_t count;
    struct probe *probes = probes_of(counters, &count);
    counters->start = clc_now_seconds();
    while (count--)
        probes[count].started = read_probe(&probes[count], &probes[count].start);
}

static double count_since_start(const struct probe *probe)
{
    struct reading now;
    if (!probe->started || !read_probe(probe, &now))
        return NAN;
    double value = (double)(now.value - probe->start.value);
    uint64_t enabled = now.enabled_ns - probe->start.enabled_ns;
    uint64_t running = now.running_ns - probe->start.running_ns;
    if (running >= enabled)
        return value;
    /* The kernel shared the hardware between more events than it has counters. */
    return running ? value * (double)enabled / (double)running : NAN;
}

void clc_counters_stop(struct clc_counters *counters, double values[CLC_CPU_COUNTER_COUNT])
{
    double totals[ELAPSED + 1] = {0};
    size_t count;
    const struct probe *probes = probes_of(counters, &count);
    for (size_t i = 0; i < count; i++)
        totals[probes[i].counter] += count_since_start(&probes[i]);
    totals[ELAPSED] = (clc_now_seconds() - counters->start) * 1e9;
    for (size_t i = 0; i < CLC_CPU_COUNTER_COUNT; i++) {
        const struct definition *definition = &definitions[i];
        if (i >= BASIC_COUNT)
            totals[i] = totals[definition->divisor] > 0
                            ? totals[definition->dividend] / totals[definition->divisor]
                            : NAN;
        values[i] = counters->absent[i] ? NAN : totals[i];
    }
}
