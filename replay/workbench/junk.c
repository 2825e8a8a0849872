#include "replay/workbench/junk.h"

#include "analysis/clang/types.h"
#include "analysis/data/array.h"
#include "replay/engine/job_state.h"
#include "replay/workbench/check.h"
#include "replay/workbench/mirror.h"
#include "replay/workbench/resources.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define MAX_ARGUMENTS 4096
/* Five copies on the host, and two on a device that may share its memory. */
#define MEMORY_SHARE 8
#define BLOCK_ITEMS 1024
#define MIN_SECONDS 3
#define TIMES_USUAL 100
#define RELIES "it relies on what its outputs held before: from junk"

/* What one kind of junk in one target came to. */
enum attempt {
    OPEN,
    FATAL, /* the original did not survive it */
    IDLE,  /* the original writes nothing there */
};

/* In memory that outlives a worker that crashes. A target is an argument or, after the last one,
 * all the memory that only stored pointers reach. */
static struct notes {
    struct clc_hash subject; /* the launch and the device that they are about */
    uint8_t attempts[MAX_ARGUMENTS + 1][CLC_JUNK_KINDS], unjunked;
    uint8_t *at_risk; /* the attempt of the original that is under way */
    bool edit_at_risk;
    pid_t caller;
} * notes;

struct span {
    struct clc_resident *resident;
    uint64_t offset, size;
};

struct check {
    struct clc_job *original, *edit; /* they share their memory */
    struct clc_comparer *comparer;
    struct clc_verdict *verdict;
    struct clc_types types;
    uint64_t usual_ns;
    bool saw_writes;
    /* Of the current target. Each copy holds its spans one after the other. */
    struct clc_buffer spans;
    struct clc_type type;
    size_t size;
    uint8_t *before, *after;          /* the original's, with no junk */
    uint8_t *junk, *expected, *found; /* a start with junk, and what each makes of that */
};

static void add_span(struct check *check, uint64_t allocation, uint64_t offset, uint64_t end)
{
    struct span span = {clc_job_resident(check->original, allocation), offset, end - offset};
    if (!span.resident || span.resident->allocation.kind == CLC_ALLOCATION_PIPE)
        return;
    clc_buffer_append(&check->spans, &span, sizeof span);
    check->size += span.size;
}

/* Pointers into one allocation divide it among them. Of equal views, the first stands for all. */
static void add_argument(struct check *check, size_t index)
{
    const struct clc_launch_view *view = check->original->view;
    const struct clc_argument *argument = &view->launch.arguments[index];
    clc_argument_type(&check->types, clc_job_reader(check->original), view, index, &check->type);
    bool pointer = argument->kind == CLC_ARGUMENT_POINTER;
    uint64_t start = pointer ? argument->offset % check->type.size : argument->offset;
    uint64_t end = argument->offset + argument->size;
    for (size_t i = 0; i < view->launch.argument_count; i++) {
        const struct clc_argument *other = &view->launch.arguments[i];
        if (other->allocation != argument->allocation)
            continue;
        if (i < index && other->offset == argument->offset && other->size == argument->size &&
            !clc_argument_read_only(view, i))
            return;
        if (other->offset < argument->offset)
            start = argument->offset;
        else if (pointer && other->offset > argument->offset && other->offset < end &&
                 !clc_argument_read_only(view, i))
            end = other->offset;
    }
    add_span(check, argument->allocation, start, end);
}

static void choose_target(struct check *check, size_t target)
{
    const struct clc_launch *launch = &check->original->view->launch;
    clc_buffer_clear(&check->spans);
    check->size = 0;
    clc_type_of_scalar(CLC_SCALAR_BYTE, 1, &check->type);
    if (target < launch->argument_count && clc_argument_has_memory(&launch->arguments[target]))
        add_argument(check, target);
    for (size_t i = 0; target == launch->argument_count && i < launch->indirect_count; i++) {
        const struct clc_launch_memory *memory =
            clc_launch_memory(check->original->view, launch->indirect[i]);
        if (memory && clc_stretch_at(check->original->view, &memory->allocation, 0).argument < 0)
            add_span(check, memory->allocation.id, 0, memory->allocation.size);
    }
}

