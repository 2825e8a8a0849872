/* Where every marker API arrives: our header, NVTX and ROCTx. Any thread. Preserves errno. */
#ifndef CLC_CAPTURE_HOST_MARKERS_MARKERS_H
#define CLC_CAPTURE_HOST_MARKERS_MARKERS_H

#include "include/clcapture/markers.h"

/* `operation` is a CLCAPTURE_MARKER number, and `value` is the range to stop, the buffer to name,
 * or the stack to push or pop (see ranges.h). Returns a started range, or a nested one's depth. */
__attribute__((visibility("default"))) clcapture_marker_entry clcapture_marker_v1;

#endif
