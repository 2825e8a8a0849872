/* The events that the app holds. Any thread may call these functions. */
#ifndef CLC_CAPTURE_BACKENDS_OPENCL_OBJECTS_EVENT_H
#define CLC_CAPTURE_BACKENDS_OPENCL_OBJECTS_EVENT_H

#include "capture/backends/opencl/objects/context.h"

enum {
    PROFILING_TIMES = 5
}; /* from CL_PROFILING_COMMAND_QUEUED to _COMPLETE */

struct event {
    struct object object;
    struct context *context;
    struct queue *queue;     /* NULL where no command is behind it */
    atomic_bool is_obstacle; /* a user event that is not complete */
    struct place *place;     /* where a user event held it back; see order.h */
    /* Where the handle is a marker of ours, which stands for a command and its snapshot: */
    cl_command_type stands_for;
    atomic_bool started, timed;
    cl_ulong times[PROFILING_TIMES];
    cl_event opening; /* or, in place of `times`: the command began when this one ended */
};

/* Tracks the event of a command that the driver has accepted. NULL: out of memory. */
struct event *event_new(struct queue *queue, cl_event handle, cl_command_type stands_for);
/* Fills as many of the times as the driver gives, in order, and says how many. */
size_t event_read_times(cl_event handle, cl_ulong *times, size_t count);
/* CL_COMPLETE or below once it has finished. */
cl_int event_status(cl_event handle);

#endif
