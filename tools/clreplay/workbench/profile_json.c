#include "tools/clreplay/workbench.h"
#include "tools/common/difference.h"

#include <math.h>

static void write_ns(struct clc_json *json, const char *key, double ns)
{
    clc_json_unsigned(json, key, (uint64_t)llround(ns));
}

void times_as_json(const struct clc_summary *times, struct clc_json *json)
{
    clc_json_unsigned(json, "runs", times->count);
    write_ns(json, "min_ns", times->min);
    write_ns(json, "median_ns", times->median);
    write_ns(json, "max_ns", times->max);
    clc_json_double(json, "spread", times->spread);
    if (!times->bounded) {
        clc_json_null(json, "interval_ns");
        return;
    }
    clc_json_begin_array(json, "interval_ns");
    write_ns(json, NULL, times->low);
    write_ns(json, NULL, times->high);
    clc_json_end_array(json);
}

void speedup_as_json(const struct clc_summary *speedup, struct clc_json *json)
{
    if (!speedup->count) {
        clc_json_null(json, "speedup");
        return;
    }
    clc_json_begin_object(json, "speedup");
    clc_json_double(json, "median", speedup->median);
    if (speedup->bounded) {
        clc_json_begin_array(json, "interval");
        clc_json_double(json, NULL, speedup->low);
        clc_json_double(json, NULL, speedup->high);
        clc_json_end_array(json);
    } else {
        clc_json_null(json, "interval");
    }
    clc_json_bool(json, "significant", clc_speedup_change(speedup) != CLC_CHANGE_NONE);
    clc_json_end_object(json);
}

static void write_count(struct clc_json *json, const char *key, size_t counter, double value)
{
    if (isnan(value))
        clc_json_null(json, key);
    else if (clc_counter_at(counter)->unit >= CLC_UNIT_RATIO)
        clc_json_double(json, key, value);
    else
        clc_json_unsigned(json, key, (uint64_t)llround(value));
}

static void write_counters(struct clc_json *json, clc_counter_set set,
                           const struct clc_timing *timing, const struct clc_timed_run *runs)
{
    if (!set)
        return;
    clc_json_begin_object(json, "counters");
    for (size_t i = 0; i < CLC_COUNTER_COUNT; i++) {
        if (!(set >> i & 1))
            continue;
        clc_json_begin_object(json, clc_counter_at(i)->name);
        write_count(json, "median", i, timing->counters[i]);
        if (timing->absent[i]) {
            clc_json_string(json, "absent", timing->absent[i]);
        } else if (runs && i < CLC_CPU_COUNTER_COUNT) {
            clc_json_begin_array(json, "values");
            for (size_t run = 0; run < timing->times.count; run++)
                write_count(json, NULL, i, runs[run].counters[i]);
            clc_json_end_array(json);
        }
        clc_json_end_object(json);
    }
    clc_json_end_object(json);
    clc_json_string(json, "limit", timing->limit);
}

static void write_spots(struct clc_json *json, const char *key, const struct clc_hot_spot *spots)
{
    clc_json_begin_array(json, key);
    for (size_t i = 0; i < CLC_HOT_SPOTS && spots[i].share > 0; i++) {
        clc_json_begin_object(json, NULL);
        clc_json_string(json, "name", spots[i].name);
        clc_json_double(json, "share", spots[i].share);
        clc_json_end_object(json);
    }
    clc_json_end_array(json);
}

static void write_hot_spots(struct clc_json *json, const struct clc_hot_spots *hot)
{
    if (!hot->samples && !hot->absent)
        return;
    clc_json_begin_object(json, "hot");
    clc_json_unsigned(json, "samples", hot->samples);
    clc_json_string(json, "absent", hot->absent);
    clc_json_bool(json, "lines_unoptimized", hot->lines_unoptimized);
    write_spots(json, "functions", hot->functions);
    write_spots(json, "lines", hot->lines);
    clc_json_end_object(json);
}

