/* The marker ranges that are open now. Any thread may call these functions. */
#ifndef CLC_CAPTURE_HOST_MARKERS_RANGES_H
#define CLC_CAPTURE_HOST_MARKERS_RANGES_H

#include <stdint.h>

/* `stack` keeps apart the ranges of one thread that nest separately, such as NVTX's domains.
 * Both return the range's depth from 0, or -1 where there is none to pop or no memory. */
int ranges_push(const void *stack, const char *name, uint64_t call);
int ranges_pop(const void *stack);

/* Returns an id for ranges_stop(), or 0 when memory runs out. Unknown ids are ignored. */
uint64_t ranges_start(const char *name, uint64_t call);
void ranges_stop(uint64_t id);

#endif
