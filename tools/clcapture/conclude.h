/* Finishes the run's captures once the app has ended, and tells the user what they hold. */
#ifndef CLC_TOOLS_CLCAPTURE_CONCLUDE_H
#define CLC_TOOLS_CLCAPTURE_CONCLUDE_H

#include "format/directory.h"
#include "tools/clcapture/supervise.h"

void conclude(const struct clc_settings *settings, const char *path, struct clc_run run,
              struct ending ending);

#endif
