/* Finishes the drain of a ring whose process has died. Such a process has handed the launcher its
 * ring, its ledger and the lock on its stream. The memory has no name, so it goes with whichever of
 * the two ends last. */
#ifndef CLC_FORMAT_RING_RESCUE_H
#define CLC_FORMAT_RING_RESCUE_H

#include "base/settings.h"
#include "format/stream/writer.h"

/* For the app, on any thread. Zeroed pages that a forked child does not get, or NULL. The caller
 * closes `file`, which is -1 if they cannot be handed over. */
void *clc_rescue_memory(size_t size, int *file);
/* Does nothing where no launcher of this user listens. */
void clc_rescue_enlist(struct clc_writer *writer, int ledger, int ring);

/* For the launcher. One thread at a time. */
struct clc_rescuer {
    const struct clc_settings *settings;
    void (*warn)(clc_status status);
    /* Private; zero them. */
    int socket;
    struct clc_buffer wards;
};

/* Sets the variable by which the app's processes find it. */
CLC_CHECKED clc_status clc_rescuer_start(struct clc_rescuer *rescuer);
/* Rescues the rings of those that have died, and lets go of their memory. It waits for none. */
void clc_rescuer_look(struct clc_rescuer *rescuer);
/* The same a last time. It waits for those that are dying, and `grace` seconds for the others. */
void clc_rescuer_finish(struct clc_rescuer *rescuer, double grace);

/* What those do for one ring. The stream's process has ended, and the caller holds its lock. */
CLC_CHECKED clc_status clc_rescue(const struct clc_settings *settings, const char *capture,
                                  unsigned number, int ledger, int ring);

#endif
