/* What every enqueue shares: its event, its times, and the wait list. */
#ifndef CLC_CAPTURE_BACKENDS_OPENCL_COMMANDS_COMMAND_H
#define CLC_CAPTURE_BACKENDS_OPENCL_COMMANDS_COMMAND_H

#include "capture/backends/opencl/objects/event.h"

struct wait_list {
    cl_uint count;
    const cl_event *events;
};

/* Forwards an enqueue, with an event of our own where the app wants none. On success it fills in
 * the command's call, queue and host times and returns an event that the caller must release.
 * `queue` may be NULL for a handle that is not known, and is then set if the driver accepts it. */
cl_event command_forward(struct api_call *call, struct queue **queue, struct clc_command *command);

/* False where the driver is sure to refuse the list. */
bool command_wait_list(const struct api_call *call, struct wait_list *list);
/* An event that we do not know, or that another API completes, may wait for anything. */
bool command_waits_are_commands(const struct context *context, struct wait_list waits);

/* hook_command() for one command of a command buffer, which has no host bytes of its own. */
void command_enqueue_recorded(struct api_call *call);

#endif
