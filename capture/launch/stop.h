/* --stop-on: looks at what a saved launch has written, and ends the saving of memory after the
 * first that makes a NaN or an Inf. It reads the capture, and calls no driver. Any thread. */
#ifndef CLC_CAPTURE_LAUNCH_STOP_H
#define CLC_CAPTURE_LAUNCH_STOP_H

#include "capture/launch/census.h"

/* It lies in the launch's arena. NULL without the option, or if the launch's memory has `failed`.
 */
struct outcome *stop_begin(struct launch *launch);
/* Before each snapshot is written. One that was on its way at the stop gets a reason. */
void stop_see(struct outcome *outcome, enum clc_kind kind, struct clc_snapshot *snapshot);

#endif