static void write_resources(struct clc_json *json, const struct clc_resources *resources,
                            uint64_t moved, double median_ns)
{
    const struct clc_ranges *ranges = &resources->ranges;
    clc_json_unsigned(json, "bytes", resources->bytes);
    clc_json_unsigned(json, "writable_bytes", resources->writable_bytes);
    if (moved)
        clc_json_double(json, "bytes_per_second", (double)moved / median_ns * 1e9);
    else
        clc_json_null(json, "bytes_per_second");
    clc_json_ranges(json, ranges->global, ranges->local, ranges->dimensions);
    clc_json_unsigned(json, "max_work_group_size", resources->limits.max_group_size);
    clc_json_unsigned(json, "preferred_multiple", resources->limits.preferred_multiple);
    clc_json_unsigned(json, "compute_units", resources->compute_units);
    clc_json_unsigned(json, "local_memory", resources->limits.local_memory);
    clc_json_unsigned(json, "max_local_memory", resources->limits.max_local_memory);
    clc_json_unsigned(json, "private_memory", resources->limits.private_memory);
}

void profile_as_json(const struct workbench *workbench, const struct clc_launch_view *view,
                     const struct examined *examined, struct clc_json *json)
{
    const struct clc_measurement *measurement = &examined->facts.measurement;
    const struct clc_summary *times = &measurement->timing.times;
    clc_json_begin_object(json, "profile");
    times_as_json(times, json);
    uint64_t recorded;
    if (clc_launch_duration(view, &recorded))
        clc_json_unsigned(json, "recorded_ns", recorded);
    else
        clc_json_null(json, "recorded_ns");
    clc_json_string(json, "recorded_note", examined->facts.discrepancy);
    clc_json_bool(json, "stable", clc_summary_within(times, CLC_STABLE_SHARE));
    clc_json_bool(json, "cold", workbench->measure.cold);
    write_resources(json, &examined->facts.resources, workbench->options->bytes, times->median);
    clc_json_begin_array(json, "times_ns");
    for (size_t i = 0; i < examined->facts.run_count; i++)
        clc_json_unsigned(json, NULL, examined->runs[i].ns);
    clc_json_end_array(json);
    write_counters(json, measurement->counters, &measurement->timing, examined->runs);
    write_hot_spots(json, &examined->facts.hot);
    if (measurement->paired) {
        clc_json_begin_object(json, "original");
        times_as_json(&measurement->original.times, json);
        write_counters(json, measurement->counters, &measurement->original, NULL);
        clc_json_end_object(json);
        speedup_as_json(&measurement->speedup, json);
    }
    clc_json_end_object(json);
}

void findings_as_json(const struct clc_launch_view *view, const struct examined *examined,
                      struct clc_json *json)
{
    static const char *const kinds[] = {
        [CLC_FINDING_OUT_OF_BOUNDS] = "out-of-bounds",
        [CLC_FINDING_READ_ONLY] = "read-only",
        [CLC_FINDING_UNSTABLE] = "unstable",
        [CLC_FINDING_NAN] = "nan",
        [CLC_FINDING_INFINITY] = "inf",
    };
    clc_json_unsigned(json, "checked_runs", examined->facts.checked_runs);
    clc_json_unsigned(json, "untyped_arguments", examined->facts.untyped);
    if (examined->facts.unsettled)
        clc_json_bool(json, "nans_unchecked", true);
    clc_json_begin_array(json, "findings");
    for (size_t i = 0; i < examined->facts.finding_count; i++) {
        const struct clc_finding *finding = &examined->findings[i];
        clc_json_begin_object(json, NULL);
        clc_json_string(json, "kind",
                        finding->kind < CLC_COUNT(kinds) ? kinds[finding->kind] : NULL);
        if (finding->argument >= 0) {
            const char *name = *finding->inner
                                   ? finding->inner
                                   : clc_launch_parameter(view, (size_t)finding->argument)->name;
            clc_json_argument(json, "arg", finding->argument, name);
            clc_json_string(json, "name", name);
        } else {
            clc_json_null(json, "arg");
        }
        clc_json_signed(json, "offset", finding->offset);
        clc_json_signed(json, "index", finding->index);
        clc_json_unsigned(json, "count", finding->count);
        clc_json_string(json, "message", clc_finding_text(finding, view));
        clc_json_end_object(json);
    }
    clc_json_end_array(json);
}
