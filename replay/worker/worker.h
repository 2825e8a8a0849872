/* Answers requests in a child process, so that a kernel that crashes or hangs costs one answer.
 * The child is forked at the first call, and again at the call after it died. It sees the caller's
 * memory as it was then, at the same addresses, and keeps what the handler leaves in `context` from
 * one call to the next. The caller must not have started a runtime. One thread at a time. */
#ifndef CLC_REPLAY_WORKER_WORKER_H
#define CLC_REPLAY_WORKER_WORKER_H

#include "base/arena.h"
#include "base/buffer.h"

struct clc_worker;

struct clc_worker_options {
    /* Both run in the child. `finish` may be NULL; it runs when the worker is closed. */
    clc_status (*handle)(void *context, struct clc_bytes request, struct clc_buffer *reply);
    void (*finish)(void *context);
    void *context;
    /* Seconds for each run of a kernel. 0: a minute, or 100 times the recorded time if that is
     * more. Negative: no limit. */
    double timeout;
    double step_timeout;   /* seconds for any other step, such as a build. 0: at least 600 */
    bool in_process;       /* no child and no time limit, for debuggers and profilers */
    bool stdout_to_stderr; /* where kernels print */
};

enum clc_fate {
    CLC_FATE_ANSWERED,
    CLC_FATE_CRASHED,
    CLC_FATE_TIMED_OUT,
};

CLC_CHECKED clc_status clc_worker_open(const struct clc_worker_options *options,
                                       struct clc_worker **worker);
/* Returns the handler's status, and its reply even where it failed. After a crash or a timeout,
 * fails with a message that says which, and during what. The reply lasts until the next call and is
 * aligned for any type. */
CLC_CHECKED clc_status clc_worker_call(struct clc_worker *worker, struct clc_bytes request,
                                       struct clc_bytes *reply, enum clc_fate *fate);
/* Ends the child, so that the next call starts from the caller's memory as it is then. */
void clc_worker_restart(struct clc_worker *worker);
void clc_worker_close(struct clc_worker *worker);

/* For code under a handler; elsewhere these do nothing. They say what it does now, for the message
 * after a crash, and start the clock. `doing` is a literal such as "building the program". */
void clc_worker_doing(const char *doing);
void clc_worker_running_kernel(uint64_t recorded_ns);
/* Starts that clock anew, for a backend that knows when the kernel really began. Any thread. */
void clc_worker_kernel_began(void);
/* The device failed a kernel, as a GPU does where a CPU would crash. The call's fate is then a
 * crash, whatever the handler answers, and the next call gets a new child. */
void clc_worker_device_lost(void);
/* After that: the kernel was not to blame, so the handler's answer stands. */
void clc_worker_excuse_loss(void);
/* This child lacks something that a new one may have. If true, its answer is dropped and a new one
 * gets the request. That is tried twice in a row, and then no more. */
bool clc_worker_try_afresh(void);
/* Names a temporary folder that must be removed if the child dies, or NULL once it is gone. */
void clc_worker_using_folder(const char *path);

/* Makes a private temporary folder under $TMPDIR. Its path is absolute and belongs to the arena. */
CLC_CHECKED clc_status clc_folder_create(struct clc_arena *arena, const char **path);
/* Names the folder to make where that is possible, so that the caller can remove it after a signal.
 * The path must last; NULL ends this. Call it before other threads start. */
void clc_folder_prefer(const char *path);

#endif
