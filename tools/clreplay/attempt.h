/* The worker's side of replaying launches one by one. */
#ifndef CLC_CLREPLAY_ATTEMPT_H
#define CLC_CLREPLAY_ATTEMPT_H

#include "tools/clreplay/clreplay.h"
#include "tools/clreplay/save.h"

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
    struct clc_verdict verdict;
    struct outcome outcome;
};

/* A worker's two handlers. The reply is a packed outcome; a failure is one that would stop every
 * other launch too, such as a missing device or a full disk. */
clc_status attempt_launch(void *context, struct clc_bytes request, struct clc_buffer *reply);
void attempt_finish(void *context);

#endif
