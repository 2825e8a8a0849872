#include "replay/workbench/check.h"

#include "analysis/clang/types.h"
#include "base/monotonic.h"
#include "replay/workbench/numbers.h"
#include "replay/workbench/resources.h"

#include <math.h>
#include <stdio.h>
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
    uint64_t ns;
};

size_t clc_harmless_guard_bytes(const struct clc_launch_view *view)
{
    for (size_t i = 0; i < view->memory_count; i++)
        if (clc_allocation_has_address(&view->memory[i].allocation))
            return 0;
    return CLC_GUARD_BYTES;
}

/* `position` counts from the allocation's start. */
static void report(struct checker *checker, const struct clc_launch_view *view,
                   struct clc_finding finding, int64_t position)
{
    clc_job_distrust(checker->job);
    finding.index = finding.offset = position;
    if (finding.argument >= 0) {
        struct clc_type type;
        clc_argument_type(&checker->types, clc_job_reader(checker->job), view,
                          (size_t)finding.argument, &type);
        const struct clc_overrides *overrides = clc_job_overrides(checker->job);
        for (size_t i = 0; i < overrides->own_count; i++)
            if (overrides->own[i].index == (size_t)finding.argument)
                type = *overrides->own[i].type;
        if ((size_t)finding.argument >= view->launch.argument_count)
            snprintf(finding.inner, sizeof finding.inner, "%s",
                     clc_operand(view, (size_t)finding.argument).id);
        finding.offset -= (int64_t)view->launch.arguments[finding.argument].offset;
        finding.index = (int64_t)floor((double)finding.offset * type.scalars / type.size);
    }
    clc_buffer_append(checker->findings, &finding, sizeof finding);
}

static clc_status check_guards(struct checker *checker)
{
    const struct clc_launch_view *view = clc_job_extended_view(checker->job);
    for (size_t i = 0; i < view->memory_count; i++) {
        const struct clc_allocation *allocation = &view->memory[i].allocation;
        struct clc_guard_damage sides[2] = {0};
        if (allocation->kind == CLC_ALLOCATION_PIPE)
            continue;
        CLC_TRY(clc_job_guards(checker->job, allocation->id, &sides[0], &sides[1]));
        for (size_t side = 0; side < CLC_COUNT(sides); side++) {
            if (!sides[side].count)
                continue;
            uint64_t edge = side ? allocation->size - 1 : 0;
            report(checker, view,
                   (struct clc_finding){.kind = CLC_FINDING_OUT_OF_BOUNDS,
                                        .argument = clc_stretch_at(view, allocation, edge).argument,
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
            report(checker, checker->view, finding, (int64_t)at);
        }
        at = stretch.end;
    }
}

static void report_made(struct checker *checker, struct clc_judge *judge,
                        const struct clc_judged *array, enum clc_special kind)
{
    const struct clc_judgement *judgement = &judge->of[kind];
    struct clc_some wrote = array->of[kind].wrote;
    if (!wrote.count || array->of[kind].constant || (judgement->source && !judgement->junk))
        return;
    struct clc_elements elements = clc_judge_elements(judge, array->operand);
    struct clc_finding finding = {.kind = kind == CLC_NAN ? CLC_FINDING_NAN : CLC_FINDING_INFINITY,
                                  .argument = (int)array->operand,
                                  .allocation = elements.operand.argument->allocation,
                                  .count = wrote.count,
                                  .from_junk = judgement->junk};
    struct clc_buffer name = {0};
    clc_elements_focus(&elements, wrote.first);
    if (clc_elements_shape(&elements).count > 1)
        clc_element_name(&elements, wrote.first, &name);
    snprintf(finding.element, sizeof finding.element, "%s", clc_buffer_text(&name));
    clc_buffer_free(&name);
    report(checker, checker->view, finding, (int64_t)wrote.first);
}

static clc_status check_numbers(struct checker *checker, const struct clc_check_options *options)
{
    struct clc_judge judge = {.reader = clc_job_reader(checker->job),
                              .before = checker->before.bytes,
                              .after = checker->after.bytes};
    clc_status status = clc_judge_launch(&judge, checker->view);
    bool doubtful[CLC_SPECIALS] = {0};
    for (int kind = 0; kind < CLC_SPECIALS; kind++) {
        size_t reported = checker->findings->size;
        for (size_t i = 0; i < judge.count; i++) {
            const struct clc_census *census = &judge.arrays[i].census;
            report_made(checker, &judge, &judge.arrays[i], kind);
            doubtful[kind] |= census->of[kind].written.count || census->of[kind].kept.count;
        }
        doubtful[kind] &= checker->findings->size == reported;
    }
    for (size_t i = 0; options->untyped && i < judge.count; i++)
        *options->untyped += judge.arrays[i].unchecked != NULL;
    for (int kind = 0; !clc_failed(status) && kind < CLC_SPECIALS; kind++) {
        bool settled = false;
        if (doubtful[kind])
            status = clc_rule_out_spreading(checker->job, &judge, kind, &checker->before,
                                            &checker->after, checker->ns, &settled);
        for (size_t i = 0; settled && !clc_failed(status) && i < judge.count; i++)
            report_made(checker, &judge, &judge.arrays[i], kind);
        if (options->unsettled)
            *options->unsettled |= doubtful[kind] && !settled;
    }
    clc_judge_free(&judge);
    return status;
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
        report(checker, checker->view,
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
    CLC_TRY(clc_job_restore(checker->job));
    if (mirrored)
        CLC_TRY(clc_mirror_take(&checker->before, checker->job));
    CLC_TRY(clc_job_run(checker->job, &checker->ns));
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

clc_status clc_check(struct clc_job *job, const struct clc_check_options *options,
                     struct clc_buffer *findings, uint64_t *runs)
{
    struct checker checker = {.job = job, .view = clc_job_view(job), .findings = findings};
    *runs = 1;
    clc_job_silence(job);
    clc_status status = run_and_check_writes(&checker, true, true);
    if (!clc_failed(status))
        status = check_repeats(&checker, options, runs);
    if (!clc_failed(status))
        status = check_numbers(&checker, options);
    return finish(&checker, status);
}
