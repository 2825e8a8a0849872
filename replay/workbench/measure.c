#include "replay/workbench/measure.h"

#include "base/monotonic.h"
#include "replay/workbench/bottleneck.h"

#include <math.h>

#define WARM_UP_SECONDS 0.02
#define MIN_STABLE_RUNS 10
#define MIN_HOPELESS_RUNS 5
#define DISTURBANCE_NS 20e6
#define MAX_AUTOMATIC_RUNS 2000
/* Below this, a difference in time is the clock's and the scheduler's. */
#define NOISE_NS 50000
#define MIN_TIMED_RUNS 10
#define MAX_TIMED_RUNS 200
#define TIMING_BUDGET_NS 500000000

struct series {
    struct clc_job *job;
    struct clc_samples times, counters[CLC_CPU_COUNTER_COUNT];
    struct clc_buffer *runs;
    uint64_t latest_ns;
};

struct bench {
    const struct clc_measure_options *options;
    struct series series[2];
    size_t series_count;
    struct clc_samples speedups;
    struct clc_counters *counters;
    double start;
};

/* Fails for a time that no run takes, which would otherwise be the best of all. */
static clc_status vet_time(uint64_t ns)
{
    return ns ? clc_ok()
              : clc_fail(CLC_RUNTIME, "it cannot be timed: the device's clock gave 0 ns");
}

/* The first run may compile the kernel, so the clock starts after it. */
static clc_status warm_up(struct clc_job *job, double seconds)
{
    clc_job_silence(job);
    double end = INFINITY;
    for (uint64_t ns = 0; (double)ns < seconds * 1e9 && clc_now_seconds() < end;) {
        CLC_TRY(clc_job_rerun(job, &ns));
        end = fmin(end, clc_now_seconds() + seconds);
    }
    return clc_ok();
}

static clc_status run_once(struct bench *bench, struct series *series)
{
    struct clc_timed_run run = {0};
    CLC_TRY(clc_job_restore(series->job));
    if (bench->options->cold)
        CLC_TRY(clc_job_flush_caches(series->job));
    if (bench->counters)
        clc_counters_start(bench->counters);
    CLC_TRY(clc_job_run(series->job, &run.ns));
    CLC_TRY(vet_time(run.ns));
    if (bench->counters)
        clc_counters_stop(bench->counters, run.counters);

    for (size_t i = 0; i < CLC_CPU_COUNTER_COUNT; i++) {
        if (!bench->counters)
            run.counters[i] = NAN;
        else if (!isnan(run.counters[i]))
            clc_samples_add(&series->counters[i], run.counters[i]);
    }
    clc_samples_add(&series->times, (double)run.ns);
    series->latest_ns = run.ns;
    if (series->runs)
        clc_buffer_append(series->runs, &run, sizeof run);
    return clc_ok();
}

static clc_status run_round(struct bench *bench, uint64_t round)
{
    if (bench->series_count == 1)
        return run_once(bench, &bench->series[0]);
    /* The Thue-Morse sequence: each goes first equally often, with no period to resonate with. */
    int first = __builtin_parityll(round);
    CLC_TRY(run_once(bench, &bench->series[first]));
    CLC_TRY(run_once(bench, &bench->series[!first]));
    clc_samples_add(&bench->speedups,
                    (double)bench->series[1].latest_ns / (double)bench->series[0].latest_ns);
    return clc_ok();
}

static clc_status summarize_rounds(const struct bench *bench, struct clc_measurement *measurement)
{
    CLC_TRY(clc_summarize(&bench->speedups, CLC_SPEEDUP_CONFIDENCE, &measurement->speedup));
    return clc_summarize(&bench->series[0].times, CLC_MEDIAN_CONFIDENCE,
                         &measurement->timing.times);
}

static bool hopeless(const struct clc_summary *times, double limit)
{
    /* The first few runs may all have been disturbed, so they take a wider margin. */
    double margin = times->count < MIN_HOPELESS_RUNS ? limit + DISTURBANCE_NS : 0;
    return limit > 0 && times->min > limit + margin;
}

static bool finished(const struct bench *bench, struct clc_measurement *measurement)
{
    const struct clc_measure_options *options = bench->options;
    const struct clc_summary *times = &measurement->timing.times;
    const struct clc_summary *goal = measurement->paired ? &measurement->speedup : times;
    bool spent = clc_now_seconds() - bench->start >= options->budget;
    if (hopeless(times, options->hopeless_ns))
        measurement->stop = CLC_STOP_HOPELESS;
    else if (goal->count >= MIN_STABLE_RUNS && clc_summary_within(goal, CLC_STABLE_SHARE))
        measurement->stop = CLC_STOP_STABLE;
    else if (goal->count >= MAX_AUTOMATIC_RUNS ||
             (spent && (goal->bounded || !options->need_interval)))
        measurement->stop = CLC_STOP_BUDGET;
    return measurement->stop != CLC_STOP_RUNS;
}

static clc_status run_rounds(struct bench *bench, struct clc_measurement *measurement)
{
    const struct clc_measure_options *options = bench->options;
    uint64_t next_look = 1;
    bench->start = clc_now_seconds();
    for (uint64_t done = 1; !options->runs || done <= options->runs; done++) {
        CLC_TRY(run_round(bench, done));
        /* Sorting after every run would soon take longer than a short kernel. */
        if (options->runs || (done < next_look && done < MAX_AUTOMATIC_RUNS &&
                              clc_now_seconds() - bench->start < options->budget))
            continue;
        next_look = done + 1 + done / 16;
        CLC_TRY(summarize_rounds(bench, measurement));
        if (finished(bench, measurement))
            break;
    }
    return summarize_rounds(bench, measurement);
}

