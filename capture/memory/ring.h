/* Saves memory without stopping the device. Sweeps (sweep.h) go into the app's own queue, and write
 * the chunks that changed to a ring, which a thread of ours drains into the capture. A full ring
 * makes the device wait for that thread, so it never calls a driver and drops no object. What the
 * thread knows is in a ledger, from which the launcher can go on after the app's death.
 *
 * Any thread may call these functions, without the state lock. Those that take a job need the
 * context's turn. */
#ifndef CLC_CAPTURE_MEMORY_RING_H
#define CLC_CAPTURE_MEMORY_RING_H

#include "capture/memory/reading.h"
#include "format/ring/ledger.h"

enum {
    MAX_LIMITED_GROUPS = 1024
};

/* The first member of a backend's means to sweep. */
struct sweeper {
    uint8_t *memory;     /* the ring's; NULL where the device cannot write to the host's */
    bool is_ours;        /* else the driver may take it away at exit */
    int file;            /* if ours: from clc_rescue_memory(); the ring closes it */
    bool has_time_limit; /* the driver ends a kernel that runs for seconds, as beside a display */
};

/* How many groups the kernel has that begins at `first_group`. A kernel that waits for the ring
 * takes as long as the disk does. */
static inline uint32_t sweep_kernel_groups(const struct sweeper *sweeper, const struct sweep *sweep)
{
    uint32_t rest = sweep->groups - sweep->first_group;
    return sweeper->has_time_limit && rest > MAX_LIMITED_GROUPS ? MAX_LIMITED_GROUPS : rest;
}

struct ring;

/* The memory of one launch, before and after it. The first member of its owner's struct. */
struct job {
    struct queue *queue; /* the owner holds it, and the allocations */
    struct reading *readings;
    size_t count;
    const struct sums *sums; /* with --memory digests; those of `kept` get the results */
    /* Called for the inputs and then the outputs, by whoever drains, with each reading's content or
     * refusal set. It must not call the driver. `error` says why the sweeps did not all run. */
    void (*save)(struct job *job, enum clc_kind kind, int error);
    void (*release)(struct job *job); /* later, on a thread of the app's */
    bool is_tangled;                  /* from its start; `kept` says so later */
    /* The ring's. */
    struct ring *ring;
    struct ledger_job *kept;
    uint64_t serial; /* of its last sweep */
    atomic_bool is_let_go;
    struct job *prev, *next;
};

/* The ring of a queue's device, until ring_give_back(). `*is_tried` is false if none was made yet,
 * which `opens` then does: no command should be running. NULL: the queue cannot have one. */
struct ring *ring_take(struct queue *queue, bool opens, bool *is_tried);
void ring_give_back(struct ring *ring);
/* Frees the idle rings of a context, or only those of one `home`, whose device is gone. */
void ring_close(struct context *context, const void *home);

/* Orders the job behind others that share its memory, and sweeps those of its readings that are not
 * WAY_NONE. All are WAY_RING afterwards. False: the job is still the caller's. */
bool ring_begin(struct ring *ring, struct job *job);
/* For a launch that has its id: sweeps all again. `foreseen` has that id, and the reason and caveat
 * for a rescue. Returns the number to pass to ring_note_end(). */
uint64_t ring_end(struct job *job, const struct clc_snapshot *foreseen);
/* In place of that, for a launch that is not saved after all. */
void ring_cancel(struct job *job);
/* Waits a while until it is saved. */
bool ring_await(struct job *job);
/* After either: the caller no longer touches the job. */
void ring_let_go(struct job *job);

/* Whether a launch on another queue has yet to end, whose memory this is too. */
bool ring_has_rival(const struct queue *queue, const struct allocation *allocation);
/* Before a command that may write to these allocations: it follows other queues' sweeps of them. */
void ring_make_way(struct queue *queue, struct allocation *const *written, size_t count);
/* Before a command through which the app could learn, with no call, that earlier launches have
 * ended: where the device can, it waits until those of this queue, or `of_all`, are saved. */
void ring_hold_news(struct queue *queue, bool of_all);
/* Before memory goes: waits for its sweeps, except those that `queue` runs first anyway. */
void ring_forget(struct allocation *allocation, struct queue *queue);

/* A command has ended, which the app may learn. `serial` is from ring_end(), or 0. */
void ring_note_end(struct queue *queue, uint64_t serial, int status);
/* Returns once those launches are in the capture. */
void ring_settle(struct context *context);
/* The app is told of an error, and may die of it: saves all that has reached a ring. */
void ring_take_in(void);
/* Waits a while for the launches of a queue, or with NULL of all, where the app could learn of
 * their ends in a way that we do not see. */
void ring_finish(struct context *context, struct queue *queue);

#endif
