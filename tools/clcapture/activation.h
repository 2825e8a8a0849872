/* Sets the variables that make an app load the capture library, keeping what the user has set. */
#ifndef CLC_CLCAPTURE_ACTIVATION_H
#define CLC_CLCAPTURE_ACTIVATION_H

#include "format/settings.h"

CLC_CHECKED clc_status activate(const struct clc_settings *settings, bool newer_loader);

#endif