static clc_status transfer(const struct check *check, bool write, uint8_t *data)
{
    const struct span *span = (const void *)check->spans.data;
    for (size_t done = 0; done < check->size; done += span++->size)
        CLC_TRY(write ? clc_resident_write(span->resident, (int64_t)span->offset, span->size,
                                           data + done)
                      : clc_resident_read(span->resident, (int64_t)span->offset, span->size,
                                          data + done));
    return clc_ok();
}

/* The target starts as `start` unless that is NULL. `attempt` is NULL for the edit. */
static clc_status run(struct check *check, uint8_t *attempt, uint8_t *start, uint8_t *result)
{
    struct clc_job *job = attempt ? check->original : check->edit;
    CLC_TRY(clc_job_restore(job));
    if (start)
        CLC_TRY(transfer(check, true, start));
    notes->at_risk = attempt;
    notes->edit_at_risk = !attempt && start;
    /* The worker's own limit may be a minute, or none. A debugger may hold the caller up. */
    if (attempt && start && getpid() != notes->caller)
        alarm((unsigned)(MIN_SECONDS + check->usual_ns * TIMES_USUAL / 1000000000));
    uint64_t ns = 0;
    clc_status status = clc_job_run(job, start ? &ns : &check->usual_ns);
    alarm(0);
    clc_job_distrust(job);
    CLC_TRY(status);
    if (result)
        CLC_TRY(transfer(check, false, result));
    notes->at_risk = NULL;
    notes->edit_at_risk = false;
    return clc_ok();
}

/* Stored pointers stay, as the kernel would follow junk. */
static void spare_pointers(struct check *check)
{
    uint64_t lowest = UINT64_MAX, highest = 0, word;
    for (size_t i = 0; i < check->original->view->memory_count; i++) {
        const struct clc_resident *resident = check->original->residents[i];
        uint64_t start = clc_resident_address(resident);
        lowest = start && start < lowest ? start : lowest;
        highest = start + resident->allocation.size > highest && start
                      ? start + resident->allocation.size
                      : highest;
    }
    for (size_t at = 0; highest && at + sizeof word <= check->size; at += sizeof(uint32_t)) {
        memcpy(&word, check->before + at, sizeof word);
        if (word >= lowest && word <= highest)
            memcpy(check->junk + at, &word, sizeof word);
    }
}

static bool same(const uint8_t *a, const uint8_t *b, size_t at, size_t size)
{
    return memcmp(a + at, b + at, size) == 0;
}

/* Holds `found` against `expected`, under the rules. */
static clc_status compare_found(struct check *check)
{
    struct clc_mirror mirror = {0};
    clc_status status;
    CLC_TRY_CLEANUP(transfer(check, true, check->expected));
    CLC_TRY_CLEANUP(clc_mirror_take(&mirror, check->edit));
    CLC_TRY_CLEANUP(transfer(check, true, check->found));
    status = clc_mirror_compare(&mirror, clc_job_reader(check->edit), clc_job_memory(check->edit),
                                check->comparer, &check->verdict->differences);
cleanup:
    clc_mirror_close(&mirror);
    return status;
}

static clc_status conclude(struct check *check, enum clc_verdict_kind kind, const char *reason)
{
    check->verdict->kind = kind;
    check->verdict->reason = reason;
    check->verdict->unseen = kind == CLC_VERDICT_UNCHECKED;
    if (kind != CLC_VERDICT_DIFFERS)
        check->verdict->differences.count = 0;
    return clc_ok();
}

/* A store where the original makes none may leave the value that was there. Over junk it shows.
 * This looks only where junk changed none of the original's results. */
