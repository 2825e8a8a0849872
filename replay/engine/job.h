/* One launch, made ready to run: prepare it, then restore, run and check as often as needed.
 * Several jobs of a session may be alive at once. They share device memory, so restore a job before
 * each run, and read its results before another is restored. One thread at a time. */
#ifndef CLC_REPLAY_ENGINE_JOB_H
#define CLC_REPLAY_ENGINE_JOB_H

#include "analysis/compare/memory_source.h"
#include "replay/engine/backend.h"
#include "replay/engine/session.h"

struct clc_job;
struct clc_type;

/* For a by-value argument, `bytes` is the value. For a memory argument, it replaces the first
 * bytes of its view. For local memory, only `bytes.size` counts. */
struct clc_argument_override {
    size_t index;
    struct clc_bytes bytes;
};

/* An argument after the recorded ones, or a buffer that has another size than the recorded one. */
struct clc_own_argument {
    size_t index;
    uint32_t kind;          /* CLC_ARGUMENT_VALUE, _LOCAL or _BUFFER */
    struct clc_bytes bytes; /* as in an override, but all of a buffer */
    uint64_t shared;        /* so many at its start are instead those of the recorded buffer */
    const char *name;
    const struct clc_type *type; /* of its items */
};

/* For `guard_bytes`. */
#define CLC_GUARD_BYTES ((size_t)64 << 10)

/* What to do otherwise than recorded. All zero changes nothing. */
struct clc_overrides {
    struct clc_source_edits program;
    bool has_global, has_local;
    uint64_t global[3], local[3]; /* `local` all 0 leaves the choice to the runtime */
    const struct clc_argument_override *arguments;
    size_t argument_count;
    const struct clc_own_argument *own;
    size_t own_count;
    size_t guard_bytes; /* at least this many on both sides of each buffer and SVM allocation */
};

static inline bool clc_source_is_edited(const struct clc_source_edits *edits)
{
    return edits->source || edits->binary.size || edits->options || edits->extra_options ||
           edits->define_count;
}

static inline bool clc_overrides_change_launch(const struct clc_overrides *overrides)
{
    return clc_source_is_edited(&overrides->program) || overrides->has_global ||
           overrides->has_local || overrides->argument_count || overrides->own_count;
}

/* Builds the program, or finds it built, and makes the memory objects. `view` comes from
 * clc_launch_load(). It, and what `overrides` points to, must outlive the job; `overrides` may be
 * NULL. A launch that cannot be replayed fails with its reason. */
CLC_CHECKED clc_status clc_job_prepare(struct clc_session *session,
                                       const struct clc_launch_view *view,
                                       const struct clc_overrides *overrides, struct clc_job **job);
void clc_job_free(struct clc_job *job);
/* The whole log of the session's latest build that failed, or "". */
const char *clc_session_build_log(const struct clc_session *session);

/* Puts the memory, guard zones and hidden state as they were before the launch. */
CLC_CHECKED clc_status clc_job_restore(struct clc_job *job);
/* Runs the kernel once and waits for it. `ns` is its time on the device, or 0 if unknown. */
CLC_CHECKED clc_status clc_job_run(struct clc_job *job, uint64_t *ns);
/* Restores it and runs it, and drops what it prints from now on. `ns` may be NULL. */
CLC_CHECKED clc_status clc_job_rerun(struct clc_job *job, uint64_t *ns);
/* What it printed in its latest run, silenced or not. */
struct clc_bytes clc_job_printed(const struct clc_job *job);
/* From now on, drop what the kernel prints. */
void clc_job_silence(struct clc_job *job);

/* Reads an allocation as it is now, with relocated pointers mapped back. An argument's bytes start
 * at its `offset`. */
CLC_CHECKED clc_status clc_job_read(struct clc_job *job, uint64_t allocation, uint64_t offset,
                                    uint64_t size, void *data);
/* Its memory as it is now, to compare or to save. */
struct clc_memory_source clc_job_memory(struct clc_job *job);
/* The hash of an allocation as it is now. */
CLC_CHECKED clc_status clc_job_content(struct clc_job *job, uint64_t allocation,
                                       struct clc_content *content);

/* One hash of its memory as it is now; with `differences`, of only what they are about. */
struct clc_differences;
CLC_CHECKED clc_status clc_job_hash(struct clc_job *job, const struct clc_differences *differences,
                                    struct clc_hash *hash);

/* Guard bytes that were overwritten. `first` counts from the allocation's start: it is negative,
 * or at least the allocation's size. */
struct clc_guard_damage {
    uint64_t count;
    int64_t first;
};
CLC_CHECKED clc_status clc_job_guards(struct clc_job *job, uint64_t allocation,
                                      struct clc_guard_damage *before,
                                      struct clc_guard_damage *after);

/* Why outputs that differ would prove nothing, or NULL. Ask after a run. */
const char *clc_job_caveat(const struct clc_job *job);

/* For a caller that has learnt that the kernel misbehaves: it may have written anywhere, so the
 * session must look again at memory that it thought it knew. */
void clc_job_distrust(struct clc_job *job);

/* The job keeps these. */
const struct clc_launch_view *clc_job_view(const struct clc_job *job);
/* With its own arguments, whose allocations can be read like any other. They have no contents. */
const struct clc_launch_view *clc_job_extended_view(const struct clc_job *job);
const struct clc_overrides *clc_job_overrides(const struct clc_job *job);
struct clc_reader *clc_job_reader(const struct clc_job *job);
const struct clc_target *clc_job_target(const struct clc_job *job);
/* Whether its device and driver are the recorded ones, as far as names tell. */
bool clc_job_runs_where_recorded(const struct clc_job *job);
/* The launch with the sizes that it runs with. */
struct clc_launch clc_job_launch(const struct clc_job *job);

CLC_CHECKED clc_status clc_job_limits(const struct clc_job *job, struct clc_limits *limits);
/* Reads a GPU's hardware counters. It is no failure where there are none. */
CLC_CHECKED clc_status clc_job_count(const struct clc_job *job, struct clc_count_request *request);
/* Pushes the job's data out of the device's caches. */
CLC_CHECKED clc_status clc_job_flush_caches(const struct clc_job *job);

#endif
