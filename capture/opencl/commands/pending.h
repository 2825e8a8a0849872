/* Commands whose times have yet to be recorded. Each queue keeps their events, and looks at them
 * whenever the app could learn that one has finished: that costs less than a callback for each, and
 * needs no call at exit. Any thread may call these functions. */
#ifndef CLC_CAPTURE_PENDING_H
#define CLC_CAPTURE_PENDING_H

#include "capture/opencl/objects/allocation.h"

/* Takes over one reference to the event. Where `read_back` is not NULL, the command fills that host
 * memory from `offset` of its source, which is hashed if it can be done safely. */
void pending_add(struct queue *queue, cl_event event, const struct clc_command *command,
                 const struct host_region *read_back, uint64_t offset);
/* Records a finished command at once. Its kind says which record it is. */
void pending_record(cl_event event, cl_int status, struct clc_command *command);

/* Records and lets go of the commands that have finished. */
void pending_harvest_context(struct context *context);
/* The app is releasing the queue: lets go of all, and leaves the unfinished to callbacks. */
void pending_hand_over(struct queue *queue);
/* The same for every queue, where our events would keep memory alive. */
void pending_hand_over_context(struct context *context);
bool pending_holds(struct queue *queue, cl_event event);
/* Another command is about to write this host memory, so earlier read-backs there are not hashed.
 */
void pending_spoil(struct context *context, const struct host_region *region);
/* The same for a command that may free or change any host memory. */
void pending_spoil_all(struct context *context);

#endif