static clc_status find_stray_stores(struct check *check)
{
    bool writes = false, leaves = false;
    for (size_t at = 0; at < check->size; at++) {
        bool left = check->expected[at] != check->after[at];
        if (left &&
            (check->expected[at] != check->junk[at] || check->before[at] != check->after[at]))
            return clc_ok();
        leaves |= left;
        writes |= check->expected[at] != check->junk[at];
    }
    if (!writes || !leaves)
        return clc_ok();
    CLC_TRY(run(check, NULL, check->junk, check->found));
    for (size_t at = 0; at < check->size; at++)
        if (check->expected[at] == check->after[at])
            check->found[at] = check->expected[at];
    if (memcmp(check->found, check->expected, check->size) == 0)
        return clc_ok();
    CLC_TRY(compare_found(check));
    if (!check->verdict->differences.count)
        return clc_ok();
    return conclude(check, CLC_VERDICT_DIFFERS,
                    "it stores where the original does not: from junk there, they differ");
}

/* Leaves `junk` as the input, but with junk wherever the original writes. */
static clc_status find_writes(struct check *check, enum clc_junk_kind kind, uint8_t *attempt,
                              bool *any)
{
    clc_junk_fill(&check->type, kind, check->before, check->after, check->size, check->junk);
    spare_pointers(check);
    CLC_TRY(run(check, attempt, check->junk, check->expected));
    if (kind == CLC_JUNK_FIRST)
        CLC_TRY(find_stray_stores(check));
    /* Most of a large buffer is often left alone, so whole blocks are tried first. */
    size_t block = (size_t)check->type.size * BLOCK_ITEMS;
    for (size_t at = 0, size, block_end = 0; at < check->size; at += size) {
        bool whole = at >= block_end;
        size = whole ? (check->size - at < block ? check->size - at : block)
                     : clc_junk_scalar(&check->type, at, check->size).size;
        block_end = whole ? at + size : block_end;
        if (same(check->junk, check->expected, at, size) &&
            same(check->before, check->after, at, size))
            memcpy(check->junk + at, check->before + at, size);
        else if (whole)
            size = 0;
        else
            *any = true;
    }
    return clc_ok();
}

/* The original reads what it writes, so junk changes its results, and a right edit may round those
 * otherwise. A word counts only if junk did not affect it, or if this run left the junk there. */
static clc_status judge_in_place(struct check *check)
{
    check->verdict->differences.count = 0;
    if (same(check->found, check->expected, 0, check->size))
        return clc_ok();
    for (size_t at = 0, size; at < check->size; at += size) {
        size = clc_junk_scalar(&check->type, at, check->size).size;
        if (size < sizeof(uint32_t) && at % sizeof(uint32_t) == 0)
            size = check->size - at < sizeof(uint32_t) ? check->size - at : sizeof(uint32_t);
        if (!same(check->expected, check->after, at, size) &&
            !same(check->found, check->junk, at, size))
            memcpy(check->found + at, check->expected + at, size);
    }
    return compare_found(check);
}

static clc_status not_checked(struct check *check, const char *why)
{
    return conclude(check, CLC_VERDICT_UNCHECKED,
                    clc_message("its outputs are the recorded ones, but whether it skips work was "
                                "not checked: %s",
                                why));
}

/* `settled`: the original's results do not depend on the junk. */
static clc_status try_junk(struct check *check, enum clc_junk_kind kind, uint8_t *attempt,
                           bool *settled)
{
    bool writes = false, was_settled = *settled;
    CLC_TRY(find_writes(check, kind, attempt, &writes));
    if (check->verdict->kind != CLC_VERDICT_MATCH)
        return clc_ok();
    if (!writes) {
        *attempt = IDLE;
        return clc_ok();
    }
    check->saw_writes = true;
    CLC_TRY(run(check, attempt, check->junk, check->expected));
    CLC_TRY(clc_job_check(check->original, check->comparer, check->verdict));
    *settled = check->verdict->differences.count == 0;
    /* NaN spreads in ways that a right edit may change. */
    if (!*settled && kind == CLC_JUNK_ONES && was_settled)
        return conclude(check, CLC_VERDICT_MATCH, NULL);
    CLC_TRY(run(check, NULL, check->junk, *settled ? NULL : check->found));
    CLC_TRY(*settled ? clc_job_check(check->edit, check->comparer, check->verdict)
                     : judge_in_place(check));
    if (!check->verdict->differences.count)
        return conclude(check, CLC_VERDICT_MATCH, NULL);
    /* Junk can set off a race that the real data do not. */
    if (!*settled)
        CLC_TRY(run(check, attempt, check->junk, check->found));
    if (*settled || same(check->found, check->expected, 0, check->size))
        return conclude(check, CLC_VERDICT_DIFFERS, RELIES " there, they differ");
    *attempt = FATAL;
    return conclude(check, CLC_VERDICT_MATCH, NULL);
}

