/* Inside the replay library: makes recorded build options fit this machine. */
#ifndef CLC_REPLAY_CORE_BUILD_OPTIONS_H
#define CLC_REPLAY_CORE_BUILD_OPTIONS_H

#include "replay/core/device.h"

/* Appends `recorded`, less its -I options, whose folders were another machine's, and less the
 * options of a vendor other than the target's. */
void clc_adapt_options(const char *recorded, const struct clc_target *target,
                       struct clc_buffer *out);

#endif
