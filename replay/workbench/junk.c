/* Runs an edit and its original with junk wherever the original writes. */
#include "replay/workbench/mirror.h"
#include "replay/workbench/resources.h"
#include "replay/workbench/rig.h"

#include <stdlib.h>
#include <string.h>

#define BLOCK_ITEMS 1024
/* A number of ordinary size as a float, as a double's upper half, and as any smaller floats. */
#define NORMAL_WORD 0x40404040

/* The target starts as `start` unless that is NULL. `attempt` is NULL for the edit. */
static clc_status run(struct rig *rig, uint8_t *attempt, uint8_t *start, uint8_t *result)
{
    struct clc_job *job = attempt ? rig->original : rig->edit;
    CLC_TRY(clc_job_restore(job));
    if (start)
        CLC_TRY(clc_rig_transfer(rig, true, start));
    rig->notes->at_risk = attempt;
    rig->notes->edit_at_risk = attempt ? NULL : RELIES " there";
    clc_status status = attempt && start
                            ? clc_rig_risk(rig, job, attempt)
                            : clc_job_run(job, start ? &(uint64_t){0} : &rig->usual_ns);
    clc_job_distrust(job);
    CLC_TRY(status);
    if (result)
        CLC_TRY(clc_rig_transfer(rig, false, result));
    rig->notes->at_risk = NULL;
    rig->notes->edit_at_risk = NULL;
    return clc_ok();
}

static bool same(const uint8_t *a, const uint8_t *b, size_t at, size_t size)
{
    /* A size that the compiler knows makes it one instruction. */
    return (size == 4 ? memcmp(a + at, b + at, 4) : memcmp(a + at, b + at, size)) == 0;
}

static size_t scalar_size(const struct rig *rig, size_t at)
{
    size_t size = rig->type.members[0].scalar == CLC_SCALAR_BYTE ? 4 : rig->type.members[0].size;
    return rig->type.member_count == 1 && rig->size - at >= size
               ? size
               : clc_junk_scalar(&rig->type, at, rig->size).size;
}

/* Holds `found` against `expected`, under the rules. */
static clc_status compare_found(struct rig *rig)
{
    struct clc_mirror mirror = {0};
    clc_status status;
    CLC_TRY_CLEANUP(clc_rig_transfer(rig, true, rig->expected));
    CLC_TRY_CLEANUP(clc_mirror_take(&mirror, rig->original));
    CLC_TRY_CLEANUP(clc_rig_transfer(rig, true, rig->found));
    status = clc_mirror_compare(&mirror, clc_job_reader(rig->edit), clc_job_memory(rig->edit),
                                rig->comparer, &rig->verdict->differences);
cleanup:
    clc_mirror_close(&mirror);
    return status;
}

/* A store where the original makes none may leave the value that was there. Over junk it shows.
 * This looks only where junk changed none of the original's results. */
static clc_status find_stray_stores(struct rig *rig)
{
    bool writes = false, leaves = false;
    if (same(rig->expected, rig->after, 0, rig->size) ||
        same(rig->expected, rig->junk, 0, rig->size))
        return clc_ok();
    for (size_t at = 0; at < rig->size; at++) {
        bool left = rig->expected[at] != rig->after[at];
        if (left && (rig->expected[at] != rig->junk[at] || rig->before[at] != rig->after[at]))
            return clc_ok();
        leaves |= left;
        writes |= rig->expected[at] != rig->junk[at];
    }
    if (!writes || !leaves)
        return clc_ok();
    CLC_TRY(run(rig, NULL, rig->junk, rig->found));
    for (size_t at = 0; at < rig->size; at++)
        if (rig->expected[at] == rig->after[at])
            rig->found[at] = rig->expected[at];
    if (memcmp(rig->found, rig->expected, rig->size) == 0)
        return clc_ok();
    CLC_TRY(compare_found(rig));
    if (!rig->verdict->differences.count)
        return clc_ok();
    return clc_rig_conclude(rig, CLC_VERDICT_DIFFERS,
                            "it stores where the original does not: from junk there, they differ");
}

