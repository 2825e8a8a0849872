/* What OpenCL's enqueues share. Any thread may call these functions. */
#ifndef CLC_CAPTURE_BACKENDS_OPENCL_COMMANDS_COMMANDS_H
#define CLC_CAPTURE_BACKENDS_OPENCL_COMMANDS_COMMANDS_H

#include "capture/backends/opencl/objects/objects.h"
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

/* A driver runs a command buffer as a whole, which leaves no room for a snapshot between two of its
 * kernels. So when a launch in it is to be saved, its commands are enqueued one by one instead. */
struct recorded_command {
    struct recorded_command *prev, *next;
    struct api_call call;  /* of the clEnqueue function that does the same */
    struct kernel *kernel; /* a copy with the arguments of that moment, or NULL */
};

/* As in OpenCL, one thread at a time may record into it. */
struct command_buffer {
    struct object object;
    struct queue *queue; /* held */
    struct clc_arena arena;
    struct recorded_command *commands;
    struct clc_buffer held; /* of struct object *: what its commands name */
    bool finalized;
    const char *opaque; /* why it can only run as a whole, or NULL */
};

/* What a command reads or writes. */
struct end {
    struct view view; /* its allocation is held */
    const struct memory *memory;
};

/* The source or the target of an enqueue, without its extent. */
struct end end_find(struct api_call *call, struct context *context, bool is_target);
/* The same for the host memory of a read, which has an allocation if it is SVM or USM. */
struct end end_at(struct context *context, void *pointer);

/* The rest is only for arguments that the driver has accepted. */
void end_measure(struct end *end, struct api_call *call, bool is_target, uint64_t bytes);
/* Where the call's bytes lie in host memory. */
struct host_region end_host_side(const struct end *end, struct api_call *call, void *start);

#endif
