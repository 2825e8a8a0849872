/* What OpenCL's enqueues share. Any thread may call these functions. */
#ifndef CLC_CAPTURE_BACKENDS_OPENCL_COMMANDS_COMMANDS_H
#define CLC_CAPTURE_BACKENDS_OPENCL_COMMANDS_COMMANDS_H

#include "capture/backends/opencl/programs/kernel.h"
#include "capture/launch/launch.h"

/* Takes the kernel's arguments as they are now. NULL: out of memory. */
struct launch *launch_of(const struct kernel *kernel, struct queue *queue);
/* Enqueues a kernel call whose kernel has these arguments. */
void launch_enqueue(struct api_call *call, const struct kernel *kernel, struct queue *queue);
/* The backend's `describe` and `save_code`. */
void launch_describe(struct launch *launch, struct api_call *call);
void launch_save_binaries(struct launch *launch, uint64_t call);

/* hook_command() for one command of a command buffer, which has no host bytes of its own. */
void command_enqueue_recorded(struct api_call *call);

#endif
