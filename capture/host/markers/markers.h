/* Where every marker API arrives: our header, NVTX and ROCTx. Any thread. Preserves errno. */
#ifndef CLC_CAPTURE_HOST_MARKERS_MARKERS_H
#define CLC_CAPTURE_HOST_MARKERS_MARKERS_H

#include "format/record/profile.h"
#include "include/clcapture/markers.h"
#include <stdint.h>

/* `operation` is a CLCAPTURE_MARKER number, and `value` is the range to stop, the buffer to name,
 * the array to label, or the stack to push or pop (see ranges.h). Returns a started range, or a
 * nested one's depth. */
__attribute__((visibility("default"))) clcapture_marker_entry clcapture_marker_v1;

/* Records a call of clcapture_marker_v1(), and returns its id. */
uint64_t backlog_call(int operation, const char *name, uint64_t value);
void backlog_marker(const struct clc_marker *marker);

/* Writes what is waiting, if a stream has started. Nearly free when nothing waits. */
void backlog_flush(void);

/* `stack` keeps apart the ranges of one thread that nest separately, such as NVTX's domains.
 * Both return the range's depth from 0, or -1 where there is none to pop or no memory. */
int ranges_push(const void *stack, const char *name, uint64_t call);
int ranges_pop(const void *stack);

/* Returns an id for ranges_stop(), or 0 when memory runs out. Unknown ids are ignored. */
uint64_t ranges_start(const char *name, uint64_t call);
void ranges_stop(uint64_t id);

#endif