static clc_status try_target(struct check *check, size_t target, bool thorough)
{
    uint8_t *attempts = notes->attempts[target];
    bool settled = false, ready = false;
    size_t fatal = 0;
    for (size_t kind = 0; kind < CLC_JUNK_KINDS && check->verdict->kind == CLC_VERDICT_MATCH;
         fatal += attempts[kind++] == FATAL) {
        bool wanted = kind <= CLC_JUNK_SECOND || fatal == kind ||
                      (kind == CLC_JUNK_ONES && (settled || thorough));
        if (kind == CLC_JUNK_FLOATS)
            wanted = check->type.member_count > 1 || !clc_type_known(&check->type);
        if (!wanted || attempts[kind] != OPEN)
            continue;
        if (!ready) {
            CLC_TRY(clc_job_restore(check->original));
            CLC_TRY(transfer(check, false, check->before));
            CLC_TRY(run(check, &notes->unjunked, NULL, check->after));
        }
        ready = true;
        CLC_TRY(try_junk(check, kind, &attempts[kind], &settled));
    }
    if (fatal < CLC_JUNK_FLOATS || thorough)
        return clc_ok();
    return not_checked(check,
                       clc_message("the original crashes, hangs or races with any junk in %s",
                                   target < check->original->view->launch.argument_count
                                       ? clc_message("argument %zu", target)
                                       : "memory that stored pointers reach"));
}

/* A kernel can write through `const`, so where no write shows, a `thorough` pass tries more. */
static clc_status try_targets(struct check *check, bool thorough, bool *any)
{
    const struct clc_launch_view *view = check->original->view;
    size_t count = view->launch.argument_count;
    for (size_t i = 0; i <= count && check->verdict->kind == CLC_VERDICT_MATCH; i++) {
        if (!thorough && i < count && clc_argument_read_only(view, i))
            continue;
        choose_target(check, i);
        CLC_TRY(clc_buffer_status(&check->spans));
        if (!check->size)
            continue;
        *any |= !thorough;
        uint8_t **copies[] = {&check->before, &check->after, &check->junk, &check->expected,
                              &check->found};
        uint8_t *room = calloc(CLC_COUNT(copies), check->size);
        if (!room)
            return clc_no_memory();
        for (size_t copy = 0; copy < CLC_COUNT(copies); copy++)
            *copies[copy] = room + copy * check->size;
        clc_status status = try_target(check, i, thorough);
        free(room);
        CLC_TRY(status);
    }
    return clc_ok();
}

/* A stray write that the original makes too is for --check to report. */
static clc_status check_bounds(struct check *check)
{
    struct clc_buffer findings = {0};
    clc_status status;
    CLC_TRY_CLEANUP(clc_check_bounds(check->edit, &findings));
    size_t size = findings.size;
    if (size) {
        notes->at_risk = &notes->unjunked;
        CLC_TRY_CLEANUP(clc_check_bounds(check->original, &findings));
        notes->at_risk = NULL;
    }
    if (size && findings.size == size)
        status = conclude(check, CLC_VERDICT_DIFFERS,
                          clc_finding_text((const void *)findings.data, check->edit->view));
cleanup:
    clc_buffer_free(&findings);
    return status;
}

static clc_status check_all(struct check *check, bool bounds)
{
    bool any_writable = false;
    clc_job_silence(check->original);
    clc_job_silence(check->edit);
    if (bounds)
        CLC_TRY(check_bounds(check));
    CLC_TRY(try_targets(check, false, &any_writable));
    if (!check->saw_writes)
        CLC_TRY(try_targets(check, true, &any_writable));
    if (check->saw_writes || !any_writable || clc_job_printed(check->original).size ||
        check->verdict->kind != CLC_VERDICT_MATCH)
        return clc_ok();
    return not_checked(check, "the original writes nothing, even over junk; take another launch");
}

