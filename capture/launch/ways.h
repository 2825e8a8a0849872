/* What the ways to run a launch share. One thread at a time. */
#ifndef CLC_CAPTURE_LAUNCH_WAYS_H
#define CLC_CAPTURE_LAUNCH_WAYS_H

#include "capture/launch/search.h"
#include "capture/memory/context.h"
#include "capture/memory/reading.h"
#include "format/ring/ledger.h"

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
    uint64_t pointer_sums[2];    /* with digests: of its outputs, and of its inputs */
    struct digesting *digesting; /* with --memory digests; its probes have the last readings */
    struct outcome *outcome;     /* with --stop-on */
};

/* Its memory lies in the launch's arena. False: out of memory. */
bool snapshot_begin(struct snapshot *snapshot, struct launch *launch, bool may_wait);
/* Enqueues the commands that read memory, and returns whether there are any to wait for. */
bool snapshot_enqueue(struct snapshot *snapshot, struct chain *chain, enum clc_kind kind);
/* In place of that, for a ring: the readings of what it has already are WAY_NONE. */
void snapshot_plan_sweeps(struct snapshot *snapshot);
/* snapshot_check() for a launch whose outputs are about to be swept. */
void snapshot_note_sweeps(struct snapshot *snapshot);
/* Whether it could be saved only by a way that brings the host all of an allocation's bytes. */
bool snapshot_needs_bytes(const struct launch *launch);
/* Once the chain has ended: hashes and stores. `error` is how it ended. */
void snapshot_save(struct snapshot *snapshot, enum clc_kind kind, int error);
/* Looks for writes by other threads. `own` is how far this launch has moved each stamp. */
void snapshot_check(struct snapshot *snapshot, unsigned own);
/* Once the outputs are saved: whether the host could write beside the kernel. `ran_on` says that
 * the thread which enqueued it did not wait. */
void snapshot_check_host(struct snapshot *snapshot, bool ran_on);
/* The reason and the caveat for records that must be written without this process. */
void snapshot_foresee(const struct snapshot *snapshot, struct clc_snapshot *record);
/* Writes what was saved, under the launch's id. */
void snapshot_write(struct snapshot *snapshot, enum clc_kind kind);
/* Gives up the mappings and copies. With a waiting turn, it waits for the unmaps. */
void snapshot_release(struct snapshot *snapshot);

/* Whether its kernel could keep addresses in this one of its allocations. */
bool addresses_may_be_in(const struct launch *launch, const struct allocation *allocation);
/* A quick look, which asks the system nothing: whether addresses_check_values() could find any. */
bool addresses_may_be_among_values(const struct launch *launch);

/* Both give `record` a reason where the kernel is all but sure to follow one, and else a caveat.
 * The first returns whether it found any. */
bool addresses_check_memory(const struct launch *launch, const struct allocation *allocation,
                            struct clc_bytes bytes, bool is_input, struct clc_snapshot *record);
void addresses_check_values(const struct launch *launch, struct clc_snapshot *record);
/* Of the pointers to allocations among these bytes, where the kernel may keep some. */
uint64_t addresses_sum(const struct launch *launch, const struct allocation *allocation,
                       const void *bytes);

/* A number that changes whenever a thread runs that is not `but`, ours or the device's driver's. */
uint64_t host_threads_progress(const struct device *device, pid_t but);

/* Adds the allocations that pointers now stored in its memory lead to. With a waiting turn,
 * `may_read` lets it ask the device for that memory. */
void launch_follow_pointers(struct launch *launch, bool may_read);
/* For an enqueue that the driver accepted: gives the launch its id and writes its record. Returns
 * whether it is saved, which it can be only if `can_save`. */
bool launch_commit(struct launch *launch, struct api_call *call, bool can_save);
/* allocation_count_writer() for all that it can reach, where the enqueue is not waited for. */
void launch_count_writer(const struct launch *launch, int step);
/* Whether it reaches memory on which a kernel can wait for the host, or for another kernel. */
bool launch_may_wait_for_others(const struct launch *launch);
void launch_save_code(struct launch *launch, uint64_t call);
/* Bracket a saved kernel's run, and record what it prints. */
void launch_listen(struct launch *launch);
void launch_record_printed(struct launch *launch);

/* Both take the launch over, or return false without having forwarded the call. If `patient`, the
 * second waits a while for the launch. */
bool launch_waited(struct launch *launch, struct api_call *call, struct wait_list waits);
bool launch_ordered(struct launch *launch, struct api_call *call, bool patient);
/* The same through a ring. Without `idle`, other queues may be writing to its memory, and it waits
 * for nothing. */
bool launch_ringed(struct launch *launch, struct api_call *call, struct ring *ring, bool idle);
/* Whether a ring can take it, and whether it is time to make one. */
bool launch_suits_ring(const struct launch *launch);
bool launch_merits_ring(const struct launch *launch);
/* Turns a waited launch whose kernel still runs into an ordered one, and takes over its snapshot,
 * its reads and the kernel's fence. False: nothing was changed. */
bool launch_defer(const struct snapshot *snapshot, const struct chain *chain, struct api_call *call,
                  struct fence *kernel);
/* With a waiting turn: once every queue is idle, no command can write behind a snapshot's back.
 * False: an earlier kernel still runs. */
bool launch_drain(struct context *context, uint64_t call);
/* The same for what a ring cannot order a launch of this queue behind. */
bool launch_drain_others(struct queue *queue);
/* See turn_count_overdue(): until the fence has been passed. */
void launch_count_overdue(const struct queue *queue, struct fence *fence);

/* Forwards the call so that the kernel also waits for `gate`, which is made here. `event` is the
 * kernel's, or NULL if the driver refused. False: no gate, and the call was not forwarded. */
bool launch_forward_gated(struct launch *launch, struct api_call *call, struct wait_list waits,
                          struct fence **gate, struct fence **event);

#endif
