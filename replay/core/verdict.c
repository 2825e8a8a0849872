#include "replay/core/verdict.h"

static clc_status live_chunks(void *job, uint64_t allocation, const struct clc_chunk **chunks)
{
    return clc_job_chunks(job, allocation, chunks);
}

static clc_status live_read(void *job, uint64_t allocation, uint64_t offset, uint64_t size,
                            void *data)
{
    return clc_job_read(job, allocation, offset, size, data);
}

struct clc_live clc_job_live(struct clc_job *job)
{
    return (struct clc_live){live_chunks, live_read, job};
}

static void conclude(struct clc_verdict *verdict, enum clc_verdict_kind kind, const char *reason)
{
    verdict->kind = kind;
    verdict->reason = reason;
}

clc_status clc_job_check(struct clc_job *job, struct clc_comparer *comparer,
                         struct clc_verdict *verdict)
{
    const struct clc_launch_view *view = clc_job_view(job);
    struct clc_differences *differences = &verdict->differences;
    differences->count = differences->compared = differences->ignored = 0;
    verdict->repeat = CLC_REPEAT_NOT_RUN;
    conclude(verdict, CLC_VERDICT_UNCHECKED, view->unchecked);
    if (!view->has_outputs)
        return clc_ok();
    struct clc_live live = clc_job_live(job);
    struct clc_side expected = {.reader = clc_job_reader(job), .view = view};
    struct clc_side actual = {.reader = expected.reader, .view = view, .live = &live};
    CLC_TRY(clc_compare_launch(comparer, &expected, &actual, differences));
    const char *caveat = clc_job_caveat(job);
    if (differences->count) {
        clc_job_distrust(job);
        conclude(verdict, caveat ? CLC_VERDICT_FAILED : CLC_VERDICT_DIFFERS, caveat);
    } else if (differences->compared) {
        conclude(verdict, CLC_VERDICT_MATCH, NULL);
    } else {
        conclude(verdict, CLC_VERDICT_UNCHECKED,
                 differences->ignored ? "the rules ignore all of its memory"
                                      : "it has no memory arguments to compare");
    }
    return clc_ok();
}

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

/* One hash of all the memory that differs. The rules may let the rest vary. */
static clc_status digest(struct clc_job *job, const struct clc_differences *differences,
                         struct clc_hash *hash)
{
    const struct clc_launch_view *view = clc_job_view(job);
    for (size_t i = 0; i < view->memory_count; i++) {
        const struct clc_allocation *allocation = &view->memory[i].allocation;
        struct clc_content content;
        if (allocation->kind == CLC_ALLOCATION_PIPE ||
            !shows_difference(view, differences, allocation->id))
            continue;
        CLC_TRY(clc_job_content(job, allocation->id, &content));
        struct clc_hash pair[] = {*hash, content.root.hash};
        *hash = clc_hash_bytes(pair, sizeof pair);
    }
    return clc_ok();
}

clc_status clc_job_repeat(struct clc_job *job, struct clc_job *again, struct clc_verdict *verdict)
{
    struct clc_hash first = {0}, second = {0};
    uint64_t ns = 0;
    if (verdict->kind != CLC_VERDICT_DIFFERS)
        return clc_ok();
    CLC_TRY(digest(job, &verdict->differences, &first));
    clc_job_silence(again);
    CLC_TRY(clc_job_restore(again));
    CLC_TRY(clc_job_run(again, &ns));
    CLC_TRY(digest(again, &verdict->differences, &second));
    clc_job_distrust(again);
    verdict->repeat = clc_hash_equal(first, second) ? CLC_REPEAT_SAME : CLC_REPEAT_VARIES;
    return clc_ok();
}

void clc_verdict_free(struct clc_verdict *verdict)
{
    clc_differences_free(&verdict->differences);
    *verdict = (struct clc_verdict){0};
}

const char *clc_verdict_name(enum clc_verdict_kind kind)
{
    static const char *const names[] = {"match", "differs", "unchecked", "failed"};
    return (size_t)kind < CLC_COUNT(names) ? names[kind] : "failed";
}

const char *clc_repeat_text(enum clc_repeat repeat)
{
    static const char *const texts[] = {
        [CLC_REPEAT_SAME] = "a second run gave the same outputs: it does not differ from itself",
        [CLC_REPEAT_VARIES] = "a second run gave other outputs: it differs from itself",
        [CLC_REPEAT_DOWNSTREAM] = "its inputs differed already"};
    return (size_t)repeat < CLC_COUNT(texts) ? texts[repeat] : NULL;
}
