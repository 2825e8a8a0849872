/* One kernel launch, from its enqueue until its records are written. It belongs to one thread at a
 * time. There are three ways to run one: unsaved, waited for, and ordered by events. */
#ifndef CLC_CAPTURE_BACKENDS_OPENCL_LAUNCH_LAUNCH_H
#define CLC_CAPTURE_BACKENDS_OPENCL_LAUNCH_LAUNCH_H

#include "base/process/listener.h"
#include "capture/backends/opencl/commands/command.h"
#include "capture/backends/opencl/commands/pending.h"
#include "capture/backends/opencl/programs/kernel.h"

#define REFUSED_SNAPSHOT "the driver refused the commands that save its memory"

struct launch {
    struct clc_arena arena;
    struct queue *queue;     /* held */
    struct program *program; /* held; may be NULL */
    const struct description *description;
    struct clc_launch record;
    struct clc_command execution;
    struct clc_buffer memory;  /* of struct allocation *, held: all that it can reach */
    size_t direct_count;       /* the first so many are behind its arguments */
    size_t guessed_count;      /* and the last so many were found only by words in memory */
    unsigned pointer_uses;     /* see pointer_uses.h */
    uint64_t narrow_arguments; /* as in its description */
    struct place *place;
    struct clc_listener listener;
};

static inline struct allocation **launch_memory(const struct launch *launch, size_t *count)
{
    *count = launch->memory.size / sizeof(struct allocation *);
    return (struct allocation **)(void *)launch->memory.data;
}

/* Takes the kernel's arguments as they are now. NULL for `kernel`: it has none. NULL: out of
 * memory. */
struct launch *launch_new(const struct kernel *kernel, struct queue *queue);
/* Adds an allocation, if it is new and not NULL, and takes over the hold on it. */
void launch_reach(struct launch *launch, struct allocation *allocation);
/* Adds the allocations that pointers now stored in its SVM lead to. */
void launch_follow_pointers(struct launch *launch);
void launch_free(struct launch *launch);

/* Whether the user wants the memory of the launch that this would be. */
bool launch_is_wanted(struct launch *launch);
/* For an enqueue that the driver accepted: takes the ranges from `call`, gives the launch its id
 * and writes its record. Returns whether it is saved, which it can be only if `can_save`. */
bool launch_commit(struct launch *launch, struct api_call *call, bool can_save);
/* Around an enqueue that is not waited for: all that the kernel can reach may change. */
void launch_begin_write(const struct launch *launch);
void launch_end_write(const struct launch *launch);
/* order_enter() for all that it can reach. */
void launch_take_place(struct launch *launch, struct api_call *call, enum role role);
/* pending_add() for one that is not saved. */
void launch_leave_pending(struct launch *launch, struct api_call *call, cl_event event);

/* Whether it reaches memory on which a kernel can wait for the host, or for another kernel. */
bool launch_may_wait_for_others(const struct launch *launch);
/* Enqueues a kernel call whose kernel has these arguments, whichever way fits. */
void launch_enqueue(struct api_call *call, const struct kernel *kernel, struct queue *queue);
/* Both take the launch over, or return false without having forwarded the call. If `patient`, the
 * second waits a while for the launch. */
bool launch_waited(struct launch *launch, struct api_call *call, struct wait_list waits);
bool launch_ordered(struct launch *launch, struct api_call *call, bool patient);
/* Turns a waited launch whose kernel still runs into an ordered one, and takes over its snapshot,
 * its reads and the kernel's event. False: nothing was changed. */
struct snapshot;
struct chain;
bool launch_defer(const struct snapshot *snapshot, const struct chain *chain, struct api_call *call,
                  cl_event kernel);
/* With a waiting turn: once every queue is idle, no command can write behind a snapshot's back.
 * False: an earlier kernel still runs. */
bool launch_drain(struct context *context, uint64_t call);

/* Forwards the call so that the kernel also waits for `gate`, which is made here. `event` is the
 * kernel's, or NULL if the driver refused. False: no gate, and the call was not forwarded. */
bool launch_forward_gated(struct launch *launch, struct api_call *call, struct wait_list waits,
                          cl_event *gate, cl_event *event);

#endif
