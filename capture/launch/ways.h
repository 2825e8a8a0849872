/* What the ways to run a launch share. One thread at a time. */
#ifndef CLC_CAPTURE_LAUNCH_WAYS_H
#define CLC_CAPTURE_LAUNCH_WAYS_H

#include "capture/launch/snapshot.h"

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
/* Turns a waited launch whose kernel still runs into an ordered one, and takes over its snapshot,
 * its reads and the kernel's fence. False: nothing was changed. */
bool launch_defer(const struct snapshot *snapshot, const struct chain *chain, struct api_call *call,
                  struct fence *kernel);
/* With a waiting turn: once every queue is idle, no command can write behind a snapshot's back.
 * False: an earlier kernel still runs. */
bool launch_drain(struct context *context, uint64_t call);

/* Forwards the call so that the kernel also waits for `gate`, which is made here. `event` is the
 * kernel's, or NULL if the driver refused. False: no gate, and the call was not forwarded. */
bool launch_forward_gated(struct launch *launch, struct api_call *call, struct wait_list waits,
                          struct fence **gate, struct fence **event);

#endif
