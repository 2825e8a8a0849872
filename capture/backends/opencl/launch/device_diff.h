/* On a discrete GPU the bus is the limit. So a kernel of ours digests each chunk of a buffer on the
 * device, and only the chunks whose digests changed cross the bus, through pinned memory. */
#ifndef CLC_CAPTURE_BACKENDS_OPENCL_LAUNCH_DEVICE_DIFF_H
#define CLC_CAPTURE_BACKENDS_OPENCL_LAUNCH_DEVICE_DIFF_H

#include "capture/backends/opencl/objects/allocation.h"

/* Both need a waiting turn. The first builds our kernel if need be; false: the device cannot. */
bool device_diff_ready(struct queue *queue);
/* Like save_content(), for a buffer that no command is writing. */
const char *device_diff_save(struct queue *queue, struct allocation *allocation, bool store,
                             struct clc_content *content);

/* Releases our objects in the app's context, which would keep it alive. Any thread. */
void device_diff_release(struct context *context);
void device_diff_forget(struct allocation *allocation);

#endif