/* Leaves `junk` as the input, but with junk wherever the original writes. */
static clc_status find_writes(struct rig *rig, enum clc_junk_kind kind, uint8_t *attempt, bool *any)
{
    clc_junk_fill(&rig->type, kind, rig->before, rig->after, rig->size, rig->junk);
    clc_rig_spare_pointers(rig);
    CLC_TRY(run(rig, attempt, rig->junk, rig->expected));
    if (kind == CLC_JUNK_FIRST)
        CLC_TRY(find_stray_stores(rig));
    /* Most of a large buffer is often left alone, so whole blocks are tried first. */
    size_t block = (size_t)rig->type.size * BLOCK_ITEMS;
    for (size_t at = 0, size, block_end = 0; at < rig->size; at += size) {
        bool whole = at >= block_end;
        size = whole ? (rig->size - at < block ? rig->size - at : block) : scalar_size(rig, at);
        block_end = whole ? at + size : block_end;
        if (same(rig->junk, rig->expected, at, size) && same(rig->before, rig->after, at, size))
            memcpy(rig->junk + at, rig->before + at, size);
        else if (whole)
            size = 0;
        else
            *any = true;
    }
    return clc_ok();
}

/* The original reads what it writes, so junk changes its results, and a right edit may round those
 * otherwise. A word counts only if junk did not affect it, or if this run left the junk there. */
static clc_status judge_in_place(struct rig *rig)
{
    rig->verdict->differences.count = 0;
    if (same(rig->found, rig->expected, 0, rig->size))
        return clc_ok();
    for (size_t at = 0, size; at < rig->size; at += size) {
        size = scalar_size(rig, at);
        if (size < sizeof(uint32_t) && at % sizeof(uint32_t) == 0)
            size = rig->size - at < sizeof(uint32_t) ? rig->size - at : sizeof(uint32_t);
        if (!same(rig->expected, rig->after, at, size) && !same(rig->found, rig->junk, at, size))
            memcpy(rig->found + at, rig->expected + at, size);
    }
    return compare_found(rig);
}

/* Leaves the differences of the edit from `junk`. `settled`: the original's results do not depend
 * on the junk. */
static clc_status run_both(struct rig *rig, enum clc_junk_kind kind, uint8_t *attempt,
                           bool *settled)
{
    bool was_settled = *settled;
    CLC_TRY(run(rig, attempt, rig->junk, rig->expected));
    CLC_TRY(clc_job_check(rig->original, rig->comparer, rig->verdict));
    *settled = rig->verdict->differences.count == 0;
    /* NaN spreads in ways that a right edit may change. */
    if (!*settled && kind == CLC_JUNK_ONES && was_settled)
        return clc_rig_conclude(rig, CLC_VERDICT_MATCH, NULL);
    CLC_TRY(run(rig, NULL, rig->junk, *settled ? NULL : rig->found));
    if (!*settled)
        return judge_in_place(rig);
    CLC_TRY(clc_job_check(rig->edit, rig->comparer, rig->verdict));
    return rig->verdict->differences.count ? clc_rig_transfer(rig, false, rig->found) : clc_ok();
}

/* A small integer in memory of no known type may be taken for a subnormal float, which one build
 * flushes to zero and another keeps. Where the two then differ, a normal one decides. */
static bool replace_subnormal_junk(struct rig *rig)
{
    bool any = false;
    for (size_t at = 0; !clc_type_known(&rig->type) && at + 4 <= rig->size; at += 4) {
        uint32_t word;
        memcpy(&word, rig->junk + at, sizeof word);
        if (word << 1 >> 1 >= CLC_LEAST_FLOAT_BITS || same(rig->junk, rig->before, at, 4) ||
            same(rig->found, rig->expected, at, 4))
            continue;
        memcpy(rig->junk + at, &(uint32_t){NORMAL_WORD}, sizeof word);
        any = true;
    }
    return any;
}

