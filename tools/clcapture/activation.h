/* Sets the variables that make an app load the capture library, keeping what the user has set. */
#ifndef CLC_TOOLS_CLCAPTURE_ACTIVATION_H
#define CLC_TOOLS_CLCAPTURE_ACTIVATION_H

#include "base/settings.h"

CLC_CHECKED clc_status activate(const struct clc_settings *settings, bool newer_loader);

#endif
