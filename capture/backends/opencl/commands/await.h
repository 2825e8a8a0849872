/* Waits for a command inside a call of the app, which must return even if a kernel hangs. */
#ifndef CLC_CAPTURE_BACKENDS_OPENCL_COMMANDS_AWAIT_H
#define CLC_CAPTURE_BACKENDS_OPENCL_COMMANDS_AWAIT_H

#include "capture/backends/opencl/objects/event.h"

/* False: it has not ended within PATIENCE_NS. Any thread may call this, without the state lock. */
bool await_command(const struct queue *queue, cl_event event);

#endif
