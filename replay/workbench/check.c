#include "replay/workbench/check.h"

#include "analysis/clang/types.h"
#include "analysis/data/array.h"
#include "base/monotonic.h"
#include "replay/workbench/mirror.h"
#include "replay/workbench/resources.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define MIN_RUNS 3
#define MAX_RUNS 50

struct checker {
    struct clc_job *job;
    const struct clc_launch_view *view;
    struct clc_buffer *findings;
    struct clc_types types;
    struct clc_mirror before, after; /* the first run */
};

size_t clc_harmless_guard_bytes(const struct clc_launch_view *view)
{
    for (size_t i = 0; i < view->memory_count; i++)
        if (clc_allocation_has_address(&view->memory[i].allocation))
            return 0;
    return CLC_GUARD_BYTES;
}

static void argument_type(struct checker *checker, size_t index, struct clc_type *type)
{
    clc_argument_type(&checker->types, clc_job_reader(checker->job), checker->view, index, type);
}

/* `position` counts from the allocation's start. */
static void report(struct checker *checker, struct clc_finding finding, int64_t position)
{
    clc_job_distrust(checker->job);
    finding.index = finding.offset = position;
    if (finding.argument >= 0) {
        struct clc_type type;
        argument_type(checker, (size_t)finding.argument, &type);
        finding.offset -= (int64_t)checker->view->launch.arguments[finding.argument].offset;
        finding.index = (int64_t)floor((double)finding.offset * type.scalars / type.size);
    }
    clc_buffer_append(checker->findings, &finding, sizeof finding);
}

static clc_status check_guards(struct checker *checker)
{
    for (size_t i = 0; i < checker->view->memory_count; i++) {
        const struct clc_allocation *allocation = &checker->view->memory[i].allocation;
        struct clc_guard_damage sides[2] = {0};
        if (allocation->kind == CLC_ALLOCATION_PIPE)
            continue;
        CLC_TRY(clc_job_guards(checker->job, allocation->id, &sides[0], &sides[1]));
        for (size_t side = 0; side < CLC_COUNT(sides); side++) {
            if (!sides[side].count)
                continue;
            uint64_t edge = side ? allocation->size - 1 : 0;
            report(checker,
                   (struct clc_finding){
                       .kind = CLC_FINDING_OUT_OF_BOUNDS,
                       .argument = clc_stretch_at(checker->view, allocation, edge).argument,
                       .allocation = allocation->id,
                       .count = sides[side].count},
                   sides[side].first);
        }
    }
    return clc_ok();
}

static clc_status finish(struct checker *checker, clc_status status)
{
    clc_types_free(&checker->types);
    clc_mirror_close(&checker->before);
    clc_mirror_close(&checker->after);
    return clc_failed(status) ? status : clc_buffer_status(checker->findings);
}

clc_status clc_check_guards(struct clc_job *job, struct clc_buffer *findings)
{
    struct checker checker = {.job = job, .view = clc_job_view(job), .findings = findings};
    return finish(&checker, check_guards(&checker));
}

/* Around a sub-buffer, the rest of its parent serves as the guard zone. */
static void check_writes(struct checker *checker, size_t memory, bool read_only_too)
{
    const struct clc_allocation *allocation = &checker->view->memory[memory].allocation;
    const uint8_t *before = checker->before.bytes[memory];
    const uint8_t *after = checker->after.bytes[memory];
    for (uint64_t at = 0; at < clc_mirror_size(&checker->after, memory);) {
        struct clc_stretch stretch = clc_stretch_at(checker->view, allocation, at);
        if (!(read_only_too ? stretch.writable : stretch.reachable) &&
            memcmp(before + at, after + at, stretch.end - at) != 0) {
            while (before[at] == after[at])
                at++;
            struct clc_finding finding = {
                .kind = stretch.reachable ? CLC_FINDING_READ_ONLY : CLC_FINDING_OUT_OF_BOUNDS,
                .argument = clc_stretch_at(checker->view, allocation, at).argument,
                .allocation = allocation->id,
            };
            for (uint64_t i = at; i < stretch.end; i++)
                finding.count += before[i] != after[i];
            report(checker, finding, (int64_t)at);
        }
        at = stretch.end;
    }
}

/* The NaNs, or the infinities, that a launch left in an argument. */
struct census {
    uint64_t written, kept; /* by whether the launch changed them */
    uint64_t first;         /* the offset of the first written one */
    bool changed;           /* the launch changed any of the argument */
};

static void count_item(const struct clc_type *type, const uint8_t *before, const uint8_t *after,
                       bool nan, uint64_t position, struct census *census)
{
    for (const struct clc_member *member = type->members;
         member < type->members + type->member_count; member++) {
        if (clc_scalar_info(member->scalar)->class != CLC_CLASS_FLOAT)
            continue;
        for (uint32_t lane = 0; lane < member->count; lane++) {
            uint64_t bits = clc_member_bits(member, after, lane);
            double number = clc_member_number(member, bits);
            if (nan ? !isnan(number) : !isinf(number))
                continue;
            if (bits == clc_member_bits(member, before, lane))
                census->kept++;
            else if (!census->written++)
                census->first = position + member->offset + (uint64_t)lane * member->size;
        }
    }
}

static struct census census_of(const struct clc_type *type, const uint8_t *before,
                               const uint8_t *after, uint64_t size, bool nan)
{
    struct census census = {.changed = size && memcmp(before, after, size) != 0};
    for (uint64_t at = 0; at + type->size <= size; at += type->size)
        count_item(type, before + at, after + at, nan, at, &census);
    return census;
}

