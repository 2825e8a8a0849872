/* Inside trace replay: what a player is made of. */
#ifndef CLC_REPLAY_PLAYER_STATE_H
#define CLC_REPLAY_PLAYER_STATE_H

#include "replay/core/job_state.h"
#include "replay/trace/player.h"

/* From the best to the worst. */
enum clc_trust {
    CLC_TRUST_EXACT,
    CLC_TRUST_NEAR,      /* a launch matched only within a tolerance */
    CLC_TRUST_UNCERTAIN, /* some bytes were never written, or by something that was not recorded */
    CLC_TRUST_WRONG,     /* a command gave other results */
};

struct clc_played_memory {
    struct clc_resident *resident; /* NULL until it is first used, and after its last use */
    enum clc_trust trust;
    bool written;
    struct clc_content expected; /* as the latest launch left it in the app; size 0: not known */
};

struct clc_player {
    struct clc_session *session;
    const struct clc_trace_plan *plan;
    struct clc_place *place; /* if set, everything runs there */
    bool skips_steps;        /* such as all that led to an input which is stored */
    struct clc_played_memory *memory;
    struct clc_relocation relocation; /* of all shared memory in use, if some has moved */
    bool relocation_stale, relocated;
    size_t moved; /* how many shared residents are not at their recorded addresses */
    /* The launch at hand. */
    struct clc_stand_in stand_in;
    struct clc_launch_view view;
    struct clc_job *job;
    enum clc_trust inputs; /* the worst of them */
    bool exact_outputs;
    struct clc_arena scratch;
};

static inline enum clc_trust clc_trust_worse(enum clc_trust a, enum clc_trust b)
{
    return a > b ? a : b;
}

/* Whether the host can change it with no call. */
bool clc_host_can_write(const struct clc_allocation *allocation);
CLC_CHECKED clc_status clc_player_place(struct clc_player *player, uint64_t device,
                                        struct clc_place **place);
/* Gives the allocation a resident, if it has none yet. */
CLC_CHECKED clc_status clc_player_hold(struct clc_player *player,
                                       const struct clc_planned_memory *memory,
                                       struct clc_played_memory **played);
/* Lets go of the memory that no later step uses. */
void clc_player_retire(struct clc_player *player, const struct clc_step *step);
CLC_CHECKED clc_status clc_player_relocation(struct clc_player *player,
                                             struct clc_relocation **relocation);
/* Puts a stored content into an allocation. */
CLC_CHECKED clc_status clc_player_put(struct clc_player *player, struct clc_played_memory *played,
                                      const struct clc_content *content);
CLC_CHECKED clc_status clc_player_holds(struct clc_player *player, struct clc_played_memory *played,
                                        const struct clc_content *content, bool *holds);

#endif
