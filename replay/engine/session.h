/* What the launches of one process share while they are replayed: contexts, built programs, and
 * device memory whose contents are known. One thread at a time. Opening a session does not start
 * a runtime; preparing its first job does. */
#ifndef CLC_REPLAY_ENGINE_SESSION_H
#define CLC_REPLAY_ENGINE_SESSION_H

#include "replay/engine/device.h"

struct clc_job;
struct clc_session;

/* Gives a job the inputs of which the capture has only hashes. `*state` starts as NULL. */
struct clc_recomputer {
    clc_status (*fill)(struct clc_job *job, void **state);
    void (*free)(void *state);
};

struct clc_session_options {
    const char *device; /* as for clc_targets_choose() */
    const char *cache;  /* NULL, or as for a list of devices */
    bool binary;        /* use recorded device binaries in place of source and IL */
    bool relocate;      /* never ask for the recorded addresses */
    const struct clc_recomputer *recomputer; /* see replay/trace/player.h */
};

/* The reader and the options' strings must outlive the session. */
CLC_CHECKED clc_status clc_session_open(struct clc_reader *reader,
                                        const struct clc_session_options *options,
                                        struct clc_session **session);
/* Its jobs must have been freed. Accepts NULL. */
void clc_session_close(struct clc_session *session);
struct clc_reader *clc_session_reader(const struct clc_session *session);
/* The device that is chosen for a recorded one. This starts its runtime. */
CLC_CHECKED clc_status clc_session_target(struct clc_session *session, uint64_t device,
                                          const struct clc_target **target);

/* Gives program-scope variables their first values again, for the next job that is prepared. */
void clc_session_forget_state(struct clc_session *session);

#endif
