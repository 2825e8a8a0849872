/* A copy for sharing has zeros, its blanks, for bytes that the launch seemed not to need. This
 * finds out whether it did need them. */
#include "base/spans.h"
#include "replay/engine/job_state.h"

#define REMEDY ", which this copy leaves out; make it with --verbatim to keep them"

enum step {
    SETTLE,
    FILL,
    CLEAR,  /* those that the outputs lack too */
    UNFILL, /* the others, where the launch left the filler */
};

/* A plain number as any float type. It differs among a launch's allocations, and between outputs
 * and other blanks, so that a filler which was copied does not pass for one that was left alone. */
static uint8_t filler_of(size_t allocation, const struct clc_blank *blank)
{
    return (uint8_t)(blank->content.size ? 0x3f - allocation % 8 : 0x40 + allocation % 8);
}

/* `touched` is set where something other than zeros was replaced. */
static clc_status treat(struct clc_resident *resident, const struct clc_blank *blank,
                        enum step step, uint8_t filler, bool *touched)
{
    uint8_t bytes[CLC_CHUNK_SIZE];
    for (uint64_t done = 0; done < blank->size; done += sizeof bytes) {
        size_t size = clc_chunk_size(blank->size, done / sizeof bytes);
        int64_t offset = (int64_t)(blank->offset + done);
        CLC_TRY(clc_resident_read(resident, offset, size, bytes));
        if ((step != FILL && clc_all_zero(bytes, size)) ||
            (step == SETTLE &&
             !clc_hash_equal(clc_hash_bytes(bytes, size), blank->content.root.hash)))
            continue;
        *touched = true;
        for (size_t i = 0; i < size; i++)
            if (step != UNFILL || bytes[i] == filler)
                bytes[i] = step == FILL ? filler : 0;
        CLC_TRY(clc_resident_write(resident, offset, size, bytes));
    }
    return clc_ok();
}

static clc_status treat_all(struct clc_job *job, enum step step, bool *touched)
{
    *touched = false;
    for (size_t i = 0; i < job->view->memory_count; i++) {
        const struct clc_version *version = &job->view->memory[i].before;
        for (size_t j = 0; j < version->blank_count; j++) {
            const struct clc_blank *blank = &version->blanks[j];
            if (step == FILL || (step == SETTLE ? blank->content.root.hash.low != 0
                                                : (step == CLEAR) == (blank->content.size != 0)))
                CLC_TRY(treat(job->residents[i], blank, step, filler_of(i, blank), touched));
        }
    }
    if (*touched)
        clc_job_distrust(job);
    return clc_ok();
}

clc_status clc_job_settle_blanks(struct clc_job *job)
{
    bool touched;
    return treat_all(job, SETTLE, &touched);
}

/* Gives one hash of all that a run leaves outside the blanks. */
static clc_status run(struct clc_job *job, bool filled, struct clc_hash *hash, bool *wrote)
{
    uint64_t ns;
    CLC_TRY(clc_job_restore(job));
    if (filled)
        CLC_TRY(treat_all(job, FILL, wrote));
    CLC_TRY(clc_job_run(job, &ns));
    CLC_TRY(treat_all(job, UNFILL, wrote));
    CLC_TRY(treat_all(job, SETTLE, wrote));
    CLC_TRY(treat_all(job, CLEAR, wrote));
    clc_job_distrust(job);
    return clc_job_hash(job, NULL, hash);
}

clc_status clc_job_blame_blanks(struct clc_job *job, const char **reason)
{
    size_t count = 0;
    for (size_t i = 0; i < job->view->memory_count; i++)
        count += job->view->memory[i].before.blank_count;
    /* A changed launch that leaves some of its outputs alone would seem to read them. */
    if (!count || clc_overrides_change_launch(&job->overrides))
        return clc_ok();
    struct clc_hash hashes[3];
    bool wrote;
    clc_job_silence(job);
    for (size_t i = 0; i < CLC_COUNT(hashes); i++)
        CLC_TRY(run(job, i == 1, &hashes[i], &wrote));
    if (clc_hash_equal(hashes[0], hashes[2]) && !clc_hash_equal(hashes[0], hashes[1]))
        *reason = "it reads bytes that nothing wrote or that lie outside its arguments" REMEDY;
    else if (wrote)
        *reason = "it writes to bytes that looked as if nothing wrote them" REMEDY;
    return clc_ok();
}