static clc_status open_notes(void)
{
    void *shared = notes ? notes
                         : mmap(NULL, sizeof *notes, PROT_READ | PROT_WRITE,
                                MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED)
        return clc_no_memory();
    notes = shared;
    return clc_ok();
}

static void turn_notes_to(const struct clc_job *job)
{
    const struct clc_target *target = clc_job_target(job);
    const char *text =
        clc_message("%u %llu %s %s", clc_reader_info(clc_job_reader(job))->number,
                    (unsigned long long)job->view->launch.id, target->name, target->driver);
    struct clc_hash subject = clc_hash_bytes(text, strlen(text));
    if (!clc_hash_equal(subject, notes->subject))
        *notes = (struct notes){.subject = subject, .caller = notes->caller};
}

static bool fits_in_memory(const struct clc_launch_view *view)
{
    uint64_t most = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)getpagesize() / MEMORY_SHARE;
    for (size_t i = 0; i < view->memory_count; i++)
        if (view->memory[i].allocation.size > most)
            return false;
    return true;
}

clc_status clc_junk_check(struct clc_session *session, struct clc_job *job,
                          struct clc_comparer *comparer, bool bounds, struct clc_verdict *verdict)
{
    struct check check = {.comparer = comparer, .verdict = verdict};
    CLC_TRY(open_notes());
    turn_notes_to(job);
    if (job->view->launch.argument_count > MAX_ARGUMENTS)
        return not_checked(&check, clc_message("it has over %d arguments", MAX_ARGUMENTS));
    if (!fits_in_memory(job->view))
        return not_checked(
            &check,
            clc_message("an allocation takes over 1/%d of this machine's memory", MEMORY_SHARE));
    if (notes->unjunked == FATAL)
        return not_checked(&check, "the original does not run on this device");
    struct clc_overrides edited = job->overrides;
    edited.guard_bytes =
        edited.guard_bytes ? edited.guard_bytes : clc_harmless_guard_bytes(job->view);
    struct clc_overrides recorded = {.guard_bytes = edited.guard_bytes};
    clc_status status = clc_job_prepare(session, job->view, &recorded, &check.original);
    if (clc_failed(status))
        return not_checked(&check, clc_message("for the original, %s", status.message));
    CLC_TRY_CLEANUP(clc_job_prepare(session, job->view, &edited, &check.edit));
    status = check_all(&check, bounds);
cleanup:
    clc_job_free(check.edit);
    clc_job_free(check.original);
    clc_buffer_free(&check.spans);
    clc_types_free(&check.types);
    return status;
}

clc_status clc_question_verdict(struct clc_session *session, struct clc_job *job,
                                struct clc_comparer *comparer, bool bounds,
                                struct clc_verdict *verdict)
{
    CLC_TRY(clc_job_repeat(job, job, verdict));
    if (!clc_overrides_change_launch(&job->overrides))
        return clc_ok();
    if (verdict->kind == CLC_VERDICT_MATCH)
        return clc_junk_check(session, job, comparer, bounds, verdict);
    struct clc_buffer findings = {0};
    if (bounds && verdict->kind == CLC_VERDICT_DIFFERS && !verdict->reason &&
        !clc_failed(clc_check_guards(job, &findings)) && findings.size)
        verdict->reason = clc_finding_text((const void *)findings.data, job->view);
    clc_buffer_free(&findings);
    return clc_ok();
}

clc_status clc_junk_call(struct clc_worker *worker, struct clc_bytes request,
                         struct clc_bytes *reply, enum clc_fate *fate)
{
    *fate = CLC_FATE_ANSWERED;
    CLC_TRY(open_notes());
    notes->caller = getpid();
    for (;; clc_worker_restart(worker)) {
        notes->at_risk = NULL;
        notes->edit_at_risk = false;
        clc_status status = clc_worker_call(worker, request, reply, fate);
        if (notes->edit_at_risk && *fate != CLC_FATE_ANSWERED)
            return clc_fail(status.code, RELIES " there, it %s", status.message);
        if (!notes->at_risk)
            return status;
        *notes->at_risk = FATAL;
    }
}
