/* What both ways of replaying have around them: a worker, a report, and the files to write.
 * For the main thread. */
#ifndef CLC_TOOLS_CLREPLAY_RUN_H
#define CLC_TOOLS_CLREPLAY_RUN_H

#include "tools/clreplay/attempt.h"
#include "tools/clreplay/report.h"

/* Zero-initialise it, and always end it with run_close(). */
struct run {
    struct clreplay *clreplay;
    struct clc_worker *worker;
    struct attempt attempt;
    struct report report;
    struct outcome outcome; /* the latest */
    struct clc_output dump;
    struct save save;
    uint64_t ran;
};

/* `handle` is the worker's, and gets the attempt. `workbench` may be NULL. */
CLC_CHECKED clc_status run_open(struct run *run, struct clreplay *clreplay,
                                struct workbench *workbench,
                                clc_status (*handle)(void *, struct clc_bytes,
                                                     struct clc_buffer *));
/* Reports the latest outcome as this launch's, and saves it for -o. `view` may be brief. */
CLC_CHECKED clc_status run_report(struct run *run, struct clc_reader *reader,
                                  const struct clc_launch_view *view);
/* Keeps what was replayed, also where `status` says that the run stopped early, unless writing
 * failed. Returns that, or else its own failure. */
CLC_CHECKED clc_status run_close(struct run *run, clc_status status);

#endif
