/* Inside the workbench: an edit and its original, set up to run from other inputs than the recorded
 * ones. One thread at a time. */
#ifndef CLC_REPLAY_WORKBENCH_RIG_H
#define CLC_REPLAY_WORKBENCH_RIG_H

#include "analysis/clang/types.h"
#include "replay/engine/job_state.h"
#include "replay/workbench/junk.h"

/* A target is an operand. After the last one come the allocations that only stored pointers reach,
 * and then the parts of a pool that no operand stands for. */
#define MAX_TARGETS 8192
#define RELIES "it relies on what its outputs held before: from junk"

/* What one kind of input came to. */
enum attempt {
    OPEN,
    FATAL, /* the original did not survive it */
    IDLE,  /* the original writes nothing there */
};

/* In memory that outlives a worker that crashes. */
struct notes {
    struct clc_hash subject; /* the launch and the device that they are about */
    uint8_t attempts[MAX_TARGETS][CLC_JUNK_KINDS], unjunked, cleaned;
    uint8_t perturbed[MAX_TARGETS][CLC_PERTURBATIONS]; /* floats all go together, as target 0 */
    uint8_t *at_risk;         /* the attempt of the original that is under way */
    const char *edit_at_risk; /* what the edit is running on, as static text */
    pid_t caller;
};

struct rig {
    struct clc_job *original, *edit; /* they share their memory */
    struct clc_comparer *comparer;
    struct clc_verdict *verdict;
    struct notes *notes;
    struct clc_types types;
    uint64_t usual_ns;
    bool saw_writes;
    unsigned checks; /* that have run */
    /* Of the current target. Each copy holds its spans one after the other. */
    struct clc_buffer spans;
    struct clc_type type;
    size_t size;
    uint8_t *before, *after;          /* the original's, with no junk */
    uint8_t *junk, *expected, *found; /* a start with junk, and what each makes of that */
};

void clc_rig_choose_target(struct rig *rig, size_t target);
CLC_CHECKED clc_status clc_rig_transfer(const struct rig *rig, bool write, uint8_t *data);
/* Copies the stored pointers of `before` into `junk`, as the kernel would follow anything. */
void clc_rig_spare_pointers(struct rig *rig);
/* Runs the original from memory that was changed, and notes a crash or a hang in `attempt`. */
CLC_CHECKED clc_status clc_rig_risk(struct rig *rig, struct clc_job *original, uint8_t *attempt);
/* Each gives the verdict, and succeeds. */
CLC_CHECKED clc_status clc_rig_conclude(struct rig *rig, enum clc_verdict_kind kind,
                                        const char *reason);
CLC_CHECKED clc_status clc_rig_give_up(struct rig *rig, const char *whether, const char *why);

/* The checks. Each leaves a match alone unless it does not hold, or cannot be confirmed. */
CLC_CHECKED clc_status clc_check_junk(struct rig *rig);
CLC_CHECKED clc_status clc_check_perturbed(struct rig *rig);

#endif
