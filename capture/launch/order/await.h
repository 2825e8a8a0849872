/* Waits for a command inside a call of the app, which must return even if a kernel hangs. */
#ifndef CLC_CAPTURE_LAUNCH_ORDER_AWAIT_H
#define CLC_CAPTURE_LAUNCH_ORDER_AWAIT_H

#include "capture/memory/context.h"

/* False: it has not ended within PATIENCE_NS. Any thread may call this, without the state lock. */
bool await_command(struct queue *queue, struct fence *event);

#endif
