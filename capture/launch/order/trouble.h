/* Records which command a device was running when it faulted, and which one does not end. Both need
 * a backend with `is_running`. Any thread may call these functions. */
#ifndef CLC_CAPTURE_LAUNCH_ORDER_TROUBLE_H
#define CLC_CAPTURE_LAUNCH_ORDER_TROUBLE_H

#include "capture/launch/order/pending.h"

/* The command has a negative status: it may be at fault, or only have been lost with another. */
void trouble_note_failure(const struct backend *backend, const struct fence *event,
                          const struct clc_command *command);
/* From now on, a thread of ours looks at the context's pending commands four times a second. */
void trouble_watch(struct context *context);

#endif
