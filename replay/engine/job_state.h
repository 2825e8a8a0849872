/* Inside the replay library: what a job is made of, and the steps that its files share. */
#ifndef CLC_REPLAY_ENGINE_JOB_STATE_H
#define CLC_REPLAY_ENGINE_JOB_STATE_H

#include "replay/engine/job.h"
#include "replay/engine/relocation.h"
#include "replay/engine/resident.h"
#include "replay/engine/verdict.h"
#include <uthash.h>

/* The bytes of a guard zone repeat after this many. */
#define CLC_GUARD_PERIOD 59

struct clc_job {
    const struct clc_choice *choice;
    struct clc_context *context;
    const struct clc_launch_view *view;
    struct clc_overrides overrides;
    struct clc_resident **residents; /* one for each of view->memory */
    struct clc_launch_view extended; /* what the backend gets */
    struct clc_resident **own;       /* for each of its own arguments; NULL unless it is a buffer */
    struct clc_arena extension;
    struct clc_program *program;
    void *kernel;              /* the backend's */
    struct clc_arena bound;    /* what the kernel was bound to */
    struct clc_memory *spares; /* NULL, or a copy of each resident as it is after a restore */
    uint64_t restores;
    struct clc_relocation relocation;
    bool relocated_values, relocated_memory; /* a word there was taken for a pointer */
    bool history_has_gaps; /* launches that may have made its hidden state were trimmed away */
    uint8_t surrounding;   /* what lies around its memory after a restore */
    bool silent;
    struct clc_buffer printed;
};

/* clc_job_prepare() on a given device, whether or not the launch's inputs were saved. */
CLC_CHECKED clc_status clc_job_assemble(const struct clc_choice *choice,
                                        const struct clc_launch_view *view,
                                        const struct clc_overrides *overrides,
                                        struct clc_job **job);

/* NULL where the launch does not reach it. */
struct clc_resident *clc_job_resident(const struct clc_job *job, uint64_t allocation);
/* NULL where the argument is as recorded. */
const struct clc_bytes *clc_job_override(const struct clc_job *job, size_t index);

/* Makes the kernel from the launch's program, and sets its arguments. */
CLC_CHECKED clc_status clc_job_bind(struct clc_job *job);
void clc_job_unbind(struct clc_job *job);

/* Makes `extended` and `own`. */
CLC_CHECKED clc_status clc_job_extend(struct clc_job *job);
void clc_job_drop_own(struct clc_job *job);
CLC_CHECKED clc_status clc_job_fill_own(struct clc_job *job);
/* Around a run: copies what resized buffers share with the recorded ones. */
CLC_CHECKED clc_status clc_job_pass_shared(struct clc_job *job, bool to_own);
CLC_CHECKED clc_status clc_fill_guards(struct clc_resident *resident);

/* Zero-initialise it, and free its buffers. */
struct clc_masking {
    struct clc_job *job;
    struct clc_buffer inputs, chunks;
    uint64_t named; /* the allocation of `chunks` */
};

/* Its memory after a run, with the recorded inputs in place of those that the user gave. */
CLC_CHECKED clc_status clc_job_mask_inputs(struct clc_job *job, struct clc_masking *masking,
                                           struct clc_memory_source *source);

/* The part of clc_job_restore() that leaves hidden state alone. */
CLC_CHECKED clc_status clc_job_fill(struct clc_job *job);
CLC_CHECKED clc_status clc_job_apply_override(struct clc_job *job,
                                              const struct clc_argument_override *override);
/* Drops what is printed. The first returns a copy of what stdout was, or -1. */
int clc_mute(void);
void clc_unmute(int saved);

#define CLC_UNSAVED_MEMORY                                                                         \
    "memory that was not saved: it lies out of bounds, is the host's or another process's, or "    \
    "only a pointer beyond capture's search leads there"
/* Whether it needs the recorded addresses, and did not get them all. */
bool clc_job_lost_addresses(const struct clc_job *job);
/* The first fills the bytes that share a granule with its memory, and the second looks at them. */
CLC_CHECKED clc_status clc_job_surround(struct clc_job *job);
CLC_CHECKED clc_status clc_job_stayed_inside(struct clc_job *job, bool *inside);

/* Unchecked with no `reason` means that there is no text to compare. */
CLC_CHECKED clc_status clc_job_check_printed(struct clc_job *job, enum clc_verdict_kind *kind,
                                             struct clc_buffer *reason);
/* It does not depend on the order of the lines. */
struct clc_hash clc_job_printed_hash(const struct clc_job *job);

/* A program or a pipe has a `last_user`: 0 while it is new, else 1 more than the id of the launch
 * whose true results it holds, or this. */
#define CLC_STATE_SPOILED UINT64_MAX

/* Costs nothing more where the launches are replayed in order. */
CLC_CHECKED clc_status clc_history_restore(struct clc_job *job);
CLC_CHECKED clc_status clc_history_note_run(struct clc_job *job);

/* After a run: zeroes each blank where the kernel wrote just what the copy left out. */
CLC_CHECKED clc_status clc_job_settle_blanks(struct clc_job *job);
/* For a job that differs, whose results are then lost. Sets `reason` if its blanks are why. */
CLC_CHECKED clc_status clc_job_blame_blanks(struct clc_job *job, const char **reason);

/* Keeps none where they would take too much room, or it has images or hidden state. */
void clc_job_keep_spares(struct clc_job *job);
CLC_CHECKED clc_status clc_job_use_spares(struct clc_job *job);
void clc_job_drop_spares(struct clc_job *job);

struct clc_program {
    struct clc_hash key;
    struct clc_context *context;
    void *handle;       /* the backend's */
    enum clc_code code; /* of the build */
    char *failure, *log, *options;
    size_t users;       /* the table, and the jobs that have a kernel of it */
    uint64_t last_user; /* see job_state.h */
    UT_hash_handle hh;
};

/* The job's program, which lasts until the next call of a function here unless it gets a user. With
 * `afresh` it is built again if it has been run, so that its variables have their first values. */
CLC_CHECKED clc_status clc_program_get(const struct clc_job *job, bool afresh,
                                       struct clc_program **program);
void clc_program_release(struct clc_program *program);
void clc_programs_drop(struct clc_context *context, bool only_used);

#endif
