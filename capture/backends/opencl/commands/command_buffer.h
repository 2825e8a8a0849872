/* Command buffers. A driver runs one as a whole, which leaves no room for a snapshot between two of
 * its kernels. So when a launch in it is to be saved, its commands are enqueued one by one in its
 * ticket, in the order in which they were recorded. */
#ifndef CLC_CAPTURE_BACKENDS_OPENCL_COMMANDS_COMMAND_BUFFER_H
#define CLC_CAPTURE_BACKENDS_OPENCL_COMMANDS_COMMAND_BUFFER_H

#include "capture/backends/opencl/programs/kernel.h"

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

#endif
