/* Writes marker calls and markers to the capture. Markers alone do not start a stream, so those
 * that come before the first GPU call wait in memory. Any thread. */
#ifndef CLC_CAPTURE_HOST_MARKERS_BACKLOG_H
#define CLC_CAPTURE_HOST_MARKERS_BACKLOG_H

#include "format/record/profile.h"

/* Records a call of clcapture_marker_v1(), and returns its id. */
uint64_t backlog_call(int operation, const char *name, uint64_t value);
void backlog_marker(const struct clc_marker *marker);

/* Writes what is waiting, if a stream has started. Nearly free when nothing waits. */
void backlog_flush(void);

#endif
