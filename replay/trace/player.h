/* Runs the steps of a plan, one at a time, on memory that carries over from step to step. It keeps
 * track of how far each allocation can be trusted to hold what it held in the app, so that a
 * difference is blamed on the right cause. One thread at a time. */
#ifndef CLC_REPLAY_TRACE_PLAYER_H
#define CLC_REPLAY_TRACE_PLAYER_H

#include "replay/engine/job.h"
#include "replay/engine/verdict.h"
#include "replay/trace/plan.h"
#include "replay/workbench/variant.h"

struct clc_player;

/* The first three must outlive the player. The comparer is for read-backs, and may be NULL. */
CLC_CHECKED clc_status clc_player_open(struct clc_session *session,
                                       const struct clc_trace_plan *plan,
                                       struct clc_comparer *comparer, struct clc_player **player);
void clc_player_close(struct clc_player *player);

struct clc_step_result {
    uint64_t bytes, ns; /* that crossed to or from the host; on the host's clock */
};

/* For any step but a launch. `verdict` says how a read-back went. */
CLC_CHECKED clc_status clc_player_step(struct clc_player *player, const struct clc_step *step,
                                       struct clc_verdict *verdict, struct clc_step_result *result);

/* Makes a launch's job, ready to run on the memory as it is. Only what no command can have brought
 * is put in, such as what the host wrote to SVM. The player owns the job and its view.
 * `edits` may be NULL. The memory that they set keeps those bytes, as after an upload. */
CLC_CHECKED clc_status clc_player_begin_launch(struct clc_player *player,
                                               const struct clc_step *step,
                                               const struct clc_edits *edits, struct clc_job **job);
/* clc_job_repeat() for that job, which leaves the trace's memory as it is. */
void clc_player_repeat_launch(struct clc_player *player, struct clc_verdict *verdict);
/* Ends a launch in every case. `verdict` is NULL where the launch did not run, and its recorded
 * outputs then stand in. A difference that the launch is not to blame for becomes a failure. */
CLC_CHECKED clc_status clc_player_end_launch(struct clc_player *player, const struct clc_step *step,
                                             struct clc_verdict *verdict);

/* Where a trace with edits may part from what the app would do with them. These are bits. */
enum clc_doubt {
    CLC_DOUBT_HOST_READ = 1,  /* a read-back or shared memory has other bytes, however near */
    CLC_DOUBT_HOST_WROTE = 2, /* with no call, to memory that they changed */
};

/* Those that arose since this was last asked. */
unsigned clc_player_take_doubts(struct clc_player *player);

/* Before the first step: keeps what clc_player_time() needs to know of each. */
CLC_CHECKED clc_status clc_player_remember(struct clc_player *player);

struct clc_trace_time {
    uint64_t ns, queues;
    bool unsteady; /* a read-back had other bytes than when it was checked */
};

/* Runs the first `end` steps again, which have all been played, with the app's overlap and with no
 * check between them. Nothing but this may follow. */
CLC_CHECKED clc_status clc_player_time(struct clc_player *player, size_t end,
                                       struct clc_trace_time *time);

/* For a session's options. It fills the job's memory whose content is not stored. For a stateful
 * launch this also brings back the hidden state. Fails unless every such input has its recorded
 * hash, and says whose fault it is. */
extern const struct clc_recomputer clc_trace_recomputer;

#endif
