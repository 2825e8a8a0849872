/* The functions of a loader that is newer than our description. They reach the driver unrecorded,
 * and the capture names those that the app uses. Any thread may call these. */
#ifndef CLC_CAPTURE_BACKENDS_OPENCL_UNKNOWN_H
#define CLC_CAPTURE_BACKENDS_OPENCL_UNKNOWN_H

#include "capture/calls/call.h"

/* Learns what the loader at this path has. Returns whether any of it is unknown. */
bool unknown_learn(const char *loader);
/* Notes those that a loaded module is linked against. Returns whether there was one. */
bool unknown_note_linked(void);
/* An entry for the loader's table that notes its use and calls `real`, or NULL. */
any_function unknown_entry(any_function real);

#endif
