/* Inside trace replay: what a player is made of. */
#ifndef CLC_REPLAY_TRACE_PLAYER_STATE_H
#define CLC_REPLAY_TRACE_PLAYER_STATE_H

#include "replay/engine/job_state.h"
#include "replay/trace/plan.h"
#include "replay/trace/player.h"

/* Why memory may not hold what it held in the app. These are bits. */
enum clc_trust {
    CLC_TRUST_EXACT = 0,
    CLC_TRUST_NEAR = 1,      /* a launch matched only within a tolerance */
    CLC_TRUST_BLANK = 2,     /* nothing wrote some bytes, which are 0 here */
    CLC_TRUST_UNCERTAIN = 4, /* something wrote it that was not recorded, or did not replay */
    CLC_TRUST_WRONG = 8,     /* a command gave other results */
    CLC_TRUST_EDITED = 16,   /* the user's edit may be why, so no recorded bytes may replace it */
};

struct clc_played_memory {
    struct clc_resident *resident; /* NULL until it is first used, and after its last use */
    const struct clc_planned_memory *planned;
    unsigned trust;
    /* Whether some bytes are known to owe nothing to any command: none ever wrote them, or they
     * were the app's since the last that did, and the host can write them. Those are the bytes
     * that are 0 in `commanded`, or all where it is NULL. */
    bool has_free_bytes;
    uint8_t *commanded;
    struct clc_content expected; /* as the latest launch left it in the app; size 0: not known */
    struct clc_content set;  /* as the user's latest --set-arg left it; size 0: there was none */
    struct clc_content junk; /* what its first launch got, for the bytes that nothing had written */
    uint64_t writer;         /* 1 more than the launch that last changed it, or 0 */
    size_t argument;         /* of that launch */
};

/* A job, and all that must outlive it. Zero-initialise it, and do not move it. */
struct clc_played_launch {
    struct clc_choice choice;
    struct clc_launch_view view;
    struct clc_variant variant;
    struct clc_job *job;
};

/* The app had `content` in a box, and before that `base`: there, or in all of the allocation.
 * With no `base`, all of the content is new. */
struct clc_merge {
    struct clc_rect box;
    struct clc_content content, base;
    unsigned unit; /* so many bytes are taken together */
};

/* What became of a step when it was checked. */
struct clc_memo {
    bool ran;
    const struct clc_edits *edits;
    struct clc_content host; /* the bytes that it uploaded, or the hash of those that it read */
};

/* Recorded bytes that were put in beside the commands. With no `unit`, they are all of it. */
struct clc_mend {
    size_t when; /* twice the position of a step that it comes before, or 1 more if it follows it */
    const struct clc_planned_memory *memory;
    struct clc_merge merge;
};

struct clc_player {
    struct clc_session *session;
    const struct clc_trace_plan *plan;
    struct clc_comparer *comparer;    /* NULL where nothing is reported */
    struct clc_session *spare;        /* where a launch runs again, away from the trace's memory */
    struct clc_context *context;      /* if set, everything runs there */
    bool skips_steps;                 /* such as all that led to an input which is stored */
    struct clc_dictionary memory;     /* struct clc_played_memory, by allocation */
    struct clc_relocation relocation; /* of all memory in use that has an address */
    bool relocated;
    struct clc_dictionary stateful_builds; /* which of their programs ran: 1 recorded, 2 edited */
    bool state_edited;                     /* an edit may have changed variables or pipes */
    unsigned doubts;
    /* For timed runs. */
    struct clc_memo *memos; /* by step */
    struct clc_buffer mends;
    bool remembers;
    size_t now; /* as a mend's `when` */
    /* The launch at hand. */
    struct clc_played_launch launch;
    const struct clc_edits *edits;
    unsigned inputs; /* the trust of them all */
    bool exact_outputs;
    struct clc_arena scratch;
};

/* Whether it may differ for want of a record, and not by an earlier command's fault. */
static inline bool clc_trust_has_gaps(unsigned trust)
{
    return trust & (CLC_TRUST_BLANK | CLC_TRUST_UNCERTAIN) && !(trust & CLC_TRUST_WRONG);
}

CLC_CHECKED clc_status clc_player_context(struct clc_player *player, uint64_t device,
                                          struct clc_context **context);
