/* --memory digests: sums up what a launch changed. Its parts are the allocations of its reach, and
 * then its probes: its arrays, and what shares a chunk with one. One thread at a time. */
#ifndef CLC_CAPTURE_LAUNCH_DIGESTS_H
#define CLC_CAPTURE_LAUNCH_DIGESTS_H

#include "capture/launch/arrays.h"
#include "capture/memory/allocation.h"
#include "capture/memory/probe.h"
#include "format/record/long_run.h"

/* All of it lies in the launch's arena. */
struct digesting {
    struct launch *launch;
    struct probe *probes;
    size_t probe_count;
    /* Private. The first probes are the record's arrays. */
    struct clc_digests record;
    struct clc_change_digest *changes; /* for each allocation */
    struct clc_chunk **before;         /* for each part that the host digests */
};

/* NULL in another mode, or if the launch's memory has `failed`. */
struct digesting *digests_begin(struct launch *launch);
/* Once for each part, where the device has digested it. */
void digests_take(struct digesting *digesting, size_t part, const struct aftermath *aftermath);
/* In place of that and of save_content(), where the host has an allocation's bytes. Those in
 * `blanks` may be junk. */
const char *digests_save(struct digesting *digesting, size_t memory, const uint8_t *bytes,
                         const struct blanks *blanks, bool is_input, struct clc_content *content);
void digests_write(struct digesting *digesting);

#endif
