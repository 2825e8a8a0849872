/* --stop-on: looks at what a saved launch has written, and ends the saving of memory after the
 * first that makes a NaN or an Inf. It reads the capture, and calls no driver. Any thread. */
#ifndef CLC_CAPTURE_LAUNCH_STOP_H
#define CLC_CAPTURE_LAUNCH_STOP_H

#include "capture/launch/census.h"

void stop_check(const struct outcome *outcome);
/* Why a launch that was on its way at the stop is not saved, or NULL. */
const char *stop_refusal(uint64_t launch);

#endif
