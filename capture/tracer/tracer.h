/* What the sources of calls and commands tell the tracer plug-ins. Any thread may call these
 * functions, and only tracer_exit() and the first tracer_before() can block. */
#ifndef CLC_CAPTURE_TRACER_TRACER_H
#define CLC_CAPTURE_TRACER_TRACER_H

#include "format/api/description.h"
#include "include/clcapture/tracer.h"

/* One call's state, from before it to after it. */
struct tracer_frame {
    uint32_t entered; /* a bit for each tracer that is owed an `after` */
    struct clcapture_call call;
    uint64_t carried[CLCAPTURE_MAX_TRACERS];
};

/* The first use loads the plug-ins. `slots` must last until tracer_after(). For both, the thread
 * must be INTERCEPT_INSIDE. */
void tracer_before(struct tracer_frame *frame, const struct clc_api_function *function, uint64_t id,
                   const uint64_t *slots);
void tracer_after(struct tracer_frame *frame, uint64_t result, int64_t status);

/* `kind` is CLC_RECORD_EXECUTION or CLC_RECORD_COMMAND. */
void tracer_command(enum clc_kind kind, const struct clc_command *command);
/* Delivers the commands that are waiting. */
void tracer_exit(void);

#endif
