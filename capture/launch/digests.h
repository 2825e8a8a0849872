/* --memory digests: finds a launch's probes, and writes its sums. One thread at a time. */
#ifndef CLC_CAPTURE_LAUNCH_DIGESTS_H
#define CLC_CAPTURE_LAUNCH_DIGESTS_H

#include "capture/launch/arrays.h"
#include "capture/memory/allocation.h"
#include "format/ring/sums.h"

/* All of it lies in the launch's arena. */
struct digesting {
    struct launch *launch;
    struct sums sums;
    /* Private. */
    struct clc_change_digest *listed; /* room for the record's */
    struct clc_chunk **before;        /* for each part that the host digests */
};

/* NULL in another mode, or if the launch's memory has `failed`. */
struct digesting *digests_begin(struct launch *launch);
/* In place of save_content(), where the host has an allocation's bytes. Those in `blanks` may be
 * junk. */
const char *digests_save(struct digesting *digesting, size_t memory, const uint8_t *bytes,
                         const struct blanks *blanks, bool is_input, struct clc_content *content);
void digests_write(struct digesting *digesting);

#endif
