/* Records what a saved launch prints. Any thread may call these. */
#ifndef CLC_CAPTURE_PRINTING_PRINTING_H
#define CLC_CAPTURE_PRINTING_PRINTING_H

#include "base/process/listener.h"

/* For a launch that has finished, and has listened since just before its kernel could start.
 * It stops the listener and frees its text. */
void printing_record(struct clc_listener *listener, uint64_t launch);

#endif
