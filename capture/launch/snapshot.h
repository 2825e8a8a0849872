/* The memory that a launch can reach, before it and after it. One thread at a time. */
#ifndef CLC_CAPTURE_LAUNCH_SNAPSHOT_H
#define CLC_CAPTURE_LAUNCH_SNAPSHOT_H

#include "capture/launch/launch.h"
#include "capture/memory/context.h"
#include "capture/memory/reading.h"
#include <sys/types.h>

struct snapshot {
    struct launch *launch;
    bool may_wait;       /* the launch has a waiting turn */
    bool may_be_skipped; /* it may depend on a user event */
    size_t count;
    struct reading *readings;
    uint64_t *stamps; /* of the allocations, when the launch began */
    bool disturbed;   /* another thread wrote to one of them since */
    /* Where the host may write its memory while it runs: */
    pid_t thread;      /* that enqueued it, or 0 */
    uint64_t progress; /* of the others; see host_threads.h */
    struct clc_snapshot record;
};

/* Its memory lies in the launch's arena. False: out of memory. */
bool snapshot_begin(struct snapshot *snapshot, struct launch *launch, bool may_wait);
/* Enqueues the commands that read memory, and returns whether there are any to wait for. */
bool snapshot_enqueue(struct snapshot *snapshot, struct chain *chain, enum clc_kind kind);
/* Once the chain has ended: hashes and stores. `error` is how it ended. */
void snapshot_save(struct snapshot *snapshot, enum clc_kind kind, int error);
/* Looks for writes by other threads. `own` is how far this launch has moved each stamp. */
void snapshot_check(struct snapshot *snapshot, unsigned own);
/* Once the outputs are saved: whether the host could write beside the kernel. `ran_on` says that
 * the thread which enqueued it did not wait. */
void snapshot_check_host(struct snapshot *snapshot, bool ran_on);
/* Writes what was saved, under the launch's id. */
void snapshot_write(struct snapshot *snapshot, enum clc_kind kind);
/* Gives up the mappings and copies. With a waiting turn, it waits for the unmaps. */
void snapshot_release(struct snapshot *snapshot);

/* Whether its kernel could keep addresses in this one of its allocations. */
bool addresses_may_be_in(const struct launch *launch, const struct allocation *allocation);

/* Both give `record` a reason where the kernel is all but sure to follow one, and else a caveat.
 * The first returns whether it found any. */
bool addresses_check_memory(const struct launch *launch, const struct allocation *allocation,
                            const void *bytes, bool is_input, struct clc_snapshot *record);
void addresses_check_values(const struct launch *launch, struct clc_snapshot *record);

/* A number that changes whenever a thread runs that is not `but`, ours or the device's driver's. */
uint64_t host_threads_progress(const struct device *device, pid_t but);

#endif