/* Gives the allocation a resident, if it has none yet. */
CLC_CHECKED clc_status clc_player_hold(struct clc_player *player,
                                       const struct clc_planned_memory *memory,
                                       struct clc_played_memory **played);
/* NULL for NULL. The memory is held. */
struct clc_resident *clc_player_resident(const struct clc_player *player,
                                         const struct clc_planned_memory *memory);
/* Lets go of all memory and hidden state, to start the trace again, and remembers no more. */
void clc_player_rewind(struct clc_player *player);
/* Both do nothing unless it remembers. They are about the step at `now`. */
void clc_player_note_run(struct clc_player *player, struct clc_memo memo);
CLC_CHECKED clc_status clc_player_note_mend(struct clc_player *player,
                                            const struct clc_played_memory *played,
                                            struct clc_merge merge);
/* The app read into shared memory, so the bytes go there, as the call lays them out. */
CLC_CHECKED clc_status clc_transfer_deliver(const struct clc_transfer *transfer);
/* Lets go of the memory that no later step uses. */
void clc_player_retire(struct clc_player *player, const struct clc_step *step);
/* Puts a stored content into an allocation. */
CLC_CHECKED clc_status clc_player_put(struct clc_player *player, struct clc_played_memory *played,
                                      const struct clc_content *content);
CLC_CHECKED clc_status clc_player_holds(struct clc_player *player, struct clc_played_memory *played,
                                        const struct clc_content *content, bool *holds);
/* All of its bytes were compared with the app's, or replaced. `equal`: they are the app's. */
void clc_player_settle(struct clc_played_memory *played, bool equal);
/* Notes that one side of a transfer holds what it held in the app. */
CLC_CHECKED clc_status clc_player_note_known(const struct clc_transfer *transfer, bool target,
                                             struct clc_played_memory *played);
/* Notes which bytes of `target` a transfer wrote. `source` is what it copied, or NULL. */
CLC_CHECKED clc_status clc_player_note_write(const struct clc_transfer *transfer,
                                             const struct clc_played_memory *source,
                                             struct clc_played_memory *target);
/* Where what the transfer read differs in free bytes, the memory gets the app's, and `*adopted` is
 * set. */
CLC_CHECKED clc_status clc_player_check_read(struct clc_player *player,
                                             const struct clc_transfer *transfer,
                                             struct clc_played_memory *source,
                                             const struct clc_host_data *data,
                                             struct clc_verdict *verdict, bool *adopted);

/* Turns the recorded pointers in bytes that are meant for the resident into this replay's. */
void clc_player_relocate(struct clc_player *player, const struct clc_resident *resident,
                         uint8_t *bytes, size_t size);

/* For a launch whose view is loaded and whose memory is held. It may fail with a job made. */
CLC_CHECKED clc_status clc_player_make_job(struct clc_player *player, const struct clc_step *step,
                                           const struct clc_edits *edits,
                                           struct clc_played_launch *launch);
void clc_played_launch_free(struct clc_played_launch *launch);
/* Whether the job's edits give some memory other bytes; and that. */
bool clc_player_sets_inputs(struct clc_player *player, const struct clc_played_launch *launch);
CLC_CHECKED clc_status clc_player_set_inputs(struct clc_player *player,
                                             const struct clc_played_launch *launch);
/* Drops the differences that are only those bytes. */
CLC_CHECKED clc_status clc_player_pass_over_set_inputs(struct clc_player *player,
                                                       struct clc_verdict *verdict);

/* Puts in the bytes that differ between the two. It cannot where the capture lacks either. */
CLC_CHECKED clc_status clc_player_merge(struct clc_player *player, struct clc_played_memory *played,
                                        struct clc_merge merge, bool *merged);
CLC_CHECKED clc_status clc_player_apply_merge(struct clc_player *player,
                                              struct clc_resident *resident,
                                              const struct clc_merge *merge);

struct clc_slice_step {
    const struct clc_step *step;
    /* If set, the launch need not run: this memory just takes the input that it has stored. */
    const struct clc_planned_memory *load;
    struct clc_content content;
};

/* Appends the steps that a launch's inputs depend on, the latest first. Where it can, it starts
 * from what the player's device holds now, which makes it cheap to go through launches in order. */
CLC_CHECKED clc_status clc_slice(struct clc_player *player, const struct clc_step *launch,
                                 const struct clc_launch_view *view, struct clc_buffer *steps);

#endif