static clc_status try_junk(struct rig *rig, enum clc_junk_kind kind, uint8_t *attempt,
                           bool *settled)
{
    bool writes = false;
    CLC_TRY(find_writes(rig, kind, attempt, &writes));
    if (rig->verdict->kind != CLC_VERDICT_MATCH)
        return clc_ok();
    if (!writes) {
        *attempt = IDLE;
        return clc_ok();
    }
    rig->saw_writes = true;
    CLC_TRY(run_both(rig, kind, attempt, settled));
    if (rig->verdict->differences.count && replace_subnormal_junk(rig)) {
        struct clc_differences first = rig->verdict->differences;
        rig->verdict->differences = (struct clc_differences){0};
        clc_status status = run_both(rig, kind, attempt, settled);
        first.count = rig->verdict->differences.count ? first.count : 0;
        clc_differences_free(&rig->verdict->differences);
        rig->verdict->differences = first;
        CLC_TRY(status);
    }
    if (!rig->verdict->differences.count)
        return clc_rig_conclude(rig, CLC_VERDICT_MATCH, NULL);
    /* Junk can set off a race that the real data do not. */
    if (!*settled)
        CLC_TRY(run(rig, attempt, rig->junk, rig->found));
    if (*settled || same(rig->found, rig->expected, 0, rig->size))
        return clc_rig_conclude(rig, CLC_VERDICT_DIFFERS, RELIES " there, they differ");
    *attempt = FATAL;
    return clc_rig_conclude(rig, CLC_VERDICT_MATCH, NULL);
}

static clc_status try_target(struct rig *rig, size_t target, bool thorough)
{
    uint8_t *attempts = rig->notes->attempts[target];
    bool settled = false, ready = false;
    size_t fatal = 0;
    for (size_t kind = 0; kind < CLC_JUNK_KINDS && rig->verdict->kind == CLC_VERDICT_MATCH;
         fatal += attempts[kind++] == FATAL) {
        bool wanted = kind <= CLC_JUNK_SECOND || fatal == kind ||
                      (kind == CLC_JUNK_ONES && (settled || thorough));
        if (kind == CLC_JUNK_FLOATS)
            wanted = rig->type.member_count > 1 || !clc_type_known(&rig->type);
        if (!wanted || attempts[kind] != OPEN)
            continue;
        if (!ready) {
            CLC_TRY(clc_job_restore(rig->original));
            CLC_TRY(clc_rig_transfer(rig, false, rig->before));
            CLC_TRY(run(rig, &rig->notes->unjunked, NULL, rig->after));
        }
        ready = true;
        CLC_TRY(try_junk(rig, kind, &attempts[kind], &settled));
    }
    if (fatal < CLC_JUNK_FLOATS || thorough)
        return clc_ok();
    return clc_rig_give_up(
        rig, "skips work",
        clc_message("the original crashes, hangs or races with any junk in %s",
                    target < rig->original->view->operand_count
                        ? clc_message("argument %s", clc_operand(rig->original->view, target).id)
                        : "memory that stored pointers reach"));
}

/* A kernel can write through `const`, so where no write shows, a `thorough` pass tries more. */
static clc_status try_targets(struct rig *rig, bool thorough, bool *any)
{
    const struct clc_launch_view *view = rig->original->view;
    size_t count = view->operand_count;
    for (size_t i = 0; i <= count + thorough && rig->verdict->kind == CLC_VERDICT_MATCH; i++) {
        if (!thorough && i < count && clc_argument_read_only(view, i))
            continue;
        clc_rig_choose_target(rig, i);
        CLC_TRY(clc_buffer_status(&rig->spans));
        if (!rig->size)
            continue;
        *any |= !thorough;
        uint8_t **copies[] = {&rig->before, &rig->after, &rig->junk, &rig->expected, &rig->found};
        uint8_t *room = calloc(CLC_COUNT(copies), rig->size);
        if (!room)
            return clc_no_memory();
        for (size_t copy = 0; copy < CLC_COUNT(copies); copy++)
            *copies[copy] = room + copy * rig->size;
        clc_status status = try_target(rig, i, thorough);
        free(room);
        CLC_TRY(status);
    }
    return clc_ok();
}

clc_status clc_check_junk(struct rig *rig)
{
    bool any_writable = false;
    CLC_TRY(try_targets(rig, false, &any_writable));
    if (!rig->saw_writes)
        CLC_TRY(try_targets(rig, true, &any_writable));
    rig->checks |= rig->saw_writes ? CLC_CHECKED_JUNK : 0;
    if (rig->saw_writes || !any_writable || clc_job_printed(rig->original).size ||
        rig->verdict->kind != CLC_VERDICT_MATCH)
        return clc_ok();
    return clc_rig_give_up(rig, "skips work",
                           "the original writes nothing, even over junk; take another launch");
}
