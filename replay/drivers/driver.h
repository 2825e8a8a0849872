/* An OpenCL driver that the user names by its file, to be the only one in a process. */
#ifndef CLC_REPLAY_DRIVERS_DRIVER_H
#define CLC_REPLAY_DRIVERS_DRIVER_H

#include "base/status.h"

/* Whether this --device text, which may be NULL, names an .icd file or a library. */
bool clc_driver_is_named(const char *device);
/* Loads that driver and hides every other from the loader. It changes the environment, so call it
 * before OpenCL starts, in a process with one thread. */
CLC_CHECKED clc_status clc_driver_load_alone(const char *file);

#endif