static clc_status summarize_series(const struct bench *bench, const struct series *series,
                                   struct clc_timing *timing)
{
    CLC_TRY(clc_summarize(&series->times, CLC_MEDIAN_CONFIDENCE, &timing->times));
    timing->histogram = clc_histogram_of(&series->times, &timing->times);
    for (size_t i = 0; i < CLC_CPU_COUNTER_COUNT; i++) {
        struct clc_summary summary;
        CLC_TRY(clc_summarize(&series->counters[i], CLC_MEDIAN_CONFIDENCE, &summary));
        timing->counters[i] = summary.count ? summary.median : NAN;
        const char *why =
            bench->counters ? clc_counters_absent(bench->counters, i) : "the device is not a CPU";
        timing->absent[i] = summary.count ? NULL : why ? why : "no run gave a value";
    }
    return series->runs ? clc_buffer_status(series->runs) : clc_ok();
}

struct pass {
    struct clc_job *job;
    bool cold;
};

static clc_status run_pass(void *argument)
{
    const struct pass *pass = argument;
    uint64_t ns;
    CLC_TRY(clc_job_restore(pass->job));
    if (pass->cold)
        CLC_TRY(clc_job_flush_caches(pass->job));
    return clc_job_run(pass->job, &ns);
}

/* They slow the kernel down, so they have runs of their own. */
static clc_status count_on_gpu(struct pass pass, clc_counter_set set, struct clc_timing *timing)
{
    struct clc_count_request request = {.run = run_pass, .argument = &pass};
    for (size_t i = 0; i < CLC_GPU_COUNTER_COUNT; i++)
        request.values[i] = NAN;
    if (set >> CLC_CPU_COUNTER_COUNT)
        CLC_TRY(clc_job_count(pass.job, &request));
    for (size_t i = 0; i < CLC_GPU_COUNTER_COUNT; i++) {
        const char *why = request.absent ? request.absent : "this GPU does not have it";
        timing->counters[CLC_CPU_COUNTER_COUNT + i] = request.values[i];
        timing->absent[CLC_CPU_COUNTER_COUNT + i] = isnan(request.values[i]) ? why : NULL;
    }
    timing->limit = clc_bottleneck(pass.job, request.values);
    return clc_ok();
}

clc_status clc_measure(struct clc_job *job, struct clc_job *original,
                       const struct clc_measure_options *options,
                       struct clc_measurement *measurement, struct clc_buffer *runs)
{
    struct bench bench = {.options = options,
                          .series = {{.job = job, .runs = runs}, {.job = original}},
                          .series_count = original ? 2 : 1};
    bool on_cpu = clc_job_target(job)->type & CLC_DEVICE_CPU;
    clc_counter_set set = clc_counters_resolve(options->counters, on_cpu);
    *measurement = (struct clc_measurement){
        .stop = CLC_STOP_RUNS, .counters = set, .paired = original != NULL};
    clc_status status;
    for (size_t i = 0; i < bench.series_count; i++)
        CLC_TRY_CLEANUP(warm_up(bench.series[i].job, fmin(WARM_UP_SECONDS, options->budget / 10)));
    if (set && on_cpu)
        CLC_TRY_CLEANUP(clc_counters_open(set, &bench.counters));
    CLC_TRY_CLEANUP(run_rounds(&bench, measurement));
    CLC_TRY_CLEANUP(summarize_series(&bench, &bench.series[0], &measurement->timing));
    CLC_TRY_CLEANUP(summarize_series(&bench, &bench.series[1], &measurement->original));
    if (original)
        CLC_TRY_CLEANUP(
            count_on_gpu((struct pass){original, options->cold}, set, &measurement->original));
    status = count_on_gpu((struct pass){job, options->cold}, set, &measurement->timing);
cleanup:
    clc_counters_close(bench.counters);
    clc_samples_free(&bench.speedups);
    for (size_t i = 0; i < bench.series_count; i++) {
        clc_samples_free(&bench.series[i].times);
        for (size_t counter = 0; counter < CLC_CPU_COUNTER_COUNT; counter++)
            clc_samples_free(&bench.series[i].counters[counter]);
    }
    return status;
}

clc_status clc_check_speed(struct clc_job *job, double factor, uint64_t first_ns, uint64_t *best_ns,
                           bool *slower)
{
    uint64_t recorded = 0, best = first_ns, spent = 0, ns = 0;
    if (!clc_launch_duration(clc_job_view(job), &recorded))
        return clc_fail(CLC_NOT_FOUND, "--max-slowdown needs its recorded time, and it has none");
    double allowed = (double)recorded * factor + NOISE_NS;
    for (unsigned runs = 1; (double)best > allowed && runs < MAX_TIMED_RUNS &&
                            (runs < MIN_TIMED_RUNS || spent < TIMING_BUDGET_NS);
         runs++, spent += ns) {
        CLC_TRY(clc_job_rerun(job, &ns));
        best = ns < best ? ns : best;
    }
    *best_ns = best;
    *slower = (double)best > allowed;
    return vet_time(best);
}
