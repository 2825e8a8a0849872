/* The worker's side of replaying launches one by one. */
#ifndef CLC_TOOLS_CLREPLAY_ATTEMPT_H
#define CLC_TOOLS_CLREPLAY_ATTEMPT_H

#include "replay/trace/player.h"
#include "tools/clreplay/save.h"
#include "tools/clreplay/workbench.h"

struct attempt_request {
    uint64_t process, id;
};

/* The caller fills the first four members, and zeroes the rest. */
struct attempt {
    struct clreplay *clreplay;
    struct workbench *workbench;
    const struct clc_output *dump; /* or NULL */
    struct save *save;             /* or NULL */
    struct clc_session *session;
    struct clc_launch_view view;
    const struct clc_trace_plan *plan; /* these two are for --trace */
    struct clc_player *player;
    struct clc_verdict verdict;
    struct outcome outcome;
};

/* A worker's two handlers. The reply is a packed outcome; a failure is one that would stop every
 * other launch too, such as a missing device or a full disk. */
clc_status attempt_launch(void *context, struct clc_bytes request, struct clc_buffer *reply);
void attempt_finish(void *context);

/* In the command's own process. A crash is an outcome, not a failure. */
CLC_CHECKED clc_status attempt_call(struct clc_worker *worker, struct clc_bytes request,
                                    struct outcome *outcome);
CLC_CHECKED clc_status attempt_ask(struct clc_worker *worker, const struct clc_walk *walk,
                                   struct outcome *outcome);

/* The steps that replaying a trace shares. The job is ready to run; then it has been checked. */
CLC_CHECKED clc_status attempt_use_process(struct attempt *attempt, unsigned process);
CLC_CHECKED clc_status attempt_run(struct attempt *attempt, struct clc_job *job);
CLC_CHECKED clc_status attempt_keep(struct attempt *attempt, struct clc_job *job);
/* Notes a failure that is this launch's alone, and says whether there was none. */
bool attempt_went_well(struct attempt *attempt, clc_status status);

#endif
