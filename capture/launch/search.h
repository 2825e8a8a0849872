/* Where a kernel may follow any pointer that is stored in the device's memory, these find them.
 * An allocation may be a pool, full of other arrays and of stale addresses, so the search keeps
 * near the places that pointers lead to. docs/cuda.md states its bounds. */
#ifndef CLC_CAPTURE_LAUNCH_SEARCH_H
#define CLC_CAPTURE_LAUNCH_SEARCH_H

#include "capture/launch/launch.h"
#include "format/store/digest.h"

#define CAVEAT_ADDRESSES "it stores addresses or overwrites them, and those are others in each run"

/* What a stored pointer adds to a sum that tells whether any has changed. */
static inline uint64_t pointers_term(uint64_t place, uint64_t word)
{
    return clc_digest_mix(clc_digest_mix(place) ^ word);
}

/* For launch_follow_pointers(). Without `may_read` it reads only the host's memory. */
void launch_search(struct launch *launch, bool may_read);
/* Whether it is worth waiting for its queue, so as to search with `may_read`: its kernel is new or
 * deals in stored pointers, one was noted near an argument, or the last command may have left one.
 */
bool launch_needs_search(struct launch *launch);
/* Where its kernel may store pointers, this waits for it, and looks where it did before. */
bool launch_changed_pointers(struct launch *launch, struct fence *event);
/* A launch that nothing looked at may have stored pointers anywhere: all kernels are new again. */
void launch_search_anew(void);
/* These bytes are, or will be, at this offset. Any thread. */
void pointers_note_bytes(const struct allocation *allocation, uint64_t offset, const void *bytes,
                         size_t size);
/* The same for bytes that cannot be looked at now. */
void pointers_note_unknown(uint64_t target);
/* The same for a copy between two addresses of the device's. */
void pointers_note_copy(uint64_t source, uint64_t target, uint64_t size);

#endif