static bool repeats_earlier_argument(const struct clc_launch *launch, size_t index)
{
    const struct clc_argument *argument = &launch->arguments[index];
    for (const struct clc_argument *other = launch->arguments; other < argument; other++) {
        if (other->allocation == argument->allocation && other->offset == argument->offset &&
            other->size == argument->size)
            return true;
    }
    return false;
}

static struct census take_census(struct checker *checker, size_t index, bool nan)
{
    const struct clc_launch_view *view = checker->view;
    const struct clc_argument *argument = &view->launch.arguments[index];
    const struct clc_launch_memory *memory = clc_launch_memory(view, argument->allocation);
    struct clc_type type;
    argument_type(checker, index, &type);
    if (!memory || !clc_argument_has_memory(argument))
        return census_of(&type, argument->value.data, argument->value.data, argument->value.size,
                         nan);
    if (repeats_earlier_argument(&view->launch, index))
        return (struct census){0};
    return census_of(&type, checker->before.bytes[memory - view->memory] + argument->offset,
                     checker->after.bytes[memory - view->memory] + argument->offset, argument->size,
                     nan);
}

/* As many as the inputs held may have been passed on, rather than introduced. */
static clc_status check_numbers(struct checker *checker, enum clc_finding_kind kind)
{
    const struct clc_launch *launch = &checker->view->launch;
    struct census *all = calloc(launch->argument_count + 1, sizeof *all);
    if (!all)
        return clc_no_memory();
    uint64_t in_inputs = 0;
    for (size_t i = 0; i < launch->argument_count; i++) {
        all[i] = take_census(checker, i, kind == CLC_FINDING_NAN);
        in_inputs += all[i].changed ? 0 : all[i].kept;
    }
    for (size_t i = 0; i < launch->argument_count; i++) {
        if (all[i].written > in_inputs)
            report(checker,
                   (struct clc_finding){.kind = kind,
                                        .argument = (int)i,
                                        .allocation = launch->arguments[i].allocation,
                                        .count = all[i].written},
                   (int64_t)(launch->arguments[i].offset + all[i].first));
    }
    free(all);
    return clc_ok();
}

static clc_status compare_with_first(struct checker *checker, struct clc_comparer *comparer,
                                     uint64_t run, bool *differs)
{
    struct clc_differences differences = {0};
    clc_status status = clc_mirror_compare(&checker->after, clc_job_reader(checker->job),
                                           clc_job_memory(checker->job), comparer, &differences);
    *differs = differences.count > 0;
    for (size_t i = 0; i < differences.count && !clc_failed(status); i++) {
        const struct clc_difference *difference = &differences.items[i];
        report(checker,
               (struct clc_finding){.kind = CLC_FINDING_UNSTABLE,
                                    .argument = difference->argument,
                                    .count = difference->count,
                                    .run = run},
               (int64_t)difference->samples[0].offset);
    }
    clc_differences_free(&differences);
    return status;
}

static clc_status check_repeats(struct checker *checker, const struct clc_check_options *options,
                                uint64_t *runs)
{
    double end = clc_now_seconds() + options->budget;
    bool differs = false;
    while (!differs &&
           (options->runs ? *runs < options->runs
                          : *runs < MIN_RUNS || (*runs < MAX_RUNS && clc_now_seconds() < end))) {
        CLC_TRY(clc_job_rerun(checker->job, NULL));
        ++*runs;
        CLC_TRY(compare_with_first(checker, options->comparer, *runs, &differs));
    }
    return clc_ok();
}

/* Without `mirrored` it looks only at the guard zones. */
static clc_status run_and_check_writes(struct checker *checker, bool mirrored, bool read_only_too)
{
    uint64_t ns;
    CLC_TRY(clc_job_restore(checker->job));
    if (mirrored)
        CLC_TRY(clc_mirror_take(&checker->before, checker->job));
    CLC_TRY(clc_job_run(checker->job, &ns));
    if (mirrored)
        CLC_TRY(clc_mirror_take(&checker->after, checker->job));
    CLC_TRY(check_guards(checker));
    for (size_t i = 0; mirrored && i < checker->view->memory_count; i++)
        check_writes(checker, i, read_only_too);
    return clc_ok();
}

clc_status clc_check_bounds(struct clc_job *job, struct clc_buffer *findings)
{
    struct checker checker = {.job = job, .view = clc_job_view(job), .findings = findings};
    const struct clc_launch *launch = &checker.view->launch;
    bool partial = false;
    for (size_t i = 0; i < launch->argument_count; i++) {
        const struct clc_launch_memory *memory =
            clc_launch_memory(checker.view, launch->arguments[i].allocation);
        partial |= memory && launch->arguments[i].kind == CLC_ARGUMENT_BUFFER &&
                   launch->arguments[i].size < memory->allocation.size;
    }
    return finish(&checker, run_and_check_writes(&checker, partial, false));
}

static clc_status check_first_run(struct checker *checker)
{
    CLC_TRY(run_and_check_writes(checker, true, true));
    CLC_TRY(check_numbers(checker, CLC_FINDING_NAN));
    return check_numbers(checker, CLC_FINDING_INFINITY);
}

clc_status clc_check(struct clc_job *job, const struct clc_check_options *options,
                     struct clc_buffer *findings, uint64_t *runs)
{
    struct checker checker = {.job = job, .view = clc_job_view(job), .findings = findings};
    *runs = 1;
    clc_job_silence(job);
    clc_status status = check_first_run(&checker);
    if (!clc_failed(status))
        status = check_repeats(&checker, options, runs);
    return finish(&checker, status);
}
