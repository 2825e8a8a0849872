/* How long one process's threads waited for its devices. Zero-initialise it. One thread at a time.
 * Capture moves a wait into the enqueue whose memory it saves, and adds work of its own to a call
 * that waits, so the durations of those calls are not the answer. */
#ifndef CLC_TOOLS_CLINSPECT_STATS_WAITING_H
#define CLC_TOOLS_CLINSPECT_STATS_WAITING_H

#include "analysis/timeline/busy.h"
#include "analysis/timeline/timeline.h"
#include "base/dictionary.h"

struct waiting {
    uint64_t ns;
    struct clc_dictionary calls; /* the latest of each thread */
    struct busy held;            /* when capture held a thread for a snapshot */
};

/* Whether this overhead is no work of capture's, but a wait for the app's commands. */
bool waiting_is_all_of(const struct event *overhead);
/* Takes the calls and the overhead, in their order. */
void waiting_add(struct waiting *waiting, const struct event *event);
/* Adds the process's time to `*ns`, and starts again. */
CLC_CHECKED clc_status waiting_finish(struct waiting *waiting, const struct busy *devices,
                                      uint64_t *ns);
void waiting_free(struct waiting *waiting);

#endif
