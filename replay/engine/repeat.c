/* Runs a launch that differs again, to learn what its outputs depend on besides its inputs. */
#include "replay/engine/job_state.h"

#define MOVED_ROUNDS 3

static bool shows_difference(const struct clc_launch_view *view,
                             const struct clc_differences *differences, uint64_t allocation)
{
    for (size_t i = 0; i < differences->count; i++) {
        int argument = differences->items[i].argument;
        if (argument < 0 || view->launch.arguments[argument].allocation == allocation)
            return true;
    }
    return false;
}

clc_status clc_job_hash(struct clc_job *job, const struct clc_differences *differences,
                        struct clc_hash *hash)
{
    *hash = differences && !differences->count ? clc_job_printed_hash(job) : (struct clc_hash){0};
    for (size_t i = 0; i < job->view->memory_count; i++) {
        const struct clc_allocation *allocation = &job->view->memory[i].allocation;
        struct clc_content content;
        if (allocation->kind == CLC_ALLOCATION_PIPE ||
            (differences && !shows_difference(job->view, differences, allocation->id)))
            continue;
        CLC_TRY(clc_job_content(job, allocation->id, &content));
        struct clc_hash pair[] = {*hash, content.root.hash};
        *hash = clc_hash_bytes(pair, sizeof pair);
    }
    return clc_ok();
}

static clc_status run_again(struct clc_job *job, const struct clc_verdict *verdict,
                            struct clc_hash *hash)
{
    CLC_TRY(clc_job_rerun(job, NULL));
    clc_job_distrust(job);
    return clc_job_hash(job, &verdict->differences, hash);
}

static bool may_hold_address(const struct clc_job *job, const struct clc_differences *differences)
{
    bool found = differences->count == 0;
    for (size_t i = 0; i < differences->count; i++)
        found |= differences->items[i].by_hash || differences->items[i].integers ||
                 differences->items[i].opaque;
    return found && !clc_overrides_change_launch(&job->overrides);
}

/* Guard zones put the buffers elsewhere. These two have the same bytes next to a buffer, so a
 * kernel that reads past an end gets the same from both. */
static bool follows_addresses(const struct clc_job *job, const struct clc_verdict *verdict)
{
    static const struct clc_overrides moved[] = {
        {.guard_bytes = 4096}, {.guard_bytes = (size_t)4096 * (1 + CLC_GUARD_PERIOD)}};
    struct clc_job *twins[2] = {NULL, NULL};
    struct clc_hash hashes[2 * MOVED_ROUNDS];
    bool follows = true;
    for (size_t i = 0; follows && i < CLC_COUNT(hashes); i++) {
        follows = (i >= 2 ||
                   !clc_failed(clc_job_assemble(job->choice, job->view, &moved[i], &twins[i]))) &&
                  !clc_failed(run_again(twins[i % 2], verdict, &hashes[i]));
        if (follows && i > 0)
            follows = i == 1 ? !clc_hash_equal(hashes[1], hashes[0])
                             : clc_hash_equal(hashes[i], hashes[i - 2]);
    }
    clc_job_free(twins[0]);
    clc_job_free(twins[1]);
    return follows;
}

/* For a job whose outputs are steady. */
static bool reads_surroundings(struct clc_job *job, const struct clc_verdict *verdict,
                               struct clc_hash usual)
{
    struct clc_hash hashes[2];
    bool reads = !clc_overrides_change_launch(&job->overrides);
    job->surrounding ^= 0xe0;
    for (size_t i = 0; reads && i < CLC_COUNT(hashes); i++)
        reads = !clc_failed(clc_job_surround(job)) &&
                !clc_failed(run_again(job, verdict, &hashes[i])) &&
                !clc_hash_equal(hashes[i], usual) && clc_hash_equal(hashes[i], hashes[0]);
    job->surrounding ^= 0xe0;
    return !clc_failed(clc_job_surround(job)) && reads;
}

static clc_status excuse(struct clc_verdict *verdict, const char *reason)
{
    verdict->kind = CLC_VERDICT_FAILED;
    verdict->reason = reason;
    return clc_ok();
}

clc_status clc_job_repeat(struct clc_job *job, struct clc_job *again, struct clc_verdict *verdict)
{
    struct clc_hash first, second, third;
    if (verdict->kind != CLC_VERDICT_DIFFERS)
        return clc_ok();
    CLC_TRY(clc_job_hash(job, &verdict->differences, &first));
    const char *blamed = NULL;
    CLC_TRY(clc_job_blame_blanks(again, &blamed));
    if (blamed)
        return excuse(verdict, blamed);
    CLC_TRY(run_again(again, verdict, &second));
    third = first;
    if (again != job)
        CLC_TRY(run_again(again, verdict, &third));
    bool steady = clc_hash_equal(second, third);
    bool in_place = again->context->backend->granule && clc_relocation_is_empty(&again->relocation);
    if (steady && in_place && reads_surroundings(again, verdict, second))
        return excuse(verdict, "it reads " CLC_UNSAVED_MEMORY);
    if (steady && !in_place && may_hold_address(again, &verdict->differences) &&
        follows_addresses(again, verdict))
        return excuse(verdict,
                      "they depend on the addresses of its buffers, which a replay cannot choose");
    verdict->repeat = steady && clc_hash_equal(first, second) ? CLC_REPEAT_SAME : CLC_REPEAT_VARIES;
    return clc_ok();
}
